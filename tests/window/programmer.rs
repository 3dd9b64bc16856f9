//! Half an hour of a programmer's work: fix a jump, add a dash, fit the limit.

use cartwright::lang::Source;
use cartwright::project::files::read_cart;
use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;

use crate::harness::{CTRL, Ide, SHIFT};

const EXTRAS: &str = "-->8
-- extras
x=0
function tick()
 x=x+1
 if (x<0) jump(spd)

end

function old_title()
 local spd=2
 for i=0,15 do
  print(\"spd\",i*spd,i*8,i) circ(64,64,i*4,i) line(0,i,127,i*8,i)
 end
end

function label()
 local spd=#filler
 return \"spd\"..spd
end
";

/// The example, with a weak jump and a fourth tab that brings it to 8,150 tokens.
fn platformer() -> String {
    let cart = include_str!("../../tests/carts/small-platformer.p8")
        .replace("p.dy=-power\n", "p.dy=-power/2\n printh(\"jump \"..p.dy)\n")
        .replace(" update_player()\n update", " tick() label()\n update_player()\n update");
    let (code, data) = cart.split_at(cart.find("__gfx__").unwrap());
    let code = format!("{code}{EXTRAS}");
    let used = Source::standalone(&format!("{}filler={{}}", code.split_once("__lua__").unwrap().1))
        .tokens();
    let numbers: String =
        (0..8150 - used).map(|at| if at % 30 == 0 { "\n0," } else { "0," }).collect();
    format!("{code}filler={{{numbers}}}\n{data}")
}

impl Ide {
    fn go_to_line(&mut self, line: usize) {
        self.chord(CTRL, Key::L);
        self.type_text(&format!("{line}\n"));
    }

    fn retype_line(&mut self, line: usize, text: &str) {
        self.go_to_line(line);
        self.chord(SHIFT, Key::End);
        self.press(Key::Delete);
        self.type_text(text);
    }

    fn tokens(&self) -> usize {
        let tokens = self.window.state().workspace().unwrap().source().tokens();
        assert!(self.shows(&format!("Tokens {tokens} / 8192")));
        tokens
    }
}

#[test]
fn a_programmer_fixes_a_jump_adds_a_dash_and_fits_the_limit() {
    // 1. Named tabs, an outline with costs, and three meters.
    let mut ide = Ide::with_files(&[("game.p8", &platformer())]);
    ide.wait_for("jump: 32 tokens");
    assert!(
        ["foxfire", "player", "world", "Characters", "Compressed"].iter().all(|it| ide.shows(it))
    );
    assert_eq!(ide.tokens(), 8150);

    // 2. It plays beside the code, and no key lands in the text.
    let original = ide.code().to_owned();
    ide.watch("p.x");
    ide.watch("x+0");
    ide.chord(CTRL, Key::R);
    ide.watched("x+0", |frame| frame > 5);
    ide.click("Game screen");
    ide.window.key_down(Key::ArrowRight);
    ide.type_text("d");
    ide.watched("p.x", |x| x > 50);
    ide.window.key_up(Key::ArrowRight);
    assert_eq!(ide.code(), original);

    // 3. To a definition in another tab, and back.
    ide.pause();
    ide.click("extras");
    ide.click_with(CTRL, ide.cell(4, 11));
    assert!(ide.page().starts_with("-- player") && ide.shows("Line 14, column 10"));
    ide.click("Back");
    assert!(ide.page().starts_with("-- extras") && ide.shows("Line 5, column 12"));

    // 4. A breakpoint, with locals and the call stack.
    ide.click("player");
    ide.click_gutter(14, PointerButton::Primary);
    ide.press(Key::F5);
    ide.tap_until(Key::Z, "At tab 1 line 15");
    assert!(ide.shows("power = 3") && ide.shows("_update60"));

    // 5. Two steps, and a value in decimal and hex.
    for line in [16, 17] {
        ide.press(Key::F10);
        ide.wait_for(&format!("At tab 1 line {line}"));
    }
    ide.watch("p.dy");
    ide.wait_for("p.dy = -1.5  0xfffe.8000");

    // 6. Play on, then drag the timeline back a second.
    ide.click_gutter(14, PointerButton::Primary);
    let stopped = ide.watched("x+0", |_| true);
    ide.press(Key::F5);
    ide.watched("x+0", |frame| frame > stopped + 130);
    ide.pause();
    let last = ide.watched("x+0", |_| true);
    let strip = ide.window.get_by_label("Timeline").rect().shrink2(vec2(6.0, 0.0));
    ide.drag(strip.right_center(), strip.lerp_inside(vec2(1.0 - 60.0 / last as f32, 0.5)));
    ide.watched("x+0", |frame| (last - 70..last - 50).contains(&frame));

    // 7. The fix goes into the running game, where the player stays put.
    let place = ide.watched("p.x", |_| true);
    ide.click_with(Modifiers::NONE, ide.cell(14, 20));
    (0..2).for_each(|_| ide.press(Key::Backspace));
    ide.click("Apply to running game");
    ide.wait_for("Applied jump.");
    ide.watched("p.x", |x| x == place);
    ide.click("Output");
    ide.press(Key::F5);
    ide.tap_until(Key::Z, "jump -3");
    ide.pause();

    // 8. Completion, signature help, and a glyph that is one character.
    ide.click("extras");
    ide.go_to_line(6);
    ide.type_text(" if btn");
    ide.click("Complete btnp");
    ide.type_text("(");
    assert!(ide.shows("btnp([button], [player])"));
    for _ in 0..2 {
        ide.click("Insert a glyph");
        ide.click("❎");
    }
    ide.press(Key::Backspace);
    ide.type_text(") then\n");
    assert!(ide.page().contains("\n if btnp(❎) then\n"));

    // 9. A missing `end` is marked without a run, and the meter passes the limit.
    ide.type_text("p.dx=p.left and -4 or 4\nburst(p.x,p.y,12,8)\nburst(p.x,p.y-4,7,8)\np.dy=min(p.dy)\np.wish=max(p.wish-1)");
    ide.wait_for("1 error");
    ide.click("1 error");
    ide.click("'end' expected to close 'if'");
    assert!(ide.shows("Line 6, column 2") && ide.tokens() > 8192);

    // 10. The mark clears, and a selection shows its cost.
    ide.go_to_line(11);
    ide.press(Key::End);
    ide.type_text("\nend\n");
    ide.wait_for("tick: 64 tokens");
    assert!(!ide.shows("1 error"));
    ide.go_to_line(3);
    (0..12).for_each(|_| ide.chord(SHIFT, Key::ArrowDown));
    assert!(ide.shows("64 tokens selected"));

    // 11. A hint, then a function that is never used.
    let before = ide.tokens();
    ide.go_to_line(4);
    ide.chord(CTRL, Key::Period);
    assert!(ide.page().contains("\n x+=1\n") && ide.tokens() == before - 2);
    ide.wait_for(", never used");
    ide.press(Key::F4);
    ide.chord(CTRL, Key::Period);
    assert!(!ide.code().contains("old_title") && ide.tokens() <= 8192);

    // 12. A rename across tabs spares strings and a local, and is one undo step.
    let before = ide.code().to_owned();
    ide.go_to_line(5);
    ide.press(Key::End);
    ide.press(Key::ArrowLeft);
    ide.press(Key::F2);
    ide.type_text("speed\n");
    let renamed = before
        .replace("spd=1.25", "speed=1.25")
        .replace("*spd", "*speed")
        .replace("(spd)", "(speed)");
    assert!(ide.code() == renamed && renamed.matches("spd").count() == 3);
    ide.chord(CTRL, Key::Z);
    assert_eq!(ide.code(), before);

    // 13. An error gives its tab and line, and a click goes there.
    ide.retype_line(2, "x=p.dx");
    ide.chord(CTRL, Key::R);
    ide.wait_for("attempt to index");
    ide.click("world");
    ide.window.get_all_by_label_contains("tab 3 line 2").next().unwrap().click();
    ide.settle();
    assert!(ide.page().starts_with("-- extras") && ide.shows("Line 2,"));

    // 14. Esc stops an endless loop, with the edits intact.
    ide.retype_line(2, "while true do end");
    ide.chord(CTRL, Key::R);
    ide.pause();
    assert!(ide.page().contains("while true do end\n") && ide.page().contains("btnp(❎)"));

    // 15. The profile ranks functions, and `printh` has a console.
    ide.retype_line(2, "x=0 printh'ready'");
    ide.chord(CTRL, Key::R);
    ide.click("Output");
    ide.wait_for("ready");
    ide.click("Profile");
    ide.wait_for("tab 2 line");
    let top = |name| ide.window.get_all_by_label(name).next_back().unwrap().rect().top();
    assert!(top("_draw") < top("draw_sky"));

    // 16. A label, an image that holds the same cart, and a save that is still the `.p8`.
    ide.chord(CTRL, Key::Num7);
    ide.wait_for("The label is now");
    ide.prompt("export game.p8.png");
    ide.wait_for("Exported game.p8.png");
    ide.send(Event::PointerGone);
    ide.chord(CTRL, Key::S);
    let [text, image] =
        ["game.p8", "game.p8.png"].map(|name| read_cart(&ide.folder.at(name)).unwrap().cart);
    assert!(text.code == ide.code() && image.code.trim_end() == text.code.trim_end());
    assert!(image.rom == text.rom && text.label.is_some());
}
