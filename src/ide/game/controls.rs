//! What the player does, gathered between two ticks so that no tap is too short to be seen.

use egui::{Event, Key, PointerButton, Pos2, Rect, Vec2};

use super::keyboard;
use crate::console::{Dropped, Input, typed_bytes};
use crate::ide::settings::KeyMap;

/// How far a touchpad scrolls for one notch of a wheel.
const POINTS_A_NOTCH: f32 = 40.0;

/// One thing done at the keyboard or the mouse.
#[derive(Debug)]
pub enum Action {
    Key {
        key: Key,
        is_down: bool,
    },
    Typed(u8),
    /// In the console's pixels.
    Point(Pos2),
    Button {
        bit: u8,
        is_down: bool,
    },
    /// In notches.
    Wheel(Vec2),
    /// In the host's pixels.
    Motion(Vec2),
    Pasted(String),
    Dropped(Dropped),
    /// The keyboard has gone elsewhere, and the ends of presses with it.
    ReleaseAll,
}

/// The actions in an event, for a game shown in `screen`.
pub fn actions(event: &Event, screen: Rect) -> Vec<Action> {
    let point = |at: Pos2| Action::Point(((at - screen.min) / screen.size() * 128.0).to_pos2());
    match *event {
        Event::Key { key, physical_key, pressed, .. } => {
            let typed = keyboard::control_code(key).filter(|_| pressed).map(Action::Typed);
            let key = Action::Key { key: physical_key.unwrap_or(key), is_down: pressed };
            [key].into_iter().chain(typed).collect()
        }
        Event::Text(ref text) => typed_bytes(text).map(Action::Typed).collect(),
        Event::PointerMoved(at) => vec![point(at)],
        Event::PointerButton { pos, button, pressed, .. } if !pressed || screen.contains(pos) => {
            let bit = match button {
                PointerButton::Primary => 1,
                PointerButton::Secondary => 2,
                PointerButton::Middle => 4,
                _ => 0,
            };
            vec![point(pos), Action::Button { bit, is_down: pressed }]
        }
        Event::MouseWheel { unit, delta, .. } => {
            let notch = if unit == egui::MouseWheelUnit::Point { POINTS_A_NOTCH } else { 1.0 };
            vec![Action::Wheel(delta / notch)]
        }
        Event::MouseMoved(delta) => vec![Action::Motion(delta)],
        Event::Paste(ref text) => vec![Action::Pasted(text.clone())],
        Event::WindowFocused(false) => vec![Action::ReleaseAll],
        _ => Vec::new(),
    }
}

#[derive(Default)]
pub struct Controls {
    pub key_map: KeyMap,
    keys: Vec<Key>,
    buttons: u8,
    pointer: Pos2,
    since_tick: SinceTick,
}

#[derive(Default)]
struct SinceTick {
    keys: Vec<Key>,
    buttons: u8,
    typed: Vec<u8>,
    wheel: Vec2,
    motion: Vec2,
    pasted: Option<String>,
    dropped: Option<Dropped>,
}

impl Controls {
    pub fn act(&mut self, action: Action) {
        match action {
            Action::Key { key, is_down } => {
                self.keys.retain(|&held| held != key);
                if is_down {
                    self.keys.push(key);
                    self.since_tick.keys.push(key);
                }
            }
            Action::Button { bit, is_down: true } => {
                self.buttons |= bit;
                self.since_tick.buttons |= bit;
            }
            Action::Button { bit, is_down: false } => self.buttons &= !bit,
            Action::Typed(character) => self.since_tick.typed.push(character),
            Action::Point(pointer) => self.pointer = pointer,
            Action::Wheel(delta) => self.since_tick.wheel += delta,
            Action::Motion(delta) => self.since_tick.motion += delta,
            Action::Pasted(text) => self.since_tick.pasted = Some(text),
            Action::Dropped(file) => self.since_tick.dropped = Some(file),
            Action::ReleaseAll => (self.keys, self.buttons) = Default::default(),
        }
    }

    /// The next tick's input, with the buttons of `gamepads` added, one a player.
    pub fn take(&mut self, gamepads: impl Iterator<Item = Option<u8>>) -> Input {
        let SinceTick { mut keys, buttons, typed, wheel, motion, pasted, dropped } =
            std::mem::take(&mut self.since_tick);
        keys.extend(&self.keys);
        let mut input = Input { typed, pasted, dropped, ..Input::default() };
        input.buttons[..2].copy_from_slice(&self.key_map.buttons(&keys));
        for (player, pad) in input.buttons.iter_mut().zip(gamepads) {
            *player |= pad.unwrap_or(0);
            input.gamepads += u8::from(pad.is_some());
        }
        keys.into_iter().filter_map(keyboard::scancode).for_each(|code| input.keys.set(code, true));
        input.mouse.x = self.pointer.x.floor() as i16;
        input.mouse.y = self.pointer.y.floor() as i16;
        input.mouse.buttons = self.buttons | buttons;
        input.mouse.wheel = [-wheel.x as i16, wheel.y as i16];
        input.mouse.motion = [motion.x as i16, motion.y as i16];
        // Slow movement adds up.
        self.since_tick.wheel = Vec2::new(wheel.x.fract(), wheel.y.fract());
        self.since_tick.motion = Vec2::new(motion.x.fract(), motion.y.fract());
        input
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_ticks_is_seen_once_beside_the_gamepads() {
        let mut controls = Controls::default();
        for (key, is_down) in [(Key::X, true), (Key::X, false), (Key::E, true)] {
            controls.act(Action::Key { key, is_down });
        }
        assert_eq!(controls.take([Some(1), None, Some(16)].into_iter()).buttons[..3], [33, 4, 16]);
        assert_eq!(controls.take([].into_iter()).buttons[..3], [0, 4, 0]);
    }
}
