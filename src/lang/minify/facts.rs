//! What is known of each variable across the whole program.

use super::visit::{Visitor, makes_call, within_expr, within_statement};
use crate::cart::Fix;
use crate::lang::ast::*;

/// Numbers the locals and then the globals.
pub type Slot = usize;

#[derive(Clone, Copy)]
pub enum Constant {
    Boolean(bool),
    Number(Fix),
    Text(Symbol),
}

impl Constant {
    fn of(expr: &Expr) -> Option<Constant> {
        match expr.kind {
            ExprKind::Boolean(value) => Some(Constant::Boolean(value)),
            ExprKind::Number(value) => Some(Constant::Number(value)),
            ExprKind::Text(value) => Some(Constant::Text(value)),
            _ => None,
        }
    }
}

#[derive(Clone, Default)]
struct Use {
    /// A function's calls to itself do not count.
    reads: usize,
    /// Nor does a local's declaration.
    writes: usize,
    /// Something outside the code may use it by its name.
    is_pinned: bool,
    is_read_at_top_level: bool,
    first_value: Option<Constant>,
}

#[derive(Default)]
pub struct Facts {
    uses: Vec<Use>,
    locals: usize,
    /// Without any, no operator or index can call a function.
    pub has_metatables: bool,
    pub nodes: usize,
}

impl Facts {
    pub fn gather(tree: &mut Tree, builtins: &[Vec<u8>]) -> Facts {
        let locals = tree.locals.len();
        let uses = vec![Use::default(); locals + tree.symbols.len()];
        let facts = Facts { uses, locals, ..Facts::default() };
        let mut gatherer = Gatherer { facts, ..Gatherer::default() };
        for statement in &mut tree.main.body {
            gatherer.statement(statement);
            gatherer.note_global_constants(statement);
        }
        let mut facts = gatherer.facts;

        let is_env = |local: &Local| tree.text(local.name) == b"_ENV";
        let exposes_globals = tree.locals[1..].iter().any(is_env) || facts.is_mentioned(0);
        // The game loop follows the code, so it also finds its functions among top-level locals.
        for (local, known) in tree.locals.iter().zip(&mut facts.uses) {
            let is_callback = local.depth == 0 && tree.text(local.name).starts_with(b"_");
            known.is_pinned = is_callback || is_env(local) || local.kind == LocalKind::Predeclared;
        }
        for (name, known) in tree.symbols.iter().zip(&mut facts.uses[locals..]) {
            let is_builtin = name.starts_with(b"_") || builtins.iter().any(|it| it[..] == name[..]);
            known.is_pinned = exposes_globals || is_builtin || known.writes == 0;
        }
        facts.has_metatables =
            exposes_globals || tree.symbols.iter().any(|name| **name == *b"setmetatable");
        facts
    }

    pub fn slots(&self) -> usize {
        self.uses.len()
    }

    pub fn slot(&self, variable: Variable) -> Slot {
        slot(variable, self.locals)
    }

    pub fn slot_of(&self, expr: &Expr) -> Option<Slot> {
        let ExprKind::Variable(variable) = expr.kind else { return None };
        Some(self.slot(variable))
    }

    pub fn is_pinned(&self, slot: Slot) -> bool {
        self.uses[slot].is_pinned
    }

    pub fn is_written(&self, slot: Slot) -> bool {
        self.uses[slot].writes > 0
    }

    fn is_mentioned(&self, slot: Slot) -> bool {
        self.uses[slot].reads > 0 || self.is_written(slot)
    }

    pub fn is_unread(&self, slot: Slot) -> bool {
        !self.is_pinned(slot) && self.uses[slot].reads == 0
    }

    pub fn is_needless(&self, local: LocalId) -> bool {
        !self.is_pinned(local.0 as Slot) && !self.is_mentioned(local.0 as Slot)
    }

    /// The value that every read gets, if that is worth writing in the variable's place.
    pub fn constant(&self, slot: Slot) -> Option<Constant> {
        let Use { reads, writes, is_pinned, first_value, .. } = self.uses[slot];
        let is_steady = !is_pinned && writes == usize::from(slot >= self.locals);
        first_value.filter(|value| is_steady && (reads == 1 || !matches!(value, Constant::Text(_))))
    }
}

pub fn slot(variable: Variable, locals: usize) -> Slot {
    match variable {
        Variable::Local(id) => id.0 as Slot,
        Variable::Free { name, .. } => locals + name.0 as Slot,
    }
}

#[derive(Default)]
struct Gatherer {
    facts: Facts,
    /// The variables whose function is being read.
    defining: Vec<Slot>,
    depth: usize,
    /// What the top level has done so far.
    has_called: bool,
    has_jumped: bool,
}

impl Gatherer {
    /// A global counts only if nothing can have read it while it was still nil.
    fn note_global_constants(&mut self, statement: &Statement) {
        let StatementKind::Assign(targets, values) = &statement.kind else { return };
        for (target, value) in targets.iter().zip(values) {
            let ExprKind::Variable(global @ Variable::Free { .. }) = target.kind else { continue };
            let known = &mut self.facts.uses[slot(global, self.facts.locals)];
            let may_be_seen = known.is_read_at_top_level || self.has_called && known.reads > 0;
            if !may_be_seen && !self.has_jumped {
                known.first_value = Constant::of(value);
            }
        }
    }

    fn read(&mut self, slot: Slot) {
        let known = &mut self.facts.uses[slot];
        known.reads += usize::from(!self.defining.contains(&slot));
        known.is_read_at_top_level |= self.depth == 0;
    }
}

impl Visitor for Gatherer {
    fn function(&mut self, function: &mut Function) {
        self.facts.nodes += function.parameters.len();
        self.depth += 1;
        self.block(&mut function.body);
        self.depth -= 1;
    }

    fn statement(&mut self, statement: &mut Statement) {
        self.facts.nodes += 1;
        let outer = self.defining.len();
        match &statement.kind {
            StatementKind::LocalFunction(local, _) => self.defining.push(local.0 as Slot),
            StatementKind::Assign(targets, values) => {
                if let ([target], [Expr { kind: ExprKind::Function(_), .. }]) =
                    (&targets[..], &values[..])
                {
                    self.defining.extend(self.facts.slot_of(target));
                }
            }
            StatementKind::Local(locals, values) => {
                for (local, value) in locals.iter().zip(values) {
                    self.facts.uses[local.0 as Slot].first_value = Constant::of(value);
                }
            }
            StatementKind::Compound(target, ..) => {
                self.facts.slot_of(target).into_iter().for_each(|slot| self.read(slot));
            }
            StatementKind::GenericFor(..) => self.has_called |= self.depth == 0,
            StatementKind::Goto(_) => self.has_jumped |= self.depth == 0,
            _ => {}
        }
        within_statement(self, statement);
        self.defining.truncate(outer);
    }

    fn expr(&mut self, expr: &mut Expr) {
        // A variable counts double, so that putting its value in its place shows as progress.
        self.facts.nodes += 1 + usize::from(self.facts.slot_of(expr).is_some());
        self.has_called |= self.depth == 0 && makes_call(expr);
        match self.facts.slot_of(expr) {
            Some(slot) => self.read(slot),
            None => within_expr(self, expr),
        }
    }

    fn target(&mut self, target: &mut Expr) {
        match self.facts.slot_of(target) {
            Some(slot) => self.facts.uses[slot].writes += 1,
            None => self.expr(target),
        }
    }
}
