use std::fs;

use super::*;
use crate::files::drop_file;
use crate::harness::eventually;

fn flat(colour: u8) -> Vec<u8> {
    png(&Grid::of((8, 8), vec![colour; 64]))
}

#[test]
fn a_linked_picture_follows_its_file() {
    let mut ide = example_in("Code");
    fs::write(ide.folder.at("hero.png"), flat(12)).unwrap();
    ide.choose("File", "Import");
    ide.give_path("hero.png");
    ide.wait_for("The picture goes to sprite");
    ide.enter("First sprite", "16");
    ide.wait_for("the sheet is in use there");
    ["Overwrite what is in use", "Import it again whenever it is saved", "Apply"]
        .into_iter()
        .for_each(|name| ide.click(name));
    ide.wait_for("Sprite 16");
    assert_eq!(ide.layer(Layer::Sheet).get((0, 8)), 12);

    fs::write(ide.folder.at("new.png"), flat(14)).unwrap();
    fs::rename(ide.folder.at("new.png"), ide.folder.at("hero.png")).unwrap();
    ide.wait_for("Imported hero.png again");
    assert_eq!(ide.layer(Layer::Sheet).get((0, 8)), 14);
}

#[test]
fn a_picture_dropped_with_no_cart_open_starts_one_that_names_no_folder() {
    let mut ide = Ide::with_files(&[]);
    fs::write(ide.folder.at("hero.png"), flat(12)).unwrap();
    drop_file(&mut ide, "hero.png");
    ide.wait_for("The picture goes to sprite 1");
    ide.press(Key::Enter);
    ide.wait_for("Sprite canvas");
    assert!(ide.open_cart().sections[0].text.starts_with("import hero.png "));
}

#[test]
fn a_broken_file_is_named_and_changes_nothing() {
    let mut ide = example_in("Map");
    ide.folder.write("level.tmx", "<map>");
    drop_file(&mut ide, "level.tmx");
    ide.wait_for("level.tmx: not a readable Tiled file");
    assert!(!ide.window.state().workspace().unwrap().has_unsaved_work());
}

#[test]
fn an_export_is_never_written_under_a_carts_name() {
    let mut ide = example_in("Sprites");
    ide.choose("File", "Export art");
    ["What to export", "The map, as PNG", "Export…"].into_iter().for_each(|name| ide.click(name));
    ide.give_path("game.p8.png");
    eventually("the export", || {
        ide.window.step();
        ide.shows("Exported game.p8.png.png")
    });
    let file = std::io::Cursor::new(fs::read(ide.folder.at("game.p8.png.png")).unwrap());
    assert_eq!(png::Decoder::new(file).read_info().unwrap().info().size(), (1024, 512));
}

#[test]
fn choices_keep_their_places_and_a_click_that_closes_a_list_does_nothing_else() {
    let mut ide = example_in("Map");
    fs::write(ide.folder.at("t.png"), png(&Grid::of((32, 8), vec![12; 256]))).unwrap();
    ide.folder.write("level.tmx", artist::LEVEL);
    drop_file(&mut ide, "level.tmx");
    ide.wait_for("cells to the map");
    let places = |ide: &Ide| {
        ["Add the objects to the code", "Overwrite what is in use"]
            .map(|name| ide.window.get_by_label(name).rect())
    };
    let before = places(&ide);
    ide.enter("Column", "2");
    ide.enter("Row", "13");
    ide.wait_for("in use there");
    assert_eq!(places(&ide), before);

    let tick = before[1].left_center() + vec2(6.0, 0.0);
    let is_ticked = |ide: &Ide| {
        let tick = ide.window.get_by_label("Overwrite what is in use");
        tick.accesskit_node().toggled() == Some(true.into())
    };
    for at in [tick, Pos2::new(20.0, 350.0), ide.window.get_by_label("Apply").rect().center()] {
        ide.click("Flag for COLLISION");
        assert!(ide.shows("No flag"));
        ide.drag_with(PointerButton::Primary, NONE, [at, at]);
        assert!(!ide.shows("No flag") && !is_ticked(&ide));
    }
    ide.drag_with(PointerButton::Primary, NONE, [tick, tick]);
    assert!(is_ticked(&ide));
}
