//! A result that another thread keeps up to date.

use egui::Context;

use crate::ide::task::Task;

pub struct Derived<K, T> {
    done: Option<(K, T)>,
    under_way: Option<Task<(K, T)>>,
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Derived { done: None, under_way: None }
    }
}

impl<K: PartialEq + Send + 'static, T: Send + 'static> Derived<K, T> {
    /// Starts `work` unless there is a result for `key` or one is under way. Tells whether there is.
    pub fn want(
        &mut self,
        ctx: &Context,
        key: K,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> bool {
        self.want_from(ctx, key, || work)
    }

    /// The same, where gathering what the work needs takes time too.
    pub fn want_from<W>(&mut self, ctx: &Context, key: K, prepare: impl FnOnce() -> W) -> bool
    where
        W: FnOnce() -> T + Send + 'static,
    {
        if let Some(done) = self.under_way.as_ref().and_then(Task::result) {
            (self.done, self.under_way) = (Some(done), None);
        }
        let is_current = self.done.as_ref().is_some_and(|(done, _)| *done == key);
        if !is_current && self.under_way.is_none() {
            let work = prepare();
            self.under_way = Some(Task::spawn(ctx, move || (key, work())));
        }
        is_current
    }

    /// It may be for an earlier key.
    pub fn latest(&self) -> Option<&T> {
        self.done.as_ref().map(|(_, result)| result)
    }
}
