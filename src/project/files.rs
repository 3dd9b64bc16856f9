//! Finding, reading and writing carts and the files that they include.

use crate::cart::{self, Format, Opened, ReadError};
use crate::lang::Source;
use atomic_write_file::AtomicWriteFile;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use thiserror::Error;

/// The most that a cart or an included file may hold.
pub const SIZE_LIMIT: u64 = 4 << 20;

#[derive(Debug, Error)]
pub enum FileError {
    #[error("{}: no such file; check the name and the folder", path.display())]
    NotFound { path: PathBuf },
    #[error("{}: not a file; name a file, not a folder or a device", path.display())]
    NotAFile { path: PathBuf },
    #[error("{}: larger than 4 MiB, the limit for a cart or an included file", path.display())]
    TooLarge { path: PathBuf },
    #[error("{}: cannot read it: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("{}: cannot write it: {source}; nothing was changed, so try another place", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{}: {source}", path.display())]
    BadCart { path: PathBuf, source: ReadError },
    #[error("{}: the file holds a blank cart now, which is not taken for the open one", path.display())]
    Blank { path: PathBuf },
    #[error("no such file beside the cart; check the name")]
    MissingInclude,
    #[error(
        "{} is outside the cart's folder, where only .lua, .p8 and .p8.png files may be included; \
         move or rename it", path.display()
    )]
    ForbiddenInclude { path: PathBuf },
}

/// The file that a name stands for: `game` finds `game.p8`, then `game.p8.png`.
pub fn find_cart(path: &Path) -> Result<PathBuf, FileError> {
    let with = |ending| {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        PathBuf::from(name)
    };
    let found = ["", Format::Text.ending(), Format::Png.ending()].map(with);
    found.into_iter().find(|candidate| candidate.is_file()).ok_or_else(|| match path.exists() {
        true => FileError::NotAFile { path: path.into() },
        false => FileError::NotFound { path: path.into() },
    })
}

/// A whole file of at most `SIZE_LIMIT` bytes.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    read_up_to(path, SIZE_LIMIT)
}

pub(super) fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let failed = |source: io::Error| match source.kind() {
        io::ErrorKind::NotFound => FileError::NotFound { path: path.into() },
        _ => FileError::Read { path: path.into(), source },
    };
    // Opening a pipe would wait for ever.
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        return Err(FileError::NotAFile { path: path.into() });
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize + 1);
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(failed)?;
    if bytes.len() as u64 > limit {
        return Err(FileError::TooLarge { path: path.into() });
    }
    Ok(bytes)
}

pub fn read_cart(path: &Path) -> Result<Opened, FileError> {
    parse_cart(&read_bytes(path)?, path)
}

pub(super) fn parse_cart(bytes: &[u8], path: &Path) -> Result<Opened, FileError> {
    let opened = cart::read(bytes, &path.to_string_lossy());
    opened.map_err(|source| FileError::BadCart { path: path.into(), source })
}

/// Replaces a file whole or not at all, and returns once it is on the disk. The file keeps its
/// permissions, a link to it stays a link, and a read-only file is refused.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let target = link_target(path);
    let write = || {
        match fs::metadata(&target) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a file")),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            _ => {}
        }
        let mut file = AtomicWriteFile::open(&target)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|source| FileError::Write { path: path.into(), source })
}

/// For a file that can be made again and replaces nothing, so that it need not wait for the disk.
pub(super) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    File::create_new(path)?.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path))
}

pub(super) fn touch(path: &Path) -> io::Result<()> {
    File::options().write(true).open(path)?.set_modified(std::time::SystemTime::now())
}

pub fn write_with_folders(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let made = fs::create_dir_all(folder_of(path));
    made.map_err(|source| FileError::Write { path: path.into(), source })?;
    write_atomic(path, bytes)
}

