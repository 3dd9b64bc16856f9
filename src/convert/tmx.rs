//! The map as a Tiled file, with the sheet as its tileset.

use std::fmt::Write;

use crate::cart::{Cart, palette};
use crate::edit::art::{Layer, Palette, Shared, sprites};
use crate::edit::meta::Entry;

/// The tileset property that says that each tile's id is its sprite's number. It holds the colours.
pub(super) const PALETTE_PROPERTY: &str = "pico8_palette";

pub(super) fn write(cart: &Cart, picture_name: &str) -> String {
    let mut flagged = String::new();
    for (sprite, flags) in (0..=255).map(|it| (it, sprites::flags(cart, it))).filter(|it| it.1 != 0)
    {
        _ = write!(flagged, "  <tile id=\"{sprite}\"><properties>");
        for flag in (0..8).filter(|flag| flags >> flag & 1 != 0) {
            _ = write!(flagged, r#"<property name="flag{flag}" type="bool" value="true"/>"#);
        }
        flagged += "</properties></tile>\n";
    }
    let map = Shared::of(cart).own_part(Layer::Map, cart);
    let id = |&tile: &u8| if tile == 0 { "0".into() } else { (u16::from(tile) + 1).to_string() };
    let rows = map.cells().chunks(128).map(|row| Vec::from_iter(row.iter().map(id)).join(","));
    let cells = Vec::from_iter(rows).join(",\n");
    let (colours, source) = (Palette::of(cart), quick_xml::escape::escape(picture_name));
    let ([red, green, blue], colours) = (palette::rgb(colours.0[0]), colours.words().join(" "));
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="128" height="64" tilewidth="8" tileheight="8" infinite="0" nextlayerid="2" nextobjectid="1">
 <tileset firstgid="1" name="sprites" tilewidth="8" tileheight="8" tilecount="256" columns="16">
  <properties><property name="{PALETTE_PROPERTY}" value="{colours}"/></properties>
  <image source="{source}" trans="{red:02x}{green:02x}{blue:02x}" width="128" height="128"/>
{flagged} </tileset>
 <layer id="1" name="map" width="128" height="64">
  <data encoding="csv">
{cells}
</data>
 </layer>
</map>
"#
    )
}
