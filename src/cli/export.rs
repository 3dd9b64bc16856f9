//! `cartwright export`.

use super::{Failure, open_project, warn};
use crate::convert::art;
use crate::project::Home;
use crate::project::export::{ExportError, Form};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .p8, .p8.png, .p8.rom or .lua file
    cart: PathBuf,
    /// The file to write: .p8, .p8.png, .p8.rom, .html, .bin, .lua, .png, .map.png, .label.png, .gif, .tmx or .wav
    out: PathBuf,
    /// Make the exported code smaller; the cart's own stays as it is
    #[arg(long)]
    minify: bool,
    /// For .html and .bin: another cart to pack, named from this one's folder; may be repeated
    #[arg(long, value_name = "NAME")]
    with: Vec<String>,
    /// For .wav: the sfx to play, 0-63
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..64), conflicts_with = "music")]
    sfx: Option<u8>,
    /// For .wav: the pattern that the song starts at, 0-63
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..64))]
    music: Option<u8>,
    /// For .gif: which animation, if there are several
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// For .png and .gif: how many times to enlarge it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=i64::from(art::Output::LARGEST_SCALE)))]
    scale: u8,
}

impl Arguments {
    fn form(&self) -> Result<Form, Failure> {
        let sound = self.sfx.map(Form::Sfx).or(self.music.map(Form::Music));
        let chosen = match (Form::of_name(&self.out.to_string_lossy()), sound) {
            (None, _) => Err(format!("end the name in {}", Form::ENDINGS)),
            (Some(form), _) if self.minify && !form.holds_code() => {
                Err("--minify is for a file that holds code".into())
            }
            (Some(form), _)
                if !self.with.is_empty() && !matches!(form, Form::Page | Form::Program) =>
            {
                Err("--with is for a name that ends in .html or .bin".into())
            }
            (Some(Form::Sfx(_)), sound) => {
                sound.ok_or("say which sound to export, with --sfx N or --music N, or put %d in the name for every sfx".into())
            }
            (Some(Form::AllSfx), Some(_)) => Err("%d stands for every sfx; leave it out to export one sound".into()),
            (_, Some(_)) => Err("--sfx and --music are for a name that ends in .wav".into()),
            (Some(Form::Art(art::Output::Animation(_), _)), _) => {
                Ok(Form::Art(art::Output::Animation(self.animation.clone()), self.scale))
            }
            (Some(Form::Art(output, _)), _) => Ok(Form::Art(output, self.scale)),
            (Some(form), _) => Ok(form),
        };
        chosen.map_err(|advice| {
            Failure::Usage(format!("cannot export to {}: {advice}", self.out.display()))
        })
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let form = arguments.form()?;
    let (path, project) = open_project(&arguments.cart, Home::find())?;
    let mut exporter = project.exporter();
    (exporter.minifies, exporter.with) = (arguments.minify, arguments.with);
    let exported = exporter.write(&form, &arguments.out).map_err(|error| match error {
        ExportError::File(error) => error.into(),
        error => Failure::at(&path, error),
    })?;
    exported.warnings.iter().for_each(|warning| warn(&arguments.out, warning));
    Ok(())
}