/// Writes `STEM_N.ending` with the first number that is free.
pub fn write_numbered(stem: &Path, ending: &str, bytes: &[u8]) -> Result<PathBuf, FileError> {
    let numbered = |number: u32| PathBuf::from(format!("{}_{number}.{ending}", stem.display()));
    let failed = |source| FileError::Write { path: numbered(0), source };
    fs::create_dir_all(folder_of(stem)).map_err(failed)?;
    // Making the file claims its number, even against another thread or window.
    let claims = (0..).map(numbered).map(|path| File::create_new(&path).map(|_| path));
    let mut claims = claims.filter(|claim| {
        !claim.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists)
    });
    let path = claims.next().unwrap_or(Err(io::ErrorKind::StorageFull.into())).map_err(failed)?;
    write_atomic(&path, bytes).map(|()| path)
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
pub(super) fn link_target(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

/// `path` with every link followed, whether or not its file is there.
pub fn real_path(path: &Path) -> PathBuf {
    in_real_folder(&link_target(path))
}

/// `path` with the links among its folders followed, as far as those folders are there.
pub(super) fn in_real_folder(path: &Path) -> PathBuf {
    let real =
        |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(real).unwrap_or_else(|| path.into())
}

/// The folder that holds `path`, which for a bare name is the current one.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The real file behind `#include name`, where `name` has no `:tab` on it.
pub fn resolve_include(cart_path: &Path, name: &str) -> Result<PathBuf, FileError> {
    let real = |path: &Path| fs::canonicalize(path).map_err(|_| FileError::MissingInclude);
    let folder = real(folder_of(cart_path))?;
    let path = real(&find_ignoring_case(&folder, Path::new(&name.replace('\\', "/"))))?;
    let name = path.to_string_lossy().to_ascii_lowercase();
    let is_code =
        [".lua", Format::Text.ending(), Format::Png.ending()].iter().any(|e| name.ends_with(e));
    if is_code || path.starts_with(&folder) {
        Ok(path)
    } else {
        Err(FileError::ForbiddenInclude { path })
    }
}

/// Carts made on Windows and macOS name files in any case. An exact match comes first.
pub(super) fn find_ignoring_case(folder: &Path, relative: &Path) -> PathBuf {
    relative.components().fold(folder.into(), |folder: PathBuf, part| {
        let exact = folder.join(part);
        if exact.exists() || !matches!(part, Component::Normal(_)) {
            return exact;
        }
        let folded = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let alike = entries.filter(|entry| folded(&entry.file_name()) == folded(part.as_os_str()));
        alike.map(|entry| entry.path()).min().unwrap_or(exact)
    })
}

/// The code in the file behind `#include name`: all of a text file, or every tab of a cart.
pub fn read_include(cart_path: &Path, name: &str) -> Result<String, FileError> {
    let path = resolve_include(cart_path, name)?;
    parse_include(&read_bytes(&path)?, &path)
}

pub(super) fn parse_include(bytes: &[u8], path: &Path) -> Result<String, FileError> {
    if cart::is_cart(bytes, &path.to_string_lossy()) {
        return Ok(parse_cart(bytes, path)?.cart.code);
    }
    parse_text(bytes, path)
}

pub fn parse_text(bytes: &[u8], path: &Path) -> Result<String, FileError> {
    cart::checked_text(bytes).map_err(|source| FileError::BadCart { path: path.into(), source })
}

/// `code` with its includes read from disk, for a cart at `cart_path`.
pub fn assemble(cart_path: &Path, code: &str) -> Source {
    Source::assemble(code, |name| read_include(cart_path, name).map_err(|error| error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(folder_of(&path)).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    #[test]
    fn a_bare_name_finds_the_text_cart_first() {
        let folder = folder_with(&[("a.p8", ""), ("a.p8.png", ""), ("b.p8.png", ""), ("a/x", "")]);
        let at = |name| folder.path().join(name);
        assert_eq!(find_cart(&at("a")).unwrap(), at("a.p8"));
        assert_eq!(find_cart(&at("b")).unwrap(), at("b.p8.png"));
        assert!(matches!(find_cart(&at("c")), Err(FileError::NotFound { .. })));
    }

    #[test]
    fn an_oversized_file_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(SIZE_LIMIT + 1).unwrap();
        assert!(matches!(read_cart(file.path()), Err(FileError::TooLarge { .. })));
    }

    #[test]
    fn includes_are_found_as_on_windows_but_only_code_from_outside() {
        let folder = folder_with(&[
            ("game/Src/Data.txt", "\u{feff}a\r\n"),
            ("lib.p8", "pico-8 cartridge\n__lua__\nb\n__gfx__\n"),
            ("notes.txt", "c"),
        ]);
        let include = |name| read_include(&folder.path().join("game/game.p8"), name);
        assert_eq!(include("src\\data.TXT").unwrap(), "a\n");
        assert_eq!(include("../lib.p8").unwrap(), "b");
        assert!(matches!(include("../notes.txt"), Err(FileError::ForbiddenInclude { .. })));
        assert!(matches!(include("gone.lua"), Err(FileError::MissingInclude)));
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_before_any_check_and_survive_a_save() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = folder_with(&[("game/game.p8", ""), ("notes.txt", "old")]);
        let (link, target) = (folder.path().join("game/a.lua"), folder.path().join("notes.txt"));
        symlink("../notes.txt", &link).unwrap();
        let included = resolve_include(&folder.path().join("game/game.p8"), "a.lua");
        assert!(matches!(included, Err(FileError::ForbiddenInclude { .. })));

        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        write_atomic(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"new");
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
