#![cfg(test)]

use berth_model::{
    consent::{Consent, Existing},
    plan::{ConsequenceCode as Code, Effect, Plan, Step},
    problem::Problem,
};

fn answer(consent: &Consent, effect: Effect, codes: &[Code]) -> &'static str {
    let consequences = codes.iter().map(|code| code.says("")).collect();
    let step = Step { consequences, ..Step::new(effect, "Job", "team", "train") };
    match consent.check(&Plan { digest: "seen".to_owned(), items: vec![step], ..Plan::default() }) {
        Ok(()) => "yes",
        Err(Problem::NeedsConsent(_)) => "ask",
        Err(Problem::PlanChanged(_)) => "stale",
        Err(Problem::InUse(_)) => "in use",
        Err(Problem::Changed(_)) => "changed",
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn flags_go_only_so_far_and_a_digest_is_for_one_plan() {
    let flags = [Existing::Ask, Existing::Update, Existing::Replace].map(|existing| Consent::up_to(existing, false));
    let to = |digest: &str, flags: &Consent| Consent { plan: Some(digest.to_owned()), ..flags.clone() };
    for (effect, codes, expected) in [
        (Effect::Create, &[Code::PodsWait][..], ["yes", "yes", "yes"]),
        (Effect::Unchanged, &[Code::NothingRuns], ["yes", "yes", "yes"]),
        (Effect::Update, &[Code::Requeued], ["ask", "yes", "yes"]),
        (Effect::Update, &[Code::ClaimsDeleted], ["ask", "ask", "ask"]),
        (Effect::Update, &[Code::LaterChangeUndone], ["ask", "changed", "changed"]),
        (Effect::Scale, &[], ["yes", "yes", "yes"]),
        (Effect::Scale, &[Code::PodsStop], ["ask", "yes", "yes"]),
        (Effect::Scale, &[Code::PodsStop, Code::Requeued], ["ask", "ask", "ask"]),
        (Effect::Replace, &[], ["ask", "ask", "yes"]),
        (Effect::Delete, &[Code::TemplateInUse], ["ask", "ask", "in use"]),
    ] {
        assert_eq!(flags.each_ref().map(|flags| answer(flags, effect, codes)), expected, "{effect:?} {codes:?}");
        assert_eq!(answer(&Consent::GIVEN, effect, codes), "yes");
        assert_eq!(answer(&to("seen", &flags[0]), effect, codes), "yes");
        assert_eq!(answer(&to("other", &Consent::GIVEN), effect, codes), "stale");
    }
}
