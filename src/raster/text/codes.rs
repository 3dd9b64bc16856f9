//! The control codes in a printed string. Each gives `None` if the string ends too soon for it.

use super::attributes::Outline;
use super::{Print, PrintStep, stored_cursor};
use crate::cart::p8scii::parameter;
use crate::cart::ram::reg;
use crate::cart::{Jingle, Ram};
use crate::raster::cls;

/// The number that hex digits spell; other characters count as 0.
fn hex(digits: &[u8]) -> u16 {
    digits
        .iter()
        .fold(0, |value, &digit| value << 4 | char::from(digit).to_digit(16).unwrap_or(0) as u16)
}

impl Print {
    /// Up to `count` more bytes of the string.
    fn take_up_to<'a>(&mut self, text: &'a [u8], count: usize) -> &'a [u8] {
        let rest = text.get(self.at..).unwrap_or_default();
        let taken = &rest[..count.min(rest.len())];
        self.at += taken.len();
        taken
    }

    fn take<const N: usize>(&mut self, text: &[u8]) -> Option<[u8; N]> {
        self.take_up_to(text, N).try_into().ok()
    }

    fn number(&mut self, text: &[u8]) -> Option<u8> {
        self.take(text).map(|[character]| parameter(character))
    }

    fn distance(&mut self, text: &[u8]) -> Option<i32> {
        self.number(text).map(i32::from)
    }

    /// A code below 16.
    pub(super) fn control(&mut self, ram: &mut Ram, code: u8, text: &[u8]) -> Option<()> {
        match code {
            0 => (self.at, self.ends_line) = (text.len(), false),
            1 => {
                self.repeats =
                    self.take(text).map(|[count, character]| (parameter(count), character))?
            }
            2 => (self.look.background, self.look.solid) = (self.number(text)?, true),
            3 => self.x += self.distance(text)? - 16,
            4 => self.y += self.distance(text)? - 16,
            5 => {
                (self.x, self.y) =
                    (self.x + self.distance(text)? - 16, self.y + self.distance(text)? - 16)
            }
            6 => self.special(ram, text)?,
            7 => self.sound(text),
            8 => self.x -= self.look.cell_width(ram, b' ') * self.look.scale().0,
            b'\t' => self.x = self.look.next_tab_stop(ram, self.x, self.home.0),
            b'\n' => self.end_line(ram),
            11 => {
                let (place, [character]) = (self.distance(text)?, self.take(text)?);
                let (x, y) = std::mem::replace(&mut self.last_glyph, (self.x, self.y));
                self.draw(
                    ram,
                    &self.look.glyph(ram, character),
                    x + place % 4 - 2,
                    y + place / 4 - 8,
                );
            }
            12 => ram[reg::PEN] = self.number(text)?,
            b'\r' => self.x = self.home.0,
            _ => self.look.custom_font = code == 14,
        }
        Some(())
    }

    fn sound(&mut self, text: &[u8]) {
        let sequence =
            self.take_up_to(text, memchr::memchr(b' ', &text[self.at..]).unwrap_or(usize::MAX));
        let jingle = Jingle::parse(sequence);
        // A letter at the very end takes the string's newline as its value.
        if self.take::<1>(text).is_none() && jingle.is_cut_short {
            self.ends_line = false;
        }
        self.pause = Some(PrintStep::Sound(Box::new(jingle)));
    }

    /// What follows `\^`.
    fn special(&mut self, ram: &mut Ram, text: &[u8]) -> Option<()> {
        let [command] = self.take(text)?;
        match command {
            b'1'..=b'9' => self.pause = Some(PrintStep::Wait(1 << (command - b'1'))),
            b'd' => self.delay = self.number(text)?,
            b'c' => {
                cls(ram, self.distance(text)?);
                (self.x, self.y, self.home, self.line_height) = (0, 0, (0, 0), 0);
                self.work.clears += 1;
            }
            b'g' => (self.x, self.y) = self.home,
            b'h' => (self.home, ram[reg::HOME_X]) = ((self.x, self.y), self.x as u8),
            b'j' => (self.x, self.y) = (4 * self.distance(text)?, 4 * self.distance(text)?),
            b'r' => (self.wrap_limit, self.wraps) = (4 * self.distance(text)?, true),
            b's' => self.look.tab_width = Some(4 * self.distance(text)?),
            b'x' => {
                self.look.widths = self.number(text).map(|width| [Some(width), Some(width + 4)])?
            }
            b'y' => self.look.height = Some(self.number(text)?),
            b'o' => {
                let [colour, mask @ ..] = self.take::<3>(text)?;
                self.look.outline = Some(Outline {
                    colour: (!b"$!".contains(&colour)).then(|| parameter(colour)),
                    neighbours: hex(&mask) as u8,
                    is_hollow: colour == b'!',
                });
            }
            b'.' | b',' => {
                let rows = self.take(text)?;
                self.put(ram, &self.look.one_off(rows, command == b','));
            }
            b':' | b';' => {
                let digits = self.take::<16>(text)?;
                let rows = std::array::from_fn(|row| hex(&digits[2 * row..][..2]) as u8);
                self.put(ram, &self.look.one_off(rows, command == b';'));
            }
            b'@' | b'!' => {
                let address = hex(&self.take::<4>(text)?);
                let count =
                    if command == b'@' { hex(&self.take::<4>(text)?).into() } else { usize::MAX };
                // The string's own newline counts as part of its rest.
                self.ends_line &= command == b'@';
                self.store_cursor(ram);
                let before = stored_cursor(ram);
                ram.poke_bytes(address, self.take_up_to(text, count));
                if stored_cursor(ram) != before {
                    (self.x, self.y, self.home.0) = stored_cursor(ram);
                }
            }
            b'-' => self.take(text).map(|[mode]| self.switch(mode, false))?,
            mode => self.switch(mode, true),
        }
        Some(())
    }

    fn switch(&mut self, mode: u8, on: bool) {
        let look = &mut self.look;
        match mode {
            b'w' => look.wide = on,
            b't' => look.tall = on,
            b'=' => (look.stripey, look.dotted) = (on, false),
            b'p' => (look.wide, look.tall, look.dotted) = (on, on, on),
            b'i' => look.inverted = on,
            b'b' => look.padding = on,
            b'#' => look.solid = on,
            b'u' => look.underlined = on,
            b'o' => look.outline = None,
            b'$' => self.wraps = on,
            _ => {}
        }
    }
}
