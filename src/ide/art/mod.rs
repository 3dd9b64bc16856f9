//! The sprite and map editors, and the canvas, tools and sheet that they share.

mod canvas;
pub mod controls;
mod map;
mod marks;
mod selection;
mod sheet;
mod sprite;
mod textures;
mod tools;
mod viewport;

use std::cell::Cell;
use std::rc::Rc;

pub use controls::flag_colour;
pub use marks::{hatch_foreign, outline};
pub use textures::{GridTexture, MapTexture};
pub use viewport::to_vec;

use super::editor::{Bench, Editor};
use crate::cart::Cart;
use crate::edit::art::{Area, Layer, Shared};
use crate::edit::{Buffer, Edit, Step};

const NAVIGATOR_WIDTH: f32 = 276.0;

/// The two editors, which have the same sprites chosen.
pub fn editors(ctx: &egui::Context) -> [Box<dyn Editor>; 2] {
    let block = Rc::new(Cell::new(Area::new((1, 0), (1, 1))));
    [
        Box::new(sprite::SpriteEditor::new(ctx, block.clone())),
        Box::new(map::MapEditor::new(ctx, block)),
    ]
}

/// Makes an edit of whatever `change` does to the cart.
pub fn edit(bench: &mut Bench, name: &'static str, step: Step, change: impl FnOnce(&mut Cart)) {
    let mut cart = bench.workspace.cart().clone();
    change(&mut cart);
    bench.apply(Edit::new(name, bench.workspace.cart_patches(&cart)), step);
}

/// The part of a layer that an edit changed.
fn changed_area(edit: &Edit, layer: Layer, cart: &Cart) -> Option<Area> {
    let shared = Shared::of(cart);
    let bytes = edit.patches.iter().filter(|it| it.buffer == Buffer::Rom).flat_map(|it| it.range());
    let points = bytes.filter_map(|address| layer.point_at(address));
    Area::around(points.filter(|&at| !shared.is_foreign(layer, at)))
}
