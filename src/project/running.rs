//! Between the open cart and a run of it.

use super::sandbox::store_in_file;
use super::{Project, Sandbox, SaveError, files};
use crate::console::Program;
use crate::edit::Buffer;

impl Project {
    /// The cart as it stands here, saved or not, and the world for it to run in.
    pub fn launch(&mut self) -> (Program, Sandbox) {
        let cart = self.workspace.cart();
        let program =
            Program { rom: cart.rom.clone(), source: self.source(), version: cart.version };
        self.has_stored = false;
        (program.clone(), Sandbox::new(self.path(), program, &self.home))
    }

    /// A random seed that differs from run to run.
    pub fn fresh_seed() -> u32 {
        std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) as u32
    }

    /// A running cart's `cstore` into this one: one undoable edit, and only those bytes to disk.
    pub fn store(&mut self, at: usize, bytes: &[u8]) -> Result<(), SaveError> {
        let mut cart = self.workspace.cart().clone();
        cart.rom[at..][..bytes.len()].copy_from_slice(bytes);
        self.change_to("cstore", &Buffer::Code, &cart);

        let Some(known) = self.known.get_mut(&Buffer::Code) else { return Ok(()) };
        if !self.has_stored && known.path.exists() {
            self.home.back_up(&known.path, &files::read_bytes(&known.path)?)?;
            self.has_stored = true;
        }
        // An outside change that has not been taken in yet must still look like one.
        if let Some([old, new]) = store_in_file(&known.path, at, bytes, None)?
            && old == known.bytes
        {
            self.original = files::parse_cart(&new, &known.path)?.original;
            known.bytes = new;
        }
        let mut saved = self.workspace.saved_file(&Buffer::Code);
        saved.rom[at..][..bytes.len()].copy_from_slice(bytes);
        self.workspace.set_saved(&Buffer::Code, saved);
        Ok(())
    }
}
