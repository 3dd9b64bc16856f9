//! One line of code into coloured spans, by syntect.

use std::sync::LazyLock;

use egui::Color32;
use syntect::highlighting::{
    Color, HighlightState, Highlighter, RangedHighlightIterator, StyleModifier, ThemeItem,
};
use syntect::parsing::{ParseState, ScopeStack, SyntaxDefinition, SyntaxSet, SyntaxSetBuilder};

use crate::ide::theme::Theme;

static P8_LUA: LazyLock<SyntaxSet> = LazyLock::new(|| {
    let text = include_str!("../../../assets/p8lua.sublime-syntax");
    let mut syntaxes = SyntaxSetBuilder::new();
    syntaxes.add(SyntaxDefinition::load_from_str(text, true, None).expect("our syntax is valid"));
    syntaxes.build()
});

/// A colour that lasts from byte `start` of a line until the next span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub start: usize,
    pub colour: Color32,
}

/// What one line hands to the next, such as being inside a long comment.
#[derive(Clone, PartialEq)]
pub struct State(ParseState, HighlightState);

pub struct Coloured {
    pub spans: Vec<Span>,
    pub exit: State,
}

pub struct Syntax(syntect::highlighting::Theme);

impl Syntax {
    pub fn new(theme: &Theme) -> Syntax {
        let foreground = |colour: Color32| {
            let [r, g, b, a] = colour.to_srgba_unmultiplied();
            Some(Color { r, g, b, a })
        };
        let mut colours = syntect::highlighting::Theme::default();
        colours.settings.foreground = foreground(theme.window.text);
        colours.scopes.extend(theme.syntax.iter().filter_map(|(selector, hex)| {
            let style = StyleModifier { foreground: foreground(hex.0), ..Default::default() };
            Some(ThemeItem { scope: selector.parse().ok()?, style })
        }));
        Syntax(colours)
    }

    /// Colours line after line, starting from the state that the line above left, if there is one.
    pub fn colourer(&self, entry: Option<State>) -> impl FnMut(&str) -> Coloured {
        let highlighter = Highlighter::new(&self.0);
        let mut state = entry.unwrap_or_else(|| {
            let highlight = HighlightState::new(&highlighter, ScopeStack::new());
            State(ParseState::new(&P8_LUA.syntaxes()[0]), highlight)
        });
        move |line| {
            let line = format!("{line}\n");
            let scopes = state.0.parse_line(&line, &P8_LUA).unwrap_or_default();
            let styled = RangedHighlightIterator::new(&mut state.1, &scopes, &line, &highlighter);
            let spans = styled.map(|(style, _, range)| {
                let Color { r, g, b, a } = style.foreground;
                Span { start: range.start, colour: Color32::from_rgba_unmultiplied(r, g, b, a) }
            });
            let mut spans: Vec<Span> = spans.collect();
            spans.dedup_by_key(|span| span.colour);
            Coloured { spans, exit: state.clone() }
        }
    }
}
