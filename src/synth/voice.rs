//! One voice: a tone for each tick goes in, and comes out crossfaded, echoed and filtered.

use super::oscillator::{Dice, Oscillator};
use super::tone::{Tone, Wave};
use super::{Block, TICK};

const CROSSFADE: usize = 64;
/// The longest echo, in ticks.
const MEMORY: usize = 4;

/// One channel's bits of the four effect registers, each as its low and its high switch.
#[derive(Clone, Copy)]
pub struct Effects {
    pub half_clock: bool,
    pub octave_down: bool,
    reverb: u8,
    distortion: (bool, bool),
    dampen: (bool, bool),
}

impl Effects {
    pub fn of_channel(registers: [u8; 4], channel: usize) -> Effects {
        let [(half_clock, octave_down), (long_echo, short_echo), distortion, dampen] =
            registers.map(|byte| (byte >> channel & 1 != 0, byte >> channel & 0x10 != 0));
        let reverb = if long_echo { 2 } else { u8::from(short_echo) };
        Effects { half_clock, octave_down, reverb, distortion, dampen }
    }

    /// How many sixteenths of its last output the low-pass filter keeps.
    fn inertia(self, tone: &Tone) -> i32 {
        let own =
            if tone.is_smooth_noise() { 0 } else { [0, 8, 12][usize::from(tone.filters.dampen)] };
        own.max(match self.dampen {
            (false, false) => 0,
            (false, true) => 8,
            (true, false) => 12,
            (true, true) => 15,
        })
    }
}

#[derive(Clone)]
pub struct Voice {
    oscillator: Oscillator,
    previous: Tone,
    low_pass: i32,
    /// The last ticks of output, for the echo.
    history: [[i16; TICK]; MEMORY],
    newest: usize,
    /// How many of those in a row were silent.
    silent_ticks: usize,
}

impl Default for Voice {
    fn default() -> Self {
        Voice {
            oscillator: Oscillator::default(),
            previous: Tone::default(),
            low_pass: 0,
            history: [[0; TICK]; MEMORY],
            newest: 0,
            silent_ticks: MEMORY,
        }
    }
}

impl Voice {
    /// The last tick rendered, unless it was silent.
    pub fn output(&self) -> Option<&[i16; TICK]> {
        (self.silent_ticks == 0).then(|| &self.history[self.newest])
    }

    /// Renders a tick. With no tone, what was sounding fades out.
    pub fn tick(&mut self, tone: Option<Tone>, effects: Effects, dice: &mut Dice) {
        let is_mute = tone.is_none_or(|tone| tone.gain() == 0);
        if is_mute && self.silent_ticks >= MEMORY && self.previous.gain() == 0 {
            if tone.is_some() {
                self.oscillator.reset_phases();
            }
            return;
        }
        let previous = std::mem::replace(&mut self.previous, tone.unwrap_or_default());
        let (mut block, faded_out) = self.crossfaded(&previous, effects, dice);
        // A silent note resets the phases. A voice that stops keeps them for its next sfx.
        match tone {
            None => self.oscillator = faded_out,
            Some(_) if is_mute => self.oscillator.reset_phases(),
            Some(_) => {}
        }
        match effects.distortion {
            (true, _) => block = block.map(|sample| sample / 4096 * 4096),
            (false, true) => block = block.map(|sample| sample & !0x0ff8),
            (false, false) => {}
        }
        let inertia = effects.inertia(&tone.unwrap_or(previous));
        if inertia > 0 {
            for sample in &mut block {
                self.low_pass = ((16 - inertia) * *sample + inertia * self.low_pass) / 16;
                *sample = self.low_pass;
            }
        }
        self.low_pass = block[TICK - 1];
        self.newest = (self.newest + 1) % MEMORY;
        for (stored, &sample) in self.history[self.newest].iter_mut().zip(&block) {
            *stored = sample as i16;
        }
        self.silent_ticks = if block.iter().all(|&sample| sample == 0) {
            (self.silent_ticks + 1).min(MEMORY)
        } else {
            0
        };
    }

    /// The new tone, fading in over what the previous one would have gone on to play; and where
    /// that one got to.
    fn crossfaded(
        &mut self,
        previous: &Tone,
        effects: Effects,
        dice: &mut Dice,
    ) -> (Block, Oscillator) {
        let (tone, mut old_oscillator) = (self.previous, self.oscillator);
        self.oscillator.start_tick(&tone);
        let is_steady =
            tone == *previous && self.oscillator == old_oscillator && tone.wave != Wave::Noise;
        let mut block = [0; TICK];
        self.oscillator.render(&tone, dice, &mut block);
        self.add_echo(&mut block, tone.filters.reverb.max(effects.reverb));
        if !is_steady {
            let mut old = [0; CROSSFADE];
            old_oscillator.render(previous, dice, &mut old);
            self.add_echo(&mut old, previous.filters.reverb.max(effects.reverb));
            for (index, (new, old)) in block.iter_mut().zip(old).enumerate() {
                *new = (index as i32 * *new + (CROSSFADE - index) as i32 * old) / CROSSFADE as i32;
            }
        }
        (block, old_oscillator)
    }

    /// Each level is two more ticks of delay.
    fn add_echo(&self, samples: &mut [i32], level: u8) {
        if level > 0 {
            let earlier =
                &self.history[(self.newest + 1 + MEMORY - 2 * usize::from(level)) % MEMORY];
            for (sample, &echo) in samples.iter_mut().zip(earlier) {
                *sample = (2 * *sample + i32::from(echo)) / 2;
            }
        }
    }
}
