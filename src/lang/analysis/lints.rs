//! Errors, and warnings of what is probably a mistake. Where `_ENV` or a string leaves room for
//! doubt, nothing is said.

use std::collections::{HashMap, HashSet};

use super::names::{Definition, Meaning, Use};
use super::{Analysis, Finding, Remedy, Severity};
use crate::cart::{Fix, p8scii};
use crate::lang::ast::*;
use crate::lang::token::Kind;
use crate::lang::walk::Node;
use crate::lang::{Diagnostic, Pair, Span, api};

/// These take addresses and bit patterns, for which 32768 to 65535 are as good as they look.
const TAKE_BITS: [&str; 17] = [
    "peek", "peek2", "peek4", "poke", "poke2", "poke4", "memcpy", "memset", "reload", "cstore",
    "serial", "fillp", "palt", "band", "bor", "bxor", "srand",
];
/// Past this many, unset globals get no guess at what was meant, which costs a pass over all names.
const MOST_GUESSES: usize = 50;
/// A cart that uses `_ENV` and seems to leave more names than this unset has them in packed data.
const MOST_SLIPS: usize = 16;

pub fn find(analysis: &Analysis, is_whole: bool) -> Vec<Finding> {
    let mut lints = Lints { analysis, found: Vec::new() };
    lints.errors();
    lints.literals();
    // A statement that did not parse may be the one that sets or uses a name.
    if analysis.parsed.errors.is_empty() {
        lints.unused_locals(is_whole);
        if is_whole {
            let sure = lints.found.len();
            if lints.unset_names() > MOST_SLIPS && analysis.names.has_env {
                lints.found.truncate(sure);
            } else {
                lints.unused_functions();
            }
        }
    }
    lints.found
}

struct Lints<'a> {
    analysis: &'a Analysis,
    found: Vec<Finding>,
}

