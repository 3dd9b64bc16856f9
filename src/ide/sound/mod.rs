//! The sfx and music editors, and the note grid, pen and player that they share.

#[allow(dead_code)]
mod player;

pub use player::Player;
