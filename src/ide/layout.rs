//! The sizes of the window and its panels, remembered from one start to the next.

use std::collections::BTreeMap;

use egui::{Context, Id, ViewportBuilder};
use serde::{Deserialize, Serialize};

use crate::project::{Home, files};

const FILE: &str = "layout.toml";
const USUAL_SIZE: [f32; 2] = [1360.0, 840.0];
const LEAST_SIZE: [f32; 2] = [860.0, 540.0];
const MOST: f32 = 8192.0;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    size: Option<[u16; 2]>,
    maximized: bool,
    panels: BTreeMap<String, u16>,
}

impl Layout {
    /// Nobody writes this file by hand, so one that cannot be read is only forgotten.
    pub fn read(home: &Home) -> Layout {
        let bytes = files::read_bytes(&home.folder().join(FILE)).unwrap_or_default();
        toml::from_slice(&bytes).unwrap_or_default()
    }

    pub fn viewport(&self) -> ViewportBuilder {
        let size = self.size.map_or(USUAL_SIZE, |size| {
            [0, 1].map(|it| f32::from(size[it]).clamp(LEAST_SIZE[it], MOST))
        });
        ViewportBuilder::default()
            .with_inner_size(size)
            .with_min_inner_size(LEAST_SIZE)
            .with_maximized(self.maximized)
    }

    pub fn install(self, ctx: &Context) {
        with(ctx, |layout| *layout = self);
    }
}

fn with<R>(ctx: &Context, act: impl FnOnce(&mut Layout) -> R) -> R {
    ctx.data_mut(|data| act(data.get_temp_mut_or_default(Id::NULL)))
}

pub fn panel_width(ctx: &Context, name: &str) -> Option<f32> {
    with(ctx, |layout| layout.panels.get(name).map(|&width| width.into()))
}

pub fn note_panel_width(ctx: &Context, name: &str, width: f32) {
    with(ctx, |layout| layout.panels.insert(name.into(), width.round() as u16));
}

/// As the program ends, when a failure has nobody to be told to and loses no work.
pub fn write(ctx: &Context, home: &Home) {
    let (maximized, fullscreen) =
        ctx.input(|input| (input.viewport().maximized, input.viewport().fullscreen));
    let size = ctx.viewport_rect().size() * ctx.zoom_factor();
    let mut layout = with(ctx, |layout| layout.clone());
    layout.maximized = maximized == Some(true);
    if !layout.maximized && fullscreen != Some(true) {
        layout.size = Some([size.x.round() as u16, size.y.round() as u16]);
    }
    if let Ok(text) = toml::to_string(&layout) {
        _ = files::write_with_folders(&home.folder().join(FILE), text.as_bytes());
    }
}
