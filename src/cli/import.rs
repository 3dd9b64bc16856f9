//! `cartwright import`.

use std::path::PathBuf;

use super::import_song::SongArguments;
use super::{Failure, show, warn};
use crate::cart::{Cart, Format};
use crate::convert::import::{self, LargeTiles, Options, Source, Target};
use crate::edit::art::{Layer, Point};
use crate::edit::{Edit, Step};
use crate::project::files::{self, FileError};
use crate::project::{Home, OnConflict, Project, art, file_name};

#[derive(clap::Args)]
pub struct Arguments {
    /// The cart to change, or to make
    cart: PathBuf,
    /// A .png, .aseprite, .tmx, .tmj or .mid file
    file: PathBuf,
    /// Where a picture goes [default: the sheet, or the map if it is larger than that]
    #[arg(long, value_name = "WHERE")]
    to: Option<Target>,
    /// The map cell for the top left corner [default: a free area]
    #[arg(long, value_name = "X,Y", value_parser = cell)]
    at: Option<Point>,
    /// The sprite for a picture's top left corner [default: a free block]
    #[arg(long, value_name = "N", conflicts_with = "at")]
    sprite: Option<u8>,
    /// Shrink a picture this many times [default: as many as it was enlarged]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    scale: Option<u16>,
    /// Mix colours that the palette lacks
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    dither: Option<bool>,
    /// What to do with tiles larger than 8x8 [default: split if that fits]
    #[arg(long, value_name = "HOW")]
    tiles: Option<LargeTiles>,
    /// Give a tile property or class a flag, 0-7, or `none`
    #[arg(long, value_name = "NAME=N", value_parser = flag)]
    flag: Vec<(String, Option<u8>)>,
    /// Write no Lua table of a map's objects
    #[arg(long)]
    no_objects: bool,
    /// Have the IDE import the file again whenever it is saved
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    link: Option<bool>,
    /// Replace sprites, cells or a label that are in use
    #[arg(long)]
    overwrite: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    song: SongArguments,
}

fn cell(text: &str) -> Result<Point, &'static str> {
    let pair =
        text.split_once(',').and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    pair.filter(|&cell| Layer::Map.area().contains(cell)).ok_or("give a cell from 0,0 to 127,63")
}

fn flag(text: &str) -> Result<(String, Option<u8>), &'static str> {
    match text.rsplit_once('=').map(|(name, flag)| (name.to_owned(), flag, flag.parse())) {
        Some((name, "none", _)) => Ok((name, None)),
        Some((name, _, Ok(flag @ 0..8))) => Ok((name, Some(flag))),
        _ => Err("give a property's name, then =, then 0-7 or none"),
    }
}

impl Arguments {
    /// The options given, over those of the last import of the same file.
    fn options(&self, mut earlier: Options) -> Options {
        let implied = self.sprite.map(|_| Target::Sheet).or(self.at.map(|_| Target::Map));
        earlier
            .flags
            .retain(|old, _| self.flag.iter().all(|(new, _)| !new.eq_ignore_ascii_case(old)));
        earlier.flags.extend(self.flag.iter().cloned());
        Options {
            target: self.to.or(implied).or(earlier.target),
            at: self.at.or(earlier.at),
            sprite: self.sprite,
            scale: self.scale.or(earlier.scale),
            dither: self.dither.unwrap_or(earlier.dither),
            tiles: self.tiles.or(earlier.tiles),
            skip_objects: self.no_objects,
            link: self.link.unwrap_or(earlier.link),
            overwrite: self.overwrite,
            ..earlier
        }
    }

    fn check(&self, source: &Source) -> Result<(), Failure> {
        let properties = match source {
            Source::Level(_)
                if self.to.is_some_and(|it| it != Target::Map)
                    || self.sprite.is_some()
                    || self.scale.is_some() =>
            {
                return Err(Failure::Usage(
                    "--to, --sprite and --scale are for pictures; place a map with --at".into(),
                ));
            }
            Source::Level(level) => Vec::from_iter(level.properties()),
            _ => Vec::new(),
        };
        let is_known = |name: &str| properties.iter().any(|it| it.eq_ignore_ascii_case(name));
        match self.flag.iter().find(|(name, _)| !is_known(name)) {
            Some((name, _)) => {
                let known =
                    if properties.is_empty() { "none".into() } else { properties.join(", ") };
                Err(Failure::at(
                    &self.file,
                    format!("no tile in use has \"{name}\"; they have {known}"),
                ))
            }
            None => Ok(()),
        }
    }
}

pub fn run(arguments: Arguments, home: Home) -> Result<(), Failure> {
    let (name, file) = (&arguments.cart, &arguments.file);
    let source = art::read_import(file).map_err(|error| Failure::Input(error.to_string()))?;
    arguments.check(&source)?;
    let (path, mut project) = match files::find_cart(name) {
        Err(FileError::NotFound { .. }) => {
            let has_ending = Format::of_name(&file_name(name)).is_some();
            let path = if has_ending { name.clone() } else { name.with_added_extension("p8") };
            (path, Project::untitled(Cart::default(), "", home))
        }
        found => {
            let path = found?;
            let (mut project, warnings) = Project::open(&path, home)?;
            warnings.iter().for_each(|warning| warn(&path, warning));
            project.load_includes();
            (path, project)
        }
    };
    let destination = project.destination(Some(&path), file);
    let mut options = arguments.options(destination.options());
    if let Source::Song(song) = &source {
        options.song = arguments.song.options(song)?;
    }
    let plan = import::plan(&source, &destination, &options);
    let song = plan.song.transpose().map_err(|refusal| Failure::at(file, refusal))?;
    let edit = Edit::new("Import", project.workspace.cart_patches(&plan.cart));
    project.workspace.apply(edit, Step::Whole).map_err(|error| Failure::at(&path, error))?;
    let saved = match project.path() {
        Some(_) => project.save(OnConflict::Leave),
        None => project.save_as(&path, OnConflict::Leave),
    };
    let saved = saved.map_err(|error| Failure::at(&path, error))?;
    saved.backup_error.into_iter().for_each(|error| warn(&path, error));

    let report = plan.report;
    if arguments.json {
        let mut json = serde_json::json!(report);
        song.inspect(|song| json["song"] = serde_json::json!(song));
        return show(&format!("{json:#}"));
    }
    let mut lines = vec![format!("{} into {}", file.display(), path.display())];
    lines.extend(report.placed.iter().map(|line| format!("  {line}")));
    lines.extend(report.lost.iter().map(|line| format!("  lost: {line}")));
    lines.extend(
        report.needs_overwrite.then(|| "Add --overwrite to replace what is in use.".into()),
    );
    show(&lines.join("\n"))
}
