//! Expressions that give one value.

use super::Compiler;
use crate::cart::Fix;
use crate::lang::Span;
use crate::lang::ast::{BinaryOp, Expr, ExprKind, Link, UnaryOp};
use crate::vm::bytecode::{Op, Origin, Reg};
use crate::vm::value::{Tag, Value};

/// How many operands one `Concat` takes. A longer chain is joined in batches from the left.
const CONCAT_BATCH: usize = 64;

#[derive(Clone, Copy)]
pub enum Operand {
    Register(Reg),
    Constant(Value),
}

/// The two sides of an operator, worked out.
pub struct Operands {
    pub left: Operand,
    pub right: Operand,
    pub origins: [Option<Origin>; 2],
    pub span: Span,
}

/// An expression's value if it is arithmetic on numerals.
pub fn fold(expr: &Expr) -> Option<Fix> {
    match &expr.kind {
        ExprKind::Number(number) => Some(*number),
        ExprKind::Parenthesised(inner) => fold(inner),
        ExprKind::Unary(UnaryOp::Negate, inner) => Some(-fold(inner)?),
        ExprKind::Binary(first, links) => links
            .iter()
            .try_fold(fold(first)?, |left, link| link.op.apply(left, fold(&link.operand)?)),
        _ => None,
    }
}

