//! The catalog's text: one line for each argument, so that it is easy to read, edit and compare.

use std::fmt::Write;

use porthole_catalog::Slashes;
use porthole_conventions::matching::is_among;
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use crate::arguments::Argument;
use crate::lookups::Set;
use crate::names::API_REQUEST;
use crate::paging::Paging;
use crate::returns::{Field, Returns};
use crate::tool::Tool;
use crate::value::{Key, Scalar, Value};
use crate::{Options, Report};

const HELD_BACK: &str = "# Held back. To take one, import again with --include '*' --include NAME.";
const UNUSABLE: &str = "# Could not be used.";
const NOT_CHOSEN: &str = "# GET operations left out by --include and --exclude:";
/// What goes before each operation that is listed under one of those.
const OMITTED: &str = "#   ";
/// How the only comment that an import writes in a tool starts.
pub const LEFT_OUT: &str = "# Left out:";

/// What the catalog's first tables say, beside what the report does.
pub struct Head {
    pub name: String,
    pub instructions: String,
    /// Some tool has no reply in `application/json`, and a strict API would refuse to send its own
    /// type.
    pub accepts_any: bool,
}

/// `search` turns the search tools on for a catalog that would list its tools.
pub fn head(head: &Head, search: bool, report: &Report) -> String {
    let mut text = format!("version = 1\n\n[server]\nname = {}\n", quote(&head.name));
    if !head.instructions.is_empty() {
        let _ = writeln!(text, "instructions = {}", quote(&head.instructions));
    }
    if search {
        text +=
            "# Listed one by one, these tools would be too long for many clients.\nsearch = true\n";
    }
    let _ = write!(
        text,
        "\n[upstream]\n# Base URL: {}.\n",
        report.base_url_advice
    );
    if let Some(url) = &report.base_url {
        let _ = writeln!(text, "base_url = {}", quote(url));
    }
    let _ = write!(
        text,
        "# Credential: {}.\nauth = {}\n",
        report.auth_origin,
        quote(&report.auth)
    );
    if head.accepts_any {
        text += "headers = { Accept = \"application/json, */*;q=0.5\" }\n";
    }
    text
}

/// What was left out, as comments.
pub fn omissions(report: &Report) -> String {
    let mut text = String::new();
    for (title, omitted) in [(HELD_BACK, &report.held_back), (UNUSABLE, &report.unusable)] {
        if !omitted.is_empty() {
            let _ = write!(text, "\n{title}\n");
        }
        for it in omitted {
            let _ = writeln!(
                text,
                "{OMITTED}{} (GET {}): {}",
                it.name, it.path, it.reason
            );
        }
    }
    if report.not_chosen > 0 {
        let _ = write!(text, "\n{NOT_CHOSEN} {}.\n", report.not_chosen);
    }
    text
}

/// A catalog without the comments that [`omissions`] wrote.
pub fn without_omissions(catalog: &str) -> String {
    let (mut text, mut is_listing) = (String::new(), false);
    for line in catalog.split_inclusive('\n') {
        if [HELD_BACK, UNUSABLE].contains(&line.trim_end()) || line.starts_with(NOT_CHOSEN) {
            is_listing = true;
            if text.ends_with("\n\n") {
                text.pop();
            }
        } else if !(is_listing && line.starts_with(OMITTED) && line.contains(" (GET ")) {
            is_listing = false;
            text += line;
        }
    }
    text
}

/// The `[import]` table.
pub fn catalog_record(options: &Options, operations: &str, settings: &str) -> String {
    let mut text = String::from("\n[import]\n");
    for (key, patterns) in [("include", &options.include), ("exclude", &options.exclude)] {
        if !patterns.is_empty() {
            let _ = writeln!(
                text,
                "{key} = {}",
                list(patterns.iter().map(|it| quote(it)))
            );
        }
    }
    text += "# These digests, and each tool's `imported`, let the next import tell your edits from the API's.\n";
    let _ = writeln!(text, "operations = {}", quote(operations));
    let _ = writeln!(text, "settings = {}", quote(settings));
    text
}

/// A tool's last line.
pub fn tool_record(digests: &str) -> String {
    format!("imported = {}\n", quote(digests))
}

/// The `[lookups]` table, if there is a set.
pub fn lookups<'a>(sets: impl Iterator<Item = (&'a String, &'a Set)>) -> String {
    let line = |(name, set): (&String, &Set)| {
        let suffixes = set
            .iter()
            .map(|(suffix, takes)| (suffix.to_toml_key(), quote(takes)));
        format!("{name} = {}\n", table(suffixes))
    };
    let lines: String = sets.map(line).collect();
    if lines.is_empty() {
        lines
    } else {
        format!("\n[lookups]\n{lines}")
    }
}

