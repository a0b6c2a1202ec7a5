use berth_model::problem::Problem;
use leptos::prelude::*;

use crate::{components::ProblemPage, sign_in};

#[component]
pub fn NotFoundPage() -> impl IntoView {
    let is_stranger = sign_in::standing().is_some_and(|standing| standing.is_signed_out);
    let problem = if is_stranger { Problem::signed_out() } else { Problem::NotFound("This page".to_owned()) };
    view! { <main><ProblemPage problem /></main> }.into_any()
}
