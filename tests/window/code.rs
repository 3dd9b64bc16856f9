//! The code editor and its meters.

use egui::{Event, ImeEvent, Key, Modifiers, OutputCommand};
use proptest::prelude::*;

use crate::harness::{CTRL, Ide, SHIFT, cart, eventually};

#[test]
fn typing_is_counted_at_once_and_undone_as_one_step() {
    let mut ide = Ide::with_code("");
    ide.type_text("x=1");
    assert!(ide.shows("Tokens 3 / 8192") && ide.shows("Characters 3 /") && ide.shows("Unsaved"));
    ide.wait_for("Compressed 3 /");
    ide.chord(CTRL, Key::Z);
    assert!(ide.code().is_empty() && ide.shows("Saved"));
    ide.chord(CTRL, Key::Y);
    assert_eq!(ide.code(), "x=1");
}

#[test]
fn blocks_indent_as_they_are_typed() {
    let mut ide = Ide::with_code("");
    ide.type_text("function f()\nif a then\nb()\nend\nend\n");
    assert_eq!(ide.code(), "function f()\n\tif a then\n\t\tb()\n\tend\nend\n");
}

#[test]
fn tab_indents_the_selection_and_keeps_the_keyboard() {
    let mut ide = Ide::with_code("a\n b\nc");
    ide.chord(SHIFT, Key::ArrowDown);
    ide.chord(SHIFT, Key::ArrowDown);
    ide.press(Key::Tab);
    ide.chord(CTRL, Key::B);
    assert_eq!(ide.code(), " -- a\n --  b\nc");
    ide.chord(SHIFT, Key::Tab);
    ide.press(Key::Escape);
    ide.type_text("z");
    assert_eq!(ide.code(), "zc");
}

#[test]
fn a_glyph_is_one_character() {
    let mut ide = Ide::with_code("");
    ide.send(Event::Paste("a⬅b".into()));
    assert!(ide.shows("Characters 3 /"));
    ide.press(Key::ArrowLeft);
    ide.press(Key::Backspace);
    ide.click("Insert a glyph");
    ide.click("❎");
    ide.type_text("!");
    assert_eq!(ide.code(), "a❎!b");
}

#[test]
fn the_pointer_selects_by_drag_word_and_line() {
    let mut ide = Ide::with_code("one two\nthree four\nfive");
    ide.drag(ide.cell(0, 4), ide.cell(1, 6));
    ide.type_text("x ");
    assert_eq!(ide.code(), "one x four\nfive");
    for (clicks, typed, result) in [(2, "y", "one x y\nfive"), (3, "z", "zfive")] {
        ide.window.run_steps(60);
        (0..clicks).for_each(|_| ide.drag(ide.cell(0, 7), ide.cell(0, 7)));
        ide.type_text(typed);
        assert_eq!(ide.code(), result);
    }
}

#[test]
fn cut_takes_the_selection_and_undo_selects_it_again() {
    let mut ide = Ide::with_code("one two");
    ide.chord(CTRL | SHIFT, Key::ArrowRight);
    ide.window.event(Event::Cut);
    ide.window.step();
    assert_eq!(
        ide.window.output().platform_output.commands,
        [OutputCommand::CopyText("one".into())]
    );
    assert_eq!(ide.code(), " two");
    ide.choose("Edit", "Undo");
    ide.type_text("1");
    assert_eq!(ide.code(), "1 two");
}

#[test]
fn an_input_method_changes_nothing_until_it_commits() {
    let mut ide = Ide::with_code("a");
    ide.press(Key::End);
    assert!(ide.window.output().platform_output.ime.is_some());
    ide.send(Event::Ime(ImeEvent::Preedit { text: "ka".into(), active_range_chars: None }));
    ide.press(Key::Backspace);
    assert_eq!(ide.code(), "a");
    ide.send(Event::Ime(ImeEvent::Commit("か".into())));
    assert_eq!(ide.code(), "aか");
}

#[test]
fn keys_and_shortcuts_in_one_frame_keep_their_order() {
    let mut ide = Ide::with_code("");
    let save = Event::Key {
        key: Key::S,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: CTRL,
    };
    ide.window.input_mut().events.extend([Event::Text("a".into()), save, Event::Text("b".into())]);
    ide.settle();
    assert_eq!((ide.folder.read("game.p8"), ide.code()), (cart("a"), "ab"));
}

#[test]
fn each_tab_is_edited_alone_and_undo_turns_to_it() {
    let mut ide = Ide::with_code("a\n-->8\n--enemies");
    ide.click("enemies");
    ide.press(Key::Backspace);
    ide.press(Key::End);
    ide.type_text("!");
    ide.chord(CTRL, Key::T);
    ide.type_text("c");
    assert_eq!(ide.code(), "a\n-->8\n--enemies!\n-->8\nc");
    ide.chord(CTRL, Key::Tab);
    assert_eq!(ide.page(), "a");
    (0..3).for_each(|_| ide.chord(CTRL, Key::Z));
    assert_eq!(ide.page(), "--enemies");
}

