//! Whole runs of the program, from its start to its exit.

use std::process::{Command, Stdio};

use divan::Bencher;

use crate::carts::{SIZES, Size, cart, with_code};

/// Data that makes a careless compressor take quadratic time.
const REPEATED: [&str; 3] = ["0", "01", "1,0,0,0,0,0,0,0,"];

fn time(bencher: Bencher, cart: &str, arguments: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.p8"), cart).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_cartwright"));
    command.args(arguments.split(' ')).current_dir(&folder).env("CARTWRIGHT_HOME", folder.path());
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let clear = || _ = std::fs::remove_file(folder.path().join("out.p8.png"));
    bencher
        .with_inputs(clear)
        .bench_local_values(|()| assert!(command.status().unwrap().success()));
}

fn repeated(unit: &str) -> String {
    with_code(&cart(Size::Tiny), &format!("data='{}'", unit.repeat(65_000 / unit.len())))
}

#[divan::bench(args = SIZES)]
fn info(bencher: Bencher, size: Size) {
    time(bencher, &cart(size), "info game.p8");
}

#[divan::bench(args = REPEATED)]
fn info_on_repeated_data(bencher: Bencher, unit: &str) {
    time(bencher, &repeated(unit), "info game.p8");
}

#[divan::bench(args = [Size::Tiny, Size::Full])]
fn export_png(bencher: Bencher, size: Size) {
    time(bencher, &cart(size), "export game.p8 out.p8.png");
}

#[divan::bench(args = REPEATED)]
fn export_png_of_repeated_data(bencher: Bencher, unit: &str) {
    time(bencher, &repeated(unit), "export game.p8 out.p8.png");
}

#[divan::bench(args = SIZES)]
fn run_one_frame(bencher: Bencher, size: Size) {
    time(bencher, &cart(size), "run game.p8 --headless --frames 1");
}
