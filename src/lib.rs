//! Cartwright: an IDE for PICO-8 carts. `docs/architecture.md` says what each module may use.

pub mod cart;
#[cfg(feature = "native")]
pub mod cli;
pub mod console;
#[cfg(feature = "native")]
pub mod convert;
pub mod edit;
#[cfg(feature = "ide")]
pub mod ide;
pub mod lang;
#[cfg(feature = "native")]
pub mod lsp;
pub mod play;
#[cfg(feature = "native")]
pub mod project;
pub mod raster;
pub mod synth;
pub mod vm;
pub mod web;
