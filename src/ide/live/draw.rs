//! The Draw tool: the frame's draw calls, which of them drew a pixel, and overlays on the game.

use std::sync::Arc;

use egui::{
    Color32, Frame, Margin, Painter, Rect, Response, RichText, ScrollArea, StrokeKind,
    TextureHandle, TextureOptions, Ui, vec2,
};

use crate::edit::art::{Area, Layer};
use crate::ide::art::flag_colour;
use crate::ide::commands::Command;
use crate::ide::derived::Derived;
use crate::ide::editor::Request;
use crate::ide::game::Moment;
use crate::ide::{icons, theme, widgets};
use crate::lang::Source;
use crate::play::{Drawing, Origin, Stroke};

type Line = (Arc<Source>, u32);

#[derive(Default)]
pub struct DrawView {
    drawing: Derived<(u64, u64), Arc<Drawing>>,
    shows_bounds: bool,
    shows_flags: bool,
    /// The frame that the choices below are about.
    frame: (u64, u64),
    chosen: Option<usize>,
    /// Whether the picture stops after the chosen call.
    is_stepping: bool,
    /// A pixel that was clicked, and one that is waiting for the frame to be traced.
    pixel: Option<(i32, i32)>,
    clicked: Option<(i32, i32)>,
    scrolls: bool,
    texture: Option<(Arc<Drawing>, usize, TextureHandle)>,
}

impl DrawView {
    pub fn forget(&mut self) {
        *self = DrawView {
            shows_bounds: self.shows_bounds,
            shows_flags: self.shows_flags,
            ..DrawView::default()
        };
    }

    pub fn has_overlays(&self) -> bool {
        self.shows_bounds || self.shows_flags
    }

    pub fn toggle(&mut self, command: Command) {
        self.shows_bounds ^= command == Command::SpriteBounds;
        self.shows_flags ^= command == Command::MapFlags;
    }

    pub fn is_on(&self, command: Command) -> bool {
        command == Command::SpriteBounds && self.shows_bounds
            || command == Command::MapFlags && self.shows_flags
    }

    /// The latest trace, and whether it is of this moment.
    fn trace(&mut self, ui: &Ui, moment: &Arc<Moment>) -> Option<(Arc<Drawing>, bool)> {
        let (kept, now) = (moment.clone(), moment.console.ticks());
        let frame = (moment.timeline.frame_before(now + 1), moment.timeline.revision());
        if std::mem::replace(&mut self.frame, frame) != frame {
            (self.chosen, self.pixel, self.is_stepping) = Default::default();
        }
        let is_current = self.drawing.want(ui, frame, move || Arc::new(kept.timeline.drawing(now)));
        Some((self.drawing.latest()?.clone(), is_current))
    }

    fn strokes_shown(&self) -> usize {
        self.chosen.filter(|_| self.is_stepping).map_or(usize::MAX, |index| index + 1)
    }

    /// Returns the line that drew a pixel that has been clicked.
    pub fn over_screen(
        &mut self,
        ui: &Ui,
        screen: &Response,
        moment: &Arc<Moment>,
        is_still: bool,
        is_open: bool,
    ) -> Option<Line> {
        let is_inspected = is_still && is_open;
        if !is_inspected && (!self.has_overlays() || moment.console.is_halted()) {
            return None;
        }
        let unit = screen.rect.width() / 128.0;
        if let Some(at) = screen.interact_pointer_pos().filter(|_| is_still && screen.clicked()) {
            let at = (at - screen.rect.min) / unit;
            self.clicked = Some(((at.x as i32).clamp(0, 127), (at.y as i32).clamp(0, 127)));
        }
        let (drawing, is_current) =
            self.trace(ui, moment).filter(|(_, is_current)| *is_current || !is_still)?;
        let shown = if is_inspected { self.strokes_shown() } else { usize::MAX };
        // A running game is a frame ahead of its trace, and the overlays must fit the picture.
        self.paint_picture(ui, screen.rect, &drawing, shown);
        let canvas = Canvas { painter: ui.painter_at(screen.rect), screen: screen.rect, unit };
        drawing.strokes.iter().take(shown).for_each(|stroke| self.paint_overlays(&canvas, stroke));
        if let Some(stroke) =
            self.chosen.filter(|_| is_inspected).and_then(|index| drawing.strokes.get(index))
        {
            canvas.outline_pixels(stroke, theme::colours(ui).accent);
        }
        let pixel = drawing.screen_pixel(self.clicked.take_if(|_| is_current)?);
        (self.pixel, self.chosen, self.scrolls) =
            (Some(pixel), drawing.stroke_at(pixel, shown), true);
        // In a partly rebuilt frame, the picture stays one in which that call is on top.
        self.is_stepping &= self.chosen.is_some();
        ui.request_repaint();
        self.chosen.map(|index| line_of(&drawing.strokes[index]))
    }

