//! Finding the sfx that could be freed.

use super::{Callee, Calls, Uses, patterns, sfx};
use crate::cart::sound::{Pattern, Sfx};
use crate::cart::{Cart, Rom};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spare {
    pub slot: u8,
    /// The sfx that patterns can play instead. With none, it is simply unused.
    pub twin: Option<u8>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Findings {
    pub spare: Vec<Spare>,
    /// In no pattern or a duplicate, but an instrument or named in the code.
    pub kept: Vec<u8>,
    /// Whether the code works out sfx numbers as it runs, so that it may name a spare one.
    pub is_unsure: bool,
}

pub fn find(rom: &Rom, calls: &Calls) -> Findings {
    let uses = Vec::from_iter(sfx::all().map(|it| Uses::of(rom, calls, it)));
    let uses = |slot: u8| &uses[usize::from(slot)];
    let is_fixed = |slot: u8| !uses(slot).calls.is_empty() || !uses(slot).players.is_empty();
    let mut order = Vec::from_iter(sfx::all().filter(|&it| !uses(it).is_empty()));
    order.sort_by_key(|&it| !is_fixed(it));
    let is_unsure = calls.naming(Callee::Sfx, None).next().is_some();
    let mut findings = Findings { is_unsure, ..Findings::default() };
    for slot in sfx::all().filter(|&it| !sfx::is_blank(rom, it) || !uses(it).patterns.is_empty()) {
        let is_twin = |&it: &u8| sfx::is_same(Sfx::at(rom, it).0, Sfx::at(rom, slot).0);
        let twin = order.iter().copied().find(is_twin).filter(|&it| it != slot);
        match twin.is_some() || uses(slot).patterns.is_empty() {
            true if is_fixed(slot) => findings.kept.push(slot),
            true => findings.spare.push(Spare { slot, twin }),
            false => {}
        }
    }
    findings
}

pub fn free(cart: &mut Cart, Spare { slot, twin }: Spare) {
    for pattern in patterns::all() {
        let channels = Pattern::at(&cart.rom[..], pattern).channels().into_iter().enumerate();
        for (channel, _) in channels.filter(|it| it.1 == Some(slot)) {
            patterns::set_channel(&mut cart.rom, pattern, channel, twin);
        }
    }
    sfx::clear(cart, slot);
}
