//! The dialog that exports the game: what as, whether minified, and with which other carts.

use std::path::PathBuf;

use egui::{Checkbox, Context, Grid, RichText, ScrollArea, Ui};

use super::art_flow::Flow;
use super::chooser::{Answer, Chooser, Wanted};
use super::file_flow::Dialog;
use super::task::Task;
use super::{Devices, theme, widgets};
use crate::cart::Format;
use crate::cart::layout::{CHAR_LIMIT, COMPRESSED_LIMIT, TOKEN_LIMIT};
use crate::project::Project;
use crate::project::export::{ExportError, Exporter, Form};
use crate::project::release::{Sizes, Survey};

struct Choice {
    form: Form,
    name: &'static str,
    ending: &'static str,
    purpose: &'static str,
}

#[rustfmt::skip]
const CHOICES: [Choice; 6] = [
    Choice { form: Form::Cart(Format::Png), name: "Cartridge picture", ending: "p8.png", purpose: "For PICO-8 and its BBS" },
    Choice { form: Form::Page, name: "Web page", ending: "html", purpose: "One file that plays from disk or on itch.io" },
    Choice { form: Form::Program, name: "Program", ending: Form::PROGRAM_ENDING, purpose: "Opens straight into the game, on this system" },
    Choice { form: Form::Cart(Format::Text), name: "Text cart", ending: "p8", purpose: "A copy that any editor opens" },
    Choice { form: Form::Cart(Format::Rom), name: "ROM", ending: "p8.rom", purpose: "The bare 32 KiB" },
    Choice { form: Form::Code, name: "Code", ending: "lua", purpose: "With its includes expanded" },
];

pub struct ExportDialog {
    exporter: Exporter,
    stem: String,
    choice: usize,
    surveying: Task<Result<Survey, ExportError>>,
    survey: Option<Result<Survey, ExportError>>,
    chooser: Option<Chooser>,
}

impl ExportDialog {
    pub fn new(ctx: &Context, project: &Project) -> ExportDialog {
        let exporter = project.exporter();
        ExportDialog {
            exporter: project.exporter(),
            stem: project.name().split('.').next().unwrap_or_default().into(),
            choice: 0,
            surveying: Task::spawn(ctx, move || exporter.survey()),
            survey: None,
            chooser: None,
        }
    }

    /// Gives the dialog to show next, if any. `folder` is where to suggest saving.
    pub fn ui(
        mut self: Box<Self>,
        ctx: &Context,
        devices: Devices,
        folder: PathBuf,
    ) -> Option<Dialog> {
        let Choice { form, name, ending, .. } = &CHOICES[self.choice];
        match self.chooser.as_mut().map(|chooser| chooser.ui(ctx)) {
            Some(Some(Answer::Path(path))) => {
                return Some(Dialog::Art(Flow::export(ctx, self.exporter, form.clone(), path)));
            }
            Some(Some(Answer::Cancelled)) => return None,
            Some(None) => {}
            None if self.choose(ctx)? => {
                let wanted = Wanted { title: "Export as", kind: name, endings: vec![ending] };
                let is_source = *ending == "p8" || *ending == "lua";
                let name =
                    format!("{}{}.{ending}", self.stem, if is_source { "-export" } else { "" });
                self.chooser = Some(Chooser::of(wanted, ctx, devices, folder, Some(name)));
                ctx.request_repaint();
            }
            None => {}
        }
        Some(Dialog::Export(self))
    }

