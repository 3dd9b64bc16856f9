//! The workspace, its edits and their one history. Touches no file, clock or thread.

pub mod cells;
mod history;
mod patch;
pub mod text;
mod workspace;

pub use history::Step;
pub use patch::{Buffer, Edit, Patch, Selection, differing};
pub use workspace::{StaleEdit, Workspace};
