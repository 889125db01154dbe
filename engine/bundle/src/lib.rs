//! Embeds the stock plugins, worlds and scripts.
