//! Reads an sfx tick by tick: loops, effects and custom instruments.

use super::tone::{Tone, Wave, step_of};
use crate::cart::sound::effect::*;
use crate::cart::sound::{Filters, Note, ROWS, Sfx};

/// C2, at which an instrument plays untransposed.
const HOME_PITCH: u8 = 24;
const FULL_AMPLITUDE: i32 = 7 * 256;

/// The rows that an sfx plays if it does not loop. A waveform instrument has none.
pub fn rows_of(memory: &[u8], number: u8) -> usize {
    let sfx = Sfx::at(memory, number);
    if number < 8 && sfx.is_waveform() { 0 } else { sfx.rows() }
}

/// A place in an sfx.
#[derive(Clone, Copy)]
struct Cursor {
    number: u8,
    tick: usize,
    has_looped: bool,
    is_released: bool,
}

/// A row at one tick, with the effects on pitch and volume worked out.
struct Moment {
    note: Note,
    /// 16.16.
    pitch: i32,
    amplitude: i32,
    /// In 128ths of the frequency.
    vibrato: Option<i32>,
    ticks_left: i32,
    speed: i32,
}

impl Cursor {
    fn new(number: u8, tick: usize) -> Cursor {
        Cursor { number, tick, has_looped: false, is_released: false }
    }

    fn sfx(self, memory: &[u8]) -> Sfx<'_> {
        Sfx::at(memory, self.number)
    }

    fn row(self, memory: &[u8]) -> usize {
        self.tick / usize::from(self.sfx(memory).speed())
    }

    fn loops(self, memory: &[u8]) -> bool {
        !self.is_released && self.sfx(memory).loop_rows().is_some()
    }

    fn has_run_out(self, memory: &[u8]) -> bool {
        !self.loops(memory) && self.row(memory) >= rows_of(memory, self.number)
    }

    fn advance(&mut self, memory: &[u8]) {
        let sfx = self.sfx(memory);
        let speed = usize::from(sfx.speed());
        self.tick = self.tick.saturating_add(1);
        if let Some(rows) =
            sfx.loop_rows().filter(|rows| !self.is_released && self.tick >= rows.end * speed)
        {
            (self.tick, self.has_looped) = (rows.start * speed, true);
        }
    }

    /// The note played before this row's, if any.
    fn previous(self, memory: &[u8]) -> Option<Note> {
        let (sfx, row) = (self.sfx(memory), self.row(memory));
        let jump = sfx.loop_rows().filter(|rows| self.has_looped && row == rows.start);
        jump.map_or(row, |rows| rows.end).checked_sub(1).map(|row| sfx.note(row))
    }

    fn moment(self, memory: &[u8]) -> Moment {
        let (sfx, row) = (self.sfx(memory), self.row(memory));
        let (note, speed) = (sfx.note(row), i32::from(sfx.speed()));
        let elapsed = (self.tick % speed as usize) as i32;
        let ticks_left = speed - elapsed;
        let levels = |note: Note| (i32::from(note.pitch) << 16, i32::from(note.volume) * 256);
        let ((mut pitch, mut amplitude), mut vibrato) = (levels(note), None);
        match note.effect {
            SLIDE => {
                let from =
                    levels(self.previous(memory).unwrap_or(Note { pitch: HOME_PITCH, ..note }));
                pitch = (from.0 * ticks_left + pitch * elapsed) / speed;
                amplitude = (from.1 * ticks_left + amplitude * elapsed) / speed;
            }
            VIBRATO => vibrato = Some([0, 1, 2, 1, 0, -1, -2, -1][self.tick / 2 % 8]),
            FADE_IN => amplitude = amplitude * elapsed / speed,
            FADE_OUT => amplitude = amplitude * ticks_left / speed,
            FAST_ARPEGGIO | SLOW_ARPEGGIO => {
                let ticks = 2 << (u8::from(note.effect == SLOW_ARPEGGIO) + u8::from(speed > 8));
                pitch = levels(sfx.note((row & 28) + self.tick / ticks % 4)).0;
            }
            _ => {}
        }
        Moment { note, pitch, amplitude, vibrato, ticks_left, speed }
    }
}

impl Moment {
    fn dropped(&self, step: i32) -> i32 {
        if self.note.effect == DROP { step * self.ticks_left / self.speed } else { step }
    }
}

fn strongest(a: Filters, b: Filters) -> Filters {
    Filters {
        noiz: a.noiz || b.noiz,
        buzz: a.buzz || b.buzz,
        detune: a.detune.max(b.detune),
        reverb: a.reverb.max(b.reverb),
        dampen: a.dampen.max(b.dampen),
    }
}

