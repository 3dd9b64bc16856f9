//! What the editors show of a run, and where its lines are in code that has since been edited.

use std::sync::Arc;

use super::values::Scope;
use crate::lang::{LineMap, Place, Source};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Breakpoint {
        has_condition: bool,
    },
    Stopped,
    /// The line's share of a frame's CPU.
    Heat(f32),
}

#[derive(Clone, Default)]
pub struct RunView {
    pub has_game: bool,
    pub marks: Vec<(Place, Mark)>,
    /// The map pixel at the top left corner of the game's screen.
    pub camera: Option<(i32, i32)>,
    pub(super) scope: Option<Arc<Scope>>,
}

impl RunView {
    /// What a name or a chain of fields holds, while the game stands still.
    pub fn value_of(&self, expression: &str) -> Option<String> {
        self.scope.as_ref()?.summary(expression)
    }
}

/// The code as the editor has it.
#[derive(Default)]
pub struct Lines {
    pub source: Arc<Source>,
    from_running: Vec<(Arc<Source>, LineMap)>,
}

impl Lines {
    pub fn of(source: Arc<Source>) -> Lines {
        Lines { source, from_running: Vec::new() }
    }

    /// Where a line of the running code is now, unless it has been deleted.
    pub fn place_now(&mut self, running: &Arc<Source>, line: u32) -> Option<Place> {
        const REMEMBERED: usize = 4;
        let known = self.from_running.iter().position(|(source, _)| Arc::ptr_eq(source, running));
        let index = known.unwrap_or_else(|| {
            self.from_running.truncate(REMEMBERED);
            self.from_running.insert(0, (running.clone(), LineMap::between(running, &self.source)));
            0
        });
        Some(self.source.place_of_line(self.from_running[index].1.find(line)?))
    }
}
