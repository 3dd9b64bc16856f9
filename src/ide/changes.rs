//! Tells the window when files that it has read should be read again.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use egui::Context;

use super::notices::{Notices, Topic};
use crate::project::Watch;

/// A save is often several events, so they must have stopped for this long.
const QUIET: Duration = Duration::from_millis(25);

#[derive(Default)]
pub struct Changes {
    paths: BTreeSet<PathBuf>,
    watch: Option<(Watch, Receiver<Instant>)>,
    due: Option<Instant>,
}

impl Changes {
    pub fn follow(&mut self, paths: BTreeSet<PathBuf>, ctx: &Context, notices: &mut Notices) {
        if paths != self.paths {
            self.paths = paths;
            self.watch_afresh(ctx, notices);
        }
    }

    pub fn ask_again_in(&mut self, pause: Duration, ctx: &Context) {
        self.due = Some(Instant::now() + pause);
        ctx.request_repaint_after(pause);
    }

    /// True once for each burst of changes.
    pub fn have_come(&mut self, ctx: &Context, notices: &mut Notices) -> bool {
        self.listen();
        let Some(due) = self.due else { return false };
        let left = due.saturating_duration_since(Instant::now());
        if left.is_zero() {
            // A checkout may have replaced a folder, and ended the watch on it.
            self.watch_afresh(ctx, notices);
            self.due = None;
        }
        ctx.request_repaint_after(left);
        left.is_zero()
    }

    fn listen(&mut self) {
        let latest = self.watch.as_ref().and_then(|(_, events)| events.try_iter().last());
        self.due = latest.map(|time| time + QUIET).or(self.due);
    }

    fn watch_afresh(&mut self, ctx: &Context, notices: &mut Notices) {
        let (ctx, (sender, events)) = (ctx.clone(), channel());
        let changed = move || {
            if sender.send(Instant::now()).is_ok() {
                ctx.request_repaint();
            }
        };
        let watch =
            (!self.paths.is_empty()).then(|| Watch::new(self.paths.clone(), changed)).transpose();
        self.listen();
        let unwatched = watch
            .as_ref()
            .err()
            .map(|error| format!("Outside changes are seen only on Run: {error}"));
        notices.set(Topic::Watch, unwatched, None);
        self.watch = watch.ok().flatten().map(|watch| (watch, events));
    }
}
