//! Benchmarks of the whole window, up to the triangles for the GPU.

mod art;
#[path = "../carts/mod.rs"]
mod carts;
mod code;
mod frames;
mod memory;
mod pacing;
mod running;
mod sound;

fn main() {
    // The first two give sizes and rates, not times, and need a process to themselves.
    match std::env::args().nth(1).as_deref() {
        Some("memory") => memory::report(),
        Some("pacing") => pacing::report(),
        _ => divan::main(),
    }
}
