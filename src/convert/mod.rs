//! Between carts and other programs' formats.

pub mod wav;
