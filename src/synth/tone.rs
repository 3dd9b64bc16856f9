//! What a voice is asked to sound for one tick.

use super::SAMPLE_RATE;
use crate::cart::sound::Filters;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wave {
    #[default]
    Triangle,
    TiltedSaw,
    Saw,
    Square,
    Pulse,
    Organ,
    Noise,
    Phaser,
    /// One cycle, as signed bytes.
    Drawn([u8; 64]),
}

impl Wave {
    pub fn numbered(number: u8) -> Wave {
        use Wave::*;
        [Triangle, TiltedSaw, Saw, Square, Pulse, Organ, Noise, Phaser][usize::from(number % 8)]
    }
}

/// The default is silence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tone {
    pub wave: Wave,
    /// In whole semitones. Only noise needs it.
    pub pitch: i32,
    /// What the 16-bit phase gains each sample.
    pub step: i32,
    /// 256 for each step of volume.
    pub amplitude: i32,
    pub filters: Filters,
}

impl Tone {
    pub fn gain(&self) -> i32 {
        let is_boosted = self.filters.detune > 0
            && !matches!(self.wave, Wave::Noise | Wave::Phaser | Wave::Drawn(_));
        3 * if is_boosted { 5 * self.amplitude / 4 } else { self.amplitude } / 2
    }

    /// What the second oscillator's phase gains each sample.
    pub fn second_step(&self) -> i32 {
        let ratios = match self.wave {
            Wave::Triangle => [256, 193, 384],
            Wave::Phaser => [254, 250, 508],
            _ => [256, 255, 255],
        };
        self.step * ratios[usize::from(self.filters.detune)] / 256
    }

    /// Whether the second oscillator's phase is doubled before it is read.
    pub fn second_is_octave_up(&self) -> bool {
        self.filters.detune == 2 && !matches!(self.wave, Wave::Triangle | Wave::Phaser)
    }

    /// White noise under full dampening slides between its values instead of being filtered.
    pub fn is_smooth_noise(&self) -> bool {
        self.wave == Wave::Noise && self.filters.noiz && self.filters.dampen == 2
    }
}

/// The phase step of a 16.16 pitch. The tuning is PICO-8's, with its slightly flat B.
pub fn step_of(pitch: i32) -> i32 {
    const HERTZ: [i32; 13] = [523, 554, 587, 622, 659, 698, 740, 784, 831, 880, 932, 984, 1046];
    let (semitones, fraction) = (pitch >> 16, pitch & 0xffff);
    let (octave, note) = (semitones.div_euclid(12), semitones.rem_euclid(12) as usize);
    let base = (HERTZ[note] * (65536 - fraction) + HERTZ[note + 1] * fraction) / SAMPLE_RATE as i32;
    if octave >= 3 { base << (octave - 3) } else { base >> (3 - octave) }.clamp(8, 32768)
}
