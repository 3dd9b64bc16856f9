//! The files that `printh` writes.

use super::refuse;
use crate::console::Refusal;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const BYTES_A_MINUTE: usize = 10 << 20;
const FILES_A_MINUTE: usize = 64;

/// What has been written in the minute that began at `since`.
#[derive(Default)]
pub struct Logs {
    since: Option<Instant>,
    bytes: usize,
    files: BTreeSet<PathBuf>,
}

fn is_log_name(name: &str) -> bool {
    [".p8l", ".txt"].iter().any(|ending| name.to_ascii_lowercase().ends_with(ending))
}

pub fn file_name(asked: &str) -> String {
    if is_log_name(asked) { asked.into() } else { format!("{asked}.p8l") }
}

impl Logs {
    pub fn write(&mut self, path: &Path, line: &str, overwrite: bool) -> Result<(), Refusal> {
        if !is_log_name(&path.to_string_lossy()) || (path.exists() && !path.is_file()) {
            return Err(refuse("that name leads to a file that is no log"));
        }
        if self.since.is_none_or(|since| since.elapsed() > Duration::from_secs(60)) {
            *self = Logs { since: Some(Instant::now()), ..Logs::default() };
        }
        let is_one_too_many = self.files.len() == FILES_A_MINUTE && !self.files.contains(path);
        if is_one_too_many || self.bytes + line.len() >= BYTES_A_MINUTE {
            return Err(refuse("a cart may log at most 10 MB to 64 files a minute"));
        }
        self.files.insert(path.into());
        self.bytes += line.len() + 1;
        let file = File::options()
            .create(true)
            .write(true)
            .append(!overwrite)
            .truncate(overwrite)
            .open(path);
        file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes())).map_err(refuse)
    }
}
