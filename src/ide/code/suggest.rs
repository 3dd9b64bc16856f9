//! The list of names under the caret, and the signature of the open call above it.

use egui::text::LayoutJob;
use egui::{Align2, Event, FontId, Key, Rect, Role, Sense, TextFormat, Ui, WidgetInfo, vec2};

use super::keys::Change;
use super::{CodeEditor, card, hover};
use crate::edit::{Step, text};
use crate::ide::editor::Bench;
use crate::ide::{theme, widgets};
use crate::lang::analysis::{Candidate, CandidateKind, Signature, Typing};

const MOST_ROWS: usize = 8;
const WIDTH: f32 = 340.0;
const ROW_HEIGHT: f32 = 22.0;
/// Names of one letter are common, and need no help.
const LEAST_TYPED: usize = 2;

#[derive(Default)]
pub struct Suggestions {
    /// Whether the text has changed since they were worked out.
    is_due: bool,
    is_asked_for: bool,
    candidates: Vec<Candidate>,
    typed: String,
    /// Where the arrows have gone, if they have been used.
    chosen: Option<usize>,
    signature: Option<Signature>,
}

impl Suggestions {
    pub fn asked_for() -> Suggestions {
        Suggestions { is_due: true, is_asked_for: true, ..Suggestions::default() }
    }

    pub fn text_changed(&mut self) {
        self.is_due = true;
    }

    pub fn is_open(&self) -> bool {
        self.is_due || !self.candidates.is_empty() || self.signature.is_some()
    }
}

impl CodeEditor {
    fn refresh_suggestions(&mut self) {
        if !self.suggestions.is_due {
            return;
        }
        let typing = Typing::after(&self.page.text()[..self.page.selection.head]);
        let offset = self.caret_offset().unwrap_or(0);
        let is_asked_for = self.suggestions.is_asked_for
            && (!typing.word.is_empty() || self.suggestions.candidates.is_empty());
        let is_wanted =
            is_asked_for || typing.owner.is_some() || typing.word.chars().count() >= LEAST_TYPED;
        let is_offered = is_wanted && typing.takes_name && self.page.extra.is_empty();
        let mut candidates =
            if is_offered { self.analysis.completions(offset, &typing) } else { Vec::new() };
        if let [first, rest @ ..] = &candidates[..]
            && first.name == typing.word
            && (first.kind == CandidateKind::Keyword
                || !rest.iter().any(|it| it.name.starts_with(typing.word)))
        {
            candidates.clear();
        }
        let signature = typing.call.and_then(|call| self.analysis.signature(offset, call));
        self.suggestions = Suggestions {
            is_due: false,
            is_asked_for,
            candidates,
            typed: typing.word.into(),
            chosen: None,
            signature,
        };
    }

    /// Returns whether the key was one for the list.
    pub(super) fn steer_suggestions(&mut self, event: &Event, bench: &mut Bench) -> bool {
        let &Event::Key {
            key: key @ (Key::Tab | Key::Enter | Key::ArrowUp | Key::ArrowDown | Key::Escape),
            pressed: true,
            modifiers,
            ..
        } = event
        else {
            return false;
        };
        self.refresh_suggestions();
        let Suggestions { candidates, chosen, typed, .. } = &mut self.suggestions;
        let (count, index) = (candidates.len(), chosen.unwrap_or(0));
        let Some(candidate) = candidates.get(index).filter(|_| modifiers.is_none()) else {
            return false;
        };
        // After a whole name, or one that is only like a known one, Enter means a new line.
        let is_meant =
            chosen.is_some() || candidate.name.starts_with(&**typed) && candidate.name != *typed;
        match key {
            Key::ArrowDown => *chosen = Some((index + 1) % count),
            Key::ArrowUp => *chosen = Some((index + count - 1) % count),
            Key::Escape => candidates.clear(),
            Key::Enter if !is_meant => return false,
            _ => self.accept(index, bench),
        }
        true
    }

    fn accept(&mut self, index: usize, bench: &mut Bench) {
        let Suggestions { candidates, typed, signature, .. } =
            std::mem::take(&mut self.suggestions);
        let caret = self.page.selection.head;
        let replacement = text::replace(caret - typed.len()..caret, &candidates[index].name);
        self.change(Change { name: "Typing", step: Step::Open, replacement }, bench);
        self.suggestions.signature = signature;
    }

