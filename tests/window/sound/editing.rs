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
