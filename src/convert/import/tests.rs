use std::io::Write;

use base64::Engine;

use super::*;
use crate::cart::{self, palette};
use crate::convert::art::Output;
use crate::edit::art::{Animation, FlagName, Grid, Palette, Shared, sprites};

type File<'a> = (&'a str, &'a [u8]);

fn open(files: &[File]) -> Result<Source, ImportError> {
    let find = |path: &Path| files.iter().find(|it| Path::new(it.0) == path).map(|it| it.1.into());
    read(Path::new(files[0].0), &|path| find(path).ok_or(Cause::Missing))
}

fn import(cart: &Cart, files: &[File], adjust: impl FnOnce(&mut Options)) -> Plan {
    let destination = Destination {
        cart: cart.clone(),
        file: files[0].0.into(),
        mentions: vec![],
        calls: Default::default(),
    };
    let mut options = destination.options();
    adjust(&mut options);
    plan(&open(files).unwrap(), &destination, &options)
}

fn refusal(files: &[File]) -> String {
    open(files).err().unwrap().to_string()
}

fn example() -> Cart {
    let opened = cart::read(include_bytes!("../../../tests/carts/small-platformer.p8"), "a.p8");
    Cart { sections: Vec::new(), ..opened.unwrap().cart }
}

fn rgba(picture: &Grid) -> Vec<u8> {
    let pixel = |&it: &u8| palette::rgb(it).into_iter().chain([if it == 0 { 0 } else { 255 }]);
    picture.cells().iter().flat_map(pixel).collect()
}

