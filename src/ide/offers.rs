//! Unsaved work from an earlier window, offered back in a strip that blocks nothing.

use egui::{Align, Frame, Label, Layout, Margin, Panel, RichText, Ui};

use super::app::{App, View};
use super::file_flow::Next;
use super::{history, icons, theme, widgets};
use crate::project::Offer;

const MOST_SHOWN: usize = 3;

impl App {
    /// What the user chose not to save is offered only with its own cart; what a crash left, always.
    pub(super) fn find_offers(&mut self) {
        let (mut offers, errors) = self.home.offers();
        errors.into_iter().for_each(|error| self.notices.error(error));
        let project = self.cart().map(|cart| &cart.project);
        offers.retain(|offer| match project.filter(|project| offer.is_for(project)) {
            Some(project) => !(offer.is_in(project) && offer.file_away(project).is_ok()),
            None => !offer.was_declined(),
        });
        offers.sort_by_cached_key(|offer| !project.is_some_and(|project| offer.is_for(project)));
        self.offers = offers;
    }

    pub(super) fn offers_ui(&mut self, ui: &mut Ui) {
        let colours = theme::colours(ui);
        let frame = Frame::new()
            .fill(colours.panel.lerp_to_gamma(colours.warning, 0.1))
            .inner_margin(Margin::symmetric(12, 0));
        let mut answer = None;
        for (index, offer) in self.offers.iter().enumerate().take(MOST_SHOWN) {
            Panel::top(format!("offer {index}")).frame(frame).exact_size(40.0).show(ui, |ui| {
                widgets::from_right(ui, |ui| {
                    if ui
                        .button("Dismiss")
                        .on_hover_text("It stays in that cart's History")
                        .clicked()
                    {
                        answer = Some((index, false));
                    }
                    if widgets::primary_button(ui, "Restore").clicked() {
                        answer = Some((index, true));
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.label(RichText::new(icons::HISTORY).color(colours.warning));
                        let (name, when) = (offer.name(), history::when(offer.time));
                        let text =
                            format!("{name} has unsaved work from {when}: {}", offer.changes());
                        ui.add(Label::new(text).truncate());
                    });
                });
            });
        }
        if let Some((index, is_wanted)) = answer {
            self.answer(self.offers[index].clone(), is_wanted);
            ui.request_repaint();
        }
    }

    fn answer(&mut self, offer: Offer, is_wanted: bool) {
        if !is_wanted {
            if let Err(error) = offer.file_away(&offer.project(self.home.clone())) {
                self.notices.error(error);
            }
            self.find_offers();
        } else if self.cart().is_some_and(|cart| offer.is_for(&cart.project)) {
            self.recover(&offer);
        } else {
            self.leave(Next::Offer(offer));
        }
    }

    /// Into the open cart.
    pub(super) fn recover(&mut self, offer: &Offer) {
        let View::Cart(cart) = &mut self.view else { return };
        let recovered = cart.project.recover(offer);
        if let Err(error) = offer.file_away(&cart.project) {
            self.notices.error(error);
        }
        if recovered.clashes > 0 {
            self.notices.error("Some of the same places have been changed since. The restored work has replaced them; Undo takes that back.");
        }
        for name in recovered.missing {
            self.notices.error(format!(
                "{name} cannot be read. Its unsaved work is in {}.",
                self.home.backups().display()
            ));
        }
        self.find_offers();
    }
}
