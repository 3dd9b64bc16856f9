use super::bad_argument;
use crate::vm::native::{Call, Reply};
use crate::vm::thread::{State, Thread};
use crate::vm::value::Tag;

pub fn type_of(call: &mut Call) -> Reply {
    match call.args.first() {
        Some(value) => call.text(value.type_name().as_bytes()),
        None => Reply::Nothing,
    }
}

pub fn assert(call: &mut Call) -> Reply {
    match *call.args {
        [only] if only.is_truthy() => only.into(),
        [first, ..] if first.is_truthy() => call.many(call.args.iter().copied()),
        [_, message, ..] if !message.is_nil() => Reply::Raise(message),
        _ => call.fail("assertion failed!"),
    }
}

pub fn cocreate(call: &mut Call) -> Reply {
    if !call.arg(0).is_function() {
        return bad_argument(call, 0, "cocreate", "function");
    }
    call.heap.new_thread(Thread::new(call.arg(0))).into()
}

pub fn coresume(call: &mut Call) -> Reply {
    if call.arg(0).is(Tag::Thread) {
        Reply::Resume
    } else {
        bad_argument(call, 0, "coresume", "coroutine")
    }
}

pub fn costatus(call: &mut Call) -> Reply {
    if !call.arg(0).is(Tag::Thread) {
        return bad_argument(call, 0, "costatus", "coroutine");
    }
    call.text(match call.heap.threads[call.arg(0).payload()].state {
        State::Fresh | State::Suspended => b"suspended",
        State::Running => b"running",
        State::Waiting => b"normal",
        State::Dead => b"dead",
    })
}
