use super::*;
use crate::harness::cart;

fn blank_in(editor: &str) -> Ide {
    let mut ide = Ide::with_files(&[("game.p8", &cart("")), ("other.p8", EXAMPLE)]);
    ide.click(editor);
    ide
}

#[test]
fn typing_in_an_empty_cart_takes_a_free_sfx_and_a_block_pastes_across_channels() {
    let mut ide = blank_in("Music");
    [Key::Z, Key::X, Key::C, Key::Home].into_iter().for_each(|key| ide.press(key));
    let pitches = |ide: &Ide, slot| ide.notes(slot).map(|it| it.pitch)[..4].to_vec();
    assert_eq!((ide.slot(0, 0), pitches(&ide, 8)), (8, vec![24, 26, 28, 0]));
    ide.press(Key::Enter);
    assert_eq!(pitches(&ide, 8), [0, 24, 26, 28]);
    ide.chord(SHIFT, Key::PageDown);
    ide.click("Noise");
    ide.chord(Modifiers::ALT, Key::R);
    let block = ide.copied(|ide| ide.window.event(Event::Cut));
    ide.click_cell(2, 0, -3.5, NONE);
    ide.send(Event::Paste(block));
    assert_eq!(
        (pitches(&ide, 8), pitches(&ide, ide.slot(0, 2))),
        (vec![0; 4], vec![0, 28, 26, 24])
    );
    assert_eq!(ide.notes(9)[1].waveform, 6);
}

#[test]
fn recording_writes_where_the_music_is_as_one_step() {
    let mut ide = example_in("Music");
    ide.click_cell(3, 0, -3.5, NONE);
    ide.click("Record while it plays");
    ide.press(Key::Space);
    for row in [3, 6] {
        ide.wait_for(&format!("Playing pattern 0, row {}", row - 1));
        ide.window.run_steps(5);
        ide.press(Key::Q);
    }
    let notes = ide.notes(ide.slot(0, 3));
    assert_eq!(Vec::from_iter((0..32).filter(|&row| notes[row].volume > 0)), [3, 6]);
    assert!(ide.shows("Playing pattern 0"));
    ide.chord(CTRL, Key::Z);
    assert!(!ide.is_unsaved());
}

#[test]
fn keys_write_nothing_in_the_graph_or_while_naming_and_esc_takes_a_stroke_back() {
    let mut ide = example_in("Sfx");
    [Key::Z, Key::Backspace, Key::Delete].into_iter().for_each(|key| ide.press(key));
    let graph = ide.rect("Pitch graph");
    ide.click("Start from");
    ide.drag_with(PointerButton::Primary, NONE, [graph.left_center(); 2]);
    ide.button(graph.center(), PointerButton::Primary, true, NONE);
    assert!(ide.is_unsaved());
    ide.press(Key::Escape);
    ide.button(graph.right_top(), PointerButton::Primary, false, NONE);
    assert!(!ide.is_unsaved());

    let before = ide.rom().to_vec();
    ["Rows", "Sfx name"].into_iter().for_each(|name| ide.click(name));
    [Key::Z, Key::Space].into_iter().for_each(|key| ide.press(key));
    ide.type_text("hop\n");
    assert!(ide.open_cart().sections[0].text.contains("sfx 0 hop") && ide.rom() == before);
    ide.click("sfx(0)");
    assert!(ide.page().contains("sfx(0)"));
}

#[test]
fn a_preset_varies_and_a_drawn_wave_never_replaces_notes() {
    let mut ide = blank_in("Sfx");
    ["Start from", "Explosion"].into_iter().for_each(|name| ide.click(name));
    let first = ide.notes(0);
    ide.click("Vary the sound");
    let varied = ide.notes(0);
    assert!(varied != first && varied[0].waveform == 6);
    ide.click("Waveform instrument");
    assert_eq!(ide.notes(0), varied);
    ide.chord(CTRL, Key::F2);
    let own = ide.notes(0);
    ["Start from", "Coin"].into_iter().for_each(|name| ide.click(name));
    assert!(ide.notes(0) == own && ide.notes(8)[0].volume > 0);
    ["Slot 1", "Waveform instrument"].into_iter().for_each(|name| ide.click(name));
    let graph = ide.rect("Waveform graph").shrink(0.5);
    ide.pull(graph.left_bottom(), graph.right_top());
    let cycle = Sfx::at(ide.rom(), 1);
    assert!(cycle.is_waveform() && cycle.0[..64].is_sorted_by_key(|&it| it as i8));
}

#[test]
fn a_song_is_taken_from_another_cart() {
    let mut ide = blank_in("Music");
    ide.choose("File", "Take a song");
    ide.give_path("other.p8");
    ide.click("Take it");
    assert!(ide.shows("music(0) lasts 23.4 s") && ide.shows("This song uses sfx 8-13"));
}

#[test]
fn a_broken_midi_file_is_named_and_changes_nothing() {
    let mut ide = example_in("Music");
    std::fs::write(ide.folder.at("cut.mid"), &midi_file::boss_theme()[..500]).unwrap();
    crate::files::drop_file(&mut ide, "cut.mid");
    ide.wait_for("cut.mid: not a readable MIDI file");
    assert!(!ide.is_unsaved());
}

