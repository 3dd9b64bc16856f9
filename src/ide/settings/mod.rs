//! The user's settings: what they are, and those in use.

mod dialog;
mod file;
mod keys;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Id};
use serde::{Deserialize, Serialize};

pub use self::dialog::SettingsDialog;
pub use self::file::SettingsFile;
pub use self::keys::{Button, Chord, KeyMap, PlayerKeys};
use super::commands::Command;

const FONT_SIZES: RangeInclusive<u16> = 8..=40;
const SCALES: RangeInclusive<u16> = 50..=300;
const SCALE_STEP: i16 = 10;
const CAPTURE_SCALES: RangeInclusive<u16> = 1..=16;
const GIF_SECONDS: RangeInclusive<u16> = 1..=120;
const VOLUMES: RangeInclusive<u16> = 0..=100;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub theme: String,
    /// Of the code.
    pub font_size: u16,
    /// Whether code is shown in PICO-8's font.
    pub console_font: bool,
    /// Whether Shift and a letter types a glyph, as in PICO-8.
    pub shift_glyphs: bool,
    /// In percent, like `volume`.
    pub scale: u16,
    pub volume: u16,
    /// Empty for the usual one.
    capture_folder: String,
    pub capture_scale: u16,
    pub gif_seconds: u16,
    pub auto_reload: bool,
    pub run_on_change: bool,
    /// Like the players' keys, only where they are not the usual ones.
    pub keys: BTreeMap<Command, Vec<Chord>>,
    player1: PlayerKeys,
    player2: PlayerKeys,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            theme: "dark".into(),
            font_size: 13,
            console_font: false,
            shift_glyphs: false,
            scale: 100,
            volume: 100,
            capture_folder: String::new(),
            capture_scale: 4,
            gif_seconds: 8,
            auto_reload: true,
            run_on_change: false,
            keys: BTreeMap::new(),
            player1: PlayerKeys::new(),
            player2: PlayerKeys::new(),
        }
    }
}

impl Settings {
    fn parse(text: &str) -> Result<Settings, String> {
        let settings: Settings = from_toml(text)?;
        for (name, value, range) in [
            ("font_size", settings.font_size, FONT_SIZES),
            ("scale", settings.scale, SCALES),
            ("volume", settings.volume, VOLUMES),
            ("capture_scale", settings.capture_scale, CAPTURE_SCALES),
            ("gif_seconds", settings.gif_seconds, GIF_SECONDS),
        ] {
            if !range.contains(&value) {
                return Err(format!(
                    "{name} is {value}; it must be from {} to {}",
                    range.start(),
                    range.end()
                ));
            }
        }
        Ok(settings)
    }

    /// A relative path starts at the user's home folder.
    pub fn capture_folder(&self) -> Option<PathBuf> {
        let folder = Some(self.capture_folder.trim()).filter(|folder| !folder.is_empty())?;
        Some(
            std::env::home_dir()
                .unwrap_or_default()
                .join(folder.strip_prefix("~/").unwrap_or(folder)),
        )
    }

    pub fn key_map(&self) -> KeyMap {
        KeyMap::with([&self.player1, &self.player2])
    }

    pub fn step_scale(&mut self, steps: i16) {
        self.scale = stepped(self.scale, steps * SCALE_STEP, SCALES);
    }
}

fn stepped(value: u16, by: i16, range: RangeInclusive<u16>) -> u16 {
    value.saturating_add_signed(by).clamp(*range.start(), *range.end())
}

/// The error is one line, which names its place.
pub fn from_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start));
        let line = before.map(|before| format!("line {}: ", before.matches('\n').count() + 1));
        format!("{}{}", line.unwrap_or_default(), error.message())
    })
}

/// The settings in use.
pub fn of(ctx: &Context) -> Arc<Settings> {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Arc<Settings>>(Id::NULL).clone())
}

/// They take effect, and are written to their file, by the next frame.
pub fn change(ctx: &Context, change: impl FnOnce(&mut Settings)) {
    let old = of(ctx);
    let mut new = Settings::clone(&old);
    change(&mut new);
    if new != *old {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, Arc::new(new)));
        ctx.request_repaint();
    }
}
