//! Cartwright's own folder, and the list of recent carts in it.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::{self, FileError};

static CHOSEN: std::sync::OnceLock<PathBuf> = std::sync::OnceLock::new();

const MOST_RECENT: usize = 10;

#[derive(Clone, Debug)]
pub struct Home(PathBuf);

impl Home {
    /// Makes `find` give this folder for the rest of the process.
    pub fn choose(folder: PathBuf) {
        CHOSEN.get_or_init(|| folder);
    }

    /// The chosen folder, or `CARTWRIGHT_HOME`, or the platform's folder for a program's data.
    pub fn find() -> Home {
        let chosen = std::env::var_os("CARTWRIGHT_HOME").filter(|folder| !folder.is_empty());
        let usual =
            || Some(directories::ProjectDirs::from("", "", "Cartwright")?.data_dir().into());
        Home(
            CHOSEN
                .get()
                .cloned()
                .or(chosen.map(PathBuf::from))
                .or_else(usual)
                .unwrap_or_else(|| ".cartwright".into()),
        )
    }

    pub fn at(folder: impl Into<PathBuf>) -> Home {
        Home(folder.into())
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn backups(&self) -> PathBuf {
        self.0.join("backup")
    }

    pub fn save_data(&self) -> PathBuf {
        self.0.join("cdata")
    }

    pub fn captures(&self) -> PathBuf {
        self.0.join("captures")
    }

    /// Where stand-alone games keep their carts.
    pub fn games(&self) -> PathBuf {
        self.0.join("games")
    }

    pub fn journals(&self) -> PathBuf {
        self.0.join("journal")
    }

    /// The latest first. A list that cannot be read is an empty one.
    pub fn recent_carts(&self) -> Vec<PathBuf> {
        let list = fs::read_to_string(self.recent_list()).unwrap_or_default();
        list.lines().map(PathBuf::from).filter(|path| path.is_file()).collect()
    }

    pub fn remember_cart(&self, path: &Path) -> Result<(), FileError> {
        let others = self.recent_carts().into_iter().filter(|other| other != path);
        let paths = [path.to_owned()].into_iter().chain(others).take(MOST_RECENT);
        let list: String = paths.map(|path| format!("{}\n", path.display())).collect();
        files::write_with_folders(&self.recent_list(), list.as_bytes())
    }

    fn recent_list(&self) -> PathBuf {
        self.0.join("recent.txt")
    }
}
