//! Every test of a query runs on SQLite and on a real PostgreSQL server.
#![cfg(test)]

/// Makes two tests of each function, which takes the URL of an empty database.
macro_rules! on_both_engines {
    ($($test:ident),+ $(,)?) => {
        mod on_sqlite {$(
            #[tokio::test]
            async fn $test() {
                let dir = tempfile::tempdir().unwrap();
                super::$test(&format!("sqlite://{}/berth.db", dir.path().display())).await;
            }
        )+}
        mod on_postgres {$(
            #[tokio::test]
            #[ignore = "needs PostgreSQL; run scripts/test"]
            async fn $test() {
                let server = crate::postgres::Server::start();
                super::$test(&server.url(crate::postgres::PASSWORD)).await;
            }
        )+}
    };
}

mod clusters;
mod connecting;
mod history;
mod ledger;
mod logins;
mod postgres;
