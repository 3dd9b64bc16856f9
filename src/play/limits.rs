//! When a run that was given a length is over.

use crate::console::{Console, TICKS_PER_SECOND};

pub struct Limits {
    frames: Option<u64>,
    ticks: Option<u64>,
    /// The number of the latest frame, and the tick at which it was first seen.
    latest_frame: (u64, u64),
}

impl Limits {
    /// A run counted in frames is given up after this long without one.
    pub const STALL_TICKS: u64 = 60 * TICKS_PER_SECOND as u64;

    pub fn new(frames: Option<u64>, ticks: Option<u64>) -> Limits {
        Limits { frames, ticks, latest_frame: (0, 0) }
    }

    pub fn is_set(&self) -> bool {
        self.frames.or(self.ticks).is_some()
    }

    /// Ask before every tick.
    pub fn is_reached(&mut self, console: &Console) -> bool {
        if console.frames() != self.latest_frame.0 {
            self.latest_frame = (console.frames(), console.ticks());
        }
        self.frames.is_some_and(|frames| console.frames() >= frames)
            || self.ticks.is_some_and(|ticks| console.ticks() >= ticks)
            || self.is_stalled(console)
    }

    pub fn is_stalled(&self, console: &Console) -> bool {
        self.frames.is_some() && console.ticks() - self.latest_frame.1 >= Limits::STALL_TICKS
    }
}
