//! The cart as a document.

use super::layout::{MUSIC, PATTERN_SIZE, ROM_SIZE, SFX, SFX_SIZE, SHEET, VERSION};
use super::sound::{Pattern, Sfx};

/// Sprites, map, flags, music and sfx, laid out as in `layout`.
pub type Rom = [u8; ROM_SIZE];

/// A 128x128 picture, row by row. Colours 16-31 are the hidden palette.
pub type Picture = [u8; 128 * 128];

/// A section that PICO-8 keeps but does not read, such as `__meta:notes__`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// What stands between the double underscores.
    pub name: String,
    /// Its lines, each ended by a line feed.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cart {
    pub rom: Box<Rom>,
    /// Unicode text with line feeds, tab breaks and `#include` lines as typed.
    pub code: String,
    pub label: Option<Box<Picture>>,
    pub sections: Vec<Section>,
    pub version: u8,
}

impl Default for Cart {
    /// What a file with no sections holds.
    fn default() -> Self {
        let mut rom = Box::new([0; ROM_SIZE]);
        for pattern in rom[MUSIC..SFX].chunks_exact_mut(PATTERN_SIZE) {
            pattern.copy_from_slice(&Pattern::BLANK.0);
        }
        for (number, sfx) in rom[SFX..].chunks_exact_mut(SFX_SIZE).enumerate() {
            sfx[Sfx::SPEED] = if number == 0 { 1 } else { 16 };
        }
        Cart { rom, code: String::new(), label: None, sections: Vec::new(), version: VERSION }
    }
}

impl Cart {
    /// What New gives: an empty cart with PICO-8's little cross in sprite 0.
    pub fn starter() -> Cart {
        let mut cart = Cart::default();
        for (x, y) in [(2, 2), (5, 2), (3, 3), (4, 3), (3, 4), (4, 4), (2, 5), (5, 5)] {
            cart.rom[SHEET + y * 64 + x / 2] |= 7 << (x % 2 * 4);
        }
        cart
    }

    /// The title and the author: the comments that the code starts with.
    pub fn title_lines(&self) -> impl Iterator<Item = &str> {
        self.code.lines().take(2).map_while(|line| line.strip_prefix("--")).map(str::trim)
    }
}
