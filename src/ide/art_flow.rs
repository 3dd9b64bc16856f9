//! Importing a file and exporting art: the dialogs, in turn.

use std::path::PathBuf;

use egui::{ComboBox, DragValue};

use super::app::{App, View};
use super::chooser::{Answer, Chooser, Wanted};
use super::editor::{Bench, Target};
use super::file_flow::Dialog;
use super::import::{ImportDialog, Progress};
use super::task::Task;
use super::widgets;
use crate::cart::Cart;
use crate::convert::art::Output;
use crate::convert::import;
use crate::edit::art::Animation;
use crate::edit::{Edit, Step, meta};
use crate::project::export::{Exporter, Form};

pub enum Flow {
    ChooseImport(Chooser),
    Import(Box<ImportDialog>),
    ChooseOutput(Output, u8),
    ChoosePath(Output, u8, Chooser),
    /// Gives what to tell the user.
    Exporting(Task<Result<String, String>>),
}

fn title(output: &Output) -> String {
    match output {
        Output::Sheet => "The sprite sheet, as PNG".into(),
        Output::Label => "The label, as PNG".into(),
        Output::Map => "The map, as PNG".into(),
        Output::Tiled => "The map, for Tiled".into(),
        Output::Animation(name) => format!("\"{}\", as GIF", name.as_deref().unwrap_or_default()),
    }
}

fn outputs(cart: &Cart) -> Vec<Output> {
    let mut all = vec![Output::Sheet, Output::Map, Output::Tiled];
    all.extend(cart.label.as_ref().map(|_| Output::Label));
    all.extend(meta::all::<Animation>(cart).into_iter().map(|it| Output::Animation(Some(it.name))));
    all
}

impl App {
    pub(super) fn choose_import(&mut self) {
        let wanted = Wanted {
            title: "Import",
            kind: "Pictures, Tiled maps and MIDI",
            endings: import::ENDINGS.into(),
        };
        let chooser = Chooser::of(wanted, &self.ctx, self.devices, self.usual_folder(), None);
        self.dialog = Some(Dialog::Art(Flow::ChooseImport(chooser)));
    }

    pub(super) fn import(&mut self, path: PathBuf) {
        let dialog = self.cart().map(|cart| ImportDialog::new(&self.ctx, path, &cart.project));
        self.dialog = dialog.map(|dialog| Dialog::Art(Flow::Import(Box::new(dialog))));
        self.ctx.request_repaint();
    }

    pub(super) fn export_art(&mut self, output: Output) {
        let scale = if matches!(output, Output::Animation(_)) { 4 } else { 1 };
        self.dialog = Some(Dialog::Art(Flow::ChooseOutput(output, scale)));
        self.ctx.request_repaint();
    }

    /// Gives the flow back until it is over.
    pub(super) fn continue_flow(&mut self, mut flow: Flow) -> Option<Flow> {
        let (ctx, shown) = (&self.ctx.clone(), std::mem::discriminant(&flow));
        let View::Cart(cart) = &mut self.view else { return None };
        match &mut flow {
            Flow::ChooseImport(chooser) => match chooser.ui(ctx) {
                Some(Answer::Path(path)) => {
                    flow = Flow::Import(Box::new(ImportDialog::new(ctx, path, &cart.project)))
                }
                Some(Answer::Cancelled) => return None,
                None => {}
            },
            Flow::Import(dialog) => {
                match dialog.ui(ctx, &cart.project) {
                    Progress::Waiting => return Some(flow),
                    Progress::Cancelled => {}
                    Progress::Failed(error) => self.notices.error(error),
                    Progress::Applied(plan) => {
                        let (workspace, notices) = (&mut cart.project.workspace, &mut self.notices);
                        let edit = Edit::new("Import", workspace.cart_patches(&plan.cart));
                        Bench { workspace, notices, has_keyboard: false }.apply(edit, Step::Whole);
                        plan.focus.inspect(|&(layer, area)| cart.reveal(&Target::Art(layer, area)));
                        if let Some(Ok(song)) = plan.song {
                            cart.reveal(&Target::Pattern(song.patterns.start));
                        }
                    }
                }
                super::sound::Player::of(ctx).stop();
                return None;
            }
            Flow::ChooseOutput(output, scale) => {
                if choose_output(ctx, cart.project.workspace.cart(), output, scale)? {
                    let name = cart.project.name();
                    let stem = match &output {
                        Output::Animation(Some(name)) => {
                            name.replace(|it: char| !it.is_alphanumeric(), "_")
                        }
                        _ => name.split('.').next().unwrap_or_default().into(),
                    };
                    let endings = vec![output.ending().rsplit('.').next().unwrap_or_default()];
                    let (wanted, name) = (
                        Wanted { title: "Export as", kind: "Exported art", endings },
                        stem + output.ending(),
                    );
                    let chooser =
                        Chooser::of(wanted, ctx, self.devices, self.usual_folder(), Some(name));
                    flow = Flow::ChoosePath(output.clone(), *scale, chooser);
                }
            }
            Flow::ChoosePath(output, scale, chooser) => match chooser.ui(ctx) {
                Some(Answer::Path(path)) => {
                    flow = Flow::export(
                        ctx,
                        cart.project.exporter(),
                        Form::Art(output.clone(), *scale),
                        path,
                    );
                }
                Some(Answer::Cancelled) => return None,
                None => {}
            },
            Flow::Exporting(task) => {
                match task.result() {
                    Some(Ok(news)) => self.notices.news(news),
                    Some(Err(error)) => self.notices.error(format!("Not exported. {error}")),
                    None => {
                        widgets::dialog(ctx, "Exporting", 200.0, |ui| drop(ui.spinner()));
                        return Some(flow);
                    }
                }
                return None;
            }
        }
        if std::mem::discriminant(&flow) != shown {
            ctx.request_repaint();
        }
        Some(flow)
    }
}

impl Flow {
    pub fn export(ctx: &egui::Context, exporter: Exporter, form: Form, path: PathBuf) -> Flow {
        Flow::Exporting(Task::spawn(ctx, move || {
            let mut exported = exporter.write(&form, &path).map_err(|error| error.to_string())?;
            exported.files.reverse();
            let warnings: String =
                exported.warnings.iter().map(|warning| format!(" Note that {warning}.")).collect();
            Ok(format!("Exported {}.{warnings}", exported.files.join(" and ")))
        }))
    }
}

/// Whether the choice is made, or `None` if it was given up.
fn choose_output(
    ctx: &egui::Context,
    cart: &Cart,
    output: &mut Output,
    scale: &mut u8,
) -> Option<bool> {
    let mut answer = Some(false);
    let dismissed = widgets::dialog(ctx, "Export art", 380.0, |ui| {
        ui.horizontal(|ui| {
            let list = ComboBox::from_id_salt("output")
                .width(230.0)
                .selected_text(title(output))
                .show_ui(ui, |ui| {
                    outputs(cart)
                        .into_iter()
                        .for_each(|it| drop(ui.selectable_value(output, it.clone(), title(&it))));
                });
            list.response.accessible_name("What to export");
            if *output != Output::Tiled {
                ui.add(
                    DragValue::new(scale)
                        .range(1..=Output::LARGEST_SCALE)
                        .speed(0.05)
                        .prefix("Scale ")
                        .suffix("×"),
                )
                .accessible_name("Scale");
            }
        });
        widgets::dialog_buttons(ui, |ui| {
            answer = Some(widgets::primary_button(ui, "Export…").clicked())
                .filter(|_| !ui.button("Cancel").clicked());
        });
    });
    answer.filter(|_| !dismissed)
}
