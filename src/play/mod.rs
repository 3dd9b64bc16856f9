//! A run over time: recorded input and captures.

pub mod capture;
mod keys;
mod limits;

pub use keys::{KeyScript, KeyScriptError};
pub use limits::Limits;
