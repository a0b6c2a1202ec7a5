//! CEL expressions that choose devices.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, OnceLock},
};

use cel::{
    Context, Env, ExecutionError, IdedExpr, RuntimeOptions, Value,
    common::ast::{EntryExpr, Expr, operators},
    extensions,
};

use super::{
    Attribute, Device, ResourceSlice, functions,
    table::{Entry, Table},
};
use crate::{
    api_structs,
    expression::{Dialect, TOO_LARGE},
};

/// A device has at most 32 attributes, so this allows one loop within another.
const MOST_ITERATIONS: u64 = 2_000;
/// Each can build a value far larger than its inputs.
const UNBOUNDED: [&str; 3] = ["replace", "join", "format"];

static DIALECT: LazyLock<Dialect> = LazyLock::new(|| {
    let mut environment = Env::stdlib();
    environment.set_options(RuntimeOptions::default().with_max_iterations(MOST_ITERATIONS));
    for extension in [extensions::bindings, extensions::strings, extensions::sets, extensions::two_var_comprehensions] {
        // It fails only for a name that is taken.
        _ = environment.add_extension(extension);
    }
    Dialect { environment: environment.into(), longest: 10 * 1024, deepest: 48, variables: &["device"] }
});

api_structs! {
    pub struct Selector {
        cel: Cel,
    }

    struct Cel {
        expression: Source,
    }
}

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
struct Source {
    text: Arc<str>,
    #[serde(skip)]
    parsed: OnceLock<Result<Program, SelectorFault>>,
}

#[derive(Clone, Debug)]
struct Program {
    expression: IdedExpr,
    reads: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SelectorFault {
    /// The scheduler fails on it too.
    Wrong(String),
    /// What it uses that Berth does not evaluate, such as a function.
    Unsupported(String),
}

impl Selector {
    /// Why it can choose nothing, whatever the device.
    pub fn fault(&self) -> Option<&SelectorFault> {
        self.parsed().err()
    }

    pub fn holds(&self, slice: &ResourceSlice, device: &Device) -> Result<bool, SelectorFault> {
        static ROOT: LazyLock<Context> = LazyLock::new(|| functions::context(DIALECT.environment.clone()));
        let mut scope = ROOT.new_inner_scope();
        scope.add_variable_from_value("device", describe(&slice.spec.driver, device));
        match scope.resolve(&self.parsed().map_err(Clone::clone)?.expression) {
            Ok(Value::Bool(holds)) => Ok(holds),
            Ok(_) => Err(SelectorFault::Wrong("it gives neither true nor false".to_owned())),
            Err(ExecutionError::UndeclaredReference(name)) => Err(SelectorFault::Unsupported(name.to_string())),
            Err(ExecutionError::NoSuchKey(name)) => {
                Err(SelectorFault::Wrong(format!("the device {} of {} has no {name}", device.name, slice.spec.driver)))
            }
            Err(ExecutionError::FunctionError { message, .. }) => Err(SelectorFault::Wrong(message)),
            Err(error) => Err(SelectorFault::Wrong(error.to_string())),
        }
    }

    pub fn text(&self) -> &Arc<str> {
        &self.cel.expression.text
    }

    /// The attributes and capacities that its answer rests on, without their domains. `None` if it could be any.
    pub fn reads(&self) -> Option<&[String]> {
        self.parsed().ok()?.reads.as_deref()
    }

