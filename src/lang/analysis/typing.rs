//! What is being typed, told from the text before the caret alone. It needs no parse, so it is
//! never out of date.

use crate::lang::lexer::{Dialect, Lexer};
use crate::lang::token::{Flaw, Kind, Token};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Typing<'a> {
    /// The part of a name that is before the caret.
    pub word: &'a str,
    /// After a dot or colon: the name before that, or "" if something else is.
    pub owner: Option<&'a str>,
    /// False in a comment, a string or a numeral, and where a new name is being made up.
    pub takes_name: bool,
    pub call: Option<OpenCall<'a>>,
}

/// The innermost call whose bracket is still open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenCall<'a> {
    pub name: &'a str,
    pub owner: Option<&'a str>,
    pub is_method: bool,
    /// Which argument the caret is in, from 0.
    pub argument: usize,
}

/// No call that wants help is longer, in tokens.
const LONGEST_CALL: usize = 256;

impl<'a> Typing<'a> {
    /// `before` is Unicode text from the start of a tab or file.
    pub fn after(before: &'a str) -> Typing<'a> {
        let mut tokens = std::collections::VecDeque::with_capacity(LONGEST_CALL + 1);
        let mut last = None;
        for token in Lexer::new(before.as_bytes(), Dialect::default()) {
            last = Some(token);
            if token.kind != Kind::Comment {
                tokens.push_back(token);
                tokens.drain(..tokens.len().saturating_sub(LONGEST_CALL));
            }
        }
        let text = |token: &Token| {
            before.get(token.span.start as usize..token.span.end as usize).unwrap_or_default()
        };
        let touched = last.filter(|last| last.span.end as usize == before.len());
        let is_word = |token: &Token| token.kind == Kind::of_word(text(token).as_bytes());
        let word = touched.filter(is_word).as_ref().map(text).unwrap_or_default();
        let tokens = &*tokens.make_contiguous();
        let lead = &tokens[..tokens.len() - usize::from(!word.is_empty())];
        let owner_before = |lead: &[Token]| match lead {
            [.., owner, Token { kind: Kind::Dot | Kind::Colon, .. }] => {
                Some(if owner.kind == Kind::Name { text(owner) } else { "" })
            }
            _ => None,
        };
        let kind = touched.map(|token| token.kind);
        if matches!(kind, Some(Kind::Comment | Kind::Invalid(Flaw::OpenComment))) {
            return Typing::default();
        }
        let call = open_bracket(lead).and_then(|(at, argument)| {
            let (name, lead) =
                lead[..at].split_last().filter(|(name, _)| name.kind == Kind::Name)?;
            let is_method = lead.last().is_some_and(|it| it.kind == Kind::Colon);
            (!declares(lead)).then(|| OpenCall {
                name: text(name),
                owner: owner_before(lead),
                is_method,
                argument,
            })
        });
        let in_parameters = open_bracket(lead).is_some_and(|(at, _)| declares(&lead[..at]));
        let list = lead.iter().rev().enumerate();
        let mut outside_list =
            list.skip_while(|(index, it)| it.kind == [Kind::Comma, Kind::Name][index % 2]);
        let is_new = outside_list.next().is_some_and(|(index, it)| {
            index % 2 == 0
                && matches!(it.kind, Kind::Local | Kind::For | Kind::Goto | Kind::DoubleColon)
        });
        let is_literal = matches!(kind, Some(Kind::Number | Kind::Text | Kind::Invalid(_)));
        Typing {
            word,
            owner: owner_before(lead),
            takes_name: !(is_literal || is_new || in_parameters),
            call,
        }
    }
}

/// Whether these tokens end in `function` and perhaps the start of its name.
fn declares(tokens: &[Token]) -> bool {
    let mut kinds = tokens.iter().rev().map(|token| token.kind);
    kinds.find(|kind| !matches!(kind, Kind::Name | Kind::Dot | Kind::Colon)) == Some(Kind::Function)
}

/// The index of the innermost `(` that is open, and how many of its own commas follow it.
fn open_bracket(tokens: &[Token]) -> Option<(usize, usize)> {
    use Kind::*;
    let (mut depth, mut commas) = (0, 0);
    for (index, token) in tokens.iter().enumerate().rev() {
        match (token.kind, depth) {
            (CloseParen | CloseBracket | CloseBrace, _) => depth += 1,
            (OpenParen, 0) => return Some((index, commas)),
            (OpenBracket | OpenBrace, 0) => commas = 0,
            (OpenParen | OpenBracket | OpenBrace, _) => depth -= 1,
            (Comma, 0) => commas += 1,
            (Function | Then | Do | Else | End | Local | Return | Compound(_), 0) => return None,
            _ => {}
        }
    }
    None
}

/// How well a name fits what was typed, 0 being best: as its start, anywhere in it, or as letters
/// in order from its first.
pub fn tightness(name: &str, typed: &str) -> Option<u8> {
    let mut letters = name.chars();
    match name.find(typed) {
        Some(0) => Some(0),
        Some(_) if typed.len() > 1 => Some(1),
        _ if name.trim_start_matches('_').chars().next() != typed.chars().next() => None,
        _ => typed.chars().all(|wanted| letters.any(|letter| letter == wanted)).then_some(2),
    }
}
