//! The one canvas: turns the pointer into strokes, selections, zooms and pans, for any layer.

use egui::{
    CursorIcon, Event, Id, Key, Modifiers, MouseWheelSource, MouseWheelUnit, Painter,
    PointerButton, Pos2, Response, Role, Sense, Ui, WidgetInfo,
};

use super::selection::Held;
use super::tools::Tools;
use super::viewport::Viewport;
use super::{edit, marks};
use crate::edit::Step;
use crate::edit::art::{Area, Clash, Grid, Holder, Ink, Layer, Point, Shared, Stroke, Tool};
use crate::ide::commands::Command;
use crate::ide::editor::{Bench, hold_focus};
use crate::ide::{theme, widgets};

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

enum Gesture {
    /// `written` is the layer as the stroke last left it.
    Draw {
        stroke: Box<Stroke>,
        base: Grid,
        written: Grid,
    },
    Select(Point),
    /// Where the selection was taken hold of, and where its corner was.
    Move {
        grip: Point,
        corner: Point,
    },
    Pick(Point),
    Pan,
}

/// A change that waits for leave to overwrite the other side of the shared half.
struct Question {
    clash: Clash,
    before: Grid,
    result: Grid,
    name: &'static str,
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
    may_overwrite: Vec<Holder>,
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
            may_overwrite: Vec::new(),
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

    fn cursor(&self, cell: Point, is_panning: bool, setup: &Setup) -> CursorIcon {
        match self.gesture {
            Some((Gesture::Pan, _)) => CursorIcon::Grabbing,
            _ if is_panning => CursorIcon::Grab,
            None if self.grips(cell) => CursorIcon::Move,
            None if !setup.wraps && !setup.bounds.contains(cell) => CursorIcon::Default,
            _ => CursorIcon::Crosshair,
        }
    }

    fn grips(&self, cell: Point) -> bool {
        (self.tools.tool == Command::Select || self.held.is_some())
            && self.selection.is_some_and(|it| it.contains(cell))
    }

    fn stroke(&self, start: Point, held: Modifiers, setup: &Setup) -> Option<Stroke> {
        let ink = match (self.tools.tool, &self.stamp, setup.layer) {
            (Command::Eraser, ..) => setup.eraser.clone(),
            (Command::Stamp, Some(cells), _) => {
                Ink::Block { cells: cells.clone(), skips_blanks: false }
            }
            (Command::Stamp, None, Layer::Sheet | Layer::Label) => return None,
            _ => setup.ink.clone(),
        };
        let selection = self.selection.filter(|_| self.held.is_none() && !setup.wraps);
        let bounds = selection.map_or(setup.bounds, |it| it.intersection(setup.bounds));
        let stroke = self.tools.stroke(ink, start, bounds, held)?;
        Some(Stroke { axis: setup.block.unwrap_or(bounds), wraps: setup.wraps, ..stroke })
    }

    fn begin(
        &mut self,
        button: PointerButton,
        held: Modifiers,
        is_panning: bool,
        setup: &Setup,
        bench: &mut Bench,
    ) -> Option<Gesture> {
        let cell = self.view.cell_at(self.pointer);
        match button {
            PointerButton::Middle => return Some(Gesture::Pan),
            PointerButton::Primary if is_panning => return Some(Gesture::Pan),
            PointerButton::Primary if self.tools.tool != Command::Picker && !held.alt => {}
            PointerButton::Primary | PointerButton::Secondary => return Some(Gesture::Pick(cell)),
            _ => return None,
        }
        if self.grips(cell) {
            return Some(Gesture::Move {
                grip: cell,
                corner: self.lift(setup, bench)?.floating.at,
            });
        }
        let was_floating = self.held.is_some();
        if was_floating
            || self.tools.tool == Command::Select
            || held.shift && !self.tools.is_shape()
        {
            self.deselect(bench);
            return (!was_floating || self.tools.tool == Command::Select)
                .then_some(Gesture::Select(cell));
        }
        bench.workspace.close_step();
        let Some(stroke) = self.stroke(cell, held, setup) else {
            bench
                .notices
                .news("The stamp lays down what you last copied. Select and copy something first.");
            return None;
        };
        let base = setup.layer.read(bench.workspace.cart());
        Some(Gesture::Draw { stroke: Box::new(stroke), written: base.clone(), base })
    }

