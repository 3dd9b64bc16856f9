//! The file that `run --profile` writes.

use crate::lang::Place;
use crate::play::{Profile, Reading};
use serde_json::{Value, json};

fn located(cart: &Option<String>, place: &Place, mut figures: Value) -> Value {
    let place = json!({ "cart": cart, "file": place.file, "tab": place.tab, "line": place.line });
    if let (Some(figures), Value::Object(place)) = (figures.as_object_mut(), place) {
        figures.extend(place);
    }
    figures
}

pub fn json(profile: &Profile, readings: &[Reading]) -> String {
    let functions = profile.functions.iter().map(|it| {
        located(&it.cart, &it.place, json!({ "name": it.name, "own": it.own, "total": it.total }))
    });
    let lines =
        profile.lines.iter().map(|it| located(&it.cart, &it.place, json!({ "cycles": it.cycles })));
    let frames =
        readings.iter().map(|it| json!({ "tick": it.tick, "cpu": it.load, "lua_kib": it.lua_kib }));
    let whole = json!({
        "cycles": profile.cycles,
        "frames": frames.collect::<Value>(),
        "functions": functions.collect::<Value>(),
        "lines": lines.collect::<Value>(),
    });
    format!("{whole:#}\n")
}
