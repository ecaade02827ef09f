//! A table is a tool call like any other: its arguments, scope, mask, limits and audit line.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Api, Scenario, json_reply, list, page, parameter};
use crate::tests::scenario::{CREDENTIAL, reply};

const CATALOG: &str = r#"
    [[tool]]
    name = "teams"
    description = "d"
    path = "teams"
    args = { status = "string", page = "integer", params = "object" }

    [[tool]]
    name = "team"
    description = "d"
    path = "teams/{id}"
    args = { id = "integer" }

    [[tool]]
    name = "hours"
    description = "d"
    path = "teams/{team}/hours"
    args = { team = "string", kind = "string" }
"#;

/// `count` teams, each with twelve hours whose ids are the same in every team.
fn teams(count: usize) -> Scenario {
    Scenario::with_catalog(CATALOG).api(move |url| {
        let team = |id: usize| {
            let config = json!({"api_key": "abc", "mode": "on"});
            json!({"id": id, "password": "alpha", "config": config, "note": CREDENTIAL})
        };
        let hour = |index| json!({"id": index, "time": "0.25", "kind": "work"});
        match url.path.split('/').collect::<Vec<_>>()[3..] {
            [] => page(url, count, |index| team(index + 1).to_string()),
            [id] => json_reply(team(id.parse().unwrap())),
            _ => page(url, 12, |index| hour(index).to_string()),
        }
    })
}

fn hours_of(each: &str) -> Value {
    json!({"h": {"name": "hours", "each": each}})
}

fn last_audit_line(api: &Api) -> Value {
    serde_json::from_str(api.0.log.borrow().lines().last().unwrap()).unwrap()
}

#[test]
fn arguments_go_to_the_api_and_where_does_not() {
    let api = Api(teams(3));
    let tables = json!({"t": {"name": "teams", "arguments": {"status": "open"}}});
    let answer = api.call("SELECT id FROM t WHERE id = 2", tables).json();
    let read = json!({"t": {"rows": 3, "pages": 1}});
    assert_eq!(
        answer,
        json!({"columns": ["id"], "rows": [[2]], "read": read})
    );
    assert_eq!(api.0.last_target(), "/base/teams?status=open");
}

#[test]
fn each_calls_the_tool_once_for_each_different_row() {
    let api = Api(teams(5));
    let sql = "SELECT team, count(*), sum(time) FROM h JOIN teams t ON t.id = team GROUP BY 1";
    let answer = api
        .call(sql, hours_of("SELECT id % 2 + 1 AS team FROM teams"))
        .json();
    assert_eq!(answer["rows"], json!([[1, 12, 3.0], [2, 12, 3.0]]));
    let read = json!({"h": {"rows": 24, "pages": 4}, "teams": {"rows": 5, "pages": 1}});
    assert_eq!((&answer["read"], api.gets()), (&read, 5));

    let none = api.call(sql, hours_of("SELECT id AS team FROM teams WHERE id > 9"));
    assert_eq!((&none.json()["rows"], api.gets()), (&json!([]), 1));
}

