//! Every place where the code names a variable or a field, and the functions that it defines.

use std::collections::{HashMap, HashSet};

use crate::cart::p8scii;
use crate::lang::ast::*;
use crate::lang::lexer::is_name_byte;
use crate::lang::walk::Node;
use crate::lang::{Parsed, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Local(LocalId),
    Global,
    Field,
    /// A global or a field, depending on what `_ENV` holds when it runs.
    Either,
}

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub span: Span,
    pub symbol: Symbol,
    pub meaning: Meaning,
    /// Declared or assigned here. `+=` only counts as a read, since it needs a value already.
    pub sets: bool,
    /// For a field, the name before its dot, or of the table that it is made in.
    pub owner: Option<Symbol>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub name_span: Span,
    /// From `local`, `function` or the name, whichever is first, to `end`.
    pub span: Span,
    pub parameters: Vec<String>,
    /// How many other definitions it is inside.
    pub depth: usize,
}

#[derive(Default)]
pub struct Names {
    /// In the order of the code.
    pub uses: Vec<Use>,
    /// By symbol, the indexes of its uses.
    by_symbol: Vec<Vec<usize>>,
    pub definitions: Vec<Definition>,
    /// Where each local can be named.
    pub scopes: Vec<(LocalId, Span)>,
    /// The words in strings, from which code that reaches into `_ENV` or a table may make names.
    pub words: HashSet<Box<[u8]>>,
    /// Whether `_ENV` is ever named.
    pub has_env: bool,
    /// The strings that keys are joined from, as in `t["level"..n]`.
    pub key_parts: HashSet<Symbol>,
}

impl Names {
    pub fn of(parsed: &Parsed, code: &[u8]) -> Names {
        let mut finder = Finder {
            parsed,
            code,
            names: Names::default(),
            targets: HashSet::new(),
            keys: HashSet::new(),
            table_names: HashMap::new(),
            tables_of_keys: HashMap::new(),
            aliases: HashSet::from([parsed.tree.local(LocalId::ENV).name]),
        };
        Node::Block(&parsed.tree.main.body, u32::MAX).walk(&mut |node| finder.visit(node));
        let Finder { mut names, aliases, .. } = finder;
        names.uses.sort_by_key(|it| it.span.start);
        names.by_symbol.resize(parsed.tree.symbols.len(), Vec::new());
        for (index, it) in names.uses.iter_mut().enumerate() {
            if it.owner.is_some_and(|owner| aliases.contains(&owner)) {
                it.meaning = Meaning::Either;
            }
            names.by_symbol[it.symbol.0 as usize].push(index);
        }
        names.definitions.sort_by_key(|it| it.span.start);
        let mut open_ends = Vec::new();
        for definition in &mut names.definitions {
            open_ends.retain(|&end| end > definition.span.start);
            definition.depth = open_ends.len();
            open_ends.push(definition.span.end);
        }
        names
    }

    pub fn spelt(&self, symbol: Symbol) -> impl Iterator<Item = &Use> + Clone {
        self.by_symbol[symbol.0 as usize].iter().map(|&index| &self.uses[index])
    }

    /// The name that `offset` is in or at the end of.
    pub fn at(&self, offset: u32) -> Option<&Use> {
        let begun = &self.uses[..self.uses.partition_point(|it| it.span.start <= offset)];
        begun.last().filter(|it| offset <= it.span.end)
    }

    /// All that may be the same variable or field as `of`.
    pub fn same_as(&self, of: &Use) -> Vec<&Use> {
        let is_local = |meaning| matches!(meaning, Meaning::Local(_));
        let alike = self.spelt(of.symbol);
        let is_linked =
            !is_local(of.meaning) && alike.clone().any(|it| it.meaning == Meaning::Either);
        alike.filter(|it| it.meaning == of.meaning || is_linked && !is_local(it.meaning)).collect()
    }
}

struct Finder<'a> {
    parsed: &'a Parsed,
    code: &'a [u8],
    names: Names,
    /// Where the things that are assigned to end.
    targets: HashSet<u32>,
    /// Where the strings that are keys begin.
    keys: HashSet<u32>,
    /// By where a table constructor begins, the name that it is given.
    table_names: HashMap<u32, Symbol>,
    /// By where a key in such a constructor begins, that name again.
    tables_of_keys: HashMap<u32, Symbol>,
    /// `_ENV` and the names that are set to it.
    aliases: HashSet<Symbol>,
}

