//! Lists that cannot be walked to their end say so, and others raise no alarm.

use serde_json::{Value, json};

use super::api::{Api, named};
use super::{assert_stuck, assert_whole, numbers, query, rows};
use crate::tests::scenario::{Scenario, json_reply, parameter, reply};

#[test]
fn a_page_parameter_that_is_ignored_gives_the_rows_once_and_a_note() {
    for body in [
        json!(rows(10)),
        json!({"items": rows(10), "total_count": 25}),
    ] {
        let gateway = Scenario::with_tool("path = 'rows', args.page = 'integer'").answering(body);
        let note = assert_stuck(&gateway, json!({}), 10);
        assert!(note["note"].as_str().unwrap().contains("`page`"), "{note}");
    }
}

#[test]
fn a_token_that_is_ignored_gives_the_rows_once_and_a_note() {
    let tool = "path = 'rows', paging = { rows = 'items', token = 'at', param = 'wrong' }";
    let no_ids = Vec::from_iter((1..=10).map(|n| json!({"n": n})));
    for rows in [rows(10), no_ids] {
        let gateway = Scenario::with_tool(tool).answering(json!({"items": rows, "at": "x"}));
        assert_stuck(&gateway, json!({}), 10);
    }
}

#[test]
fn any_sign_of_more_rows_gets_a_note_where_the_tool_takes_no_position() {
    for mut body in [
        json!({"truncated": true}),
        json!({"pageInfo": {"hasNextPage": true}}),
        json!({"result_info": {"count": 10, "total_count": 25}}),
        json!({"numFound": 25}),
        json!({"name": "Q1", "total_count": 25}),
        json!({"next": null, "count": 25}),
    ] {
        body["rows"] = json!(rows(10));
        let gateway = Scenario::with_tool("path = 'rows', args.state = 'string'").answering(&body);
        let note = assert_stuck(&gateway, json!({}), 10);
        assert!(note["total"] != 10 && note["note"].as_str().unwrap().contains("`state`"));
    }
}

#[test]
fn a_reply_that_fills_its_limit_is_not_called_whole() {
    let tool = "path = 'rows', args.limit = { type = 'integer', default = 10, maximum = 10 }";
    let note = assert_stuck(
        &Scenario::with_tool(tool).answering(json!(rows(10))),
        json!({}),
        10,
    );
    assert!(note["note"].as_str().unwrap().contains("`limit`"), "{note}");
    assert_whole(
        &Scenario::with_tool(tool).answering(json!(rows(9))),
        json!({}),
        9,
    );
}

#[test]
fn a_reply_with_no_position_and_no_sign_is_whole_after_one_get() {
    let gateway = Scenario::new().answering(json!(rows(10)));
    assert_eq!(
        (gateway.read().note, gateway.sent.borrow().len()),
        (Value::Null, 1)
    );
}

