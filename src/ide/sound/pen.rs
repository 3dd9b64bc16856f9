//! What a new note is made with, and the bar that chooses it.

use egui::{Color32, DragValue, Response, Ui};

use super::piano::Struck;
use super::{Desk, paint};
use crate::cart::sound::Note;
use crate::edit::sound::block::Field;
use crate::edit::sound::{Names, sfx};
use crate::ide::art::controls;
use crate::ide::commands::Command;
use crate::ide::editor::Bench;
use crate::ide::{icons, theme, widgets};

const HIGHEST_OCTAVE: u8 = 4;
const LONGEST_STEP: usize = 16;

pub struct Pen {
    /// All but its pitch.
    pub note: Note,
    pub octave: u8,
    /// Rows that the cursor moves after each entry.
    pub step: usize,
}

impl Default for Pen {
    fn default() -> Pen {
        Pen { note: Note { volume: 5, ..Note::default() }, octave: 2, step: 1 }
    }
}

impl Pen {
    pub fn note(&self, Struck { pitch, volume }: Struck) -> Note {
        Note { pitch, volume: volume.unwrap_or(self.note.volume), ..self.note }
    }

    pub fn perform(&mut self, command: Command) -> bool {
        match command {
            Command::OctaveDown => self.octave = self.octave.saturating_sub(1),
            Command::OctaveUp => self.octave = HIGHEST_OCTAVE.min(self.octave + 1),
            _ => return false,
        }
        true
    }
}

fn shape_button(
    ui: &mut Ui,
    shape: &[(u8, u8)],
    name: &str,
    is_on: bool,
    ink: Color32,
) -> Response {
    let response = widgets::lit_button(ui, "", name, is_on);
    let colour = if is_on || response.hovered() { ink } else { ink.gamma_multiply(0.7) };
    paint::shape(ui.painter(), response.rect.shrink2(egui::vec2(6.0, 7.0)), shape, colour);
    response
}

impl Desk {
    /// Returns what was chosen, for the editor to give to any selected notes.
    pub(super) fn pen_bar(&mut self, ui: &mut Ui, bench: &mut Bench) -> Option<(Field, u8)> {
        let mut chosen = None;
        controls::bottom_bar(ui, "pen", 56.0, |ui| {
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(1.0, 4.0);
                ui.horizontal(|ui| self.instruments(ui, bench, &mut chosen));
                ui.horizontal(|ui| self.effects(ui, bench, &mut chosen));
            });
        });
        let (field, value) = chosen?;
        field.set(&mut self.pen.note, value);
        let pitch = 12 * self.pen.octave;
        self.player.strike(Note { pitch, ..self.pen.note }, 0, true);
        chosen
    }

    fn instruments(&mut self, ui: &mut Ui, bench: &Bench, chosen: &mut Option<(Field, u8)>) {
        let (pen, inks) = (&mut self.pen, paint::inks(ui));
        let names = pen.note.custom.then(|| Names::of(bench.workspace.cart()));
        for index in 0..8u8 {
            let (at, is_on) = (usize::from(index), pen.note.waveform == index);
            let name = names
                .as_ref()
                .map_or(sfx::WAVEFORMS[at].into(), |it| it.title(index) + " as the instrument");
            let button = match pen.note.custom {
                true => widgets::lit_button(ui, &index.to_string(), &name, is_on),
                false => shape_button(ui, paint::WAVEFORMS[at], &name, is_on, inks[at]),
            };
            if button.on_hover_text(format!("{index}: {name}\n{TO_ALL}")).clicked() {
                *chosen = Some((Field::Instrument, index + 8 * u8::from(pen.note.custom)));
            }
        }
        let name = "Play sfx 0-7 as instruments";
        let switch = widgets::lit_button(ui, icons::WAVE, name, pen.note.custom);
        pen.note.custom ^= switch.on_hover_text(name).clicked();
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let step = DragValue::new(&mut pen.step).range(0..=LONGEST_STEP).speed(0.05);
            ui.add(step.prefix("Step "))
                .accessible_name("Edit step")
                .on_hover_text("Rows that the cursor moves after each note");
            let octave = DragValue::new(&mut pen.octave).range(0..=HIGHEST_OCTAVE).speed(0.03);
            ui.add(octave.prefix("Octave "))
                .accessible_name("Octave")
                .on_hover_text("Of the keys from Z to M. Those from Q to P are one higher");
        });
    }

    fn effects(&mut self, ui: &mut Ui, bench: &mut Bench, chosen: &mut Option<(Field, u8)>) {
        let colours = theme::colours(ui);
        for (index, (name, shape)) in (0..).zip(sfx::EFFECTS.into_iter().zip(paint::EFFECTS)) {
            let is_on = self.pen.note.effect == index;
            let ink = if is_on { colours.accent } else { colours.text };
            let button = shape_button(ui, shape, name, is_on, ink);
            if button.on_hover_text(format!("{index}: {name}\n{TO_ALL}")).clicked() {
                *chosen = Some((Field::Effect, index));
            }
        }
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let mut volume = self.pen.note.volume;
            let drag = DragValue::new(&mut volume).range(1..=7).speed(0.05).prefix("Volume ");
            if ui.add(drag).accessible_name("Volume").changed() {
                *chosen = Some((Field::Volume, volume));
            }
            self.keyboard.ui(ui, bench.notices);
        });
    }
}

const TO_ALL: &str = "For new and selected notes; with Shift, for every note";
