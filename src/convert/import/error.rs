//! Why a file cannot be imported at all.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Once;

use thiserror::Error;

#[derive(Debug, Error)]
#[error("{}: {cause}", file.display())]
pub struct ImportError {
    /// The file at fault, which may be a tileset or a picture that the imported file names.
    pub file: PathBuf,
    pub cause: Cause,
}

#[derive(Clone, Debug, Error)]
pub enum Cause {
    #[error("only these can be imported: .{}", super::ENDINGS.join(", ."))]
    UnknownEnding,
    #[error("no such file; check the name and the folder")]
    Missing,
    #[error("cannot read it: {0}")]
    Unreadable(String),
    #[error("over the limit of {0}; import a smaller part")]
    TooLarge(&'static str),
    #[error("not a readable {format} file: {detail}; save it again from its editor")]
    Damaged { format: &'static str, detail: String },
    #[error("the map is {0}, and a cart's map is a square grid; save it as orthogonal")]
    NotOrthogonal(String),
    #[error("it has no notes; export the song again with its tracks")]
    NoNotes,
}

impl Cause {
    pub(super) fn of(self, file: &Path) -> ImportError {
        ImportError { file: file.into(), cause: self }
    }

    pub(in crate::convert) fn damaged(format: &'static str, detail: impl ToString) -> Cause {
        Cause::Damaged { format, detail: detail.to_string().trim_end_matches('.').into() }
    }
}

/// Runs a library's reader, which may panic on a file whose parts contradict each other.
pub(super) fn guarded<T>(format: &'static str, read: impl FnOnce() -> T) -> Result<T, Cause> {
    thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_READING.get() {
                usual(info);
            }
        }));
    });
    IS_READING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    IS_READING.set(false);
    result.map_err(|_| Cause::damaged(format, "its parts do not agree with each other"))
}
