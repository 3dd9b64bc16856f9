//! `cartwright run`.

use super::{Failure, inert, open_project, say};
use crate::cart::Picture;
use crate::console::{Console, Input, Options, Status, TICKS_PER_SECOND};
use crate::convert::wav;
use crate::play::capture::{self, GifWriter};
use crate::play::{Limits, Profiler, Reading, Recording, Surroundings, Watched};
use crate::project::{Event, Home, Project, Sandbox, Streams, files};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// A .p8, .p8.png, .p8.rom or .lua file
    pub cart: PathBuf,
    /// Play with no display or sound device, as fast as it can
    #[arg(long)]
    pub headless: bool,
    /// Stop after N of the cart's frames
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Stop after N sixtieths of a second of console time
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Buttons by tick: each line is a tick, then any of L R U D O X P, or - for none
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Fix the random seed and the date, so that the run repeats exactly
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<i64>,
    /// Make the run independent of what its code costs
    #[arg(long)]
    pub no_cpu_limit: bool,
    /// Write the last frame shown, 128x128
    #[arg(long, value_name = "F.png")]
    pub screenshot: Option<PathBuf>,
    /// Write the whole run as a GIF
    #[arg(long, value_name = "F.gif")]
    pub gif: Option<PathBuf>,
    /// Write the whole run's sound: 22050 Hz, mono, 16-bit
    #[arg(long, value_name = "F.wav")]
    pub wav: Option<PathBuf>,
    /// Write what each function and line cost, in PICO-8's cycles
    #[arg(long, value_name = "F.json", conflicts_with = "no_cpu_limit")]
    pub profile: Option<PathBuf>,
    /// What stat(6) gives
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true,
        allow_hyphen_values = true
    )]
    pub param: String,
    /// The file that serial(0x806) reads
    #[arg(long, value_name = "FILE")]
    pub serial_in: Option<PathBuf>,
    /// The file that serial(0x807) writes
    #[arg(long, value_name = "FILE")]
    pub serial_out: Option<PathBuf>,
    /// Where the cart's own captures go
    #[arg(long, value_name = "FOLDER")]
    pub desktop: Option<PathBuf>,
}

/// A run that the command line started, whoever paces it: it takes a tick at a time.
pub struct Run {
    arguments: Arguments,
    project: Project,
    pub console: Console,
    sandbox: Sandbox,
    surroundings: Surroundings,
    profiler: Option<Watched<Profiler>>,
    readings: Vec<Reading>,
    limits: Limits,
    gif: Option<GifWriter<Vec<u8>>>,
    sound: Vec<i16>,
    output: io::BufWriter<io::Stdout>,
    is_output_a_terminal: bool,
    failure: Option<Failure>,
    pub for_window: Vec<Event>,
}

pub fn run(arguments: Arguments, home: Home) -> Result<(), Failure> {
    let mut run = Run::start(arguments, home)?;
    if run.arguments.headless {
        while run.tick(Input::default()) {}
    } else {
        run = super::window::play(run)?;
    }
    run.finish()
}

impl Run {
    fn start(arguments: Arguments, home: Home) -> Result<Run, Failure> {
        let (path, mut project) = open_project(&arguments.cart, home)?;
        let path = &path;
        let outputs = [
            &arguments.screenshot,
            &arguments.gif,
            &arguments.wav,
            &arguments.profile,
            &arguments.serial_out,
        ];
        for out in outputs.into_iter().flatten() {
            project.exporter().check_target(out).map_err(|error| Failure::at(out, error))?;
        }
        let script = arguments.input.as_deref().map(read_script).transpose()?.unwrap_or_default();

        let ((program, mut sandbox), project_name) = (project.launch(), project.name());
        sandbox.has_fixed_date = arguments.seed.is_some();
        sandbox.streams = open_streams(&arguments)?;
        if let Some(folder) = &arguments.desktop {
            sandbox.set_desktop(folder.clone());
        }
        let options = Options {
            seed: arguments
                .seed
                .map(|seed| seed as u32)
                .or(script.seed)
                .unwrap_or_else(Project::fresh_seed),
            param: arguments.param.clone(),
            no_cpu_limit: arguments.no_cpu_limit,
        };
        let console = Console::new(program, options).map_err(|error| Failure::at(path, error))?;
        let gif = arguments
            .gif
            .as_ref()
            .map(|out| GifWriter::new(Vec::new(), 1).map_err(|error| Failure::at(out, error)));
        Ok(Run {
            limits: Limits::new(arguments.frames, arguments.ticks),
            gif: gif.transpose()?,
            profiler: arguments.profile.as_ref().map(|_| Watched::default()),
            arguments: Arguments { cart: path.clone(), ..arguments },
            project,
            console,
            sandbox,
            surroundings: Surroundings::scripted(script, u64::MAX),
            sound: Vec::new(),
            readings: Vec::new(),
            output: io::BufWriter::new(io::stdout()),
            is_output_a_terminal: io::stdout().is_terminal(),
            failure: None,
            for_window: vec![Event::Title(project_name)],
        })
    }

