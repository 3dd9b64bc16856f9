//! Between carts and other programs' formats.

pub mod art;
pub mod import;
pub mod midi;
pub mod rgba;
mod tmx;
pub mod wav;