    pub(super) fn suggestions_ui(
        &mut self,
        ui: &Ui,
        caret: Rect,
        cell_width: f32,
        bench: &mut Bench,
    ) {
        self.refresh_suggestions();
        let Suggestions { candidates, chosen, typed, signature, .. } = &self.suggestions;
        let height = candidates.len().min(MOST_ROWS) as f32 * ROW_HEIGHT + 70.0;
        let is_above =
            !candidates.is_empty() && caret.bottom() + height > ui.content_rect().bottom();
        let left = vec2(-(typed.chars().count() as f32) * cell_width - 13.0, 0.0);
        let above = (Align2::LEFT_BOTTOM, caret.left_top() + left - vec2(0.0, 3.0));
        let below = (Align2::LEFT_TOP, caret.left_bottom() + left + vec2(0.0, 3.0));
        if let Some(signature) = signature {
            let is_cramped = caret.top() < 150.0 && candidates.is_empty();
            let (pivot, at) = if is_cramped || is_above { below } else { above };
            card(ui, "signature", pivot, at, |ui| {
                signature_ui(ui, signature, candidates.is_empty())
            });
        }
        let selected = chosen.unwrap_or(0);
        let Some(current) = candidates.get(selected) else { return };
        let (pivot, at) = if is_above { above } else { below };
        let shown = card(ui, "completions", pivot, at, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 0.0;
            let rows = candidates
                .iter()
                .enumerate()
                .skip(selected.saturating_sub(MOST_ROWS - 1))
                .take(MOST_ROWS);
            let clicked = rows
                .filter(|&(index, it)| candidate_ui(ui, it, index == selected))
                .map(|(index, _)| index)
                .min();
            if !current.help.is_empty() {
                ui.add(egui::Separator::default().spacing(11.0));
                hover::prose(ui, current.help);
            }
            clicked
        });
        shown.inner.into_iter().for_each(|index| self.accept(index, bench));
    }
}

/// Returns whether it was clicked.
fn candidate_ui(ui: &mut Ui, candidate: &Candidate, is_selected: bool) -> bool {
    let colours = theme::colours(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, ROW_HEIGHT), Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(
            Role::Button,
            true,
            is_selected,
            format!("Complete {}", candidate.name),
        )
    });
    if is_selected || response.hovered() {
        ui.painter().rect_filled(
            rect,
            theme::RADIUS,
            if is_selected { colours.selection } else { colours.hover },
        );
    }
    let kind = match candidate.kind {
        CandidateKind::Local => "local",
        CandidateKind::Field | CandidateKind::OtherField => "field",
        CandidateKind::Function => "function",
        CandidateKind::Global => "global",
        CandidateKind::Builtin => "PICO-8",
        CandidateKind::Keyword => "keyword",
    };
    let (inside, font) = (rect.shrink2(vec2(6.0, 0.0)), FontId::monospace(12.5));
    let kind = ui.painter().text(
        inside.right_center(),
        Align2::RIGHT_CENTER,
        kind,
        FontId::proportional(11.0),
        colours.muted,
    );
    let room = inside.with_max_x(kind.left() - 8.0);
    let name = ui.painter_at(room).text(
        room.left_center(),
        Align2::LEFT_CENTER,
        &candidate.name,
        font.clone(),
        colours.text,
    );
    if let Some(parameters) = &candidate.parameters {
        widgets::clipped_text(
            ui,
            room.with_min_x(name.right()),
            &format!("({parameters})"),
            font,
            colours.muted,
        );
    }
    response.clicked()
}

fn signature_ui(
    ui: &mut Ui,
    Signature { name, parameters, active, text }: &Signature,
    is_full: bool,
) {
    let (colours, mut job) = (theme::colours(ui), LayoutJob::default());
    let mut add = |text: &str, colour| {
        job.append(text, 0.0, TextFormat::simple(FontId::monospace(12.5), colour))
    };
    add(name, colours.text);
    add("(", colours.muted);
    for (index, parameter) in parameters.iter().enumerate() {
        add(if index > 0 { ", " } else { "" }, colours.muted);
        add(parameter, if Some(index) == *active { colours.accent } else { colours.muted });
    }
    add(")", colours.muted);
    ui.set_max_width(hover::WIDTH);
    ui.label(job);
    if is_full && !text.is_empty() {
        hover::prose(ui, text);
    }
}
