//! Tests of the binary that need no window.

mod art;
mod durability;
mod files;
mod midi;
mod midi_file;
mod language;
mod modules;
mod release;
mod run;
