use super::{INEXT, NEXT, bad_argument};
use crate::cart::Fix;
use crate::vm::costs::system;
use crate::vm::heap::Event;
use crate::vm::native::{Call, Reply};
use crate::vm::prelude::Helper;
use crate::vm::value::{Tag, Value};

pub fn next(call: &mut Call) -> Reply {
    let Some(table) = call.arg(0).as_table() else { return bad_argument(call, 0, "next", "table") };
    let Some(position) = call.heap.position_after(table, call.arg(1), 0) else {
        return call.fail("invalid key to 'next'");
    };
    match call.heap.next_entry(table, position) {
        Some((key, value, _)) => call.many([key, value]),
        None => Value::NIL.into(),
    }
}

pub fn inext(call: &mut Call) -> Reply {
    let Some(list) = call.arg(0).as_table() else { return bad_argument(call, 0, "inext", "table") };
    let index = call.int(1) + 1;
    match call.heap.item(list, index) {
        Value::NIL => Value::NIL.into(),
        item => call.many([Value::int(index), item]),
    }
}

pub fn pairs(call: &mut Call) -> Reply {
    iteration(call, "pairs", Event::Pairs, NEXT, Value::NIL)
}

pub fn ipairs(call: &mut Call) -> Reply {
    iteration(call, "ipairs", Event::Ipairs, INEXT, Value::int(0))
}

#[inline(always)]
fn iteration(call: &mut Call, name: &str, event: Event, iterator: Value, start: Value) -> Reply {
    let table = match call.arg(0) {
        Value::NIL => return Helper::Nothing.function(call.heap).into(),
        table if table.is(Tag::Table) => table,
        _ => return bad_argument(call, 0, name, "table"),
    };
    match call.heap.metamethod(table, event) {
        Some(handler) => Reply::Forward(handler),
        None => call.many([iterator, table, start]),
    }
}

pub fn add(call: &mut Call) -> Reply {
    let (Some(list), Some(&value)) = (call.arg(0).as_table(), call.args.get(1)) else {
        return Reply::Nothing;
    };
    let end = call.heap.length(list) + 1;
    let index = call.optional(2).map_or(end, Fix::int);
    if !(1..=end).contains(&index) {
        return Reply::BadIndex;
    }
    call.meter.charge(system::list((end - index) as usize));
    if index == end {
        call.heap.append(list, value);
    } else {
        call.heap.insert_item(list, index, value);
    }
    value.into()
}

pub fn del(call: &mut Call) -> Reply {
    let Some(list) = call.arg(0).as_table() else { return Reply::Nothing };
    if call.heap.metamethod(call.arg(1), Event::Equal).is_some() {
        return Reply::Wrap(Helper::DeleteEqual.function(call.heap));
    }
    call.meter.charge(system::list(call.heap.length(list) as usize));
    match call.heap.index_of(list, call.arg(1)) {
        Some(index) => call.heap.remove_item(list, index).into(),
        None => Reply::Nothing,
    }
}

pub fn deli(call: &mut Call) -> Reply {
    let Some(list) = call.arg(0).as_table() else { return Reply::Nothing };
    let length = call.heap.length(list);
    let index = call.given(1).map_or(length, Fix::int);
    if !(1..=length).contains(&index) {
        return Reply::Nothing;
    }
    call.meter.charge(system::list((length - index) as usize));
    call.heap.remove_item(list, index).into()
}

pub fn count(call: &mut Call) -> Reply {
    let Some(list) = call.arg(0).as_table() else { return Reply::Nothing };
    let length = call.heap.length(list);
    let Some(&wanted) = call.args.get(1) else {
        call.meter.charge(system::list(0));
        return Value::int(length).into();
    };
    if call.heap.metamethod(wanted, Event::Equal).is_some() {
        return Reply::Wrap(Helper::CountEqual.function(call.heap));
    }
    call.meter.charge(system::list(length as usize));
    let matches = (1..=length).filter(|&index| call.heap.item(list, index) == wanted);
    Value::int(matches.count() as i32).into()
}

pub fn pack(call: &mut Call) -> Reply {
    let (list, n) = (call.heap.new_table(call.args.len(), 1), call.heap.text(b"n"));
    call.heap.set(list, n, Value::int(call.args.len() as i32));
    call.heap.set_items(list, 0, call.args);
    list.into()
}

pub fn unpack(call: &mut Call) -> Reply {
    let Some(list) = call.arg(0).as_table() else {
        return bad_argument(call, 0, "unpack", "table");
    };
    let first = call.optional(1).map_or(1, Fix::int);
    let last = call.optional(2).map_or_else(|| call.heap.length(list), Fix::int);
    let mut results = std::mem::take(&mut call.heap.results);
    results.clear();
    results.extend((first..last + 1).map(|index| call.heap.item(list, index)));
    call.meter.charge(system::list(results.len()));
    call.heap.results = results;
    Reply::Many
}

pub fn select(call: &mut Call) -> Reply {
    let values = call.args.get(1..).unwrap_or_default();
    if call.heap.bytes(call.arg(0)).is_some_and(|text| text.starts_with(b"#")) {
        return Value::int(values.len() as i32).into();
    }
    let Some(index) = call.heap.to_number(call.arg(0)).map(Fix::int) else {
        return bad_argument(call, 0, "select", "number");
    };
    match usize::try_from(if index < 0 { values.len() as i32 + index } else { index - 1 }) {
        Ok(skipped) => call.many(values.iter().skip(skipped).copied()),
        Err(_) => call.fail("bad argument #1 to 'select' (index out of range)"),
    }
}

pub fn setmetatable(call: &mut Call) -> Reply {
    let Some(table) = call.arg(0).as_table() else {
        return bad_argument(call, 0, "setmetatable", "table");
    };
    if !call.arg(1).is_nil() && !call.arg(1).is(Tag::Table) {
        return bad_argument(call, 1, "setmetatable", "nil or table");
    }
    if call.heap.metamethod(table.into(), Event::Metatable).is_some() {
        return call.fail("cannot change a protected metatable");
    }
    call.heap.set_metatable(table, call.arg(1).as_table());
    table.into()
}

pub fn getmetatable(call: &mut Call) -> Reply {
    let value = call.arg(0);
    let own = || Some(call.heap.metatable(value.as_table()?)?.into());
    call.heap.metamethod(value, Event::Metatable).or_else(own).unwrap_or_default().into()
}

pub fn rawget(call: &mut Call) -> Reply {
    match call.arg(0).as_table() {
        Some(table) => call.heap.get(table, call.arg(1)).into(),
        None => bad_argument(call, 0, "rawget", "table"),
    }
}

pub fn rawset(call: &mut Call) -> Reply {
    let Some(table) = call.arg(0).as_table() else {
        return bad_argument(call, 0, "rawset", "table");
    };
    if call.arg(1).is_nil() {
        return call.fail("table index is nil");
    }
    call.heap.set(table, call.arg(1), call.arg(2));
    table.into()
}

pub fn rawlen(call: &mut Call) -> Reply {
    match (call.arg(0).as_table(), call.heap.bytes(call.arg(0))) {
        (Some(list), _) => Value::int(call.heap.length(list)).into(),
        (_, Some(text)) => Value::int(text.len() as i32).into(),
        _ => bad_argument(call, 0, "rawlen", "table or string"),
    }
}
