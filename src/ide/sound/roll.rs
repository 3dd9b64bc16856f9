//! The piano roll: a pattern's notes as bars to draw, move and stretch.

use std::ops::Range;

use egui::{
    Align, Align2, CursorIcon, FontId, Pos2, Rect, Response, Role, ScrollArea, Sense, Stroke, Ui,
    WidgetInfo, vec2,
};

use super::grid::{Cell, GUTTER, Sheet};
use super::{Desk, paint, rom};
use crate::cart::Rom;
use crate::cart::sound::{Note, ROWS, Sfx};
use crate::edit::Step;
use crate::edit::sound::sfx::{self, HIGHEST_PITCH, Notes};
use crate::edit::sound::{patterns, phrase};
use crate::ide::editor::Bench;
use crate::ide::theme;

const KEY_HEIGHT: f32 = 12.0;
/// How near its end a note is stretched instead of moved.
const HANDLE: f32 = 6.0;

#[derive(Clone, Copy)]
struct Board(Rect);

impl Board {
    fn place(self, rows: Range<usize>, pitch: u8) -> Rect {
        let x = |row: usize| (self.0.left() + row as f32 * self.0.width() / ROWS as f32).round();
        let top = self.0.top() + f32::from(HIGHEST_PITCH - pitch) * KEY_HEIGHT;
        Rect::from_x_y_ranges(x(rows.start)..=x(rows.end), top..=top + KEY_HEIGHT)
    }

    fn hit(self, at: Pos2) -> (usize, u8) {
        let row = ((at.x - self.0.left()) / self.0.width() * ROWS as f32) as usize;
        (
            row.min(ROWS - 1),
            HIGHEST_PITCH.saturating_sub(((at.y - self.0.top()) / KEY_HEIGHT) as u8),
        )
    }

    /// The note under a point, and whether the point is on its end.
    fn note_at(self, notes: &Notes, at: Pos2) -> Option<(Range<usize>, bool)> {
        let (row, pitch) = self.hit(at);
        let span =
            phrase::spans(notes).find(|it| it.contains(&row) && notes[row].pitch == pitch)?;
        let bar = self.place(span.clone(), pitch);
        Some((span, at.x > bar.right() - HANDLE.min(bar.width() / 2.0)))
    }
}

struct Gesture {
    /// The sfx without the note that is in hand.
    rest: Notes,
    note: Vec<Note>,
    start: usize,
    /// The row of the note that was pressed, if it is being moved and not stretched.
    grip: Option<usize>,
    sounded: u8,
}

impl Gesture {
    fn result(&self, (row, pitch): (usize, u8)) -> (Notes, Note) {
        let (mut notes, mut note) = (self.rest, self.note.clone());
        let span = match self.grip {
            Some(grip) => {
                note.iter_mut().for_each(|it| it.pitch = pitch);
                let start = row.saturating_sub(grip).min(ROWS - note.len());
                start..start + note.len()
            }
            None => self.start..row.max(self.start) + 1,
        };
        phrase::place(&mut notes, span, &note);
        (notes, note[0])
    }
}

#[derive(Default)]
pub struct Roll {
    gesture: Option<Gesture>,
    /// The pattern and channel that it last scrolled to.
    shown: Option<(u8, usize)>,
}

impl Roll {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        pattern: u8,
        cursor: &mut Cell,
        playhead: Option<usize>,
        desk: &mut Desk,
        bench: &mut Bench,
    ) {
        ScrollArea::vertical().id_salt("roll").auto_shrink(false).animated(false).show(ui, |ui| {
            let size = vec2(ui.available_width(), f32::from(HIGHEST_PITCH + 1) * KEY_HEIGHT);
            let (area, _) = ui.allocate_exact_size(size, Sense::hover());
            let board = Board(area.with_min_x(area.left() + GUTTER));
            let response =
                ui.interact(board.0, ui.scope_id().with("board"), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Piano roll"));
            let slot = Sheet::Pattern(pattern).slots(rom(bench))[cursor.column];
            let notes = slot.map_or([Note::default(); ROWS], |it| sfx::notes(rom(bench), it));
            if self.shown.replace((pattern, cursor.column)) != Some((pattern, cursor.column)) {
                self.gesture = None;
                let bars =
                    phrase::spans(&notes).map(|it| board.place(it.clone(), notes[it.start].pitch));
                let all =
                    bars.reduce(Rect::union).unwrap_or(board.place(0..1, 12 * desk.pen.octave + 6));
                if !ui.clip_rect().contains_rect(all) {
                    ui.scroll_to_rect(all, Some(Align::Center));
                }
            }
            let keys = ui.interact(
                area.with_max_x(board.0.left()),
                ui.scope_id().with("keys"),
                Sense::CLICK,
            );
            keys.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Piano keys"));
            if let Some(at) =
                keys.interact_pointer_pos().filter(|_| ui.input(|it| it.pointer.any_pressed()))
            {
                desk.player.strike(Note { pitch: board.hit(at).1, ..desk.pen.note }, 0, true);
            }
            if let Some(changed) =
                self.interact(ui, &response, board, notes, cursor, desk).filter(|it| *it != notes)
            {
                let written = desk.try_edit(bench, "Draw notes", Step::Open, |rom, free| {
                    let slot = Sheet::Pattern(pattern).claim(cursor.column, rom, free)?;
                    sfx::change_notes(rom, slot, |it| *it = changed);
                    Ok(())
                });
                self.gesture.take_if(|_| written.is_none());
            }
            paint_board(ui, board, desk.player.hearing().key);
            paint_notes(ui, board, rom(bench), pattern, *cursor, playhead);
        });
    }

    /// Returns the notes as the pointer would have them.
    fn interact(
        &mut self,
        ui: &Ui,
        response: &Response,
        board: Board,
        mut notes: Notes,
        cursor: &mut Cell,
        desk: &Desk,
    ) -> Option<Notes> {
        if let Some((_, is_end)) = response.hover_pos().and_then(|at| board.note_at(&notes, at)) {
            ui.ctx().set_cursor_icon(if is_end {
                CursorIcon::ResizeHorizontal
            } else {
                CursorIcon::Grab
            });
        }
        let at = response.interact_pointer_pos().filter(|_| !desk.is_drag_cancelled)?;
        let ((row, pitch), found) = (board.hit(at), board.note_at(&notes, at));
        if ui.input(|it| it.pointer.secondary_down() || it.pointer.secondary_released()) {
            notes[found?.0].fill(Note::default());
            return Some(notes);
        }
        if ui.input(|input| input.pointer.primary_pressed()) {
            let (span, note, grip) = match found {
                Some((span, is_end)) => (
                    span.clone(),
                    notes[span.clone()].to_vec(),
                    (!is_end).then(|| row - span.start),
                ),
                None => (row..row, vec![Note { pitch, ..desk.pen.note }], None),
            };
            notes[span.clone()].fill(Note::default());
            cursor.row = span.start;
            self.gesture =
                Some(Gesture { rest: notes, note, start: span.start, grip, sounded: u8::MAX });
        }
        let gesture = self.gesture.as_mut()?;
        let (notes, note) = gesture.result((row, pitch));
        if std::mem::replace(&mut gesture.sounded, note.pitch) != note.pitch {
            desk.player.strike(note, 0, true);
        }
        Some(notes)
    }
}

