//! One function's instructions, registers and labels.

use super::Compiler;
use crate::lang::ast::{LabelId, LocalId};
use crate::lang::{Diagnostic, Span};
use crate::vm::bytecode::{Code, Jump, LocalName, Note, Op, Origin, Reg};
use std::collections::HashMap;

/// Leaves room for the few registers that an instruction uses beyond those that it names.
const REGISTER_LIMIT: usize = 250;

#[derive(Clone, Copy)]
pub struct Label(usize);

impl Label {
    /// A jump holds its label until the function is finished.
    pub fn jump(self) -> Jump {
        Jump { target: self.0 as u32, cost: 0 }
    }
}

#[derive(Default)]
pub struct Builder {
    ops: Vec<Op>,
    notes: Vec<Note>,
    origins: Vec<((u32, u8), Origin)>,
    /// Each label's instruction and running cost, once it is placed.
    labels: Vec<Option<(u32, i32)>>,
    named_labels: HashMap<LabelId, Label>,
    pub loop_exits: Vec<Label>,
    pub upvalues: Vec<LocalId>,
    upvalue_indices: HashMap<LocalId, u32>,
    /// For tools: where statements begin, the locals with those still in scope, inner functions.
    pub statements: Vec<(u32, u32)>,
    pub locals: Vec<LocalName>,
    pub in_scope: Vec<usize>,
    pub inner: Vec<u32>,
    pub depth: usize,
    pub has_varargs: bool,
    pub spent: i32,
    /// Where the next instruction comes from.
    pub offset: u32,
    /// The first register that is free, and the first that holds no variable.
    pub free: usize,
    pub first_temporary: usize,
    pub most_registers: usize,
}

impl Builder {
    pub fn new(depth: usize) -> Builder {
        Builder { depth, free: 1, first_temporary: 1, most_registers: 1, ..Builder::default() }
    }

    pub fn length(&self) -> usize {
        self.ops.len()
    }

    pub fn upvalue(&mut self, id: LocalId) -> u32 {
        *self.upvalue_indices.entry(id).or_insert_with(|| {
            self.upvalues.push(id);
            self.upvalues.len() as u32 - 1
        })
    }

    pub fn append_to(mut self, code: &mut Code) {
        let entry = code.ops.len() as u32;
        for (op, note) in self.ops.iter_mut().zip(&self.notes) {
            let Some((jump, floor)) = op.jump_mut() else { continue };
            let (pc, spent) = self.labels[jump.target as usize].unwrap_or_default();
            *jump = Jump { target: entry + pc, cost: note.spent - spent };
            if let Some(floor) = floor {
                *floor = spent;
            }
        }
        code.ops.extend(self.ops);
        code.notes.extend(self.notes);
        let moved = |((pc, operand), origin)| ((entry + pc, operand), origin);
        code.origins.extend(self.origins.into_iter().map(moved));
    }
}

impl Compiler<'_> {
    pub(super) fn emit(&mut self, op: Op) {
        let function = &mut self.function;
        function.ops.push(op);
        function.notes.push(Note { offset: function.offset, spent: function.spent });
    }

    /// Emits an instruction that can fail, with what an error should say about its operands.
    pub(super) fn emit_at(&mut self, span: Span, origins: &[Option<Origin>], op: Op) {
        let function = &mut self.function;
        let pc = function.ops.len() as u32;
        for (operand, origin) in (0..=u8::MAX).zip(origins) {
            function.origins.extend(origin.map(|origin| ((pc, operand), origin)));
        }
        function.offset = span.start;
        self.emit(op);
    }

    pub(super) fn charge(&mut self, cycles: i32) {
        self.function.spent += cycles;
    }

    /// For straight code that PICO-8 would not need.
    pub(super) fn uncharged<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let spent = self.function.spent;
        let result = compile(self);
        self.function.spent = spent;
        result
    }

    pub(super) fn label(&mut self) -> Label {
        self.function.labels.push(None);
        Label(self.function.labels.len() - 1)
    }

    pub(super) fn named_label(&mut self, id: LabelId) -> Label {
        let fresh = self.label();
        *self.function.named_labels.entry(id).or_insert(fresh)
    }

    pub(super) fn place(&mut self, label: Label) {
        let function = &mut self.function;
        function.labels[label.0] = Some((function.ops.len() as u32, function.spent));
    }

    pub(super) fn label_here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    pub(super) fn jump(&mut self, label: Label) {
        if self.function.labels[label.0].is_some() {
            self.charge(self.costs.pass);
            self.emit(Op::Loop { jump: label.jump(), floor: 0 });
        } else {
            self.charge(self.costs.test);
            self.emit(Op::Jump { jump: label.jump() });
        }
    }

    pub(super) fn temporary(&mut self) -> Reg {
        let function = &mut self.function;
        if function.free >= REGISTER_LIMIT {
            let span = Span { start: function.offset, end: function.offset };
            let message = "function or expression too complex; use fewer locals or values".into();
            self.error.get_or_insert(Diagnostic { span, message });
            return REGISTER_LIMIT as Reg - 1;
        }
        function.free += 1;
        function.most_registers = function.most_registers.max(function.free);
        function.free as Reg - 1
    }

    /// A register for the steps towards `to`, with all above it free: `to` itself, unless it
    /// holds a variable that those steps may still read.
    pub(super) fn scratch(&mut self, to: Reg) -> Reg {
        let Builder { first_temporary, free, .. } = self.function;
        let is_on_top = usize::from(to) >= first_temporary && usize::from(to) + 1 == free;
        if is_on_top { to } else { self.temporary() }
    }

    /// Frees the registers that `compile` takes, and ends the scope of its locals.
    pub(super) fn with_temporaries<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let Builder { first_temporary, free, .. } = self.function;
        let outer_locals = self.function.in_scope.len();
        let result = compile(self);
        let Builder { in_scope, locals, ops, .. } = &mut self.function;
        in_scope.drain(outer_locals..).for_each(|index| locals[index].alive.end = ops.len() as u32);
        (self.function.first_temporary, self.function.free) = (first_temporary, free);
        result
    }

    pub(super) fn copy(&mut self, to: Reg, from: Reg) {
        if to != from {
            self.emit(Op::Move { to, from });
        }
    }
}
