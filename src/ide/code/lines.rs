//! One tab's text as lines with colours, kept up to date within a budget for each frame.

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::syntax::{Coloured, Span, State, Syntax};
use crate::edit::{cells, differing};

const BUDGET: Duration = Duration::from_micros(1500);
/// A line cannot be coloured in parts, so a longer one always leaves the UI thread.
const LONGEST_ON_UI_THREAD: usize = 300;

#[derive(Default)]
pub struct Line {
    /// Without the line feed.
    pub bytes: Range<usize>,
    pub width: usize,
    pub columns: cells::Columns,
    /// Until the line is coloured again, its old spans, moved along with the text.
    pub spans: Vec<Span>,
    exit: Option<State>,
    is_coloured: bool,
}

pub struct Lines {
    text: String,
    lines: Vec<Line>,
    worker: Option<JoinHandle<()>>,
    /// The worker's lines, by index. Dropping this stops it.
    arriving: Option<Receiver<(usize, Coloured)>>,
}

impl Default for Lines {
    fn default() -> Lines {
        Lines { text: String::new(), lines: vec![Line::default()], worker: None, arriving: None }
    }
}

impl Lines {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Never empty.
    pub fn all(&self) -> &[Line] {
        &self.lines
    }

    pub fn text_of(&self, row: usize) -> &str {
        &self.text[self.lines[row].bytes.clone()]
    }

    pub fn row_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.bytes.start <= offset) - 1
    }

    pub fn column_at(&self, offset: usize) -> usize {
        let line = &self.lines[self.row_at(offset)];
        line.columns.column_at(offset - line.bytes.start)
    }

    /// The offset nearest to a place on the grid.
    pub fn offset_near(&self, row: usize, column: f32) -> usize {
        let row = row.min(self.lines.len() - 1);
        self.lines[row].bytes.start + self.lines[row].columns.offset_near(self.text_of(row), column)
    }

    /// Takes in the text as it is now. If that changed, returns where each old offset went.
    pub fn follow(&mut self, text: &str) -> Option<impl Fn(usize) -> usize + use<>> {
        let (removed, inserted) = differing(&self.text, text)?;
        let rows = self.row_at(removed.start)..self.row_at(removed.end) + 1;
        self.text.replace_range(removed.clone(), &text[inserted.clone()]);
        self.arriving = None;
        let shifted = move |at: usize| inserted.end + at.saturating_sub(removed.end);
        let moved = move |at: usize| if at <= removed.start { at } else { shifted(at) };

        let old = &self.lines[rows.clone()];
        let spans = old.iter().flat_map(|line| {
            line.spans
                .iter()
                .map(|span| Span { start: moved(line.bytes.start + span.start), ..*span })
        });
        let bytes = old[0].bytes.start..shifted(old[old.len() - 1].bytes.end);
        let mut new = split(text, bytes, &spans.collect::<Vec<_>>());
        if let Some(last) = new.last_mut() {
            last.exit = self.lines[rows.end - 1].exit.take();
        }
        for line in &mut self.lines[rows.end..] {
            line.bytes = shifted(line.bytes.start)..shifted(line.bytes.end);
        }
        self.lines.splice(rows, new);
        Some(moved)
    }

    pub fn forget_colours(&mut self) {
        self.arriving = None;
        self.lines.iter_mut().for_each(|line| (line.spans, line.is_coloured) = Default::default());
    }

    /// Colours what the budget allows and leaves the rest to a thread. Returns whether all is done.
    pub fn colour(&mut self, syntax: &Arc<Syntax>) -> bool {
        let began = Instant::now();
        while let Some((row, coloured)) = self.arriving.as_ref().and_then(|it| it.try_recv().ok()) {
            self.accept(row, coloured);
        }
        let mut row = 0;
        while let Some(ahead) = self.lines[row..].iter().position(|line| !line.is_coloured) {
            row += ahead;
            if self.arriving.is_some() {
                return false;
            }
            let entry = row.checked_sub(1).and_then(|above| self.lines[above].exit.clone());
            if began.elapsed() > BUDGET || self.lines[row].bytes.len() > LONGEST_ON_UI_THREAD {
                self.start_worker(syntax.clone(), row, entry);
                return false;
            }
            let coloured = syntax.colourer(entry)(self.text_of(row));
            self.accept(row, coloured);
        }
        self.arriving = None;
        true
    }

    fn accept(&mut self, row: usize, Coloured { spans, exit }: Coloured) {
        let line = &mut self.lines[row];
        let cascades = line.exit.as_ref() != Some(&exit);
        (line.spans, line.exit, line.is_coloured) = (spans, Some(exit), true);
        if let Some(below) = self.lines.get_mut(row + 1) {
            below.is_coloured &= !cascades;
        }
    }

    fn start_worker(&mut self, syntax: Arc<Syntax>, first: usize, entry: Option<State>) {
        // One at a time, or typing in a very long line would pile them up.
        if self.worker.as_ref().is_some_and(|worker| !worker.is_finished()) {
            return;
        }
        let text = self.text[self.lines[first].bytes.start..].to_owned();
        let (sender, receiver) = channel();
        self.arriving = Some(receiver);
        self.worker = Some(std::thread::spawn(move || {
            let mut lines = (first..).zip(text.split('\n').map(syntax.colourer(entry)));
            let _ = lines.try_for_each(|line| sender.send(line).ok());
        }));
    }
}

