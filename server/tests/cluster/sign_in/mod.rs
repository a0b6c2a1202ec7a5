mod acting;
mod flags;
mod provider;
mod proxy;
mod token;

use berth_sandbox::Contents;
use reqwest::Method;

use crate::support::{Cluster, Reply, Server, eventually, send};

const TEMPLATES: &str = "/apis/v1/namespaces/default/compute_templates";
const PAGE: &str = "/ns/default/templates";

/// A cluster whose namespace `default` the service account `ada` and the group `makers` may administer.
async fn cluster() -> Cluster {
    let cluster = Cluster::start(Contents::Empty).await;
    for command in [
        "create serviceaccount ada",
        "create rolebinding makers --clusterrole cluster-admin --serviceaccount default:ada --group makers",
    ] {
        cluster.kubectl(&command.split(' ').collect::<Vec<_>>(), "").await;
    }
    cluster
}

async fn serve(cluster: &Cluster, variables: &[(&str, &str)]) -> Server {
    let mut server = Server::start_with(&cluster.sandbox.kubeconfig(), variables).await;
    server.http = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap();
    eventually("Berth is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;
    server
}

async fn get(server: &Server, path: &str, headers: &[(&str, &str)]) -> Reply {
    let request = server.request(Method::GET, path);
    send(headers.iter().fold(request, |request, (name, value)| request.header(*name, *value))).await
}
