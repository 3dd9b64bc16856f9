//! What the code editor knows of the code, and its larger tools.

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;

use crate::harness::{CTRL, Ide, SHIFT, cart};

impl Ide {
    pub fn click_with(&mut self, modifiers: Modifiers, pos: Pos2) {
        self.window.event(Event::PointerMoved(pos));
        for pressed in [true, false] {
            let click =
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
            self.window.event_modifiers(click, modifiers);
        }
        self.settle();
    }

    fn hover(&mut self, row: usize, column: usize, text: &str) {
        self.send(Event::PointerMoved(self.cell(row, column) + egui::vec2(4.0, 0.0)));
        self.wait_for(text);
    }
}

#[test]
fn names_are_completed_but_enter_after_a_whole_word_is_a_new_line() {
    let mut ide = Ide::with_code("hero={speed=1,spin=2} endless=1\n");
    ide.wait_for("Functions that you declare");
    ide.chord(CTRL, Key::End);
    ide.type_text("do x=he\n.");
    ide.press(Key::ArrowDown);
    ide.press(Key::Tab);
    ide.type_text(" end\n-- he\n");
    assert!(ide.code().ends_with("\ndo x=hero.speed end\n-- he\n"), "{}", ide.code());
}

#[test]
fn the_pointer_brings_help_fixes_and_the_things_that_numbers_stand_for() {
    let mut ide = Ide::with_code("speed=1 sfx(3)\nspr(17,sped,0)\n\n\n\n\n\n\npset(0,0,12)");
    ide.wait_for("1 warning");
    ide.hover(0, 12, "Playing sfx 3");
    ide.hover(8, 9, "Colour 12, blue");
    ide.hover(1, 0, "Draws a sprite");
    ide.hover(1, 8, "Change to 'speed'");
    ide.window.get_by_label_contains("Change to 'speed'").click();
    ide.settle();
    assert!(ide.code().contains("spr(17,speed,0)"));
    ide.chord(CTRL, Key::U);
    assert!(ide.shows("spr(sprite, x, y,"));
    ide.window.run_steps(30);
    ide.click_with(CTRL, ide.cell(1, 5));
    assert!(ide.shows("Sprite 17") && !ide.shows("Code text"));
}

#[test]
fn uses_functions_and_renames_reach_into_included_files() {
    let mut ide = Ide::with_files(&[
        ("game.p8", &cart("hop()\n#include a.lua")),
        ("a.lua", "\nfunction hop() end"),
    ]);
    ide.chord(SHIFT, Key::F12);
    assert!(ide.shows("function hop() end"));
    ide.chord(CTRL | SHIFT, Key::O);
    ide.type_text("hp\n");
    assert!(ide.shows("Line 2, column 10"));
    ide.press(Key::F2);
    ide.type_text("cls\n");
    assert!(ide.shows("already means something else"));
    ide.type_text("2\n");
    assert_eq!((ide.code(), &*ide.page()), ("cls2()\n#include a.lua", "\nfunction cls2() end"));
    ide.chord(CTRL, Key::Z);
    assert_eq!((ide.code(), &*ide.page()), ("hop()\n#include a.lua", "\nfunction hop() end"));
}

#[test]
fn replace_minds_case_words_and_groups_in_every_tab() {
    let mut ide = Ide::with_code("a1 A2 ba3\n-->8\na4 a5");
    ide.chord(CTRL, Key::H);
    ["Match case", "Whole words", "Regular expression"].iter().for_each(|it| ide.click(it));
    ide.type_text("a(\\d");
    assert!(ide.shows("Bad regex"));
    ide.type_text(")");
    assert!(ide.shows("1 of 3"));
    ide.press(Key::Tab);
    ide.type_text("n[$1]\n");
    assert_eq!(ide.code(), "n[1] A2 ba3\n-->8\na4 a5");
    ide.click("Replace all");
    assert_eq!(ide.code(), "n[1] A2 ba3\n-->8\nn[4] n[5]");
}

#[test]
fn several_carets_type_together_and_lines_move() {
    let mut ide = Ide::with_code("hp=1\nhp=hp\nhps");
    (0..3).for_each(|_| ide.chord(CTRL | SHIFT, Key::D));
    ide.type_text("♥");
    ide.press(Key::Escape);
    ide.chord(Modifiers::ALT | SHIFT, Key::ArrowUp);
    assert_eq!(ide.code(), "♥=♥\n♥=1\nhps");
    ide.press(Key::Home);
    ide.chord(CTRL | Modifiers::ALT, Key::ArrowDown);
    ide.click_with(Modifiers::ALT, ide.cell(2, 0));
    ide.press(Key::End);
    ide.type_text(";");
    assert_eq!(ide.code(), "♥=♥;\n♥=1;\nhps;");
}

#[test]
fn a_fold_is_stepped_over_and_opens_for_a_match() {
    let mut ide = Ide::with_code("do\n a=1\n b=2\nend\nc=3");
    ide.wait_for("Functions that you declare");
    let arrows = ide.window.get_by_label("Fold gutter").rect().center().x;
    ide.click_with(Modifiers::NONE, Pos2::new(arrows, ide.cell(0, 0).y));
    ide.press(Key::ArrowDown);
    assert!(ide.shows("Line 4,"));
    ide.chord(CTRL, Key::Backslash);
    assert!(ide.shows("Line 1,"));
    ide.click_with(Modifiers::NONE, ide.cell(2, 0));
    assert!(ide.shows("Line 5,"));
    ide.chord(CTRL, Key::F);
    ide.type_text("b=");
    ide.click_with(Modifiers::NONE, ide.cell(1, 0));
    assert!(ide.shows("Line 2,"));
}

#[test]
fn tabs_are_named_dragged_and_deleted() {
    let mut ide = Ide::with_code("a=1\n-->8\n--two\nb=2");
    ide.window.get_by_label("0").click_secondary();
    ide.settle();
    ide.window.get_by_label_contains("Name the tab").click();
    ide.settle();
    ide.type_text("one\n");
    let [from, to] = ["one", "two"].map(|name| ide.window.get_by_label(name).rect().center());
    ide.window.drag_at(from);
    ide.window.hover_at(to);
    ide.window.drop_at(to);
    ide.settle();
    assert_eq!(ide.code(), "--two\nb=2\n-->8\n-- one\na=1");
    ide.chord(CTRL | SHIFT, Key::P);
    ide.type_text("delete the tab\n");
    assert_eq!(ide.code(), "--two\nb=2");
}

#[test]
fn format_and_every_hint_are_one_undo_step_each() {
    let mut ide = Ide::with_code("x=0\nif (x) then\nx=(x+1)\nend");
    ide.chord(CTRL | SHIFT, Key::I);
    ide.choose("Source", "Token hints");
    ide.wait_for("Apply all");
    ide.click("Apply all");
    assert_eq!(ide.code(), "x=0\nif x then\n x+=1\nend");
    ide.chord(CTRL, Key::Z);
    assert_eq!(ide.code(), "x=0\nif (x) then\n x=(x+1)\nend");
}

#[test]
fn pico8s_ways_of_typing_are_options() {
    let mut ide = Ide::with_code("");
    ide.type_text("X");
    for option in ["Shift and a letter", "PICO-8's font"] {
        ide.choose("Insert a glyph", option);
    }
    ide.type_text("X");
    for (key, typed) in [(Key::P, "env"), (Key::J, "kan"), (Key::K, " ki"), (Key::K, "a")] {
        ide.chord(CTRL, key);
        ide.type_text(typed);
    }
    assert_eq!(ide.code(), "X❎ENVかn キa");
}
