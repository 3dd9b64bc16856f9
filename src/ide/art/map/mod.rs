//! The map editor.

mod brushes;
mod overlays;

use std::cell::Cell;
use std::rc::Rc;

use egui::{Context, Frame, Margin, Painter, Panel, ScrollArea, Ui};

use super::canvas::{Canvas, Outcome, Setup};
use super::sheet::Sheet;
use super::textures::MapTexture;
use super::viewport::Viewport;
use super::{NAVIGATOR_WIDTH, changed_area, controls, marks, tools};
use crate::cart::Cart;
use crate::edit::Workspace;
use crate::edit::art::{Area, Grid, Ink, Layer, Shared, clip, sprites};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Editor, Request, Target};
use crate::ide::live::RunView;
use crate::ide::{icons, widgets};
use brushes::Brushes;
use overlays::Overlays;

pub struct MapEditor {
    ctx: Context,
    canvas: Canvas,
    sheet: Sheet,
    texture: MapTexture,
    brushes: Brushes,
    overlays: Overlays,
    /// Several cells picked from the map, to paint with in place of the sheet's block.
    picked: Option<Grid>,
    /// The block that the brush was last taken from, so that a change from anywhere is noticed.
    block: Area,
    /// Sprites that have been cut, and will move when they are pasted.
    cut: Option<Area>,
}

impl MapEditor {
    pub fn new(ctx: &Context, block: Rc<Cell<Area>>) -> MapEditor {
        MapEditor {
            ctx: ctx.clone(),
            canvas: Canvas::new(Viewport::new(8.0, Area::new((0, 0), (20, 20)))),
            block: block.get(),
            sheet: Sheet::new(ctx, block),
            texture: MapTexture::new(ctx),
            brushes: Brushes::default(),
            overlays: Overlays::new(ctx),
            picked: None,
            cut: None,
        }
    }

    fn setup(&self, cart: &Cart) -> Setup {
        let cells = self.picked.clone().unwrap_or_else(|| brushes::tiles_of(&self.sheet));
        let plain = match cells.cells() {
            &[tile] => Ink::Plain(tile),
            _ => Ink::Block { cells, skips_blanks: false },
        };
        let ink = self.brushes.ink(cart, &self.sheet, self.canvas.strokes).unwrap_or(plain);
        let eraser = match &ink {
            Ink::Terrain { tiles, .. } => Ink::Terrain { tiles: tiles.clone(), erases: true },
            _ => Ink::Plain(0),
        };
        Setup {
            layer: Layer::Map,
            bounds: Layer::Map.area(),
            block: None,
            wraps: false,
            ink,
            eraser,
            colours: Vec::new(),
        }
    }

    /// Paints with the sheet's block from now on.
    fn take_block(&mut self) {
        (self.block, self.picked, self.canvas.stamp) = (self.sheet.block(), None, None);
        self.brushes.put_down();
    }

    fn react(&mut self, outcome: Outcome, bench: &mut Bench) {
        match outcome {
            Outcome::Picked(area) => {
                let cells = Layer::Map.read(bench.workspace.cart()).crop(area);
                self.sheet.choose(Area::new(sprites::place(cells.get((0, 0))), (1, 1)));
                self.take_block();
                self.picked = Some(cells);
            }
            Outcome::CutWithNoSelection => {
                let pixels = self.sheet.texture.pixels().crop(self.sheet.block().times(8));
                self.ctx.copy_text(clip::to_text(Layer::Sheet, &pixels));
                self.cut = Some(self.sheet.block());
                bench
                    .notices
                    .news("Choose a place in the sheet and paste, and these sprites move there.");
            }
            Outcome::PastedSprites => match self.cut.take() {
                Some(cut) => self.sheet.move_block(cut, self.sheet.block().corner(), bench),
                None => bench
                    .notices
                    .news("The clipboard holds sprites. Paste them in the sprite editor."),
            },
            Outcome::ClickedOutside(_) | Outcome::Outgrew(_) => {}
        }
    }

    fn has(command: Command) -> bool {
        use Command::*;
        let is_for_pixels = matches!(
            command,
            NextColour | PreviousColour | SwapColours | PixelPerfect | MirrorAcross | MirrorDown
        );
        !is_for_pixels
            && !matches!(
                command,
                TiledView
                    | OnionSkin
                    | Confine
                    | EditLabel
                    | MarkAnimation
                    | CopyPalette
                    | CopyImage
                    | PasteDouble
            )
    }

    fn header(
        &mut self,
        ui: &mut Ui,
        setup: &Setup,
        bench: &mut Bench,
        commands: &mut Vec<Command>,
    ) {
        ui.spacing_mut().item_spacing.x = 1.0;
        self.canvas.tools.options(ui, matches!(setup.ink, Ink::Block { .. }), commands);
        tools::floating_options(ui, &mut self.canvas, setup, bench);
        widgets::from_right(ui, |ui| {
            controls::more_menu(ui, Self::has, commands);
            controls::command(ui, icons::MAXIMIZE, Command::FitView, false, commands);
            self.overlays.buttons(ui, commands);
        });
    }

    fn overview(&mut self, ui: &mut Ui, cart: &Cart) {
        overlays::minimap(ui, &self.texture, &mut self.canvas.view, cart);
        self.overlays.flag_switches(ui, cart);
    }

