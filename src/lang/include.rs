//! Finds `#include` lines.

use super::lexer::{Dialect, Lexer};
use super::token::Kind;
use std::ops::Range;

pub struct Directive<'a> {
    /// From the `#` to the end of the line.
    pub range: Range<usize>,
    pub name: &'a str,
    /// The `1` of `other.p8:1`.
    pub tab: Option<usize>,
}

/// The files that `code` includes, as typed, each once and in order.
pub fn included_names(code: &str) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let names = directives(code).into_iter().map(|directive| directive.name);
    names.filter(|name| seen.insert(*name)).map(String::from).collect()
}

/// Those in comments and strings do not count.
pub fn directives(code: &str) -> Vec<Directive<'_>> {
    let bytes = code.as_bytes();
    let Some(last) = memchr::memrchr_iter(b'#', bytes).find(|&at| is_directive(&bytes[at..]))
    else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let mut lexer = Lexer::new(bytes, Dialect::default());
    while let Some(token) = lexer.next().filter(|token| token.span.start as usize <= last) {
        let start = token.span.start as usize;
        if token.kind == Kind::Hash && token.starts_line && is_directive(&bytes[start..]) {
            let range = start..lexer.skip_line();
            let (name, tab) = split_target(&code[start + KEYWORD.len()..range.end]);
            found.push(Directive { range, name, tab });
        }
    }
    found
}

const KEYWORD: &[u8] = b"#include";

fn is_directive(text: &[u8]) -> bool {
    text.split_at_checked(KEYWORD.len()).is_some_and(|(word, after)| {
        word.eq_ignore_ascii_case(KEYWORD) && matches!(after, [b' ' | b'\t', ..])
    })
}

fn split_target(text: &str) -> (&str, Option<usize>) {
    let comment = [" --", "\t--", " //"].iter().filter_map(|mark| text.find(mark)).min();
    let target = text[..comment.unwrap_or(text.len())].trim();
    match target.rsplit_once(':') {
        Some((name, digit)) if digit.len() == 1 => match usize::from_str_radix(digit, 16) {
            Ok(tab) => (name, Some(tab)),
            Err(_) => (target, None),
        },
        _ => (target, None),
    }
}
