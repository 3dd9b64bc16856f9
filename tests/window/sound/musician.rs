//! A tracker musician makes a boss theme and a jump sound.

use std::fs;

use cartwright::edit::sound::{duration_text, patterns, phrase};
use cartwright::synth::{TICK, song_ticks};

use super::*;
use crate::files::drop_file;

/// The first of the imported patterns.
const THEME: u8 = 4;

#[test]
fn a_boss_theme_and_a_jump_sound() {
    let mut ide = example_in("Music");
    assert!(ide.shows("Pattern 3") && ide.shows("Channel 3") && ide.shows("52 of 64 sfx free"));
    import(&mut ide);
    listen(&mut ide);
    compose(&mut ide);
    arrange(&mut ide);
    draw_a_jump(&mut ide);
    finish(ide);
}

fn import(ide: &mut Ide) {
    let before = ide.open_cart();
    fs::write(ide.folder.at("boss.mid"), midi_file::boss_theme()).unwrap();
    drop_file(ide, "boss.mid");
    ide.wait_for("5. Drums");
    assert!(ide.shows("1. Lead") && ide.shows("drum kit"));
    ["Grid of rows", "Eighth notes"].into_iter().for_each(|name| ide.click(name));
    ide.wait_for("Eighth notes at speed 23");
    ["Grid of rows", "Sixteenth notes"].into_iter().for_each(|name| ide.click(name));
    ide.wait_for("speed 11: 164 BPM against 160");
    assert!(
        ide.shows("of 52 free sfx")
            && ide.shows("0 moved in time")
            && ide.shows("512 of 512 notes")
    );

    ide.enter("Last bar", "16");
    ide.click("3. Ensemble");
    ide.enter("Octave of part 1", "-1");
    ide.wait_for("96 notes left out");
    ide.wait_for("256 of 256 notes");
    ide.press(Key::Space);
    assert!(ide.shows("Stop listening"));
    assert_eq!(ide.open_cart(), before);

    ide.click("Apply");
    ide.wait_for("music(4) lasts 23.4 s");
    let after = ide.open_cart();
    assert_eq!(ide.notes(ide.slot(THEME, 0))[0].pitch, 76 - 36 - 12);
    assert!((0..12).all(|slot| Sfx::at(&after.rom[..], slot) == Sfx::at(&before.rom[..], slot)));
    assert_eq!(ide.slot(THEME, 0), ide.slot(THEME + 1, 0));
    ide.chord(CTRL, Key::Z);
    assert_eq!(ide.open_cart(), before);
    ide.chord(CTRL, Key::Y);
    assert_eq!(ide.open_cart(), after);
}

fn listen(ide: &mut Ide) {
    let before = ide.open_cart();
    ide.click_cell(0, 8, -3.5, NONE);
    ide.chord(SHIFT, Key::Space);
    assert!(ide.shows("Playing pattern 4, row 8"));
    ide.wait_for("Channel 0, sounding");
    ide.click("Solo channel 1");
    assert!(ide.shows("Channel 0, silent") && ide.shows("Playing pattern"));
    ide.click("Solo channel 1");
    assert!(ide.shows("Channel 0, sounding"));
    ide.wait_for("Playing pattern 5, row 0");
    ide.press(Key::Space);
    assert!(!ide.shows("Playing"));
    assert_eq!(ide.open_cart(), before);
}

fn compose(ide: &mut Ide) {
    ide.click("Pattern 4");
    let shared = ide.slot(THEME, 0);
    let tune = ide.notes(shared);
    ide.window.get_all_by_label("Shared: 4-5, 8-9").next().unwrap().click();
    ide.settle();
    ide.click("Make unique");
    let own = ide.slot(THEME, 0);
    assert!(own != shared && ide.notes(own) == tune);

    // Z, C, B and Q, as a French keyboard labels them.
    ide.enter("Edit step", "2");
    ide.click_cell(0, 0, -3.5, NONE);
    for (position, label) in
        [(Key::Z, Key::W), (Key::C, Key::C), (Key::B, Key::B), (Key::Q, Key::A)]
    {
        ide.press_at(position, label);
    }
    assert_eq!([0, 2, 4, 6].map(|row| ide.notes(own)[row].pitch), [24, 28, 31, 36]);
    assert_eq!((ide.notes(own)[1], ide.notes(shared)), (tune[1], tune));

    for (row, volume) in [(16, Key::Num7), (23, Key::Num0)] {
        ide.click_cell(0, row, 2.0, NONE);
        ide.press(volume);
    }
    let both = |ide: &Ide| [0, 1].map(|channel| ide.notes(ide.slot(THEME, channel)));
    let before = both(ide);
    ide.click_cell(0, 16, 2.0, NONE);
    ide.click_cell(1, 23, 2.0, SHIFT);
    ide.chord(CTRL, Key::F2);
    let raised = both(ide);
    for (row, channel) in
        (0..32).flat_map(|row| [(row, 0), (row, 1)]).filter(|it| before[it.1][it.0].volume > 0)
    {
        assert_eq!(
            raised[channel][row].pitch - before[channel][row].pitch,
            u8::from((16..24).contains(&row))
        );
    }
    ide.chord(Modifiers::ALT, Key::I);
    assert_eq!(
        Vec::from_iter(ide.notes(own)[16..24].iter().map(|it| it.volume)),
        [7, 6, 5, 4, 3, 2, 1, 0]
    );
    ide.chord(CTRL, Key::Z);
    assert_eq!(both(ide), raised);
    ide.chord(CTRL, Key::Z);
    assert_eq!(both(ide), before);

    ide.click_cell(0, 6, -3.5, NONE);
    ide.click("Roll");
    let roll = ide.rect("Piano roll");
    let spot = |row: f32| roll.min + vec2(row * roll.width() / 32.0, (63.0 - 36.0 + 0.5) * 12.0);
    ide.pull(spot(6.8), spot(9.5));
    assert!(phrase::spans(&ide.notes(own)).any(|span| span == (6..10)));
    ide.click("Rows");
    ide.click_cell(0, 9, -3.5, NONE);
    assert!(ide.shows("row 9, C3"));
}

