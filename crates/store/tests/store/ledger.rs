use berth_model::{
    notification::{Milestone, Notification},
    usage::{Account, Amounts, Estimate, Grain, Outcome, PastRun, Posting, Sort, Span, Tally},
    workload::NamespacedName,
};
use berth_store::{Namespaces, Store};
use jiff::{SignedDuration, Timestamp};

on_both_engines!(
    a_span_is_posted_once_and_its_hours_outlast_their_finer_rows,
    an_estimate_keeps_its_first_words_and_its_first_start,
    a_notification_is_claimed_by_one_caller,
);

fn at(hours: i64) -> Timestamp {
    "2027-03-01T00:00:00Z".parse::<Timestamp>().unwrap() + SignedDuration::from_hours(hours)
}

/// One GPU hour for each of 100 owners in each of two namespaces.
fn postings() -> Vec<Posting> {
    let accounts = (0..200).map(|number| Account {
        namespace: "team".to_owned(),
        namespace_uid: ["old", "new"][number % 2].to_owned(),
        owner: format!("o'wner\0{}", number / 2),
        ..Account::default()
    });
    let tally = Tally { held: Amounts { gpus: 1.0, ..Amounts::default() }, cost: 0.5, ..Tally::default() };
    let at_each_grain =
        |account: Account| Grain::ALL.map(|grain| Posting { grain, start: at(0), account: account.clone(), tally });
    accounts.flat_map(at_each_grain).collect()
}

async fn a_span_is_posted_once_and_its_hours_outlast_their_finer_rows(url: &str) {
    let (store, postings) = (Store::connect(url).await.unwrap(), postings());
    let first = Span { from: store.ledger_clock().await.unwrap(), to: at(1) };
    let gap = Span { to: at(0) + SignedDuration::from_mins(5), ..first };
    let both = tokio::join!(store.post(first, Some(gap), &postings), store.post(first, Some(gap), &postings));
    assert!(both.0.unwrap() != both.1.unwrap(), "one of two leaders writes");
    assert!(store.post(Span { from: at(1), to: at(2) }, None, &postings).await.unwrap());

    let day = Span { from: at(0), to: at(24) };
    let hours = async |grain, namespaces| {
        let extract = store.extract(grain, day, &namespaces).await.unwrap();
        assert_eq!((extract.written_until, &extract.gaps[..]), (at(2), &[gap][..]));
        let by_account: f64 = extract.accounts.iter().map(|(_, tally)| tally.held.gpus).sum();
        assert_eq!(2.0 * extract.series.iter().map(|(_, tally)| tally.cost).sum::<f64>(), by_account);
        by_account
    };
    assert_eq!(hours(Grain::Hour, Namespaces::All).await, 400.0);
    assert_eq!(hours(Grain::Day, Namespaces::Uids(vec!["new".to_owned(), "other".to_owned()])).await, 200.0);
    assert_eq!(hours(Grain::Day, Namespaces::Uids(Vec::new())).await, 0.0);
    store.roll_up(at(24 * 5)).await.unwrap();
    assert_eq!((hours(Grain::Hour, Namespaces::All).await, hours(Grain::Day, Namespaces::All).await), (0.0, 400.0));
    store.roll_up(at(24 * 500)).await.unwrap();
    assert_eq!((hours(Grain::Day, Namespaces::All).await, hours(Grain::Month, Namespaces::All).await), (0.0, 400.0));
}

async fn an_estimate_keeps_its_first_words_and_its_first_start(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let estimate = Estimate { made: at(0), likely: None, latest: Some(at(3)), pool: None };
    let later = Estimate { made: at(1), likely: Some(at(2)), latest: None, pool: Some("gpu".to_owned()) };
    for (key, estimate) in [("a", &estimate), ("a", &later), ("b", &later)] {
        store.keep_estimate(key, estimate).await.unwrap();
    }
    let version = store.experience_version().await.unwrap();
    for hour in [2, 5] {
        store.keep_start("a", at(hour)).await.unwrap();
    }
    assert_eq!(store.outcomes(at(0)).await.unwrap(), [Outcome { estimate, started: at(2) }]);
    assert_ne!(store.experience_version().await.unwrap(), version);

    let runs = [Some(60), None].map(|limit| PastRun {
        sort: Sort { namespace: "team", kind: "Job", limit, gpus: 8 }.into_owned(),
        seconds: 30,
    });
    for run in runs.iter().rev() {
        store.keep_run(run).await.unwrap();
    }
    store.prune_experience(at(1)).await.unwrap();
    assert_eq!((store.runs().await.unwrap(), store.outcomes(at(0)).await.unwrap()), (runs.into(), Vec::new()));
}

async fn a_notification_is_claimed_by_one_caller(url: &str) {
    let store = Store::connect(url).await.unwrap();
    let name = NamespacedName::new("team", "Job", "x");
    let told =
        Notification { cluster: None, at: at(1), name, owner: None, event: Milestone::Failed, detail: String::new() };
    let both =
        tokio::join!(store.claim_notification("key", "uid", &told), store.claim_notification("key", "uid", &told));
    assert!(both.0.unwrap() != both.1.unwrap());
    let has_told = async |uid, since| store.has_told(uid, &told, at(since)).await.unwrap();
    assert_eq!([has_told("uid", 1).await, has_told("uid", 2).await, has_told("other", 1).await], [true, false, false]);
    let of = async |uid: &str| store.notifications(&Namespaces::Uids(vec![uid.to_owned()]), at(0)).await.unwrap();
    assert_eq!((of("uid").await, of("other").await), (vec![told], Vec::new()));
    store.prune_notifications(at(2)).await.unwrap();
    assert_eq!(of("uid").await, []);
}
