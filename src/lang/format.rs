//! The formatter. It changes only the blanks between tokens and never joins or splits a line, since
//! a line's end closes a short `if`.

use std::collections::{HashMap, HashSet};

use super::ast::BinaryOp;
use super::count::{ends_operand, is_sign};
use super::lexer::{Dialect, Lexer};
use super::token::{Kind, Token};
use super::walk::Node;
use super::{Problem, Rewrite, Source, Span, include, parse};

/// What is not given follows most of the code as it is.
#[derive(Clone, Debug, Default)]
pub struct Style {
    /// One level.
    pub indent: Option<String>,
    /// Whether operators and commas get spaces.
    pub is_spaced: Option<bool>,
}

/// The rewrites that format the code of one file. Its `#include` lines stay, and are not followed.
pub fn format(code: &str, version: u8, style: &Style) -> Result<Vec<Rewrite>, Problem> {
    let mut own = code.to_owned();
    for directive in include::directives(code) {
        own.replace_range(directive.range.start..directive.range.start + 2, "--");
    }
    let source = Source::standalone(&own);
    source.problems().iter().try_for_each(|problem| Err(problem.clone()))?;
    let (code, parsed) = (source.bytes(), parse(source.bytes(), version, &[]));
    parsed.errors.iter().try_for_each(|error| Err(source.locate(error.clone())))?;

    let folded = parsed.dialect.folded_case.then(|| code.to_ascii_lowercase());
    let lexer = Lexer::new(folded.as_deref().unwrap_or(code), parsed.dialect);
    let tokens: Vec<Token> = lexer.map(|token| trimmed(token, code)).collect();
    let mut statements = HashSet::new();
    Node::Function(&parsed.tree.main).walk(&mut |node| {
        if let Node::Statement(statement) = node {
            statements.insert(statement.span.start);
        }
    });
    let mut layout = Layout {
        code,
        dialect: parsed.dialect,
        is_spaced: style.is_spaced.unwrap_or_else(|| is_mostly_spaced(code, &tokens)),
        closers: parsed.pairs.iter().map(|pair| (pair.open.start, pair.close.start)).collect(),
        statements,
        open: vec![Open { close: u32::MAX, level: 0, inner: 0, in_statement: false }],
        line_level: 0,
        recent: [Kind::EndOfCode; 2],
        in_label: false,
    };
    let gaps: Vec<(Span, Gap)> = (0..tokens.len())
        .map(|index| {
            let before = index.checked_sub(1).map(|before| tokens[before]);
            let span =
                Span { start: before.map_or(0, |it| it.span.end), end: tokens[index].span.start };
            (span, layout.gap(before, tokens[index]))
        })
        .collect();
    let indent = style.indent.clone().unwrap_or_else(|| usual_indent(&source, &gaps));
    let changes = gaps.into_iter().filter_map(|(span, gap)| {
        let old = source.text_of(span);
        let new = match gap {
            Gap::Kept => return None,
            Gap::Spaces(count) => " ".repeat(count),
            Gap::Line(level) => {
                "\n".repeat(old.matches('\n').count().min(2)) + &indent.repeat(level)
            }
        };
        (old != new).then_some((span, new))
    });
    Ok(source.rewrites(changes))
}

/// The blanks at the end of a comment belong to the gap, unless they keep it from being a tab break.
fn trimmed(mut token: Token, code: &[u8]) -> Token {
    let text = token.span.of(code).trim_ascii_end();
    if token.kind == Kind::Comment && text != b"-->8" {
        token.span.end = token.span.start + text.len() as u32;
    }
    token
}

enum Gap {
    Kept,
    Spaces(usize),
    /// A new line, this many levels in.
    Line(usize),
}

/// A bracket or block that has yet to close.
struct Open {
    close: u32,
    level: usize,
    inner: usize,
    /// Whether a statement has begun in it, which a line that starts no other must carry on.
    in_statement: bool,
}

struct Layout<'a> {
    code: &'a [u8],
    dialect: Dialect,
    is_spaced: bool,
    /// By where each opener is, where its closer is.
    closers: HashMap<u32, u32>,
    statements: HashSet<u32>,
    open: Vec<Open>,
    line_level: usize,
    /// The last two tokens that were no comments, the nearer last.
    recent: [Kind; 2],
    in_label: bool,
}

