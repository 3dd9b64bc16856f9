//! The one canvas: turns the pointer into strokes, selections, zooms and pans, for any layer.

mod feedback;
mod gesture;
mod guard;

use egui::{
    Event, Id, Key, MouseWheelSource, MouseWheelUnit, Painter, PointerButton, Pos2, Response, Role,
    Sense, Ui, WidgetInfo,
};

use super::selection::Held;
use super::tools::Tools;
use super::viewport::Viewport;
use crate::edit::art::{Area, Grid, Ink, Layer, Leave, Point};
use crate::ide::editor::{Bench, hold_focus};
use gesture::Gesture;
use guard::Question;

/// What an editor has the canvas work on.
#[derive(Clone)]
pub struct Setup {
    pub layer: Layer,
    /// Nothing outside can be changed.
    pub bounds: Area,
    /// What flips, copies and pastes act on when nothing is selected, and what mirrors are about.
    pub block: Option<Area>,
    pub wraps: bool,
    pub ink: Ink,
    pub eraser: Ink,
    /// What a pasted picture is fitted to, and a copied one shown in.
    pub colours: Vec<u8>,
}

/// What the canvas leaves to its editor.
pub enum Outcome {
    Picked(Area),
    ClickedOutside(Point),
    /// A paste that is larger than the block.
    Outgrew(Area),
    CutWithNoSelection,
    PastedSprites,
}

pub struct Canvas {
    pub view: Viewport,
    pub tools: Tools,
    pub selection: Option<Area>,
    pub held: Option<Held>,
    /// What the stamp lays down: the last thing copied.
    pub stamp: Option<Grid>,
    pub doubles_paste: bool,
    pub is_large: bool,
    /// Large, and without the editor's own bars too.
    pub is_bare: bool,
    /// The cell under the pointer.
    pub hover: Option<Point>,
    /// The layer as it would be if the pointer were pressed or let go now, and how solid to show that.
    pub ghost: Option<(Grid, f32)>,
    /// A text field has the keyboard.
    pub is_typing: bool,
    /// Changes with each stroke, for the random brushes.
    pub strokes: u64,
    gesture: Option<(Gesture, PointerButton)>,
    pointer: Pos2,
    question: Option<Question>,
    leave: Leave,
}

impl Canvas {
    pub fn new(view: Viewport) -> Canvas {
        Canvas {
            view,
            tools: Tools::default(),
            selection: None,
            held: None,
            stamp: None,
            doubles_paste: false,
            is_large: false,
            is_bare: false,
            hover: None,
            ghost: None,
            is_typing: false,
            strokes: 0,
            gesture: None,
            pointer: Pos2::ZERO,
            question: None,
            leave: Leave::default(),
        }
    }

    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    /// Whether keys are this canvas's to act on.
    pub fn has_keys(&self) -> bool {
        !self.is_typing && self.question.is_none()
    }

    /// Takes the rest of `ui`, and acts on this frame's input.
    pub fn interact(
        &mut self,
        ui: &mut Ui,
        name: &str,
        setup: &Setup,
        bench: &mut Bench,
    ) -> (Painter, Response, Vec<Outcome>) {
        let (rect, id) = (ui.available_rect_before_wrap(), Id::unique(name));
        let response = ui.interact(rect, id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        self.view.lay_out(
            rect,
            ui.pixels_per_point(),
            setup.layer.area().union(setup.block.unwrap_or_default()),
        );
        let is_free = bench.has_keyboard && self.question.is_none();
        let is_pressed =
            response.is_pointer_button_down_on() || response.clicked() || response.drag_stopped();
        self.is_typing =
            !is_pressed && ui.memory(|memory| memory.focused().is_some_and(|it| it != id));
        if is_free && !self.is_typing {
            hold_focus(ui, id);
        }
        self.drop_if_stale(setup, bench);
        // A reload or an import may come in the middle of a stroke, which must not undo it.
        if let Some((Gesture::Draw { base, written, .. }, _)) = &mut self.gesture {
            base.follow(written, &setup.layer.read(bench.workspace.cart()));
        }

        let (events, held, has_space) =
            ui.input(|it| (it.events.clone(), it.modifiers, it.key_down(Key::Space)));
        let is_panning = has_space && is_free && !self.is_typing;
        let (is_over, mut outcomes) = (response.hovered() || is_pressed, Vec::new());
        for event in events {
            match event {
                Event::PointerMoved(position) => self.drag_to(position, setup),
                Event::PointerButton { pos, button, pressed: true, modifiers }
                    if is_free && is_over && rect.contains(pos) && !self.is_dragging() =>
                {
                    self.pointer = pos;
                    self.gesture = self
                        .begin(button, modifiers, is_panning, setup, bench)
                        .map(|it| (it, button));
                }
                Event::PointerButton { pos, button, pressed: false, modifiers }
                    if self.gesture.as_ref().is_some_and(|it| it.1 == button) =>
                {
                    self.drag_to(pos, setup);
                    outcomes.extend(self.finish(modifiers, setup, bench));
                }
                Event::MouseWheel { unit, delta, source, modifiers, .. } if is_over => {
                    match (unit, source) {
                        (_, MouseWheelSource::Trackpad | MouseWheelSource::Momentum)
                            if !modifiers.command =>
                        {
                            self.view.pan(delta)
                        }
                        (MouseWheelUnit::Point, _) => self.view.turn(delta.y / 40.0, self.pointer),
                        _ => self.view.turn(delta.y, self.pointer),
                    }
                }
                Event::Zoom(factor) if is_over => self.view.turn(factor.log2() * 2.5, self.pointer),
                other if is_free && self.has_keys() && !self.is_dragging() => {
                    outcomes.extend(self.key(&other, ui, setup, bench))
                }
                _ => {}
            }
        }
        // The release may have come while another editor was in view.
        if self
            .gesture
            .as_ref()
            .is_some_and(|it| !ui.input(|input| input.pointer.button_down(it.1)))
        {
            outcomes.extend(self.finish(held, setup, bench));
        }
        self.hover =
            (response.hovered() || self.is_dragging()).then(|| self.view.cell_at(self.pointer));
        self.preview(held, is_panning || !is_free, setup, bench);
        if let Some((Gesture::Draw { written, .. }, _)) = &mut self.gesture {
            *written = setup.layer.read(bench.workspace.cart());
        }
        self.ask(ui, setup, bench);
        if let Some(cell) = self.hover {
            ui.set_cursor_icon(self.cursor(cell, is_panning, setup));
        }
        (ui.painter_at(rect), response, outcomes)
    }
}
