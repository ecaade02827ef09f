//! One argument's value, read by its declared type and held against its limits.

use porthole_catalog::{Arg, Limits, Scalar, Shape, Style};

use super::{Arguments, style, suggestion, unknown};
use crate::audit::clip;
use crate::json::{self, Json, Kind};

/// An error lists this many of an enum's values.
const MAX_CHOICES_SHOWN: usize = 30;

/// A checked value, as text that is not yet encoded.
pub enum Value {
    Single(String),
    Array(Vec<String>),
    /// Each key with its values: more than one only where the key is declared as an array.
    Object(Vec<(String, Vec<String>)>),
}

/// `name` is the argument as the caller spelt it.
pub fn read(arg: &Arg, name: &str, value: Json) -> Result<Value, String> {
    let text = value.to_text();
    if arg.style == Style::Json {
        let is_text = arg.shape == Shape::Single && arg.scalar == Scalar::String;
        let json = if is_text { value } else { Json::parse(&text).unwrap_or(value) };
        return Ok(Value::Single(json::compact(json)));
    }
    match arg.shape {
        Shape::Subpath if value.kind() != Kind::String => Err(format!("`{name}` must be a string.")),
        Shape::Single | Shape::Subpath => scalar(arg, name, value).map(Value::Single),
        Shape::Array => array(arg, name, value, &text).map(Value::Array),
        Shape::Object => {
            object(arg, name, container(&text, Kind::Object).ok_or(format!("`{name}` must be an object."))?)
        }
    }
}

/// An array or object, which some clients send as a string of JSON.
pub fn container(text: &str, kind: Kind) -> Option<Json<'_>> {
    Json::parse(text).ok().filter(|json| json.kind() == kind)
}

fn array(arg: &Arg, name: &str, value: Json, text: &str) -> Result<Vec<String>, String> {
    let items: Vec<_> = match container(text, Kind::Array) {
        Some(array) => array.items().map(|item| scalar(arg, name, item)).collect::<Result<_, _>>()?,
        // The server would split "4,9" too, so each part is checked.
        None if !arg.explode && value.kind() == Kind::String => {
            text.split(style::delimiter(arg.style).0).map(|item| typed(arg, name, item)).collect::<Result<_, _>>()?
        }
        None => vec![scalar(arg, name, value)?],
    };
    if items.is_empty() {
        return Err(format!(
            "`{name}` is an empty array, which the API would read as no filter. Give a value or leave it out."
        ));
    }
    let limits = arg.limits.as_deref().map_or((None, None), |limits| (limits.min_items, limits.max_items));
    within(items.len(), limits, "items").map_err(|rule| format!("`{name}` must have {rule}."))?;
    Ok(items)
}

fn object(arg: &Arg, name: &str, object: Json) -> Result<Value, String> {
    let (given, any) = (Arguments::read(Some(object))?, Arg::default());
    let member = |(key, value): (&str, Json)| {
        let declared = arg.keys.iter().find(|declared| declared.name == key);
        if declared.is_none() && !arg.keys.is_empty() {
            return Err(unknown(&format!("`{name}` key"), key, arg.keys.iter().map(|declared| declared.name)));
        }
        let wire = declared.map_or(key, |declared| declared.wire).to_owned();
        Ok(match read(declared.unwrap_or(&any), &format!("{name}.{}", clip(key)), value)? {
            Value::Single(text) => vec![(wire, vec![text])],
            Value::Array(items) => vec![(wire, items)],
            Value::Object(members) => {
                members.into_iter().map(|(key, items)| (style::nest(&wire, &key), items)).collect()
            }
        })
    };
    if let Some(missing) = arg.keys.iter().find(|key| key.required && !given.iter().any(|(name, _)| name == key.name)) {
        return Err(format!("`{name}.{}` is required.", missing.name));
    }
    Ok(Value::Object(given.iter().map(member).collect::<Result<Vec<_>, _>>()?.concat()))
}

