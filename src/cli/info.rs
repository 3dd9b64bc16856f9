//! `cartwright info`.

use super::{Failure, open_project, show};
use crate::project::Home;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .p8, .p8.png, .p8.rom or .lua file
    cart: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (path, project) = open_project(&arguments.cart, Home::find())?;
    let report =
        project.info(path.display().to_string()).map_err(|error| Failure::at(&path, error))?;
    if arguments.json {
        return show(
            &serde_json::to_string_pretty(&report).map_err(|error| Failure::at(&path, error))?,
        );
    }
    show(&report.to_string())
}
