//! A whole sitting of someone who writes code in another editor and draws here.

use std::fs;

use egui::Key;
use egui_kittest::kittest::Queryable;

use crate::harness::{CTRL, Ide, SHIFT, cart, eventually};

const GAME: &str = "game/game.p8";
const PLAYER: &str = "game/src/player.lua";
const UTIL: &str = "lib/util.lua";
const NOTES: &str = "__meta:notes__\nto do: a boss\n";

fn game(line: &str, rest: &str) -> String {
    let includes = "#include src/player.lua\n#include ../lib/util.lua\n#include fx.p8:1";
    format!("{}{rest}", cart(&format!("{line}\n{includes}\nfunction _draw() end")))
}

fn player(word: &str) -> String {
    format!("\u{feff}-- player\r\nprinth'{word}'\r\n")
}

impl Ide {
    /// Gives a pixel of the sheet another colour.
    fn paint(&mut self) {
        let before = self.rom().to_vec();
        self.click("Sprites");
        let middle = self.window.get_by_label_contains(" canvas").rect().center();
        // The second colour differs from the pixel's if the first does not.
        for _ in 0..2 {
            if self.rom() == before {
                self.press(Key::Num2);
                self.drag(middle, middle);
            }
        }
        assert_ne!(self.rom(), before);
    }

    fn wait_until_gone(&mut self, text: &str) {
        eventually(&format!("{text} to go"), || {
            self.settle();
            !self.shows(text)
        });
    }

    /// What follows the code in the cart's file.
    fn saved_data(&self) -> String {
        self.folder.read(GAME).split_once("function _draw() end\n").unwrap().1.into()
    }
}

#[test]
fn code_outside_and_art_inside() {
    let files = [
        (GAME, &*game("a=1", NOTES)),
        (PLAYER, &player("first")),
        (UTIL, "u=1"),
        ("game/fx.p8", &cart("no=1\n-->8\nf=1")),
    ];
    let mut ide = Ide::with_files(&files);
    assert!(ide.shows("Tokens 14 /"));
    ide.chord(CTRL, Key::S);
    assert!(files.iter().all(|(name, text)| ide.folder.read(name) == *text));

    the_game_follows_each_outside_save(&mut ide);
    both_sides_changes_are_kept(&mut ide);
    trouble_on_disk_loses_nothing(&mut ide);
    unsaved_strokes_come_back(ide);
}

fn the_game_follows_each_outside_save(ide: &mut Ide) {
    ide.choose("Cart", "Run on change");
    ide.folder.write(PLAYER, &player("second"));
    ide.wait_for("second");
    assert!(ide.shows("Click it to play"));

    for word in ["third", "fourth", "fifth"] {
        ide.folder.write("game/src/next", &player(word));
        fs::rename(ide.folder.at("game/src/next"), ide.folder.at(PLAYER)).unwrap();
    }
    ide.wait_for("fifth");

    ide.folder.write(PLAYER, &format!("{}x==1\r\n", player("broken")));
    ide.wait_for("src/player.lua line 3");
    assert!(ide.page().starts_with("a=1"));
    ide.folder.write(PLAYER, &player("mended"));
    ide.wait_for("mended");
    assert!(!ide.shows("line 3"));

    ide.folder.write(GAME, &game("printh('glyphs '..#'⬅️🅾️あ')", NOTES));
    ide.wait_for("glyphs 3");
}

fn both_sides_changes_are_kept(ide: &mut Ide) {
    const LINE: &str = "print('⬅️🅾️あ')";
    ide.paint();
    let painted = ide.rom().to_vec();
    ide.folder.write(GAME, &game(LINE, NOTES));
    ide.wait_until_gone("glyphs 3");
    assert!(
        ide.shows("Reloaded game.p8 (code)")
            && ide.code().starts_with(LINE)
            && ide.rom() == painted
    );

    ide.chord(CTRL, Key::S);
    let data = ide.saved_data();
    assert!(data.starts_with("__gfx__\n") && data.ends_with(NOTES));
    assert_eq!(ide.folder.read(GAME), game(LINE, &data));
    ide.chord(CTRL, Key::R);
    ide.press(Key::Escape);
    assert_eq!(ide.window.state().workspace().unwrap().undo_name(), Some("Reload"));

    ide.click("Code");
    ide.chord(CTRL, Key::Home);
    ide.type_text("mine=1 ");
    ide.folder.write(GAME, &game("theirs=1", &data));
    ide.chord(CTRL, Key::S);
    assert!(ide.shows("mine=1 print") && ide.shows("theirs=1"));
    assert_eq!(ide.folder.read(GAME), game("theirs=1", &data));
    ide.click("Keep mine");
    assert_eq!(ide.folder.read(GAME), game(&format!("mine=1 {LINE}"), &data));
    assert!(ide.folder.backups().contains(&game("theirs=1", &data)));
}

fn trouble_on_disk_loses_nothing(ide: &mut Ide) {
    let (data, painted) = (ide.saved_data(), ide.rom().to_vec());
    ide.folder.write(GAME, "");
    for _ in 0..10 {
        std::thread::sleep(std::time::Duration::from_millis(100));
        ide.settle();
        assert!(ide.code().starts_with("mine=1") && ide.rom() == painted);
    }
    ide.folder.write(GAME, &game("printh'whole'", &data));
    ide.wait_for("whole");

    fs::rename(ide.folder.at(UTIL), ide.folder.at("lib/other.lua")).unwrap();
    ide.wait_for("cannot include \"../lib/util.lua\"");
    ide.paint();
    ide.chord(CTRL, Key::S);
    assert!(ide.shows("Saved") && ide.saved_data() != data);
    fs::rename(ide.folder.at("lib/other.lua"), ide.folder.at(UTIL)).unwrap();
    ide.wait_until_gone("cannot include");

    // A checkout removes a folder that the other branch does not have.
    ide.click("Code");
    ide.click("src/player.lua");
    let on_main = ide.folder.read(GAME);
    fs::remove_dir_all(ide.folder.at("game/src")).unwrap();
    ide.folder.write(GAME, &game("printh'branch'", &ide.saved_data()));
    ide.wait_for("cannot include \"src/player.lua\"");
    ide.folder.write(GAME, &on_main);
    for word in ["back on main", "still watched"] {
        ide.folder.write(PLAYER, &player(word));
        ide.wait_for(word);
        assert!(ide.page().contains(word));
    }
    ide.chord(CTRL | SHIFT, Key::H);
    ide.wait_for("Before a reload");
    assert!(ide.folder.backups().iter().any(|backup| backup.contains("printh'branch'")));
    ide.click("Close");

    let mut permissions = fs::metadata(ide.folder.at(GAME)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(ide.folder.at(GAME), permissions).unwrap();
    ide.paint();
    ide.chord(CTRL, Key::S);
    ide.window.run_steps(400);
    assert!(ide.shows("Not saved.") && ide.shows("Save as…") && ide.shows("Unsaved"));
    assert_eq!(ide.folder.read(GAME), on_main);
}

fn unsaved_strokes_come_back(mut ide: Ide) {
    ide.chord(CTRL, Key::Q);
    ide.click("Don't save");
    for _way_out in ["quit", "crash"] {
        let painted = ide.rom().to_vec();
        ide = ide.restart(Some(GAME));
        assert!(ide.shows("game.p8 has unsaved work from today at") && ide.shows(": sprites"));
        ide.click("Restore");
        assert_eq!(ide.rom(), painted);
        ide.paint();
    }
}
