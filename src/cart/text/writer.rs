//! From a cart to a `.p8` file, as the smallest change to the file that it came from.
//! A new file is such a change to an empty cart.

use super::lines::{Line, Output, text_from_bytes, text_to_bytes};
use super::outline::{self, Block, FIRST_LINE, Kind, Outline};
use super::reader;
use super::rows::Data;
use crate::cart::{Cart, Section, WriteError};

pub fn write(cart: &Cart, original: Option<&[u8]>) -> Result<Vec<u8>, WriteError> {
    let original = match original {
        Some(file) if !outline::is_bare(file) => file,
        Some(file) => {
            // Bare code stays bare for as long as that loses nothing.
            let bare = text_to_bytes(&cart.code, file);
            let reread = Cart { code: text_from_bytes(&bare), ..Cart::default() };
            if reread == *cart && !bare.is_empty() && outline::is_bare(&bare) {
                return Ok(bare);
            }
            return write(cart, None);
        }
        None => {
            return write(
                cart,
                Some(format!("{FIRST_LINE}\nversion {}\n", cart.version).as_bytes()),
            );
        }
    };
    let mut outline = Outline::of(original);
    let old = reader::decode(&outline, &mut Vec::new());
    if old == *cart {
        return Ok(original.into());
    }
    add_missing_blocks(&mut outline.blocks, &old, cart);
    let mut writer = Writer { output: Output::like(original), old: &old, new: cart, open: None };
    writer.preamble(&outline.preamble);
    writer.blocks(&outline)?;
    Ok(writer.output.finish(original.ends_with(b"\n")))
}

/// One past the last row that differs.
fn rows_changed(data: Data, old: &Cart, new: &Cart) -> usize {
    let differs = |row| data.bytes(old, row) != data.bytes(new, row);
    (0..data.rows_written()).rposition(differs).map_or(0, |row| row + 1)
}

/// One past the last row that a file must spell out.
fn rows_needed(data: Data, cart: &Cart) -> usize {
    rows_changed(data, &Cart::default(), cart)
}

/// Makes room, in PICO-8's order, for code and data that the file had no section for.
fn add_missing_blocks(blocks: &mut Vec<Block>, old: &Cart, new: &Cart) {
    let code = (Kind::Code, !new.code.is_empty());
    let data = Data::ALL.map(|data| (Kind::Data(data), rows_changed(data, old, new) > 0));
    let mut place = 0;
    for (kind, is_needed) in [code].into_iter().chain(data) {
        if let Some(at) = blocks.iter().rposition(|block| block.kind == kind) {
            place = at + 1;
        } else if is_needed {
            blocks.insert(place, Block { kind, header: None, lines: Vec::new() });
            place += 1;
        }
    }
}

struct Writer<'a> {
    output: Output,
    old: &'a Cart,
    new: &'a Cart,
    /// The section being written.
    open: Option<Kind<'a>>,
}

impl<'a> Writer<'a> {
    fn preamble(&mut self, lines: &[Line]) {
        let is_changed = self.old.version != self.new.version;
        for &line in lines {
            if !is_changed || outline::stated_version(line).is_none() {
                self.output.keep(line);
            }
        }
        if is_changed {
            self.output.add(format!("version {}", self.new.version).as_bytes());
        }
    }

    fn blocks(&mut self, outline: &Outline<'a>) -> Result<(), WriteError> {
        let mut sections = self.new.sections.iter().peekable();
        let mut rows_seen = [0; Data::ALL.len()];
        for (at, block) in outline.blocks.iter().enumerate() {
            let is_last = || outline.blocks[at + 1..].iter().all(|later| later.kind != block.kind);
            match block.kind {
                Kind::Code => self.code(outline, block, is_last())?,
                Kind::Data(Data::Label) if self.new.label.is_none() && self.old.label.is_some() => {
                }
                Kind::Data(data) if let Some(rows) = self.shortened(data, outline) => {
                    if rows > 0 {
                        self.data(data, &first_rows(block, rows), &mut 0, false);
                    }
                }
                Kind::Data(data) => {
                    self.data(data, block, &mut rows_seen[data as usize], is_last())
                }
                Kind::Meta(name) | Kind::Unknown(name) => {
                    if let Some(section) = sections.next_if(|section| section.name == name) {
                        self.section(section, block.header, &block.lines)?;
                    }
                }
            }
        }
        sections.try_for_each(|section| self.section(section, None, &[]))
    }

