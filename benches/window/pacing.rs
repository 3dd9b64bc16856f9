//! A 60 fps game's rate when the window is painted as displays of several rates would have it.

use std::time::{Duration, Instant};

use egui::{Key, Modifiers};

use crate::carts::{Size, cart, with_code};
use crate::frames::{Window, key};

const SECONDS: u32 = 10;
const COUNTER: &str = "local draw,n=_draw,0 function _draw() draw() n+=1 printh(n,'@clip') end";

pub fn report() {
    for hertz in [60, 75, 144] {
        let mut window = Window::open(with_code(&cart(Size::Full), COUNTER).as_bytes());
        window.frame(vec![key(Key::R, Modifiers::COMMAND)]);
        window.settle();
        let began = Instant::now();
        let refreshes = (0..=SECONDS * hertz).filter_map(|refresh| {
            let due = Duration::from_secs(refresh.into()) / hertz;
            std::thread::sleep(due.saturating_sub(began.elapsed()));
            window.frame(Vec::new())?.parse::<u32>().ok()
        });
        let seen: Vec<u32> = refreshes.collect();
        let (made, shown) = (seen[seen.len() - 1] - seen[0], seen.len() - 1);
        println!("{hertz} Hz: in {SECONDS} s the game made {made} frames, and {shown} were shown");
    }
}
