use proptest::prelude::*;

use super::*;
use crate::cart::{self, Cart};
use crate::edit::meta;
use crate::lang::Source;

fn grid(picture: &str) -> Grid {
    let rows: Vec<&str> = picture.split(' ').collect();
    let cells = rows.concat().chars().map(|it| it.to_digit(16).unwrap_or(0) as u8).collect();
    Grid::of((rows[0].len() as i32, rows.len() as i32), cells)
}

fn drawn(base: &str, tool: Tool, path: &[Point], adjust: impl FnOnce(&mut Stroke)) -> Grid {
    let base = grid(base);
    let mut stroke = Stroke::new(tool, Ink::Plain(7), path[0], base.area());
    path.iter().for_each(|&point| stroke.extend(point));
    adjust(&mut stroke);
    stroke.draw(&base)
}

fn example() -> Cart {
    let opened = cart::read(include_bytes!("../../../tests/carts/small-platformer.p8"), "a.p8");
    Cart { sections: Vec::new(), ..opened.unwrap().cart }
}

const BLANK: &str = ".... .... .... ....";

#[test]
fn a_fast_mirrored_stroke_has_no_gaps() {
    let result = drawn(BLANK, Tool::Pencil, &[(0, 3), (0, 0), (1, 0)], |it| it.mirrors[0] = true);
    assert_eq!(result, grid("7777 7..7 7..7 7..7"));
}

#[test]
fn pixel_perfect_drops_the_corners_of_steps() {
    let steps = [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (2, 3)];
    let result = drawn(BLANK, Tool::Pencil, &steps, |it| it.is_pixel_perfect = true);
    assert_eq!(result, grid("7... .7.. ..7. ..7."));
}

#[test]
fn fill_stops_at_walls_and_bounds_and_replace_does_not_stop_at_walls() {
    let bounded = |it: &mut Stroke| it.bounds.height = 2;
    assert_eq!(drawn(".1. .1. ...", Tool::Fill, &[(0, 0)], bounded), grid("71. 71. ..."));
    assert_eq!(drawn(".1. .1. ...", Tool::Replace, &[(0, 0)], bounded), grid("717 717 ..."));
}

#[test]
fn a_wrapping_stroke_comes_back_at_the_other_side() {
    assert_eq!(drawn("....", Tool::Line, &[(3, 0), (4, 0)], |it| it.wraps = true), grid("7..7"));
}

#[test]
fn snapping_gives_squares_and_straight_lines() {
    let snap = |it: &mut Stroke| it.is_snapped = true;
    assert_eq!(drawn(BLANK, Tool::Rectangle, &[(3, 3), (1, 2)], snap), grid(".... .777 .7.7 .777"));
    assert_eq!(drawn("...... ......", Tool::Line, &[(0, 0), (5, 1)], snap), grid("777777 ......"));
}

#[test]
fn blocks_are_laid_side_by_side_and_may_let_the_ground_show() {
    let ink = Ink::Block { cells: grid("12 3."), skips_blanks: true };
    let result = drawn("99999 99999", Tool::Pencil, &[(1, 0), (3, 0)], |it| it.ink = ink);
    assert_eq!(result, grid("91212 93939"));
}

#[test]
fn a_random_brush_follows_its_weights() {
    let ink = Ink::Random { tiles: vec![(0, 6), (5, 3), (6, 0), (7, 1)], seed: 1 };
    let map = Stroke::new(Tool::Fill, ink, (0, 0), Layer::Map.area()).draw(&Grid::new((128, 64)));
    let share = |tile| map.cells().iter().filter(|&&it| it == tile).count() as f32 / 819.2;
    assert_eq!([0, 5, 6, 7].map(|tile| share(tile).round()), [6.0, 3.0, 0.0, 1.0]);
}

#[test]
fn terrain_has_a_tile_for_every_neighbourhood_and_mends_its_edges() {
    for size in terrain::SIZES {
        let tiles: Vec<u8> = (1..=size as u8).collect();
        let mut seen = std::collections::BTreeSet::new();
        for around in 0..256 {
            let mut map = Grid::new((5, 5));
            terrain::paint(&mut map, &[(2, 2)], &tiles, false);
            let near =
                terrain::NEIGHBOURS.iter().enumerate().filter(|(bit, _)| around >> bit & 1 != 0);
            let cells: Vec<Point> = near.map(|(_, (dx, dy))| (2 + dx, 2 + dy)).collect();
            terrain::paint(&mut map, &cells, &tiles, false);
            seen.insert(map.get((2, 2)));
        }
        assert!(seen.into_iter().eq(tiles));
    }
    let (mut map, tiles) = (Grid::new((5, 3)), Vec::from_iter(0x10..0x20));
    terrain::paint(&mut map, &[(1, 1), (2, 1), (3, 1)], &tiles, false);
    assert_eq!(map.cells()[6..9], [0x1d, 0x1e, 0x1f]);
    terrain::paint(&mut map, &[(2, 1)], &tiles, true);
    assert_eq!(map.cells()[6..9], [0x1c, 0, 0x1c]);
}

#[test]
fn a_floating_piece_spoils_nothing_that_it_crosses() {
    let base = grid("12345");
    let mut floating = Floating::lift(&base, Area::new((0, 0), (1, 1)));
    floating.at = (2, 0);
    assert_eq!(floating.result(base.area()), grid(".2145"));
    floating.at = (4, 0);
    assert_eq!(floating.result(base.area()), grid(".2341"));
}

