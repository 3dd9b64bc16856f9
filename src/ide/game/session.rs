//! What the game's thread ticks: a run that the IDE started, or one from the command line.

use std::any::Any;

use crate::console::{Console, Input, Status};
use crate::project::{Event, Sandbox};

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
}

/// A run of the cart that is open in the IDE.
pub struct Preview {
    pub console: Console,
    pub sandbox: Sandbox,
}

impl Session for Preview {
    fn tick(&mut self, input: Input) -> bool {
        self.console.tick(&input, &mut self.sandbox);
        // The sound of a cart that has ended plays on.
        !matches!(self.console.status(), Status::Quit | Status::Failed(_))
    }

    fn console(&self) -> &Console {
        &self.console
    }

    fn events(&mut self) -> Vec<Event> {
        self.sandbox.drain().collect()
    }

    fn resume(&mut self) {
        self.console.resume();
    }

    fn patch_rom(&mut self, at: usize, bytes: &[u8]) {
        self.console.patch_rom(at, bytes);
        self.sandbox.patch_rom(at, bytes);
    }

    fn flush(&mut self) {
        self.sandbox.flush();
    }
}
