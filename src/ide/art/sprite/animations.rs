//! Named animations: marking them, and their live preview.

use egui::{ComboBox, DragValue, Ui};

use crate::cart::Cart;
use crate::edit::art::{Animation, Area, sprites};
use crate::edit::{Step, meta};
use crate::ide::art::sheet::Sheet;
use crate::ide::art::{controls, edit, marks};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, Request};
use crate::ide::{icons, theme, widgets};

#[derive(Default)]
pub struct Animations {
    chosen: usize,
    is_paused: bool,
    /// The chosen animation has been begun, and not yet ended.
    is_open: bool,
}

impl Animations {
    /// Turns to an animation that has `block` as a frame, if there is one.
    pub fn follow(&mut self, block: Area, cart: &Cart) {
        let all = meta::all::<Animation>(cart);
        if self.is_open && all.get(self.chosen).is_some_and(|it| it.frames.len() == 1) {
            return;
        }
        self.is_open = false;
        let has_it = |&index: &usize| {
            all.get(index).is_some_and(|it| it.blocks().any(|frame| frame == block))
        };
        self.chosen =
            [self.chosen].into_iter().chain(0..all.len()).find(has_it).unwrap_or(self.chosen);
    }

    /// The frame before `block`, or outside an animation the block to its left.
    pub fn frame_before(&self, block: Area, cart: &Cart) -> Option<Area> {
        let in_animation = meta::all::<Animation>(cart).get(self.chosen).and_then(|animation| {
            let frame = animation.blocks().position(|frame| frame == block)?;
            Some(animation.block(frame + animation.frames.len() - 1))
        });
        in_animation.or(Some(block.moved((-block.width, 0))).filter(|it| it.x >= 0))
    }

    /// Ends the animation that has only its first frame at `block`, or begins a new one there.
    pub fn mark(&mut self, block: Area, bench: &mut Bench) {
        let mut all = meta::all::<Animation>(bench.workspace.cart());
        let sprite = sprites::number(block.corner());
        let was_open = std::mem::take(&mut self.is_open);
        let is_open =
            |it: &&mut Animation| was_open && it.frames.len() == 1 && it.size == block.size();
        match all.get_mut(self.chosen).filter(is_open) {
            Some(open) => {
                let (first, last) = (open.frames[0].min(sprite), open.frames[0].max(sprite));
                let start = Area::new(sprites::place(first), block.size());
                let is_frame = |&it: &u8| {
                    start.wrap(sprites::place(it)) == start.corner()
                        && sprites::place(it).0 + block.width <= 16
                };
                open.frames = (first..last).filter(is_frame).chain([last]).collect();
            }
            None => {
                let mut names = (1..).map(|number| format!("animation {number}"));
                let name =
                    names.find(|name| all.iter().all(|it| it.name != *name)).unwrap_or_default();
                (self.chosen, self.is_open) = (all.len(), true);
                all.push(Animation { name, fps: 8, size: block.size(), frames: vec![sprite] });
            }
        }
        edit(bench, Command::MarkAnimation.name(), Step::Whole, |cart| meta::set(cart, &all));
    }

    pub fn ui(&mut self, ui: &mut Ui, sheet: &mut Sheet, bench: &mut Bench) {
        let old = meta::all::<Animation>(bench.workspace.cart());
        let (mut all, mut marks, mut step) = (old.clone(), false, Step::Whole);
        self.chosen = self.chosen.min(all.len().saturating_sub(1));
        controls::section(ui, "Animation", |ui| {
            marks = widgets::command_button(ui, icons::PLUS, Command::MarkAnimation).clicked();
            if all.len() > 1 {
                let list = ComboBox::from_id_salt("animations").width(130.0).truncate();
                let list = list
                    .show_index(ui, &mut self.chosen, all.len(), |index| all[index].name.clone());
                if list.accessible_name("Animations").changed() {
                    sheet.choose(all[self.chosen].block(0));
                }
            }
        });
        match all.get_mut(self.chosen) {
            None => controls::note(ui, "Press L on its first frame and on its last."),
            Some(animation) => {
                let is_removed =
                    ui.horizontal(|ui| self.settings(ui, animation, sheet, &mut step)).inner;
                ui.horizontal_wrapped(|ui| frames(ui, animation, sheet));
                if self.is_open && animation.frames.len() == 1 {
                    controls::note(ui, "Now choose its last frame, and press L or + again.");
                }
                if is_removed {
                    all.remove(self.chosen);
                }
            }
        }
        if all != old {
            edit(bench, "Change an animation", step, |cart| meta::set(cart, &all));
        } else if marks {
            self.mark(sheet.block(), bench);
        }
    }

