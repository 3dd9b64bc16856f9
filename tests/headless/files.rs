//! `info` and `export`, through the binary.

use std::fs;
use std::process::Command;
use tempfile::TempDir;

const HEADER: &str = "pico-8 cartridge // http://www.pico-8.com\nversion 43\n__lua__\n";

/// A scratch folder that holds `game.p8`, and is the current folder and the home.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn with_game(body: &str) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("game.p8", format!("{HEADER}{body}"));
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Checks the exit status, and returns standard output for 0 and standard error otherwise.
    pub fn run(&self, arguments: &str, status: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cartwright"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        let output = command.env("CARTWRIGHT_HOME", self.0.path().join("home")).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{said}");
        if status == 0 { String::from_utf8(output.stdout).unwrap() } else { said }
    }

    pub fn info(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("info {name} --json"), 0)).unwrap()
    }
}

#[test]
fn info_counts_included_code() {
    let folder = Folder::with_game("a=1\n#include LIB.lua\n");
    folder.write("lib.lua", "\u{feff}b='♥'\r\nc=3");
    let info = folder.info("game");
    assert_eq!([&info["tokens"], &info["chars"], &info["compressed"]], [9, 13, 13]);
    folder.run("export game all.lua", 0);
    assert_eq!(folder.read("all.lua"), "a=1\nb='♥'\nc=3".as_bytes());
}

#[test]
fn a_cart_survives_every_format() {
    let folder =
        Folder::with_game(&format!("{}\n__music__\n01 00014344\n\n", "?'⬅️'\n".repeat(20)));
    for step in ["game.p8 a.p8.png", "a.p8.png b.p8.rom", "b.p8.rom c.p8"] {
        folder.run(&format!("export {step}"), 0);
    }
    assert_eq!(folder.read("c.p8"), folder.read("game.p8"));
}

#[test]
fn only_outputs_that_expand_code_need_the_includes() {
    let folder = Folder::with_game("\n#include gone.lua\n");
    assert!(
        folder.run("export game out.p8.png", 1).contains("line 2: cannot include \"gone.lua\"")
    );
    folder.run("export game out.p8", 0);
    folder.run("export game out.wav --sfx 0", 0);
}

#[test]
fn an_export_never_changes_its_sources() {
    let folder = Folder::with_game("#include lib.lua\n");
    folder.write("lib.lua", "a=1");
    for out in ["./game.p8", "lib.lua"] {
        assert!(folder.run(&format!("export game {out}"), 1).contains("would overwrite"));
    }
    assert_eq!(folder.read("lib.lua"), b"a=1");
}

#[test]
fn an_overwritten_cart_is_backed_up() {
    let folder = Folder::with_game("a=1\n");
    folder.write("other.p8", "old work");
    folder.run("export game other.p8", 0);
    let backup = fs::read_dir(folder.0.path().join("home/backup")).unwrap().next().unwrap();
    assert_eq!(fs::read(backup.unwrap().path()).unwrap(), b"old work");
}

#[test]
fn a_cart_over_a_limit_is_measured_but_not_released() {
    let folder = Folder::with_game(&"a=1\n".repeat(3000));
    assert!(folder.run("info game", 0).contains("over by 808"));
    assert!(folder.run("export game out.p8.png", 1).contains("9000 tokens"));
    folder.write("long.lua", "-".repeat(70000));
    assert!(folder.info("long.lua")["compressed"].is_null());
    assert!(folder.run("export long.lua out.p8.rom", 1).contains("70000 characters"));
}

#[test]
fn an_exported_note_has_its_pitch_and_length() {
    let folder = Folder::with_game(&format!(
        "__sfx__\n00040000{}\n__music__\n00 00424344\n",
        "21370".repeat(32)
    ));
    for which in ["sfx", "music"] {
        folder.run(&format!("export game out.wav --{which} 0"), 0);
        let file = folder.read("out.wav");
        let samples: Vec<i16> =
            hound::WavReader::new(&file[..]).unwrap().samples().flatten().collect();
        let cycles = samples[..22050].windows(2).filter(|pair| pair[0] < 0 && pair[1] > 0).count();
        assert_eq!((samples.len(), cycles), (32 * 4 * 183, 440));
    }
    assert!(folder.run("export game out.wav --music 1", 1).contains("pattern 1 is empty"));
}

#[test]
fn wrong_usage_and_bad_files_have_their_own_statuses() {
    let folder = Folder::with_game("");
    for usage in ["out.bmp", "out.wav", "out.wav --sfx 64", "out.p8 --sfx 0"] {
        folder.run(&format!("export game {usage}"), 2);
    }
    folder.write("cut.p8.png", b"\x89PNG\r\n\x1a\n");
    assert!(folder.run("info cut", 1).contains("cut.p8.png: the PNG is damaged"));
    assert!(folder.run("info gone", 1).contains("gone: no such file"));
}

#[test]
fn cart_text_cannot_command_the_terminal() {
    assert!(Folder::with_game("-- a\x1b[2J\n").run("info game", 0).contains("a\u{fffd}[2J"));
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let script = Folder::with_game("").run("completions fish", 0);
    assert!(script.contains("-a \"export\"") && script.contains("-l minify"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_desktop_entry_starts_this_program() {
    let (folder, program) = (Folder::with_game(""), env!("CARGO_BIN_EXE_cartwright"));
    let added =
        Command::new(program).arg("add-to-desktop").env("XDG_DATA_HOME", folder.0.path()).output();
    assert!(added.unwrap().status.success());
    let entry = String::from_utf8(folder.read("applications/cartwright.desktop")).unwrap();
    assert!(entry.contains("/cartwright\" %f\n"), "{entry}");
    assert!(folder.read("icons/hicolor/256x256/apps/cartwright.png").starts_with(b"\x89PNG"));
}

#[test]
fn includes_and_input_that_would_be_misread_are_refused_with_the_cause() {
    let folder = Folder::with_game("#include lib.lua\n");
    for (bytes, cause) in [(&b"-- 1\rx=1\r"[..], "bare CR"), (b"\xff\xfex\0=\x001\0", "UTF-16")] {
        folder.write("lib.lua", bytes);
        assert!(folder.run("info game", 1).contains(cause));
        folder.write("other.lua", "x=1");
        assert!(folder.run("run other.lua --headless --input lib.lua", 1).contains(cause));
    }
}

#[test]
fn code_that_only_fits_when_packed_tighter_is_exported_whole() {
    let mut seed = 1u32;
    let mut line = || {
        seed = seed.wrapping_mul(1664525).wrapping_add(1013904223);
        format!("--spr({},x+{})\n", seed >> 24, seed >> 12 & 1023)
    };
    let code: String = (0..3500).map(|_| line()).collect();
    let folder = Folder::with_game(&code);
    assert!(folder.info("game")["compressed"].as_u64().unwrap() > 15616);
    folder.run("export game out.p8.png", 0);
    folder.run("export out.p8.png out.lua", 0);
    assert_eq!(folder.read("out.lua"), code.trim_end().as_bytes());
}
