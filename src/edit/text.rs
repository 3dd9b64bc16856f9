//! What the code editor's keys do, as plain functions over one tab's text.

use std::ops::Range;

use super::{Selection, cells};
use crate::cart::p8scii;

/// Puts `text` in place of `range`, and leaves `selection` in the result.
#[derive(Debug, PartialEq, Eq)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
    pub selection: Selection,
}

pub fn replace(range: Range<usize>, text: &str) -> Replacement {
    Replacement { selection: Selection::caret(range.start + text.len()), range, text: text.into() }
}

/// The line around `at`, without its line feed.
pub fn line_at(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |feed| feed + 1);
    start..text[at..].find('\n').map_or(text.len(), |feed| at + feed)
}

/// The lines that a selection touches. One that it only reaches the start of does not count.
fn lines_of(text: &str, selection: Selection) -> Range<usize> {
    let Range { start, end } = selection.range();
    let last = end - usize::from(text[start..end].ends_with('\n'));
    line_at(text, start).start..line_at(text, last).end
}

pub(super) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Where Home goes: to the first word, or from there to the margin.
pub fn home(text: &str, at: usize) -> usize {
    let line = line_at(text, at);
    let first_word = line.start + indentation(&text[line.clone()]).len();
    if at == first_word { line.start } else { first_word }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Blank,
    Break,
    Word,
    Symbol,
}

pub(super) fn is_in_word(character: char) -> bool {
    class(character) == Class::Word
}

fn class(character: char) -> Class {
    match character {
        ' ' | '\t' => Class::Blank,
        '\n' => Class::Break,
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '\u{80}'.. => Class::Word,
        _ => Class::Symbol,
    }
}

/// The bytes of any blanks and then one run of like characters.
fn word_length(characters: impl Iterator<Item = char> + Clone) -> usize {
    let blanks = characters.clone().take_while(|&it| class(it) == Class::Blank).count();
    let mut rest = characters.skip(blanks).peekable();
    match rest.peek().copied().map(class) {
        Some(Class::Break) => blanks.max(1),
        run => {
            blanks
                + rest.take_while(|&it| Some(class(it)) == run).map(char::len_utf8).sum::<usize>()
        }
    }
}

pub fn word_right(text: &str, at: usize) -> usize {
    at + word_length(text[at..].chars())
}

pub fn word_left(text: &str, at: usize) -> usize {
    at - word_length(text[..at].chars().rev())
}

/// What a double click at `at` selects.
pub fn word_at(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.split_at(at);
    let beside = [after.chars().next(), before.chars().next_back()].map(|it| it.map(class));
    let found = [Class::Word, Class::Symbol].into_iter().find(|&it| beside.contains(&Some(it)));
    let like = |character| class(character) == found.unwrap_or(Class::Blank);
    before.trim_end_matches(like).len()..text.len() - after.trim_start_matches(like).len()
}

/// Each line that starts by declaring a function: the name's offset, and the name.
pub fn functions(text: &str) -> impl Iterator<Item = (usize, &str)> {
    memchr::memmem::find_iter(text.as_bytes(), "function ").filter_map(move |at| {
        let before = &text[..at];
        let before = before.strip_suffix("local ").unwrap_or(before).trim_end_matches([' ', '\t']);
        let rest = text[at + "function".len()..].trim_start_matches(' ');
        let end = rest.find(|it| class(it) != Class::Word && !matches!(it, '.' | ':'))?;
        let starts_line = before.is_empty() || before.ends_with('\n');
        (starts_line && end > 0).then(|| (text.len() - rest.len(), &rest[..end]))
    })
}

/// Replaces a span near the start of each selected line, keeping the selection on its text.
pub(super) fn change_lines<'a>(
    text: &str,
    selection: Selection,
    change: impl Fn(&str) -> (Range<usize>, &'a str),
) -> Replacement {
    let range = lines_of(text, selection);
    let (mut start, mut moved, mut lines) = (range.start, selection, Vec::new());
    for line in text[range.clone()].split('\n') {
        let (span, new) = change(line);
        for (old, moved) in
            [(selection.anchor, &mut moved.anchor), (selection.head, &mut moved.head)]
        {
            let holds_margin = old == start && !selection.is_empty();
            if old >= start + span.start && !holds_margin {
                *moved = *moved + new.len() - span.len().min(old - start - span.start);
            }
        }
        lines.push([&line[..span.start], new, &line[span.end..]].concat());
        start += line.len() + 1;
    }
    Replacement { range, text: lines.join("\n"), selection: moved }
}

