//! A level's objects as a Lua table, which the next import of the level replaces.

use std::fmt::Write;

use super::Plan;
use super::report::count;
use crate::cart::{p8scii, tabs};
use crate::lang::token::Kind;

const MOST_TABS: usize = 16;
/// More could never fit in a cart's tokens.
const MOST_OBJECTS: usize = 1000;

pub enum Value {
    Truth(bool),
    Number(f32),
    Text(String),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
}

pub struct Object {
    pub name: String,
    pub class: String,
    /// The top left, in the level's own pixels.
    pub at: [f32; 2],
    pub size: Option<[f32; 2]>,
    /// Of a polygon or a path, from `at`.
    pub points: Vec<[f32; 2]>,
    pub properties: Vec<(String, Value)>,
}

#[derive(Default)]
struct Lua {
    text: String,
    clamped: usize,
}

impl Lua {
    fn value(&mut self, value: &Value) {
        match value {
            Value::Truth(truth) => _ = write!(self.text, "{truth}"),
            Value::Number(number) => {
                let held = if number.is_nan() { 0.0 } else { number.clamp(-32767.0, 32767.0) };
                self.clamped += usize::from(held != *number);
                self.text += format!("{held:.4}").trim_end_matches('0').trim_end_matches('.');
            }
            Value::Text(text) => self.string(text),
            Value::List(items) => self.braced(items, Lua::value),
            Value::Table(fields) => {
                self.braced(fields, |lua, (name, value)| lua.field(name, value))
            }
        }
    }

    fn braced<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Lua, T),
    ) {
        self.text.push('{');
        for (index, item) in items.into_iter().enumerate() {
            self.text.extend((index > 0).then_some(','));
            write(self, item);
        }
        self.text.push('}');
    }

    fn field(&mut self, name: &str, value: &Value) {
        if identifier(name) == name && Kind::of_word(name.as_bytes()) == Kind::Name {
            self.text += name;
        } else {
            self.text.push('[');
            self.string(name);
            self.text.push(']');
        }
        self.text.push('=');
        self.value(value);
    }

    fn string(&mut self, text: &str) {
        self.text.push('"');
        for byte in p8scii::from_unicode(text) {
            match byte {
                ..32 | b'"' | b'\\' => _ = write!(self.text, "\\{byte:03}"),
                _ => self.text += p8scii::spelling(byte),
            }
        }
        self.text.push('"');
    }
}

fn identifier(text: &str) -> String {
    let name = text.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    if name.starts_with(|it: char| !it.is_ascii_digit()) { name } else { format!("_{name}") }
}

/// Positions are in map pixels: the level's own, times `scale`, from `corner`.
pub fn write(plan: &mut Plan, stem: &str, objects: &[Object], corner: [f32; 2], scale: [f32; 2]) {
    let table = identifier(stem).to_lowercase() + "_objects";
    let (first, last) = (format!("-- {table}\n{table}={{\n"), format!("}} -- end of {table}"));
    let mut lua = Lua { text: first.clone(), clamped: 0 };
    let scaled = |pair: [f32; 2]| [0, 1].map(|axis| Value::Number(pair[axis] * scale[axis]));
    for object in objects.iter().take(MOST_OBJECTS) {
        let texts = [("name", &object.name), ("type", &object.class)]
            .into_iter()
            .filter(|it| !it.1.is_empty());
        let mut fields: Vec<_> =
            texts.map(|(name, text)| (name, Value::Text(text.clone()))).collect();
        let at = [0, 1].map(|axis| Value::Number(object.at[axis] * scale[axis] + corner[axis]));
        fields.extend(["x", "y"].into_iter().zip(at));
        fields.extend(["w", "h"].into_iter().zip(object.size.into_iter().flat_map(scaled)));
        if !object.points.is_empty() {
            fields.push((
                "points",
                Value::List(object.points.iter().copied().flat_map(scaled).collect()),
            ));
        }
        let properties = object.properties.iter().map(|(name, value)| {
            let is_taken = fields.iter().any(|field| field.0 == name);
            (if is_taken { format!("{name}_") } else { name.clone() }, value)
        });
        let all = fields.iter().map(|(name, value)| (name.to_string(), value)).chain(properties);
        lua.text.push(' ');
        lua.braced(all, |lua, (name, value)| lua.field(&name, value));
        lua.text += ",\n";
    }
    lua.text += &last;

    let (code, report) = (&mut plan.cart.code, &mut plan.report);
    let old = code
        .find(&first)
        .and_then(|start| Some(start..start + code[start..].find(&last)? + last.len()));
    match old {
        Some(old) => code.replace_range(old, &lua.text),
        None if objects.is_empty() => return,
        None if code.is_empty() => *code = lua.text,
        None if tabs::ranges(code).len() < MOST_TABS => {
            *code += &(tabs::TAB_BREAK.to_owned() + &lua.text)
        }
        None => *code += &format!("\n{}", lua.text),
    }
    let names = objects.iter().map(|it| if it.name.is_empty() { &it.class } else { &it.name });
    let mut names: Vec<&str> =
        names.map(String::as_str).filter(|it| !it.is_empty()).take(4).collect();
    names.dedup();
    let names = if names.is_empty() { String::new() } else { format!(": {}", names.join(", ")) };
    let written = count(objects.len().min(MOST_OBJECTS), "object");
    report.placed.push(format!("{written} to the Lua table {table}{names}"));
    if objects.len() > MOST_OBJECTS {
        report.lost.push(format!(
            "{} after the first {MOST_OBJECTS} left out",
            count(objects.len() - MOST_OBJECTS, "object")
        ));
    }
    if lua.clamped > 0 {
        report.lost.push(format!("{} cut down to PICO-8's range", count(lua.clamped, "number")));
    }
}
