//! Variables and their values, as a tree.

use std::sync::Arc;

use egui::{Align2, FontId, Id, Role, Sense, Ui, WidgetInfo, vec2};

use crate::console::{CartError, Evaluated, Status};
use crate::ide::game::Moment;
use crate::ide::{icons, theme, widgets};
use crate::vm::{Activation, Named, Tag, Value, Vm};

const MOST_CALLS: usize = 40;
/// A table shows this many entries more for each click.
const PAGE: usize = 100;
const ROW_HEIGHT: f32 = 20.0;
const INDENT: f32 = 12.0;

/// A moment of the run, seen from one of its calls.
pub struct Scope {
    pub moment: Arc<Moment>,
    /// Innermost first. Empty while the game runs, and between its frames.
    pub calls: Vec<Activation>,
    pub chosen: usize,
}

impl Scope {
    pub fn new(moment: Arc<Moment>, is_held: bool, chosen: usize) -> Scope {
        let has_calls = is_held && !matches!(moment.console.status(), Status::Ended | Status::Quit);
        let calls = moment.console.vm().call_stack(if has_calls { MOST_CALLS } else { 0 });
        Scope { chosen: chosen.min(calls.len().saturating_sub(1)), calls, moment }
    }

    pub fn call(&self) -> Option<Activation> {
        self.calls.get(self.chosen).copied()
    }

    pub fn evaluate(&self, expression: &str) -> Result<Evaluated, CartError> {
        self.moment.console.evaluate(expression, self.call())
    }

    /// A few lines for a tooltip; `None` if there is nothing of the cart's own by that name.
    pub fn summary(&self, expression: &str) -> Option<String> {
        const MOST_FIELDS: usize = 12;
        let evaluated = self.evaluate(expression).ok()?;
        let (vm, value) = (evaluated.console.vm(), evaluated.first());
        let mut text = format!("{expression} = {}", value_text(vm, value));
        let fields = if value.is(Tag::Table) { vm.children(value, PAGE) } else { Vec::new() };
        fields
            .iter()
            .take(MOST_FIELDS)
            .for_each(|(name, value)| text += &format!("\n  {name} = {}", vm.describe(*value)));
        text += if fields.len() > MOST_FIELDS { "\n  …" } else { "" };
        (!value.is_function()).then_some(text)
    }
}

/// A number also has its 16.16 bits, which the decimals round.
fn value_text(vm: &Vm, value: Value) -> String {
    match value.as_number() {
        Some(number) => format!("{number}  {number:?}"),
        None => vm.describe(value),
    }
}

pub fn list_ui(ui: &mut Ui, vm: &Vm, id: Id, values: &[Named], depth: usize) {
    for (index, (name, value)) in values.iter().enumerate() {
        // Two locals may have one name.
        let id = id.with((name, index > 0 && values[index - 1].0 == *name));
        if row_ui(ui, vm, id, name, *value, depth) {
            children_ui(ui, vm, id, *value, depth + 1);
        }
    }
}

pub fn children_ui(ui: &mut Ui, vm: &Vm, id: Id, value: Value, depth: usize) {
    let most = ui.data(|data| data.get_temp(id.with("most"))).unwrap_or(PAGE);
    let children = vm.children(value, most);
    list_ui(ui, vm, id, &children, depth);
    if children.len() >= most && widgets::row(ui, "Show more", "", false).clicked() {
        ui.data_mut(|data| data.insert_temp(id.with("most"), most + PAGE));
    }
}

/// Returns whether it is open.
pub fn row_ui(ui: &mut Ui, vm: &Vm, id: Id, name: &str, value: Value, depth: usize) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let can_open = !vm.children(value, 1).is_empty();
    // Asked out here: a response reads the context, which is locked inside `data_mut`.
    let is_clicked = response.clicked();
    let is_open = ui.data_mut(|data| {
        let is_open = data.get_temp_mut_or_default::<bool>(id);
        *is_open ^= is_clicked;
        *is_open && can_open
    });
    if !ui.is_rect_visible(rect) {
        return is_open;
    }
    let (colours, text, font) =
        (theme::colours(ui), value_text(vm, value), FontId::monospace(12.0));
    response.widget_info(|| WidgetInfo::labeled(Role::TreeItem, true, format!("{name} = {text}")));
    if response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, colours.raised);
    }
    let inside = rect.with_min_x(rect.left() + 2.0 + INDENT * depth as f32);
    if can_open {
        let icon = if is_open { icons::CHEVRON_DOWN } else { icons::CHEVRON_RIGHT };
        ui.painter().text(
            inside.left_center(),
            Align2::LEFT_CENTER,
            icon,
            FontId::proportional(11.0),
            colours.muted,
        );
    }
    let column = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
    let (start, columns) = (inside.left() + 16.0, name.chars().count() as f32 + 1.0);
    let value_start = (start + column * columns.max(8.0)).min(rect.right() - 60.0);
    widgets::clipped_text(
        ui,
        inside.with_min_x(start).with_max_x(value_start),
        name,
        font.clone(),
        colours.muted,
    );
    let (decimal, bits) =
        text.split_once("  ").filter(|_| value.as_number().is_some()).unwrap_or((&text, ""));
    let has_room = rect.right() - value_start > column * (decimal.len() + bits.len() + 2) as f32;
    widgets::clipped_text(ui, inside.with_min_x(value_start), decimal, font.clone(), colours.text);
    if has_room {
        ui.painter().text(
            rect.right_center() - vec2(4.0, 0.0),
            Align2::RIGHT_CENTER,
            bits,
            font,
            colours.faint,
        );
    }
    response.on_hover_text(&text);
    is_open
}
