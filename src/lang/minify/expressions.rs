//! Shorter forms of an expression whose parts have been simplified already.

use super::facts::{Constant, Facts};
use super::visit::{is_open, take};
use crate::cart::Fix;
use crate::lang::LOCAL_BUILTINS;
use crate::lang::ast::{BinaryOp, Expr, ExprKind, Link, SuffixKind, UnaryOp, Variable};

pub fn simplify(expr: &mut Expr, facts: &Facts) {
    if let Some(kind) = shorter(expr, facts) {
        expr.kind = kind;
    }
}

fn shorter(expr: &mut Expr, facts: &Facts) -> Option<ExprKind> {
    use ExprKind::*;
    match &mut expr.kind {
        Variable(variable) => Some(match facts.constant(facts.slot(*variable))? {
            Constant::Boolean(value) => Boolean(value),
            Constant::Number(value) => Number(value),
            Constant::Text(value) => Text(value),
        }),
        // The printer puts back those that precedence needs.
        Parenthesised(inner) if !is_open(inner) => Some(take(inner).kind),
        Unary(op, operand) => unary(*op, operand),
        Binary(first, links) => {
            fold(first, links);
            links.is_empty().then(|| single(take(first)))
        }
        And(operands) => logical(operands, true),
        Or(operands) => logical(operands, false),
        Path(base, suffixes) if is_flr(base, facts) => match &mut suffixes[..] {
            [suffix] => floored_quotient(&mut suffix.kind),
            _ => None,
        },
        _ => None,
    }
}

/// An operand as a whole expression, where it must still give one value.
fn single(operand: Expr) -> ExprKind {
    if is_open(&operand) { ExprKind::Parenthesised(Box::new(operand)) } else { operand.kind }
}

fn unary(op: UnaryOp, operand: &mut Expr) -> Option<ExprKind> {
    if let (UnaryOp::Not, Some(is_true)) = (op, truth(operand)) {
        return Some(ExprKind::Boolean(!is_true));
    }
    match (op, &mut operand.kind) {
        (UnaryOp::Negate, ExprKind::Number(value)) => Some(ExprKind::Number(-*value)),
        (UnaryOp::BitNot, ExprKind::Number(value)) => Some(ExprKind::Number(Fix(!value.0))),
        (UnaryOp::Not, ExprKind::Binary(_, links)) => {
            let last = &mut links.last_mut()?.op;
            *last = match last {
                BinaryOp::Equal => BinaryOp::NotEqual,
                BinaryOp::NotEqual => BinaryOp::Equal,
                _ => return None,
            };
            Some(take(operand).kind)
        }
        _ => None,
    }
}

fn fold(first: &mut Expr, links: &mut Vec<Link>) {
    let ExprKind::Number(left) = &mut first.kind else { return };
    let mut apply = |link: &&Link| {
        let ExprKind::Number(right) = link.operand.kind else { return false };
        // PICO-8 may round a power of a fraction otherwise.
        let is_exact = link.op != BinaryOp::Power
            || (*left, right) == (left.floor(), right.floor()) && right >= Fix::ZERO;
        link.op.apply(*left, right).filter(|_| is_exact).map(|value| *left = value).is_some()
    };
    let folded = links.iter().take_while(&mut apply).count();
    links.drain(..folded);
}

/// `passes` is the truth of an operand that lets evaluation go on to the next.
fn logical(operands: &mut Vec<Expr>, passes: bool) -> Option<ExprKind> {
    if let Some(last) = operands.iter().position(|operand| truth(operand) == Some(!passes)) {
        operands.truncate(last + 1);
    }
    let last = operands.pop()?;
    operands.retain(|operand| truth(operand).is_none());
    if operands.is_empty() {
        return Some(single(last));
    }
    operands.push(last);
    None
}

pub fn truth(expr: &Expr) -> Option<bool> {
    match expr.kind {
        ExprKind::Nil => Some(false),
        ExprKind::Boolean(value) => Some(value),
        ExprKind::Number(_) | ExprKind::Text(_) => Some(true),
        _ => None,
    }
}

fn is_flr(expr: &Expr, facts: &Facts) -> bool {
    let ExprKind::Variable(Variable::Local(id)) = expr.kind else { return false };
    // The builtins are declared straight after `_ENV`.
    let builtin = (id.0 as usize).checked_sub(1).and_then(|index| LOCAL_BUILTINS.get(index));
    builtin == Some(&"flr") && !facts.is_written(id.0 as usize) && !facts.has_metatables
}

/// `flr(a/b)` is `a\b`.
fn floored_quotient(call: &mut SuffixKind) -> Option<ExprKind> {
    let SuffixKind::Call(arguments) = call else { return None };
    let [quotient] = &mut arguments[..] else { return None };
    let ExprKind::Binary(_, links) = &mut quotient.kind else { return None };
    links.last_mut().filter(|last| last.op == BinaryOp::Divide)?.op = BinaryOp::FloorDivide;
    Some(take(quotient).kind)
}

/// Whether evaluating it can neither fail nor be noticed.
pub fn is_inert(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Table(fields) => fields.iter().all(|field| {
            field.key.as_ref().is_none_or(|key| truth(key) == Some(true)) && is_inert(&field.value)
        }),
        ExprKind::Variable(Variable::Free { env, .. }) => env.0 == 0,
        ExprKind::Variable(_) | ExprKind::Function(_) => true,
        _ => truth(expr).is_some(),
    }
}
