//! `export --minify`, and what goes into a page.

use crate::files::Folder;
use base64::Engine;
use cartwright::convert::bundle;

#[test]
fn minifying_brings_a_cart_within_the_limit_and_leaves_it_alone() {
    let folder = Folder::with_game(&format!("n=0\n{}printh(n)\n", "n = n + (1)\n".repeat(1500)));
    let before = folder.read("game.p8");
    assert!(folder.run("export game out.p8.png", 1).contains("minify or shorten"));
    folder.run("export game out.p8.png --minify", 0);
    assert_eq!(folder.run("run out.p8.png --headless", 0), "1500\n");
    folder.run("export game game.p8 --minify", 1);
    folder.run("export game sheet.png --minify", 2);
    assert_eq!(folder.read("game.p8"), before);
}

#[test]
fn code_that_does_not_parse_is_not_minified() {
    let folder = Folder::with_game("a=1\n#include lib.lua\n");
    folder.write("lib.lua", "\nb=)");
    assert!(folder.run("export game out.p8 --minify", 1).contains("lib.lua line 2"));
}

fn packed(folder: &Folder, options: &str) -> bundle::Carts {
    folder.run(&format!("export game game.html{options}"), 0);
    let page = String::from_utf8(folder.read("game.html")).unwrap();
    let block = page.split("id=\"carts\"").nth(1).unwrap().split(['<', '>']).nth(1).unwrap();
    bundle::unpack(&base64::prelude::BASE64_STANDARD.decode(block).unwrap()).unwrap()
}

#[test]
fn a_page_holds_the_carts_that_the_game_names_and_nothing_private() {
    let folder = Folder::with_game("load'two' ?'diary'\n__meta:notes__\nmy secret\n");
    folder.write("two.p8", "reload(0,0,max(1,2),'art.p8') load('game')");
    ["art.p8", "diary.p8", "level1.p8"].iter().for_each(|name| folder.write(name, "x=1"));
    let names = |options| packed(&folder, options).into_iter().map(|it| it.0).collect::<Vec<_>>();
    assert_eq!(names(""), ["game.p8", "two.p8", "art.p8"]);
    assert_eq!(names(" --with level1"), ["game.p8", "level1.p8", "two.p8", "art.p8"]);
    assert!(!packed(&folder, "")[0].1.contains("secret"));
    assert!(folder.run("export game game.html --with level2", 1).contains("no cart \"level2\""));
}

#[test]
fn a_name_that_is_worked_out_brings_its_series() {
    let folder = Folder::with_game("kind='level' load(won and 'end' or kind..'_'..n)\n");
    let others = ["end.p8", "level_1.p8", "level_2.p8", "level_notes.p8"];
    others.iter().for_each(|name| folder.write(name, "x=1"));
    let names: Vec<_> = packed(&folder, "").into_iter().map(|it| it.0).collect();
    assert_eq!(names[1..], others[..3]);
}
