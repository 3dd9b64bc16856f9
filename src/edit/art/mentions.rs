//! Sprite numbers that the code spells out.

use super::{Area, sprites};
use crate::cart::{Fix, p8scii};
use crate::lang::ast::BinaryOp;
use crate::lang::lexer::{Dialect, Lexer};
use crate::lang::token::{Kind, Token};
use crate::lang::{Place, Source};

/// No call of these is longer, and an unclosed one must not be followed to the end of the code.
const LONGEST_CALL: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The sprites that it names.
    pub block: Area,
    pub place: Place,
    /// The call, as it is written.
    pub text: String,
}

/// Each `spr`, `sspr`, `fget`, `fset`, `mset` and `mget(…)==` with a literal number for its sprite.
pub fn mentions(source: &Source) -> Vec<Mention> {
    let code = source.bytes();
    let tokens = Lexer::new(code, Dialect::default()).filter(|token| token.kind != Kind::Comment);
    let tokens: Vec<Token> = tokens.collect();
    let mention = |at: usize| {
        let name = tokens[at].span.of(code);
        if !matches!(name, b"spr" | b"sspr" | b"fget" | b"fset" | b"mset" | b"mget") {
            return None;
        }
        let (arguments, close) = arguments(&tokens[at + 1..])?;
        let mut last = at + 1 + close;
        let number = |token: &Token| {
            (token.kind == Kind::Number).then(|| Fix::parse(token.span.of(code)))?.map(Fix::ceil)
        };
        // `16+frame` starts at sprite 16; `16*kind` does not.
        let argument = |index: usize| match *arguments.get(index)? {
            [only] | [only, Token { kind: Kind::Operator(BinaryOp::Add), .. }, ..] => {
                number(only).map(Fix::int)
            }
            _ => None,
        };
        let block =
            |sprite: i32, size| Some(Area::new(sprites::place(sprite.try_into().ok()?), size));
        let block = match name {
            b"spr" => block(argument(0)?, (argument(3).unwrap_or(1), argument(4).unwrap_or(1)))?,
            b"sspr" => {
                let (x, y) = (argument(0)?, argument(1)?);
                Area::between(
                    (x / 8, y / 8),
                    ((x + argument(2)? - 1) / 8, (y + argument(3)? - 1) / 8),
                )
            }
            b"mset" => block(argument(2)?, (1, 1))?,
            b"mget" => {
                let [compare, value] = tokens.get(last + 1..last + 3)? else { return None };
                matches!(compare.span.of(code), b"==" | b"!=" | b"~=").then(|| last += 2)?;
                block(number(value)?.int(), (1, 1))?
            }
            _ => block(argument(0)?, (1, 1))?,
        };
        let text = p8scii::to_unicode(tokens[at].span.to(tokens[last].span).of(code));
        let place = source.place(tokens[at].span.start);
        Some(Mention {
            block: block.intersection(sprites::SHEET),
            place,
            text: text.replace('\n', " "),
        })
    };
    (0..tokens.len()).filter_map(mention).collect()
}

/// The arguments of the call that `tokens` opens, and the index of its closing bracket.
pub(in crate::edit) fn arguments(tokens: &[Token]) -> Option<(Vec<&[Token]>, usize)> {
    tokens.first().filter(|token| token.kind == Kind::OpenParen)?;
    let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, token) in tokens.iter().enumerate().take(LONGEST_CALL).skip(1) {
        match token.kind {
            Kind::Comma | Kind::CloseParen if depth == 0 => {
                arguments.push(&tokens[start..at]);
                start = at + 1;
                if token.kind == Kind::CloseParen {
                    return Some((arguments, at));
                }
            }
            Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => depth += 1,
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => depth -= 1,
            _ => {}
        }
    }
    None
}
