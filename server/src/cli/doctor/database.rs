//! Whether the database can be reached and written, and which migrations it has.

use std::{path::Path, time::Duration};

use berth_store::{Condition, Error, Store};
use tokio::time::timeout;

use super::finding::{Check, Finding};
use crate::{
    cli::options::{DatabaseOptions, default_database},
    one_line,
};

const PATIENCE: Duration = Duration::from_secs(15);
const REACH: &str = "Check --database. PostgreSQL must be up, have that database, take the password and let the \
                     user create tables. A SQLite file and its folder must be writable.";

pub async fn check(options: &DatabaseOptions) -> Finding {
    let url = options.database.clone().map_or_else(|| Ok(Store::url_of(&default_database()?)?), anyhow::Ok);
    let url = match url {
        Ok(url) => url,
        Err(error) => return Check::Database.failure(one_line(&error), "Set --database."),
    };
    let Ok(condition) = timeout(PATIENCE, Store::inspect(&url)).await else {
        return Check::Database.failure(format!("It gave no answer within {} seconds.", PATIENCE.as_secs()), REACH);
    };
    match condition {
        Ok(Condition::Writable { pending: 0 }) => Check::Database.ok("It is writable and up to date."),
        Ok(Condition::Writable { pending }) => Check::Database.note(
            format!("It is writable, and lacks {pending} of this release's migrations."),
            "`berth serve` applies them when it starts.",
        ),
        Ok(Condition::NoFile(file)) => check_folder(&file, options.database.is_none()),
        Ok(Condition::Newer) => Check::Database.failure(
            "A later release of Berth has migrated it.",
            "Run that release, or restore a backup from before the upgrade.",
        ),
        Err(error) => {
            let fix = match error {
                Error::Migration(_) => "Give Berth a database of its own, whose tables its user owns.",
                _ => REACH,
            };
            Check::Database.failure(one_line(&error.into()), fix)
        }
    }
}

/// Berth makes the folders of the default file, but not those of one that it is given.
fn check_folder(file: &Path, is_default: bool) -> Finding {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let folder = file.ancestors().skip(1).find(|folder| !is_default || folder.exists()).unwrap_or(&file);
    match tempfile::tempfile_in(folder) {
        Ok(_) => Check::Database.note(format!("{} does not exist yet.", file.display()), "`berth serve` makes it."),
        Err(_) if !folder.exists() => Check::Database.failure(
            format!("{} cannot be made: its folder does not exist.", file.display()),
            format!("Make the folder {}, or change --database.", folder.display()),
        ),
        Err(error) => Check::Database.failure(
            format!("{} cannot be made: {}.", file.display(), error.kind()),
            format!("Make {} a folder that Berth may write to, or change --database.", folder.display()),
        ),
    }
}