    fn paint(&self, painter: &Painter, setup: &Setup, cart: &Cart) {
        let (view, whole) = (&self.canvas.view, Layer::Map.area());
        self.texture.paint(painter, whole, view.place(whole));
        let visible = view.visible();
        let ghost =
            self.canvas.ghost_cells(self.texture.cells()).filter(|it| visible.contains(it.0));
        let ghost = ghost.map(|(at, tile)| (tile, view.place(Area::new(at, (1, 1)))));
        self.sheet.texture.paint_tiles(painter, ghost, self.canvas.ghost_opacity());
        self.overlays.paint(painter, view, cart, &self.sheet);
        if self.canvas.hatches() {
            marks::hatch_foreign(painter, Shared::of(cart), Layer::Map, |area| view.place(area));
        }
        self.overlays.paint_camera(painter, view);
        self.canvas.paint_marks(painter, setup);
    }
}

impl Editor for MapEditor {
    fn name(&self) -> &'static str {
        "Map"
    }

    fn icon(&self) -> &'static str {
        icons::MAP
    }

    fn navigator_width(&self) -> f32 {
        NAVIGATOR_WIDTH
    }

    fn is_large(&self) -> bool {
        self.canvas.is_large
    }

    fn take_request(&mut self) -> Option<Request> {
        self.sheet.request.take()
    }

    fn navigator(&mut self, ui: &mut Ui, bench: &mut Bench) {
        if self.sheet.ui(ui, false, bench) {
            self.take_block();
        }
        let frame = Frame::new().inner_margin(Margin { right: 0, ..Margin::symmetric(10, 8) });
        Panel::bottom("overview").frame(frame).resizable(false).show(ui, |ui| {
            ScrollArea::horizontal().show(ui, |ui| {
                ui.horizontal_top(|ui| self.overview(ui, bench.workspace.cart()));
            });
        });
        controls::details(ui, |ui| {
            self.sheet.left_behind_ui(ui, bench.workspace);
            self.brushes.ui(ui, &self.sheet, bench);
        });
        widgets::shield(ui);
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Bench) {
        if self.block != self.sheet.block() {
            self.take_block();
        }
        self.sheet.refresh(bench.workspace);
        let (mut commands, setup) = (Vec::new(), self.setup(bench.workspace.cart()));
        if !self.canvas.is_bare {
            widgets::header(ui, |ui| self.header(ui, &setup, bench, &mut commands));
            // With no navigator in view, it has nowhere else to be.
            if self.canvas.is_large {
                controls::bottom_bar(ui, "minimap", overlays::MINIMAP.y, |ui| {
                    self.overview(ui, bench.workspace.cart());
                });
            }
            self.canvas.tools.strip(ui, &mut commands);
        }
        let (painter, response, outcomes) = self.canvas.interact(ui, "Map canvas", &setup, bench);
        outcomes.into_iter().for_each(|outcome| self.react(outcome, bench));
        let is_picking = self.canvas.tools.tool == Command::Picker && response.double_clicked();
        if is_picking || response.double_clicked_by(egui::PointerButton::Secondary) {
            commands.push(Command::GoToSprite);
        }
        let cart = bench.workspace.cart();
        self.sheet.refresh(bench.workspace);
        self.texture.show(Layer::Map.read(cart), &self.sheet.texture);
        self.paint(&painter, &setup, cart);
        commands.into_iter().for_each(|command| self.perform(command, bench));
        widgets::shield(ui);
    }

    fn show_run(&mut self, run: &RunView) {
        self.overlays.camera = run.camera;
    }

    fn status(&self) -> String {
        let (mut parts, number) = (Vec::new(), |it: i32| self.sheet.number(it));
        if let Some((x, y)) = self.canvas.hover.filter(|&at| Layer::Map.area().contains(at)) {
            parts.push(format!("Cell {}, {}", number(x), number(y)));
            parts.push(format!("tile {}", number(self.texture.cells().get((x, y)).into())));
        }
        self.canvas.status(parts)
    }

    fn can(&self, command: Command) -> bool {
        Self::has(command) && self.canvas.can(command)
            || command == Command::CancelDrag && self.sheet.is_moving
    }

    fn perform(&mut self, command: Command, bench: &mut Bench) {
        let cart = bench.workspace.cart();
        match command {
            Command::FitView => {
                let map = Shared::of(cart).own_part(Layer::Map, cart);
                let used = Area::around(map.area().points().filter(|&at| map.get(at) != 0));
                self.canvas.view.frame(used.unwrap_or(map.area()));
            }
            Command::GoToSprite => {
                let tile = self.canvas.hover.map(|at| Layer::Map.read(cart).get(at));
                let pixels = tile.map_or(self.sheet.block().times(8), sprites::area);
                self.sheet.request = Some(Request::ShowArt(Layer::Sheet, pixels));
            }
            _ => {
                let setup = self.setup(cart);
                self.overlays.perform(command);
                self.sheet.perform(command);
                self.canvas.perform(command, &self.ctx, &setup, bench);
            }
        }
        self.ctx.request_repaint();
    }

    fn reveal(&mut self, target: &Target, workspace: &Workspace) -> bool {
        match *target {
            Target::Art(Layer::Map, area) => {
                let around = Area::new((area.x - 4, area.y - 4), (9, 9));
                self.canvas.view.frame(area.union(around));
                true
            }
            Target::Edit(edit) => {
                self.canvas.forget_drag();
                changed_area(edit, Layer::Map, workspace.cart())
                    .map(|area| self.canvas.view.reveal(area))
                    .is_some()
            }
            _ => false,
        }
    }
}
