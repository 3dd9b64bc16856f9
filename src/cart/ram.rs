//! The console's 64 KiB. All drawing state lives here, so a poke acts on the very next call.

use super::layout::{PAGE_SIZE, SCREEN, SHEET};
use std::ops::{Deref, DerefMut};

pub const RAM_SIZE: usize = 0x10000;

/// Register addresses.
pub mod reg {
    pub const DRAW_PALETTE: usize = 0x5f00;
    pub const DISPLAY_PALETTE: usize = 0x5f10;
    /// Left, top, right, bottom; the last two are exclusive.
    pub const CLIP: usize = 0x5f20;
    pub const HOME_X: usize = 0x5f24;
    pub const PEN: usize = 0x5f25;
    pub const CURSOR_X: usize = 0x5f26;
    pub const CURSOR_Y: usize = 0x5f27;
    pub const CAMERA_X: usize = 0x5f28;
    pub const CAMERA_Y: usize = 0x5f2a;
    pub const SCREEN_MODE: usize = 0x5f2c;
    pub const DEVKIT: usize = 0x5f2d;
    pub const KEEP_ON_STOP: usize = 0x5f2e;
    pub const AUDIO_PAUSE: usize = 0x5f2f;
    pub const SWALLOW_PAUSE: usize = 0x5f30;
    pub const FILL_PATTERN: usize = 0x5f31;
    pub const PATTERN_FLAGS: usize = 0x5f33;
    pub const COLOUR_MODE: usize = 0x5f34;
    pub const NO_LINE_END: usize = 0x5f35;
    pub const MISC_FLAGS: usize = 0x5f36;
    pub const TLINE_WRAP: usize = 0x5f38;
    pub const TLINE_OFFSET: usize = 0x5f3a;
    pub const LINE_END_X: usize = 0x5f3c;
    pub const LINE_END_Y: usize = 0x5f3e;
    /// Clock, reverb, distortion and low-pass, a byte each.
    pub const AUDIO_EFFECTS: usize = 0x5f40;
    pub const RANDOM: usize = 0x5f44;
    pub const BUTTONS: usize = 0x5f4c;
    pub const SHEET_PAGE: usize = 0x5f54;
    pub const SCREEN_PAGE: usize = 0x5f55;
    pub const MAP_PAGE: usize = 0x5f56;
    pub const MAP_WIDTH: usize = 0x5f57;
    pub const PRINT_FLAGS: usize = 0x5f58;
    /// Three bytes of print metrics, or what `sget`, `mget` and `pget` give out of range.
    pub const PRINT_METRICS: usize = 0x5f59;
    pub const REPEAT_DELAY: usize = 0x5f5c;
    pub const REPEAT_INTERVAL: usize = 0x5f5d;
    pub const BITPLANES: usize = 0x5f5e;
    pub const SCANLINE_MODE: usize = 0x5f5f;
    pub const SECONDARY_PALETTE: usize = 0x5f60;
    pub const SCANLINE_BITS: usize = 0x5f70;
    pub const GPIO: usize = 0x5f80;
}

/// Indexing gives physical bytes; `peek` and `poke` go through the sheet and screen windows.
#[derive(Clone, PartialEq, Eq)]
pub struct Ram(Box<[u8; RAM_SIZE]>);

impl Default for Ram {
    /// All zero, registers too.
    fn default() -> Self {
        Ram(Box::new([0; RAM_SIZE]))
    }
}

impl Deref for Ram {
    type Target = [u8; RAM_SIZE];
    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Ram {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Ram {
    /// The physical address of the sprite sheet.
    #[inline]
    pub fn sheet_base(&self) -> usize {
        self.page(reg::SHEET_PAGE, SHEET)
    }

    /// The physical address that drawing lands in.
    #[inline]
    pub fn screen_base(&self) -> usize {
        self.page(reg::SCREEN_PAGE, SCREEN)
    }

    #[inline(always)]
    fn page(&self, register: usize, default: usize) -> usize {
        if usize::from(self[register]) << 8 == default {
            default
        } else {
            self.other_page(register, default)
        }
    }

    #[cold]
    fn other_page(&self, register: usize, default: usize) -> usize {
        let base = usize::from(self[register]) << 8;
        let map = usize::from(self[reg::MAP_PAGE]) << 8;
        match self[register] {
            0x00 | 0x60 => base,
            0x80 | 0xa0 | 0xc0 | 0xe0 if map < 0x8000 || base + PAGE_SIZE <= map => base,
            _ => default,
        }
    }

    /// Whether the sheet or screen window may point somewhere else.
    #[inline]
    pub fn is_remapped(&self) -> bool {
        self.word(reg::SHEET_PAGE) != 0x6000
    }

    /// Where a cart's address leads.
    #[inline]
    pub fn physical(&self, address: u16) -> usize {
        if self.is_remapped() { usize::from(self.remap(address)) } else { usize::from(address) }
    }

    #[cold]
    fn remap(&self, address: u16) -> u16 {
        match address {
            0x0000..0x2000 => self.sheet_base() as u16 + address,
            0x6000..0x8000 => self.screen_base() as u16 + (address - 0x6000),
            _ => address,
        }
    }

    #[inline]
    pub fn peek(&self, address: u16) -> u8 {
        self[self.physical(address)]
    }

    #[inline]
    pub fn poke(&mut self, address: u16, value: u8) {
        let at = self.physical(address);
        self[at] = value;
    }

    /// `N` bytes as a cart reads them, wrapping at the end of memory.
    #[inline]
    pub fn peek_bytes<const N: usize>(&self, address: u16) -> [u8; N] {
        match self[usize::from(address)..].first_chunk() {
            Some(bytes) if !self.is_remapped() => *bytes,
            _ => std::array::from_fn(|i| self.peek(address.wrapping_add(i as u16))),
        }
    }

    #[inline]
    pub fn poke_bytes(&mut self, address: u16, bytes: &[u8]) {
        let stretch = usize::from(address)..usize::from(address) + bytes.len();
        // Writing the page registers moves the windows for the bytes that follow.
        if !self.is_remapped()
            && stretch.end <= RAM_SIZE
            && (stretch.start > reg::SCREEN_PAGE || stretch.end <= SCREEN)
        {
            return self[stretch].copy_from_slice(bytes);
        }
        for (i, &byte) in bytes.iter().enumerate() {
            self.poke(address.wrapping_add(i as u16), byte);
        }
    }

    /// A 16-bit register.
    #[inline]
    pub fn word(&self, register: usize) -> i16 {
        i16::from_le_bytes([self[register], self[register + 1]])
    }

    #[inline]
    pub fn set_word(&mut self, register: usize, value: i16) {
        self[register..register + 2].copy_from_slice(&value.to_le_bytes());
    }
}
