//! The words and symbols of P8 Lua.

use super::Span;
use super::ast::BinaryOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Whether a line break lies between the token before and this one.
    pub starts_line: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    Text,
    Comment,
    Invalid(Flaw),
    EndOfCode,

    /// Any binary operator. `-`, `~` and `%` are unary too, by where they stand.
    Operator(BinaryOp),
    /// `~`, which as a binary operator means `^^`.
    Tilde,
    /// `+=` and its kin.
    Compound(BinaryOp),
    Assign,
    Hash,
    At,
    Dollar,
    Question,
    Dot,
    Ellipsis,
    Comma,
    Colon,
    DoubleColon,
    Semicolon,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,

    Break,
    Do,
    Else,
    Elseif,
    End,
    False,
    For,
    Function,
    Goto,
    If,
    In,
    Local,
    Nil,
    Not,
    Repeat,
    Return,
    Then,
    True,
    Until,
    While,
}

/// Why some text is no token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("unexpected symbol")]
    Symbol,
    #[error("malformed number")]
    Number,
    #[error("unfinished string")]
    OpenString,
    #[error("unfinished long string")]
    OpenLongString,
    #[error("unfinished long comment")]
    OpenComment,
}

impl Kind {
    pub fn of_word(word: &[u8]) -> Kind {
        match word {
            b"and" => Kind::Operator(BinaryOp::And),
            b"or" => Kind::Operator(BinaryOp::Or),
            b"break" => Kind::Break,
            b"do" => Kind::Do,
            b"else" => Kind::Else,
            b"elseif" => Kind::Elseif,
            b"end" => Kind::End,
            b"false" => Kind::False,
            b"for" => Kind::For,
            b"function" => Kind::Function,
            b"goto" => Kind::Goto,
            b"if" => Kind::If,
            b"in" => Kind::In,
            b"local" => Kind::Local,
            b"nil" => Kind::Nil,
            b"not" => Kind::Not,
            b"repeat" => Kind::Repeat,
            b"return" => Kind::Return,
            b"then" => Kind::Then,
            b"true" => Kind::True,
            b"until" => Kind::Until,
            b"while" => Kind::While,
            _ => Kind::Name,
        }
    }

    pub fn ends_block(self) -> bool {
        matches!(self, Kind::End | Kind::Else | Kind::Elseif | Kind::Until | Kind::EndOfCode)
    }
}
