//! Tiled maps. The `tiled` crate reads only XML and trusts the sizes in it, so each file reaches it
//! as an `Element` that has been converted and checked.

mod check;
mod element;
mod json;
mod layers;

use std::cell::RefCell;
use std::io::Cursor;
use std::path::Path;

use super::error::guarded;
use super::{Cause, Files, ImportError, Level};
use check::Budget;
use element::Element;

fn damaged(detail: impl ToString) -> Cause {
    Cause::damaged("Tiled", detail)
}

pub fn read(path: &Path, files: Files) -> Result<Level, ImportError> {
    let budget = RefCell::new(Budget::default());
    let checked = |path: &Path| {
        let bytes = files(path)?;
        let text = str::from_utf8(&bytes).map_err(|_| damaged("it is not UTF-8 text"))?;
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let mut root =
            if text.starts_with('{') { json::element(text)? } else { Element::parse(text)? };
        check::check(&mut root, &mut budget.borrow_mut())?;
        Ok(Cursor::new(root.to_string()))
    };
    let reader = |path: &Path| checked(path).map_err(|cause: Cause| cause.of(path));
    let map = guarded("Tiled", || tiled::Loader::with_reader(reader).load_tmx_map(path));
    let map = map.map_err(|cause| cause.of(path))?.map_err(|error| match error {
        tiled::Error::ResourceLoadingError { err, path } => match err.downcast() {
            Ok(ours) => *ours,
            Err(other) => damaged(other).of(&path),
        },
        tiled::Error::PrematureEnd(_) => {
            damaged("it is not a map, or names a tileset that is none").of(path)
        }
        other => damaged(other).of(path),
    })?;
    if map.orientation != tiled::Orientation::Orthogonal {
        return Err(Cause::NotOrthogonal(map.orientation.to_string()).of(path));
    }
    layers::flatten(&map, files)
}
