//! The screen as words of eight pixels, seen through the camera and the clip rectangle.

use crate::cart::Ram;
use crate::cart::ram::{RAM_SIZE, reg};
use std::ops::Range;

/// A one in each pixel of a word. The leftmost pixel is the lowest nibble.
pub const EACH_PIXEL: u32 = 0x1111_1111;
pub const WORDS_IN_ROW: i32 = 16;

/// The bits of the register of odd switches that drawing obeys.
#[derive(Clone, Copy)]
pub enum Switch {
    EvenCircles = 2,
    NoFinalNewline = 4,
    DrawTileZero = 8,
    OutsideValues = 16,
    NoScrolling = 64,
    WrapText = 128,
}

impl Switch {
    #[inline]
    pub fn is_on(self, ram: &Ram) -> bool {
        ram[reg::MISC_FLAGS] & self as u8 != 0
    }
}

/// What a read beyond the edge gives.
#[derive(Clone, Copy)]
pub enum Outside {
    Sheet,
    Map,
    Screen,
}

impl Outside {
    pub fn value(self, ram: &Ram) -> u8 {
        if Switch::OutsideValues.is_on(ram) { ram[reg::PRINT_METRICS + self as usize] } else { 0 }
    }
}

/// A cart's coordinate, which has 16 bits.
#[inline]
pub fn coordinate(value: i32) -> i32 {
    i32::from(value as i16)
}

#[inline]
pub fn overlap(a: Range<i32>, b: Range<i32>) -> Range<i32> {
    a.start.max(b.start)..a.end.min(b.end)
}

#[inline]
pub fn is_on_page(x: i32, y: i32) -> bool {
    (x | y) & !127 == 0
}

/// The pixel at `x`, `y` (0-127) of the page at `base`.
#[inline]
pub fn pixel(ram: &Ram, base: usize, x: i32, y: i32) -> u8 {
    ram[(base + (y * 64 + (x >> 1)) as usize) % RAM_SIZE] >> ((x & 1) * 4) & 15
}

/// Writes the bits of `colour` that `mask` selects.
#[inline]
pub fn put_pixel(ram: &mut Ram, base: usize, x: i32, y: i32, colour: u8, mask: u8) {
    let (byte, shift) = (&mut ram[(base + (y * 64 + (x >> 1)) as usize) % RAM_SIZE], (x & 1) * 4);
    *byte ^= (*byte ^ colour << shift) & mask << shift;
}

/// Wraps, so that a word just off the page needs no test when nothing in it is selected.
#[inline]
fn word_index(base: usize, column: i32, y: i32) -> usize {
    (base / 4).wrapping_add((y * WORDS_IN_ROW + column) as usize) % (RAM_SIZE / 4)
}

/// Eight pixels from `8 * column`.
#[inline]
pub fn word(ram: &Ram, base: usize, column: i32, y: i32) -> u32 {
    u32::from_le_bytes(ram.as_chunks().0[word_index(base, column, y)])
}

/// The mask of a word's pixels that lie in `pixels`, which may reach beyond 0..8.
#[inline]
pub fn mask_of(pixels: Range<i32>) -> u32 {
    let below = |edge: i32| ((1u64 << (4 * edge.clamp(0, 8))) - 1) as u32;
    below(pixels.end) & !below(pixels.start)
}

/// Where drawing lands. Its methods take screen coordinates.
pub struct Surface {
    pub base: usize,
    pub columns: Range<i32>,
    pub rows: Range<i32>,
    camera: (i32, i32),
}

impl Surface {
    #[inline]
    pub fn of(ram: &Ram) -> Surface {
        let edge = |index: usize| i32::from(ram[reg::CLIP + index].min(128));
        Surface {
            base: ram.screen_base(),
            columns: edge(0)..edge(2),
            rows: edge(1)..edge(3),
            camera: (ram.word(reg::CAMERA_X).into(), ram.word(reg::CAMERA_Y).into()),
        }
    }

    /// Where a cart's point is on the screen.
    #[inline]
    pub fn place(&self, x: i32, y: i32) -> (i32, i32) {
        (coordinate(x) - self.camera.0, coordinate(y) - self.camera.1)
    }

    #[inline]
    pub fn shows(&self, x: i32, y: i32) -> bool {
        self.columns.contains(&x) && self.rows.contains(&y)
    }

    /// Which of the eight pixels from `x` are within the clip rectangle.
    #[inline]
    pub fn visible_from(&self, x: i32) -> u32 {
        mask_of(self.columns.start - x..self.columns.end - x)
    }

    /// Writes the bits of `colours` that `mask` selects.
    #[inline]
    pub fn put_word(&self, ram: &mut Ram, column: i32, y: i32, colours: u32, mask: u32) {
        let bytes = &mut ram.as_chunks_mut().0[word_index(self.base, column, y)];
        let old = u32::from_le_bytes(*bytes);
        *bytes = (old ^ (old ^ colours) & mask).to_le_bytes();
    }

    /// The same for eight pixels that start at any `x`.
    #[inline]
    pub fn put_eight(&self, ram: &mut Ram, x: i32, y: i32, colours: u32, mask: u32) {
        let [colours, mask] = [colours, mask].map(|word| u64::from(word) << ((x & 7) * 4));
        self.put_word(ram, x >> 3, y, colours as u32, mask as u32);
        self.put_word(ram, (x >> 3) + 1, y, (colours >> 32) as u32, (mask >> 32) as u32);
    }
}
