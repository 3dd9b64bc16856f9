//! Screenshots, videos and sound that a cart asks for with `extcmd`.

use super::root::Root;
use super::{Event, refuse};
use crate::cart::{Format, Picture};
use crate::console::{Capture, Program, Refusal, TICKS_PER_SECOND};
use crate::convert::wav;
use crate::play::capture::{self, Reel};
use crate::project::files;
use crate::synth::SAMPLE_RATE;
use std::collections::BTreeSet;
use std::path::PathBuf;

const SCREEN_SCALE: u8 = 4;
const VIDEO_SCALE: u8 = 3;
const VIDEO_TICKS: usize = 16 * TICKS_PER_SECOND as usize;
const AUDIO_SAMPLE_LIMIT: usize = 8 * 60 * SAMPLE_RATE as usize;
/// What one run may write, so that a cart cannot fill the disk.
const FILE_LIMIT: usize = 2000;
const BYTE_LIMIT: usize = 256 << 20;

pub struct Captures {
    pub folder: PathBuf,
    keeps_video: bool,
    stem: String,
    next_name: Option<String>,
    reel: Reel,
    audio: Option<Vec<i16>>,
    written: BTreeSet<PathBuf>,
    bytes_written: usize,
}

impl Captures {
    pub fn new(folder: PathBuf, stem: &str) -> Captures {
        Captures {
            folder,
            keeps_video: false,
            stem: stem.into(),
            next_name: None,
            reel: Reel::new(VIDEO_TICKS),
            audio: None,
            written: BTreeSet::new(),
            bytes_written: 0,
        }
    }

    /// A video is of the past, so pictures are kept from the start for a cart that may ask.
    pub fn prepare_for(&mut self, program: &Program) {
        self.keeps_video |= program.source.text().contains("video");
    }

    pub fn root(&self) -> Result<Root, Refusal> {
        std::fs::create_dir_all(&self.folder).map_err(refuse)?;
        Ok(Root::at(&self.folder))
    }

    pub fn observe(&mut self, picture: &Picture, samples: &[i16]) {
        if self.keeps_video {
            self.reel.push(picture);
        }
        if let Some(audio) = self.audio.as_mut().filter(|audio| audio.len() < AUDIO_SAMPLE_LIMIT) {
            audio.extend_from_slice(samples);
        }
    }

    pub fn take(&mut self, capture: Capture, cart_root: &Root) -> Result<Option<Event>, Refusal> {
        let or = |scale, usual| if scale == 0 { usual } else { scale };
        let (bytes, ending, beside_cart) = match capture {
            Capture::Label(picture) => return Ok(Some(Event::Label(Box::new(*picture)))),
            Capture::NameNext(name) => {
                self.next_name = Some(name.into());
                return Ok(None);
            }
            Capture::StartVideo => {
                (self.keeps_video, self.reel) = (true, Reel::new(VIDEO_TICKS));
                return Ok(None);
            }
            Capture::StartAudio => {
                self.audio = Some(Vec::new());
                return Ok(None);
            }
            _ if self.written.len() >= FILE_LIMIT || self.bytes_written >= BYTE_LIMIT => {
                return Err(refuse("a run may capture at most 2000 files and 256 MB"));
            }
            Capture::Screen { picture, scale, beside_cart } => (
                capture::png(picture, or(scale, SCREEN_SCALE)).map_err(refuse)?,
                "png",
                beside_cart,
            ),
            Capture::Video { .. } if self.reel.is_empty() => {
                return Err(refuse("no frame has been shown yet"));
            }
            Capture::Video { scale, beside_cart } => {
                (self.reel.gif(or(scale, VIDEO_SCALE)).map_err(refuse)?, "gif", beside_cart)
            }
            Capture::Audio { beside_cart } => {
                let samples =
                    self.audio.take().ok_or_else(|| refuse("call extcmd(\"audio_rec\") first"))?;
                (wav::encode(&samples).map_err(refuse)?, "wav", beside_cart)
            }
        };
        let path = match beside_cart {
            true => self.choose_path(cart_root, ending, false)?,
            false => self.choose_path(&self.root()?, ending, true)?,
        };
        files::write_atomic(&path, &bytes).map_err(refuse)?;
        self.bytes_written += bytes.len();
        self.written.insert(path.clone());
        Ok(Some(Event::Captured(path)))
    }

    /// A name with no counter is overwritten, unless the file may be the user's own work.
    fn choose_path(
        &mut self,
        root: &Root,
        ending: &str,
        holds_only_captures: bool,
    ) -> Result<PathBuf, Refusal> {
        let name = self.next_name.take().unwrap_or_else(|| format!("{}_%d", self.stem));
        let (name, ending) = (name.trim_end_matches(&format!(".{ending}")), format!(".{ending}"));
        let resolve = |name: String| match root.resolve(None, &(name + &ending))? {
            path if Format::of_name(&path.to_string_lossy()).is_some()
                || !path.to_string_lossy().ends_with(&ending) =>
            {
                Err(refuse("that name leads to a file that is no capture"))
            }
            path => Ok(path),
        };
        if !name.contains("%d") {
            let path = resolve(name.into())?;
            if holds_only_captures || !path.exists() || self.written.contains(&path) {
                return Ok(path);
            }
        }
        let pattern = if name.contains("%d") { name.into() } else { format!("{name}_%d") };
        let mut paths =
            (0u32..).map(|count| resolve(pattern.replacen("%d", &count.to_string(), 1)));
        paths
            .find(|path| !path.as_ref().is_ok_and(|path| path.exists()))
            .unwrap_or(Err(refuse("no free name")))
    }
}
