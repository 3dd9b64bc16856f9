//! The command line: arguments to calls, and results to words and an exit status.

mod check;
mod export;
mod fmt;
mod import;
mod import_song;
mod info;
mod profile;
mod run;
mod switches;
mod window;

use crate::project::files::{self, FileError};
use crate::project::{Home, Project, desktop, standalone};
use clap::{CommandFactory, Parser, Subcommand};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// An IDE for PICO-8 carts, with its own console inside.
#[derive(Parser)]
#[command(name = "cartwright", version)]
#[command(
    after_help = "In every command, `game` finds game.p8, then game.p8.png.\nPICO-8's own -run, -x, -p, -export and -home work too."
)]
struct Arguments {
    /// The cart to open in the IDE
    cart: Option<PathBuf>,
    /// The folder for settings, backups and save data, in place of CARTWRIGHT_HOME
    #[arg(long, global = true, value_name = "FOLDER")]
    home: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a cart, in a window or without one
    Run(run::Arguments),
    /// Show a cart's sizes against PICO-8's limits, and what is in use
    Info(info::Arguments),
    /// Write a cart, its code, its art or its sound to another file
    Export(export::Arguments),
    /// Put a picture or a Tiled map in a cart, and report what went where
    Import(import::Arguments),
    /// List a cart's errors and likely mistakes, with file, line and column
    Check(check::Arguments),
    /// Tidy the indentation and spacing of code
    Fmt(fmt::Arguments),
    /// Serve another editor as a language server, on standard input and output
    Lsp {
        /// Has no effect; some editors always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Add Cartwright to a Linux desktop's menu, and offer it for .p8 files
    AddToDesktop,
}

/// Why a command did not finish.
enum Failure {
    /// The cart or a file is at fault: status 1.
    Input(String),
    /// The command was given wrongly: status 2.
    Usage(String),
}

impl Failure {
    /// A fault in the file at `path`.
    fn at(path: &Path, cause: impl Display) -> Failure {
        Failure::Input(format!("{}: {cause}", path.display()))
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Failure {
        Failure::Input(error.to_string())
    }
}

fn is_command(word: &str) -> bool {
    Command::has_subcommand(word)
}

fn carry_out() -> Result<(), Failure> {
    let given = std::env::args_os().skip(1);
    let words = match standalone::unpack(&Home::find()) {
        Ok(Some(game)) => ["run".into(), game.into()].into_iter().chain(given).collect(),
        Ok(None) => switches::reword(given.collect())?,
        Err(error) => return Err(Failure::Input(error.to_string())),
    };
    let Arguments { cart, home, command } =
        Arguments::parse_from(["cartwright".into()].into_iter().chain(words));
    home.into_iter().for_each(Home::choose);
    match command {
        Some(_) if cart.is_some() => Err(Failure::Usage("the cart goes after the command".into())),
        None => window::open(cart),
        Some(Command::Run(arguments)) => run::run(arguments, Home::find()),
        Some(Command::Import(arguments)) => import::run(arguments, Home::find()),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Fmt(arguments)) => fmt::run(arguments),
        Some(Command::Lsp { .. }) => {
            crate::lsp::serve().map_err(|error| Failure::Input(error.to_string()))
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "cartwright", &mut script);
            show(&String::from_utf8_lossy(&script))
        }
        Some(Command::AddToDesktop) => {
            let written = desktop::install().map_err(|error| Failure::Input(error.to_string()))?;
            written.iter().try_for_each(|path| show(&format!("wrote {}", path.display())))
        }
        Some(Command::Info(arguments)) => info::run(arguments),
        Some(Command::Export(arguments)) => export::run(arguments),
    }
}

pub fn main() -> ExitCode {
    match carry_out() {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Input(message)) => {
            say(format_args!("error: {message}"));
            ExitCode::FAILURE
        }
        Err(Failure::Usage(message)) => {
            Arguments::command().error(clap::error::ErrorKind::InvalidValue, inert(&message)).exit()
        }
    }
}

/// Finds and reads the cart that an argument names, and reports anything odd about it.
fn open_project(name: &Path, home: Home) -> Result<(PathBuf, Project), Failure> {
    let path = files::find_cart(name)?;
    let (project, warnings) = Project::open(&path, home)?;
    warnings.iter().for_each(|warning| warn(&path, warning));
    Ok((path, project))
}

fn warn(path: &Path, warning: impl Display) {
    say(format_args!("warning: {}: {warning}", path.display()));
}

/// A message on standard error. If that is closed there is nobody left to tell.
fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{}", inert(&message.to_string()));
}

/// A result on standard output. A reader that has seen enough is no failure.
fn show(result: &str) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{}", inert(result)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Input(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Text from a cart must not be able to command the terminal.
fn inert(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}
