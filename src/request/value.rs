//! One argument's value, read by its declared shape: a single value, an array or an object.

use std::sync::LazyLock;

use porthole_catalog::{Arg, Scalar, Shape, Style};

use super::suggest::unknown;
use super::{Arguments, scalar, style};
use crate::excerpt::clip;
use crate::json::{self, Json, Kind};

/// The rule for each key of an object that declares none.
static ANY: LazyLock<Arg> = LazyLock::new(Arg::default);

/// A checked value, as text that is not yet encoded.
pub enum Value {
    Single(String),
    Array(Vec<String>),
    /// Each key with its values: more than one only where the key is declared as an array.
    Object(Vec<(String, Vec<String>)>),
}

/// Reads the values of one call. In each method, `name` is the argument as the caller spelt it.
#[derive(Default)]
pub struct Reader {
    /// The optional arguments, and the optional keys of objects, that were `""`.
    pub left_out: Vec<String>,
}

/// One key of an object that a caller gave.
struct Member<'a> {
    rule: &'a Arg<'a>,
    /// Its name in errors, such as `params.status`.
    name: String,
    wire: &'a str,
    value: Json<'a>,
}

impl Reader {
    /// Whether an optional value is `""`, which some models give for every field that they skip.
    pub fn leaves_out(&mut self, name: &str, value: Json) -> bool {
        let is_empty = value.text() == r#""""#;
        if is_empty {
            self.left_out.push(clip(name));
        }
        is_empty
    }

    /// Checks a value against its argument.
    pub fn read(&mut self, arg: &Arg, name: &str, value: Json) -> Result<Value, String> {
        match arg.shape {
            _ if arg.style == Style::Json => self.json_text(arg, name, value).map(Value::Single),
            Shape::Subpath if value.kind() != Kind::String => {
                Err(format!("`{name}` must be a string."))
            }
            Shape::Single | Shape::Subpath => scalar::read(arg, name, value).map(Value::Single),
            Shape::Array => array(arg, name, value).map(Value::Array),
            Shape::Object => self.object(arg, name, value),
        }
    }

    fn object(&mut self, arg: &Arg, name: &str, value: Json) -> Result<Value, String> {
        let text = value.to_text();
        let given = Arguments::read(Some(object_in(&text, name)?))?;
        let mut keys = Vec::new();
        for member in self.members(arg, name, &given)? {
            match self.read(member.rule, &member.name, member.value)? {
                Value::Single(text) => keys.push((member.wire.to_owned(), vec![text])),
                Value::Array(items) => keys.push((member.wire.to_owned(), items)),
                Value::Object(inner) => {
                    for (key, items) in inner {
                        keys.push((style::nest(member.wire, &key), items));
                    }
                }
            }
        }
        Ok(Value::Object(keys))
    }

    /// Holds an object's keys against the declared ones. Where none are declared the caller chose
    /// each key, so an empty value is meant, as in `?pretty=`.
    fn members<'a>(
        &mut self,
        arg: &'a Arg,
        name: &str,
        given: &'a Arguments,
    ) -> Result<Vec<Member<'a>>, String> {
        if let Some(missing) = arg
            .keys
            .iter()
            .find(|key| key.required && !given.has(key.name))
        {
            return Err(format!("`{name}.{}` is required.", missing.name));
        }
        let mut members = Vec::new();
        for (key, value) in given.iter() {
            let full_name = format!("{name}.{}", clip(key));
            let (rule, wire) = match arg.keys.iter().find(|declared| declared.name == key) {
                Some(rule) if !rule.required && self.leaves_out(&full_name, value) => continue,
                Some(rule) => (rule, rule.wire),
                None if arg.keys.is_empty() => (&*ANY, key),
                None => {
                    let known = arg.keys.iter().map(|declared| declared.name);
                    return Err(unknown(&format!("`{name}` key"), key, known));
                }
            };
            members.push(Member {
                rule,
                name: full_name,
                wire,
                value,
            });
        }
        Ok(members)
    }

    /// A value that is sent as JSON. What the catalog declares of it is checked; the rest is free.
    fn json_text(&mut self, arg: &Arg, name: &str, value: Json) -> Result<String, String> {
        let text = value.to_text();
        match arg.shape {
            Shape::Array => {
                let array =
                    container(&text, Kind::Array).ok_or(format!("`{name}` must be an array."))?;
                let items = array.items().map(|item| json_item(arg, name, item));
                Ok(format!(
                    "[{}]",
                    items.collect::<Result<Vec<_>, _>>()?.join(",")
                ))
            }
            Shape::Object if arg.keys.is_empty() => Ok(json::compact(object_in(&text, name)?)),
            Shape::Object => {
                let given = Arguments::read(Some(object_in(&text, name)?))?;
                let mut members = Vec::new();
                for member in self.members(arg, name, &given)? {
                    let value = self.json_text(member.rule, &member.name, member.value)?;
                    members.push(format!("{}:{value}", json::quote(member.wire)));
                }
                Ok(format!("{{{}}}", members.join(",")))
            }
            _ if arg.scalar == Scalar::Any => {
                let inner = container(&text, Kind::Array).or(container(&text, Kind::Object));
                json_item(arg, name, inner.unwrap_or(value))
            }
            Shape::Single | Shape::Subpath => json_item(arg, name, value),
        }
    }
}

fn json_item(arg: &Arg, name: &str, value: Json) -> Result<String, String> {
    match arg.scalar {
        Scalar::Any if arg.limits.is_none() => Ok(json::compact(value)),
        Scalar::Any => scalar::read(arg, name, value).map(|_| value.text().into()),
        Scalar::String => scalar::read(arg, name, value).map(|text| json::quote(&text)),
        _ => scalar::read(arg, name, value),
    }
}

/// An array or object, which some clients send as a string of JSON.
pub fn container(text: &str, kind: Kind) -> Option<Json<'_>> {
    Json::parse(text).ok().filter(|json| json.kind() == kind)
}

/// The object that `text` is, or the error for the argument `name`.
pub fn object_in<'t>(text: &'t str, name: &str) -> Result<Json<'t>, String> {
    container(text, Kind::Object).ok_or_else(|| format!("`{name}` must be an object."))
}

fn array(arg: &Arg, name: &str, value: Json) -> Result<Vec<String>, String> {
    let (text, (delimiter, _)) = (value.to_text(), style::delimiter(arg.style));
    let items: Vec<_> = match container(&text, Kind::Array) {
        Some(array) => array
            .items()
            .map(|item| scalar::read(arg, name, item))
            .collect::<Result<_, _>>()?,
        // The server would split "4,9" too, so each part is checked.
        None if !arg.explode && value.kind() == Kind::String => text
            .split(delimiter)
            .map(|item| scalar::typed(arg, name, item))
            .collect::<Result<_, _>>()?,
        None => vec![scalar::read(arg, name, value)?],
    };
    if items.is_empty() {
        return Err(format!(
            "`{name}` is an empty array, which the API would read as no filter. \
             Give a value or leave it out."
        ));
    }
    // An encoded comma differs from a plain one, but Django splits `__in` filters after decoding.
    let is_split = !arg.explode && (delimiter != ',' || name.contains("__"));
    if is_split && items.iter().any(|item| item.contains(delimiter)) {
        return Err(format!(
            "an item of `{name}` holds {delimiter:?}, at which the API would split it in two."
        ));
    }
    if let Some(limits) = &arg.limits {
        scalar::within(items.len(), limits.min_items, limits.max_items)
            .map_err(|bound| format!("`{name}` must have {bound} items."))?;
    }
    Ok(items)
}
