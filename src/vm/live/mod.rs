//! Compiling more code into a VM that is already running.

mod definitions;
mod matching;
mod swap;

pub use swap::Swapped;

use super::compile::{Compiler, Role};
use super::inspect::Activation;
use super::{CartError, Stage, Value, Vm};
use crate::cart::p8scii;
use crate::lang::ast::Tree;
use crate::lang::{self, Source};
use std::sync::Arc;

impl Vm {
    /// Compiles a line typed by the author. It sees the cart's top-level locals and, as copies,
    /// those of `call`.
    pub fn load_fragment(
        &mut self,
        source: &Arc<Source>,
        call: Option<Activation>,
    ) -> Result<Value, CartError> {
        let tree = self.parse(source, &[])?;
        let mut names: Vec<_> =
            self.code.changed_builtins.iter().chain(&self.code.top_locals).cloned().collect();
        for (name, value) in call
            .into_iter()
            .flat_map(|call| [self.upvalues(call), self.locals(call)])
            .flatten()
            .collect::<Vec<_>>()
        {
            names.push((p8scii::from_unicode(&name).into(), self.heap.local_slot(value)));
        }
        self.compile(&tree, source, Role::Fragment(names.into_iter().collect()))
    }

    pub(super) fn parse(&self, source: &Source, exports: &[&str]) -> Result<Tree, CartError> {
        if let Some(problem) = source.problems().first() {
            return Err(CartError::before_running(Stage::Include, problem.clone()));
        }
        let parsed = lang::parse(source.bytes(), self.version, exports);
        match parsed.errors.into_iter().next() {
            Some(first) => Err(CartError::before_running(Stage::Syntax, source.locate(first))),
            None => Ok(parsed.tree),
        }
    }

    pub(super) fn compile(
        &mut self,
        tree: &Tree,
        source: &Arc<Source>,
        role: Role,
    ) -> Result<Value, CartError> {
        self.disarm();
        let code = Arc::make_mut(&mut self.code);
        let chunk =
            Compiler::new(tree, Some(source), &mut self.heap, code, self.meter.costs).chunk(role);
        code.prepare();
        chunk.map_err(|diagnostic| {
            CartError::before_running(Stage::Syntax, source.locate(diagnostic))
        })
    }

    /// Has `run` call a function on fuel of its own, in the middle of whatever the cart was doing.
    /// Once it has returned, `end_interruption` puts that back.
    pub fn interrupt(&mut self, function: Value, fuel: i64) -> Interruption {
        let interrupted = Interruption {
            meter: self.meter,
            starting: self.starting,
            is_trapped: std::mem::take(&mut self.is_trapped),
        };
        self.disarm();
        self.call(function, &[]);
        self.meter.fuel = fuel;
        interrupted
    }

    pub fn end_interruption(&mut self, interrupted: Interruption) {
        Interruption { meter: self.meter, starting: self.starting, is_trapped: self.is_trapped } =
            interrupted;
    }
}

pub struct Interruption {
    meter: super::Meter,
    starting: Option<usize>,
    is_trapped: bool,
}
