use super::player::Player;
use super::tone::{Tone, step_of};
use super::*;
use crate::cart::layout::MUSIC;
use crate::cart::sound::{Note, Sfx};
use crate::cart::{Cart, Jingle, Rom};

const SQUARE: Note = Note { pitch: 33, waveform: 3, volume: 7, effect: 0, custom: false };

/// `settings` are the filters, speed, loop start and loop end.
fn store(rom: &mut Rom, number: u8, settings: [u8; 4], notes: &[Note]) {
    let bytes: Vec<u8> = notes.iter().flat_map(|note| note.to_bytes()).collect();
    rom[Sfx::address(number)..][..bytes.len()].copy_from_slice(&bytes);
    rom[Sfx::address(number) + 64..][..4].copy_from_slice(&settings);
}

/// Sfx 8 holds the notes.
fn rom_with(settings: [u8; 4], notes: &[Note]) -> Box<Rom> {
    let mut rom = Cart::default().rom;
    store(&mut rom, 8, settings, notes);
    rom
}

fn run(synth: &mut Synth, rom: &Rom, effects: [u8; 4], ticks: usize) -> Vec<i16> {
    let mut samples = vec![0; ticks * TICK];
    synth.render(rom, effects, &mut samples);
    samples
}

fn play(rom: &Rom, effects: [u8; 4], ticks: usize) -> Vec<i16> {
    let mut synth = Synth::default();
    synth.sfx(rom, 8, 0, 0, 0);
    run(&mut synth, rom, effects, ticks)
}

fn tones<T>(rom: &Rom, ticks: usize, part: impl Fn(Tone) -> T) -> Vec<T> {
    let mut player = Player::new(rom, 8, 0, None);
    (0..ticks).map(|_| part(player.tick(rom, 0))).collect()
}

fn peak(samples: &[i16]) -> i32 {
    samples.iter().map(|&sample| i32::from(sample).abs()).max().unwrap()
}

#[test]
fn the_tuning_is_pico8s() {
    assert_eq!(
        [0, 12, 24, 33, 36, 48, 63].map(|pitch| step_of(pitch << 16)),
        [194, 388, 777, 1307, 1554, 3108, 7392]
    );
}

#[test]
fn a_note_fades_in_from_silence() {
    let rom = rom_with([0, 16, 0, 0], &[Note { waveform: 0, ..SQUARE }]);
    assert_eq!(play(&rom, [0; 4], 1)[..6], [0, -231, -423, -575, -686, -757]);
}

#[test]
fn each_waveform_has_its_peak() {
    for (waveform, expected) in
        [(0, 16128), (1, 16125), (2, 10752), (3, 8062), (4, 8062), (5, 10752), (7, 16128)]
    {
        let found =
            peak(&play(&rom_with([0, 255, 0, 0], &[Note { waveform, ..SQUARE }]), [0; 4], 255));
        assert!(
            (expected - 150..=expected).contains(&found),
            "waveform {waveform} peaks at {found}"
        );
    }
}

#[test]
fn effects_shape_each_tick() {
    let with = |effect| {
        rom_with(
            [0, 4, 0, 0],
            &[Note { effect, ..SQUARE }, Note { pitch: 37, volume: 3, effect, ..SQUARE }],
        )
    };
    assert_eq!(tones(&with(1), 8, |tone| tone.pitch), [24, 26, 28, 30, 33, 34, 35, 36]);
    assert_eq!(tones(&with(1), 8, |tone| tone.amplitude)[3..], [1792, 1792, 1536, 1280, 1024]);
    assert_eq!(tones(&with(2), 4, |tone| tone.step), [1307, 1307, 1317, 1317]);
    assert_eq!(tones(&with(3), 4, |tone| tone.step), [1307, 980, 653, 326]);
    assert_eq!(tones(&with(4), 4, |tone| tone.amplitude), [0, 448, 896, 1344]);
    assert_eq!(tones(&with(5), 4, |tone| tone.amplitude), [1792, 1344, 896, 448]);
    assert_eq!(tones(&with(6), 6, |tone| tone.pitch), [33, 33, 37, 37, 0, 0]);
    assert_eq!(tones(&with(7), 6, |tone| tone.pitch), [33, 33, 33, 33, 37, 37]);
}

