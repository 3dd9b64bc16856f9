//! The sprite editor, which also edits the label.

mod animations;
mod colours;
mod details;

use std::cell::Cell;
use std::rc::Rc;

use egui::{Color32, Context, Mesh, Painter, Stroke, Ui};

use super::canvas::{Canvas, Outcome, Setup};
use super::sheet::Sheet;
use super::textures::GridTexture;
use super::viewport::Viewport;
use super::{NAVIGATOR_WIDTH, changed_area, controls, marks, tools};
use crate::cart::Cart;
use crate::cart::layout::{FLAGS, MUSIC};
use crate::edit::art::{Area, Ink, Layer, Palette, Shared, sprites};
use crate::edit::{Buffer, Patch, Workspace};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Editor, Request, Target};
use crate::ide::{icons, theme, widgets};
use animations::Animations;
use colours::Pen;

pub struct SpriteEditor {
    ctx: Context,
    canvas: Canvas,
    sheet: Sheet,
    label: GridTexture,
    pen: Pen,
    animations: Animations,
    /// The sheet or the label.
    layer: Layer,
    /// What the canvas was last set to show, so that a change from anywhere is noticed.
    shown: (Layer, Area, bool),
    is_confined: bool,
    is_tiled: bool,
    has_grid: bool,
    has_onion_skin: bool,
}

impl SpriteEditor {
    pub fn new(ctx: &Context, block: Rc<Cell<Area>>) -> SpriteEditor {
        let pixels = block.get().times(8);
        SpriteEditor {
            ctx: ctx.clone(),
            canvas: Canvas::new(Viewport::new(1.0, pixels)),
            sheet: Sheet::new(ctx, block),
            label: GridTexture::new(ctx),
            pen: Pen::default(),
            animations: Animations::default(),
            layer: Layer::Sheet,
            shown: (Layer::Sheet, Area::default(), false),
            is_confined: true,
            is_tiled: false,
            has_grid: false,
            has_onion_skin: false,
        }
    }

    /// In pixels.
    fn block(&self) -> Area {
        if self.layer == Layer::Label { Layer::Label.area() } else { self.sheet.block().times(8) }
    }

    fn setup(&self, cart: &Cart) -> Setup {
        let colours = if self.layer == Layer::Label {
            Vec::from_iter(0..32)
        } else {
            Palette::of(cart).0.into()
        };
        Setup {
            layer: self.layer,
            bounds: if self.is_confined || self.is_tiled {
                self.block()
            } else {
                self.layer.area()
            },
            block: Some(self.block()),
            wraps: self.is_tiled,
            ink: self.pen.ink(),
            eraser: Ink::Plain(0),
            colours,
        }
    }

    /// The block, with its eight copies when it is tiled.
    fn extent(&self) -> Area {
        let block = self.block();
        let around = block.moved((-block.width, -block.height)).union(block.moved(block.size()));
        if self.is_tiled { around } else { block }
    }

    fn follow_block(&mut self, bench: &mut Bench) {
        let now = (self.layer, self.block(), self.is_tiled);
        if std::mem::replace(&mut self.shown, now) != now {
            self.canvas.deselect(bench);
            self.canvas.view.frame(self.extent());
            self.animations.follow(self.sheet.block(), bench.workspace.cart());
        }
    }

    fn react(&mut self, outcome: Outcome, cart: &Cart) {
        let block = self.sheet.block();
        match outcome {
            Outcome::Picked(area) => self.pen.colours[0] = self.layer.read(cart).get(area.last()),
            Outcome::ClickedOutside(cell)
                if self.layer == Layer::Sheet && self.layer.area().contains(cell) =>
            {
                let (x, y) = (cell.0 / 8, cell.1 / 8);
                let inside = block.wrap((x, y));
                self.sheet.choose(block.moved((x - inside.0, y - inside.1)));
                // The art must not jump from under the pointer.
                self.canvas.view.hold();
                self.canvas.selection = None;
                self.animations.follow(self.sheet.block(), cart);
            }
            Outcome::Outgrew(pixels) => {
                self.sheet.choose(Area::between(
                    block.corner(),
                    (pixels.last().0 / 8, pixels.last().1 / 8),
                ));
                self.canvas.view.frame(self.extent());
            }
            _ => return,
        }
        self.shown.1 = self.block();
    }

