//! `import`, and the art that `export` writes, through the binary.

use super::files::Folder;

const EXAMPLE: &str = include_str!("../../tests/carts/small-platformer.p8");

fn with_example() -> Folder {
    let folder = Folder::with_game("");
    folder.write("game.p8", EXAMPLE);
    folder
}

#[test]
fn a_map_goes_out_to_tiled_and_into_a_new_cart_unchanged() {
    let folder = with_example();
    folder.run("export game level.tmx", 0);
    folder.run("import game level.tmx", 0);
    assert_eq!(folder.read("game.p8"), EXAMPLE.as_bytes());
    let report: serde_json::Value =
        serde_json::from_str(&folder.run("import new level.tmx --json", 0)).unwrap();
    assert_eq!(report["lost"], serde_json::json!([]));
    folder.run("export game a.map.png", 0);
    folder.run("export new.p8 b.map.png", 0);
    assert!(folder.read("a.map.png") == folder.read("b.map.png"));
}

#[test]
fn an_enlarged_sheet_and_a_label_come_back_as_they_went() {
    let folder = with_example();
    folder.run("export game big.png --scale 4", 0);
    assert!(folder.run("import new big.png", 0).contains("1/4 of its size"));
    folder.run("import new big.png --to label", 0);
    for (from, to) in [("game", "a.png"), ("new", "b.png"), ("new", "c.label.png")] {
        folder.run(&format!("export {from} {to}"), 0);
    }
    assert!(folder.read("a.png") == folder.read("b.png"));
    folder.run("import other c.label.png", 0);
    assert_eq!(folder.info("other")["sprites"], folder.info("game")["sprites"]);
}

#[test]
fn an_animation_is_exported_as_a_gif_that_keeps_its_time() {
    let folder = with_example();
    folder.write("bare.p8", "pico-8 cartridge\nversion 43\n__lua__\n");
    assert!(folder.run("export bare a.gif", 1).contains("no animation"));
    folder.write("game.p8", format!("{EXAMPLE}animation a 8 1 1 1 2 3 2\n"));
    assert!(folder.run("export game a.gif", 1).contains("wisp, a"));
    folder.run("export game a.gif --animation a --scale 2", 0);
    let bytes = folder.read("a.gif");
    let frames: Vec<_> = gif::Decoder::new(&bytes[..]).unwrap().into_iter().flatten().collect();
    assert_eq!(
        (frames.len(), frames[0].width, frames.iter().map(|it| it.delay).sum()),
        (4, 16, 50u16)
    );
    assert!(frames[1].buffer == frames[3].buffer && frames[0].buffer != frames[1].buffer);
}

#[test]
fn a_bad_file_changes_nothing_and_an_export_backs_up_what_it_replaces() {
    let folder = with_example();
    folder.write("a.png", "my only drawing");
    assert!(folder.run("import game a.png", 1).contains("a.png: not a readable PNG file"));
    assert!(folder.run("import game a.bmp", 1).contains(".aseprite"));
    folder.run("import game a.png --at 128,0", 2);
    assert_eq!(folder.read("game.p8"), EXAMPLE.as_bytes());
    folder.run("export game a.png", 0);
    let mut backups = std::fs::read_dir(folder.0.path().join("home/backup")).unwrap().flatten();
    assert!(backups.any(|it| std::fs::read(it.path()).is_ok_and(|it| it == b"my only drawing")));
}
