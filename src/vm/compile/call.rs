//! Paths, calls, and lists of values whose last may give several.

use super::Compiler;
use super::expression::{Operands, unary_op};
use super::variable::Home;
use crate::lang::Span;
use crate::lang::ast::*;
use crate::vm::bytecode::{OPEN, Op, Origin, Reg};
use crate::vm::value::Tag;

/// A builtin that has an instruction of its own and gives exactly one value.
#[derive(Clone, Copy)]
enum Inline {
    Floor,
    Sine,
    Cosine,
    Min,
    Max,
    Mid,
    Unary(UnaryOp),
    Binary(BinaryOp),
}

/// How a call ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Results(u8),
    Tail,
}

/// A call's function, or object and method, with the arguments still to come.
struct CallSite<'a> {
    base: &'a Expr,
    before: &'a [Suffix],
    call: &'a Suffix,
}

fn call_site(expr: &Expr) -> Option<CallSite<'_>> {
    let ExprKind::Path(base, suffixes) = &expr.kind else { return None };
    let (call, before) = suffixes.split_last()?;
    expr.is_call().then_some(CallSite { base, before, call })
}

impl Compiler<'_> {
    /// The name of the builtin that `callee` is sure to be.
    fn builtin_name(&self, callee: &Expr) -> Option<&[u8]> {
        let ExprKind::Variable(Variable::Local(id)) = callee.kind else { return None };
        let local = self.tree.local(id);
        let name = self.tree.text(local.name);
        (local.kind == LocalKind::Predeclared && !local.assigned && !self.bound.contains_key(name))
            .then_some(name)
    }

    fn inline(&self, callee: &Expr, arguments: &[Expr]) -> Option<Inline> {
        let inline = match (self.builtin_name(callee)?, arguments) {
            (b"flr", [_]) => Inline::Floor,
            (b"sin", [_]) => Inline::Sine,
            (b"cos", [_]) => Inline::Cosine,
            (b"min", [_, _]) => Inline::Min,
            (b"max", [_, _]) => Inline::Max,
            (b"mid", [_, _, _]) => Inline::Mid,
            (b"bnot", [_]) => Inline::Unary(UnaryOp::BitNot),
            (b"peek", [address]) if !self.is_open(address) => Inline::Unary(UnaryOp::Peek),
            (b"peek2", [address]) if !self.is_open(address) => Inline::Unary(UnaryOp::Peek2),
            (b"peek4", [address]) if !self.is_open(address) => Inline::Unary(UnaryOp::Peek4),
            (b"band", [_, _]) => Inline::Binary(BinaryOp::BitAnd),
            (b"bor", [_, _]) => Inline::Binary(BinaryOp::BitOr),
            (b"bxor", [_, _]) => Inline::Binary(BinaryOp::BitXor),
            (b"shl", [_, _]) => Inline::Binary(BinaryOp::ShiftLeft),
            (b"shr", [_, _]) => Inline::Binary(BinaryOp::ShiftRight),
            (b"lshr", [_, _]) => Inline::Binary(BinaryOp::ShiftRightLogical),
            _ => return None,
        };
        Some(inline)
    }

    /// Whether an expression may give other than one value.
    pub(super) fn is_open(&self, expr: &Expr) -> bool {
        match call_site(expr) {
            Some(CallSite {
                base,
                before: [],
                call: Suffix { kind: SuffixKind::Call(arguments), .. },
            }) => self.inline(base, arguments).is_none(),
            Some(_) => true,
            None => matches!(expr.kind, ExprKind::Varargs),
        }
    }

    /// Charges for a builtin's call in full, but leaves arguments where they are.
    fn inline_arguments<const N: usize>(
        &mut self,
        callee: &Expr,
        arguments: &[Expr],
    ) -> [super::expression::Operand; N] {
        let is_own = self.own_local(callee).is_some();
        self.charge(self.costs.call + if is_own { self.costs.copy } else { self.costs.access });
        std::array::from_fn(|index| {
            let argument = &arguments[index];
            let is_in_place =
                self.own_local(argument).is_some() || self.constant(argument).is_some();
            self.charge(if is_in_place { self.costs.copy } else { 0 });
            self.operand(argument, None)
        })
    }

    fn inline_registers<const N: usize>(&mut self, callee: &Expr, arguments: &[Expr]) -> [Reg; N] {
        self.inline_arguments::<N>(callee, arguments).map(|operand| self.in_register(operand))
    }

    fn inline_call(&mut self, inline: Inline, callee: &Expr, arguments: &[Expr], to: Reg) {
        let op = match (inline, arguments.len()) {
            (Inline::Binary(op), _) => {
                let [left, right] = self.inline_arguments(callee, arguments);
                let operands = Operands { left, right, origins: [None; 2], span: callee.span };
                return self.arithmetic(op, operands, true, to);
            }
            (_, 1) => match (inline, self.inline_registers(callee, arguments)) {
                (Inline::Unary(op), [a]) => unary_op(op, to, a, true),
                (Inline::Sine, [a]) => Op::Sine { to, a },
                (Inline::Cosine, [a]) => Op::Cosine { to, a },
                (_, [a]) => Op::Floor { to, a },
            },
            (_, 2) => match (inline, self.inline_registers(callee, arguments)) {
                (Inline::Min, [a, b]) => Op::Min { to, a, b },
                (_, [a, b]) => Op::Max { to, a, b },
            },
            _ => {
                let [a, b, c] = self.inline_registers(callee, arguments);
                Op::Mid { to, a, b, c }
            }
        };
        self.emit(op);
    }

    pub(super) fn call_statement(&mut self, expr: &Expr) {
        if let Some(CallSite { base, before: [], call }) = call_site(expr)
            && let SuffixKind::Call(arguments) = &call.kind
            && matches!(&arguments[..], [_, last] if !self.is_open(last))
            && let Some(name @ (b"poke" | b"add")) = self.builtin_name(base)
        {
            let is_poke = name == b"poke";
            let [a, from] = self.inline_registers(base, arguments);
            let op =
                if is_poke { Op::Poke { address: a, from } } else { Op::Append { table: a, from } };
            return self.emit_at(call.span, &[], op);
        }
        self.results(expr, 0);
    }

    pub(super) fn path(&mut self, base: &Expr, suffixes: &[Suffix], to: Reg) {
        let Some((last, before)) = suffixes.split_last() else { return };
        let work = self.scratch(to);
        match &last.kind {
            SuffixKind::Index(key) => {
                let (table, origin) = self.path_prefix(base, before, work);
                let place = self.entry(table, origin, key, last.span);
                self.read(place, to);
            }
            SuffixKind::Call(arguments)
                if before.is_empty()
                    && let Some(inline) = self.inline(base, arguments) =>
            {
                self.inline_call(inline, base, arguments, to);
            }
            _ => {
                self.call(CallSite { base, before, call: last }, work, Ending::Results(1));
                self.copy(to, work);
            }
        }
    }

    /// Works out the start of a path, using `work`, the register on top.
    pub(super) fn path_prefix(
        &mut self,
        base: &Expr,
        suffixes: &[Suffix],
        work: Reg,
    ) -> (Reg, Option<Origin>) {
        let mut origin = self.origin(base);
        let mut at = match base.kind {
            ExprKind::Variable(Variable::Local(id)) => self.local_in_register(id, Some(work)),
            _ => {
                self.expression(base, work);
                work
            }
        };
        for suffix in suffixes {
            self.with_temporaries(|this| match &suffix.kind {
                SuffixKind::Index(key) => {
                    let place = this.entry(at, origin, key, suffix.span);
                    this.read(place, work);
                }
                _ => this.call_value(at, origin, suffix, work, Ending::Results(1)),
            });
            (at, origin) = (work, self.suffix_origin(suffix));
        }
        (at, origin)
    }

    /// `at` is the register on top, where the function and then its results go.
    fn call(&mut self, site: CallSite, at: Reg, ending: Ending) {
        let CallSite { base, before, call } = site;
        if let ([], SuffixKind::Call(arguments)) = (before, &call.kind) {
            if let ExprKind::Variable(Variable::Local(id)) = base.kind
                && let (Home::Constant(callee), Ending::Results(results)) = (self.home(id), ending)
                && callee.is(Tag::Native)
            {
                let is_own = self.own_local(base).is_some();
                self.charge(if is_own { self.costs.copy } else { self.costs.access });
                let args = self.open_list(arguments, at);
                self.charge(self.costs.call);
                let (native, spent) = (callee.payload(), self.function.spent);
                return self.emit_at(
                    call.span,
                    &[],
                    Op::CallNative { at, args, results, native, spent },
                );
            }
            self.expression(base, at);
            let origin = self.origin(base);
            return self.call_value(at, origin, call, at, ending);
        }
        let (callee, origin) = self.path_prefix(base, before, at);
        self.call_value(callee, origin, call, at, ending);
    }

    fn call_value(
        &mut self,
        callee: Reg,
        mut origin: Option<Origin>,
        call: &Suffix,
        at: Reg,
        ending: Ending,
    ) {
        let arguments = match &call.kind {
            SuffixKind::Method(name, arguments) => {
                let key = self.string(*name);
                self.temporary();
                self.charge(self.costs.access);
                self.emit_at(call.span, &[origin], Op::GetMethod { to: at, table: callee, key });
                origin = Some(Origin { kind: "method", name: key });
                &arguments[..]
            }
            SuffixKind::Call(arguments) => {
                self.copy(at, callee);
                arguments
            }
            SuffixKind::Index(_) => &[],
        };
        let args = self.open_list(arguments, at);
        self.emit_call(at, args, ending, origin, call.span);
    }

    fn emit_call(&mut self, at: Reg, args: u8, ending: Ending, origin: Option<Origin>, span: Span) {
        self.charge(self.costs.call);
        let spent = self.function.spent;
        let op = match ending {
            Ending::Results(results) => Op::Call { at, args, results, spent },
            Ending::Tail => Op::TailCall { at, args, spent },
        };
        self.emit_at(span, &[origin], op);
    }

    /// Pushes values, and returns how many registers then lie above `below`, or `OPEN`.
    fn open_list(&mut self, values: &[Expr], below: Reg) -> u8 {
        for (index, value) in values.iter().enumerate() {
            if index + 1 == values.len() && self.is_open(value) {
                self.results(value, OPEN);
                return OPEN;
            }
            self.push(value);
        }
        (self.function.free - 1).saturating_sub(below.into()) as u8
    }

    /// Pushes `count` values of an expression, padded with nil. `OPEN` takes no register.
    pub(super) fn results(&mut self, expr: &Expr, count: u8) {
        self.with_temporaries(|this| {
            let at = this.temporary();
            match call_site(expr) {
                Some(site) => this.call(site, at, Ending::Results(count)),
                None => this.varargs(at, count),
            }
        });
        if count != OPEN {
            (0..count).for_each(|_| _ = self.temporary());
        }
    }

    pub(super) fn varargs(&mut self, to: Reg, count: u8) {
        self.charge(self.costs.structure);
        self.emit(Op::Varargs { to, count });
    }

    /// Pushes exactly `count` values and returns the first one's register.
    pub(super) fn fixed_list(&mut self, values: &[Expr], count: usize) -> Reg {
        let first = self.function.free;
        for (index, value) in values.iter().enumerate() {
            if index + 1 == values.len() && count > index + 1 && self.is_open(value) {
                self.results(value, (count - index).min(usize::from(OPEN) - 1) as u8);
            } else {
                self.push(value);
            }
        }
        let missing = (first + count).saturating_sub(self.function.free);
        self.charge(if missing > 0 { self.costs.literal } else { 0 });
        for _ in 0..missing {
            let to = self.temporary();
            self.emit(Op::Load { to, value: Default::default() });
        }
        self.function.free = self.function.free.min(first + count);
        first as Reg
    }

    /// Pushes the iterator, state and control of a `for ... in`.
    pub(super) fn iterator(&mut self, values: &[Expr]) -> Reg {
        if let [value] = values
            && let Some(CallSite { base, before: [], call }) = call_site(value)
            && let ExprKind::Variable(Variable::Free { name, .. }) = base.kind
            && let (b"all", SuffixKind::Call(arguments)) = (self.tree.text(name), &call.kind)
            && let [list] = &arguments[..]
            && !self.is_open(list)
        {
            let (at, ready, origin) = (self.push(base), self.label(), self.origin(base));
            self.push(list);
            self.charge(self.costs.call);
            self.emit(Op::AllStart { at, jump: ready.jump() });
            self.emit_call(at, 1, Ending::Results(3), origin, call.span);
            self.temporary();
            self.place(ready);
            return at;
        }
        self.fixed_list(values, 3)
    }

    pub(super) fn return_values(&mut self, values: &[Expr]) {
        let first = self.function.free as Reg;
        let count = match values {
            [value] if !self.is_open(value) => {
                let from = self.register(value, None);
                self.charge(self.costs.structure);
                return self.emit(Op::ReturnOne { from, spent: self.function.spent });
            }
            [value] if let Some(site) = call_site(value) => {
                let at = self.temporary();
                self.call(site, at, Ending::Tail);
                OPEN
            }
            _ => self.open_list(values, first - 1),
        };
        self.charge(self.costs.structure);
        self.emit(Op::Return { first, count, spent: self.function.spent });
    }
}
