//! Benchmarks that need no window.

#[path = "../carts/mod.rs"]
mod carts;
mod commands;
mod console;
#[path = "../../tests/headless/lsp_client.rs"]
mod lsp_client;
mod rewind;
mod server;
mod workloads;

fn main() {
    divan::main();
}
