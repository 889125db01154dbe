//! The words of a study whose protocol gives none.

/// True of what the studio records. `task` completes "You will", and `data` "We record".
pub fn consent(task: &str, data: &str) -> String {
    format!(
        "This is a research study about stories. You will {task}.\n\n\
         - We record {data}, with the times, and any id that is in your link.\n\
         - We do not record your name or your network address.\n\
         - Taking part is up to you, and you can stop at any time by closing the page.\n\
         - To have your data deleted, ask whoever sent you the link."
    )
}

pub const WRITING_INSTRUCTIONS: &str = "You will write a short story of your own. Whenever you \
    like, you can ask for a suggestion, and a sentence will appear where you are typing.\n\n\
    A suggestion is ordinary text. Keep it, change it or delete it, whichever makes the better \
    story. Your story is saved as you type.";
