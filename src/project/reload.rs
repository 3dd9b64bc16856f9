//! Taking in what other programs have written, merged with any unsaved work.

use std::time::Duration;

use super::backups::Reason;
use super::files::{self, FileError};
use super::open::Known;
use super::{Project, SaveError, file_name};
use crate::cart::{Cart, Original, ReadWarning};
use crate::edit::merge::{Clash, Side, merge};
use crate::edit::{Buffer, Part};

/// A file that looks cut short is believed once it has been left alone this long.
const LONGEST_WRITE: Duration = Duration::from_secs(2);

/// Whether to wait for a file that looks as if it is still being written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    Wait,
    TakeNow,
}

#[derive(Debug, Default)]
pub struct Reloaded {
    /// Each file that has changed the work here, and the sections that it changed.
    pub taken: Vec<(String, Vec<Part>)>,
    pub conflicts: Vec<Conflict>,
    /// A file may still be being written, so the disk should be asked again soon.
    pub is_unsettled: bool,
    /// Why the cart's file cannot be taken in.
    pub error: Option<FileError>,
    /// Why the work from before has no backup. It is still in the undo history.
    pub backup_error: Option<SaveError>,
}

/// A file whose change clashes with unsaved work. Nothing of it is taken in until it is resolved.
#[derive(Debug)]
pub struct Conflict {
    pub name: String,
    pub clashes: Vec<Clash>,
    pub mine: Cart,
    outside: Outside,
}

impl Conflict {
    pub fn theirs(&self) -> &Cart {
        &self.outside.cart
    }

    pub fn buffer(&self) -> &Buffer {
        &self.outside.buffer
    }
}

/// A file as another program has left it.
#[derive(Debug)]
struct Outside {
    buffer: Buffer,
    file: Known,
    cart: Cart,
    /// `None` for an included file.
    original: Option<Original>,
}

impl Project {
    /// Merges in each file that has changed on disk, as an edit that can be undone.
    pub fn reload(&mut self, patience: Patience) -> Reloaded {
        let mut reloaded = Reloaded::default();
        if let Err(error) = self.reload_cart(patience, &mut reloaded) {
            // What is here may be the only copy now.
            let here = self.back_up(&Buffer::Code, self.workspace.cart(), Reason::Reloaded);
            (reloaded.error, reloaded.backup_error) = (Some(error), here.err());
        }
        for name in self.workspace.include_names().map(String::from).collect::<Vec<_>>() {
            let Some((file, code)) = self.read_include(&name) else { continue };
            let buffer = Buffer::Include(name);
            if self.is_news(&buffer, &file, patience, &mut reloaded) {
                let cart = Cart { code, ..Cart::default() };
                self.take_in(Outside { buffer, file, cart, original: None }, &mut reloaded);
            }
        }
        self.load_includes();
        reloaded
    }

    /// Backs up both sides, then merges them with `choose` deciding each clash.
    pub fn resolve(
        &mut self,
        conflict: Conflict,
        choose: impl FnMut(Clash) -> Side,
    ) -> Result<(), SaveError> {
        let Outside { buffer, cart: theirs, .. } = &conflict.outside;
        let mine = self.workspace.file(buffer);
        self.back_up(buffer, theirs, Reason::Theirs)?;
        self.back_up(buffer, &mine, Reason::Mine)?;
        let merged = merge(&self.workspace.saved_file(buffer), &mine, theirs, choose);
        self.adopt(conflict.outside, &merged);
        Ok(())
    }

    fn reload_cart(
        &mut self,
        patience: Patience,
        reloaded: &mut Reloaded,
    ) -> Result<(), FileError> {
        let Some(known) = self.known.get(&Buffer::Code) else { return Ok(()) };
        let file = Known::read(known.path.clone())?;
        if !self.is_news(&Buffer::Code, &file, patience, reloaded) {
            return Ok(());
        }
        let opened = files::parse_cart(&file.bytes, &file.path);
        let saved = self.workspace.saved_file(&Buffer::Code);
        let is_doubtful = opened.as_ref().map_or(true, |opened| {
            let ends_mid_row = |it: &ReadWarning| matches!(it, ReadWarning::EndsMidRow { .. });
            opened.warnings.iter().any(ends_mid_row) || lacks_a_part(&opened.cart, &saved)
        });
        if is_doubtful && patience == Patience::Wait && is_fresh(&file) {
            reloaded.is_unsettled = true;
            return Ok(());
        }
        let opened = opened?;
        if is_blank(&opened.cart) && !is_blank(&saved) {
            return Err(FileError::Blank { path: file.path });
        }
        let outside = Outside {
            buffer: Buffer::Code,
            file,
            cart: opened.cart,
            original: Some(opened.original),
        };
        self.take_in(outside, reloaded);
        Ok(())
    }

    /// Whether the file has changed, and by more than being written again as far as some point.
    fn is_news(
        &mut self,
        buffer: &Buffer,
        file: &Known,
        patience: Patience,
        reloaded: &mut Reloaded,
    ) -> bool {
        let Some(known) = self.known.get_mut(buffer) else { return true };
        if known.bytes == file.bytes {
            known.path.clone_from(&file.path);
            return false;
        }
        let waits =
            patience == Patience::Wait && known.bytes.starts_with(&file.bytes) && is_fresh(file);
        reloaded.is_unsettled |= waits;
        !waits
    }

    fn take_in(&mut self, outside: Outside, reloaded: &mut Reloaded) {
        let (name, mine) = (file_name(&outside.file.path), self.workspace.file(&outside.buffer));
        let mut clashes = Vec::new();
        let merged =
            merge(&self.workspace.saved_file(&outside.buffer), &mine, &outside.cart, |clash| {
                clashes.push(clash);
                Side::Mine
            });
        if !clashes.is_empty() {
            return reloaded.conflicts.push(Conflict { name, clashes, mine, outside });
        }
        if merged != mine {
            if let Err(error) = self.back_up(&outside.buffer, &mine, Reason::Reloaded) {
                reloaded.backup_error = Some(error);
            }
            reloaded.taken.push((name, Part::differing(&mine, &merged)));
        }
        self.adopt(outside, &merged);
    }

    fn adopt(&mut self, Outside { buffer, file, cart, original }: Outside, merged: &Cart) {
        self.change_to("Reload", &buffer, merged);
        self.workspace.set_saved(&buffer, cart);
        self.known.insert(buffer, file);
        if let Some(original) = original {
            self.original = original;
        }
    }
}

fn is_fresh(file: &Known) -> bool {
    let written = file.path.metadata().and_then(|facts| facts.modified());
    // A file server's clock may be a little ahead.
    written
        .is_ok_and(|time| time.elapsed().unwrap_or_else(|ahead| ahead.duration()) < LONGEST_WRITE)
}

fn is_blank(cart: &Cart) -> bool {
    filled_parts(cart).iter().all(|&part| part == Part::Meta)
}

fn lacks_a_part(cart: &Cart, before: &Cart) -> bool {
    let filled = filled_parts(cart);
    filled_parts(before).iter().any(|part| !filled.contains(part))
}

fn filled_parts(cart: &Cart) -> Vec<Part> {
    Part::differing(cart, &Cart { version: cart.version, ..Cart::default() })
}
