//! Settings, themes, keys and the command palette.

use egui::{Color32, Event, Key, Modifiers};

use crate::harness::{CTRL, Ide, SHIFT, cart, eventually};

const FILE: &str = "home/settings.toml";

fn with_settings(code: &str, settings: &str) -> Ide {
    Ide::with_files(&[("game.p8", &cart(code)), (FILE, settings)])
}

fn is_dark(ide: &Ide) -> bool {
    ide.window.ctx.global_style().visuals.dark_mode
}

#[test]
fn a_change_in_the_dialog_is_remembered_and_keeps_the_files_comments() {
    let mut ide = with_settings("", "# mine\ntheme = \"dark\" # for now\n");
    ide.chord(CTRL, Key::Comma);
    ide.click("Choose a theme");
    ide.click("light");
    ide.click("Larger font");
    assert_eq!(ide.folder.read(FILE), "# mine\ntheme = \"light\" # for now\nfont_size = 14\n");
    assert!(!is_dark(&ide.restart(None)));
}

#[test]
fn a_broken_file_is_reported_and_left_until_it_is_mended() {
    const BROKEN: &str = "volume = 50\ntheme = light\n";
    let mut ide = with_settings("", BROKEN);
    assert!(ide.shows("settings.toml: line 2"));
    ide.chord(CTRL, Key::Equals);
    assert_eq!((ide.folder.read(FILE).as_str(), ide.window.ctx.zoom_factor()), (BROKEN, 1.1));
    ide.folder.write(FILE, "\u{feff}theme = 'light'\r\n");
    eventually("the light theme", || {
        ide.settle();
        !is_dark(&ide)
    });
    assert!(!ide.shows("settings.toml"));
}

#[test]
fn a_setting_that_makes_no_sense_is_named() {
    for (text, said) in [
        ("scale = 0", "scale is 0; it must be from 50 to 300"),
        ("theme = 'sepia'", "There is no theme \"sepia\""),
        ("[keys]\nrun = ['Ctrl+Nope']", "\"Nope\" in \"Ctrl+Nope\" is no key"),
        ("volme = 3", "unknown field `volme`"),
    ] {
        assert!(with_settings("", text).shows(said), "{text}");
    }
}

#[test]
fn a_users_theme_needs_only_the_colours_that_it_changes() {
    let theme = ("home/themes/mine.toml", "[window]\ndark = false\naccent = '#123456'");
    let ide = Ide::with_files(&[("game.p8", &cart("")), (FILE, "theme = 'mine'"), theme]);
    let accent = ide.window.ctx.global_style().visuals.hyperlink_color;
    assert_eq!((accent, is_dark(&ide)), (Color32::from_rgb(0x12, 0x34, 0x56), false));
}

#[test]
fn a_key_given_to_a_command_leaves_the_one_that_had_it() {
    let mut ide = Ide::with_code("a");
    ide.chord(CTRL, Key::Comma);
    ide.click("Shortcuts");
    ide.click("Add a key for Save");
    ide.chord(CTRL, Key::N);
    ide.click("Close");
    assert!(ide.folder.read(FILE).contains("[keys]\nsave = [\"Ctrl+S\", \"Ctrl+N\"]"));
    ide.type_text("b");
    ide.chord(CTRL, Key::N);
    assert_eq!((ide.code(), ide.folder.read("game.p8")), ("ba", cart("ba")));
}

#[test]
fn both_players_keys_can_be_remapped() {
    let code = "function _update() if(btn()>0) printh('held '..btn())\nend";
    let mut ide = with_settings(code, "[player1]\nup = ['Q']");
    ide.chord(CTRL, Key::Comma);
    ide.click("Game keys");
    ide.click("Add a key for Left");
    ide.press(Key::Space);
    ide.click("Close");
    ide.chord(CTRL, Key::R);
    for (key, said) in [(Key::Q, "held 4"), (Key::Space, "held 256")] {
        eventually(said, || {
            ide.press(key);
            ide.shows(said)
        });
    }
}

#[test]
fn the_palette_finds_a_command_by_some_of_its_words() {
    let mut ide = Ide::with_code("a");
    ide.chord(CTRL | SHIFT, Key::P);
    ide.type_text("line dup\n");
    assert_eq!(ide.code(), "a\na");
    ide.chord(CTRL | SHIFT, Key::P);
    ide.type_text("run");
    ide.press(Key::ArrowDown);
    ide.press(Key::Enter);
    assert!(ide.folder.read(FILE).contains("run_on_change = true"));
    ide.chord(CTRL | SHIFT, Key::P);
    ide.type_text("zzz\n");
    assert!(ide.shows("No command of that name"));
    ide.press(Key::Escape);
    ide.type_text("b");
    assert_eq!(ide.code(), "a\nba");
}

#[test]
fn altgr_types_its_character_and_a_shifted_slash_is_still_a_slash() {
    let mut ide = Ide::with_code("x");
    for (key, typed) in
        [(Key::F, "["), (Key::G, "]"), (Key::B, "{"), (Key::N, "}"), (Key::Q, "\\"), (Key::E, "€")]
    {
        ide.chord(CTRL | Modifiers::ALT, key);
        ide.send(Event::Text(typed.into()));
    }
    assert_eq!(ide.code(), "[]{}\\€x");
    ide.chord(CTRL | SHIFT, Key::Slash);
    assert!(ide.code().starts_with("--"));
}

#[test]
fn a_panels_width_is_remembered() {
    let mut ide = Ide::with_code("");
    let (start, shift) = (ide.cell(0, 0), egui::vec2(60.0, 0.0));
    let edge = start - egui::vec2(53.0, 0.0);
    ide.drag(edge, edge + shift);
    let moved = ide.cell(0, 0);
    assert!(moved.x > start.x + 50.0);
    ide.chord(CTRL, Key::Q);
    assert_eq!(ide.restart(Some("game.p8")).cell(0, 0), moved);
}

#[test]
fn old_syntax_is_warned_of_until_it_is_gone() {
    let mut ide = Ide::with_files(&[(
        "game.p8",
        "pico-8 cartridge\nversion 16\n__lua__\na=1\n-->8\n\nb=1e3\n",
    )]);
    ide.wait_for("1 warning");
    ide.click("1 warning");
    ide.choose("Problems (1)", "PICO-8 0.2.7 refuses");
    assert!(ide.page() == "\nb=1e3" && ide.shows("Line 2,"));
    ide.press(Key::Home);
    ide.type_text("--");
    eventually("the warning to go", || {
        ide.settle();
        !ide.shows("1 warning")
    });
}
