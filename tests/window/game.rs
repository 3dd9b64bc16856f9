//! The game beside the editor.

use egui::{Event, Key};
use egui_kittest::kittest::Queryable;

use crate::harness::{CTRL, Ide, cart};

fn running(code: &str) -> Ide {
    let mut ide = Ide::with_code(code);
    ide.chord(CTRL, Key::R);
    ide
}

#[test]
fn the_keyboard_goes_to_the_game_and_comes_back() {
    let code = "n=0 function _update() if(btnp(5)) n+=1 printh('shot '..n)\nend";
    let mut ide = running(&format!("printh'ready' {code}"));
    ide.wait_for("ready");
    let shoot = |ide: &mut Ide, count: u32| {
        // A button that is down as the game starts or resumes does not count, so try again.
        crate::harness::eventually("a shot", || {
            ide.press(Key::X);
            ide.type_text("x");
            std::thread::sleep(std::time::Duration::from_millis(100));
            ide.settle();
            ide.shows(&format!("shot {count}"))
        });
    };
    shoot(&mut ide, 1);
    assert!(ide.shows("Saved"));

    ide.press(Key::Escape);
    ide.type_text(" ");
    assert!(ide.shows("Paused") && ide.code().starts_with(' '));
    ide.press(Key::F5);
    shoot(&mut ide, 2);

    ide.drag(ide.cell(0, 0), ide.cell(0, 0));
    ide.type_text(" ");
    assert!(ide.shows("Running") && ide.code().starts_with("  p"));
}

#[test]
fn the_second_player_the_mouse_and_typed_text_reach_the_cart() {
    let mut ide = running(
        "poke(0x5f2d,1) function _update()
          if(t()>.2 and not said) said=1 printh'ready'
          if(btn(2,1)) printh'second player up'
          if(stat(34)==1) printh('click '..stat(32)..','..stat(33))
          if(stat(30)) printh('typed '..stat(31))
        end",
    );
    ide.wait_for("ready");
    ide.press(Key::E);
    ide.wait_for("second player up");
    ide.send(Event::Text("k".into()));
    ide.wait_for("typed k");
    ide.click("Game screen");
    ide.wait_for("click 64,64");
}

#[test]
fn an_error_in_an_included_file_opens_its_line() {
    let files = [("game.p8", &*cart("#include a.lua")), ("a.lua", "x=1\n\n y.z=2\n")];
    let mut ide = Ide::with_files(&files);
    ide.click("Run");
    ide.wait_for("a.lua line 3");
    assert!(ide.shows("Line 3, column 2"));
    ide.type_text("y={} ");
    ide.chord(CTRL, Key::R);
    ide.wait_for("Ended");
}

#[test]
fn a_syntax_error_opens_its_tab() {
    let mut ide = running("x=1\n-->8\ny=2\nz==3");
    ide.wait_for("tab 1 line 2");
    assert_eq!(ide.page(), "y=2\nz==3");
}

#[test]
fn keys_meant_for_a_game_that_has_just_failed_do_not_reach_the_code() {
    let mut ide = running("function _update() if(t()>.2) printh'ready'\nif(btn(4)) boom()\nend");
    ide.wait_for("ready");
    ide.window.key_down(Key::Z);
    crate::harness::eventually("the error", || {
        ide.window.key_down(Key::Z);
        ide.type_text("z");
        ide.shows("Failed")
    });
    ide.type_text("zzz");
    assert!(ide.shows("Saved"));
    ide.window.run_steps(70);
    ide.type_text("--");
    assert!(ide.code().contains("--if(btn(4))"));
}

#[test]
fn an_endless_loop_leaves_the_window_responsive() {
    let mut ide = running("printh'looping' while true do end");
    ide.wait_for("looping");
    ide.press(Key::Escape);
    ide.chord(CTRL, Key::A);
    ide.type_text("printh'free'");
    ide.chord(CTRL, Key::R);
    ide.wait_for("free");
}

#[test]
fn run_takes_the_file_as_it_is_on_disk() {
    let mut ide = Ide::with_code("printh'old'");
    ide.folder.write("game.p8", &cart("printh'from disk'"));
    ide.chord(CTRL, Key::R);
    ide.wait_for("from disk");
}

#[test]
fn a_cstore_is_an_edit_and_its_undo_reaches_the_running_game() {
    let mut ide = running(
        "poke(0,7) cstore(0,0,1) printh'stored' function _update() if(@0==0) printh'undone'\nend",
    );
    ide.wait_for("stored");
    assert!(ide.shows("Saved"));
    assert_eq!(ide.window.state().workspace().unwrap().cart().rom[0], 7);
    assert!(ide.folder.read("game.p8").contains("__gfx__\n70"));
    ide.chord(CTRL, Key::Z);
    ide.wait_for("undone");
}

#[test]
fn pasted_text_and_dropped_files_reach_the_cart() {
    let mut ide = running(
        "printh'ready' function _update()
  if(stat(4)!='') printh('pasted '..stat(4))
  if(stat(120)) serial(0x800,0x4300,4) printh('file '..chr(peek(0x4300,4)))
  if(stat(121)) serial(0x802,0x4300,5) printh('image '..%0x4300 ..' '..@0x4304)
end",
    );
    ide.wait_for("ready");
    ide.send(Event::Paste("word".into()));
    ide.wait_for("pasted word");
    ide.folder.write("level.txt", "data");
    crate::files::drop_file(&mut ide, "level.txt");
    ide.wait_for("file data");
    let picture = cartwright::play::capture::png(&[8; 128 * 128], 1).unwrap();
    std::fs::write(ide.folder.at("red.png"), picture).unwrap();
    crate::files::drop_file(&mut ide, "red.png");
    ide.wait_for("image 128 8");
}

#[test]
fn a_cart_that_calls_stop_can_be_resumed() {
    let mut ide = running("stop() printh'went on'");
    ide.wait_for("Paused");
    assert!(!ide.shows("went on"));
    ide.press(Key::F5);
    ide.wait_for("went on");
}

#[test]
fn a_hidden_game_leaves_its_room_to_the_editor_until_the_next_run() {
    let mut ide = Ide::with_code("function _draw() cls(1) end");
    let width = |ide: &Ide| ide.window.get_by_label("Code text").rect().width();
    let narrow = width(&ide);
    ide.click("Hide the game");
    assert!(width(&ide) > narrow + 300.0 && !ide.shows("Game screen"));
    ide.chord(CTRL, Key::R);
    ide.wait_for("Running");
    assert_eq!(width(&ide), narrow);
    ide.chord(CTRL, Key::F11);
    ide.type_text("x");
    assert!(ide.code().starts_with('x'));
    ide.choose("View", "Hide the game");
    assert!(ide.shows("Paused"));
}

#[test]
fn news_goes_with_the_next_key_once_it_could_be_read() {
    let mut ide = Ide::with_code("");
    ide.choose("Cart", "Run on change");
    ide.press(Key::ArrowLeft);
    ide.window.run_steps(150);
    assert!(ide.shows("Run on change is on."));
    ide.press(Key::ArrowLeft);
    assert!(!ide.shows("Run on change is on."));
}
