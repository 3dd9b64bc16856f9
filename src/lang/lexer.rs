//! P8SCII bytes to tokens. It never stops: what is no token comes out as `Invalid`.

use super::Span;
use super::ast::BinaryOp;
use super::token::{Flaw, Kind, Token};

/// Rules that only old releases of PICO-8 had. The default is today's language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    pub nested_brackets: bool,
    pub unclosed_comments: bool,
    pub exponents: bool,
    pub folded_case: bool,
}

/// Yields comments too, and nothing at the end of the code.
pub struct Lexer<'a> {
    code: &'a [u8],
    at: usize,
    dialect: Dialect,
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let mut starts_line = self.at == 0;
        while matches!(self.code.get(self.at)?, b' ' | b'\t'..=b'\r') {
            starts_line |= self.code[self.at] == b'\n';
            self.at += 1;
        }
        let start = self.at as u32;
        let kind = self.scan();
        Some(Token { kind, span: Span { start, end: self.at as u32 }, starts_line })
    }
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | 30 | 31 | 128..)
}

impl<'a> Lexer<'a> {
    pub fn new(code: &'a [u8], dialect: Dialect) -> Self {
        Lexer { code, at: 0, dialect }
    }

    /// Moves to the end of the line, and returns that offset.
    pub fn skip_line(&mut self) -> usize {
        self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
        self.at
    }

    fn rest(&self) -> &'a [u8] {
        &self.code[self.at..]
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn scan(&mut self) -> Kind {
        match *self.rest() {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(),
            [first, ..] if is_name_byte(first) => self.word(),
            [quote @ (b'"' | b'\''), ..] => self.quoted(quote),
            [b'-', b'-', ..] => self.comment(),
            [b'/', b'/', ..] => {
                self.skip_line();
                Kind::Comment
            }
            _ => match self.long_bracket() {
                Some(true) => Kind::Text,
                Some(false) => Kind::Invalid(Flaw::OpenLongString),
                None => self.symbol(),
            },
        }
    }

    fn word(&mut self) -> Kind {
        let start = self.at;
        self.skip_while(is_name_byte);
        Kind::of_word(&self.code[start..self.at])
    }

