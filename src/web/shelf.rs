//! The world of a game in a page: the carts packed with it, and what the browser keeps for it.

use crate::cart::{self, Cart, Rom};
use crate::console::{CartName, Date, FIXED_DATE, Host, Program, Refusal, SaveData};
use crate::lang::{Problem, Source};
use std::collections::{BTreeMap, VecDeque};
use std::fmt::Display;

/// As many as a run on the desktop may store into.
const STORED_LIMIT: usize = 64;

#[derive(Default)]
pub struct Shelf {
    /// By lower-case path from the first one's folder.
    carts: Vec<(String, Cart)>,
    /// Save data as `save/ID`, and the data of carts that were stored into as `rom/NAME`.
    kept: BTreeMap<String, Vec<u8>>,
    /// In UTC, then local.
    dates: Option<[Date; 2]>,
    pub notes: VecDeque<String>,
}

impl Shelf {
    pub fn tell(&mut self, subject: &str, body: impl Display) {
        self.notes.push_back(format!("{subject}\n{body}"));
    }

    pub fn add_cart(&mut self, name: &str, text: &str) {
        match cart::read(text.as_bytes(), "") {
            Ok(opened) => self.carts.push((name.to_lowercase(), opened.cart)),
            Err(error) => self.tell("over", format_args!("{name}: {error}")),
        }
    }

    pub fn recall(&mut self, key: &str, digits: &str) {
        self.kept.extend(hex::decode(digits).map(|bytes| (key.into(), bytes)));
    }

    pub fn set_dates(&mut self, numbers: &str) {
        let numbers: Vec<i32> = numbers.split(' ').flat_map(str::parse).collect();
        self.dates = numbers.as_chunks().0.try_into().ok();
    }

    fn keep(&mut self, key: String, bytes: &[u8]) {
        let subject = format!("keep {key}\n");
        self.notes.retain(|note| !note.starts_with(&subject));
        self.notes.push_back(subject + &hex::encode(bytes));
        self.kept.insert(key, bytes.into());
    }

    pub fn first(&self) -> Option<Program> {
        self.program(&self.carts.first()?.0)
    }

    fn packed(&self, path: &str) -> Option<&Cart> {
        self.carts.iter().find(|(name, _)| name == path).map(|(_, cart)| cart)
    }

    fn rom(&self, path: &str) -> Option<Box<Rom>> {
        let stored =
            self.kept.get(&format!("rom/{path}")).and_then(|it| it.clone().try_into().ok());
        stored.or_else(|| Some(self.packed(path)?.rom.clone()))
    }

    fn program(&self, path: &str) -> Option<Program> {
        let Cart { code, version, .. } = self.packed(path)?;
        Some(Program { rom: self.rom(path)?, source: Source::standalone(code), version: *version })
    }

    /// The path that a name stands for, whether or not a cart is there.
    fn path(&self, CartName { from, name }: CartName) -> String {
        let own = from.or(self.carts.first().map(|(name, _)| name.as_str())).unwrap_or_default();
        let Some(name) = name.map(|name| name.to_lowercase().replace('\\', "/")) else {
            return own.into();
        };
        let mut parts: Vec<&str> = own.split('/').filter(|_| !name.starts_with('/')).collect();
        parts.pop();
        for part in name.split('/') {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop(),
                _ => parts.push(part),
            }
        }
        parts.join("/")
    }

    fn find(&self, cart: CartName) -> Result<String, Refusal> {
        let path = self.path(cart);
        let mut tried = CartName::ENDINGS.iter().map(|ending| format!("{path}{ending}"));
        tried.find(|path| self.rom(path).is_some()).ok_or_else(|| missing(&path))
    }
}

fn missing(path: &str) -> Refusal {
    Refusal(format!("\"{path:.80}\" was not exported with this game"))
}

impl Host for Shelf {
    fn print(&mut self, line: &str) {
        self.tell("print", line);
    }

    fn notice(&mut self, notice: &Problem) {
        self.tell("print", notice);
    }

    fn load(&mut self, cart: CartName) -> Result<(Option<String>, Program), Refusal> {
        let path = self.find(cart)?;
        let program = self.program(&path).ok_or_else(|| missing(&path))?;
        Ok((Some(path).filter(|path| *path != self.carts[0].0), program))
    }

    fn read_rom(&mut self, cart: CartName) -> Result<Box<Rom>, Refusal> {
        let path = self.find(cart)?;
        self.rom(&path).ok_or_else(|| missing(&path))
    }

    fn write_rom(&mut self, cart: CartName, at: usize, bytes: &[u8]) -> Result<(), Refusal> {
        let path = self.find(cart).unwrap_or_else(|_| match self.path(cart) {
            path if cart::Format::of_name(&path).is_some() => path,
            path => path + ".p8",
        });
        let key = format!("rom/{path}");
        let stored = self.kept.keys().filter(|other| other.starts_with("rom/") && **other != key);
        if stored.count() >= STORED_LIMIT {
            return Err(Refusal(format!("a game may store into at most {STORED_LIMIT} carts")));
        }
        let mut rom = self.rom(&path).unwrap_or_else(|| Cart::default().rom);
        rom[at..][..bytes.len()].copy_from_slice(bytes);
        self.keep(key, &rom[..]);
        Ok(())
    }

    fn list(&mut self, folder: CartName) -> Result<Vec<String>, Refusal> {
        let folder = self.path(CartName { name: folder.name.or(Some(".")), ..folder }) + "/";
        let inside = self
            .carts
            .iter()
            .filter_map(|(name, _)| name.strip_prefix(folder.trim_start_matches('/')));
        let mut names: Vec<_> =
            inside.filter_map(|it| it.split_inclusive('/').next()).map(String::from).collect();
        names.sort();
        names.dedup();
        Ok(names)
    }

    fn read_save(&mut self, id: &str) -> Option<SaveData> {
        self.kept.get(&format!("save/{id}"))?[..].try_into().ok()
    }

    fn write_save(&mut self, id: &str, data: &SaveData) {
        self.keep(format!("save/{id}"), data);
    }

    fn set_clipboard(&mut self, text: &str) {
        self.tell("copy", text);
    }

    fn set_title(&mut self, title: &str) {
        self.tell("title", title);
    }

    fn date(&mut self, is_local: bool) -> Date {
        self.dates.map_or(FIXED_DATE, |dates| dates[usize::from(is_local)])
    }
}
