//! Random and terrain brushes: the list of them, and their editors.

use egui::{Align, DragValue, Layout, Popup, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use crate::cart::Cart;
use crate::edit::art::{Area, Brush, BrushKind, Grid, Ink, Layer, Shared, sprites, terrain};
use crate::edit::{Step, meta};
use crate::ide::art::sheet::Sheet;
use crate::ide::art::viewport::to_vec;
use crate::ide::art::{controls, edit, marks};
use crate::ide::editor::Bench;
use crate::ide::{icons, theme, widgets};

/// The width that a brush's settings need to go side by side.
const TWO_COLUMNS: f32 = 245.0;

#[derive(Default)]
pub struct Brushes {
    /// The brush whose settings are shown. It stays while its tiles are chosen in the sheet.
    open: Option<usize>,
    is_in_hand: bool,
}

/// The chosen sprites as tiles. In a block, a blank sprite is an empty cell.
pub fn tiles_of(sheet: &Sheet) -> Grid {
    let block = sheet.block();
    let is_shown = |sprite: u8| {
        block.size() == (1, 1) || !sheet.texture.pixels().crop(sprites::area(sprite)).is_blank()
    };
    Grid::of(
        block.size(),
        sprites::numbers(block).map(|it| if is_shown(it) { it } else { 0 }).collect(),
    )
}

/// A terrain set with its blank sprites as empty slots.
fn drawn(tiles: &[u8], sheet: &Sheet) -> Vec<u8> {
    let is_blank = |tile: u8| sheet.texture.pixels().crop(sprites::area(tile)).is_blank();
    tiles.iter().map(|&tile| if is_blank(tile) { 0 } else { tile }).collect()
}

/// A terrain set from the chosen 3x3 block, or else a template with its corner at the chosen sprite.
fn terrain_at(sheet: &Sheet, size: usize, shared: Shared) -> Vec<u8> {
    let is_sprite = |(x, y)| {
        sprites::SHEET.contains((x, y)) && !shared.is_foreign(Layer::Sheet, (x * 8, y * 8))
    };
    let Area { x, y, .. } = sheet.block();
    let is_box = sheet.block().size() == (3, 3);
    let places = terrain::shapes(size).map(|(place, shape)| {
        let (dx, dy) = if is_box { terrain::place_in_box(shape) } else { place };
        (x + dx, y + dy)
    });
    places.map(|at| if is_sprite(at) { sprites::number(at) } else { 0 }).collect()
}

fn add_tiles(weights: &mut Vec<(u8, u8)>, tiles: &[u8]) {
    for &tile in tiles {
        if weights.iter().all(|it| it.0 != tile) {
            weights.push((tile, 1));
        }
    }
}

impl Brushes {
    pub fn put_down(&mut self) {
        self.is_in_hand = false;
    }

    pub fn ink(&self, cart: &Cart, sheet: &Sheet, seed: u64) -> Option<Ink> {
        let index = self.open.filter(|_| self.is_in_hand)?;
        Some(match meta::all::<Brush>(cart).into_iter().nth(index)?.kind {
            BrushKind::Random(tiles) => Ink::Random { tiles, seed },
            BrushKind::Terrain(tiles) => {
                Ink::Terrain { tiles: drawn(&tiles, sheet), erases: false }
            }
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, sheet: &Sheet, bench: &mut Bench) {
        let old = meta::all::<Brush>(bench.workspace.cart());
        let (mut all, mut step, shared) =
            (old.clone(), Step::Whole, Shared::of(bench.workspace.cart()));
        controls::section(ui, "Brushes", |ui| {
            Popup::menu(&widgets::icon_button(ui, icons::PLUS, "New brush")).show(|ui| {
                let mut weights = Vec::new();
                add_tiles(&mut weights, tiles_of(sheet).cells());
                for (title, name, kind) in [
                    ("Random, of the chosen sprites", "scatter", BrushKind::Random(weights)),
                    (
                        if sheet.block().size() == (3, 3) {
                            "Terrain, of the chosen 3×3"
                        } else {
                            "Terrain of 16 tiles"
                        },
                        "terrain",
                        BrushKind::Terrain(terrain_at(sheet, 16, shared)),
                    ),
                    (
                        "Terrain of 47 tiles",
                        "terrain",
                        BrushKind::Terrain(terrain_at(sheet, 47, shared)),
                    ),
                ] {
                    if ui.button(title).clicked() {
                        self.open = Some(all.len());
                        all.push(Brush { name: format!("{name} {}", all.len() + 1), kind });
                    }
                }
            });
        });
        self.list(ui, &all, sheet);
        match self.open.filter(|&index| index < all.len()) {
            Some(index) => {
                let (brush, mut is_removed) = (&mut all[index], false);
                ui.horizontal(|ui| {
                    widgets::from_right(ui, |ui| {
                        is_removed =
                            widgets::icon_button(ui, icons::TRASH, "Remove the brush").clicked();
                        if controls::name_field(
                            ui,
                            &mut brush.name,
                            "Name of the brush",
                            f32::INFINITY,
                        )
                        .changed()
                        {
                            step = Step::Open;
                        }
                    });
                });
                match &mut brush.kind {
                    BrushKind::Random(weights) => random(ui, weights, sheet, &mut step),
                    BrushKind::Terrain(tiles) => template(ui, tiles, sheet, shared),
                }
                if is_removed {
                    all.remove(index);
                    self.open = None;
                }
            }
            None if all.is_empty() => controls::note(
                ui,
                "Drag in the sheet, or right-drag on the map, to paint with several tiles. \
                 + adds a brush that scatters tiles or joins them up.",
            ),
            None => {}
        }
        if all != old {
            self.is_in_hand = true;
            edit(bench, "Change a brush", step, |cart| meta::set(cart, &all));
        }
    }

    fn list(&mut self, ui: &mut Ui, all: &[Brush], sheet: &Sheet) {
        let in_hand = self.open.filter(|&index| self.is_in_hand && index < all.len());
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let size = format!("{}×{}", sheet.block().width, sheet.block().height);
            if widgets::row(ui, "The chosen sprites", &size, in_hand.is_none()).clicked() {
                *self = Brushes::default();
            }
            for (index, brush) in all.iter().enumerate() {
                let kind =
                    if matches!(brush.kind, BrushKind::Random(_)) { "random" } else { "terrain" };
                if widgets::row(ui, &brush.name, kind, in_hand == Some(index)).clicked() {
                    *self = Brushes { open: Some(index), is_in_hand: true };
                }
            }
        });
    }
}

fn random(ui: &mut Ui, weights: &mut Vec<(u8, u8)>, sheet: &Sheet, step: &mut Step) {
    let total: u32 = weights.iter().map(|it| u32::from(it.1)).sum();
    let mut removed = None;
    let across = if ui.available_width() >= TWO_COLUMNS { 2 } else { 1 };
    for row in weights.chunks_mut(across) {
        ui.columns(across, |columns| {
            for (ui, (tile, weight)) in columns.iter_mut().zip(row) {
                if ui.horizontal(|ui| weighted_tile(ui, *tile, weight, total, sheet, step)).inner {
                    removed = Some(*tile);
                }
            }
        });
    }
    weights.retain(|it| Some(it.0) != removed);
    ui.horizontal(|ui| {
        if ui.button("Add chosen sprites").clicked() {
            add_tiles(weights, tiles_of(sheet).cells());
        }
        if ui.button("Add empty").clicked() {
            add_tiles(weights, &[0]);
        }
    });
}

/// Returns whether it is to be removed.
fn weighted_tile(
    ui: &mut Ui,
    tile: u8,
    weight: &mut u8,
    total: u32,
    sheet: &Sheet,
    step: &mut Step,
) -> bool {
    let name = if tile == 0 { "empty".into() } else { format!("tile {tile}") };
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.x, spacing.interact_size.x, spacing.button_padding.x) = (4.0, 26.0, 4.0);
    let (rect, picture) = ui.allocate_exact_size(Vec2::splat(24.0), Sense::hover());
    sheet.texture.paint_tiles(ui.painter(), [(tile, rect)].into_iter(), 1.0);
    picture.on_hover_text(if tile == 0 { "Empty".into() } else { format!("Tile {tile}") });
    let drag = ui.add(DragValue::new(weight).range(0..=99).speed(0.1));
    if drag.accessible_name(format!("Weight of {name}")).on_hover_text("Weight").changed() {
        *step = Step::Open;
    }
    controls::note(ui, &format!("{}%", u32::from(*weight) * 100 / total.max(1)));
    widgets::from_right(ui, |ui| widgets::icon_button(ui, icons::CLOSE, &format!("Remove {name}")))
        .clicked()
}

