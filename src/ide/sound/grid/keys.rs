//! The keys of the note grid that are not commands: notes, digits and moving the cursor.

use egui::{Event, Key, Modifiers};

use super::{Grid, Sheet};
use crate::cart::sound::{ROWS, Sfx};
use crate::edit::sound::block::{self, Field, folded};
use crate::ide::editor::Bench;
use crate::ide::sound::piano::{self, Struck};
use crate::ide::sound::{Desk, rom};

impl Grid {
    /// Leaves in `events` those that it had no use for.
    pub(in crate::ide::sound) fn take_keys(
        &mut self,
        events: &mut Vec<Event>,
        sheet: Sheet,
        desk: &mut Desk,
        bench: &mut Bench,
    ) {
        let (played, has_keyboard) = (desk.keyboard.take_notes(&desk.ctx), bench.has_keyboard);
        for struck in played.into_iter().filter(|_| has_keyboard) {
            self.enter(struck, sheet, desk, bench);
        }
        events.retain(|event| {
            let &Event::Key { key, pressed: true, modifiers, repeat, .. } = event else {
                return !self.use_clipboard(event, sheet, desk, bench);
            };
            let digit = piano::position(event).and_then(|it| it.name().parse::<u8>().ok());
            match (
                digit.filter(|_| self.field != Field::Pitch && !self.is_hidden),
                piano::semitone(event),
            ) {
                (Some(digit @ ..8), _) => {
                    self.type_digit(digit, modifiers.shift, sheet, desk, bench)
                }
                (Some(_), _) => {}
                (_, Some(semitone)) if modifiers.shift && self.anchor.is_some() => {
                    self.transpose(sheet, bench, semitone as i8 - 12);
                }
                (_, Some(_)) if repeat => {}
                (_, Some(semitone)) => {
                    let pitch = folded((12 * desk.pen.octave + semitone).into());
                    let hold = desk.player.hold_of(event);
                    self.enter((Struck { pitch, volume: None }, hold), sheet, desk, bench);
                }
                _ => self.move_cursor(key, modifiers, sheet, sheet.slots(rom(bench)).len()),
            }
            false
        });
    }

    fn type_digit(
        &mut self,
        digit: u8,
        is_shifted: bool,
        sheet: Sheet,
        desk: &Desk,
        bench: &mut Bench,
    ) {
        let (field, rows) = (self.field, self.block().1);
        let value = digit + if is_shifted && field == Field::Instrument { 8 } else { 0 };
        if self.anchor.is_some() {
            return self.change(sheet, bench, "Set notes", rows, |it| block::set(it, field, value));
        }
        self.change(sheet, bench, "Set a note", rows, |it| field.set(&mut it[0], value));
        if let Some(slot) = sheet.slots(rom(bench))[self.cursor.column] {
            let sfx = Sfx::at(rom(bench), slot);
            desk.player.strike(sfx.note(self.cursor.row), sfx.0[Sfx::FILTERS], true);
        }
        self.advance(desk.pen.step);
    }

    fn move_cursor(&mut self, key: Key, modifiers: Modifiers, sheet: Sheet, columns: usize) {
        let (before, fields) = (self.cursor, Field::ALL.len() as isize);
        let leap = if modifiers.command { 4 } else { 1 };
        let across = if modifiers.command { fields } else { 1 };
        let (rows, places) = match key {
            _ if modifiers.alt => return,
            Key::ArrowUp => (-leap, 0),
            Key::ArrowDown => (leap, 0),
            Key::PageUp => (-4, 0),
            Key::PageDown => (4, 0),
            Key::Home => (-(before.row as isize), 0),
            Key::End => ((ROWS - 1 - before.row) as isize, 0),
            Key::ArrowLeft => (0, -across),
            Key::ArrowRight => (0, across),
            Key::Escape => (0, 0),
            _ => return,
        };
        let place = before.column as isize * fields + self.field as isize + places;
        // A lone sfx is folded into columns, so going sideways out of one changes the row.
        let folds = if matches!(sheet, Sheet::Sfx(_)) { place.div_euclid(fields) } else { 0 };
        let row = before.row as isize + rows + folds * super::view::FOLD as isize;
        let row = if modifiers.shift {
            row.clamp(0, ROWS as isize - 1)
        } else {
            row.rem_euclid(ROWS as isize)
        };
        self.cursor.row = row as usize;
        self.cursor.column = place.div_euclid(fields).rem_euclid(columns as isize) as usize;
        self.field = Field::ALL[place.rem_euclid(fields) as usize];
        self.anchor = (modifiers.shift && !self.is_hidden).then(|| self.anchor.unwrap_or(before));
        self.has_moved = true;
    }
}
