use crate::cart::Fix;
use crate::vm::costs::system;
use crate::vm::heap::{Event, Heap};
use crate::vm::native::{Call, Reply};
use crate::vm::value::{Tag, Value};
use std::borrow::Cow;

pub fn write_number(text: &mut Vec<u8>, number: Fix) {
    text.extend_from_slice(number.digits(&mut Default::default()));
}

/// A value as `print` shows it, metamethods aside.
pub fn text_of(heap: &Heap, value: Value) -> Cow<'_, [u8]> {
    match value.tag() {
        Tag::Text => heap.bytes(value).unwrap_or_default().into(),
        Tag::Number => value.fix().digits(&mut Default::default()).to_vec().into(),
        Tag::True => b"true".into(),
        Tag::False => b"false".into(),
        _ => format!("[{}]", value.type_name()).into_bytes().into(),
    }
}

/// Stands in for an address: different for each living object, and the same on every run.
fn identity(value: Value) -> String {
    format!("{}: 0x{:08x}", value.type_name(), (value.tag() as u32) << 24 | value.payload() << 4)
}

pub fn tostr(call: &mut Call) -> Reply {
    let Some(&value) = call.args.first() else { return call.text(b"") };
    if let Some(handler) = call.heap.metamethod(value, Event::ToString) {
        return Reply::Forward(handler);
    }
    call.meter.charge(system::text(0));
    let flags = if call.arg(1) == Value::TRUE { 1 } else { call.int(1) & 3 };
    let text = match (value.tag(), flags) {
        (Tag::Text, _) => return value.into(),
        (Tag::Number, 1) => format!("{:?}", value.fix()).into_bytes(),
        (Tag::Number, 2) => value.fix().0.to_string().into_bytes(),
        (Tag::Number, 3) => format!("0x{:08x}", value.payload()).into_bytes(),
        (Tag::Table | Tag::Closure | Tag::Native, 1 | 3) => identity(value).into_bytes(),
        _ => text_of(call.heap, value).into_owned(),
    };
    call.text(&text)
}

pub fn tostring(call: &mut Call) -> Reply {
    let value = call.arg(0);
    match value.tag() {
        Tag::Nil => call.text(b"nil"),
        Tag::Table if call.heap.metamethod(value, Event::ToString).is_some() => tostr(call),
        Tag::Table | Tag::Closure | Tag::Native | Tag::Thread => {
            call.text(identity(value).as_bytes())
        }
        _ => {
            let text = text_of(call.heap, value).into_owned();
            call.text(&text)
        }
    }
}

pub fn tonum(call: &mut Call) -> Reply {
    let (value, flags) = (call.arg(0), call.int(1));
    let Some(text) = call.heap.bytes(value) else {
        return match value.tag() {
            Tag::Number => value.into(),
            Tag::True if flags & 2 != 0 => Fix(1).into(),
            Tag::True => Fix::ONE.into(),
            Tag::False => Fix::ZERO.into(),
            _ => Reply::Nothing,
        };
    };
    call.meter.charge(system::bulk(text.len()));
    match flags & 3 {
        0 => Fix::parse(text)
            .or((flags & 4 != 0).then_some(Fix::ZERO))
            .map_or(Reply::Nothing, Reply::from),
        1 => Fix::from_int(digits(text, 16)).into(),
        3 => Fix(digits(text, 16)).into(),
        _ => {
            let signed = text.trim_ascii_start();
            let is_negative = signed.starts_with(b"-");
            let text = &signed[usize::from(is_negative || signed.starts_with(b"+"))..];
            let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let raw = Fix(digits(&text[..length], 10));
            if is_negative { -raw } else { raw }.into()
        }
    }
}

/// Wraps, and reads what is no digit as 0.
fn digits(text: &[u8], radix: u32) -> i32 {
    let digit = |byte: u8| char::from(byte).to_digit(radix).unwrap_or(0);
    text.iter().fold(0u32, |sum, &byte| sum.wrapping_mul(radix).wrapping_add(digit(byte))) as i32
}

pub fn sub(call: &mut Call) -> Reply {
    let Some(whole) = call.string(0) else { return Value::NIL.into() };
    let text = call.heap.bytes(whole).unwrap_or_default();
    let length = text.len() as i32;
    let position = |index: i32| if index < 0 { length + index + 1 } else { index };
    let first = position(call.int(1));
    let last = match call.arg(2) {
        Value::NIL => length,
        last => call.heap.to_number(last).map_or(first, |last| position(last.int())),
    };
    let part =
        text.get(first.max(1) as usize - 1..last.clamp(0, length) as usize).unwrap_or_default();
    call.meter.charge(system::text(part.len()));
    match *part {
        [byte] => call.text(&[byte]),
        _ => {
            // Making a string needs the heap that `part` lies in.
            let copy: Box<[u8]> = part.into();
            call.text(&copy)
        }
    }
}

pub fn ord(call: &mut Call) -> Reply {
    let Some(whole) = call.string(0) else { return Reply::Nothing };
    let (first, count) =
        (call.optional(1).map_or(1, Fix::int), call.optional(2).map_or(1, Fix::int));
    let text = call.heap.bytes(whole).unwrap_or_default();
    let rest =
        usize::try_from(first - 1).ok().and_then(|start| text.get(start..)).unwrap_or_default();
    match rest[..rest.len().min(count.max(0) as usize)] {
        [] => Reply::Nothing,
        [byte] => Value::int(byte.into()).into(),
        ref bytes => {
            call.meter.charge(system::extra_values(bytes.len()));
            let values: Vec<Value> = bytes.iter().map(|&byte| Value::int(byte.into())).collect();
            call.many(values)
        }
    }
}

pub fn chr(call: &mut Call) -> Reply {
    if call.args.len() == 1 {
        return call.text(&[call.int(0) as u8]);
    }
    let bytes: Vec<u8> = (0..call.args.len()).map(|index| call.int(index) as u8).collect();
    call.text(&bytes)
}

pub fn split(call: &mut Call) -> Reply {
    let Some(whole) = call.string(0) else { return Reply::Nothing };
    let text = call.heap.bytes(whole).unwrap_or_default().to_vec();
    let fields: Vec<&[u8]> = match (call.arg(1).as_number(), call.heap.bytes(call.arg(1))) {
        (Some(width), _) => text.chunks(width.int().max(1) as usize).collect(),
        (_, Some([])) => text.chunks(1).collect(),
        (_, Some(&[separator, ..])) => text.split(|&byte| byte == separator).collect(),
        _ => text.split(|&byte| byte == b',').collect(),
    };
    call.meter.charge(system::list(fields.len()) + system::bulk(text.len()));
    let converts = call.args.get(2).is_none_or(|convert| convert.is_truthy());
    let list = call.heap.new_table(0, 0);
    for (index, field) in (1..).zip(fields) {
        let number = if converts { Fix::parse(field) } else { None };
        let value = number.map_or_else(|| call.heap.text(field), Value::from);
        call.heap.set(list, Value::int(index), value);
    }
    list.into()
}
