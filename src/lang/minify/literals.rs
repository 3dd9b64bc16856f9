//! The shortest spelling of a number or a string.

use crate::cart::Fix;
use crate::lang::lexer::{Dialect, Lexer, is_name_byte, unquote};
use crate::lang::token::Kind;

pub fn number(value: Fix, may_have_sign: bool) -> String {
    let signed = (value < Fix::ZERO && may_have_sign).then(|| format!("-{}", unsigned(-value)));
    signed.into_iter().chain([unsigned(value)]).min_by_key(String::len).unwrap_or_default()
}

/// A numeral wraps, so 65535 is -1.
fn unsigned(value: Fix) -> String {
    let (whole, fraction) = (value.0 as u32 >> 16, u64::from(value.0 as u16));
    if fraction == 0 {
        return whole.to_string();
    }
    let whole = if whole == 0 { String::new() } else { whole.to_string() };
    let decimal = |places: u32| {
        let digits = (fraction * 10u64.pow(places)).div_ceil(1 << 16);
        format!("{whole}.{digits:00$}", places as usize)
    };
    // Five places always do, since a step of the last is less than 1/65536.
    let is_exact = |text: &String| Fix::parse(text.as_bytes()) == Some(value);
    (1..5).map(decimal).find(is_exact).unwrap_or_else(|| decimal(5))
}

/// Any bytes as a string of P8 Lua, on one line.
pub fn quote(bytes: &[u8]) -> Vec<u8> {
    let count = |quote| bytes.iter().filter(|&&byte| byte == quote).count();
    let quote = if count(b'"') > count(b'\'') { b'\'' } else { b'"' };
    let mut literal = vec![quote];
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            0 if bytes.get(at + 1).is_some_and(u8::is_ascii_digit) => literal.extend(b"\\000"),
            0 => literal.extend(b"\\0"),
            b'\t' => literal.extend(b"\\t"),
            b'\n' => literal.extend(b"\\n"),
            b'\r' => literal.extend(b"\\r"),
            _ if byte == quote || byte == b'\\' => literal.extend([b'\\', byte]),
            _ => literal.push(byte),
        }
    }
    literal.push(quote);
    literal
}

/// `written` is how the author spelt it, which wins if it is a shorter long string.
pub fn text(bytes: &[u8], written: &[u8]) -> Vec<u8> {
    let literal = quote(bytes);
    let is_usable = written.starts_with(b"[")
        && written.len() < literal.len()
        && is_one(written, Kind::Text)
        && unquote(written).is_ok_and(|meant| meant == bytes);
    if is_usable { written.into() } else { literal }
}

pub fn is_name(text: &[u8]) -> bool {
    text.iter().all(|&byte| is_name_byte(byte)) && is_one(text, Kind::Name)
}

fn is_one(text: &[u8], kind: Kind) -> bool {
    let first = Lexer::new(text, Dialect::default()).next();
    first.is_some_and(|token| token.kind == kind && token.span.end as usize == text.len())
}
