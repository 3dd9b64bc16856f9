//! The language's builtins that are written in Rust.

mod control;
pub mod math;
mod memory;
mod strings;
mod tables;

pub use math::seed_random;
pub use strings::{text_of, write_number};

use super::native::{Call, Machine, Reply};
use super::value::{Tag, Value};
use crate::lang::ast::{BinaryOp, UnaryOp};

pub const NEXT: Value = Value::new(Tag::Native, 0);
pub const INEXT: Value = Value::new(Tag::Native, 1);

type Builtin = fn(&mut Call) -> Reply;

pub static BUILTINS: &[(&str, Builtin)] = &[
    ("next", tables::next),
    ("inext", tables::inext),
    ("pairs", tables::pairs),
    ("ipairs", tables::ipairs),
    ("add", tables::add),
    ("del", tables::del),
    ("deli", tables::deli),
    ("count", tables::count),
    ("pack", tables::pack),
    ("unpack", tables::unpack),
    ("select", tables::select),
    ("setmetatable", tables::setmetatable),
    ("getmetatable", tables::getmetatable),
    ("rawget", tables::rawget),
    ("rawset", tables::rawset),
    ("rawlen", tables::rawlen),
    ("rawequal", |call| (call.arg(0) == call.arg(1)).into()),
    ("flr", |call| call.number(0).floor().into()),
    ("ceil", |call| call.number(0).ceil().into()),
    ("abs", |call| call.number(0).abs().into()),
    ("sgn", |call| Value::int(if call.number(0).0 < 0 { -1 } else { 1 }).into()),
    ("min", |call| call.number(0).min(call.number(1)).into()),
    ("max", |call| call.number(0).max(call.number(1)).into()),
    ("mid", |call| math::median(call.number(0), call.number(1), call.number(2)).into()),
    ("sin", |call| math::sine(call.number(0)).into()),
    ("cos", |call| math::cosine(call.number(0)).into()),
    ("atan2", |call| math::angle(call.number(0), call.number(1)).into()),
    ("sqrt", math::sqrt),
    ("rnd", math::rnd),
    ("srand", math::srand),
    ("bnot", |call| math::unary(UnaryOp::BitNot, call.number(0), call.ram).into()),
    ("band", |call| math::binary(BinaryOp::BitAnd, call)),
    ("bor", |call| math::binary(BinaryOp::BitOr, call)),
    ("bxor", |call| math::binary(BinaryOp::BitXor, call)),
    ("shl", |call| math::binary(BinaryOp::ShiftLeft, call)),
    ("shr", |call| math::binary(BinaryOp::ShiftRight, call)),
    ("lshr", |call| math::binary(BinaryOp::ShiftRightLogical, call)),
    ("rotl", |call| math::binary(BinaryOp::RotateLeft, call)),
    ("rotr", |call| math::binary(BinaryOp::RotateRight, call)),
    ("peek", |call| memory::peek(call, UnaryOp::Peek, 1)),
    ("peek2", |call| memory::peek(call, UnaryOp::Peek2, 2)),
    ("peek4", |call| memory::peek(call, UnaryOp::Peek4, 4)),
    ("poke", |call| memory::poke(call, |value| [value.int() as u8])),
    ("poke2", |call| memory::poke(call, |value| (value.int() as i16).to_le_bytes())),
    ("poke4", |call| memory::poke(call, |value| value.0.to_le_bytes())),
    ("sub", strings::sub),
    ("ord", strings::ord),
    ("chr", strings::chr),
    ("split", strings::split),
    ("tostr", strings::tostr),
    ("tostring", strings::tostring),
    ("tonum", strings::tonum),
    ("type", control::type_of),
    ("__type", control::type_of),
    ("assert", control::assert),
    ("cocreate", control::cocreate),
    ("coresume", control::coresume),
    ("costatus", control::costatus),
    ("yield", |_| Reply::Yield),
    ("trace", |_| Reply::Trace),
    ("__trace", |_| Reply::Trace),
];

/// The machine's builtins are numbered after the language's.
#[inline(always)]
pub fn call(native: u32, call: &mut Call, machine: &mut impl Machine) -> Reply {
    match BUILTINS.get(native as usize) {
        Some((_, builtin)) => builtin(call),
        None => machine.call(native as usize - BUILTINS.len(), call),
    }
}

fn bad_argument(call: &mut Call, index: usize, builtin: &str, expected: &str) -> Reply {
    let got = call.args.get(index).map_or("no value", |arg| arg.type_name());
    call.fail(&format!(
        "bad argument #{} to '{builtin}' ({expected} expected, got {got})",
        index + 1
    ))
}
