//! Reading and writing RAM: as pixels, cells, flags, numbers and blocks.

use super::{Bus, int};
use crate::cart::layout::{PAGE_SIZE, SAVE_DATA};
use crate::cart::ram::reg;
use crate::cart::{Fix, Ram};
use crate::console::costs;
use crate::raster;
use crate::vm::{Call, Reply};
use std::ops::Range;

pub fn pget(_: &mut Bus, call: &mut Call) -> Reply {
    int(raster::pget(call.ram, call.int(0), call.int(1)))
}

pub fn sget(_: &mut Bus, call: &mut Call) -> Reply {
    int(raster::sget(call.ram, call.int(0), call.int(1)))
}

pub fn sset(_: &mut Bus, call: &mut Call) -> Reply {
    let ([x, y], colour) =
        (call.ints(), call.given(2).map_or(call.ram[reg::PEN], |c| c.int() as u8));
    raster::sset(call.ram, x, y, colour);
    Reply::Nothing
}

pub fn mget(_: &mut Bus, call: &mut Call) -> Reply {
    int(raster::mget(call.ram, call.int(0), call.int(1)))
}

pub fn mset(_: &mut Bus, call: &mut Call) -> Reply {
    let [x, y, tile] = call.ints();
    raster::mset(call.ram, x, y, tile as u8);
    Reply::Nothing
}

fn flag_bit(flag: i32) -> u8 {
    1u8.checked_shl(flag as u32).unwrap_or(0)
}

pub fn fget(_: &mut Bus, call: &mut Call) -> Reply {
    let flags = raster::fget(call.ram, call.int(0));
    match call.given(1) {
        Some(flag) => (flags & flag_bit(flag.int()) != 0).into(),
        None => int(flags),
    }
}

pub fn fset(_: &mut Bus, call: &mut Call) -> Reply {
    let [sprite, second] = call.ints();
    let (old, bit) = (raster::fget(call.ram, sprite), flag_bit(second));
    let flags = match call.args.len() {
        ..=2 => second as u8,
        _ if call.flag(2) => old | bit,
        _ => old & !bit,
    };
    raster::fset(call.ram, sprite, flags);
    Reply::Nothing
}

/// The physical stretches behind `length` bytes from a cart's address, which wrap at the end of
/// memory and may pass through remapped pages.
fn stretches(ram: &Ram, address: i32, length: usize) -> impl Iterator<Item = Range<usize>> + use<> {
    let pages: [usize; 8] = std::array::from_fn(|page| ram.physical((page * PAGE_SIZE) as u16));
    let (mut address, mut left) = (usize::from(address as u16), length);
    std::iter::from_fn(move || {
        let start = pages[address / PAGE_SIZE % 8] + address % PAGE_SIZE;
        let length = left.min(PAGE_SIZE - address % PAGE_SIZE);
        (address, left) = (address + length, left - length);
        (length > 0).then_some(start..start + length)
    })
}

pub fn read_block(ram: &Ram, address: i32, length: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(length);
    stretches(ram, address, length).for_each(|stretch| bytes.extend_from_slice(&ram[stretch]));
    bytes
}

pub fn write_block(ram: &mut Ram, address: i32, mut bytes: &[u8]) {
    for stretch in stretches(ram, address, bytes.len()) {
        let (part, rest) = bytes.split_at(stretch.len());
        ram[stretch].copy_from_slice(part);
        bytes = rest;
    }
}

/// A length argument: what is not positive moves nothing.
pub fn length(call: &Call, index: usize) -> usize {
    call.int(index).max(0) as usize
}

pub fn memcpy(_: &mut Bus, call: &mut Call) -> Reply {
    let ([to, from], length) = (call.ints(), length(call, 2));
    let (start, source) = (usize::from(to as u16), usize::from(from as u16));
    if !call.ram.is_remapped() && start.max(source) + length <= call.ram.len() {
        call.ram.copy_within(source..source + length, start);
    } else {
        let bytes = read_block(call.ram, from, length);
        write_block(call.ram, to, &bytes);
    }
    call.meter.charge(costs::copy(length));
    Reply::Nothing
}

pub fn memset(_: &mut Bus, call: &mut Call) -> Reply {
    let ([to, value], length) = (call.ints(), length(call, 2));
    stretches(call.ram, to, length).for_each(|stretch| call.ram[stretch].fill(value as u8));
    call.meter.charge(costs::set(length));
    Reply::Nothing
}

fn saved_number(call: &Call) -> Option<u16> {
    let index = u16::try_from(call.int(0)).ok().filter(|&index| index < 64)?;
    Some(SAVE_DATA as u16 + 4 * index)
}

pub fn dget(_: &mut Bus, call: &mut Call) -> Reply {
    Fix(saved_number(call).map_or(0, |address| i32::from_le_bytes(call.ram.peek_bytes(address))))
        .into()
}

pub fn dset(_: &mut Bus, call: &mut Call) -> Reply {
    if let Some(address) = saved_number(call) {
        let value = call.number(1);
        call.ram.poke_bytes(address, &value.0.to_le_bytes());
    }
    Reply::Nothing
}
