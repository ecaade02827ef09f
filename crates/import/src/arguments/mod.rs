//! An operation's parameters as a tool's arguments, without those that a caller must not have.
//!
//! `refusal` says which parameters are not offered, and `switches` knows those that would make a
//! read act, stream or show secrets. `spelling` describes each of the rest as the API wants it
//! sent, and `slashes` finds the path arguments that hold a file's path or a URL.

mod refusal;
pub mod slashes;
mod spelling;
mod switches;

use porthole_catalog::Slashes;
use porthole_conventions::credentials::names_credential;

use self::refusal::Judge;
use self::switches::Switch;
use crate::auth::Credential;
use crate::description::{Description, Operation, Parameter, holes};
use crate::schema::Schema;
use crate::tree::Node;
use crate::value::{Scalar, Value};
use crate::{names, plain_text};

/// What is written under one `args.NAME`.
pub struct Argument {
    pub name: String,
    pub wire: String,
    pub place: &'static str,
    pub required: bool,
    pub value: Value,
    /// Only where they are not the default of the place.
    pub style: Option<&'static str>,
    pub explode: Option<bool>,
    pub default: Option<String>,
    pub description: String,
    pub slashes: Slashes,
    /// The name of its set of filter suffixes.
    pub lookups: Option<String>,
}

/// What becomes of an operation's parameters.
#[derive(Default)]
pub struct Arguments {
    /// The path first, in its own order.
    pub offered: Vec<Argument>,
    /// `key=value` pairs that every call sends.
    pub fixed: Vec<String>,
    /// Each is a parameter's name and the reason.
    pub left_out: Vec<String>,
}

/// Fails if the operation cannot be called without something that a tool cannot offer.
pub fn read(
    file: Description,
    operation: &Operation,
    credential: &Credential,
) -> Result<Arguments, String> {
    let parameters = operation.parameters.as_ref()?;
    check_callable(file, operation)?;
    let mut arguments = Arguments::default();
    for hole in holes(operation.path) {
        if arguments.offered.iter().all(|known| known.wire != hole) {
            arguments.offered.push(in_path(file, operation, hole)?);
        }
    }
    let judge = Judge {
        operation,
        credential,
    };
    for parameter in parameters.iter().filter(|it| it.place != "path") {
        if !judge.is_sent_anyway(parameter) {
            arguments.add(file, parameter, &judge)?;
        }
    }
    arguments.give_names();
    Ok(arguments)
}

fn check_callable(file: Description, operation: &Operation) -> Result<(), String> {
    let body = operation.node.get("requestBody");
    if body.and_then(|it| file.resolve(it).ok()?.flag("required")) == Some(true) {
        return Err("it needs a request body".into());
    }
    let placeholders = operation.segments().filter_map(|it| it.strip_prefix(':'));
    for name in placeholders {
        if declared(operation, name).is_some() {
            return Err(format!(
                "its path has :{name} where OpenAPI wants {{{name}}}"
            ));
        }
    }
    Ok(())
}

fn in_path(file: Description, operation: &Operation, hole: &str) -> Result<Argument, String> {
    let mut argument = match declared(operation, hole) {
        Some(parameter) => spelling::argument(file, parameter).ok_or_else(|| {
            format!("the style of {{{hole}}} is unknown, or cannot send its type")
        })?,
        None => Argument::plain(hole, "path"),
    };
    argument.wire = hole.into();
    argument.slashes = slashes::of(file, operation, hole);
    Ok(argument)
}

/// The parameter that describes a hole in the path.
fn declared<'o, 'a>(operation: &'o Operation<'a>, hole: &str) -> Option<&'o Parameter<'a>> {
    let mut parameters = operation.known_parameters().iter();
    parameters.find(|it| it.place == "path" && (it.name == hole || it.name == bare_name(hole)))
}

/// Routers leave their own syntax in some files: `{+name}`, `{path*}`, `{id:[0-9]+}`.
fn bare_name(hole: &str) -> &str {
    let name = hole.split([':', '=']).next().unwrap_or(hole);
    name.trim_matches(['+', '*', ' '])
}