impl Finder<'_> {
    fn visit(&mut self, node: Node) {
        match node {
            Node::Block(block, end) => block.iter().for_each(|it| self.statement(it, end)),
            Node::Function(function) => self.function(function),
            Node::Expr(expr) => self.expr(expr),
            Node::Statement(_) => {}
        }
    }

    fn statement(&mut self, Statement { kind, span }: &Statement, block_end: u32) {
        let tree = &self.parsed.tree;
        match kind {
            StatementKind::Local(locals, values) => {
                self.declare(locals, Span { start: span.end, end: block_end });
                locals.iter().zip(values).for_each(|(&id, it)| self.bind(tree.local(id).name, it));
            }
            StatementKind::LocalFunction(id, _) => {
                self.declare(&[*id], Span { start: span.start, end: block_end })
            }
            StatementKind::NumericFor(id, ..) => self.declare(&[*id], *span),
            StatementKind::GenericFor(locals, ..) => self.declare(locals, *span),
            StatementKind::Assign(targets, values) => {
                self.targets.extend(targets.iter().map(|target| target.span.end));
                for (target, value) in targets.iter().zip(values) {
                    last_name(target, tree).inspect(|&name| self.bind(name, value));
                }
            }
            _ => {}
        }
    }

    fn bind(&mut self, name: Symbol, value: &Expr) {
        let tree = &self.parsed.tree;
        match value.kind {
            ExprKind::Table(_) => _ = self.table_names.insert(value.span.start, name),
            _ if last_name(value, tree) == Some(tree.local(LocalId::ENV).name) => {
                self.aliases.insert(name);
            }
            _ => {}
        }
    }

    fn declare(&mut self, locals: &[LocalId], scope: Span) {
        for &id in locals {
            let Local { name, span, .. } = *self.parsed.tree.local(id);
            self.names.scopes.push((id, scope));
            // A method's `self` is declared without being written.
            if span.of(self.code).eq_ignore_ascii_case(self.parsed.tree.text(name)) {
                self.note(span, name, Meaning::Local(id), true, None);
            }
        }
    }

    fn note(
        &mut self,
        span: Span,
        symbol: Symbol,
        meaning: Meaning,
        sets: bool,
        owner: Option<Symbol>,
    ) {
        self.names.has_env |= symbol == self.parsed.tree.local(LocalId::ENV).name;
        self.names.uses.push(Use { span, symbol, meaning, sets, owner });
    }

    fn function(&mut self, function: &Function) {
        self.declare(&function.parameters, function.span);
        let Some(name_span) = function.name else { return };
        let tree = &self.parsed.tree;
        let named = function.parameters.iter().map(|&id| tree.text(tree.local(id).name));
        let parameters = named.chain(function.has_varargs.then_some(&b"..."[..]));
        let start = name_span.start.min(function.span.start);
        let table = self.tables_of_keys.get(&name_span.start);
        let prefix = table.map_or(Vec::new(), |&table| [tree.text(table), b"."].concat());
        self.names.definitions.push(Definition {
            name: p8scii::to_unicode(&[&prefix, name_span.of(self.code)].concat())
                .replace('\n', " "),
            name_span,
            span: Span { start, end: function.span.end },
            parameters: parameters.map(p8scii::to_unicode).collect(),
            depth: 0,
        });
    }

    fn expr(&mut self, expr: &Expr) {
        let tree = &self.parsed.tree;
        match &expr.kind {
            ExprKind::Variable(variable) => {
                let (symbol, meaning) = meaning_of(*variable, tree);
                self.note(expr.span, symbol, meaning, self.targets.contains(&expr.span.end), None);
            }
            ExprKind::Text(text) if !self.keys.contains(&expr.span.start) => {
                let words = tree.text(*text).split(|&byte| !is_name_byte(byte) || byte > 127);
                self.names.words.extend(words.chain([tree.text(*text)]).map(Box::from));
            }
            ExprKind::Table(fields) => {
                let owner = self.table_names.get(&expr.span.start).copied();
                for Field { key, value } in fields {
                    let name = key.as_ref().and_then(|key| self.key(key, true, owner));
                    name.inspect(|&name| self.bind(name, value));
                    self.tables_of_keys.extend(key.as_ref().map(|it| it.span.start).zip(owner));
                }
            }
            ExprKind::Path(base, suffixes) => {
                let mut owner = last_name(base, tree);
                for Suffix { kind, span } in suffixes {
                    owner = match kind {
                        SuffixKind::Index(key) => {
                            self.key(key, self.targets.contains(&span.end), owner)
                        }
                        SuffixKind::Method(name, _) => {
                            let span = self.parsed.token_from(span.start + 1).span;
                            self.note(span, *name, Meaning::Field, false, owner);
                            None
                        }
                        SuffixKind::Call(_) => None,
                    };
                }
            }
            _ => {}
        }
    }

    /// Notes a key that is a name, bare or in quotes, and returns it.
    fn key(&mut self, key: &Expr, sets: bool, owner: Option<Symbol>) -> Option<Symbol> {
        if let ExprKind::Concat(parts) = &key.kind {
            self.names.key_parts.extend(parts.iter().filter_map(text_of));
        }
        let symbol = text_of(key)?;
        let (name, written) = (self.parsed.tree.text(symbol), key.span.of(self.code));
        let quotes = u32::from(!is_name_byte(written[0]));
        let span = Span { start: key.span.start + quotes, end: key.span.end - quotes };
        if name.is_empty() || !span.of(self.code).iter().all(|&byte| is_name_byte(byte)) {
            return None;
        }
        self.keys.insert(key.span.start);
        self.note(span, symbol, Meaning::Field, sets, owner);
        Some(symbol)
    }
}

pub fn text_of(expr: &Expr) -> Option<Symbol> {
    if let ExprKind::Text(symbol) = expr.kind { Some(symbol) } else { None }
}

fn meaning_of(variable: Variable, tree: &Tree) -> (Symbol, Meaning) {
    match variable {
        Variable::Local(id) if tree.local(id).kind == LocalKind::Predeclared => {
            (tree.local(id).name, Meaning::Global)
        }
        Variable::Local(id) => (tree.local(id).name, Meaning::Local(id)),
        Variable::Free { name, env: LocalId::ENV } if !tree.local(LocalId::ENV).assigned => {
            (name, Meaning::Global)
        }
        Variable::Free { name, .. } => (name, Meaning::Either),
    }
}

/// The `b` of `a.b`, or a variable's own name.
fn last_name(expr: &Expr, tree: &Tree) -> Option<Symbol> {
    match &expr.kind {
        ExprKind::Variable(variable) => Some(meaning_of(*variable, tree).0),
        ExprKind::Path(_, suffixes) => match &suffixes.last()?.kind {
            SuffixKind::Index(key) => text_of(key),
            _ => None,
        },
        _ => None,
    }
}
