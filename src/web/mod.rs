//! The player in an exported page. The scripts in `assets/web` are its other half.
//!
//! The two exchange notes: a subject, a line break and a body.

#[cfg(target_arch = "wasm32")]
mod exports;
mod shelf;

use crate::cart::palette;
use crate::console::{Console, Input, Options, Status, typed_bytes};
use shelf::Shelf;

#[derive(Default)]
pub struct Player {
    shelf: Shelf,
    console: Option<Console>,
    /// For the next tick.
    pub input: Input,
    rgba: Vec<[u8; 4]>,
}

impl Player {
    /// The first cart given is the one that `start` runs.
    pub fn receive(&mut self, note: &str) {
        let (subject, body) = note.split_once('\n').unwrap_or((note, ""));
        match subject.split_once(' ').unwrap_or((subject, "")) {
            ("cart", name) => self.shelf.add_cart(name, body),
            ("kept", key) => self.shelf.recall(key, body),
            ("date", _) => self.shelf.set_dates(body),
            ("type", _) => self.input.typed.extend(typed_bytes(body)),
            ("paste", _) => self.input.pasted = Some(body.into()),
            _ => {}
        }
    }

    pub fn start(&mut self, seed: u32) {
        let options = Options { seed, ..Options::default() };
        match self.shelf.first().map(|program| Console::new(program, options)) {
            Some(Ok(console)) => self.console = Some(console),
            Some(Err(error)) => self.shelf.tell("over", error),
            None => self.shelf.tell("over", "This page holds no cart."),
        }
    }

    pub fn tick(&mut self) {
        let Some(console) = &mut self.console else { return };
        let was_running = *console.status() == Status::Running;
        console.tick(&self.input, &mut self.shelf);
        self.input = Input { keys: self.input.keys, ..Input::default() };
        match console.status() {
            Status::Failed(error) if was_running => self.shelf.tell("over", error),
            Status::Quit if was_running => self.shelf.tell("over", ""),
            _ => {}
        }
    }

    pub fn rgba(&mut self) -> &[[u8; 4]] {
        let picture = self.console.as_ref().map_or(&[0; 128 * 128], Console::picture);
        self.rgba.clear();
        self.rgba.extend(picture.iter().map(|&colour| {
            let [r, g, b] = palette::rgb(colour);
            [r, g, b, u8::MAX]
        }));
        &self.rgba
    }

    pub fn samples(&self) -> &[i16] {
        self.console.as_ref().map_or(&[], Console::samples)
    }

    pub fn next_note(&mut self) -> Option<String> {
        self.shelf.notes.pop_front()
    }
}
