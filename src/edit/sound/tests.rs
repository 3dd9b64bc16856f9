use super::block::{self, Field};
use super::patterns::{self, Flag};
use super::*;
use crate::cart::sound::{Note, Pattern, ROWS, Sfx, effect};
use crate::cart::{Cart, Rom};
use crate::lang::Source;

fn note(pitch: u8) -> Note {
    Note { pitch, volume: 5, ..Note::default() }
}

fn put(rom: &mut Rom, slot: u8, notes: &[Note]) {
    *sfx::bytes_mut(rom, slot) = sfx::compose(notes, 8, ROWS);
}

fn calls(code: &str) -> Calls {
    Calls::of(&Source::standalone(code))
}

/// Each pattern plays the sfx of that number; `None` leaves it empty.
fn with_patterns(slots: &[Option<u8>]) -> Cart {
    let mut cart = Cart::default();
    (0..).zip(slots).for_each(|(at, &slot)| patterns::set_channel(&mut cart.rom, at, 0, slot));
    cart
}

fn order(rom: &Rom, count: u8) -> Vec<Option<u8>> {
    (0..count).map(|it| Pattern::at(rom, it).channels()[0]).collect()
}

#[test]
fn code_names_slots_by_number_choice_and_string_or_may_name_any() {
    let named = |code| Vec::from_iter(calls(code).0.iter().map(|call| call.number));
    assert_eq!(named("sfx(3,1) sfx'4' sfx(-1) a.sfx(9) -- sfx(8)"), [Some(3), Some(4)]);
    assert_eq!(named("sfx(won and 5 or 2) ?\"\\a12\""), [Some(5), Some(2), Some(12)]);
    for unsure in ["sfx(n)", "sfx(4+rnd(2))", "sfx(n or 3)", "play=sfx", "poke(0x3244,1)"] {
        assert_eq!(named(unsure), [None], "{unsure}");
    }
}

#[test]
fn a_silent_slot_is_not_free_if_anything_counts_on_it() {
    let mut cart = with_patterns(&[Some(8)]);
    put(&mut cart.rom, 9, &[Note { waveform: 2, custom: true, ..note(1) }]);
    Names::set(&mut cart, 11, "later");
    let free = free_slots(&cart, &calls("sfx(10)"));
    assert_eq!(number_list(free.clone()), "0-1, 3-7, 12-63");
    assert_eq!(free[0], 12);
}

#[test]
fn a_song_moves_to_another_cart_with_its_instrument_and_sounds_the_same() {
    let mut from = with_patterns(&[Some(9), Some(10), Some(9)]);
    put(&mut from.rom, 1, &[note(24), note(36)]);
    put(&mut from.rom, 9, &[Note { waveform: 1, custom: true, ..note(30) }]);
    put(&mut from.rom, 10, &[note(12)]);
    patterns::set_flag(&mut from.rom, 2, Flag::LoopBack, true);
    let mut to = with_patterns(&[Some(9)]);
    [0, 1, 9].into_iter().for_each(|slot| put(&mut to.rom, slot, &[note(slot + 50)]));
    let (before, free) = (to.clone(), free_slots(&to, &Calls::default()));

    let text = Bundle::of_patterns(&from.rom, 0..3).to_text();
    let bundle = Bundle::from_text(&format!(" {}\r\n", text.to_uppercase())).unwrap();
    assert_eq!(
        bundle.add_song(&mut to.rom, &[8, 10]),
        Err(NoRoom::Instruments { needed: 1, free: 0 })
    );
    assert_eq!(to, before);
    assert_eq!(bundle.add_song(&mut to.rom, &free), Ok(2));
    let heard = |rom: &Rom, pattern: u8| {
        let (mut synth, mut samples) = (crate::synth::Synth::default(), vec![0; 200_000]);
        synth.music(rom, pattern.into(), 0, 0);
        synth.render(rom, [0; 4], &mut samples);
        samples
    };
    assert!(heard(&to.rom, 2) == heard(&from.rom, 0));
    assert!(heard(&to.rom, 0) == heard(&before.rom, 0));
    // A second copy needs no more sfx.
    assert_eq!(bundle.add_song(&mut to.rom, &[]), Ok(5));
}

#[test]
fn clipboard_text_has_pico_8s_layout_and_a_cut_one_is_refused() {
    let mut cart = with_patterns(&[Some(9)]);
    put(&mut cart.rom, 9, &[Note { waveform: 3, ..note(33) }]);
    patterns::set_flag(&mut cart.rom, 0, Flag::Stop, true);
    let sfx = format!("09e10a{}00080000", "0".repeat(124));
    assert_eq!(Bundle::of_sfx(&cart.rom, 9).to_text(), format!("[sfx]0100{sfx}[/sfx]"));
    let text = Bundle::of_patterns(&cart.rom, 0..1).to_text();
    assert_eq!(text, format!("[sfx]0101{sfx}094243444[/sfx]"));
    for length in 5..text.len() - 6 {
        assert_eq!(Bundle::from_text(&format!("{}é[/sfx]", &text[..length])), None);
    }
}

#[test]
fn changing_one_song_keeps_it_apart_from_the_next() {
    let mut rom = with_patterns(&[Some(1), Some(2), None, None, Some(3)]).rom;
    patterns::duplicate(&mut rom, 0..1).unwrap();
    assert_eq!(order(&rom, 5), [Some(1), Some(1), Some(2), None, Some(3)]);
    patterns::duplicate(&mut rom, 2..3).unwrap();
    assert_eq!(patterns::songs(&rom), [0..4, 5..6]);
    patterns::set_flag(&mut rom, 3, Flag::Stop, true);
    patterns::reorder(&mut rom, 3..4, 0);
    patterns::delete(&mut rom, 3);
    assert_eq!(order(&rom, 6), [Some(2), Some(1), Some(1), None, None, Some(3)]);
    assert!(Pattern::at(&rom[..], 2).stops());

    let mut full = with_patterns(&[Some(1); 64]).rom;
    assert_eq!(patterns::duplicate(&mut full, 63..64), Err(NoRoom::Patterns));
}

