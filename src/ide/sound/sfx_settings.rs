//! The controls for an sfx's speed, loop and filters, and for the scale that drawing snaps to.

use egui::{DragValue, RichText, Ui};

use super::graph::Graph;
use crate::cart::sound::{ROWS, Sfx};
use crate::edit::sound::sfx::{self, Bytes};
use crate::edit::sound::{Scale, duration_text, presets};
use crate::ide::art::controls;
use crate::ide::{icons, widgets};

pub fn speed(ui: &mut Ui, speed: &mut u8) -> egui::Response {
    let drag = DragValue::new(speed).range(1..=255).clamp_existing_to_range(false).speed(0.1);
    ui.add(drag.prefix("Speed ")).accessible_name("Speed")
}

pub fn bpm_text(speed: u8) -> String {
    format!("{:.0} BPM", sfx::beats_a_minute(speed, 4))
}

pub fn timing(ui: &mut Ui, bytes: &mut Bytes) {
    speed(ui, &mut bytes[Sfx::SPEED]).on_hover_text("Ticks a row: higher is slower");
    let number = |ui: &mut Ui, value: &mut u8, range, prefix: &str, name: &str| {
        let drag =
            DragValue::new(value).range::<u8>(range).clamp_existing_to_range(false).speed(0.1);
        ui.add(drag.prefix(prefix)).accessible_name(name).changed()
    };
    let (loops, mut rows) = (Sfx(bytes).loop_rows().is_some(), Sfx(bytes).rows() as u8);
    let [.., start, end] = bytes;
    if loops {
        number(ui, start, 0..=*end - 1, "From ", "Loop start");
        number(ui, end, *start + 1..=63, "to ", "Loop end");
    } else if number(ui, &mut rows, 1..=ROWS as u8, "Length ", "Length") {
        (*start, *end) = (rows % ROWS as u8, 0);
    }
    if widgets::lit_button(ui, icons::TILED, "Loop", loops).on_hover_text("Loop").clicked() {
        (*start, *end) = if loops { (0, 0) } else { (0, rows) };
    }
    let sfx = Sfx(bytes);
    let heard =
        (0..sfx.rows()).rfind(|&row| sfx.note(row).volume > 0).map_or(sfx.rows(), |it| it + 1);
    let ticks = sfx.loop_rows().map_or(heard, |it| it.end) as u32 * u32::from(sfx.speed());
    ui.weak(format!("{}, {}", bpm_text(sfx.speed()), duration_text(ticks)))
        .on_hover_text("At four rows to a beat");
}

/// What a waveform instrument has in place of timing.
pub fn cycle(ui: &mut Ui, bytes: &mut Bytes) {
    for (name, level) in presets::CYCLES {
        if ui.button(name).clicked() {
            presets::draw_cycle(bytes, level);
        }
    }
    let bass = ui.selectable_label(Sfx(bytes).is_bass(), "Bass").on_hover_text("An octave lower");
    bytes[Sfx::SPEED] ^= u8::from(bass.clicked());
}

pub fn filters(ui: &mut Ui, bytes: &mut Bytes) {
    let before = Sfx(bytes).filters();
    let mut filters = before;
    ui.label(RichText::new("Filters").weak());
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.toggle_value(&mut filters.noiz, "Noiz").on_hover_text("Makes the noise waveform white");
    ui.toggle_value(&mut filters.buzz, "Buzz").on_hover_text("A harsher form of each waveform");
    for (level, name, tip) in [
        (&mut filters.detune, "Detune", "A second voice: out of tune, then an interval away"),
        (&mut filters.reverb, "Reverb", "An echo: short, then longer"),
        (&mut filters.dampen, "Dampen", "Takes off the high frequencies: some, then more"),
    ] {
        let text = if *level > 0 { format!("{name} {level}") } else { name.into() };
        if ui.selectable_label(*level > 0, text).on_hover_text(tip).clicked() {
            *level = (*level + 1) % 3;
        }
    }
    if filters != before {
        sfx::set_filters(bytes, filters);
    }
}

pub fn scale(ui: &mut Ui, graph: &mut Graph) {
    let name = "Snap to a scale";
    let button = widgets::lit_button(ui, icons::MAGNET, name, graph.snaps).on_hover_text(name);
    controls::popup(&button, |ui| {
        ui.set_width(12.0 * 27.0);
        ui.checkbox(&mut graph.snaps, "Snap while drawing; Ctrl does the opposite");
        let before = graph.scale;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            for pitch in 0..12 {
                let key = widgets::lit_button(
                    ui,
                    sfx::letter(pitch),
                    sfx::letter(pitch),
                    graph.scale.has(pitch),
                );
                graph.scale.0 ^= u16::from(key.clicked()) << pitch;
            }
        });
        ui.horizontal_wrapped(|ui| {
            for (name, scale) in Scale::PRESETS {
                ui.selectable_value(&mut graph.scale, scale, name);
            }
        });
        ui.horizontal(|ui| {
            let changes = [
                ("Key down", before.transposed(-1)),
                ("Key up", before.transposed(1)),
                ("Invert", before.inverted()),
            ];
            for (name, changed) in changes {
                if ui.button(name).clicked() {
                    graph.scale = changed;
                }
            }
        });
        graph.snaps |= graph.scale != before;
    });
}
