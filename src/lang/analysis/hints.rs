//! Ways to say the same in fewer tokens. A hint's span holds all the code that it relies on, so
//! hints whose spans are apart can be applied together.

use std::collections::HashSet;

use super::names::{Meaning, text_of};
use super::{Analysis, Finding, Remedy, Severity};
use crate::cart::Fix;
use crate::lang::Span;
use crate::lang::ast::*;
use crate::lang::is_name;
use crate::lang::lexer::is_name_byte;
use crate::lang::token::Kind;
use crate::lang::walk::Node;

/// For each builtin: how many arguments come first, and the values that the rest have if left out.
/// Those in one group can only be left out together.
const DEFAULTS: [(&str, usize, &[&[&str]]); 7] = [
    ("spr", 3, &[&["1", "1"], &["false"], &["false"]]),
    ("sspr", 8, &[&["false"], &["false"]]),
    ("camera", 0, &[&["0", "0"]]),
    ("cls", 0, &[&["0"]]),
    ("rnd", 0, &[&["1"]]),
    ("min", 1, &[&["0"]]),
    ("max", 1, &[&["0"]]),
];
/// More assignments than this on a line are hard to read.
const MOST_JOINED: usize = 4;
const LONGEST_SHOWN: usize = 40;

/// What stands around an expression.
#[derive(Clone, Copy)]
struct Slot {
    /// An operator must bind at least this tightly to stand here without brackets.
    precedence: u8,
    /// Whether all of a call's results are taken here.
    takes_many: bool,
}

const LOOSE: Slot = Slot { precedence: 0, takes_many: false };

pub fn find(analysis: &Analysis, is_whole: bool) -> Vec<Finding> {
    let Analysis { names, parsed, .. } = analysis;
    let set = names.uses.iter().filter(|it| it.sets && !matches!(it.meaning, Meaning::Local(_)));
    let replaced =
        set.filter(|it| names.has_env || it.meaning != Meaning::Field).map(|it| it.symbol);
    let is_event = |name: &[u8]| [&b"__add"[..], b"__sub", b"__div"].contains(&name);
    let mut hints = Hints {
        analysis,
        is_whole,
        replaced: replaced.collect(),
        has_arithmetic_events: !is_whole
            || parsed.tree.symbols.iter().chain(&names.words).any(|name| is_event(name)),
        found: Vec::new(),
    };
    Node::Function(&parsed.tree.main).walk(&mut |node| match node {
        Node::Block(block, _) => hints.join_assignments(block),
        Node::Statement(statement) => hints.statement(statement),
        Node::Expr(expr) => hints.expr(expr),
        Node::Function(_) => {}
    });
    hints.found
}

struct Hints<'a> {
    analysis: &'a Analysis,
    is_whole: bool,
    /// The names that the cart may give another value.
    replaced: HashSet<Symbol>,
    /// Whether `+`, `-` or `/` may be given tables, which need not follow the rules of numbers.
    has_arithmetic_events: bool,
    found: Vec<Finding>,
}

fn advice(rule: &str) -> &'static str {
    match rule {
        "compound" => "use a compound assignment",
        "brackets" | "bare-argument" => "drop the brackets",
        "quoted-key" => "write the key bare",
        "default" => "leave out the default",
        "floor-divide" => "use floor division",
        _ => "join the assignments",
    }
}

fn between(start: u32, end: u32) -> Span {
    Span { start, end }
}

