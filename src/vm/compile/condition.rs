//! Comparisons, `and`, `or` and `not`: expressions that turn into jumps.

use super::Compiler;
use super::emit::Label;
use super::expression::{Operand, Operands};
use crate::lang::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use crate::vm::bytecode::{Op, Reg};
use crate::vm::value::Value;

impl Compiler<'_> {
    /// Jumps to `label` if the expression's truth is `when`.
    pub(super) fn branch(&mut self, expr: &Expr, when: bool, label: Label) {
        if let Some(value) = self.constant(expr) {
            if value.is_truthy() == when {
                self.jump(label);
            }
            return;
        }
        self.with_temporaries(|this| match &expr.kind {
            ExprKind::Parenthesised(inner) => this.branch(inner, when, label),
            ExprKind::Unary(UnaryOp::Not, inner) => this.branch(inner, !when, label),
            ExprKind::And(operands) => this.branch_logic(operands, false, when, label),
            ExprKind::Or(operands) => this.branch_logic(operands, true, when, label),
            ExprKind::Binary(first, links)
                if links.last().is_some_and(|l| l.op.is_comparison()) =>
            {
                let work = this.temporary();
                if let Some((op, operands)) = this.last_operands(first, links, work) {
                    this.compare(op, operands, when, label);
                }
            }
            _ => {
                let a = this.register(expr, None);
                this.test(a, when, label);
            }
        });
    }

    fn test(&mut self, a: Reg, when: bool, label: Label) {
        self.charge(self.costs.test);
        self.emit(Op::IfTruthy { a, when, jump: label.jump() });
    }

    /// An operand whose truth is `decisive` settles the whole chain.
    fn branch_logic(&mut self, operands: &[Expr], decisive: bool, when: bool, label: Label) {
        let Some((last, before)) = operands.split_last() else { return };
        let end = self.label();
        for operand in before {
            self.branch(operand, decisive, if decisive == when { label } else { end });
        }
        self.branch(last, when, label);
        self.place(end);
    }

    /// The value of an `or` chain if `decisive`, else of an `and` chain.
    pub(super) fn logic(&mut self, operands: &[Expr], decisive: bool, to: Reg) {
        let Some((last, before)) = operands.split_last() else { return };
        let (work, end) = (self.scratch(to), self.label());
        for mut operand in before {
            let next = self.label();
            // In `a and b or c` a false `a` is never the value, so it is only tested.
            if let (true, ExprKind::And(parts)) = (decisive, &operand.kind)
                && let Some((value, tests)) = parts.split_last()
            {
                tests.iter().for_each(|test| self.branch(test, false, next));
                operand = value;
            }
            self.expression(operand, work);
            match self.constant(operand) {
                Some(value) if value.is_truthy() == decisive => self.jump(end),
                _ => self.test(work, decisive, end),
            }
            self.place(next);
        }
        self.expression(last, work);
        self.place(end);
        self.copy(to, work);
    }

    pub(super) fn comparison_value(&mut self, op: BinaryOp, operands: Operands, to: Reg) {
        let (holds, end) = (self.label(), self.label());
        self.compare(op, operands, true, holds);
        self.load(Value::FALSE, to);
        self.emit(Op::Jump { jump: end.jump() });
        self.place(holds);
        self.load(Value::TRUE, to);
        self.place(end);
    }

    fn compare(&mut self, op: BinaryOp, operands: Operands, when: bool, label: Label) {
        use BinaryOp::*;
        let Operands { mut left, mut right, span, .. } = operands;
        let (mut op, jump) = (op, label.jump());
        let when = when != (op == NotEqual);
        // `a > b` is `b < a`, to a metamethod too.
        if let Operand::Constant(_) = left {
            (left, right) = (right, left);
            op = match op {
                Less => Greater,
                Greater => Less,
                LessOrEqual => GreaterOrEqual,
                GreaterOrEqual => LessOrEqual,
                _ => op,
            };
        }
        let a = self.in_register(left);
        let op = match (op, right, right.number()) {
            (Equal | NotEqual, Operand::Constant(k), _) => {
                Op::IfEqualK { a, when, tag: k.tag(), payload: k.payload(), jump }
            }
            (Less, _, Some(k)) => Op::IfLessK { a, when, k, jump },
            (LessOrEqual, _, Some(k)) => Op::IfLessOrEqualK { a, when, k, jump },
            (Greater, _, Some(k)) => Op::IfGreaterK { a, when, k, jump },
            (GreaterOrEqual, _, Some(k)) => Op::IfGreaterOrEqualK { a, when, k, jump },
            _ => match (op, self.in_register(right)) {
                (Less, b) => Op::IfLess { a, b, when, jump },
                (LessOrEqual, b) => Op::IfLessOrEqual { a, b, when, jump },
                (Greater, b) => Op::IfLess { a: b, b: a, when, jump },
                (GreaterOrEqual, b) => Op::IfLessOrEqual { a: b, b: a, when, jump },
                (_, b) => Op::IfEqual { a, b, when, jump },
            },
        };
        self.charge(self.costs.test);
        self.emit_at(span, &[], op);
    }
}
