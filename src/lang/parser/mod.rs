//! Tokens to a tree. It records each error and carries on, so half-typed code still has a tree.

mod expression;
mod statement;
#[cfg(test)]
mod tests;

use super::ast::{Expr, ExprKind, Function, Statement, StatementKind, Symbol, Tree};
use super::lexer::{Dialect, Lexer};
use super::scope::{BlockKind, Scopes};
use super::token::{Flaw, Kind, Token};
use super::{Diagnostic, Span};
use crate::cart::p8scii;

const NESTING_LIMIT: usize = 200;

pub struct Parsed {
    pub tree: Tree,
    /// In the order found. Only a tree with none may be compiled.
    pub errors: Vec<Diagnostic>,
    /// Forms that run here but that PICO-8 0.2.7 refuses.
    pub old_syntax: Vec<Diagnostic>,
    /// The rules that it was read by.
    pub dialect: Dialect,
    /// Without comments, and ended by `EndOfCode`.
    pub tokens: Vec<Token>,
    /// In the order that they close.
    pub pairs: Vec<Pair>,
    /// Where the condition of each short `if` and `while` ends, in order.
    pub short_conditions: Vec<u32>,
}

impl Parsed {
    /// The first token that begins at `offset` or later.
    pub fn token_from(&self, offset: u32) -> Token {
        let index = self.tokens.partition_point(|token| token.span.start < offset);
        self.tokens[index.min(self.tokens.len() - 1)]
    }
}

/// Two brackets, or the words that open and close a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub open: Span,
    pub close: Span,
}

/// Parses P8SCII code. A cart of an old `version` that today's rules refuse is tried under the
/// rules of its day. `exports` names the variables for `Tree::exports`.
pub fn parse(code: &[u8], version: u8, exports: &[&str]) -> Parsed {
    let today = parse_dialect(code, Dialect::default(), exports);
    let Some(first_error) = today.errors.first() else { return today };
    for (dialect, form) in old_dialects(version) {
        let mut parsed = parse_dialect(code, dialect, exports);
        if parsed.errors.is_empty() {
            let message = format!("PICO-8 0.2.7 refuses this code, which relies on {form}");
            parsed.old_syntax.push(Diagnostic { span: first_error.span, message });
            return parsed;
        }
    }
    today
}

fn old_dialects(version: u8) -> Vec<(Dialect, &'static str)> {
    if version >= 40 {
        return Vec::new();
    }
    let none = Dialect::default();
    let folded_case = version < 19;
    let all =
        Dialect { nested_brackets: true, unclosed_comments: true, exponents: true, folded_case };
    vec![
        (
            Dialect { nested_brackets: true, ..none },
            "[[ ]] nesting; use [=[ ]=] for the outer pair",
        ),
        (Dialect { unclosed_comments: true, ..none }, "a --[[ comment left open; end it with ]]"),
        (Dialect { exponents: true, ..none }, "an exponent, as in 1e3; write the number out"),
        (Dialect { folded_case, ..none }, "keywords in capitals; write the code in lower case"),
        (all, "several rules of old releases"),
    ]
}

fn parse_dialect(code: &[u8], dialect: Dialect, exports: &[&str]) -> Parsed {
    let folded = dialect.folded_case.then(|| code.to_ascii_lowercase());
    let mut parser = Parser::new(folded.as_deref().unwrap_or(code), dialect);
    let mut body = parser.statements(None);
    while !parser.at(Kind::EndOfCode) {
        parser.report(parser.unexpected("'<eof>' expected"));
        parser.advance();
        body.extend(parser.statements(None));
    }
    let span = Span { start: 0, end: code.len() as u32 };
    let main = Function { has_varargs: true, body, span, ..Function::default() };
    let exports = parser.exporter(exports);
    parser.scopes.leave();
    let Scopes { symbols, locals, goto_targets, errors: mut scope_errors, .. } = parser.scopes;
    scope_errors.sort_by_key(|error| error.span.start);
    parser.errors.extend(scope_errors);
    let tree = Tree { main, exports, locals, goto_targets, symbols };
    let Parser { errors, old_syntax, tokens, pairs, short_conditions, .. } = parser;
    Parsed { tree, errors, old_syntax, dialect, tokens, pairs, short_conditions }
}

type Parse<T> = Result<T, Diagnostic>;

struct Parser<'a> {
    code: &'a [u8],
    /// Without comments, and ended by `EndOfCode`.
    tokens: Vec<Token>,
    /// By token: how many line breaks between tokens lie before it.
    lines: Vec<u32>,
    next: usize,
    scopes: Scopes,
    nesting: usize,
    has_varargs: bool,
    /// Within the arguments of `?`, outside brackets, a line break ends an expression.
    stops_at_line_end: bool,
    errors: Vec<Diagnostic>,
    has_failed_at_end: bool,
    old_syntax: Vec<Diagnostic>,
    pairs: Vec<Pair>,
    short_conditions: Vec<u32>,
}

