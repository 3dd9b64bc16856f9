//! Whole runs of the program, from its start to its exit.

use std::process::{Command, Stdio};

use divan::Bencher;

use crate::carts::{SIZES, Size, cart, with_code};

/// Data that makes a careless compressor take quadratic time.
const REPEATED: [&str; 3] = ["0", "01", "1,0,0,0,0,0,0,0,"];

fn time(bencher: Bencher, cart: &str, arguments: &str) {
    time_to_exit(bencher, cart, arguments, 0);
}

fn time_to_exit(bencher: Bencher, cart: &str, arguments: &str, status: i32) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.p8"), cart).unwrap();
    let output = arguments.split(' ').find(|it| it.starts_with("out.")).unwrap_or("out");
    let mut command = Command::new(env!("CARGO_BIN_EXE_cartwright"));
    command.args(arguments.split(' ')).current_dir(&folder).env("CARTWRIGHT_HOME", folder.path());
    command.stdout(Stdio::null()).stderr(Stdio::null());
    // So that no run has an earlier one's output to back up.
    let clear = || _ = std::fs::remove_file(folder.path().join(output));
    bencher
        .with_inputs(clear)
        .bench_local_values(|()| assert_eq!(command.status().unwrap().code(), Some(status)));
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

#[divan::bench(args = SIZES, sample_count = 20)]
fn minify(bencher: Bencher, size: Size) {
    time(bencher, &cart(size), "export game.p8 out.p8 --minify");
}

#[divan::bench(args = SIZES, sample_count = 20)]
fn export_page(bencher: Bencher, size: Size) {
    time(bencher, &cart(size), "export game.p8 out.html");
}

#[divan::bench(args = SIZES)]
fn check(bencher: Bencher, size: Size) {
    // A cart past the limit is an error.
    time_to_exit(bencher, &cart(size), "check game.p8", (size == Size::Tenfold).into());
}

#[divan::bench(args = SIZES)]
fn format(bencher: Bencher, size: Size) {
    time_to_exit(
        bencher,
        &cart(size),
        "fmt game.p8 --check --indent 4",
        (size != Size::Tiny).into(),
    );
}

#[divan::bench(args = SIZES)]
fn run_one_frame(bencher: Bencher, size: Size) {
    time(bencher, &cart(size), "run game.p8 --headless --frames 1");
}
