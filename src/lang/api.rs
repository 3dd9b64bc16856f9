//! The one table of builtins, read from `assets/api.txt`, for completion, help, lints and the manual.
//!
//! In that file `#` starts a topic. A line at the margin is a call, or several bare names. The
//! indented lines after it describe it, and one that starts with `>` is an example.

use std::collections::HashMap;
use std::sync::LazyLock;

/// The functions that a cart writes and the console calls.
pub const CALLBACKS: [&str; 4] = ["_init", "_update", "_update60", "_draw"];

#[derive(Debug)]
pub struct Entry {
    pub topic: &'static str,
    /// A call with its parameters, or bare names.
    pub heading: &'static str,
    /// Code in it stands between backticks.
    pub text: String,
    pub example: Option<&'static str>,
}

impl Entry {
    pub fn is_call(&self) -> bool {
        self.heading.ends_with(')')
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.heading.split('(').take(1).flat_map(str::split_whitespace)
    }

    /// The optional ones are in square brackets.
    pub fn parameters(&self) -> impl Iterator<Item = &'static str> + use<> {
        let inside = self.heading.split(['(', ')']).nth(1).unwrap_or_default();
        inside.split(", ").filter(|parameter| !parameter.is_empty())
    }
}

pub static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let (mut entries, mut topic) = (Vec::<Entry>::new(), "");
    for line in include_str!("../../assets/api.txt").lines().filter(|line| !line.is_empty()) {
        match (line.strip_prefix("  "), entries.last_mut()) {
            _ if let Some(title) = line.strip_prefix("# ") => topic = title,
            (Some(example), Some(entry)) if example.starts_with("> ") => {
                entry.example = Some(&example[2..])
            }
            (Some(words), Some(entry)) if entry.text.is_empty() => entry.text = words.into(),
            (Some(words), Some(entry)) => entry.text += &format!(" {words}"),
            _ => entries.push(Entry { topic, heading: line, text: String::new(), example: None }),
        }
    }
    entries
});

pub fn find(name: &str) -> Option<&'static Entry> {
    static BY_NAME: LazyLock<HashMap<&str, &Entry>> = LazyLock::new(|| {
        ENTRIES.iter().flat_map(|entry| entry.names().map(move |name| (name, entry))).collect()
    });
    BY_NAME.get(name).copied()
}

/// Whether a cart has this global from the start.
pub fn is_builtin(name: &str) -> bool {
    find(name).is_some() && !CALLBACKS.contains(&name)
}

/// The whole reference in Markdown, as `docs/api.md` holds it.
pub fn manual() -> String {
    let mut page = String::from(
        "# The API\n\nEvery name that a cart starts with. Parameters in square brackets may be left \
         out. This page is made\nfrom `assets/api.txt`, like the editor's help: change that file, then \
         run\n`UPDATE_DOCS=1 cargo test --test headless api`.\n",
    );
    for topic in ENTRIES.chunk_by(|a, b| a.topic == b.topic) {
        page += &format!("\n## {}\n\n| Name | What it does |\n|---|---|\n", topic[0].topic);
        for Entry { heading, text, example, .. } in topic {
            let example = example.map(|code| format!("<br>`{code}`")).unwrap_or_default();
            page +=
                &format!("| `{heading}` | {} |\n", (text.clone() + &example).replace('|', "\\|"));
        }
    }
    page
}

/// What to write for a name of standard Lua that PICO-8 lacks, such as `tonumber` or `math.floor`.
pub fn substitute(name: &str) -> Option<&'static str> {
    Some(match name {
        "tonumber" => "use tonum()",
        "error" => "use assert(false,message)",
        "pcall" | "xpcall" => "run it in a coroutine; coresume() gives false and the error",
        "require" | "dofile" | "loadfile" => "use #include",
        "loadstring" => "code cannot be loaded from a string",
        "collectgarbage" => "stat(0) collects, and gives the memory in use",
        "_G" => "use _ENV",
        "math.floor" => "use flr()",
        "math.random" => "use rnd(), which starts at 0 and gives fractions",
        "math.randomseed" => "use srand()",
        "math.pi" => "angles are in turns, so half a circle is 0.5",
        "math.huge" => "use 0x7fff",
        "math.pow" => "use ^",
        "math.fmod" => "use %",
        "math.atan" | "math.atan2" => "use atan2(dx,dy), which gives turns",
        "math.sin" | "math.cos" => "use sin() and cos(), which take turns",
        "math" => "use abs(), ceil(), flr(), max(), min(), sqrt() and the rest on their own",
        "string.sub" => "use sub()",
        "string.len" => "use #",
        "string.byte" => "use ord()",
        "string.char" => "use chr()",
        "string.format" => "join the parts with ..",
        "string" | "string.find" | "string.gsub" | "string.gmatch" | "string.match"
        | "string.upper" | "string.lower" | "string.rep" => "use sub(), split(), ord() and chr()",
        "table.insert" => "use add()",
        "table.remove" => "use deli()",
        "table.unpack" => "use unpack()",
        "table.pack" => "use pack()",
        "table.concat" => "join the items with ..= in a loop",
        "table.sort" => "write a sort of your own",
        "table" => "use add(), del(), deli() and unpack()",
        "coroutine" => "use cocreate(), coresume(), costatus() and yield()",
        "os" => "use time(), or stat(80) to stat(95) for the date",
        "io" => "use printh()",
        "debug" => "use trace()",
        "bit" | "bit32" => "use & | ^^ << and >>",
        _ => return None,
    })
}
