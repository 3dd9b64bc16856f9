//! Screenshots, GIFs, the label and the run's input. They are made from the timeline, on a thread
//! of their own.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Context;

use super::Live;
use crate::cart::Picture;
use crate::console::TICKS_PER_SECOND;
use crate::ide::commands::Command;
use crate::ide::game::{Game, Moment, Steer};
use crate::ide::notices::Notices;
use crate::ide::settings;
use crate::ide::task::Task;
use crate::play::capture::{self, GifWriter};
use crate::project::files;

const MAKING_GIF: &str = "Making the GIF…";

/// From a start point, a GIF may be this long whatever the setting.
const LONGEST_GIF_SECONDS: u64 = 120;

#[derive(Clone)]
pub struct Capture {
    pub command: Command,
    /// The folder and the start of the file's name.
    pub stem: PathBuf,
}

#[derive(Default)]
pub struct Captures {
    /// Waiting for a fresh moment.
    wanted: Vec<Capture>,
    gif_start: Option<u64>,
    label: Option<Box<Picture>>,
    under_way: Vec<Task<Result<String, String>>>,
}

impl Captures {
    pub fn forget_start(&mut self) {
        self.gif_start = None;
    }

    pub fn carry_out(&mut self, moment: &Arc<Moment>, ctx: &Context) {
        let (settings, now) = (settings::of(ctx), moment.console.ticks());
        for Capture { command, stem } in std::mem::take(&mut self.wanted) {
            let (moment, scale) = (moment.clone(), settings.capture_scale as u8);
            let back = |seconds: u64| now.saturating_sub(seconds * u64::from(TICKS_PER_SECOND));
            let marked = self
                .gif_start
                .take_if(|_| command == Command::SaveGif)
                .filter(|&start| start < now);
            let start = marked.map_or(back(settings.gif_seconds.into()), |start| {
                start.max(back(LONGEST_GIF_SECONDS))
            });
            match command {
                Command::StartGif => self.gif_start = Some(now),
                Command::CaptureLabel => self.label = Some(Box::new(*moment.console.picture())),
                _ => self.under_way.push(Task::spawn(ctx, move || {
                    let (ending, bytes) = encode(command, &moment, start, scale)?;
                    let path = files::write_numbered(&stem, ending, &bytes)
                        .map_err(|error| error.to_string())?;
                    let is_partial =
                        command == Command::SaveInput && moment.timeline.has_live_changes();
                    let caveat = if is_partial {
                        " It does not hold the changes made while the game ran."
                    } else {
                        ""
                    };
                    Ok(format!("Saved {}.{caveat}", path.display()))
                })),
            }
        }
    }
}

fn encode(
    command: Command,
    moment: &Moment,
    start: u64,
    scale: u8,
) -> Result<(&'static str, Vec<u8>), String> {
    let gif = || {
        let (mut writer, mut written) = (GifWriter::new(Vec::new(), scale)?, Ok(()));
        moment.timeline.review(start..moment.console.ticks(), |console| {
            if written.is_ok() {
                written = writer.push(console.picture());
            }
        });
        written.and_then(|()| writer.finish())
    };
    Ok(match command {
        Command::SaveInput => ("keys", moment.timeline.recording().to_string().into()),
        Command::SaveGif if start == moment.console.ticks() => {
            return Err("There is nothing before this point to make a GIF of.".into());
        }
        Command::SaveGif => ("gif", gif().map_err(|error| error.to_string())?),
        _ => (
            "png",
            capture::png(moment.console.picture(), scale).map_err(|error| error.to_string())?,
        ),
    })
}

impl Live {
    pub fn capture(&mut self, capture: Capture, game: &Game, notices: &mut Notices) {
        match capture.command {
            Command::StartGif => notices.news("The next GIF starts here."),
            Command::SaveGif => notices.news(MAKING_GIF),
            _ => {}
        }
        self.captures.wanted.push(capture);
        game.steer(Steer::Report);
    }

    /// Tells of the files that have been written, and gives a label that has been captured.
    pub fn finished_captures(&mut self, notices: &mut Notices) -> Option<Box<Picture>> {
        self.captures.under_way.retain(|task| {
            let result = task.result();
            result.iter().for_each(|_| notices.withdraw(MAKING_GIF));
            result.iter().for_each(|result| match result {
                Ok(news) => notices.news(news),
                Err(error) => notices.error(error),
            });
            result.is_none()
        });
        self.captures.label.take()
    }
}
