//! Tests of the binary that need no window.

mod files;
mod modules;
mod run;