fn encode(
    (width, height): (i32, i32),
    kind: png::ColorType,
    depth: png::BitDepth,
    data: &[u8],
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(kind);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

fn png(picture: &Grid) -> Vec<u8> {
    encode(picture.size(), png::ColorType::Rgba, png::BitDepth::Eight, &rgba(picture))
}

/// No two tiles of it are alike, however they are turned.
fn art(size: (i32, i32), seed: i32) -> Grid {
    Grid::from_fn(size, |(x, y)| {
        1 + (xxhash_rust::xxh3::xxh3_64(&[x as u8, y as u8, seed as u8]) % 15) as u8
    })
}

fn tile(picture: &Grid, index: i32) -> Grid {
    picture.crop(Area::new((index * 8, 0), (8, 8)))
}

fn shown(plan: &Plan) -> Grid {
    let (layer, area) = plan.focus.unwrap();
    match layer {
        Layer::Map => {
            sprites::map_picture(&layer.read(&plan.cart), &Layer::Sheet.read(&plan.cart), area)
        }
        _ => layer.read(&plan.cart).crop(area),
    }
}

const TILESET: &str = r#"<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="3" columns="3">
<image source="t.png" width="24" height="8"/><tile id="1" type="solid"/></tileset>"#;

fn tmx(width: usize, body: &str) -> Vec<u8> {
    format!(r#"<map version="1" orientation="orthogonal" width="{width}" height="1" tilewidth="8" tileheight="8">{body}</map>"#).into()
}

fn layer(width: usize, data: &str) -> String {
    format!(r#"<layer name="a" width="{width}" height="1"><data {data}</data></layer>"#)
}

fn csv(cells: &str) -> Vec<u8> {
    let width = cells.split(',').count();
    tmx(width, &(TILESET.to_owned() + &layer(width, &format!("encoding=\"csv\">{cells}"))))
}

#[test]
fn an_enlarged_picture_goes_to_free_sprites_at_its_own_size() {
    let (cart, picture) = (example(), art((16, 16), 0));
    let plan = import(&cart, &[("a.png", &png(&picture.enlarged(5)))], |_| {});
    assert_eq!((shown(&plan), plan.report.lost.len()), (picture, 0));
    let (old, new) = (Layer::Sheet.read(&cart), Layer::Sheet.read(&plan.cart));
    assert!(old.differences(&new).all(|at| old.get(at) == 0 && at.1 < 64));
}

#[test]
fn other_depths_are_fitted_and_dithering_mixes_only_what_the_palette_lacks() {
    let bits = encode((8, 8), png::ColorType::Grayscale, png::BitDepth::One, &[0b1010_0000; 8]);
    let plan = import(&Cart::default(), &[("a.png", &bits)], |_| {});
    assert_eq!(shown(&plan).cells()[..4], [7, 0, 7, 0]);
    assert_eq!(plan.report.lost, ["16 pixels changed to the nearest colour"]);

    let grey = encode((8, 8), png::ColorType::Rgb, png::BitDepth::Sixteen, &[0xa8; 8 * 8 * 6]);
    let colours = |file: &[u8], dither| {
        let plan = import(&Cart::default(), &[("a.png", file)], |it| it.dither = dither);
        std::collections::BTreeSet::from_iter(shown(&plan).cells().to_vec()).len()
    };
    let exact = png(&Grid::of((8, 8), vec![5; 64]));
    assert_eq!([colours(&grey, false), colours(&exact, true)], [1, 1]);
    assert!(colours(&grey, true) > 1);
}

#[test]
fn art_in_use_is_overwritten_only_when_asked() {
    let (cart, file) = (example(), png(&art((8, 8), 0)));
    let plan = import(&cart, &[("a.png", &file)], |it| it.sprite = Some(16));
    assert!(plan.cart.rom == cart.rom && plan.report.needs_overwrite);
    let plan =
        import(&cart, &[("a.png", &file)], |it| (it.sprite, it.overwrite) = (Some(130), true));
    assert_eq!(shown(&plan), art((8, 8), 0));
    assert_eq!(plan.report.lost, ["Overwrites map rows 32-35, in the shared half"]);
}

#[test]
fn a_picture_goes_back_to_its_sprites_but_not_over_later_drawing() {
    let first = import(&example(), &[("a.png", &png(&art((16, 8), 0)))], |_| {});
    let (mut cart, corner) = (first.cart, first.focus.unwrap().1.corner());
    let mut sheet = Layer::Sheet.read(&cart);
    sheet.set(corner, 0);
    Layer::Sheet.write(&mut cart, &sheet);
    let second = import(&cart, &[("a.png", &png(&art((16, 8), 1)))], |_| {});
    assert_eq!(second.focus, first.focus);
    assert_eq!(tile(&shown(&second), 0), sheet.crop(Area::new(corner, (8, 8))));
    assert_eq!(tile(&shown(&second), 1), tile(&art((16, 8), 1), 1));
    assert!(second.report.needs_overwrite);
}

#[test]
fn a_large_picture_becomes_a_map_with_each_tile_once() {
    let tiles = art((24, 8), 0);
    let picture = Grid::from_fn((240, 16), |(x, y)| tiles.get((x % 24, y % 8)));
    let plan = import(&example(), &[("a.png", &png(&picture))], |_| {});
    assert_eq!(shown(&plan), picture);
    assert!(plan.report.placed[0].starts_with("3 tiles to sprites"), "{:?}", plan.report);
}

fn aseprite(frames: &[Grid], tag: Option<(u16, u16, u8)>) -> Vec<u8> {
    let words = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes()));
    let chunk = |kind, body: Vec<u8>| [words(&[body.len() as u16 + 6, 0, kind]), body].concat();
    let (width, height) = (frames[0].size().0 as u16, frames[0].size().1 as u16);
    let mut file = words(&[0, 0, 0xa5e0, frames.len() as u16, width, height, 32]);
    file.resize(128, 0);
    file[34..36].fill(1);
    for (index, frame) in frames.iter().enumerate() {
        let cel = [words(&[0, 0, 0]), vec![255], vec![0; 9], words(&[width, height]), rgba(frame)];
        let mut chunks = vec![chunk(0x2005, cel.concat())];
        if index == 0 {
            chunks.insert(0, chunk(0x2004, words(&[1, 0, 0, 0, 0, 0, 255, 0, 0])));
            chunks.extend(tag.map(|(from, to, direction)| {
                let fields =
                    [words(&[1, 0, 0, 0, 0, from, to]), vec![direction], vec![0; 12], words(&[3])];
                chunk(0x2018, [fields.concat(), "run".into()].concat())
            }));
        }
        file.extend(words(&[
            chunks.concat().len() as u16 + 16,
            0,
            0xf1fa,
            chunks.len() as u16,
            125,
            0,
            0,
            0,
        ]));
        file.extend(chunks.concat());
    }
    file
}

#[test]
fn aseprite_tags_become_animations_and_are_replaced_next_time() {
    let frames = [0, 1, 2].map(|seed| art((16, 16), seed));
    let first = import(&example(), &[("a.aseprite", &aseprite(&frames, Some((0, 1, 0))))], |_| {});
    let plan = import(&first.cart, &[("a.aseprite", &aseprite(&frames, Some((0, 2, 2))))], |_| {});
    let [run] = &meta::all::<Animation>(&plan.cart)[..] else { panic!("{:?}", plan.report) };
    assert_eq!((run.name.as_str(), run.fps, plan.cart.rom == first.cart.rom), ("run", 8, true));
    let sheet = Layer::Sheet.read(&plan.cart);
    assert!(
        run.blocks()
            .map(|it| sheet.crop(it.times(8)))
            .eq([0, 1, 2, 1].map(|it| frames[it].clone()))
    );
}

#[test]
fn every_encoding_and_json_give_the_same_cart() {
    let (tiles, raw) = (
        png(&art((24, 8), 0)),
        Vec::from_iter([2u32, 0, 1].into_iter().flat_map(u32::to_le_bytes)),
    );
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&raw).and(gzip.write_all(&raw)).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&raw[..], ruzstd::encoding::CompressionLevel::Fastest);
    let packed = [
        ("", raw.clone()),
        ("zlib", zlib.finish().unwrap()),
        ("gzip", gzip.finish().unwrap()),
        ("zstd", zstd),
    ];
    let packed = packed.map(|(name, bytes)| {
        format!(
            "encoding=\"base64\" compression=\"{name}\">\r\n {}",
            base64::prelude::BASE64_STANDARD.encode(bytes)
        )
    });
    let forms = packed.into_iter().chain([r#"><tile gid="2"/><tile/><tile gid="1"/>"#.into()]);
    let mut files: Vec<Vec<u8>> =
        forms.map(|data| tmx(3, &(TILESET.to_owned() + &layer(3, &data)))).collect();
    files.push(concat!("\u{feff}", r#"{"version":1,"orientation":"orthogonal","width":9,"height":9,"tilewidth":8,"tileheight":8,"infinite":true,
        "tilesets":[{"firstgid":1,"source":"t.tsj"}],"layers":[{"type":"group","layers":[{"type":"tilelayer","width":9,"height":9,
        "chunks":[{"x":-17,"y":-3,"width":3,"height":1,"data":[2,0,1]}]}]}]}"#).into());
    let set =
        br#"{"name":"t","tilewidth":8,"tileheight":8,"tilecount":3,"columns":3,"image":"t.png",
        "tiles":[{"id":1,"properties":[{"name":"solid","type":"bool","value":true}]}]}"#;
    let cart = |map: &[u8]| {
        import(&Cart::default(), &[("a.tmx", map), ("t.png", &tiles), ("t.tsj", set)], |_| {}).cart
    };
    let expected = cart(&csv("2,0,1"));
    assert_eq!(Layer::Map.read(&expected).cells()[..3], [1, 0, 2]);
    assert_eq!((sprites::flags(&expected, 1), FlagName::all(&expected)[0].as_str()), (1, "solid"));
    for file in files {
        let cart = cart(&file);
        assert_eq!(cart.sections, expected.sections, "{}", String::from_utf8_lossy(&file));
        assert!(cart == expected);
    }
}

#[test]
fn flips_are_baked_layers_flattened_and_margins_skipped() {
    let (ground, mut spot) = (art((8, 8), 0), Grid::new((8, 8)));
    spot.set((1, 2), 7);
    let mut sheet = Grid::of((21, 12), vec![8; 21 * 12]);
    sheet.paste(&ground, (2, 2));
    sheet.paste(&spot, (11, 2));
    let set = TILESET.replace("columns", "margin=\"2\" spacing=\"1\" columns");
    let lower = layer(2, &format!("encoding=\"csv\">{},1", 0xa000_0001u32));
    let map = tmx(2, &(set + &lower + &layer(2, "encoding=\"csv\">0,2")));
    let picture =
        shown(&import(&Cart::default(), &[("a.tmx", &map), ("t.png", &png(&sheet))], |_| {}));
    let mut both = ground.clone();
    both.set((1, 2), 7);
    assert_eq!([tile(&picture, 0), tile(&picture, 1)], [ground.rotated(), both]);
}

#[test]
fn large_tiles_are_split_while_that_fits_and_then_scaled() {
    let tiles = art((24, 8), 0);
    let doubled = |cells: &str| String::from_utf8(csv(cells)).unwrap().replace("=\"8\"", "=\"16\"");
    let plan = |cells: &str| {
        import(
            &Cart::default(),
            &[("a.tmx", doubled(cells).as_bytes()), ("t.png", &png(&tiles.enlarged(2)))],
            |_| {},
        )
    };
    assert_eq!(shown(&plan("1,2,3")), tiles.enlarged(2));
    assert_eq!(tile(&shown(&plan(&["2"; 65].join(","))), 64), tile(&tiles, 1));
}

#[test]
fn a_level_is_updated_in_place_even_after_its_sprites_have_moved() {
    let first =
        import(&example(), &[("a.tmx", &csv("1,2,3")), ("t.png", &png(&art((24, 8), 0)))], |_| {});
    let (corner, tiles) = (first.options.at.unwrap(), art((24, 8), 1));
    let sprite = Layer::Map.read(&first.cart).get(corner);
    let cart =
        sprites::swap(&first.cart, Area::new(sprites::place(sprite), (1, 1)), (15, 7)).unwrap();
    let second = import(&cart, &[("a.tmx", &csv("2,1")), ("t.png", &png(&tiles))], |_| {});
    assert_eq!(
        [tile(&shown(&second), 0), tile(&shown(&second), 1)],
        [tile(&tiles, 1), tile(&tiles, 0)]
    );
    let map = Layer::Map.read(&second.cart);
    assert_eq!([1, 2].map(|x| map.get((corner.0 + x, corner.1))), [127, 0]);
    let free = |cart| sprites::free(cart, &[]).iter().filter(|&&it| it).count();
    assert_eq!((free(&example()) - free(&second.cart), second.report.lost.len()), (2, 0));
}

#[test]
fn objects_become_lua_in_which_text_stays_text() {
    let objects = |x: u32| {
        let object = format!(
            r#"<objectgroup><object id="1" name="a&quot;&#10;--&gt;8" x="{x}" y="2.5" width="4" height="4">
            <properties><property name="end" type="int" value="99999"/><property name="x" value="é\"/></properties></object></objectgroup>"#
        );
        tmx(1, &object)
    };
    let first = import(&example(), &[("1 a.tmx", &objects(1))], |it| it.at = Some((2, 0)));
    let code =
        import(&first.cart, &[("1 a.tmx", &objects(3))], |it| it.at = Some((2, 0))).cart.code;
    let added = code.strip_prefix(&example().code).unwrap();
    assert!(
        added.contains(
            r#"_1_a_objects={
 {name="a\034\010-->8",x=19,y=2.5,w=4,h=4,["end"]=32767,x_=""#
        ),
        "{added}"
    );
    assert_eq!(added.lines().count(), 6);
}

#[test]
fn an_exported_map_imports_back_unchanged() {
    let mut cart = example();
    Palette::default().with(3, 19).with(0, 17).store(&mut cart);
    let files = Output::Tiled.files(&cart, "a&b.tmx", 1).unwrap();
    let files = Vec::from_iter(files.iter().rev().map(|(name, bytes)| (name.as_str(), &bytes[..])));
    let again = import(&cart, &files, |_| {});
    assert!(again.cart == cart && again.report.lost.is_empty(), "{:?}", again.report);
    let fresh = import(&Cart::default(), &files, |_| {}).cart;
    assert!(fresh.rom[..0x3100] == cart.rom[..0x3100] && Shared::of(&fresh) == Shared::of(&cart));
}

#[test]
fn an_exported_map_that_was_made_smaller_leaves_the_rest_alone() {
    let cart = example();
    let mut files = Output::Tiled.files(&cart, "a.tmx", 1).unwrap();
    let (_, map) = files.iter_mut().find(|it| it.0 == "a.tmx").unwrap();
    let text = String::from_utf8_lossy(map).replace("\"128\" height=\"64\"", "\"2\" height=\"1\"");
    let cells = text.find("\"csv\">").unwrap() + 6..text.find("</data>").unwrap();
    *map = [&text[..cells.start], "3,0", &text[cells.end..]].concat().into();
    let files = Vec::from_iter(files.iter().rev().map(|(name, bytes)| (name.as_str(), &bytes[..])));
    let mut expected = Layer::Map.read(&cart);
    expected.set((0, 0), 2);
    assert!(Layer::Map.read(&import(&cart, &files, |it| it.overwrite = true).cart) == expected);
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let missing = refusal(&[("a.tmx", &csv("1"))]);
    assert!(missing.starts_with("t.png: no such file"), "{missing}");
    let short = tmx(3, &layer(3, "encoding=\"csv\">1,2"));
    let (huge, deep) =
        (tmx(1, &layer(4_000_001, "encoding=\"csv\">1")), tmx(1, &"<group>".repeat(99)));
    let slanted = String::from_utf8(tmx(1, "")).unwrap().replace("orthogonal", "isometric");
    for (file, cause) in [
        (&short[..], "layer \"a\": it has fewer than the 3 cells"),
        (&huge, "4 million cells"),
        (&deep, "32 levels"),
        (slanted.as_bytes(), "is isometric"),
        (b"<map>\n<a></b>", "line 2"),
        (b"{\"a\":1}", "not a map"),
    ] {
        let said = refusal(&[("a.tmx", file)]);
        assert!(said.starts_with("a.tmx: ") && said.contains(cause), "{said}");
    }
    let wide = encode((8193, 1), png::ColorType::Grayscale, png::BitDepth::Eight, &[0; 8193]);
    assert!(refusal(&[("a.png", &wide)]).contains("8192x8192"));
}

#[test]
fn no_damaged_byte_brings_a_panic() {
    let (tiles, frames) = (png(&art((24, 8), 0)), [art((2, 2), 0), art((2, 2), 1)]);
    let destination = Destination {
        cart: Cart::default(),
        file: "a".into(),
        mentions: vec![],
        calls: Default::default(),
    };
    for (name, file, byte) in
        [("a.ase", aseprite(&frames, Some((0, 1, 2))), 0x0f), ("a.tmx", csv("1,2"), b'9')]
    {
        let outcomes = (0..file.len()).filter_map(|at| {
            let mut file = file.clone();
            file[at] = byte;
            let source = open(&[(name, &file), ("t.png", &tiles)]).ok()?;
            (at % 8 == 0).then(|| plan(&source, &destination, &Options::default()))
        });
        assert!((1..file.len() / 8).contains(&outcomes.count()));
    }
}
