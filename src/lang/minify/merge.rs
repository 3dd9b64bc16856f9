//! `a=1 b=2` as `a,b=1,2`, which is a token less.

use super::expressions::is_inert;
use super::facts::{Facts, Slot};
use super::visit::{Visitor, contains, is_open, makes_call};
use crate::lang::ast::*;

/// Each value takes a register, of which a function has about 250.
const MOST_TARGETS: usize = 24;

pub fn assignments(main: &mut Function, facts: &Facts) {
    Merger { facts }.function(main);
}

struct Merger<'a> {
    facts: &'a Facts,
}

impl Visitor for Merger<'_> {
    fn block(&mut self, block: &mut Block) {
        block.iter_mut().for_each(|statement| self.statement(statement));
        block.dedup_by(|next, first| self.absorb(&mut first.kind, &mut next.kind));
    }
}

impl Merger<'_> {
    /// Moves `next` into `first` if that changes nothing, and says whether it did.
    fn absorb(&self, first: &mut StatementKind, next: &mut StatementKind) -> bool {
        use StatementKind::{Assign, Local};
        match (first, next) {
            (Local(locals, values), Local(more_locals, more_values)) => {
                let slots: Vec<Slot> = locals.iter().map(|local| local.0 as Slot).collect();
                let lines_up = match more_values.is_empty() {
                    true => values.len() <= locals.len() && !values.last().is_some_and(is_open),
                    false => values.len() == locals.len(),
                };
                // One of them may be `_ENV`.
                lines_up
                    && !slots.iter().any(|&slot| self.facts.is_pinned(slot))
                    && !self.mentions(more_values, &slots)
                    && append((locals, values), (more_locals, more_values))
            }
            (Assign(targets, values), Assign(more_targets, more_values)) => {
                let (Some(slots), Some(_)) =
                    (self.plain(targets, values), self.plain(more_targets, more_values))
                else {
                    return false;
                };
                more_values.iter_mut().all(|value| self.runs_no_code(value))
                    && !self.mentions(more_values, &slots)
                    && !self.mentions(more_targets, &slots)
                    && append((targets, values), (more_targets, more_values))
            }
            _ => false,
        }
    }

    /// The variables of an assignment with one value for each. Fields are left alone, since the
    /// order in which they are made decides the order of `pairs`.
    fn plain(&self, targets: &[Expr], values: &[Expr]) -> Option<Vec<Slot>> {
        let is_definition = matches!(values, [Expr { kind: ExprKind::Function(_), .. }]);
        let slot = |target| self.facts.slot_of(target).filter(|&it| !self.facts.is_pinned(it));
        let slots = targets.iter().map(slot).collect::<Option<_>>()?;
        (targets.len() == values.len() && !is_definition).then_some(slots)
    }

    fn runs_no_code(&self, value: &mut Expr) -> bool {
        is_inert(value) || !self.facts.has_metatables && !contains(value, makes_call)
    }

    fn mentions(&self, exprs: &mut [Expr], slots: &[Slot]) -> bool {
        let is_one = |expr: &Expr| self.facts.slot_of(expr).is_some_and(|it| slots.contains(&it));
        exprs.iter_mut().any(|expr| contains(expr, is_one))
    }
}

fn append<T>(first: (&mut Vec<T>, &mut Vec<Expr>), next: (&mut Vec<T>, &mut Vec<Expr>)) -> bool {
    let fits = first.0.len() + next.0.len() <= MOST_TARGETS;
    if fits {
        first.0.append(next.0);
        first.1.append(next.1);
    }
    fits
}
