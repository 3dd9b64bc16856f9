//! The workspace, its edits and their one history. Touches no file, clock or thread.

pub mod art;
pub mod cells;
pub mod diff;
mod history;
pub mod indent;
pub mod kana;
pub mod merge;
pub mod meta;
mod part;
mod patch;
pub mod sound;
pub mod text;
pub mod tidy;
pub mod title;
mod workspace;

pub use history::Step;
pub use part::Part;
pub use patch::{Buffer, Edit, Patch, Selection, differing};
pub use workspace::{StaleEdit, Workspace};