    fn paint_picture(&mut self, ui: &Ui, rect: Rect, drawing: &Arc<Drawing>, shown: usize) {
        if !self
            .texture
            .as_ref()
            .is_some_and(|(old, strokes, _)| Arc::ptr_eq(old, drawing) && *strokes == shown)
        {
            let texture = ui.load_texture(
                "traced frame",
                widgets::image(&drawing.picture(shown)),
                TextureOptions::NEAREST,
            );
            self.texture = Some((drawing.clone(), shown, texture));
        }
        self.texture
            .iter()
            .for_each(|(_, _, texture)| widgets::paint_texture(ui, texture, rect, Color32::WHITE));
    }

    fn paint_overlays(&self, canvas: &Canvas, stroke: &Stroke) {
        match &stroke.origin {
            Origin::Sprite(_, area) if self.shows_bounds => {
                let rect = canvas.rect((area.x, area.y), (area.width, area.height));
                canvas.painter.rect_stroke(rect, 0, (1.0, widgets::colour(11)), StrokeKind::Inside);
            }
            Origin::Map(tiles) if self.shows_flags => {
                for tile in tiles.iter().filter(|tile| tile.flags != 0) {
                    let (rect, colour) = (
                        canvas.rect(tile.at, (8, 8)),
                        flag_colour(tile.flags.trailing_zeros() as usize),
                    );
                    canvas.painter.rect(
                        rect,
                        0,
                        colour.gamma_multiply(0.35),
                        (1.0, colour),
                        StrokeKind::Inside,
                    );
                }
            }
            _ => {}
        }
    }

