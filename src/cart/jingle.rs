//! The little sounds that a printed string can spell out after `\a`, such as `s8i3c2eg`.

use super::layout::SFX_SIZE;
use super::p8scii::parameter;
use super::sound::{Note, ROWS, SFX_COUNT, Sfx};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jingle {
    /// The sfx number that the sequence starts with, if any.
    pub slot: Option<u8>,
    /// The sfx to store and play; `None` plays `slot` as it is.
    pub sfx: Option<[u8; SFX_SIZE]>,
    /// Whether it ends on a letter that still wants its value.
    pub is_cut_short: bool,
}

/// Semitones above C, for `a` to `g`.
const SCALE: [i32; 7] = [9, 11, 0, 2, 4, 5, 7];
const FIRST_NOTE: Note = Note { pitch: 36, waveform: 5, volume: 5, effect: 0, custom: false };

struct Reader<'a> {
    rest: &'a [u8],
    is_cut_short: bool,
}

impl Reader<'_> {
    fn next_if(&mut self, wanted: impl Fn(&u8) -> bool) -> Option<u8> {
        let (&first, rest) = self.rest.split_first().filter(|(first, _)| wanted(first))?;
        self.rest = rest;
        Some(first)
    }

    fn digit(&mut self) -> Option<u8> {
        self.next_if(u8::is_ascii_digit).map(parameter)
    }

    fn value(&mut self) -> u8 {
        self.is_cut_short = self.rest.is_empty();
        self.next_if(|_| true).map_or(0, parameter)
    }

    fn notes(&mut self) -> Vec<Note> {
        let (mut notes, mut note, mut octave) = (Vec::new(), FIRST_NOTE, 3);
        while let Some(letter) = self.next_if(|_| true) {
            match letter {
                b'a'..=b'g' => {
                    let sign = self.next_if(|sign| b"#-".contains(sign));
                    let accidental = sign.map_or(0, |sign| if sign == b'#' { 1 } else { -1 });
                    octave = self.digit().map_or(octave, i32::from);
                    let pitch = 12 * octave + SCALE[usize::from(letter - b'a')] + accidental;
                    notes.push(Note { pitch: pitch.clamp(0, 63) as u8, ..note });
                }
                b'.' => notes.push(Note::default()),
                b'i' => {
                    note.waveform = self.value();
                    note.custom = note.waveform >= 8;
                }
                b'v' => note.volume = self.value().min(7),
                b'x' => note.effect = self.value(),
                b'<' => note.volume = note.volume.saturating_sub(1),
                b'>' => note.volume = (note.volume + 1).min(7),
                _ => {}
            }
        }
        notes
    }
}

impl Jingle {
    /// `sequence` is what stands between `\a` and the next space.
    pub fn parse(sequence: &[u8]) -> Jingle {
        let mut reader = Reader { rest: sequence, is_cut_short: false };
        let number =
            reader.digit().map(|first| reader.digit().map_or(first, |last| first * 10 + last));
        let slot = number.filter(|&number| usize::from(number) < SFX_COUNT);
        let mut sfx = [0; SFX_SIZE];
        sfx[Sfx::SPEED] = 4;
        while let Some(setting) = reader.next_if(|letter| b"slz".contains(letter)) {
            match setting {
                b's' => sfx[Sfx::SPEED] = reader.value(),
                b'z' => sfx[Sfx::FILTERS] = reader.value(),
                _ => (sfx[Sfx::LOOP_START], sfx[Sfx::LOOP_END]) = (reader.value(), reader.value()),
            }
        }
        let notes = if sequence.is_empty() { vec![FIRST_NOTE] } else { reader.notes() };
        for (bytes, note) in sfx.as_chunks_mut().0[..ROWS].iter_mut().zip(&notes) {
            *bytes = note.to_bytes();
        }
        let sfx = (slot.is_none() || !notes.is_empty()).then_some(sfx);
        Jingle { slot, sfx, is_cut_short: reader.is_cut_short }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_carry_their_octave_and_settings() {
        let bytes = Jingle::parse(b"s8i3c2e-.<g#").sfx.unwrap();
        let sfx = Sfx(&bytes);
        let notes = [0, 1, 2, 3].map(|row| sfx.note(row)).map(|n| (n.pitch, n.waveform, n.volume));
        assert_eq!((sfx.speed(), notes), (8, [(24, 3, 5), (27, 3, 5), (0, 0, 0), (32, 3, 4)]));
    }

    #[test]
    fn a_lone_number_plays_that_sfx() {
        assert_eq!(Jingle::parse(b"12"), Jingle { slot: Some(12), sfx: None, is_cut_short: false });
    }

    #[test]
    fn settings_want_a_value_only_before_the_notes() {
        let cut = [&b"cx"[..], b"1s", b"cs", b"xx"].map(|text| Jingle::parse(text).is_cut_short);
        assert_eq!(cut, [true, true, false, false]);
    }
}