fn arrange(ide: &mut Ide) {
    let last = ide.slot(7, 0);
    ide.click("Pattern 7");
    ide.click("Duplicate the pattern");
    ide.pull(ide.rect("Pattern 8").center(), ide.rect("Pattern 5").center_top());
    assert_eq!([5, 8].map(|pattern| ide.slot(pattern, 0)), [last; 2]);
    ["Start the loop here", "Pattern 6", "Loop back after this pattern"]
        .into_iter()
        .for_each(|name| ide.click(name));
    let ends = [ide.rect("Pattern 5").y_range(), ide.rect("Pattern 6").y_range()];
    let is_bracket = |shape: &egui::epaint::ClippedShape| match &shape.shape {
        egui::Shape::Path(path) if path.points.len() == 4 => {
            ends[0].contains(path.points[0].y) && ends[1].contains(path.points[3].y)
        }
        _ => false,
    };
    assert!(ide.window.output().shapes.iter().any(is_bracket));
    ide.click_cell(0, 30, -3.5, NONE);
    ide.chord(SHIFT, Key::Space);
    while !ide.shows("Playing pattern 5") {
        assert!(ide.shows("Playing pattern 6"));
        ide.window.step();
    }
    ide.press(Key::Space);
}

fn draw_a_jump(ide: &mut Ide) {
    let before = ide.open_cart();
    ["Sfx", "Slot 50"].into_iter().for_each(|name| ide.click(name));
    ide.enter("Speed", "4");
    let graph = ide.rect("Pitch graph");
    ide.pull(graph.lerp_inside(vec2(0.01, 0.7)), graph.lerp_inside(vec2(0.36, 0.2)));
    let jump = ide.notes(50);
    assert!(
        jump[..12].is_sorted_by(|a, b| a.pitch < b.pitch && a.volume > 0) && jump[12].volume == 0
    );
    ide.press(Key::Space);
    assert!(ide.shows("Playing sfx 50"));
    let changed = |&slot: &u8| Sfx::at(ide.rom(), slot) != Sfx::at(&before.rom[..], slot);
    assert_eq!(Vec::from_iter((0..64).filter(changed)), [50]);
    assert_eq!(Sfx::at(ide.rom(), 50).speed(), 4);
}

fn finish(mut ide: Ide) {
    let copy = ide.copied(|ide| ide.window.event(Event::Copy));
    ide.click("Slot 51");
    ide.send(Event::Paste(copy));
    ide.command("Tidy sound");
    assert!(ide.shows("Sfx 51: unused") && ide.shows("the code names them: 0-5"));
    ["Sfx 50: unused", "Free 1 sfx"].into_iter().for_each(|name| ide.click(name));
    assert_eq!([0, 50, 51].map(|slot| Sfx::at(ide.rom(), slot).is_silent()), [false, false, true]);

    ide.click("Music");
    let ticks = song_ticks(ide.rom(), THEME);
    assert_eq!(patterns::song_around(&ide.open_cart().rom, THEME), Some(4..7));
    assert!(ide.shows(&format!("music(4) lasts {}", duration_text(ticks))));
    ide.choose("File", "Export WAV");
    ide.click("Export…");
    ide.give_path("theme");
    ide.wait_for("Exported theme.wav");
    let wav = hound::WavReader::open(ide.folder.at("theme.wav")).unwrap();
    assert_eq!(wav.duration(), ticks * TICK as u32);
    ide.chord(CTRL, Key::S);
    let saved = ide.open_cart();
    assert_eq!(ide.restart(Some("game.p8")).open_cart(), saved);
}
