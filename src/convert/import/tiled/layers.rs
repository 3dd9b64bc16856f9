//! Lays a Tiled map's visible layers over each other, cell by cell.

use std::collections::HashMap;
use std::path::PathBuf;

use tiled::{LayerTileData, LayerType, Map, ObjectShape, Properties, PropertyValue, TileLayer};

use super::damaged;
use crate::convert::import::level::{Image, Stack};
use crate::convert::import::objects::{Object, Value};
use crate::convert::import::picture::{self, MOST_PIXELS, TOO_MANY_PIXELS};
use crate::convert::import::report::count;
use crate::convert::import::room::checksum;
use crate::convert::import::{Cause, Files, ImportError, Level};
use crate::convert::rgba::Rgba;
use crate::convert::tmx::PALETTE_PROPERTY;
use crate::edit::art::{Area, Grid, Layer, Palette, Point};
use crate::edit::meta::Entry;

const LARGEST_TILE: u32 = 256;
const MOST_STACKS: usize = 1_000_000;
/// Offsets and chunk positions are held to this, which is far off any map, so that sums fit.
const FAR: i32 = 1 << 20;

/// A layer, with what the groups around it add.
#[derive(Clone, Copy)]
struct Placed<'map> {
    layer: tiled::Layer<'map>,
    offset: [f32; 2],
    opacity: f32,
    is_visible: bool,
}

fn gather<'map>(layer: tiled::Layer<'map>, group: Option<Placed>, all: &mut Vec<Placed<'map>>) {
    let ([x, y], opacity, is_visible) =
        group.map_or(([0.0; 2], 1.0, true), |it| (it.offset, it.opacity, it.is_visible));
    let offset = [x + layer.offset_x, y + layer.offset_y];
    let placed = Placed {
        layer,
        offset,
        opacity: opacity * layer.opacity,
        is_visible: is_visible && layer.visible,
    };
    match layer.layer_type() {
        LayerType::Group(group) => group.layers().for_each(|it| gather(it, Some(placed), all)),
        _ => all.push(placed),
    }
}

/// A layer's tiles, row by row.
fn tiles(layer: tiled::Layer) -> Vec<(Point, LayerTileData)> {
    match layer.as_tile_layer() {
        Some(TileLayer::Finite(layer)) => {
            let cells = Area::new((0, 0), (layer.width() as i32, layer.height() as i32)).points();
            cells.filter_map(|(x, y)| Some(((x, y), *layer.get_tile_data(x, y)?))).collect()
        }
        Some(TileLayer::Infinite(layer)) => {
            let chunks = layer.chunk_data().flat_map(|((left, top), chunk)| {
                let [left, top] = [left, top].map(|it| (it * 16).clamp(-FAR, FAR));
                let cells = Area::new((0, 0), (16, 16)).points();
                cells.filter_map(move |(x, y)| {
                    Some(((left + x, top + y), *chunk.get_tile_data(x, y)?))
                })
            });
            let mut tiles: Vec<_> = chunks.collect();
            tiles.sort_by_key(|&((x, y), _)| (y, x));
            tiles
        }
        None => Vec::new(),
    }
}

struct Builder<'a> {
    map: &'a Map,
    files: Files<'a>,
    level: Level,
    pictures: HashMap<PathBuf, Rgba>,
    pixels: usize,
    images: HashMap<(usize, u32, [bool; 3]), Option<usize>>,
    stacks: HashMap<Stack, usize>,
}

