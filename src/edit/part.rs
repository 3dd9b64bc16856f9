//! The sections of a cart, for saying what differs and for restoring one.

use std::ops::Range;

use crate::cart::Cart;
use crate::cart::layout::{FLAGS, MAP, MUSIC, ROM_SIZE, SFX, SHARED, SHEET};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Code,
    Sprites,
    /// Sprites 128-255, which are map rows 32-63 too.
    Shared,
    Map,
    Flags,
    Sfx,
    Music,
    Label,
    Meta,
}

impl Part {
    pub fn differing(a: &Cart, b: &Cart) -> Vec<Part> {
        use Part::*;
        let all = [Code, Sprites, Shared, Map, Flags, Sfx, Music, Label, Meta];
        let differs = |part: &Part| match part {
            Code => a.code != b.code,
            Label => a.label != b.label,
            Meta => (a.version, &a.sections) != (b.version, &b.sections),
            _ => a.rom[part.bytes()] != b.rom[part.bytes()],
        };
        all.into_iter().filter(differs).collect()
    }

    pub fn copy(self, from: &Cart, to: &mut Cart) {
        match self {
            Part::Code => to.code.clone_from(&from.code),
            Part::Label => to.label.clone_from(&from.label),
            Part::Meta => (to.version, to.sections) = (from.version, from.sections.clone()),
            _ => to.rom[self.bytes()].copy_from_slice(&from.rom[self.bytes()]),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Part::Code => "code",
            Part::Sprites => "sprites",
            Part::Shared => "shared sprites and map",
            Part::Map => "map",
            Part::Flags => "flags",
            Part::Sfx => "sfx",
            Part::Music => "music",
            Part::Label => "label",
            Part::Meta => "meta",
        }
    }

    /// As in "code, map".
    pub fn list(parts: &[Part]) -> String {
        parts.iter().map(|part| part.name()).collect::<Vec<_>>().join(", ")
    }

    /// Where it lies in the cart's data, if it does.
    pub fn bytes(self) -> Range<usize> {
        match self {
            Part::Sprites => SHEET..SHARED,
            Part::Shared => SHARED..MAP,
            Part::Map => MAP..FLAGS,
            Part::Flags => FLAGS..MUSIC,
            Part::Music => MUSIC..SFX,
            Part::Sfx => SFX..ROM_SIZE,
            Part::Code | Part::Label | Part::Meta => 0..0,
        }
    }
}
