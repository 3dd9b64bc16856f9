//! Writing one sfx, and the words for what is in it.

use crate::cart::layout::SFX_SIZE;
use crate::cart::sound::{Filters, Note, ROWS, SFX_COUNT, Sfx};
use crate::cart::{Cart, Rom};
use crate::edit::meta::{self, Entry};
use crate::synth::TICKS_A_SECOND;

pub type Bytes = [u8; SFX_SIZE];
pub type Notes = [Note; ROWS];

pub const HIGHEST_PITCH: u8 = 63;
/// Sfx below this number can be instruments.
pub const INSTRUMENTS: u8 = 8;
pub const USUAL_SPEED: u8 = 16;
pub const WAVEFORMS: [&str; 8] =
    ["Triangle", "Tilted saw", "Saw", "Square", "Pulse", "Organ", "Noise", "Phaser"];
pub const EFFECTS: [&str; 8] = [
    "No effect",
    "Slide",
    "Vibrato",
    "Drop",
    "Fade in",
    "Fade out",
    "Fast arpeggio",
    "Slow arpeggio",
];

pub mod wave {
    pub const TRIANGLE: u8 = 0;
    pub const TILTED_SAW: u8 = 1;
    pub const SAW: u8 = 2;
    pub const SQUARE: u8 = 3;
    pub const PULSE: u8 = 4;
    pub const ORGAN: u8 = 5;
    pub const NOISE: u8 = 6;
    pub const PHASER: u8 = 7;
}

pub fn all() -> std::ops::Range<u8> {
    0..SFX_COUNT as u8
}

pub fn bytes_mut(rom: &mut Rom, number: u8) -> &mut Bytes {
    rom[Sfx::address(number)..].first_chunk_mut().expect("every sfx is within the ROM")
}

pub fn notes(rom: &Rom, number: u8) -> Notes {
    std::array::from_fn(|row| Sfx::at(rom, number).note(row))
}

pub fn change_notes(rom: &mut Rom, number: u8, change: impl FnOnce(&mut Notes)) {
    let mut rows = notes(rom, number);
    change(&mut rows);
    write_notes(bytes_mut(rom, number), &rows);
}

fn write_notes(bytes: &mut Bytes, notes: &[Note]) {
    let pairs = bytes[..2 * ROWS].as_chunks_mut().0;
    pairs.iter_mut().zip(notes).for_each(|(pair, note)| *pair = note.to_bytes());
}

/// An sfx that lasts `rows` rows and does not loop.
pub fn compose(notes: &[Note], speed: u8, rows: usize) -> Bytes {
    let mut bytes = [0; SFX_SIZE];
    write_notes(&mut bytes, notes);
    (bytes[Sfx::SPEED], bytes[Sfx::LOOP_START]) = (speed, (rows % ROWS) as u8);
    bytes
}

pub fn clear(cart: &mut Cart, number: u8) {
    *bytes_mut(&mut cart.rom, number) = compose(&[], USUAL_SPEED, ROWS);
    Names::set(cart, number, "");
}

pub fn set_filters(bytes: &mut Bytes, filters: Filters) {
    let Filters { noiz, buzz, detune, reverb, dampen } = filters;
    let switches = bytes[Sfx::FILTERS] & 1 | u8::from(noiz) << 1 | u8::from(buzz) << 2;
    bytes[Sfx::FILTERS] = switches + 8 * detune + 24 * reverb + 72 * dampen;
}

/// Whether its bytes are one cycle of a wave, and not notes.
pub fn is_drawn(rom: &Rom, number: u8) -> bool {
    number < INSTRUMENTS && Sfx::at(rom, number).is_waveform()
}

pub fn is_blank(rom: &Rom, number: u8) -> bool {
    Sfx::at(rom, number).is_silent() && !is_drawn(rom, number)
}

/// Whether two sound the same. One bit only chooses PICO-8's view.
pub fn is_same(a: &Bytes, b: &Bytes) -> bool {
    (0..SFX_SIZE).all(|at| (a[at] ^ b[at]) >> u8::from(at == Sfx::FILTERS) == 0)
}

/// The sfx that its notes use as instruments.
pub fn instruments(bytes: &Bytes) -> impl Iterator<Item = u8> {
    let sfx = Sfx(bytes);
    let notes = (0..ROWS).map(move |row| sfx.note(row)).filter(move |_| !sfx.is_waveform());
    notes.filter(|note| note.custom && note.volume > 0).map(|note| note.waveform)
}

pub fn is_black_key(pitch: u8) -> bool {
    matches!(pitch % 12, 1 | 3 | 6 | 8 | 10)
}

pub fn letter(pitch: u8) -> &'static str {
    ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"][usize::from(pitch % 12)]
}

pub fn pitch_name(pitch: u8) -> String {
    format!("{}{}", letter(pitch), pitch / 12)
}

pub fn beats_a_minute(speed: u8, rows_a_beat: u32) -> f64 {
    60.0 * TICKS_A_SECOND / f64::from(u32::from(speed.max(1)) * rows_a_beat)
}

#[derive(PartialEq)]
struct Name(u8, String);

impl Entry for Name {
    const KIND: &'static str = "sfx";

    fn from_words(words: &[String]) -> Option<Name> {
        let [number, name, ..] = words else { return None };
        Some(Name(number.parse().ok().filter(|it| all().contains(it))?, name.clone()))
    }

    fn words(&self) -> Vec<String> {
        vec![self.0.to_string(), self.1.clone()]
    }
}

/// What the user calls each sfx. An unnamed one's is empty.
pub struct Names([String; SFX_COUNT]);

impl Names {
    pub fn of(cart: &Cart) -> Names {
        let mut names = [const { String::new() }; SFX_COUNT];
        meta::all(cart).into_iter().for_each(|Name(at, name)| names[usize::from(at)] = name);
        Names(names)
    }

    pub fn get(&self, number: u8) -> &str {
        &self.0[usize::from(number)]
    }

    /// `Sfx 3` or `Sfx 3, jump`.
    pub fn title(&self, number: u8) -> String {
        match self.get(number) {
            "" => format!("Sfx {number}"),
            name => format!("Sfx {number}, {name}"),
        }
    }

    pub fn set(cart: &mut Cart, number: u8, name: &str) {
        meta::update(cart, |names: &mut Vec<Name>| {
            names.retain(|it| it.0 != number);
            names.extend((!name.is_empty()).then(|| Name(number, name.into())));
            names.sort_by_key(|it| it.0);
        });
    }
}
