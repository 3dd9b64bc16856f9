//! `settings.toml`: read when it changes, and written when the settings do.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Context;
use toml_edit::{DocumentMut, Item, TableLike};

use super::Settings;
use crate::cart::text_from_bytes;
use crate::ide::changes::Changes;
use crate::ide::notices::{Notices, Topic};
use crate::ide::theme;
use crate::project::Home;
use crate::project::files::{self, FileError};

pub struct SettingsFile {
    home: Home,
    /// What has taken effect, and what has been offered to the file.
    applied: Arc<Settings>,
    written: Arc<Settings>,
    changes: Changes,
}

impl SettingsFile {
    /// Puts the settings, and their theme, in use.
    pub fn open(ctx: &Context, home: Home, notices: &mut Notices) -> SettingsFile {
        theme::install(ctx);
        let mut file = SettingsFile {
            home,
            applied: Arc::default(),
            written: Arc::default(),
            changes: Changes::default(),
        };
        let watched = [SettingsFile::path(&file.home), theme::folder(&file.home)];
        file.changes.follow(
            watched.iter().map(|path| files::real_path(path)).collect(),
            ctx,
            notices,
        );
        file.read(ctx, notices);
        file
    }

    pub fn path(home: &Home) -> PathBuf {
        home.folder().join("settings.toml")
    }

    pub fn keep_up(&mut self, ctx: &Context, notices: &mut Notices) {
        let now = super::of(ctx);
        if !Arc::ptr_eq(&now, &self.applied) {
            self.apply(now.theme != self.applied.theme, ctx, notices);
        }
        // A slider is written once it has been let go.
        if ctx.input(|input| input.pointer.any_down()) {
            return;
        }
        if !Arc::ptr_eq(&now, &self.written) {
            let failure = self
                .write(&now)
                .err()
                .map(|error| format!("This setting lasts only until you quit. {error}"));
            notices.set(Topic::Settings, failure, None);
            self.written = now;
        }
        if self.changes.have_come(ctx, notices) {
            self.read(ctx, notices);
        }
    }

    fn read(&mut self, ctx: &Context, notices: &mut Notices) {
        let read = self.contents().map(|(_, read)| super::change(ctx, |settings| *settings = read));
        notices.set(Topic::Settings, read.err(), None);
        self.written = super::of(ctx);
        self.apply(true, ctx, notices);
    }

    fn apply(&mut self, reads_theme: bool, ctx: &Context, notices: &mut Notices) {
        self.applied = super::of(ctx);
        ctx.set_zoom_factor(f32::from(self.applied.scale) / 100.0);
        if reads_theme {
            let theme = theme::Theme::named(&self.applied.theme, &self.home);
            notices.set(Topic::Theme, theme.map(|theme| theme::apply(ctx, theme)).err(), None);
        }
    }

    fn contents(&self) -> Result<(String, Settings), String> {
        let path = SettingsFile::path(&self.home);
        let text = match files::read_bytes(&path) {
            Err(FileError::NotFound { .. }) => String::new(),
            read => text_from_bytes(&read.map_err(|error| error.to_string())?),
        };
        let broken = |error| {
            format!("{}: {error}. The file is left as it is until that is mended.", path.display())
        };
        let settings = Settings::parse(&text).map_err(broken)?;
        Ok((text, settings))
    }

    /// Changes only what has changed here, so that comments and another window's changes stay.
    fn write(&self, settings: &Settings) -> Result<(), String> {
        let parse = |text: &str| text.parse::<DocumentMut>().map_err(|error| error.to_string());
        let document = |settings: &Settings| {
            parse(&toml::to_string(settings).map_err(|error| error.to_string())?)
        };
        let (text, _) = self.contents()?;
        let mut file =
            if text.is_empty() { document(&Settings::default())? } else { parse(&text)? };
        update(
            file.as_table_mut(),
            document(&self.written)?.as_table(),
            document(settings)?.as_table(),
        );
        files::write_with_folders(&SettingsFile::path(&self.home), file.to_string().as_bytes())
            .map_err(|error| error.to_string())
    }
}

fn update(file: &mut dyn TableLike, old: &dyn TableLike, new: &dyn TableLike) {
    for (key, _) in old.iter().filter(|(key, _)| !new.contains_key(key)) {
        file.remove(key);
    }
    for (key, item) in new.iter() {
        let before = old.get(key).unwrap_or(&Item::None);
        if before.to_string() == item.to_string() {
            continue;
        }
        if let (Some(old), Some(new)) = (before.as_table_like(), item.as_table_like()) {
            let table = file.entry(key).or_insert(toml_edit::table()).as_table_like_mut();
            table.into_iter().for_each(|table| update(table, old, new));
        } else if let (Some(value), Some(new)) =
            (file.get_mut(key).and_then(Item::as_value_mut), item.as_value())
        {
            let comments = value.decor().clone();
            *value = new.clone();
            *value.decor_mut() = comments;
        } else {
            file.insert(key, item.clone());
        }
    }
}
