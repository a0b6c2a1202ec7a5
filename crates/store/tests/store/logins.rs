use berth_store::Store;
use jiff::Timestamp;

on_both_engines!(a_login_lasts_until_it_expires_or_is_ended);

async fn a_login_lasts_until_it_expires_or_is_ended(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let [now, expiry] = [1_700_000_000, 1_700_003_600].map(|second| Timestamp::from_second(second).unwrap());
    store.keep_login("a", "sealed", expiry, now).await.unwrap();
    assert_eq!(store.login("a", now).await.unwrap().as_deref(), Some("sealed"));
    assert_eq!((store.login("a", expiry).await.unwrap(), store.login("b", now).await.unwrap()), (None, None));
    assert!(store.replace_login("a", "sealed", "first").await.unwrap());
    assert!(!store.replace_login("a", "sealed", "second").await.unwrap());
    assert_eq!(store.login("a", now).await.unwrap().as_deref(), Some("first"));
    store.end_login("a").await.unwrap();
    assert!(!store.replace_login("a", "first", "late").await.unwrap());
    assert_eq!(store.login("a", now).await.unwrap(), None);
}
