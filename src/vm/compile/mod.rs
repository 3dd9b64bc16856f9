//! Syntax tree to bytecode.

mod call;
mod condition;
mod emit;
mod expression;
mod statement;
mod table;
mod variable;

use super::bytecode::{Capture, Code, Description, Op, Prototype};
use super::costs::Costs;
use super::heap::{Heap, size};
use super::value::Value;
use crate::cart::p8scii;
use crate::lang::ast::{Function, LocalId, Symbol, Tree};
use crate::lang::{Diagnostic, Source};
use emit::Builder;
use std::sync::Arc;
use variable::Home;

pub struct Compiler<'a> {
    tree: &'a Tree,
    /// `None` for the builtins written in Lua, which bind globals as they compile.
    source: Option<&'a Arc<Source>>,
    heap: &'a mut Heap,
    code: &'a mut Code,
    costs: Costs,
    /// By symbol, its string once the code has needed it.
    strings: Vec<Option<Value>>,
    /// By local, where the function that declares it keeps it.
    homes: Vec<Option<Home>>,
    /// The function being compiled, and those around it.
    function: Builder,
    outer: Vec<Builder>,
    error: Option<Diagnostic>,
}

impl<'a> Compiler<'a> {
    pub fn new(
        tree: &'a Tree,
        source: Option<&'a Arc<Source>>,
        heap: &'a mut Heap,
        code: &'a mut Code,
        costs: Costs,
    ) -> Self {
        let (strings, homes) = (vec![None; tree.symbols.len()], vec![None; tree.locals.len()]);
        let (function, outer) = Default::default();
        Compiler { tree, source, heap, code, costs, strings, homes, function, outer, error: None }
    }

    /// Compiles the whole tree to a closure that runs it. If that reaches the end of the code, it
    /// returns a marker and the `exports` function.
    pub fn chunk(mut self) -> Result<Value, Diagnostic> {
        let tree = self.tree;
        self.function = Builder::new(0);
        self.function.has_varargs = true;
        self.statements(&tree.main.body);
        let (first, exports) = (self.temporary(), self.temporary());
        self.emit(Op::Load { to: first, value: Value::MARKER });
        self.closure(&tree.exports, exports);
        self.emit(Op::Return { first, count: 2, spent: self.function.spent });
        let prototype = self.finish(&tree.main, "the top level".into(), Vec::new());
        let closure = self.heap.new_closure(prototype, self.heap.items.len());
        self.error.map_or(Ok(closure), Err)
    }

    /// Compiles a function that uses no outer local to a closure.
    pub fn lone_function(mut self, function: &Function) -> Value {
        let prototype = self.prototype(function);
        self.heap.new_closure(prototype, self.heap.items.len())
    }

    fn closure(&mut self, function: &Function, to: u8) {
        let prototype = self.prototype(function);
        self.charge(self.costs.structure);
        self.emit(Op::Closure { to, prototype });
    }

    fn prototype(&mut self, function: &Function) -> u32 {
        let inner = Builder::new(self.function.depth + 1);
        self.outer.push(std::mem::replace(&mut self.function, inner));
        self.function.has_varargs = function.has_varargs;
        self.function.offset = function.span.start;
        for &parameter in &function.parameters {
            let register = self.temporary();
            self.declare(parameter, register);
        }
        self.statements(&function.body);
        self.function.offset = function.span.end.saturating_sub(1);
        self.return_values(&[]);

        let upvalues = std::mem::take(&mut self.function.upvalues);
        let mut outer = self.outer.pop().unwrap_or_default();
        let capture = |&id: &LocalId| match self.homes[id.0 as usize] {
            Some(Home::Register(at) | Home::Cell(at))
                if self.tree.local(id).depth == outer.depth =>
            {
                Capture::Register(at)
            }
            _ => Capture::Upvalue(outer.upvalue(id)),
        };
        let captures = upvalues.iter().map(capture).collect();
        let name = function.name.zip(self.source);
        let name = name.map(|(name, source)| p8scii::to_unicode(name.of(source.bytes())));
        let prototype = self.finish(function, name.unwrap_or("a function".into()), captures);
        self.function = outer;
        prototype
    }

    /// Moves the function being compiled into the code.
    fn finish(&mut self, function: &Function, name: String, captures: Vec<Capture>) -> u32 {
        let builder = std::mem::take(&mut self.function);
        let bytes = builder.length() * size::INSTRUCTION;
        self.heap.code_size += bytes;
        self.heap.account(bytes);
        self.code.prototypes.push(Prototype {
            entry: self.code.ops.len() as u32,
            parameters: function.parameters.len() as u8,
            has_varargs: builder.has_varargs,
            registers: builder.most_registers as u8,
        });
        self.code.descriptions.push(Description { captures, name, source: self.source.cloned() });
        builder.append_to(self.code);
        self.code.prototypes.len() as u32 - 1
    }

    fn string(&mut self, symbol: Symbol) -> Value {
        let known = &mut self.strings[symbol.0 as usize];
        *known.get_or_insert_with(|| self.heap.constant(self.tree.text(symbol)))
    }
}
