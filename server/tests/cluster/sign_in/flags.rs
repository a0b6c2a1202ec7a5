use crate::support::{berth, run};

#[tokio::test]
async fn sign_in_that_would_be_unsafe_or_incomplete_does_not_start() {
    for (flags, complaint) in [
        ("--auth proxy --proxy-user-header x-user", "believes no one"),
        ("--auth proxy --proxy-peers 127.0.0.1", "needs --proxy-user-header"),
        ("--auth proxy --proxy-peers 0.0.0.0/0", "let anyone claim any name"),
        ("--auth token --public-url http://berth.example", "must be https"),
        ("--auth token --public-url https://berth.example/tools", "--base-path"),
        ("--auth oidc", "needs --oidc-issuer-url"),
    ] {
        let output = run(berth().args(["serve", "--listen", "127.0.0.1:0"]).args(flags.split(' ')), "").await;
        assert!(output.code == 2 && output.stderr.contains(complaint), "{flags}: {}", output.stderr);
    }
}
