//! The folder that a running cart cannot leave.

use super::refuse;
use crate::console::Refusal;
use crate::project::files::{find_ignoring_case, folder_of, link_target};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Root {
    /// With links resolved. A cart that has never been saved has none.
    folder: Option<PathBuf>,
    open_cart: Option<PathBuf>,
}

impl Root {
    pub fn around(cart: Option<&Path>) -> Root {
        let real = |path| fs::canonicalize(path).ok();
        Root { folder: cart.map(folder_of).and_then(real), open_cart: cart.and_then(real) }
    }

    pub fn at(folder: &Path) -> Root {
        Root { folder: fs::canonicalize(folder).ok(), open_cart: None }
    }

    pub fn is_open_cart(&self, path: &Path) -> bool {
        self.open_cart.as_deref() == Some(path)
    }

    /// The real path behind a name that the cart `from` gives, whether or not a file is there.
    /// A name that starts with `/` counts from the root.
    pub fn resolve(&self, from: Option<&str>, name: &str) -> Result<PathBuf, Refusal> {
        let root = self
            .folder
            .as_ref()
            .ok_or_else(|| refuse("the cart has no folder yet; save it first"))?;
        let name = name.replace('\\', "/");
        let start = match from.filter(|_| !name.starts_with('/')) {
            Some(cart) => folder_of(&root.join(cart)).to_owned(),
            None => root.clone(),
        };
        let path =
            link_target(&find_ignoring_case(&start, Path::new(name.trim_start_matches('/'))));
        let to_be_made = || Some(fs::canonicalize(folder_of(&path)).ok()?.join(path.file_name()?));
        match fs::canonicalize(&path).ok().or_else(to_be_made) {
            Some(real) if real.starts_with(root) && !real.is_symlink() => Ok(real),
            // One answer for both, so that a cart cannot learn what lies outside.
            _ => Err(refuse(format!("\"{name:.80}\" is not in a folder under the cart's own"))),
        }
    }

    /// What a resolved path is called in `resolve`'s `from`, and in messages.
    pub fn name_of(&self, path: &Path) -> String {
        let relative = self.folder.as_ref().and_then(|root| path.strip_prefix(root).ok());
        relative.unwrap_or(path).to_string_lossy().replace('\\', "/")
    }
}