/// The lines of `text[bytes]`, each with its share of `spans`, which count from the text's start.
fn split(text: &str, bytes: Range<usize>, spans: &[Span]) -> Vec<Line> {
    let mut start = bytes.start;
    let lines = text[bytes].split('\n').map(|line| {
        let bytes = start..start + line.len();
        start = bytes.end + 1;
        let first = spans.partition_point(|span| span.start <= bytes.start).saturating_sub(1);
        let own = spans[first..].iter().take_while(|span| span.start < bytes.end);
        let own = own.map(|span| Span { start: span.start.saturating_sub(bytes.start), ..*span });
        let columns = cells::Columns::of(line);
        Line {
            spans: own.collect(),
            width: columns.column_at(line.len()),
            columns,
            bytes,
            ..Line::default()
        }
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ide::theme;

    fn syntax() -> Arc<Syntax> {
        let ctx = egui::Context::default();
        theme::install(&ctx);
        Arc::new(Syntax::new(&theme::of(&ctx)))
    }

    fn settle(
        lines: &mut Lines,
        text: &str,
        syntax: &Arc<Syntax>,
    ) -> Vec<(Range<usize>, Vec<Span>)> {
        lines.follow(text);
        while !lines.colour(syntax) {
            std::thread::yield_now();
        }
        lines.all().iter().map(|line| (line.bytes.clone(), line.spans.clone())).collect()
    }

    fn starts(lines: &Lines) -> Vec<usize> {
        lines.all()[0].spans.iter().map(|span| span.start).collect()
    }

    #[test]
    fn words_strings_and_comments_are_told_apart() {
        let mut lines = Lines::default();
        settle(&mut lines, "if bend2 then'a--'--c", &syntax());
        assert_eq!(starts(&lines), [0, 2, 9, 13, 18, 21]);
    }

    #[test]
    fn a_long_line_keeps_its_old_colours_until_the_thread_is_done() {
        let (mut lines, syntax) = (Lines::default(), syntax());
        let tail = "b".repeat(LONGEST_ON_UI_THREAD);
        settle(&mut lines, &format!("a do {tail}"), &syntax);
        lines.follow(&format!("a 1 do {tail}"));
        assert!(!lines.colour(&syntax));
        assert_eq!(starts(&lines), [0, 2, 6]);
        settle(&mut lines, &format!("a 1 do {tail}"), &syntax);
        assert_eq!(starts(&lines), [0, 2, 3, 4, 6]);
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(64))]
        #[test]
        fn edits_end_in_the_colours_of_a_fresh_start(
            texts in prop::collection::vec(r#"(--\[\[|\]\]|\n|\n|"|end|あ|1| ){0,14}"#, 1..6),
        ) {
            let (mut lines, syntax) = (Lines::default(), syntax());
            for (index, text) in texts.iter().enumerate() {
                lines.follow(text);
                if index % 2 == 0 {
                    let fresh = settle(&mut Lines::default(), text, &syntax);
                    prop_assert_eq!(settle(&mut lines, text, &syntax), fresh);
                }
            }
        }
    }
}
