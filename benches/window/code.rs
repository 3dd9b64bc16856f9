//! One frame of the code editor.

use cartwright::cart::layout::CHAR_LIMIT;
use divan::Bencher;
use egui::{Event, Key, Modifiers};

use crate::frames::{Window, key};

const CODE: &str =
    "function move(p)\n if btn(0) then p.dx-=0.5 end\n print(\"x \"..p.x,2,2,7)\nend\n";
const SHAPES: [&str; 2] = ["many lines", "one line"];

/// On a cart at the character limit, with the caret at its end.
fn open(shape: &str) -> Window {
    let code = CODE.repeat(CHAR_LIMIT / CODE.len());
    let code = if shape == "one line" { code.replace('\n', " ") } else { code };
    let mut window =
        Window::open(format!("pico-8 cartridge\nversion 43\n__lua__\n{code}\n").as_bytes());
    window.frame(vec![key(Key::End, Modifiers::COMMAND)]);
    window.settle();
    window
}

#[divan::bench(args = SHAPES, sample_count = 400)]
fn repaint(bencher: Bencher, shape: &str) {
    let mut window = open(shape);
    bencher.bench_local(|| window.frame(Vec::new()));
}

#[divan::bench(args = SHAPES, sample_count = 400)]
fn keystroke(bencher: Bencher, shape: &str) {
    let mut window = open(shape);
    let mut keys =
        [Event::Text("x".into()), key(Key::Backspace, Modifiers::NONE)].into_iter().cycle();
    bencher.bench_local(|| window.frame(keys.next().into_iter().collect()));
}