fn scalar(arg: &Arg, name: &str, value: Json) -> Result<String, String> {
    match (value.kind(), value.as_str()) {
        (Kind::Number | Kind::Boolean, _) => typed(arg, name, value.text()),
        (Kind::String, Some(text)) => typed(arg, name, &text),
        (Kind::String, None) => Err(format!("`{name}` is not valid Unicode.")),
        _ => Err(mistyped(arg, name, value.text())),
    }
}

/// A single value's text as it goes on the wire, whether it came as a string or as its own type.
pub fn typed(arg: &Arg, name: &str, text: &str) -> Result<String, String> {
    let canonical = match arg.scalar {
        Scalar::String | Scalar::Any => Some(text.to_owned()),
        Scalar::Integer => json::integer(text.trim()),
        Scalar::Number => container(text, Kind::Number).map(|number| number.text().to_owned()),
        Scalar::Boolean => Some(text.trim().to_ascii_lowercase()).filter(|text| text == "true" || text == "false"),
    };
    let canonical = canonical.ok_or_else(|| mistyped(arg, name, text))?;
    if let Some(limits) = &arg.limits {
        check(limits, arg.scalar, &canonical).map_err(|rule| format!("`{name}` cannot be `{}`: {rule}", clip(text)))?;
    }
    Ok(canonical)
}

fn mistyped(arg: &Arg, name: &str, text: &str) -> String {
    let wanted = match arg.scalar {
        Scalar::String => "a string",
        Scalar::Integer => "an integer",
        Scalar::Number => "a number",
        Scalar::Boolean => "a boolean, true or false",
        Scalar::Any => "a string, a number or a boolean",
    };
    format!("`{name}` must be {wanted}, not `{}`.", clip(text))
}

fn check(limits: &Limits, scalar: Scalar, text: &str) -> Result<(), String> {
    let number = || text.parse::<f64>().ok();
    let is_choice = |choice: &&str| *choice == text || (scalar == Scalar::Number && choice.parse().ok() == number());
    if !limits.choices.is_empty() && !limits.choices.iter().any(is_choice) {
        let shown = limits.choices[..limits.choices.len().min(MAX_CHOICES_SHOWN)].join(", ");
        let more = if limits.choices.len() > MAX_CHOICES_SHOWN { ", ..." } else { "" };
        return Err(format!("it must be one of {shown}{more}.{}", suggestion(text, limits.choices.iter())));
    }
    // Some servers route `logout.json` and `logout;a` as they do `logout`.
    let stem = text.split(['.', ';']).next().unwrap_or_default();
    if limits.refused.iter().any(|refused| [text, stem].iter().any(|it| refused.eq_ignore_ascii_case(it.trim()))) {
        return Err("this tool does not take that value.".into());
    }
    let bounds: [(_, fn(&f64, &f64) -> bool, _); 4] = [
        (limits.minimum, f64::ge, "at least"),
        (limits.maximum, f64::le, "at most"),
        (limits.exclusive_minimum, f64::gt, "above"),
        (limits.exclusive_maximum, f64::lt, "below"),
    ];
    for (bound, holds, words) in bounds {
        if let Some(bound) = bound
            && number().zip(bound.parse().ok()).is_some_and(|(number, bound)| !holds(&number, &bound))
        {
            return Err(format!("it must be {words} {bound}."));
        }
    }
    within(text.chars().count(), (limits.min_length, limits.max_length), "characters")
        .map_err(|rule| format!("it must have {rule}."))?;
    match limits.pattern {
        Some(pattern) if !regex_lite::Regex::new(pattern).is_ok_and(|regex| regex.is_match(text)) => {
            Err(format!("it must match the pattern {pattern}"))
        }
        _ => Ok(()),
    }
}

fn within(count: usize, bounds: (Option<usize>, Option<usize>), unit: &str) -> Result<(), String> {
    match bounds {
        (Some(least), _) if count < least => Err(format!("at least {least} {unit}")),
        (_, Some(most)) if count > most => Err(format!("at most {most} {unit}")),
        _ => Ok(()),
    }
}