    fn drag_to(&mut self, position: Pos2, setup: &Setup) {
        let (moved, cell) = (
            position - std::mem::replace(&mut self.pointer, position),
            self.view.cell_at(position),
        );
        match &mut self.gesture {
            Some((Gesture::Pan, _)) => self.view.pan(moved),
            Some((Gesture::Draw { stroke, .. }, _)) => stroke.extend(cell),
            &mut Some((Gesture::Select(from), _)) if from != cell || self.selection.is_some() => {
                self.selection = Some(Area::between(from, cell).intersection(setup.bounds))
                    .filter(|it| !it.is_empty());
            }
            &mut Some((Gesture::Move { grip, corner }, _)) => {
                self.float_to((corner.0 + cell.0 - grip.0, corner.1 + cell.1 - grip.1))
            }
            _ => {}
        }
    }

    fn finish(&mut self, held: Modifiers, setup: &Setup, bench: &mut Bench) -> Option<Outcome> {
        let cell = self.view.cell_at(self.pointer);
        let is_outside = !setup.wraps && !setup.bounds.contains(cell);
        match self.gesture.take()?.0 {
            Gesture::Draw { stroke, .. }
                if is_outside && stroke.path.iter().all(|&it| it == cell) =>
            {
                bench.workspace.cancel_step();
                return Some(Outcome::ClickedOutside(cell));
            }
            Gesture::Select(from) if is_outside && from == cell => {
                return Some(Outcome::ClickedOutside(cell));
            }
            Gesture::Draw { mut stroke, base, .. } => {
                self.tools.apply_held(&mut stroke, held);
                self.change(stroke.draw(&base), self.tools.tool.name(), setup, bench);
                self.strokes += 1;
            }
            Gesture::Move { .. } => self.set_down(setup, bench),
            Gesture::Pick(from) => {
                let area = if setup.wraps {
                    Area::new(setup.bounds.wrap(cell), (1, 1))
                } else {
                    Area::between(from, cell)
                };
                return Some(area.intersection(setup.layer.area()))
                    .filter(|it| !it.is_empty())
                    .map(Outcome::Picked);
            }
            Gesture::Select(_) | Gesture::Pan => {}
        }
        None
    }

