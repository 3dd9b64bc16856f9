//! Shorter forms of statements, and the removal of those that nothing would miss.

use super::expressions::{self, is_inert, truth};
use super::facts::{Facts, Slot};
use super::visit::{Visitor, contains, is_open, makes_call, take, within_expr, within_statement};
use crate::cart::Fix;
use crate::lang::ast::*;

pub fn simplify(tree: &mut Tree, facts: &Facts) {
    Simplifier { facts }.block(&mut tree.main.body);
}

struct Simplifier<'a> {
    facts: &'a Facts,
}

const NOTHING: StatementKind = StatementKind::Do(Vec::new());

impl Visitor for Simplifier<'_> {
    fn function(&mut self, function: &mut Function) {
        self.block(&mut function.body);
        function
            .body
            .pop_if(|last| matches!(&last.kind, StatementKind::Return(it) if it.is_empty()));
        if !function.has_varargs {
            self.drop_last_unused(&mut function.parameters, 0);
        }
    }

    fn block(&mut self, block: &mut Block) {
        for mut statement in std::mem::take(block) {
            self.statement(&mut statement);
            match statement.kind {
                StatementKind::Do(body) if !body.iter().any(needs_own_block) => block.extend(body),
                _ => block.push(statement),
            }
        }
    }

    fn statement(&mut self, statement: &mut Statement) {
        // A call that stands alone must stay a call.
        match &mut statement.kind {
            StatementKind::Call(call) => within_expr(self, call),
            _ => within_statement(self, statement),
        }
        if let Some(kind) = self.shorter(&mut statement.kind) {
            statement.kind = kind;
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        within_expr(self, expr);
        expressions::simplify(expr, self.facts);
    }

    fn target(&mut self, target: &mut Expr) {
        within_expr(self, target);
    }
}

fn needs_own_block(statement: &Statement) -> bool {
    use StatementKind::*;
    matches!(statement.kind, Local(..) | LocalFunction(..) | Label(_) | Return(_))
}

impl Simplifier<'_> {
    fn shorter(&self, kind: &mut StatementKind) -> Option<StatementKind> {
        use StatementKind::*;
        match kind {
            Local(locals, values) => self.local(locals, values),
            LocalFunction(local, _) if self.facts.is_needless(*local) => Some(NOTHING),
            Assign(targets, values) => self.assignment(targets, values),
            If(branches, otherwise) => conditional(branches, otherwise),
            While(condition, _) if truth(condition) == Some(false) => Some(NOTHING),
            NumericFor(_, values, _) => {
                if let [_, _, Expr { kind: ExprKind::Number(Fix::ONE), .. }] = values[..] {
                    values.pop();
                }
                None
            }
            GenericFor(locals, ..) => {
                self.drop_last_unused(locals, 1);
                None
            }
            _ => None,
        }
    }

    fn drop_last_unused(&self, locals: &mut Vec<LocalId>, fewest: usize) {
        while locals.len() > fewest && locals.pop_if(|last| self.facts.is_needless(*last)).is_some()
        {
        }
    }

    fn local(&self, locals: &mut Vec<LocalId>, values: &mut Vec<Expr>) -> Option<StatementKind> {
        self.drop_last_unused(locals, values.len());
        drop_pairs(locals, values, |&local| self.facts.is_needless(local));
        while let [.., Expr { kind: ExprKind::Nil, .. }] = values[..]
            && !values.iter().rev().nth(1).is_some_and(is_open)
        {
            values.pop();
        }
        match (&locals[..], &mut values[..]) {
            ([], []) => Some(NOTHING),
            (&[local], [call]) if call.is_call() && self.facts.is_needless(local) => {
                Some(StatementKind::Call(take(call)))
            }
            // Its scope grows, which only a variable that can be renamed can bear.
            (&[local], [Expr { kind: ExprKind::Function(function), .. }])
                if !self.facts.is_pinned(local.0 as Slot) =>
            {
                Some(StatementKind::LocalFunction(local, std::mem::take(function)))
            }
            _ => None,
        }
    }

    fn assignment(&self, targets: &mut Vec<Expr>, values: &mut Vec<Expr>) -> Option<StatementKind> {
        let is_unread =
            |it: &Expr| self.facts.slot_of(it).is_some_and(|it| self.facts.is_unread(it));
        drop_pairs(targets, values, is_unread);
        match (&mut targets[..], &mut values[..]) {
            ([], []) => Some(NOTHING),
            ([target], [call]) if call.is_call() && is_unread(target) => {
                Some(StatementKind::Call(take(call)))
            }
            ([target], [value]) => self.compound(target, value),
            _ => None,
        }
    }

    /// `a=a+b` is `a+=b`.
    fn compound(&self, target: &mut Expr, value: &mut Expr) -> Option<StatementKind> {
        // A call could change what the target is, or holds, at another point in the two forms.
        if contains(value, makes_call) && self.facts.slot_of(target).is_none() {
            return None;
        }
        let (op, operand) = match &mut value.kind {
            ExprKind::Binary(first, links) if self.is_same(target, first) => match &mut links[..] {
                [link] if !link.op.is_comparison() => (link.op, take(&mut link.operand)),
                _ => return None,
            },
            ExprKind::Concat(operands) if self.is_same(target, operands.first()?) => {
                operands.remove(0);
                (
                    BinaryOp::Concat,
                    if operands.len() == 1 { operands.remove(0) } else { take(value) },
                )
            }
            _ => return None,
        };
        Some(StatementKind::Compound(take(target), op, operand))
    }

    /// Whether two call-free expressions name one place.
    fn is_same(&self, a: &Expr, b: &Expr) -> bool {
        use ExprKind::*;
        match (&a.kind, &b.kind) {
            (Variable(a), Variable(b)) => self.facts.slot(*a) == self.facts.slot(*b),
            (Number(a), Number(b)) => a == b,
            (Text(a), Text(b)) => a == b,
            (Path(a, a_keys), Path(b, b_keys)) => {
                let is_same_key = |(a, b): (&Suffix, &Suffix)| matches!((&a.kind, &b.kind), (SuffixKind::Index(a), SuffixKind::Index(b)) if self.is_same(a, b));
                (a_keys.len() == 1 || !self.facts.has_metatables)
                    && a_keys.len() == b_keys.len()
                    && self.is_same(a, b)
                    && a_keys.iter().zip(b_keys).all(is_same_key)
            }
            _ => false,
        }
    }
}

