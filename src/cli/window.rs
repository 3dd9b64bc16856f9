//! The commands that need a window, which a build without the `ide` feature refuses.

#[cfg(not(feature = "ide"))]
pub use absent::{open, play};
#[cfg(feature = "ide")]
pub use present::{open, play};

#[cfg(feature = "ide")]
mod present {
    use crate::cli::Failure;
    use crate::cli::run::Run;
    use crate::console::{Console, Input};
    use crate::ide::{self, Session, WindowError};
    use crate::project::Event;
    use std::path::PathBuf;

    impl Session for Run {
        fn tick(&mut self, input: Input) -> bool {
            Run::tick(self, input)
        }

        fn console(&self) -> &Console {
            &self.console
        }

        fn events(&mut self) -> Vec<Event> {
            std::mem::take(&mut self.for_window)
        }

        fn resume(&mut self) {
            self.console.resume();
        }
    }

    impl From<WindowError> for Failure {
        fn from(error: WindowError) -> Failure {
            Failure::Input(error.to_string())
        }
    }

    pub fn open(cart: Option<PathBuf>) -> Result<(), Failure> {
        Ok(ide::open(cart)?)
    }

    pub fn play(run: Run) -> Result<Run, Failure> {
        Ok(ide::play(run)?)
    }
}

#[cfg(not(feature = "ide"))]
mod absent {
    use crate::cli::Failure;
    use crate::cli::run::Run;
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
}
