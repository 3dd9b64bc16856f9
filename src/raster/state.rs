//! The calls that set drawing registers. Each returns what the cart gets back: the old value.

use super::Area;
use super::ink::TRANSPARENCY;
use super::surface::coordinate;
use crate::cart::layout::PAGE_SIZE;
use crate::cart::ram::reg;
use crate::cart::{Fix, Ram};

pub const DEFAULT_PEN: u8 = 6;
/// Only colour 0, in the form that `palt_all` takes.
pub const DEFAULT_TRANSPARENCY: u16 = 0x8000;

const SECONDARY_COLOURS: [u8; 16] = [
    0x00, 0x01, 0x12, 0x13, 0x24, 0x15, 0xd6, 0x67, 0x48, 0x49, 0x9a, 0x3b, 0xdc, 0x5d, 0x8e, 0xef,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    Draw,
    Display,
    Secondary,
}

impl Palette {
    /// By the number that carts give to `pal`.
    pub fn numbered(number: i32) -> Option<Palette> {
        match number {
            0 => Some(Palette::Draw),
            1 => Some(Palette::Display),
            2 => Some(Palette::Secondary),
            _ => None,
        }
    }

    fn address(self) -> usize {
        [reg::DRAW_PALETTE, reg::DISPLAY_PALETTE, reg::SECONDARY_PALETTE][self as usize]
    }
}

/// Restores every register below the GPIO pins, except the text cursor, the random state and the
/// buttons.
pub fn reset(ram: &mut Ram) {
    ram[reg::CAMERA_X..reg::RANDOM].fill(0);
    ram[reg::SHEET_PAGE..reg::GPIO].fill(0);
    reset_palettes(ram);
    clip(ram, Area::PAGE, false);
    ram[reg::PEN] = DEFAULT_PEN;
    ram[reg::SCREEN_PAGE] = 0x60;
    ram[reg::MAP_PAGE] = 0x20;
    ram[reg::MAP_WIDTH] = 128;
    ram[reg::BITPLANES] = 0xff;
}

/// `pal()`: all three palettes, and transparency.
pub fn reset_palettes(ram: &mut Ram) {
    for palette in [Palette::Draw, Palette::Display, Palette::Secondary] {
        reset_palette(ram, palette);
    }
}

pub fn reset_palette(ram: &mut Ram, palette: Palette) {
    let mut entries = std::array::from_fn(|colour| colour as u8);
    match palette {
        Palette::Draw => entries[0] = 0x10,
        Palette::Display => {}
        Palette::Secondary => entries = SECONDARY_COLOURS,
    }
    ram[palette.address()..][..16].copy_from_slice(&entries);
}

#[inline]
pub fn pal(ram: &mut Ram, palette: Palette, colour: i32, value: i32) -> u8 {
    let kept = if palette == Palette::Draw { TRANSPARENCY } else { 0 };
    let entry = &mut ram[palette.address() + (colour & 15) as usize];
    std::mem::replace(entry, *entry & kept | value as u8 & !kept) & !kept
}

#[inline]
pub fn palt(ram: &mut Ram, colour: i32, is_transparent: bool) -> bool {
    let entry = &mut ram[reg::DRAW_PALETTE + (colour & 15) as usize];
    std::mem::replace(entry, *entry & 15 | u8::from(is_transparent) << 4) & TRANSPARENCY != 0
}

/// Colour 0 is the highest bit.
pub fn palt_all(ram: &mut Ram, bits: u16) -> u16 {
    (0..16).fold(0, |old, colour| old << 1 | u16::from(palt(ram, colour, bits << colour >= 0x8000)))
}

/// The whole part is the pattern, and the top three bits of the fraction are its flags.
pub fn fillp(ram: &mut Ram, pattern: Fix) -> Fix {
    let old_flags = i32::from((ram[reg::PATTERN_FLAGS] & 7).reverse_bits()) << 8;
    let old = Fix(i32::from(ram.word(reg::FILL_PATTERN)) << 16 | old_flags);
    ram.set_word(reg::FILL_PATTERN, pattern.int() as i16);
    ram[reg::PATTERN_FLAGS] = ((pattern.0 >> 8) as u8).reverse_bits() & 7;
    old
}

/// Takes any call's colour argument, which may carry a fill pattern too.
#[inline]
pub fn set_pen(ram: &mut Ram, colour: Fix) -> u8 {
    if ram[reg::COLOUR_MODE] & 1 != 0 && colour.int() & 0x1000 != 0 {
        ram.set_word(reg::FILL_PATTERN, colour.0 as i16);
        ram[reg::PATTERN_FLAGS] = (colour.int() >> 8) as u8 & 7;
    }
    std::mem::replace(&mut ram[reg::PEN], colour.int() as u8)
}

pub fn camera(ram: &mut Ram, x: i32, y: i32) -> (i32, i32) {
    let old = (ram.word(reg::CAMERA_X).into(), ram.word(reg::CAMERA_Y).into());
    ram.set_word(reg::CAMERA_X, x as i16);
    ram.set_word(reg::CAMERA_Y, y as i16);
    old
}

/// Also sets where a newline returns to.
pub fn cursor(ram: &mut Ram, x: i32, y: i32) -> (i32, i32) {
    let old = (ram[reg::CURSOR_X].into(), ram[reg::CURSOR_Y].into());
    (ram[reg::HOME_X], ram[reg::CURSOR_X], ram[reg::CURSOR_Y]) = (x as u8, x as u8, y as u8);
    old
}

/// `Area::PAGE` lifts the clipping.
pub fn clip(ram: &mut Ram, area: Area, within_old: bool) -> Area {
    let [left, top, right, bottom] = [0, 1, 2, 3].map(|edge| i32::from(ram[reg::CLIP + edge]));
    let edges = |start: i32, size: i32, old: (i32, i32)| {
        let (least, most) = if within_old { old } else { (0, 128) };
        let first = coordinate(start).max(least).min(128);
        (first as u8, (coordinate(start) + coordinate(size)).min(most).clamp(first, 128) as u8)
    };
    (ram[reg::CLIP], ram[reg::CLIP + 2]) = edges(area.x, area.width, (left, right));
    (ram[reg::CLIP + 1], ram[reg::CLIP + 3]) = edges(area.y, area.height, (top, bottom));
    Area { x: left, y: top, width: right - left, height: bottom - top }
}

pub fn cls(ram: &mut Ram, colour: i32) {
    let base = ram.screen_base();
    ram[base..base + PAGE_SIZE].fill((colour & 15) as u8 * 0x11);
    clip(ram, Area::PAGE, false);
    cursor(ram, 0, 0);
}
