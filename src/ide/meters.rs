//! The code's size against PICO-8's three limits, and syntax that PICO-8 has dropped.

use egui::{Context, Rect, RichText, Sense, Ui, vec2};

use super::task::Task;
use super::theme;
use crate::cart::compressed_size;
use crate::cart::layout::{CHAR_LIMIT, COMPRESSED_LIMIT, TOKEN_LIMIT};
use crate::lang::{self, Problem, Source};

/// Compressing waits for a pause in typing this long.
const PAUSE_SECONDS: f64 = 0.25;
const NEARLY_FULL: f32 = 0.9;

#[derive(Default)]
pub struct Meters {
    source: Source,
    tokens: usize,
    version: u8,
    old_syntax: Vec<Problem>,
    /// The last size worked out, which shows until the next is.
    compressed: Option<usize>,
    compress_at: Option<f64>,
    compressing: Option<Task<(Option<usize>, Vec<Problem>)>>,
}

impl Meters {
    pub fn count(&mut self, ctx: &Context, source: Source, version: u8) {
        self.version = version;
        self.tokens = source.tokens();
        self.source = source;
        self.compress_at = Some(ctx.time() + PAUSE_SECONDS);
        ctx.request_repaint();
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn old_syntax(&self) -> &[Problem] {
        &self.old_syntax
    }

    pub fn keep_up(&mut self, ctx: &Context) {
        if let Some(found) = self.compressing.as_ref().and_then(Task::result) {
            ((self.compressed, self.old_syntax), self.compressing) = (found, None);
        }
        let Some(time) = self.compress_at.filter(|_| self.compressing.is_none()) else { return };
        if time > ctx.time() {
            return ctx.request_repaint_after_secs((time - ctx.time()) as f32);
        }
        let (source, version) = (self.source.clone(), self.version);
        self.compressing = Some(Task::spawn(ctx, move || {
            let old_syntax = lang::parse(source.bytes(), version, &[]).old_syntax;
            (
                compressed_size(source.bytes()),
                old_syntax.into_iter().map(|it| source.locate(it)).collect(),
            )
        }));
        self.compress_at = None;
    }

    /// From right to left. Returns whether the warning of old syntax was clicked.
    pub fn ui(&self, ui: &mut Ui) -> bool {
        let chars = self.source.chars();
        let compressed = self.compressed.filter(|_| chars <= CHAR_LIMIT);
        let too_long = chars > CHAR_LIMIT;
        meter(ui, "Compressed", compressed, COMPRESSED_LIMIT, too_long);
        meter(ui, "Characters", Some(chars), CHAR_LIMIT, false);
        meter(ui, "Tokens", Some(self.tokens), TOKEN_LIMIT, false);
        if let Some(problem) = self.source.problems().first() {
            let text = RichText::new("Not all counted").color(theme::colours(ui).error);
            ui.label(text).on_hover_text(problem.to_string());
        }
        self.old_syntax.first().is_some_and(|problem| {
            let text = RichText::new("Old syntax").color(theme::colours(ui).warning);
            ui.link(text).on_hover_text(problem.to_string()).clicked()
        })
    }
}

fn meter(ui: &mut Ui, name: &str, used: Option<usize>, limit: usize, is_surely_over: bool) {
    let colours = theme::colours(ui);
    let share = used.map_or(f32::from(is_surely_over), |used| used as f32 / limit as f32);
    let is_over = is_surely_over || used.is_some_and(|used| used > limit);
    let (text_colour, bar_colour) = match share {
        _ if is_over => (colours.error, colours.error),
        NEARLY_FULL.. => (colours.muted, colours.warning),
        _ => (colours.muted, colours.good),
    };
    let (bar, _) = ui.allocate_exact_size(vec2(36.0, 4.0), Sense::hover());
    ui.painter().rect_filled(bar, 2, colours.hover);
    let filled = Rect::from_min_size(bar.min, bar.size() * vec2(share.min(1.0), 1.0));
    ui.painter().rect_filled(filled, 2, bar_colour);

    let figure = used.map_or("–".into(), |used| used.to_string());
    let label = ui.label(RichText::new(format!("{name} {figure} / {limit}")).color(text_colour));
    label.on_hover_text(match used {
        Some(used) if is_over => {
            format!("{} over what PICO-8 takes. It still runs here.", used - limit)
        }
        Some(used) => format!("{} left", limit - used),
        None if is_over => "PICO-8 cannot compress code with too many characters.".into(),
        None => "Still being worked out".into(),
    });
    ui.add_space(10.0);
}
