//! Replies that may be a list or a record, or have several arrays.

use serde_json::{Value, json};

use super::api::{Api, Asks, body, style};
use super::{assert_stuck, assert_whole, queried_numbers, query, rows};
use crate::tests::scenario::{Scenario, reply};

fn at(path: &str, body: &Value) -> Scenario {
    Scenario::with_tool(&format!("path = '{path}'")).answering(body)
}

fn labels(count: usize) -> Vec<Value> {
    vec![json!({"label": "x".repeat(50)}); count]
}

#[test]
fn done_is_a_sign_of_more_rows_beside_a_page_and_never_of_the_end() {
    assert_stuck(
        &at("query", &json!({"records": rows(3), "done": false})),
        json!({}),
        3,
    );
    assert_stuck(
        &at("query", &json!({"a": 1, "found": rows(10), "done": false})),
        json!({}),
        10,
    );
    assert_whole(
        &at("query", &json!({"records": rows(3), "done": true})),
        json!({}),
        3,
    );
    let always = style("", "page", Asks::Page(1), |it| {
        body(json!({"records": it.rows, "done": true}))
    });
    assert_whole(&Api::new(always, rows(25)).declared(), json!({}), 25);
}

#[test]
fn a_record_with_no_id_may_have_a_count_or_a_next_of_its_own() {
    for mut record in [
        json!({"count": 120, "tags": ["a", "b"]}),
        json!({"done": false, "last": false, "steps": [{"a": 1}]}),
        json!({"next": "Finale", "cast": [{"a": 1}]}),
        json!({"next": null, "cast": [{"a": 1}]}),
        json!({"next": "http://api.test/posts/4"}),
        json!({"last": false}),
        json!({"content": "a long text", "truncated": true}),
        json!({"content": "a long text", "truncated": true, "tags": ["a"]}),
        json!({"done": false}),
    ] {
        record["n"] = json!(7);
        let gateway =
            Scenario::with_tool("path = 'thing', args.params = 'object'").answering(&record);
        let outcome = gateway.call("{}");
        assert_eq!(
            (&outcome.note, gateway.sent.borrow().len()),
            (&Value::Null, 1),
            "{record}"
        );
        assert_eq!(queried_numbers(&query(&gateway, &json!({}))), [7]);
    }
}

#[test]
fn those_are_signs_of_more_rows_where_the_caller_gave_a_size() {
    let body = json!({"count": 25, "query": "x", "found": rows(3)});
    let gateway = Scenario::with_tool("path = 'thing', args.params = 'object'").answering(body);
    assert_stuck(&gateway, json!({"params": {"limit": 3}}), 3);
}

#[test]
fn those_are_signs_of_more_rows_beside_a_few_that_have_ids() {
    for (name, sign) in [
        ("count", json!(25)),
        ("last", json!(false)),
        ("next", json!("b2")),
    ] {
        let body = json!({name: sign, "query": "x", "found": rows(3)});
        assert_stuck(&at("thing", &body), json!({}), 3);
    }
}

#[test]
fn those_are_signs_of_more_rows_beside_a_few_that_make_up_a_plural_paths_reply() {
    let readings = Vec::from_iter((1..=7).map(|n| json!({"n": n, "unit": "kWh"})));
    for (name, sign) in [
        ("count", json!(25)),
        ("last", json!(false)),
        ("next", json!("b2")),
        ("truncated", json!(true)),
    ] {
        let body = json!({name: sign, "query": "x", "found": readings});
        assert_stuck(&at("readings", &body), json!({}), 7);
    }
    let words = json!({"query": "x", "found": ["a", "b"], "truncated": true});
    assert!(at("thing", &words).call("{}").note["note"].is_string());
}

