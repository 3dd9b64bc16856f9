//! The real program in a real window, on an X server of the test's own.
//! Needs `Xvfb`, `xdotool` and ImageMagick's `import`.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use cartwright::cart::palette;
use cartwright::project::Home;

use crate::harness::{Folder, cart, eventually};

/// Ends the process with the test, however that ends.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Desktop {
    program: Process,
    _server: Process,
    display: String,
    window: String,
}

impl Desktop {
    /// Runs the program in `folder`, whose `alsa.conf` says what sound devices there are.
    fn run(folder: &Folder, arguments: &[&str]) -> Desktop {
        let mut program = Command::new(env!("CARGO_BIN_EXE_cartwright"));
        program.args(arguments);
        Desktop::start(program, folder, "game.p8")
    }

    fn start(mut program: Command, folder: &Folder, title: &str) -> Desktop {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0", "1400x900x24"]);
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb starts").unwrap());

        program.current_dir(folder.at(""));
        program.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
        program.env("WINIT_X11_SCALE_FACTOR", "1").env("CARTWRIGHT_HOME", folder.at("home"));
        program.env("ALSA_CONFIG_PATH", folder.at("alsa.conf"));
        program.stdout(File::create(folder.at("stdout")).unwrap());
        let program =
            Process(program.stderr(File::create(folder.at("stderr")).unwrap()).spawn().unwrap());

        let mut desktop = Desktop { program, _server: server, display, window: String::new() };
        eventually("a window", || {
            let status = desktop.program.0.try_wait().unwrap();
            assert!(status.is_none(), "{status:?}: {}", folder.read("stderr"));
            desktop.window = desktop.xdotool(&["search", "--onlyvisible", "--name", title]);
            !desktop.window.is_empty()
        });
        desktop.xdotool(&["windowfocus", "--sync", &desktop.window]);
        desktop
    }

    fn tool(&self, name: &str, arguments: &[&str]) -> Vec<u8> {
        let output = Command::new(name).args(arguments).env("DISPLAY", &self.display).output();
        output.unwrap_or_else(|error| panic!("cannot run {name}: {error}")).stdout
    }

    fn xdotool(&self, arguments: &[&str]) -> String {
        String::from_utf8_lossy(&self.tool("xdotool", arguments)).trim().into()
    }

    /// The RGB bytes of a part of the window, given as `WxH+X+Y`.
    fn pixels(&self, part: &str) -> Vec<u8> {
        self.tool(
            "import",
            &["-silent", "-window", &self.window, "-crop", part, "-depth", "8", "rgb:-"],
        )
    }

    fn wait_for_colour(&self, part: &str, colour: u8) {
        eventually(&format!("colour {colour}"), || self.pixels(part) == palette::rgb(colour));
    }
}

const BUTTON_CART: &str = "function _draw() cls(btn(1) and lit or 1) end";

#[test]
fn a_cart_is_typed_into_played_and_saved() {
    const GAME: &str = "1x1+1150+280";
    const TOKEN_METER: &str = "160x28+760+812";
    let folder = Folder::with(&[("game.p8", &cart(BUTTON_CART)), ("alsa.conf", "")]);
    let desktop = Desktop::run(&folder, &["game"]);

    assert_eq!(desktop.xdotool(&["getwindowname", &desktop.window]), "game.p8 — Cartwright");

    let mut meter = Vec::new();
    eventually("the meters to come to rest", || {
        std::thread::sleep(Duration::from_millis(500));
        let before = std::mem::replace(&mut meter, desktop.pixels(TOKEN_METER));
        before == meter && meter.iter().any(|&level| level > 128)
    });
    desktop.xdotool(&["type", "lit=11 "]);
    eventually("the count to change", || desktop.pixels(TOKEN_METER) != meter);

    desktop.xdotool(&["key", "ctrl+r"]);
    desktop.wait_for_colour(GAME, 1);
    desktop.xdotool(&["keydown", "Right"]);
    desktop.wait_for_colour(GAME, 11);
    desktop.xdotool(&["keyup", "Right", "key", "z"]);
    desktop.wait_for_colour(GAME, 1);

    desktop.xdotool(&["key", "Escape", "semicolon", "ctrl+s"]);
    eventually("the save", || folder.read("game.p8") != cart(BUTTON_CART));
    assert_eq!(folder.read("game.p8"), cart(&format!("lit=11 ;{BUTTON_CART}")));
    assert_eq!(folder.backups(), [cart(BUTTON_CART)]);
}

#[test]
fn the_player_window_plays_prints_and_quits() {
    let code = format!("lit=8 printh'hello' {BUTTON_CART}");
    let folder = Folder::with(&[("game.p8", &cart(&code)), ("alsa.conf", "")]);
    let mut desktop = Desktop::run(&folder, &["run", "game"]);
    desktop.wait_for_colour("1x1+200+200", 1);
    desktop.xdotool(&["keydown", "Right"]);
    desktop.wait_for_colour("1x1+200+200", 8);
    desktop.xdotool(&["keyup", "Right", "key", "ctrl+q"]);
    eventually("the exit", || desktop.program.0.try_wait().unwrap().is_some());
    assert!(desktop.program.0.wait().unwrap().success());
    assert_eq!(folder.read("stdout"), "hello\n");
}

