//! The window, driven as a user drives it: by pointer and key events.

mod art;
mod cartridge;
mod code;
mod export;
mod files;
mod game;
mod harness;
mod insight;
mod live;
mod monkey;
mod outside_editor;
#[cfg(target_os = "linux")]
mod page;
mod programmer;
mod real;
mod recovery;
mod settings;
mod sound;
