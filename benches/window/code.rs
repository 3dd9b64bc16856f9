//! One frame of the code editor.

use cartwright::cart::layout::{CHAR_LIMIT, VERSION};
use cartwright::lang::Source;
use cartwright::lang::analysis::Analysis;
use divan::Bencher;
use egui::{Event, Key, Modifiers};

use crate::frames::{Window, key};

const CODE: &str =
    "function move(p)\n if btn(❎) then p.dx-=0.5 end\n print(\"x \"..p.x,2,2,7)\nend\n";
const SHAPES: [&str; 4] = ["many lines", "one line", "many lines x10", "one line x10"];

/// On a cart at the character limit or ten times it, with the caret at its end.
fn open(shape: &str) -> Window {
    let code = CODE
        .repeat(CHAR_LIMIT / CODE.chars().count() * if shape.ends_with("x10") { 10 } else { 1 });
    let code = if shape.starts_with("one line") { code.replace('\n', " ") } else { code };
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
    // Within a call and a name, so that signature help and completion are at work.
    window.frame(vec![Event::Text(" spr(mo".into())]);
    let mut keys =
        [Event::Text("v".into()), key(Key::Backspace, Modifiers::NONE)].into_iter().cycle();
    bencher.bench_local(|| window.frame(keys.next().into_iter().collect()));
}

/// What another thread does after each pause in typing.
#[divan::bench(args = [1, 10], sample_count = 20)]
fn analysis(bencher: Bencher, times: usize) {
    let source = Source::standalone(&CODE.repeat(CHAR_LIMIT / CODE.chars().count() * times));
    bencher.bench(|| Analysis::of_cart(source.clone(), VERSION));
}
