//! Tools that follow a run instruction by instruction without changing it.

use crate::console::{Console, Host, Input};
use crate::vm::{Site, Traps};

pub trait Watcher {
    fn wants(site: Site) -> bool;

    /// Called when the instructions' numbers have come to mean other code.
    fn begin(&mut self, _console: &Console) {}

    /// The console is halted before `instruction`.
    fn visit(&mut self, console: &mut Console, instruction: u32);

    fn end_tick(&mut self, _console: &Console) {}
}

/// A watcher with its traps.
#[derive(Default)]
pub struct Watched<W> {
    pub watcher: W,
    traps: Option<Traps>,
}

impl<W: Watcher> Watched<W> {
    pub fn new(watcher: W) -> Self {
        Watched { watcher, traps: None }
    }

    pub fn tick(&mut self, console: &mut Console, input: &Input, host: &mut dyn Host) {
        while !self.traps.as_ref().is_some_and(|traps| console.arm(traps)) {
            self.traps = Some(console.vm().traps(W::wants));
            self.watcher.begin(console);
        }
        console.tick(input, host);
        while let Some(instruction) = console.vm().trapped_at() {
            self.watcher.visit(console, instruction);
            console.go_on(host);
        }
        self.watcher.end_tick(console);
        console.disarm();
    }
}
