//! Stopping before chosen instructions. A trap takes an instruction's place in a copy of the code,
//! so a run without any pays nothing, and a run with them counts the same cycles.

use super::Vm;
use super::bytecode::{Code, Op};
use super::compile::TOP_LEVEL;
use crate::lang::Source;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// A function's first instruction, on the line of its heading.
    Entry,
    /// The first of a function's statements on a line.
    Line,
    Call,
    /// Where a function goes on after a call.
    AfterCall,
}

/// An instruction of the cart's at which a tool may want to stop.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub kind: SiteKind,
    pub instruction: u32,
    /// The version of the code that it is in, and its line there.
    pub source: &'a Arc<Source>,
    pub line: u32,
}

/// Good for every VM that runs the same compiled code.
#[derive(Clone)]
pub struct Traps {
    code: Arc<Code>,
    runnable: Arc<[Op]>,
}

impl Vm {
    /// Version by version. The function that finds the callbacks has no name, and no sites.
    pub fn sites(&self) -> impl Iterator<Item = Site<'_>> {
        let code = &*self.code;
        let functions =
            code.prototypes.iter().zip(&code.descriptions).filter(|(_, it)| !it.name.is_empty());
        let functions = functions
            .filter_map(|(prototype, it)| Some((prototype.entry, it, it.source.as_ref()?)));
        functions.flat_map(move |(entry, function, source)| {
            let site = move |kind, instruction, offset| Site {
                kind,
                instruction,
                source,
                line: source.line_at(offset),
            };
            let heading = (function.name != TOP_LEVEL)
                .then(|| site(SiteKind::Entry, entry, function.span.start));
            let mut last_line = None;
            let statements = function
                .statements
                .iter()
                .map(move |&(index, offset)| site(SiteKind::Line, entry + index, offset));
            let is_call = |&pc: &u32| {
                matches!(
                    code.ops[pc as usize],
                    Op::Call { .. } | Op::CallNative { .. } | Op::TailCall { .. }
                )
            };
            let calls = (entry..entry + function.length).filter(is_call).flat_map(move |pc| {
                let offset = code.notes[pc as usize].offset;
                [site(SiteKind::Call, pc, offset), site(SiteKind::AfterCall, pc + 1, offset)]
            });
            heading
                .into_iter()
                .chain(statements.filter(move |it| last_line.replace(it.line) != Some(it.line)))
                .chain(calls)
        })
    }

    pub fn traps(&self, mut is_wanted: impl FnMut(Site) -> bool) -> Traps {
        let mut runnable = self.code.runnable.clone();
        self.sites()
            .filter(|&site| is_wanted(site))
            .for_each(|site| runnable[site.instruction as usize] = Op::Trap);
        Traps { code: self.code.clone(), runnable: runnable.into() }
    }

    /// False if the traps were made for other code, which a restart or a change of code brings.
    #[must_use]
    pub fn arm(&mut self, traps: &Traps) -> bool {
        let fits = Arc::ptr_eq(&self.code, &traps.code);
        self.armed = fits.then(|| traps.runnable.clone());
        fits
    }

    pub fn disarm(&mut self) {
        self.armed = None;
    }

    /// The instruction that `run` stopped before, and will go on with.
    pub fn trapped_at(&self) -> Option<u32> {
        self.is_trapped.then(|| self.position.pc - 1)
    }

    /// The cycles that the meter has counted for a trapped instruction ahead of running it.
    pub fn cycles_ahead(&self) -> i64 {
        let Some(pc) = self.trapped_at() else { return 0 };
        let is_first = self.code.prototypes[self.code.function_index(pc)].entry == pc;
        let before = if is_first { 0 } else { self.code.notes[pc as usize - 1].spent };
        (self.position.spent - before).into()
    }

    /// How many calls the machine has made into the cart.
    pub fn calls_made(&self) -> u64 {
        self.calls_made
    }

    /// How many calls are under way, across coroutines.
    pub fn depth(&self) -> usize {
        self.frames.len() + self.resumers().map(|thread| thread.frames.len()).sum::<usize>()
    }

    /// The version of the code that an instruction is in, its line, and its function's name and line.
    pub fn locate(&self, instruction: u32) -> Option<Location<'_>> {
        let function = self.code.function_at(instruction);
        let source = function.source.as_ref()?;
        let entry = self.code.prototypes[self.code.function_index(instruction)].entry;
        // A statement's first instruction may stand for something on a later line.
        let started =
            function.statements.partition_point(|&(index, _)| entry + index <= instruction);
        let offset = match function.statements[..started].last() {
            Some(&(index, offset)) if entry + index == instruction => offset,
            _ => self.code.notes[instruction as usize].offset,
        };
        let (line, function_line) = (source.line_at(offset), source.line_at(function.span.start));
        Some(Location { source, line, function: &function.name, function_line, entry })
    }
}

#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub source: &'a Arc<Source>,
    pub line: u32,
    pub function: &'a str,
    pub function_line: u32,
    /// Tells one function from another.
    pub entry: u32,
}
