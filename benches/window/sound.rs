//! One frame of the whole window in the sound editors, with every slot full and a song playing.

use cartwright::cart::sound::{Note, ROWS};
use cartwright::cart::{self, Cart, Format, Original};
use cartwright::edit::sound::{patterns, sfx};
use divan::Bencher;
use egui::{Key, Modifiers};

use crate::frames::{Window, key};

fn full_cart() -> Vec<u8> {
    let mut cart = Cart::default();
    for slot in sfx::all() {
        let note = |row: u8| Note { pitch: (slot + row * 5) % 60, volume: 5, ..Note::default() };
        *sfx::bytes_mut(&mut cart.rom, slot) =
            sfx::compose(&Vec::from_iter((0..32).map(note)), 16, ROWS);
        for channel in 0..4 {
            patterns::set_channel(&mut cart.rom, slot, channel, Some((slot + channel as u8) % 64));
        }
    }
    cart::write(&cart, Format::Text, &Original::default()).unwrap()
}

/// Each frame transposes, so that there is an edit to hear.
#[divan::bench(args = ["music rows", "music roll", "sfx graph"], sample_count = 400, sample_size = 1)]
fn edit_while_playing(bencher: Bencher, view: &str) {
    let mut window = Window::open(&full_cart());
    let mut setup =
        vec![key(Key::ArrowRight, Modifiers::ALT); 3 + usize::from(view != "sfx graph")];
    setup.extend((view == "music roll").then(|| key(Key::Tab, Modifiers::NONE)));
    setup.push(key(Key::Space, Modifiers::NONE));
    for event in setup {
        window.frame(vec![event]);
        window.frame(Vec::new());
    }
    let mut keys = [Key::F2, Key::F1].into_iter().cycle().map(|it| key(it, Modifiers::COMMAND));
    bencher.bench_local(|| window.frame(keys.next().into_iter().collect()));
    assert_eq!(window.app.workspace().unwrap().undo_name(), Some("Transpose"));
}
