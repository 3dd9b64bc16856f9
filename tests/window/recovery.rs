//! Conflicts, the History view and work offered back.

use egui::Key;

use crate::harness::{CTRL, Ide, SHIFT, cart};

#[test]
fn each_clash_can_go_its_own_way_and_both_sides_are_backed_up() {
    let mut ide = Ide::with_code("a\n\nb\n\nc");
    ide.type_text("1");
    (0..2).for_each(|_| ide.press(Key::ArrowDown));
    ide.type_text("1");
    ide.folder.write("game.p8", &cart("a2\n\nb2\n\nc2"));
    ide.wait_for("in a place that has unsaved work");
    ide.click("Resolve conflict…");
    ide.click("Tab 0, line 1: Mine, here");
    ide.click("Tab 0, line 3: Theirs, on disk");
    ide.click("Use the chosen");
    assert_eq!(ide.code(), "1a\n\nb2\n\nc2");
    assert_eq!(ide.folder.backups(), [cart("a2\n\nb2\n\nc2"), cart("1a\n\nb1\n\nc")]);
    assert!(ide.shows("Unsaved") && !ide.shows("in a place"));
}

#[test]
fn a_conflict_while_music_plays_stops_neither_the_game_nor_the_save() {
    let game = |line: &str| {
        let code = format!("{line}\nmusic(0) function _update() if(btnp(5)) printh'alive'\nend");
        format!("{}__sfx__\n00100020{}\n__music__\n03 00414243\n", cart(&code), "21070".repeat(32))
    };
    let mut ide = Ide::with_files(&[("game.p8", &game(""))]);
    ide.type_text("a=1");
    ide.chord(CTRL, Key::R);
    ide.folder.write("game.p8", &game("a=2"));
    ide.chord(CTRL, Key::S);
    ide.click("Take theirs");
    assert!(ide.shows("Saved") && ide.code().starts_with("a=2"));
    crate::harness::eventually("the game's answer", || {
        ide.press(Key::X);
        ide.shows("alive")
    });
}

#[test]
fn the_caret_stays_on_its_line_between_outside_changes() {
    let mut ide = Ide::with_code("one\ntwo\nthree");
    [Key::ArrowDown, Key::ArrowRight].into_iter().for_each(|key| ide.press(key));
    ide.folder.write("game.p8", &cart("zero\n1\ntwo\n3"));
    ide.wait_for("Reloaded");
    assert!(ide.shows("Line 3, column 2"));
}

#[test]
fn one_section_is_restored_from_history_and_undone() {
    let mut ide = Ide::with_files(&[("game.p8", &format!("{}__gff__\n01\n", cart("old")))]);
    ide.folder.write("game.p8", &format!("{}__gff__\n02\n", cart("new")));
    ide.wait_for("Reloaded game.p8 (code, flags)");
    ide.chord(CTRL | SHIFT, Key::H);
    ide.wait_for("Before a reload");
    ide.click("Restore flags");
    assert_eq!((ide.code(), ide.rom()[0x3000]), ("new", 1));
    ide.choose("File", "History");
    ide.wait_for("+ old");
    ide.click("Restore all");
    assert_eq!(ide.code(), "old");
    (0..2).for_each(|_| ide.chord(CTRL, Key::Z));
    assert!(ide.shows("Saved") && ide.rom()[0x3000] == 2);
}

#[test]
fn an_untitled_cart_is_offered_after_a_crash_and_can_be_put_off() {
    let mut ide = Ide::with_files(&[]);
    ide.click("New cart");
    ide.type_text("idea=1");
    let mut ide = ide.restart(None);
    assert!(ide.shows("untitled.p8 has unsaved work from today"));
    ide.click("Restore");
    assert!(ide.code() == "idea=1" && !ide.shows("has unsaved work"));

    let mut ide = ide.restart(None);
    ide.click("Dismiss");
    assert!(ide.folder.backups()[0].contains("idea=1"));
    assert!(!ide.restart(None).shows("has unsaved work"));
}

#[test]
fn work_in_an_included_file_is_recovered_and_saved_work_is_not_offered() {
    let mut ide = Ide::with_files(&[("game.p8", &cart("#include a.lua")), ("a.lua", "a")]);
    ide.click("a.lua");
    ide.type_text("b");
    let mut ide = ide.restart(None);
    assert!(ide.shows(": a.lua"));
    ide.click("Restore");
    ide.chord(CTRL, Key::S);
    assert_eq!(ide.folder.read("a.lua"), "ba");
    assert!(!ide.restart(Some("game.p8")).shows("has unsaved work"));
}

#[test]
fn a_cancelled_save_and_quit_does_not_steer_the_next_save() {
    let mut ide = Ide::with_code("first");
    ide.chord(CTRL, Key::N);
    ide.type_text("second");
    ide.chord(CTRL, Key::Q);
    ide.click("Save");
    ide.click("Cancel");
    ide.chord(CTRL, Key::S);
    ide.give_path("second.p8");
    assert!(ide.folder.read("second.p8").starts_with(&cart("second")) && ide.shows("Saved"));
    assert_eq!(ide.folder.read("game.p8"), cart("first"));
    ide.type_text("!");
    assert_eq!(ide.code(), "second!");
}