/// One sfx being played.
#[derive(Clone)]
pub struct Player {
    cursor: Cursor,
    instrument: Option<Cursor>,
    /// The ticks until it is cut off, if it was given a length.
    ticks_left: Option<usize>,
    first_row: usize,
}

impl Player {
    pub fn new(memory: &[u8], number: u8, first_row: usize, rows: Option<usize>) -> Player {
        let speed = usize::from(Sfx::at(memory, number).speed());
        Player {
            cursor: Cursor::new(number, first_row * speed),
            instrument: None,
            first_row,
            ticks_left: rows.map(|rows| rows.saturating_mul(speed)),
        }
    }

    pub fn number(&self) -> u8 {
        self.cursor.number
    }

    pub fn row(&self, memory: &[u8]) -> usize {
        self.cursor.row(memory)
    }

    pub fn release(&mut self) {
        self.cursor.is_released = true;
    }

    /// An sfx on its own ends at its length, or once only silence is left after its first row.
    pub fn is_over_as_sfx(&self, memory: &[u8]) -> bool {
        let (sfx, row) = (self.cursor.sfx(memory), self.row(memory));
        let only_silence =
            || sfx.note(row).effect != SLIDE && (row..ROWS).all(|row| sfx.note(row).volume == 0);
        self.ticks_left == Some(0)
            || self.cursor.has_run_out(memory)
            || !self.cursor.loops(memory) && row > self.first_row && only_silence()
    }

    /// In a pattern, a length setting does not cut it off.
    pub fn is_over_in_music(&self, memory: &[u8]) -> bool {
        !self.cursor.loops(memory) && self.row(memory) >= ROWS
    }

    /// This tick's tone, `transpose` semitones up. Moves on to the next tick.
    pub fn tick(&mut self, memory: &[u8], transpose: i32) -> Tone {
        let outer = self.cursor.moment(memory);
        self.follow_instrument(memory, &outer);
        let tone = self.tone(memory, &outer, transpose);
        self.cursor.advance(memory);
        if let Some(instrument) = &mut self.instrument {
            instrument.advance(memory);
        }
        self.ticks_left = self.ticks_left.map(|ticks| ticks.saturating_sub(1));
        tone
    }

    /// Starts, restarts or drops the sfx instrument that the note names.
    fn follow_instrument(&mut self, memory: &[u8], outer: &Moment) {
        let note = outer.note;
        if !note.custom || Sfx::at(memory, note.waveform).is_waveform() {
            self.instrument = None;
            return;
        }
        let restarts = |instrument: &Cursor| {
            let is_new_note = self.cursor.previous(memory).is_none_or(|previous| {
                previous.volume == 0 || previous.pitch != note.pitch && note.effect != SLIDE
            });
            let would = is_new_note || self.row(memory) == 0 || instrument.has_run_out(memory);
            outer.ticks_left == outer.speed && would != (note.effect == DROP)
        };
        let running =
            self.instrument.filter(|running| running.number == note.waveform && !restarts(running));
        self.instrument = running.or(Some(Cursor::new(note.waveform, 0)));
    }

    fn tone(&self, memory: &[u8], outer: &Moment, transpose: i32) -> Tone {
        if rows_of(memory, self.number()) == 0 {
            return Tone::default();
        }
        let mut filters = self.cursor.sfx(memory).filters();
        let (mut pitch, mut amplitude) = (outer.pitch + (transpose << 16), outer.amplitude);
        let mut vibrato = outer.vibrato;
        let inner = self.instrument.map(|instrument| {
            let inner = instrument.moment(memory);
            filters = strongest(filters, instrument.sfx(memory).filters());
            pitch += inner.pitch - (i32::from(HOME_PITCH) << 16);
            amplitude = if instrument.has_run_out(memory) {
                0
            } else {
                amplitude * inner.amplitude / FULL_AMPLITUDE
            };
            if inner.vibrato.is_some() {
                vibrato = vibrato.map(|depth| 2 * depth).or(inner.vibrato);
            }
            inner
        });
        let sounding = inner.as_ref().unwrap_or(outer);
        let named = Sfx::at(memory, sounding.note.waveform);
        let wave = if sounding.note.custom && named.is_waveform() {
            filters = strongest(filters, named.filters());
            pitch -= i32::from(named.is_bass()) * (12 << 16);
            Wave::Drawn(std::array::from_fn(|index| named.0[index]))
        } else {
            Wave::numbered(sounding.note.waveform)
        };
        let step = sounding.dropped((step_of(pitch) * (128 + vibrato.unwrap_or(0))) >> 7);
        Tone { wave, pitch: pitch >> 16, step, amplitude, filters }
    }
}
