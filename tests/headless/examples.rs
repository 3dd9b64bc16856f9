//! The carts on the welcome view, each played by its file in `tests/playthroughs`.

use std::collections::BTreeSet;
use std::fs;

use cartwright::cart::{self, Cart, Format, layout};
use cartwright::console::{Console, Nobody, Options, Program, Status};
use cartwright::convert::pack::{self, Request};
use cartwright::lang::Source;
use cartwright::play::Recording;

use crate::files::Folder;

const NAMES: [&str; 4] = ["platformer", "freecell", "music", "postcards"];

fn file(path: &str) -> Vec<u8> {
    fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn example(name: &str) -> Cart {
    cart::read(&file(&format!("assets/examples/{name}.p8")), "a.p8").unwrap().cart
}

/// A folder with a copy of these files from `assets/examples`.
fn folder_with(names: &[&str]) -> Folder {
    let folder = Folder::with_game("");
    names.iter().for_each(|name| folder.write(name, file(&format!("assets/examples/{name}"))));
    folder
}

struct Playthrough {
    console: Console,
    recording: Recording,
}

impl Playthrough {
    fn of(name: &str) -> Playthrough {
        let input = file(&format!("tests/playthroughs/{name}.txt"));
        Playthrough::with_input(name, std::str::from_utf8(&input).unwrap())
    }

    fn with_input(name: &str, input: &str) -> Playthrough {
        let (Cart { rom, code, version, .. }, recording) =
            (example(name), Recording::parse(input).unwrap());
        let program = Program { rom, source: Source::standalone(&code), version };
        let options = Options { seed: recording.seed.unwrap_or(0), ..Options::default() };
        Playthrough { console: Console::new(program, options).unwrap(), recording }
    }

    /// No tick may fail, or cost more than PICO-8 has.
    fn play(&mut self, ticks: u64) {
        for _ in 0..ticks {
            let tick = self.console.ticks();
            self.console.tick(&self.recording.input_at(tick), &mut Nobody);
            assert_eq!(*self.console.status(), Status::Running, "at tick {tick}");
            assert!(self.console.cpu_load() < 1.0, "too slow at tick {tick}");
        }
    }

    fn until(&mut self, condition: &str) {
        while self.value(condition) != "true" {
            assert!(self.console.ticks() < 4000, "never came true: {condition}");
            self.play(1);
        }
    }

    /// Runs a line in the game, and gives its values without quotes.
    fn value(&mut self, line: &str) -> String {
        self.console.execute(line, &mut Nobody).unwrap().replace('"', "")
    }
}

#[test]
fn each_example_is_labelled_clean_and_fit_for_pico8() {
    for name in NAMES {
        let folder = folder_with(&[&format!("{name}.p8")]);
        let (info, check) = (folder.info(name), folder.run(&format!("check {name} --json"), 0));
        let check: serde_json::Value = serde_json::from_str(&check).unwrap();
        assert_eq!([&check["errors"], &check["warnings"]], [0, 0], "{name}: {check}");
        assert!(info["label"] == true && info["title"][1] == "a cartwright example", "{name}");
        for (count, limit) in [("tokens", 8192), ("chars", 65535), ("compressed", 15616)] {
            assert!(info[count].as_u64().unwrap() <= limit, "{name}: {count}");
        }
        folder.run(&format!("export {name} release.p8.png"), 0);
        folder.write("input", file(&format!("tests/playthroughs/{name}.txt")));
        folder.run("run release.p8.png --headless --input input --frames 90", 0);
    }
}

#[test]
fn the_platformer_is_played_from_its_title_to_its_ending() {
    let mut game = Playthrough::of("platformer");
    game.play(30);
    assert_eq!(game.value("scene==title,#bag,have'heart'"), "true, 1, 3");
    game.until("have'acorn'==3");
    assert_eq!(game.value("#bag"), "2", "a pot's drop gets a slot in the bar");
    game.value("function has(k) for e in all(world) do if (e.kind==k) return true\nend end");
    game.until("has'shot'");
    game.until("not has'beetle'");
    let is_drop_far = "world[#world].age<2 and world[#world].x-fox.x>8";
    assert_eq!(game.value(is_drop_far), "true", "an acorn hit it, not the fox");
    for room in ["bramble hill", "glowcap cave", "crystal vault", "dusk meadow", "bramble hill"] {
        game.until(&format!("room.name=='{room}'"));
    }
    assert_eq!(game.value("have'key',has'gate'"), "1, true");
    game.until("scene==ending");
    assert_eq!(game.value("room.name,have'wisp',wisps,have'key'"), "the shrine, 8, 8, 0");
    game.play(60);
}

#[test]
fn the_gate_needs_its_key_and_thorns_send_the_fox_home() {
    let mut game = Playthrough::with_input("platformer", "5 O\n7 R\n60 -");
    game.play(7);
    game.value("fox.x,fox.y=482,104");
    game.play(60);
    assert_eq!(game.value("fox.x<488,note"), "true, it needs a key");
    game.value("fox.x,fox.y=380,112");
    game.until("have'heart'==1");
    game.until("room.name=='dusk meadow'");
    assert_eq!(game.value("have'heart',fox.x==home.x"), "3, true");
}

#[test]
fn drops_follow_their_weights_and_shadows_darken_the_screen() {
    let mut game = Playthrough::with_input("platformer", "");
    game.play(2);
    game.value("n={acorn=0,heart=0,gem=0} for i=1,900 do n[pick(drops.pot)]+=1 end");
    for (kind, expected) in [("acorn", 600), ("heart", 200), ("gem", 100)] {
        let count: i32 = game.value(&format!("n.{kind}")).parse().unwrap();
        assert!((count - expected).abs() < 45, "{count} of {kind}");
    }
    game.value("cls(11) draw_shadow(fox)");
    assert_eq!(game.value("pget(fox.x,fox.y),pget(fox.x+9,fox.y)"), "3, 11");
}

#[test]
fn the_platformers_map_and_spawn_points_are_those_of_its_tiled_file() {
    let folder = folder_with(&["platformer.tmx", "platformer.tiles.png"]);
    let (original, mut stripped) = (example("platformer"), example("platformer"));
    stripped.rom[layout::MAP..layout::MUSIC].fill(0);
    let objects = stripped.code.find("-->8\n-- platformer_objects").unwrap();
    stripped.code.truncate(objects - 1);
    for cart in [&stripped, &original] {
        folder.write("game.p8", cart::write(cart, Format::Text, &Default::default()).unwrap());
        let report = folder.run("import game platformer.tmx --overwrite", 0);
        let imported = cart::read(&folder.read("game.p8"), "a.p8").unwrap().cart;
        assert!(imported.rom == original.rom && !report.contains("lost"), "{report}");
        assert_eq!(imported.code, original.code);
    }
}

/// Defines `cards(piles)`, which writes them out as in "jd 2d/9h/".
const CARDS: &str = "function cards(piles) local s='' for p in all(piles) do
 for i,c in ipairs(p) do s..=(i>1 and ' ' or '')..ranks[c.rank]..('cdhs')[c.suit+1] end
 s..='/' end return s end";

#[test]
fn freecell_is_undone_to_its_deal_and_then_won() {
    let mut game = Playthrough::of("freecell");
    game.play(2);
    game.value(CARDS);
    game.until("scene==play");
    let deal = game.value("cards(piles)");
    game.until("moves==6");
    assert_eq!(game.value("#history"), "10", "four cards went home by themselves");
    assert_ne!(game.value("cards(piles)"), deal);
    game.until("moves==0");
    assert_eq!(game.value("cards(piles)"), deal);
    game.until("#history>0 and top(history).n==3");
    game.until("mousing==true");
    game.until("scene==won");
    assert_eq!(game.value("#piles[13],#piles[14],#piles[15],#piles[16]"), "13, 13, 13, 13");
    game.play(60);
    game.value("while (#history>0) undo()");
    assert_eq!(game.value("cards(piles)"), deal);
}

#[test]
fn freecell_has_the_usual_deals_and_limits_a_supermove() {
    let mut game = Playthrough::with_input("freecell", "");
    game.play(2);
    game.value(CARDS);
    game.value("deal()");
    assert_eq!(game.value("cards{piles[1]}"), "jd kd 2s 4c 3s 6d 6s/");
    // A run of six, from a red 9 down, for a black 10. One cell is free.
    game.value(
        "for i=1,11 do while(#piles[i]>0) deli(piles[i])\nadd(piles[i],deck[i+40]) end
         a,b=piles[1],piles[2] b[1]=deck[37]
         for i=1,6 do a[i]=deck[37-i*4+i%2] end",
    );
    assert_eq!(game.value("cards{a,b}"), "9d 8c 7d 6c 5d 4c/10c/");
    game.value("deli(piles[3]) try_move(a,b,6)");
    assert_eq!(game.value("#a,note"), "6, only room to move 4");
    game.value("try_move(a,piles[3],6)");
    assert_eq!(game.value("#piles[3]"), "2", "a column is no help in filling itself");
    game.value("undo() deli(piles[9]) try_move(a,b,6)");
    assert_eq!(game.value("#a,#b"), "0, 7");
}

#[test]
fn the_song_sounds_eight_instruments_on_three_channels_and_comes_round() {
    let mut game = Playthrough::of("music");
    game.play(2);
    game.until("stat(54)==2");
    game.until("stat(54)==0");
    assert!(game.console.ticks() < 130, "the buttons skip");
    let (mut instruments, mut peak) = (BTreeSet::new(), 0);
    while game.value("stat(55)") != "11" {
        assert_eq!(game.value("min(stat(46),min(stat(47),stat(48)))>7,stat(49)"), "true, -1");
        for channel in 0..3 {
            let address = format!("0x3200+stat(46+{channel})*68+stat(50+{channel})*2");
            let note: i32 = game.value(&format!("peek2({address})")).parse().unwrap();
            let (is_custom, volume) = (note < 0, note >> 9 & 7);
            assert!(is_custom || volume == 0);
            instruments.extend((volume > 0).then_some(note >> 6 & 7));
        }
        game.play(6);
        peak = game.console.samples().iter().fold(peak, |peak, it| peak.max(it.unsigned_abs()));
    }
    assert_eq!(instruments.len(), 8);
    assert_eq!(game.value("stat(54)"), "0");
    assert_eq!(game.value("@(0x3200+66)>127,@(0x3200+2*68+66)>127"), "true, false");
    assert!((12_000..28_000).contains(&peak), "{peak}");
}

#[test]
fn each_postcard_unpacks_to_a_picture_that_packs_to_the_carts_own_data() {
    let (mut game, original) = (Playthrough::of("postcards"), example("postcards"));
    let mut rebuilt = Cart { code: "-- postcards\n".into(), ..original.clone() };
    rebuilt.rom[layout::MAP..layout::FLAGS].fill(0);
    let sheet = layout::SHEET..layout::MAP;
    game.play(2);
    for (page, name) in (1..).zip(["lighthouse", "lake", "dunes", "aurora", "bridge", "rings"]) {
        game.until(&format!("page=={page} and row==128"));
        let picture = &game.console.ram()[sheet.clone()];
        assert_eq!(game.console.ram()[0x6000..0x7000], picture[..0x1000], "it is on show");
        rebuilt.rom[sheet.clone()].copy_from_slice(picture);
        let mut rooms = pack::spare_stretches(&rebuilt, &sheet).into_iter();
        let room = rooms.find(|room| page <= 2 && room.end == layout::FLAGS);
        let name = format!("load_{name}");
        let request = Request { bytes: sheet.clone(), room, name, clears_original: true };
        let packed = pack::pack(&rebuilt, &Source::standalone(&rebuilt.code), &request).unwrap();
        assert_eq!(game.value("cards[page].size"), packed.size.to_string());
        rebuilt = packed.cart;
    }
    let tabs = |cart: &Cart| cart.code.split_once("-->8").unwrap().1.trim_end().to_owned();
    assert!(rebuilt.rom == original.rom && tabs(&rebuilt) == tabs(&original));
    game.until("page==5");
}
