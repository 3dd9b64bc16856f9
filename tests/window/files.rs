//! Opening, saving, reloading and leaving.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Key, ViewportCommand, ViewportEvent};

use crate::harness::{CTRL, Ide, SHIFT, cart};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub fn drop_file(ide: &mut Ide, name: &str) {
    let file = Arc::new(Dropped(ide.folder.at(name)));
    ide.window.input_mut().dropped_files.push(file);
    ide.settle();
}

#[test]
fn a_new_cart_is_named_on_its_first_save_and_is_then_recent() {
    let mut ide = Ide::with_files(&[]);
    ide.click("New cart");
    ide.type_text("x=1");
    ide.chord(CTRL, Key::S);
    ide.give_path("first");
    assert!(ide.folder.read("first.p8").starts_with(&cart("x=1")));
    ide.choose("File", "Close cart");
    ide.click("first.p8");
    assert_eq!(ide.code(), "x=1");
}

#[test]
fn an_example_opens_with_no_file_to_overwrite() {
    let mut ide = Ide::with_files(&[]);
    ide.click("platformer.p8");
    assert!(ide.code().contains("function _draw") && ide.shows("No file yet"));
}

#[test]
fn new_then_save_leaves_the_last_cart_alone_unless_replacing_is_confirmed() {
    let mut ide = Ide::with_code("old");
    ide.chord(CTRL, Key::N);
    ide.type_text("new");
    ide.chord(CTRL, Key::S);
    ide.give_path("game.p8");
    assert_eq!(ide.folder.read("game.p8"), cart("old"));
    ide.click("Replace");
    assert!(ide.folder.read("game.p8").starts_with(&cart("new")));
    assert_eq!(ide.folder.backups(), [cart("old")]);
}

#[test]
fn a_cart_is_opened_from_the_list_or_by_a_drop() {
    let mut ide =
        Ide::with_files(&[("a.p8", &cart("a")), ("b.p8", &cart("b")), ("c.p8", &cart("c"))]);
    ide.chord(CTRL, Key::O);
    ide.click("b.p8");
    ide.click("Open");
    assert_eq!(ide.code(), "b");
    drop_file(&mut ide, "c.p8");
    assert_eq!(ide.code(), "c");
}

#[test]
fn a_bad_file_is_named_and_leaves_the_open_cart_untouched() {
    let mut ide = Ide::with_files(&[("game.p8", &cart("a")), ("bad.p8.png", "not a picture")]);
    ide.type_text("b");
    drop_file(&mut ide, "bad.p8.png");
    ide.window.run_steps(600);
    assert!(ide.shows("bad.p8.png: ") && ide.code() == "ba");
    ide.click("Dismiss");
    assert!(!ide.shows("bad.p8.png"));
}

#[test]
fn the_close_box_backs_up_and_asks_and_a_cancel_forgets_the_quit() {
    let mut ide = Ide::with_code("a");
    let sent = |ide: &Ide, command| {
        ide.window.output().viewport_output.values().any(|it| it.commands.contains(&command))
    };
    ide.type_text("b");
    ide.window
        .input_mut()
        .viewports
        .values_mut()
        .for_each(|it| it.events.push(ViewportEvent::Close));
    ide.window.step();
    assert!(sent(&ide, ViewportCommand::CancelClose));
    assert_eq!(ide.folder.backups(), [cart("ba")]);
    ide.settle();
    ide.click("Cancel");
    ide.type_text("c");
    ide.chord(CTRL, Key::Q);
    ide.window.key_down(Key::Enter);
    ide.window.step();
    assert!(sent(&ide, ViewportCommand::Close));
    assert_eq!(ide.folder.read("game.p8"), cart("bca"));
}

#[test]
fn a_save_that_fails_says_so_and_offers_another_place() {
    let mut ide = Ide::with_code("a");
    ide.type_text("b");
    ide.chord(CTRL | SHIFT, Key::S);
    ide.give_path("missing/game.p8");
    assert!(ide.shows("Not saved.") && ide.shows("Unsaved"));
    ide.click("Save as…");
    ide.give_path("copy.p8");
    assert_eq!((ide.folder.read("copy.p8"), ide.folder.read("game.p8")), (cart("ba"), cart("a")));
}

#[test]
fn an_outside_save_by_rename_is_taken_in_every_time() {
    let mut ide = Ide::with_code("a");
    for (code, count) in [("x=1", "Tokens 3 /"), ("x=1+1", "Tokens 5 /")] {
        ide.folder.write("next", &cart(code));
        std::fs::rename(ide.folder.at("next"), ide.folder.at("game.p8")).unwrap();
        ide.wait_for(count);
        assert_eq!(ide.page(), code);
    }
    assert!(ide.shows("Saved") && ide.shows("Reloaded game.p8"));
}

#[test]
fn a_change_on_both_sides_asks_and_keeps_the_other_in_the_backups() {
    for (answer, kept, lost) in [("Keep mine", "mine", "theirs"), ("Take theirs", "theirs", "mine")]
    {
        let mut ide = Ide::with_code("");
        ide.type_text("mine");
        ide.folder.write("game.p8", &cart("theirs"));
        ide.chord(CTRL, Key::S);
        ide.click(answer);
        assert_eq!((ide.code(), ide.folder.read("game.p8")), (kept, cart(kept)));
        assert!(ide.folder.backups().contains(&cart(lost)));
    }
}
