//! The carts that the benchmarks work on, all made from the example game.

use cartwright::cart::layout::TOKEN_LIMIT;
use cartwright::cart::{Cart, p8scii, read};
use cartwright::console::Program;
use cartwright::lang::{Source, count_tokens};

const GAME: &str = include_str!("../../tests/carts/small-platformer.p8");
const TINY: &str = "pico-8 cartridge\nversion 43\n__lua__\nfunction _draw() cls(1) end\n";
const WORDS: [&str; 12] =
    ["x", "y", "dx", "dy", "life", "hue", "timer", "pose", "goal", "size", "heat", "mass"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Tiny,
    /// At the token limit, with art and music.
    Full,
    Tenfold,
}

pub const SIZES: [Size; 3] = [Size::Tiny, Size::Full, Size::Tenfold];

/// The text of a `.p8` file.
pub fn cart(size: Size) -> String {
    let tokens = match size {
        Size::Tiny => return TINY.into(),
        Size::Full => TOKEN_LIMIT,
        Size::Tenfold => 10 * TOKEN_LIMIT,
    };
    let code = &GAME[GAME.find("-- foxfire").unwrap()..GAME.find("__gfx__").unwrap()];
    // Leaves room for a benchmark's own line.
    let room = tokens - count_tokens(&p8scii::from_unicode(code)) - 20;
    let count = room / count_tokens(function(0).as_bytes());
    let functions: String = (0..count).map(function).collect();
    with_code(GAME, &functions)
}

pub fn program(size: Size) -> Program {
    let Cart { rom, code, version, .. } = read(cart(size).as_bytes(), "game.p8").unwrap().cart;
    Program { rom, source: Source::standalone(&code), version }
}

/// `cart` with `code` after its own.
pub fn with_code(cart: &str, code: &str) -> String {
    let end = cart.find("__gfx__").unwrap_or(cart.len());
    format!("{}{code}\n{}", &cart[..end], &cart[end..])
}

/// No two are alike, so that they compress about as well as a game does.
fn function(number: usize) -> String {
    let mut state = number as u64;
    let mut next = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 40) as usize
    };
    let [a, b, c, d] = [(); 4].map(|()| WORDS[next() % WORDS.len()]);
    let [i, j, k] = [(); 3].map(|()| next() % 128);
    format!(
        "function {a}_{b}{number}(o,by)\n local {d}=o.{a}*{i}+by\n if o.{b}>{j} then\n  \
         o.{c}=mid(0,{d},{k})\n end\n return flr({d})\nend\n"
    )
}
