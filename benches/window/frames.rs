//! The window at 1920x1080, a frame at a time.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use cartwright::ide::{App, Devices};
use cartwright::project::Home;
use eframe::App as _;
use egui::{Context, Event, Key, Modifiers, OutputCommand, RawInput, Rect, vec2};
use tempfile::TempDir;

pub struct Window {
    ctx: Context,
    pub app: App,
    /// The pauses after which the window has asked for a frame.
    wakes: Receiver<Duration>,
    pub path: PathBuf,
    _folder: TempDir,
}

pub fn folder_with(cart: &[u8], settings: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.p8"), cart).unwrap();
    std::fs::write(folder.path().join("settings.toml"), settings).unwrap();
    folder
}

impl Window {
    pub fn open(cart: &[u8]) -> Window {
        Window::open_in(folder_with(cart, ""))
    }

    pub fn open_in(folder: TempDir) -> Window {
        let (ctx, (waker, wakes)) = (Context::default(), channel());
        ctx.set_request_repaint_callback(move |request| _ = waker.send(request.delay));
        let path = folder.path().join("game.p8");
        let app = App::new(&ctx, Home::at(folder.path()), Devices::Absent, Some(&path));
        Window { ctx, app, wakes, path, _folder: folder }
    }

    /// Returns what the frame put on the clipboard.
    pub fn frame(&mut self, events: Vec<Event>) -> Option<String> {
        let screen_rect = Some(Rect::from_min_size(Default::default(), vec2(1920.0, 1080.0)));
        let mut frame = eframe::Frame::_new_kittest();
        let mut output =
            self.ctx.run_ui(RawInput { screen_rect, events, ..Default::default() }, |ui| {
                self.app.logic(ui, &mut frame);
                self.app.ui(ui, &mut frame);
            });
        divan::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), 1.0));
        let copied = output.platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        output.drop_without_applying_deltas();
        copied
    }

    /// Makes a frame whenever the window asks for one, until the game copies `mark`.
    pub fn wait_for(&mut self, mark: &str) {
        loop {
            let mut pause = Duration::from_secs(60);
            while let Ok(asked) = self.wakes.recv_timeout(pause) {
                pause = pause.min(asked);
            }
            if self.frame(Vec::new()).as_deref() == Some(mark) {
                return;
            }
        }
    }

    /// Gives other threads the time to colour and check the code.
    pub fn settle(&mut self) {
        for _ in 0..100 {
            std::thread::sleep(Duration::from_millis(20));
            self.frame(Vec::new());
        }
    }
}

pub fn key(key: Key, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}
