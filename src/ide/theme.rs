//! The window's colours, read from a file of `themes/`, and the egui style made from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Color32, Context, CornerRadius, FontId, Id, Margin, Shadow, Stroke, TextStyle, vec2};
use serde::Deserialize;

use super::fonts;

const DARK: &str = include_str!("../../themes/dark.toml");

pub const RADIUS: u8 = 5;

/// A colour written as `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Hex(pub Color32);

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(text: String) -> Result<Hex, String> {
        let colour = Color32::from_hex(&text);
        colour.map(Hex).map_err(|_| format!("\"{text}\" is not a colour: write it as #rrggbb"))
    }
}

fn hex<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Color32, D::Error> {
    Ok(Hex::deserialize(from)?.0)
}

macro_rules! colours {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Colours {
            dark: bool,
            $(#[serde(deserialize_with = "hex")] pub $name: Color32,)*
        }
    };
}

colours!(
    bar panel surface raised hover border text muted faint accent on_accent good warning error
    selection current_line
);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    pub window: Colours,
    /// Colours by scope selector.
    pub syntax: BTreeMap<String, Hex>,
}

/// The theme in use.
pub fn of(ctx: &Context) -> Arc<Theme> {
    ctx.data(|data| data.get_temp(Id::NULL)).expect("the theme is installed before the first frame")
}

pub fn colours(ctx: &Context) -> Colours {
    of(ctx).window
}

pub fn install(ctx: &Context) {
    let theme: Theme = toml::from_str(DARK).expect("the built-in theme is valid");
    fonts::install(ctx);
    ctx.set_theme(egui::Theme::from_dark_mode(theme.window.dark));
    ctx.global_style_mut(|style| {
        set_metrics(style);
        set_colours(&mut style.visuals, &theme.window);
    });
    ctx.data_mut(|data| data.insert_temp(Id::NULL, Arc::new(theme)));
}

fn set_metrics(style: &mut egui::Style) {
    style.text_styles = BTreeMap::from([
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Heading, fonts::strong(16.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(10.0, 5.0);
    spacing.interact_size.y = 26.0;
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(20);
    spacing.scroll.bar_width = 8.0;
    spacing.scroll.floating_width = 4.0;
    spacing.scroll.dormant_handle_opacity = 0.15;
    spacing.scroll.active_handle_opacity = 0.25;
    spacing.scroll.interact_handle_opacity = 0.45;
    spacing.scroll.active_background_opacity = 0.0;
    spacing.scroll.fade.strength = 0.0;
}

fn set_colours(visuals: &mut egui::Visuals, colours: &Colours) {
    let border = Stroke::new(1.0, colours.border);
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, colours.panel),
        (&mut widgets.inactive, colours.raised),
        (&mut widgets.hovered, colours.hover),
        (&mut widgets.active, colours.hover),
        (&mut widgets.open, colours.hover),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.0, colours.text);
        widget.corner_radius = RADIUS.into();
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = border;
    visuals.weak_text_color = Some(colours.muted);
    visuals.selection.bg_fill = colours.selection;
    visuals.selection.stroke = Stroke::new(1.0, colours.text);
    visuals.text_cursor.stroke = Stroke::new(2.0, colours.accent);
    visuals.text_cursor.blink = false;
    visuals.hyperlink_color = colours.accent;
    (visuals.warn_fg_color, visuals.error_fg_color) = (colours.warning, colours.error);
    (visuals.panel_fill, visuals.window_fill) = (colours.panel, colours.raised);
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (colours.bar, colours.current_line);
    visuals.window_stroke = Stroke::new(1.0, colours.hover);
    visuals.window_corner_radius = CornerRadius::same(2 * RADIUS);
    visuals.menu_corner_radius = CornerRadius::same(RADIUS + 3);
    let shadow =
        Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(90) };
    (visuals.window_shadow, visuals.popup_shadow) = (shadow, shadow);
}
