//! Where a cart's cycles go, by function and by line. Builtins count for the line that calls them.

use super::watcher::Watcher;
use crate::console::Console;
use crate::lang::Place;
use crate::vm::{Site, SiteKind};
use std::collections::{BTreeMap, HashMap};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionCost {
    pub name: String,
    /// The cart that `load` led to, if it is not the open one.
    pub cart: Option<String>,
    pub place: Place,
    /// In its own lines, and together with all that it calls.
    pub own: i64,
    pub total: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineCost {
    pub cart: Option<String>,
    pub place: Place,
    pub cycles: i64,
}

/// The costliest come first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub frames: u64,
    pub cycles: i64,
    pub functions: Vec<FunctionCost>,
    pub lines: Vec<LineCost>,
}

/// A call under way, and the count at which it began.
struct Open {
    function: usize,
    depth: usize,
    since: i64,
}

type Key = (Option<String>, Option<String>, usize, u32);

#[derive(Default)]
pub struct Profiler {
    profile: Profile,
    function_indices: BTreeMap<(Key, String), usize>,
    line_indices: BTreeMap<Key, usize>,
    /// By instruction, its function and line in `profile`.
    sites: HashMap<u32, (usize, usize)>,
    current: Option<(usize, usize)>,
    open: Vec<Open>,
    /// By function, how many of its calls are open: recursion counts once.
    open_counts: Vec<u32>,
    /// The console's own counts when last seen.
    cycles: i64,
    frames: u64,
}

impl Profiler {
    pub fn profile(mut self) -> Profile {
        self.close_calls(|_| true);
        self.profile.functions.sort_by_key(|function| std::cmp::Reverse(function.own));
        self.profile.lines.sort_by_key(|line| std::cmp::Reverse(line.cycles));
        self.profile
    }

    fn settle(&mut self, console: &Console) {
        let spent =
            (console.cycles() - std::mem::replace(&mut self.cycles, console.cycles())).max(0);
        if let Some((function, line)) = self.current {
            self.profile.cycles += spent;
            self.profile.functions[function].own += spent;
            self.profile.lines[line].cycles += spent;
        }
    }

    fn close_calls(&mut self, is_over: impl Fn(&Open) -> bool) {
        while let Some(Open { function, since, .. }) = self.open.pop_if(|call| is_over(call)) {
            self.open_counts[function] -= 1;
            if self.open_counts[function] == 0 {
                self.profile.functions[function].total += self.profile.cycles - since;
            }
        }
    }

    fn enrol(&mut self, console: &Console, instruction: u32) -> Option<(usize, usize)> {
        let (at, cart) =
            (console.vm().locate(instruction)?, console.loaded_cart().map(String::from));
        let key = |place: &Place| (cart.clone(), place.file.clone(), place.tab, place.line);
        let Profile { functions, lines, .. } = &mut self.profile;
        let (name, place) = (at.function.to_owned(), at.source.place_of_line(at.function_line));
        let function =
            *self.function_indices.entry((key(&place), name.clone())).or_insert_with(|| {
                functions.push(FunctionCost { name, cart: cart.clone(), place, own: 0, total: 0 });
                self.open_counts.push(0);
                functions.len() - 1
            });
        let place = at.source.place_of_line(at.line);
        let line = *self.line_indices.entry(key(&place)).or_insert_with(|| {
            lines.push(LineCost { cart: cart.clone(), place, cycles: 0 });
            lines.len() - 1
        });
        self.sites.insert(instruction, (function, line));
        Some((function, line))
    }
}

impl Watcher for Profiler {
    fn wants(site: Site) -> bool {
        site.kind != SiteKind::Call
    }

    fn begin(&mut self, console: &Console) {
        self.close_calls(|_| true);
        self.sites.clear();
        (self.current, self.cycles, self.frames) = (None, console.cycles(), console.frames());
    }

    fn visit(&mut self, console: &mut Console, instruction: u32) {
        self.settle(console);
        self.current =
            self.sites.get(&instruction).copied().or_else(|| self.enrol(console, instruction));
        let (Some((function, _)), depth) = (self.current, console.vm().depth()) else { return };
        self.close_calls(|call| {
            call.depth > depth || call.depth == depth && call.function != function
        });
        if self.open.last().is_none_or(|call| call.depth < depth) {
            self.open.push(Open { function, depth, since: self.profile.cycles });
            self.open_counts[function] += 1;
        }
    }

    fn end_tick(&mut self, console: &Console) {
        self.settle(console);
        self.profile.frames +=
            console.frames() - std::mem::replace(&mut self.frames, console.frames());
    }
}
