//! Keys as the settings file writes them, and which keys are the console's buttons.

use std::collections::BTreeMap;

use egui::Key::{self, *};
use egui::{KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};

/// `Ctrl` is Cmd on macOS, where `Control` is the key of that name.
const MODIFIERS: [(&str, Modifiers); 4] = [
    ("Ctrl", Modifiers::COMMAND),
    ("Control", Modifiers::CTRL),
    ("Alt", Modifiers::ALT),
    ("Shift", Modifiers::SHIFT),
];

/// For two players, in the order of `Button::ALL`.
const USUAL: [[&[Key]; 7]; 2] = [
    [&[ArrowLeft], &[ArrowRight], &[ArrowUp], &[ArrowDown], &[Z, C, N], &[X, V, M], &[Enter, P]],
    [&[S], &[F], &[E], &[D], &[ShiftLeft], &[Tab, W, Q, A], &[]],
];

/// A key with what is held with it, as in `Ctrl+Shift+S`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Chord(pub KeyboardShortcut);

impl Chord {
    pub fn bare(key: Key) -> Chord {
        Chord(KeyboardShortcut::new(Modifiers::NONE, key))
    }

    /// As a key event gives it, where Ctrl counts twice.
    pub fn pressed(key: Key, held: Modifiers) -> Chord {
        let ctrl = held.ctrl && (held.mac_cmd || !held.command);
        Chord(KeyboardShortcut::new(Modifiers { ctrl, mac_cmd: false, ..held }, key))
    }
}

impl TryFrom<String> for Chord {
    type Error = String;

    fn try_from(text: String) -> Result<Chord, String> {
        let unknown = |word: &str| {
            format!(
                "\"{word}\" in \"{text}\" is no key; write keys as in \"Ctrl+Shift+F5\" or \"Left\""
            )
        };
        let mut words = text.split('+').map(str::trim);
        let name = words.next_back().unwrap_or_default();
        let in_any_case =
            || Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name));
        let key = Key::from_name(name).or_else(in_any_case).ok_or_else(|| unknown(name))?;
        let held = words.try_fold(Modifiers::NONE, |held, word| {
            let known = MODIFIERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
            known.map(|(_, modifier)| held | *modifier).ok_or_else(|| unknown(word))
        })?;
        Ok(Chord(KeyboardShortcut::new(held, key)))
    }
}

impl From<Chord> for String {
    fn from(Chord(KeyboardShortcut { modifiers, logical_key }): Chord) -> String {
        let held = MODIFIERS.iter().filter(|(_, modifier)| modifiers | *modifier == modifiers);
        held.map(|(name, _)| *name).chain([logical_key.name()]).collect::<Vec<_>>().join("+")
    }
}

/// In the order of the console's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    Left,
    Right,
    Up,
    Down,
    O,
    X,
    Pause,
}

impl Button {
    pub const ALL: [Button; 7] = [
        Button::Left,
        Button::Right,
        Button::Up,
        Button::Down,
        Button::O,
        Button::X,
        Button::Pause,
    ];

    pub fn name(self) -> String {
        match self {
            Button::O | Button::X => format!("{self:?} button"),
            Button::Pause => "Pause menu".into(),
            _ => format!("{self:?}"),
        }
    }
}

pub type PlayerKeys = BTreeMap<Button, Vec<Chord>>;

/// The keys of each button of the two keyboard players. They go by position, whatever the layout.
#[derive(Clone, Debug)]
pub struct KeyMap([[Vec<Key>; 7]; 2]);

impl Default for KeyMap {
    fn default() -> KeyMap {
        KeyMap(USUAL.map(|player| player.map(Vec::from)))
    }
}

impl KeyMap {
    /// A key that has been chosen for one button is no longer another's usual key.
    pub(super) fn with(chosen: [&PlayerKeys; 2]) -> KeyMap {
        let keys = |chords: &Vec<Chord>| {
            chords.iter().map(|chord| chord.0.logical_key).collect::<Vec<_>>()
        };
        let taken: Vec<Key> =
            chosen.iter().flat_map(|player| player.values()).flat_map(keys).collect();
        KeyMap([0, 1].map(|player| {
            Button::ALL.map(|button| {
                let usual = USUAL[player][button as usize]
                    .iter()
                    .copied()
                    .filter(|key| !taken.contains(key));
                chosen[player].get(&button).map_or_else(|| usual.collect(), keys)
            })
        }))
    }

    pub fn keys(&self, player: usize, button: Button) -> &[Key] {
        &self.0[player][button as usize]
    }

    /// Each player's button bits.
    pub fn buttons(&self, held: &[Key]) -> [u8; 2] {
        self.0.each_ref().map(|player| {
            let down =
                (0..player.len()).filter(|&bit| player[bit].iter().any(|key| held.contains(key)));
            down.map(|bit| 1 << bit).sum()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_read_as_it_is_written() {
        for &key in Key::ALL {
            let chord = Chord(KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key));
            assert_eq!(Chord::try_from(String::from(chord)), Ok(chord));
        }
        assert_eq!(
            Chord::try_from("ctrl + pageup".to_owned()).map(String::from).unwrap(),
            "Ctrl+PageUp"
        );
    }
}
