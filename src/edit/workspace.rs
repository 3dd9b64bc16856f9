//! The open cart and its included texts, and the only way to change them.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::history::History;
use super::{Buffer, Edit, Patch, Step};
use crate::cart::{Cart, Section};
use crate::lang::Source;

/// Ends each name and text in the `Meta` buffer. UTF-8 never holds it.
const META_END: u8 = 0xff;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" was made for another version of the cart, so nothing was changed")]
pub struct StaleEdit(pub &'static str);

struct Included {
    text: String,
    saved: String,
}

pub struct Workspace {
    cart: Cart,
    /// The revision that is on disk.
    saved: Cart,
    includes: BTreeMap<String, Included>,
    history: History,
    followers: Vec<Sender<Patch>>,
}

impl Workspace {
    pub fn new(cart: Cart) -> Workspace {
        Workspace {
            saved: cart.clone(),
            cart,
            includes: BTreeMap::new(),
            history: History::default(),
            followers: Vec::new(),
        }
    }

    pub fn cart(&self) -> &Cart {
        &self.cart
    }

    /// The code or an included file. `None` for other buffers, and for a file that is not loaded.
    pub fn text(&self, buffer: &Buffer) -> Option<&str> {
        match buffer {
            Buffer::Code => Some(&self.cart.code),
            Buffer::Include(name) => Some(&self.includes.get(name)?.text),
            Buffer::Rom | Buffer::Label | Buffer::Meta => None,
        }
    }

    /// Every file loaded so far. One stays when its `#include` goes, since undo may need it.
    pub fn include_names(&self) -> impl Iterator<Item = &str> {
        self.includes.keys().map(String::as_str)
    }

    /// The code with the includes that are loaded.
    pub fn source(&self) -> Source {
        let text = |name: &str| self.includes.get(name).map(|it| it.text.clone());
        Source::assemble(&self.cart.code, |name| text(name).ok_or("it cannot be read".into()))
    }

    /// Changes whenever that does.
    pub fn code_checksum(&self) -> u64 {
        let texts = self.includes.values().map(|it| &it.text).chain([&self.cart.code]);
        texts.fold(0, |sum, it| xxhash_rust::xxh3::xxh3_64_with_seed(it.as_bytes(), sum))
    }

    /// Takes in a file just read from disk. That is no undo step, but followers hear of it.
    pub fn load_include(&mut self, name: &str, text: String) {
        if !self.includes.contains_key(name) {
            let buffer = Buffer::Include(name.into());
            self.announce(&Patch { buffer, at: 0, old: Vec::new(), new: text.clone().into() });
            self.includes.insert(name.into(), Included { saved: text.clone(), text });
        }
    }

    /// The stream of every patch made from now on, by edit, undo, redo or cancel, in order.
    pub fn follow(&mut self) -> Receiver<Patch> {
        let (sender, receiver) = channel();
        self.followers.push(sender);
        receiver
    }

    /// The patches that put `bytes` in the ROM at `at`. What falls past its end is left out.
    pub fn rom_patches(&self, at: usize, bytes: &[u8]) -> Vec<Patch> {
        let old = self.cart.rom.get(at..).unwrap_or_default();
        let length = old.len().min(bytes.len());
        Patch::of_bytes(Buffer::Rom, at, &old[..length], &bytes[..length])
    }

    /// The patches that turn the open cart into `cart`.
    pub fn cart_patches(&self, cart: &Cart) -> Vec<Patch> {
        let mut patches = self.rom_patches(0, &cart.rom[..]);
        patches.extend(Patch::of_bytes(Buffer::Label, 0, label(&self.cart), label(cart)));
        let (old, new) = (meta(&self.cart), meta(cart));
        if old != new {
            patches.push(Patch { buffer: Buffer::Meta, at: 0, old, new });
        }
        patches.extend(Patch::of_text(Buffer::Code, 0, &self.cart.code, &cart.code));
        patches
    }

    /// Makes all of the edit, or none of it.
    pub fn apply(&mut self, edit: Edit, step: Step) -> Result<(), StaleEdit> {
        if !edit.patches.is_empty() {
            self.make(&edit)?;
            self.history.record(edit, step);
        }
        Ok(())
    }

    /// Ends the open step, so that the next edit is undone by itself.
    pub fn close_step(&mut self) {
        self.history.close();
    }

    /// Takes the open step back as if it had never been.
    pub fn cancel_step(&mut self) {
        self.travel(History::cancel);
    }

    /// Like `redo`, returns the edit that it made, so that an editor can show the place.
    pub fn undo(&mut self) -> Option<Edit> {
        self.travel(History::undo)
    }

    pub fn redo(&mut self) -> Option<Edit> {
        self.travel(History::redo)
    }

    pub fn undo_name(&self) -> Option<&'static str> {
        Some(self.history.next_undo()?.name)
    }

    pub fn redo_name(&self) -> Option<&'static str> {
        Some(self.history.next_redo()?.name)
    }

    /// Whether the file that holds `buffer` differs from its saved revision.
    pub fn is_unsaved(&self, buffer: &Buffer) -> bool {
        match buffer {
            Buffer::Include(name) => self.includes.get(name).is_some_and(|it| it.text != it.saved),
            _ => self.cart != self.saved,
        }
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.cart != self.saved || self.includes.values().any(|it| it.text != it.saved)
    }

    /// Notes that the file that holds `buffer` is now on disk as it is here.
    pub fn mark_saved(&mut self, buffer: &Buffer) {
        self.close_step();
        self.set_saved(buffer, self.file(buffer));
    }

    /// Notes what that file now holds on disk.
    pub fn set_saved(&mut self, buffer: &Buffer, file: Cart) {
        match buffer {
            Buffer::Include(name) => {
                if let Some(included) = self.includes.get_mut(name) {
                    included.saved = file.code;
                }
            }
            _ => self.saved = file,
        }
    }

    /// `Buffer::Code` for the cart's own file, then each included one.
    pub fn files(&self) -> impl Iterator<Item = Buffer> {
        [Buffer::Code].into_iter().chain(self.includes.keys().cloned().map(Buffer::Include))
    }

    /// The file that holds `buffer`, as it is here. An included file is a cart with only code.
    pub fn file(&self, buffer: &Buffer) -> Cart {
        self.revision(buffer, &self.cart, |included| &included.text)
    }

    /// The same, as it is on disk.
    pub fn saved_file(&self, buffer: &Buffer) -> Cart {
        self.revision(buffer, &self.saved, |included| &included.saved)
    }

    /// The patches that turn that file into `file`.
    pub fn file_patches(&self, buffer: &Buffer, file: &Cart) -> Vec<Patch> {
        match (buffer, self.text(buffer)) {
            (Buffer::Include(_), old) => Vec::from_iter(
                old.and_then(|old| Patch::of_text(buffer.clone(), 0, old, &file.code)),
            ),
            _ => self.cart_patches(file),
        }
    }

    fn revision(&self, buffer: &Buffer, cart: &Cart, text: fn(&Included) -> &String) -> Cart {
        let Buffer::Include(name) = buffer else { return cart.clone() };
        Cart {
            code: self.includes.get(name).map(text).cloned().unwrap_or_default(),
            ..Cart::default()
        }
    }

    fn travel(&mut self, next: fn(&mut History) -> Option<Edit>) -> Option<Edit> {
        let edit = next(&mut self.history)?;
        self.make(&edit).expect("every change goes through the history");
        Some(edit)
    }

    fn make(&mut self, edit: &Edit) -> Result<(), StaleEdit> {
        for (made, patch) in edit.patches.iter().enumerate() {
            if self.splice(patch).is_none() {
                for patch in edit.patches[..made].iter().rev() {
                    self.splice(&patch.inverse());
                }
                return Err(StaleEdit(edit.name));
            }
        }
        edit.patches.iter().for_each(|patch| self.announce(patch));
        Ok(())
    }

    fn announce(&mut self, patch: &Patch) {
        self.followers.retain(|follower| follower.send(patch.clone()).is_ok());
    }

    /// `None`, with nothing changed, when the patch does not fit what its buffer holds.
    fn splice(&mut self, patch: &Patch) -> Option<()> {
        match &patch.buffer {
            Buffer::Code => splice_text(&mut self.cart.code, patch)?,
            Buffer::Include(name) => splice_text(&mut self.includes.get_mut(name)?.text, patch)?,
            Buffer::Rom => {
                let bytes = self.cart.rom.get_mut(patch.range())?;
                let fits = *bytes == *patch.old && bytes.len() == patch.new.len();
                fits.then(|| bytes.copy_from_slice(&patch.new))?;
            }
            Buffer::Label => {
                let pixels = spliced(label(&self.cart), patch)?;
                self.cart.label = match pixels.len() {
                    0 => None,
                    _ => Some(pixels.try_into().ok()?),
                };
            }
            Buffer::Meta => {
                let bytes = spliced(&meta(&self.cart), patch)?;
                (self.cart.version, self.cart.sections) = parse_meta(&bytes)?;
            }
        }
        Some(())
    }
}