/// ALSA writes what cpal gives it to a pipe. Reading that at 48 kHz paces it as a device would.
#[test]
fn the_sound_device_is_given_the_right_pitch() {
    const RATE: usize = 48000;
    const BLOCK: usize = RATE / 100;
    // Sfx 0 loops a triangle wave on note 33, which is A at 440 Hz.
    let game =
        format!("{}__sfx__\n00100020{}\n", cart("sfx(0) function _draw() end"), "21070".repeat(32));
    let alsa = "pcm.!default { type file; slave.pcm { type null }; file \"sound\"; format raw }";
    let folder = Folder::with(&[("game.p8", &game), ("alsa.conf", alsa)]);
    assert!(Command::new("mkfifo").arg(folder.at("sound")).status().unwrap().success());
    let desktop = Desktop::run(&folder, &["game"]);

    let path = folder.at("sound");
    let listener = std::thread::spawn(move || {
        let mut pipe = File::open(path).unwrap();
        let (began, mut heard) = (Instant::now(), Vec::new());
        for blocks in 1.. {
            let mut stereo = [0; BLOCK * 8];
            pipe.read_exact(&mut stereo).unwrap();
            let left =
                stereo.chunks(8).map(|frame| f32::from_ne_bytes(frame[..4].try_into().unwrap()));
            let has_begun = !heard.is_empty();
            heard.extend(left.skip_while(|&level| level == 0.0 && !has_begun));
            if heard.len() > 2 * RATE {
                break;
            }
            std::thread::sleep(
                (Duration::from_millis(10) * blocks).saturating_sub(began.elapsed()),
            );
        }
        heard
    });
    desktop.xdotool(&["key", "ctrl+r"]);
    eventually("two seconds of sound", || listener.is_finished());

    // The middle one of the spans of ten waves, which a gap on a busy machine does not move.
    let heard = listener.join().unwrap();
    let rises: Vec<usize> =
        (1..heard.len()).filter(|&at| heard[at - 1] < 0.05 && heard[at] >= 0.05).collect();
    let mut spans: Vec<usize> = rises.windows(11).map(|rises| rises[10] - rises[0]).collect();
    spans.sort_unstable();
    let pitch = 10.0 * RATE as f64 / spans[spans.len() / 2] as f64;
    assert!((pitch - 440.0).abs() < 4.0, "heard {pitch} Hz");
}

#[test]
fn sigterm_backs_up_and_sigkill_leaves_a_journal() {
    let folder = Folder::with(&[("game.p8", &cart("")), ("alsa.conf", "")]);
    let home = Home::at(folder.at("home"));
    let is_journalled = |text: &str| {
        let journals = std::fs::read_dir(home.journals()).into_iter().flatten().flatten();
        journals
            // One that is still being written has another ending.
            .filter(|it| it.path().extension().is_some_and(|ending| ending == "json"))
            .filter_map(|it| std::fs::read_to_string(it.path()).ok())
            .any(|it| it.contains(text))
    };
    for (signal, offers) in [("TERM", 1), ("KILL", 2)] {
        let mut desktop = Desktop::run(&folder, &["game"]);
        desktop.xdotool(&["type", &signal.to_lowercase()]);
        eventually("the journal", || is_journalled(&signal.to_lowercase()));
        assert_eq!(home.offers().0.len(), offers - 1);
        desktop.tool("sh", &["-c", &format!("kill -{signal} {}", desktop.program.0.id())]);
        assert_eq!(desktop.program.0.wait().unwrap().success(), signal == "TERM");
        assert_eq!((home.offers().0.len(), folder.backups()), (offers, vec![cart("term")]));
    }
}

#[test]
fn an_exported_program_opens_into_the_game_with_no_cart_beside_it() {
    let game = cart("lit=11 load('two')");
    let two = cart(&format!("lit=12 {BUTTON_CART}"));
    let folder = Folder::with(&[("game.p8", &game), ("two.p8", &two), ("alsa.conf", "")]);
    let mut export = Command::new(env!("CARGO_BIN_EXE_cartwright"));
    export.args(["export", "game.p8", "game.bin", "--minify", "--home", "home"]);
    assert!(export.current_dir(folder.at("")).status().unwrap().success());
    ["game.p8", "two.p8"].iter().for_each(|name| std::fs::remove_file(folder.at(name)).unwrap());

    let desktop = Desktop::start(Command::new(folder.at("game.bin")), &folder, "game");
    desktop.wait_for_colour("1x1+320+320", 1);
    desktop.xdotool(&["keydown", "Right"]);
    desktop.wait_for_colour("1x1+320+320", 12);
}
