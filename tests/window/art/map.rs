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
    ide.choose_sprites(72, 72, NONE);
    ide.click("New brush");
    ide.click("Terrain of 16 tiles");
    ide.stroke((2, 2), (5, 2));
    assert_eq!(ide.part(Layer::Map, (2, 2), (4, 1)).cells(), [121, 122, 122, 123]);
    ide.press(Key::E);
    ide.stroke((4, 2), (4, 2));
    assert_eq!(ide.part(Layer::Map, (2, 2), (4, 1)).cells(), [121, 123, 0, 120]);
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
