use super::*;
use crate::harness::SHIFT;

#[test]
fn cells_are_copied_moved_and_picked_as_a_brush() {
    let mut ide = example_in("Map");
    let (before, ground) = (ide.layer(Layer::Map), ide.part(Layer::Map, (2, 13), (3, 2)));
    let ends = ide.spots([(2, 13), (4, 14)]);
    ide.drag_with(PointerButton::Primary, SHIFT, ends);
    let text = ide.copied(|ide| ide.window.event(Event::Copy));
    ide.send(Event::Paste(text));
    ide.stroke((3, 13), (3, 1));
    ide.press(Key::Enter);
    let mut expected = before.clone();
    expected.paste(&ground, (2, 1));
    assert!(!ground.is_blank() && ide.layer(Layer::Map) == expected);

    ide.chord(CTRL, Key::Z);
    assert!(ide.layer(Layer::Map) == before);
    ide.drag_with(PointerButton::Secondary, NONE, ends);
    ide.stroke((2, 1), (2, 1));
    assert!(ide.layer(Layer::Map) == expected);
}

#[test]
fn a_random_brush_scatters_its_tiles_and_gaps() {
    let mut ide = example_in("Map");
    ide.choose_sprites(4, 5, NONE);
    for name in
        ["New brush", "Random, of the chosen sprites", "Add empty", "Rectangle", "Filled shapes"]
    {
        ide.click(name);
    }
    ide.enter("Weight of tile 5", "0");
    ide.stroke((1, 1), (8, 4));
    let tiles = std::collections::BTreeSet::from_iter(
        ide.part(Layer::Map, (1, 1), (8, 4)).cells().to_vec(),
    );
    assert_eq!(tiles, [0, 4].into());
}

#[test]
fn terrain_joins_up_as_it_is_painted_and_erased() {
    let mut ide = example_in("Map");
    ide.choose_sprites(64, 64, NONE);
    ide.click("New brush");
    ide.click("Terrain of 16 tiles");
    ide.stroke((2, 2), (5, 2));
    assert_eq!(ide.part(Layer::Map, (2, 2), (4, 1)).cells(), [113, 114, 114, 115]);
    ide.press(Key::E);
    ide.stroke((4, 2), (4, 2));
    assert_eq!(ide.part(Layer::Map, (2, 2), (4, 1)).cells(), [113, 115, 0, 112]);
    // The slots of an upright strip's top and middle have blank sprites, and borrow its foot.
    ide.click("Pencil");
    ide.stroke((7, 1), (7, 3));
    assert_eq!(ide.part(Layer::Map, (7, 1), (1, 3)).cells(), [112, 96, 96]);
}

#[test]
fn a_three_by_three_block_makes_a_whole_terrain() {
    let mut ide = example_in("Map");
    ide.choose_sprites(13, 47, NONE);
    for name in ["New brush", "Terrain, of the chosen 3×3", "Rectangle", "Filled shapes"] {
        ide.click(name);
    }
    ide.stroke((1, 1), (4, 3));
    let painted = ide.part(Layer::Map, (1, 1), (4, 3));
    // The lower corners are blank, and borrow the sides.
    assert_eq!(painted.cells(), [13, 14, 14, 15, 29, 30, 30, 31, 29, 46, 46, 31]);
}

#[test]
fn leave_to_draw_over_a_blank_sprite_still_guards_a_drawn_one() {
    let mut ide = example_in("Sprites");
    ide.choose_sprites(192, 192, NONE);
    ide.stroke((4, 100), (4, 100));
    ide.click("Map");
    let minimap = ide.window.get_by_label("Minimap").rect();
    ide.drag_with(PointerButton::Primary, NONE, [minimap.min + vec2(6.0, 48.0); 2]);
    ide.choose_sprites(16, 16, NONE);
    ide.stroke((9, 48), (9, 48));
    assert!(ide.shows("Draw over blank sprite 194?"));
    ide.click("Draw");
    ide.stroke((10, 48), (13, 48));
    assert_eq!(ide.part(Layer::Map, (9, 48), (5, 1)).cells(), [16; 5]);
    ide.stroke((5, 48), (2, 48));
    assert!(ide.shows("Overwrite sprite 192?"));
}

#[test]
fn the_canvas_has_the_whole_height_and_a_brush_is_all_in_view() {
    let mut ide = example_in("Map");
    ide.click("meadow");
    let [canvas, minimap, last] =
        ["Map canvas", "Minimap", "Add empty"].map(|it| ide.window.get_by_label(it).rect());
    assert!(canvas.bottom() > minimap.bottom() && last.bottom() < minimap.top());
    assert!(!ide.shows("More below"));
}

#[test]
fn cut_sprites_move_when_pasted_and_a_tile_leads_to_its_sprite() {
    let mut ide = example_in("Map");
    let tile = ide.layer(Layer::Map).get((3, 14));
    ide.choose_sprites(tile, tile, NONE);
    let text = ide.copied(|ide| ide.window.event(Event::Cut));
    ide.choose_sprites(70, 70, NONE);
    ide.send(Event::Paste(text));
    ide.choose_sprites(1, 1, NONE);
    let [spot] = ide.spots([(3, 14)]);
    ide.send(Event::PointerMoved(spot));
    ide.press(Key::J);
    assert!(ide.shows("Sprite canvas") && ide.shows("Sprite 70"));
}

#[test]
fn the_minimap_goes_where_it_is_clicked() {
    let mut ide = example_in("Map");
    ide.click("Minimap");
    let middle = ide.window.get_by_label("Map canvas").rect().center();
    assert_eq!(ide.status_at(middle + vec2(2.0, 2.0))[..2], [64.0, 32.0]);
}
