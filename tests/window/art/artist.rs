//! A pixel artist's half hour: a walk cycle and a room.

use cartwright::cart::layout::MUSIC;
use cartwright::edit::art::{Animation, Palette, Shared, sprites};
use cartwright::edit::meta;
use egui::Color32;

use super::*;
use crate::files::drop_file;
use crate::harness::SHIFT;

/// Names a sprite by number, and reports a pixel of the grass from inside the running game.
const WATCHER: &str = "-->8\nfunction _update60() end\nfunction _draw()\n spr(16,0,0)\n \
    if (seen~=sget(64,16)) seen=sget(64,16) changes=(changes or 0)+1 printh(changes..': grass '..seen)\nend\n__gfx__";

pub const LEVEL: &str = r#"<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="4" columns="4"><image source="t.png" width="32" height="8"/>
<tile id="0"><properties><property name="COLLISION" type="bool" value="true"/></properties></tile></tileset>
<layer name="a" width="3" height="2"><data encoding="csv">1,2,0,3,4,1</data></layer>
<objectgroup><object id="1" name="PLAYER" x="8" y="4"><point/></object></objectgroup></map>"#;

#[test]
fn a_walk_cycle_and_a_room() {
    let mut ide = Ide::with_files(&[]);
    ide.folder.write("game.p8", &EXAMPLE.replace("__gfx__", WATCHER));
    drop_file(&mut ide, "game.p8");
    let original = ide.open_cart();
    ide.click("Sprites");
    assert!(ide.shows("Sprite canvas") && ide.shows("Colour 15"));
    assert_eq!(ide.window.get_by_label("Sprite sheet").value().unwrap(), "Map rows 32-43");

    draw_a_frame(&mut ide);
    animate_it(&mut ide);
    try_a_hidden_colour(&mut ide);
    draw_grass(&mut ide);
    build_a_room(&mut ide);
    import_a_level(&mut ide);
    move_the_grass(&mut ide);

    ide.chord(CTRL, Key::R);
    ide.wait_for("1: grass 11");
    stray_into_the_map(&mut ide);
    ide.choose_sprites(40, 40, SHIFT);
    ide.click("Colour 9");
    ide.click("Replace all alike");
    ide.stroke((64, 16), (64, 16));
    ide.wait_for("2: grass 9");

    ide.chord(CTRL, Key::S);
    let saved = ide.open_cart();
    let mut ide = ide.restart(Some("game.p8"));
    assert!(ide.open_cart() == saved && Palette::of(&saved).0[3] == 19);
    assert!(saved.rom[MUSIC..] == original.rom[MUSIC..] && saved.code.starts_with(&original.code));
    ide.click("Sprites");
    ide.choose_sprites(64, 81, SHIFT);
    ide.wait_for("Preview, at sprite 66");
}

fn draw_a_frame(ide: &mut Ide) {
    ide.choose_sprites(64, 81, SHIFT);
    assert!(ide.shows("Sprite 64") && ide.shows("2×2"));
    let [spot] = ide.spots([(3, 35)]);
    let spot = spot + vec2(6.0, 6.0);
    let before = ide.status_at(spot);
    ide.wheel(1.0);
    let after = ide.status_at(spot);
    assert!(after[..2] == [3.0, 35.0] && after[3] > before[3] && after[3].fract() == 0.0);
    ide.window.key_down(Key::Space);
    ide.drag_with(PointerButton::Primary, NONE, [spot, spot + vec2(after[3], 0.0)]);
    ide.window.key_up(Key::Space);
    assert_eq!(ide.status_at(spot)[..2], [2.0, 35.0]);
    ide.press(Key::Num0);

    let block = |ide: &Ide| ide.part(Layer::Sheet, (0, 32), (16, 16));
    ide.click("Mirror across");
    ide.click("Colour 8");
    ide.stroke((4, 32), (4, 47));
    let legs = Grid::from_fn((16, 16), |(x, _)| if x == 4 || x == 11 { 8 } else { 0 });
    assert_eq!(block(ide), legs);
    ide.chord(CTRL, Key::Z);
    assert!(block(ide).is_blank());
    ide.chord(CTRL, Key::Y);
    assert_eq!(block(ide), legs);

    ide.click("Mirror across");
    ide.click("Colour 1");
    let leg = ide.spots([(4, 40); 2]);
    ide.drag_with(PointerButton::Secondary, NONE, leg);
    ide.press(Key::G);
    let before = ide.layer(Layer::Sheet);
    ide.stroke((14, 40), (14, 40));
    let filled = Vec::from_iter(before.differences(&ide.layer(Layer::Sheet)));
    assert_eq!(
        (Area::around(filled), block(ide).get((15, 15))),
        (Some(Area::new((12, 32), (4, 16))), 8)
    );
}

fn animate_it(ide: &mut Ide) {
    let text = ide.copied(|ide| ide.window.event(Event::Copy));
    assert!(text.starts_with("[gfx]10100000800"));
    ide.press(Key::L);
    for sprite in [66, 68, 70] {
        ide.choose_sprites(sprite, sprite, NONE);
        ide.send(Event::Paste(text.clone()));
    }
    ide.press(Key::L);
    ide.enter("Name of the animation", "walk");
    let walk =
        Animation { name: "walk".into(), fps: 8, size: (2, 2), frames: vec![64, 66, 68, 70] };
    assert_eq!(meta::all::<Animation>(&ide.open_cart()).pop(), Some(walk));
    for sprite in [64, 70, 64] {
        ide.wait_for(&format!("Preview, at sprite {sprite}"));
    }

    let onion = Color32::WHITE.gamma_multiply(0.3);
    assert_eq!(ide.painted(onion), 0);
    ide.click("Onion skin");
    assert_eq!(ide.painted(onion), 1);
    ide.click("Colour 9");
    ide.press(Key::B);
    ide.stroke((53, 46), (53, 46));
    ide.press(Key::S);
    ide.stroke((52, 44), (52, 47));
    [Key::ArrowRight, Key::ArrowRight, Key::Enter].into_iter().for_each(|key| ide.press(key));
    assert_eq!(ide.part(Layer::Sheet, (52, 46), (3, 1)).cells(), [0, 9, 8]);
}