pub fn toggle_comment(text: &str, selection: Selection) -> Replacement {
    let lines = text[lines_of(text, selection)].lines().filter(|line| !line.trim().is_empty());
    let commented = lines.clone().all(|line| line[indentation(line).len()..].starts_with("--"));
    let margin = lines.map(|line| indentation(line).len()).min().unwrap_or(0);
    change_lines(text, selection, |line| {
        let at = indentation(line).len();
        if line.trim().is_empty() {
            (0..0, "")
        } else if commented {
            (at..at + if line[at..].starts_with("-- ") { 3 } else { 2 }, "")
        } else {
            // The space keeps a line that starts with `[[` or `>8` from changing its meaning.
            (margin..margin, "-- ")
        }
    })
}

pub fn duplicate_lines(text: &str, selection: Selection) -> Replacement {
    let lines = lines_of(text, selection);
    let copy = format!("\n{}", &text[lines.clone()]);
    let selection = selection.map(|at| at + copy.len());
    Replacement { range: lines.end..lines.end, text: copy, selection }
}

/// Swaps the selected lines with the one above or below them, if there is one.
pub fn move_lines(text: &str, selection: Selection, down: bool) -> Replacement {
    let lines = lines_of(text, selection);
    let beside = if down {
        Some(lines.end + 1).filter(|&at| at <= text.len())
    } else {
        lines.start.checked_sub(1)
    };
    let Some(other) = beside.map(|at| line_at(text, at)) else {
        return Replacement { range: 0..0, text: String::new(), selection };
    };
    let selection =
        selection.map(|at| if down { at + other.len() + 1 } else { at - other.len() - 1 });
    let (upper, lower) = if down { (lines, other) } else { (other, lines) };
    Replacement {
        range: upper.start..lower.end,
        text: format!("{}\n{}", &text[lower], &text[upper]),
        selection,
    }
}

/// Text from outside as code: line feeds only, no zero bytes, each glyph in its one spelling.
pub fn clean_paste(pasted: &str) -> String {
    const SELECTOR: char = '\u{fe0f}';
    let mut clean = String::with_capacity(pasted.len());
    for character in pasted.replace("\r\n", "\n").chars() {
        match character {
            '\0' | '\u{feff}' | SELECTOR => {}
            '\r' => clean.push('\n'),
            ..='\x7f' => clean.push(character),
            _ => match p8scii::leading_glyph(&format!("{character}{SELECTOR}")) {
                Some((glyph, _)) => clean.push_str(p8scii::spelling(glyph)),
                None => clean.push(character),
            },
        }
    }
    clean
}

/// The selection, or with none the cell or word on one side of the caret: what a delete key takes.
pub fn delete(text: &str, selection: Selection, forward: bool, word: bool) -> Replacement {
    let reach = match (forward, word) {
        (true, true) => word_right,
        (true, false) => cells::next,
        (false, true) => word_left,
        (false, false) => cells::previous,
    };
    let anchor = if selection.is_empty() { reach(text, selection.head) } else { selection.anchor };
    replace(Selection { anchor, ..selection }.range(), "")
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// `|` marks the caret, and a second one the other end of the selection.
    pub fn after(marked: &str, key: impl Fn(&str, Selection) -> Replacement) -> String {
        let (first, last) = (marked.find('|').unwrap(), marked.rfind('|').unwrap());
        let mut text = marked.replace('|', "");
        let change = key(&text, (first..last - usize::from(last > first)).into());
        text.replace_range(change.range, &change.text);
        text.insert(change.selection.head, '|');
        if !change.selection.is_empty() {
            text.insert(change.selection.anchor, '|');
        }
        text
    }

    #[test]
    fn a_comment_toggles_back() {
        assert_eq!(after(" a|\n\n  b|", toggle_comment), " -- a|\n\n --  b|");
        assert_eq!(after(" -- a|\n\n --  b|", toggle_comment), " a|\n\n  b|");
    }

    #[test]
    fn words_end_at_symbols_and_line_breaks() {
        let text = "foo.bar  \nbaz";
        assert_eq!([0, 3, 7, 9].map(|at| word_right(text, at)), [3, 4, 9, 10]);
        assert_eq!((word_left(text, 9), word_at(text, 7)), (4, 4..7));
    }

    #[test]
    fn only_declarations_are_functions() {
        let code = "function a.b()\n local function c(\n-- function d()\nx=function ()";
        assert_eq!(functions(code).collect::<Vec<_>>(), [(9, "a.b"), (31, "c")]);
    }

    #[test]
    fn pasting_repairs_glyphs() {
        assert_eq!(clean_paste("⬇❎\u{fe0f}𝘢é\r\n\0"), "⬇\u{fe0f}❎Aé\n");
    }
}
