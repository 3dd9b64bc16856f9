//! The History view: every kept version of the open cart and its included files.

use egui::{
    Align, Align2, Color32, Context, FontId, Layout, RichText, ScrollArea, Sense, TextureHandle,
    TextureOptions, Ui, vec2,
};
use egui_extras::{Column, TableBuilder};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use super::task::Task;
use super::{compare, icons, theme, widgets};
use crate::edit::{Buffer, Part};
use crate::project::files::FileError;
use crate::project::{Project, Reason, Version};

const ROW_HEIGHT: f32 = 48.0;
const DETAIL_WIDTH: f32 = 320.0;

struct Row {
    version: Version,
    /// The sprite sheet, made when it first comes into view.
    thumbnail: Option<TextureHandle>,
}

pub struct History {
    reading: Option<Task<Vec<Result<Version, FileError>>>>,
    rows: Vec<Row>,
    unreadable: Vec<FileError>,
    selected: usize,
    /// What restoring the selected version would do to the code.
    changed_lines: Option<Vec<String>>,
}

impl History {
    pub fn new(ctx: &Context, project: &Project) -> History {
        let reading = Some(Task::spawn(ctx, project.versions()));
        History {
            reading,
            rows: Vec::new(),
            unreadable: Vec::new(),
            selected: 0,
            changed_lines: None,
        }
    }

    /// Returns whether it was closed, which restoring does too.
    pub fn ui(&mut self, ctx: &Context, project: &mut Project) -> bool {
        if let Some(versions) = self.reading.as_ref().and_then(Task::result) {
            self.reading = None;
            for version in versions {
                match version {
                    Ok(version) => self.rows.push(Row { version, thumbnail: None }),
                    Err(error) => self.unreadable.push(error),
                }
            }
        }
        let size = (ctx.content_rect().size() - vec2(100.0, 200.0))
            .clamp(vec2(DETAIL_WIDTH * 2.0, 100.0), vec2(900.0, 460.0));
        let (mut closed, mut restored) = (false, None);
        let dismissed = widgets::dialog(
            ctx,
            &format!("History of {}", project.name()),
            size.x,
            |ui| {
                let (_, rect) = ui.allocate_space(size);
                let (list, detail) = rect.split_left_right_at_x(rect.right() - DETAIL_WIDTH);
                let mut within = |rect| ui.new_child(egui::UiBuilder::new().max_rect(rect));
                if self.rows.is_empty() {
                    let empty = "Nothing yet. A version is kept at each save, each reload, and whenever unsaved work is left.";
                    within(rect).centered_and_justified(|ui| {
                        ui.weak(if self.reading.is_some() {
                            "Reading the backups…"
                        } else {
                            empty
                        })
                    });
                } else {
                    self.table(&mut within(list.with_max_x(list.right() - 16.0)));
                    restored = self.detail(&mut within(detail), project);
                }
                widgets::dialog_buttons(ui, |ui| {
                    let parts =
                        self.rows.get(self.selected).map_or(&[][..], |row| &row.version.differs);
                    if ui
                        .add_enabled_ui(!parts.is_empty(), |ui| {
                            widgets::primary_button(ui, "Restore all")
                        })
                        .inner
                        .clicked()
                    {
                        restored = Some(parts.to_vec());
                    }
                    closed = ui.button("Close").clicked();
                    let note = match self.unreadable.first() {
                        Some(error) => {
                            RichText::new(error.to_string()).color(theme::colours(ui).error)
                        }
                        None => {
                            RichText::new("Restoring is an edit, which Undo takes back.").weak()
                        }
                    };
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(egui::Label::new(note.small()).truncate())
                    });
                });
            },
        );
        if let Some(parts) = &restored {
            project.restore(&self.rows[self.selected].version, parts);
        }
        closed || dismissed || restored.is_some()
    }

    fn table(&mut self, ui: &mut Ui) {
        let count = |key| {
            ui.input_mut(|input| input.count_and_consume_key(egui::Modifiers::NONE, key)) as isize
        };
        let steps = count(egui::Key::ArrowDown) - count(egui::Key::ArrowUp);
        let mut selected = self.selected.saturating_add_signed(steps).min(self.rows.len() - 1);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut table =
            TableBuilder::new(ui).sense(Sense::click()).auto_shrink(false).min_scrolled_height(0.0);
        if steps != 0 {
            table = table.scroll_to_row(selected, None);
        }
        let table = table
            .columns(Column::exact(44.0), 1)
            .column(Column::exact(190.0).clip(true))
            .column(Column::remainder().clip(true));
        let table =
            table.cell_layout(Layout::left_to_right(Align::Center)).header(24.0, |mut header| {
                for name in ["", "Version", "Differs from now in"] {
                    header.col(|ui| widgets::section(ui, name));
                }
            });
        table.body(|body| {
            body.rows(ROW_HEIGHT, self.rows.len(), |mut cells| {
                let row = &mut self.rows[cells.index()];
                cells.set_selected(cells.index() == self.selected);
                cells.col(|ui| row.picture(ui, 40.0));
                cells.col(|ui| {
                    ui.vertical(|ui| {
                        ui.add_space(7.0);
                        ui.label(what(row.version.backup.reason));
                        ui.add_space(2.0);
                        ui.label(RichText::new(when(row.version.backup.time)).small().weak());
                    });
                });
                cells.col(|ui| {
                    match (&row.version.buffer, row.version.differs.is_empty()) {
                        (_, true) => ui.weak("nothing"),
                        (Buffer::Code, _) => ui.label(Part::list(&row.version.differs)),
                        _ => ui.label(&row.version.name),
                    };
                });
                if cells.response().clicked() {
                    selected = cells.index();
                }
            });
        });
        if std::mem::replace(&mut self.selected, selected) != selected {
            self.changed_lines = None;
            ui.request_repaint();
        }
    }

    /// Returns the section whose button was clicked.
    fn detail(&mut self, ui: &mut Ui, project: &Project) -> Option<Vec<Part>> {
        let (row, colours) = (&mut self.rows[self.selected], theme::colours(ui));
        let mut clicked = None;
        ScrollArea::vertical().id_salt("detail").auto_shrink(false).min_scrolled_height(0.0).show(
            ui,
            |ui| {
                widgets::section(ui, &row.version.name);
                if row.version.buffer == Buffer::Code {
                    row.picture(ui, 128.0);
                }
                ui.horizontal_wrapped(|ui| {
                    for &part in &row.version.differs {
                        if ui.button(format!("Restore {}", part.name())).clicked() {
                            clicked = Some(vec![part]);
                        }
                    }
                });
                ui.add_space(4.0);
                let now = project.workspace.text(&row.version.buffer).unwrap_or_default();
                let lines = self
                    .changed_lines
                    .get_or_insert_with(|| compare::changed_lines(now, &row.version.cart.code));
                compare::lines(ui, lines.iter().map(String::as_str), |line| {
                    match line.as_bytes() {
                        [b'+', ..] => colours.good,
                        [b'-', ..] => colours.error,
                        _ => colours.muted,
                    }
                });
            },
        );
        clicked
    }
}

