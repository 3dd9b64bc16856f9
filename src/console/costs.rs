//! What the machine's builtins cost in system cycles. Pixels count after clipping.

/// PICO-8's clock is 2^23 cycles a second.
pub const TICK: i64 = 139_810;
/// With no CPU limit: the calls and loop passes in a tick, and in one after a tick that ran out.
pub const TICK_STEPS: i64 = 5_000_000;
pub const TICK_STEPS_WHEN_STUCK: i64 = 10_000;

pub const CLEAR: usize = 2048;
pub const BUTTON: usize = 8;
/// `stat`, `sfx`, `music`, `printh` and `menuitem`.
pub const SYSTEM_CALL: usize = 32;
pub const RELOAD: usize = 16;
pub const CSTORE_BYTE: usize = 128;
/// Host streams carry 64 KB a second.
pub const STREAM_BYTE: usize = 128;
/// Opening a file. PICO-8 stalls about a second; a tick is enough to keep a loop of them in check.
pub const FILE: usize = TICK as usize;
/// Appending to a log, which carts may do many times a frame.
pub const LOG: usize = 512;
pub const PRINT: usize = 76;
pub const GLYPH: usize = 25;

pub fn fill(pixels: u32) -> usize {
    2 * (pixels as usize / 16).max(1)
}

pub fn slanted_line(pixels: u32) -> usize {
    (pixels as usize).next_multiple_of(2).max(2)
}

/// A circle of radius r has about 5.66r pixels, and costs 4 + 8r.
pub fn curve(pixels: u32) -> usize {
    4 + pixels as usize * 17 / 12
}

/// A disc costs 2r * (r + 9) / 4, in the share of it that is on screen.
pub fn disc(radius: i32, pixels: u32) -> usize {
    let radius = radius.max(0) as usize;
    let (whole, area) = (2 * radius * ((radius + 9) / 4), 3 * radius * radius + 1);
    if pixels >= 128 * 128 {
        fill(pixels)
    } else {
        (whole * area.min(pixels as usize) / area).max(2)
    }
}

pub fn sprite(pixels: u32) -> usize {
    2 * pixels as usize
}

pub fn tiles(tiles: u32) -> usize {
    (128 * tiles as usize).max(2)
}

pub fn copy(bytes: usize) -> usize {
    bytes
}

pub fn set(bytes: usize) -> usize {
    bytes / 2
}
