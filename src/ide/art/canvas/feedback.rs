//! What the canvas shows of a gesture: the ghost, outlines, the cursor and the status.

use egui::{CursorIcon, Modifiers, Painter};

use super::{Canvas, Gesture, Setup};
use crate::edit::art::{Area, Grid, Ink, Layer, Point, Tool};
use crate::ide::art::marks;
use crate::ide::commands::Command;
use crate::ide::editor::Bench;
use crate::ide::theme;

impl Canvas {
    pub(super) fn cursor(&self, cell: Point, is_panning: bool, setup: &Setup) -> CursorIcon {
        match self.gesture {
            Some((Gesture::Pan, _)) => CursorIcon::Grabbing,
            _ if is_panning => CursorIcon::Grab,
            None if self.grips(cell) => CursorIcon::Move,
            None if !setup.wraps && !setup.bounds.contains(cell) => CursorIcon::Default,
            _ => CursorIcon::Crosshair,
        }
    }

    /// A freehand stroke goes into the cart as it is drawn. A shape or a move is only shown until
    /// it is let go, so that the running game is not given bytes that it merely passed over.
    pub(super) fn preview(
        &mut self,
        held: Modifiers,
        is_idle: bool,
        setup: &Setup,
        bench: &mut Bench,
    ) {
        self.ghost = match &mut self.gesture {
            Some((Gesture::Draw { stroke, base, .. }, _)) => {
                self.tools.apply_held(stroke, held);
                let (result, is_freehand) = (stroke.draw(base), stroke.tool == Tool::Pencil);
                if is_freehand && self.clash(&result, setup, bench).is_none() {
                    self.write(&result, self.tools.tool.name(), setup, bench);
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
