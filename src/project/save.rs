//! Saving the open cart and its included files, and backing up what a save or a quit would lose.

use std::path::{Path, PathBuf};

use thiserror::Error;

use super::files::{self, FileError};
use super::open::{Known, absolute};
use super::{OnConflict, Project, file_name};
use crate::cart::{self, Cart, Format, WriteError};
use crate::edit::Buffer;
use crate::lang;

#[derive(Debug, Error)]
pub enum SaveError {
    #[error("the cart needs a name that ends in .p8, .p8.png or .p8.rom")]
    NeedsName,
    #[error("{name} has changed on disk since it was read; choose which version to keep")]
    ChangedOnDisk { name: String },
    #[error("{name}: this format cannot hold the cart's {what}; save as .p8")]
    WouldLose { name: String, what: &'static str },
    #[error("{name}: {source}")]
    Unwritable { name: String, source: WriteError },
    #[error(transparent)]
    File(#[from] FileError),
}

#[derive(Debug, Default)]
pub struct Saved {
    /// Why the version from before has no backup. That alone does not keep work from being saved.
    pub backup_error: Option<FileError>,
}

impl Project {
    /// Writes the cart and each included file that has unsaved work.
    pub fn save(&mut self, on_conflict: OnConflict) -> Result<Saved, SaveError> {
        let path = self.path().ok_or(SaveError::NeedsName)?.to_owned();
        let needs_writing = self.workspace.is_unsaved(&Buffer::Code) || !path.exists();
        self.write(needs_writing.then_some(path), on_conflict)
    }

    /// The cart goes by the new path only once it has been written there.
    pub fn save_as(&mut self, path: &Path, on_conflict: OnConflict) -> Result<Saved, SaveError> {
        let saved = self.write(Some(absolute(path)), on_conflict)?;
        // Includes are found from the cart's folder, which may be another now.
        self.reload(OnConflict::Leave);
        Ok(saved)
    }

    /// Writes unsaved work to the backups: the cart as a plain `.p8`, and each changed include.
    pub fn back_up_unsaved(&self) -> Result<(), SaveError> {
        if self.workspace.is_unsaved(&Buffer::Code) {
            let name = self.name();
            let stem = format!("{}_unsaved", name.split('.').next().unwrap_or_default());
            let as_text = |cart| cart::write(cart, Format::Text, &self.original);
            let cart = self.workspace.cart();
            let without_code = Cart { code: String::new(), ..cart.clone() };
            let mut bytes = as_text(cart);
            if bytes.is_err() {
                // Code that no .p8 can hold goes beside one.
                self.home.back_up(&format!("{stem}.lua"), cart.code.as_bytes())?;
                bytes = as_text(&without_code);
            }
            let bytes = bytes.map_err(|source| SaveError::Unwritable { name, source })?;
            self.home.back_up(&format!("{stem}.p8"), &bytes)?;
        }
        for (_, file, text) in self.unsaved_includes() {
            let stem = file.path.file_stem().unwrap_or_default().display();
            self.home.back_up(&format!("{stem}_unsaved.lua"), text.as_bytes())?;
        }
        Ok(())
    }

    fn unsaved_includes(&self) -> impl Iterator<Item = (&Buffer, &Known, &str)> {
        let is_wanted =
            |buffer: &Buffer| *buffer != Buffer::Code && self.workspace.is_unsaved(buffer);
        let unsaved = self.known.iter().filter(move |(buffer, _)| is_wanted(buffer));
        unsaved.filter_map(|(buffer, file)| Some((buffer, file, self.workspace.text(buffer)?)))
    }

    /// Every file is encoded and checked before the first is written.
    fn write(
        &mut self,
        cart_path: Option<PathBuf>,
        on_conflict: OnConflict,
    ) -> Result<Saved, SaveError> {
        let mut outputs = Vec::new();
        if let Some(path) = cart_path {
            outputs.push((Buffer::Code, Known { bytes: self.encode_cart(&path)?, path }));
        }
        for (buffer, file, text) in self.unsaved_includes() {
            let bytes = encode_include(text, file)?;
            outputs.push((buffer.clone(), Known { bytes, path: file.path.clone() }));
        }

        let mut saved = Saved::default();
        for (buffer, output) in &outputs {
            let on_disk = match files::read_bytes(&output.path) {
                Err(FileError::NotFound { .. }) => continue,
                read => read?,
            };
            if on_disk == output.bytes {
                continue;
            }
            let name = file_name(&output.path);
            let known = self.known.get(buffer).filter(|known| known.path == output.path);
            let is_ours = known.is_some_and(|known| known.bytes == on_disk);
            if known.is_some() && !is_ours && on_conflict == OnConflict::Leave {
                return Err(SaveError::ChangedOnDisk { name });
            }
            match self.home.back_up(&name, &on_disk) {
                Err(error) if !is_ours => return Err(error.into()),
                kept => saved.backup_error = kept.err().or(saved.backup_error),
            }
        }

        for (buffer, output) in outputs {
            files::write_atomic(&output.path, &output.bytes)?;
            if buffer == Buffer::Code {
                self.original = files::parse_cart(&output.bytes, &output.path)?.original;
            }
            self.workspace.mark_saved(&buffer);
            self.known.insert(buffer, output);
        }
        Ok(saved)
    }

    fn encode_cart(&self, path: &Path) -> Result<Vec<u8>, SaveError> {
        let (cart, name) = (self.workspace.cart(), file_name(path));
        let format = Format::of_name(&name).ok_or(SaveError::NeedsName)?;
        let is_binary = format != Format::Text;
        let losses = [
            (is_binary && !lang::included_names(&cart.code).is_empty(), "#include lines"),
            (is_binary && !cart.sections.is_empty(), "meta sections"),
            (format == Format::Rom && cart.label.is_some(), "label"),
        ];
        if let Some((_, what)) = losses.into_iter().find(|(is_lost, _)| *is_lost) {
            return Err(SaveError::WouldLose { name, what });
        }
        cart::write(cart, format, &self.original)
            .map_err(|source| SaveError::Unwritable { name, source })
    }
}

/// The included file with `text` as its code, and all else as it was.
fn encode_include(text: &str, file: &Known) -> Result<Vec<u8>, SaveError> {
    let name = file_name(&file.path);
    if !cart::is_cart(&file.bytes, &name) {
        return Ok(cart::text_to_bytes(text, &file.bytes));
    }
    let opened = files::parse_cart(&file.bytes, &file.path)?;
    let format = Format::of_name(&name).unwrap_or(Format::Text);
    let written = cart::write(&Cart { code: text.into(), ..opened.cart }, format, &opened.original);
    written.map_err(|source| SaveError::Unwritable { name, source })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::edit::{Edit, Patch, Step};
    use crate::project::Home;

    const HEADER: &str = "pico-8 cartridge // http://www.pico-8.com\nversion 41\n__lua__\n";

    struct Folder(tempfile::TempDir);

    impl Folder {
        fn open(code: &str, includes: &[(&str, &str)]) -> (Folder, Project) {
            let folder = Folder(tempfile::tempdir().unwrap());
            folder.write("game.p8", &format!("{HEADER}{code}\n"));
            includes.iter().for_each(|(name, text)| folder.write(name, text));
            let project = Project::open(&folder.at("game"), Home::at(folder.at("home"))).unwrap().0;
            (folder, project)
        }

        fn at(&self, name: &str) -> PathBuf {
            self.0.path().join(name)
        }

        fn write(&self, name: &str, text: &str) {
            fs::write(self.at(name), text).unwrap();
        }

        fn read(&self, name: &str) -> String {
            fs::read_to_string(self.at(name)).unwrap()
        }

        fn backups(&self) -> Vec<String> {
            let entries = fs::read_dir(self.at("home/backup")).into_iter().flatten();
            let mut texts: Vec<_> =
                entries.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
            texts.sort();
            texts
        }
    }

    fn prepend(project: &mut Project, buffer: Buffer, text: &str) {
        let edit = Edit::new("Typing", Patch::of_text(buffer, 0, "", text));
        project.workspace.apply(edit, Step::Open).unwrap();
    }

    #[test]
    fn each_save_backs_up_what_it_overwrites() {
        let (folder, mut project) = Folder::open("a", &[]);
        for typed in ["b", "c"] {
            prepend(&mut project, Buffer::Code, typed);
            project.save(OnConflict::Leave).unwrap();
        }
        assert_eq!(folder.read("game.p8"), format!("{HEADER}cba\n"));
        assert_eq!(folder.backups(), [format!("{HEADER}a\n"), format!("{HEADER}ba\n")]);
        assert!(!project.workspace.has_unsaved_work());
    }

    #[test]
    fn includes_keep_their_line_endings_and_their_art() {
        let library = format!("{HEADER}b\n__gff__\n01\n");
        let includes = [("a.lua", "\u{feff}a\r\n"), ("lib.p8", &library)];
        let (folder, mut project) = Folder::open("#include a.lua\n#include lib.p8", &includes);
        prepend(&mut project, Buffer::Include("a.lua".into()), "x\n");
        prepend(&mut project, Buffer::Include("lib.p8".into()), "y");
        project.save(OnConflict::Leave).unwrap();
        assert_eq!(folder.read("a.lua"), "\u{feff}x\r\na\r\n");
        assert_eq!(folder.read("lib.p8"), library.replace("\nb\n", "\nyb\n"));
    }

    #[test]
    fn an_outside_change_is_reloaded_and_can_be_undone() {
        let (folder, mut project) = Folder::open("a", &[]);
        folder.write("game.p8", "");
        assert!(project.reload(OnConflict::Leave).error.is_some());
        folder.write("game.p8", &format!("{HEADER}b\n"));
        assert_eq!(project.reload(OnConflict::Leave).taken, ["game.p8"]);
        assert_eq!((project.source().text(), project.workspace.has_unsaved_work()), ("b", false));
        project.workspace.undo();
        assert_eq!((project.source().text(), project.workspace.has_unsaved_work()), ("a", true));
    }

    #[test]
    fn a_change_on_both_sides_loses_neither() {
        let (folder, mut project) = Folder::open("a", &[]);
        let theirs = format!("{HEADER}theirs\n");
        prepend(&mut project, Buffer::Code, "mine ");
        folder.write("game.p8", &theirs);
        assert_eq!(project.reload(OnConflict::Leave).conflicts, ["game.p8"]);
        assert!(matches!(project.save(OnConflict::Leave), Err(SaveError::ChangedOnDisk { .. })));
        assert_eq!(folder.read("game.p8"), theirs);
        project.save(OnConflict::Replace).unwrap();
        assert_eq!(
            (folder.read("game.p8"), folder.backups()),
            (format!("{HEADER}mine a\n"), vec![theirs])
        );
    }

    #[test]
    fn a_failed_save_as_leaves_the_cart_its_name_and_its_unsaved_work() {
        let (folder, mut project) = Folder::open("#include gone.lua", &[]);
        prepend(&mut project, Buffer::Code, "a\n");
        let mut save_as = |name| project.save_as(&folder.at(name), OnConflict::Leave);
        assert!(matches!(save_as("new.p8.png"), Err(SaveError::WouldLose { .. })));
        assert!(matches!(save_as("no/folder.p8"), Err(SaveError::File(_))));
        assert_eq!(
            (project.name().as_str(), project.workspace.has_unsaved_work()),
            ("game.p8", true)
        );
        project.save(OnConflict::Leave).expect("a missing include does not block saving");
    }

    #[test]
    fn a_missing_include_is_a_problem_until_it_is_back() {
        let (folder, mut project) = Folder::open("#include a.lua", &[("a.lua", "a")]);
        fs::remove_file(folder.at("a.lua")).unwrap();
        project.reload(OnConflict::Leave);
        assert_eq!(project.source().problems().len(), 1);
        folder.write("a.lua", "a");
        project.reload(OnConflict::Leave);
        assert_eq!(project.source().problems(), []);
    }

    #[test]
    fn code_that_no_cart_can_hold_is_still_backed_up() {
        let (folder, mut project) = Folder::open("a", &[]);
        prepend(&mut project, Buffer::Code, "__gfx__\n");
        project.back_up_unsaved().unwrap();
        assert_eq!((folder.backups().len(), folder.backups()[0].as_str()), (2, "__gfx__\na"));
    }
}