pub fn flatten(map: &Map, files: Files) -> Result<Level, ImportError> {
    if map.tile_width.min(map.tile_height) == 0 {
        return Err(damaged("its tiles have no size").of(&map.source));
    } else if map.tile_width.max(map.tile_height) > LARGEST_TILE {
        return Err(Cause::TooLarge("256x256 pixels a tile").of(&map.source));
    }
    let mut layers = Vec::new();
    map.layers().for_each(|layer| gather(layer, None, &mut layers));
    let shown = layers.iter().filter(|it| it.is_visible && map.infinite());
    let origin = Area::around(shown.flat_map(|it| tiles(it.layer)).map(|it| it.0))
        .unwrap_or_default()
        .corner();
    let (width, height) = (map.tile_width as i32, map.tile_height as i32);
    let level = Level {
        tile_size: (width, height),
        cells: Grid::new(Layer::Map.area().size()),
        ..Level::default()
    };
    let mut builder = Builder {
        map,
        files,
        level,
        pictures: HashMap::new(),
        pixels: 0,
        images: HashMap::new(),
        stacks: HashMap::new(),
    };
    builder.take_exported_sheet()?;

    let (mut beyond, mut unknown) = (std::collections::HashSet::new(), 0);
    for placed in layers {
        let (name, opacity) = (&placed.layer.name, (placed.opacity * 255.0).round() as u8);
        let [left, top] = placed.offset.map(|it| (it.round() as i32).clamp(-FAR, FAR));
        let (left, top) = (left - origin.0 * width, top - origin.1 * height);
        match placed.layer.layer_type() {
            LayerType::Objects(layer) => {
                builder
                    .level
                    .objects
                    .extend(layer.objects().map(|it| object(&it, [left as f32, top as f32])));
            }
            _ if !placed.is_visible => {
                builder.level.lost.push(format!("Hidden layer \"{name}\" left out"))
            }
            LayerType::Image(layer) => {
                if let Some(source) = &layer.image {
                    let pixels = builder.cut(source, None)?;
                    let image = builder.add(Image {
                        pixels,
                        properties: [].into(),
                        key: checksum(name.as_bytes()),
                        home: None,
                    });
                    builder.lay(image, (left, top), opacity)?;
                }
            }
            _ => {}
        }
        if placed.layer.tint_color.is_some() {
            builder.level.lost.push(format!("The tint of layer \"{name}\" left out"));
        }
        for ((x, y), tile) in tiles(placed.layer).into_iter().filter(|_| placed.is_visible) {
            if !Layer::Map.area().contains((x - origin.0, y - origin.1)) {
                beyond.insert((x, y));
                continue;
            }
            let flips = [tile.flip_d, tile.flip_h, tile.flip_v];
            let Some(image) = builder.image(tile.tileset_index(), tile.id(), flips)? else {
                unknown += 1;
                continue;
            };
            // A tile stands on the bottom left corner of its cell.
            let (set, tall) = (
                &map.tilesets()[tile.tileset_index()],
                builder.level.images[image].pixels.size().1,
            );
            let [dx, dy] = [set.offset_x, set.offset_y].map(|it| it.clamp(-FAR, FAR));
            builder.lay(
                image,
                (left + x * width + dx, top + (y + 1) * height - tall + dy),
                opacity,
            )?;
        }
    }
    let mut level = builder.level;
    for (cells, why) in
        [(beyond.len(), "outside the first 128x64"), (unknown, "with a tile that no tileset has")]
    {
        level.lost.extend((cells > 0).then(|| format!("{} {why} left out", count(cells, "cell"))));
    }
    let used =
        Area::around(level.cells.area().points().filter(|&at| level.cells.get(at).is_some()));
    // A map that we exported speaks for its empty cells too, but for none beyond its own size.
    let extent = if level.palette.is_some() && !map.infinite() {
        Area::new((0, 0), (map.width.min(128) as i32, map.height.min(64) as i32))
    } else {
        used.map_or(Area::default(), |it| Area::between((0, 0), it.last()))
    };
    level.cells = level.cells.crop(extent);
    Ok(level)
}

