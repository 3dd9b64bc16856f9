//! Puts a picture, or each frame of one, on the sheet in one piece.

use super::Plan;
use super::picture::Tag;
use super::report::{count, sprite_list};
use super::room::{Footprint, Room};
use crate::edit::art::{Animation, Area, Grid, Holder, Layer, Point, sprites};
use crate::edit::meta;

/// A sprite's worth of a frame.
struct Part {
    offset: Point,
    key: u32,
    art: Grid,
}

impl Part {
    fn sprite(&self, corner: Point) -> Option<u8> {
        let place = (corner.0 + self.offset.0, corner.1 + self.offset.1);
        sprites::SHEET.contains(place).then(|| sprites::number(place))
    }
}

#[derive(Default)]
struct Outcome {
    filled: Vec<u8>,
    in_use: usize,
    off_sheet: usize,
}

pub fn place(mut room: Room, frames: &[Grid], tags: &[Tag]) -> Plan {
    let size = ((frames[0].size().0 + 7) / 8, (frames[0].size().1 + 7) / 8);
    let is_still = frames.len() == 1;
    let was_a_map = room.footprint.cell.is_some();
    let goes_back =
        room.options.sprite.is_none() && !was_a_map && (is_still || room.footprint.size == size);
    if was_a_map {
        room.earlier.clear();
    }
    (room.footprint, room.options.at) = (Footprint { size, ..Footprint::default() }, None);
    let mut asked = room.options.sprite.map(sprites::place);
    let (mut outcome, mut corners) = (Outcome::default(), Vec::new());
    for (frame, picture) in (0..).zip(frames) {
        let parts = Area::new((0, 0), size).points().map(|offset| Part {
            offset,
            key: frame << 8 | u32::from(sprites::number(offset)),
            art: picture.crop(Area::new(offset, (1, 1)).times(8)),
        });
        let parts: Vec<Part> = parts.collect();
        let earlier = parts.iter().filter(|_| goes_back).find_map(|part| {
            let (x, y) = sprites::place(room.earlier_slot(part.key)?.sprite);
            Some((x - part.offset.0, y - part.offset.1))
        });
        let corner = asked.or(earlier).or_else(|| best_corner(&room, &parts, size, is_still));
        let corner = corner.filter(|&it| {
            is_still
                || sprites::SHEET.contains(it)
                    && sprites::SHEET.contains(Area::new(it, size).last())
        });
        if let Some(corner) = corner {
            let is_pinned = asked.is_some() || size.0 == 16;
            for part in &parts {
                let slot = room.earlier_slot(part.key).filter(|_| goes_back);
                let sprite = slot.map(|slot| slot.sprite).or(part.sprite(corner));
                put(&mut room, part, sprite, [is_still, is_pinned], &mut outcome);
            }
        }
        asked = asked
            .map(|(x, y)| if x + 2 * size.0 <= 16 { (x + size.0, y) } else { (0, y + size.1) });
        corners.push(corner);
    }
    describe(&mut room, &outcome, &corners, size);
    animate(&mut room, tags, &corners, size);
    let first = corners.iter().flatten().next().map(|&corner| Area::new(corner, size));
    let focus = first.map(|it| (Layer::Sheet, it.intersection(sprites::SHEET).times(8)));
    room.finish(focus, true)
}

fn has_room(room: &Room, part: &Part, sprite: u8) -> bool {
    let is_there = !part.art.is_blank() && *room.art(sprite) == part.art;
    let index = usize::from(sprite);
    !room.taken[index] && (room.free[index] || is_there || room.is_ours(sprite))
}

