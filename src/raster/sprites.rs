//! The sprite sheet, and drawing from it eight pixels at a time.

use super::Area;
use super::ink::{SpriteInk, filled_pixels, mirrored};
use super::surface::{
    EACH_PIXEL, Outside, Surface, WORDS_IN_ROW, coordinate, is_on_page, mask_of, overlap, pixel,
    put_pixel, word,
};
use crate::cart::Ram;
use crate::cart::layout::PAGE_SIZE;
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flip {
    pub x: bool,
    pub y: bool,
}

#[inline]
pub fn sget(ram: &Ram, x: i32, y: i32) -> u8 {
    if is_on_page(x, y) { pixel(ram, ram.sheet_base(), x, y) } else { Outside::Sheet.value(ram) }
}

#[inline]
pub fn sset(ram: &mut Ram, x: i32, y: i32, colour: u8) {
    if is_on_page(x, y) {
        put_pixel(ram, ram.sheet_base(), x, y, colour, 15);
    }
}

/// Puts words of sheet pixels on the screen.
pub struct Stamp {
    pub surface: Surface,
    pub sheet: usize,
    ink: SpriteInk,
    /// The one transparent colour in every pixel, when the palette does nothing else.
    plain_key: Option<u32>,
}

impl Stamp {
    #[inline]
    pub fn of(ram: &Ram) -> Stamp {
        let ink = SpriteInk::of(ram);
        let plain_key = ink.only_transparent_colour().map(|colour| u32::from(colour) * EACH_PIXEL);
        Stamp { surface: Surface::of(ram), sheet: ram.sheet_base(), ink, plain_key }
    }

    /// A strip eight pixels wide. The caller has clipped `rows`, and `visible` masks its columns.
    #[inline]
    pub fn strip(
        &self,
        ram: &mut Ram,
        x: i32,
        rows: Range<i32>,
        visible: u32,
        mut source: impl FnMut(&Ram, i32) -> u32,
    ) {
        if let Some(key) = self.plain_key {
            for y in rows {
                let colours = source(ram, y);
                self.surface.put_eight(ram, x, y, colours, filled_pixels(colours ^ key) & visible);
            }
        } else {
            for y in rows {
                let (colours, mask) = self.ink.shade(source(ram, y), x, y);
                self.surface.put_eight(ram, x, y, colours, mask & visible);
            }
        }
    }

    /// A copy of the sheet, if drawing would change it under our feet.
    #[inline]
    fn frozen_sheet(&self, ram: &Ram) -> Option<Vec<[u8; 4]>> {
        (self.sheet == self.surface.base)
            .then(|| ram[self.sheet..][..PAGE_SIZE].as_chunks().0.into())
    }

    #[inline]
    fn sheet_word(&self, ram: &Ram, frozen: Option<&[[u8; 4]]>, column: i32, y: i32) -> u32 {
        match frozen {
            None => word(ram, self.sheet, column, y),
            Some(words) => u32::from_le_bytes(words[(y * WORDS_IN_ROW + column) as usize]),
        }
    }
}

/// Draws from sprite `number` into `area`, whose size is in pixels. Returns the pixels covered.
pub fn spr(ram: &mut Ram, number: i32, area: Area, flip: Flip) -> u32 {
    const LARGEST: i32 = 8 << 15;
    let stamp = Stamp::of(ram);
    let (x, y) = stamp.surface.place(area.x, area.y);
    let (width, height) = (area.width.clamp(0, LARGEST), area.height.clamp(0, LARGEST));
    let columns = overlap(x..x + width, stamp.surface.columns.clone());
    let rows = overlap(y..y + height, stamp.surface.rows.clone());
    if !(0..256).contains(&number) || columns.is_empty() || rows.is_empty() {
        return 0;
    }
    let (first_column, top) = (number % 16, number / 16 * 8);
    let (bottom, below) = (y + height, 128 - top);
    let on_sheet =
        overlap(rows.clone(), if flip.y { bottom - below..bottom } else { y..y + below });
    let source_row = |row: i32| top + if flip.y { bottom - 1 - row } else { row - y };
    let frozen = stamp.frozen_sheet(ram);
    for strip in 0..((width + 7) / 8).min(WORDS_IN_ROW - first_column) {
        let left = if flip.x { x + width - 8 * (strip + 1) } else { x + 8 * strip };
        let visible = mask_of(columns.start - left..columns.end - left);
        if visible != 0 {
            stamp.strip(ram, left, on_sheet.clone(), visible, |ram, row| {
                let pixels =
                    stamp.sheet_word(ram, frozen.as_deref(), first_column + strip, source_row(row));
                if flip.x { mirrored(pixels) } else { pixels }
            });
        }
    }
    (columns.len() * rows.len()) as u32
}

