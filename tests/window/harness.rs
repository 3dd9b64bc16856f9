//! The IDE without a display, in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cartwright::ide::{App, Devices};
use cartwright::project::Home;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use tempfile::TempDir;

pub const CTRL: Modifiers = Modifiers::CTRL.plus(Modifiers::COMMAND);
pub const SHIFT: Modifiers = Modifiers::SHIFT;

/// A `.p8` file with this code.
pub fn cart(code: &str) -> String {
    format!("pico-8 cartridge // http://www.pico-8.com\nversion 43\n__lua__\n{code}\n")
}

/// Asks again and again, for things that other threads and programs do in their own time.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !has_happened() {
        assert!(began.elapsed() < Duration::from_secs(30), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.at(name).parent().unwrap()).unwrap();
        fs::write(self.at(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.at(name)).unwrap_or_default()
    }

    /// The earliest first.
    pub fn backups(&self) -> Vec<String> {
        let entries = fs::read_dir(self.at("home/backup")).into_iter().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }
}

pub struct Ide {
    pub window: Harness<'static, App>,
    pub folder: Folder,
}

impl Ide {
    /// Opened on `game.p8`, which holds this code.
    pub fn with_code(code: &str) -> Ide {
        Ide::with_files(&[("game.p8", &cart(code))])
    }

    /// Opened on the first of these files or, with none, on the welcome view.
    pub fn with_files(files: &[(&str, &str)]) -> Ide {
        Ide::open(Folder::with(files), files.first().map(|(name, _)| *name))
    }

    /// Ends the window as a panic would, with nobody asked, and opens another.
    pub fn restart(self, cart: Option<&str>) -> Ide {
        drop(self.window);
        Ide::open(self.folder, cart)
    }

    fn open(folder: Folder, cart: Option<&str>) -> Ide {
        let (home, first) = (Home::at(folder.at("home")), cart.map(|name| folder.at(name)));
        let builder = Harness::builder().with_size([1100.0, 700.0]).with_step_dt(1.0 / 60.0);
        let window =
            builder.with_os(egui::os::OperatingSystem::Nix).with_max_steps(100).build_eframe(
                |creation| App::new(&creation.egui_ctx, home, Devices::Absent, first.as_deref()),
            );
        Ide { window, folder }
    }

    pub fn settle(&mut self) {
        self.window.run_steps(3);
    }

    pub fn send(&mut self, event: Event) {
        self.window.event(event);
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.window.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// A character a frame, with Enter for a line feed.
    pub fn type_text(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '\n' => self.window.key_press(Key::Enter),
                _ => self.window.event(Event::Text(character.into())),
            }
        }
        self.settle();
    }

    /// Clicks the last widget of that name, which is the one in front.
    pub fn click(&mut self, name: &str) {
        self.window.get_all_by_label(name).next_back().unwrap().click();
        self.settle();
    }

    pub fn choose(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.window.get_all_by_label_contains(item).next_back().unwrap().click();
        self.settle();
    }

    /// The middle of the left edge of a cell of the code, counted from 0.
    pub fn cell(&self, row: usize, column: usize) -> Pos2 {
        let corner = self.window.get_by_label("Code text").rect().min;
        corner + vec2(52.0 + 8.0 * column as f32, 18.0 + 20.0 * row as f32)
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        for (pos, pressed) in [(from, true), (to, false)] {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.window.event(Event::PointerMoved(pos));
            self.window.event(Event::PointerButton { pos, button, pressed, modifiers });
        }
        self.settle();
    }

    /// In our own dialog for Open and Save as.
    pub fn give_path(&mut self, name: &str) {
        self.chord(CTRL, Key::A);
        self.type_text(&format!("{}\n", self.folder.at(name).display()));
    }

    pub fn rom(&self) -> &[u8] {
        &self.window.state().workspace().unwrap().cart().rom[..]
    }

    pub fn code(&self) -> &str {
        &self.window.state().workspace().unwrap().cart().code
    }

    /// The text of the tab in view.
    pub fn page(&self) -> String {
        self.window.get_by_label("Code text").accesskit_node().value().unwrap_or_default()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.window.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        eventually(text, || {
            self.window.step();
            self.shows(text)
        });
        self.settle();
    }
}