    /// Returns whether it is to be removed.
    fn settings(
        &mut self,
        ui: &mut Ui,
        animation: &mut Animation,
        sheet: &mut Sheet,
        step: &mut Step,
    ) -> bool {
        let time = ui.input(|input| input.time) * f64::from(animation.fps);
        // It plays only while it is being worked on, so that the window can be idle.
        let chosen = animation.blocks().position(|it| !it.intersection(sheet.block()).is_empty());
        let is_playing = !self.is_paused && chosen.is_some();
        let block = animation.block(if is_playing { time as usize } else { chosen.unwrap_or(0) });
        let name = format!("Preview, at sprite {}", sprites::number(block.corner()));
        let preview = controls::thumbnail(ui, &sheet.texture, block, 64.0, &name);
        if is_playing && animation.frames.len() > 1 && ui.is_rect_visible(preview.rect) {
            ui.request_repaint_after_secs(((1.0 - time.fract()) / f64::from(animation.fps)) as f32);
        }
        let column = ui.vertical(|ui| {
            let name = controls::name_field(
                ui,
                &mut animation.name,
                "Name of the animation",
                f32::INFINITY,
            );
            let row = ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let fps = DragValue::new(&mut animation.fps)
                    .range(1..=Animation::FASTEST)
                    .speed(0.1)
                    .suffix(" fps");
                if ui.add(fps).accessible_name("Frames a second").changed() || name.changed() {
                    *step = Step::Open;
                }
                let (icon, name) = if !is_playing {
                    (icons::PLAY, "Play the preview")
                } else {
                    (icons::PAUSE, "Pause the preview")
                };
                if widgets::icon_button(ui, icon, name).clicked() {
                    self.is_paused = is_playing;
                    sheet.choose(if chosen.is_some() { sheet.block() } else { animation.block(0) });
                }
                if widgets::icon_button(ui, icons::FILM, "Export as a GIF").clicked() {
                    sheet.request = Some(Request::ExportAnimation(animation.name.clone()));
                }
                widgets::icon_button(ui, icons::TRASH, "Remove the animation").clicked()
            });
            row.inner
        });
        column.inner
    }
}

fn frames(ui: &mut Ui, animation: &mut Animation, sheet: &Sheet) {
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
    let mut removed = None;
    for (index, block) in animation.blocks().enumerate() {
        let name = format!("Frame {}", index + 1);
        let frame = controls::thumbnail(ui, &sheet.texture, block, 32.0, &name);
        if block == sheet.block() {
            marks::outline(ui.painter(), frame.rect, theme::colours(ui).accent);
        }
        if frame.clicked() {
            sheet.choose(block);
        }
        removed = removed.or(frame.secondary_clicked().then_some(index));
        frame.on_hover_text(format!(
            "{name}, sprite {}. Right-click to remove it.",
            animation.frames[index]
        ));
    }
    if let Some(index) = removed.filter(|_| animation.frames.len() > 1) {
        animation.frames.remove(index);
    }
    if widgets::icon_button(ui, icons::COPY, "Add the chosen sprite as a frame").clicked() {
        animation.frames.push(sprites::number(sheet.block().corner()));
    }
}
