//! Work is never lost: against a model, and with the program killed as it writes.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use cartwright::cart::layout::{MAP, MUSIC, SFX};
use cartwright::cart::{self, Cart, Format, Original};
use cartwright::edit::merge::Side;
use cartwright::edit::{Buffer, Edit, Step};
use cartwright::project::{Home, Journal, OnConflict, Patience, Project, SaveError, files};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tempfile::TempDir;

/// Two sprites, two map cells, an sfx and a pattern, each by one of its bytes.
const BYTES: [usize; 6] = [0, 4, MAP, MAP + 1, SFX + 65, MUSIC];
const LINES: usize = 4;
/// The cart has the bytes and some lines, and an included file has as many lines again.
const IN_CART: usize = BYTES.len() + LINES;
const SLOTS: usize = IN_CART + LINES;

/// A value for each place that merges by itself.
type Values = [u8; SLOTS];

fn include() -> Buffer {
    Buffer::Include("lib.lua".into())
}

fn code(values: &[u8]) -> String {
    values.iter().enumerate().map(|(at, value)| format!("v{at}={value}\n-- {at}\n")).collect()
}

fn files_of(values: &Values) -> [(Buffer, Cart); 2] {
    let mut cart = Cart {
        code: format!("#include lib.lua\n{}", code(&values[BYTES.len()..IN_CART])),
        ..Cart::default()
    };
    BYTES.iter().zip(values).for_each(|(&at, &value)| cart.rom[at] = value);
    [(Buffer::Code, cart), (include(), Cart { code: code(&values[IN_CART..]), ..Cart::default() })]
}

/// The real thing, beside what it should hold.
struct World {
    project: Project,
    journal: Journal,
    folder: TempDir,
    random: TestRng,
    here: Values,
    base: Values,
    disk: Values,
    done: Vec<Values>,
    undone: Vec<Values>,
    conflicts: usize,
}

impl World {
    fn new(seed: u8) -> World {
        let (folder, values) = (tempfile::tempdir().unwrap(), [1; SLOTS]);
        write(&folder, &values, true);
        let (project, journal) = start(&folder);
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        World {
            project,
            journal,
            folder,
            random,
            here: values,
            base: values,
            disk: values,
            done: vec![],
            undone: vec![],
            conflicts: 0,
        }
    }

    fn below(&mut self, end: usize) -> usize {
        self.random.next_u32() as usize % end
    }

    fn changed(&mut self, mut values: Values) -> Values {
        values[self.below(SLOTS)] = 1 + self.below(63) as u8;
        values
    }

    fn step_to(&mut self, values: Values) {
        if values != self.here {
            self.done.push(std::mem::replace(&mut self.here, values));
            self.undone.clear();
        }
    }

    fn edit(&mut self) {
        let values = self.changed(self.here);
        let workspace = &mut self.project.workspace;
        let patches =
            files_of(&values).map(|(buffer, file)| workspace.file_patches(&buffer, &file));
        workspace.apply(Edit::new("Edit", patches.concat()), Step::Whole).unwrap();
        self.step_to(values);
    }

    fn travel(&mut self, is_undo: bool) {
        let World { project, done, undone, here, .. } = self;
        let (made, from, to) = match is_undo {
            true => (project.workspace.undo(), done, undone),
            false => (project.workspace.redo(), undone, done),
        };
        assert_eq!(made.is_some(), !from.is_empty());
        to.extend(from.pop().map(|values| std::mem::replace(here, values)));
    }

    fn write_outside(&mut self) {
        if self.below(4) == 0 {
            let path = self.folder.path().join("game.p8");
            let bytes = fs::read(&path).unwrap();
            fs::write(&path, &bytes[..self.below(200)]).unwrap();
            let before = self.project.workspace.cart().clone();
            let reloaded = self.project.reload(Patience::Wait);
            assert!(reloaded.is_unsettled && *self.project.workspace.cart() == before);
            if !self.clashes(IN_CART..SLOTS) {
                self.merge(IN_CART..SLOTS, Side::Mine);
            }
        }
        self.disk = self.changed(self.disk);
        let by_rename = self.below(2) == 0;
        write(&self.folder, &self.disk, by_rename);
    }

    fn clashes(&self, mut slots: std::ops::Range<usize>) -> bool {
        let World { here, base, disk, .. } = self;
        slots.any(|at| here[at] != base[at] && disk[at] != base[at] && here[at] != disk[at])
    }

    fn merge(&mut self, slots: std::ops::Range<usize>, winner: Side) {
        let mut merged = self.here;
        for at in slots {
            if self.disk[at] != self.base[at]
                && (self.here[at] == self.base[at] || winner == Side::Theirs)
            {
                merged[at] = self.disk[at];
            }
            self.base[at] = self.disk[at];
        }
        self.step_to(merged);
    }

    /// Returns how many files have a conflict.
    fn expect_reload(&mut self) -> usize {
        let (clashing, clean): (Vec<_>, Vec<_>) =
            [0..IN_CART, IN_CART..SLOTS].into_iter().partition(|slots| self.clashes(slots.clone()));
        clean.into_iter().for_each(|slots| self.merge(slots, Side::Mine));
        clashing.len()
    }

