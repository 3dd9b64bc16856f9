//! The document, and its bytes in every format. Touches no file.

mod document;
mod fix;
pub mod layout;
pub mod p8scii;
pub mod palette;
pub mod ram;
pub mod tabs;

pub use document::{Cart, Picture, Rom, Section};
pub use fix::Fix;
pub use ram::Ram;