#[test]
fn an_instrument_restarts_on_a_new_pitch_unless_told_otherwise() {
    let note = |pitch, effect| Note { pitch, effect, waveform: 1, custom: true, ..SQUARE };
    let mut rom =
        rom_with([0, 2, 0, 0], &[note(30, 0), note(30, 0), note(40, 0), note(40, 3), note(50, 3)]);
    store(&mut rom, 1, [0, 1, 0, 0], &[24, 25, 26, 27].map(|pitch| Note { pitch, ..SQUARE }));
    assert_eq!(tones(&rom, 10, |tone| tone.pitch), [30, 31, 32, 33, 40, 41, 40, 41, 52, 53]);
}

#[test]
fn a_drawn_waveform_plays_its_samples() {
    let mut rom = rom_with([0, 16, 0, 0], &[Note { waveform: 2, custom: true, ..SQUARE }]);
    store(&mut rom, 2, [0, 17, 0x80, 0], &[Note::from_bytes([16, 16]); 32]);
    assert_eq!(tones(&rom, 1, |tone| tone.pitch), [21]);
    assert_eq!(play(&rom, [0; 4], 1)[100], 16 * 128 * 3 / 2 * 7 / 8);
}

#[test]
fn phases_outlast_an_sfx_but_not_a_silent_note() {
    let starts_afresh = |notes: &[Note]| {
        let (rom, mut synth) = (rom_with([0, 1, 0, 0], notes), Synth::default());
        let mut once = || {
            synth.sfx(&*rom, 8, 0, 0, 0);
            run(&mut synth, &rom, [0; 4], 9)
        };
        once() == once()
    };
    assert!(!starts_afresh(&[SQUARE]));
    assert!(starts_afresh(&[Note::default(), SQUARE]));
}

#[test]
fn dampen_rounds_off_an_edge() {
    let low = Note { pitch: 0, ..SQUARE };
    let [plain, damped] =
        [0, 72].map(|filters| play(&rom_with([filters, 16, 0, 0], &[low]), [0; 4], 1));
    let edge = plain.iter().position(|&sample| sample > 0).unwrap();
    assert_eq!(damped[edge - 1..edge + 3], [-8061, 0, 4031, 6046]);
    assert_eq!(play(&rom_with([0, 16, 0, 0], &[low]), [0, 0, 0, 0x10], 1), damped);
}

#[test]
fn reverb_repeats_at_half_strength() {
    for (filters, delay) in [(24, 2 * TICK), (48, 4 * TICK)] {
        let samples = play(&rom_with([filters, 1, 0, 32], &[SQUARE]), [0; 4], 6);
        assert!((0..TICK).all(|at| samples[at + delay] == samples[at] / 2));
    }
}

#[test]
fn registers_slow_and_distort_a_channel() {
    let rom = rom_with([0, 16, 0, 0], &[SQUARE]);
    let plain = play(&rom, [0; 4], 2);
    let doubled: Vec<_> = plain.iter().flat_map(|&sample| [sample; 2]).collect();
    assert_eq!(play(&rom, [1, 0, 0, 0], 4), doubled);
    assert_eq!(peak(&play(&rom, [0, 0, 1, 0], 2)), 4096);
    assert_eq!(play(&rom, [0xee; 4], 2), plain);
}

#[test]
fn loud_sums_are_limited() {
    let mut rom = Cart::default().rom;
    let mut synth = Synth::default();
    for number in 8..12 {
        store(&mut rom, number, [0, 16, 0, 0], &[SQUARE]);
        synth.sfx(&*rom, number.into(), -1, 0, 0);
    }
    let once = 24576 + (4 * 8062 - 24576) / 5;
    assert_eq!(peak(&run(&mut synth, &rom, [0; 4], 2)), 24576 + (once - 24576) / 5);
}

#[test]
fn an_sfx_frees_its_channel_when_it_is_over() {
    let ticks_busy = |settings, length, release| {
        let (rom, mut synth) = (rom_with(settings, &[SQUARE; 5]), Synth::default());
        synth.sfx(&*rom, 8, 0, 0, length);
        if release {
            synth.sfx(&*rom, -2, -1, 0, 0);
        }
        (1..99).find(|_| {
            !run(&mut synth, &rom, [0; 4], 1).is_empty() && synth.stat(&*rom, 46) == Some(-1)
        })
    };
    assert_eq!(ticks_busy([0, 2, 0, 0], 0, false), Some(10));
    assert_eq!(ticks_busy([0, 2, 3, 0], 0, false), Some(6));
    assert_eq!(ticks_busy([0, 2, 0, 2], 0, false), None);
    assert_eq!(ticks_busy([0, 2, 0, 2], 7, false), Some(14));
    assert_eq!(ticks_busy([0, 2, 0, 2], 0, true), Some(10));
}

