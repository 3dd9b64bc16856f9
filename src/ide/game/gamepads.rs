//! Gamepads as the console's players. Each takes the first free place, and keeps it until unplugged.

use gilrs::{Axis, Button, Gamepad, GamepadId, Gilrs};

/// How far a stick must be pushed to count.
const DEAD_ZONE: f32 = 0.5;
const PLAYERS: usize = 8;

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

pub struct Gamepads {
    gilrs: Gilrs,
    seats: [Option<GamepadId>; PLAYERS],
}

impl Gamepads {
    pub fn open() -> Option<Gamepads> {
        Some(Gamepads { gilrs: Gilrs::new().ok()?, seats: [None; PLAYERS] })
    }

    /// Takes in what the pads have done, and says which have just been plugged in.
    pub fn poll(&mut self) -> Vec<String> {
        while self.gilrs.next_event().is_some() {}
        let connected: Vec<GamepadId> = self.gilrs.gamepads().map(|(id, _)| id).collect();
        let newcomers = seat(&mut self.seats, &connected).into_iter();
        newcomers
            .map(|(player, id)| {
                format!("{} is player {}.", self.gilrs.gamepad(id).name(), player + 1)
            })
            .collect()
    }

    /// Each player's button bits, if that player has a pad.
    pub fn held(&self) -> impl Iterator<Item = Option<u8>> {
        self.seats.iter().map(|seat| seat.map(|id| buttons(&self.gilrs.gamepad(id))))
    }
}

/// Returns the newcomers, each with its place.
fn seat<Id: Copy + PartialEq>(seats: &mut [Option<Id>], connected: &[Id]) -> Vec<(usize, Id)> {
    seats.iter_mut().for_each(|seat| *seat = seat.filter(|id| connected.contains(id)));
    let waiting = connected.iter().copied().filter(|&id| !seats.contains(&Some(id)));
    let newcomers: Vec<_> =
        (0..seats.len()).filter(|&player| seats[player].is_none()).zip(waiting).collect();
    newcomers.iter().for_each(|&(player, id)| seats[player] = Some(id));
    newcomers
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unplugging_one_pad_moves_no_other_player() {
        let mut seats = [None; 3];
        assert_eq!(seat(&mut seats, &['a', 'b']), [(0, 'a'), (1, 'b')]);
        assert_eq!(seat(&mut seats, &['b']), []);
        assert_eq!(seat(&mut seats, &['b', 'c']), [(0, 'c')]);
        assert_eq!(seats, [Some('c'), Some('b'), None]);
    }
}
