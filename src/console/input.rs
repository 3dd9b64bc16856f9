//! Buttons, mouse and keyboard: what the player does each tick, and what the cart sees of it.

use crate::cart::ram::reg;
use crate::cart::{Ram, p8scii};
use std::collections::VecDeque;

/// The bits of `Input::buttons`.
pub mod button {
    pub const LEFT: u8 = 1;
    pub const RIGHT: u8 = 2;
    pub const UP: u8 = 4;
    pub const DOWN: u8 = 8;
    pub const O: u8 = 16;
    pub const X: u8 = 32;
    pub const PAUSE: u8 = 64;
}

const PLAYERS: usize = 8;
const BUTTONS: usize = 7;
const TYPED_LIMIT: usize = 256;

/// What is held, and what happened, during one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// By player. A tap shorter than a tick should show for one tick.
    pub buttons: [u8; PLAYERS],
    pub mouse: Mouse,
    pub keys: Keys,
    /// P8SCII.
    pub typed: Vec<u8>,
    pub pasted: Option<String>,
    pub dropped: Option<Dropped>,
    pub gamepads: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mouse {
    /// In the console's pixels.
    pub x: i16,
    pub y: i16,
    /// 1 left, 2 right, 4 middle.
    pub buttons: u8,
    /// Notches to the right and up.
    pub wheel: [i16; 2],
    /// In the host's pixels.
    pub motion: [i16; 2],
}

/// The keys held, by SDL scancode (USB HID usage).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys([u64; 4]);

impl Keys {
    pub fn set(&mut self, scancode: u8, is_held: bool) {
        let (word, bit) = (&mut self.0[usize::from(scancode / 64)], scancode % 64);
        *word = *word & !(1 << bit) | u64::from(is_held) << bit;
    }

    pub fn is_held(&self, scancode: u8) -> bool {
        self.0[usize::from(scancode / 64)] >> (scancode % 64) & 1 != 0
    }
}

/// Typed text as a cart reads it: a capital letter is the glyph on that key.
pub fn typed_bytes(text: &str) -> impl Iterator<Item = u8> + use<> {
    let bytes = p8scii::from_unicode(text).into_iter();
    bytes.map(|byte| if byte.is_ascii_uppercase() { byte - b'A' + 128 } else { byte })
}

/// A file dropped on the running game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dropped {
    File(Vec<u8>),
    /// Row by row, as RGB.
    Image {
        width: u16,
        height: u16,
        pixels: Vec<[u8; 3]>,
    },
}

/// What has gathered since the cart last looked, so that nothing between two frames is lost.
#[derive(Clone, Default)]
struct Gathered {
    buttons: [u8; PLAYERS],
    mouse: Mouse,
    keys: Keys,
}

#[derive(Clone, Default)]
pub struct Controls {
    held: [u8; PLAYERS],
    held_mouse_buttons: u8,
    held_keys: Keys,
    gathered: Gathered,
    /// Held since before the cart started or the menu closed.
    ignored: [u8; PLAYERS],
    /// For how many sixtieths of a second each button has been seen held.
    ages: [[u32; BUTTONS]; PLAYERS],
    /// What the latest `latch` showed the cart, which a reset of the registers does not undo.
    pub latched: [u8; PLAYERS],
    /// What `btnp` reports.
    pub pressed: [u8; PLAYERS],
    /// Buttons of any player that went down this very tick.
    pub fresh: u8,
    pub pause_held_ticks: u32,
    /// Set when the cart has been shown a press of the pause button.
    pub wants_menu: bool,
    pub mouse: Mouse,
    pub keys: Keys,
    pub typed: VecDeque<u8>,
    pub clipboard: Vec<u8>,
    pub dropped: Option<Dropped>,
    pub gamepads: u8,
}

