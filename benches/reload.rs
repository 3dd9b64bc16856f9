//! From another program's save to the first line that the restarted game prints.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use cartwright::ide::{App, Devices};
use cartwright::project::Home;
use divan::Bencher;
use eframe::App as _;
use egui::{Context, OutputCommand, RawInput};

const GAME: &str = include_str!("../assets/examples/platformer.p8");
/// Brings the example close to the token limit.
const FILLER: &str = "function move(p)\n if btn(0) then p.dx-=0.5 end\n print(p.x,2,2,7)\nend\n";

struct Window {
    ctx: Context,
    app: App,
    /// A frame is made only when the window asks for one, and after the pause that it asks for.
    wakes: Receiver<Duration>,
    folder: tempfile::TempDir,
}

impl Window {
    fn open() -> Window {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.p8");
        std::fs::write(&path, GAME).unwrap();
        std::fs::write(folder.path().join("settings.toml"), "run_on_change = true").unwrap();
        let (ctx, (waker, wakes)) = (Context::default(), channel());
        ctx.set_request_repaint_callback(move |request| _ = waker.send(request.delay));
        let app = App::new(&ctx, Home::at(folder.path()), Devices::Absent, Some(&path));
        let mut window = Window { ctx, app, wakes, folder };
        window.frame();
        window
    }

    /// Returns what the game has put on the clipboard.
    fn frame(&mut self) -> Option<String> {
        let mut frame = eframe::Frame::_new_kittest();
        let output = self.ctx.run_ui(RawInput::default(), |ui| {
            self.app.logic(ui, &mut frame);
            self.app.ui(ui, &mut frame);
        });
        let copied = output.platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        output.drop_without_applying_deltas();
        copied
    }

    fn save_and_wait(&mut self, mark: String) {
        let code = format!("__lua__\nprinth('{mark}','@clip')\n{}", FILLER.repeat(280));
        let [next, path] = ["next", "game.p8"].map(|name| self.folder.path().join(name));
        std::fs::write(&next, GAME.replace("__lua__\n", &code)).unwrap();
        std::fs::rename(next, path).unwrap();
        loop {
            let mut pause = Duration::from_secs(60);
            while let Ok(asked) = self.wakes.recv_timeout(pause) {
                pause = pause.min(asked);
            }
            if self.frame().as_ref() == Some(&mark) {
                return;
            }
        }
    }
}

#[divan::bench(sample_count = 100)]
fn outside_save_to_restarted_game(bencher: Bencher) {
    let (mut window, mut marks) = (Window::open(), (0..).map(|count| format!("run {count}")));
    bencher.bench_local(|| window.save_and_wait(marks.next().unwrap()));
}

fn main() {
    divan::main();
}
