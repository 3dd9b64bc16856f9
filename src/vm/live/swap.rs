//! Gives a running game changed code and leaves it its state.

use super::definitions::{self, Version};
use super::matching::{Matches, text_of};
use crate::cart::p8scii;
use crate::lang::ast::Tree;
use crate::lang::{Problem, Source, Span};
use crate::vm::bytecode::Storage;
use crate::vm::compile::Role;
use crate::vm::heap::Closure;
use crate::vm::{CartError, Tag, Value, Vm};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What a change of code did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Swapped {
    /// The names of the functions that differ, without those that only hold one that does.
    pub functions: Vec<String>,
    /// How many top-level statements were run.
    pub definitions: usize,
    pub left_out: Vec<Problem>,
}

impl Vm {
    /// Every closure of the cart's takes on its function's new code. The function that is given
    /// back runs the new and changed definitions. After an error, do not go on with this VM.
    pub fn swap(
        &mut self,
        source: &Arc<Source>,
        exports: &[&str],
    ) -> Result<(Value, Swapped), CartError> {
        let old_top = self.code.top_level;
        let old_source =
            self.code.descriptions[old_top as usize].source.clone().unwrap_or_default();
        let (old_tree, tree) = (self.parse(&old_source, exports)?, self.parse(source, exports)?);
        let (runs, left_out) = definitions::choose(
            &self.version_of(&old_source, &old_tree),
            &self.version_of(source, &tree),
        );
        let mut swapped = Swapped {
            definitions: runs.iter().filter(|&&runs| runs).count(),
            left_out,
            ..Swapped::default()
        };

        // Only live closures may be looked into.
        self.collect();
        let closures = self.heap.closures.indices_in_use();
        let definitions = self.compile(&tree, source, Role::Replacement(runs))?;
        let mut matches = Matches::default();
        matches.add_inner(&self.code, [old_top, self.code.top_level]);
        let changed = self.changed_among(&matches);
        swapped.functions =
            changed.iter().map(|&new| self.code.descriptions[new as usize].name.clone()).collect();
        let mut reasons: BTreeMap<u32, String> = BTreeMap::new();
        for &new in &matches.unclear {
            reasons.insert(
                new,
                "cannot be told from its neighbours, so closures made earlier keep their old code"
                    .into(),
            );
        }

        Arc::make_mut(&mut self.code).successors.extend(matches.pairs);
        for running in self.detach_running_closures() {
            if let Some(new) = self.latest(running).filter(|new| changed.contains(new)) {
                reasons.insert(
                    new,
                    "is in the middle of a call, which goes on with the old code".into(),
                );
            }
        }
        for index in closures {
            if let Some(new) = self.latest(self.heap.closures[index].prototype)
                && let Err(name) = self.rebuild(Value::new(Tag::Closure, index), new)
            {
                reasons.insert(
                    new,
                    format!(
                        "now needs the local '{name}', which closures made earlier do not share"
                    ),
                );
            }
        }
        swapped.left_out.extend(reasons.into_iter().map(|(new, reason)| {
            let function = &self.code.descriptions[new as usize];
            Problem {
                place: source.place(function.span.start),
                message: format!("{} {reason}", function.name),
            }
        }));
        Ok((definitions, swapped))
    }

    /// A version's functions are found by compiling it aside, which visits each exactly once.
    fn version_of<'a>(&self, source: &'a Arc<Source>, tree: &'a Tree) -> Version<'a> {
        let mut aside = Vm::new(std::iter::empty(), self.meter.costs, self.version);
        _ = aside.compile(tree, source, Role::Cart);
        let inner = &aside.code.descriptions[aside.code.top_level as usize].inner;
        let mut functions: Vec<Span> =
            inner.iter().map(|&it| aside.code.descriptions[it as usize].span).collect();
        functions.sort_by_key(|span| span.start);
        Version { source, tree, functions }
    }

    fn changed_among(&self, matches: &Matches) -> BTreeSet<u32> {
        let differs =
            |&&(old, new): &&(u32, u32)| text_of(&self.code, old) != text_of(&self.code, new);
        let changed: BTreeSet<u32> =
            matches.pairs.iter().filter(differs).map(|&(_, new)| new).collect();
        let is_innermost = |new: &u32| {
            !self.code.descriptions[*new as usize].inner.iter().any(|it| changed.contains(it))
        };
        changed.iter().copied().filter(is_innermost).collect()
    }

    /// What has since taken a function's place, if anything has.
    fn latest(&self, prototype: u32) -> Option<u32> {
        std::iter::successors(Some(prototype), |old| self.code.successors.get(old).copied())
            .skip(1)
            .last()
    }

    /// Gives each call under way a closure of its own, so that it keeps the upvalues that its
    /// instructions expect. Returns their prototypes.
    fn detach_running_closures(&mut self) -> BTreeSet<u32> {
        let (mut running, mut copies) = (BTreeSet::new(), BTreeMap::new());
        self.parked(|heap, _| {
            for thread in heap.threads.indices_in_use() {
                let mut stack = std::mem::take(&mut heap.threads[thread].stack);
                let bases: BTreeSet<u32> =
                    heap.threads[thread].frames.iter().map(|frame| frame.caller.base).collect();
                for base in bases {
                    let Some(function) =
                        stack.get_mut(base as usize).filter(|it| it.is(Tag::Closure))
                    else {
                        continue;
                    };
                    let closure = heap.closures[function.payload()];
                    running.insert(closure.prototype);
                    *function = *copies
                        .entry(function.payload())
                        .or_insert_with(|| Value::new(Tag::Closure, heap.closures.add(closure)));
                }
                heap.threads[thread].stack = stack;
            }
        });
        running
    }

    /// Fails with the name of an upvalue that the closure cannot supply.
    fn rebuild(&mut self, closure: Value, new: u32) -> Result<(), String> {
        let old = &self.code.descriptions[self.heap.closures[closure.payload()].prototype as usize]
            .upvalues;
        let supply = |(name, storage): &(Box<[u8]>, Storage)| {
            let index = old.iter().position(|(old, _)| old == name);
            match index
                .map(|index| (self.heap.upvalue(closure, index as u32), old[index].1, storage))
            {
                Some((cell, Storage::Cell, Storage::Value)) => Ok(self.heap.cells[cell.payload()]),
                Some((value, was, is)) if was == *is => Ok(value),
                _ => Err(p8scii::to_unicode(name)),
            }
        };
        let upvalues: Vec<Value> = self.code.descriptions[new as usize]
            .upvalues
            .iter()
            .map(supply)
            .collect::<Result<_, _>>()?;
        let (start, upvalue_count) = (self.heap.items.len() as u32, upvalues.len() as u32);
        self.heap.items.extend(upvalues);
        self.heap.closures[closure.payload()] =
            Closure { prototype: new, upvalues: start, upvalue_count };
        Ok(())
    }
}
