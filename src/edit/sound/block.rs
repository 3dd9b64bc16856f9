//! What can be done to a run of rows. A block is such a run in each of some channels.

use super::sfx::HIGHEST_PITCH;
use crate::cart::sound::{CHANNELS, Note, ROWS};

/// The columns of a row, from the left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Field {
    #[default]
    Pitch,
    Octave,
    /// From 8 up, the sfx instruments.
    Instrument,
    Volume,
    Effect,
}

impl Field {
    pub const ALL: [Field; 5] =
        [Field::Pitch, Field::Octave, Field::Instrument, Field::Volume, Field::Effect];

    pub fn get(self, note: Note) -> u8 {
        match self {
            Field::Pitch => note.pitch,
            Field::Octave => note.pitch / 12,
            Field::Instrument => note.waveform + 8 * u8::from(note.custom),
            Field::Volume => note.volume,
            Field::Effect => note.effect,
        }
    }

    pub fn set(self, note: &mut Note, value: u8) {
        match self {
            Field::Pitch => note.pitch = value.min(HIGHEST_PITCH),
            Field::Octave => {
                note.pitch = folded(i32::from(note.pitch % 12) + 12 * i32::from(value))
            }
            Field::Instrument => (note.waveform, note.custom) = (value % 8, value >= 8),
            Field::Volume => note.volume = value.min(7),
            Field::Effect => note.effect = value.min(7),
        }
    }
}

/// The same note in the nearest octave that the console has.
pub fn folded(pitch: i32) -> u8 {
    let highest = i32::from(HIGHEST_PITCH);
    (match pitch {
        ..0 => pitch.rem_euclid(12),
        _ if pitch > highest => highest - (highest - pitch).rem_euclid(12),
        _ => pitch,
    }) as u8
}

fn sounding(rows: &mut [Note]) -> impl Iterator<Item = &mut Note> {
    rows.iter_mut().filter(|note| note.volume > 0)
}

pub fn can_transpose(rows: &[Note], semitones: i8) -> bool {
    let fits =
        |pitch: u8| pitch.checked_add_signed(semitones).is_some_and(|it| it <= HIGHEST_PITCH);
    rows.iter().all(|note| note.volume == 0 || fits(note.pitch))
}

/// Silent rows that hold a pitch move too, since slides and arpeggios read them.
pub fn transpose(rows: &mut [Note], semitones: i8) {
    for note in rows.iter_mut().filter(|note| note.volume > 0 || note.pitch > 0) {
        note.pitch = folded(i32::from(note.pitch) + i32::from(semitones));
    }
}

/// Rests stay rests.
pub fn set(rows: &mut [Note], field: Field, value: u8) {
    sounding(rows).for_each(|note| field.set(note, value));
}

/// A straight line from the first note's value to the last's. A pitch line fills the rests
/// between them; other lines leave rests alone. A volume line fades to a rest at one end of the
/// rows, but silences no note.
pub fn interpolate(rows: &mut [Note], field: Field) {
    let field = if field == Field::Octave { Field::Pitch } else { field };
    let Some(start) = rows.iter().position(|note| note.volume > 0) else { return };
    let last_note = rows.iter().rposition(|note| note.volume > 0).unwrap_or(start);
    let is_fade = field == Field::Volume && (start == 0 || last_note == rows.len() - 1);
    let (start, end) = if is_fade { (0, rows.len() - 1) } else { (start, last_note) };
    let (first, [from, to]) = (rows[start], [start, end].map(|it| f32::from(field.get(rows[it]))));
    for (step, note) in rows[start..end].iter_mut().enumerate() {
        if note.volume == 0 && field == Field::Pitch {
            *note = first;
        }
        if note.volume > 0 {
            field
                .set(note, (from + (to - from) * step as f32 / (end - start) as f32).round() as u8);
            note.volume = note.volume.max(1);
        }
    }
}

/// `rows` run to the end of the sfx, and the last of them fall off it.
pub fn insert_rows(rows: &mut [Note], count: usize) {
    rows.rotate_right(count);
    rows[..count].fill(Note::default());
}

pub fn delete_rows(rows: &mut [Note], count: usize) {
    rows[..count].fill(Note::default());
    rows.rotate_left(count);
}

/// Clipboard text for a block, a channel at a time.
pub fn to_text(channels: &[Vec<Note>]) -> String {
    let digits =
        |rows: &Vec<Note>| String::from_iter(rows.iter().map(|it| hex::encode(it.to_bytes())));
    format!("[notes]{}[/notes]", Vec::from_iter(channels.iter().map(digits)).join(","))
}

pub fn from_text(text: &str) -> Option<Vec<Vec<Note>>> {
    let inside = text.trim().strip_prefix("[notes]")?.strip_suffix("[/notes]")?;
    let rows = |digits: &str| {
        let bytes = hex::decode(digits).ok()?;
        Some(bytes.as_chunks().0.iter().take(ROWS).map(|&it| Note::from_bytes(it)).collect())
    };
    inside.split(',').take(CHANNELS).map(rows).collect()
}
