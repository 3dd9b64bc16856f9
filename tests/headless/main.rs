//! Tests of the binary that need no window.

mod art;
mod durability;
mod files;
mod modules;
mod release;
mod run;
