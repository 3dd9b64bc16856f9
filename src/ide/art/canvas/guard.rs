//! Writing to the cart, and asking first where that is the other side of the shared half.

use egui::Ui;

use super::{Canvas, Setup};
use crate::edit::Step;
use crate::edit::art::{Clash, Grid, Holder, Shared};
use crate::ide::art::edit;
use crate::ide::editor::Bench;
use crate::ide::widgets;

/// A change that waits for leave to overwrite the other side of the shared half.
pub(super) struct Question {
    clash: Clash,
    before: Grid,
    pub result: Grid,
    name: &'static str,
}

/// The question's title, its text and the button that goes on.
fn wording(clash: &Clash) -> (String, String, &'static str) {
    const SAME: &str = "Sprites 128-255 and map rows 32-63 are the same bytes";
    let (kind, trace) = match clash.holder {
        Holder::Map => ("map rows", "tiles"),
        Holder::Sprites => ("sprites", "pixels"),
        _ => ("raw data", "bytes"),
    };
    if clash.is_blank {
        let text = format!(
            "{SAME}. Nothing is lost, but what you draw here will show there as stray {trace}. \
             You will still be asked about {kind} that hold something."
        );
        return (format!("Draw over {clash}?"), text, "Draw");
    }
    let text = format!(
        "{SAME}, and this cart keeps {clash} where you are drawing. If you go on, this editor \
         will not ask about {kind} again while the cart is open."
    );
    (format!("Overwrite {clash}?"), text, "Overwrite")
}

impl Canvas {
    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    /// Once the user has chosen to draw over the other side, they must see what they draw.
    pub fn hatches(&self) -> bool {
        !self.leave.is_given()
    }

    pub(super) fn clash(&self, result: &Grid, setup: &Setup, bench: &Bench) -> Option<Clash> {
        let cart = bench.workspace.cart();
        self.leave.clash(Shared::of(cart), setup.layer, &setup.layer.read(cart), result)
    }

    /// In a step that is left open.
    pub(super) fn write(
        &mut self,
        result: &Grid,
        name: &'static str,
        setup: &Setup,
        bench: &mut Bench,
    ) {
        edit(bench, name, Step::Open, |cart| {
            self.leave.note(Shared::of(cart), setup.layer, &setup.layer.read(cart), result);
            setup.layer.write(cart, result);
        });
    }

    /// Makes the layer `result`, or asks first. A floating selection keeps its undo step open.
    pub fn change(&mut self, result: Grid, name: &'static str, setup: &Setup, bench: &mut Bench) {
        if let Some(clash) = self.clash(&result, setup, bench) {
            let before = setup.layer.read(bench.workspace.cart());
            self.question = Some(Question { clash, before, result, name });
            return;
        }
        self.write(&result, name, setup, bench);
        match &mut self.held {
            Some(held) => held.written = setup.layer.read(bench.workspace.cart()),
            None => bench.workspace.close_step(),
        }
    }

    pub(super) fn ask(&mut self, ui: &Ui, setup: &Setup, bench: &mut Bench) {
        let Some(question) = &self.question else { return };
        let ((title, text, button), mut answer) = (wording(&question.clash), None);
        let dismissed = widgets::dialog(ui, &title, 420.0, |ui| {
            ui.weak(text);
            widgets::dialog_buttons(ui, |ui| {
                answer = widgets::primary_button(ui, "Cancel").clicked().then_some(false);
                answer = answer.or(ui.button(button).clicked().then_some(true));
            });
        });
        let Some(goes_on) = answer.or(dismissed.then_some(false)) else { return };
        match self.question.take_if(|_| goes_on) {
            Some(Question { clash, before, mut result, name }) => {
                result.follow(&before, &setup.layer.read(bench.workspace.cart()));
                self.leave.give(&clash);
                self.change(result, name, setup, bench);
            }
            None => _ = self.cancel_drag(bench),
        }
        ui.request_repaint();
    }
}
