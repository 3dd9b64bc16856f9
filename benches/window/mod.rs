//! The window at 1920x1080, a frame at a time.

use cartwright::ide::{App, Devices};
use cartwright::project::Home;
use eframe::App as _;
use egui::{Context, Event, Key, Modifiers, RawInput, Rect, vec2};

pub struct Window {
    ctx: Context,
    pub app: App,
    _folder: tempfile::TempDir,
}

impl Window {
    pub fn open(cart: &[u8]) -> Window {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("big.p8");
        std::fs::write(&path, cart).unwrap();
        let ctx = Context::default();
        let app = App::new(&ctx, Home::at(folder.path()), Devices::Absent, Some(&path));
        Window { ctx, app, _folder: folder }
    }

    pub fn frame(&mut self, events: Vec<Event>) -> usize {
        let screen_rect = Some(Rect::from_min_size(Default::default(), vec2(1920.0, 1080.0)));
        let mut frame = eframe::Frame::_new_kittest();
        let mut output =
            self.ctx.run_ui(RawInput { screen_rect, events, ..Default::default() }, |ui| {
                self.app.logic(ui, &mut frame);
                self.app.ui(ui, &mut frame);
            });
        let meshes = self.ctx.tessellate(std::mem::take(&mut output.shapes), 1.0).len();
        output.drop_without_applying_deltas();
        meshes
    }
}

pub fn key(key: Key, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}
