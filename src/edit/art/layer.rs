//! The three things that can be drawn on, as grids.

use super::{Area, Grid, Shared};
use crate::cart::Cart;
use crate::cart::layout::{FLAGS, MAP, SHARED, SHEET};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Sheet,
    Map,
    Label,
}

impl Layer {
    pub const fn area(self) -> Area {
        Area::new((0, 0), (128, if matches!(self, Layer::Map) { 64 } else { 128 }))
    }

    pub fn read(self, cart: &Cart) -> Grid {
        let rom = &cart.rom;
        let cells = match self {
            Layer::Sheet => {
                rom[SHEET..MAP].iter().flat_map(|byte| [byte & 15, byte >> 4]).collect()
            }
            Layer::Map => [&rom[MAP..FLAGS], &rom[SHARED..MAP]].concat(),
            Layer::Label => cart.label.as_ref().map_or(Vec::new(), |label| label.to_vec()),
        };
        Grid::of(self.area().size(), cells)
    }

    /// Stores a grid that `read` gave. An empty part of the shared half becomes this layer's.
    pub fn write(self, cart: &mut Cart, grid: &Grid) {
        let (before, cells) = (Shared::of(cart), grid.cells());
        match self {
            Layer::Sheet => {
                for (byte, pair) in cart.rom[SHEET..MAP].iter_mut().zip(cells.chunks_exact(2)) {
                    *byte = pair[0] & 15 | pair[1] << 4;
                }
            }
            Layer::Map => {
                let (upper, lower) = cells.split_at(FLAGS - MAP);
                cart.rom[MAP..FLAGS].copy_from_slice(upper);
                cart.rom[SHARED..MAP].copy_from_slice(lower);
            }
            Layer::Label if cart.label.is_none() && grid.is_blank() => {}
            Layer::Label => cart.label = cells.to_vec().try_into().ok(),
        }
        before.carry_over(cart, self);
    }

    /// The point that a byte of ROM belongs to, if it is this layer's.
    pub fn point_at(self, address: usize) -> Option<super::Point> {
        let cell = match (self, address) {
            (Layer::Sheet, SHEET..MAP) => address * 2,
            (Layer::Map, MAP..FLAGS) => address - MAP,
            (Layer::Map, SHARED..MAP) => address,
            _ => return None,
        } as i32;
        Some((cell % 128, cell / 128))
    }
}