#[test]
fn an_included_file_is_a_tab_that_is_counted_and_saved() {
    let mut ide = Ide::with_files(&[("game.p8", &cart("#include a.lua")), ("a.lua", "x=1\r\n")]);
    ide.click("a.lua");
    ide.type_text("y=2\n");
    assert!(ide.shows("Tokens 6 /"));
    ide.chord(CTRL, Key::S);
    assert_eq!(ide.folder.read("a.lua"), "y=2\r\nx=1\r\n");
}

#[test]
fn find_goes_through_every_tab_and_gives_the_keyboard_back() {
    let mut ide = Ide::with_code("jump()\n-->8\nx\nJump=1");
    ide.chord(CTRL, Key::F);
    ide.type_text("jump\n");
    assert!(ide.shows("2 of 2"));
    ide.press(Key::Escape);
    ide.type_text("hop");
    ide.chord(CTRL, Key::L);
    ide.type_text("1\ny");
    ide.chord(CTRL, Key::G);
    ide.type_text("skip");
    assert_eq!(ide.code(), "skip()\n-->8\nyx\nhop=1");
}

#[test]
fn the_list_of_functions_and_alt_arrows_move_the_caret() {
    let mut ide = Ide::with_code("function first() end\n\nfunction second() end");
    ide.wait_for("second: 3 tokens");
    ide.click("second: 3 tokens, never used");
    assert!(ide.shows("Line 3, column 10"));
    ide.chord(Modifiers::ALT, Key::ArrowUp);
    assert!(ide.shows("Line 1, column 10"));
}

#[test]
fn the_far_end_of_a_very_long_line_is_scrolled_to_and_edited() {
    let mut ide = Ide::with_code(&"a=1 ".repeat(16384));
    ide.press(Key::End);
    ide.drag(ide.cell(0, 2), ide.cell(0, 2));
    ide.type_text("!");
    assert!(ide.code().find('!').unwrap() > 65400);
    assert!(ide.shows("Tokens 4915") && ide.shows("Characters 65537 / 65535"));
}

#[test]
fn an_idle_window_stops_painting() {
    let mut ide = Ide::with_code("x=1");
    ide.wait_for("Compressed 3 /");
    eventually("the last repaint", || {
        ide.window.step();
        ide.window.output().viewport_output.values().all(|it| it.repaint_delay.as_secs() > 3600)
    });
}

#[derive(Clone, Debug)]
enum Gesture {
    Press(Modifiers, Key),
    Type(&'static str),
    Cut,
    Drag([(usize, usize); 2]),
}

fn any_gesture() -> impl Strategy<Value = Gesture> {
    use Key::*;
    use prop::sample::select;
    let moves = [ArrowLeft, ArrowRight, ArrowUp, ArrowDown, Home, End, PageDown];
    let keys = [&moves[..], &[Backspace, Delete, Enter, Tab, A, B, D, T, Y, Z]].concat();
    let held = vec![Modifiers::NONE, SHIFT, CTRL, CTRL | SHIFT];
    let texts = vec![
        "-->8", "\n-->8\n", "\n", "⬅", "é", "\u{fe0f}", " ", "\t", "end", "do", "--[[", "\u{a0}",
    ];
    prop_oneof![
        6 => (select(held), select(keys)).prop_map(|(held, key)| Gesture::Press(held, key)),
        4 => select(texts).prop_map(Gesture::Type),
        1 => Just(Gesture::Cut),
        1 => [(0..5usize, 0..9usize), (0..5, 0..9)].prop_map(Gesture::Drag),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..ProptestConfig::default() })]
    #[test]
    fn whatever_is_done_can_be_undone(gestures in prop::collection::vec(any_gesture(), 0..40)) {
        let code = "if ⬆\u{fe0f} then\n é()\nend\n-->8\n\tあ";
        let mut ide = Ide::with_code(code);
        for gesture in &gestures {
            match *gesture {
                Gesture::Press(held, key) => ide.chord(held, key),
                Gesture::Type(text) => ide.send(Event::Text(text.into())),
                Gesture::Cut => ide.send(Event::Cut),
                Gesture::Drag([from, to]) => ide.drag(ide.cell(from.0, from.1), ide.cell(to.0, to.1)),
            }
            prop_assert!(ide.code().contains(&ide.page()));
        }
        gestures.iter().for_each(|_| ide.chord(CTRL, Key::Z));
        prop_assert_eq!(ide.code(), code);
    }
}
