//! The tools around a running game.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::harness::{CTRL, Ide, SHIFT, eventually};

const HOPPER: &str = "lift=3
function jump(power)
 p.dy=power
 p.hops+=1
 printh('hop '..p.hops)
end
function _init() p={y=100,dy=0,hops=0} n=0 mset(2,2,1) fset(1,1) sset(8,0,9) end
function _update60()
 n+=1
 if (btnp(4)) jump(lift)
 if (n%20==0) printh'beat'
end
function _draw()
 cls(1)
 map()
 rectfill(40,40,50,50,8)
end";

impl Ide {
    fn hopper() -> Ide {
        let mut ide = Ide::with_code(HOPPER);
        ide.chord(CTRL, Key::R);
        ide.wait_for("beat");
        ide
    }

    pub fn pause(&mut self) {
        self.press(Key::Escape);
        self.wait_for("Paused");
    }

    /// A button that is down as the game resumes does not count, so it may take a few tries.
    pub fn tap_until(&mut self, key: Key, text: &str) {
        eventually(text, || {
            self.press(key);
            self.shows(text)
        });
    }

    pub fn click_at(&mut self, pos: Pos2, button: PointerButton) {
        self.window.event(Event::PointerMoved(pos));
        for pressed in [true, false] {
            self.window.event(Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
    }

    pub fn click_gutter(&mut self, row: usize, button: PointerButton) {
        let x = self.window.get_by_label("Breakpoint gutter").rect().center().x;
        self.click_at(Pos2::new(x, self.cell(row, 0).y), button);
    }

    pub fn watch(&mut self, expression: &str) {
        self.click("Debug");
        self.click("New watch");
        self.type_text(&format!("{expression}\n"));
    }

    pub fn prompt(&mut self, line: &str) {
        self.chord(CTRL, Key::Backtick);
        self.type_text(&format!("{line}\n"));
    }

    /// The whole number that a watch shows, once it has one that `is_right`.
    pub fn watched(&mut self, expression: &str, is_right: impl Fn(i32) -> bool) -> i32 {
        let (prefix, mut found) = (format!("{expression} = "), None);
        eventually(&prefix, || {
            self.window.step();
            let label = self
                .window
                .query_all_by_label_contains(&prefix)
                .find_map(|row| row.accesskit_node().label());
            found = label.and_then(|label| {
                label.strip_prefix(&prefix)?.split([' ', '.']).next()?.parse().ok()
            });
            found.is_some_and(&is_right)
        });
        found.unwrap()
    }

    fn click_pixel(&mut self, x: f32, y: f32) {
        let screen = self.window.get_by_label("Game screen").rect();
        self.click_at(screen.lerp_inside(vec2(x + 0.5, y + 0.5) / 128.0), PointerButton::Primary);
    }

    fn captured(&mut self, name: &str) -> Vec<u8> {
        self.wait_for(name);
        std::fs::read(self.folder.at("home/captures").join(name)).unwrap()
    }
}

#[test]
fn a_breakpoint_shows_locals_and_steps_and_a_fix_is_applied_in_place() {
    let mut ide = Ide::hopper();
    ide.click_gutter(1, PointerButton::Primary);
    ide.click("Game screen");
    ide.tap_until(Key::Z, "At tab 0 line 3");
    assert!(ide.shows("power = 3  0x0003.0000") && ide.shows("_update60"));
    ide.press(Key::F10);
    ide.wait_for("At tab 0 line 4");
    ide.watch("p.dy");
    ide.watched("p.dy", |dy| dy == 3);
    ide.chord(SHIFT, Key::F10);
    ide.wait_for("At tab 0 line 11");
    assert_eq!(ide.code(), HOPPER);

    ide.choose("Edit", "Go to line");
    ide.type_text("1\n");
    ide.click_gutter(1, PointerButton::Primary);
    ide.drag(ide.cell(2, 6), ide.cell(2, 6));
    ide.type_text("-");
    ide.click("Apply to running game");
    ide.wait_for("Applied jump.");
    ide.press(Key::F5);
    ide.tap_until(Key::Z, "p.dy = -3");
}

#[test]
fn a_condition_picks_the_pass_and_the_timeline_goes_back_and_forth() {
    let mut ide = Ide::with_code(HOPPER);
    ide.click_gutter(9, PointerButton::Secondary);
    ide.type_text("n==70");
    ide.watch("n");
    ide.chord(CTRL, Key::R);
    ide.wait_for("At tab 0 line 10");
    ide.watched("n", |n| n == 70);
    for (key, frame) in [(Key::OpenBracket, 69), (Key::OpenBracket, 68), (Key::CloseBracket, 69)] {
        ide.chord(CTRL, key);
        ide.watched("n", |n| n == frame);
    }
    let strip = ide.window.get_by_label("Timeline").rect();
    ide.drag(strip.right_center() - vec2(6.0, 0.0), strip.center());
    ide.watched("n", |n| (33..=36).contains(&n));
    ide.click("Plot it over time");
    ide.wait_for("Plot of the watch");
    ide.press(Key::F5);
    ide.watched("n", |n| n == 70);
    assert_eq!(ide.code(), HOPPER);
}

#[test]
fn a_pixel_leads_to_its_line_and_its_map_cell() {
    let mut ide = Ide::hopper();
    ide.pause();
    ide.click_pixel(45.0, 45.0);
    ide.wait_for("Line 16,");
    assert!(ide.shows("rectfill(40,40,50,50,8)") && ide.shows("3 of 3"));
    ide.click("Previous draw call");
    ide.wait_for("Line 15,");
    ide.click_pixel(16.0, 16.0);
    ide.wait_for("Map cell 2,2");
    ide.click("Map cell 2,2");
    assert!(ide.shows("Map canvas"));
}

#[test]
fn the_prompt_runs_lua_and_commands_and_survives_a_loop() {
    let mut ide = Ide::with_code(HOPPER);
    ide.prompt("6*7");
    ide.wait_for("42");
    ide.prompt("run");
    ide.wait_for("×2");
    ide.prompt("::a:: goto a");
    ide.wait_for("taking too long");
    ide.prompt("poke(0x8000,171) jump(9)");
    ide.wait_for("hop 1");
    ide.click("Filter the output");
    ide.type_text("BEAT");
    assert!(!ide.shows("hop 1") && ide.shows("beat"));

    ide.click("Memory");
    ide.click("Memory region");
    ide.click("8000  Upper memory");
    ide.wait_for("8000 ab 00");
    ide.prompt("export out.p8.png");
    ide.wait_for("Exported out.p8.png");
    ide.prompt("save copy");
    assert!(ide.folder.read("copy.p8").contains("lift=3") && ide.code() == HOPPER);
}

#[test]
fn the_profile_ranks_functions_and_leads_to_them() {
    let mut ide = Ide::hopper();
    ide.click("Profile");
    ide.wait_for("tab 0 line 13");
    let top = |name| {
        ide.window
            .get_all_by_label(name)
            .map(|it| it.rect())
            .max_by(|a, b| a.left().total_cmp(&b.left()))
            .unwrap()
    };
    let (draw, update) = (top("_draw"), top("_update60"));
    assert!(draw.top() < update.top());
    ide.click_at(draw.center(), PointerButton::Primary);
    ide.wait_for("Line 13,");
}

#[test]
fn captures_are_on_pico8s_keys_and_saved_input_replays() {
    let mut ide = Ide::hopper();
    ide.tap_until(Key::Z, "hop 2");
    ide.pause();
    ide.press(Key::F6);
    assert_eq!(
        png::Decoder::new(std::io::Cursor::new(ide.captured("game_0.png")))
            .read_info()
            .unwrap()
            .info()
            .width,
        512
    );
    ide.press(Key::F7);
    ide.wait_for("The label is now");
    assert_eq!(
        ide.window.state().workspace().unwrap().cart().label.as_ref().unwrap()[45 * 128 + 45],
        8
    );

    ide.press(Key::F8);
    ide.watch("n");
    let first = ide.watched("n", |_| true);
    (0..6).for_each(|_| ide.chord(CTRL, Key::CloseBracket));
    ide.watched("n", |n| n == first + 6);
    ide.press(Key::F9);
    let gif = ide.captured("game_0.gif");
    assert_eq!(
        gif::Decoder::new(&gif[..])
            .unwrap()
            .into_iter()
            .map(|frame| frame.unwrap().delay)
            .sum::<u16>(),
        10
    );

    ide.choose("Cart", "Save the run's input");
    ide.captured("game_0.keys");
    let mut replay = std::process::Command::new(env!("CARGO_BIN_EXE_cartwright"));
    replay.args([
        "run",
        "game",
        "--headless",
        "--input",
        "home/captures/game_0.keys",
        "--home",
        "home",
        "--ticks",
        &first.to_string(),
    ]);
    assert!(
        String::from_utf8(replay.current_dir(ide.folder.at("")).output().unwrap().stdout)
            .unwrap()
            .contains("hop 2")
    );

    ide.choose("Cart", "Replay the input");
    ide.click("Output");
    ide.wait_for("hop 2");
}

#[test]
fn the_game_can_fill_the_window() {
    let mut ide = Ide::hopper();
    ide.chord(SHIFT, Key::F11);
    assert!(
        !ide.shows("Code text") && ide.window.get_by_label("Game screen").rect().width() == 512.0
    );
    ide.click("Game fills the window");
    assert!(ide.shows("Code text"));
}

#[test]
fn a_table_opens_and_closes_at_a_click() {
    let mut ide = Ide::with_code("bag={inner={gems=7}} function _draw() end");
    ide.watch("bag");
    ide.chord(CTRL, Key::R);
    ide.wait_for("bag = table");
    for row in ["bag = table", "inner = table"] {
        ide.click(row);
    }
    assert!(ide.shows("gems = 7"));
    ide.click("bag = table");
    assert!(!ide.shows("gems = 7"));
}

/// Stops, in the way that `ending` says, once `go` is set at the prompt.
fn waiting_for_go(ending: &str) -> Ide {
    let mut ide = Ide::with_code(&format!(
        "--\nfunction _update60()\n n=go and n+1 or 0\n if n>30 then\n  {ending}\n end\nend"
    ));
    ide.chord(CTRL, Key::R);
    ide.wait_for("Running");
    ide
}

#[test]
fn an_error_leaves_the_caret_with_someone_who_is_typing() {
    let mut ide = waiting_for_go("nope()");
    ide.prompt("go=true");
    ide.click_at(ide.cell(0, 9), PointerButton::Primary);
    crate::harness::eventually("the error", || {
        ide.type_text("x");
        ide.shows("Failed")
    });
    ide.type_text("y");
    assert!(ide.code().lines().next().unwrap().ends_with("xy") && ide.code().contains("  nope()"));
}

#[test]
fn a_breakpoint_leaves_the_keyboard_with_the_prompt() {
    let mut ide = waiting_for_go("n=40");
    ide.click_gutter(4, PointerButton::Primary);
    let code = ide.code().to_owned();
    ide.prompt("go=true");
    ide.wait_for("Paused");
    ide.type_text("n*2\n");
    ide.wait_for("62");
    assert_eq!(ide.code(), code);
}
