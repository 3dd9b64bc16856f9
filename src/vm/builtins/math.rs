use crate::cart::ram::reg;
use crate::cart::{Fix, Ram};
use crate::lang::ast::{BinaryOp, UnaryOp};
use crate::vm::costs::system;
use crate::vm::native::{Call, Reply};
use crate::vm::value::Value;
use std::f64::consts::TAU;
use std::sync::LazyLock;

/// A quarter of a sine wave, in PICO-8's 16,384 steps a turn.
static SINES: LazyLock<[i32; 4097]> = LazyLock::new(|| {
    std::array::from_fn(|step| (65536.0 * (TAU * step as f64 / 16384.0).sin()).round() as i32)
});

/// The angle, in 65,536ths of a turn, of each slope up to 1 in 2,048ths.
static ANGLES: LazyLock<[u16; 2049]> = LazyLock::new(|| {
    std::array::from_fn(|slope| (65536.0 * (slope as f64 / 2048.0).atan() / TAU).round() as u16)
});

/// In turns, and negated, since the screen's y points down.
#[inline]
pub fn sine(turns: Fix) -> Fix {
    let step = (usize::from(turns.0 as u16) + 2) >> 2;
    let in_half = step % 8192;
    let height = SINES[in_half.min(8192 - in_half)];
    Fix(if step & 8192 == 0 { -height } else { height })
}

#[inline]
pub fn cosine(turns: Fix) -> Fix {
    sine(turns - Fix(0x4000))
}

pub fn angle(dx: Fix, dy: Fix) -> Fix {
    let of_slope = |slope: u64| i32::from(ANGLES[(slope >> 5) as usize]);
    let slope = (u64::from(dy.0.unsigned_abs()) << 16).checked_div(dx.0.unsigned_abs().into());
    let acute = match slope {
        None => 0x4000,
        Some(slope @ ..=0x10000) => of_slope(slope),
        Some(slope) => 0x4000 - of_slope((1 << 32) / slope),
    };
    let upward = if dx.0 < 0 { 0x8000 - acute } else { acute };
    Fix(if dy.0 > 0 { -upward & 0xffff } else { upward })
}

#[inline(always)]
pub fn median(a: Fix, b: Fix, c: Fix) -> Fix {
    a.min(b).max(a.max(b).min(c))
}

#[inline(always)]
pub fn unary(op: UnaryOp, operand: Fix, ram: &Ram) -> Fix {
    let address = operand.int() as u16;
    match op {
        UnaryOp::Peek => Fix::from_int(ram.peek(address).into()),
        UnaryOp::Peek2 => Fix::from_int(i16::from_le_bytes(ram.peek_bytes(address)).into()),
        UnaryOp::Peek4 => Fix(i32::from_le_bytes(ram.peek_bytes(address))),
        _ => Fix(!operand.0),
    }
}

#[inline(always)]
pub fn binary(op: BinaryOp, call: &mut Call) -> Reply {
    op.apply(call.number(0), call.number(1)).unwrap_or_default().into()
}

pub fn sqrt(call: &mut Call) -> Reply {
    let square = call.number(0);
    call.meter.charge(if square == Fix::ZERO { system::ROOT_OF_ZERO } else { system::ROOT });
    square.sqrt().into()
}

/// The generator's two words live in RAM, where carts save and restore them.
#[inline]
fn next_random(ram: &mut Ram) -> u32 {
    let (words, _) = ram[reg::RANDOM..reg::RANDOM + 8].as_chunks_mut();
    let b = u32::from_le_bytes(words[1]);
    let a = u32::from_le_bytes(words[0]).rotate_left(16).wrapping_add(b);
    (words[0], words[1]) = (a.to_le_bytes(), b.wrapping_add(a).to_le_bytes());
    a
}

pub fn seed_random(ram: &mut Ram, seed: u32) {
    let b = match seed & 0x7fff_ffff {
        0 => 0xdead_beef,
        seed => seed,
    };
    ram[reg::RANDOM..][..4].copy_from_slice(&(b ^ 0xbead_29ba).to_le_bytes());
    ram[reg::RANDOM + 4..][..4].copy_from_slice(&b.to_le_bytes());
    for _ in 0..32 {
        next_random(ram);
    }
}

pub fn srand(call: &mut Call) -> Reply {
    call.meter.charge(system::SEED);
    seed_random(call.ram, call.number(0).0 as u32);
    Reply::Nothing
}

pub fn rnd(call: &mut Call) -> Reply {
    call.meter.charge(system::RANDOM);
    if let Some(list) = call.arg(0).as_table() {
        return match call.heap.length(list) as u32 {
            0 => Value::NIL.into(),
            length => {
                call.heap.item(list, ((next_random(call.ram) >> 8) % length) as i32 + 1).into()
            }
        };
    }
    match call.given(0).unwrap_or(Fix::ONE).0 as u32 {
        0 => Fix::ZERO.into(),
        range => Fix((next_random(call.ram) % range) as i32).into(),
    }
}