    fn header(
        &mut self,
        ui: &mut Ui,
        setup: &Setup,
        bench: &mut Bench,
        commands: &mut Vec<Command>,
    ) {
        use Command::*;
        ui.spacing_mut().item_spacing.x = 1.0;
        let tools = &mut self.canvas.tools;
        tools.options(ui, false, commands);
        if tools.tool == Pencil {
            controls::command(ui, icons::SPARKLES, PixelPerfect, tools.is_pixel_perfect, commands);
        }
        if tools.draws() {
            controls::command(ui, icons::MIRROR_ACROSS, MirrorAcross, tools.mirrors[0], commands);
            controls::command(ui, icons::MIRROR_DOWN, MirrorDown, tools.mirrors[1], commands);
        }
        tools::floating_options(ui, &mut self.canvas, setup, bench);
        widgets::from_right(ui, |ui| {
            controls::more_menu(ui, Self::has, commands);
            for (icon, command, is_on) in [
                (icons::IMAGE, EditLabel, self.layer == Layer::Label),
                (icons::LOCK, Confine, self.is_confined),
                (icons::LAYERS, OnionSkin, self.has_onion_skin),
                (icons::TILED, TiledView, self.is_tiled),
                (icons::GRID, Grid, self.has_grid),
            ] {
                controls::command(ui, icon, command, is_on, commands);
            }
        });
    }

    fn has(command: Command) -> bool {
        !matches!(
            command,
            Command::ScreenBorders
                | Command::TileNumbers
                | Command::CameraOutline
                | Command::GoToSprite
        )
    }

    fn paint(&self, painter: &Painter, setup: &Setup, cart: &Cart) {
        let (view, block, colours) = (&self.canvas.view, self.block(), theme::colours(&self.ctx));
        let texture = if self.layer == Layer::Label { &self.label } else { &self.sheet.texture };
        let ground = if self.is_tiled { self.extent() } else { self.layer.area() };
        let copies =
            if self.is_tiled { Area::new((-1, -1), (3, 3)) } else { Area::new((0, 0), (1, 1)) };
        let offsets = copies.points().map(|(x, y)| (x * block.width, y * block.height));
        let source = if self.is_tiled { block } else { ground };

        painter.rect_filled(view.place(ground), 0, texture.colour(0));
        if self.has_onion_skin && self.layer == Layer::Sheet {
            let before = self.animations.frame_before(self.sheet.block(), cart);
            before.inspect(|it| texture.paint_over(painter, it.times(8), view.place(block), 0.3));
        }
        let (mut ghost, opacity) = (Mesh::default(), self.canvas.ghost_opacity());
        for offset in offsets {
            texture.paint_over(painter, source, view.place(source.moved(offset)), 1.0);
            for (at, colour) in self.canvas.ghost_cells(texture.pixels()) {
                ghost.add_colored_rect(
                    view.place(Area::new(at, (1, 1)).moved(offset)),
                    texture.colour(colour).gamma_multiply(opacity),
                );
            }
        }
        painter.add(ghost);
        if self.has_grid {
            marks::grid(painter, view, ground, 1, Color32::from_gray(128).gamma_multiply(0.25));
            marks::grid(painter, view, ground, 8, Color32::from_gray(160).gamma_multiply(0.5));
        }
        if !self.is_tiled {
            if self.is_confined {
                marks::veil(
                    painter,
                    view.place(ground),
                    view.place(block),
                    colours.surface.gamma_multiply(0.82),
                );
            }
            if self.canvas.hatches() {
                marks::hatch_foreign(painter, Shared::of(cart), self.layer, |area| {
                    view.place(area)
                });
            }
        }
        let (rect, axis) =
            (view.place(block), Stroke::new(1.0, colours.accent.gamma_multiply(0.7)));
        painter.rect_stroke(
            rect,
            0,
            Stroke::new(1.0, colours.faint.gamma_multiply(0.7)),
            egui::StrokeKind::Outside,
        );
        let [across, down] = self.canvas.tools.mirrors.map(|it| it && self.canvas.tools.draws());
        if across {
            painter.vline(rect.center().x, rect.y_range().expand(8.0), axis);
        }
        if down {
            painter.hline(rect.x_range().expand(8.0), rect.center().y, axis);
        }
        self.canvas.paint_marks(painter, setup);
    }
}

