//! Sfx and music tools as plain functions on a ROM.

pub mod block;
mod moves;
pub mod patterns;
pub mod phrase;
pub mod presets;
mod scale;
pub mod sfx;
#[cfg(test)]
mod tests;
pub mod tidy;
mod transfer;
mod usage;

pub use moves::{Moves, Renumbering};
pub use scale::Scale;
pub use sfx::Names;
pub use transfer::Bundle;
pub use usage::{Call, Callee, Calls, Uses, free_slots};

/// Why something cannot be added to the cart's sound.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoRoom {
    #[error("it needs {needed} free sfx and the cart has {free}; Tidy sound may free some")]
    Sfx { needed: usize, free: usize },
    #[error("it needs {needed} of sfx 0-7 for instruments and {free} are free; clear some")]
    Instruments { needed: usize, free: usize },
    #[error("there are too few free patterns; delete some")]
    Patterns,
}

/// Such as `4-7, 9`.
pub fn number_list(numbers: impl IntoIterator<Item = u8>) -> String {
    let sorted = Vec::from_iter(std::collections::BTreeSet::from_iter(numbers));
    let runs = sorted.chunk_by(|a, b| b - a == 1).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Vec::from_iter(runs).join(", ")
}

/// `4.2 s` or `1:07`.
pub fn duration_text(ticks: u32) -> String {
    let seconds = f64::from(ticks) / crate::synth::TICKS_A_SECOND;
    match seconds.round() as u32 {
        _ if seconds < 1.0 => format!("{seconds:.2} s"),
        ..60 => format!("{seconds:.1} s"),
        whole => format!("{}:{:02}", whole / 60, whole % 60),
    }
}