impl Hints<'_> {
    /// `changes` are in order and within `span`. No hint takes a comment away.
    fn offer(
        &mut self,
        rule: &'static str,
        span: Span,
        saving: usize,
        changes: Vec<(Span, String)>,
    ) {
        let analysis = self.analysis;
        let has_comment = |(gone, _): &(Span, String)| {
            ["--", "//"].iter().any(|mark| analysis.text(*gone).contains(mark))
        };
        // A line break can end a short `if` or a `?`, so only statements that stand alone may join.
        let joins_lines =
            |(gone, _): &(Span, String)| rule != "join" && analysis.text(*gone).contains('\n');
        if !analysis.source.is_one_piece(span)
            || changes.iter().any(|it| has_comment(it) || joins_lines(it))
        {
            return;
        }
        let changes: Vec<_> =
            changes.into_iter().map(|(gone, new)| (gone, self.kept_apart(gone, new))).collect();
        let (mut result, mut at) = (String::new(), span.start);
        for (gone, new) in changes.iter().chain([&(between(span.end, span.end), String::new())]) {
            result.extend(analysis.text(between(at, gone.start)).chars().take(LONGEST_SHOWN + 1));
            result += new;
            at = gone.end;
        }
        let first_line = result.trim().lines().next().unwrap_or_default();
        let mut shown: String = first_line.chars().take(LONGEST_SHOWN).collect();
        shown += if shown.len() < result.trim().len() { "…" } else { "" };
        let plural = if saving == 1 { "" } else { "s" };
        let message = format!("{} to save {saving} token{plural}: {shown}", advice(rule));
        let fix = Some(Remedy { title: format!("Write {shown}"), saving, changes });
        self.found.push(Finding { fix, ..Finding::new(Severity::Hint, rule, span, message) });
    }

    /// `new`, with a space if what is on either side of it would otherwise run together.
    fn kept_apart(&self, gone: Span, new: String) -> String {
        let code = self.analysis.code();
        let before = new.bytes().last().or(code[..gone.start as usize].last().copied());
        let (Some(before), Some(&after)) = (before, code.get(gone.end as usize)) else {
            return new;
        };
        let is_wordy = |byte| is_name_byte(byte) || byte == b'.';
        let is_field = before != b'.' && after == b'.' && !new.is_empty();
        let runs_on = is_wordy(before) && is_wordy(after) && !is_field
            || matches!([before, after], [b'-', b'-'] | [b'[', b'['])
            || before == b'.' && is_wordy(after);
        if runs_on { new + " " } else { new }
    }

    fn statement(&mut self, Statement { kind, span }: &Statement) {
        use StatementKind::*;
        match kind {
            Assign(targets, values) => {
                if let ([target], [value]) = (&targets[..], &values[..]) {
                    self.compound(target, value, *span);
                }
                self.list(values, targets.len() > values.len());
            }
            Local(locals, values) => {
                if !values.is_empty() && values.iter().all(|it| matches!(it.kind, ExprKind::Nil)) {
                    let last = self.analysis.parsed.tree.local(locals[locals.len() - 1]).span;
                    let changes = vec![(between(last.end, span.end), String::new())];
                    self.offer("default", *span, 1 + values.len(), changes);
                }
                self.list(values, locals.len() > values.len());
            }
            Compound(_, _, value) | Repeat(_, value) | While(value, _) => self.slot(value, LOOSE),
            If(branches, _) => {
                branches.iter().for_each(|(condition, _)| self.slot(condition, LOOSE))
            }
            NumericFor(_, values, _) => {
                if let [_, limit, Expr { kind: ExprKind::Number(Fix::ONE), span: step }] =
                    &values[..]
                {
                    let changes = vec![(between(limit.span.end, step.end), String::new())];
                    self.offer("default", span.to(*step), 1, changes);
                }
                self.list(values, false);
            }
            GenericFor(_, values, _) | Return(values) => self.list(values, true),
            _ => {}
        }
    }

    fn ends_short_condition(&self, span: Span) -> bool {
        self.analysis.parsed.short_conditions.binary_search(&span.end).is_ok()
    }

    fn list(&mut self, values: &[Expr], takes_many: bool) {
        for (index, value) in values.iter().enumerate() {
            self.slot(value, Slot { takes_many: takes_many && index + 1 == values.len(), ..LOOSE });
        }
    }

    fn compound(&mut self, target: &Expr, value: &Expr, span: Span) {
        use BinaryOp::{Add, Subtract};
        let first = match &value.kind {
            ExprKind::Concat(operands) => &operands[0],
            ExprKind::Binary(first, links) => {
                let is_sum =
                    links[0].op == Add && links.iter().all(|it| matches!(it.op, Add | Subtract));
                let regroups = is_sum && !self.has_arithmetic_events;
                // `~=` is taken.
                let has_form =
                    !links[0].op.is_comparison() && self.analysis.text(links[0].op_span) != "~";
                if !has_form || links.len() > 1 && !regroups {
                    return;
                }
                first
            }
            _ => return,
        };
        let analysis = self.analysis;
        let mut has_call = false;
        Node::Expr(target).walk(&mut |node| {
            has_call |= matches!(node, Node::Expr(Expr { kind: ExprKind::Path(_, suffixes), .. })
            if suffixes.iter().any(|it| !matches!(it.kind, SuffixKind::Index(_))))
        });
        // The long form would make a call in the target twice.
        if !has_call && analysis.text(first.span) == analysis.text(target.span) {
            let (equals, op) = (
                analysis.token_from(target.span.end).span,
                analysis.token_from(first.span.end).span,
            );
            let changes = vec![(equals.to(op), format!("{}=", analysis.text(op)))];
            self.offer("compound", span, analysis.tokens_in(target.span) + 1, changes);
        }
    }

    /// `a=1 b=2` to `a,b=1,2`. With `_ENV` in play, the order in which names are set can show.
    fn join_assignments(&mut self, block: &Block) {
        let analysis = self.analysis;
        let plain = |statement: &Statement| {
            let (is_local, name, value) = match &statement.kind {
                StatementKind::Local(locals, values) if locals.len() == 1 => {
                    (true, analysis.parsed.tree.local(locals[0]).span, values)
                }
                StatementKind::Assign(targets, values)
                    if !analysis.names.has_env && self.is_whole =>
                {
                    match &targets[..] {
                        [Expr { kind: ExprKind::Variable(_), span }] => (false, *span, values),
                        _ => return None,
                    }
                }
                _ => return None,
            };
            let [value] = &value[..] else { return None };
            let after = analysis.token_from(statement.span.end);
            let rest = analysis.text(between(statement.span.end, after.span.start));
            let stands_alone = analysis.token_from(statement.span.start).starts_line
                && after.starts_line
                && rest.split('\n').next().is_some_and(|rest| rest.trim().is_empty());
            (stands_alone && is_literal(value)).then_some((is_local, name, value.span))
        };
        let parts: Vec<_> =
            block.iter().map(|statement| (statement.span, plain(statement))).collect();
        let runs = parts.chunk_by(|(a, first), (b, second)| {
            let is_next_line =
                || analysis.source.line_at(a.end) + 1 == analysis.source.line_at(b.start);
            first.zip(*second).is_some_and(|(first, second)| first.0 == second.0 && is_next_line())
        });
        for run in runs.flat_map(|run| run.chunks(MOST_JOINED)).filter(|run| run.len() > 1) {
            let parts = run.iter().filter_map(|(_, part)| *part);
            let (names, values): (Vec<_>, Vec<_>) =
                parts.map(|(_, name, value)| (analysis.text(name), analysis.text(value))).unzip();
            let (span, first_name) = (run[0].0.to(run[run.len() - 1].0), run[0].1.map(|it| it.1));
            if let Some(first) =
                first_name.filter(|_| HashSet::<&&str>::from_iter(&names).len() == names.len())
            {
                let joined = format!("{}={}", names.join(","), values.join(","));
                self.offer("join", span, run.len() - 1, vec![(first.to(span), joined)]);
            }
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let tighter = |precedence| Slot { precedence, takes_many: false };
        match &expr.kind {
            ExprKind::Parenthesised(inner) => self.slot(inner, LOOSE),
            ExprKind::Unary(_, operand) => {
                self.slot(operand, tighter(BinaryOp::Power.precedence() + 1))
            }
            ExprKind::Binary(first, links) => {
                let op = links[0].op;
                self.slot(first, tighter(op.precedence() + u8::from(op == BinaryOp::Power)));
                links
                    .iter()
                    .for_each(|link| self.slot(&link.operand, tighter(link.op.precedence() + 1)));
            }
            ExprKind::Concat(operands) | ExprKind::And(operands) | ExprKind::Or(operands) => {
                operands
                    .iter()
                    .for_each(|operand| self.slot(operand, tighter(precedence(expr) + 1)))
            }
            ExprKind::Table(fields) => {
                for (index, Field { key, value }) in fields.iter().enumerate() {
                    self.slot(
                        value,
                        Slot { takes_many: key.is_none() && index + 1 == fields.len(), ..LOOSE },
                    );
                    key.iter().for_each(|key| self.quoted_key(key, ""));
                }
            }
            ExprKind::Path(base, suffixes) => {
                for Suffix { kind, span } in suffixes {
                    match kind {
                        SuffixKind::Index(key) => {
                            self.quoted_key(key, ".");
                            self.slot(key, LOOSE);
                        }
                        SuffixKind::Call(arguments) | SuffixKind::Method(_, arguments) => {
                            self.bare_argument(arguments, base.span.to(*span));
                            self.list(arguments, true);
                        }
                    }
                }
                self.default_arguments(base, &suffixes[0]);
            }
            _ => {}
        }
    }

    /// Hints that depend on what stands around `expr`.
    fn slot(&mut self, expr: &Expr, slot: Slot) {
        let analysis = self.analysis;
        // Brackets at either end of a condition may be what makes its `if` a short one.
        let is_operand = slot.precedence > 0;
        let opens_condition =
            matches!(analysis.token_before(expr.span.start).kind, Kind::If | Kind::While);
        if is_operand && opens_condition || self.ends_short_condition(expr.span) {
            return;
        }
        let unwrap = |inner: &Expr| {
            [between(expr.span.start, inner.span.start), between(inner.span.end, expr.span.end)]
                .map(|gone| (gone, String::new()))
        };
        // Inside brackets, `?` takes no notice of the line's end.
        let is_one_line = || {
            expr.span.end - expr.span.start < 400 && !analysis.text(expr.span).contains(['\n', '?'])
        };
        match &expr.kind {
            ExprKind::Parenthesised(inner) => {
                let cuts_values = slot.takes_many && inner.has_many_values();
                // A sign before a numeral is counted by what it touches.
                let is_signed = is_operand && matches!(inner.kind, ExprKind::Number(_));
                if precedence(inner) >= slot.precedence
                    && !cuts_values
                    && !is_signed
                    && is_one_line()
                {
                    self.offer("brackets", expr.span, 1, unwrap(inner).into());
                }
            }
            ExprKind::Path(base, suffixes)
                if slot.precedence <= BinaryOp::FloorDivide.precedence() =>
            {
                if let [Suffix { kind: SuffixKind::Call(arguments), .. }] = &suffixes[..]
                    && let [inner @ Expr { kind: ExprKind::Binary(_, links), .. }] = &arguments[..]
                    && let Some(Link { op: BinaryOp::Divide, op_span, .. }) = links.last()
                    && self.builtin(base) == Some("flr")
                    && !self.has_arithmetic_events
                    && is_one_line()
                {
                    let [open, close] = unwrap(inner);
                    self.offer(
                        "floor-divide",
                        expr.span,
                        2,
                        vec![open, (*op_span, "\\".into()), close],
                    );
                }
            }
            _ => {}
        }
    }

    /// The name of the builtin that `callee` is sure to be.
    fn builtin(&self, callee: &Expr) -> Option<&str> {
        let Analysis { names, parsed, .. } = self.analysis;
        let it = names.at(callee.span.start).filter(|it| it.span == callee.span)?;
        let may_be_made = names.has_env && names.words.contains(parsed.tree.text(it.symbol));
        let is_sure = self.is_whole && it.meaning == Meaning::Global && !may_be_made;
        (is_sure && !self.replaced.contains(&it.symbol)).then(|| self.analysis.text(callee.span))
    }

    fn default_arguments(&mut self, callee: &Expr, call: &Suffix) {
        let (Some(name), SuffixKind::Call(arguments)) = (self.builtin(callee), &call.kind) else {
            return;
        };
        let Some(&(_, first, groups)) = DEFAULTS.iter().find(|(builtin, ..)| *builtin == name)
        else {
            return;
        };
        let given: Vec<&str> = arguments.iter().map(|it| self.analysis.text(it.span)).collect();
        let spare = |from: usize| {
            let kept = first + groups[..from].concat().len();
            let fits = (from..groups.len())
                .any(|to| given.get(kept..) == Some(&groups[from..=to].concat()));
            (fits && !arguments[..kept].last().is_some_and(Expr::has_many_values)).then_some(kept)
        };
        if let Some(kept) = (0..groups.len()).find_map(spare) {
            let start = arguments[..kept].last().map_or(call.span.start + 1, |last| last.span.end);
            let changes = vec![(between(start, call.span.end - 1), String::new())];
            self.offer("default", callee.span.to(call.span), arguments.len() - kept, changes);
        }
    }

    /// `f("a")` to `f"a"`.
    fn bare_argument(&mut self, arguments: &[Expr], call: Span) {
        let [Expr { kind: ExprKind::Text(_) | ExprKind::Table(_), span }] = arguments else {
            return;
        };
        let (open, close) =
            (self.analysis.token_before(span.start), self.analysis.token_from(span.end));
        if open.kind == Kind::OpenParen && !self.ends_short_condition(close.span) {
            let gone = [between(open.span.start, span.start), between(span.end, close.span.end)];
            let callee = self.analysis.token_before(open.span.start).span;
            self.offer(
                "bare-argument",
                callee.to(call),
                1,
                gone.map(|it| (it, String::new())).into(),
            );
        }
    }

    /// `t["a"]` to `t.a`, and `{["a"]=1}` to `{a=1}`.
    fn quoted_key(&mut self, key: &Expr, dot: &str) {
        let analysis = self.analysis;
        let (open, close) =
            (analysis.token_before(key.span.start), analysis.token_from(key.span.end));
        let name = text_of(key).map(|name| analysis.parsed.tree.text(name));
        if let Some(name) =
            name.filter(|name| open.kind == Kind::OpenBracket && name.is_ascii() && is_name(name))
        {
            let span = open.span.to(close.span);
            self.offer(
                "quoted-key",
                span,
                1,
                vec![(span, format!("{dot}{}", String::from_utf8_lossy(name)))],
            );
        }
    }
}

/// How tightly an expression's outermost operator binds.
fn precedence(expr: &Expr) -> u8 {
    match &expr.kind {
        ExprKind::Binary(_, links) => links[links.len() - 1].op.precedence(),
        ExprKind::Concat(_) => BinaryOp::Concat.precedence(),
        ExprKind::And(_) => BinaryOp::And.precedence(),
        ExprKind::Or(_) => BinaryOp::Or.precedence(),
        ExprKind::Unary(..) => BinaryOp::UNARY_PRECEDENCE,
        _ => u8::MAX,
    }
}

fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Boolean(_) | ExprKind::Number(_) | ExprKind::Text(_) => true,
        ExprKind::Unary(UnaryOp::Negate, inner) => matches!(inner.kind, ExprKind::Number(_)),
        ExprKind::Table(fields) => fields.is_empty(),
        _ => false,
    }
}
