use super::math::unary;
use crate::cart::Fix;
use crate::lang::ast::UnaryOp;
use crate::vm::costs::system;
use crate::vm::native::{Call, Reply};
use crate::vm::value::Value;

#[inline(always)]
pub fn peek(call: &mut Call, op: UnaryOp, width: i32) -> Reply {
    let (address, ram) = (call.number(0), &*call.ram);
    let Some(count) = call.optional(1) else { return unary(op, address, ram).into() };
    let read = |index| Value::from(unary(op, address + Fix::from_int(index * width), ram));
    call.heap.results.clear();
    call.heap.results.extend((0..count.int()).map(read));
    call.meter.charge(system::extra_values(call.heap.results.len()));
    Reply::Many
}

#[inline(always)]
pub fn poke<const WIDTH: usize>(call: &mut Call, bytes_of: impl Fn(Fix) -> [u8; WIDTH]) -> Reply {
    let (address, values) = (call.int(0) as usize, call.args.len().max(2) - 1);
    for index in 0..values {
        let bytes = bytes_of(call.number(index + 1));
        call.ram.poke_bytes(address.wrapping_add(index * WIDTH) as u16, &bytes);
    }
    call.meter.charge(system::extra_values(values));
    Reply::Nothing
}
