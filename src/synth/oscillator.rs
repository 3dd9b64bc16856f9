//! The waveforms. Each gets a loop of its own with no branch or true division, which the compiler
//! turns into vector code.

use super::tone::{Tone, Wave};

/// The noise generator. It is the synth's own, so that sound never disturbs `rnd`.
#[derive(Clone, Default)]
pub struct Dice(u64);

impl Dice {
    /// Uniform in `0..sides`, or 0 with no sides.
    #[inline]
    fn roll(&mut self, sides: i32) -> i32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (((self.0 >> 32) * sides as u64) >> 32) as i32
    }

    #[inline]
    fn level(&mut self) -> i32 {
        self.roll(2 * NOISE_PEAK) - NOISE_PEAK
    }
}

const NOISE_PEAK: i32 = 6143;

#[inline]
fn triangle(x: i32) -> i32 {
    (49152 - 3 * (x - 32768).abs()) / 4
}

#[inline]
fn ramp<const PEAK: u32>(x: i32) -> i32 {
    let x = x as u32;
    (if x < PEAK { 24572 * x / PEAK } else { 24572 * (65535 - x) / (65536 - PEAK) }) as i32 - 12286
}

#[inline]
fn pulse(x: i32, edge: i32) -> i32 {
    if x < edge { -6143 } else { 6143 }
}

#[inline]
fn saw(x: i32) -> i32 {
    (x - 32768) / 4
}

#[inline]
fn organ(x: i32) -> i32 {
    if x < 32768 { 8192 - (x - 16384).abs() } else { 2 * (16384 - (x - 49152).abs()) / 3 - 8192 }
}

#[inline]
fn drawn(cycle: &[u8; 64], x: i32) -> i32 {
    let (index, fraction) = (x as usize >> 10, x & 1023);
    let [here, next] = [index, index + 1].map(|index| i32::from(cycle[index % 64] as i8));
    (here * (1024 - fraction) + next * fraction) >> 3
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Oscillator {
    /// 16 bits.
    phase: i32,
    /// 17 bits.
    second_phase: i32,
    noise_level: i32,
    /// The value that white noise had before this one.
    noise_before: i32,
    /// Samples since the noise last took a new value.
    noise_age: i32,
}

impl Oscillator {
    /// Two oscillators at one rate are kept in phase. The second keeps its top bit, which is the
    /// buzzing saw's sub-octave.
    pub fn start_tick(&mut self, tone: &Tone) {
        if tone.gain() != 0 && tone.second_step() == tone.step {
            self.second_phase = self.second_phase & 0x10000 | self.phase;
        }
    }

    pub fn reset_phases(&mut self) {
        (self.phase, self.second_phase) = (0, 0);
    }

    pub fn render(&mut self, tone: &Tone, dice: &mut Dice, out: &mut [i32]) {
        if tone.gain() == 0 {
            return out.fill(0);
        }
        match (&tone.wave, tone.filters.buzz) {
            (Wave::Triangle | Wave::Phaser, false) => self.periodic(tone, out, triangle),
            (Wave::Triangle | Wave::Phaser, true) => {
                self.periodic(tone, out, |x| (3 * triangle(x) + ramp::<57344>(x)) / 4);
            }
            (Wave::TiltedSaw, false) => self.periodic(tone, out, ramp::<57344>),
            (Wave::TiltedSaw, true) => self.periodic(tone, out, ramp::<61440>),
            (Wave::Saw, false) => self.periodic(tone, out, saw),
            (Wave::Saw, true) => {
                let buzzing = |x: i32| (saw(x & 0xffff) + saw(x / 2)) / 2;
                self.pair(tone, out, buzzing, buzzing);
            }
            (Wave::Square | Wave::Pulse, buzz) => {
                let edges =
                    if tone.wave == Wave::Square { [0x8000, 0x9800] } else { [0xb000, 0xc800] };
                let edge = edges[usize::from(buzz)];
                self.periodic(tone, out, |x| pulse(x, edge));
            }
            (Wave::Organ, false) => self.periodic(tone, out, organ),
            (Wave::Organ, true) => self.pair(tone, out, organ, |x| pulse(x & 0xffff, 0x8000)),
            (Wave::Drawn(cycle), _) => self.periodic(tone, out, |x| drawn(cycle, x)),
            (Wave::Noise, _) if tone.filters.noiz => self.white_noise(tone, dice, out),
            (Wave::Noise, _) => self.noise(tone, dice, out),
        }
        let samples = out.len() as i32;
        self.phase = (self.phase + samples * tone.step) & 0xffff;
        self.second_phase = (self.second_phase + samples * tone.second_step()) & 0x1ffff;
    }

    #[inline]
    fn periodic(&self, tone: &Tone, out: &mut [i32], wave: impl Fn(i32) -> i32) {
        if tone.second_step() != tone.step || self.second_phase & 0xffff != self.phase {
            return self.pair(tone, out, &wave, |x| wave(x & 0xffff));
        }
        let (gain, mut phase) = (tone.gain(), self.phase);
        for sample in out {
            let level = wave(phase & 0xffff);
            *sample = (level + level / 2) * gain / 3072;
            phase += tone.step;
        }
    }

    /// `second` is given all 17 bits of its phase.
    #[inline]
    fn pair(
        &self,
        tone: &Tone,
        out: &mut [i32],
        first: impl Fn(i32) -> i32,
        second: impl Fn(i32) -> i32,
    ) {
        let (gain, octave) = (tone.gain(), u32::from(tone.second_is_octave_up()));
        let (mut p, mut q, q_step) =
            (self.phase, self.second_phase << octave, tone.second_step() << octave);
        for sample in out {
            *sample = (first(p & 0xffff) + second(q & 0x1ffff) / 2) * gain / 3072;
            (p, q) = (p + tone.step, q + q_step);
        }
    }

    /// A random walk, with crackles on top unless it buzzes.
    fn noise(&mut self, tone: &Tone, dice: &mut Dice, out: &mut [i32]) {
        let stride =
            if tone.step >= 79 { 8 * tone.step + 1120 } else { (60 * tone.step - 2988).max(0) };
        let scale = tone.gain() * ((2048 / (tone.pitch + 16).max(64)).max(16) + 48);
        let crackle = if tone.filters.buzz { 0 } else { (tone.step + 500) / 3 };
        let (mut phase, mut level, mut age) = (self.phase, self.noise_level, self.noise_age);
        for sample in out {
            age = (age + 1) & 1;
            if age == 0 {
                level += dice.roll(stride) - stride / 2;
            }
            if (phase + 101).wrapping_mul(phase + 317) & 8191 < crackle {
                level += dice.level() * tone.amplitude / 1792;
            }
            *sample = i32::from(((level >> 6) * scale / 2048) as i16);
            level = level.clamp(-NOISE_PEAK, NOISE_PEAK);
            phase += tone.step;
        }
        (self.noise_level, self.noise_age) = (level, age);
    }

    fn white_noise(&mut self, tone: &Tone, dice: &mut Dice, out: &mut [i32]) {
        let (gain, period, is_smooth) =
            (tone.gain(), (64 - tone.pitch).max(1), tone.is_smooth_noise());
        for sample in out {
            self.noise_age += 1;
            if self.noise_age >= period {
                (self.noise_before, self.noise_level, self.noise_age) =
                    (self.noise_level, dice.level(), 0);
            }
            let rise = self.noise_level - self.noise_before;
            let level = if is_smooth {
                self.noise_before + rise * self.noise_age / period
            } else {
                self.noise_level
            };
            *sample = level * gain / 2048;
        }
    }
}
