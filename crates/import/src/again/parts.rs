//! The parts of a catalog that are compared and replaced one by one, however its TOML is laid out.

use std::collections::BTreeMap;
use std::fmt;

use toml_edit::{InlineTable, Item, Table, TableLike, Value};

const ARGS: &str = "args";
const DESCRIPTION: &str = "description";

/// An argument's description comes last, so that its argument is settled before it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// A key of a tool, such as `paging`.
    Key(String),
    /// A key in one of the catalog's tables, such as `server.name`.
    Setting(String, String),
    /// All of an argument but its description.
    Argument(String),
    ArgumentDescription(String),
}

/// The parts of a `[[tool]]`. Its name is none, since an import never changes that.
pub fn of_tool(tool: &dyn TableLike) -> Vec<Part> {
    let mut parts = Vec::new();
    for (key, item) in tool.iter() {
        match (key, item.as_table_like()) {
            ("name" | "imported", _) => {}
            (ARGS, Some(args)) => {
                for (name, _) in args.iter() {
                    parts.push(Part::Argument(name.into()));
                    parts.push(Part::ArgumentDescription(name.into()));
                }
            }
            _ => parts.push(Part::Key(key.into())),
        }
    }
    parts
}

/// The parts of a catalog that are neither tools, nor sets of suffixes, nor its record.
pub fn of_settings(catalog: &dyn TableLike) -> Vec<Part> {
    let mut parts = Vec::new();
    for (name, item) in catalog.iter() {
        if let (false, Some(table)) = (matches!(name, "import" | "lookups"), item.as_table_like()) {
            parts.extend(
                table
                    .iter()
                    .map(|(key, _)| Part::Setting(name.into(), key.into())),
            );
        }
    }
    parts
}

impl Part {
    /// Its value, in a spelling that no change of layout, quotes or order alters.
    pub fn read(&self, owner: &dyn TableLike) -> Option<String> {
        let item = self.item(owner)?;
        let Part::Argument(_) = self else {
            return Some(canonical(item));
        };
        let mut argument = argument_table(item);
        argument.remove(DESCRIPTION);
        Some(canonical(&argument.into()))
    }

    pub fn item<'t>(&self, owner: &'t dyn TableLike) -> Option<&'t Item> {
        match self {
            Part::Key(key) => owner.get(key),
            Part::Setting(table, key) => owner.get(table)?.get(key),
            Part::Argument(name) => owner.get(ARGS)?.get(name),
            Part::ArgumentDescription(name) => owner.get(ARGS)?.get(name)?.get(DESCRIPTION),
        }
    }

    /// Makes this part of `to` what it is in `from`. `None` if `to` has no table to put it in.
    pub fn copy(&self, from: &dyn TableLike, to: &mut dyn TableLike) -> Option<()> {
        let mut new = self.item(from).cloned();
        match self {
            Part::Key(key) => put(to, key, new),
            Part::Setting(table, key) => put(inner_table(to, table)?, key, new),
            Part::Argument(name) => {
                if let (Some(new), Some(old)) = (&mut new, self.item(to)) {
                    *new = described(new, old.get(DESCRIPTION));
                }
                put_argument(inner_table(to, ARGS)?, name, new);
            }
            Part::ArgumentDescription(name) => {
                let args = inner_table(to, ARGS)?;
                let argument = described(args.get(name)?, new.as_ref());
                put_argument(args, name, Some(argument));
            }
        }
        Some(())
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Part::Key(key) => f.write_str(key),
            Part::Setting(table, key) => write!(f, "{table}.{key}"),
            Part::Argument(name) => write!(f, "{ARGS}.{name}"),
            Part::ArgumentDescription(name) => write!(f, "{ARGS}.{name}.{DESCRIPTION}"),
        }
    }
}

/// Sets or removes a key, and keeps the comments around a value that it replaces.
pub fn put(table: &mut dyn TableLike, key: &str, new: Option<Item>) {
    match (table.get_mut(key), new) {
        (Some(Item::Value(old)), Some(Item::Value(mut new))) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (_, Some(new)) => drop(table.insert(key, new)),
        (_, None) => drop(table.remove(key)),
    }
}

/// An argument that is written on several lines is changed line by line, and keeps its comments.
fn put_argument(args: &mut dyn TableLike, name: &str, new: Option<Item>) {
    let (Some(Item::Table(old)), Some(new)) = (args.get_mut(name), &new) else {
        return put(args, name, new);
    };
    let new = argument_table(new);
    old.retain(|key, _| new.contains_key(key));
    for (key, value) in new {
        put(old, &key, Some(value.decorated(" ", "").into()));
    }
}

/// The table at `key`, which is made if it is missing.
pub fn inner_table<'t>(owner: &'t mut dyn TableLike, key: &str) -> Option<&'t mut dyn TableLike> {
    if !owner.contains_key(key) {
        let mut table = Table::new();
        table.set_dotted(key == ARGS);
        owner.insert(key, Item::Table(table));
    }
    owner.get_mut(key)?.as_table_like_mut()
}

/// An argument as a table, also where it is written as only its type.
fn argument_table(argument: &Item) -> InlineTable {
    match argument.clone().into_value() {
        Ok(Value::InlineTable(table)) => table,
        Ok(kind) => InlineTable::from_iter([("type", kind)]),
        Err(_) => InlineTable::new(),
    }
}

/// The argument with this description in place of its own.
fn described(argument: &Item, description: Option<&Item>) -> Item {
    let mut table = argument_table(argument);
    put(&mut table, DESCRIPTION, description.cloned());
    table.set_dotted(false);
    table.fmt();
    match table.get("type") {
        Some(kind) if table.len() == 1 => kind.clone().into(),
        _ => table.into(),
    }
}

/// A value as text, with a table's keys in order.
pub fn canonical(item: &Item) -> String {
    if let Some(table) = item.as_table_like() {
        let members = BTreeMap::from_iter(table.iter().map(|(key, it)| (key, canonical(it))));
        return serde_json::json!(members).to_string();
    }
    match item.as_value() {
        Some(Value::Array(items)) => {
            let items = Vec::from_iter(items.iter().map(|it| canonical(&it.clone().into())));
            format!("[{}]", items.join(","))
        }
        Some(Value::String(text)) => serde_json::json!(text.value()).to_string(),
        Some(Value::Integer(number)) => number.value().to_string(),
        Some(Value::Float(number)) => number.value().to_string(),
        Some(Value::Boolean(flag)) => flag.value().to_string(),
        _ => String::new(),
    }
}
