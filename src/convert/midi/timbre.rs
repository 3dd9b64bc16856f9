//! General MIDI's instruments and drums, in the console's voices.

use super::Part;
use crate::cart::sound::Note;
use crate::cart::sound::effect::{DROP, FADE_OUT};
use crate::edit::sound::sfx::wave::*;

/// Each eight programs: their name, their waveform, and whether a held note dies away.
const FAMILIES: [(&str, u8, bool); 16] = [
    ("Piano", TILTED_SAW, true),
    ("Bells", TRIANGLE, true),
    ("Organ", ORGAN, false),
    ("Guitar", PULSE, true),
    ("Bass", TRIANGLE, false),
    ("Strings", TILTED_SAW, false),
    ("Ensemble", ORGAN, false),
    ("Brass", SAW, false),
    ("Reed", PULSE, false),
    ("Flute", TRIANGLE, false),
    ("Lead", SQUARE, false),
    ("Pad", PHASER, false),
    ("Synth", PHASER, false),
    ("Plucked", PULSE, true),
    ("Percussion", TRIANGLE, true),
    ("Effects", NOISE, true),
];

pub fn family_name(part: &Part) -> &'static str {
    if part.is_drums { "Drums" } else { FAMILIES[usize::from(part.program / 8)].0 }
}

/// The waveform, and whether it dies away.
pub fn voice(program: u8) -> (u8, bool) {
    match program {
        // Driven guitars, the saw lead and synth basses.
        29 | 30 | 81 => (SAW, false),
        38 | 39 => (TILTED_SAW, false),
        // Pizzicato, harp and timpani.
        45..=47 => (TRIANGLE, true),
        _ => {
            let (_, waveform, decays) = FAMILIES[usize::from(program / 8)];
            (waveform, decays)
        }
    }
}

/// A drum's one row, and its place in the queue when several are struck together.
pub fn drum(key: u8) -> (Note, u8) {
    let (pitch, waveform, volume, effect, place) = match key {
        38 | 40 => (36, NOISE, 5, FADE_OUT, 0),
        35 | 36 => (17, TRIANGLE, 7, DROP, 1),
        37 | 39 => (44, NOISE, 4, FADE_OUT, 2),
        // Toms, then cymbals, hats and shakers.
        41 | 43 | 45 | 47 | 48 | 50 => (key - 20, TRIANGLE, 6, DROP, 2),
        49 | 52 | 55 | 57 => (52, NOISE, 4, FADE_OUT, 3),
        46 | 51 | 53 | 59 => (58, NOISE, 3, FADE_OUT, 5),
        42 | 44 | 54 | 69 | 70 | 82 => (62, NOISE, 2, FADE_OUT, 6),
        // Bongos, congas and timbales, then bells, whistles and blocks.
        60..=66 => (94 - key, TRIANGLE, 5, DROP, 4),
        56 | 67 | 68 | 71 | 72 | 75..=77 | 80 | 81 => (key - 24, PULSE, 3, FADE_OUT, 4),
        _ => (46, NOISE, 3, FADE_OUT, 5),
    };
    (Note { pitch, waveform, volume, effect, custom: false }, place)
}
