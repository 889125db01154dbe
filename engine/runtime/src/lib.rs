//! Loads and calls generators; tell, suggest, score and train; settings.