#[test]
fn tidying_repoints_duplicates_and_keeps_what_is_named_or_an_instrument() {
    let mut cart = with_patterns(&[Some(10), Some(11)]);
    let tune = Note { waveform: 2, custom: true, ..note(30) };
    [10, 11, 12].into_iter().for_each(|slot| put(&mut cart.rom, slot, &[tune]));
    [2, 20, 21].into_iter().for_each(|slot| put(&mut cart.rom, slot, &[note(slot)]));
    let findings = tidy::find(&cart.rom, &calls("sfx(11) sfx(20)"));
    let spare = Vec::from_iter(findings.spare.iter().map(|it| (it.slot, it.twin)));
    assert_eq!(spare, [(10, Some(11)), (12, Some(11)), (21, None)]);
    assert_eq!((&findings.kept[..], findings.is_unsure), (&[2, 20][..], false));
    findings.spare.into_iter().for_each(|it| tidy::free(&mut cart, it));
    assert_eq!(order(&cart.rom, 2), [Some(11); 2]);
    assert!(sfx::is_blank(&cart.rom, 10));
}

#[test]
fn a_pitch_line_fills_rests_and_a_volume_line_leaves_them() {
    let rest = Note::default();
    let mut rows = [note(10), rest, rest, note(16), rest];
    block::interpolate(&mut rows, Field::Pitch);
    assert_eq!(rows, [note(10), note(12), note(14), note(16), rest]);
    let mut rows = [rest, note(1), rest, note(1), note(1), note(1)];
    block::interpolate(&mut rows, Field::Volume);
    assert_eq!(rows.map(|it| it.volume), [0, 1, 0, 3, 4, 5]);
}

#[test]
fn a_stretched_note_stays_one_note_and_apart_from_its_twin() {
    let mut rows = [Note::default(); ROWS];
    rows[4] = note(9);
    phrase::place(&mut rows, 0..4, &[note(9)]);
    phrase::place(&mut rows, 8..12, &[Note { effect: effect::FADE_OUT, ..note(9) }]);
    assert_eq!(Vec::from_iter(phrase::spans(&rows)), [0..4, 4..5, 8..12]);
}

#[test]
fn every_preset_sounds_and_varies() {
    for preset in &presets::PRESETS {
        let made = std::collections::BTreeSet::from_iter((0..8).map(|seed| preset.make(seed)));
        assert!(made.len() > 4 && made.iter().all(|it| !Sfx(it).is_silent()), "{}", preset.name);
    }
}

#[test]
fn a_volume_line_silences_no_note() {
    let (rest, at) = (Note::default(), |volume| Note { volume, ..note(9) });
    let mut rows = [rest, at(6), at(1), rest, at(1), at(2), rest];
    block::interpolate(&mut rows, Field::Volume);
    assert_eq!(rows.map(|it| it.volume), [0, 6, 5, 0, 3, 2, 0]);
    let mut rows = [at(1), at(5), at(5), at(5), rest];
    block::interpolate(&mut rows, Field::Volume);
    assert_eq!(rows.map(|it| it.volume), [1, 1, 1, 1, 0]);
}

#[test]
fn music_calls_stay_on_their_songs() {
    const CODE: &str = "?'♥' music(0) music(b and 3 or 4,9) music'3' music(-1) music(n) sfx(3)";
    let renumbered = |change: &dyn Fn(&mut Rom) -> Moves| {
        let mut before = *with_patterns(&[8, 9, 10, 11, 12].map(Some)).rom;
        [2, 4].into_iter().for_each(|it| patterns::set_flag(&mut before, it, Flag::Stop, true));
        let (mut after, source, calls) = (before, Source::standalone(CODE), calls(CODE));
        let result = change(&mut after).renumber([&before, &after], &source, &calls);
        (crate::lang::rewritten(CODE, &result.rewrites), result.doubtful.len())
    };
    let with = |first: u8, second: u8, inner: u8, doubts: usize| {
        let calls = format!("music({first}) music(b and {second} or {inner},9) music'{second}'");
        (format!("?'♥' {calls} music(-1) music(n) sfx(3)"), doubts)
    };
    let opening = [Pattern([20, 0x41, 0x42, 0x43])];
    assert_eq!(renumbered(&|rom| patterns::duplicate(rom, 1..3).unwrap()), with(0, 5, 6, 1));
    assert_eq!(renumbered(&|rom| patterns::insert(rom, 3, &opening).unwrap()), with(0, 3, 5, 0));
    assert_eq!(renumbered(&|rom| patterns::delete(rom, 3)), with(0, 3, 3, 0));
    assert_eq!(renumbered(&|rom| patterns::delete(rom, 4)), with(0, 3, 4, 1));
    assert_eq!(renumbered(&|rom| patterns::reorder(rom, 3..5, 0)), with(2, 0, 1, 1));
    assert_eq!(renumbered(&|rom| patterns::reorder(rom, 0..1, 2)), with(0, 3, 4, 0));
    assert_eq!(renumbered(&|rom| patterns::reorder(rom, 0..1, 9)), with(0, 2, 3, 1));
}
