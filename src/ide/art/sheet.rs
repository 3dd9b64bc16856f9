//! The sheet in the navigator: choosing a block of sprites, and moving it.

use std::cell::Cell;
use std::rc::Rc;

use egui::emath::GuiRounding;
use egui::{Context, Popup, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::textures::GridTexture;
use super::viewport::to_vec;
use super::{controls, edit, marks};
use crate::edit::art::{self, Area, Band, Holder, Layer, Mention, Palette, Point, Shared, sprites};
use crate::edit::{Step, Workspace};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Request};
use crate::ide::{icons, theme, widgets};

pub struct Sheet {
    pub texture: GridTexture,
    pub is_hex: bool,
    /// The next click says where the block goes.
    pub is_moving: bool,
    pub request: Option<Request>,
    block: Rc<Cell<Area>>,
    /// Where the press was, and whether it is to move the block.
    pressed: Option<(Point, bool)>,
    /// What the code names, and a checksum of that code.
    mentions: (Vec<Mention>, u64),
    /// The calls that still named the old places after the last move.
    left_behind: Vec<Mention>,
}

impl Sheet {
    pub fn new(ctx: &Context, block: Rc<Cell<Area>>) -> Sheet {
        let (texture, mentions) = (GridTexture::new(ctx), (Vec::new(), 0));
        Sheet {
            texture,
            is_hex: false,
            is_moving: false,
            request: None,
            block,
            pressed: None,
            mentions,
            left_behind: Vec::new(),
        }
    }

    pub fn block(&self) -> Area {
        self.block.get()
    }

    pub fn choose(&self, block: Area) {
        self.block.set(block.kept_in(sprites::SHEET).intersection(sprites::SHEET));
    }

    pub fn number(&self, number: i32) -> String {
        if self.is_hex { format!("{number:#04x}") } else { number.to_string() }
    }

    pub fn refresh(&mut self, workspace: &Workspace) {
        self.texture.show(Layer::Sheet.read(workspace.cart()), &Palette::of(workspace.cart()).0);
    }

    pub fn perform(&mut self, command: Command) {
        let block @ Area { x, y, width, height } = self.block();
        match command {
            Command::NextSprite if x + 2 * width <= 16 => self.choose(block.moved((width, 0))),
            Command::NextSprite if y + height < 16 => self.choose(block.moved((-x, height))),
            Command::PreviousSprite if x > 0 => self.choose(block.moved((-width, 0))),
            Command::PreviousSprite if y > 0 => {
                self.choose(block.moved((16 / width * width - width, -height)))
            }
            Command::MoveSprites => self.is_moving ^= true,
            Command::CancelDrag => (self.is_moving, self.pressed) = (false, None),
            Command::Hexadecimal => self.is_hex ^= true,
            _ => {}
        }
    }

