//! From screen memory to what the monitor shows.

use super::surface::pixel;
use crate::cart::layout::{PAGE_SIZE, SCREEN};
use crate::cart::ram::reg;
use crate::cart::{Picture, Ram, palette};

/// Applies the screen mode, the scanline mode and the display palette.
pub fn present(ram: &Ram, picture: &mut Picture) {
    let shown = |address: usize| -> [u8; 16] {
        std::array::from_fn(|colour| palette::from_display(ram[address + colour]))
    };
    let (display, secondary) = (shown(reg::DISPLAY_PALETTE), shown(reg::SECONDARY_PALETTE));
    let (mode, scanline_mode) = (ram[reg::SCREEN_MODE] & !0x40, ram[reg::SCANLINE_MODE]);
    if scanline_mode == 0 && mode == 0 {
        return unpack(ram, display, picture);
    }
    // Unless the picture is turned on its side, each row shows one of the screen's.
    if scanline_mode == 0 && source(mode, 0, 0).1 == source(mode, 127, 0).1 {
        let mut screen = [0; 128 * 128];
        unpack(ram, display, &mut screen);
        let columns: [u8; 128] = std::array::from_fn(|x| source(mode, x as i32, 0).0 as u8);
        for (row, y) in picture.as_chunks_mut::<128>().0.iter_mut().zip(0..) {
            let shown = &screen.as_chunks::<128>().0[source(mode, 0, y).1 as usize];
            row.iter_mut().zip(columns).for_each(|(pixel, x)| *pixel = shown[usize::from(x % 128)]);
        }
        return;
    }
    let line_bit = |y: i32| usize::from(ram[reg::SCANLINE_BITS + y as usize / 8] >> (y % 8) & 1);
    for (output, at) in picture.iter_mut().zip(0..) {
        let (x, y) = source(mode, at % 128, at / 128);
        let colour = usize::from(pixel(ram, SCREEN, x, y));
        *output = match usize::from(scanline_mode) {
            0x10 if line_bit(y) == 1 => secondary[colour],
            0x20 if mode == 1 && pixel(ram, SCREEN, x + 64, y) != 0 => secondary[colour],
            gradient if gradient == 0x30 + colour => secondary[(y as usize / 8 + line_bit(y)) % 16],
            _ => display[colour],
        };
    }
}

fn unpack(ram: &Ram, colours: [u8; 16], picture: &mut Picture) {
    let bytes = picture.as_chunks_mut().0.iter_mut().zip(&ram[SCREEN..][..PAGE_SIZE]);
    if colours.into_iter().eq(0..16) {
        return bytes.for_each(|(pair, byte)| *pair = [byte & 15, byte >> 4]);
    }
    let pairs: [[u8; 2]; 256] =
        std::array::from_fn(|byte| [colours[byte % 16], colours[byte / 16]]);
    bytes.for_each(|(pair, &byte)| *pair = pairs[usize::from(byte)]);
}

/// The screen pixel that the picture shows at a place.
pub fn shown_pixel(ram: &Ram, x: i32, y: i32) -> (i32, i32) {
    source(ram[reg::SCREEN_MODE] & !0x40, x, y)
}

/// The screen pixel that a screen mode shows at a place.
#[inline]
fn source(mode: u8, x: i32, y: i32) -> (i32, i32) {
    let (x_back, y_back) = (127 - x, 127 - y);
    match mode {
        1 => (x / 2, y),
        2 => (x, y / 2),
        3 => (x / 2, y / 2),
        5 => (x.min(x_back), y),
        6 => (x, y.min(y_back)),
        7 => (x.min(x_back), y.min(y_back)),
        129 => (x_back, y),
        130 => (x, y_back),
        131 | 134 => (x_back, y_back),
        133 => (y, x_back),
        135 => (y_back, x),
        _ => (x, y),
    }
}
