//! Templates and their lifecycle.

use axum::{
    Json, Router,
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use berth_model::{
    problem::Problem,
    submission::Existing,
    template::Template,
    views::{Freshness, Start, TemplateCard},
};
use berth_portal::{Portal, Session};
use berth_workloads::template;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Failure,
    extract::{Caller, Params, Saving, Text},
    revisions::{may_replace, refusal, tagged},
};

type Named = Path<(String, String)>;
type Reply = Result<Response, Failure>;

/// Under `/namespaces/{namespace}`.
pub fn router() -> Router<Portal> {
    Router::new()
        .route("/templates", get(list).post(create))
        .route("/templates/{name}", get(read).put(replace).delete(delete))
        .route("/templates/{name}/duplicate", post(duplicate))
        .route("/templates/{name}/disable", post(|caller, name| set_disabled(caller, name, true)))
        .route("/templates/{name}/enable", post(|caller, name| set_disabled(caller, name, false)))
        .route("/templates/{name}/revisions", get(revisions))
        .route("/templates/{name}/revisions/{revision}/restore", post(restore))
        .route("/template-export", get(export))
        .route("/template-import", post(import))
        .route("/template-proposal", get(propose))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Deleting {
    force: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Importing {
    #[serde(default)]
    dry_run: bool,
    existing: Option<Existing>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Name<T> {
    name: T,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pool {
    pool: String,
}

async fn list(Caller(session): Caller, Path(namespace): Path<String>) -> Reply {
    let cards = session.template_cards(&namespace, Freshness::Latest).await?;
    Ok(Json(json!({ "items": cards.iter().map(card).collect::<Value>() })).into_response())
}

async fn read(Caller(session): Caller, Path((namespace, name)): Named) -> Reply {
    current(&session, &namespace, &name).await
}

async fn create(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Params(saving): Params<Saving>,
    Text(body): Text,
) -> Reply {
    let template = template::from_request(&body, "")?;
    if saving.dry_run {
        return preview(&session, &namespace, template).await;
    }
    session.create_template(&namespace, &template, None).await?;
    current(&session, &namespace, &template.name).await
}

async fn replace(
    Caller(session): Caller,
    Path((namespace, name)): Named,
    Params(saving): Params<Saving>,
    headers: HeaderMap,
    Text(body): Text,
) -> Reply {
    let template = template::from_request(&body, &name)?;
    if saving.dry_run {
        return preview(&session, &namespace, template).await;
    }
    match session.replace_template(&namespace, &template, &|stored| may_replace(&headers, stored)).await {
        Ok(()) => current(&session, &namespace, &name).await,
        Err(problem) => Ok(refusal(&headers, problem)),
    }
}

async fn delete(Caller(session): Caller, Path((namespace, name)): Named, Params(deleting): Params<Deleting>) -> Reply {
    if deleting.force {
        session.delete_template(&namespace, &name).await?;
    } else {
        session.delete_unused_template(&namespace, &name).await?;
    }
    Ok(StatusCode::NO_CONTENT.into_response())
}

async fn duplicate(Caller(session): Caller, Path((namespace, name)): Named, Text(body): Text) -> Reply {
    let copy: Name<String> = serde_json::from_str(&body).map_err(|error| Problem::at("body", error))?;
    session.duplicate_template(&namespace, &name, &copy.name).await?;
    current(&session, &namespace, &copy.name).await
}

async fn set_disabled(Caller(session): Caller, Path((namespace, name)): Named, disabled: bool) -> Reply {
    session.set_template_disabled(&namespace, &name, disabled).await?;
    current(&session, &namespace, &name).await
}

async fn revisions(Caller(session): Caller, Path((namespace, name)): Named) -> Reply {
    Ok(Json(json!({ "items": session.template_revisions(&namespace, &name).await? })).into_response())
}

async fn restore(Caller(session): Caller, Path((namespace, name, revision)): Path<(String, String, String)>) -> Reply {
    session.restore_template(&namespace, &name, &revision).await?;
    current(&session, &namespace, &name).await
}

async fn export(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Params(only): Params<Name<Option<String>>>,
) -> Reply {
    let yaml = session.export_templates(&namespace, only.name.as_deref()).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/yaml"),
        (header::CONTENT_DISPOSITION, "attachment; filename=templates.yaml"),
    ];
    Ok((headers, yaml).into_response())
}

async fn import(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Params(how): Params<Importing>,
    Text(body): Text,
) -> Reply {
    let items = if how.dry_run {
        session.preview_import(&namespace, &body).await?
    } else {
        session.import_templates(&namespace, &body, how.existing.unwrap_or(Existing::Ask)).await?
    };
    Ok(Json(json!({ "items": items })).into_response())
}

async fn propose(Caller(session): Caller, Path(namespace): Path<String>, Params(from): Params<Pool>) -> Reply {
    let (template, _) = session.template_editor(&namespace, &Start::Pool(from.pool)).await?.form.draft();
    Ok(Json(template).into_response())
}

async fn preview(session: &Session, namespace: &str, template: Template) -> Reply {
    let (name, preview) = (template.name.clone(), session.preview_saving(namespace, template).await?);
    let mut body = json!({ "availability": preview.availability, "matching": preview.matching, "unseenByKuberay": preview.unseen_by_kuberay });
    if let Some(edit) = preview.edit {
        body["edit"] = json!(edit);
        body["users"] = json!(session.template_detail(namespace, &name).await?.users);
    }
    Ok(Json(body).into_response())
}

async fn current(session: &Session, namespace: &str, name: &str) -> Reply {
    let detail = session.template_detail(namespace, name).await?;
    let mut body = card(&detail.card);
    body["managedBy"] = json!(detail.manager);
    body["users"] = json!(detail.users);
    body["unseenByKuberay"] = json!(detail.unseen_by_kuberay);
    Ok(tagged(body, &detail.card.revision))
}

fn card(card: &TemplateCard) -> Value {
    let (key, content) = match &card.template {
        Ok(template) => ("template", json!(template)),
        Err(broken) => ("broken", json!(broken)),
    };
    json!({ "name": card.name(), key: content, "revision": card.revision, "provenance": card.provenance, "availability": card.availability })
}
