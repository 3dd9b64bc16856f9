//! The dialog that exports the game.

use egui::Key;
use egui_kittest::kittest::Queryable;

use crate::harness::{CTRL, Ide, SHIFT, cart};

#[test]
fn a_cart_over_the_limit_goes_out_once_it_is_minified() {
    let code = format!("n=0\n{}print(n)", "n = n + (1)\n".repeat(1500));
    let mut ide = Ide::with_code(&code);
    ide.choose("File", "Export game");
    ide.wait_for("the code has 9006 tokens");
    assert!(ide.shows("4505"));
    ide.click("Minify the code");
    ide.click("Export…");
    ide.give_path("small");
    ide.wait_for("Exported small.p8.png");
    let exported = cartwright::project::files::read_cart(&ide.folder.at("small.p8.png")).unwrap();
    assert!(exported.cart.code.starts_with("e=0e+=1e+=1"));
    assert_eq!(ide.code(), code);
}

#[test]
fn a_page_takes_the_carts_that_are_ticked() {
    let other = cart("x=1");
    let mut ide = Ide::with_files(&[("game.p8", &cart("load(chr(n))")), ("level1.p8", &other)]);
    ide.choose("File", "Export game");
    ide.click("Web page");
    ide.wait_for("Other carts that go with it");
    ide.click("level1.p8");
    ide.click("Export…");
    ide.give_path("game.html");
    ide.wait_for("Exported game.html");
    assert!(!ide.shows("works out a cart's name"));
}

#[test]
fn a_tooltip_does_not_stay_over_a_dialog() {
    let mut ide = Ide::with_code("");
    let pointer = ide.window.get_by_label("Costliest functions first").rect().center();
    ide.send(egui::Event::PointerMoved(pointer));
    let labels = |ide: &Ide| ide.window.query_all_by_label("Costliest functions first").count();
    ide.window.run_steps(60);
    assert_eq!(labels(&ide), 2);
    ide.chord(CTRL | SHIFT, Key::E);
    assert_eq!(labels(&ide), 1);
}