    /// An undo in the middle of a stroke has changed what the stroke was drawn on.
    pub fn forget_drag(&mut self) {
        self.gesture = None;
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    /// Once the user has chosen to draw over the other side, they must see what they draw.
    pub fn hatches(&self) -> bool {
        self.may_overwrite.is_empty()
    }

    /// Ends a drag, or the question that it raised, as if it had never begun. Returns whether there was one.
    pub fn cancel_drag(&mut self, bench: &mut Bench) -> bool {
        if self.question.take().is_some() {
            bench.workspace.cancel_step();
            self.deselect(bench);
            return true;
        }
        match self.gesture.take() {
            Some((Gesture::Draw { .. }, _)) => bench.workspace.cancel_step(),
            Some((Gesture::Select(_), _)) => self.selection = None,
            Some((Gesture::Move { corner, .. }, _)) => self.float_to(corner),
            Some(_) => {}
            None => return false,
        }
        true
    }

    /// A freehand stroke goes into the cart as it is drawn. A shape or a move is only shown until
    /// it is let go, so that the running game is not given bytes that it merely passed over.
    fn preview(&mut self, held: Modifiers, is_idle: bool, setup: &Setup, bench: &mut Bench) {
        self.ghost = match &mut self.gesture {
            Some((Gesture::Draw { stroke, base, .. }, _)) => {
                self.tools.apply_held(stroke, held);
                let (result, is_freehand) = (stroke.draw(base), stroke.tool == Tool::Pencil);
                if is_freehand && self.clash(&result, setup, bench).is_none() {
                    edit(bench, self.tools.tool.name(), Step::Open, |cart| {
                        setup.layer.write(cart, &result)
                    });
                }
                Some((result, 1.0))
            }
            Some((Gesture::Move { .. }, _)) => {
                self.held.as_ref().map(|it| (it.floating.result(setup.bounds), 1.0))
            }
            None if self.question.is_some() => {
                self.question.as_ref().map(|it| (it.result.clone(), 1.0))
            }
            None if !is_idle && self.held.is_none() && (!held.shift || self.tools.is_shape()) => {
                let cell = self.hover.filter(|&cell| setup.wraps || setup.bounds.contains(cell));
                cell.and_then(|cell| self.stroke(cell, held, setup)).map(|stroke| {
                    let opacity =
                        if matches!(stroke.tool, Tool::Fill | Tool::Replace) { 0.4 } else { 0.8 };
                    (stroke.draw(&setup.layer.read(bench.workspace.cart())), opacity)
                })
            }
            _ => None,
        };
    }

    fn clash(&self, result: &Grid, setup: &Setup, bench: &Bench) -> Option<Clash> {
        let cart = bench.workspace.cart();
        let clash = Shared::of(cart).clash(setup.layer, &setup.layer.read(cart), result);
        clash.filter(|clash| !self.may_overwrite.contains(&clash.holder))
    }

    /// Makes the layer `result`, or asks first. A floating selection keeps its undo step open.
    pub fn change(&mut self, result: Grid, name: &'static str, setup: &Setup, bench: &mut Bench) {
        if let Some(clash) = self.clash(&result, setup, bench) {
            let before = setup.layer.read(bench.workspace.cart());
            self.question = Some(Question { clash, before, result, name });
            return;
        }
        edit(bench, name, Step::Open, |cart| setup.layer.write(cart, &result));
        match &mut self.held {
            Some(held) => held.written = setup.layer.read(bench.workspace.cart()),
            None => bench.workspace.close_step(),
        }
    }

    fn ask(&mut self, ui: &Ui, setup: &Setup, bench: &mut Bench) {
        let Some(Question { clash, .. }) = self.question else { return };
        let mut answer = None;
        let dismissed = widgets::dialog(ui, &format!("Overwrite {clash}?"), 420.0, |ui| {
            ui.weak(format!(
                "Sprites 128-255 and map rows 32-63 are the same bytes, and this cart keeps {clash} \
                 where you are drawing. If you go on, you will not be asked again."
            ));
            widgets::dialog_buttons(ui, |ui| {
                answer = widgets::primary_button(ui, "Cancel").clicked().then_some(false);
                answer = answer.or(ui.button("Overwrite").clicked().then_some(true));
            });
        });
        let Some(goes_on) = answer.or(dismissed.then_some(false)) else { return };
        match self.question.take_if(|_| goes_on) {
            Some(Question { before, mut result, name, .. }) => {
                result.follow(&before, &setup.layer.read(bench.workspace.cart()));
                self.may_overwrite.push(clash.holder);
                self.change(result, name, setup, bench);
            }
            None => _ = self.cancel_drag(bench),
        }
        ui.request_repaint();
    }

    /// The cells that the ghost would change, with what it would put there.
    pub fn ghost_cells<'a>(&'a self, now: &'a Grid) -> impl Iterator<Item = (Point, u8)> + 'a {
        self.ghost
            .iter()
            .flat_map(move |(ghost, _)| ghost.differences(now).map(|at| (at, ghost.get(at))))
    }

    pub fn ghost_opacity(&self) -> f32 {
        self.ghost.as_ref().map_or(0.0, |ghost| ghost.1)
    }

    /// The selection, and the outline of what the pointer is on.
    pub fn paint_marks(&self, painter: &Painter, setup: &Setup) {
        if let Some(selection) = self.selection {
            marks::dashed(painter, self.view.place(selection));
        }
        let size = match (self.tools.tool, &self.stamp, &setup.ink) {
            (Command::Stamp, Some(cells), _)
            | (Command::Stamp | Command::Pencil, _, Ink::Block { cells, .. }) => cells.size(),
            _ => (1, 1),
        };
        let area = match (&self.gesture, self.hover) {
            (Some((Gesture::Pick(from), _)), Some(cell)) if setup.layer == Layer::Map => {
                Area::between(*from, cell)
            }
            (None, Some(cell))
                if !self.grips(cell) && (setup.wraps || setup.bounds.contains(cell)) =>
            {
                Area::new(cell, size)
            }
            _ => return,
        };
        marks::outline(painter, self.view.place(area), theme::colours(painter.ctx()).text);
    }

    /// For the status bar: `parts`, then the size of the shape or the selection, and the zoom.
    pub fn status(&self, mut parts: Vec<String>) -> String {
        parts.extend(self.extent().map(|(width, height)| format!("{width}×{height}")));
        parts.push(format!("zoom {}×", self.view.zoom()));
        parts.extend(self.held.as_ref().map(|_| "Enter sets it down".into()));
        parts.join("  ·  ")
    }

    fn extent(&self) -> Option<Point> {
        match &self.gesture {
            Some((Gesture::Draw { stroke, .. }, _)) if self.tools.is_shape() => {
                Some(Area::between(stroke.ends().0, stroke.ends().1).size())
            }
            _ => self.selection.map(Area::size),
        }
    }
}