    fn number(&mut self) -> Kind {
        let start = self.at;
        let radix = match self.rest() {
            [b'0', b'x' | b'X', ..] => 16,
            [b'0', b'b' | b'B', ..] => 2,
            _ => 10,
        };
        if radix != 10 {
            self.at += 2;
        }
        self.skip_while(|byte| byte == b'.' || char::from(byte).is_digit(radix));
        let dots = self.code[start..self.at].iter().filter(|&&byte| byte == b'.').count();
        if dots > 1 || (radix != 10 && self.at - start == 2 + dots) {
            return Kind::Invalid(Flaw::Number);
        }
        if radix == 10
            && self.dialect.exponents
            && let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
                self.rest()
        {
            self.at += 2;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        Kind::Number
    }

    fn quoted(&mut self, quote: u8) -> Kind {
        self.at += 1;
        loop {
            match *self.rest() {
                [] | [b'\n', ..] => return Kind::Invalid(Flaw::OpenString),
                [b'\\', b'z', ..] => {
                    self.at += 2;
                    self.skip_while(|byte| byte.is_ascii_whitespace());
                }
                [b'\\', _, ..] => self.at += 2,
                [byte, ..] => {
                    self.at += 1;
                    if byte == quote {
                        return Kind::Text;
                    }
                }
            }
        }
    }

    fn comment(&mut self) -> Kind {
        self.at += 2;
        match self.long_bracket() {
            Some(false) if !self.dialect.unclosed_comments => {
                return Kind::Invalid(Flaw::OpenComment);
            }
            Some(_) => {}
            None => _ = self.skip_line(),
        }
        Kind::Comment
    }

    /// Passes a long bracket if one opens here, and tells whether it closed.
    fn long_bracket(&mut self) -> Option<bool> {
        let level = long_bracket_level(self.rest(), b'[')?;
        self.at += level + 2;
        let mut depth = 1;
        while let Some(skipped) = memchr::memchr2(b']', b'[', self.rest()) {
            self.at += skipped;
            if long_bracket_level(self.rest(), b']') == Some(level) {
                self.at += level + 2;
                depth -= 1;
                if depth == 0 {
                    return Some(true);
                }
            } else if self.dialect.nested_brackets && level == 0 && self.rest().starts_with(b"[[") {
                self.at += 2;
                depth += 1;
            } else {
                self.at += 1;
            }
        }
        self.at = self.code.len();
        Some(false)
    }

    fn symbol(&mut self) -> Kind {
        use BinaryOp::*;
        use Kind::Operator;
        let (length, kind) = match self.rest() {
            [b'.', b'.', b'.', ..] => (3, Kind::Ellipsis),
            [b'>', b'>', b'>', ..] => (3, Operator(ShiftRightLogical)),
            [b'>', b'>', b'<', ..] => (3, Operator(RotateRight)),
            [b'<', b'<', b'>', ..] => (3, Operator(RotateLeft)),
            [b'.', b'.', ..] => (2, Operator(Concat)),
            [b'>', b'>', ..] => (2, Operator(ShiftRight)),
            [b'<', b'<', ..] => (2, Operator(ShiftLeft)),
            [b'^', b'^', ..] => (2, Operator(BitXor)),
            [b'=', b'=', ..] => (2, Operator(Equal)),
            [b'~' | b'!', b'=', ..] => (2, Operator(NotEqual)),
            [b'<', b'=', ..] => (2, Operator(LessOrEqual)),
            [b'>', b'=', ..] => (2, Operator(GreaterOrEqual)),
            [b':', b':', ..] => (2, Kind::DoubleColon),
            _ => (1, single_symbol(self.code[self.at])),
        };
        self.at += length;
        match kind {
            Operator(op) if !op.is_comparison() && self.rest().starts_with(b"=") => {
                self.at += 1;
                Kind::Compound(op)
            }
            _ => kind,
        }
    }
}

fn single_symbol(byte: u8) -> Kind {
    match byte {
        b'+' => Kind::Operator(BinaryOp::Add),
        b'-' => Kind::Operator(BinaryOp::Subtract),
        b'*' => Kind::Operator(BinaryOp::Multiply),
        b'/' => Kind::Operator(BinaryOp::Divide),
        b'\\' => Kind::Operator(BinaryOp::FloorDivide),
        b'%' => Kind::Operator(BinaryOp::Modulo),
        b'^' => Kind::Operator(BinaryOp::Power),
        b'&' => Kind::Operator(BinaryOp::BitAnd),
        b'|' => Kind::Operator(BinaryOp::BitOr),
        b'<' => Kind::Operator(BinaryOp::Less),
        b'>' => Kind::Operator(BinaryOp::Greater),
        b'~' => Kind::Tilde,
        b'=' => Kind::Assign,
        b'#' => Kind::Hash,
        b'@' => Kind::At,
        b'$' => Kind::Dollar,
        b'?' => Kind::Question,
        b'.' => Kind::Dot,
        b',' => Kind::Comma,
        b':' => Kind::Colon,
        b';' => Kind::Semicolon,
        b'(' => Kind::OpenParen,
        b')' => Kind::CloseParen,
        b'[' => Kind::OpenBracket,
        b']' => Kind::CloseBracket,
        b'{' => Kind::OpenBrace,
        b'}' => Kind::CloseBrace,
        _ => Kind::Invalid(Flaw::Symbol),
    }
}

/// The number of `=` in the `[==[` or `]==]` that `text` starts with.
fn long_bracket_level(text: &[u8], bracket: u8) -> Option<usize> {
    let inner = text.strip_prefix(&[bracket])?;
    let level = inner.iter().take_while(|&&byte| byte == b'=').count();
    (inner.get(level) == Some(&bracket)).then_some(level)
}

/// The bytes that a `Text` token stands for, or the offset of its bad escape.
pub fn unquote(literal: &[u8]) -> Result<Vec<u8>, usize> {
    if let Some(level) = long_bracket_level(literal, b'[') {
        let inner = &literal[level + 2..literal.len() - level - 2];
        return Ok(inner.strip_prefix(b"\n").unwrap_or(inner).to_vec());
    }
    let mut rest = &literal[1..literal.len() - 1];
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(at) = memchr::memchr(b'\\', rest) {
        bytes.extend(&rest[..at]);
        let offset = literal.len() - 1 - rest.len() + at;
        rest = &rest[at + 1..];
        if let [b'z', after @ ..] = rest {
            rest = after.trim_ascii_start();
            continue;
        }
        let (byte, length) = escape(rest).ok_or(offset)?;
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes.extend(rest);
    Ok(bytes)
}

/// The byte for the escape after a backslash, and the escape's length.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    const CONTROL_CODES: &[u8] = b"*#-|+^abtnvfr";
    let number = |digits: &[u8], radix| {
        let digit = |byte: &u8| char::from(*byte).to_digit(radix);
        let value = digits.iter().try_fold(0, |sum, byte| Some(sum * radix + digit(byte)?))?;
        u8::try_from(value).ok()
    };
    match *text.first()? {
        same @ (b'\\' | b'"' | b'\'' | b'\n') => Some((same, 1)),
        b'x' => Some((number(text.get(1..3)?, 16)?, 3)),
        b'0'..=b'9' => {
            let length = text.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
            Some((number(&text[..length], 10)?, length))
        }
        letter => Some((memchr::memchr(letter, CONTROL_CODES)? as u8 + 1, 1)),
    }
}