impl Compiler<'_> {
    pub(super) fn constant(&mut self, expr: &Expr) -> Option<Value> {
        match expr.kind {
            ExprKind::Nil => Some(Value::NIL),
            ExprKind::Boolean(truth) => Some(truth.into()),
            ExprKind::Text(symbol) => Some(self.string(symbol)),
            _ => fold(expr).map(Value::from),
        }
    }

    /// A constant or local costs nothing as an operand. Anything else is worked out into `spare`
    /// or a new temporary.
    pub(super) fn operand(&mut self, expr: &Expr, spare: Option<Reg>) -> Operand {
        if let Some(value) = self.constant(expr) {
            return Operand::Constant(value);
        }
        if let Some(id) = self.own_local(expr) {
            return Operand::Register(self.local_in_register(id, spare));
        }
        let to = spare.unwrap_or_else(|| self.temporary());
        self.expression(expr, to);
        Operand::Register(to)
    }

    pub(super) fn in_register(&mut self, operand: Operand) -> Reg {
        match operand {
            Operand::Register(register) => register,
            Operand::Constant(value) => {
                let to = self.temporary();
                self.emit(Op::Load { to, value });
                to
            }
        }
    }

    pub(super) fn register(&mut self, expr: &Expr, spare: Option<Reg>) -> Reg {
        let operand = self.operand(expr, spare);
        self.in_register(operand)
    }

    /// Works an expression out into a new temporary.
    pub(super) fn push(&mut self, expr: &Expr) -> Reg {
        let to = self.temporary();
        self.expression(expr, to);
        to
    }

    pub(super) fn load(&mut self, value: Value, to: Reg) {
        let is_literal = !value.is(Tag::Number) && !value.is(Tag::Text);
        self.charge(if is_literal { self.costs.literal } else { self.costs.copy });
        self.emit(Op::Load { to, value });
    }

    /// `to` is written last, so the expression may read the variable that lives there.
    pub(super) fn expression(&mut self, expr: &Expr, to: Reg) {
        if let Some(value) = self.constant(expr) {
            return self.load(value, to);
        }
        self.with_temporaries(|this| match &expr.kind {
            ExprKind::Variable(variable) => {
                let place = this.variable(*variable, expr.span, None);
                this.function.offset = expr.span.start;
                this.read(place, to);
            }
            ExprKind::Varargs => this.varargs(to, 1),
            ExprKind::Function(function) => this.closure(function, to),
            ExprKind::Table(fields) => this.table(fields, to),
            ExprKind::Parenthesised(inner) => this.expression(inner, to),
            ExprKind::Unary(op, operand) => this.unary(*op, operand, expr.span, to),
            ExprKind::Binary(first, links) => this.chain(first, links, to),
            ExprKind::Concat(operands) => this.concat(None, operands, expr.span, to),
            ExprKind::And(operands) => this.logic(operands, false, to),
            ExprKind::Or(operands) => this.logic(operands, true, to),
            ExprKind::Path(base, suffixes) => this.path(base, suffixes, to),
            ExprKind::Nil | ExprKind::Boolean(_) | ExprKind::Number(_) | ExprKind::Text(_) => {}
        });
    }

    fn unary(&mut self, op: UnaryOp, operand: &Expr, span: Span, to: Reg) {
        let (work, origin) = (self.scratch(to), self.origin(operand));
        let a = self.register(operand, Some(work));
        let is_test = matches!(op, UnaryOp::Not | UnaryOp::Length);
        self.charge(if is_test { self.costs.test } else { self.costs.add });
        self.emit_at(span, &[origin], unary_op(op, to, a, false));
    }

    fn chain(&mut self, first: &Expr, links: &[Link], to: Reg) {
        let work = self.scratch(to);
        if let Some((op, operands)) = self.last_operands(first, links, work) {
            self.binary(op, operands, to);
        }
    }

    /// Works a chain out as far as its last operator.
    pub(super) fn last_operands(
        &mut self,
        first: &Expr,
        links: &[Link],
        work: Reg,
    ) -> Option<(BinaryOp, Operands)> {
        let free = self.function.free;
        let (link, rest) = links.split_first()?;
        let origins = [self.origin(first), self.origin(&link.operand)];
        let (left, right);
        if self.own_local(first).is_some() {
            // Lua reads a local when the operator runs, after any call on the right.
            right = self.operand(&link.operand, None);
            left = self.operand(first, Some(work));
        } else {
            left = self.operand(first, Some(work));
            right = self.operand(&link.operand, None);
        }
        let (mut op, mut operands) =
            (link.op, Operands { left, right, origins, span: link.op_span });
        for link in rest {
            let folded = operands.left.number().zip(operands.right.number());
            let left = match folded.and_then(|(a, b)| op.apply(a, b)) {
                Some(number) => Operand::Constant(number.into()),
                None => {
                    self.binary(op, operands, work);
                    Operand::Register(work)
                }
            };
            self.function.free = free;
            let origins = [None, self.origin(&link.operand)];
            let right = self.operand(&link.operand, None);
            (op, operands) = (link.op, Operands { left, right, origins, span: link.op_span });
        }
        Some((op, operands))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, operands: Operands, to: Reg) {
        use BinaryOp::*;
        if op.is_comparison() {
            return self.comparison_value(op, operands, to);
        }
        let is_slow = matches!(op, Multiply | Divide | FloorDivide | Modulo | Power);
        self.charge(if is_slow { self.costs.multiply } else { self.costs.add });
        self.arithmetic(op, operands, false, to);
    }

    pub(super) fn arithmetic(&mut self, op: BinaryOp, operands: Operands, lenient: bool, to: Reg) {
        use BinaryOp::*;
        let Operands { left, right, origins, span } = operands;
        let op = match (op, left, right.number(), left.number(), right) {
            (Add, Operand::Register(a), Some(k), ..) => Op::AddK { to, a, k, flipped: false },
            (Subtract, Operand::Register(a), Some(k), ..) => Op::SubtractK { to, a, k },
            (Multiply, Operand::Register(a), Some(k), ..) => {
                Op::MultiplyK { to, a, k, flipped: false }
            }
            (Divide, Operand::Register(a), Some(k), ..) => Op::DivideK { to, a, k },
            (FloorDivide, Operand::Register(a), Some(k), ..) => Op::FloorDivideK { to, a, k },
            (Modulo, Operand::Register(a), Some(k), ..) => Op::ModuloK { to, a, k },
            (BitAnd, Operand::Register(a), Some(k), ..) => Op::BitAndK { to, a, k, lenient },
            (ShiftLeft, Operand::Register(a), Some(k), ..) => Op::ShiftLeftK { to, a, k, lenient },
            (ShiftRight, Operand::Register(a), Some(k), ..) => {
                Op::ShiftRightK { to, a, k, lenient }
            }
            (Add, .., Some(k), Operand::Register(a)) => Op::AddK { to, a, k, flipped: true },
            (Subtract, .., Some(k), Operand::Register(a)) => Op::SubtractFromK { to, a, k },
            (Multiply, .., Some(k), Operand::Register(a)) => {
                Op::MultiplyK { to, a, k, flipped: true }
            }
            _ => {
                let (a, b) = (self.in_register(left), self.in_register(right));
                match op {
                    Add => Op::Add { to, a, b },
                    Subtract => Op::Subtract { to, a, b },
                    Multiply => Op::Multiply { to, a, b },
                    Divide => Op::Divide { to, a, b },
                    FloorDivide => Op::FloorDivide { to, a, b },
                    Modulo => Op::Modulo { to, a, b },
                    BitAnd => Op::BitAnd { to, a, b, lenient },
                    BitOr => Op::BitOr { to, a, b, lenient },
                    _ => Op::Binary { to, a, b, op, lenient },
                }
            }
        };
        self.emit_at(span, &origins, op);
    }

    /// `started` is the origin of a first operand that is already in the register on top.
    pub(super) fn concat(
        &mut self,
        started: Option<Option<Origin>>,
        operands: &[Expr],
        span: Span,
        to: Reg,
    ) {
        let mut origins = Vec::from_iter(started);
        let first =
            if started.is_some() { self.function.free as Reg - 1 } else { self.scratch(to) };
        self.charge(self.costs.concat);
        for (index, operand) in operands.iter().enumerate() {
            let at = if origins.is_empty() { first } else { self.temporary() };
            self.expression(operand, at);
            origins.push(self.origin(operand));
            let is_last = index + 1 == operands.len();
            if is_last || origins.len() == CONCAT_BATCH {
                let (to, count) = (if is_last { to } else { first }, origins.len() as u8);
                self.emit_at(span, &origins, Op::Concat { to, first, count });
                self.function.free = usize::from(first) + 1;
                origins = vec![None];
            }
        }
    }
}

pub fn unary_op(op: UnaryOp, to: Reg, a: Reg, lenient: bool) -> Op {
    match op {
        UnaryOp::Negate => Op::Negate { to, a },
        UnaryOp::Not => Op::Not { to, a },
        UnaryOp::Length => Op::Length { to, a },
        UnaryOp::Peek => Op::Peek { to, a, lenient },
        UnaryOp::BitNot | UnaryOp::Peek2 | UnaryOp::Peek4 => Op::Unary { to, a, op, lenient },
    }
}

impl Operand {
    pub fn number(self) -> Option<Fix> {
        match self {
            Operand::Constant(value) => value.as_number(),
            Operand::Register(_) => None,
        }
    }
}
