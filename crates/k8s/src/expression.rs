//! CEL expressions about an object, within limits on their length and their work.

use std::{
    collections::HashMap,
    fmt,
    sync::{Arc, LazyLock, OnceLock},
};

use cel::{
    Context, Env, IdedExpr, ResolveResult, RuntimeOptions,
    common::ast::{EntryExpr, Expr},
    extractors::This,
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MOST_ITERATIONS: u64 = 10_000;
/// See [`growth`].
const MOST_GROWTH: u64 = 2_000;
pub(crate) const TOO_LARGE: &str = "its loops could build too large a value";
/// The parser takes these for variables.
const NAMESPACES: [&str; 10] =
    ["optional", "sets", "strings", "int", "double", "bool", "string", "list", "map", "null_type"];

static DECLARATIONS: LazyLock<Dialect> = LazyLock::new(|| {
    let mut environment = Env::stdlib();
    environment.set_options(RuntimeOptions::default().with_max_iterations(MOST_ITERATIONS));
    Dialect { environment: environment.into(), longest: 1_024, deepest: 24, variables: &["object", "entry"] }
});

/// What expressions of one sort may say.
pub(crate) struct Dialect {
    pub environment: Arc<Env>,
    pub longest: usize,
    pub deepest: u16,
    pub variables: &'static [&'static str],
}

/// It is parsed when it is first used.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Value", into = "String")]
pub struct Expression {
    source: String,
    parsed: OnceLock<Result<IdedExpr, String>>,
}

/// The values of an expression's variables.
pub struct Scope<'a>(Context<'a, 'a>);

impl Expression {
    /// Why it can give nothing, whatever the object.
    pub fn fault(&self) -> Option<&str> {
        self.parsed().err()
    }

    pub fn evaluate(&self, scope: &Scope) -> Result<Value, String> {
        let value = scope.0.resolve(self.parsed()?).map_err(|error| error.to_string())?;
        value.json().map_err(|error| error.to_string())
    }

    /// An expression that fails, as one does that reads a field before it is set, does not hold.
    pub fn holds(&self, scope: &Scope) -> bool {
        self.evaluate(scope).is_ok_and(|value| value == true)
    }

    /// Whether it may read a field or a key of this name.
    pub fn mentions(&self, name: &str) -> bool {
        let (source, is_letter) = (&self.source, |c: char| c.is_alphanumeric() || c == '_');
        let is_whole = |(at, _): (usize, &str)| {
            !source[..at].ends_with(is_letter) && !source[at + name.len()..].starts_with(is_letter)
        };
        source.match_indices(name).any(is_whole)
    }

    fn parsed(&self) -> Result<&IdedExpr, &str> {
        self.parsed.get_or_init(|| DECLARATIONS.parse(&self.source)).as_ref().map_err(String::as_str)
    }
}

impl Dialect {
    pub fn parse(&self, source: &str) -> Result<IdedExpr, String> {
        if source.len() > self.longest {
            return Err(format!("it is longer than {} bytes", self.longest));
        }
        let parsed = self.environment.parser().max_recursion_depth(self.deepest).parse(source).map_err(|errors| {
            let first = errors.errors.first().map(|error| format!(": {} at column {}", error.msg, error.pos.1));
            format!("it is not CEL{}", first.unwrap_or_default())
        })?;
        if growth(&parsed) > MOST_GROWTH {
            return Err(TOO_LARGE.to_owned());
        }
        let references = parsed.references();
        let is_unknown = |name: &&str| !self.variables.contains(name) && !NAMESPACES.contains(name);
        match references.variables().into_iter().filter(is_unknown).min() {
            Some(unknown) => Err(format!("it names {unknown}, and can name only {}", self.variables.join(" and "))),
            None => Ok(parsed.clone()),
        }
    }
}

impl Scope<'_> {
    pub fn of(object: &Value) -> Self {
        let mut context = Context::with_env(DECLARATIONS.environment.clone());
        // It fails only for a name that is taken.
        _ = context.add_function("sum", sum);
        context.add_variable_from_value("object", to_cel(object));
        Self(context)
    }

    pub fn with_entry(&self, entry: &Value) -> Scope<'_> {
        let mut context = self.0.new_inner_scope();
        context.add_variable_from_value("entry", to_cel(entry));
        Scope(context)
    }
}