/// Where most of a picture fits, or the first place where all of a frame does.
fn best_corner(room: &Room, parts: &[Part], size: Point, is_still: bool) -> Option<Point> {
    let needed: Vec<&Part> = parts.iter().filter(|it| !is_still || !it.art.is_blank()).collect();
    let misfits = |&corner: &Point| {
        // A picture as wide as the sheet is a sheet, and has its own sprite 0.
        let fits =
            |part: &Part, sprite| sprite == 0 && size.0 == 16 || has_room(room, part, sprite);
        needed.iter().filter(|part| !part.sprite(corner).is_some_and(|it| fits(part, it))).count()
    };
    let corners = Area::new((0, 0), (17 - size.0, 17 - size.1)).points();
    let is_aligned = |&(x, y): &Point| x % size.0 == 0 && y % size.1 == 0;
    let best = corners.clone().filter(is_aligned).chain(corners).min_by_key(misfits)?;
    (is_still || misfits(&best) == 0).then_some(best)
}

fn put(
    room: &mut Room,
    part: &Part,
    sprite: Option<u8>,
    [is_still, is_pinned]: [bool; 2],
    outcome: &mut Outcome,
) {
    let is_blank = part.art.is_blank();
    let Some(sprite) = sprite else { return outcome.off_sheet += usize::from(!is_blank) };
    let (holder, old) = (room.holder(sprite), room.art(sprite));
    let is_allowed = match holder {
        Holder::Data => false,
        Holder::Map => room.options.overwrite && !is_blank && *old != part.art,
        _ => room.options.overwrite || has_room(room, part, sprite) || is_pinned && old.is_blank(),
    };
    if is_still && is_blank && old.is_blank() {
        return;
    }
    if is_allowed {
        room.fill(sprite, part.key, &part.art);
        outcome.filled.push(sprite);
    } else if *old != part.art {
        let edited = room.earlier_slot(part.key).filter(|slot| slot.sprite == sprite);
        outcome.in_use += usize::from(!is_blank || edited.is_some());
        edited.into_iter().for_each(|slot| room.keep(slot));
    }
}

fn describe(room: &mut Room, outcome: &Outcome, corners: &[Option<Point>], (width, height): Point) {
    let (report, placed) = (&mut room.report, corners.iter().flatten().count());
    match (&outcome.filled[..], corners.len()) {
        ([], _) => {}
        (filled, 1) => report.placed.push(format!("The picture goes to {}", sprite_list(filled))),
        (filled, _) => {
            let frames = count(placed, "frame");
            report
                .placed
                .push(format!("{frames} of {width}x{height} sprites to {}", sprite_list(filled)));
        }
    }
    if outcome.in_use > 0 {
        let sprites = count(outcome.in_use, "sprite");
        report.in_the_way(format!("{sprites} left out, because the sheet is in use there"));
    }
    if outcome.off_sheet > 0 {
        report.lost.push(format!(
            "{} past the edge of the sheet left out",
            count(outcome.off_sheet, "sprite")
        ));
    }
    if placed < corners.len() {
        let frames = count(corners.len() - placed, "frame");
        report.lost.push(format!(
            "{frames} left out: the sheet has no more room for {width}x{height} sprites"
        ));
    }
}

fn animate(room: &mut Room, tags: &[Tag], corners: &[Option<Point>], size: Point) {
    let mut animations = meta::all::<Animation>(&room.cart);
    let is_ours = |it: &Animation| {
        it.frames.iter().all(|&frame| room.earlier.iter().any(|slot| slot.sprite == frame))
    };
    let mut replaceable: Vec<usize> =
        (0..animations.len()).filter(|&it| is_ours(&animations[it])).collect();
    for tag in tags {
        let name = tag.name.clone().unwrap_or_else(|| room.destination.stem());
        let frames = tag.frames.iter().filter_map(|&frame| corners.get(frame).copied().flatten());
        let frames: Vec<u8> = frames.map(sprites::number).collect();
        if frames.is_empty() {
            room.report.lost.push(format!("Animation \"{name}\" left out, with its frames"));
            continue;
        }
        let (length, fps) = (count(frames.len(), "frame"), tag.fps);
        room.report.placed.push(format!("Animation \"{name}\": {length} at {fps} fps"));
        let old = replaceable.iter().position(|&it| animations[it].name == name);
        let animation = Animation { name, fps, size, frames };
        match old {
            Some(old) => animations[replaceable.remove(old)] = animation,
            None => animations.push(animation),
        }
    }
    meta::set(&mut room.cart, &animations);
}
