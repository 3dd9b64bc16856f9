//! Cartwright's cartridge: a slate shell, a colour band, the label and a title plate.

use super::Rgba;
use crate::cart::{Cart, Picture, font, p8scii, palette};
use std::ops::Range;

pub const WIDTH: usize = 160;
pub const HEIGHT: usize = 205;

/// Where PICO-8 looks for the label.
const LABEL_LEFT: usize = 16;
const LABEL_TOP: usize = 24;

const OUTLINE: Rgba = [0x10, 0x10, 0x1c, 0xff];
const RECESS: Rgba = [0x1c, 0x1c, 0x30, 0xff];
const SHADE: Rgba = [0x28, 0x2c, 0x44, 0xff];
const SHELL: Rgba = [0x38, 0x3c, 0x5c, 0xff];
const SHINE: Rgba = [0x58, 0x60, 0x88, 0xff];
const LETTERING: Rgba = [0xb0, 0xb4, 0xd4, 0xff];
const BRASS: Rgba = [0xd8, 0x9c, 0x38, 0xff];
const BAND: [u8; 6] = [8, 9, 10, 11, 12, 14];

fn colour(number: u8) -> Rgba {
    let [r, g, b] = palette::rgb(number);
    [r, g, b, 0xff]
}

struct Canvas(Vec<Rgba>);

impl Canvas {
    fn fill(&mut self, columns: Range<usize>, rows: Range<usize>, paint: Rgba) {
        for y in rows {
            self.0[y * WIDTH..][columns.clone()].fill(paint);
        }
    }

    /// A box without its four corner pixels.
    fn plate(&mut self, columns: Range<usize>, rows: Range<usize>, paint: Rgba) {
        self.fill(columns.start + 1..columns.end - 1, rows.clone(), paint);
        self.fill(columns, rows.start + 1..rows.end - 1, paint);
    }

    /// As much of `text` as fits in `columns`.
    fn write(&mut self, text: &str, columns: Range<usize>, top: usize, ink: Rgba) {
        let mut left = columns.start;
        for character in p8scii::from_unicode(text) {
            if left + font::advance(character) > columns.end {
                break;
            }
            for (x, y) in font::pixels(character) {
                self.0[(top + y) * WIDTH + left + x] = ink;
            }
            left += font::advance(character);
        }
    }

    /// The outline has cut shoulders and a narrower foot; light falls from the top left.
    fn shell(&mut self) {
        let margin = |y: usize| match y {
            ..2 | 203.. => WIDTH,
            2..8 => 11 - y,
            8..186 => 3,
            186..192 => y - 182,
            _ => 10,
        };
        for y in 2..203 {
            let side = margin(y);
            let cap = margin(y - 1).max(margin(y + 1)) == WIDTH;
            self.fill(side..WIDTH - side, y..y + 1, OUTLINE);
            if !cap {
                let face = if y == 3 { SHINE } else { SHELL };
                self.fill(side + 1..WIDTH - side - 1, y..y + 1, SHADE);
                self.fill(side + 1..WIDTH - side - 3, y..y + 1, face);
                self.fill(side + 1..side + 2, y..y + 1, SHINE);
            }
        }
        for y in (56..124).step_by(4) {
            for grip in [6..11, 148..153] {
                self.fill(grip.clone(), y..y + 1, RECESS);
                self.fill(grip, y + 1..y + 2, SHINE);
            }
        }
    }

    fn contacts(&mut self) {
        self.fill(20..140, 193..202, OUTLINE);
        for left in (23..136).step_by(6) {
            self.fill(left..left + 4, 195..202, BRASS);
            self.fill(left..left + 4, 195..196, colour(23));
        }
    }
}

pub fn cartridge(cart: &Cart) -> Vec<Rgba> {
    let mut canvas = Canvas(vec![[0; 4]; WIDTH * HEIGHT]);
    canvas.shell();
    canvas.contacts();
    canvas.write("pico-8 cartridge", 16..100, 11, LETTERING);
    for (stripe, number) in BAND.into_iter().enumerate() {
        for y in 0..7 {
            let left = 108 + 6 * stripe - y / 2;
            canvas.fill(left..left + 5, 10 + y..11 + y, colour(number));
        }
    }
    for (rows, inner) in [(22..154, OUTLINE), (159..186, RECESS)] {
        canvas.plate(14..146, rows.start + 1..rows.end + 1, SHINE);
        canvas.plate(14..146, rows.clone(), OUTLINE);
        canvas.fill(15..145, rows.start + 1..rows.end - 1, inner);
    }
    draw_label(&mut canvas.0, cart.label.as_deref());
    for (line, (top, ink)) in cart.title_lines().zip([(166, colour(7)), (175, LETTERING)]) {
        canvas.write(line, 19..143, top, ink);
    }
    canvas.0
}

/// Where each pixel of the label goes in the whole picture.
pub fn label_places() -> impl Iterator<Item = usize> {
    (0..128 * 128).map(|at| (LABEL_TOP + at / 128) * WIDTH + LABEL_LEFT + at % 128)
}

/// No label shows as stripes outside the palette, so that no real label is mistaken for it.
pub fn label_pixels(label: Option<&Picture>) -> impl Iterator<Item = Rgba> {
    (0..128 * 128).map(move |at| match label {
        Some(label) => colour(label[at]),
        None if (at / 128 + at % 128) % 16 < 8 => RECESS,
        None => SHADE,
    })
}

pub fn draw_label(pixels: &mut [Rgba], label: Option<&Picture>) {
    for (at, pixel) in label_places().zip(label_pixels(label)) {
        pixels[at] = pixel;
    }
}
