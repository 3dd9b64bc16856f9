//! The window, driven as a user drives it: by pointer and key events.

mod art;
mod cartridge;
mod code;
mod export;
mod files;
mod game;
mod harness;
mod live;
mod outside_editor;
#[cfg(target_os = "linux")]
mod page;
mod real;
mod recovery;
mod settings;
mod sound;
