//! The question that a true conflict asks: each clash with its two sides, to choose between.

use egui::{
    Context, Frame, Role, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, UiBuilder,
    WidgetInfo,
};

use super::{compare, theme, widgets};
use crate::cart::tabs;
use crate::edit::Buffer;
use crate::edit::merge::{Clash, Side};
use crate::project::{Conflict, Project, SaveError};

/// Past this many, clashes are only counted, and all go one way.
const MOST_SHOWN: usize = 40;
const SIDES: [(Side, &str); 2] = [(Side::Mine, "Mine, here"), (Side::Theirs, "Theirs, on disk")];

pub struct ConflictDialog {
    conflict: Conflict,
    /// For each clash.
    chosen: Vec<Option<Side>>,
    labels: [Option<TextureHandle>; 2],
}

impl ConflictDialog {
    pub fn new(ctx: &Context, conflict: Conflict) -> ConflictDialog {
        let load =
            |label: &_| ctx.load_texture("label", widgets::image(label), TextureOptions::NEAREST);
        let labels =
            [&conflict.mine, conflict.theirs()].map(|cart| cart.label.as_deref().map(load));
        ConflictDialog { chosen: vec![None; conflict.clashes.len()], labels, conflict }
    }

    /// Gives whether a choice was made, once the dialog is over.
    pub fn ui(&mut self, ctx: &Context) -> Option<bool> {
        let mut outcome = None;
        let title = format!("{} has changed on disk and here", self.conflict.name);
        let width = (ctx.content_rect().width() - 100.0).min(760.0);
        let dismissed = widgets::dialog(ctx, &title, width, |ui| {
            ui.weak("Everything else is merged. Keep one side of all these places, or click a side of each. Both versions go to History.");
            ui.add_space(6.0);
            ui.columns_const::<2, _>(|columns| {
                columns.iter_mut().zip(SIDES).for_each(|(ui, (_, name))| widgets::section(ui, name))
            });
            ScrollArea::vertical().max_height(ctx.content_rect().height() - 290.0).show(ui, |ui| {
                (0..self.chosen.len().min(MOST_SHOWN)).for_each(|index| self.clash_ui(ui, index));
                if self.chosen.len() > MOST_SHOWN {
                    ui.weak(format!("and {} more places", self.chosen.len() - MOST_SHOWN));
                }
            });
            widgets::dialog_buttons(ui, |ui| {
                let is_complete = self.chosen.iter().all(Option::is_some);
                if ui
                    .add_enabled_ui(is_complete, |ui| widgets::primary_button(ui, "Use the chosen"))
                    .inner
                    .clicked()
                {
                    outcome = Some(true);
                }
                for (side, name) in [(Side::Theirs, "Take theirs"), (Side::Mine, "Keep mine")] {
                    if ui.button(name).clicked() {
                        self.chosen.fill(Some(side));
                        outcome = Some(true);
                    }
                }
                outcome = ui.button("Cancel").clicked().then_some(false).or(outcome);
            });
        });
        outcome.or(dismissed.then_some(false))
    }

    pub fn resolve(self, project: &mut Project) -> Result<(), SaveError> {
        let choices: Vec<_> = self.conflict.clashes.iter().cloned().zip(self.chosen).collect();
        // A running cart may have stored something meanwhile, and so made a new clash.
        let choose = |clash| {
            choices.iter().find(|(it, _)| *it == clash).and_then(|it| it.1).unwrap_or(Side::Mine)
        };
        project.resolve(self.conflict, choose)
    }

    fn clash_ui(&mut self, ui: &mut Ui, index: usize) {
        let (colours, place) = (theme::colours(ui), self.place(&self.conflict.clashes[index]));
        ui.label(egui::RichText::new(&place).small().weak());
        ui.columns_const::<2, _>(|columns| {
            for (ui, (side, name)) in columns.iter_mut().zip(SIDES) {
                let is_chosen = self.chosen[index] == Some(side);
                let card = ui.scope_builder(
                    UiBuilder::new().id_salt((index, name)).sense(Sense::click()),
                    |ui| {
                        let is_lit = ui.response().hovered() || ui.response().has_focus();
                        let edge = if is_chosen {
                            colours.accent
                        } else if is_lit {
                            colours.muted
                        } else {
                            colours.border
                        };
                        let frame = Frame::new()
                            .fill(colours.panel)
                            .stroke((1.0, edge))
                            .corner_radius(theme::RADIUS);
                        frame.inner_margin(10).show(ui, |ui| {
                            ui.set_width(ui.available_width());
                            ui.vertical(|ui| self.side_ui(ui, &self.conflict.clashes[index], side));
                        });
                    },
                );
                card.response.widget_info(|| {
                    WidgetInfo::selected(
                        Role::RadioButton,
                        true,
                        is_chosen,
                        format!("{place}: {name}"),
                    )
                });
                if card.response.clicked() {
                    self.chosen[index] = Some(side);
                }
            }
        });
        ui.add_space(4.0);
    }

    fn side_ui(&self, ui: &mut Ui, clash: &Clash, side: Side) {
        let colour = theme::colours(ui).text;
        match (clash, &self.labels[side as usize]) {
            (Clash::Lines { mine, theirs, .. }, _) => {
                match [mine, theirs][side as usize].as_str() {
                    "" => drop(ui.weak("Nothing")),
                    text => compare::lines(ui, text.lines(), |_| colour),
                }
            }
            (&Clash::Data(unit), _) => compare::unit(
                ui,
                [&self.conflict.mine, self.conflict.theirs()][side as usize],
                unit,
            ),
            (Clash::Label, Some(label)) => drop(ui.image(label)),
            (Clash::Label, None) => drop(ui.weak("No label")),
        }
    }

    fn place(&self, clash: &Clash) -> String {
        match clash {
            Clash::Lines { section: Some(name), row, .. } => {
                format!("__{name}__, line {}", row + 1)
            }
            Clash::Lines { row, .. } if *self.conflict.buffer() != Buffer::Code => {
                format!("Line {}", row + 1)
            }
            Clash::Lines { row, .. } => {
                let code = &self.conflict.mine.code;
                let first_rows = tabs::ranges(code)
                    .into_iter()
                    .map(|tab| code[..tab.start].matches('\n').count());
                let (tab, first) = first_rows
                    .take_while(|first| first <= row)
                    .enumerate()
                    .last()
                    .unwrap_or_default();
                format!("Tab {tab}, line {}", row - first + 1)
            }
            Clash::Data(unit) => unit.to_string(),
            Clash::Label => "The label".into(),
        }
    }
}
