//! Decides where a live run stops: breakpoints and steps.

use crate::console::Console;
use crate::lang::{LineMap, Source};
use crate::vm::{Site, SiteKind, Traps};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakpoint {
    /// Of the whole program. One with no code stands for the next that has some.
    pub line: u32,
    /// An expression that must be true; empty for always.
    pub condition: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Into,
    Over,
    Out,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    Breakpoint,
    Step,
    /// A breakpoint's condition failed with this message.
    BadCondition(String),
}

#[derive(Clone, Copy)]
struct Step {
    stride: Stride,
    depth: usize,
    callback: u64,
}

#[derive(Default)]
pub struct Debugger {
    /// The code as the editor has it, which may be ahead of what is running.
    source: Arc<Source>,
    breakpoints: Vec<Breakpoint>,
    step: Option<Step>,
    traps: Option<Traps>,
    /// By instruction.
    conditions: BTreeMap<u32, String>,
}

impl Debugger {
    pub fn set_breakpoints(&mut self, source: Arc<Source>, breakpoints: Vec<Breakpoint>) {
        (self.source, self.breakpoints, self.traps) = (source, breakpoints, None);
    }

    pub fn set_stride(&mut self, stride: Option<Stride>, console: &Console) {
        if stride.is_some() != self.step.is_some() {
            self.traps = None;
        }
        let (depth, callback) = (console.vm().depth(), console.vm().calls_made());
        let stride = stride.map(|stride| if console.is_halted() { stride } else { Stride::Into });
        self.step = stride.map(|stride| Step { stride, depth, callback });
    }

    pub fn arm(&mut self, console: &mut Console) {
        if self.breakpoints.is_empty() && self.step.is_none() {
            return console.disarm();
        }
        while !self.traps.as_ref().is_some_and(|traps| console.arm(traps)) {
            self.conditions = if console.loaded_cart().is_none() {
                self.place_breakpoints(console)
            } else {
                BTreeMap::new()
            };
            let is_wanted = |site: Site| {
                self.conditions.contains_key(&site.instruction)
                    || self.step.is_some() && site.kind == SiteKind::Line
            };
            self.traps = Some(console.vm().traps(is_wanted));
        }
    }

    /// In every version of the code that the console still holds.
    fn place_breakpoints(&self, console: &Console) -> BTreeMap<u32, String> {
        type InstructionsByLine = BTreeMap<u32, Vec<u32>>;
        let mut versions: Vec<(Arc<Source>, InstructionsByLine)> = Vec::new();
        for site in console
            .vm()
            .sites()
            .filter(|site| matches!(site.kind, SiteKind::Entry | SiteKind::Line))
        {
            if !versions.last().is_some_and(|(source, _)| Arc::ptr_eq(source, site.source)) {
                versions.push((site.source.clone(), BTreeMap::new()));
            }
            if let Some((_, lines)) = versions.last_mut() {
                lines.entry(site.line).or_default().push(site.instruction);
            }
        }
        let mut conditions = BTreeMap::new();
        for (source, lines) in versions {
            let map = LineMap::between(&self.source, &source);
            for Breakpoint { line, condition } in &self.breakpoints {
                let found = map.find(*line).and_then(|line| lines.range(line..).next());
                conditions.extend(
                    found.into_iter().flat_map(|(_, all)| all).map(|&at| (at, condition.clone())),
                );
            }
        }
        conditions
    }

    /// Whether to stay where a trap has halted the console, and whether that took long to tell.
    pub fn judge(&self, console: &Console) -> (Option<Halt>, bool) {
        let vm = console.vm();
        let has_arrived = |step: Step| match step.stride {
            _ if vm.calls_made() != step.callback => true,
            Stride::Into => true,
            Stride::Over => vm.depth() <= step.depth,
            Stride::Out => vm.depth() < step.depth,
        };
        if self.step.is_some_and(has_arrived) {
            return (Some(Halt::Step), false);
        }
        match vm.trapped_at().and_then(|instruction| self.conditions.get(&instruction)) {
            None => (None, false),
            Some(condition) if condition.trim().is_empty() => (Some(Halt::Breakpoint), false),
            Some(condition) => match console.evaluate(condition, vm.call_stack(1).pop()) {
                Ok(result) => (result.first().is_truthy().then_some(Halt::Breakpoint), true),
                Err(error) => (Some(Halt::BadCondition(error.message)), true),
            },
        }
    }
}
