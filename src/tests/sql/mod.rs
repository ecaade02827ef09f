//! `run_sql`, from the call to the GETs and back.

mod arithmetic;
mod blanks;
mod columns;
mod filters;
mod guards;
mod habits;
mod math;
mod messy;
mod names;
mod numbers;
mod peers;
mod tables;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::scenario::{Outcome, Scenario, json_reply, parameter};
use crate::host::Fetched;

const PAGE_ROWS: usize = 10;

/// A gateway in front of some lists.
struct Api(Scenario);

/// One page of a numbered list of `count` rows.
fn page(url: &porthole_catalog::url::Url, count: usize, row: impl Fn(usize) -> String) -> Fetched {
    let number: usize = parameter(url, "page").map_or(1, |it| it.parse().unwrap());
    let end = count.min(number * PAGE_ROWS);
    let rows: Vec<_> = ((number - 1) * PAGE_ROWS..end).map(row).collect();
    let next = json!((end < count).then(|| format!("?page={}", number + 1)));
    let rows = rows.join(",");
    json_reply(format!(
        r#"{{"count":{count},"next":{next},"results":[{rows}]}}"#
    ))
}

impl Api {
    /// Each list is a tool of its name. Its rows are given as JSON.
    fn of(lists: &[(&str, Vec<String>)]) -> Self {
        let tool =
            |name| format!("[[tool]]\nname = '{name}'\ndescription = 'd'\npath = '{name}'\n");
        let catalog: String = lists.iter().map(|(name, _)| tool(name)).collect();
        let at_path = |(name, rows): &(&str, Vec<String>)| (format!("/base/{name}"), rows.clone());
        let lists: BTreeMap<_, _> = lists.iter().map(at_path).collect();
        Api(Scenario::with_catalog(&catalog).api(move |url| {
            let rows = &lists[&url.path];
            page(url, rows.len(), |index| rows[index].clone())
        }))
    }

    fn call(&self, sql: &str, tables: Value) -> Outcome {
        self.0.sent.borrow_mut().clear();
        self.0
            .call_tool("run_sql", json!({"sql": sql, "tables": tables}))
    }

    #[track_caller]
    fn text(&self, sql: &str) -> String {
        let outcome = self.call(sql, Value::Null);
        assert!(!outcome.is_error, "{sql}: {}", outcome.text);
        outcome.text
    }

    #[track_caller]
    fn answer(&self, sql: &str) -> Value {
        serde_json::from_str(&self.text(sql)).unwrap()
    }

    #[track_caller]
    fn rows(&self, sql: &str) -> Value {
        self.answer(sql)["rows"].take()
    }

    #[track_caller]
    fn error(&self, sql: &str) -> String {
        let outcome = self.call(sql, Value::Null);
        assert!(outcome.is_error, "{sql}: {}", outcome.text);
        outcome.text
    }

    /// How many GETs the last query sent.
    fn gets(&self) -> usize {
        self.0.sent.borrow().len()
    }
}

/// Rows with the ids from 1 to `count`.
fn list(count: usize, row: impl Fn(usize) -> Value) -> Vec<String> {
    (1..=count).map(|id| row(id).to_string()).collect()
}

/// A table `t` whose one column, `x`, has these JSON values.
fn column(values: &[&str]) -> Api {
    let rows = values.iter().map(|value| format!(r#"{{"x":{value}}}"#));
    Api::of(&[("t", rows.collect())])
}
