//! `backup/`: ordinary files, whose names say of what they are a version, from when and why.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::files::{self, FileError};
use super::{Home, file_name};
use crate::cart::Format;

const TIME_FORMAT: &str = "%Y-%m-%d_%H-%M-%S%.3f%z";
const LONGEST_STEM: usize = 100;
const ALWAYS_KEPT: usize = 30;
const DAY: i64 = 24 * 60 * 60;
/// Up to each age, one backup is kept of each stretch this long. In seconds.
const THINNING: [(i64, i64); 3] = [(DAY, 10 * 60), (30 * DAY, DAY), (i64::MAX, 30 * DAY)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The file as it was before it was written over.
    Replaced,
    /// The work here, before an outside change was taken in.
    Reloaded,
    /// The work here, as the cart was left.
    Unsaved,
    /// The work in a journal.
    Recovered,
    /// The two sides of a conflict.
    Mine,
    Theirs,
}

impl Reason {
    const ALL: [Reason; 6] = {
        use Reason::*;
        [Replaced, Reloaded, Unsaved, Recovered, Mine, Theirs]
    };

    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The others may hold the only copy of something.
    fn thins_out(self) -> bool {
        matches!(self, Reason::Replaced | Reason::Reloaded)
    }
}

#[derive(Clone, Debug)]
pub struct Backup {
    pub path: PathBuf,
    pub time: Timestamp,
    pub reason: Reason,
}

impl Backup {
    /// `None` unless it is a backup of the file that has this key.
    fn named(path: PathBuf, key: &str) -> Option<Backup> {
        let name = file_name(&path);
        let (start, _ending) = name.rsplit_once(&format!("_{key}"))?;
        let mut fields = start.rsplit('_');
        let (word, time, date) = (fields.next()?, fields.next()?, fields.next()?);
        let reason = Reason::ALL.into_iter().find(|reason| reason.word() == word)?;
        Some(Backup {
            path,
            time: Timestamp::strptime(TIME_FORMAT, format!("{date}_{time}")).ok()?,
            reason,
        })
    }
}

impl Home {
    /// Keeps the bytes of a file that is about to be written over.
    pub fn back_up(&self, file: impl AsRef<Path>, bytes: &[u8]) -> Result<PathBuf, FileError> {
        let name = file_name(file.as_ref());
        let extension = name.rfind('.').map_or("", |dot| &name[dot..]);
        let ending = Format::of_name(&name).map_or(extension, |format| format.ending());
        self.keep(file.as_ref(), Reason::Replaced, ending, bytes)
    }

    /// `file` is an absolute path, or the bare name of a cart that has no file yet.
    pub(super) fn keep(
        &self,
        file: &Path,
        reason: Reason,
        ending: &str,
        bytes: &[u8],
    ) -> Result<PathBuf, FileError> {
        let earlier = self.backups_of(file);
        let latest = earlier.first();
        if let Some(same) = latest
            .filter(|it| it.reason == reason && fs::read(&it.path).is_ok_and(|old| old == bytes))
        {
            return Ok(same.path.clone());
        }
        // Later than the last, whatever the clock says, so that no name is taken twice.
        let after = latest.and_then(|it| it.time.checked_add(SignedDuration::from_millis(1)).ok());
        let time = Timestamp::now().max(after.unwrap_or(Timestamp::MIN));
        let name = file_name(file);
        let stem = name.split('.').next().unwrap_or_default();
        let stem = &stem[..stem.floor_char_boundary(LONGEST_STEM)];
        let local = time.to_zoned_datetime(TimeZone::system()).strftime(TIME_FORMAT).to_string();
        let path =
            self.backups().join(format!("{stem}_{local}_{}_{}{ending}", reason.word(), key(file)));
        files::write_with_folders(&path, bytes)?;
        for backup in surplus(&earlier, Timestamp::now()) {
            // One that cannot be removed only takes up room.
            _ = fs::remove_file(&backup.path);
        }
        Ok(path)
    }

    /// The latest first.
    pub fn backups_of(&self, file: &Path) -> Vec<Backup> {
        let (entries, key) =
            (fs::read_dir(self.backups()).into_iter().flatten().flatten(), key(file));
        // A name that starts with a dot is a write that was cut short.
        let whole = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut backups: Vec<Backup> =
            whole.filter_map(|entry| Backup::named(entry.path(), &key)).collect();
        backups.sort_by_key(|backup| std::cmp::Reverse(backup.time));
        backups
    }
}

/// Tells apart files of one name in different folders.
fn key(file: &Path) -> String {
    let real = if file.is_absolute() { files::real_path(file) } else { file.into() };
    format!("{:08x}", xxhash_rust::xxh3::xxh3_64(real.as_os_str().as_encoded_bytes()) as u32)
}

/// Of backups listed latest first, those that `THINNING` does not keep.
fn surplus(backups: &[Backup], now: Timestamp) -> impl Iterator<Item = &Backup> {
    let mut seen = HashSet::new();
    let older = backups.iter().skip(ALWAYS_KEPT - 1).filter(|backup| backup.reason.thins_out());
    older.filter(move |backup| {
        let second = backup.time.as_second();
        let rule = THINNING.iter().find(|(age, _)| now.as_second() - second < *age);
        rule.is_some_and(|&(_, stretch)| !seen.insert((stretch, second / stretch)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_backups_thin_out_but_unsaved_work_stays() {
        let now = 3000 * DAY - 1;
        let at = |second| Timestamp::from_second(second).unwrap();
        let kept = |reason| {
            let every_minute = (0..90 * DAY / 60).map(|minutes| Backup {
                path: PathBuf::new(),
                time: at(now - minutes * 60),
                reason,
            });
            let backups: Vec<Backup> = every_minute.collect();
            backups.len() - surplus(&backups, at(now)).count()
        };
        // The latest, then ten minutes at a time for the rest of the day, 29 days and two months.
        assert_eq!(kept(Reason::Replaced), 29 + 142 + 29 + 2);
        assert_eq!(kept(Reason::Unsaved), 90 * 24 * 60);
    }

    #[test]
    fn carts_of_one_name_have_backups_of_their_own() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let [a, b] = ["a/my_game.p8.png", "b/my_game.p8.png"].map(|name| folder.path().join(name));
        for (file, bytes) in [(&a, "1"), (&a, "2"), (&a, "2"), (&b, "3")] {
            assert!(file_name(&home.back_up(file, bytes.as_bytes()).unwrap()).ends_with(".p8.png"));
        }
        let texts = home.backups_of(&a).into_iter().map(|it| fs::read_to_string(it.path).unwrap());
        assert_eq!(texts.collect::<Vec<_>>(), ["2", "1"]);
    }
}