impl Controls {
    pub fn sample(&mut self, input: &Input) {
        self.fresh = 0;
        for (player, &now) in input.buttons.iter().enumerate() {
            let fresh = now & !self.held[player];
            self.fresh |= fresh;
            self.gathered.buttons[player] |= fresh;
            self.ignored[player] &= now;
        }
        self.held = input.buttons;
        let is_pausing = (0..PLAYERS).any(|player| self.live(player) & button::PAUSE != 0);
        self.pause_held_ticks = if is_pausing { self.pause_held_ticks + 1 } else { 0 };

        let (mouse, old) = (input.mouse, self.gathered.mouse);
        let sum = |a: [i16; 2], b: [i16; 2]| [a[0].saturating_add(b[0]), a[1].saturating_add(b[1])];
        let (wheel, motion) = (sum(mouse.wheel, old.wheel), sum(mouse.motion, old.motion));
        let buttons = old.buttons | mouse.buttons & !self.held_mouse_buttons;
        self.gathered.mouse = Mouse { buttons, wheel, motion, ..mouse };
        for word in 0..4 {
            self.gathered.keys.0[word] |= input.keys.0[word] & !self.held_keys.0[word];
        }
        (self.held_mouse_buttons, self.held_keys) = (mouse.buttons, input.keys);

        self.typed.extend(input.typed.iter().take(TYPED_LIMIT.saturating_sub(self.typed.len())));
        if let Some(text) = &input.pasted {
            self.clipboard = p8scii::from_unicode(text);
        }
        if input.dropped.is_some() {
            self.dropped.clone_from(&input.dropped);
        }
        self.gamepads = input.gamepads;
    }

    fn live(&self, player: usize) -> u8 {
        self.held[player] & !self.ignored[player]
    }

    /// What is held now does not count until it has been let go.
    pub fn ignore_held(&mut self) {
        self.ignored = self.held;
        (self.gathered.buttons, self.pressed, self.ages) = Default::default();
        (self.wants_menu, self.pause_held_ticks) = (false, 0);
        self.typed.clear();
    }

    /// Updates what `btn` reports, and leaves presses for the next `latch`.
    pub fn refresh(&self, ram: &mut Ram) {
        for player in 0..PLAYERS {
            ram[reg::BUTTONS + player] |= self.live(player);
        }
    }

    /// Shows the cart its input for a frame of `sixtieths`.
    pub fn latch(&mut self, ram: &mut Ram, sixtieths: u32) {
        let Gathered { buttons: mut taps, mouse, keys } = std::mem::take(&mut self.gathered);
        (self.gathered.mouse.x, self.gathered.mouse.y) = (mouse.x, mouse.y);
        self.mouse = Mouse { buttons: mouse.buttons | self.held_mouse_buttons, ..mouse };
        self.keys = Keys(std::array::from_fn(|word| keys.0[word] | self.held_keys.0[word]));
        let mut down: [u8; PLAYERS] =
            std::array::from_fn(|player| self.live(player) | taps[player]);
        if ram[reg::DEVKIT] & 3 == 3 {
            let as_buttons = |bits: u8| (bits & 1) << 5 | (bits & 2) << 3 | (bits & 4) << 4;
            down[0] |= as_buttons(self.mouse.buttons);
            taps[0] |= as_buttons(mouse.buttons);
        }
        self.latched = down;
        ram[reg::BUTTONS..][..PLAYERS].copy_from_slice(&down);

        let setting = |register: usize, usual| {
            2 * if ram[register] == 0 { usual } else { u32::from(ram[register]) }
        };
        let (delay, interval) = (setting(reg::REPEAT_DELAY, 15), setting(reg::REPEAT_INTERVAL, 4));
        let repeats = ram[reg::REPEAT_DELAY] != 255;
        for player in 0..PLAYERS {
            self.pressed[player] = 0;
            for (button, age) in self.ages[player].iter_mut().enumerate() {
                let before = if taps[player] >> button & 1 != 0 { 0 } else { *age };
                let is_down = down[player] >> button & 1 != 0;
                let is_repeat =
                    repeats && before >= delay && (before - delay) % interval < sixtieths;
                let can_repeat = 1 << button != button::PAUSE;
                *age = if is_down { before.saturating_add(sixtieths.max(1)) } else { 0 };
                self.pressed[player] |=
                    u8::from(is_down && (before == 0 || is_repeat && can_repeat)) << button;
            }
            self.wants_menu |= self.pressed[player] & button::PAUSE != 0;
        }
    }
}
