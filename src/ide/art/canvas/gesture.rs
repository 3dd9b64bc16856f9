//! A press, a drag and a release on the canvas.

use egui::{Modifiers, PointerButton, Pos2};

use super::{Canvas, Outcome, Setup};
use crate::edit::art::{Area, Grid, Ink, Layer, Point, Stroke};
use crate::ide::commands::Command;
use crate::ide::editor::Bench;

pub(super) enum Gesture {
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

impl Canvas {
    pub(super) fn grips(&self, cell: Point) -> bool {
        (self.tools.tool == Command::Select || self.held.is_some())
            && self.selection.is_some_and(|it| it.contains(cell))
    }

    pub(super) fn stroke(&self, start: Point, held: Modifiers, setup: &Setup) -> Option<Stroke> {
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

    pub(super) fn begin(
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

    pub(super) fn drag_to(&mut self, position: Pos2, setup: &Setup) {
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

    pub(super) fn finish(
        &mut self,
        held: Modifiers,
        setup: &Setup,
        bench: &mut Bench,
    ) -> Option<Outcome> {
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
}
