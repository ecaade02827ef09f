//! Pages that leave their empty list out, beside another array that is no rows.

use serde_json::json;

use super::api::{Api, Asks, body, style};
use super::{assert_whole, queried_numbers, query, rows};
use crate::tests::scenario::{Scenario, json_reply, parameter};

const TOOLS: [&str; 3] = [
    "path = 'users'",
    "path = 'users', args.page = 'integer'",
    "path = 'users', args.params = 'object'",
];

#[test]
fn warnings_beside_a_total_of_none_are_no_rows() {
    for tool in TOOLS {
        for page in [
            json!({"warnings": ["x"], "total": 0}),
            json!({"warnings": [{"text": "x"}], "total": 0}),
            json!({"unreachable": ["eu"], "totalSize": 0}),
        ] {
            println!("{tool}: {page}");
            assert_whole(&Scenario::with_tool(tool).answering(page), json!({}), 0);
        }
    }
}

#[test]
fn a_query_does_not_count_another_array_where_the_reply_counts_no_rows() {
    for tool in TOOLS {
        for page in [
            json!({"messages": ["x"], "total": 0}),
            json!({"facets": [{"field": "state"}], "total_count": 0}),
            json!({"query": "a long text", "hints": ["x"], "total": 0}),
            json!({"warnings": [{"text": "x"}], "next": null}),
        ] {
            println!("{tool}: {page}");
            let gateway = Scenario::with_tool(tool).answering(page);
            query(&gateway, &json!({})).fails_with("which rows are meant");
        }
    }
}

#[test]
fn a_total_of_none_takes_nothing_from_named_rows_or_from_a_record() {
    for (path, reply) in [
        ("users", json!({"users": rows(1), "total": 0})),
        ("users", json!({"data": rows(1), "total": 0})),
        ("warnings", json!({"warnings": [{"n": 1}], "total": 0})),
        ("usage", json!({"n": 1, "total": 0})),
        ("orders", json!({"id": 1, "n": 1, "total": 0})),
    ] {
        let gateway = Scenario::with_tool(&format!("path = '{path}'")).answering(reply);
        assert_eq!(queried_numbers(&query(&gateway, &json!({}))), [1]);
    }
}

#[test]
fn an_array_that_is_left_on_the_page_past_the_end_is_no_rows() {
    let beside_the_rows = style("", "page", Asks::Page(1), |it| {
        let mut page = json!({"per_page": 10, "facets": [{"field": it.start}]});
        if !it.rows.is_empty() {
            page["users"] = json!(it.rows);
        }
        body(page)
    });
    for path in ["users", "people"] {
        let tool = format!("path = '{path}', args.page = 'integer'");
        let gateway = Api::new(beside_the_rows, rows(20)).behind(&tool);
        assert_whole(&gateway, json!({}), 20);
    }
    for last in [
        json!({"messages": ["No such page."]}),
        json!({"warnings": [{"text": "No such page."}]}),
    ] {
        let tool = "path = 'people', args.offset = 'integer'";
        let gateway = Scenario::with_tool(tool).api(move |url| match parameter(url, "offset") {
            None => json_reply(json!({"took": 1, "users": rows(10)})),
            Some(_) => {
                let mut page = last.clone();
                page["took"] = json!(1);
                json_reply(page)
            }
        });
        assert_whole(&gateway, json!({}), 10);
    }
}

#[test]
fn an_error_after_a_page_that_left_its_list_out_is_no_row() {
    let gateway = Scenario::with_tool("path = 'users', args.pageToken = 'string'").api(|url| {
        json_reply(match parameter(url, "pageToken") {
            None => json!({"nextPageToken": "a"}),
            Some(_) => json!({"n": 1, "ok": false, "error": "ratelimited"}),
        })
    });
    gateway.call("{}").fails_with("ratelimited");
    query(&gateway, &json!({})).fails_with("ratelimited");
}

#[test]
fn a_query_does_not_count_another_array_where_the_stated_one_is_left_out() {
    let stating = |place: &str| {
        let tool = format!("path = 'people', paging.rows = '{place}'");
        Scenario::with_tool(&tool).answering(json!({"facets": rows(2)}))
    };
    query(&stating("users"), &json!({})).fails_with("which rows are meant");
    assert_whole(&stating("results"), json!({}), 2);
}
