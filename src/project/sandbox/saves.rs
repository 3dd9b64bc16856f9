//! `cartdata` files, in PICO-8's own form so that they can be copied to and from it.

use crate::cart::text_from_bytes;
use crate::console::SaveData;
use crate::project::files::{self, FileError};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const WRITE_INTERVAL: Duration = Duration::from_secs(1);

pub struct Saves {
    folder: PathBuf,
    waiting: BTreeMap<String, SaveData>,
    flushed: Instant,
}

impl Saves {
    pub fn new(folder: PathBuf) -> Saves {
        Saves { folder, waiting: BTreeMap::new(), flushed: Instant::now() }
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.p8d.txt"))
    }

    /// A file that cannot be understood is put aside, since the cart is about to write its own.
    pub fn read(&self, id: &str) -> Result<Option<SaveData>, String> {
        if let Some(data) = self.waiting.get(id) {
            return Ok(Some(*data));
        }
        let path = self.path(id);
        let text = match files::read_bytes(&path) {
            Err(FileError::NotFound { .. }) => return Ok(None),
            read => text_from_bytes(&read.map_err(|error| error.to_string())?),
        };
        decode(&text).map(Some).ok_or_else(|| {
            let aside = path.with_extension("damaged.txt");
            let fate = match std::fs::rename(&path, &aside) {
                Ok(()) => format!("it is now {}", aside.display()),
                Err(error) => format!("it could not be put aside: {error}"),
            };
            format!(
                "{}: not the hex digits of save data, so the game starts afresh; {fate}",
                path.display()
            )
        })
    }

    pub fn write(&mut self, id: &str, data: &SaveData) {
        self.waiting.insert(id.into(), *data);
    }

    pub fn is_due(&self) -> bool {
        !self.waiting.is_empty() && self.flushed.elapsed() >= WRITE_INTERVAL
    }

    /// Returns what went wrong.
    pub fn flush(&mut self) -> Vec<String> {
        self.flushed = Instant::now();
        let written = std::mem::take(&mut self.waiting).into_iter();
        written
            .filter_map(|(id, data)| {
                files::write_with_folders(&self.path(&id), encode(&data).as_bytes()).err()
            })
            .map(|error| format!("the game's save data was not kept: {error}"))
            .collect()
    }
}

fn encode(data: &SaveData) -> String {
    let number = |bytes: &[u8; 4]| format!("{:08x}", u32::from_le_bytes(*bytes));
    data.chunks(32)
        .map(|line| line.as_chunks().0.iter().map(number).collect::<String>() + "\n")
        .collect()
}

fn decode(text: &str) -> Option<SaveData> {
    let mut data = [0; 256];
    for (index, digit) in text.chars().filter(|c| !c.is_whitespace()).take(512).enumerate() {
        data[(index / 2) ^ 3] |= (digit.to_digit(16)? as u8) << (4 - index % 2 * 4);
    }
    Some(data)
}
