//! What Kubernetes adds to CEL for selectors: quantities and semantic versions.

use std::{cell::RefCell, cmp::Ordering, collections::HashMap, fmt::Display, sync::Arc};

use berth_model::quantity::Quantity;
use cel::{
    Context, Env, ExecutionError, ResolveResult, Value,
    extractors::This,
    objects::{Key, Opaque},
};
use regex::{Regex, RegexBuilder};

/// Stands for `attributes[…]` and `capacity[…]`, where an unknown domain is an empty map.
pub(super) const DOMAIN: &str = "@domain";
/// Stands for `matches`, which would compile its pattern for each device and at any size.
pub(super) const MATCHES: &str = "@matches";
const LARGEST_PATTERN: usize = 1 << 18;
const MOST_PATTERNS: usize = 32;

#[derive(Debug, PartialEq, Eq)]
struct Amount(Quantity);

#[derive(Debug, PartialEq, Eq)]
struct Version(semver::Version);

impl Opaque for Amount {
    fn runtime_type_name(&self) -> &str {
        "kubernetes.Quantity"
    }
}

impl Opaque for Version {
    fn runtime_type_name(&self) -> &str {
        "kubernetes.Semver"
    }
}

type Text = Arc<String>;
type Outcome<T> = Result<T, ExecutionError>;

pub(super) fn context(environment: Arc<Env>) -> Context<'static, 'static> {
    let mut context = Context::with_env(environment);
    let part = |of: fn(&semver::Version) -> u64| {
        move |This(own): This<Value>| downcast::<Version>(&own).map(|own| of(&own.0).cast_signed())
    };
    // Each fails only for a name that is taken.
    _ = [
        context.add_function(DOMAIN, domain),
        context.add_function(MATCHES, matches),
        context.add_function("quantity", |text: Text| text.parse().map(amount).map_err(failure)),
        context.add_function("isQuantity", |text: Text| text.parse::<Quantity>().is_ok()),
        context.add_function("semver", |text: Text| version(&text)),
        context.add_function("isSemver", |text: Text| version(&text).is_ok()),
        context.add_function("compareTo", |This(own), other| compare(&own, &other).map(|order| order as i64)),
        context.add_function("isGreaterThan", |This(own), other| compare(&own, &other).map(Ordering::is_gt)),
        context.add_function("isLessThan", |This(own), other| compare(&own, &other).map(Ordering::is_lt)),
        context.add_function("add", |This(own), other| Outcome::Ok(amount(quantity(&own)? + quantity(&other)?))),
        context.add_function("sub", |This(own), other| Outcome::Ok(amount(quantity(&own)? - quantity(&other)?))),
        context.add_function("sign", |This(own)| quantity(&own).map(|own| own.cmp(&Quantity::ZERO) as i64)),
        context.add_function("isInteger", |This(own)| quantity(&own).map(Quantity::is_whole)),
        context.add_function("asInteger", |This(own)| quantity(&own).map(Quantity::to_units)),
        context.add_function("major", part(|version| version.major)),
        context.add_function("minor", part(|version| version.minor)),
        context.add_function("patch", part(|version| version.patch)),
    ];
    context
}

pub(super) fn amount(quantity: Quantity) -> Value {
    Value::Opaque(Arc::new(Amount(quantity)))
}

pub(super) fn version(text: &str) -> ResolveResult {
    text.parse().map(|version| Value::Opaque(Arc::new(Version(version)))).map_err(failure)
}

fn domain(domains: Value, name: Text) -> ResolveResult {
    let Value::Map(domains) = domains else { return Err(failure("it indexes what is no map")) };
    Ok(domains.map.get(&Key::String(name)).cloned().unwrap_or_else(|| HashMap::<String, Value>::new().into()))
}

fn matches(This(text): This<Text>, pattern: Text) -> Outcome<bool> {
    thread_local!(static COMPILED: RefCell<HashMap<Text, Result<Regex, regex::Error>>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() > MOST_PATTERNS {
            compiled.clear();
        }
        let compile = |pattern: &Text| RegexBuilder::new(pattern).size_limit(LARGEST_PATTERN).build();
        compiled.entry(pattern).or_insert_with_key(compile).as_ref().map(|it| it.is_match(&text)).map_err(failure)
    })
}

fn compare(own: &Value, other: &Value) -> Outcome<Ordering> {
    match downcast::<Version>(own) {
        Ok(own) => Ok(own.0.cmp_precedence(&downcast::<Version>(other)?.0)),
        Err(_) => Ok(quantity(own)?.cmp(&quantity(other)?)),
    }
}

fn quantity(value: &Value) -> Outcome<Quantity> {
    if let Value::Int(units) = value { Ok(Quantity::units(*units)) } else { downcast::<Amount>(value).map(|it| it.0) }
}

fn downcast<T: Opaque>(value: &Value) -> Outcome<&T> {
    let found = if let Value::Opaque(opaque) = value { opaque.downcast_ref() } else { None };
    found.ok_or_else(|| failure("it mixes a quantity, a version and another type"))
}

fn failure(cause: impl Display) -> ExecutionError {
    ExecutionError::function_error("selector", cause)
}
