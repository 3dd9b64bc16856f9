//! What the page's script can call. It reads and writes our memory at the addresses given here.

// Only for `no_mangle`, which is how WebAssembly names an export.
#![allow(unsafe_code)]

use super::Player;
use crate::console::Mouse;
use std::cell::RefCell;

thread_local! {
    static PLAYER: RefCell<Player> = RefCell::default();
    /// A note on its way in or out.
    static NOTE: RefCell<Vec<u8>> = RefCell::default();
}

/// Makes the note this long, and says where it is.
#[unsafe(no_mangle)]
extern "C" fn note(length: usize) -> *mut u8 {
    NOTE.with_borrow_mut(|note| {
        note.resize(length, 0);
        note.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn send_note() {
    PLAYER.with_borrow_mut(|player| player.receive(&String::from_utf8_lossy(&NOTE.take())));
}

/// Its length, or 0 if there is none.
#[unsafe(no_mangle)]
extern "C" fn next_note() -> usize {
    NOTE.set(PLAYER.with_borrow_mut(Player::next_note).unwrap_or_default().into());
    NOTE.with_borrow(Vec::len)
}

#[unsafe(no_mangle)]
extern "C" fn start(seed: u32) {
    PLAYER.with_borrow_mut(|player| player.start(seed));
}

#[unsafe(no_mangle)]
extern "C" fn set_key(scancode: u8, is_held: u8) {
    PLAYER.with_borrow_mut(|player| player.input.keys.set(scancode, is_held != 0));
}

#[unsafe(no_mangle)]
extern "C" fn set_mouse(x: i16, y: i16, buttons: u8, wheel: i16, across: i16, down: i16) {
    let mouse = Mouse { x, y, buttons, wheel: [0, wheel], motion: [across, down] };
    PLAYER.with_borrow_mut(|player| player.input.mouse = mouse);
}

/// `buttons` has a byte for each player.
#[unsafe(no_mangle)]
extern "C" fn tick(buttons: u64, gamepads: u8) {
    PLAYER.with_borrow_mut(|player| {
        (player.input.buttons, player.input.gamepads) = (buttons.to_le_bytes(), gamepads);
        player.tick();
    });
}

#[unsafe(no_mangle)]
extern "C" fn rgba() -> *const [u8; 4] {
    PLAYER.with_borrow_mut(|player| player.rgba().as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn samples() -> *const i16 {
    PLAYER.with_borrow(|player| player.samples().as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn sample_count() -> usize {
    PLAYER.with_borrow(|player| player.samples().len())
}