#[test]
fn a_failure_past_the_page_proves_nothing() {
    for status in [429, 500, 503] {
        let tool = "path = 'rows', args.offset = 'integer'";
        let gateway = Scenario::with_tool(tool).api(move |url| match parameter(url, "offset") {
            None => json_reply(json!(rows(10))),
            Some(_) => reply(status, &[], "busy"),
        });
        let first = gateway.call("{}");
        assert_eq!(numbers(&first.json()).len(), 10);
        assert!(gateway.log.borrow().contains(r#""upstream_status":200"#));
        let error = format!("HTTP {status}");
        gateway
            .call(json!({"cursor": first.note["next_cursor"]}))
            .fails_with(&error);
        query(&gateway, &json!({})).fails_with(&error);
    }
}

#[test]
fn an_api_that_refuses_deep_pages_is_not_taken_to_end_there() {
    let api = Api::new(named("bare offset"), rows(25));
    let tool = "path = 'rows', args.skip = 'integer'";
    let gateway = Scenario::with_tool(tool).api(move |url| match parameter(url, "skip") {
        Some(skip) if skip == "20" => reply(422, &[], "only the first 20 can be had"),
        _ => api.serve(url),
    });
    assert_stuck(&gateway, json!({}), 20);
}

#[test]
fn pages_that_end_short_of_the_total_are_not_called_whole() {
    let mut style = named("offset that is echoed");
    style.answer = |it| json_reply(json!({"entries": it.rows, "total_count": 40}));
    let note = assert_stuck(&Api::new(style, rows(25)).declared(), json!({}), 25);
    assert!(
        note["note"].as_str().unwrap().contains("counts 40 rows"),
        "{note}"
    );
}

#[test]
fn tokens_that_lead_nowhere_come_to_an_end() {
    let gateway = Scenario::with_tool("path = 'rows', args.marker = 'string'").api(|url| {
        let marker = parameter(url, "marker").unwrap_or_default();
        let rows = if marker.is_empty() {
            rows(3)
        } else {
            Vec::new()
        };
        json_reply(json!({"entries": rows, "next_marker": marker + "x"}))
    });
    assert_stuck(&gateway, json!({}), 3);
}

#[test]
fn an_error_with_a_status_of_success_is_shown_and_is_no_row() {
    let error = json!({"ok": false, "error": "missing_scope", "needed": "users:read"});
    let gateway = Scenario::with_tool("path = 'rows'").answering(&error);
    assert_eq!(gateway.call(json!({"fields": ["id"]})).json(), error);
    query(&gateway, &json!({})).fails_with("missing_scope");
}

#[test]
fn such_an_error_on_a_later_page_does_not_end_the_list() {
    let api = Api::new(named("token in metadata"), rows(25));
    let tool = "path = 'rows', args.at = { wire = 'cursor' }";
    let gateway = Scenario::with_tool(tool).api(move |url| match parameter(url, "cursor") {
        Some(cursor) if cursor == "t20" => json_reply(json!({"ok": false, "error": "ratelimited"})),
        _ => api.serve(url),
    });
    gateway
        .walk(json!({}))
        .last()
        .unwrap()
        .fails_with("ratelimited");
    query(&gateway, &json!({})).fails_with("ratelimited");
}

#[test]
fn an_envelope_with_only_an_error_in_it_is_no_empty_page() {
    for error in [
        json!({"code": 429, "msg": "slow down", "data": null}),
        json!({"status": 503, "message": "slow down"}),
        json!({"message": "slow down"}),
        json!({"success": false, "messages": ["slow down"]}),
    ] {
        let tool = "path = 'rows', args.offset = 'integer'";
        let gateway = Scenario::with_tool(tool).api(move |url| match parameter(url, "offset") {
            None => json_reply(json!({"data": rows(10)})),
            Some(_) => json_reply(&error),
        });
        let last = gateway.walk(json!({})).pop().unwrap();
        last.fails_with("slow down");
        query(&gateway, &json!({})).fails_with("slow down");
    }
}

#[test]
fn a_field_under_a_parent_that_is_null_or_absent_on_this_page_is_no_error() {
    let gateway = Scenario::new().answering(json!([{"id": 1, "cable": null}, {"id": 2}]));
    let outcome = gateway.call(json!({"path": "a", "fields": ["cable.id"]}));
    assert_eq!(outcome.json(), json!([{"cable": null}, {}]));
}

#[test]
fn a_guess_passes_the_same_guards_as_an_argument() {
    let bounded = "path = 'rows', args.offset = { type = 'integer', maximum = 5 }";
    let counted = json!({"rows": rows(10), "total_count": 25});
    for (tool, body) in [
        (bounded, json!(rows(10))),
        ("path = 'rows?page=1'", counted),
    ] {
        let gateway = Scenario::with_tool(tool).answering(body);
        assert_stuck(&gateway, json!({}), 10);
        assert_eq!(gateway.sent.borrow().len(), 2, "{}", gateway.targets());
    }
}
