//! The Cartridge tab.

use egui::{Key, Modifiers};

use crate::harness::Ide;

#[test]
fn a_title_typed_there_heads_the_code_and_undoes_in_one_step() {
    let mut ide = Ide::with_code("x=1");
    ide.click("Cartridge");
    ide.click("Title");
    ide.type_text("my game");
    assert_eq!(ide.code(), "-- my game\n-- \nx=1");
    ide.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(ide.code(), "x=1");
}

#[test]
fn packed_sprites_leave_the_sheet_and_come_back_in_the_game() {
    let mut ide = Ide::with_code("\n__gfx__\n0c");
    ide.click("Cartridge");
    ide.wait_for("Sprites 0-127: 4096 bytes become");
    ide.click("Clear the original, to use its place again");
    crate::harness::eventually("the pack", || {
        ide.click("Pack it");
        !ide.code().is_empty()
    });
    assert_eq!(ide.rom()[0], 0);
    ide.chord(Modifiers::ALT, Key::ArrowRight);
    ide.type_text("function _init() a=@0 load_sprites() printh(a..' then '..@0) end");
    ide.chord(Modifiers::COMMAND, Key::R);
    ide.wait_for("0 then 192");
}
