//! Drawing an sfx with the pointer: its pitches and volumes, or one cycle of a wave.

use egui::{
    Align2, FontId, Mesh, Pos2, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::grid::GUTTER;
use super::{Desk, edit_rom, paint, rom};
use crate::cart::sound::{Note, ROWS, Sfx};
use crate::edit::Step;
use crate::edit::sound::Scale;
use crate::edit::sound::sfx::{self, HIGHEST_PITCH};
use crate::ide::editor::Bench;
use crate::ide::theme;

/// Bars side by side, each with a level from 0 to `top`.
#[derive(Clone, Copy)]
struct Plot {
    area: Rect,
    bars: usize,
    top: u8,
}

impl Plot {
    fn y(self, level: f32) -> f32 {
        self.area.bottom() - (level + 0.5) / (f32::from(self.top) + 1.0) * self.area.height()
    }

    fn bar(self, index: usize) -> Rect {
        let x = |index: usize| {
            (self.area.left() + index as f32 * self.area.width() / self.bars as f32).round()
        };
        Rect::from_x_y_ranges(x(index)..=x(index + 1), self.area.y_range())
    }

    fn hit(self, at: Pos2) -> (usize, u8) {
        let across = (at.x - self.area.left()) / self.area.width() * self.bars as f32;
        let up = (self.area.bottom() - at.y) / self.area.height() * (f32::from(self.top) + 1.0);
        ((across as usize).min(self.bars - 1), (up as u8).min(self.top))
    }

    /// Every bar that the pointer has crossed since the last frame, with its level there.
    fn stroke(self, ui: &Ui, name: &str, last: &mut Option<Pos2>) -> (Response, Vec<(usize, u8)>) {
        let response = ui.interact(self.area, ui.scope_id().with(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        let Some(at) = response.interact_pointer_pos() else { return (response, Vec::new()) };
        let is_new = ui.input(|input| input.pointer.any_pressed());
        let (from, to) =
            (self.hit(last.replace(at).filter(|_| !is_new).unwrap_or(at)), self.hit(at));
        let level = |bar: usize| {
            let along = if from.0 == to.0 {
                1.0
            } else {
                bar.abs_diff(from.0) as f32 / to.0.abs_diff(from.0) as f32
            };
            egui::lerp(f32::from(from.1)..=f32::from(to.1), along).round() as u8
        };
        (response, (from.0.min(to.0)..=from.0.max(to.0)).map(|bar| (bar, level(bar))).collect())
    }
}

pub struct Graph {
    pub scale: Scale,
    pub snaps: bool,
    /// The row under the pointer.
    pub hover: Option<usize>,
    last: Option<Pos2>,
    /// The right button is rubbing notes out.
    is_erasing: bool,
}

impl Default for Graph {
    fn default() -> Graph {
        Graph {
            scale: Scale::PRESETS[0].1,
            snaps: false,
            hover: None,
            last: None,
            is_erasing: false,
        }
    }
}

impl Graph {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        number: u8,
        cursor: usize,
        desk: &mut Desk,
        bench: &mut Bench,
    ) {
        let space = ui.available_rect_before_wrap().shrink(10.0);
        let space = space.with_min_x(space.left() + GUTTER - 6.0);
        let divide = (space.bottom() - (space.height() * 0.2).clamp(48.0, 120.0)).round();
        let pitches =
            Plot { area: space.with_max_y(divide - 22.0), bars: ROWS, top: HIGHEST_PITCH };
        let volumes = Plot { area: space.with_min_y(divide), bars: ROWS, top: 7 };
        let (upper, drawn) = pitches.stroke(ui, "Pitch graph", &mut self.last);
        let (lower, levels) = volumes.stroke(ui, "Volume graph", &mut self.last);
        self.hover = upper.hover_pos().or(lower.hover_pos()).map(|at| pitches.hit(at).0);
        let (modifiers, is_new, is_right) = ui.input(|it| {
            (
                it.modifiers,
                it.pointer.any_pressed(),
                it.pointer.secondary_down() || it.pointer.secondary_released(),
            )
        });
        let before = sfx::notes(rom(bench), number);
        self.is_erasing = !is_new && (self.is_erasing || is_right && drawn.len() > 1);
        let (mut notes, pen) = (before, desk.pen.note);
        for &(row, pitch) in &drawn {
            let pitch =
                if self.snaps != modifiers.command { self.scale.snap(pitch) } else { pitch };
            let note = &mut notes[row];
            match () {
                _ if self.is_erasing => *note = Note::default(),
                _ if is_right && note.volume > 0 => desk.pen.note = *note,
                _ if is_right => {}
                _ if modifiers.shift => (note.waveform, note.custom) = (pen.waveform, pen.custom),
                _ => {
                    *note = Note {
                        pitch,
                        volume: if note.volume > 0 { note.volume } else { pen.volume },
                        ..pen
                    }
                }
            }
        }
        levels.iter().for_each(|&(row, volume)| notes[row].volume = volume);
        if let Some(row) =
            (0..ROWS).rfind(|&row| notes[row] != before[row] && !desk.is_drag_cancelled)
        {
            edit_rom(bench, "Draw notes", Step::Open, |rom| {
                sfx::change_notes(rom, number, |it| *it = notes)
            });
            if desk.player.cue().is_none() {
                desk.player.strike(notes[row], Sfx::at(rom(bench), number).0[Sfx::FILTERS], true);
            }
        }
        let playhead = desk.player.hearing().sfx.filter(|it| it.0 == number).map(|it| it.1);
        self.paint(ui, [pitches, volumes], Sfx::at(rom(bench), number), cursor, playhead);
    }

    fn paint(
        &self,
        ui: &Ui,
        [pitches, volumes]: [Plot; 2],
        sfx: Sfx,
        cursor: usize,
        playhead: Option<usize>,
    ) {
        let (painter, colours, inks) = (ui.painter(), theme::colours(ui), paint::inks(ui));
        let label = |plot: Plot, level: u8, text: String| {
            let at = pos2(plot.area.left() - 5.0, plot.y(level.into()));
            painter.text(at, Align2::RIGHT_CENTER, text, FontId::proportional(10.5), colours.faint);
        };
        let mut mesh = Mesh::default();
        for plot in [pitches, volumes] {
            painter.rect_filled(plot.area, 2, colours.bar);
            for row in (0..ROWS).filter(|row| row / 4 % 2 == 1) {
                painter.rect_filled(plot.bar(row), 0, colours.panel);
            }
            for (row, colour) in
                [(self.hover, colours.current_line), (playhead, colours.good.gamma_multiply(0.25))]
            {
                row.filter(|&it| it < ROWS)
                    .inspect(|&it| mesh.add_colored_rect(plot.bar(it), colour));
            }
        }
        for pitch in
            (0..=HIGHEST_PITCH).filter(|&it| it % 12 == 0 || self.snaps && self.scale.has(it))
        {
            let colour =
                if pitch % 12 == 0 { colours.hover } else { colours.border.gamma_multiply(0.6) };
            painter.hline(
                pitches.area.x_range(),
                pitches.y(pitch.into()).round() + 0.5,
                Stroke::new(1.0, colour),
            );
        }
        (0..6).for_each(|octave| label(pitches, 12 * octave, sfx::pitch_name(12 * octave)));
        label(volumes, 7, "Vol".into());
        let played = sfx.loop_rows().map_or(sfx.rows(), |it| it.end);
        for (row, note) in (0..ROWS).map(|row| (row, sfx.note(row))).filter(|it| it.1.volume > 0) {
            let ink =
                paint::note_ink(&inks, note).gamma_multiply(if row < played { 1.0 } else { 0.3 });
            for (plot, level, ink) in
                [(pitches, note.pitch, ink), (volumes, note.volume, ink.gamma_multiply(0.7))]
            {
                let bar = plot
                    .bar(row)
                    .shrink2(vec2(1.0, 0.0))
                    .with_min_y((plot.y(level.into()) - 2.0).round());
                mesh.add_colored_rect(bar, ink.gamma_multiply(0.2));
                mesh.add_colored_rect(bar.with_max_y(bar.top() + 4.0), ink);
            }
            if note.effect > 0 {
                let middle = pos2(pitches.bar(row).center().x, pitches.area.bottom() + 13.0);
                let size = vec2((pitches.bar(row).width() - 4.0).min(14.0), 8.0);
                paint::shape(
                    painter,
                    Rect::from_center_size(middle, size),
                    paint::EFFECTS[usize::from(note.effect)],
                    colours.muted,
                );
            }
        }
        painter.add(mesh);
        painter.hline(
            pitches.bar(cursor).x_range(),
            pitches.area.bottom() + 3.0,
            Stroke::new(2.0, colours.accent),
        );
        if let Some(rows) = sfx.loop_rows().filter(|it| it.start < ROWS) {
            let span = pitches.bar(rows.start).union(pitches.bar(rows.end.min(ROWS) - 1));
            let [left, right] = [span.left_top(), span.right_top()].map(|it| it - vec2(0.0, 4.0));
            let points = vec![left + vec2(0.0, 10.0), left, right, right + vec2(0.0, 10.0)];
            painter.line(points, Stroke::new(1.5, colours.warning));
        }
        if sfx.is_silent() {
            let text = "Drag here to draw a sound, or choose Start from.";
            painter.text(
                pitches.area.center(),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(12.0),
                colours.muted,
            );
        }
    }

    /// For a waveform instrument.
    pub fn cycle_ui(&mut self, ui: &mut Ui, number: u8, desk: &Desk, bench: &mut Bench) {
        let plot = Plot {
            area: ui.available_rect_before_wrap().shrink(10.0),
            bars: 2 * ROWS,
            top: u8::MAX,
        };
        let (response, drawn) = plot.stroke(ui, "Waveform graph", &mut self.last);
        if !drawn.is_empty() && !desk.is_drag_cancelled {
            edit_rom(bench, "Draw a waveform", Step::Open, |rom| {
                drawn
                    .iter()
                    .for_each(|&(at, level)| sfx::bytes_mut(rom, number)[at] = level ^ 0x80);
            });
        }
        if response.drag_stopped() || response.clicked() {
            desk.sound_cycle(number);
        }
        let (painter, colours, ink) = (ui.painter(), theme::colours(ui), paint::inks(ui)[8]);
        painter.rect_filled(plot.area, 2, colours.bar);
        painter.hline(plot.area.x_range(), plot.y(128.0), Stroke::new(1.0, colours.hover));
        for (at, byte) in Sfx::at(rom(bench), number).0[..plot.bars].iter().enumerate() {
            let (across, y) = (plot.bar(at).x_range().shrink(0.5), plot.y((byte ^ 0x80).into()));
            let stem = Rect::from_x_y_ranges(across, y.min(plot.y(128.0))..=y.max(plot.y(128.0)));
            painter.rect_filled(stem, 0, ink.gamma_multiply(0.2));
            painter.hline(across, y, Stroke::new(3.0, ink));
        }
    }
}

impl Desk {
    /// A waveform instrument has no notes of its own, so it is heard by playing one on it.
    pub(super) fn sound_cycle(&self, number: u8) {
        self.player.strike(cycle_note(number, 12 * self.pen.octave), 0, true);
    }

    /// Plays a waveform instrument from both keyboards.
    pub(super) fn play_cycle(&self, number: u8, events: &[egui::Event]) {
        let is_new = |it: &&egui::Event| matches!(it, egui::Event::Key { repeat: false, .. });
        let typed = events.iter().filter(is_new).filter_map(|event| {
            let pitch = 12 * self.pen.octave + super::piano::semitone(event)?;
            Some((pitch, self.player.hold_of(event)))
        });
        let played = self.keyboard.take_notes(&self.ctx).into_iter();
        for (pitch, hold) in played.map(|(struck, hold)| (struck.pitch, hold)).chain(typed) {
            self.player.hold(cycle_note(number, pitch), 0, hold);
        }
    }
}

fn cycle_note(number: u8, pitch: u8) -> Note {
    Note { pitch: pitch.min(HIGHEST_PITCH), waveform: number, custom: true, volume: 5, effect: 0 }
}
