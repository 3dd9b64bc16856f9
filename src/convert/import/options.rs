//! The choices that an import offers. `None` leaves one to the importer.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::convert::midi;
use crate::edit::art::{Imported, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Sheet,
    /// Cut into tiles, each kept once.
    Map,
    Label,
}

/// What becomes of a tile larger than a sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum LargeTiles {
    /// Several sprites, and as many cells.
    Split,
    /// Shrunk to one sprite.
    Scale,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub target: Option<Target>,
    /// The top left map cell.
    pub at: Option<Point>,
    /// The top left sprite. The next import follows the sprites themselves, which may have moved.
    #[serde(skip)]
    pub sprite: Option<u8>,
    /// How many of a picture's pixels, each way, make one of ours.
    pub scale: Option<u16>,
    pub dither: bool,
    pub tiles: Option<LargeTiles>,
    /// The flag for each tile property, or none.
    pub flags: BTreeMap<String, Option<u8>>,
    pub skip_objects: bool,
    /// Import it again whenever it is saved.
    pub link: bool,
    /// Asked afresh each time.
    #[serde(skip)]
    pub overwrite: bool,
    #[serde(skip)]
    pub song: midi::Options,
}

impl Options {
    pub fn recall(earlier: &Imported) -> Options {
        recall(earlier)
    }
}

/// Reads the settings that `T` has fields for.
pub(super) fn recall<T: Default + serde::de::DeserializeOwned>(earlier: &Imported) -> T {
    let pairs = earlier.settings.iter().filter_map(|setting| {
        let (name, value) = setting.split_once('=')?;
        Some((name.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
    });
    serde_json::from_value(Value::Object(pairs.collect())).unwrap_or_default()
}

/// A setting for each field that is not at its default.
pub(super) fn settings<T: Default + Serialize>(value: &T) -> Vec<String> {
    let [value, default] =
        [value, &T::default()].map(|it| serde_json::to_value(it).unwrap_or_default());
    let changed =
        value.as_object().into_iter().flatten().filter(|&(name, it)| *it != default[name]);
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    changed.map(|(name, value)| format!("{name}={}", text(value))).collect()
}
