//! What Tab and Enter do to indentation. `unit` is one level of it.

use super::Selection;
use super::text::{Replacement, change_lines, indentation, is_in_word, line_at, replace};

/// As the first of these texts to be indented has it: carts use tabs, one space or two.
pub fn unit<'a>(texts: &[&'a str]) -> &'a str {
    let lines = texts.iter().flat_map(|text| text.lines()).filter(|line| !line.trim().is_empty());
    match lines.map(indentation).find(|indent| !indent.is_empty()) {
        Some(indent) if !indent.contains('\t') => &indent[..indent.len().min(4)],
        _ => "\t",
    }
}

/// Indents the selected lines or, with nothing selected, types one level.
pub fn indent(text: &str, selection: Selection, unit: &str) -> Replacement {
    if selection.is_empty() {
        return replace(selection.range(), unit);
    }
    change_lines(text, selection, |line| (0..0, if line.is_empty() { "" } else { unit }))
}

pub fn unindent(text: &str, selection: Selection, unit: &str) -> Replacement {
    change_lines(text, selection, |line| {
        let level = if line.starts_with('\t') { 1 } else { unit.len() };
        (0..level.min(indentation(line).len()), "")
    })
}

fn opens_block(line: &str) -> bool {
    let code = line.split("--").next().unwrap_or(line).trim_end();
    let words = || code.split(|it| !is_in_word(it));
    let count = |word| words().filter(|it| *it == word).count();
    code.ends_with(['{', '('])
        || matches!(words().next_back(), Some("then" | "do" | "else" | "repeat"))
        || code.ends_with(')') && count("function") > count("end")
}

/// Enter: keeps the indentation, one level more after a block opens. `close` adds its `end`.
pub fn new_line(text: &str, selection: Selection, unit: &str, close: bool) -> Replacement {
    let range = selection.range();
    let before = &text[line_at(text, range.start).start..range.start];
    let margin = indentation(before);
    let deeper = if close || opens_block(before) { unit } else { "" };
    let mut replacement = replace(range, &format!("\n{margin}{deeper}"));
    if close {
        replacement.text += &format!("\n{margin}end");
    }
    replacement
}

/// Enter after a line that closes a block but is still as deep as its body: moves it out.
pub fn align_closer(text: &str, selection: Selection, unit: &str) -> Option<Replacement> {
    let line = line_at(text, selection.head);
    let current = &text[line.clone()];
    let above = text[..line.start].lines().rfind(|line| !line.trim().is_empty())?;
    let body = indentation(above).len() + if opens_block(above) { unit.len() } else { 0 };
    let first_word = current.trim_start().split(|it| !is_in_word(it)).next();
    let closes = current.trim_start().starts_with(['}', ')'])
        || matches!(first_word, Some("end" | "else" | "elseif" | "until"));
    let typed = selection == Selection::caret(line.end);
    (closes && typed && indentation(current).len() == body).then(|| unindent(text, selection, unit))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::text::tests::after;

    #[test]
    fn the_unit_is_the_tabs_own_or_else_the_carts() {
        assert_eq!(unit(&["a\n  b", "\tc"]), "  ");
        assert_eq!(unit(&["a\n \n", "do\n c"]), " ");
        assert_eq!(unit(&["a"]), "\t");
    }

    #[test]
    fn indenting_keeps_whole_lines_selected() {
        assert_eq!(after("|a\n  b\n|c", |text, at| indent(text, at, "  ")), "|  a\n    b\n|c");
        assert_eq!(after("a|", |text, at| indent(text, at, "\t")), "a\t|");
        let unindented = after("\ta|b\nc\n\t|\td", |text, at| unindent(text, at, "\t"));
        assert_eq!(unindented, "a|b\nc\n|\td");
    }

    #[test]
    fn enter_indents_inside_a_block_only() {
        let enter = |text: &str, selection| new_line(text, selection, " ", false);
        assert_eq!(after(" if a then -- b|", enter), " if a then -- b\n  |");
        assert_eq!(after("function f()|", enter), "function f()\n |");
        assert_eq!(after("f(function() end)|", enter), "f(function() end)\n|");
        assert_eq!(after("do|", |text, at| new_line(text, at, "\t", true)), "do\n\t|\nend");
    }

    #[test]
    fn a_closer_moves_out_once() {
        for closer in ["end", "end)", "else", "elseif b then", "until b", "},", ")"] {
            let moved = after(&format!("do\n a\n {closer}|"), |text, at| {
                align_closer(text, at, " ").unwrap()
            });
            assert_eq!(moved, format!("do\n a\n{closer}|"));
        }
        for text in ["do\n do\n  a\n end", "do\n a\n ending=1"] {
            assert_eq!(align_closer(text, Selection::caret(text.len()), " "), None);
        }
    }
}
