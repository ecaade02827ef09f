//! APIs that mean something of their own by fields that others have too.

use serde_json::{Value, json};

use super::api::{Api, Asks, body, style};
use super::{assert_stuck, assert_whole, numbers, rows};
use crate::tests::scenario::Scenario;

fn custom_search(count: u64) -> Api {
    let style = style("", "start", Asks::Offset(1), |it| {
        let total = it.total.to_string();
        let from = |start| json!([{"totalResults": total, "count": 10, "startIndex": start}]);
        let mut page = json!({
            "kind": "customsearch#search", "context": {"title": "Docs"},
            "queries": {"request": from(it.start + 1)},
            "searchInformation": {"searchTime": 0.2, "totalResults": total}});
        if it.start >= it.size {
            page["queries"]["previousPage"] = from(it.start + 1 - it.size);
        }
        if it.has_more {
            page["queries"]["nextPage"] = from(it.start + 1 + it.size);
        }
        if !it.rows.is_empty() {
            page["items"] = json!(it.rows);
        }
        body(page)
    });
    Api::new(style, Vec::from_iter((1..=count).map(|n| json!({"n": n}))))
}

#[test]
fn the_queries_that_a_search_repeats_are_no_rows() {
    let declared = "path = 'v1', args = { start = 'integer', num = 'integer' }";
    for count in [0, 1, 10, 20, 25] {
        assert_whole(&custom_search(count).behind(declared), json!({}), count);
        assert_whole(&custom_search(count).free(), json!({}), count);
    }
    for (start, count) in [(21, 5), (31, 0)] {
        let outcome = custom_search(25)
            .behind(declared)
            .call(json!({"start": start}));
        assert_eq!(
            (numbers(&outcome.json()).len(), outcome.note),
            (count, Value::Null)
        );
    }
}

#[test]
fn a_subtotal_beside_a_search_counts_the_rows_that_match() {
    let style = style("", "page", Asks::Page(1), |it| {
        body(json!({
            "total": 900, "subtotal": it.total, "page": it.start / it.size + 1, "per_page": it.size,
            "search": "os = x", "sort": {"by": null, "order": null}, "results": it.rows}))
    });
    for count in [0, 1, 10, 20, 25] {
        let api = Api::new(style, rows(count));
        assert_whole(&api.clone().declared(), json!({}), count as u64);
        assert_whole(&api.free(), json!({}), count as u64);
    }
    let first = Api::new(style, rows(25)).declared().call("{}");
    assert_eq!(first.note["total"], 25);
    let of_money = json!({"total": 25, "subtotal": 10, "results": rows(10)});
    let gateway = Scenario::with_tool("path = 'rows'").answering(of_money);
    assert_stuck(&gateway, json!({}), 10);
}

#[test]
fn a_page_is_full_by_the_limit_in_the_text_of_its_query() {
    for (text, count, is_full) in [
        ("select * from Bill", 100, true),
        ("select * from Bill", 10, false),
        ("select * from Bill", 1, false),
        ("select * from Bill", 0, false),
        ("select * from Bill STARTPOSITION 1 MAXRESULTS 7", 7, true),
        ("select * from Bill maxresults  1000", 100, false),
        ("select * from Bill maxresults 5000", 1000, true),
    ] {
        let response = match count {
            0 => json!({}),
            _ => {
                json!({"Bill": rows(count), "startPosition": 1, "maxResults": count, "totalCount": count})
            }
        };
        for (args, arguments) in [
            ("query = 'string'", json!({"query": text})),
            ("params = 'object'", json!({"params": {"query": text}})),
        ] {
            println!("{arguments}, {count} rows");
            let gateway = Scenario::with_tool(&format!("path = 'query', args.{args}"))
                .answering(json!({"QueryResponse": response, "time": "2026-01-05T10:00:00Z"}));
            if is_full {
                let note = assert_stuck(&gateway, arguments, count as u64);
                assert_eq!(note.get("total"), None);
            } else {
                assert_whole(&gateway, arguments, count as u64);
            }
        }
    }
}
