//! Keeps the editor in step with the analysis of the code, which comes from another thread.

use std::sync::Arc;

use super::CodeEditor;
use super::notes::Notes;
use crate::edit::{Patch, Workspace};
use crate::lang::Location;
use crate::lang::analysis::Analysis;

impl CodeEditor {
    /// `analysis` is of the code as it is now.
    pub(super) fn adopt(&mut self, analysis: &Arc<Analysis>) {
        self.hear_changes();
        self.serial += usize::from(!Arc::ptr_eq(&self.analysis, analysis));
        (self.analysis, self.is_current) = (analysis.clone(), true);
    }

    pub(super) fn hear_changes(&mut self) {
        for patch in self.changes.try_iter().filter(|patch| patch.buffer.is_text()) {
            self.is_current = false;
            self.finder.forget_matches();
            let references = self.drawer.references.iter_mut().map(|row| &mut row.location);
            self.back
                .iter_mut()
                .chain(&mut self.forward)
                .chain(references)
                .for_each(|it| carry(it, &patch));
        }
    }

    pub(super) fn take_notes(&mut self, workspace: &Workspace) {
        self.hear_changes();
        if self.is_current && self.page.notes.serial != self.serial {
            let (start, text) = self.current.locate(workspace);
            self.page.notes =
                Notes::of(&self.analysis, self.serial, self.current.buffer.file(), start, text);
        }
    }

    /// For a command, which cannot wait for the other thread.
    pub(super) fn exact(&mut self, workspace: &Workspace) -> Arc<Analysis> {
        self.hear_changes();
        if !self.is_current {
            self.adopt(&Arc::new(Analysis::of_cart(workspace.source(), workspace.cart().version)));
        }
        self.take_notes(workspace);
        self.analysis.clone()
    }

    /// Where an offset of the page is in the analysis or, past a change since, where that began.
    pub(super) fn analysed_offset(&self, at: usize) -> Option<u32> {
        let Notes { start, unchanged, .. } = self.page.notes;
        self.analysis.source().offset_of(self.current.buffer.file(), start + at.min(unchanged))
    }

    pub(super) fn caret_offset(&self) -> Option<u32> {
        self.analysed_offset(self.page.selection.head)
    }
}

fn carry(location: &mut Location, patch: &Patch) {
    if location.file.as_deref() == patch.buffer.file() && patch.range().end <= location.range.start
    {
        let start = location.range.start + patch.new.len() - patch.old.len();
        location.range = start..start + location.range.len();
    }
}