fn paint_board(ui: &Ui, board: Board, struck: Option<u8>) {
    let (painter, colours) = (ui.painter(), theme::colours(ui));
    for pitch in 0..=HIGHEST_PITCH {
        let (lane, is_black) = (board.place(0..ROWS, pitch), sfx::is_black_key(pitch));
        let key = lane
            .with_min_x(lane.left() - GUTTER)
            .with_max_x(lane.left() - 1.0)
            .shrink2(vec2(0.0, 0.5));
        if is_black {
            painter.rect_filled(lane, 0, colours.panel);
        }
        let unlit = match (is_black, ui.visuals().dark_mode) {
            (true, true) => colours.bar,
            (false, true) => colours.hover,
            (true, false) => colours.muted,
            (false, false) => colours.panel,
        };
        painter.rect_filled(key, 1, if struck == Some(pitch) { colours.accent } else { unlit });
        if pitch % 12 == 0 {
            painter.hline(lane.x_range(), lane.bottom() - 0.5, Stroke::new(1.0, colours.hover));
            painter.text(
                key.center(),
                Align2::CENTER_CENTER,
                sfx::pitch_name(pitch),
                FontId::proportional(9.5),
                colours.text,
            );
        }
    }
    for row in 0..ROWS {
        let colour = if row % 4 == 0 { colours.hover } else { colours.border.gamma_multiply(0.4) };
        painter.vline(
            board.place(row..row, 0).left() + 0.5,
            board.0.y_range(),
            Stroke::new(1.0, colour),
        );
    }
}

fn paint_notes(
    ui: &Ui,
    board: Board,
    rom: &Rom,
    pattern: u8,
    cursor: Cell,
    playhead: Option<usize>,
) {
    let (painter, colours, inks) = (ui.painter(), theme::colours(ui), paint::inks(ui));
    let band = |rows: Range<usize>, colour| {
        painter.rect_filled(
            Rect::from_x_y_ranges(board.place(rows, 0).x_range(), board.0.y_range()),
            0,
            colour,
        );
    };
    band(cursor.row..cursor.row + 1, colours.accent.gamma_multiply(0.07));
    playhead.inspect(|&row| band(row..row + 1, colours.good.gamma_multiply(0.2)));
    let slots = Sheet::Pattern(pattern).slots(rom);
    let others = (0..slots.len()).filter(|&it| it != cursor.column);
    for (channel, slot) in others.chain([cursor.column]).filter_map(|it| Some((it, slots[it]?))) {
        let notes = sfx::notes(rom, slot);
        for span in phrase::spans(&notes) {
            let note = notes[span.start];
            let (bar, ink) =
                (board.place(span, note.pitch).shrink(1.0), paint::note_ink(&inks, note));
            if channel == cursor.column {
                painter.rect_filled(
                    bar,
                    2,
                    ink.lerp_to_gamma(colours.surface, f32::from(7 - note.volume) / 14.0),
                );
            } else {
                painter.rect_filled(bar.shrink2(vec2(0.0, 2.5)), 1, ink.gamma_multiply(0.25));
            }
        }
    }
    if let Some((speed, rows)) = patterns::pace(rom, pattern) {
        let own = slots[cursor.column].map_or(speed, |it| Sfx::at(rom, it).speed());
        band(
            (usize::from(speed) * rows).div_ceil(own.into()).min(ROWS)..ROWS,
            colours.bar.gamma_multiply(0.7),
        );
    }
}
