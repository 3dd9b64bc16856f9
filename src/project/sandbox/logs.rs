//! The files that `printh` writes.

use super::refuse;
use crate::console::{LogFile, Refusal};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const BYTES_A_MINUTE: usize = 10 << 20;
const FILES_A_MINUTE: usize = 64;

#[derive(Default)]
pub struct Logs {
    /// Those written to in this tick, by where and what the cart called them.
    open: BTreeMap<(bool, String), BufWriter<File>>,
    /// What has been written in the minute that began then.
    since: Option<Instant>,
    bytes: usize,
    files: BTreeSet<PathBuf>,
}

fn is_log_name(name: &str) -> bool {
    [".p8l", ".txt"].iter().any(|ending| name.to_ascii_lowercase().ends_with(ending))
}

fn file_name(asked: &str) -> String {
    if is_log_name(asked) { asked.into() } else { format!("{asked}.p8l") }
}

impl Logs {
    /// `resolve` gives the real path of a file's name.
    pub fn write(
        &mut self,
        file: LogFile,
        line: &str,
        resolve: impl FnOnce(&str) -> Result<PathBuf, Refusal>,
    ) -> Result<(), Refusal> {
        if self.since.is_none_or(|since| since.elapsed() > Duration::from_secs(60)) {
            (self.since, self.bytes, self.files) = (Some(Instant::now()), 0, BTreeSet::new());
        }
        if self.bytes + line.len() >= BYTES_A_MINUTE {
            return Err(over_the_limit());
        }
        let key = (file.on_desktop, file.name.to_owned());
        if file.overwrite || !self.open.contains_key(&key) {
            let path = resolve(&file_name(file.name))?;
            // Two names may lead to one file, whose lines must stay in order.
            if self.files.contains(&path) {
                self.close().map_err(refuse)?;
            }
            let opened = self.open_file(&path, file.overwrite)?;
            self.open.insert(key.clone(), BufWriter::new(opened));
        }
        self.bytes += line.len() + 1;
        self.open.get_mut(&key).map_or(Ok(()), |log| writeln!(log, "{line}")).map_err(refuse)
    }

    fn open_file(&mut self, path: &Path, overwrite: bool) -> Result<File, Refusal> {
        if !is_log_name(&path.to_string_lossy()) || (path.exists() && !path.is_file()) {
            return Err(refuse("that name leads to a file that is no log"));
        }
        if self.files.len() == FILES_A_MINUTE && !self.files.contains(path) {
            return Err(over_the_limit());
        }
        self.files.insert(path.into());
        File::options()
            .create(true)
            .write(true)
            .append(!overwrite)
            .truncate(overwrite)
            .open(path)
            .map_err(refuse)
    }

    /// Call after every tick, so that whoever follows a log sees it at once.
    pub fn close(&mut self) -> std::io::Result<()> {
        std::mem::take(&mut self.open).values_mut().try_for_each(Write::flush)
    }
}

fn over_the_limit() -> Refusal {
    refuse("a cart may log at most 10 MB to 64 files a minute")
}