#[test]
fn another_array_does_not_stand_in_for_rows_that_a_later_page_leaves_out() {
    let style = style("", "page", Asks::Page(1), |it| {
        let mut page = json!({"kind": "search", "queries": [{"n": 900 + it.start}]});
        if !it.rows.is_empty() {
            page["items"] = json!(it.rows);
        }
        body(page)
    });
    let answer = query(&Api::new(style, rows(20)).declared(), &json!({}));
    assert_eq!(queried_numbers(&answer), Vec::from_iter(1..=20));
}

#[test]
fn a_record_says_so_if_it_has_only_a_part_of_a_list() {
    for (place, mut record) in [
        (
            "lines.data",
            json!({"id": "in_1", "lines": {"data": rows(3), "has_more": true}}),
        ),
        (
            "fields.comment.comments",
            json!({"key": "A-1", "fields": {"comment": {"comments": rows(3), "total": 9, "startAt": 0}}}),
        ),
        (
            "data.repo.issues.nodes",
            json!({"data": {"repo": {"name": "x", "issues": {"nodes": rows(3), "pageInfo": {"hasNextPage": true}}}}}),
        ),
        (
            "members",
            json!({"id": 1, "members": rows(10), "has_more": true}),
        ),
    ] {
        record["n"] = json!(7);
        let gateway = at("thing", &record);
        let outcome = gateway.call("{}");
        assert_eq!(outcome.json(), record);
        let words = outcome.note["note"].as_str().unwrap_or_default();
        assert!(
            words.contains(&format!("a part of its `{place}`")),
            "{record}"
        );
        query(&gateway, &json!({})).fails_with(r#""_rows": ".""#);
        query(&gateway, &json!({"_rows": place})).fails_with("cannot be read whole");
        assert_eq!(
            queried_numbers(&query(&gateway, &json!({"_rows": "."}))),
            [7]
        );
    }
    let whole = json!({"id": 1, "lines": {"data": rows(3), "has_more": false, "total_count": 3}});
    assert_eq!(at("thing", &whole).call("{}").note, Value::Null);
}

#[test]
fn the_rows_are_the_array_that_is_as_long_as_the_page() {
    let style = style("", "page", Asks::Page(1), |it| {
        body(
            json!({"paging": {"total": it.total, "pageSize": it.size}, "issues": it.rows, "components": labels(12)}),
        )
    });
    for count in [0, 1, 10, 25] {
        assert_whole(
            &Api::new(style, rows(count)).declared(),
            json!({}),
            count as u64,
        );
    }
}

#[test]
fn a_query_is_told_what_to_write_where_the_rows_cannot_be_told() {
    for (path, place, count, body) in [
        (
            "overview",
            "users",
            3,
            json!({"users": rows(3), "groups": labels(12)}),
        ),
        (
            "overview",
            "a",
            3,
            json!({"a": rows(3), "b": rows(3), "c": rows(3)}),
        ),
        ("plan", "seats", 5, json!({"plan": "pro", "seats": rows(5)})),
        (
            "orders",
            "lines",
            0,
            json!({"currency": "EUR", "lines": []}),
        ),
        (
            "orders",
            "lines",
            1,
            json!({"currency": "EUR", "lines": rows(1)}),
        ),
        (
            "wiki",
            "query.found",
            5,
            json!({"batch": "", "query": {"found": rows(5)}}),
        ),
    ] {
        let gateway = at(path, &body);
        assert_eq!(
            (gateway.call("{}").json(), gateway.call("{}").note),
            (body, Value::Null)
        );
        query(&gateway, &json!({})).fails_with(&format!(r#""_rows": "{place}""#));
        let answer = query(&gateway, &json!({"_rows": place}));
        assert_eq!(queried_numbers(&answer), Vec::from_iter(1..=count));
        query(&gateway, &json!({"_rows": "misspelt"})).fails_with("has no array");
    }
}

#[test]
fn the_array_that_a_caller_names_is_paged() {
    let style = style("", "page", Asks::Page(1), |it| {
        body(json!({"users": it.rows, "groups": labels(12)}))
    });
    let gateway = Api::new(style, rows(25)).declared();
    query(&gateway, &json!({})).fails_with(r#""_rows": "users""#);
    assert_whole(&gateway, json!({"_rows": "users"}), 25);
}

#[test]
fn naming_an_array_shows_nothing_that_the_reply_would_hide() {
    let secret = json!([{"n": "alpha"}, {"n": "alpha"}]);
    let body = json!({"users": rows(3), "password": secret, "secret": {"kept": secret, "plain": ["alpha"]}});
    let gateway = at("overview", &body);
    assert!(!gateway.call("{}").text.contains("alpha"));
    for place in ["password", "secret.kept", "secret.plain", "secret"] {
        let arguments = json!({"_rows": place});
        for outcome in [query(&gateway, &arguments), gateway.call(arguments)] {
            assert!(!outcome.text.contains("alpha"), "{place}");
        }
    }
}

#[test]
fn arrays_that_are_all_empty_are_no_rows() {
    assert_whole(
        &at("managers", &json!({"data": {"active": [], "dropped": []}})),
        json!({}),
        0,
    );
}

#[test]
fn an_empty_or_deep_list_is_the_table_where_the_path_names_it() {
    for count in [0, 1, 5] {
        let deep = json!({"batch": "x".repeat(99), "query": {"users": rows(count)}});
        let named = json!({"name": "alpine", "users": rows(count)});
        for body in [deep, named] {
            assert_whole(&at("users/list", &body), json!({}), count as u64);
            let free = Scenario::new().answering(body);
            assert_whole(&free, json!({"path": "users/list"}), count as u64);
        }
    }
}

#[test]
fn a_link_header_makes_a_page_of_an_object_with_a_name() {
    let style = style("", "page", Asks::Page(1), |it| {
        let link = it.link().map(|url| format!("<{url}>; rel=\"next\""));
        let headers = [
            ("content-type", "application/json"),
            ("link", &link.unwrap_or_default()),
        ];
        reply(
            200,
            &headers,
            json!({"name": "alpine", "tags": it.rows}).to_string(),
        )
    });
    assert_whole(
        &Api::new(style, rows(25)).behind("path = 'rows'"),
        json!({}),
        25,
    );
}

#[test]
fn a_later_page_with_only_the_fields_that_stood_beside_the_rows_is_empty() {
    let style = style("", "page", Asks::Page(1), |it| match it.rows.len() {
        0 => body(json!({"region": "eu"})),
        _ => body(json!({"region": "eu", "runs": it.rows})),
    });
    assert_whole(&Api::new(style, rows(20)).declared(), json!({}), 20);
}

#[test]
fn an_object_with_the_id_of_what_its_path_lists_may_be_one_of_those() {
    for (path, id, place) in [
        ("orders", "order_id", "lines"),
        ("orders", "orderNumber", "items"),
        ("sales-orders", "sales_order_no", "lines"),
        ("deliveries", "delivery_id", "stops"),
    ] {
        let gateway = at(path, &json!({id: "A7", "n": 7, place: rows(12)}));
        assert_eq!(gateway.call("{}").note, Value::Null);
        query(&gateway, &json!({})).fails_with(r#""_rows": ".""#);
    }
    for (path, other) in [("orders", "customer_id"), ("orders/7/lines", "order_id")] {
        let gateway = at(path, &json!({other: "A7", "found": rows(12)}));
        assert_whole(&gateway, json!({}), 12);
    }
}

#[test]
fn a_query_does_not_count_a_few_rows_without_ids_that_may_be_a_page() {
    let found = Vec::from_iter((1..=3).map(|n| json!({"n": n, "unit": "kWh"})));
    let gateway = at("usage", &json!({"count": 25, "query": "x", "found": found}));
    query(&gateway, &json!({})).fails_with(r#""_rows": "found""#);
    assert_stuck(&gateway, json!({"_rows": "found"}), 3);
}
