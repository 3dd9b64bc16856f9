//! What code costs on PICO-8's virtual CPU.

use crate::cart::Fix;

/// Cycles for each instruction that PICO-8's Lua 5.2 compiler would emit. Our own instructions
/// differ, so the compiler charges for those, whatever it emits itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Costs {
    /// Copying a local, loading a number or string.
    pub copy: i32,
    /// Loading nil or a boolean.
    pub literal: i32,
    /// `+`, `-`, bit operators and peeks.
    pub add: i32,
    /// `*`, `/`, `\`, `%`, `^`.
    pub multiply: i32,
    /// Reading or writing a global, upvalue or field.
    pub access: i32,
    /// A test with its jump, a lone jump, `not`, `#`.
    pub test: i32,
    /// A return, a new table or closure, a batch of list items, `...`, the set-up of a `for`.
    pub structure: i32,
    pub concat: i32,
    pub call: i32,
    /// Going round a loop.
    pub pass: i32,
    /// What the iterator of `all` does for one element.
    pub all_step: i32,
    /// Multiplies the system cycles that builtins charge.
    pub system: i32,
}

impl Costs {
    pub const PICO8: Costs = Costs {
        copy: 1,
        literal: 2,
        add: 1,
        multiply: 2,
        access: 2,
        test: 2,
        structure: 2,
        concat: 6,
        call: 2,
        pass: 2,
        all_step: 16,
        system: 1,
    };

    /// Only calls and loop passes count, so that rewording code cannot change its timing.
    pub const STEPS: Costs = Costs {
        copy: 0,
        literal: 0,
        add: 0,
        multiply: 0,
        access: 0,
        test: 0,
        structure: 0,
        concat: 0,
        call: 1,
        pass: 1,
        all_step: 0,
        system: 0,
    };
}

/// System cycles for the language's builtins.
pub mod system {
    use super::Fix;

    pub const RANDOM: usize = 7;
    pub const SEED: usize = 16;
    pub const ROOT: usize = 48;
    pub const ROOT_OF_ZERO: usize = 32;

    /// A list call that moves or scans this many elements.
    pub const fn list(elements: usize) -> usize {
        8 + 2 * elements
    }

    /// A string call that handles this many characters.
    pub const fn text(characters: usize) -> usize {
        8 + characters / 4
    }

    /// Nothing for everyday sizes; it keeps a frame's real time bounded on huge strings and lists.
    pub const fn bulk(length: usize) -> usize {
        length / 32
    }

    /// For each value after the first of a `peek`, `poke` or `ord`.
    pub const fn extra_values(values: usize) -> usize {
        2 * values.saturating_sub(1)
    }

    /// 16 for each multiplication or root that the exponent calls for.
    pub fn power(exponent: Fix) -> usize {
        let bits = exponent.0.unsigned_abs();
        let squarings = (bits >> 16).checked_ilog2().unwrap_or(0);
        let roots = 16 - (bits as u16).trailing_zeros();
        let is_whole = u32::from(bits != 0 && bits as u16 == 0);
        16 * (squarings + roots + bits.count_ones() - is_whole) as usize
    }
}

/// The cycles left to run, and how many builtins have used.
#[derive(Clone, Copy, Debug)]
pub struct Meter {
    /// Running stops at the next call or loop pass once this is negative.
    pub fuel: i64,
    pub system: i64,
    pub(super) costs: Costs,
}

impl Meter {
    /// Charges system cycles.
    #[inline(always)]
    pub fn charge(&mut self, cycles: usize) {
        let cycles = cycles as i64 * i64::from(self.costs.system);
        self.fuel -= cycles;
        self.system += cycles;
    }
}
