//! Sending notifications to a webhook that takes Slack's messages.

use std::time::Duration;

use berth_model::notification::Notification;
use itertools::Itertools;
use reqwest::{Client, StatusCode, Url, header::RETRY_AFTER, redirect};
use serde_json::json;
use tokio::{sync::mpsc, time::sleep};

/// Slack takes one message a second, so those that come faster share one.
const PAUSE: Duration = Duration::from_secs(1);
const MOST_LINES: usize = 20;
const PATIENCE: Duration = Duration::from_secs(10);
const LONGEST_BACKOFF_SECONDS: u64 = 60;

/// Returns at once without an address.
pub(super) async fn deliver(webhook: Option<&Url>, mut unsent: mpsc::Receiver<Notification>) {
    let (Some(webhook), mut batch) = (webhook, Vec::new()) else { return };
    while unsent.recv_many(&mut batch, MOST_LINES).await > 0 {
        let text = batch.drain(..).map(|one| as_text(&line(&one))).join("\n");
        // The address is a secret.
        if let Err(error) = send(webhook, &text).await.map_err(reqwest::Error::without_url) {
            tracing::warn!("a notification may not have arrived, and is not sent again: {error}");
        }
        sleep(PAUSE).await;
    }
}

/// Only a 429 says for sure that the message was not taken, so only that leads to another try.
async fn send(webhook: &Url, text: &str) -> reqwest::Result<()> {
    let client = Client::builder().timeout(PATIENCE).redirect(redirect::Policy::none()).build()?;
    let message = json!({ "text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false });
    let mut reply = client.post(webhook.clone()).json(&message).send().await?;
    if reply.status() == StatusCode::TOO_MANY_REQUESTS {
        let seconds = reply.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        sleep(Duration::from_secs(seconds.unwrap_or(1).min(LONGEST_BACKOFF_SECONDS))).await;
        reply = client.post(webhook.clone()).json(&message).send().await?;
    }
    if reply.error_for_status()?.status().is_redirection() {
        tracing::warn!("a notification has not arrived: the webhook redirects, and Berth does not follow");
    }
    Ok(())
}

fn line(Notification { cluster, name, owner, event, detail, .. }: &Notification) -> String {
    let owner = owner.as_ref().map(|owner| format!(", launched by {owner},")).unwrap_or_default();
    let cluster = cluster.as_ref().map(|cluster| format!(" on {cluster}")).unwrap_or_default();
    format!("{name}{cluster}{owner} {}. {detail}", event.predicate()).trim_end().to_owned()
}

/// Slack reads `<…>` as a link or a mention. Mattermost and its like read Markdown whatever they are told, and `@all`
/// too. A word joiner, which does not show, breaks those.
fn as_text(line: &str) -> String {
    let mut text = String::new();
    for (before, own) in std::iter::once(' ').chain(line.chars()).tuple_windows() {
        match own {
            '&' => text.push_str("&amp;"),
            '<' => text.push_str("&lt;"),
            '>' => text.push_str("&gt;"),
            '@' if !before.is_alphanumeric() => text.push_str("@\u{2060}"),
            '(' | '/' if before == ']' || before == ':' => text.extend(['\u{2060}', own]),
            _ => text.push(if own.is_control() { ' ' } else { own }),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_mention_link_or_start_a_line() {
        assert_eq!(as_text("<!channel> & <http://a|b>"), "&lt;!channel&gt; &amp; &lt;http:\u{2060}//a|b&gt;");
        assert_eq!(as_text("@all\n[a](b)"), "@\u{2060}all [a]\u{2060}(b)");
        assert_eq!(
            as_text("Job vision/train, launched by ana@example.com,"),
            "Job vision/train, launched by ana@example.com,"
        );
    }
}
