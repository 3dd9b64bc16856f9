//! From a colour to the bits that reach the screen: palettes, fill pattern and bitplanes.

use super::surface::{EACH_PIXEL, Surface, mask_of, put_pixel};
use crate::cart::Ram;
use crate::cart::ram::reg;
use std::ops::Range;

pub const PATTERN_IS_TRANSPARENT: u8 = 1;
pub const PATTERN_ON_SPRITES: u8 = 2;
pub const SECONDARY_ON_SHAPES: u8 = 4;

/// Any of these bits in a draw palette entry hides that colour in sprites.
pub const TRANSPARENCY: u8 = 0xf0;

/// The pixel mask of each byte of bits, bit 0 leftmost.
pub static PIXELS_OF_BITS: [u32; 256] = {
    let (mut masks, mut bits) = ([0; 256], 1);
    while bits < 256 {
        masks[bits] = masks[bits >> 1] << 4 | ((bits as u32 & 1) * 15);
        bits += 1;
    }
    masks
};

#[inline]
pub fn drawn_as(ram: &Ram, colour: u8) -> u8 {
    ram[reg::DRAW_PALETTE + usize::from(colour & 15)] & 15
}

/// The bits of each pixel that may be read from a colour, and written to the screen.
#[derive(Clone, Copy)]
pub struct Bitplanes {
    pub read: u32,
    pub write: u32,
}

impl Bitplanes {
    #[inline]
    pub fn of(ram: &Ram) -> Bitplanes {
        let planes = u32::from(ram[reg::BITPLANES]);
        Bitplanes { read: (planes >> 4) * EACH_PIXEL, write: (planes & 15) * EACH_PIXEL }
    }
}

#[derive(Clone, Copy)]
struct FillPattern {
    bits: u16,
    /// All ones if set bits leave the screen as it is.
    holes: u32,
}

impl FillPattern {
    #[inline]
    fn of(ram: &Ram) -> FillPattern {
        let has_holes = ram[reg::PATTERN_FLAGS] & PATTERN_IS_TRANSPARENT != 0;
        FillPattern {
            bits: ram.word(reg::FILL_PATTERN) as u16,
            holes: if has_holes { !0 } else { 0 },
        }
    }

    /// The mask of the set bits among the eight pixels from `x`.
    #[inline]
    fn mask(self, x: i32, y: i32) -> u32 {
        let row = (self.bits >> (12 - 4 * (y & 3)) & 15) as u8 * 0x11;
        mirrored(PIXELS_OF_BITS[usize::from(row)]).rotate_right((x & 3) as u32 * 4)
    }
}

/// Eight pixels in the opposite order.
#[inline]
pub fn mirrored(word: u32) -> u32 {
    let bytes = word.swap_bytes();
    (bytes & 0x0f0f_0f0f) << 4 | bytes >> 4 & 0x0f0f_0f0f
}

/// What shapes are drawn with.
pub struct Ink {
    /// For the pattern's clear and set bits.
    colours: [u32; 2],
    pattern: FillPattern,
    writable: u32,
}

impl Ink {
    #[inline]
    pub fn of(ram: &Ram) -> Ink {
        let (pen, planes) = (ram[reg::PEN], Bitplanes::of(ram));
        let main = drawn_as(ram, pen);
        let colours = if ram[reg::PATTERN_FLAGS] & SECONDARY_ON_SHAPES == 0 {
            [main, drawn_as(ram, pen >> 4)]
        } else {
            let pair = ram[reg::SECONDARY_PALETTE + usize::from(main)];
            [pair & 15, pair >> 4]
        };
        let colours = colours.map(|colour| (u32::from(colour) * EACH_PIXEL) & planes.read);
        Ink { colours, pattern: FillPattern::of(ram), writable: planes.write }
    }

    /// The colours and the mask of the eight pixels from `x`.
    #[inline]
    fn at(&self, x: i32, y: i32) -> (u32, u32) {
        if self.pattern.bits == 0 {
            return (self.colours[0], self.writable);
        }
        let set = self.pattern.mask(x, y);
        (
            self.colours[0] & !set | self.colours[1] & set,
            self.writable & !(set & self.pattern.holes),
        )
    }

    /// One pixel, which the caller has clipped.
    #[inline]
    pub fn plot(&self, ram: &mut Ram, surface: &Surface, x: i32, y: i32) {
        let (colours, mask) = self.at(x, y);
        put_pixel(ram, surface.base, x, y, colours as u8, mask as u8 & 15);
    }

