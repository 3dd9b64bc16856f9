//! Pixels: shapes, sprites, maps and text into console memory.
//!
//! All state is in the RAM's registers. Coordinates are whole numbers, taken as 16-bit like the
//! console's. Each drawing call returns the work that it did after clipping.

mod area;
mod display;
pub mod geometry;
mod ink;
mod map;
mod shapes;
mod sprites;
mod state;
mod surface;
#[cfg(test)]
mod tests;
mod text;

pub use area::Area;
pub use display::{present, shown_pixel};
pub use geometry::Style;
pub use map::{Texture, fget, fset, map, map_size, mget, mset, tline};
pub use shapes::{
    Fill, circle, forget_line_end, line, line_to, oval, pget, pset, rect, round_rect,
};
pub use sprites::{Flip, sget, spr, sset, sspr};
pub use state::{
    DEFAULT_PEN, DEFAULT_TRANSPARENCY, Palette, camera, clip, cls, cursor, fillp, pal, palt,
    palt_all, reset, reset_palette, reset_palettes, set_pen,
};
pub use text::{Print, PrintStep, PrintWork};
