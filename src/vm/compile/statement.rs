//! Statements and loops.

use super::Compiler;
use super::emit::Label;
use super::expression::{Operand, Operands, fold};
use super::variable::{Home, Place};
use crate::cart::Fix;
use crate::lang::Span;
use crate::lang::ast::*;
use crate::vm::bytecode::{Op, Reg};

impl Compiler<'_> {
    /// The locals that they declare stay in scope.
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.function.offset = statement.span.start;
            self.function.first_temporary = self.function.free;
            self.note_start(statement);
            match &statement.kind {
                StatementKind::Local(locals, values) => self.local(locals, values),
                StatementKind::LocalFunction(id, function) => self.local_function(*id, function),
                _ => self.with_temporaries(|this| this.statement(statement)),
            }
        }
        self.function.first_temporary = self.function.free;
    }

    /// Defining a function is no place to stop: its line stands for the function's calls.
    fn note_start(&mut self, statement: &Statement) {
        let is_passed_over = match &statement.kind {
            StatementKind::Assign(_, values) => {
                matches!(values[..], [Expr { kind: ExprKind::Function(_), .. }])
            }
            kind => matches!(
                kind,
                StatementKind::LocalFunction(..)
                    | StatementKind::Label(_)
                    | StatementKind::Do(_)
                    | StatementKind::Repeat(..)
            ),
        };
        if !is_passed_over {
            self.function.statements.push((self.function.length() as u32, statement.span.start));
        }
    }

    fn block(&mut self, statements: &[Statement]) {
        self.with_temporaries(|this| this.statements(statements));
    }

    fn statement(&mut self, Statement { kind, span }: &Statement) {
        match kind {
            StatementKind::Assign(targets, values) => match (&targets[..], &values[..]) {
                ([target], [value]) => self.assign(target, value),
                _ => self.assign_several(targets, values),
            },
            StatementKind::Compound(target, op, value) => self.compound(target, *op, value),
            StatementKind::Call(call) => self.call_statement(call),
            StatementKind::Do(body) => self.block(body),
            StatementKind::If(branches, otherwise) => {
                self.conditional(branches, otherwise.as_deref())
            }
            StatementKind::While(condition, body) => self.in_loop(|this, exit| {
                let top = this.label_here();
                this.branch(condition, false, exit);
                this.block(body);
                this.jump(top);
            }),
            StatementKind::Repeat(body, condition) => self.in_loop(|this, exit| {
                let top = this.label_here();
                this.statements(body);
                this.branch(condition, true, exit);
                // PICO-8's test jumps back itself.
                this.charge(-this.costs.test);
                this.jump(top);
            }),
            StatementKind::NumericFor(id, range, body) => self.numeric_for(*id, range, body, *span),
            StatementKind::GenericFor(ids, values, body) => {
                self.generic_for(ids, values, body, *span)
            }
            StatementKind::Return(values) => self.return_values(values),
            StatementKind::Break => {
                if let Some(&exit) = self.function.loop_exits.last() {
                    self.jump(exit);
                }
            }
            StatementKind::Goto(index) => {
                let label = self.named_label(self.tree.goto_targets[*index]);
                self.jump(label);
            }
            StatementKind::Label(id) => {
                let label = self.named_label(*id);
                self.place(label);
            }
            StatementKind::Local(..) | StatementKind::LocalFunction(..) => {}
        }
    }

    fn local(&mut self, locals: &[LocalId], values: &[Expr]) {
        let first = self.fixed_list(values, locals.len());
        let mut in_registers = false;
        for (&id, register) in locals.iter().zip(first..=Reg::MAX) {
            in_registers |= self.declare(id, register);
        }
        if !in_registers {
            self.function.free = first.into();
        }
    }

    fn local_function(&mut self, id: LocalId, function: &Function) {
        self.uncharged(|this| this.local(&[id], &[]));
        self.with_temporaries(|this| {
            let (home, from) = (this.home(id), this.temporary());
            this.closure(function, from);
            this.write(Place::Variable { home, is_own: true }, from);
        });
    }

    fn assign(&mut self, target: &Expr, value: &Expr) {
        match self.target(target) {
            Place::Variable { home: Home::Register(to), .. } => self.expression(value, to),
            place @ Place::Variable { is_own: true, .. } => {
                let from = self.push(value);
                self.write(place, from);
            }
            place => {
                let from = self.register(value, None);
                self.write(place, from);
            }
        }
    }

    fn assign_several(&mut self, targets: &[Expr], values: &[Expr]) {
        let sets_locals = targets.iter().any(|target| self.own_local(target).is_some());
        let places: Vec<Place> =
            targets.iter().map(|t| self.lasting_target(t, sets_locals)).collect();
        let first = self.fixed_list(values, places.len());
        for (index, &place) in places.iter().enumerate().rev() {
            let is_moved =
                matches!(place, Place::Variable { is_own: true, .. }) && index + 1 < places.len();
            self.charge(if is_moved { self.costs.copy } else { 0 });
            self.write(place, first.wrapping_add(index as Reg));
        }
    }

    /// A target whose table and key survive the other assignments of its statement.
    fn lasting_target(&mut self, target: &Expr, sets_locals: bool) -> Place {
        let free = self.function.free;
        let mut place = self.target(target);
        let Place::Entry { table, key, .. } = &mut place else { return place };
        let mut registers = vec![table];
        if let Operand::Register(key) = key {
            registers.push(key);
        }
        if registers.iter().all(|register| usize::from(**register) < free) {
            self.function.free = free;
        }
        for register in registers.into_iter().filter(|at| sets_locals && usize::from(**at) < free) {
            let copy = self.temporary();
            self.copy(copy, std::mem::replace(register, copy));
        }
        place
    }

    fn compound(&mut self, target: &Expr, op: BinaryOp, value: &Expr) {
        let (place, origin) = (self.target(target), self.origin(target));
        let span = Span { start: target.span.end, end: value.span.start };
        let at = match place {
            Place::Variable { home: Home::Register(at), .. } if op != BinaryOp::Concat => at,
            _ => self.temporary(),
        };
        if op == BinaryOp::Concat {
            self.read(place, at);
            self.concat(Some(origin), std::slice::from_ref(value), span, at);
        } else {
            let right;
            if let Place::Variable { is_own: true, .. } = place {
                right = self.operand(value, None);
                self.uncharged(|this| this.read(place, at));
            } else {
                self.read(place, at);
                right = self.operand(value, None);
            }
            let origins = [origin, self.origin(value)];
            self.binary(op, Operands { left: Operand::Register(at), right, origins, span }, at);
        }
        self.write(place, at);
    }

    fn conditional(&mut self, branches: &[(Expr, Block)], otherwise: Option<&[Statement]>) {
        let end = self.label();
        for (index, (condition, body)) in branches.iter().enumerate() {
            let next = self.label();
            self.branch(condition, false, next);
            self.block(body);
            if otherwise.is_some() || index + 1 < branches.len() {
                self.jump(end);
            }
            self.place(next);
        }
        self.block(otherwise.unwrap_or_default());
        self.place(end);
    }

    fn in_loop(&mut self, compile: impl FnOnce(&mut Self, Label)) {
        let exit = self.label();
        self.function.loop_exits.push(exit);
        compile(self, exit);
        self.function.loop_exits.pop();
        self.place(exit);
    }

    fn numeric_for(&mut self, id: LocalId, range: &[Expr], body: &[Statement], span: Span) {
        let at = self.function.free as Reg;
        range.iter().for_each(|value| _ = self.push(value));
        if range.len() == 2 {
            let step = self.temporary();
            self.load(Fix::ONE.into(), step);
        }
        let goes_up = range.get(2).is_none_or(|step| fold(step) > Some(Fix::ZERO));
        self.in_loop(|this, exit| {
            this.charge(this.costs.structure + this.costs.pass);
            this.emit_at(span, &[], Op::ForStart { at, jump: exit.jump() });
            let (jump, variable) = (this.label_here().jump(), this.temporary());
            this.declare(id, variable);
            this.block(body);
            this.charge(this.costs.pass);
            let floor = 0;
            let op = if goes_up {
                Op::ForUp { at, jump, floor }
            } else {
                Op::ForAny { at, jump, floor }
            };
            this.emit_at(span, &[], op);
        });
    }

    fn generic_for(&mut self, ids: &[LocalId], values: &[Expr], body: &[Statement], span: Span) {
        let at = self.iterator(values);
        let _cursor = self.temporary();
        self.in_loop(|this, _| {
            let step = this.label();
            this.jump(step);
            let jump = this.label_here().jump();
            // The iterator is called in the variables' registers, which takes three.
            this.with_temporaries(|this| (0..3).for_each(|_| _ = this.temporary()));
            for &id in ids {
                let variable = this.temporary();
                this.declare(id, variable);
            }
            this.block(body);
            this.place(step);
            this.charge(this.costs.call + this.costs.pass);
            this.emit_at(span, &[], Op::Iterate { at, count: ids.len() as u8, jump, floor: 0 });
        });
    }
}
