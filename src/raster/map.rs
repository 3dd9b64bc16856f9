//! The map and the sprite flags, and the two calls that draw from the map.

use super::Area;
use super::geometry::{Line, Point};
use super::ink::SpriteInk;
use super::sprites::Stamp;
use super::surface::{Outside, Surface, Switch, coordinate, overlap, pixel, word};
use crate::cart::layout::{FLAGS, MAP, SHARED};
use crate::cart::ram::{RAM_SIZE, reg};
use crate::cart::{Fix, Ram};
use std::ops::Range;

/// Where the map's cells are, as the registers have it.
struct Cells {
    start: usize,
    length: usize,
    width: usize,
}

impl Cells {
    #[inline]
    fn of(ram: &Ram) -> Cells {
        // The shared half is counted as following the map proper, where the flags really are.
        let (start, end) = match usize::from(ram[reg::MAP_PAGE]) << 8 {
            start @ SHARED..MAP => (start + MAP, 2 * MAP),
            start @ MAP..0x4000 => (start, 2 * MAP),
            start @ 0x8000.. => (start, RAM_SIZE),
            _ => (MAP, 2 * MAP),
        };
        Cells {
            start,
            length: end - start,
            width: usize::from(ram[reg::MAP_WIDTH].wrapping_sub(1)) + 1,
        }
    }

    #[inline]
    fn address(&self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = (x as u32 as usize, usize::from(u16::try_from(y).ok()?));
        if x >= self.width || (y + 1) * self.width > self.length {
            return None;
        }
        let address = self.start + y * self.width + x;
        Some(if (FLAGS..2 * MAP).contains(&address) { address - MAP } else { address % RAM_SIZE })
    }

    #[inline]
    fn get(&self, ram: &Ram, x: i32, y: i32) -> u8 {
        self.address(x, y).map_or_else(|| Outside::Map.value(ram), |address| ram[address])
    }
}

/// The map's width and height in cells.
pub fn map_size(ram: &Ram) -> (i32, i32) {
    let cells = Cells::of(ram);
    (cells.width as i32, (cells.length / cells.width) as i32)
}

#[inline]
pub fn mget(ram: &Ram, x: i32, y: i32) -> u8 {
    const USUAL_MAP: i16 = i16::from_le_bytes([(MAP >> 8) as u8, 128]);
    // Knowing the layout, the compiler reduces the same code to a shift and a mask.
    if ram.word(reg::MAP_PAGE) == USUAL_MAP {
        return Cells { start: MAP, length: MAP, width: 128 }.get(ram, x, y);
    }
    Cells::of(ram).get(ram, x, y)
}

#[inline]
pub fn mset(ram: &mut Ram, x: i32, y: i32, tile: u8) {
    if let Some(address) = Cells::of(ram).address(x, y) {
        ram[address] = tile;
    }
}

/// All eight flags of a sprite.
#[inline]
pub fn fget(ram: &Ram, sprite: i32) -> u8 {
    u8::try_from(sprite).map_or(0, |sprite| ram[FLAGS + usize::from(sprite)])
}

#[inline]
pub fn fset(ram: &mut Ram, sprite: i32, flags: u8) {
    if let Ok(sprite) = u8::try_from(sprite) {
        ram[FLAGS + usize::from(sprite)] = flags;
    }
}

/// The cells that a drawing call shows.
struct Tiles {
    cells: Cells,
    layers: u8,
    draws_zero: bool,
}

impl Tiles {
    #[inline]
    fn of(ram: &Ram, layers: u8) -> Tiles {
        Tiles { cells: Cells::of(ram), layers, draws_zero: Switch::DrawTileZero.is_on(ram) }
    }

    /// The top left corner on the sheet of a cell's sprite.
    #[inline]
    fn at(&self, ram: &Ram, x: i32, y: i32) -> Option<Point> {
        let tile = i32::from(self.cells.get(ram, x, y));
        let is_shown = (tile != 0 || self.draws_zero)
            && (self.layers == 0 || fget(ram, tile) & self.layers != 0);
        is_shown.then_some((tile % 16 * 8, tile / 16 * 8))
    }
}

/// Draws `cells` of the map from a point. Returns the number of tiles drawn.
pub fn map(ram: &mut Ram, cells: Area, (x, y): Point, layers: u8) -> u32 {
    let (stamp, tiles) = (Stamp::of(ram), Tiles::of(ram, layers));
    let surface = &stamp.surface;
    if surface.columns.is_empty() || surface.rows.is_empty() {
        return 0;
    }
    let (x, y) = surface.place(x, y);
    let in_view = |clip: &Range<i32>, origin: i32, count: i32| {
        overlap((clip.start - origin) >> 3..(clip.end - origin + 7) >> 3, 0..count)
    };
    let mut drawn = 0;
    for j in in_view(&surface.rows, y, cells.height) {
        let top = y + 8 * j;
        let rows = overlap(top..top + 8, surface.rows.clone());
        for i in in_view(&surface.columns, x, cells.width) {
            if let Some((u, v)) = tiles.at(ram, coordinate(cells.x) + i, coordinate(cells.y) + j) {
                let source = |ram: &Ram, row: i32| word(ram, stamp.sheet, u / 8, v + row - top);
                stamp.strip(ram, x + 8 * i, rows.clone(), surface.visible_from(x + 8 * i), source);
                drawn += 1;
            }
        }
    }
    drawn
}

/// How a textured line runs over the map.
#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub start: (Fix, Fix),
    /// Added for each pixel.
    pub step: (Fix, Fix),
    /// How many of a position's bits lie below a whole sheet pixel.
    pub precision: u8,
    pub layers: u8,
}

impl Texture {
    /// Positions count in tiles.
    pub const DEFAULT_PRECISION: u8 = 13;
}

/// Returns the pixels covered.
pub fn tline(ram: &mut Ram, from: Point, to: Point, texture: Texture) -> u32 {
    let surface = Surface::of(ram);
    let line = Line::new(surface.place(from.0, from.1), surface.place(to.0, to.1));
    let visible = line.within(surface.columns.clone(), surface.rows.clone());
    let (ink, tiles, sheet) =
        (SpriteInk::of(ram), Tiles::of(ram, texture.layers), ram.sheet_base());
    let wrap = [0, 1].map(|axis| i32::from(ram[reg::TLINE_WRAP + axis].wrapping_sub(1)));
    let offset = [0, 1].map(|axis| i32::from(ram[reg::TLINE_OFFSET + axis]));
    let (skipped, direction) = match line.is_reversed {
        true => (line.last() - visible.start, -1),
        false => (visible.start, 1),
    };
    let walk = |start: Fix, step: Fix| {
        (start.0.wrapping_add(step.0.wrapping_mul(skipped)), step.0.wrapping_mul(direction))
    };
    let (mut u, u_step) = walk(texture.start.0, texture.step.0);
    let (mut v, v_step) = walk(texture.start.1, texture.step.1);
    let precision = texture.precision.min(31);
    for (x, y) in visible.clone().map(|index| line.point(index)) {
        let texel = [u >> precision, v >> precision];
        let [column, row] = [0, 1].map(|axis| (texel[axis] >> 3 & wrap[axis]) + offset[axis]);
        if let Some((left, top)) = tiles.at(ram, column, row) {
            let colour = pixel(ram, sheet, left + (texel[0] & 7), top + (texel[1] & 7));
            ink.plot(ram, &surface, colour, x, y);
        }
        (u, v) = (u.wrapping_add(u_step), v.wrapping_add(v_step));
    }
    visible.len() as u32
}