/// How many copies of its inputs an expression could put into one value. A loop binds a variable, so it multiplies them
/// in a single iteration.
fn growth(expression: &IdedExpr) -> u64 {
    let sum = |parts: &mut dyn Iterator<Item = &IdedExpr>| parts.map(growth).fold(0, u64::saturating_add).max(1);
    match &expression.expr {
        Expr::Call(call) => sum(&mut call.target.as_deref().into_iter().chain(&call.args)),
        Expr::List(list) => sum(&mut list.elements.iter()),
        Expr::Map(map) => sum(&mut map.entries.iter().flat_map(|entry| match &entry.expr {
            EntryExpr::MapEntry(entry) => [&entry.key, &entry.value],
            EntryExpr::StructField(field) => [&field.value; 2],
        })),
        Expr::Select(select) => growth(&select.operand),
        Expr::Comprehension(each) => {
            let bound = growth(&each.iter_range).max(growth(&each.accu_init));
            bound.saturating_mul(sum(&mut [&each.loop_step, &each.result].into_iter()))
        }
        _ => 1,
    }
}

/// As Kubernetes has it for lists.
fn sum(This(numbers): This<Arc<Vec<cel::Value>>>) -> ResolveResult {
    numbers.iter().cloned().try_fold(cel::Value::Int(0), |sum, number| sum + number)
}

/// Through serde a count would become a `uint`, which CEL does not multiply by `2`.
fn to_cel(value: &Value) -> cel::Value {
    match value {
        Value::Null => cel::Value::Null,
        Value::Bool(truth) => cel::Value::Bool(*truth),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| cel::Value::Float(number.as_f64().unwrap_or_default()), cel::Value::Int)
        }
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => items.iter().map(to_cel).collect::<Vec<_>>().into(),
        Value::Object(fields) => {
            let present = fields.iter().filter(|(_, field)| !field.is_null());
            present.map(|(key, field)| (key.clone(), to_cel(field))).collect::<HashMap<_, _>>().into()
        }
    }
}

/// People write `count: 2` without quotes.
impl From<Value> for Expression {
    fn from(value: Value) -> Self {
        Self { source: value.as_str().map_or_else(|| value.to_string(), str::to_owned), parsed: OnceLock::new() }
    }
}

impl From<Expression> for String {
    fn from(expression: Expression) -> Self {
        expression.source
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Expression {}

impl fmt::Debug for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(f)
    }
}

impl JsonSchema for Expression {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Expression".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "x-kubernetes-preserve-unknown-fields": true })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(source: &str, expected: Result<Value, &str>) {
        let object = json!({ "spec": { "shards": 3, "gone": null, "items": Vec::from_iter(0..200) } });
        match (Expression::from(json!(source)).evaluate(&Scope::of(&object)), expected) {
            (Err(error), Err(words)) => assert!(error.contains(words), "{source}: {error}"),
            (found, expected) => assert_eq!(found, expected.map_err(str::to_owned), "{source}"),
        }
    }

    #[test]
    fn numbers_are_signed_and_null_is_absent() {
        check("object.spec.shards * 2 - 1", Ok(json!(5)));
        check("object.spec.?gone.orValue(1)", Ok(json!(1)));
        check("object.spec.items.sum()", Ok(json!(19_900)));
        check("object.spec.gone", Err("gone"));
    }

    #[test]
    fn a_mistake_is_named() {
        check("object.spec.", Err("it is not CEL"));
        check("", Err("it is not CEL"));
        check("self.spec.shards", Err("it names self"));
        check("1 / (object.spec.shards - 3)", Err("zero"));
    }

    #[test]
    fn length_depth_and_work_are_limited() {
        check(&"1".repeat(1_025), Err("longer than 1024 bytes"));
        for (open, close) in [("(", ")"), ("[", "]"), ("", "+1"), ("!(", ")"), ("true?1:", ""), ("{1:", "}")] {
            check(&format!("{}1{}", open.repeat(140), close.repeat(140)), Err("it is not CEL"));
        }
        check("object.spec.items.all(a, object.spec.items.all(b, true))", Err("budget"));
        check(&format!("['x']{}", ".map(a, a + a)".repeat(9)), Err("too large a value"));
        check(
            &format!("['x']{}.size() > 0{}", ".all(a, [a + a + a + a + a + a]".repeat(5), ")".repeat(5)),
            Err("too large a value"),
        );
    }
}
