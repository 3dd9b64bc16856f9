//! A cart on disk.

pub mod files;