impl Lints<'_> {
    fn warn(&mut self, rule: &'static str, span: Span, message: String) {
        self.found.push(Finding::new(Severity::Warning, rule, span, message));
    }

    fn errors(&mut self) {
        let Analysis { source, parsed, .. } = self.analysis;
        for (span, problem) in source.problem_spans().iter().zip(source.problems()) {
            self.found.push(Finding::new(
                Severity::Error,
                "include",
                *span,
                problem.message.clone(),
            ));
        }
        let errors = self.unclosed_block().map_or(parsed.errors.clone(), |error| vec![error]);
        for Diagnostic { span, message } in errors {
            self.found.push(Finding::new(Severity::Error, "syntax", span, message));
        }
        for Diagnostic { span, message } in &parsed.old_syntax {
            self.warn("old-syntax", *span, message.clone());
        }
    }

    /// A block without its `end` takes that of the block around it, and so on outward, so the
    /// parser blames the outermost and trips over what follows. The indentation shows which it was.
    fn unclosed_block(&self) -> Option<Diagnostic> {
        let Analysis { source, parsed, .. } = self.analysis;
        let outermost = parsed.errors.iter().find(|it| it.message.starts_with("'end' expected"))?;
        let first_trip = parsed.errors.iter().map(|it| it.span).find(|&it| it != outermost.span);
        let mut blamed = None;
        // Backwards, a block comes before those inside it.
        let mut within = Span { start: outermost.span.start, end: u32::MAX };
        let mut settled_from = u32::MAX;
        for Pair { open, close } in parsed.pairs.iter().rev() {
            let closer = self.analysis.token_from(close.start);
            let is_in_reach =
                within.start < open.start && close.end <= within.end.min(settled_from);
            if closer.kind != Kind::End || !is_in_reach {
                continue;
            }
            let is_before_trip = first_trip.is_none_or(|trip| open.start < trip.start);
            let is_astray = closer.starts_line
                && source.indentation_at(close.start) < source.indentation_at(open.start);
            if is_astray && is_before_trip {
                (blamed, within) = (Some(*open), open.to(*close));
            } else {
                settled_from = open.start;
            }
        }
        let span = blamed?;
        Some(Diagnostic {
            span,
            message: format!("'end' expected to close '{}'", self.analysis.text(span)),
        })
    }

    fn literals(&mut self) {
        let analysis = self.analysis;
        let (mut bits_until, mut negated) = (0, None);
        Node::Function(&analysis.parsed.tree.main).walk(&mut |node| {
            let Node::Expr(Expr { kind, span }) = node else { return };
            let is_bitwise = |link: &Link| (4..=7).contains(&link.op.precedence());
            match kind {
                ExprKind::Path(base, _) if TAKE_BITS.contains(&analysis.text(base.span)) => {
                    bits_until = span.end.max(bits_until)
                }
                ExprKind::Path(base, _) if analysis.text(base.span) == "?" => {
                    let next = analysis.token_from(span.end);
                    if !next.starts_line {
                        let message =
                            "PICO-8 0.2.7 refuses more code on a line after '?'; use print()";
                        self.warn("old-syntax", base.span, message.into());
                    }
                }
                ExprKind::Binary(_, links) if links.iter().any(is_bitwise) => {
                    bits_until = span.end.max(bits_until)
                }
                ExprKind::Unary(UnaryOp::Negate, inner) => negated = Some(inner.span),
                ExprKind::Unary(UnaryOp::Peek | UnaryOp::Peek2 | UnaryOp::Peek4, _) => {
                    bits_until = span.end.max(bits_until)
                }
                ExprKind::Number(value) => {
                    let is_negated = negated == Some(*span);
                    let most =
                        if span.start < bits_until { 65535 } else { 32767 + u32::from(is_negated) };
                    if let Some(why) = misfit(analysis.text(*span), *value, most) {
                        self.warn("number-range", *span, why);
                    }
                }
                _ => {}
            }
        });
    }

    /// Returns how many there are.
    fn unset_names(&mut self) -> usize {
        let Analysis { names, parsed, .. } = self.analysis;
        let mut count = 0;
        for symbol in (0..parsed.tree.symbols.len() as u32).map(Symbol) {
            let uses = names.spelt(symbol).filter(|it| !matches!(it.meaning, Meaning::Local(_)));
            let can_be_field = names.has_env;
            let is_set = |it: &Use| it.sets && (can_be_field || it.meaning != Meaning::Field);
            let name = self.analysis.spell(symbol);
            if !uses.clone().any(|it| it.sets) && !self.may_be_made(symbol) {
                uses.clone().for_each(|it| self.string_method(it, &name));
            }
            let mut reads = uses
                .clone()
                .filter(|it| it.meaning != Meaning::Field && it.owner.is_none())
                .peekable();
            // A name that is never set is the usual way to write nil in one character.
            let is_known = name == "_" || name == "_ENV" || api::is_builtin(&name);
            if reads.peek().is_none() || is_known || uses.clone().any(is_set) {
                continue;
            }
            if names.has_env && self.may_be_made(symbol) {
                continue;
            }
            count += 1;
            let guess = if count <= MOST_GUESSES { self.near_name(&name) } else { None };
            reads.for_each(|read| self.unset(read.span, &name, guess.as_deref()));
        }
        count
    }

    /// Whether the name is in a string, whole or as a part that keys are joined from.
    fn may_be_made(&self, symbol: Symbol) -> bool {
        let Analysis { names, parsed, .. } = self.analysis;
        let name = parsed.tree.text(symbol);
        let mut parts = names.key_parts.iter().take(256).map(|&part| parsed.tree.text(part));
        names.words.contains(name)
            || parts
                .any(|part| !part.is_empty() && (name.starts_with(part) || name.ends_with(part)))
    }

    fn unset(&mut self, span: Span, name: &str, guess: Option<&str>) {
        let analysis = self.analysis;
        let next = analysis.token_from(span.end);
        let member = analysis.token_from(next.span.end).span;
        let dotted = format!("{name}.{}", analysis.text(member));
        let standard = match next.kind {
            Kind::Dot => api::substitute(&dotted)
                .or(api::substitute(name))
                .map(|advice| (&*dotted, span.to(member), advice)),
            Kind::OpenParen | Kind::Text | Kind::OpenBracket => {
                api::substitute(name).map(|advice| (name, span, advice))
            }
            _ => None,
        };
        if let Some((what, span, advice)) = standard {
            return self.warn("standard-lua", span, format!("PICO-8 has no '{what}'; {advice}"));
        }
        let mut message = format!("'{name}' is never set, so it is always nil");
        message.extend(guess.map(|guess| format!("; did you mean '{guess}'?")));
        let fix = guess.map(|guess| Remedy {
            title: format!("Change to '{guess}'"),
            saving: 0,
            changes: vec![(span, guess.into())],
        });
        self.found.push(Finding {
            fix,
            ..Finding::new(Severity::Warning, "unset-global", span, message)
        });
    }

    fn string_method(&mut self, it: &Use, name: &str) {
        if self.analysis.token_before(it.span.start).kind == Kind::Colon
            && let Some(advice) = api::substitute(&format!("string.{name}"))
        {
            self.warn(
                "standard-lua",
                it.span,
                format!("strings have no ':{name}' in PICO-8; {advice}"),
            );
        }
    }

    /// A global or builtin that is one slip of the fingers away.
    fn near_name(&self, name: &str) -> Option<String> {
        let Analysis { names, parsed, .. } = self.analysis;
        let set = names.uses.iter().filter(|it| it.sets && it.meaning == Meaning::Global);
        let builtins = api::ENTRIES.iter().filter(|it| it.is_call()).flat_map(api::Entry::names);
        let mut known =
            set.map(|it| parsed.tree.text(it.symbol)).chain(builtins.map(|it| it.as_bytes()));
        known.find(|known| is_slip(name.as_bytes(), known)).map(p8scii::to_unicode)
    }

    fn unused_locals(&mut self, is_whole: bool) {
        let analysis = self.analysis;
        let tree = &analysis.parsed.tree;
        let reads = analysis.names.uses.iter().filter(|it| !it.sets);
        let read: HashSet<LocalId> = reads
            .filter_map(|it| if let Meaning::Local(id) = it.meaning { Some(id) } else { None })
            .collect();
        // Whatever includes a file, and the console too, can see its top level.
        let is_unused = |id: &LocalId| {
            let local = tree.local(*id);
            !read.contains(id)
                && !tree.text(local.name).starts_with(b"_")
                && (is_whole || local.kind != LocalKind::TopLevel)
        };
        Node::Function(&tree.main).walk(&mut |node| match node {
            Node::Statement(Statement { kind: StatementKind::Local(locals, values), .. }) => {
                // One that only holds a place among a call's results is needed.
                let last_used = locals.iter().rposition(|id| !is_unused(id)).unwrap_or(0);
                let holders = values.len().saturating_sub(1)..last_used;
                let has_holders = values.last().is_some_and(Expr::has_many_values);
                for (index, id) in locals.iter().enumerate() {
                    if is_unused(id) && !(has_holders && holders.contains(&index)) {
                        let span = tree.local(*id).span;
                        self.warn(
                            "unused-local",
                            span,
                            format!("local '{}' is never read", analysis.text(span)),
                        );
                    }
                }
            }
            Node::Statement(Statement { kind: StatementKind::LocalFunction(id, _), span })
                if is_unused(id) =>
            {
                self.unused_function(tree.local(*id).span, *span, true)
            }
            _ => {}
        });
    }

    fn unused_functions(&mut self) {
        let Analysis { names, parsed, .. } = self.analysis;
        // The first and last read of each name, found once however often it is defined.
        let mut reads = HashMap::new();
        for Definition { name_span, span, .. } in &names.definitions {
            let Some(it) = names.at(name_span.end).filter(|it| it.span.end == name_span.end) else {
                continue;
            };
            let is_statement = self.analysis.token_from(span.start).kind == Kind::Function;
            let is_field = it.meaning == Meaning::Field;
            let name = self.analysis.spell(it.symbol);
            let is_consoles =
                name.starts_with("__") || name == "_mainloop" || api::CALLBACKS.contains(&&*name);
            // A table's functions can be reached by a loop, without a name.
            if is_consoles || matches!(it.meaning, Meaning::Local(_)) || is_field && !is_statement {
                continue;
            }
            let is_read = |other: &&Use| match other.meaning {
                Meaning::Local(_) => false,
                _ if other.sets => false,
                meaning => names.has_env || (meaning == Meaning::Field) == is_field,
            };
            let outermost = reads.entry((it.symbol, is_field)).or_insert_with(|| {
                let mut all = names.spelt(it.symbol).filter(is_read).map(|it| it.span.start);
                [all.next(), all.last()]
            });
            if outermost.iter().flatten().any(|at| !(span.start..span.end).contains(at))
                || (is_field || names.has_env) && self.may_be_made(it.symbol)
                || parsed.tree.text(it.symbol).starts_with(b"_") && api::is_builtin(&name)
            {
                continue;
            }
            self.unused_function(*name_span, *span, is_statement);
        }
    }

    fn unused_function(&mut self, name: Span, whole: Span, can_go: bool) {
        let analysis = self.analysis;
        let (saving, called) = (analysis.tokens_in(whole), analysis.text(name));
        let message = format!("function '{called}' is never used, and costs {saving} tokens");
        // Its line goes with it, and a blank one after that.
        let starts_line = analysis.token_from(whole.start).starts_line;
        let after = analysis.code()[whole.end as usize..].iter().take(2);
        let feeds = after.take_while(|&&byte| byte == b'\n' && starts_line).count() as u32;
        let precedes_tab = analysis.code()[(whole.end + feeds) as usize..].starts_with(b"-->8");
        let gone = Span { end: whole.end + feeds - u32::from(precedes_tab).min(feeds), ..whole };
        let gone = if analysis.source.is_one_piece(gone) { gone } else { whole };
        let fix = (can_go && analysis.source.is_one_piece(gone)).then(|| Remedy {
            title: format!("Delete '{called}'"),
            saving,
            changes: vec![(gone, String::new())],
        });
        self.found.push(Finding {
            fix,
            ..Finding::new(Severity::Warning, "unused-function", name, message)
        });
    }
}

