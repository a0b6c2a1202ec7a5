//! Keeping a page current. Effects run only in the browser, so none of this happens on the server.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};

const REFRESH: Duration = Duration::from_secs(2);

/// Calls `refresh` every few seconds while the page can be seen.
pub fn regularly(refresh: impl Fn() + Copy + 'static) {
    Effect::new(move || {
        let tick = move || {
            if !document().hidden() {
                refresh();
            }
        };
        if let Ok(timer) = set_interval_with_handle(tick, REFRESH) {
            on_cleanup(move || timer.clear());
        }
    });
}

/// Sends `request` again whenever a signal that it reads changes, and [`regularly`].
///
/// `show` gets each reply, except one that a newer reply has overtaken.
pub fn follow<Reply: Future + 'static>(
    request: impl Fn() -> Reply + 'static,
    show: impl Fn(Reply::Output) + Copy + 'static,
) {
    let clock = Trigger::new();
    regularly(move || clock.notify());
    let newest_shown = StoredValue::new(0_u64);
    Effect::new(move |previous: Option<u64>| {
        clock.track();
        let reply = request();
        // The first run only subscribes: the page came with its data.
        let Some(turn) = previous.map(|turn| turn + 1) else { return 0 };
        spawn_local(async move {
            let reply = reply.await;
            // There is no value once the page has been left.
            if newest_shown.try_get_value().is_some_and(|shown| shown < turn) {
                newest_shown.set_value(turn);
                show(reply);
            }
        });
        turn
    });
}