    /// Tells whether the run goes on. In a window, a cart that has ended stays on show.
    pub fn tick(&mut self, input: Input) -> bool {
        if self.limits.is_reached(&self.console) {
            return false;
        }
        let tick = self.console.ticks();
        let input = self.surroundings.input(tick, input);
        self.surroundings.around(tick, &mut self.sandbox, |host| match &mut self.profiler {
            Some(profiler) => profiler.tick(&mut self.console, &input, host),
            None => self.console.tick(&input, host),
        });
        if self.profiler.is_some() && self.readings.len() as u64 != self.console.frames() {
            self.readings.push(Reading::of(&self.console));
        }
        if self.arguments.wav.is_some() {
            self.sound.extend_from_slice(self.console.samples());
        }
        if let (Some(gif), Some(out)) = (&mut self.gif, &self.arguments.gif)
            && let Err(error) = gif.push(self.console.picture())
        {
            self.failure = Some(Failure::at(out, error));
        }
        let is_heard = self.pass_on_events();
        let waits_to_be_closed = !self.arguments.headless && !self.limits.is_set();
        let goes_on = match self.console.status() {
            Status::Running => true,
            Status::Ended | Status::Stopped => waits_to_be_closed,
            Status::Quit | Status::Failed(_) => false,
        };
        goes_on && is_heard && self.failure.is_none()
    }

    /// False once nobody reads the output.
    fn pass_on_events(&mut self) -> bool {
        let (path, mut written) = (&self.arguments.cart, Ok(()));
        for event in self.sandbox.drain() {
            if !matches!(event, Event::Line(_) | Event::Bytes(_)) {
                written = written.and(self.output.flush());
            }
            match event {
                Event::Line(line) => {
                    written = written.and(writeln!(self.output, "{}", inert(&line)))
                }
                Event::Bytes(bytes) if self.is_output_a_terminal => {
                    written = written.and(write!(
                        self.output,
                        "{}",
                        inert(&String::from_utf8_lossy(&bytes))
                    ));
                }
                Event::Bytes(bytes) => written = written.and(self.output.write_all(&bytes)),
                Event::Notice(notice) => say(format_args!(
                    "notice: {}: {notice}",
                    running(path, &self.console).display()
                )),
                Event::Trouble(trouble) => say(format_args!("warning: {trouble}")),
                Event::Stored { at, bytes } => {
                    if let Err(error) = self.project.store(at, &bytes) {
                        self.failure = Some(Failure::at(path, format_args!("cstore: {error}")));
                    }
                }
                Event::Captured(file) => say(format_args!("captured {}", file.display())),
                Event::Label(_) => say("notice: extcmd(\"label\") sets the label only in the IDE"),
                Event::Clipboard(_) | Event::Title(_) if self.arguments.headless => {}
                Event::Clipboard(_) | Event::Title(_) => self.for_window.push(event),
            }
        }
        written.and(self.output.flush()).is_ok()
    }

    fn finish(mut self) -> Result<(), Failure> {
        self.sandbox.flush();
        self.pass_on_events();
        let path = running(&self.arguments.cart, &self.console);
        if self.limits.is_stalled(&self.console) {
            let seconds = Limits::STALL_TICKS / u64::from(TICKS_PER_SECOND);
            say(format_args!(
                "notice: {}: stopped after {seconds} s of console time without a frame",
                path.display()
            ));
        }
        write_captures(&self.arguments, self.console.picture(), self.gif, &self.sound)?;
        if let (Some(out), Some(profiler)) = (&self.arguments.profile, self.profiler) {
            files::write_atomic(
                out,
                super::profile::json(&profiler.watcher.profile(), &self.readings).as_bytes(),
            )?;
        }
        match self.console.status() {
            Status::Failed(error) => Err(Failure::at(&path, error)),
            _ => self.failure.map_or(Ok(()), Err),
        }
    }
}

/// The cart that `load` has led to.
fn running(opened: &Path, console: &Console) -> PathBuf {
    console.loaded_cart().map_or(opened.into(), |name| opened.with_file_name(name))
}

fn read_script(path: &Path) -> Result<Recording, Failure> {
    Recording::parse(&files::parse_text(&files::read_bytes(path)?, path)?)
        .map_err(|error| Failure::at(path, error))
}

fn open_streams(arguments: &Arguments) -> Result<Streams, Failure> {
    let mut streams = Streams { standard_input: Some(Box::new(io::stdin())), ..Streams::default() };
    if let Some(path) = &arguments.serial_in {
        streams.input =
            Some(Box::new(std::fs::File::open(path).map_err(|error| Failure::at(path, error))?));
    }
    if let Some(path) = &arguments.serial_out {
        streams.output =
            Some(Box::new(std::fs::File::create(path).map_err(|error| Failure::at(path, error))?));
    }
    Ok(streams)
}

fn write_captures(
    arguments: &Arguments,
    picture: &Picture,
    gif: Option<GifWriter<Vec<u8>>>,
    sound: &[i16],
) -> Result<(), Failure> {
    if let Some(out) = &arguments.screenshot {
        files::write_atomic(
            out,
            &capture::png(picture, 1).map_err(|error| Failure::at(out, error))?,
        )?;
    }
    if let (Some(out), Some(gif)) = (&arguments.gif, gif) {
        files::write_atomic(out, &gif.finish().map_err(|error| Failure::at(out, error))?)?;
    }
    if let Some(out) = &arguments.wav {
        files::write_atomic(out, &wav::encode(sound).map_err(|error| Failure::at(out, error))?)?;
    }
    Ok(())
}
