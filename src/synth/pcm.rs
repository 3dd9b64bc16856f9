//! The fifth source: 8-bit samples that a cart streams, at a quarter of the output rate.

use std::collections::VecDeque;

const CAPACITY: usize = 2048;
const REPEATS: u8 = 4;

#[derive(Clone, Default)]
pub struct Pcm {
    queue: VecDeque<u8>,
    /// How often the front sample has been played.
    played: u8,
    low_pass: i32,
}

impl Pcm {
    /// Returns how many fitted.
    pub fn push(&mut self, samples: &[u8]) -> usize {
        let fitting = samples.len().min(CAPACITY - self.queue.len());
        self.queue.extend(&samples[..fitting]);
        fitting
    }

    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    pub fn add_to(&mut self, out: &mut [i16], is_filtered: bool, volume: i32) {
        if self.queue.is_empty() && self.low_pass == 0 {
            return;
        }
        for sample in out {
            let level = self.queue.front().map_or(0, |&byte| (i32::from(byte) - 128) * 256);
            self.played += u8::from(!self.queue.is_empty());
            if self.played == REPEATS {
                self.played = 0;
                self.queue.pop_front();
            }
            self.low_pass = if is_filtered { (level + 3 * self.low_pass) / 4 } else { level };
            *sample = sample.saturating_add(((self.low_pass * volume) >> 8) as i16);
        }
    }
}
