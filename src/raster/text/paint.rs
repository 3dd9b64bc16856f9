//! Puts one glyph on the screen, with its background, outline and underline.

use super::attributes::{Attributes, Glyph, Outline};
use crate::cart::Ram;
use crate::cart::ram::reg;
use crate::raster::ink::{Bitplanes, PIXELS_OF_BITS, drawn_as};
use crate::raster::surface::{EACH_PIXEL, Surface, overlap};
use std::ops::Range;

/// One colour through the draw palette. Text takes no fill pattern.
struct Stencil<'a> {
    surface: &'a Surface,
    colours: u32,
    writable: u32,
}

impl Stencil<'_> {
    #[inline]
    fn new<'a>(ram: &Ram, surface: &'a Surface, colour: u8) -> Stencil<'a> {
        let planes = Bitplanes::of(ram);
        let colours = (u32::from(drawn_as(ram, colour)) * EACH_PIXEL) & planes.read;
        Stencil { surface, colours, writable: planes.write }
    }

    /// Paints the set bits of an area; `bits` gives the eight from a column of a row.
    #[inline]
    fn paint(
        &self,
        ram: &mut Ram,
        columns: Range<i32>,
        rows: Range<i32>,
        bits: impl Fn(i32, i32) -> u8,
    ) {
        let rows = overlap(rows, self.surface.rows.clone());
        let mut x = columns.start;
        while x < columns.end.min(self.surface.columns.end) {
            let inside = PIXELS_OF_BITS[0xff >> (x + 8 - columns.end).max(0)];
            let visible = self.surface.visible_from(x) & inside & self.writable;
            for y in rows.clone() {
                let mask = PIXELS_OF_BITS[usize::from(bits(x, y))] & visible;
                self.surface.put_eight(ram, x, y, self.colours, mask);
            }
            x += 8;
        }
    }
}

/// A glyph's ink at its place on the screen, doubled and cropped.
struct Bitmap {
    rows: [u16; 16],
    left: i32,
    top: i32,
}

impl Bitmap {
    fn new(look: &Attributes, glyph: &Glyph, left: i32, top: i32) -> Bitmap {
        let (mut rows, (_, scale)) = ([0; 16], look.scale());
        let skips_column = look.dotted || look.stripey && !look.tall;
        // Columns are counted from the padding's edge, if there is one.
        let kept_column = if glyph.padding { 0b10 } else { 0b01 };
        let skips_lower = look.dotted || look.stripey;
        for (row, bits) in glyph.rows.into_iter().enumerate().take(glyph.height as usize) {
            let mut bits = u16::from(bits) & ((1 << glyph.width.min(8)) - 1);
            if look.wide {
                let pair = if skips_column { kept_column } else { 0b11 };
                bits = (0..8).map(|bit| ((bits >> bit & 1) * pair) << (2 * bit)).sum();
            }
            rows[row * scale as usize..][..if skips_lower { 1 } else { scale as usize }].fill(bits);
        }
        Bitmap { rows, left, top }
    }

    /// The eight bits from a screen position.
    fn at(&self, x: i32, y: i32) -> u8 {
        let row = self.rows.get((y - self.top) as usize).map_or(0, |&row| u32::from(row) << 8);
        row.checked_shr((x - self.left + 8) as u32).unwrap_or(0) as u8
    }

    fn outline_at(&self, outline: Outline, x: i32, y: i32) -> u8 {
        const NEIGHBOURS: [(i32, i32); 8] =
            [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let chosen =
            NEIGHBOURS.iter().zip(0..).filter(|(_, bit)| outline.neighbours >> bit & 1 != 0);
        chosen.fold(0, |bits, ((dx, dy), _)| bits | self.at(x - dx, y - dy)) & !self.at(x, y)
    }
}

/// Draws a glyph whose cell starts at a cart's `x`, `y`.
#[inline]
pub fn draw(ram: &mut Ram, look: &Attributes, glyph: &Glyph, x: i32, y: i32) {
    let surface = Surface::of(ram);
    let (x, y) = surface.place(x + glyph.offset.0, y + glyph.offset.1);
    let pen = Stencil::new(ram, &surface, ram[reg::PEN]);
    if look.wide | look.tall | look.solid | look.inverted | look.underlined | look.outline.is_some()
    {
        return draw_decorated(ram, &pen, look, glyph, x, y);
    }
    let (columns, rows) = (x..x + glyph.width.min(8), y..y + glyph.height.min(8));
    pen.paint(ram, columns, rows, |_, row| glyph.rows[(row - y) as usize % 8]);
}

fn draw_decorated(ram: &mut Ram, pen: &Stencil, look: &Attributes, glyph: &Glyph, x: i32, y: i32) {
    let ink = Bitmap::new(look, glyph, x, y);
    let ((across, down), padding) = (look.scale(), i32::from(glyph.padding));
    let (right, bottom) = (x + glyph.width * across, y + glyph.height * down);
    let (columns, rows) = (x - padding * across..right, y - padding * down..bottom);
    if look.solid {
        Stencil::new(ram, pen.surface, look.background).paint(
            ram,
            columns.clone(),
            rows.clone(),
            |_, _| !0,
        );
    }
    if let Some(outline) = look.outline {
        let stencil = Stencil::new(ram, pen.surface, outline.colour.unwrap_or(ram[reg::PEN]));
        let (columns, rows) = (x - 1..right.min(x + 16) + 1, y - 1..bottom.min(y + 16) + 1);
        stencil.paint(ram, columns, rows, |x, y| ink.outline_at(outline, x, y));
    }
    if look.inverted {
        pen.paint(ram, columns, rows, |x, y| !ink.at(x, y));
    } else if !look.outline.is_some_and(|outline| outline.is_hollow) {
        pen.paint(ram, x..right, y..bottom, |x, y| ink.at(x, y));
    }
    if look.underlined {
        pen.paint(ram, x - 1..right, bottom..bottom + 1, |_, _| !0);
    }
}