    fn reload(&mut self) {
        assert_eq!(self.project.reload(Patience::Wait).conflicts.len(), self.expect_reload());
    }

    fn save(&mut self) {
        while self.expect_reload() > 0 {
            let Err(SaveError::Conflict(conflict)) = self.project.save(OnConflict::Leave) else {
                panic!("no conflict")
            };
            self.check_disk();
            let (buffer, winner) =
                (conflict.buffer().clone(), [Side::Mine, Side::Theirs][self.below(2)]);
            self.project.resolve(*conflict, |_| winner).unwrap();
            let file = usize::from(buffer != Buffer::Code);
            let backups = self
                .project
                .home()
                .backups_of(&self.folder.path().join(["game.p8", "lib.lua"][file]));
            for (backup, values) in backups.iter().zip([self.here, self.disk]) {
                assert_eq!(files::read_cart(&backup.path).unwrap().cart, files_of(&values)[file].1);
            }
            self.merge([0..IN_CART, IN_CART..SLOTS][file].clone(), winner);
            self.conflicts += 1;
        }
        self.project.save(OnConflict::Leave).unwrap();
        (self.base, self.disk) = (self.here, self.here);
        self.check_disk();
    }

    /// Only the journal is left, as it is a moment after the last edit.
    fn crash(&mut self) {
        (self.project, self.journal) = start(&self.folder);
        let (offers, errors) = self.project.home().offers();
        assert_eq!((offers.len(), errors.len()), (usize::from(self.here != self.base), 0));
        for offer in offers {
            assert!(self.project.recover(&offer).missing.is_empty());
            offer.file_away(&self.project).unwrap();
        }
        self.merge(0..SLOTS, Side::Mine);
        (self.done, self.undone) =
            (Vec::from_iter((self.here != self.disk).then_some(self.disk)), vec![]);
    }

    fn check_disk(&self) {
        for (name, (_, file)) in ["game.p8", "lib.lua"].into_iter().zip(files_of(&self.disk)) {
            assert_eq!(files::read_cart(&self.folder.path().join(name)).unwrap().cart, file);
        }
    }
}

fn start(folder: &TempDir) -> (Project, Journal) {
    let home = Home::at(folder.path().join("home"));
    let journal = Journal::new(&home, |error| panic!("{error}"));
    (Project::open(&folder.path().join("game.p8"), home).unwrap().0, journal)
}

fn write(folder: &TempDir, values: &Values, by_rename: bool) {
    let [(_, cart), (_, library)] = files_of(values);
    let cart = cart::write(&cart, Format::Text, &Original::default()).unwrap();
    for (name, bytes) in [("game.p8", cart), ("lib.lua", library.code.into_bytes())] {
        let [path, first] =
            [name, if by_rename { "next" } else { name }].map(|it| folder.path().join(it));
        fs::write(&first, bytes).and_then(|()| fs::rename(first, path)).unwrap();
    }
}

#[test]
fn no_order_of_edits_undos_saves_outside_writes_and_crashes_loses_an_edit() {
    for seed in 0..3 {
        let mut world = World::new(seed);
        for step in 0..1000 {
            match world.below(20) {
                0..7 => world.edit(),
                7..10 => world.travel(true),
                10..12 => world.travel(false),
                12..16 => world.write_outside(),
                16..18 => world.reload(),
                18 => world.save(),
                _ => world.crash(),
            }
            world.journal.record(&world.project);
            let workspace = &world.project.workspace;
            for (buffer, file) in files_of(&world.here) {
                assert!(
                    workspace.file(&buffer) == file,
                    "{buffer:?} at step {step} of seed {seed}"
                );
            }
            assert_eq!(workspace.has_unsaved_work(), world.here != world.base);
        }
        assert!(world.conflicts > 5);
    }
}

/// `cstore` writes the cart through the same function as Ctrl+S, and needs no display.
#[test]
fn killing_the_program_as_it_saves_leaves_a_whole_cart() {
    let folder = tempfile::tempdir().unwrap();
    let path: PathBuf = folder.path().join("game.p8");
    let code = "while true do memset(0,@0%255+1,0x800) cstore(0,0,0x800) flip() end";
    fs::write(
        &path,
        format!("pico-8 cartridge\nversion 43\n__lua__\n{code}\n__meta:last__\nend\n"),
    )
    .unwrap();
    for kill in 0..200 {
        let (before, began) = (fs::read(&path).unwrap(), Instant::now());
        let mut command = Command::new(env!("CARGO_BIN_EXE_cartwright"));
        command
            .args(["run", "--headless"])
            .arg(&path)
            .env("CARTWRIGHT_HOME", folder.path().join("home"));
        let mut program = command.stderr(Stdio::null()).spawn().unwrap();
        while fs::read(&path).unwrap() == before && began.elapsed() < Duration::from_secs(30) {
            std::thread::sleep(Duration::from_micros(200));
        }
        std::thread::sleep(Duration::from_micros(kill * 50));
        program.kill().and_then(|()| program.wait()).unwrap();

        let cart = files::read_cart(&path).unwrap().cart;
        assert_eq!((cart.code.as_str(), cart.sections[0].text.as_str()), (code, "end\n"));
        assert!(cart.rom[0] != 0 && cart.rom[..0x800].iter().all(|&byte| byte == cart.rom[0]));
    }
}