fn right_click(ide: &mut Ide) {
    let at = ide.rect("Tracker").min + vec2(60.0, 20.0);
    ide.drag_with(PointerButton::Secondary, NONE, [at, at]);
}

fn choose_item(ide: &mut Ide, name: &str) {
    ide.window.get_all_by_label_contains(name).next_back().unwrap().click();
    ide.settle();
}

#[test]
fn the_rows_have_a_menu_that_keeps_the_selection() {
    let mut ide = example_in("Music");
    ide.click_cell(1, 0, -3.5, NONE);
    ide.click_cell(2, 3, -3.5, SHIFT);
    right_click(&mut ide);
    // This click only closes the menu.
    ide.click_cell(0, 0, -3.5, NONE);
    assert!(ide.shows("4 rows selected") && !ide.shows("Reverse the notes"));

    let (shared, notes) = ([1, 2].map(|it| ide.slot(0, it)), ide.notes(ide.slot(0, 1)));
    for item in ["Make unique", "Transpose up a semitone"] {
        right_click(&mut ide);
        choose_item(&mut ide, item);
    }
    assert!(ide.slot(0, 1) != shared[0] && ide.slot(0, 2) != shared[1]);
    assert_eq!(ide.notes(ide.slot(0, 1))[0].pitch, notes[0].pitch + 1);
    right_click(&mut ide);
    let text = ide.copied(|ide| ide.window.get_by_label_contains("Cut").click());
    assert!(text.starts_with("[notes]") && ide.notes(ide.slot(0, 1))[0].volume == 0);
    assert_eq!(ide.notes(shared[0]), notes);
}

#[test]
fn a_volume_line_between_two_rests_keeps_the_notes() {
    let mut ide = blank_in("Music");
    [Key::ArrowDown, Key::Z, Key::X].into_iter().for_each(|key| ide.press(key));
    ide.click_cell(0, 0, 2.0, NONE);
    ide.click_cell(0, 3, 2.0, SHIFT);
    let before = ide.notes(8);
    ide.chord(Modifiers::ALT, Key::I);
    assert!(before[1].volume > 0 && ide.notes(8) == before);
}

#[test]
fn a_shared_phrase_is_marked_while_it_plays() {
    let mut ide = example_in("Music");
    ide.press(Key::Space);
    ide.wait_for("Channel 1, sounding");
    assert_eq!(ide.window.get_all_by_label("Shared").count(), 2);
}

#[test]
fn a_song_that_is_moved_takes_its_calls_along_in_one_step() {
    let game = cart("music(0) music(1)\n#include more.lua\n__music__\n04 08424344\n04 09424344");
    let mut ide = Ide::with_files(&[("game.p8", &game), ("more.lua", "music(1,500)")]);
    let all_code = |ide: &Ide| ide.window.state().workspace().unwrap().source().text().to_owned();
    ["Music", "Duplicate the pattern"].into_iter().for_each(|name| ide.click(name));
    assert_eq!((all_code(&ide).trim(), ide.slot(2, 0)), ("music(0) music(2)\nmusic(2,500)", 9));
    assert!(ide.shows("music(1) is now music(2)"));
    ide.chord(CTRL, Key::Z);
    assert!(!ide.is_unsaved() && ide.shows("Tracker"));
}

#[test]
fn a_piano_key_sounds_while_it_is_held() {
    let key = |key, pressed| Event::Key {
        key,
        physical_key: Some(Key::Z),
        pressed,
        repeat: false,
        modifiers: NONE,
    };
    let mut ide = blank_in("Sfx");
    let sounds = |ide: &Ide| cartwright::ide::Player::of(&ide.window.ctx).hearing().key;
    for end in [key(Key::W, false), Event::WindowFocused(false)] {
        ide.send(key(Key::Z, true));
        ide.window.run_steps(40);
        assert_eq!(sounds(&ide), Some(24));
        ide.send(end);
        assert_eq!(sounds(&ide), None);
        ide.send(key(Key::Z, false));
    }
}

#[test]
fn empty_bars_are_named_and_skipped_and_an_undone_import_leaves_no_trace_in_the_file() {
    use midi_file::{BEAT, Track};
    let mut ide = example_in("Music");
    let tune = Track::new(0, 80).notes((8..16).map(|beat| (beat * BEAT, BEAT, 60)));
    std::fs::write(ide.folder.at("late.mid"), midi_file::file([tune])).unwrap();
    crate::files::drop_file(&mut ide, "late.mid");
    ide.wait_for("It opens with 2 empty bars; the notes start in bar 3");
    ide.click("Skip to 3");
    ide.wait_for("Bars 3-4 go to");
    assert!(!ide.shows("empty bar"));
    ide.click("Apply");
    ide.wait_for("music(4) lasts");
    assert!(ide.notes(ide.slot(4, 0))[0].volume > 0);
    ide.chord(CTRL, Key::S);
    assert!(ide.folder.read("game.p8") != EXAMPLE);
    [Key::Z, Key::S].into_iter().for_each(|key| ide.chord(CTRL, key));
    assert!(ide.folder.read("game.p8") == EXAMPLE);
}
