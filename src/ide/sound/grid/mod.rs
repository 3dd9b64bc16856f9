//! The one note grid: a cursor and a block over some channels, and the edits made there.

mod keys;
mod menu;
mod view;

use std::ops::{Range, RangeInclusive};

use egui::Event;

use super::piano::{Hold, Struck};
use super::{Desk, edit_rom, rom};
use crate::cart::Rom;
use crate::cart::sound::{Note, Pattern, ROWS, Sfx};
use crate::edit::Step;
use crate::edit::sound::block::{self, Field};
use crate::edit::sound::{patterns, sfx};
use crate::ide::commands::Command;
use crate::ide::editor::Bench;
pub use view::GUTTER;

/// What a grid shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sheet {
    Sfx(u8),
    Pattern(u8),
}

impl Sheet {
    /// The sfx in each column. A waveform instrument has no rows to show.
    pub fn slots(self, rom: &Rom) -> Vec<Option<u8>> {
        let slots = match self {
            Sheet::Sfx(number) => vec![Some(number)],
            Sheet::Pattern(number) => Pattern::at(rom, number).channels().into(),
        };
        slots.into_iter().map(|slot| slot.filter(|&it| !sfx::is_drawn(rom, it))).collect()
    }

    /// A column's sfx. An empty channel is given a free one.
    pub fn claim(
        self,
        column: usize,
        rom: &mut Rom,
        free: &[u8],
    ) -> Result<u8, crate::edit::sound::NoRoom> {
        match (self, self.slots(rom)[column]) {
            (_, Some(slot)) | (Sheet::Sfx(slot), _) => Ok(slot),
            (Sheet::Pattern(number), None) => {
                patterns::set_channel(rom, number, column, None);
                patterns::own_phrase(rom, number, column, free)
            }
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Cell {
    pub column: usize,
    pub row: usize,
}

#[derive(Default)]
pub struct Grid {
    pub cursor: Cell,
    pub field: Field,
    /// The block's other corner.
    pub anchor: Option<Cell>,
    /// A graph or a roll is shown in its place. Then keys write only when recording, and the
    /// block is the cursor's whole channel.
    pub is_hidden: bool,
    /// The cursor has moved, and must be scrolled to.
    has_moved: bool,
}

impl Grid {
    pub fn block(&self) -> (RangeInclusive<usize>, Range<usize>) {
        if self.is_hidden {
            return (self.cursor.column..=self.cursor.column, 0..ROWS);
        }
        let (a, b) = (self.cursor, self.anchor.unwrap_or(self.cursor));
        (a.column.min(b.column)..=a.column.max(b.column), a.row.min(b.row)..a.row.max(b.row) + 1)
    }

    /// The sfx under the block, each once though two channels may play it.
    fn block_slots(&self, sheet: Sheet, rom: &Rom) -> Vec<u8> {
        let slots = sheet.slots(rom)[self.block().0].to_vec().into_iter().flatten();
        std::collections::BTreeSet::from_iter(slots).into_iter().collect()
    }

    fn change(
        &self,
        sheet: Sheet,
        bench: &mut Bench,
        name: &'static str,
        rows: Range<usize>,
        change: impl Fn(&mut [Note]),
    ) {
        let slots = self.block_slots(sheet, rom(bench));
        edit_rom(bench, name, Step::Whole, |rom| {
            for slot in slots {
                sfx::change_notes(rom, slot, |notes| change(&mut notes[rows.clone()]));
            }
        });
    }

    /// Gives the pen's new setting to the block or, with Shift, to the whole of its sfx.
    pub fn take_setting(
        &self,
        sheet: Sheet,
        bench: &mut Bench,
        is_for_all: bool,
        (field, value): (Field, u8),
    ) {
        if is_for_all || self.anchor.is_some() {
            let rows = if is_for_all { 0..ROWS } else { self.block().1 };
            self.change(sheet, bench, "Set notes", rows, |it| block::set(it, field, value));
        }
    }

    fn transpose(&self, sheet: Sheet, bench: &mut Bench, semitones: i8) {
        let (rows, rom) = (self.block().1, rom(bench));
        let fits =
            |&slot: &u8| block::can_transpose(&sfx::notes(rom, slot)[rows.clone()], semitones);
        if self.block_slots(sheet, rom).iter().all(fits) {
            self.change(sheet, bench, "Transpose", rows, |it| block::transpose(it, semitones));
        } else {
            bench.notices.news("Not transposed: a note would leave the range C0 to D#5.");
        }
    }

    /// What needs a cursor or a block cannot be done where neither shows.
    pub fn can(&self, command: Command) -> bool {
        use Command::*;
        !(self.is_hidden && matches!(command, InsertRow | DeleteRow | ClearNotes | Interpolate))
    }

    pub fn switch_view(&mut self, is_hidden: bool) {
        (self.is_hidden, self.anchor) = (is_hidden, None);
    }

    pub fn perform(&mut self, command: Command, sheet: Sheet, bench: &mut Bench) {
        use Command::*;
        let (rows, field) = (self.block().1, self.field);
        let (count, rest) = (rows.len(), rows.start..ROWS);
        match command {
            SwitchView => self.switch_view(!self.is_hidden),
            SelectAll => {
                self.is_hidden = false;
                let is_whole = self.anchor.is_some() && rows.len() == ROWS;
                let last = sheet.slots(rom(bench)).len() - 1;
                let [from, to] = if is_whole { [last, 0] } else { [self.cursor.column; 2] };
                self.anchor = Some(Cell { column: from, row: ROWS - 1 });
                self.cursor = Cell { column: to, row: 0 };
            }
            SemitoneDown => self.transpose(sheet, bench, -1),
            SemitoneUp => self.transpose(sheet, bench, 1),
            TransposeDown => self.transpose(sheet, bench, -12),
            TransposeUp => self.transpose(sheet, bench, 12),
            Interpolate | ReverseNotes if count < 2 => {
                bench.notices.news("First select some rows: drag, or hold Shift with the arrows.");
            }
            Interpolate => {
                self.change(sheet, bench, "Interpolate", rows, |it| block::interpolate(it, field))
            }
            ReverseNotes => self.change(sheet, bench, "Reverse", rows, <[Note]>::reverse),
            ClearNotes => {
                self.change(sheet, bench, "Clear notes", rows, |it| it.fill(Note::default()))
            }
            InsertRow => {
                self.change(sheet, bench, "Insert rows", rest, |it| block::insert_rows(it, count))
            }
            DeleteRow => {
                self.change(sheet, bench, "Delete rows", rest, |it| block::delete_rows(it, count))
            }
            _ => {}
        }
    }

    fn copy(&self, sheet: Sheet, desk: &Desk, bench: &Bench) {
        let (columns, rows) = self.block();
        let notes = |slot: &Option<u8>| {
            let all = slot.map_or([Note::default(); ROWS], |it| sfx::notes(rom(bench), it));
            all[rows.clone()].to_vec()
        };
        let copied = Vec::from_iter(sheet.slots(rom(bench))[columns].iter().map(notes));
        desk.ctx.copy_text(block::to_text(&copied));
    }

    /// Returns whether the event was about a block of notes.
    fn use_clipboard(
        &mut self,
        event: &Event,
        sheet: Sheet,
        desk: &mut Desk,
        bench: &mut Bench,
    ) -> bool {
        let (columns, rows) = self.block();
        match event {
            Event::Copy | Event::Cut if self.anchor.is_some() => {
                self.copy(sheet, desk, bench);
                if *event == Event::Cut {
                    self.perform(Command::ClearNotes, sheet, bench);
                }
            }
            Event::Paste(text) if let Some(pasted) = block::from_text(text) => {
                desk.try_edit(bench, "Paste", Step::Whole, |rom, free| {
                    let mut free = free.to_vec();
                    for (column, notes) in (*columns.start()..sheet.slots(rom).len()).zip(pasted) {
                        let slot = sheet.claim(column, rom, &free)?;
                        free.retain(|&it| it != slot);
                        sfx::change_notes(rom, slot, |old| {
                            old[if self.anchor.is_some() { rows.start } else { self.cursor.row }..]
                                .iter_mut()
                                .zip(notes)
                                .for_each(|(old, new)| *old = new);
                        });
                    }
                    Ok(())
                });
            }
            _ => return false,
        }
        true
    }

    /// Sounds a note and writes it: at the cursor or, when recording, where the music has got to.
    fn enter(
        &mut self,
        (struck, hold): (Struck, Hold),
        sheet: Sheet,
        desk: &mut Desk,
        bench: &mut Bench,
    ) {
        let (note, column) = (desk.pen.note(struck), self.cursor.column);
        let slot = sheet.slots(rom(bench))[column];
        let filters = slot.map_or(0, |it| Sfx::at(rom(bench), it).0[Sfx::FILTERS]);
        desk.player.hold(note, filters, hold);
        let live = desk.is_recording.then(|| self.playing_place(sheet, desk, rom(bench))).flatten();
        if live.is_none() && self.is_hidden {
            return;
        }
        let (sheet, row) = live.unwrap_or((sheet, self.cursor.row));
        let step = if live.is_some() { Step::Open } else { Step::Whole };
        desk.try_edit(bench, "Note", step, |rom, free| {
            let slot = sheet.claim(column, rom, free)?;
            sfx::change_notes(rom, slot, |notes| notes[row] = note);
            Ok(())
        });
        if live.is_none() {
            self.anchor = None;
            self.advance(desk.pen.step);
        }
    }

    /// The row nearest in time to what is being heard. A player is early as often as late.
    fn playing_place(&self, sheet: Sheet, desk: &Desk, rom: &Rom) -> Option<(Sheet, usize)> {
        let hearing = desk.player.hearing();
        if let Sheet::Sfx(number) = sheet {
            return hearing.sfx.filter(|it| it.0 == number && it.1 < ROWS).map(|it| (sheet, it.1));
        }
        let position = hearing.song?;
        let sheet = Sheet::Pattern(position.pattern);
        let (pace, length) = patterns::pace(rom, position.pattern)?;
        let own = sheet.slots(rom)[self.cursor.column].map(|it| Sfx::at(rom, it).speed());
        let speed = u32::from(own.unwrap_or(pace));
        let ticks = position.ticks + speed / 2;
        if ticks >= length as u32 * u32::from(pace) {
            let next = crate::synth::next_pattern(rom, position.pattern)?;
            return patterns::pace(rom, next).map(|_| (Sheet::Pattern(next), 0));
        }
        let row = hearing.rows[self.cursor.column].unwrap_or((position.ticks / speed) as usize);
        Some((sheet, (row + (ticks / speed - position.ticks / speed) as usize).min(ROWS - 1)))
    }

    fn advance(&mut self, rows: usize) {
        (self.cursor.row, self.has_moved) = ((self.cursor.row + rows) % ROWS, true);
    }

    pub fn status(&self, sheet: Sheet, rom: &Rom) -> String {
        let Cell { column, row } = self.cursor;
        let note = sheet.slots(rom)[column].map(|it| Sfx::at(rom, it).note(row));
        match note.filter(|note| note.volume > 0) {
            _ if self.is_hidden => "drag to draw; the right button rubs out".into(),
            _ if self.anchor.is_some() => format!("{} rows selected", self.block().1.len()),
            Some(note) => format!("row {row}, {}", describe(note)),
            None => format!("row {row}; keys Z to M and Q to P are a piano"),
        }
    }
}

pub fn describe(note: Note) -> String {
    let voice = match note.custom {
        true => format!("sfx {}", note.waveform),
        false => sfx::WAVEFORMS[usize::from(note.waveform)].to_lowercase(),
    };
    let mut words = vec![sfx::pitch_name(note.pitch), voice, format!("volume {}", note.volume)];
    words.extend((note.effect > 0).then(|| sfx::EFFECTS[usize::from(note.effect)].to_lowercase()));
    words.join(", ")
}
