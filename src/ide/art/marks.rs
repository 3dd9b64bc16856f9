//! What is drawn over the art: outlines, grids and hatching.

use egui::{Color32, FontId, Mesh, Painter, Rect, Shape, Stroke, StrokeKind, pos2, vec2};

use super::viewport::Viewport;
use crate::edit::art::{Area, Band, Holder, Layer, Shared};
use crate::ide::theme;

/// A line that shows on any art, because it has a dark one around it.
pub fn outline(painter: &Painter, rect: Rect, colour: Color32) {
    painter.rect_stroke(
        rect,
        0,
        Stroke::new(2.0, Color32::from_black_alpha(170)),
        StrokeKind::Outside,
    );
    painter.rect_stroke(rect, 0, Stroke::new(1.0, colour), StrokeKind::Outside);
}

pub fn dashed(painter: &Painter, rect: Rect) {
    let rect = rect.intersect(painter.clip_rect().expand(8.0));
    if rect.is_positive() {
        outline(painter, rect, Color32::BLACK);
        let rect = rect.expand(0.5);
        let corners = [
            rect.left_top(),
            rect.right_top(),
            rect.right_bottom(),
            rect.left_bottom(),
            rect.left_top(),
        ];
        painter.extend(Shape::dashed_line(&corners, Stroke::new(1.0, Color32::WHITE), 4.0, 4.0));
    }
}

/// A hairline between every `step` cells of `area`, unless they would crowd.
pub fn grid(painter: &Painter, view: &Viewport, area: Area, step: i32, colour: Color32) {
    if view.cell_size() * (step as f32) < 6.0 {
        return;
    }
    let (area, mut mesh) = (area.intersection(view.visible()), Mesh::default());
    let hair = 1.0 / painter.pixels_per_point();
    for x in (area.x..area.x + area.width).filter(|x| x % step == 0) {
        let line = view.place(Area { x, width: 0, ..area });
        mesh.add_colored_rect(line.with_max_x(line.min.x + hair), colour);
    }
    for y in (area.y..area.y + area.height).filter(|y| y % step == 0) {
        let line = view.place(Area { y, height: 0, ..area });
        mesh.add_colored_rect(line.with_max_y(line.min.y + hair), colour);
    }
    painter.add(mesh);
}

/// Covers `whole` except for `hole`.
pub fn veil(painter: &Painter, whole: Rect, hole: Rect, colour: Color32) {
    let (band, mut mesh) =
        (Rect::from_x_y_ranges(whole.x_range(), hole.y_range()), Mesh::default());
    for part in [
        whole.with_max_y(hole.top()),
        whole.with_min_y(hole.bottom()),
        band.with_max_x(hole.left()),
        band.with_min_x(hole.right()),
    ] {
        mesh.add_colored_rect(part, colour);
    }
    painter.add(mesh);
}

/// Each run of the shared half that is not `layer`'s, with what it holds.
pub fn foreign_parts(shared: Shared, layer: Layer) -> Vec<(Area, String)> {
    let bands = Vec::from_iter(shared.foreign(layer));
    let runs = bands.chunk_by(|&a, &b| {
        shared.holder(a) == shared.holder(b) && a.first_sprite() + 16 == b.first_sprite()
    });
    let describe = |run: &[Band]| {
        let (first, last) = (run[0], run[run.len() - 1]);
        let text = match shared.holder(first) {
            Holder::Map => {
                format!("Map rows {}-{}", first.area(Layer::Map).y, last.area(Layer::Map).last().1)
            }
            Holder::Sprites => {
                format!("Sprites {}-{}", first.first_sprite(), last.first_sprite() + 15)
            }
            _ => "Raw data".into(),
        };
        (first.area(layer).union(last.area(layer)), text)
    };
    runs.map(describe).collect()
}

pub fn hatch_foreign(
    painter: &Painter,
    shared: Shared,
    layer: Layer,
    place: impl Fn(Area) -> Rect,
) {
    const GAP: f32 = 8.0;
    let colours = theme::colours(painter.ctx());
    for (area, text) in foreign_parts(shared, layer) {
        let rect = place(area).intersect(painter.clip_rect());
        if !rect.is_positive() {
            continue;
        }
        let painter = painter.with_clip_rect(rect);
        painter.rect_filled(rect, 0, colours.panel.gamma_multiply(0.8));
        for step in 0..((rect.width() + rect.height()) / GAP) as usize + 1 {
            let top = pos2(rect.left() + step as f32 * GAP, rect.top());
            let stroke = Stroke::new(1.0, colours.faint.gamma_multiply(0.45));
            painter.line_segment([top, top + vec2(-rect.height(), rect.height())], stroke);
        }
        let label = painter.layout_no_wrap(text, FontId::proportional(11.0), colours.muted);
        if rect.height() >= label.size().y {
            let plate = Rect::from_center_size(rect.center(), label.size());
            painter.rect_filled(plate.expand2(vec2(6.0, 1.0)), 3, colours.panel);
            painter.galley(plate.min, label, colours.muted);
        }
    }
}
