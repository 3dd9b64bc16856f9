//! A run over time: its recording, rewind, live changes, breakpoints, profile and captures.

pub mod capture;
mod debugger;
mod drawing;
mod limits;
mod profile;
mod recording;
mod session;
#[cfg(test)]
mod tests;
mod timeline;
mod watcher;
mod witness;

pub use debugger::{Breakpoint, Halt, Stride};
pub use drawing::{Drawing, Origin, Stroke, Tile};
pub use limits::Limits;
pub use profile::{FunctionCost, LineCost, Profile, Profiler};
pub use recording::{Recording, RecordingError};
pub use session::{Progress, Session};
pub use timeline::{Reading, Timeline};
pub use watcher::{Watched, Watcher};
pub use witness::Surroundings;
