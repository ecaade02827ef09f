//! Replies whose signs of more rows are faint, or contradict each other.

use serde_json::{Value, json};

use super::api::{Api, Asks, body, named, style};
use super::{all_numbers, assert_stuck, assert_whole, rows};
use crate::tests::scenario::{Scenario, reply};

#[test]
fn a_flag_does_not_end_a_list_that_counts_more_rows_or_pages() {
    let by_pages = style("", "page", Asks::Page(1), |it| {
        body(json!({"items": it.rows, "has_next": false,
            "page": it.start / it.size + 1, "total_pages": it.total.div_ceil(it.size)}))
    });
    let by_total = style("", "page", Asks::Page(1), |it| {
        body(json!({"items": it.rows, "has_next": false, "per_page": it.size, "total": it.total}))
    });
    let by_offset = style("", "offset", Asks::Offset(0), by_total.answer);
    for (style, top) in [(by_pages, 1), (by_total, 1), (by_offset, 0)] {
        let api = Api::new(style, rows(35));
        assert_whole(&api.clone().declared(), json!({}), 35);
        let from_the_top = api.clone().declared().walk(json!({"at": top}));
        assert_eq!(all_numbers(&from_the_top), Vec::from_iter(1..=35));
        assert_stuck(&api.behind("path = 'rows'"), json!({}), 10);
    }
    let gateway = Api::new(by_offset, rows(25)).declared();
    let rest = gateway.walk(json!({"at": 10}));
    assert_eq!(all_numbers(&rest), Vec::from_iter(11..=25));
    assert_eq!(rest.last().unwrap().note, Value::Null);
}

#[test]
fn a_flag_ends_a_list_whose_count_of_pages_means_something_else() {
    for page in [
        json!({"items": rows(7), "has_next": false, "page": 1, "page_count": 7}),
        json!({"items": rows(7), "has_next": false, "pages": 300}),
        json!({"items": rows(7), "has_next": false, "page": 1, "pages": 2, "total": 7}),
    ] {
        let gateway = Scenario::with_tool("path = 'rows'").answering(page);
        assert_whole(&gateway, json!({}), 7);
    }
    let one_too_many = style("", "page", Asks::Page(1), |it| match it.rows.len() {
        0 => reply(404, &[], "No such page."),
        _ => body(json!({"items": it.rows, "has_next": it.has_more,
            "page": it.start / it.size + 1, "pages": it.total / it.size + 1})),
    });
    for count in [10, 30] {
        let gateway = Api::new(one_too_many, rows(count)).declared();
        assert_whole(&gateway, json!({}), count as u64);
    }
}

fn with(mut rows: Vec<Value>, name: &str, value: Value) -> Vec<Value> {
    rows.iter_mut().for_each(|row| row[name] = value.clone());
    rows
}

#[test]
fn a_flag_that_every_row_has_is_a_sign_of_more_rows() {
    let style = style("", "page", Asks::Page(1), |it| {
        body(json!(with(it.rows.clone(), "has_more", json!(it.has_more))))
    });
    let api = Api::new(style, rows(25));
    assert_whole(&api.clone().free(), json!({}), 25);
    let note = assert_stuck(&api.behind("path = 'rows'"), json!({}), 10);
    assert!(note["note"].as_str().unwrap().contains("every row"));
}

#[test]
fn a_flag_that_may_speak_of_its_own_row_is_none() {
    let flagged = |count| with(rows(count), "has_more", json!(true));
    let mut all_but_one = flagged(10);
    all_but_one[4]["has_more"] = json!(false);
    for page in [
        all_but_one,
        flagged(2),
        with(flagged(10), "replies", json!(["a"])),
        with(rows(10), "truncated", json!(true)),
        with(rows(10), "has_more_replies", json!(true)),
    ] {
        let gateway = Scenario::with_tool("path = 'rows'").answering(json!(page));
        assert_whole(&gateway, json!({}), page.len() as u64);
    }
}

#[test]
fn free_params_look_beyond_a_round_page_whose_count_may_be_its_own() {
    for (key, asks) in [("page", Asks::Page(1)), ("offset", Asks::Offset(0))] {
        let style = style("", key, asks, |it| {
            body(json!({"count": it.rows.len(), "value": it.rows}))
        });
        for count in [7, 10, 25] {
            let gateway = Api::new(style, rows(count)).free();
            assert_whole(&gateway, json!({}), count as u64);
        }
    }
    let unpaged = Scenario::new().answering(json!({"count": 10, "value": rows(10)}));
    assert_whole(&unpaged, json!({"path": "rows"}), 10);
    for whole in [
        json!({"count": 12, "value": rows(12)}),
        json!({"count": 10, "next": null, "previous": null, "results": rows(10)}),
    ] {
        let gateway = Scenario::new().answering(whole);
        assert_eq!(gateway.read().note, Value::Null);
        assert_eq!(gateway.sent.borrow().len(), 1);
    }
}

#[test]
fn a_vague_size_in_free_params_is_a_limit_once_the_page_is_that_long() {
    let sized = |name: &str| json!({"params": {name: 10}});
    let free = |rows| Scenario::with_tool("path = 'rows', args.params = 'object'").answering(rows);
    let paged = Api::new(named("bare offset"), rows(25)).free();
    assert_whole(&paged, sized("count"), 25);
    assert_stuck(&free(json!(rows(10))), sized("count"), 10);
    assert_whole(&free(json!(rows(9))), sized("count"), 9);
    let shoes = with(rows(10), "size", json!(10));
    assert_whole(&free(json!(shoes)), sized("size"), 10);
}
