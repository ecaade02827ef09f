//! Every list reaches its end, or says that it did not.

mod api;
mod changing;
mod dialects;
mod doubts;
mod empty;
mod ends;
mod hunches;
mod mixed;
mod vendors;
mod whole;

use serde_json::{Value, json};

use super::scenario::{Outcome, Scenario};

fn rows(count: usize) -> Vec<Value> {
    Vec::from_iter((1..=count).map(|id| json!({"id": id, "n": id})))
}

/// The `n` of each row in a result, wherever its envelope has them.
fn numbers(value: &Value) -> Vec<u64> {
    match value {
        Value::Object(row) if row.contains_key("n") => vec![row["n"].as_u64().unwrap()],
        Value::Object(members) => members.values().flat_map(numbers).collect(),
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        _ => Vec::new(),
    }
}

fn all_numbers(outcomes: &[Outcome]) -> Vec<u64> {
    outcomes.iter().flat_map(|it| numbers(&it.json())).collect()
}

/// What `run_sql` makes of the tool `read` with these arguments.
fn query(gateway: &Scenario, arguments: &Value) -> Outcome {
    let tables = json!({"t": {"name": "read", "arguments": arguments}});
    let sql = "SELECT n FROM t ORDER BY n";
    gateway.call_tool("run_sql", json!({"sql": sql, "tables": tables}))
}

#[track_caller]
fn queried_numbers(outcome: &Outcome) -> Vec<u64> {
    let rows = outcome.json()["rows"].take();
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[0].as_u64().unwrap()).collect()
}

/// The cursor gives rows 1 to `count` once and then ends with no note, and SQL sees the same.
#[track_caller]
fn assert_whole(gateway: &Scenario, arguments: Value, count: u64) {
    let expected = Vec::from_iter(1..=count);
    let outcomes = gateway.walk(arguments.clone());
    assert_eq!(all_numbers(&outcomes), expected, "{}", gateway.targets());
    assert_eq!(
        outcomes.last().unwrap().note,
        Value::Null,
        "{}",
        gateway.targets()
    );
    assert!(outcomes.iter().all(|it| it.note.get("moved").is_none()));
    let answer = query(gateway, &arguments);
    assert_eq!(queried_numbers(&answer), expected, "{}", gateway.targets());
    assert_eq!(answer.json().get("moved"), None);
}

/// The walk gives rows 1 to `count` once and says that it is not whole, and SQL refuses.
#[track_caller]
fn assert_stuck(gateway: &Scenario, arguments: Value, count: u64) -> Value {
    let mut outcomes = gateway.walk(arguments.clone());
    assert_eq!(all_numbers(&outcomes), Vec::from_iter(1..=count));
    let note = outcomes.pop().unwrap().note;
    let words = note["note"].as_str().unwrap_or_default();
    assert!(
        words.contains("cannot continue"),
        "{note} {}",
        gateway.targets()
    );
    query(gateway, &arguments).fails_with("cannot be read whole");
    note
}