fn splice_text(text: &mut String, patch: &Patch) -> Option<()> {
    let new = str::from_utf8(&patch.new).ok()?;
    let fits = text.get(patch.range())?.as_bytes() == patch.old;
    fits.then(|| text.replace_range(patch.range(), new))
}

fn spliced(bytes: &[u8], patch: &Patch) -> Option<Vec<u8>> {
    let fits = *bytes.get(patch.range())? == *patch.old;
    fits.then(|| [&bytes[..patch.at], &patch.new, &bytes[patch.range().end..]].concat())
}

fn label(cart: &Cart) -> &[u8] {
    cart.label.as_ref().map_or(&[], |label| &label[..])
}

fn meta(cart: &Cart) -> Vec<u8> {
    let fields = cart.sections.iter().flat_map(|section| [&section.name, &section.text]);
    let bytes = fields.flat_map(|field| field.bytes().chain([META_END]));
    [cart.version].into_iter().chain(bytes).collect()
}

fn parse_meta(bytes: &[u8]) -> Option<(u8, Vec<Section>)> {
    let (&version, rest) = bytes.split_first()?;
    let mut fields = rest
        .split_inclusive(|&byte| byte == META_END)
        .map(|field| String::from_utf8(field.strip_suffix(&[META_END])?.into()).ok());
    let mut sections = Vec::new();
    while let Some(name) = fields.next() {
        sections.push(Section { name: name?, text: fields.next()?? });
    }
    Some((version, sections))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn append(workspace: &mut Workspace, text: &str, step: Step) {
        let patch = Patch::of_text(Buffer::Code, workspace.cart.code.len(), "", text);
        workspace.apply(Edit::new("Typing", patch), step).unwrap();
    }

    #[test]
    fn a_burst_is_one_step_and_undoing_it_clears_the_unsaved_mark() {
        let mut workspace = Workspace::new(Cart::default());
        append(&mut workspace, "a", Step::Open);
        append(&mut workspace, "b", Step::Open);
        workspace.close_step();
        append(&mut workspace, "c", Step::Open);
        workspace.undo();
        assert_eq!((workspace.cart.code.as_str(), workspace.has_unsaved_work()), ("ab", true));
        workspace.undo();
        assert_eq!((workspace.cart.code.as_str(), workspace.has_unsaved_work()), ("", false));
    }

    #[test]
    fn a_cancelled_step_leaves_redo_as_it_was() {
        let mut workspace = Workspace::new(Cart::default());
        append(&mut workspace, "kept", Step::Whole);
        workspace.undo();
        append(&mut workspace, "dragged", Step::Open);
        workspace.cancel_step();
        workspace.redo();
        assert_eq!(workspace.cart.code, "kept");
    }

    #[test]
    fn a_stale_edit_changes_nothing_and_tells_no_follower() {
        let mut workspace = Workspace::new(Cart::default());
        let changes = workspace.follow();
        let mut patches = workspace.rom_patches(0, &[7]);
        patches.extend(Patch::of_text(Buffer::Code, 0, "gone", ""));
        let refused = workspace.apply(Edit::new("Import", patches), Step::Whole);
        assert_eq!(refused, Err(StaleEdit("Import")));
        assert_eq!(workspace.cart, Cart::default());
        assert_eq!(changes.try_iter().count(), 0);
    }

    fn any_cart() -> impl Strategy<Value = Cart> {
        let sections = prop::collection::vec(("[a-z:]{1,4}", "[aé\n]{0,4}"), 0..3);
        ("[aあい\n]{0,6}", any::<[u8; 4]>(), prop::option::of(0..32u8), sections, any::<u8>())
            .prop_map(|(code, bytes, label, sections, version)| {
                let mut cart = Cart { code, version, ..Cart::default() };
                cart.rom[..4].copy_from_slice(&bytes);
                cart.label = label.map(|colour| Box::new([colour; 128 * 128]));
                cart.sections
                    .extend(sections.into_iter().map(|(name, text)| Section { name, text }));
                cart
            })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(48))]
        #[test]
        fn any_change_can_be_made_followed_and_undone(old in any_cart(), new in any_cart()) {
            let mut workspace = Workspace::new(old.clone());
            let changes = workspace.follow();
            workspace.apply(Edit::new("Reload", workspace.cart_patches(&new)), Step::Whole)?;
            prop_assert_eq!(workspace.cart(), &new);

            let mut follower = Workspace::new(old.clone());
            follower.apply(Edit::new("Follow", changes.try_iter()), Step::Whole)?;
            prop_assert_eq!(follower.cart(), &new);

            workspace.undo();
            prop_assert_eq!(workspace.cart(), &old);
        }
    }
}
