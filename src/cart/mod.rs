//! The document, and its bytes in every format. Touches no file.

mod code;
mod document;
mod error;
mod fix;
pub mod font;
mod format;
mod image;
mod jingle;
pub mod layout;
pub mod p8scii;
pub mod palette;
mod picture;
pub mod ram;
pub mod sound;
pub mod tabs;
mod text;

pub use code::{Packing, compressed_size, matches};
pub use document::{Cart, Picture, Rom, Section};
pub use error::{CodeDamage, ReadError, ReadWarning, WriteError};
pub use fix::Fix;
pub use format::{Format, Opened, Original, is_cart, read, write, write_packed};
pub use jingle::Jingle;
pub use picture::cartridge;
pub use ram::Ram;
pub use text::{checked_text, code_lines, text_from_bytes, text_to_bytes};
