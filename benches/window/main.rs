//! Benchmarks of the whole window, up to the triangles for the GPU.

mod art;
#[path = "../carts/mod.rs"]
mod carts;
mod code;
mod frames;
mod memory;
mod running;
mod sound;

fn main() {
    // It gives sizes, not times, and needs a process in which nothing else has run.
    if std::env::args().any(|argument| argument == "memory") {
        return memory::report();
    }
    divan::main();
}
