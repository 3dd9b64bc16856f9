//! Sfx and patterns into samples, in the same integer arithmetic as PICO-8.
//!
//! Sound data is read as it plays, from a `memory` slice laid out like a cart's ROM or the RAM.

mod audition;
mod channels;
mod mixer;
mod oscillator;
mod pcm;
mod player;
mod song;
#[cfg(test)]
mod tests;
mod tone;
mod voice;

pub use audition::{Audition, Cue, Hearing, SoundBytes, sound_bytes};
pub use channels::{Heard, Synth};
pub use song::{SongPosition, next_pattern, pattern_timing, song_ticks};

/// Mono, signed 16-bit samples a second.
pub const SAMPLE_RATE: u32 = 22050;
/// The samples in a tick. Pitch and volume change only between ticks.
pub const TICK: usize = 183;

pub const TICKS_A_SECOND: f64 = SAMPLE_RATE as f64 / TICK as f64;

type Block = [i32; TICK];
