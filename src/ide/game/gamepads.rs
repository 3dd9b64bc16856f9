//! Gamepads as the console's players, in the order that they were plugged in.

use gilrs::{Axis, Button, Gamepad, Gilrs};

/// How far a stick must be pushed to count.
const DEAD_ZONE: f32 = 0.5;

/// The buttons that stand for each of the console's: left, right, up, down, O, X and pause.
const BUTTONS: [&[Button]; 7] = [
    &[Button::DPadLeft],
    &[Button::DPadRight],
    &[Button::DPadUp],
    &[Button::DPadDown],
    &[Button::South, Button::North],
    &[Button::East, Button::West],
    &[Button::Start],
];

pub struct Gamepads(Gilrs);

impl Gamepads {
    pub fn open() -> Option<Gamepads> {
        Gilrs::new().ok().map(Gamepads)
    }

    /// Each connected pad's button bits. Reading the events is also what finds new pads.
    pub fn poll(&mut self) -> impl Iterator<Item = u8> {
        while self.0.next_event().is_some() {}
        self.0.gamepads().map(|(_, pad)| buttons(&pad))
    }
}

fn buttons(pad: &Gamepad) -> u8 {
    let (x, y) = (pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY));
    let stick = [-x, x, y, -y];
    let is_held = |bit: usize| {
        stick.get(bit).is_some_and(|&push| push > DEAD_ZONE)
            || BUTTONS[bit].iter().any(|&button| pad.is_pressed(button))
    };
    (0..BUTTONS.len()).filter(|&bit| is_held(bit)).map(|bit| 1 << bit).sum()
}