    fn parsed(&self) -> Result<&Program, &SelectorFault> {
        let Source { text, parsed } = &self.cel.expression;
        let parse = || {
            let mut parsed = DIALECT.parse(text).map_err(|cause| match cause.as_str() {
                TOO_LARGE => SelectorFault::Unsupported("loops that could build so large a value".to_owned()),
                _ => SelectorFault::Wrong(cause),
            })?;
            if let Some(name) = UNBOUNDED.into_iter().find(|name| parsed.references().has_function(name)) {
                return Err(SelectorFault::Unsupported(name.to_owned()));
            }
            redirect(&mut parsed);
            let mut reads = Vec::new();
            let is_known = note_reads(&mut parsed, &[], &mut reads);
            Ok(Program { expression: parsed, reads: is_known.then_some(reads) })
        };
        parsed.get_or_init(parse).as_ref()
    }
}

/// Sends to [`functions`] what the standard library does otherwise than a selector needs.
fn redirect(expression: &mut IdedExpr) {
    let is_by_domain = |map: &IdedExpr| matches!(&map.expr, Expr::Select(select) if ["attributes", "capacity"].contains(&select.field.as_str()));
    if let Expr::Call(call) = &mut expression.expr {
        if call.func_name == operators::INDEX && call.args.first().is_some_and(is_by_domain) {
            functions::DOMAIN.clone_into(&mut call.func_name);
        } else if call.func_name == "matches" {
            functions::MATCHES.clone_into(&mut call.func_name);
        }
    }
    parts(expression).into_iter().for_each(redirect);
}

/// Whether each use of `device` names what it reads, as `device.attributes['d.io'].model` does. `domains` are the
/// variables that `cel.bind` has given such a map.
fn note_reads(expression: &mut IdedExpr, domains: &[String], reads: &mut Vec<String>) -> bool {
    let is_device = |one: &IdedExpr| matches!(&one.expr, Expr::Ident(name) if name == "device");
    let is_domain = |one: &IdedExpr| match &one.expr {
        Expr::Ident(name) => domains.contains(name),
        Expr::Call(call) if call.func_name == functions::DOMAIN => matches!(
            &call.args[..],
            [IdedExpr { expr: Expr::Select(table), .. }, IdedExpr { expr: Expr::Literal(_), .. }] if is_device(&table.operand)
        ),
        _ => false,
    };
    match &mut expression.expr {
        Expr::Select(select) if is_device(&select.operand) => {
            ["driver", "allowMultipleAllocations"].contains(&select.field.as_str())
        }
        Expr::Select(select) if is_domain(&select.operand) => {
            reads.push(select.field.clone());
            true
        }
        // A binding is a loop over nothing.
        Expr::Comprehension(bind)
            if is_domain(&bind.accu_init)
                && matches!(&bind.iter_range.expr, Expr::List(list) if list.elements.is_empty()) =>
        {
            note_reads(&mut bind.result, &[domains, std::slice::from_ref(&bind.accu_var)].concat(), reads)
        }
        Expr::Ident(_) => !is_device(expression) && !is_domain(expression),
        _ => parts(expression).into_iter().all(|part| note_reads(part, domains, reads)),
    }
}

fn parts(expression: &mut IdedExpr) -> Vec<&mut IdedExpr> {
    match &mut expression.expr {
        Expr::Call(call) => call.target.as_deref_mut().into_iter().chain(&mut call.args).collect(),
        Expr::List(list) => list.elements.iter_mut().collect(),
        Expr::Map(map) => {
            let entries = map.entries.iter_mut().flat_map(|entry| match &mut entry.expr {
                EntryExpr::MapEntry(entry) => vec![&mut entry.key, &mut entry.value],
                EntryExpr::StructField(field) => vec![&mut field.value],
            });
            entries.collect()
        }
        Expr::Select(select) => vec![&mut select.operand],
        Expr::Comprehension(each) => {
            let each = &mut **each;
            vec![&mut each.iter_range, &mut each.accu_init, &mut each.loop_cond, &mut each.loop_step, &mut each.result]
        }
        _ => Vec::new(),
    }
}

/// The variable `device`.
fn describe(driver: &str, device: &Device) -> Value {
    let attribute = |Attribute { int, bool, string, version }: &Attribute| {
        let scalar = int.map(Value::Int).or(bool.map(Value::Bool)).or(string.as_deref().map(Value::from));
        scalar.or_else(|| functions::version(version.as_deref()?).ok())
    };
    let fields = HashMap::from([
        ("driver", driver.into()),
        ("allowMultipleAllocations", device.allow_multiple_allocations.into()),
        ("attributes", by_domain(driver, &device.attributes, attribute)),
        ("capacity", by_domain(driver, &device.capacity, |capacity| Some(functions::amount(capacity.value)))),
    ]);
    fields.into()
}

fn by_domain<T: Entry>(driver: &str, entries: &Table<T>, value: impl Fn(&T) -> Option<Value>) -> Value {
    let mut domains: HashMap<&str, HashMap<&str, Value>> = HashMap::new();
    for (key, entry) in entries.iter() {
        let (domain, name) = key.split_once('/').unwrap_or((driver, key));
        domains.entry(domain).or_default().extend(value(entry).map(|value| (name, value)));
    }
    domains.into()
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Source {}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn holds(expression: &str) -> Result<bool, SelectorFault> {
        let device = json!({
            "name": "gpu-0",
            "attributes": {
                "productName": { "string": "NVIDIA H100" },
                "driverVersion": { "version": "570.86.15" },
                "resource.kubernetes.io/numaNode": { "int": 1 },
            },
            "capacity": { "memory": { "value": "80Gi" } },
        });
        let slice: ResourceSlice = crate::read(json!({ "spec": { "driver": "d.io", "devices": [device] } })).unwrap();
        let selector: Selector = crate::read(json!({ "cel": { "expression": expression } })).unwrap();
        selector.holds(&slice, &slice.spec.devices[0])
    }

    #[test]
    fn a_selector_has_what_kubernetes_gives_it() {
        for (expression, expected) in [
            ("device.driver == 'd.io' && !device.allowMultipleAllocations", true),
            ("device.attributes['d.io'].productName.lowerAscii().matches('^.*h100.*$')", true),
            ("matches(device.attributes['d.io'].productName, 'A100')", false),
            ("device.attributes['resource.kubernetes.io'].numaNode + 1 == 2", true),
            ("device.capacity['d.io'].memory.compareTo(quantity('80Gi')) >= 0", true),
            ("device.capacity['d.io'].memory == quantity('81920Mi')", true),
            ("device.capacity['d.io'].memory.sub(quantity('1')).isLessThan(quantity('80Gi'))", true),
            ("device.attributes['d.io'].driverVersion.isGreaterThan(semver('570.100.0'))", false),
            ("cel.bind(own, device.attributes['d.io'], own.driverVersion.major() == 570)", true),
            ("has(device.attributes['other.io'].model)", false),
            ("device.attributes['other.io'].?model.orValue('none') == 'none'", true),
            ("'other.io' in device.attributes && device.attributes['other.io'].model == 'x'", false),
        ] {
            assert_eq!(holds(expression), Ok(expected), "{expression}");
        }
        assert_eq!(holds(&["device.attributes['d.io'].productName == 'other'"; 100].join(" || ")), Ok(false));
    }

    #[test]
    fn it_names_what_it_reads_unless_that_could_be_anything() {
        for (expression, expected) in [
            ("device.driver == 'd.io'", Some("")),
            ("has(device.attributes['o.io'].rack) && device.capacity['d.io'].memory.sign() == 1", Some("rack memory")),
            ("['a'].exists(m, m == device.attributes['d.io'].model)", Some("model")),
            ("cel.bind(own, device.attributes['d.io'], own.uuid == 'y')", Some("uuid")),
            ("cel.bind(own, device.attributes['d.io'], own.size() == 1)", None),
            ("cel.bind(it, device, it.attributes['d.io'].uuid == 'y')", None),
            ("device.attributes['d.io']['uu' + 'id'] == 'y'", None),
            ("device.attributes[device.attributes['d.io'].home].uuid == 'y'", None),
            ("device.attributes['d.io'].?uuid.orValue('') == 'y'", None),
        ] {
            let selector: Selector = crate::read(json!({ "cel": { "expression": expression } })).unwrap();
            assert_eq!(selector.reads().map(|names| names.join(" ")).as_deref(), expected, "{expression}");
        }
    }

    #[test]
    fn one_that_fails_or_could_run_long_says_why() {
        let endless = format!("'{0}'.split('').all(a, '{0}'.split('').all(b, true))", "x".repeat(50));
        for (expression, words) in [
            ("device.attributes['d.io'].index == 0", "the device gpu-0 of d.io has no index"),
            ("device.driver", "neither true nor false"),
            ("device.driver ==", "it is not CEL"),
            ("gpu.model == 1", "it names gpu"),
            ("quantity('lots').sign() == 1", "is not a quantity"),
            ("device.driver.matches('(a{1000}){1000}')", "size limit"),
            (&endless, "budget"),
            (&" ".repeat(10_241), "longer than 10240 bytes"),
        ] {
            let found = holds(expression);
            assert!(matches!(&found, Err(SelectorFault::Wrong(why)) if why.contains(words)), "{expression}: {found:?}");
        }
        for (expression, name) in [("isURL(device.driver)", "isURL"), ("'a'.replace('', 'aa') == ''", "replace")] {
            assert_eq!(holds(expression), Err(SelectorFault::Unsupported(name.to_owned())));
        }
    }
}
