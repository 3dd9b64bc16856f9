//! The UI thread's work for one frame of the whole window, up to the triangles for the GPU.

use cartwright::cart::layout::CHAR_LIMIT;
use cartwright::ide::{App, Devices};
use cartwright::project::Home;
use divan::Bencher;
use eframe::App as _;
use egui::{Context, Event, Key, Modifiers, RawInput, Rect, vec2};

const CODE: &str =
    "function move(p)\n if btn(0) then p.dx-=0.5 end\n print(\"x \"..p.x,2,2,7)\nend\n";
const SHAPES: [&str; 2] = ["many lines", "one line"];

struct Window {
    ctx: Context,
    app: App,
    _folder: tempfile::TempDir,
}

impl Window {
    /// On a cart at the character limit, with the caret at its end.
    fn open(shape: &str) -> Window {
        let code = CODE.repeat(CHAR_LIMIT / CODE.len());
        let code = if shape == "one line" { code.replace('\n', " ") } else { code };
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("big.p8");
        std::fs::write(&path, format!("pico-8 cartridge\nversion 43\n__lua__\n{code}\n")).unwrap();
        let ctx = Context::default();
        let app = App::new(&ctx, Home::at(folder.path()), Devices::Absent, Some(&path));
        let mut window = Window { ctx, app, _folder: folder };
        window.frame(vec![key(Key::End, Modifiers::COMMAND)]);
        // Long enough for the first colours to arrive.
        for _ in 0..100 {
            std::thread::sleep(std::time::Duration::from_millis(20));
            window.frame(Vec::new());
        }
        window
    }

    fn frame(&mut self, events: Vec<Event>) -> usize {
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

fn key(key: Key, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

#[divan::bench(args = SHAPES, sample_count = 400)]
fn repaint(bencher: Bencher, shape: &str) {
    let mut window = Window::open(shape);
    bencher.bench_local(|| window.frame(Vec::new()));
}

#[divan::bench(args = SHAPES, sample_count = 400)]
fn keystroke(bencher: Bencher, shape: &str) {
    let mut window = Window::open(shape);
    let mut keys =
        [Event::Text("x".into()), key(Key::Backspace, Modifiers::NONE)].into_iter().cycle();
    bencher.bench_local(|| window.frame(keys.next().into_iter().collect()));
}

fn main() {
    divan::main();
}