/// The slots, with their controls beside them if there is room.
fn template(ui: &mut Ui, tiles: &mut Vec<u8>, sheet: &Sheet, shared: Shared) {
    let has_room = tiles.len() == 16 && ui.available_width() >= TWO_COLUMNS;
    let layout = if has_room { Layout::left_to_right } else { Layout::top_down };
    ui.with_layout(layout(Align::Min), |ui| {
        slots(ui, tiles, sheet);
        ui.vertical(|ui| {
            let tip = "From the chosen 3×3 block, or with the top left slot at the chosen sprite";
            if ui.button("Fill all from the sheet").on_hover_text(tip).clicked() {
                *tiles = terrain_at(sheet, tiles.len(), shared);
            }
            let text = match drawn(tiles, sheet).iter().all(|&it| it == 0) {
                true => "With every slot empty it paints nothing. Choose a 3×3 block and fill from it.",
                false => "Click a slot to give it the chosen sprite. An empty one borrows the most like it.",
            };
            controls::note(ui, text);
        });
    });
}

/// Each slot shows its tile or, if it is empty, which neighbours it joins over the tile it borrows.
fn slots(ui: &mut Ui, tiles: &mut [u8], sheet: &Sheet) {
    let (columns, colours) = (if tiles.len() == 16 { 4.0 } else { 12.0 }, theme::colours(ui));
    let side = (ui.available_width() / columns / 8.0).floor().clamp(1.0, 2.0) * 8.0;
    let pitch = side + 4.0;
    let (whole, _) = ui.allocate_exact_size(vec2(columns, 4.0) * pitch, Sense::hover());
    let own = drawn(tiles, sheet);
    let is_comparing = ui.rect_contains_pointer(whole);
    for (index, (place, shape)) in terrain::shapes(tiles.len()).enumerate() {
        let rect = Rect::from_min_size(whole.min + to_vec(place) * pitch, Vec2::splat(side));
        let slot = ui.interact(rect, ui.scope_id().with(index), Sense::click());
        slot.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Slot {index}")));
        let (tile, is_empty) = (terrain::tile_for(&own, shape), own[index] == 0);
        sheet.texture.paint_tiles(ui.painter(), [(tile, rect)].into_iter(), 1.0);
        if is_comparing || is_empty {
            let joined = terrain::NEIGHBOURS
                .into_iter()
                .enumerate()
                .filter(|(bit, _)| shape >> bit & 1 != 0);
            for offset in joined.map(|it| it.1).chain([(0, 0)]) {
                let part = Rect::from_center_size(
                    rect.center() + to_vec(offset) * side / 3.0,
                    Vec2::splat(side / 3.0),
                );
                ui.painter().rect_filled(part, 0, colours.accent.gamma_multiply(0.55));
            }
        }
        if slot.hovered() {
            marks::outline(ui.painter(), rect, colours.text);
        }
        let tip = if is_empty {
            format!("Empty, so it borrows sprite {tile}")
        } else {
            format!("Sprite {tile}")
        };
        if slot.on_hover_text(tip + "\nPink shows the neighbours that it joins").clicked() {
            tiles[index] = sprites::number(sheet.block().corner());
        }
    }
}
