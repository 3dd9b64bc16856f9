use crate::cart::{self, Cart, Format, Original};
use crate::console::{Console, Input, Options, Status};
use crate::edit::{Buffer, Edit, Patch, Step};
use crate::project::{Event, Home, Patience, Project, files};
use std::fs;
use std::path::PathBuf;

/// A folder that holds `home` and, apart from it, `game/main.p8`.
struct World(tempfile::TempDir);

impl World {
    fn new() -> World {
        let world = World(tempfile::tempdir().unwrap());
        fs::create_dir_all(world.at("game/sub")).unwrap();
        world
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put_cart(&self, name: &str, code: &str, first_byte: u8) {
        let mut cart = Cart { code: code.into(), ..Cart::default() };
        cart.rom[0] = first_byte;
        let bytes = cart::write(&cart, Format::of_name(name).unwrap(), &Original::default());
        fs::write(self.at(name), bytes.unwrap()).unwrap();
    }

    fn open(&self, code: &str) -> Project {
        self.put_cart("game/main.p8", code, 0);
        Project::open(&self.at("game/main.p8"), Home::at(self.at("home"))).unwrap().0
    }

    fn run(&self, code: &str) -> Vec<String> {
        play(&mut self.open(code))
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.at(name)).unwrap()
    }

    fn count(&self, folder: &str) -> usize {
        fs::read_dir(self.at(folder)).map_or(0, Iterator::count)
    }
}

/// What it printed and what it was told.
fn play(project: &mut Project) -> Vec<String> {
    let (program, mut sandbox) = project.launch();
    let (mut console, mut said) = (Console::new(program, Options::default()).unwrap(), Vec::new());
    while *console.status() == Status::Running {
        console.tick(&Input::default(), &mut sandbox);
        for event in sandbox.drain() {
            match event {
                Event::Line(line) | Event::Trouble(line) => said.push(line),
                Event::Notice(notice) => said.push(notice.message),
                Event::Stored { at, bytes } => project.store(at, &bytes).unwrap(),
                _ => {}
            }
        }
    }
    assert_eq!(*console.status(), Status::Ended);
    said
}

#[test]
fn load_finds_carts_as_they_are_published_and_a_breadcrumb_leads_back() {
    let world = World::new();
    world.put_cart(
        "game/sub/Level.p8.png",
        "printh(stat(6)..(@0)..stat(100)) reload(0,0,1,'data') printh(@0) extcmd'go_back'",
        3,
    );
    world.put_cart("game/sub/data.p8", "", 9);
    let said = world
        .run("if (@0x8000==0) poke(0x8000,1) load('sub/level.p8','home','hi')\nprinth(ls'sub'[2])");
    assert_eq!(said, ["hi3home", "9", "data.p8"]);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_folder_is_reached_even_by_a_link() {
    let world = World::new();
    world.put_cart("secret.p8", "printh'loaded'", 7);
    fs::write(world.at("notes.txt"), "mine").unwrap();
    fs::write(world.at("game/art.lua"), "art").unwrap();
    let links = [
        ("../secret.p8", "a.p8"),
        ("../notes.txt", "a.txt"),
        ("..", "up"),
        ("../new.p8", "b.p8"),
        ("art.lua", "c.p8"),
        ("art.lua", "c.txt"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, world.at("game").join(link)).unwrap();
    }
    let secret = world.text("secret.p8");
    let said = world.run(
        "for n in all(split'../secret.p8,/../secret.p8,..\\\\secret,a.p8,up/secret.p8,b.p8,../new.p8,c.p8') do
          load(n) reload(0,0,1,n) assert(@0==0) cstore(0,0,1,n) end
         for n in all(split'../notes.txt,a.txt,up/log,c.txt') do printh('x',n,true) end
         assert(not ls'..' and not ls'up') extcmd('set_filename','../shot') extcmd('screen',1,1)",
    );
    assert!(!said.contains(&"loaded".into()));
    assert_eq!(
        [world.text("secret.p8"), world.text("notes.txt"), world.text("game/art.lua")],
        [&*secret, "mine", "art"]
    );
    assert_eq!(world.count(""), 3);
}

#[test]
fn a_log_or_capture_never_takes_the_place_of_another_kind_of_file() {
    let world = World::new();
    world.put_cart("game/old.p8.png", "", 1);
    fs::write(world.at("game/art.png"), "art").unwrap();
    let old = fs::read(world.at("game/old.p8.png")).unwrap();
    world.run("printh('a','main.p8') printh('b','main.p8') for n in all{'old.p8','art'} do extcmd('set_filename',n) extcmd('screen',1,1) end");
    assert_eq!([world.text("game/main.p8.p8l"), world.text("game/art.png")], ["a\nb\n", "art"]);
    assert!(
        world.at("game/art_0.png").exists()
            && fs::read(world.at("game/old.p8.png")).unwrap() == old
    );
}

#[test]
fn logs_are_capped() {
    let world = World::new();
    let said = world.run("for i=1,70 do printh(i,'sub/log'..i) end");
    assert_eq!((world.count("game/sub"), said.len()), (64, 1));
}

#[test]
fn cstore_into_the_open_cart_writes_only_its_bytes_and_can_be_undone() {
    let world = World::new();
    let mut project = world.open("poke(0,0x21) cstore(0,0,1) poke(1,0x43) cstore(1,1,1)");
    let before = world.text("game/main.p8");
    let typing = Edit::new("Typing", Patch::of_text(Buffer::Code, 0, "", "unsaved=1 "));
    project.workspace.apply(typing, Step::Whole).unwrap();
    play(&mut project);

    let on_disk = files::read_cart(&world.at("game/main.p8")).unwrap().cart;
    assert_eq!((&on_disk.rom[..2], on_disk.code.contains("unsaved")), (&[0x21, 0x43][..], false));
    let backup = fs::read_dir(world.at("home/backup")).unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(backup.map(|path| fs::read_to_string(path).unwrap()).collect::<Vec<_>>(), [before]);
    assert!(
        project.reload(Patience::TakeNow).conflicts.is_empty()
            && project.workspace.has_unsaved_work()
    );
    project.workspace.undo();
    assert_eq!(project.workspace.cart().rom[..2], [0x21, 0]);
}

#[test]
fn save_data_is_kept_in_pico8s_form_and_read_however_it_was_saved() {
    let world = World::new();
    let code = "printh(tostr(cartdata'me_1')..dget(1)) dset(0,449) dset(1,dget(1)-.5)";
    assert_eq!(world.run(code), ["false0"]);
    let saved = world.text("home/cdata/me_1.p8d.txt");
    assert_eq!((&saved[..16], saved.len()), ("01c10000ffff8000", 520));
    fs::write(world.at("home/cdata/me_1.p8d.txt"), "\u{feff}01C10000\r\nFFFF8000\r\n").unwrap();
    assert_eq!(world.run(code), ["true-0.5"]);
    fs::write(world.at("home/cdata/me_1.p8d.txt"), "not hex").unwrap();
    assert!(world.run(code)[0].contains("starts afresh"));
    assert_eq!(world.text("home/cdata/me_1.p8d.damaged.txt"), "not hex");
}
