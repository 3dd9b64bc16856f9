//! The commands that need a window, in a build that has none.

use super::Failure;
use super::run::Run;
use std::path::PathBuf;

fn absent() -> Failure {
    Failure::Usage(
        "this build has no window; use --headless, or build with the `ide` feature".into(),
    )
}

pub fn open(_cart: Option<PathBuf>) -> Result<(), Failure> {
    Err(absent())
}

pub fn play(_run: Run) -> Result<Run, Failure> {
    Err(absent())
}
