//! A cart on disk.

pub mod art;
mod backups;
mod companions;
pub mod desktop;
pub mod export;
pub mod files;
mod home;
mod info;
mod journal;
mod listing;
mod open;
pub mod release;
mod reload;
mod running;
mod sandbox;
mod save;
pub mod standalone;
#[cfg(test)]
mod tests;
mod versions;
mod watch;

pub use backups::{Backup, Reason};
pub use home::Home;
pub use journal::{Journal, Offer, Recovered};
pub use listing::{CodeFile, Listing};
pub use open::{Project, file_name};
pub use reload::{Conflict, Patience, Reloaded};
pub use sandbox::{Event, Sandbox, Streams};
pub use save::{OnConflict, SaveError, Saved};
pub use versions::Version;
pub use watch::Watch;