#[test]
fn a_record_is_one_row_and_may_repeat_its_argument() {
    let tables = json!({"t": {"name": "team", "each": "SELECT id FROM teams LIMIT 2"}});
    let api = Api(teams(1_000_000));
    let answer = api
        .call(r#"SELECT id, "config.mode" FROM t"#, tables)
        .json();
    assert_eq!(
        (&answer["rows"], api.gets()),
        (&json!([[1, "on"], [2, "on"]]), 3)
    );
}

#[test]
fn the_records_of_an_object_are_rows_with_their_keys() {
    let records = (1..=1500).map(|id| (format!("k{id}"), json!({"n": id})));
    let api =
        Api(Scenario::with_tool("path = 'records'").answering(Value::Object(records.collect())));
    assert_eq!(
        api.rows("SELECT _key FROM read WHERE n = 700"),
        json!([["k700"]])
    );
}

#[test]
fn two_names_for_one_call_read_it_once() {
    let api = Api(teams(3));
    let tables = json!({"a": {"name": "teams"}, "unused": {"name": "team"}});
    let answer = api
        .call("SELECT count(*) FROM a JOIN teams USING (id)", tables)
        .json();
    assert_eq!((&answer["rows"], api.gets()), (&json!([[3]]), 1));
}

#[test]
fn what_would_widen_or_narrow_a_table_is_an_error() {
    let api = Api(teams(3));
    for (entry, advice) in [
        (
            json!({"name": "teams", "arguments": {"status": ""}}),
            "no filter",
        ),
        (
            json!({"name": "teams", "arguments": {"params": {"a": ""}}}),
            "no filter",
        ),
        (
            json!({"name": "teams", "arguments": {"cursor": "x"}}),
            "Use LIMIT",
        ),
        (
            json!({"name": "teams", "arguments": {"fields": ["id"]}}),
            "in SELECT",
        ),
        (
            json!({"name": "teams", "arguments": {"page": 2}}),
            "chooses a page",
        ),
        (
            json!({"name": "teams", "arguments": {"params": {"offset": 5}}}),
            "chooses a page",
        ),
        (
            json!({"name": "teams", "arguments": {"staus": "a"}}),
            "`status`",
        ),
        (
            json!({"name": "teams", "arguments": {"params": {"password": "a"}}}),
            "hidden field",
        ),
        (json!({"name": "teams", "args": {}}), "no key `args`"),
        (json!({"name": "teems"}), "The nearest is `teams`"),
        (
            json!({"name": "teams", "each": "SELECT 2 AS page"}),
            "chooses a page",
        ),
        (
            json!({"name": "teams", "each": "VALUES ('a'); SELECT 1"}),
            "`tables.t.each`",
        ),
        (
            json!({"name": "teams", "each": "SELECT 'a' AS status UNION SELECT NULL"}),
            "NULL",
        ),
        (
            json!({"name": "teams", "each": "SELECT '' AS status"}),
            "no filter",
        ),
        (
            json!({"name": "teams", "each": "SELECT json_object('a', NULL) AS params"}),
            "NULL",
        ),
        (
            json!({"name": "teams", "each": "SELECT id AS status FROM t"}),
            "its own `each`",
        ),
        (
            json!({"name": "team", "arguments": {"id": 1}, "each": "SELECT 2 AS id"}),
            "twice",
        ),
        (
            json!({"name": "hours", "each": "SELECT 'a' AS team UNION SELECT '..'"}),
            "`team`",
        ),
        (json!("teams"), "must be an object"),
    ] {
        api.call("SELECT count(*) FROM t", json!({"t": entry}))
            .fails_with(advice);
        assert_eq!(api.gets(), 0, "{entry}");
    }
    let count = "SELECT count(*) FROM h";
    api.call(count, hours_of("SELECT password AS team FROM teams"))
        .fails_with("masked value");
    api.call(count, hours_of("SELECT 1 AS team, 'rest' AS kind"))
        .fails_with("clashes");
    assert!(
        api.error("SELECT * FROM hours")
            .contains(r#"{"t": {"name": "hours""#)
    );
}

#[test]
fn sql_sees_only_masked_rows() {
    // Most of these rows are read after the first page has shown which fields are needed.
    let api = Api(teams(300));
    let answer = api.answer(
        r#"SELECT DISTINCT substr(password, 1, 1), config->>'api_key', "config.api_key", note
           FROM teams WHERE id > 0"#,
    );
    assert_eq!(
        answer["rows"],
        json!([["[", "[redacted]", "[redacted]", "[redacted]"]])
    );
    assert_eq!(
        answer["masked"],
        json!(["config", "config.api_key", "note", "password"])
    );
    let guess = api.answer("SELECT count(*) FROM teams WHERE password LIKE 'a%'");
    assert_eq!(
        (&guess["rows"], &guess["masked"]),
        (&json!([[0]]), &json!(["password"]))
    );
    assert_eq!(
        api.answer(r#"SELECT max("config.mode") FROM teams"#)
            .get("masked"),
        None
    );
}

#[test]
fn a_value_is_masked_by_a_name_beside_it_that_the_query_does_not_use() {
    let variable = |id| json!({"id": id, "value": "alpha", "name": "DB_PASSWORD"});
    let api = Api::of(&[("t", list(300, variable))]);
    assert_eq!(
        api.rows("SELECT DISTINCT value FROM t"),
        json!([["[redacted]"]])
    );
}

#[test]
fn a_limit_reads_one_page_of_a_list_that_is_too_long_to_count() {
    let api = Api(teams(1_000_000));
    assert_eq!(
        (api.rows("SELECT id FROM teams LIMIT 3"), api.gets()),
        (json!([[1], [2], [3]]), 1)
    );
    let error = api.error("SELECT count(*) FROM teams");
    assert!(
        error.contains("SQL_MAX_PAGES") && error.contains("`status`"),
        "{error}"
    );
    assert_eq!(api.gets(), 1);
}

#[test]
fn too_many_rows_of_each_are_refused_before_any_is_sent() {
    let api = Api(teams(30).set("SQL_MAX_PAGES", 20));
    let outcome = api.call(
        "SELECT count(*) FROM h",
        hours_of("SELECT id AS team FROM teams"),
    );
    outcome.fails_with("SQL_MAX_PAGES");
    assert_eq!(api.gets(), 3);
}

#[test]
fn a_page_that_keeps_failing_gives_an_error_and_no_sum() {
    let api = Api(
        Scenario::with_catalog(CATALOG).api(|url| match parameter(url, "page") {
            Some(page) if page == "7" => reply(500, &[], "oops"),
            _ => page(url, 95, |id| json!({"id": id}).to_string()),
        }),
    );
    assert!(
        api.error("SELECT sum(id) FROM teams")
            .starts_with("HTTP 500")
    );
    let line = last_audit_line(&api);
    assert_eq!(
        (&line["reads"][0]["rows"], &line["failed"]),
        (&json!(60), &json!(true))
    );
}

#[test]
fn a_list_that_grows_meanwhile_is_answered_and_said_to_have_moved() {
    let api = Api(Scenario::with_catalog(CATALOG).api(|url| {
        // A row is added at the top after the first page, which pushes row 10 onto the second.
        let added = usize::from(parameter(url, "page").is_some());
        page(url, 25 + added, |index| {
            json!({"id": index + 1 - added}).to_string()
        })
    }));
    let answer = api.answer("SELECT count(*), count(DISTINCT id) FROM teams");
    assert_eq!(
        (&answer["rows"], &answer["moved"]),
        (&json!([[25, 25]]), &json!(true))
    );
}

#[test]
fn the_deadline_stops_sqlite_too() {
    let api = Api(teams(3).set("SQL_TIMEOUT_SECONDS", 5));
    api.0.tick.set(Duration::from_millis(10));
    let endless =
        "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT max(x) FROM c";
    assert!(api.error(endless).contains("SQL_TIMEOUT_SECONDS"));
    assert!(api.0.clock.get() < Duration::from_secs(6));
}

#[test]
fn the_audit_line_has_the_reads_and_no_sql() {
    let api = Api(teams(12));
    let each = hours_of("SELECT id AS team FROM teams WHERE id < 3");
    api.call("SELECT 'private words' FROM h", each).json();
    let line = last_audit_line(&api);
    let read = |tool, path| json!({"tool": tool, "path": path, "pages": 2, "rows": 12});
    let reads = [
        read("teams", "/base/teams"),
        read("hours", "/base/teams/1/hours"),
        read("hours", "/base/teams/2/hours"),
    ];
    assert_eq!(
        (&line["tool"], &line["reads"]),
        (&json!("run_sql"), &json!(reads))
    );
    assert!(!api.0.log.borrow().contains("private"));
}

#[test]
fn a_caller_reads_only_their_own_tools_with_their_own_token() {
    let entries = json!({
        "ann-token": {"user": "ann", "tools": ["run_sql", "team*"], "upstream_token": "anns-own"},
        "bob-token": {"user": "bob", "tools": ["teams"]},
    });
    let gateway = teams(3).set("EDGE_TOKENS", entries);
    let ask = |token, arguments: Value| {
        let params = json!({"name": "run_sql", "arguments": arguments});
        gateway.rpc(token, "tools/call", params).1.to_string()
    };
    for arguments in [
        json!({"sql": "SELECT * FROM hour"}),
        json!({"sql": "SELECT * FROM HOURS"}),
        json!({"sql": "SELECT * FROM h", "tables": {"h": {"name": "Hours"}}}),
    ] {
        let answer = ask("ann-token", arguments);
        assert!(
            answer.contains("there is no t") && !answer.contains("hours"),
            "{answer}"
        );
    }
    assert!(ask("bob-token", json!({"sql": "SELECT * FROM teams"})).contains("Unknown tool"));
    assert!(gateway.sent.borrow().is_empty());
    assert!(ask("ann-token", json!({"sql": "SELECT count(*) FROM teams"})).contains("[[3]]"));
    assert!(
        gateway.sent.borrow()[0]
            .1
            .get("authorization")
            .unwrap()
            .ends_with("anns-own")
    );

    let lists = |token| {
        gateway
            .rpc(token, "tools/list", "{}")
            .1
            .to_string()
            .contains("\"run_sql\"")
    };
    assert!(lists("ann-token") && !lists("bob-token"));
}

#[test]
fn a_catalog_has_the_tool_unless_it_says_no_or_has_its_own() {
    let definitions = |catalog: &str| {
        let listed = Scenario::with_catalog(catalog)
            .rpc("edge", "tools/list", "{}")
            .1;
        let tools = listed["result"]["tools"].as_array().unwrap().iter();
        Vec::from_iter(tools.filter(|tool| tool["name"] == "run_sql").cloned())
    };
    let [ours] = &definitions(CATALOG)[..] else {
        panic!("it should be listed once");
    };
    assert!(ours.to_string().len() < 1000);
    assert_eq!(
        definitions(&format!("server.search = true\n{CATALOG}")).len(),
        1
    );

    let refusing = format!("server.sql = false\n{CATALOG}");
    assert!(definitions(&refusing).is_empty());
    let call = json!({"name": "run_sql", "arguments": {"sql": "SELECT 1"}});
    let (_, refusal) = Scenario::with_catalog(&refusing).rpc("edge", "tools/call", call);
    assert_eq!(refusal["error"]["message"], "Unknown tool: run_sql");

    let own = CATALOG.replace(
        r#""teams"
    description"#,
        r#""run_sql"
    description"#,
    );
    let [theirs] = &definitions(&own)[..] else {
        panic!("it should be listed once");
    };
    assert_eq!(theirs["description"], "d");
}

#[test]
fn every_ten_gets_count_as_a_request_also_when_the_query_fails() {
    // Each query is one request, and its 25 pages are two more.
    let api = Api(teams(250).counting().set("RATE_LIMIT_PER_HOUR", 7));
    assert_eq!(api.rows("SELECT count(*) FROM teams"), json!([[250]]));
    assert!(
        api.error("SELECT sum(password) FROM teams")
            .contains("not a number")
    );
    let ping = || api.0.rpc("edge", "ping", "{}").0;
    assert_eq!([ping(), ping()], [200, 429]);
}

#[test]
fn an_error_advises_no_position_since_a_table_takes_none() {
    let catalog = "[[tool]]\nname = 't'\ndescription = 'd'\npath = 't'\n\
                   args = { page = 'integer', status = 'string' }";
    let page = json!({"total_count": 25, "items": [{"id": 1}, {"id": 2}]});
    let gateway = Scenario::with_catalog(catalog).answering(page);
    let outcome = gateway.call_tool("run_sql", json!({"sql": "SELECT count(*) FROM t"}));
    assert!(outcome.is_error);
    assert!(
        outcome.text.contains("`status`") && !outcome.text.contains("`page`"),
        "{}",
        outcome.text
    );
}
