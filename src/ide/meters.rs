//! The code's size against PICO-8's three limits, and its analysis, which both follow a pause in typing.

use std::sync::Arc;

use egui::{Context, Rect, RichText, Sense, Ui, vec2};

use super::task::Task;
use super::{icons, theme};
use crate::cart::compressed_size;
use crate::cart::layout::{CHAR_LIMIT, COMPRESSED_LIMIT, TOKEN_LIMIT};
use crate::lang::Source;
use crate::lang::analysis::{Analysis, Severity};

const PAUSE_SECONDS: f64 = 0.25;
const NEARLY_FULL: f32 = 0.9;

/// Something that another thread works out from the code. The last result shows until the next.
struct Slow<T> {
    last: Option<T>,
    due_at: Option<f64>,
    task: Option<Task<T>>,
}

impl<T> Default for Slow<T> {
    fn default() -> Self {
        Slow { last: None, due_at: None, task: None }
    }
}

impl<T: Send + 'static> Slow<T> {
    fn keep_up(
        &mut self,
        ctx: &Context,
        source: &Source,
        work: impl FnOnce(Source) -> T + Send + 'static,
    ) {
        if let Some(result) = self.task.as_ref().and_then(Task::result) {
            (self.last, self.task) = (Some(result), None);
        }
        let Some(time) = self.due_at.filter(|_| self.task.is_none()) else { return };
        if time > ctx.time() && self.last.is_some() {
            return ctx.request_repaint_after_secs((time - ctx.time()) as f32);
        }
        let source = source.clone();
        (self.task, self.due_at) = (Some(Task::spawn(ctx, move || work(source))), None);
    }
}

#[derive(Default)]
pub struct Meters {
    source: Source,
    tokens: usize,
    version: u8,
    compressed: Slow<Option<usize>>,
    analysis: Slow<Arc<Analysis>>,
}

impl Meters {
    pub fn count(&mut self, ctx: &Context, source: Source, version: u8) {
        (self.tokens, self.source, self.version) = (source.tokens(), source, version);
        let due_at = Some(ctx.time() + PAUSE_SECONDS);
        (self.compressed.due_at, self.analysis.due_at) = (due_at, due_at);
        ctx.request_repaint();
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// `None` if the code has changed since the last.
    pub fn current_analysis(&self) -> Option<&Arc<Analysis>> {
        let Slow { last, due_at, task } = &self.analysis;
        last.as_ref().filter(|_| due_at.is_none() && task.is_none())
    }

    pub fn keep_up(&mut self, ctx: &Context) {
        let version = self.version;
        self.analysis
            .keep_up(ctx, &self.source, move |source| Arc::new(Analysis::of_cart(source, version)));
        self.compressed.keep_up(ctx, &self.source, |source| compressed_size(source.bytes()));
    }

    /// From right to left. Returns whether the count of problems was clicked.
    pub fn ui(&self, ui: &mut Ui) -> bool {
        let chars = self.source.chars();
        let compressed = self.compressed.last.flatten().filter(|_| chars <= CHAR_LIMIT);
        let too_long = chars > CHAR_LIMIT;
        meter(ui, "Compressed", compressed, COMPRESSED_LIMIT, too_long);
        meter(ui, "Characters", Some(chars), CHAR_LIMIT, false);
        meter(ui, "Tokens", Some(self.tokens), TOKEN_LIMIT, false);
        if let Some(problem) = self.source.problems().first() {
            let text = RichText::new("Not all counted").color(theme::colours(ui).error);
            ui.label(text).on_hover_text(problem.to_string());
        }
        let (colours, mut is_clicked) = (theme::colours(ui), false);
        for (severity, icon, noun, colour) in [
            (Severity::Warning, icons::WARNING, "warning", colours.warning),
            (Severity::Error, icons::ALERT, "error", colours.error),
        ] {
            let count = self.analysis.last.as_ref().map_or(0, |it| it.count(severity));
            if count > 0 {
                let name = format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
                let link = ui.link(RichText::new(format!("{icon} {count}")).color(colour));
                is_clicked |= link
                    .accessible_name(&name)
                    .on_hover_text(format!("{name}; click for the list"))
                    .clicked();
            }
        }
        is_clicked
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
