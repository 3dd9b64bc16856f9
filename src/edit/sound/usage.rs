//! What uses each sfx: patterns, other sfx as an instrument, and the code.

use super::{Names, patterns, sfx};
use crate::cart::layout::{ROM_SIZE, SFX};
use crate::cart::sound::{Pattern, Sfx};
use crate::cart::{Cart, Fix, Rom, p8scii};
use crate::edit::art::arguments;
use crate::lang::lexer::{Dialect, Lexer};
use crate::lang::token::{Kind, Token};
use crate::lang::{Place, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Sfx,
    Music,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub callee: Callee,
    /// `None` when it is worked out as the cart runs, and so could be any.
    pub number: Option<u8>,
    /// Where the number is written, if it is an argument.
    pub literal: Option<Span>,
    pub place: Place,
    pub text: String,
}

/// Where the code plays sound, or reaches into its memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Calls(pub Vec<Call>);

impl Calls {
    pub fn of(source: &Source) -> Calls {
        let code = source.bytes();
        let lexer = Lexer::new(code, Dialect::default());
        let tokens: Vec<Token> = lexer.filter(|token| token.kind != Kind::Comment).collect();
        let text = |at: usize| tokens.get(at).map_or(&[][..], |token| token.span.of(code));
        let mut calls = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let mut add = |callee, number, literal, text: String| {
                let place = source.place(token.span.start);
                calls.push(Call { callee, number, literal, place, text });
            };
            match text(at) {
                name @ (b"sfx" | b"music") if !matches!(text(at.wrapping_sub(1)), b"." | b":") => {
                    let callee = if name == b"sfx" { Callee::Sfx } else { Callee::Music };
                    let name = p8scii::to_unicode(name);
                    let argument = first_argument(&tokens[at + 1..]);
                    let written = argument.first().zip(argument.last());
                    let written = written.map_or(&[][..], |(a, b)| a.span.to(b.span).of(code));
                    let text =
                        format!("{name}({})", p8scii::to_unicode(written).replace('\n', " "));
                    match values(argument, code) {
                        Some(all) => {
                            let slots = all.into_iter().filter(|it| (0..64).contains(&it.0));
                            for (slot, span) in slots {
                                add(callee, Some(slot as u8), Some(span), text.clone());
                            }
                        }
                        None => add(callee, None, None, text),
                    }
                }
                quoted @ [b'"' | b'\'', ..] => {
                    for it in printed_slots(quoted) {
                        add(Callee::Sfx, Some(it), None, format!("\"\\a{it}\""));
                    }
                }
                address @ [b'0', b'x', ..]
                    if number(address)
                        .is_some_and(|it| (SFX..ROM_SIZE).contains(&(it as usize))) =>
                {
                    add(Callee::Sfx, None, None, p8scii::to_unicode(address));
                }
                _ => {}
            }
        }
        Calls(calls)
    }

    /// With `None`, those that could name any.
    pub fn naming(&self, callee: Callee, number: Option<u8>) -> impl Iterator<Item = &Call> {
        self.0.iter().filter(move |call| (call.callee, call.number) == (callee, number))
    }
}

/// Of the call that `tokens` opens. It is empty if they open none, or an endless one.
fn first_argument(tokens: &[Token]) -> &[Token] {
    match tokens.first().map(|token| token.kind) {
        Some(Kind::Text) => &tokens[..1],
        _ => arguments(tokens).map_or(&[], |(all, _)| all[0]),
    }
}

/// What an expression may come to, if it is a number or a choice such as `won and 5 or 2`.
fn values(expression: &[Token], code: &[u8]) -> Option<Vec<(i32, Span)>> {
    let is = |token: &Token, word: &[u8]| token.span.of(code) == word;
    let value = |choice: &[Token]| match choice.rsplit(|it| is(it, b"and")).next()? {
        [only] => number(only.span.of(code)).zip(Some(only.span)),
        [minus, digits] if is(minus, b"-") => {
            number(digits.span.of(code)).map(|it| (-it, digits.span))
        }
        _ => None,
    };
    expression.split(|it| is(it, b"or")).map(value).collect()
}

/// A number, bare or in quotes.
fn number(text: &[u8]) -> Option<i32> {
    let bare = match text {
        [b'"' | b'\'', inside @ .., _] => inside,
        _ => text,
    };
    Fix::parse(bare).map(Fix::int)
}

/// The slots that `\a` plays in a string.
fn printed_slots(string: &[u8]) -> impl Iterator<Item = u8> {
    memchr::memmem::find_iter(string, b"\\a").filter_map(|at| {
        let digits = string[at + 2..].iter().take(2).take_while(|it| it.is_ascii_digit());
        digits.map(|it| it - b'0').reduce(|tens, ones| 10 * tens + ones).filter(|&it| it < 64)
    })
}

pub struct Uses<'a> {
    pub patterns: Vec<u8>,
    /// The sfx that play it as an instrument.
    pub players: Vec<u8>,
    pub calls: Vec<&'a Call>,
}

impl<'a> Uses<'a> {
    pub fn of(rom: &Rom, calls: &'a Calls, number: u8) -> Uses<'a> {
        let holds = |&it: &u8| Pattern::at(rom, it).channels().contains(&Some(number));
        let plays = |&it: &u8| sfx::instruments(Sfx::at(rom, it).0).any(|it| it == number);
        let players = sfx::all().filter(|_| number < sfx::INSTRUMENTS).filter(plays);
        Uses {
            patterns: patterns::all().filter(holds).collect(),
            players: players.collect(),
            calls: calls.naming(Callee::Sfx, Some(number)).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty() && self.players.is_empty() && self.calls.is_empty()
    }
}

/// The sfx that are silent, unnamed and unused. Those that can be instruments come last.
pub fn free_slots(cart: &Cart, calls: &Calls) -> Vec<u8> {
    let (rom, names) = (&*cart.rom, Names::of(cart));
    let mut free = Vec::from_iter(sfx::all().filter(|&it| {
        sfx::is_blank(rom, it) && names.get(it).is_empty() && Uses::of(rom, calls, it).is_empty()
    }));
    free.sort_by_key(|&it| it < sfx::INSTRUMENTS);
    free
}