    /// Part of a row, which the caller has clipped. Returns its length.
    #[inline(always)]
    pub fn span(&self, ram: &mut Ram, surface: &Surface, columns: Range<i32>, y: i32) -> u32 {
        if columns.is_empty() {
            return 0;
        }
        let (colours, mask) = self.at(0, y);
        let (first, last) = (columns.start >> 3, (columns.end - 1) >> 3);
        let (head, tail) = (mask_of(columns.start & 7..8), mask_of(0..((columns.end - 1) & 7) + 1));
        if first == last {
            surface.put_word(ram, first, y, colours, mask & head & tail);
        } else {
            surface.put_word(ram, first, y, colours, mask & head);
            surface.put_word(ram, last, y, colours, mask & tail);
            let row = &mut ram[surface.base + 64 * y as usize..][..64];
            for bytes in &mut row.as_chunks_mut().0[first as usize + 1..last as usize] {
                *bytes = (u32::from_le_bytes(*bytes) & !mask | colours & mask).to_le_bytes();
            }
        }
        columns.len() as u32
    }
}

/// What sprites are drawn with.
pub struct SpriteInk {
    palette: [u8; 16],
    /// The fill pattern and the secondary palette, if sprites take them.
    patterned: Option<(FillPattern, [u8; 16])>,
    planes: Bitplanes,
}

fn palette_at(ram: &Ram, address: usize) -> [u8; 16] {
    ram.as_chunks().0[address / 16]
}

impl SpriteInk {
    #[inline]
    pub fn of(ram: &Ram) -> SpriteInk {
        let patterned = (ram[reg::PATTERN_FLAGS] & PATTERN_ON_SPRITES != 0)
            .then(|| (FillPattern::of(ram), palette_at(ram, reg::SECONDARY_PALETTE)));
        SpriteInk {
            palette: palette_at(ram, reg::DRAW_PALETTE),
            patterned,
            planes: Bitplanes::of(ram),
        }
    }

    /// If no colour changes on its way to the screen and just one is transparent, that one.
    #[inline]
    pub fn only_transparent_colour(&self) -> Option<u8> {
        const UNCHANGED: u128 = 0x0f0e_0d0c_0b0a_0908_0706_0504_0302_0100;
        let changes = u128::from_le_bytes(self.palette) ^ UNCHANGED;
        let colour = changes.trailing_zeros() / 8;
        let is_plain = self.patterned.is_none() && self.planes.read & self.planes.write == !0;
        (is_plain && colour < 16 && changes == 0x10 << (8 * colour)).then_some(colour as u8)
    }

    /// The colours and the mask that eight sheet pixels give from screen position `x`.
    #[inline]
    pub fn shade(&self, source: u32, x: i32, y: i32) -> (u32, u32) {
        let (colours, hidden) = look_up(&self.palette, source);
        self.finish(colours, !filled_pixels(hidden), x, y)
    }

    /// One sheet pixel, which the caller has clipped.
    #[inline]
    pub fn plot(&self, ram: &mut Ram, surface: &Surface, source: u8, x: i32, y: i32) {
        let entry = self.palette[usize::from(source & 15)];
        if entry & TRANSPARENCY == 0 {
            let (colours, mask) = self.finish(entry.into(), 15, x, y);
            put_pixel(ram, surface.base, x, y, colours as u8, mask as u8);
        }
    }

    #[inline]
    fn finish(&self, mut colours: u32, mut mask: u32, x: i32, y: i32) -> (u32, u32) {
        if let Some((pattern, secondary)) = &self.patterned {
            let (set, (low, high)) = (pattern.mask(x, y), look_up(secondary, colours));
            colours = low & !set | high & set;
            mask &= !(set & pattern.holes);
        }
        (colours & self.planes.read, mask & self.planes.write)
    }
}

/// The low nibbles and the high nibbles of eight pixels' palette entries.
#[inline]
fn look_up(palette: &[u8; 16], pixels: u32) -> (u32, u32) {
    const LOW: u32 = 0x0f0f_0f0f;
    let entries = |pixels: u32| {
        u32::from_le_bytes(pixels.to_le_bytes().map(|pixel| palette[usize::from(pixel & 15)]))
    };
    let (even, odd) = (entries(pixels), entries(pixels >> 4));
    (even & LOW | (odd & LOW) << 4, even >> 4 & LOW | odd & !LOW)
}

/// The mask of the pixels that are not zero.
#[inline]
pub fn filled_pixels(word: u32) -> u32 {
    let pairs = word | word >> 2;
    ((pairs | pairs >> 1) & EACH_PIXEL) * 15
}
