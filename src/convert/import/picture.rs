//! PNG and Aseprite files: reading them, and choosing where their pixels go.

use asefile::{AnimationDirection, AsepriteFile};

use super::error::guarded;
use super::report::count;
use super::room::Room;
use super::tiles::Tiling;
use super::{Cause, Destination, Options, Plan, Target, blocks};
use crate::convert::rgba::{self, Fitter, Rgba};
use crate::edit::art::{Animation, Area, Grid, Layer, Palette};

const LONGEST_SIDE: usize = 8192;
pub(super) const MOST_PIXELS: usize = LONGEST_SIDE * LONGEST_SIDE;
pub(super) const TOO_MANY_PIXELS: Cause = Cause::TooLarge("8192x8192 pixels");

pub struct Frames {
    /// All of one size. Never empty.
    pictures: Vec<Rgba>,
    /// Frames past the most that a sheet could hold.
    unread: usize,
    tags: Vec<Tag>,
    enlargement: u16,
}

pub(super) struct Tag {
    pub name: Option<String>,
    pub frames: Vec<usize>,
    pub fps: u8,
}

pub(super) fn png(bytes: &[u8]) -> Result<Rgba, Cause> {
    let damaged = |error| Cause::damaged("PNG", error);
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) as usize > LONGEST_SIDE {
        return Err(TOO_MANY_PIXELS);
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or(TOO_MANY_PIXELS)?];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    if frame.color_type == png::ColorType::GrayscaleAlpha {
        samples = samples.chunks_exact(2).flat_map(|it| [it[0], it[0], it[0], it[1]]).collect();
    }
    Ok(rgba::from_bytes((frame.width as i32, frame.height as i32), &samples))
}

pub(super) fn aseprite(bytes: &[u8]) -> Result<Frames, Cause> {
    check_aseprite_sizes(bytes)?;
    guarded("Aseprite", || {
        let file = AsepriteFile::read(bytes).map_err(|error| Cause::damaged("Aseprite", error))?;
        let (size, all) = ((file.width() as i32, file.height() as i32), file.num_frames());
        let read = all.min(256).min((MOST_PIXELS / (file.width() * file.height())) as u32);
        let pictures = (0..read).map(|it| rgba::from_bytes(size, file.frame(it).image().as_raw()));
        let tag = |name: Option<&str>, frames: Vec<u32>| {
            let time: u32 = frames.iter().map(|&frame| file.frame(frame).duration()).sum();
            let fps = (frames.len() as f32 * 1000.0 / time.max(1) as f32).round();
            let frames = frames.into_iter().map(|frame| frame as usize).collect();
            Tag {
                name: name.map(String::from),
                frames,
                fps: (fps as u8).clamp(1, Animation::FASTEST),
            }
        };
        let tags = (0..file.num_tags().min(256)).map(|index| file.tag(index)).map(|it| {
            let forward = it.from_frame()..it.to_frame().min(all - 1) + 1;
            let back = (forward.start + 1..forward.end - 1).rev();
            let frames = match it.animation_direction() {
                AnimationDirection::Forward => forward.collect(),
                AnimationDirection::Reverse => forward.rev().collect(),
                AnimationDirection::PingPong => forward.chain(back).collect(),
            };
            tag(Some(it.name()), frames)
        });
        let mut tags: Vec<Tag> = tags.collect();
        if tags.is_empty() && read > 1 {
            tags.push(tag(None, (0..read).collect()));
        }
        Ok(Frames::new(pictures.collect(), (all - read) as usize, tags))
    })?
}

