//! Asking for a path: in the desktop's dialog or, where it has none, in our own.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Align, Context, Id, Key, Layout, RichText, Sense, Ui};
use egui_extras::{Column, TableBuilder};

use super::task::Task;
use super::{Devices, icons, theme, widgets};
use crate::cart::Format;
use crate::project::{file_name, files};

/// With no dialog to show, rfd answers as if cancelled, only sooner than any person could.
const FASTEST_CANCEL: Duration = Duration::from_millis(500);

pub enum Answer {
    Path(PathBuf),
    Cancelled,
}

struct Entry {
    name: String,
    is_folder: bool,
    modified: String,
}

/// The kind of file that is asked for.
#[derive(Clone)]
pub struct Wanted {
    pub title: &'static str,
    pub kind: &'static str,
    /// The first is added to a name that has none of them.
    pub endings: Vec<&'static str>,
}

impl Wanted {
    /// A `.p8.png` is a cart, and never a picture.
    fn accepts(&self, path: &Path) -> bool {
        let name = file_name(path).to_ascii_lowercase();
        let has_ending = self.endings.iter().any(|ending| name.ends_with(&format!(".{ending}")));
        has_ending && Format::of_name(&name).is_some() == self.endings[0].starts_with("p8")
    }

    fn with_ending(&self, path: &Path) -> PathBuf {
        let longer = |path: &PathBuf| Some(path.with_added_extension(self.endings[0]));
        std::iter::successors(Some(path.into()), longer)
            .take(3)
            .find(|it| self.accepts(it))
            .unwrap_or(path.into())
    }
}

pub struct Chooser {
    wanted: Wanted,
    is_saving: bool,
    /// The desktop's dialog, while it is up. It gives `None` if there was none.
    system: Option<Task<Option<Answer>>>,
    /// A whole path. The list shows the folder that it is in.
    typed: String,
    /// Where relative paths start.
    base: PathBuf,
    listed: (PathBuf, Vec<Entry>),
    /// The path that the user has been told is taken.
    to_replace: Option<PathBuf>,
    /// `typed` was just set, so its name is to be selected.
    is_fresh: bool,
}

impl Chooser {
    /// With a `name` to suggest, it asks where to save; without, what to open.
    pub fn new(ctx: &Context, devices: Devices, folder: PathBuf, name: Option<String>) -> Chooser {
        let title = if name.is_some() { "Save the cart as" } else { "Open a cart" };
        let wanted = Wanted { title, kind: "PICO-8 carts", endings: vec!["p8", "png", "rom"] };
        Chooser::of(wanted, ctx, devices, folder, name)
    }

    pub fn of(
        wanted: Wanted,
        ctx: &Context,
        devices: Devices,
        folder: PathBuf,
        name: Option<String>,
    ) -> Chooser {
        let mut chooser = Chooser {
            wanted: wanted.clone(),
            is_saving: name.is_some(),
            system: None,
            typed: String::new(),
            base: folder.clone(),
            listed: Default::default(),
            to_replace: None,
            is_fresh: true,
        };
        chooser.set_path(&folder, name.as_deref().unwrap_or_default());
        if devices == Devices::Real {
            chooser.system = Some(Task::spawn(ctx, move || system_dialog(&wanted, &folder, name)));
        }
        chooser
    }

    pub fn ui(&mut self, ctx: &Context) -> Option<Answer> {
        if let Some(outcome) = self.system.as_ref().and_then(Task::result) {
            self.system = None;
            match outcome {
                // The desktop has asked before replacing a file, but not one that we gave its ending.
                Some(Answer::Path(path)) if self.is_saving && !self.wanted.accepts(&path) => {
                    self.set_path(files::folder_of(&path), &file_name(&path));
                    return self.submit();
                }
                Some(answer) => return Some(answer),
                None => {}
            }
        }
        let mut answer = None;
        let dismissed = widgets::dialog(ctx, self.wanted.title, 560.0, |ui| {
            if self.system.is_none() {
                answer = self.own_dialog(ui);
                return;
            }
            ui.weak("Choose in the desktop's dialog.");
            widgets::dialog_buttons(ui, |ui| {
                self.system.take_if(|_| ui.button("Type a path instead").clicked());
            });
        });
        answer.or(dismissed.then_some(Answer::Cancelled))
    }

    fn set_path(&mut self, folder: &Path, name: &str) {
        let folder = folder.display().to_string();
        self.typed = format!("{}{MAIN_SEPARATOR}{name}", folder.trim_end_matches(MAIN_SEPARATOR));
        self.is_fresh = true;
    }

    /// The typed folder, and the typed name.
    fn parts(&self) -> (PathBuf, &str) {
        let start = self.typed.rfind(std::path::is_separator).map_or(0, |at| at + 1);
        let (folder, name) = self.typed.split_at(start);
        // A whole path typed or pasted after the folder that was there starts afresh.
        let folder =
            folder.rfind("//").or(folder.rfind("/~/")).map_or(folder, |at| &folder[at + 1..]);
        let in_home = folder.strip_prefix("~/").zip(std::env::home_dir());
        (in_home.map_or_else(|| self.base.join(folder), |(rest, home)| home.join(rest)), name)
    }

