//! The world as a running cart sees it. Carts come from strangers, so this is all they can touch.

mod captures;
mod carts;
mod logs;
mod root;
mod saves;
#[cfg(test)]
mod tests;

pub use carts::store_in_file;

use super::Home;
use crate::cart::{Picture, Rom};
use crate::console::{Capture, CartName, Date, Host, LogFile, Program, Refusal, SaveData, Stream};
use crate::lang::{Problem, Source};
use captures::Captures;
use carts::Carts;
use logs::Logs;
use root::Root;
use saves::Saves;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

/// What a run has for whoever is showing it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A line of `printh`.
    Line(String),
    /// Bytes that `serial` sent to standard output.
    Bytes(Vec<u8>),
    Notice(Problem),
    /// Something that the cart cannot be told, such as save data that could not be written.
    Trouble(String),
    /// A `cstore` into the open cart, for `Project::store`.
    Stored {
        at: usize,
        bytes: Vec<u8>,
    },
    Label(Box<Picture>),
    Clipboard(String),
    Title(String),
    Captured(PathBuf),
}

/// The other ends of `serial`'s channels, where the user has given any.
#[derive(Default)]
pub struct Streams {
    pub standard_input: Option<Box<dyn Read + Send>>,
    pub input: Option<Box<dyn Read + Send>>,
    pub output: Option<Box<dyn Write + Send>>,
}

pub struct Sandbox {
    pub streams: Streams,
    /// Whether the date stands still, so that the run repeats exactly.
    pub has_fixed_date: bool,
    root: Root,
    carts: Carts,
    logs: Logs,
    saves: Saves,
    captures: Captures,
    events: Vec<Event>,
}

impl Sandbox {
    /// For a run of `program`, which stands for the cart at `path` even if that is not saved yet.
    pub fn new(path: Option<&Path>, program: Program, home: &Home) -> Sandbox {
        let stem = path.map(super::file_name).unwrap_or_else(|| "untitled".into());
        let mut captures =
            Captures::new(home.captures(), stem.split('.').next().unwrap_or_default());
        captures.prepare_for(&program);
        Sandbox {
            streams: Streams::default(),
            has_fixed_date: false,
            root: Root::around(path),
            carts: Carts::new(program, home.clone()),
            logs: Logs::default(),
            saves: Saves::new(home.save_data()),
            captures,
            events: Vec::new(),
        }
    }

    /// Where captures go, and the logs that a cart sends to the desktop.
    pub fn set_desktop(&mut self, folder: PathBuf) {
        self.captures.folder = folder;
    }

    /// Changed code for the open cart, which a later `load` of it should run.
    pub fn swap_source(&mut self, source: &Source) {
        self.carts.open.source = source.clone();
    }

    /// An edit of the open cart, which a later `load` or `reload` of it should see.
    pub fn patch_rom(&mut self, at: usize, bytes: &[u8]) {
        self.carts.patch_open(at, bytes);
    }

    /// Writes save data that is still waiting. Dropping the sandbox does too, but cannot report.
    pub fn flush(&mut self) {
        let troubles = self.saves.flush();
        self.events.extend(troubles.into_iter().map(Event::Trouble));
    }

    /// What has happened since this was last asked.
    pub fn drain(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.flush();
    }
}

impl Host for Sandbox {
    fn print(&mut self, line: &str) {
        self.events.push(Event::Line(line.into()));
    }

    fn notice(&mut self, notice: &Problem) {
        self.events.push(Event::Notice(notice.clone()));
    }

    fn observe(&mut self, picture: &Picture, samples: &[i16]) {
        self.captures.observe(picture, samples);
        if let Err(error) = self.logs.close() {
            self.events.push(Event::Trouble(format!("a log could not be written: {error}")));
        }
        if self.saves.is_due() {
            self.flush();
        }
    }

    fn log(&mut self, file: LogFile, line: &str) -> Result<(), Refusal> {
        self.logs.write(file, line, |name| match file.on_desktop {
            true => self.captures.root()?.resolve(None, name),
            false => self.root.resolve(None, name),
        })
    }

    fn load(&mut self, cart: CartName) -> Result<(Option<String>, Program), Refusal> {
        let (name, program) = self.carts.load(&self.root, cart)?;
        self.captures.prepare_for(&program);
        Ok((name, program))
    }

    fn read_rom(&mut self, cart: CartName) -> Result<Box<Rom>, Refusal> {
        self.carts.read_rom(&self.root, cart)
    }

    fn write_rom(&mut self, cart: CartName, at: usize, bytes: &[u8]) -> Result<(), Refusal> {
        self.events.extend(self.carts.write_rom(&self.root, cart, at, bytes)?);
        Ok(())
    }

    fn list(&mut self, folder: CartName) -> Result<Vec<String>, Refusal> {
        carts::list(&self.root, folder)
    }

    fn read_save(&mut self, id: &str) -> Option<SaveData> {
        self.saves.read(id).unwrap_or_else(|trouble| {
            self.events.push(Event::Trouble(trouble));
            None
        })
    }

    fn write_save(&mut self, id: &str, data: &SaveData) {
        self.saves.write(id, data);
    }

    fn read_stream(&mut self, stream: Stream, into: &mut [u8]) -> usize {
        let source = match stream {
            Stream::Standard => &mut self.streams.standard_input,
            Stream::File => &mut self.streams.input,
        };
        let (length, mut into) = (into.len() as u64, into);
        let copied =
            source.as_mut().map(|source| std::io::copy(&mut source.take(length), &mut into));
        copied.and_then(Result::ok).unwrap_or(0) as usize
    }

    fn write_stream(&mut self, stream: Stream, bytes: &[u8]) -> Result<(), Refusal> {
        match (stream, &mut self.streams.output) {
            (Stream::Standard, _) => self.events.push(Event::Bytes(bytes.into())),
            (Stream::File, Some(file)) => file.write_all(bytes).map_err(refuse)?,
            (Stream::File, None) => return Err(refuse("no file to write to; give one with -o")),
        }
        Ok(())
    }

    fn capture(&mut self, capture: Capture) -> Result<(), Refusal> {
        self.events.extend(self.captures.take(capture, &self.root)?);
        Ok(())
    }

    fn set_clipboard(&mut self, text: &str) {
        self.events.push(Event::Clipboard(text.into()));
    }

    fn set_title(&mut self, title: &str) {
        self.events.push(Event::Title(title.into()));
    }

    fn date(&mut self, is_local: bool) -> Date {
        if self.has_fixed_date {
            return crate::console::FIXED_DATE;
        }
        let now = jiff::ZonedDateTime::now();
        let now = if is_local { now } else { now.with_time_zone(jiff::tz::TimeZone::UTC) };
        let [month, day, hour, minute, second] =
            [now.month(), now.day(), now.hour(), now.minute(), now.second()].map(i32::from);
        [now.year().into(), month, day, hour, minute, second]
    }
}

fn refuse(cause: impl ToString) -> Refusal {
    Refusal(cause.to_string())
}