/// The library sets memory aside for whatever sizes a file states, so they are checked first.
fn check_aseprite_sizes(bytes: &[u8]) -> Result<(), Cause> {
    let cut_short = || Cause::damaged("Aseprite", "it ends too soon");
    let number = |at: usize, length: usize| {
        let field = bytes.get(at..at + length).ok_or_else(cut_short)?;
        Ok(field.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    };
    let (frames, width, height) = (number(6, 2)?, number(8, 2)?, number(10, 2)?);
    if number(4, 2)? != 0xa5e0 || frames.min(width).min(height) == 0 {
        return Err(Cause::damaged("Aseprite", "its header is not Aseprite's"));
    }
    let (mut at, mut pixels) = (128, 0usize);
    for _ in 0..frames {
        let chunks = Some(number(at + 12, 4)?).filter(|&it| it != 0).unwrap_or(number(at + 6, 2)?);
        at += 16;
        for _ in 0..chunks {
            let (length, body) = (number(at, 4)?, at + 6);
            bytes.get(body..at + length).ok_or_else(cut_short)?;
            pixels = pixels.saturating_add(match number(at + 4, 2)? {
                0x2005 if number(body + 7, 2)? != 1 => {
                    number(body + 16, 2)? * number(body + 18, 2)?
                }
                0x2008 => number(body, 4)? * 64,
                0x2018 => number(body, 2)?,
                0x2023 => number(body + 8, 4)?
                    .saturating_mul(number(body + 12, 2)? * number(body + 14, 2)?),
                _ => 0,
            });
            at += length;
        }
    }
    if width.max(height) > LONGEST_SIDE || pixels > MOST_PIXELS {
        Err(TOO_MANY_PIXELS)
    } else {
        Ok(())
    }
}

impl Frames {
    fn new(pictures: Vec<Rgba>, unread: usize, tags: Vec<Tag>) -> Frames {
        Frames { enlargement: rgba::enlargement(&pictures) as u16, pictures, unread, tags }
    }

    pub fn still(picture: Rgba) -> Frames {
        Frames::new(vec![picture], 0, Vec::new())
    }

    fn size_at(&self, scale: u16) -> (i32, i32) {
        let ((width, height), scale) = (self.pictures[0].size(), i32::from(scale.max(1)));
        ((width + scale - 1) / scale, (height + scale - 1) / scale)
    }

    /// The first frame as a paste takes it: at its own scale, and no larger than the sheet.
    pub fn fitted(&self, colours: &[u8]) -> Grid {
        self.fit(0, self.enlargement, Layer::Sheet.area(), &mut Fitter::new(colours, false))
    }

    fn fit(&self, frame: usize, scale: u16, most: Area, fitter: &mut Fitter) -> Grid {
        let kept = Area::new((0, 0), self.size_at(scale)).intersection(most);
        let picture = &self.pictures[frame];
        let covered = kept.times(scale.max(1).into()).intersection(picture.area());
        fitter.fit(&rgba::resized(&picture.crop(covered), kept.size()))
    }

    pub(super) fn plan(&self, destination: &Destination, mut options: Options) -> Plan {
        let scale = *options.scale.get_or_insert(self.enlargement);
        let (width, height) = self.size_at(scale);
        let is_map = options.at.is_some() || options.sprite.is_none() && width.max(height) > 128;
        let target =
            *options.target.get_or_insert(if is_map { Target::Map } else { Target::Sheet });
        let mut fitter = match target {
            Target::Label => Fitter::new(&Vec::from_iter(0..32), options.dither),
            _ => Fitter::new(&Palette::of(&destination.cart).0, options.dither),
        };
        let most =
            if target == Target::Map { Layer::Map.area().times(8) } else { Layer::Sheet.area() };
        let used = if target == Target::Sheet { self.pictures.len() } else { 1 };
        let frames: Vec<Grid> =
            (0..used).map(|it| self.fit(it, scale, most, &mut fitter)).collect();

        let mut room = Room::new(destination, options);
        let report = &mut room.report;
        if scale > 1 {
            report
                .placed
                .push(format!("Read at 1/{scale} of its size, as {width}x{height} pixels"));
        }
        if width > most.width || height > most.height {
            let (kept_width, kept_height) = frames[0].size();
            report.lost.push(format!(
                "Only the top left {kept_width}x{kept_height} of its {width}x{height} pixels fit"
            ));
        }
        if let left_out @ 1.. = self.pictures.len() + self.unread - used {
            report.lost.push(format!("{} after frame {used} left out", count(left_out, "frame")));
        }
        report.recoloured(fitter.changed_pixels);
        match target {
            Target::Sheet => blocks::place(room, &frames, &self.tags),
            Target::Map => Tiling::of_picture(&frames[0]).place(room).0,
            Target::Label => label(room, &frames[0]),
        }
    }
}

fn label(mut room: Room, picture: &Grid) -> Plan {
    let (old, new) = (Layer::Label.read(&room.cart), picture.crop(Layer::Label.area()));
    let is_ours = room.footprint.checksum == Some(super::room::checksum(old.cells()));
    if old.is_blank() || old == new || is_ours || room.options.overwrite {
        Layer::Label.write(&mut room.cart, &new);
        room.footprint.checksum = Some(super::room::checksum(new.cells()));
        room.report.placed.push("The picture becomes the label".into());
    } else {
        room.report.in_the_way("The picture is left out: the cart has a label already".into());
    }
    // The sprites of an earlier import of the same file are still wanted.
    std::mem::take(&mut room.earlier).into_iter().for_each(|slot| room.keep(slot));
    room.finish(Some((Layer::Label, Layer::Label.area())), true)
}
