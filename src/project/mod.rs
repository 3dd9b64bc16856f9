//! A cart on disk.

pub mod export;
pub mod files;
mod home;
mod open;
mod running;
mod sandbox;
mod save;
mod watch;

pub use home::Home;
pub use open::{OnConflict, Project, Reloaded, file_name};
pub use sandbox::{Event, Sandbox, Streams};
pub use save::{SaveError, Saved};
pub use watch::Watch;
