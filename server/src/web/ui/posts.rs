//! Forms that the browser posted itself, because the browser half is missing or has not loaded yet.
//!
//! A success redirects. Anything else shows the form's page again, with everything that was typed.

use axum::{
    body::Body,
    extract::{FromRequest, Path, Request},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use berth_app::{
    forms::{self, HistoryQuery, Intent, Named, Returned, Rollback, Rows, TemplateAction, WebhookSwitch, WorkloadForm},
    urls::{self, Section},
};
use berth_model::{
    forms::{ImportForm, LaunchForm, PolicyForm, PoolForm, RuleForm, TemplateForm},
    pool::Declaration,
    problem::Problem,
    rule::Rule,
};
use berth_portal::Portal;
use serde::{Deserialize, de::DeserializeOwned};

use super::{Visitor, render};

pub async fn launch(Path(ns): Path<String>, visitor: Visitor, post: Post<LaunchForm>) -> Response {
    if !post.intent.submits() {
        return post.revise(visitor).await;
    }
    let outcome = visitor.0.launch(&ns, &post.form, post.intent.consent(), post.intent.existing()).await;
    post.conclude(outcome.map(|_| Section::Workloads.url(&ns)), visitor).await
}

/// The part of an address that an editor needs, whether or not it names an object too.
#[derive(Deserialize)]
pub struct Within {
    namespace: String,
}

pub async fn save_template(
    Path(Within { namespace: ns }): Path<Within>,
    visitor: Visitor,
    post: Post<TemplateForm>,
) -> Response {
    if !post.intent.submits() {
        return post.revise(visitor).await;
    }
    let outcome = visitor.0.save_template(&ns, &post.form).await.map(|_| urls::saved_template(&ns, &post.form));
    post.conclude(outcome, visitor).await
}

pub async fn act_on_template(
    Path((ns, name)): Path<(String, String)>,
    visitor: Visitor,
    post: Post<TemplateAction>,
) -> Response {
    let next = if post.intent.deletes() { Section::Templates.url(&ns) } else { urls::template(&ns, &name) };
    let outcome = post.form.carry_out(post.intent, &visitor.0, &ns, &name).await;
    post.conclude(outcome.map(|()| next), visitor).await
}

pub async fn import_templates(Path(ns): Path<String>, visitor: Visitor, post: Post<ImportForm>) -> Response {
    if !post.intent.submits() {
        return post.revise(visitor).await;
    }
    let outcome = visitor.0.import_templates(&ns, &post.form.manifest, post.intent.existing()).await;
    post.conclude(outcome.map(|_| Section::Templates.url(&ns)), visitor).await
}

pub async fn save_policy(Path(ns): Path<String>, visitor: Visitor, post: Post<PolicyForm>) -> Response {
    if !post.intent.submits() {
        return post.revise(visitor).await;
    }
    let outcome = visitor.0.save_policy(&ns, &post.form).await;
    post.conclude(outcome.map(|()| urls::saved_policy(&ns)), visitor).await
}

pub async fn save_rule(
    Path(Within { namespace: ns }): Path<Within>,
    visitor: Visitor,
    post: Post<RuleForm>,
) -> Response {
    if !post.intent.submits() {
        return post.revise(visitor).await;
    }
    let outcome = visitor.0.save_rule(&post.form).await;
    post.conclude(outcome.map(|()| Section::Rules.url(&ns)), visitor).await
}

pub async fn delete_rule(Path(ns): Path<String>, visitor: Visitor, post: Post<Named>) -> Response {
    if !post.intent.deletes() {
        return post.stay(visitor).await;
    }
    let outcome = visitor.0.delete::<Rule>(&post.form.name).await;
    post.conclude(outcome.map(|()| Section::Rules.url(&ns)), visitor).await
}

pub async fn save_pool(
    Path(Within { namespace: ns }): Path<Within>,
    visitor: Visitor,
    post: Post<PoolForm>,
) -> Response {
    if !post.intent.submits() {
        return post.revise(visitor).await;
    }
    let outcome = visitor.0.save_pool(&post.form).await;
    post.conclude(outcome.map(|()| Section::Pools.url(&ns)), visitor).await
}

/// The form names a pool to delete, or a node to declare one from.
pub async fn change_pools(Path(ns): Path<String>, visitor: Visitor, post: Post<Named>) -> Response {
    let name = &post.form.name;
    let outcome = match post.intent {
        Intent::Delete => visitor.0.delete::<Declaration>(name).await.map(|()| Section::Pools.url(&ns)),
        Intent::Submit => visitor.0.declare_pool_like(name).await.map(|pool| urls::pool_editor(&ns, Some(&pool))),
        _ => return post.stay(visitor).await,
    };
    post.conclude(outcome, visitor).await
}

pub async fn change_workload(Path(ns): Path<String>, visitor: Visitor, post: Post<WorkloadForm>) -> Response {
    let form = &post.form;
    let outcome = match post.intent {
        Intent::Delete => visitor.0.delete_workload(&ns, &form.workload()).await,
        Intent::Submit => visitor.0.scale(&ns, &form.workload(), &form.pod_set, &form.replicas).await,
        _ => return post.stay(visitor).await,
    };
    post.conclude(outcome.map(|()| Section::Workloads.url(&ns)), visitor).await
}

pub async fn roll_back(Path(ns): Path<String>, visitor: Visitor, post: Post<Rollback>) -> Response {
    if !post.intent.submits() {
        return post.stay(visitor).await;
    }
    let outcome = post.form.carry_out(post.intent, &visitor.0, &ns).await;
    let next = urls::history(&ns, &HistoryQuery::all(post.form.scope));
    post.conclude(outcome.map(|()| next), visitor).await
}

pub struct Post<F> {
    form: F,
    intent: Intent,
    switch: Option<WebhookSwitch>,
    request: Parts,
}

impl<F: DeserializeOwned> FromRequest<Portal> for Post<F> {
    type Rejection = Response;

    async fn from_request(request: Request, portal: &Portal) -> Result<Self, Response> {
        let (request, body) = request.into_parts();
        let body = String::from_request(Request::from_parts(request.clone(), body), portal).await;
        let body = body.map_err(IntoResponse::into_response)?;
        let form = forms::decode(&body).map_err(|problem| (status(&problem), problem.to_string()).into_response())?;
        Ok(Self { form, intent: Intent::of(&body), switch: WebhookSwitch::of(&body), request })
    }
}

impl<F: Clone + Send + Sync + 'static> Post<F> {
    async fn revise(mut self, visitor: Visitor) -> Response
    where
        F: Rows,
    {
        self.form.edit_rows(self.intent);
        self.stay(visitor).await
    }

    /// Shows the form again, after switching the webhook if one of its buttons was pressed.
    async fn stay(self, visitor: Visitor) -> Response {
        if let Some(WebhookSwitch { namespace, mode }) = &self.switch
            && let Err(problem) = visitor.0.set_webhook_mode(namespace, *mode).await
        {
            return self.conclude(Err(problem), visitor).await;
        }
        self.show_again(None, visitor).await
    }

    /// A good `outcome` is the address to go to.
    async fn conclude(self, outcome: Result<String, Problem>, visitor: Visitor) -> Response {
        match outcome {
            Ok(next) => Redirect::to(&next).into_response(),
            Err(problem) => (status(&problem), self.show_again(Some(problem), visitor).await).into_response(),
        }
    }

    async fn show_again(self, problem: Option<Problem>, visitor: Visitor) -> Response {
        let returned = Returned { form: self.form, problem };
        render::page_with(returned, visitor, Request::from_parts(self.request, Body::empty())).await
    }
}

fn status(problem: &Problem) -> StatusCode {
    StatusCode::from_u16(problem.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}
