//! Work that leaves the UI thread.

use std::sync::mpsc::{Receiver, channel};

pub struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    /// Starts `work` on a thread of its own, which wakes the window when it is done.
    pub fn spawn(ctx: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let (sender, receiver) = channel();
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            if sender.send(work()).is_ok() {
                ctx.request_repaint();
            }
        });
        Task(receiver)
    }

    pub fn result(&self) -> Option<T> {
        self.0.try_recv().ok()
    }
}
