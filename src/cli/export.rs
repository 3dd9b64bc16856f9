//! `cartwright export`.

use super::{Failure, open_cart, warn};
use crate::cart::layout::COMPRESSED_LIMIT;
use crate::cart::{self, Format, Opened};
use crate::convert::{art, wav};
use crate::lang;
use crate::project::art::write_export;
use crate::project::export::{ExportError, check_target, release, whole_source};
use crate::project::files::{self, resolve_include};
use crate::project::{Home, file_name};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .p8, .p8.png, .p8.rom or .lua file
    cart: PathBuf,
    /// The file to write: .p8, .p8.png, .p8.rom, .lua, .png, .map.png, .label.png, .gif, .tmx or .wav
    out: PathBuf,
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

enum Output {
    Cart(Format),
    Code,
    Art(art::Output),
    Sfx(u8),
    Music(u8),
}

impl Arguments {
    fn output(&self) -> Result<Output, Failure> {
        let name = self.out.to_string_lossy().to_ascii_lowercase();
        let sound = self.sfx.map(Output::Sfx).or(self.music.map(Output::Music));
        let chosen = match (name.ends_with(".wav"), sound) {
            (true, sound) => sound.ok_or("say which sound to export, with --sfx N or --music N"),
            (false, Some(_)) => Err("--sfx and --music are for a name that ends in .wav"),
            _ if name.ends_with(".lua") => Ok(Output::Code),
            _ if name.ends_with(".gif") => {
                Ok(Output::Art(art::Output::Animation(self.animation.clone())))
            }
            _ => Format::of_name(&name)
                .map(Output::Cart)
                .or(art::Output::of_name(&name).map(Output::Art))
                .ok_or("end the name in .p8, .p8.png, .p8.rom, .lua, .png, .gif, .tmx or .wav"),
        };
        chosen.map_err(|advice| {
            Failure::Usage(format!("cannot export to {}: {advice}", self.out.display()))
        })
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (output, out) = (arguments.output()?, &arguments.out);
    let (path, opened) = open_cart(&arguments.cart)?;
    let (cart, refused) = (&opened.cart, |error: ExportError| Failure::at(&path, error));
    check_target(&path, cart, out).map_err(refused)?;
    let sound = |samples: &[i16]| wav::encode(samples).map_err(|error| Failure::at(out, error));
    let bytes = match output {
        Output::Cart(Format::Text) => text_cart(&path, &opened, out).map_err(refused)?,
        Output::Cart(format) => binary_cart(&path, &opened, format).map_err(refused)?,
        Output::Code => {
            cart::text_to_bytes(whole_source(&path, cart).map_err(refused)?.text(), b"")
        }
        Output::Art(ref output) => {
            let made = output.files(cart, &file_name(out), arguments.scale);
            let made = made.map_err(|error| Failure::at(&path, error))?;
            return Ok(write_export(files::folder_of(out), &made, &Home::find())?);
        }
        Output::Sfx(number) => sound(&wav::sfx_samples(&cart.rom, number))?,
        Output::Music(pattern) => match &wav::music_samples(&cart.rom, pattern)[..] {
            [] => {
                return Err(Failure::at(
                    &path,
                    format!("pattern {pattern} is empty; start at one that plays"),
                ));
            }
            samples => sound(samples)?,
        },
    };
    // What is overwritten may be somebody's only copy of their code.
    if let Output::Cart(_) | Output::Code = output
        && let Ok(old) = files::read_bytes(out)
        && old != bytes
    {
        Home::find().back_up(std::path::absolute(out).as_deref().unwrap_or(out), &old)?;
    }
    Ok(files::write_atomic(out, &bytes)?)
}

/// A `.p8` keeps its `#include` lines, which may lead elsewhere from its new folder.
fn text_cart(path: &Path, opened: &Opened, out: &Path) -> Result<Vec<u8>, ExportError> {
    for name in lang::included_names(&opened.cart.code) {
        if resolve_include(out, &name).is_err() && resolve_include(path, &name).is_ok() {
            warn(
                out,
                format_args!("it includes \"{name}\", which is not in its folder; copy that too"),
            );
        }
    }
    Ok(cart::write(&opened.cart, Format::Text, &opened.original)?)
}

fn binary_cart(path: &Path, opened: &Opened, format: Format) -> Result<Vec<u8>, ExportError> {
    let source = whole_source(path, &opened.cart)?;
    let bytes = release(&opened.cart, &source, format, &opened.original)?;
    // Shorter code fits even uncompressed.
    if source.chars() > COMPRESSED_LIMIT
        && let Some(size) =
            cart::compressed_size(source.bytes()).filter(|&size| size > COMPRESSED_LIMIT)
    {
        warn(
            path,
            format_args!(
                "PICO-8 compresses this code to {size} bytes, over its {COMPRESSED_LIMIT}; the export \
             is packed tighter and will load there, but PICO-8 cannot save it as {format} again"
            ),
        );
    }
    Ok(bytes)
}
