//! The window's colours, read from a file of `themes/`, and the egui style made from them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Color32, Context, CornerRadius, FontId, Id, Margin, Shadow, Stroke, TextStyle, vec2};
use serde::Deserialize;

use super::fonts;
use super::settings::from_toml;
use crate::cart::text_from_bytes;
use crate::project::Home;
use crate::project::files::{self, FileError};

const BUILT_IN: [(&str, &str); 4] = [
    ("dark", include_str!("../../themes/dark.toml")),
    ("light", include_str!("../../themes/light.toml")),
    ("high-contrast", include_str!("../../themes/high-contrast.toml")),
    ("pico-8", include_str!("../../themes/pico-8.toml")),
];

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

impl Theme {
    /// The user's own of that name or, failing that, ours.
    pub fn named(name: &str, home: &Home) -> Result<Theme, String> {
        let path = folder(home).join(format!("{name}.toml"));
        match (
            files::read_bytes(&path),
            BUILT_IN.iter().find(|(ours, _)| ours.eq_ignore_ascii_case(name)),
        ) {
            (Ok(bytes), _) => Theme::parse(&text_from_bytes(&bytes))
                .map_err(|error| format!("{}: {error}", path.display())),
            (Err(FileError::NotFound { .. }), Some((_, text))) => Theme::parse(text),
            (Err(FileError::NotFound { .. }), None) => Err(format!(
                "There is no theme \"{name}\"; choose one of {}.",
                names(home).join(", ")
            )),
            (Err(error), _) => Err(error.to_string()),
        }
    }

    /// What it leaves out is as in the dark theme or, if it says that it is not dark, the light one.
    fn parse(text: &str) -> Result<Theme, String> {
        type Tables = BTreeMap<String, toml::Table>;
        let own: Tables = from_toml(text)?;
        let is_light =
            own.get("window").and_then(|window| window.get("dark")?.as_bool()) == Some(false);
        let mut whole: Tables = from_toml(BUILT_IN[usize::from(is_light)].1)?;
        own.into_iter().for_each(|(name, table)| whole.entry(name).or_default().extend(table));
        toml::Value::from(whole)
            .try_into()
            .map_err(|error: toml::de::Error| error.to_string().trim().replace('\n', " "))
    }
}

/// Where users put their own.
pub fn folder(home: &Home) -> PathBuf {
    home.folder().join("themes")
}

pub fn names(home: &Home) -> Vec<String> {
    let files = std::fs::read_dir(folder(home)).into_iter().flatten().flatten();
    let own =
        files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned()));
    let mut own: Vec<String> =
        own.filter(|name| BUILT_IN.iter().all(|(ours, _)| ours != name)).collect();
    own.sort();
    BUILT_IN.iter().map(|(name, _)| name.to_string()).chain(own).collect()
}

/// The theme in use.
pub fn of(ctx: &Context) -> Arc<Theme> {
    ctx.data(|data| data.get_temp(Id::NULL)).expect("the theme is installed before the first frame")
}

pub fn colours(ctx: &Context) -> Colours {
    of(ctx).window
}

pub fn install(ctx: &Context) {
    fonts::install(ctx);
    apply(ctx, Theme::parse("").expect("the built-in theme is valid"));
}

pub fn apply(ctx: &Context, theme: Theme) {
    let brightness = egui::Theme::from_dark_mode(theme.window.dark);
    ctx.set_theme(brightness);
    ctx.all_styles_mut(|style| {
        style.visuals = brightness.default_visuals();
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
        // The first is for check boxes and the rails of sliders, which have no text to show them.
        (widget.bg_fill, widget.weak_bg_fill) = (fill.lerp_to_gamma(colours.faint, 0.4), fill);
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

#[cfg(test)]
mod tests {
    use super::*;

    /// As the Web Content Accessibility Guidelines define it.
    fn contrast(a: Color32, b: Color32) -> f32 {
        let [a, b] = [a, b]
            .map(egui::Rgba::from)
            .map(|it| 0.2126 * it.r() + 0.7152 * it.g() + 0.0722 * it.b() + 0.05);
        a.max(b) / a.min(b)
    }

    #[test]
    fn text_can_be_read_in_every_theme() {
        for (name, text) in BUILT_IN {
            let Theme { window, syntax } = Theme::parse(text).unwrap();
            let least = if name == "high-contrast" { 7.0 } else { 4.4 };
            let prose = [window.text, window.muted, window.good, window.warning, window.error];
            for colour in syntax.values().map(|hex| hex.0).chain(prose) {
                assert!(contrast(colour, window.surface) > least, "{colour:?} in {name}");
            }
            assert!(contrast(window.on_accent, window.accent) > least, "{name}");
        }
    }

    #[test]
    fn a_bad_colour_is_named() {
        let error = Theme::parse("[window]\naccent = 'pink'").err().unwrap();
        assert!(error.contains("\"pink\" is not a colour") && error.contains("accent"), "{error}");
    }
}