impl Row {
    fn picture(&mut self, ui: &mut Ui, side: f32) {
        let (rect, _) = ui.allocate_exact_size(vec2(side, side), Sense::hover());
        if self.version.buffer != Buffer::Code {
            let colour = theme::colours(ui).muted;
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                icons::FILE_CODE,
                FontId::proportional(20.0),
                colour,
            );
            return;
        }
        let options =
            TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
        let load = || {
            ui.load_texture("version", widgets::image(&compare::sheet(&self.version.cart)), options)
        };
        widgets::paint_texture(ui, self.thumbnail.get_or_insert_with(load), rect, Color32::WHITE);
    }
}

fn what(reason: Reason) -> &'static str {
    match reason {
        Reason::Replaced => "Before a save",
        Reason::Reloaded => "Before a reload",
        Reason::Unsaved => "Unsaved work",
        Reason::Recovered => "Recovered work",
        Reason::Mine => "My side of a conflict",
        Reason::Theirs => "Their side of a conflict",
    }
}

/// As in "today at 14:03:09".
pub fn when(time: Timestamp) -> String {
    let (time, now) = (time.to_zoned_datetime(TimeZone::system()), ZonedDateTime::now());
    let day = match time.date() {
        date if date == now.date() => "today".into(),
        date if date.tomorrow().is_ok_and(|next| next == now.date()) => "yesterday".into(),
        date => date.strftime("%-d %b %Y").to_string(),
    };
    format!("{day} at {}", time.strftime("%H:%M:%S"))
}
