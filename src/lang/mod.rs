//! P8 Lua as text: the one lexer and parser, includes, counts, and what an editor can tell of it.

pub mod analysis;
pub mod api;
pub mod ast;
mod count;
pub mod format;
mod include;
pub mod lexer;
mod lines;
mod minify;
mod parser;
mod scope;
mod source;
pub mod token;
pub mod walk;

pub use count::count_tokens;
pub use include::included_names;
pub use lines::LineMap;
pub use minify::{is_name, minify, quote};
pub use parser::{Pair, Parsed, parse};
pub use scope::LOCAL_BUILTINS;
pub use source::{Location, Place, Problem, Rewrite, Source, rewritten};

/// A stretch of P8SCII code, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn of(self, code: &[u8]) -> &[u8] {
        &code[self.start as usize..self.end as usize]
    }
}

/// Something wrong with, or worth saying about, a stretch of code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
}
