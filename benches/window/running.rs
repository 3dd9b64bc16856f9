//! Opening a cart, starting its game, and the editors while it runs.

use std::time::Duration;

use divan::Bencher;
use egui::{Key, Modifiers};

use crate::carts::{SIZES, Size, cart, with_code};
use crate::frames::{Window, folder_with, key};

pub const EDITORS: [&str; 5] = ["code", "sprites", "map", "sfx", "music"];

/// The game copies `mark` when it has drawn its first frame.
fn marked(size: Size, mark: &str) -> String {
    let code =
        format!("local draw=_draw function _draw() draw() printh('{mark}','@clip') _draw=draw end");
    with_code(&cart(size), &code)
}

#[divan::bench(args = SIZES, sample_count = 20, sample_size = 1)]
fn start_to_first_frame(bencher: Bencher, size: Size) {
    bencher.with_inputs(|| folder_with(cart(size).as_bytes(), "")).bench_local_values(|folder| {
        let mut window = Window::open_in(folder);
        window.frame(Vec::new());
        assert!(window.app.workspace().is_some());
        window
    });
}

#[divan::bench(args = SIZES, sample_count = 50, sample_size = 1)]
fn ctrl_r_to_first_game_frame(bencher: Bencher, size: Size) {
    let mut window = Window::open(marked(size, "drawn").as_bytes());
    window.settle();
    bencher.bench_local(|| {
        if window.frame(vec![key(Key::R, Modifiers::COMMAND)]).is_none() {
            window.wait_for("drawn");
        }
    });
}

#[divan::bench(args = SIZES, sample_count = 50, sample_size = 1)]
fn outside_save_to_first_game_frame(bencher: Bencher, size: Size) {
    let mut window = Window::open_in(folder_with(cart(size).as_bytes(), "run_on_change = true"));
    window.settle();
    let marks = &mut (0..).map(|count| format!("run {count}"));
    let version = || marks.next().map(|mark| (marked(size, &mark), mark)).unwrap();
    bencher.with_inputs(version).bench_local_values(|(cart, mark)| {
        let next = window.path.with_file_name("next");
        std::fs::write(&next, cart).unwrap();
        std::fs::rename(next, &window.path).unwrap();
        window.wait_for(&mark);
    });
}

fn beside_the_game(bencher: Bencher, size: Size, editor: &str) {
    let mut window = Window::open(marked(size, "drawn").as_bytes());
    for _ in EDITORS.iter().take_while(|&&name| name != editor) {
        window.frame(vec![key(Key::ArrowRight, Modifiers::ALT)]);
    }
    window.settle();
    window.frame(vec![key(Key::R, Modifiers::COMMAND)]);
    window.wait_for("drawn");
    // Each frame has a new picture of the game to show.
    let pause = || std::thread::sleep(Duration::from_millis(17));
    bencher.with_inputs(pause).bench_local_values(|()| window.frame(Vec::new()));
}

#[divan::bench(args = EDITORS, sample_count = 200, sample_size = 1)]
fn frame_beside_a_full_game(bencher: Bencher, editor: &str) {
    beside_the_game(bencher, Size::Full, editor);
}

#[divan::bench(args = EDITORS, sample_count = 200, sample_size = 1)]
fn frame_beside_a_tenfold_game(bencher: Bencher, editor: &str) {
    beside_the_game(bencher, Size::Tenfold, editor);
}