/// One axis of a stretched sprite: which sheet position each screen position shows.
struct Stretch {
    source: i32,
    source_size: i32,
    target: Range<i32>,
    step: i32,
    is_flipped: bool,
}

impl Stretch {
    fn new(source: i32, source_size: i32, target: i32, size: i32, flip: bool) -> Option<Stretch> {
        let size = coordinate(size);
        ((1..=128).contains(&source_size) && size != 0).then(|| Stretch {
            source: coordinate(source),
            source_size,
            target: target + size.min(0)..target + size.max(0),
            step: (source_size << 16) / size.abs(),
            is_flipped: flip != (size < 0),
        })
    }

    #[inline]
    fn at(&self, position: i32) -> i32 {
        let walked = self.step / 2 + (position - self.target.start) * self.step;
        self.source
            + (if self.is_flipped { (self.source_size << 16) - walked } else { walked } >> 16)
    }

    /// The part of `positions` that shows the sheet and not what lies beyond it.
    fn on_sheet(&self, positions: Range<i32>) -> Range<i32> {
        let shows_sheet = |&position: &i32| (0..128).contains(&self.at(position));
        let (first, last) =
            (positions.clone().find(shows_sheet), positions.clone().rfind(shows_sheet));
        first.zip(last).map_or(0..0, |(first, last)| first..last + 1)
    }
}

/// Stretches `source` on the sheet over `target`. Returns the pixels covered.
pub fn sspr(ram: &mut Ram, source: Area, target: Area, flip: Flip) -> u32 {
    let stamp = Stamp::of(ram);
    let (x, y) = stamp.surface.place(target.x, target.y);
    let across = Stretch::new(source.x, source.width, x, target.width, flip.x);
    let down = Stretch::new(source.y, source.height, y, target.height, flip.y);
    let Some((across, down)) = across.zip(down) else { return 0 };
    let columns = overlap(across.target.clone(), stamp.surface.columns.clone());
    let rows = overlap(down.target.clone(), stamp.surface.rows.clone());
    let covered = (columns.len() * rows.len()) as u32;
    let (columns, rows) = (across.on_sheet(columns), down.on_sheet(rows));
    let frozen = stamp.frozen_sheet(ram);
    let fetch = |ram: &Ram, column, row| stamp.sheet_word(ram, frozen.as_deref(), column, row);
    for left in columns.clone().step_by(8) {
        let count = (columns.end - left).min(8);
        let (rows, visible) = (rows.clone(), mask_of(0..count));
        if across.step == 1 << 16 {
            // Unstretched pixels lie side by side, in at most two words.
            let first = across.at(left).min(across.at(left + count - 1));
            stamp.strip(ram, left, rows, visible, |ram, y| {
                let (column, row) = (first >> 3, down.at(y));
                let (low, high) =
                    (fetch(ram, column, row), fetch(ram, (column + 1) % WORDS_IN_ROW, row));
                let pixels = ((u64::from(high) << 32 | u64::from(low)) >> (first % 8 * 4)) as u32;
                if across.is_flipped { mirrored(pixels) >> (4 * (8 - count)) } else { pixels }
            });
        } else {
            let mut sources = [0; 8];
            let sources = &mut sources[..count as usize];
            sources.iter_mut().zip(left..).for_each(|(source, x)| *source = across.at(x));
            // A magnified sprite shows each of its rows several times running.
            let (mut last_row, mut pixels) = (-1, 0);
            stamp.strip(ram, left, rows, visible, |ram, y| {
                let row = down.at(y);
                if std::mem::replace(&mut last_row, row) != row {
                    pixels = 0;
                    for &x in sources.iter().rev() {
                        pixels = pixels << 4 | fetch(ram, x >> 3, row) >> ((x & 7) * 4) & 15;
                    }
                }
                pixels
            });
        }
    }
    covered
}
