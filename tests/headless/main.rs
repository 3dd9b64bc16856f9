//! Tests of the binary that need no window.

mod art;
mod durability;
mod examples;
mod files;
mod language;
mod lsp_client;
mod midi;
mod midi_file;
mod modules;
mod release;
mod run;
