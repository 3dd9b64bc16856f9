//! One frame of the whole window while a stroke is being drawn on a full map.

use cartwright::cart::{self, Cart, Format, Original};
use cartwright::edit::art::{Grid, Layer};
use divan::Bencher;
use egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2,
    vec2,
};

use crate::frames::{Window, key};

/// Notches of the wheel from the whole map: its smallest zoom, 1, 2, 8 and its largest.
const NOTCHES: [i8; 5] = [-8, 0, 1, 5, 11];
const MIDDLE: Pos2 = pos2(830.0, 510.0);
/// The first flag under "Tint the cells with flag", and the button for tile numbers.
const OVERLAYS: [Pos2; 2] = [pos2(463.0, 1001.0), pos2(1310.0, 58.0)];

fn full_cart() -> Vec<u8> {
    let mut cart = Cart::default();
    let (pixel, tile) = (
        |(x, y)| if y < 64 { (x * y % 16) as u8 } else { 0 },
        |(x, y)| (2 + (x + y * 7) % 126) as u8,
    );
    Layer::Sheet.write(&mut cart, &Grid::from_fn((128, 128), pixel));
    Layer::Map.write(&mut cart, &Grid::from_fn((128, 64), tile));
    cart.rom[cart::layout::FLAGS..][..256].fill(0xff);
    cart::write(&cart, Format::Text, &Original::default()).unwrap()
}

fn button(pos: Pos2, pressed: bool) -> Vec<Event> {
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    vec![Event::PointerMoved(pos), Event::PointerButton { pos, button, pressed, modifiers }]
}

fn paint(bencher: Bencher, notches: i8, clicks: &[Pos2]) {
    let mut window = Window::open(&full_cart());
    let (unit, phase, source) = (MouseWheelUnit::Line, TouchPhase::Move, MouseWheelSource::Wheel);
    let wheel = Event::MouseWheel {
        unit,
        delta: vec2(0.0, notches.into()),
        phase,
        source,
        modifiers: Modifiers::NONE,
    };
    let mut setup = vec![vec![key(Key::ArrowRight, Modifiers::ALT)]; 2];
    setup.extend(clicks.iter().flat_map(|&at| [button(at, true), button(at, false)]));
    setup.extend([
        vec![key(Key::Num0, Modifiers::NONE)],
        vec![Event::PointerMoved(MIDDLE)],
        vec![wheel],
    ]);
    for events in setup {
        window.frame(events);
        window.frame(Vec::new());
    }
    window.frame(button(MIDDLE, true));
    // A widening spiral, so that the stroke keeps meeting new cells.
    let mut path = (0..)
        .map(|step| MIDDLE + egui::Vec2::angled(step as f32 * 0.1) * (20.0 + step as f32 * 0.25));
    bencher
        .bench_local(|| window.frame(path.next().map(Event::PointerMoved).into_iter().collect()));
    assert_eq!(window.app.workspace().unwrap().undo_name(), Some("Pencil"));
}

#[divan::bench(args = NOTCHES, sample_count = 400, sample_size = 1)]
fn paint_map(bencher: Bencher, notches: i8) {
    paint(bencher, notches, &[]);
}

#[divan::bench(args = NOTCHES, sample_count = 400, sample_size = 1)]
fn paint_map_with_overlays(bencher: Bencher, notches: i8) {
    paint(bencher, notches, &OVERLAYS);
}
