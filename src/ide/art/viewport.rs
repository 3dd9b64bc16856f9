//! Zoom and pan: between cells and the screen.

use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Vec2, vec2};

use crate::edit::art::{Area, Point};

/// The display's pixels to one of the art's. From 1 up they are whole, so that it stays crisp.
const ZOOMS: [f32; 18] =
    [0.25, 0.375, 0.5, 0.75, 1., 2., 3., 4., 6., 8., 12., 16., 24., 32., 48., 64., 96., 128.];
const MARGIN: f32 = 20.0;

pub struct Viewport {
    pub rect: Rect,
    /// The art's pixels to a cell.
    cell_pixels: f32,
    density: f32,
    zoom: f32,
    /// The place, in cells, at the middle of `rect`.
    middle: Vec2,
    /// What is kept fitted to `rect`, until the user zooms or pans.
    framed: Option<Area>,
    /// A part of a wheel's notch, not yet acted on.
    turned: f32,
}

impl Viewport {
    pub fn new(cell_pixels: f32, framed: Area) -> Viewport {
        let (rect, framed) = (Rect::ZERO, Some(framed));
        Viewport {
            rect,
            cell_pixels,
            density: 1.0,
            zoom: 1.0,
            middle: Vec2::ZERO,
            framed,
            turned: 0.0,
        }
    }

    /// Called each frame. Some of `whole` always stays in view.
    pub fn lay_out(&mut self, rect: Rect, density: f32, whole: Area) {
        (self.rect, self.density) = (rect, density);
        if let Some(area) = self.framed {
            let room = (rect.size() - Vec2::splat(2.0 * MARGIN)) / to_vec(area.size());
            let fitting = room.min_elem() * density / self.cell_pixels;
            let below = ZOOMS.into_iter().rfind(|&zoom| zoom <= fitting).unwrap_or(ZOOMS[0]);
            self.zoom = below.max(fitting.floor());
            self.middle = middle(area);
            if self.cell_pixels > 1.0 {
                // More map is better to look at than the void above and left of it.
                self.middle =
                    self.middle.max((rect.size() / 2.0 - Vec2::splat(MARGIN)) / self.cell_size());
            }
        }
        self.middle = self
            .middle
            .clamp(to_vec(whole.corner()), to_vec(whole.corner()) + to_vec(whole.size()));
    }

    pub fn frame(&mut self, area: Area) {
        self.framed = Some(area);
    }

    /// Stops following what was framed, and stays as it is.
    pub fn hold(&mut self) {
        self.framed = None;
    }

    pub fn centre_on(&mut self, place: Vec2) {
        (self.middle, self.framed) = (place, None);
    }

    /// Pans only if none of `area` is in view.
    pub fn reveal(&mut self, area: Area) {
        if self.visible().intersection(area).is_empty() {
            self.centre_on(middle(area));
        }
    }

    pub fn pan(&mut self, by: Vec2) {
        self.centre_on(self.middle - by / self.cell_size());
    }

    /// Zooms by notches of a wheel, keeping what is at `pivot` there.
    pub fn turn(&mut self, notches: f32, pivot: Pos2) {
        self.turned += notches.clamp(-8.0, 8.0);
        let place = (pivot - self.origin()) / self.cell_size();
        while self.turned.abs() >= 0.999 {
            let next = match self.turned > 0.0 {
                true => {
                    ZOOMS.into_iter().find(|&it| it > self.zoom && it * self.cell_pixels <= 512.0)
                }
                false => {
                    ZOOMS.into_iter().rfind(|&it| it < self.zoom && it * self.cell_pixels >= 1.0)
                }
            };
            self.zoom = next.unwrap_or(self.zoom);
            self.turned -= self.turned.signum();
            self.centre_on(place - (pivot - self.rect.center()) / self.cell_size());
        }
    }

    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    pub fn cell_size(&self) -> f32 {
        self.zoom * self.cell_pixels / self.density
    }

    fn origin(&self) -> Pos2 {
        (self.rect.center() - self.middle * self.cell_size()).round_to_pixels(self.density)
    }

    pub fn cell_at(&self, position: Pos2) -> Point {
        let place = ((position - self.origin()) / self.cell_size()).floor();
        // A pointer dragged far off the canvas must not make a shape of millions of cells.
        ((place.x as i32).clamp(-256, 384), (place.y as i32).clamp(-256, 384))
    }

    pub fn place(&self, area: Area) -> Rect {
        let size = self.cell_size();
        Rect::from_min_size(
            self.origin() + to_vec(area.corner()) * size,
            to_vec(area.size()) * size,
        )
    }

    pub fn visible(&self) -> Area {
        Area::between(self.cell_at(self.rect.min), self.cell_at(self.rect.max))
    }
}

pub fn to_vec((x, y): Point) -> Vec2 {
    vec2(x as f32, y as f32)
}

fn middle(area: Area) -> Vec2 {
    to_vec(area.corner()) + to_vec(area.size()) / 2.0
}
