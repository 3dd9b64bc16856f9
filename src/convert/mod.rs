//! Between carts and other programs' formats.

pub mod art;
pub mod bundle;
pub mod import;
pub mod midi;
pub mod pack;
pub mod page;
pub mod rgba;
mod tmx;
pub mod wav;
