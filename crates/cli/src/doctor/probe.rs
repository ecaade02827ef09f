//! Chooses the calls that show whether the API takes the upstream credential. No catalog says which
//! tools need it, and one that is public passes any credential. So several are tried, and those
//! that sound private come first.

use anyhow::Result;
use porthole_conventions::matching::is_among;
use porthole_conventions::words;
use serde_json::{Map, Value, json};

use super::gateway::Gateway;

/// Few enough to leave a caller most of their hourly limit.
const MAX_PROBES: usize = 16;
/// The most operations to take from one search, since each takes a request to describe.
const MAX_FOUND: usize = 8;
/// A large catalog's tools are searched for. Most APIs have a plain list of one of these.
const SEARCHES: [&str; 2] = [
    "current authenticated user me account profile",
    "users accounts groups projects customers orders products items events tags",
];
/// The gateway's own tools, which say nothing about the API.
const BUILT_IN: &str = "search_operations describe_operation call_operation run_sql";
const PERSONAL_WORDS: &str = "me my whoami self current authenticated account profile";
const PUBLIC_WORDS: &str = "health healthz healthcheck ping status version info about meta root \
                            index schema openapi swagger docs public live ready license licenses \
                            countries currencies languages locales timezones";

/// One call to try.
pub struct Probe {
    /// The tool, or the operation behind `call_operation`.
    pub name: String,
    pub audience: Audience,
    /// Whether its arguments were made up, so that only a refusal of the credential means anything.
    pub is_guess: bool,
    arguments: Value,
    is_listed: bool,
}

/// Whom a tool's name suggests that the API answers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// It is about whoever holds the credential.
    Holder,
    Unknown,
    Public,
}

impl Probe {
    /// The call that the user asked for.
    pub fn named(name: String, arguments: Value) -> Self {
        Probe {
            name,
            audience: Audience::Unknown,
            is_guess: false,
            arguments,
            is_listed: true,
        }
    }

    fn of(name: &str, schema: &Value, is_listed: bool) -> Self {
        let required = schema["required"].as_array().into_iter().flatten();
        let arguments: Map<_, _> = required
            .filter_map(Value::as_str)
            .map(|key| (key.into(), sample(&schema["properties"][key])))
            .collect();
        Probe {
            name: name.into(),
            audience: Audience::of(name),
            is_guess: !arguments.is_empty(),
            arguments: arguments.into(),
            is_listed,
        }
    }

    /// The tool to call, and its arguments.
    pub fn call(&self) -> (&str, Value) {
        if self.is_listed {
            return (&self.name, self.arguments.clone());
        }
        let arguments = json!({"name": self.name, "arguments": self.arguments});
        ("call_operation", arguments)
    }
}

impl Audience {
    fn of(name: &str) -> Self {
        if has_word(name, PERSONAL_WORDS) {
            Audience::Holder
        } else if has_word(name, PUBLIC_WORDS) {
            Audience::Public
        } else {
            Audience::Unknown
        }
    }
}

/// The calls to try, the most telling first.
pub fn choose(tools: &[Value], gateway: &Gateway) -> Result<Vec<Probe>> {
    let mut probes = Vec::new();
    for tool in tools {
        let name = tool["name"].as_str().unwrap_or_default();
        if !is_among(BUILT_IN, name) {
            probes.push(Probe::of(name, &tool["inputSchema"], true));
        }
    }
    if tools.iter().any(|tool| tool["name"] == "search_operations") {
        add_operations(&mut probes, gateway)?;
    }
    let (mut plain, guesses): (Vec<_>, Vec<_>) = probes.into_iter().partition(|it| !it.is_guess);
    plain.sort_by_key(|probe| probe.audience);
    if plain.len() > MAX_PROBES && plain[0].audience != Audience::Public {
        plain.retain(|probe| probe.audience != Audience::Public);
    }
    let mut chosen = spread(plain, MAX_PROBES);
    // Most APIs look at the credential before they look for the record.
    if !chosen.is_empty() && chosen.iter().all(|it| it.audience == Audience::Public) {
        let private = guesses
            .into_iter()
            .filter(|guess| guess.audience != Audience::Public);
        chosen.extend(spread(private.collect(), MAX_PROBES));
    }
    Ok(chosen)
}

/// Adds the operations that only a search finds.
fn add_operations(probes: &mut Vec<Probe>, gateway: &Gateway) -> Result<()> {
    let mut names = Vec::new();
    for query in SEARCHES {
        let found = gateway.read("search_operations", json!({"query": query}))?;
        let hits = found.as_array().into_iter().flatten();
        let hits = hits.filter_map(|hit| hit["name"].as_str().map(String::from));
        names.extend(hits.take(MAX_FOUND));
    }
    // With no query, the search names every list.
    let lists = gateway.read("search_operations", json!({}))?;
    let lists = lists.as_array().into_iter().flatten();
    let lists = lists.filter_map(|name| name.as_str().map(String::from));
    names.extend(spread(lists.collect(), MAX_FOUND));
    for name in names {
        if probes.iter().all(|probe| probe.name != name) {
            let operation = gateway.read("describe_operation", json!({"name": name}))?;
            probes.push(Probe::of(&name, &operation["inputSchema"], false));
        }
    }
    Ok(())
}

/// The first few, and the rest from all over the list, since public tools tend to be neighbours.
fn spread<T>(mut all: Vec<T>, most: usize) -> Vec<T> {
    let half = most / 2;
    let rest = all.split_off(half.min(all.len()));
    let step = rest.len().div_ceil(half).max(1);
    all.extend(rest.into_iter().rev().step_by(step));
    all
}

/// A value that an argument of this schema is likely to take.
fn sample(schema: &Value) -> Value {
    match (schema["enum"].get(0), schema["type"].as_str()) {
        (Some(first), _) => first.clone(),
        (None, Some("integer" | "number")) => 1.into(),
        (None, Some("boolean")) => false.into(),
        (None, _) => "1".into(),
    }
}

fn has_word(name: &str, list: &str) -> bool {
    words::split(name).any(|word| is_among(list, word.to_ascii_lowercase()))
}
