//! Code that does the same in fewer tokens and compressed bytes.
//!
//! Table keys keep their names, since a string can spell any of them. So do globals, in code that
//! mentions `_ENV`.

mod expressions;
mod facts;
mod literals;
mod merge;
mod names;
mod print;
mod statements;
mod visit;

use super::{Diagnostic, parse};
use crate::cart::compressed_size;
use facts::Facts;
pub use literals::{is_name, quote};
use names::{Names, Order};
use print::{Style, print};

/// A rewrite can open the way to another, as when a dead function was another's only caller.
const MOST_ROUNDS: usize = 32;

/// `builtins` are the globals that a cart starts with. Fails on the first syntax error.
pub fn minify(code: &[u8], version: u8, builtins: &[Vec<u8>]) -> Result<Vec<u8>, Diagnostic> {
    let parsed = parse(code, version, &[]);
    if let Some(error) = parsed.errors.into_iter().next() {
        return Err(error);
    }
    let mut tree = parsed.tree;
    let mut facts = Facts::gather(&mut tree, builtins);
    for _ in 0..MOST_ROUNDS {
        statements::simplify(&mut tree, &facts);
        let before = std::mem::replace(&mut facts, Facts::gather(&mut tree, builtins));
        if facts.nodes == before.nodes {
            break;
        }
    }
    merge::assignments(&mut tree.main, &facts);

    // Which spelling compresses best depends on the cart, and trying is quick.
    let names = Names::gather(&mut tree, &facts);
    let mut candidates = Vec::new();
    for order in Order::ALL {
        let spellings = names.choose(order, builtins);
        for style in Style::ALL {
            candidates.push([title(code), &print(&tree, code, &spellings, style)].concat());
        }
    }
    let size = |code: &Vec<u8>| (compressed_size(code).unwrap_or(usize::MAX), code.len());
    Ok(candidates.into_iter().min_by_key(size).unwrap_or_default())
}

/// The two comments that name the cart and its author on a cartridge.
fn title(code: &[u8]) -> &[u8] {
    let is_title = |line: &&[u8]| {
        line.starts_with(b"--") && line.ends_with(b"\n") && !matches!(line[2], b'[' | b'>')
    };
    let lines = code.split_inclusive(|&byte| byte == b'\n').take(2).take_while(is_title);
    &code[..lines.map(<[u8]>::len).sum()]
}