impl Builder<'_> {
    /// A tileset that Cartwright exported comes back whole, used on the map or not.
    fn take_exported_sheet(&mut self) -> Result<(), ImportError> {
        for (index, set) in self
            .map
            .tilesets()
            .iter()
            .enumerate()
            .filter(|it| (it.1.tile_width, it.1.tile_height) == (8, 8))
        {
            if let Some(PropertyValue::StringValue(colours)) = set.properties.get(PALETTE_PROPERTY)
            {
                self.level.palette =
                    Palette::from_words(&Vec::from_iter(colours.split(' ').map(String::from)));
                for sprite in 0..=255 {
                    if let Some(image) = self.image(index, sprite.into(), [false; 3])? {
                        self.level.images[image].home = Some(sprite);
                    }
                }
                break;
            }
        }
        Ok(())
    }

    /// Part or all of a picture file, with its colour key made clear.
    fn cut(&mut self, source: &tiled::Image, part: Option<Area>) -> Result<Rgba, ImportError> {
        let path = &source.source;
        if !self.pictures.contains_key(path) {
            let picture =
                (self.files)(path).and_then(|it| picture::png(&it)).map_err(|it| it.of(path))?;
            self.pixels += picture.cells().len();
            self.pictures.insert(path.clone(), picture);
        }
        let picture = &self.pictures[path];
        let part = part.unwrap_or(picture.area());
        self.pixels += part.width as usize * part.height as usize;
        if self.pixels > 2 * MOST_PIXELS {
            return Err(TOO_MANY_PIXELS.of(&self.map.source));
        }
        let key = source.transparent_colour.map(|it| [it.red, it.green, it.blue]);
        Ok(picture
            .crop(part)
            .map(|it| if key == Some([it[0], it[1], it[2]]) { [0; 4] } else { it }))
    }

    fn add(&mut self, image: Image) -> usize {
        self.level.images.push(image);
        self.level.images.len() - 1
    }

    fn image(
        &mut self,
        set_index: usize,
        id: u32,
        flips: [bool; 3],
    ) -> Result<Option<usize>, ImportError> {
        if let Some(&known) = self.images.get(&(set_index, id, flips)) {
            return Ok(known);
        }
        let set = &self.map.tilesets()[set_index];
        let Some(tile) = set.get_tile(id) else { return Ok(None) };
        let held = |numbers: [i64; 4]| {
            let [x, y, width, height] = numbers.map(|it| it.clamp(0, FAR.into()) as i32);
            Area::new((x, y), (width, height))
        };
        let mut pixels = match (&tile.image, &set.image) {
            (Some(own), _) => {
                let part = tile
                    .image_rect
                    .map(|it| held([it.x, it.y, it.width, it.height].map(i64::from)));
                self.cut(own, part.filter(|part| !part.is_empty()))?
            }
            (None, Some(sheet)) => {
                let numbers = [
                    id,
                    set.columns.max(1),
                    set.tile_width,
                    set.tile_height,
                    set.margin,
                    set.spacing,
                ];
                let [id, columns, width, height, margin, gap] = numbers.map(i64::from);
                let corner = [id % columns * (width + gap), id / columns * (height + gap)];
                self.cut(
                    sheet,
                    Some(held([margin + corner[0], margin + corner[1], width, height])),
                )?
            }
            (None, None) => return Ok(None),
        };
        let turns = [Rgba::transposed, Rgba::flipped_across, Rgba::flipped_down];
        turns.iter().zip(flips).filter(|it| it.1).for_each(|(turn, _)| pixels = turn(&pixels));
        let truths = tile.properties.iter().filter(|it| *it.1 == PropertyValue::BoolValue(true));
        let names = truths.map(|it| it.0).chain([&tile.user_type]).filter(|name| !name.is_empty());
        let key = checksum(format!("{} {id} {flips:?}", set.name).as_bytes());
        let image =
            self.add(Image { pixels, properties: names.cloned().collect(), key, home: None });
        self.images.insert((set_index, id, flips), Some(image));
        Ok(Some(image))
    }

    /// Puts an image on top of every cell that it touches.
    fn lay(&mut self, image: usize, corner: Point, opacity: u8) -> Result<(), ImportError> {
        let (level, (width, height)) =
            (&mut self.level, (self.map.tile_width as i32, self.map.tile_height as i32));
        let covered = Area::new(corner, level.images[image].pixels.size());
        let cell = |(x, y): Point| (x.div_euclid(width), y.div_euclid(height));
        for (x, y) in Area::between(cell(corner), cell(covered.last()))
            .intersection(level.cells.area())
            .points()
        {
            let offset = (x * width - corner.0, y * height - corner.1);
            let stack = Stack { below: level.cells.get((x, y)), image, offset, opacity };
            let top = *self.stacks.entry(stack).or_insert_with(|| {
                level.stacks.push(stack);
                level.stacks.len() - 1
            });
            level.cells.set((x, y), Some(top));
        }
        match level.stacks.len() {
            ..=MOST_STACKS => Ok(()),
            _ => Err(Cause::TooLarge("a million overlapping tiles").of(&self.map.source)),
        }
    }
}

fn object(object: &tiled::Object, [left, top]: [f32; 2]) -> Object {
    use ObjectShape::*;
    let (size, points) = match object.shape {
        Rect { width, height }
        | Ellipse { width, height }
        | Capsule { width, height }
        | Text { width, height, .. } => {
            (Some([width, height]).filter(|&size| size != [0.0; 2]), Vec::new())
        }
        Polyline { ref points } | Polygon { ref points } => {
            (None, points.iter().map(|&it| it.into()).collect())
        }
        _ => (None, Vec::new()),
    };
    // A tile object is placed by its bottom, and has its tile's class and properties unless it sets its own.
    let tile = object.get_tile().and_then(|it| it.get_tile());
    let rise = object.tile_data().and(size).map_or(0.0, |size| size[1]);
    let mut properties = tile.as_ref().map(|tile| tile.properties.clone()).unwrap_or_default();
    properties.extend(object.properties.clone());
    let inherited = tile.filter(|_| object.user_type.is_empty()).map(|tile| tile.user_type.clone());
    Object {
        name: object.name.clone(),
        class: inherited.unwrap_or_else(|| object.user_type.clone()),
        at: [left + object.x, top + object.y - rise],
        size,
        points,
        properties: fields(&properties),
    }
}

fn fields(properties: &Properties) -> Vec<(String, Value)> {
    let mut fields: Vec<_> =
        properties.iter().map(|(name, it)| (name.clone(), value(it))).collect();
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    fields
}

fn value(property: &PropertyValue) -> Value {
    use PropertyValue::*;
    match property {
        BoolValue(truth) => Value::Truth(*truth),
        FloatValue(number) => Value::Number(*number),
        IntValue(number) => Value::Number(*number as f32),
        ObjectValue(id) => Value::Number(*id as f32),
        ColorValue(it) => {
            Value::Text(format!("#{:02x}{:02x}{:02x}{:02x}", it.alpha, it.red, it.green, it.blue))
        }
        StringValue(text) | FileValue(text) => Value::Text(text.clone()),
        ListValue(items) => Value::List(items.iter().map(value).collect()),
        ClassValue { properties, .. } => Value::Table(fields(properties)),
    }
}