impl Layout<'_> {
    fn gap(&mut self, before: Option<Token>, token: Token) -> Gap {
        use Kind::*;
        let starts_statement = self.statements.contains(&token.span.start);
        let depth = self.open.len() - 1;
        let top = &mut self.open[depth];
        let closes = top.close == token.span.start;
        let is_part = matches!(token.kind, Else | Elseif | Then | Do) && !starts_statement;
        if token.starts_line {
            let carries_on = top.in_statement && !starts_statement && token.kind != Comment;
            self.line_level =
                if closes || is_part { top.level } else { top.inner + usize::from(carries_on) };
        }
        top.in_statement =
            starts_statement || top.in_statement && !(token.kind == Elseif && token.starts_line);
        if closes {
            self.line_level = self.line_level.min(top.level);
        }
        let gap = match before {
            // Only at the margin is this a break between tabs.
            _ if token.span.of(self.code).starts_with(b"-->8") => Gap::Kept,
            _ if token.starts_line => {
                Gap::Line(if closes || is_part { top.level } else { self.line_level })
            }
            Some(before) if before.kind != Comment && token.kind != Comment => {
                self.spaces(before, token, starts_statement)
            }
            _ => Gap::Kept,
        };
        if closes {
            self.open.pop();
        }
        if let Some(&close) = self.closers.get(&token.span.start) {
            let level = self.line_level;
            self.open.push(Open { close, level, inner: level + 1, in_statement: false });
        }
        if token.kind != Comment {
            self.recent = [self.recent[1], token.kind];
            self.in_label ^= token.kind == DoubleColon;
        }
        gap
    }

    fn spaces(&self, before: Token, token: Token, starts_statement: bool) -> Gap {
        use Kind::*;
        let is_operand = |kind| {
            ends_operand(kind) && kind != Semicolon || matches!(kind, True | False | Nil | Ellipsis)
        };
        let is_symbol = |kind| match kind {
            Operator(op) => !matches!(op, BinaryOp::And | BinaryOp::Or),
            _ => matches!(kind, Tilde | Assign | Compound(_)),
        };
        let is_keyword =
            |it: Token| it.kind != Name && it.span.of(self.code)[0].is_ascii_alphabetic();
        let wanted = match (before.kind, token.kind) {
            // The count takes `-1` for one token and `- 1` for two.
            (sign, Number) if is_sign(sign, ends_operand(self.recent[0])) => {
                before.span.end < token.span.start
            }
            _ if self.in_label => false,
            _ if starts_statement => true,
            (_, Comma | Semicolon | CloseParen | CloseBracket | CloseBrace | Dot | Colon) => false,
            (
                OpenParen | OpenBracket | OpenBrace | Dot | Colon | Hash | At | Dollar | Question,
                _,
            ) => false,
            (Function, OpenParen) => false,
            (Semicolon, _) => true,
            (Comma, _) => self.is_spaced,
            (Operator(_) | Tilde, _) if is_symbol(before.kind) && !is_operand(self.recent[0]) => {
                false
            }
            (kind, _) if is_symbol(kind) => self.is_spaced,
            (left, right) if is_symbol(right) && is_operand(left) => self.is_spaced,
            _ => is_keyword(before) || is_keyword(token),
        };
        Gap::Spaces(usize::from(wanted || self.would_join(before, token)))
    }

    fn would_join(&self, before: Token, token: Token) -> bool {
        let (left, right) = (before.span.of(self.code), token.span.of(self.code));
        let joined = [left, &right[..right.len().min(4)]].concat();
        Lexer::new(&joined, self.dialect)
            .next()
            .is_some_and(|first| first.span.end as usize != left.len())
    }
}

fn is_mostly_spaced(code: &[u8], tokens: &[Token]) -> bool {
    let signs = tokens.iter().filter(|token| token.kind == Kind::Assign);
    let spaced = signs.clone().filter(|sign| code.get(sign.span.end as usize) == Some(&b' '));
    2 * spaced.count()
        > signs.filter(|sign| code.get(sign.span.end as usize) != Some(&b'\n')).count()
}

/// What most of the lines that are one level in start with: a tab, or up to four spaces.
fn usual_indent(source: &Source, gaps: &[(Span, Gap)]) -> String {
    let first_level = gaps.iter().filter(|(_, gap)| matches!(gap, Gap::Line(1)));
    let found: Vec<&str> =
        first_level.filter_map(|(span, _)| source.text_of(*span).rsplit('\n').next()).collect();
    let count = |unit: &&str| found.iter().filter(|it| *it == unit).count();
    ["    ", "   ", "  ", "\t", " "].into_iter().max_by_key(count).unwrap_or(" ").into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::{count_tokens, rewritten};

    fn formatted(code: &str, style: &Style) -> String {
        let once = rewritten(code, &format(code, 43, style).unwrap());
        assert_eq!(format(&once, 43, &Style::default()).unwrap(), [], "{once}");
        assert_eq!(count_tokens(once.as_bytes()), count_tokens(code.as_bytes()), "{once}");
        once
    }

    #[test]
    fn blocks_brackets_and_long_statements_are_indented() {
        let tidy = "function f(a)\n if a and\n  b then\n  t={\n   1,{2},\n  }\n elseif c then\n  -- ♥\n  \
                    x=a\n   +b\n else\n  foreach(t,function(v)\n   if (v) return\n   g()\n  end)\n end\nend";
        let flat: Vec<_> = tidy.lines().map(str::trim).collect();
        assert_eq!(formatted(&flat.join("  \n"), &Style::default()), tidy);
    }

    #[test]
    fn spacing_follows_the_code_or_the_style() {
        let spaced = Style { is_spaced: Some(true), ..Style::default() };
        assert_eq!(
            formatted("a=-b+#c d={x=1,- 2}e=f\"s\"..g [1]", &spaced),
            "a = -b + #c d = {x = 1, - 2} e = f\"s\" .. g[1]"
        );
        assert_eq!(
            formatted("a=1 b=2 c = ( 3 )if(a)?b , c", &Style::default()),
            "a=1 b=2 c=(3) if (a) ?b,c"
        );
    }

    #[test]
    fn what_blanks_mean_is_kept() {
        for code in [
            "a=b- -c d=1 ..e f=t[ [[k]]] g=h.. .5",
            "do\n-->8\n x=[[\n  a  \n]]\n  -->8\nend",
            "if (a) b=1 --[[\n]] c=2",
            "#include  a.lua\n::top:: goto top",
            "x=...-1 y=nil- 1",
        ] {
            assert_eq!(formatted(code, &Style::default()), code);
        }
    }

    #[test]
    fn code_that_does_not_parse_is_left_alone() {
        assert_eq!(format("x=1\nif a then", 43, &Style::default()).unwrap_err().place.line, 2);
    }
}
