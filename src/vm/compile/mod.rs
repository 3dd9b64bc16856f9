//! Syntax tree to bytecode.

mod call;
mod condition;
mod emit;
mod expression;
mod statement;
mod table;
mod variable;

use super::bytecode::{Capture, Code, Description, Op, Prototype, Storage};
use super::costs::Costs;
use super::heap::{Heap, Slot, size};
use super::value::Value;
use crate::cart::p8scii;
use crate::lang::ast::{Function, LocalId, Statement, Symbol, Tree};
use crate::lang::{Diagnostic, Source};
use emit::Builder;
use std::collections::BTreeMap;
use std::sync::Arc;
use variable::Home;

pub const TOP_LEVEL: &str = "the top level";

type Name = Box<[u8]>;

/// What a chunk is to the VM that it is compiled into.
pub enum Role {
    Cart,
    /// Changed code for a running cart, with whether each top-level statement is to run.
    Replacement(Vec<bool>),
    /// A few words from the author, in which these names stand for slots.
    Fragment(BTreeMap<Name, Slot>),
}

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
    /// Names that are not looked up in the globals, since they have slots already.
    bound: BTreeMap<Name, Slot>,
    /// The slots of the top-level locals of the code being replaced, last first.
    earlier_locals: BTreeMap<Name, Vec<Slot>>,
    top_locals: Vec<(Name, Slot)>,
    changed_builtins: Vec<(Name, Slot)>,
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
        let (function, outer, error, bound, earlier_locals, top_locals, changed_builtins) =
            Default::default();
        Compiler {
            tree,
            source,
            heap,
            code,
            costs,
            strings,
            homes,
            function,
            outer,
            error,
            bound,
            earlier_locals,
            top_locals,
            changed_builtins,
        }
    }

    /// Compiles the whole tree to a closure that runs it. If that reaches the end of the code, it
    /// returns a marker and the `exports` function.
    pub fn chunk(mut self, mut role: Role) -> Result<Value, Diagnostic> {
        let tree = self.tree;
        self.function = Builder::new(0);
        self.function.has_varargs = true;
        match &mut role {
            Role::Cart => self.statements(&tree.main.body),
            Role::Replacement(runs) => self.chosen_statements(&tree.main.body, runs),
            Role::Fragment(names) => {
                self.bound = std::mem::take(names);
                self.statements(&tree.main.body);
            }
        }
        let (first, exports) = (self.temporary(), self.temporary());
        self.emit(Op::Load { to: first, value: Value::MARKER });
        self.closure(&tree.exports, exports);
        self.emit(Op::Return { first, count: 2, spent: self.function.spent });
        let prototype = self.finish(&tree.main, TOP_LEVEL.into(), Vec::new(), Vec::new());
        if !matches!(role, Role::Fragment(_)) {
            self.code.top_level = prototype;
            (self.code.top_locals, self.code.changed_builtins) =
                (self.top_locals, self.changed_builtins);
        }
        let closure = self.heap.new_closure(prototype, self.heap.items.len());
        self.error.map_or(Ok(closure), Err)
    }

    /// The others are compiled too, for the functions in them, and jumped over.
    fn chosen_statements(&mut self, statements: &[Statement], runs: &[bool]) {
        self.bound = self.code.changed_builtins.iter().cloned().collect();
        for (name, slot) in self.code.top_locals.iter().rev() {
            self.earlier_locals.entry(name.clone()).or_default().push(*slot);
        }
        for (statement, &runs) in statements.chunks(1).zip(runs) {
            let past = self.label();
            if !runs {
                self.jump(past);
            }
            self.statements(statement);
            self.place(past);
        }
    }

    /// Compiles a function that uses no outer local to a closure.
    pub fn lone_function(mut self, function: &Function) -> Value {
        let prototype = self.prototype(function);
        self.heap.new_closure(prototype, self.heap.items.len())
    }

    fn closure(&mut self, function: &Function, to: u8) {
        let prototype = self.prototype(function);
        self.function.inner.push(prototype);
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
        let describe = |&id: &LocalId| {
            let is_cell = matches!(self.homes[id.0 as usize], Some(Home::Cell(_)));
            (
                self.tree.text(self.tree.local(id).name).into(),
                if is_cell { Storage::Cell } else { Storage::Value },
            )
        };
        let upvalues = upvalues.iter().map(describe).collect();
        let name = function.name.zip(self.source);
        let name = name.map(|(name, source)| p8scii::to_unicode(name.of(source.bytes())));
        let prototype =
            self.finish(function, name.unwrap_or("a function".into()), captures, upvalues);
        self.function = outer;
        prototype
    }

    /// Moves the function being compiled into the code.
    fn finish(
        &mut self,
        function: &Function,
        name: String,
        captures: Vec<Capture>,
        upvalues: Vec<(Name, Storage)>,
    ) -> u32 {
        let mut builder = std::mem::take(&mut self.function);
        let bytes = builder.length() * size::INSTRUCTION;
        self.heap.code_size += bytes;
        self.heap.account(bytes);
        self.code.prototypes.push(Prototype {
            entry: self.code.ops.len() as u32,
            parameters: function.parameters.len() as u8,
            has_varargs: builder.has_varargs,
            registers: builder.most_registers as u8,
        });
        self.code.descriptions.push(Arc::new(Description {
            captures,
            name,
            upvalues,
            source: self.source.cloned(),
            span: function.span,
            length: builder.length() as u32,
            statements: std::mem::take(&mut builder.statements),
            locals: std::mem::take(&mut builder.locals),
            inner: std::mem::take(&mut builder.inner),
        }));
        builder.append_to(self.code);
        self.code.prototypes.len() as u32 - 1
    }

    fn string(&mut self, symbol: Symbol) -> Value {
        let known = &mut self.strings[symbol.0 as usize];
        *known.get_or_insert_with(|| self.heap.constant(self.tree.text(symbol)))
    }
}
