//! `.p8` files and included text.

mod lines;
mod outline;
mod reader;
mod rows;
#[cfg(test)]
mod tests;
mod writer;

pub use lines::{checked_text, text_from_bytes, text_to_bytes};
pub use outline::{code_lines, has_code_section, has_header};
pub use reader::read;
pub use writer::write;
