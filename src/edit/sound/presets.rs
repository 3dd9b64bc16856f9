//! Starting points for game sounds.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::sfx::{self, HIGHEST_PITCH, wave::*};
use crate::cart::sound::{Filters, Note, ROWS, Sfx, effect};

/// A pitch that glides from one level to another, with steps laid over it, while it dies away.
pub struct Preset {
    pub name: &'static str,
    waveforms: &'static [u8],
    speed: i32,
    rows: i32,
    glide: (i32, i32),
    /// In semitones, taken in turn. With one, the glide is smooth.
    steps: &'static [i32],
    reverb: u8,
}

const fn preset(
    name: &'static str,
    waveforms: &'static [u8],
    (speed, rows): (i32, i32),
    glide: (i32, i32),
    steps: &'static [i32],
    reverb: u8,
) -> Preset {
    Preset { name, waveforms, speed, rows, glide, steps, reverb }
}

pub const PRESETS: [Preset; 10] = [
    preset("Jump", &[SQUARE, PULSE, TRIANGLE], (2, 10), (20, 40), &[0], 0),
    preset(
        "Coin",
        &[SQUARE, PULSE, ORGAN],
        (5, 8),
        (47, 47),
        &[0, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5],
        0,
    ),
    preset("Hit", &[NOISE, SAW], (2, 7), (38, 10), &[0, -6], 0),
    preset("Explosion", &[NOISE], (5, 22), (30, 3), &[0, -4, 2], 1),
    preset("Laser", &[SAW, PULSE, TILTED_SAW], (1, 18), (57, 22), &[0], 0),
    preset("Power-up", &[SQUARE, ORGAN, TILTED_SAW], (4, 15), (24, 43), &[0, 4, 7], 1),
    preset("Blip", &[SQUARE, TRIANGLE, PULSE], (3, 3), (43, 43), &[0], 0),
    preset("Step", &[NOISE], (2, 3), (18, 12), &[0], 0),
    preset("Alarm", &[SAW, SQUARE], (9, 12), (40, 40), &[0, 0, -5, -5], 0),
    preset("Lose", &[TILTED_SAW, PHASER, SQUARE], (10, 12), (33, 14), &[0, -1], 1),
];

/// A number within `reach` of 0, the same for the same seed and purpose.
fn chance(seed: u64, purpose: &str, reach: i32) -> i32 {
    (xxh3_64_with_seed(purpose.as_bytes(), seed) % (2 * reach as u64 + 1)) as i32 - reach
}

fn pitch(semitones: i32) -> u8 {
    semitones.clamp(0, HIGHEST_PITCH.into()) as u8
}

impl Preset {
    /// Each seed gives another sound of its kind.
    pub fn make(&self, seed: u64) -> sfx::Bytes {
        let rows = self.rows + chance(seed, "rows", self.rows / 4);
        let (from, to) = self.glide;
        let to = to + chance(seed, "glide", (to - from).abs() / 4);
        let key = chance(seed, "key", 4);
        let notes = Vec::from_iter((0..rows).map(|row| Note {
            pitch: pitch(
                key + from + (to - from) * row / rows + self.steps[row as usize % self.steps.len()],
            ),
            waveform: self.waveforms[seed as usize % self.waveforms.len()],
            volume: (6 - 5 * row * row / (rows * rows)) as u8,
            effect: match row {
                _ if row == rows - 1 => effect::FADE_OUT,
                1.. if self.steps.len() == 1 => effect::SLIDE,
                _ => 0,
            },
            custom: false,
        }));
        let speed = self.speed + chance(seed, "speed", self.speed / 4);
        let mut bytes = sfx::compose(&notes, speed as u8, ROWS);
        sfx::set_filters(&mut bytes, Filters { reverb: self.reverb, ..Filters::default() });
        bytes
    }
}

/// A relative of any sound: in another key, tilted, and a little faster or slower.
pub fn vary(bytes: &mut sfx::Bytes, seed: u64) {
    let old = *bytes;
    let key = [-3, -2, -1, 1, 2, 3][chance(seed, "key", 600).rem_euclid(6) as usize];
    let length = (0..ROWS).rfind(|&row| Sfx(&old).note(row).volume > 0).map_or(0, |last| last + 1);
    for row in 0..length {
        let note = Sfx(&old).note(row);
        let tilt = chance(seed, "tilt", 4) * row as i32 / length as i32;
        let moved = Note { pitch: pitch(i32::from(note.pitch) + key + tilt), ..note };
        bytes[2 * row..][..2].copy_from_slice(&moved.to_bytes());
    }
    let speed = i32::from(Sfx(&old).speed());
    bytes[Sfx::SPEED] = (speed + chance(seed, "speed", (speed + 2) / 5)).clamp(1, 255) as u8;
}

/// Gives a level from -1 to 1 for a phase from 0 to 1.
type Cycle = fn(f32) -> f32;

/// What a waveform instrument can start from.
pub const CYCLES: [(&str, Cycle); 4] = [
    ("Sine", |phase| (phase * std::f32::consts::TAU).sin()),
    ("Triangle", |phase| 1.0 - 4.0 * (phase - 0.5).abs()),
    ("Saw", |phase| 2.0 * phase - 1.0),
    ("Square", |phase| if phase < 0.5 { 0.6 } else { -0.6 }),
];

pub fn draw_cycle(bytes: &mut sfx::Bytes, level: fn(f32) -> f32) {
    for (index, byte) in bytes[..2 * ROWS].iter_mut().enumerate() {
        *byte = (level(index as f32 / 64.0) * 96.0) as i8 as u8;
    }
}
