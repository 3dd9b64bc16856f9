//! Messages that do not block: news fades, errors stay until they are dismissed.

use std::collections::BTreeMap;
use std::fmt::Display;

use egui::{Align, Align2, Area, Context, Event, Frame, Id, Label, Layout, Order, RichText, vec2};

use super::commands::Command;
use super::{icons, theme, widgets};

const SECONDS_SHOWN: f64 = 6.0;
/// After this long, news also goes at the next key or click, since it may be in the way.
const SECONDS_TO_READ: f64 = 2.0;
const MOST_SHOWN: usize = 4;
const TEXT_WIDTH: f32 = 300.0;

/// A trouble that lasts, and whose notice goes when it does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Backup,
    Conflict,
    Disk,
    Include,
    Journal,
    Save,
    Settings,
    Theme,
    Watch,
}

struct Notice {
    topic: Option<Topic>,
    text: String,
    is_error: bool,
    /// A way out, offered as a button.
    remedy: Option<Command>,
    first_shown: Option<f64>,
}

#[derive(Default)]
pub struct Notices {
    shown: Vec<Notice>,
    /// What was last said of each topic, so that it is not said again once dismissed.
    said: BTreeMap<Topic, String>,
}

const BAR: &str = "bar under the notices";
const PANEL: &str = "panel beside the notices";

/// Keeps this frame's notices above a bar along the bottom of the editor.
pub fn keep_above(ctx: &Context, height: f32) {
    ctx.data_mut(|data| data.insert_temp(Id::unique(BAR), height));
}

/// Keeps them clear of a panel on the right.
pub fn keep_beside(ctx: &Context, width: f32) {
    ctx.data_mut(|data| data.insert_temp(Id::unique(PANEL), width));
}

impl Notices {
    pub fn news(&mut self, text: impl Display) {
        self.add(Notice { is_error: false, ..Notice::error(text) });
    }

    pub fn error(&mut self, text: impl Display) {
        self.add(Notice::error(text));
    }

    /// Says what the trouble with `topic` is now, if there is any.
    pub fn set(&mut self, topic: Topic, text: Option<String>, remedy: Option<Command>) {
        if self.said.get(&topic) != text.as_ref() {
            self.clear(topic);
            if let Some(text) = text {
                self.add(Notice { topic: Some(topic), remedy, ..Notice::error(&text) });
                self.said.insert(topic, text);
            }
        }
    }

    pub fn clear(&mut self, topic: Topic) {
        self.said.remove(&topic);
        self.shown.retain(|notice| notice.topic != Some(topic));
    }

    /// For when it may no longer be true.
    pub fn drop_news(&mut self) {
        self.shown.retain(|notice| notice.is_error);
    }

    pub fn withdraw(&mut self, text: &str) {
        self.shown.retain(|notice| notice.text != text);
    }

    fn add(&mut self, new: Notice) {
        self.withdraw(&new.text);
        self.shown.push(new);
    }

    /// Returns the remedy that was clicked, if any.
    pub fn ui(&mut self, ctx: &Context) -> Option<Command> {
        let now = ctx.time();
        let [bar, panel] = [BAR, PANEL]
            .map(|it| ctx.data_mut(|data| data.remove_temp(Id::unique(it))).unwrap_or(0.0f32));
        let is_press = |event: &Event| {
            matches!(
                event,
                Event::Key { pressed: true, .. } | Event::PointerButton { pressed: false, .. }
            )
        };
        let has_moved_on = ctx.input(|input| input.raw.events.iter().any(is_press));
        let seconds = if has_moved_on { SECONDS_TO_READ } else { SECONDS_SHOWN };
        self.shown.retain_mut(|notice| {
            let left = *notice.first_shown.get_or_insert(now) + seconds - now;
            if !notice.is_error && left > 0.0 {
                ctx.request_repaint_after_secs(left as f32);
            }
            notice.is_error || left > 0.0
        });
        if self.shown.is_empty() {
            return None;
        }
        let (mut dismissed, mut remedy) = (None, None);
        let area = Area::new(Id::unique("notices")).order(Order::Foreground);
        area.anchor(Align2::RIGHT_BOTTOM, vec2(-16.0 - panel, -44.0 - bar)).show(ctx, |ui| {
            let hidden = self.shown.len().saturating_sub(MOST_SHOWN);
            for (index, notice) in self.shown.iter().enumerate().skip(hidden) {
                if notice.ui(ui, &mut remedy) {
                    dismissed = Some(index);
                }
            }
        });
        if let Some(index) = dismissed {
            self.shown.remove(index);
        }
        remedy
    }
}

impl Notice {
    fn error(text: impl Display) -> Notice {
        Notice {
            topic: None,
            text: text.to_string(),
            is_error: true,
            remedy: None,
            first_shown: None,
        }
    }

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