    /// Returns the line of a call that was chosen.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        moment: &Arc<Moment>,
        is_running: bool,
        commands: &mut Vec<Command>,
        requests: &mut Vec<Request>,
    ) -> Option<Line> {
        let frame = Frame::new().inner_margin(Margin { left: 12, right: 12, top: 6, bottom: 2 });
        frame.show(ui, |ui| {
            ui.horizontal(|ui| {
                for (command, name) in
                    [(Command::SpriteBounds, "Sprite bounds"), (Command::MapFlags, "Map flags")]
                {
                    commands.extend(
                        ui.checkbox(&mut self.is_on(command), RichText::new(name).small())
                            .changed()
                            .then_some(command),
                    );
                }
            });
        });
        if is_running {
            widgets::hint(
                ui,
                "Pause the game to step through its draw calls, or to click a pixel and find the line that drew it.",
            );
            return None;
        }
        let (drawing, _) = self.trace(ui, moment)?;
        let before = self.chosen;
        frame.show(ui, |ui| {
            self.stepper_ui(ui, drawing.strokes.len());
            ui.add_space(2.0);
            ui.horizontal(|ui| self.origin_ui(ui, &drawing, requests));
        });
        self.list_ui(ui, &drawing);
        self.chosen
            .filter(|_| self.chosen != before)
            .and_then(|index| drawing.strokes.get(index))
            .map(line_of)
    }

    fn step_to(&mut self, index: usize) {
        (self.chosen, self.is_stepping, self.pixel) = (Some(index), true, None);
    }

    fn stepper_ui(&mut self, ui: &mut Ui, count: usize) {
        let before = self.chosen.map_or(count, |index| index + 1);
        let mut number = before;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            number -= usize::from(
                widgets::icon_button(ui, icons::CHEVRON_LEFT, "Previous draw call").clicked()
                    && number > 1,
            );
            number += usize::from(
                widgets::icon_button(ui, icons::CHEVRON_RIGHT, "Next draw call").clicked()
                    && number < count,
            );
            widgets::from_right(ui, |ui| {
                ui.add_sized(
                    [78.0, 20.0],
                    egui::Label::new(RichText::new(format!("{number} of {count}")).small().weak()),
                );
                ui.spacing_mut().slider_width = ui.available_width() - 6.0;
                ui.add(egui::Slider::new(&mut number, count.min(1)..=count).show_value(false))
                    .accessible_name("Draw calls shown");
            });
        });
        if number != before && number > 0 {
            self.step_to(number - 1);
            self.scrolls = true;
        }
    }

    fn origin_ui(&self, ui: &mut Ui, drawing: &Drawing, requests: &mut Vec<Request>) {
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        let stroke = self.chosen.and_then(|index| drawing.strokes.get(index));
        match (self.pixel, stroke) {
            (Some((x, y)), Some(_)) => _ = ui.weak(format!("Pixel {x},{y}")),
            (Some((x, y)), None) => {
                _ = ui.weak(format!("Pixel {x},{y} is left over from an earlier frame."))
            }
            (None, _) => _ = ui.weak("Click a pixel to find its call."),
        }
        let tile = stroke.zip(self.pixel).and_then(|(stroke, pixel)| stroke.tile_at(pixel));
        let sprite = if let Some(Origin::Sprite(number, _)) = stroke.map(|it| &it.origin) {
            Some(*number)
        } else {
            tile.map(|it| it.sprite)
        };
        if let Some(number) =
            sprite.map(i32::from).filter(|number| ui.link(format!("Sprite {number}")).clicked())
        {
            requests.push(Request::ShowArt(
                Layer::Sheet,
                Area::new((number % 16 * 8, number / 16 * 8), (8, 8)),
            ));
        }
        if let Some(cell) =
            tile.map(|it| it.cell).filter(|(x, y)| ui.link(format!("Map cell {x},{y}")).clicked())
        {
            requests.push(Request::ShowArt(Layer::Map, Area::new(cell, (1, 1))));
        }
    }

    fn list_ui(&mut self, ui: &mut Ui, drawing: &Drawing) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = ScrollArea::vertical()
            .id_salt("draw calls")
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .content_margin(Margin::symmetric(6, 0));
        if let Some(index) = self.chosen.filter(|_| self.scrolls) {
            list = list.vertical_scroll_offset(
                ((index as f32 + 0.5) * widgets::ROW_HEIGHT - ui.available_height() / 2.0).max(0.0),
            );
        }
        list.show_rows(ui, widgets::ROW_HEIGHT, drawing.strokes.len(), |ui, rows| {
            self.scrolls &= ui.is_sizing_pass() || ui.will_discard();
            for index in rows {
                let stroke = &drawing.strokes[index];
                if widgets::row(
                    ui,
                    &stroke.call,
                    &stroke.source.place_of_line(stroke.line).to_string(),
                    self.chosen == Some(index),
                )
                .clicked()
                {
                    self.step_to(index);
                }
            }
        });
    }
}

fn line_of(stroke: &Stroke) -> Line {
    (stroke.source.clone(), stroke.line)
}

/// The game's picture, to paint over.
struct Canvas {
    painter: Painter,
    screen: Rect,
    unit: f32,
}

impl Canvas {
    fn rect(&self, (x, y): (i32, i32), (width, height): (i32, i32)) -> Rect {
        Rect::from_min_size(
            self.screen.min + vec2(x as f32, y as f32) * self.unit,
            vec2(width as f32, height as f32) * self.unit,
        )
    }

    fn outline_pixels(&self, stroke: &Stroke, colour: Color32) {
        let bounds = stroke
            .pixels()
            .fold(Rect::NOTHING, |bounds, pixel| bounds.union(self.rect(pixel, (1, 1))));
        let bounds = bounds.expand(2.0).intersect(self.screen.shrink(1.0));
        self.painter.rect_stroke(bounds, 2, (3.5, Color32::BLACK), StrokeKind::Middle);
        self.painter.rect_stroke(bounds, 2, (1.5, colour), StrokeKind::Middle);
    }
}
