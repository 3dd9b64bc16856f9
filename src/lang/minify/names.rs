//! The shortest names that keep every variable apart from those that could hide it.

use super::facts::{Facts, Slot};
use super::visit::{Visitor, within_expr, within_statement};
use crate::lang::ast::*;
use crate::lang::token::Kind;
use std::cmp::Reverse;
use std::collections::HashSet;

/// Those that keywords and the API use most come first, since a recent letter compresses best.
const LETTERS: &[u8] = b"entoidlfrcasuhpmxybgwkv_zjq";
const DIGITS: &[u8] = b"1023456789";

/// Who has first pick of the names.
#[derive(Clone, Copy)]
pub enum Order {
    MostUsed,
    /// Locals as they are declared, so that functions of one shape read alike, then globals.
    LocalsInTurn,
    LocalsMostUsed,
}

impl Order {
    pub const ALL: [Order; 3] = [Order::MostUsed, Order::LocalsInTurn, Order::LocalsMostUsed];
}

#[derive(Clone, Default)]
struct Entry {
    mentions: usize,
    fixed: Option<Vec<u8>>,
    /// A top-level local is as widely used as a global.
    is_inner: bool,
    /// Those that must not share its name, leaving out other globals.
    rivals: HashSet<Slot>,
}

pub struct Names {
    entries: Vec<Entry>,
    first_global: Slot,
}

impl Names {
    pub fn gather(tree: &mut Tree, facts: &Facts) -> Names {
        let mut entries = vec![Entry::default(); facts.slots()];
        let locals = tree.locals.iter().map(|it| (tree.text(it.name), it.kind == LocalKind::Inner));
        let globals = tree.symbols.iter().map(|name| (&name[..], false));
        for (slot, (name, is_inner)) in locals.chain(globals).enumerate() {
            entries[slot].fixed = facts.is_pinned(slot).then(|| name.to_vec());
            entries[slot].is_inner = is_inner;
        }
        let Tree { main, locals, symbols, .. } = tree;
        let mut scopes = Scopes { facts, locals, symbols, entries, active: Vec::new() };
        scopes.function(main);
        Names { entries: scopes.entries, first_global: locals.len() }
    }

    /// A name for each slot. No global gets one of `builtins`, as it would not start as nil.
    pub fn choose(&self, order: Order, builtins: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let mut names: Vec<_> =
            self.entries.iter().map(|entry| entry.fixed.clone().unwrap_or_default()).collect();
        let is_used = |slot: &Slot| self.entries[*slot].mentions > 0;
        let globals = (self.first_global..names.len()).filter(is_used).map(|it| names[it].clone());
        let taken: HashSet<Vec<u8>> = globals.chain(builtins.iter().cloned()).collect();
        let mut waiting: Vec<Slot> =
            (0..names.len()).filter(is_used).filter(|&slot| names[slot].is_empty()).collect();
        waiting.sort_by_key(|&slot| {
            let Entry { mentions, is_inner, .. } = self.entries[slot];
            match order {
                Order::MostUsed => (false, Reverse(mentions)),
                Order::LocalsInTurn if is_inner => (false, Reverse(0)),
                _ => (!is_inner, Reverse(mentions)),
            }
        });
        let supply = short_names(waiting.len() + taken.len() + self.most_rivals());
        let mut free_for_globals: Vec<_> =
            supply.iter().filter(|it| !taken.contains(*it)).collect();
        for slot in waiting {
            let rivals: HashSet<_> =
                self.entries[slot].rivals.iter().map(|&it| &names[it]).collect();
            let name = if slot < self.first_global {
                supply.iter().find(|name| !rivals.contains(name))
            } else {
                free_for_globals.extract_if(.., |name| !rivals.contains(name)).next()
            };
            names[slot] = name.expect("the supply outnumbers the rivals").clone();
        }
        names
    }

    fn most_rivals(&self) -> usize {
        self.entries.iter().map(|entry| entry.rivals.len()).max().unwrap_or(0)
    }
}

pub fn short_names(count: usize) -> Vec<Vec<u8>> {
    let name = |mut number: usize| {
        let mut name = vec![LETTERS[number % LETTERS.len()]];
        number /= LETTERS.len();
        while let Some(rest) = number.checked_sub(1) {
            let base = LETTERS.len() + DIGITS.len();
            name.extend(LETTERS.iter().chain(DIGITS).nth(rest % base));
            number = rest / base;
        }
        name
    };
    (0..).map(name).filter(|name| Kind::of_word(name) == Kind::Name).take(count).collect()
}

struct Scopes<'a> {
    facts: &'a Facts,
    locals: &'a [Local],
    symbols: &'a [Box<[u8]>],
    entries: Vec<Entry>,
    active: Vec<Slot>,
}

impl Scopes<'_> {
    fn declare(&mut self, locals: &[LocalId]) {
        for local in locals {
            self.entries[local.0 as Slot].mentions += 1;
            self.active.push(local.0 as Slot);
        }
    }

    fn scoped(&mut self, locals: &[LocalId], body: &mut Block, until: Option<&mut Expr>) {
        let outer = self.active.len();
        self.declare(locals);
        body.iter_mut().for_each(|statement| self.statement(statement));
        until.into_iter().for_each(|condition| self.expr(condition));
        self.active.truncate(outer);
    }

    /// `function a:b()` is a token less than `function a.b(c)`.
    fn keep_self(&mut self, function: &Function) {
        if let Some(first) = function.parameters.first().map(|first| first.0 as Slot)
            && *self.symbols[self.locals[first].name.0 as usize] == *b"self"
        {
            self.entries[first].fixed = Some(b"self".into());
        }
    }
}

impl Visitor for Scopes<'_> {
    fn function(&mut self, function: &mut Function) {
        self.scoped(&function.parameters, &mut function.body, None);
    }

    fn block(&mut self, block: &mut Block) {
        self.scoped(&[], block, None);
    }

    fn statement(&mut self, statement: &mut Statement) {
        use StatementKind::*;
        if let Assign(targets, values) = &statement.kind
            && let (
                [Expr { kind: ExprKind::Path(..), .. }],
                [Expr { kind: ExprKind::Function(function), .. }],
            ) = (&targets[..], &values[..])
        {
            self.keep_self(function);
        }
        match &mut statement.kind {
            Local(locals, values) => {
                self.exprs(values);
                self.declare(locals);
            }
            LocalFunction(local, function) => {
                self.declare(&[*local]);
                self.function(function);
            }
            Repeat(body, condition) => self.scoped(&[], body, Some(condition)),
            NumericFor(local, values, body) => {
                self.exprs(values);
                self.scoped(&[*local], body, None);
            }
            GenericFor(locals, values, body) => {
                self.exprs(values);
                self.scoped(locals, body, None);
            }
            _ => within_statement(self, statement),
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        let Some(slot) = self.facts.slot_of(expr) else { return within_expr(self, expr) };
        self.entries[slot].mentions += 1;
        for &later in self.active.iter().rev().take_while(|&&local| local != slot) {
            self.entries[slot].rivals.insert(later);
            self.entries[later].rivals.insert(slot);
        }
    }
}
