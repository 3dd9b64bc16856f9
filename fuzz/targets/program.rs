//! Any text as a cart's code: the lexer, parser, compiler, VM and every builtin.
#![no_main]

use cartwright::cart::Cart;
use cartwright::console::{Console, Input, Nobody, Options, Program};
use cartwright::lang::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::standalone(&String::from_utf8_lossy(bytes));
    let version = if source.tokens().is_multiple_of(2) { 43 } else { 8 };
    let program = Program { rom: Cart::starter().rom, source, version };
    if let Ok(mut console) = Console::new(program, Options::default()) {
        (0..2).for_each(|_| console.tick(&Input::default(), &mut Nobody));
    }
});