/// Three patterns of 4 ticks on channels 0 and 1; the last loops back to the second.
fn song() -> Box<Rom> {
    let mut rom = rom_with([0, 1, 4, 0], &[SQUARE; 4]);
    rom[MUSIC..][..12]
        .copy_from_slice(&[8, 9, 0x40, 0x40, 0x88, 9, 0x40, 0x40, 8, 0x89, 0x40, 0x40]);
    rom
}

#[test]
fn music_follows_its_flags() {
    let (rom, mut synth) = (song(), Synth::default());
    synth.music(&*rom, 0, 0, 0);
    run(&mut synth, &rom, [0; 4], 13);
    assert_eq!(
        [46, 48, 50, 54, 55, 56].map(|id| synth.stat(&*rom, id).unwrap()),
        [8, -1, 1, 1, 3, 1]
    );
    assert_eq!([0, 2, 3, 64].map(|first| song_ticks(&*rom, first)), [12, 8, 0, 0]);
}

#[test]
fn music_fades_in_and_out() {
    let (rom, mut synth) = (song(), Synth::default());
    synth.music(&*rom, 0, 1000, 0);
    assert_eq!(peak(&run(&mut synth, &rom, [0; 4], 61)), 8062 / 2);
    synth.music(&*rom, -1, 100, 0);
    run(&mut synth, &rom, [0; 4], 11);
    assert!(synth.song_position().is_some());
    run(&mut synth, &rom, [0; 4], 1);
    assert_eq!(synth.song_position(), None);
}

#[test]
fn sfx_take_the_least_missed_channel() {
    let (rom, mut synth) = (song(), Synth::default());
    synth.music(&*rom, 0, 0, 0b0001);
    let chosen = [10, 8, 11, 12, 13].map(|number| synth.sfx(&*rom, number, -1, 0, 0).unwrap());
    assert_eq!(chosen, [2, 3, 1, 3, 3]);
    synth.music(&*rom, 0, 0, 0b1111);
    assert_eq!(synth.sfx(&*rom, 14, -1, 0, 0), None);
}

#[test]
fn jingles_take_idle_slots() {
    let (mut rom, mut synth) = (Cart::default().rom, Synth::default());
    synth.jingle(&mut *rom, &Jingle::parse(b"c2"));
    synth.jingle(&mut *rom, &Jingle::parse(b"d2"));
    assert_eq!((synth.stat(&*rom, 17), Sfx::at(&*rom, 61).note(0).pitch), (Some(61), 26));
}

#[test]
fn pcm_plays_at_a_quarter_rate() {
    let (mut synth, mut samples) = (Synth::default(), [0; 6]);
    assert_eq!(synth.queue_pcm(&[144; 3000]), 2048);
    synth.render(&[], [0; 4], &mut samples);
    assert_eq!((&samples[..2], synth.stat(&[], 108)), (&[1024, 1792][..], Some(2047)));
}

#[test]
fn any_data_renders_the_same_in_any_portions() {
    let mut seed = 5u32;
    let mut byte = move || {
        seed = seed.wrapping_mul(1664525).wrapping_add(1013904223);
        (seed >> 24) as u8
    };
    for _ in 0..100 {
        let mut rom: Rom = std::array::from_fn(|_| byte());
        (0..64).for_each(|number| rom[Sfx::address(number) + Sfx::SPEED] %= 4);
        let (mut whole, effects) = (Synth::default(), [byte(), byte(), byte(), byte()]);
        whole.music(&rom, (byte() % 64).into(), byte().into(), 0);
        whole.sfx(&rom, (byte() % 64).into(), -1, (byte() % 8).into(), 0);
        let (mut pieces, mut samples) = (whole.clone(), vec![0; 24 * TICK]);
        samples.chunks_mut(367).for_each(|piece| pieces.render(&rom, effects, piece));
        assert_eq!(run(&mut whole, &rom, effects, 24), samples);
    }
}
