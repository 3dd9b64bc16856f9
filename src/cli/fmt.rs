//! `cartwright fmt`.

use std::path::{Path, PathBuf};

use super::{Failure, open_project, show, warn};
use crate::cart::layout::CHAR_LIMIT;
use crate::cart::{self, Format};
use crate::edit::{Edit, Step, tidy};
use crate::lang::format::{Style, format};
use crate::project::{Home, OnConflict, Project, files};

#[derive(clap::Args)]
pub struct Arguments {
    /// Carts and .lua files to format in place
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Change nothing, and exit with 1 if something would change
    #[arg(long)]
    check: bool,
    /// One level of indentation [default: what the code mostly has]
    #[arg(long, value_parser = ["tab", "1", "2", "3", "4"])]
    indent: Option<String>,
    /// `x=a+1` or `x = a + 1` [default: what the code mostly has]
    #[arg(long, value_parser = ["tight", "spaced"])]
    spacing: Option<String>,
    /// First apply every token-saving hint, in the cart's included files too
    #[arg(long)]
    save_tokens: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let style = Style {
        indent: arguments
            .indent
            .as_ref()
            .map(|it| it.parse().map_or("\t".into(), |width| " ".repeat(width))),
        is_spaced: arguments.spacing.as_ref().map(|it| it == "spaced"),
    };
    let mut changed = Vec::new();
    for name in &arguments.files {
        let (path, mut project) = open_project(name, Home::find())?;
        let before = project.source();
        let workspace = &mut project.workspace;
        if arguments.save_tokens {
            tidy::apply_hints(workspace, is_cart(&path))
                .map_err(|error| Failure::at(&path, error))?;
        }
        let rewrites = format(&workspace.cart().code, workspace.cart().version, &style);
        let edit = Edit::new(
            "Format",
            workspace.rewrite_patches(&rewrites.map_err(|error| Failure::at(&path, error))?),
        );
        workspace.apply(edit, Step::Whole).map_err(|error| Failure::at(&path, error))?;
        if !workspace.has_unsaved_work() {
            continue;
        }
        let after = project.source();
        if before.chars() <= CHAR_LIMIT && after.chars() > CHAR_LIMIT {
            warn(
                &path,
                "formatted, the code passes PICO-8's limit of characters; try --indent 1 --spacing tight",
            );
        }
        if !arguments.check {
            write(&path, &mut project)?;
            let saved = before.tokens().saturating_sub(after.tokens());
            let saving = if saved > 0 { format!(", {saved} tokens saved") } else { String::new() };
            show(&format!("{}: formatted{saving}", path.display()))?;
        }
        changed.push(path.display().to_string());
    }
    if arguments.check && !changed.is_empty() {
        return Err(Failure::Input(format!("not formatted: {}", changed.join(", "))));
    }
    Ok(())
}

fn is_cart(path: &Path) -> bool {
    Format::of_name(&path.to_string_lossy()).is_some()
}

/// The version from before goes to the backups.
fn write(path: &Path, project: &mut Project) -> Result<(), Failure> {
    let old = files::read_bytes(path)?;
    if is_cart(path) || cart::is_cart(&old, &path.to_string_lossy()) {
        let saved = project.save(OnConflict::Leave).map_err(|error| Failure::at(path, error))?;
        saved.backup_error.iter().for_each(|error| warn(path, error));
        return Ok(());
    }
    project
        .home()
        .back_up(files::real_path(path), &old)
        .err()
        .iter()
        .for_each(|error| warn(path, error));
    Ok(files::write_atomic(path, &cart::text_to_bytes(&project.workspace.cart().code, &old))?)
}
