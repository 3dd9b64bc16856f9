//! A tree as text, with no space or bracket that it can do without.

mod expression;
mod statement;

use super::facts::slot;
use crate::lang::ast::{LabelId, LocalId, Tree, Variable};
use crate::lang::lexer::{Dialect, Lexer};

#[derive(Clone, Copy)]
pub struct Style {
    /// `if(a)b` and a line break, in place of `then` and `end`.
    short_ifs: bool,
    /// Where a gap is needed.
    gap: u8,
}

impl Style {
    pub const ALL: [Style; 2] =
        [Style { short_ifs: false, gap: b' ' }, Style { short_ifs: true, gap: b'\n' }];
}

/// `names` go by slot, and `code` is what the tree was parsed from.
pub fn print(tree: &Tree, code: &[u8], names: &[Vec<u8>], style: Style) -> Vec<u8> {
    let (out, labels) = Default::default();
    let mut printer =
        Printer { tree, code, names, style, out, last_token: 0, is_on_one_line: false, labels };
    printer.block(&tree.main.body);
    printer.out.pop_if(|last| *last == b'\n');
    printer.out
}

struct Printer<'a> {
    tree: &'a Tree,
    code: &'a [u8],
    names: &'a [Vec<u8>],
    style: Style,
    out: Vec<u8>,
    last_token: usize,
    /// Inside a shorthand, which a line break would end.
    is_on_one_line: bool,
    /// Those of the function being written, in the order of their names.
    labels: Vec<LabelId>,
}

impl<'a> Printer<'a> {
    fn token(&mut self, text: impl AsRef<[u8]>) {
        let end = self.out.len();
        self.out.extend(text.as_ref());
        let pair = &self.out[self.last_token..];
        let first = Lexer::new(pair, Dialect::default()).next();
        let runs_on = first.is_some_and(|first| self.last_token + first.span.end as usize > end);
        self.last_token = if self.last_token < end && runs_on {
            self.out.insert(end, if self.is_on_one_line { b' ' } else { self.style.gap });
            end + 1
        } else {
            end
        };
    }

    fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T, bool)) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.token(",");
            }
            write(self, item, index + 1 == items.len());
        }
    }

    fn name_of(&self, variable: Variable) -> &'a [u8] {
        &self.names[slot(variable, self.tree.locals.len())]
    }

    fn locals(&mut self, locals: &[LocalId]) {
        self.list(locals, |printer, local, _| printer.token(&printer.names[local.0 as usize]));
    }

    /// Writes a shorthand and the line break that ends it. If it would not keep to one line, this
    /// writes nothing and says so.
    fn try_shorthand(&mut self, write: impl FnOnce(&mut Self)) -> bool {
        if self.is_on_one_line {
            return false;
        }
        let (start, last_token) = (self.out.len(), self.last_token);
        self.is_on_one_line = true;
        write(self);
        self.is_on_one_line = false;
        let fits = !self.out[start..].contains(&b'\n');
        if fits {
            self.out.push(b'\n');
        } else {
            self.out.truncate(start);
            self.last_token = last_token;
        }
        fits
    }
}
