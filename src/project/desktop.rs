//! Cartwright's place on a freedesktop.org desktop: its menu entry, icon and kind of file.

use super::files::{self, FileError};
use std::path::PathBuf;

pub const ICON: &[u8] = include_bytes!("../../assets/desktop/cartwright.png");
const ENTRY: &str = include_str!("../../assets/desktop/cartwright.desktop");
const FILE_KIND: &[u8] = include_bytes!("../../assets/desktop/cartwright.xml");

#[derive(Debug, thiserror::Error)]
pub enum DesktopError {
    #[error("only Linux and BSD desktops have such a menu; make a shortcut to the program instead")]
    Unsupported,
    #[error("cannot tell where your home folder or this program is; check that HOME is set")]
    Lost,
    #[error(transparent)]
    File(#[from] FileError),
}

/// For this user and this copy of the program. Gives the files written.
pub fn install() -> Result<[PathBuf; 3], DesktopError> {
    if cfg!(any(windows, target_os = "macos")) {
        return Err(DesktopError::Unsupported);
    }
    let data = directories::BaseDirs::new().ok_or(DesktopError::Lost)?.data_dir().to_owned();
    let program = std::env::current_exe().map_err(|_| DesktopError::Lost)?;
    let entry =
        ENTRY.replace("Exec=cartwright", &format!("Exec={}", quoted(&program.to_string_lossy())));
    let names = [
        "applications/cartwright.desktop",
        "icons/hicolor/256x256/apps/cartwright.png",
        "mime/packages/cartwright.xml",
    ];
    let paths = names.map(|name| data.join(name));
    for (path, bytes) in paths.iter().zip([entry.as_bytes(), ICON, FILE_KIND]) {
        files::write_with_folders(path, bytes)?;
    }
    // A desktop that lacks these tools has no such caches to refresh.
    for (tool, folder) in
        [("update-mime-database", "mime"), ("update-desktop-database", "applications")]
    {
        _ = std::process::Command::new(tool).arg(data.join(folder)).output();
    }
    Ok(paths)
}

/// As one word of an `Exec` line, which is unescaped twice.
fn quoted(word: &str) -> String {
    let escaped = word.chars().map(|character| match character {
        '"' | '`' | '$' => format!(r"\\{character}"),
        '\\' => r"\\\\".into(),
        '\n' => r"\n".into(),
        '%' => "%%".into(),
        _ => character.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_stays_one_word() {
        assert_eq!(super::quoted("/my $apps/100%\n\"a\""), r#""/my \\$apps/100%%\n\\"a\\"""#);
    }
}
