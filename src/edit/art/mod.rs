//! Drawing on the sheet, the map and the label, as plain functions of a cart.

mod clash;
pub mod clip;
mod entries;
mod floating;
mod grid;
mod layer;
mod mentions;
mod shared;
pub mod sprites;
mod stroke;
pub mod terrain;
#[cfg(test)]
mod tests;

pub use clash::{Clash, Leave};
pub use entries::{Animation, Brush, BrushKind, FlagName, Imported, Palette, Slot};
pub use floating::Floating;
pub use grid::{Area, Grid, Point};
pub use layer::Layer;
pub(super) use mentions::arguments;
pub use mentions::{Mention, mentions};
pub use shared::{Band, Holder, Shared};
pub use stroke::{Ink, Stroke, Tool};
