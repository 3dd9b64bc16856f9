//! What the game's thread ticks: a run that the IDE started, or one from the command line.

use std::any::Any;

use super::{Answer, Moment, Steer};
use crate::console::{Console, Input};
use crate::play::Progress;
use crate::project::Event;

pub trait Session: Any + Send {
    /// Tells whether the run goes on.
    fn tick(&mut self, input: Input) -> bool;

    fn console(&self) -> &Console;

    /// What the run has had for the window since this was last asked.
    fn events(&mut self) -> Vec<Event> {
        Vec::new()
    }

    /// Goes on after the cart's `stop`.
    fn resume(&mut self) {}

    fn patch_rom(&mut self, _at: usize, _bytes: &[u8]) {}

    /// Called after the last tick, before the last `events`.
    fn flush(&mut self) {}

    /// How far the last `tick` got.
    fn progress(&self) -> Progress {
        Progress::Ticked
    }

    fn steer(&mut self, _steer: Steer) -> Option<Answer> {
        None
    }

    fn moment(&self) -> Option<Moment> {
        None
    }

    fn reports_every_frame(&self) -> bool {
        false
    }
}
