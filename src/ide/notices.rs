//! Messages that do not block: news fades, errors stay until they are dismissed.

use std::fmt::Display;

use egui::{Align, Align2, Area, Context, Frame, Id, Label, Layout, Order, RichText, vec2};

use super::commands::Command;
use super::{icons, theme, widgets};

const SECONDS_SHOWN: f64 = 6.0;
const MOST_SHOWN: usize = 4;
const TEXT_WIDTH: f32 = 300.0;

struct Notice {
    text: String,
    is_error: bool,
    /// A way out, offered as a button.
    remedy: Option<Command>,
    first_shown: Option<f64>,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn news(&mut self, text: impl Display) {
        self.add(text, false, None);
    }

    pub fn error(&mut self, text: impl Display) {
        self.add(text, true, None);
    }

    pub fn error_with_remedy(&mut self, text: impl Display, remedy: Command) {
        self.add(text, true, Some(remedy));
    }

    fn add(&mut self, text: impl Display, is_error: bool, remedy: Option<Command>) {
        let text = text.to_string();
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { text, is_error, remedy, first_shown: None });
    }

    /// Returns the remedy that was clicked, if any.
    pub fn ui(&mut self, ctx: &Context) -> Option<Command> {
        let now = ctx.time();
        self.0.retain_mut(|notice| {
            let left = *notice.first_shown.get_or_insert(now) + SECONDS_SHOWN - now;
            if !notice.is_error && left > 0.0 {
                ctx.request_repaint_after_secs(left as f32);
            }
            notice.is_error || left > 0.0
        });
        if self.0.is_empty() {
            return None;
        }
        let (mut dismissed, mut remedy) = (None, None);
        let area = Area::new(Id::unique("notices")).order(Order::Foreground);
        area.anchor(Align2::RIGHT_BOTTOM, vec2(-12.0, -40.0)).show(ctx, |ui| {
            let hidden = self.0.len().saturating_sub(MOST_SHOWN);
            for (index, notice) in self.0.iter().enumerate().skip(hidden) {
                if notice.ui(ui, &mut remedy) {
                    dismissed = Some(index);
                }
            }
        });
        if let Some(index) = dismissed {
            self.0.remove(index);
        }
        remedy
    }
}

impl Notice {
    /// Returns whether it was dismissed.
    fn ui(&self, ui: &mut egui::Ui, chosen: &mut Option<Command>) -> bool {
        let colours = theme::colours(ui);
        let (icon, colour) = if self.is_error {
            (icons::ALERT, colours.error)
        } else {
            (icons::INFO, colours.muted)
        };
        let mut dismissed = false;
        Frame::popup(ui.style()).inner_margin(8).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.add_sized([22.0, 26.0], Label::new(RichText::new(icon).color(colour)));
                ui.allocate_ui_with_layout(
                    vec2(TEXT_WIDTH, 0.0),
                    Layout::top_down(Align::Min),
                    |ui| {
                        ui.set_width(TEXT_WIDTH);
                        ui.add_space(5.0);
                        ui.add(Label::new(&self.text).wrap());
                        if self
                            .remedy
                            .is_some_and(|it| widgets::primary_button(ui, it.name()).clicked())
                        {
                            (*chosen, dismissed) = (self.remedy, true);
                        }
                    },
                );
                dismissed |= widgets::icon_button(ui, icons::CLOSE, "Dismiss").clicked();
            });
        });
        dismissed
    }
}
