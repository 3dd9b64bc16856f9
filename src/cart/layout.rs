//! Where things are in a cart's ROM and the console's RAM, and PICO-8's limits.

pub const SHEET: usize = 0x0000;
/// Sprites 128-255, which are also map rows 32-63.
pub const SHARED: usize = 0x1000;
pub const MAP: usize = 0x2000;
pub const FLAGS: usize = 0x3000;
pub const MUSIC: usize = 0x3100;
pub const SFX: usize = 0x3200;
/// The data that a cart holds; stored code starts here.
pub const ROM_SIZE: usize = 0x4300;
pub const CUSTOM_FONT: usize = 0x5600;
pub const SAVE_DATA: usize = 0x5e00;
pub const REGISTERS: usize = 0x5f00;
pub const SCREEN: usize = 0x6000;

/// The bytes of one 128x128 picture: the sheet or the screen.
pub const PAGE_SIZE: usize = 0x2000;
pub const SFX_SIZE: usize = 68;
pub const PATTERN_SIZE: usize = 4;

pub const TOKEN_LIMIT: usize = 8192;
pub const CHAR_LIMIT: usize = 65535;
/// Stored code, with its 8-byte header.
pub const COMPRESSED_LIMIT: usize = 15616;

/// The cart version that PICO-8 0.2.7 writes.
pub const VERSION: u8 = 43;
