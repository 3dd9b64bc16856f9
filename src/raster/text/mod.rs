//! `print`: the cursor, wrapping and scrolling. A string can wait for frames in its middle, so a
//! print is a value that is resumed until it is done.

mod attributes;
mod codes;
mod paint;
#[cfg(test)]
mod tests;

use super::geometry::Point;
use super::surface::{Switch, coordinate};
use crate::cart::layout::PAGE_SIZE;
use crate::cart::ram::reg;
use crate::cart::{Jingle, Ram};
use attributes::{Attributes, Glyph};

/// Why `Print::resume` returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PrintStep {
    /// The farthest that the cursor got: what `print` gives back.
    Done { right: i32, bottom: i32 },
    /// Flip this many frames, then resume.
    Wait(u16),
    /// Play this, then resume.
    Sound(Box<Jingle>),
}

/// What a stretch of printing did, for the CPU meter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PrintWork {
    pub glyphs: u32,
    /// How many of the glyphs had an outline.
    pub outlines: u32,
    pub clears: u32,
}

#[derive(Clone, Debug)]
pub struct Print {
    /// The next byte of the string.
    at: usize,
    /// How many more times to print a character first.
    repeats: (u8, u8),
    x: i32,
    y: i32,
    home: Point,
    last_glyph: Point,
    farthest: Point,
    /// The tallest cell on this line so far.
    line_height: i32,
    look: Attributes,
    scrolls: bool,
    wraps: bool,
    wrap_limit: i32,
    ends_line: bool,
    /// Frames to wait after each glyph.
    delay: u8,
    pause: Option<PrintStep>,
    work: PrintWork,
}

/// The cursor's x and y, and home x.
fn stored_cursor(ram: &Ram) -> (i32, i32, i32) {
    (ram[reg::CURSOR_X].into(), ram[reg::CURSOR_Y].into(), ram[reg::HOME_X].into())
}

impl Print {
    /// Starts at a point or, free to scroll the screen, at the cursor. Set the pen first.
    #[inline]
    pub fn start(ram: &mut Ram, at: Option<Point>) -> Print {
        let given = at.map(|(x, y)| (coordinate(x), coordinate(y), coordinate(x)));
        let (x, y, home_x) = given.unwrap_or_else(|| stored_cursor(ram));
        ram[reg::HOME_X] = home_x as u8;
        Print {
            at: 0,
            repeats: (0, 0),
            x,
            y,
            home: (home_x, y),
            last_glyph: (x, y),
            farthest: (x, y),
            line_height: 0,
            look: Attributes::from_registers(ram),
            scrolls: at.is_none(),
            wraps: Switch::WrapText.is_on(ram),
            wrap_limit: 128,
            ends_line: !Switch::NoFinalNewline.is_on(ram),
            delay: 0,
            pause: None,
            work: PrintWork::default(),
        }
    }

    /// Prints on from where it stopped. `text` is the whole string, the same every time.
    pub fn resume(&mut self, ram: &mut Ram, text: &[u8]) -> (PrintStep, PrintWork) {
        let step = loop {
            if let (left @ 1.., character) = self.repeats {
                self.repeats.0 = left - 1;
                self.repeat(ram, character);
            } else if let Some(&character) = text.get(self.at) {
                self.at += 1;
                if character >= 16 {
                    self.put(ram, &self.look.glyph(ram, character));
                } else {
                    self.control(ram, character, text);
                }
            } else {
                break self.finish(ram);
            }
            (self.x, self.y) = (coordinate(self.x), coordinate(self.y));
            self.farthest.0 = self.farthest.0.max(self.x);
            if self.pause.is_some()
                && let Some(pause) = self.pause.take()
            {
                break pause;
            }
        };
        self.store_cursor(ram);
        (step, std::mem::take(&mut self.work))
    }

    /// Of the control codes, only those that move the cursor by themselves can be repeated.
    fn repeat(&mut self, ram: &mut Ram, character: u8) {
        match character {
            16.. => self.put(ram, &self.look.glyph(ram, character)),
            8 | b'\t' | b'\n' => _ = self.control(ram, character, b""),
            _ => {}
        }
    }

    fn store_cursor(&self, ram: &mut Ram) {
        (ram[reg::CURSOR_X], ram[reg::CURSOR_Y]) = (self.x as u8, self.y as u8);
    }

    /// Draws a glyph at the cursor and moves past it.
    #[inline]
    fn put(&mut self, ram: &mut Ram, glyph: &Glyph) {
        let (across, down) = self.look.scale();
        let (width, height) = (glyph.width * across, glyph.height * down);
        if self.wraps && self.x + width > self.wrap_limit {
            self.newline(ram);
        }
        self.scroll(ram, self.y + height - 128);
        self.draw(ram, glyph, self.x, self.y);
        self.last_glyph = (self.x, self.y);
        self.x += width;
        self.line_height = self.line_height.max(height);
        self.farthest.1 = self.farthest.1.max(self.y + height);
        if self.delay > 0 {
            self.pause = Some(PrintStep::Wait(self.delay.into()));
        }
    }

    #[inline]
    fn draw(&mut self, ram: &mut Ram, glyph: &Glyph, x: i32, y: i32) {
        paint::draw(ram, &self.look, glyph, x, y);
        self.work.glyphs += 1;
        self.work.outlines += u32::from(self.look.outline.is_some());
    }

    fn newline(&mut self, ram: &Ram) {
        self.y += match std::mem::take(&mut self.line_height) {
            0 => self.look.cell_height(ram) * self.look.scale().1,
            tallest => tallest,
        };
        self.x = self.home.0;
        self.farthest.1 = self.farthest.1.max(self.y);
    }

    /// Moves the picture and the cursor up, if this print may and `rows` is positive.
    #[inline]
    fn scroll(&mut self, ram: &mut Ram, rows: i32) {
        if self.scrolls && rows > 0 && !Switch::NoScrolling.is_on(ram) {
            let (base, bytes) = (ram.screen_base(), rows.min(128) as usize * 64);
            let screen = &mut ram[base..base + PAGE_SIZE];
            screen.copy_within(bytes.., 0);
            screen[PAGE_SIZE - bytes..].fill(0);
            self.y -= rows;
        }
    }

    fn end_line(&mut self, ram: &mut Ram) {
        self.newline(ram);
        self.scroll(ram, (self.y - 122 + 5) / 6 * 6);
    }

    fn finish(&mut self, ram: &mut Ram) -> PrintStep {
        if std::mem::take(&mut self.ends_line) {
            self.end_line(ram);
        }
        PrintStep::Done { right: self.farthest.0, bottom: self.farthest.1 }
    }
}
