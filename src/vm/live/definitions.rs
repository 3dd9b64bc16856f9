//! Which top-level statements of changed code are safe to run in a game that is under way.

use crate::lang::ast::{Expr, ExprKind, Statement, StatementKind, SuffixKind, Tree, Variable};
use crate::lang::lexer::{Dialect, Lexer};
use crate::lang::token::Kind;
use crate::lang::{Problem, Source, Span};
use std::collections::HashMap;

/// Code without its spacing and comments.
pub fn wording(source: &Source, span: Span) -> Vec<u8> {
    let code = span.of(source.bytes());
    let tokens = Lexer::new(code, Dialect::default()).filter(|token| token.kind != Kind::Comment);
    tokens.flat_map(|token| token.span.of(code).iter().chain(b" ")).copied().collect()
}

/// A statement's wording with the bodies of its functions left out, as those are swapped anyway.
fn outline(source: &Source, statement: &Statement, functions: &[Span]) -> Vec<u8> {
    let (mut text, mut at) = (Vec::new(), statement.span.start);
    let first = functions.partition_point(|function| function.end <= statement.span.start);
    for function in
        functions[first..].iter().take_while(|function| function.start < statement.span.end)
    {
        text.extend(wording(source, Span { start: at, end: function.start.max(at) }));
        at = function.end;
    }
    text.extend(wording(source, Span { start: at, end: statement.span.end.max(at) }));
    for name in defined_names(statement, None) {
        text.extend(name.of(source.bytes()));
    }
    text
}

/// What it assigns or, given the tree, declares.
fn defined_names(statement: &Statement, tree: Option<&Tree>) -> Vec<Span> {
    match (&statement.kind, tree) {
        (StatementKind::Assign(targets, _), _) => {
            targets.iter().map(|target| target.span).collect()
        }
        (StatementKind::Local(ids, _), Some(tree)) => {
            ids.iter().map(|&id| tree.local(id).span).collect()
        }
        (StatementKind::LocalFunction(id, _), Some(tree)) => vec![tree.local(*id).span],
        _ => Vec::new(),
    }
}

/// Whether working it out makes no table and calls nothing but `split`.
fn is_setting(value: &Expr, tree: &Tree) -> bool {
    let is_setting = |value| is_setting(value, tree);
    match &value.kind {
        ExprKind::Table(_) | ExprKind::Varargs => false,
        ExprKind::Parenthesised(inner) | ExprKind::Unary(_, inner) => is_setting(inner),
        ExprKind::Binary(first, links) => {
            is_setting(first) && links.iter().all(|link| is_setting(&link.operand))
        }
        ExprKind::Concat(operands) | ExprKind::And(operands) | ExprKind::Or(operands) => {
            operands.iter().all(is_setting)
        }
        ExprKind::Path(base, suffixes) => {
            let is_split = matches!(base.kind, ExprKind::Variable(Variable::Free { name, .. }) if tree.text(name) == b"split");
            is_setting(base)
                && suffixes.iter().all(|suffix| match &suffix.kind {
                    SuffixKind::Index(key) => is_setting(key),
                    SuffixKind::Call(arguments) => is_split && arguments.iter().all(is_setting),
                    SuffixKind::Method(..) => false,
                })
        }
        _ => true,
    }
}

/// One version of the top level, with the spans of the functions directly inside it, in order.
pub struct Version<'a> {
    pub source: &'a Source,
    pub tree: &'a Tree,
    pub functions: Vec<Span>,
}

impl Version<'_> {
    fn names(&self, statement: &Statement) -> Vec<Vec<u8>> {
        defined_names(statement, Some(self.tree))
            .into_iter()
            .map(|name| wording(self.source, name))
            .collect()
    }

    fn key(&self, statement: &Statement) -> (Vec<Vec<u8>>, Vec<u8>) {
        (self.names(statement), outline(self.source, statement, &self.functions))
    }
}

/// For each statement of `new`, whether to run it: it has changed, and either defines only new
/// names or sets plain values. The other changes are listed.
pub fn choose(old: &Version, new: &Version) -> (Vec<bool>, Vec<Problem>) {
    let mut unchanged: HashMap<_, usize> = HashMap::new();
    old.tree
        .main
        .body
        .iter()
        .for_each(|statement| *unchanged.entry(old.key(statement)).or_default() += 1);
    let known: std::collections::HashSet<Vec<u8>> =
        old.tree.main.body.iter().flat_map(|it| old.names(it)).collect();
    let (mut left_out, mut is_past_label) = (Vec::new(), false);
    let runs = |statement: &Statement| {
        is_past_label |= matches!(statement.kind, StatementKind::Label(_));
        if let Some(count @ 1..) = unchanged.get_mut(&new.key(statement)) {
            *count -= 1;
            return false;
        }
        let is_new = new.names(statement).iter().all(|name| !known.contains(name));
        let is_safe = match &statement.kind {
            _ if is_past_label => false,
            StatementKind::LocalFunction(..) => true,
            StatementKind::Assign(_, values) | StatementKind::Local(_, values) => {
                is_new || values.iter().all(|value| is_setting(value, new.tree))
            }
            _ => false,
        };
        if !is_safe {
            let message = "this top-level code runs only when the game starts".into();
            left_out.push(Problem { place: new.source.place(statement.span.start), message });
        }
        is_safe
    };
    (new.tree.main.body.iter().map(runs).collect(), left_out)
}
