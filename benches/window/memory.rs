//! Resident memory with every editor used, and then over an hour of play.

use cartwright::console::{Input, Nobody, Options, TICKS_PER_SECOND};
use cartwright::play::Session;
use egui::{Key, Modifiers};

use crate::carts::{Size, cart, program};
use crate::frames::{Window, key};
use crate::running::EDITORS;

fn resident_mb() -> f64 {
    memory_stats::memory_stats().unwrap().physical_mem as f64 / 1e6
}

pub fn report() {
    let mut window = Window::open(cart(Size::Full).as_bytes());
    window.frame(vec![key(Key::R, Modifiers::COMMAND)]);
    for _ in EDITORS {
        window.settle();
        window.frame(vec![key(Key::ArrowRight, Modifiers::ALT)]);
    }
    println!("the window, with a game running: {:.1} MB", resident_mb());

    // The window's own game keeps real time, so the hour is played by a second one beside it.
    let mut session = Session::new(program(Size::Full), Options::default()).unwrap();
    for tick in 1..=3600 * TICKS_PER_SECOND {
        let buttons = [(tick / 40 * 37 % 64) as u8, 0, 0, 0, 0, 0, 0, 0];
        session.advance(|| Input { buttons, ..Input::default() }, &mut Nobody);
        if tick % TICKS_PER_SECOND == 0 {
            window.frame(Vec::new());
        }
        if tick % (600 * TICKS_PER_SECOND) == 0 {
            let (all, rewind) = (resident_mb(), session.timeline().bytes_held() as f64 / 1e6);
            let minutes = tick / 60 / TICKS_PER_SECOND;
            println!("after {minutes} minutes: {all:.1} MB, of which rewind {rewind:.1} MB");
        }
    }
}