/// A parameter's schema. Swagger 2.0 describes the type on the parameter itself.
pub fn schema<'a>(file: Description<'a>, parameter: &Parameter<'a>) -> Schema<'a> {
    let node = parameter.node;
    let content = node.entries("content").next();
    let in_content = content.and_then(|(_, form)| form.get("schema"));
    Schema::new(file, node.get("schema").or(in_content).unwrap_or(node))
}

fn description<'a>(parameter: &Parameter<'a>, schema: &Schema<'a>) -> &'a str {
    let own = parameter.node.text("description");
    own.or(schema.text("description")).unwrap_or_default()
}

impl Arguments {
    fn add(
        &mut self,
        file: Description,
        parameter: &Parameter,
        judge: &Judge,
    ) -> Result<(), String> {
        let name = plain_text::line(parameter.name);
        let schema = schema(file, parameter);
        if self.leave_out_switch(parameter, &schema)? {
            return Ok(());
        }
        let offered = match judge.refusal(parameter) {
            Some(why) => Err(why),
            None => spelling::argument(file, parameter)
                .ok_or("its style is unknown, or cannot send its type")
                .and_then(switches::without_revealing_choices),
        };
        match offered {
            Ok(argument) if argument.is_spread() => self.add_spread(argument, &schema)?,
            Ok(argument) => self.offered.push(argument),
            Err(why) if judge.is_needed(parameter) => {
                return Err(format!("it needs the parameter {name} ({why})"));
            }
            // The suffixes of a filter that is left out go without saying.
            Err(_)
                if name
                    .split_once("__")
                    .is_some_and(|(base, _)| names_credential(base)) => {}
            Err(why) => self.left_out.push(format!("{name} ({why})")),
        }
        Ok(())
    }

    /// Returns whether the parameter is a switch. One that needs it is then turned off.
    fn leave_out_switch(&mut self, parameter: &Parameter, schema: &Schema) -> Result<bool, String> {
        let Some(switch) = Switch::of(parameter, schema) else {
            return Ok(false);
        };
        let name = plain_text::line(parameter.name);
        if let Some(value) = switch.value_to_fix(parameter, schema)? {
            self.fixed.push(format!("{name}={value}"));
        }
        self.left_out.push(format!("{name} ({})", switch.reason));
        Ok(true)
    }

    /// Adds an object whose keys are sent as parameters, and so may be switches too.
    fn add_spread(&mut self, mut argument: Argument, schema: &Schema) -> Result<(), String> {
        if let Value::Object(keys) = &mut argument.value
            && !keys.is_empty()
        {
            for (name, schema) in schema.properties() {
                let key = Parameter {
                    name,
                    place: argument.place,
                    node: &Node::Null,
                };
                if self.leave_out_switch(&key, &schema)? {
                    keys.retain(|key| key.wire != name);
                }
            }
            // With no keys it would take any.
            if keys.is_empty() {
                return Ok(());
            }
        }
        self.offered.push(argument);
        Ok(())
    }

    fn give_names(&mut self) {
        let wires = Vec::from_iter(self.offered.iter().map(|it| (it.wire.as_str(), it.place)));
        for (name, argument) in names::arguments(&wires).into_iter().zip(&mut self.offered) {
            argument.name = name;
        }
    }
}

impl Argument {
    /// Whether each of its keys is a query parameter of its own.
    fn is_spread(&self) -> bool {
        let is_object = self.place == "query" && matches!(self.value, Value::Object(_));
        is_object && self.style.is_none() && self.explode != Some(false)
    }

    /// A string of which nothing more is known.
    fn plain(wire: &str, place: &'static str) -> Self {
        Argument {
            name: String::new(),
            wire: wire.into(),
            place,
            required: place == "path",
            value: Value::Single(Scalar::plain("string")),
            style: None,
            explode: None,
            default: None,
            description: String::new(),
            slashes: Slashes::Never,
            lookups: None,
        }
    }
}
