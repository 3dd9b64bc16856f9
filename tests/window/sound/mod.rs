//! The sfx and music editors.

mod editing;
#[path = "../../headless/midi_file.rs"]
mod midi_file;
mod musician;

use cartwright::cart::sound::{Note, Pattern, Sfx};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::kittest::Queryable;

use crate::art::{EXAMPLE, NONE, example_in};
use crate::harness::{CTRL, Ide, SHIFT};

impl Ide {
    fn rect(&self, name: &str) -> Rect {
        self.window.get_by_label(name).rect()
    }

    fn slot(&self, pattern: u8, channel: usize) -> u8 {
        Pattern::at(self.rom(), pattern).channels()[channel].unwrap()
    }

    fn notes(&self, slot: u8) -> [Note; 32] {
        std::array::from_fn(|row| Sfx::at(self.rom(), slot).note(row))
    }

    fn is_unsaved(&self) -> bool {
        self.window.state().workspace().unwrap().has_unsaved_work()
    }

    /// A click on a pattern's tracker, `across` characters right of the middle of a cell.
    fn click_cell(&mut self, channel: usize, row: usize, across: f32, modifiers: Modifiers) {
        let area = self.rect("Tracker");
        let cell = vec2((area.width() - 26.0) / 4.0, area.height() / 32.0);
        let at = area.min
            + vec2(26.0 + 7.0 * across, 0.0)
            + cell * vec2(channel as f32 + 0.5, row as f32 + 0.5);
        // Long enough not to make a double click with the one before.
        self.window.run_steps(25);
        self.drag_with(PointerButton::Primary, modifiers, [at, at]);
    }

    fn pull(&mut self, from: Pos2, to: Pos2) {
        self.button(from, PointerButton::Primary, true, NONE);
        self.send(Event::PointerMoved(from.lerp(to, 0.5)));
        self.send(Event::PointerMoved(to));
        self.button(to, PointerButton::Primary, false, NONE);
        self.settle();
    }

    /// The key at a position, with another label on it.
    fn press_at(&mut self, position: Key, key: Key) {
        for pressed in [true, false] {
            self.send(Event::Key {
                key,
                physical_key: Some(position),
                pressed,
                repeat: false,
                modifiers: NONE,
            });
        }
    }

    fn command(&mut self, name: &str) {
        self.chord(CTRL.plus(SHIFT), Key::P);
        self.type_text(&format!("{name}\n"));
    }
}
