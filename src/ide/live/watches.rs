//! Expressions that are worked out again whenever the game moves, and one of them over time.

use std::sync::Arc;

use egui::{Id, Key, RichText, Ui, vec2};

use super::timeline::{Graph, around};
use super::values::{self, Scope};
use crate::cart::Fix;
use crate::console::{CartError, Evaluated, TICKS_PER_SECOND};
use crate::ide::derived::Derived;
use crate::ide::game::{Game, State};
use crate::ide::{icons, theme, widgets};

const PLOT_POINTS: usize = 300;
/// A running game's plot is worked out this often.
const PLOT_INTERVAL: u64 = TICKS_PER_SECOND as u64 / 2;

struct Watch {
    expression: String,
    result: Option<(Arc<Scope>, Result<Evaluated, CartError>)>,
}

type Plot = (std::ops::Range<u64>, Vec<(u64, Fix)>);

#[derive(Default)]
pub struct Watches {
    all: Vec<Watch>,
    typed: String,
    plotted: Option<String>,
    /// Whether the plot covers the whole timeline, and not the seconds around the present.
    plots_all: bool,
    plot: Derived<(String, std::ops::Range<u64>, u64), Plot>,
}

impl Watches {
    pub fn forget_plot(&mut self) {
        self.plot = Derived::default();
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        scope: Option<&Arc<Scope>>,
        game: &mut Game,
        is_typing: &mut bool,
    ) {
        let mut removed = None;
        for index in 0..self.all.len() {
            removed = removed.or(self.watch_ui(ui, index, scope).then_some(index));
            if let Some(scope) =
                scope.filter(|_| self.plotted.as_ref() == Some(&self.all[index].expression))
            {
                self.plot_ui(ui, scope, game);
            }
        }
        if let Some(index) = removed {
            self.all.remove(index);
        }
        ui.add_space(2.0);
        let field = widgets::code_field(&mut self.typed, Id::unique("watch"))
            .hint_text("Watch an expression, such as p.x");
        let field = ui.add(field).accessible_name("New watch");
        *is_typing |= field.has_focus();
        if field.has_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && !self.typed.trim().is_empty()
        {
            self.all.push(Watch {
                expression: std::mem::take(&mut self.typed).trim().into(),
                result: None,
            });
        }
    }

    /// Returns whether it is to be removed.
    fn watch_ui(&mut self, ui: &mut Ui, index: usize, scope: Option<&Arc<Scope>>) -> bool {
        let watch = &mut self.all[index];
        if !watch
            .result
            .as_ref()
            .zip(scope)
            .is_some_and(|((old, _), scope)| Arc::ptr_eq(old, scope))
        {
            watch.result = scope.map(|scope| (scope.clone(), scope.evaluate(&watch.expression)));
        }
        let (id, result) = (
            Id::unique(("watch", &watch.expression)),
            watch.result.as_ref().map(|(_, result)| result),
        );
        let (mut is_removed, mut is_open) = (false, false);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            widgets::from_right(ui, |ui| {
                is_removed = widgets::icon_button(ui, icons::CLOSE, "Remove the watch").clicked();
                if widgets::icon_button(ui, icons::CHART, "Plot it over time").clicked() {
                    self.plotted = self
                        .plotted
                        .take()
                        .is_none_or(|it| it != watch.expression)
                        .then(|| watch.expression.clone());
                }
                ui.with_layout(
                    egui::Layout::left_to_right(egui::Align::Center),
                    |ui| match result {
                        Some(Ok(it)) => {
                            is_open = values::row_ui(
                                ui,
                                it.console.vm(),
                                id,
                                &watch.expression,
                                it.first(),
                                0,
                            )
                        }
                        _ => {
                            ui.add_space(18.0);
                            ui.label(
                                RichText::new(format!("{}  ", watch.expression))
                                    .monospace()
                                    .size(12.0)
                                    .weak(),
                            );
                            let why = result
                                .and_then(|it| it.as_ref().err())
                                .map_or("", |error| &error.message);
                            ui.add(
                                egui::Label::new(
                                    RichText::new(why).small().color(theme::colours(ui).error),
                                )
                                .truncate(),
                            );
                        }
                    },
                );
            });
        });
        if let Some(Ok(evaluated)) = result.filter(|_| is_open) {
            values::children_ui(ui, evaluated.console.vm(), id, evaluated.first(), 1);
        }
        is_removed
    }

    fn plot_ui(&mut self, ui: &mut Ui, scope: &Scope, game: &mut Game) {
        let (moment, expression) = (scope.moment.clone(), self.plotted.clone().unwrap_or_default());
        let (now, timeline) = (moment.console.ticks(), &moment.timeline);
        let mut ticks = if self.plots_all {
            timeline.start()..timeline.end() + 1
        } else {
            around(timeline, now)
        };
        if game.state() == State::Running {
            ticks = ticks.start / PLOT_INTERVAL * PLOT_INTERVAL
                ..ticks.end / PLOT_INTERVAL * PLOT_INTERVAL;
        }
        let key = (expression.clone(), ticks.clone(), timeline.revision());
        self.plot.want(ui, key, move || {
            (ticks.clone(), moment.timeline.plot(&expression, ticks, PLOT_POINTS))
        });
        let Some((ticks, points)) = self.plot.latest() else { return };
        if points.is_empty() {
            return widgets::hint(
                ui,
                "Only a number that can be reached from a global or a top-level local can be plotted.",
            );
        }
        let (least, most) = points
            .iter()
            .fold((Fix::MAX, -Fix::MAX), |(least, most), &(_, it)| (least.min(it), most.max(it)));
        let real = |number: Fix| number.0 as f32 / 65536.0;
        let graph = Graph::new(
            ui,
            vec2(ui.available_width(), 72.0),
            "Plot of the watch",
            ticks.clone(),
            real(least)..=real(most),
        );
        graph.line(
            ui,
            points.iter().map(|&(tick, value)| (tick, real(value))),
            theme::colours(ui).good,
        );
        graph.captions(ui, &most.to_string(), &least.to_string());
        graph.cursor(ui, now, game);
        ui.checkbox(&mut self.plots_all, RichText::new("The whole run").small().weak());
    }
}