    /// Whether the choices are made, or `None` if they were given up.
    fn choose(&mut self, ctx: &Context) -> Option<bool> {
        self.survey = self.surveying.result().or(self.survey.take());
        let mut answer = Some(false);
        let is_dismissed = widgets::dialog(ctx, "Export the game", 520.0, |ui| {
            Grid::new("forms").spacing([16.0, 6.0]).show(ui, |ui| {
                for (index, choice) in CHOICES.iter().enumerate() {
                    ui.radio_value(&mut self.choice, index, choice.name);
                    ui.monospace(RichText::new(format!(".{}", choice.ending)).weak());
                    ui.weak(choice.purpose);
                    ui.end_row();
                }
            });
            ui.separator();
            let form = &CHOICES[self.choice].form;
            let obstacle = match &self.survey {
                None => {
                    ui.spinner();
                    None
                }
                Some(Err(error)) => Some(error.to_string()),
                Some(Ok(survey)) => options(ui, survey, form, &mut self.exporter),
            };
            if let Some(obstacle) = &obstacle {
                ui.colored_label(theme::colours(ui).error, obstacle);
            }
            widgets::dialog_buttons(ui, |ui| {
                let export = ui.add_enabled_ui(obstacle.is_none(), |ui| {
                    widgets::primary_button(ui, "Export…")
                });
                answer = Some(export.inner.clicked()).filter(|_| !ui.button("Cancel").clicked());
            });
        });
        answer.filter(|_| !is_dismissed)
    }
}

/// Gives what stands in the way of the export, if anything is known to.
fn options(ui: &mut Ui, survey: &Survey, form: &Form, exporter: &mut Exporter) -> Option<String> {
    let minify = Checkbox::new(&mut exporter.minifies, "Minify the code");
    ui.add(minify).on_hover_text("Only in the export. Your own code stays as it is.");
    sizes(ui, survey, exporter.minifies);
    if matches!(form, Form::Page | Form::Program) {
        other_carts(ui, survey, &mut exporter.with);
    }
    let Sizes { tokens, .. } = match &survey.minified {
        _ if !exporter.minifies => survey.written,
        Ok(minified) => *minified,
        Err(error) => return Some(error.to_string()),
    };
    let is_limited = matches!(form, Form::Cart(Format::Png | Format::Rom));
    let error = ExportError::TooManyTokens { tokens, is_minified: exporter.minifies };
    (is_limited && tokens > TOKEN_LIMIT).then(|| error.to_string())
}

fn sizes(ui: &mut Ui, survey: &Survey, minifies: bool) {
    let colours = theme::colours(ui);
    let figures = |it: &Sizes| [Some(it.tokens), Some(it.chars), it.compressed];
    let columns = [
        (figures(&survey.written), !minifies),
        (survey.minified.as_ref().map_or([None; 3], figures), minifies),
    ];
    let rows =
        [("Tokens", TOKEN_LIMIT), ("Characters", CHAR_LIMIT), ("Compressed", COMPRESSED_LIMIT)];
    Grid::new("sizes").min_col_width(110.0).show(ui, |ui| {
        ["", "As written", "Minified", "PICO-8's limit"]
            .into_iter()
            .for_each(|it| drop(ui.weak(it)));
        ui.end_row();
        for (row, (name, limit)) in rows.into_iter().enumerate() {
            ui.label(name);
            for (figures, is_chosen) in columns {
                let colour = match figures[row] {
                    Some(figure) if figure > limit => colours.error,
                    _ if is_chosen => colours.text,
                    _ => colours.muted,
                };
                let text = figures[row].map_or("–".into(), |figure| figure.to_string());
                ui.monospace(RichText::new(text).color(colour));
            }
            ui.monospace(RichText::new(limit.to_string()).weak());
            ui.end_row();
        }
    });
}

fn other_carts(ui: &mut Ui, survey: &Survey, chosen: &mut Vec<String>) {
    if survey.named.is_empty() && survey.optional.is_empty() {
        return;
    }
    ui.separator();
    ui.label("Other carts that go with it");
    ScrollArea::vertical().max_height(90.0).auto_shrink([false, true]).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for name in &survey.named {
                ui.add_enabled(false, Checkbox::new(&mut true, name))
                    .on_disabled_hover_text("The code names it.");
            }
            for name in &survey.optional {
                let mut is_chosen = chosen.contains(name);
                ui.checkbox(&mut is_chosen, name);
                chosen.retain(|other| other != name);
                chosen.extend(is_chosen.then(|| name.clone()));
            }
        })
    });
}
