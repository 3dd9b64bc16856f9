//! How a builtin written in Rust is called, and how it answers.

use super::costs::Meter;
use super::heap::Heap;
use super::prelude::Helper;
use super::value::{Tag, Value};
use crate::cart::{Fix, Ram};

/// The console around the VM.
pub trait Machine {
    /// Runs the builtin that had this index in the names given to `Vm::new`.
    fn call(&mut self, index: usize, call: &mut Call) -> Reply;
}

pub struct Call<'a> {
    pub heap: &'a mut Heap,
    pub ram: &'a mut Ram,
    pub meter: &'a mut Meter,
    pub args: &'a [Value],
}

/// A builtin never runs Lua itself. It asks the VM to, so that the VM can always stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Nothing,
    One(Value),
    /// Made by `Call::many`.
    Many,
    /// Made by `Call::notice`.
    Notice(Value),
    /// Made by `Call::fail`.
    Fail(Value),
    /// An error whose message is this value, as it is.
    Raise(Value),
    /// Stops the VM until the machine gives it the results.
    Pause,
    /// Calls this function in the builtin's place.
    Forward(Value),
    /// Calls this function with the builtin and then its arguments.
    Wrap(Value),
    /// These three act on the arguments as `coresume`, `yield` and `trace` do.
    Resume,
    Yield,
    Trace,
    /// An `add` whose index is out of range, which old releases ignored.
    BadIndex,
}

impl<T: Into<Value>> From<T> for Reply {
    #[inline(always)]
    fn from(value: T) -> Reply {
        Reply::One(value.into())
    }
}

impl Call<'_> {
    /// Nil if it is missing.
    #[inline(always)]
    pub fn arg(&self, index: usize) -> Value {
        self.args.get(index).copied().unwrap_or(Value::NIL)
    }

    /// 0 unless it is a number or spells one.
    #[inline(always)]
    pub fn number(&self, index: usize) -> Fix {
        self.args.get(index).map_or(Fix::ZERO, |&arg| self.heap.number(arg))
    }

    #[inline(always)]
    pub fn int(&self, index: usize) -> i32 {
        self.number(index).int()
    }

    /// The first arguments, floored.
    #[inline(always)]
    pub fn ints<const N: usize>(&self) -> [i32; N] {
        std::array::from_fn(|index| self.int(index))
    }

    /// `None` if it is nil or missing.
    #[inline(always)]
    pub fn optional(&self, index: usize) -> Option<Fix> {
        (!self.arg(index).is_nil()).then(|| self.number(index))
    }

    /// `None` only if it is missing: nil reads as 0.
    #[inline(always)]
    pub fn given(&self, index: usize) -> Option<Fix> {
        self.args.get(index).map(|&arg| self.heap.number(arg))
    }

    #[inline(always)]
    pub fn flag(&self, index: usize) -> bool {
        self.arg(index).is_truthy()
    }

    /// A string, or a number made into one.
    pub fn string(&mut self, index: usize) -> Option<Value> {
        let value = self.arg(index);
        match value.as_number() {
            Some(number) => Some(self.heap.text(number.digits(&mut Default::default()))),
            None => value.is(Tag::Text).then_some(value),
        }
    }

    pub fn many(&mut self, values: impl IntoIterator<Item = Value>) -> Reply {
        self.heap.results.clear();
        self.heap.results.extend(values);
        Reply::Many
    }

    pub fn text(&mut self, bytes: &[u8]) -> Reply {
        Reply::One(self.heap.text(bytes))
    }

    /// A runtime error.
    pub fn fail(&mut self, message: &str) -> Reply {
        Reply::Fail(self.heap.text(message.as_bytes()))
    }

    /// Returns `values`, and tells the author something about this line.
    pub fn notice(&mut self, message: &str, values: &[Value]) -> Reply {
        self.many(values.iter().copied());
        Reply::Notice(self.heap.text(message.as_bytes()))
    }

    /// If the first argument has a `__tostring`: a reply that calls the builtin again with what
    /// that gives.
    #[inline]
    pub fn stringify_first(&self) -> Option<Reply> {
        self.heap.metamethod(self.arg(0), super::heap::Event::ToString)?;
        Some(Reply::Wrap(Helper::WithText.function(self.heap)))
    }
}
