//! The `tables` argument, and the calls that a table is made of. Whatever would quietly widen or
//! narrow a table is an error.

use std::collections::{BTreeMap, BTreeSet};

use super::database::is_internal;
use super::filters::Filter;
use super::{REDACTED, Source, Takes};
use crate::excerpt::clip;
use crate::json::{self, Json, Kind};
use crate::request::Arguments;

/// Each is looked up by a scan of all, and no question needs more.
const MAX_TABLES: usize = 50;

/// Where a table's rows come from.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Definition {
    pub tool: String,
    /// The tool's own arguments, by name, as compact JSON.
    arguments: BTreeMap<String, String>,
    /// The query whose rows give further arguments, one call for each.
    pub each: Option<String>,
}

/// One entry of `tables`.
pub struct Named {
    pub name: String,
    pub definition: Definition,
}

/// One call of a table's tool.
pub struct Call {
    /// All of its arguments, as a JSON object.
    pub arguments: String,
    /// Its row of `each`, as JSON.
    pub values: Vec<String>,
}

/// Reads the `tables` argument.
pub fn read_tables(tables: &Arguments) -> Result<Vec<Named>, String> {
    let mut names = BTreeSet::new();
    let mut named = Vec::new();
    for (name, entry) in tables.iter() {
        let at_fault = |problem: String| format!("in `tables.{}`, {problem}", clip(name));
        if name.is_empty() || name.contains('\0') || clip(name) != name || is_internal(name) {
            return Err(at_fault(
                "the name cannot be a table's. Choose another.".into(),
            ));
        }
        if !names.insert(name.to_ascii_lowercase()) {
            return Err(at_fault(
                "the name differs from another only in case.".into(),
            ));
        }
        if names.len() > MAX_TABLES {
            return Err(format!(
                "`tables` has over {MAX_TABLES} entries. Use `each`."
            ));
        }
        named.push(Named {
            name: name.into(),
            definition: Definition::read(entry).map_err(at_fault)?,
        });
    }
    Ok(named)
}

impl Definition {
    /// All the rows of a tool.
    pub fn of_tool(tool: &str) -> Self {
        Definition {
            tool: tool.into(),
            ..Definition::default()
        }
    }

    fn read(entry: Json) -> Result<Self, String> {
        const FORM: &str = r#"Write {"name": TOOL, "arguments": {...}, "each": "SELECT ..."}."#;
        if entry.kind() != Kind::Object {
            return Err(format!("the value must be an object. {FORM}"));
        }
        let mut entry = Arguments::read(Some(entry))?;
        let tool = entry
            .take_text("name")
            .map_err(|it| format!("{it} {FORM}"))?;
        let given = entry.take_object("arguments")?;
        let each = entry.take("each", |each| {
            let each = each
                .as_str()
                .ok_or("`each` must be a SELECT, as a string.")?;
            Ok(each.into_owned())
        })?;
        if let Some((key, _)) = entry.iter().next() {
            return Err(format!("there is no key `{}`. {FORM}", clip(key)));
        }
        let mut arguments = BTreeMap::new();
        for (name, value) in given.iter() {
            check_name(name)?;
            if holds(value, &["\"\""]) {
                return Err(format!(
                    "`{}` holds \"\", which an API may take for no filter. Leave it out, or \
                     compare with '' in WHERE.",
                    clip(name)
                ));
            }
            arguments.insert(name.to_owned(), json::compact(value));
        }
        let each = each.filter(|each| !each.trim().is_empty());
        Ok(Definition {
            tool,
            arguments,
            each,
        })
    }

    /// Whether `arguments` has one of this name.
    pub fn gives(&self, argument: &str) -> bool {
        self.arguments.contains_key(argument)
    }

    /// The filters among its arguments that the catalog does not know.
    pub fn free_filters(&self, source: &dyn Source) -> Vec<Filter> {
        let mut filters = Vec::new();
        for (name, value) in &self.arguments {
            if source.takes(&self.tool, name) == Takes::AnyFilter {
                for_each_key(value, &mut |key, value| {
                    filters.push(Filter::new(name, key, value))
                });
            }
        }
        filters
    }

    /// The same table without one of those.
    pub fn without(&self, filter: &Filter) -> Definition {
        let mut wider = self.clone();
        if let Some(object) = wider.arguments.get_mut(&filter.argument) {
            let mut kept = Vec::new();
            for_each_key(object, &mut |key, value| {
                if key != filter.key {
                    kept.push([&json::quote(key), ":", value.text()].concat());
                }
            });
            *object = format!("{{{}}}", kept.join(","));
        }
        wider
    }

    /// Checks the names of the columns of `each`.
    pub fn check_columns(&self, columns: &[String]) -> Result<(), String> {
        for (position, column) in columns.iter().enumerate() {
            check_name(column)?;
            if self.gives(column) || columns[..position].contains(column) {
                return Err(format!(
                    "`{}` is given twice, by `arguments` or the columns of `each`. Keep one.",
                    clip(column)
                ));
            }
        }
        Ok(())
    }

    /// The call for one row of `each`. A table without `each` has one call, with no columns.
    pub fn call(&self, columns: &[String], values: Vec<String>) -> Result<Call, String> {
        for (column, value) in columns.iter().zip(&values) {
            let column = clip(column);
            if value.contains(REDACTED) {
                return Err(format!(
                    "`each` gave a masked value for `{column}`. Choose a column that is not masked."
                ));
            }
            if Json::parse(value).is_ok_and(|value| holds(value, &["null", "\"\""])) {
                return Err(format!(
                    "`each` gave NULL or '' for `{column}`, which an API may take for no filter. \
                     Leave such rows out, with WHERE x <> ''."
                ));
            }
        }
        let members = self.arguments.iter().chain(columns.iter().zip(&values));
        let members = members.map(|(name, value)| [&json::quote(name), ":", value].concat());
        let arguments = format!("{{{}}}", members.collect::<Vec<_>>().join(","));
        Ok(Call { arguments, values })
    }
}

/// Gives `take` the keys of an argument that are sent. A string may stand for the object.
fn for_each_key(argument: &str, take: &mut dyn FnMut(&str, Json)) {
    let text = Json::parse(argument).map(Json::to_text).unwrap_or_default();
    let keys = Arguments::read(Json::parse(&text).ok()).unwrap_or_default();
    keys.iter().for_each(|(key, value)| take(key, value));
}

fn check_name(argument: &str) -> Result<(), String> {
    match argument {
        "cursor" => Err("`cursor` is not taken, as a table is every page. Use LIMIT.".into()),
        "fields" => Err("`fields` is not taken. Name the columns in SELECT.".into()),
        _ => Ok(()),
    }
}

/// Whether a value is one of `texts`, or has one inside. A string may stand for an object.
fn holds(value: Json, texts: &[&str]) -> bool {
    let text = value.to_text();
    let is_container = |it: &Json| matches!(it.kind(), Kind::Array | Kind::Object);
    let Some(container) = Json::parse(&text).ok().filter(is_container) else {
        return texts.contains(&value.text());
    };
    let members = container.members().map(|(_, member)| member);
    members
        .chain(container.items())
        .any(|inner| holds(inner, texts))
}
