//! The preview of an import: what goes where, what is lost, and the choices that change that.
//! A new kind of `Source` adds its controls in `choices` and its picture in `preview`.

mod choices;
mod links;
mod preview;
mod song;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Context, Key, RichText, Ui};

pub use links::Links;

use super::task::Task;
use super::{icons, theme, widgets};
use crate::convert::import::{self, Destination, ImportError, Options, Plan, Report, Source};
use crate::project::{Project, art, file_name};
use preview::Preview;

pub enum Progress {
    Waiting,
    Applied(Box<Plan>),
    Cancelled,
    Failed(ImportError),
}

type Planned = Result<(Arc<Source>, Plan), ImportError>;

/// Reads the file unless that has been done, and plans, off the UI thread.
fn start(
    ctx: &Context,
    path: &Path,
    source: Option<Arc<Source>>,
    destination: &Destination,
    options: &Options,
) -> Task<Planned> {
    let (path, destination, options) = (path.to_owned(), destination.clone(), options.clone());
    Task::spawn(ctx, move || {
        let source = source.map_or_else(|| art::read_import(&path).map(Arc::new), Ok)?;
        let plan = import::plan(&source, &destination, &options);
        Ok((source, plan))
    })
}

pub struct ImportDialog {
    path: PathBuf,
    destination: Destination,
    /// As the user has set them. The plan has them with the rest filled in.
    options: Options,
    planned: Option<(Arc<Source>, Plan)>,
    /// The plan being made, and the options that it is for.
    task: Option<(Task<Planned>, Options)>,
    is_stale: bool,
    /// Apply was pressed, and waits for the plan to catch up.
    is_confirmed: bool,
    preview: Preview,
}

impl ImportDialog {
    pub fn new(ctx: &Context, path: PathBuf, project: &Project) -> ImportDialog {
        let destination = project.destination(project.path(), &path);
        let (options, preview) = (destination.options(), Preview::new(ctx));
        ImportDialog {
            path,
            destination,
            options,
            planned: None,
            task: None,
            is_stale: true,
            is_confirmed: false,
            preview,
        }
    }

    pub fn ui(&mut self, ctx: &Context, project: &Project) -> Progress {
        if let Some(result) = self.task.as_ref().and_then(|(task, _)| task.result()) {
            self.is_stale |= self.task.take().is_some_and(|(_, options)| options != self.options);
            match result {
                Ok(planned) => self.planned = Some(planned),
                Err(error) => return Progress::Failed(error),
            }
        }
        // A reload or a `cstore` may change the cart behind the dialog.
        if *project.workspace.cart() != self.destination.cart {
            (self.destination, self.is_stale) =
                (project.destination(project.path(), &self.path), true);
        }
        if self.task.is_none() && std::mem::take(&mut self.is_stale) {
            let source = self.planned.as_ref().map(|planned| planned.0.clone());
            let task = start(ctx, &self.path, source, &self.destination, &self.options);
            self.task = Some((task, self.options.clone()));
        }
        self.is_confirmed &= self.task.is_some() || self.can_apply();
        if self.is_confirmed
            && self.task.is_none()
            && let Some((_, plan)) = self.planned.take()
        {
            return Progress::Applied(Box::new(plan));
        }

        let (before, was_typing, mut is_cancelled) =
            (self.options.clone(), ctx.memory(|it| it.focused().is_some()), false);
        let dismissed =
            widgets::dialog(ctx, &format!("Import {}", file_name(&self.path)), 780.0, |ui| {
                self.body(ui, project.path().is_some());
                widgets::dialog_buttons(ui, |ui| {
                    let apply = ui
                        .add_enabled_ui(self.can_apply(), |ui| widgets::primary_button(ui, "Apply"))
                        .inner;
                    let is_entered = apply.enabled()
                        && !was_typing
                        && ui.input(|input| input.key_pressed(Key::Enter));
                    self.is_confirmed |= apply.clicked() || is_entered;
                    is_cancelled = ui.button("Cancel").clicked();
                    if self.task.is_some() {
                        ui.spinner();
                    }
                });
            });
        self.is_stale |= self.options != before;
        if self.is_stale || self.is_confirmed {
            ctx.request_repaint();
        }
        if dismissed || is_cancelled { Progress::Cancelled } else { Progress::Waiting }
    }

    fn can_apply(&self) -> bool {
        self.planned.as_ref().is_some_and(|(_, plan)| !matches!(plan.song, Some(Err(_))))
    }

    fn body(&mut self, ui: &mut Ui, can_link: bool) {
        const DETAILS_HEIGHT: f32 = 215.0;
        let Some((source, plan)) = &self.planned else {
            ui.add_sized(
                [ui.available_width(), 270.0 + DETAILS_HEIGHT],
                egui::Label::new(RichText::new("Reading…").weak()),
            );
            return;
        };
        match &**source {
            Source::Song(song) => song::preview(ui, song, plan, &mut self.options.song),
            _ => self.preview.ui(ui, plan, &mut self.options),
        }
        ui.add_space(4.0);
        ui.columns_const(|[left, right]| {
            let area = |name| {
                egui::ScrollArea::vertical()
                    .id_salt(name)
                    .auto_shrink(false)
                    .max_height(DETAILS_HEIGHT)
                    .min_scrolled_height(DETAILS_HEIGHT)
            };
            area("choices")
                .show(left, |ui| choices::ui(ui, source, plan, can_link, &mut self.options));
            area("report").show(right, |ui| report(ui, &plan.report));
        });
    }
}

fn report(ui: &mut Ui, report: &Report) {
    let colours = theme::colours(ui);
    ui.spacing_mut().interact_size.y = 16.0;
    if report.placed.is_empty() && report.lost.is_empty() {
        ui.weak("It holds nothing that the cart does not have.");
    }
    for (lines, icon, colour) in [
        (&report.placed, icons::CHECK, colours.good),
        (&report.lost, icons::ALERT, colours.warning),
    ] {
        for line in lines {
            ui.horizontal_top(|ui| {
                ui.colored_label(colour, icon);
                ui.add(egui::Label::new(line).wrap());
            });
        }
    }
}
