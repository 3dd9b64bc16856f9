//! The one undo history. It is a line, not a tree: an edit after an undo ends what could be redone.

use super::Edit;

/// How an edit joins the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// An undo step of its own.
    Whole,
    /// Part of a burst of typing or a drag. It joins the open step of the same name, or opens
    /// one, which lasts until `Workspace::close_step`, `cancel_step` or any other edit.
    Open,
}

#[derive(Default)]
pub(super) struct History {
    done: Vec<Edit>,
    undone: Vec<Edit>,
    /// Kept apart until it closes, so that cancelling it leaves redo as it was.
    open: Option<Edit>,
}

impl History {
    pub fn record(&mut self, edit: Edit, step: Step) {
        match &mut self.open {
            Some(open) if step == Step::Open && open.name == edit.name => open.extend(edit),
            _ => {
                self.close();
                self.open = Some(edit);
                if step == Step::Whole {
                    self.close();
                }
            }
        }
    }

    pub fn close(&mut self) {
        if let Some(open) = self.open.take() {
            self.done.push(open);
            self.undone.clear();
        }
    }

    /// Like `undo` and `redo`, returns the edit that the workspace must now make.
    pub fn cancel(&mut self) -> Option<Edit> {
        Some(self.open.take()?.inverse())
    }

    pub fn undo(&mut self) -> Option<Edit> {
        self.close();
        self.undone.push(self.done.pop()?);
        self.undone.last().map(Edit::inverse)
    }

    pub fn redo(&mut self) -> Option<Edit> {
        self.close();
        self.done.push(self.undone.pop()?);
        self.done.last().cloned()
    }

    pub fn next_undo(&self) -> Option<&Edit> {
        self.open.as_ref().or(self.done.last())
    }

    pub fn next_redo(&self) -> Option<&Edit> {
        self.undone.last().filter(|_| self.open.is_none())
    }
}