#[test]
fn clipboard_text_is_pico_8s() {
    assert_eq!(clip::to_text(Layer::Sheet, &grid(".7 7.")), "[gfx]02020770[/gfx]");
    assert_eq!(clip::from_text("see [gfx]0202x77[/gfx]!"), Some((Layer::Sheet, grid(".7 7."))));
    let tiles = Grid::of((2, 1), vec![0xfe, 1]);
    assert_eq!(clip::from_text(&clip::to_text(Layer::Map, &tiles)), Some((Layer::Map, tiles)));
    assert_eq!(["[gfx]ff01", "[gfx]0001", "[gfx]0é0"].map(clip::from_text), [None, None, None]);
}

#[test]
fn the_shared_half_is_known_by_what_it_holds() {
    let mut cart = example();
    let art = cart.rom[..0x200].to_vec();
    cart.rom[0x1c00..0x1e00].copy_from_slice(&art);
    for (at, byte) in cart.rom[0x1e00..0x2000].iter_mut().enumerate() {
        *byte = xxhash_rust::xxh3::xxh3_64(&at.to_le_bytes()) as u8;
    }
    for (at, byte) in cart.rom[0x1a00..0x1c00].iter_mut().enumerate() {
        *byte = [0x12, 0x21][at / 64 % 2];
    }
    let holders: Vec<Holder> = Band::all().map(|band| Shared::of(&cart).holder(band)).collect();
    use Holder::*;
    assert_eq!(holders, [Map, Map, Map, Nothing, Nothing, Sprites, Sprites, Data]);

    let clash = |layer: Layer, at| {
        let (old, mut new) = (layer.read(&cart), layer.read(&cart));
        new.set(at, old.get(at) ^ 1);
        Shared::of(&cart).clash(layer, &old, &new).map(|clash| clash.to_string())
    };
    assert_eq!(clash(Layer::Sheet, (16, 66)).unwrap(), "map row 33");
    assert_eq!(clash(Layer::Map, (68, 56)).unwrap(), "sprite 225");
    assert_eq!(clash(Layer::Map, (1, 60)).unwrap(), "raw data at 0x1e01");
    assert_eq!([clash(Layer::Map, (0, 33)), clash(Layer::Sheet, (0, 96))], [None, None]);
}

#[test]
fn whoever_draws_first_in_an_empty_band_keeps_it() {
    for (layer, holder) in [(Layer::Map, Holder::Map), (Layer::Sheet, Holder::Sprites)] {
        let (mut cart, band) = (example(), Band::all().last().unwrap());
        let mut grid = layer.read(&cart);
        grid.set(band.area(layer).corner(), 1);
        layer.write(&mut cart, &grid);
        assert_eq!(Shared::of(&cart).holder(band), holder);
    }
}

#[test]
fn literal_sprite_numbers_are_found_in_calls_only() {
    let code = "spr(16+t,f(1,2),y,2,1) --spr(3)\nx=16 spr(2*k)\nif(mget(a,b)==40)mset(1,2,0x11)";
    let found = mentions(&Source::standalone(code));
    let found: Vec<_> = found
        .iter()
        .map(|it| (it.text.as_str(), it.place.line, sprites::numbers(it.block).collect()))
        .collect();
    let expected = [
        ("spr(16+t,f(1,2),y,2,1)", 1, vec![16, 17]),
        ("mget(a,b)==40", 3, vec![40]),
        ("mset(1,2,0x11)", 3, vec![17]),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_move_takes_animations_along_and_will_not_split_a_frame() {
    let mut cart = example();
    let walk = Animation { name: "walk".into(), fps: 8, size: (2, 1), frames: vec![2, 4] };
    meta::set(&mut cart, &[walk]);
    let moved = sprites::swap(&cart, Area::new((2, 0), (2, 1)), (0, 7)).unwrap();
    assert_eq!(meta::all::<Animation>(&moved)[0].frames, [112, 4]);
    let split = sprites::swap(&cart, Area::new((3, 0), (1, 1)), (0, 7));
    assert_eq!(split, Err(sprites::MoveError::SplitsFrame("walk".into())));
}

#[test]
fn the_palette_line_matches_the_view() {
    let one = Palette::default().with(3, 19);
    assert_eq!(one.lua(), "pal(3,131,1)");
    assert_eq!(one.with(0, 1).lua(), "pal({[0]=1,0,2,131,4,5,6,7,8,9,10,11,12,13,14,15},1)");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
    #[test]
    fn after_any_move_the_map_looks_the_same_and_keeps_its_flags(from in 1..64u8, to in 1..=255u8, size in (1..4, 1..4)) {
        let cart = example();
        let block = Area::new(sprites::place(from), size).kept_in(sprites::SHEET);
        let look = |cart: &Cart| {
            let map = Shared::of(cart).own_part(Layer::Map, cart);
            let picture = sprites::map_picture(&map, &Layer::Sheet.read(cart), Area::new((0, 0), (48, 64)));
            (picture, map.map(|tile| sprites::flags(cart, tile)))
        };
        if let Ok(moved) = sprites::swap(&cart, block, sprites::place(to)) {
            prop_assert!(look(&moved) == look(&cart));
            let art = |cart, block: Area| Layer::Sheet.read(cart).crop(block.times(8));
            prop_assert_eq!(art(&moved, Area::new(sprites::place(to), size)), art(&cart, block));
        }
    }
}
