//! Changes to the program as a whole: what `lang` proposes, and the order and names of its tabs.

use super::{Buffer, Edit, Patch, StaleEdit, Step, Workspace};
use crate::cart::tabs::{self, TAB_BREAK};
use crate::lang::analysis::Analysis;
use crate::lang::{Location, Rewrite, rewritten};

impl Buffer {
    pub fn of_file(file: Option<&str>) -> Buffer {
        file.map_or(Buffer::Code, |name| Buffer::Include(name.into()))
    }

    /// The name of an included file.
    pub fn file(&self) -> Option<&str> {
        if let Buffer::Include(name) = self { Some(name) } else { None }
    }
}

impl Workspace {
    /// One patch for each file. The rewrites must have been made for the code as it is.
    pub fn rewrite_patches(&self, rewrites: &[Rewrite]) -> Vec<Patch> {
        let patch = |own: &[Rewrite]| {
            let buffer = Buffer::of_file(own[0].location.file.as_deref());
            let old = self.text(&buffer)?;
            Patch::of_text(buffer, 0, old, &rewritten(old, own))
        };
        rewrites.chunk_by(|a, b| a.location.file == b.location.file).filter_map(patch).collect()
    }
}

/// Where an offset in `file` is after the rewrites.
pub fn offset_after(rewrites: &[Rewrite], file: Option<&str>, offset: usize) -> usize {
    let own = rewrites.iter().filter(|it| it.location.file.as_deref() == file);
    own.take_while(|it| it.location.range.start < offset).fold(offset, |moved, it| {
        let Location { range, .. } = &it.location;
        moved + it.text.len() - (range.end.min(offset) - range.start)
    })
}

/// Applies hints until none is left, as one undo step. Code that is no whole cart gets only those
/// that hold in any cart, and its includes are left alone.
pub fn apply_hints(workspace: &mut Workspace, is_cart: bool) -> Result<(), StaleEdit> {
    let analyse = if is_cart { Analysis::of_cart } else { Analysis::of_part };
    loop {
        let mut rewrites = analyse(workspace.source(), workspace.cart().version).all_hints();
        rewrites.retain(|it| is_cart || it.location.file.is_none());
        if rewrites.is_empty() {
            workspace.close_step();
            return Ok(());
        }
        workspace
            .apply(Edit::new("Save tokens", workspace.rewrite_patches(&rewrites)), Step::Open)?;
    }
}

pub enum TabChange<'a> {
    Name(&'a str),
    MoveTo(usize),
    Delete,
}

/// The code after a change to one of its tabs.
pub fn change_tab(code: &str, tab: usize, change: TabChange) -> String {
    let mut all: Vec<String> =
        tabs::ranges(code).into_iter().map(|range| code[range].into()).collect();
    let text = all.remove(tab);
    match change {
        TabChange::Name(name) => {
            let has_name = tabs::name(&text).is_some() && !text.starts_with("--[");
            let body =
                if has_name { text.split_once('\n').map_or("", |(_, body)| body) } else { &text };
            all.insert(
                tab,
                if name.is_empty() { body.into() } else { format!("-- {name}\n{body}") },
            );
        }
        TabChange::MoveTo(place) => all.insert(place.min(all.len()), text),
        TabChange::Delete => {}
    }
    all.join(TAB_BREAK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tabs_are_named_moved_and_deleted() {
        let code = "--old\na\n-->8\n--[[b\n]]";
        assert_eq!(change_tab(code, 0, TabChange::Name("new")), "-- new\na\n-->8\n--[[b\n]]");
        assert_eq!(change_tab(code, 1, TabChange::Name("n")), "--old\na\n-->8\n-- n\n--[[b\n]]");
        assert_eq!(change_tab(code, 0, TabChange::MoveTo(1)), "--[[b\n]]\n-->8\n--old\na");
        assert_eq!(change_tab(code, 1, TabChange::Delete), "--old\na");
    }
}