    /// Returns whether the user chose a block. With `keeps_size`, a click keeps its size.
    pub fn ui(&mut self, ui: &mut Ui, keeps_size: bool, bench: &mut Bench) -> bool {
        self.refresh(bench.workspace);
        let mut has_chosen = widgets::header(ui, |ui| self.header(ui, keeps_size, bench));
        let (density, colours) = (ui.pixels_per_point(), theme::colours(ui));
        let most = (ui.available_width() - 16.0).min(ui.available_height() - 160.0);
        let side = (most * density / 128.0).floor().max(1.0) * 128.0 / density;
        let (space, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), side + 12.0), Sense::hover());
        let corner = (space.center() - vec2(side, side - 6.0) / 2.0).round_to_pixels(density);
        let (rect, size) = (Rect::from_min_size(corner, vec2(side, side)), side / 16.0);
        let response = ui.interact(rect, ui.scope_id().with("sheet"), Sense::click_and_drag());
        let shared = Shared::of(bench.workspace.cart());
        response.widget_info(|| {
            let parts = marks::foreign_parts(shared, Layer::Sheet).into_iter().map(|part| part.1);
            let current_text_value = Some(Vec::from_iter(parts).join(", "));
            WidgetInfo {
                current_text_value,
                ..WidgetInfo::labeled(Role::Grid, true, "Sprite sheet")
            }
        });
        let sprite_at = |position: egui::Pos2| {
            let place = (position - corner) / size;
            ((place.x as i32).clamp(0, 15), (place.y as i32).clamp(0, 15))
        };
        let place_pixels = |it: Area| {
            Rect::from_min_size(
                corner + to_vec(it.corner()) * size / 8.0,
                to_vec(it.size()) * size / 8.0,
            )
        };
        let place = |block: Area| place_pixels(block.times(8));

        let (pointer, held) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let under = pointer.latest_pos().map(sprite_at);
        if pointer.primary_pressed() && (response.is_pointer_button_down_on() || response.clicked())
        {
            self.pressed = pointer
                .press_origin()
                .map(sprite_at)
                .or(under)
                .map(|at| (at, self.is_moving || held.command));
        }
        let target = match (self.pressed, under) {
            (Some((from, true)), Some(to)) if !self.is_moving => {
                if !self.block().contains(from) {
                    self.choose(Area::new(from, (1, 1)));
                }
                Some(self.block().moved((to.0 - from.0, to.1 - from.1)))
            }
            (_, Some(to)) if self.is_moving && (response.hovered() || self.pressed.is_some()) => {
                Some(Area::new(to, self.block().size()))
            }
            (Some((from, _)), Some(to)) => {
                let is_click =
                    from == to && keeps_size && !held.shift && !response.double_clicked();
                self.choose(if is_click {
                    Area::new(from, self.block().size())
                } else {
                    Area::between(from, to)
                });
                has_chosen = true;
                None
            }
            _ => None,
        };
        if self.pressed.take_if(|_| !pointer.primary_down()).is_some()
            && let Some(target) = target
        {
            self.move_block(self.block(), target.corner(), bench);
        }

        let painter = ui.painter_at(rect.expand(2.0));
        self.texture.paint(&painter, Layer::Sheet.area(), rect);
        marks::hatch_foreign(&painter, shared, Layer::Sheet, place_pixels);
        match (target, under) {
            (Some(target), _) => {
                self.texture.paint(&painter, self.block().times(8), place(target));
                marks::dashed(&painter, place(target));
            }
            (_, Some(under)) if response.hovered() => {
                marks::outline(&painter, place(Area::new(under, (1, 1))), colours.faint)
            }
            _ => {}
        }
        marks::outline(&painter, place(self.block()), colours.accent);
        if let Some(under) = under.filter(|_| self.pressed.is_none()) {
            response.on_hover_text_at_pointer(format!(
                "Sprite {}",
                self.number(sprites::number(under).into())
            ));
        }
        has_chosen
    }

    fn header(&mut self, ui: &mut Ui, has_sizes: bool, bench: &mut Bench) -> bool {
        let (block, mut has_chosen) = (self.block(), false);
        ui.add_space(4.0);
        if self.is_moving {
            ui.colored_label(theme::colours(ui).accent, "Click where it goes");
        } else {
            ui.label(format!("Sprite {}", self.number(sprites::number(block.corner()).into())));
            if block.size() != (1, 1) {
                ui.weak(format!("{}×{}", block.width, block.height));
            }
        }
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            Popup::menu(&widgets::icon_button(ui, icons::LAYERS, "What the shared half holds"))
                .show(|ui| shared_menu(ui, bench));
            let mut commands = Vec::new();
            controls::command(ui, icons::MOVE, Command::MoveSprites, self.is_moving, &mut commands);
            commands.into_iter().for_each(|command| self.perform(command));
            for side in [4, 2, 1].into_iter().filter(|_| has_sizes && !self.is_moving) {
                let name = format!("{0}×{0} pixels", side * 8);
                let button = widgets::lit_button(
                    ui,
                    &(side * 8).to_string(),
                    &name,
                    block.size() == (side, side),
                );
                if button.on_hover_text(name + ". Drag in the sheet for any size.").clicked() {
                    self.choose(Area::new(block.corner(), (side, side)));
                    has_chosen = true;
                }
            }
        });
        has_chosen
    }

    pub fn move_block(&mut self, block: Area, to: Point, bench: &mut Bench) {
        self.is_moving = false;
        match sprites::swap(bench.workspace.cart(), block, to) {
            Ok(_) if to == block.corner() => {}
            Ok(moved) => {
                edit(bench, "Move sprites", Step::Whole, |cart| *cart = moved);
                let target = Area::new(to, block.size());
                self.left_behind =
                    [block, target].map(|it| self.mentions_of(it, bench.workspace)).concat();
                self.left_behind.dedup();
                self.choose(target);
            }
            Err(error) => bench.notices.news(format!("Not moved: {error}.")),
        }
    }

    pub fn mentions_of(&mut self, block: Area, workspace: &Workspace) -> Vec<Mention> {
        if self.mentions.1 != workspace.code_checksum() {
            self.mentions = (art::mentions(&workspace.source()), workspace.code_checksum());
        }
        self.mentions
            .0
            .iter()
            .filter(|it| !it.block.intersection(block).is_empty())
            .cloned()
            .collect()
    }

    pub fn mention_rows(&mut self, ui: &mut Ui, mentions: &[Mention]) {
        for mention in mentions.iter().take(50) {
            if widgets::row(ui, &mention.text, &mention.place.to_string(), false).clicked() {
                self.request = Some(Request::ShowCode(mention.place.clone()));
            }
        }
    }

    /// After a move, the calls that the user has yet to renumber.
    pub fn left_behind_ui(&mut self, ui: &mut Ui, workspace: &Workspace) {
        if self.left_behind.is_empty() {
            return;
        }
        let mut calls = self.mentions_of(sprites::SHEET, workspace);
        calls.retain(|call| self.left_behind.iter().any(|it| it.text == call.text));
        controls::section(ui, "Code with the old numbers", |ui| {
            if widgets::icon_button(ui, icons::CLOSE, "Dismiss").clicked() || calls.is_empty() {
                self.left_behind.clear();
            }
        });
        self.mention_rows(ui, &calls);
    }
}

/// Lets the user put right what was guessed of each band.
fn shared_menu(ui: &mut Ui, bench: &mut Bench) {
    let shared = Shared::of(bench.workspace.cart());
    controls::note(ui, "Each row of sprites here is also four rows of the map.");
    egui::Grid::new("bands").show(ui, |ui| {
        for band in Band::all() {
            let (sprite, row, now) =
                (band.first_sprite(), band.area(Layer::Map).y, shared.holder(band));
            let names = [
                format!("Sprites {sprite}-{}", sprite + 15),
                format!("Map rows {row}-{}", row + 3),
                "Raw data".into(),
            ];
            for (holder, name) in
                [Holder::Sprites, Holder::Map, Holder::Data].into_iter().zip(names)
            {
                let can_hold = now != Holder::Nothing || holder == Holder::Data;
                if ui.add_enabled(can_hold, egui::Button::selectable(now == holder, name)).clicked()
                {
                    let holder = if now == holder { Holder::Nothing } else { holder };
                    edit(bench, "Assign the shared half", Step::Whole, |cart| {
                        Shared::claim(cart, band, holder)
                    });
                }
            }
            ui.end_row();
        }
    });
}
