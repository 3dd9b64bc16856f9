//! Holds the source to the module table in docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each module with all that it may use, in the table's order.
fn table() -> Vec<(String, BTreeSet<String>)> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| `src/`")).skip(2);
    let mut modules: Vec<(String, BTreeSet<String>)> = Vec::new();
    for row in rows.take_while(|line| line.starts_with('|')) {
        let cells: Vec<&str> = row.split('|').collect();
        let names = |cell: usize| cells[cell].split('`').skip(1).step_by(2).map(String::from);
        let mut allowed: BTreeSet<String> = names(1).collect();
        for used in names(3) {
            // Naming only earlier rows rules out cycles.
            let (_, theirs) =
                modules.iter().find(|(name, _)| *name == used).expect("an earlier row");
            allowed.extend(theirs.iter().cloned());
        }
        modules.push((names(1).next().unwrap(), allowed));
    }
    modules
}

/// A module's files without their tests.
fn sources(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        }
        if path.is_dir() {
            found.extend(sources(&path));
        } else {
            let text = fs::read_to_string(&path).unwrap();
            found.insert(path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().into());
        }
    }
    found
}

fn module_sources(module: &str) -> BTreeMap<PathBuf, String> {
    sources(&Path::new(ROOT).join("src").join(module))
}

#[test]
fn the_table_lists_every_module() {
    let entries = fs::read_dir(Path::new(ROOT).join("src")).unwrap().map(|entry| entry.unwrap());
    let folders = entries.filter(|entry| entry.path().is_dir());
    let names: BTreeSet<String> =
        folders.map(|entry| entry.file_name().into_string().unwrap()).collect();
    assert_eq!(names, table().into_iter().map(|(name, _)| name).collect());
}

#[test]
fn a_module_uses_only_what_its_row_allows() {
    for (module, allowed) in table() {
        for (path, text) in module_sources(&module) {
            for after in text.split("crate::").skip(1) {
                let used = after.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(allowed.contains(used), "{} uses crate::{used}", path.display());
            }
        }
    }
}

#[test]
fn the_core_has_no_files_clock_or_threads_and_only_the_window_has_devices() {
    const WORLD: [&str; 5] = ["std::fs", "std::time", "std::thread", "std::net", "std::process"];
    const DEVICES: [&str; 7] =
        ["egui::", "eframe::", "syntect::", "rfd::", "cpal::", "gilrs::", "midir::"];
    let mut is_core = true;
    for (module, _) in table() {
        let banned =
            WORLD.iter().filter(|_| is_core).chain(DEVICES.iter().filter(|_| module != "ide"));
        let files = module_sources(&module);
        for name in banned {
            for (path, text) in &files {
                assert!(!text.contains(name), "{} names {name}", path.display());
            }
        }
        is_core &= module != "edit";
    }
}