/// Why a numeral does not mean what it says. `most` is the largest decimal one that may stand here.
fn misfit(numeral: &str, value: Fix, most: u32) -> Option<String> {
    let (radix, digits, most) = match numeral.get(..2) {
        Some("0x" | "0X") => (16, &numeral[2..], 65535),
        Some("0b" | "0B") => (2, &numeral[2..], 65535),
        _ if numeral.contains(['e', 'E']) => return None,
        _ => (10, numeral, most),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let shown = p8scii::to_unicode(value.digits(&mut Default::default()));
    if !whole.is_empty() && u32::from_str_radix(whole, radix).ok().is_none_or(|whole| whole > most)
    {
        return Some(format!("{numeral} is too large for a 16.16 number, and wraps to {shown}"));
    }
    (value == Fix::ZERO && fraction.contains(|digit| digit != '0'))
        .then(|| format!("{numeral} is too small for a 16.16 number, and is 0"))
}

/// Whether a letter was dropped, added, changed or swapped with the next. Short names are all alike.
fn is_slip(typed: &[u8], meant: &[u8]) -> bool {
    let same = typed.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let (a, b) = (&typed[same..], &meant[same..]);
    let is_swap =
        matches!((a, b), ([w, x, rest @ ..], [y, z, other @ ..]) if (w, x, rest) == (z, y, other));
    let is_numbered = a.first().is_some_and(u8::is_ascii_digit);
    typed.len() >= 4
        && !is_numbered
        && (is_swap || a.get(1..) == Some(b) || b.get(1..) == Some(a) || a.get(1..) == b.get(1..))
}