    fn submit(&mut self) -> Option<Answer> {
        let (folder, name) = self.parts();
        let path = folder.join(name);
        if path.is_dir() {
            self.set_path(&path, "");
            return None;
        }
        if name.is_empty() {
            return None;
        }
        if !self.is_saving {
            return Some(Answer::Path(path));
        }
        let path = self.wanted.with_ending(&path);
        let is_confirmed = self.to_replace.replace(path.clone()).as_ref() == Some(&path);
        (is_confirmed || !path.exists()).then_some(Answer::Path(path))
    }

    fn own_dialog(&mut self, ui: &mut Ui) -> Option<Answer> {
        let mut submitted = ui.horizontal(|ui| self.path_field(ui)).inner;
        let (folder, name) = self.parts();
        let name = name.to_owned();
        if self.listed.0 != folder {
            self.listed = (folder.clone(), list(&folder, &self.wanted));
        }
        if let Some((index, twice)) = self.table(ui, &name) {
            let Entry { name: chosen, is_folder, .. } = &self.listed.1[index];
            submitted = twice && !is_folder && *chosen == name;
            let (folder, name) = match is_folder {
                true => (folder.join(chosen), if self.is_saving { name } else { String::new() }),
                false => (folder, chosen.clone()),
            };
            self.set_path(&folder, &name);
        }
        if let Some(path) = &self.to_replace {
            let text =
                format!("{} exists. If you replace it, it goes to the backups.", file_name(path));
            ui.colored_label(theme::colours(ui).warning, text);
        }
        let mut answer = None;
        widgets::dialog_buttons(ui, |ui| {
            let save = if self.to_replace.is_some() { "Replace" } else { "Save" };
            submitted |=
                widgets::primary_button(ui, if self.is_saving { save } else { "Open" }).clicked();
            answer = ui.button("Cancel").clicked().then_some(Answer::Cancelled);
        });
        answer.or_else(|| submitted.then(|| self.submit())?)
    }

    /// Returns whether Enter was pressed in it.
    fn path_field(&mut self, ui: &mut Ui) -> bool {
        if widgets::icon_button(ui, icons::UP, "Up one folder").clicked() {
            let (folder, name) = self.parts();
            let name = if self.is_saving { name.to_owned() } else { String::new() };
            self.set_path(folder.parent().unwrap_or(&folder), &name);
        }
        let id = Id::unique("path");
        // A dialog is first laid out unseen, when nothing in it can take the focus.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_fresh) {
            let name = self.parts().1;
            let start = self.typed.chars().count() - name.chars().count();
            let end = start + name.chars().take_while(|&it| it != '.').count();
            widgets::focus_field(ui, id, start..end);
            self.to_replace = None;
        }
        let field = widgets::field(&mut self.typed, id);
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Path");
        if field.changed() {
            self.to_replace = None;
        }
        field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Returns the entry that was clicked, and whether twice.
    fn table(&self, ui: &mut Ui, typed_name: &str) -> Option<(usize, bool)> {
        const HEIGHT: f32 = 260.0;
        let entries = &self.listed.1;
        if entries.is_empty() {
            let text = if self.listed.0.is_dir() {
                "Nothing of that kind here."
            } else {
                "No such folder."
            };
            ui.add_sized(
                [ui.available_width(), HEIGHT],
                egui::Label::new(RichText::new(text).weak()),
            );
            return None;
        }
        let mut clicked = None;
        let table = TableBuilder::new(ui).sense(Sense::click()).auto_shrink(false);
        let table = table.min_scrolled_height(HEIGHT).max_scroll_height(HEIGHT);
        let table = table.column(Column::remainder().clip(true)).column(Column::exact(130.0));
        table.cell_layout(Layout::left_to_right(Align::Center)).body(|body| {
            body.rows(widgets::ROW_HEIGHT, entries.len(), |mut row| {
                let entry = &entries[row.index()];
                row.set_selected(entry.name == typed_name);
                row.col(|ui| {
                    ui.weak(if entry.is_folder { icons::FOLDER } else { icons::CART });
                    ui.label(&entry.name);
                });
                row.col(|ui| drop(ui.label(RichText::new(&entry.modified).small().weak())));
                if row.response().clicked() {
                    clicked = Some((row.index(), row.response().double_clicked()));
                }
            });
        });
        clicked
    }
}

fn system_dialog(wanted: &Wanted, folder: &Path, name: Option<String>) -> Option<Answer> {
    let began = Instant::now();
    let dialog = rfd::FileDialog::new().set_directory(folder);
    let dialog = dialog.add_filter(wanted.kind, &wanted.endings);
    let path = match name {
        Some(name) => dialog.set_file_name(name).save_file(),
        None => dialog.pick_file(),
    };
    path.map(Answer::Path).or((began.elapsed() > FASTEST_CANCEL).then_some(Answer::Cancelled))
}

/// Folders, then files.
fn list(folder: &Path, wanted: &Wanted) -> Vec<Entry> {
    let found = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = found.filter_map(|found| {
        let (name, facts) = (file_name(&found.path()), found.path().metadata().ok()?);
        let modified = jiff::ZonedDateTime::try_from(facts.modified().ok()?).ok()?;
        let modified = modified.strftime("%Y-%m-%d %H:%M").to_string();
        let is_wanted = !name.starts_with('.') && (facts.is_dir() || wanted.accepts(&found.path()));
        is_wanted.then_some(Entry { name, is_folder: facts.is_dir(), modified })
    });
    let mut entries: Vec<Entry> = entries.collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    entries
}