/// Removes each unwanted target that has an inert value of its own.
fn drop_pairs<T>(targets: &mut Vec<T>, values: &mut Vec<Expr>, is_unwanted: impl Fn(&T) -> bool) {
    if targets.len() == values.len() {
        let pairs = targets.drain(..).zip(values.drain(..));
        let kept =
            pairs.filter(|(target, value)| !(is_unwanted(target) && is_inert(value))).unzip();
        (*targets, *values) = kept;
    }
}

fn conditional(
    branches: &mut Vec<(Expr, Block)>,
    otherwise: &mut Option<Block>,
) -> Option<StatementKind> {
    branches.retain(|(condition, _)| truth(condition) != Some(false));
    if let Some(always) = branches.iter().position(|(condition, _)| truth(condition).is_some()) {
        *otherwise = branches.drain(always..).next().map(|(_, body)| body);
    }
    otherwise.take_if(|body| body.is_empty());
    if let Some([Statement { kind: StatementKind::If(inner, last), .. }]) = otherwise.as_deref_mut()
    {
        branches.append(inner);
        *otherwise = last.take();
    }
    if otherwise.is_none() {
        while branches.pop_if(|(condition, body)| body.is_empty() && is_inert(condition)).is_some()
        {
        }
        branches.last_mut().into_iter().for_each(join_conditions);
    }
    branches.is_empty().then(|| StatementKind::Do(otherwise.take().unwrap_or_default()))
}

/// `if a then if b then` is `if a and b then`, unless that takes brackets.
fn join_conditions((condition, body): &mut (Expr, Block)) {
    let [Statement { kind: StatementKind::If(inner, None), .. }] = &mut body[..] else { return };
    let [(second, inner_body)] = &mut inner[..] else { return };
    if [&*condition, second].iter().all(|it| !matches!(it.kind, ExprKind::Or(_))) {
        condition.kind = ExprKind::And(vec![take(condition), take(second)]);
        *body = std::mem::take(inner_body);
    }
}
