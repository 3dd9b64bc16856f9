//! How text looks, and the glyphs that follow from it. All of it lasts for one `print`.

use crate::cart::layout::CUSTOM_FONT;
use crate::cart::ram::reg;
use crate::cart::{Ram, font};
use crate::raster::surface::Switch;

/// Where a custom font's header keeps its settings.
mod header {
    use super::CUSTOM_FONT;
    pub const WIDTHS: usize = CUSTOM_FONT;
    pub const HEIGHT: usize = CUSTOM_FONT + 2;
    pub const OFFSET: usize = CUSTOM_FONT + 3;
    pub const FLAGS: usize = CUSTOM_FONT + 5;
    pub const TAB_WIDTH: usize = CUSTOM_FONT + 6;
}

#[derive(Clone, Copy, Debug)]
pub struct Outline {
    /// `None` is the pen.
    pub colour: Option<u8>,
    /// A bit for each of the eight neighbours, in reading order.
    pub neighbours: u8,
    pub is_hollow: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub padding: bool,
    pub wide: bool,
    pub tall: bool,
    pub stripey: bool,
    pub dotted: bool,
    pub inverted: bool,
    pub underlined: bool,
    pub solid: bool,
    pub background: u8,
    pub outline: Option<Outline>,
    pub custom_font: bool,
    /// In place of the font's own: for characters below 128, and from there up.
    pub widths: [Option<u8>; 2],
    pub height: Option<u8>,
    pub tab_width: Option<i32>,
    offset: (i32, i32),
}

/// A character ready to draw, before any doubling.
#[derive(Clone, Copy)]
pub struct Glyph {
    /// Top row first, bit 0 leftmost.
    pub rows: [u8; 8],
    pub width: i32,
    pub height: i32,
    pub offset: (i32, i32),
    pub padding: bool,
}

impl Attributes {
    pub fn from_registers(ram: &Ram) -> Attributes {
        let flags = if ram[reg::PRINT_FLAGS] & 1 == 0 { 2 } else { ram[reg::PRINT_FLAGS] };
        let [_, padding, wide, tall, solid, inverted, stripey, custom_font] =
            std::array::from_fn(|bit| flags >> bit & 1 != 0);
        // The same three bytes can have another job.
        let in_use = !Switch::OutsideValues.is_on(ram);
        let [width, height, wide_width, tab, x, y] = std::array::from_fn(|nibble| {
            let value = ram[reg::PRINT_METRICS + nibble / 2] >> (nibble % 2 * 4) & 15;
            (in_use && value != 0).then_some(value)
        });
        Attributes {
            padding,
            wide,
            tall,
            solid,
            inverted,
            stripey,
            dotted: stripey && wide && tall,
            custom_font,
            widths: [width, wide_width],
            height,
            tab_width: tab.map(|tab| 4 * i32::from(tab)),
            offset: (x.map_or(0, i32::from), y.map_or(0, i32::from)),
            ..Attributes::default()
        }
    }

    /// The screen pixels that a font pixel takes, across and down.
    #[inline]
    pub fn scale(&self) -> (i32, i32) {
        (1 + i32::from(self.wide), 1 + i32::from(self.tall))
    }

    #[inline]
    pub fn cell_width(&self, ram: &Ram, character: u8) -> i32 {
        let half = usize::from(character / 128);
        let own = if self.custom_font {
            ram[header::WIDTHS + half]
        } else {
            font::advance(character) as u8
        };
        self.widths[half].unwrap_or(own).into()
    }

    #[inline]
    pub fn cell_height(&self, ram: &Ram) -> i32 {
        self.height.unwrap_or(if self.custom_font { ram[header::HEIGHT] } else { 6 }).into()
    }

    /// The first tab stop after `x`.
    pub fn next_tab_stop(&self, ram: &Ram, x: i32, home: i32) -> i32 {
        let own = Some(ram[header::TAB_WIDTH]).filter(|&width| self.custom_font && width > 0);
        let width = self.tab_width.or(own.map(i32::from)).unwrap_or(16).max(1);
        let origin = if self.custom_font && ram[header::FLAGS] & 2 != 0 { home } else { 0 };
        x + width - (x - origin).rem_euclid(width)
    }

    #[inline]
    pub fn glyph(&self, ram: &Ram, character: u8) -> Glyph {
        let mut glyph = Glyph {
            rows: font::glyph(character),
            width: self.cell_width(ram, character),
            height: self.cell_height(ram),
            offset: self.offset,
            padding: self.padding,
        };
        if self.custom_font && character >= 16 {
            let index = usize::from(character);
            glyph.rows = ram.as_chunks().0[CUSTOM_FONT / 8 + index];
            glyph.offset.0 += i32::from(ram[header::OFFSET] as i8);
            glyph.offset.1 += i32::from(ram[header::OFFSET + 1] as i8);
            if ram[header::FLAGS] & 1 != 0 {
                let tweak = i32::from(ram[CUSTOM_FONT + index / 2] >> (index % 2 * 4));
                glyph.width = (glyph.width + (tweak & 3) - (tweak & 4)).max(0);
                glyph.offset.1 -= tweak >> 3 & 1;
            }
        }
        glyph
    }

    /// An 8x8 picture given in the string itself.
    pub fn one_off(&self, rows: [u8; 8], takes_padding: bool) -> Glyph {
        Glyph {
            rows,
            width: 8,
            height: 8,
            offset: self.offset,
            padding: self.padding && takes_padding,
        }
    }
}