/// A `[[tool]]`, but for its record.
pub fn tool(tool: &Tool) -> String {
    let [name, description, path] = [tool.name, &tool.description, &tool.path].map(quote);
    let mut text =
        format!("\n[[tool]]\nname = {name}\ndescription = {description}\npath = {path}\n");
    if !tool.other_paths.is_empty() {
        let paths = list(tool.other_paths.iter().map(|path| quote(path)));
        let _ = writeln!(text, "other_paths = {paths}");
    }
    if let Some(media_type) = tool.accept {
        let _ = writeln!(text, "accept = {}", quote(media_type));
    }
    if !tool.tags.is_empty() {
        let _ = writeln!(
            text,
            "tags = {}",
            list(tool.tags.iter().map(|tag| quote(tag)))
        );
    }
    if let Some(found) = &tool.paging {
        let _ = writeln!(text, "paging = {}", paging(found));
    }
    if tool.is_hidden_list {
        text += "list = true\n";
    }
    if !tool.returns.is_empty() {
        let _ = writeln!(text, "returns = {}", returns(&tool.returns));
    }
    for offered in &tool.arguments.offered {
        let _ = writeln!(
            text,
            "args.{} = {}",
            offered.name.to_toml_key(),
            argument(offered, &tool.path)
        );
    }
    if !tool.arguments.left_out.is_empty() {
        let _ = writeln!(text, "{LEFT_OUT} {}.", tool.arguments.left_out.join(", "));
    }
    text
}

fn paging(paging: &Paging) -> String {
    let mut keys = vec![
        ("rows", quote(&paging.rows)),
        ("token", quote(&paging.token)),
        ("param", quote(&paging.param)),
    ];
    keys.extend(paging.total.as_ref().map(|total| ("total", quote(total))));
    table(keys.into_iter())
}

fn returns(fields: &Returns) -> String {
    table(fields.iter().map(|(path, field)| {
        let holds = match field {
            Field::Typed(kind) => quote(kind),
            Field::OneOf(values) => list(values.iter().map(|value| quote(value))),
        };
        (path.to_toml_key(), holds)
    }))
}

/// The tool that reads any path.
pub fn api_request() -> String {
    format!(
        "\n# This tool reaches every path, those left out too.\n[[tool]]\nname = \"{API_REQUEST}\"\n\
         description = \"Reads any path under the API's base URL, where no other tool fits. params is the query.\"\n\
         path = \"{{path}}\"\npinned = true\nargs = {{ path = \"path\", params = \"object\" }}\n"
    )
}

/// The keys of an inline table, each with its value as TOML.
type Keys = Vec<(&'static str, String)>;

fn argument(argument: &Argument, path: &str) -> String {
    let mut keys = value(&argument.value);
    let is_implied = argument.place == "path"
        || argument.place == "query" && !path.contains(&format!("{{{}}}", argument.wire));
    if !is_implied {
        keys.push(("in", quote(argument.place)));
    }
    if argument.wire != argument.name {
        keys.push(("wire", quote(&argument.wire)));
    }
    if argument.required && argument.place != "path" {
        keys.push(("required", "true".into()));
    }
    keys.extend(argument.style.map(|style| ("style", quote(style))));
    keys.extend(argument.explode.map(|it| ("explode", it.to_string())));
    match argument.slashes {
        Slashes::Never => {}
        Slashes::InUrl => keys.push(("slashes", quote("url"))),
        Slashes::Always => keys.push(("slashes", "true".into())),
    }
    if let Some(set) = &argument.lookups {
        keys.push(("lookups", quote(set)));
    }
    if let (Some(default), Some(scalar)) = (&argument.default, argument.value.scalar()) {
        keys.push(("default", literal(default, scalar)));
    }
    if !argument.description.is_empty() {
        keys.push(("description", quote(&argument.description)));
    }
    type_or_table(keys)
}

fn value(value: &Value) -> Keys {
    match value {
        Value::Single(single) => scalar("type", single),
        Value::Array { items, bounds } => [
            vec![("type", quote("array"))],
            scalar("items", items),
            bounds.clone(),
        ]
        .concat(),
        Value::Object(keys) if keys.is_empty() => vec![("type", quote("object"))],
        Value::Object(keys) => vec![
            ("type", quote("object")),
            ("keys", table(keys.iter().map(key))),
        ],
    }
}

fn key(key: &Key) -> (String, String) {
    let mut keys = value(&key.value);
    keys.extend((key.name != key.wire).then(|| ("wire", quote(&key.wire))));
    keys.extend(key.required.then(|| ("required", "true".into())));
    (key.name.to_toml_key(), type_or_table(keys))
}

fn scalar(type_key: &'static str, scalar: &Scalar) -> Keys {
    let mut keys = vec![(type_key, quote(scalar.kind))];
    keys.extend(scalar.format.map(|format| ("format", quote(format))));
    if !scalar.choices.is_empty() {
        keys.push((
            "enum",
            list(scalar.choices.iter().map(|choice| literal(choice, scalar))),
        ));
    }
    keys.extend(
        scalar
            .pattern
            .as_deref()
            .map(|pattern| ("pattern", quote(pattern))),
    );
    keys.extend(scalar.bounds.iter().cloned());
    keys
}

fn literal(text: &str, of: &Scalar) -> String {
    if is_among("string any", of.kind) {
        quote(text)
    } else {
        text.into()
    }
}

fn type_or_table(mut keys: Keys) -> String {
    if keys.len() == 1 {
        keys.remove(0).1
    } else {
        table(keys.into_iter())
    }
}

fn table<K: AsRef<str>>(members: impl Iterator<Item = (K, String)>) -> String {
    let members: Vec<_> = members
        .map(|(key, value)| format!("{} = {value}", key.as_ref()))
        .collect();
    format!("{{ {} }}", members.join(", "))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn quote(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}