impl Editor for SpriteEditor {
    fn name(&self) -> &'static str {
        "Sprites"
    }

    fn icon(&self) -> &'static str {
        icons::BRUSH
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
        if self.sheet.ui(ui, true, bench) {
            self.layer = Layer::Sheet;
        }
        controls::details(ui, |ui| {
            if self.layer == Layer::Label {
                return widgets::hint(
                    ui,
                    "You are drawing on the cart's label. Click a sprite to go back.",
                );
            }
            self.sheet.left_behind_ui(ui, bench.workspace);
            details::flags(ui, self.sheet.block(), bench);
            self.animations.ui(ui, &mut self.sheet, bench);
            details::uses(ui, &mut self.sheet, bench.workspace);
        });
        widgets::shield(ui);
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Bench) {
        self.follow_block(bench);
        let (mut commands, setup) = (Vec::new(), self.setup(bench.workspace.cart()));
        self.pen.colours = self.pen.colours.map(|colour| colour % setup.colours.len() as u8);
        if !self.canvas.is_bare {
            widgets::header(ui, |ui| self.header(ui, &setup, bench, &mut commands));
            controls::bottom_bar(ui, "colours", Pen::HEIGHT, |ui| {
                self.pen.ui(ui, &setup.colours, bench)
            });
            self.canvas.tools.strip(ui, &mut commands);
        }
        let (painter, _, outcomes) = self.canvas.interact(ui, "Sprite canvas", &setup, bench);
        let cart = bench.workspace.cart();
        outcomes.into_iter().for_each(|outcome| self.react(outcome, cart));
        self.sheet.refresh(bench.workspace);
        if self.layer == Layer::Label {
            self.label.show(Layer::Label.read(cart), &setup.colours);
        }
        self.paint(&painter, &setup, cart);
        commands.into_iter().for_each(|command| self.perform(command, bench));
        widgets::shield(ui);
    }

    fn status(&self) -> String {
        let hover =
            self.canvas.hover.map(|at| if self.is_tiled { self.block().wrap(at) } else { at });
        let mut parts = Vec::new();
        if let Some((x, y)) = hover.filter(|&at| self.layer.area().contains(at)) {
            parts.push(format!("Pixel {}, {}", self.sheet.number(x), self.sheet.number(y)));
            let sprite = self.sheet.number(sprites::number((x / 8, y / 8)).into());
            parts.push(if self.layer == Layer::Label {
                "the label".into()
            } else {
                format!("sprite {sprite}")
            });
        }
        self.canvas.status(parts)
    }

    fn can(&self, command: Command) -> bool {
        Self::has(command) && self.canvas.can(command)
            || command == Command::CancelDrag && self.sheet.is_moving
    }

    fn perform(&mut self, command: Command, bench: &mut Bench) {
        let setup = self.setup(bench.workspace.cart());
        let (count, [first, second]) = (setup.colours.len() as u8, self.pen.colours);
        match command {
            Command::NextColour => self.pen.colours[0] = (first + 1) % count,
            Command::PreviousColour => self.pen.colours[0] = (first + count - 1) % count,
            Command::SwapColours => self.pen.colours = [second, first],
            Command::Grid => self.has_grid ^= true,
            Command::TiledView => self.is_tiled ^= true,
            Command::OnionSkin => self.has_onion_skin ^= true,
            Command::Confine => self.is_confined ^= true,
            Command::FitView => self.canvas.view.frame(self.extent()),
            Command::EditLabel => {
                self.layer = if self.layer == Layer::Label { Layer::Sheet } else { Layer::Label };
                self.canvas.stamp = None;
            }
            Command::MarkAnimation => self.animations.mark(self.sheet.block(), bench),
            Command::CopyPalette => colours::copy_line(&self.ctx, bench),
            _ => {
                self.sheet.perform(command);
                self.canvas.perform(command, &self.ctx, &setup, bench);
            }
        }
        self.follow_block(bench);
        self.ctx.request_repaint();
    }

    fn reveal(&mut self, target: &Target, workspace: &Workspace) -> bool {
        let in_sprites =
            |it: Area| Area::between((it.x / 8, it.y / 8), (it.last().0 / 8, it.last().1 / 8));
        match *target {
            Target::Colour(colour) => self.pen.colours[0] = colour,
            Target::Art(Layer::Label, _) => self.layer = Layer::Label,
            Target::Art(Layer::Sheet, pixels) => {
                self.layer = Layer::Sheet;
                self.sheet.choose(in_sprites(pixels));
            }
            Target::Edit(edit) => {
                self.canvas.forget_drag();
                let is_flag =
                    |it: &Patch| it.buffer == Buffer::Rom && (FLAGS..MUSIC).contains(&it.at);
                if let Some(changed) =
                    changed_area(edit, Layer::Sheet, workspace.cart()).map(in_sprites)
                {
                    self.layer = Layer::Sheet;
                    if self.sheet.block().intersection(changed).is_empty() {
                        self.sheet.choose(Area::new(changed.corner(), self.sheet.block().size()));
                    }
                } else if edit.patches.iter().any(|patch| patch.buffer == Buffer::Label) {
                    self.layer = Layer::Label;
                } else {
                    return edit.patches.iter().any(is_flag);
                }
            }
            _ => return false,
        }
        true
    }
}
