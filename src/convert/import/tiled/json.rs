//! Tiled's JSON as the XML that says the same. Plain fields have the same names in both.

use serde_json::Value;

use super::{Cause, Element, damaged};

pub fn element(text: &str) -> Result<Element, Cause> {
    let root: Value = serde_json::from_str(text).map_err(damaged)?;
    let name = match () {
        () if root["layers"].is_array() => "map",
        () if root["object"].is_object() => "template",
        () if root["tilewidth"].is_number() => "tileset",
        () => return Err(damaged("it is JSON, but not a map or a tileset")),
    };
    let element = convert(name, &root);
    element.depth()?;
    Ok(element)
}

fn plain(value: &Value) -> Option<String> {
    match value {
        Value::Bool(truth) => Some(u8::from(*truth).to_string()),
        Value::Number(number) => Some(number.to_string()),
        Value::String(text) => Some(text.clone()),
        _ => None,
    }
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// An element with some of `value`'s fields, each under its XML name.
fn picked(name: &str, value: &Value, fields: &[(&str, &str)]) -> Element {
    let attribute = |&(to, from): &(&str, &str)| Some((to.to_owned(), plain(&value[from])?));
    Element { attributes: fields.iter().filter_map(attribute).collect(), ..Element::new(name) }
}

fn convert(name: &str, value: &Value) -> Element {
    let mut element = Element::new(name);
    for (field, it) in value.as_object().into_iter().flatten() {
        let is_own = matches!(name, "tile" | "object") || field != "type";
        if is_own && field != "data" && field.bytes().all(|byte| byte.is_ascii_lowercase()) {
            element.attributes.extend(plain(it).map(|text| (field.clone(), text)));
        }
    }
    element.attributes.retain(|name, text| !text.is_empty() || name == "name");
    let children = &mut element.children;
    children.extend(value["properties"].is_array().then(|| {
        Element {
            children: items(&value["properties"])
                .map(|it| property(&it["name"], &it["type"], &it["value"]))
                .collect(),
            ..Element::new("properties")
        }
    }));
    if value["image"].as_str().is_some_and(|it| !it.is_empty()) {
        let mut image =
            picked("image", value, &[("source", "image"), ("trans", "transparentcolor")]);
        for (side, field) in [("width", "imagewidth"), ("height", "imageheight")] {
            image.attributes.insert(side.into(), plain(&value[field]).unwrap_or("0".into()));
        }
        children.push(image);
    }
    for field in ["tileoffset", "tileset", "object"].into_iter().filter(|&it| value[it].is_object())
    {
        children.push(convert(field, &value[field]));
    }
    for (field, child) in [("tilesets", "tileset"), ("tiles", "tile"), ("objects", "object")] {
        children.extend(items(&value[field]).map(|it| convert(child, it)));
    }
    children.extend(items(&value["layers"]).map(|layer| match layer["type"].as_str() {
        Some(kind @ ("objectgroup" | "imagelayer" | "group")) => convert(kind, layer),
        _ => convert("layer", layer),
    }));
    children
        .extend(["point", "ellipse"].into_iter().filter(|&it| value[it] == true).map(Element::new));
    for shape in ["polygon", "polyline"].into_iter().filter(|&it| value[it].is_array()) {
        let points =
            Vec::from_iter(items(&value[shape]).map(|it| format!("{},{}", it["x"], it["y"])));
        children.push(Element {
            attributes: [("points".into(), points.join(" "))].into(),
            ..Element::new(shape)
        });
    }
    if name == "layer" {
        let mut data =
            picked("data", value, &[("encoding", "encoding"), ("compression", "compression")]);
        data.attributes.entry("encoding".into()).or_insert("csv".into());
        data.text = cells(&value["data"]);
        let chunk = |it: &Value| Element { text: cells(&it["data"]), ..convert("chunk", it) };
        data.children = items(&value["chunks"]).map(chunk).collect();
        children.push(data);
    }
    element
}

fn cells(data: &Value) -> String {
    plain(data).unwrap_or_else(|| Vec::from_iter(items(data).map(Value::to_string)).join(","))
}

/// A class's members come with no types, so their values decide.
fn property(name: &Value, kind: &Value, value: &Value) -> Element {
    let (kind, members) = match value {
        Value::Bool(_) => ("bool", Vec::new()),
        Value::Number(_) => (kind.as_str().unwrap_or("float"), Vec::new()),
        Value::Object(members) => {
            let member =
                |(name, it): (&String, _)| property(&name.as_str().into(), &Value::Null, it);
            (
                "class",
                vec![Element {
                    children: members.iter().map(member).collect(),
                    ..Element::new("properties")
                }],
            )
        }
        _ => ("string", Vec::new()),
    };
    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
    let attributes =
        [("name", plain(name).unwrap_or_default()), ("type", kind.into()), ("value", text)];
    let attributes = attributes.map(|(name, text)| (name.to_owned(), text)).into();
    Element { attributes, children: members, ..Element::new("property") }
}
