use berth_model::problem::Problem;
use leptos::prelude::*;

use crate::components::ProblemPage;

#[component]
pub fn NotFoundPage() -> impl IntoView {
    view! { <main><ProblemPage problem=Problem::NotFound("This page".to_owned()) /></main> }.into_any()
}
