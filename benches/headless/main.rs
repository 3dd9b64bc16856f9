//! Benchmarks that need no window.

#[path = "../carts/mod.rs"]
mod carts;
mod commands;
mod console;
mod rewind;
mod workloads;

fn main() {
    divan::main();
}
