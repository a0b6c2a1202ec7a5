use berth_store::Store;

use crate::postgres::{PASSWORD, Server};

async fn refusal(url: &str) -> String {
    let error = Store::connect(url).await.err().expect("it connected");
    format!("{error} {error:?}")
}

#[tokio::test]
async fn a_url_that_cannot_be_used_is_never_quoted() {
    let dir = tempfile::tempdir().unwrap();
    let socket = dir.path().to_str().unwrap().replace('/', "%2F");
    for (url, complaint) in [
        (format!("mysql://berth:hunter2@{socket}/berth"), "starts with"),
        (format!("postgres://berth:hunter2@{socket}:port/berth"), "percent-encode"),
        (format!("postgres://{socket}:1/hunter2@{socket}/berth"), "percent-encode"),
        (format!("postgres://{socket}:1?hunter2@{socket}/berth"), "percent-encode"),
        (format!("postgres://berth:hunter2@{socket}/berth"), "No such file"),
    ] {
        let refusal = refusal(&url).await;
        assert!(refusal.contains(complaint) && !refusal.contains("hunter2"), "{url}: {refusal}");
    }
}

#[tokio::test]
async fn a_file_may_have_any_name() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("50% of a b?#é.db");
    Store::open_file(&file).await.unwrap();
    assert!(file.exists());
}

#[tokio::test]
#[ignore = "needs PostgreSQL; run scripts/test"]
async fn a_wrong_password_is_refused_without_being_quoted() {
    let server = Server::start();
    let refusal = refusal(&server.url("hunter2")).await;
    assert!(refusal.contains("password authentication failed") && !refusal.contains("hunter2"), "{refusal}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL; run scripts/test"]
async fn replicas_may_start_at_once_on_an_empty_database() {
    let server = Server::start();
    let url = server.url(PASSWORD);
    tokio::try_join!(Store::connect(&url), Store::connect(&url), Store::connect(&url)).unwrap();
}
