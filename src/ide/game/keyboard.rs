//! Keys as the console's scancodes, which go by position, and as its characters.

use egui::Key::{self, *};

/// Runs of keys whose USB scancodes follow one another, each with its first code.
#[rustfmt::skip]
const SCANCODES: [(u8, &[Key]); 4] = [
    (4, &[
        A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
        Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0,
        Enter, Escape, Backspace, Tab, Space, Minus, Equals, OpenBracket, CloseBracket, Backslash,
    ]),
    (51, &[
        Semicolon, Quote, Backtick, Comma, Period, Slash, CapsLock,
        F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, PrintScreen, ScrollLock, Pause,
        Insert, Home, PageUp, Delete, End, PageDown, ArrowRight, ArrowLeft, ArrowDown, ArrowUp,
    ]),
    (100, &[IntlBackslash]),
    (224, &[ControlLeft, ShiftLeft, AltLeft, SuperLeft, ControlRight, ShiftRight, AltRight, SuperRight]),
];

pub fn scancode(key: Key) -> Option<u8> {
    SCANCODES
        .iter()
        .find_map(|(first, keys)| Some(first + keys.iter().position(|&it| it == key)? as u8))
}

/// The keys that type a control code, for which egui gives no text.
pub fn control_code(key: Key) -> Option<u8> {
    match key {
        Backspace => Some(8),
        Tab => Some(9),
        Enter => Some(13),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scancodes_are_usb_usages() {
        let keys = [A, Num0, Space, Backslash, Semicolon, F1, ArrowUp, ShiftRight];
        assert_eq!(keys.map(scancode), [4, 39, 44, 49, 51, 58, 82, 229].map(Some));
    }
}
