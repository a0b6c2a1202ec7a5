//! Where the database is. No error from here quotes the URL, which may hold a password.

use std::path::Path;

use berth_model::hosts::is_loopback;
use sqlx::{any::AnyConnectOptions, postgres::PgConnectOptions};

use crate::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Engine {
    Sqlite,
    Postgres,
}

pub(crate) fn parse(url: &str) -> Result<(Engine, AnyConnectOptions), Error> {
    match url.split_once(':') {
        Some(("sqlite", rest)) => Ok((Engine::Sqlite, sqlite(rest.trim_start_matches("//"))?)),
        Some(("postgres" | "postgresql", _)) => Ok((Engine::Postgres, postgres(url)?)),
        _ => Err(Error::UnknownScheme),
    }
}

pub(crate) fn url_of(file: &Path) -> Result<String, Error> {
    let file = std::path::absolute(file).map_err(sqlx::Error::Io)?;
    let path = file.to_str().ok_or(Error::NoFile)?;
    Ok(format!("sqlite://{}", path.replace('%', "%25").replace('?', "%3F").replace('#', "%23")))
}

fn sqlite(path: &str) -> Result<AnyConnectOptions, Error> {
    // Each connection of the pool would get a database of its own.
    if path.is_empty() || path.starts_with(":memory:") {
        return Err(Error::NoFile);
    }
    // Without the slashes, the start of a relative path is not taken for a host.
    let mut options: AnyConnectOptions = format!("sqlite:{path}").parse()?;
    if !options.database_url.query_pairs().any(|(key, _)| key == "mode") {
        options.database_url.query_pairs_mut().append_pair("mode", "rwc");
    }
    Ok(options)
}

fn postgres(url: &str) -> Result<AnyConnectOptions, Error> {
    let mut options: AnyConnectOptions = url.parse().map_err(|_| Error::MalformedUrl)?;
    let url = &options.database_url;
    // A bare `/`, `?` or `#` in a password moves the rest of it into parts that errors do quote.
    let is_split = [Some(url.path()), url.query(), url.fragment()].into_iter().flatten().any(|part| part.contains('@'));
    if is_split || url.cannot_be_a_base() {
        return Err(Error::MalformedUrl);
    }
    // PostgreSQL's own default sends the password to whoever answers.
    let has_mode = url.query_pairs().any(|(key, _)| key == "sslmode" || key == "ssl-mode");
    if !has_mode && std::env::var_os("PGSSLMODE").is_none() && is_remote(&url.as_str().parse()?) {
        options.database_url.query_pairs_mut().append_pair("sslmode", "verify-full");
    }
    Ok(options)
}

fn is_remote(options: &PgConnectOptions) -> bool {
    let host = options.get_host();
    !(is_loopback(host) || host.starts_with('/') || options.get_socket().is_some())
}

#[cfg(test)]
mod tests {
    use sqlx::postgres::{PgConnectOptions, PgSslMode};

    #[test]
    fn a_database_on_another_machine_proves_who_it_is_unless_the_url_says_otherwise() {
        for (url, is_verified) in [
            ("postgres://berth@db.example/berth", true),
            ("postgres://localhost/berth?host=db.example", true),
            ("postgres://berth@db.example/berth?sslmode=require", false),
            ("postgres://berth@127.0.0.1/berth", false),
            ("postgres://berth@[::1]/berth", false),
            ("postgres://berth@%2Frun%2Fpostgresql/berth", false),
        ] {
            let options: PgConnectOptions = super::postgres(url).unwrap().database_url.as_str().parse().unwrap();
            assert_eq!(matches!(options.get_ssl_mode(), PgSslMode::VerifyFull), is_verified, "{url}");
        }
    }
}