impl<'a> Parser<'a> {
    fn new(code: &'a [u8], dialect: Dialect) -> Self {
        let (mut tokens, mut lines) = (Vec::new(), Vec::new());
        let (mut line, mut starts_line) = (0, false);
        for token in Lexer::new(code, dialect) {
            starts_line |= token.starts_line;
            if token.kind == Kind::Comment {
                // A line break inside a long comment does not end a short `if`.
                continue;
            }
            line += u32::from(starts_line);
            tokens.push(Token { starts_line, ..token });
            lines.push(line);
            starts_line = false;
        }
        let end = tokens.last().map_or(0, |last| last.span.end);
        let span = Span { start: end, end };
        tokens.push(Token { kind: Kind::EndOfCode, span, starts_line: true });
        lines.push(line + 1);
        Parser {
            code,
            tokens,
            lines,
            next: 0,
            scopes: Scopes::new(),
            nesting: 0,
            has_varargs: true,
            stops_at_line_end: false,
            errors: Vec::new(),
            has_failed_at_end: false,
            old_syntax: Vec::new(),
            pairs: Vec::new(),
            short_conditions: Vec::new(),
        }
    }

    fn exporter(&mut self, names: &[&str]) -> Function {
        let end = self.peek().span;
        self.scopes.enter(BlockKind::Function);
        let values = names.iter().map(|name| {
            let symbol = self.scopes.intern(name.as_bytes());
            Expr { kind: ExprKind::Variable(self.scopes.resolve(symbol)), span: end }
        });
        let body = vec![Statement { kind: StatementKind::Return(values.collect()), span: end }];
        self.scopes.leave();
        Function { body, span: end, name: Some(end), ..Function::default() }
    }

    fn peek(&self) -> Token {
        self.tokens[self.next]
    }

    fn previous(&self) -> Token {
        self.tokens[self.next.saturating_sub(1)]
    }

    fn at(&self, kind: Kind) -> bool {
        self.peek().kind == kind
    }

    fn advance(&mut self) -> Token {
        let token = self.peek();
        self.next += usize::from(token.kind != Kind::EndOfCode);
        token
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, kind: Kind, spelling: &str) -> Parse<()> {
        if self.eat(kind) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("'{spelling}' expected")))
        }
    }

    /// Expects what closes `opener`. A pair left open at the end of the code is blamed on its
    /// opening line, which is where the author must look.
    fn close(&mut self, kind: Kind, spelling: &str, opener: Token) -> Parse<()> {
        if self.eat(kind) {
            self.pairs.push(Pair { open: opener.span, close: self.previous().span });
            return Ok(());
        }
        let opening = self.spell(opener.span);
        let mut error = self.unexpected(&format!("'{spelling}' expected to close '{opening}'"));
        if self.at(Kind::EndOfCode) {
            error.span = opener.span;
        }
        Err(error)
    }

    fn name(&mut self) -> Parse<(Symbol, Span)> {
        if !self.at(Kind::Name) {
            return Err(self.unexpected("a name is expected"));
        }
        let span = self.advance().span;
        Ok((self.scopes.intern(span.of(self.code)), span))
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.continues() && self.eat(Kind::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Whether the next token may carry on the expression before it.
    fn continues(&self) -> bool {
        !(self.stops_at_line_end && self.peek().starts_line)
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.nesting >= NESTING_LIMIT {
            let error = self.unexpected(&format!("more than {NESTING_LIMIT} levels of nesting"));
            // What follows cannot be matched up with what came before.
            self.next = self.tokens.len() - 1;
            return Err(error);
        }
        self.nesting += 1;
        let result = inner(self);
        self.nesting -= 1;
        result
    }

    fn unexpected(&self, complaint: &str) -> Diagnostic {
        let Token { kind, span, .. } = self.peek();
        let message = match kind {
            Kind::EndOfCode => format!("{complaint} near <eof>"),
            Kind::Invalid(flaw @ (Flaw::OpenComment | Flaw::OpenLongString)) => {
                format!("{flaw} near <eof>")
            }
            Kind::Invalid(flaw) => format!("{flaw} near '{}'", self.spell(span)),
            _ => format!("{complaint} near '{}'", self.spell(span)),
        };
        Diagnostic { span, message }
    }

    /// The start of some code, short enough for a message.
    fn spell(&self, span: Span) -> String {
        let shown = span.of(self.code).iter().take(24).take_while(|&&byte| byte != b'\n');
        shown.map(|&byte| p8scii::spelling(byte)).collect()
    }

    fn report(&mut self, error: Diagnostic) {
        // Every block that is open at the end of the code fails there; the innermost tells most.
        let is_at_end = self.at(Kind::EndOfCode);
        let repeated = std::mem::replace(&mut self.has_failed_at_end, is_at_end) && is_at_end
            || self.errors.last().is_some_and(|last| last.span == error.span);
        if !repeated {
            self.errors.push(error);
        }
    }
}
