//! The stretch of RAM that `cartdata` ties to a file.

use super::host::{Host, SaveData};
use crate::cart::Ram;
use crate::cart::layout::{REGISTERS, SAVE_DATA};

#[derive(Clone, Default)]
pub struct SaveSlot {
    /// The id in use, and the data as the host has it.
    open: Option<(String, SaveData)>,
    /// Every id that this run has used.
    pub ids: Vec<String>,
}

impl SaveSlot {
    pub fn is_valid_id(id: &[u8]) -> bool {
        let is_allowed = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        (1..=64).contains(&id.len()) && id.iter().all(is_allowed)
    }

    /// Tells whether there was a save. Opening the same id again drops changes not yet synced.
    pub fn open(&mut self, id: String, ram: &mut Ram, host: &mut dyn Host) -> bool {
        if self.open.as_ref().is_some_and(|(open, _)| *open != id) {
            self.sync(ram, host);
        }
        let stored = host.read_save(&id);
        let data = stored.unwrap_or([0; 256]);
        ram[SAVE_DATA..REGISTERS].copy_from_slice(&data);
        if !self.ids.contains(&id) {
            self.ids.push(id.clone());
        }
        self.open = Some((id, data));
        stored.is_some()
    }

    pub fn sync(&mut self, ram: &Ram, host: &mut dyn Host) {
        if let Some((id, data)) = &mut self.open
            && data[..] != ram[SAVE_DATA..REGISTERS]
        {
            data.copy_from_slice(&ram[SAVE_DATA..REGISTERS]);
            host.write_save(id, data);
        }
    }
}