    fn header(&mut self, kind: Kind<'a>, old: Option<Line>) {
        // Only a section that PICO-8 knows can end the code.
        if self.open == Some(Kind::Code) && matches!(kind, Kind::Unknown(_)) {
            self.header(Kind::Data(Data::Gfx), None);
        }
        self.open = Some(kind);
        match old {
            Some(line) => self.output.keep(line),
            None => self.output.add(format!("__{}__", kind.name()).as_bytes()),
        }
    }

    /// Edited code that was spread over several sections goes into the last.
    fn code(&mut self, outline: &Outline, block: &Block, is_last: bool) -> Result<(), WriteError> {
        self.header(Kind::Code, block.header);
        if self.old.code == self.new.code {
            block.lines.iter().for_each(|&line| self.output.keep(line));
        } else if is_last {
            let old: Vec<_> = outline.code_lines().collect();
            let new = lines_inside(Kind::Code, self.new.code.split('\n'))?;
            self.output.merge(&old, |line| outline.code_text(line), &new);
        }
        Ok(())
    }

    fn section(
        &mut self,
        section: &'a Section,
        header: Option<Line>,
        old: &[Line],
    ) -> Result<(), WriteError> {
        let kind = Kind::named(&section.name);
        self.header(kind, header);
        self.output.merge(
            old,
            Line::text,
            &lines_inside(kind, section.text.split_terminator('\n'))?,
        );
        Ok(())
    }

    /// The rows to keep of a section whose last ones an edit has emptied. One that the file pads
    /// with blank rows, or has in pieces, keeps its length.
    fn shortened(&self, data: Data, outline: &Outline) -> Option<usize> {
        let mut blocks = outline.blocks.iter().filter(|block| block.kind == Kind::Data(data));
        let rows = blocks.next()?.lines.iter().filter(|line| !line.is_blank()).count();
        let needed = rows_needed(data, self.new);
        let is_tight = blocks.next().is_none() && rows == rows_needed(data, self.old);
        (is_tight && needed < rows).then_some(needed)
    }

    fn data(&mut self, data: Data, block: &Block, row: &mut usize, is_last: bool) {
        self.header(Kind::Data(data), block.header);
        let end = block.lines.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1);
        let (rows, trailing_blanks) = block.lines.split_at(end);
        for &line in rows {
            let is_row = !line.is_blank() && *row < data.rows_read();
            if is_row && data.bytes(self.old, *row) != data.bytes(self.new, *row) {
                self.output.replace(line, &data.spell(self.new, *row));
            } else {
                self.output.keep(line);
            }
            *row += usize::from(is_row);
        }
        if is_last {
            for added in *row..rows_changed(data, self.old, self.new) {
                self.output.add(&data.spell(self.new, added));
            }
        }
        trailing_blanks.iter().for_each(|&line| self.output.keep(line));
        if block.header.is_none() && data.ends_with_blank_line() {
            self.output.add(b"");
        }
    }
}

/// Blank lines are not rows, and stay.
fn first_rows<'a>(block: &Block<'a>, count: usize) -> Block<'a> {
    let mut rows = 0..;
    let is_kept = |line: &Line| line.is_blank() || rows.next() < Some(count);
    Block { lines: block.lines.iter().copied().filter(is_kept).collect(), ..*block }
}

/// The format has no escape for a line that reads as a header, so saving one would lose text.
fn lines_inside<'a>(
    kind: Kind,
    lines: impl Iterator<Item = &'a str>,
) -> Result<Vec<&'a str>, WriteError> {
    let checked =
        lines.zip(1..).map(|(text, line)| match Kind::started_by(text.as_bytes(), Some(kind)) {
            Some(_) => Err(WriteError::LineLikeHeader {
                section: kind.name().into(),
                line,
                text: text.into(),
            }),
            None => Ok(text),
        });
    checked.collect()
}