fn try_a_hidden_colour(ide: &mut Ide) {
    let rom = ide.open_cart().rom;
    ["Colour 3", "Hidden colours", "Show as 131"].into_iter().for_each(|name| ide.click(name));
    assert_eq!(ide.copied(|ide| ide.window.get_by_label("Copy the line").click()), "pal(3,131,1)");
    ide.press(Key::Escape);
    ide.press(Key::B);
    ide.spots([]);
    assert!(ide.painted(faded(19, 0.8)) == 1 && ide.open_cart().rom == rom);
}

fn draw_grass(ide: &mut Ide) {
    ide.choose_sprites(16, 16, SHIFT);
    ide.click("Tiled view");
    ide.click("Colour 10");
    ide.spots([]);
    assert_eq!(ide.painted(faded(10, 0.8)), 9);
    ide.stroke((6, 13), (9, 13));
    let row = ide.part(Layer::Sheet, (0, 13), (9, 1)).map(|colour| colour == 10);
    assert_eq!(row.cells(), [true, true, false, false, false, false, true, true, false]);
    ide.click("Tiled view");
    for expected in [0, 1] {
        ide.click("Flag 0");
        assert_eq!(sprites::flags(&ide.open_cart(), 16), expected);
    }
}

fn build_a_room(ide: &mut Ide) {
    ide.click("Map");
    ide.choose_sprites(13, 46, NONE);
    let [spot] = ide.spots([(2, 1)]);
    let before = ide.layer(Layer::Map);
    ide.send(Event::PointerMoved(spot));
    assert!(
        ide.painted(Color32::WHITE.gamma_multiply(0.8)) >= 4 && ide.layer(Layer::Map) == before
    );
    ide.stroke((2, 1), (2, 1));
    assert_eq!(ide.part(Layer::Map, (2, 1), (2, 2)).cells(), [13, 14, 29, 30]);

    ide.choose_sprites(16, 16, NONE);
    ide.click("Rectangle");
    ide.click("Filled shapes");
    ide.click("Show flag 0");
    let solid = ide.painted(faded(8, 0.45));
    ide.stroke((5, 1), (8, 2));
    assert_eq!(ide.part(Layer::Map, (5, 1), (4, 2)).cells(), [16; 8]);
    assert_eq!(ide.painted(faded(8, 0.45)), solid + 8);
    assert_eq!(
        ide.window.get_by_label("Screen borders").accesskit_node().toggled(),
        Some(true.into())
    );
}

fn import_a_level(ide: &mut Ide) {
    let tiles = Grid::from_fn((32, 8), |(x, y)| if y == x / 8 { 12 } else { 14 });
    std::fs::write(ide.folder.at("t.png"), png(&tiles)).unwrap();
    ide.folder.write("level_01.tmx", LEVEL);
    let before = ide.open_cart();
    drop_file(ide, "level_01.tmx");
    ide.wait_for("4 tiles to sprites");
    ide.enter("Column", "32");
    ide.click("Flag for COLLISION");
    ide.click("Flag 0, solid");
    ide.wait_for("COLLISION becomes flag 0");
    assert!(ide.shows("3x2 at 32,0") && ide.shows("PLAYER") && ide.open_cart() == before);
    ide.click("Apply");
    let after = ide.open_cart();
    let (map, sheet) = (Layer::Map.read(&after), Layer::Sheet.read(&after));
    assert_eq!(
        sprites::map_picture(&map, &sheet, Area::new((32, 0), (2, 1))),
        tiles.crop(Area::new((0, 0), (16, 8)))
    );
    assert!(
        sprites::flags(&after, map.get((32, 0))) == 1
            && after.code.contains(r#"{name="PLAYER",x=264,y=4}"#)
    );
    ide.chord(CTRL, Key::Z);
    assert!(ide.open_cart() == before);
    ide.chord(CTRL, Key::Y);
}

fn move_the_grass(ide: &mut Ide) {
    let look = |cart: Cart| {
        let map = Shared::of(&cart).own_part(Layer::Map, &cart);
        sprites::map_picture(&map, &Layer::Sheet.read(&cart), map.area())
    };
    let before = look(ide.open_cart());
    ide.click("Sprites");
    ide.click("Move or swap the sprites");
    ide.choose_sprites(40, 40, NONE);
    assert!(look(ide.open_cart()) == before && ide.layer(Layer::Map).get((5, 1)) == 40);
    assert_eq!(sprites::flags(&ide.open_cart(), 40), 1);
    ide.click("spr(16,0,0)");
    assert!(ide.page().contains("spr(16,0,0)"));
    ide.click("Sprites");
}

fn stray_into_the_map(ide: &mut Ide) {
    let before = ide.open_cart();
    ide.choose_sprites(130, 130, NONE);
    ide.stroke((17, 64), (20, 64));
    assert!(ide.shows("Overwrite map row 32?") && ide.open_cart() == before);
    ide.press(Key::Escape);
    assert!(!ide.shows("Overwrite") && ide.open_cart() == before);
}
