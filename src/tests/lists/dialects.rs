//! Lists as particular APIs spell them, each with something that the common styles lack.

use serde_json::{Value, json};

use super::api::{Api, Asks, Served, Style, body, named, style};
use super::{assert_stuck, assert_whole, query, rows};
use crate::tests::scenario::{Scenario, json_reply, parameter, reply};

/// More text than any page has rows.
fn bulk() -> Vec<Value> {
    vec![json!({"label": "x".repeat(50)}); 12]
}

/// The next link, as an array of relations.
fn relations(it: &Served) -> Value {
    json!(Vec::from_iter(
        it.link().map(|url| json!({"rel": "next", "href": url}))
    ))
}

/// Those that a tool with free `params` can walk too.
#[rustfmt::skip]
const SELF_EXPLAINING: &[Style] = &[
    style("token under a vendor's header", "next_token", Asks::Token, |it| it.bare(200, "X-Nomad-NextToken", it.next().unwrap_or(""))),
    style("object in a header", "page", Asks::Page(1), |it| it.bare(200, "X-Pagination", json!({"TotalCount": it.total}))),
    style("token beside a page's number", "starting_after", Asks::Token, |it| body(json!({
        "data": it.rows, "pages": {"next": it.next().map(|token| json!({"page": 2, "starting_after": token}))}}))),
    style("token in a continuation", "apcontinue", Asks::Token, |it| body(json!({
        "data": {"allpages": it.rows}, "continue": it.next().map(|token| json!({"apcontinue": token}))}))),
    style("links named for the rows", "marker", Asks::Token, |it| body(json!({"servers": it.rows, "servers_links": relations(it)}))),
    style("cursor that outlasts the link", "after", Asks::Token, |it| body(match it.link() {
        Some(link) => json!({"data": it.rows, "paging": {"cursors": {"after": it.onward}, "next": link}}),
        None => json!({"data": it.rows, "paging": {"cursors": {"after": it.onward}}}),
    })),
    style("token for a parameter of another name", "start_cursor", Asks::Token, |it| body(json!({
        "results": it.rows, "next_cursor": it.next(), "has_more": it.has_more}))),
    style("offset that is the next page's", "offset", Asks::AfterId, |it| body(json!({
        "deals": it.rows, "hasMore": it.has_more, "offset": it.rows.last().map(|row| &row["id"])}))),
    style("flag named last_page", "page", Asks::Page(0), |it| body(json!({"tasks": it.rows, "last_page": !it.has_more}))),
    style("count that is the size", "page", Asks::Page(1), |it| body(json!({
        "files": it.rows, "paging": {"count": it.size, "total": it.total}}))),
    style("count that is the page's length", "offset", Asks::Offset(0), |it| body(json!({
        "count": it.rows.len(), "total": it.total, "data": it.rows}))),
    style("total that ignores the filters", "offset", Asks::Offset(0), |it| body(json!({
        "meta": {"total_count": 900, "filter_count": it.total}, "data": it.rows}))),
    style("place and size alone", "offset", Asks::Offset(0), |it| body(json!({
        "hits": it.rows, "query": "x", "offset": it.start, "limit": it.size}))),
    style("rare offset", "$skip", Asks::Offset(0), |it| body(json!({"@odata.count": it.total, "value": it.rows}))),
    style("rows beside their count", "page", Asks::Page(1), |it| body(json!([it.rows, it.total]))),
    style("rows after their details", "page", Asks::Page(1), |it| body(json!([{"page": it.start / it.size + 1, "total": it.total}, it.rows]))),
    style("total named for the rows", "page", Asks::Page(1), |it| body(json!({"users": it.rows, "total_users": it.total}))),
    style("flag that is a number", "page", Asks::Page(1), |it| body(json!({"data": it.rows, "has_more": u8::from(it.has_more)}))),
    style("token to resume with", "resume_token", Asks::Token, |it| body(json!({"data": it.rows, "resume_token": it.next()}))),
    style("details under an unknown name", "skip", Asks::Offset(0), |it| body(json!({
        "found": it.rows, "query": "x", "@attr": {"skip": it.start, "limit": it.size, "total": it.total}}))),
    style("bare total among details", "offset", Asks::Offset(0), |it| body(json!({
        "scores": [], "contacts": it.rows, "meta": {"total": it.total.to_string()}}))),
    style("total named as rows are", "page", Asks::Page(1), |it| body(json!({
        "data": it.rows, "page": it.start / it.size + 1, "pages": it.total.div_ceil(it.size), "results": it.total}))),
    style("rows within a message", "offset", Asks::Offset(0), |it| body(json!({
        "status": "ok", "message": {"total-results": it.total, "items": it.rows}}))),
    style("numbered pages under an id", "page", Asks::Page(1), |it| body(json!({"Id": "6f1c", "Invoices": it.rows,
        "pagination": {"page": it.start / it.size + 1, "pageSize": it.size, "pageCount": it.total.div_ceil(it.size)}}))),
    style("annotations named for the rows", "$skip", Asks::Offset(0), |it| body(json!({
        "Name": "Log", "Members": it.rows, "Members@odata.count": it.total, "Members@odata.nextLink": it.link()}))),
    style("page that is asked for as it is repeated", "current_page", Asks::Page(1), |it| body(json!({
        "items": it.rows, "current_page": it.start / it.size + 1, "total_pages": it.total.div_ceil(it.size)}))),
    style("bundle", "page", Asks::Page(1), |it| body(json!({
        "resourceType": "Bundle", "id": "b", "type": "searchset", "link": relations(it),
        "entry": Some(&it.rows).filter(|rows| !rows.is_empty())}))),
];

#[rustfmt::skip]
const DECLARED_ONLY: &[Style] = &[
    style("token that only its ends give away", "nextToken", Asks::Token, |it| body(json!({
        "events": it.rows, "nextBackwardToken": "t0", "nextForwardToken": it.onward}))),
    style("token named as its parameter", "position", Asks::Token, |it| body(json!({"item": it.rows, "position": it.next()}))),
    style("id of the next row", "start_id", Asks::FromId, |it| body(json!({
        "items": it.rows, "next_id": it.has_more.then_some(it.start + it.size + 1)}))),
    style("token for an unusual parameter", "page_id", Asks::Token, |it| body(json!({"data": it.rows, "next_page_id": it.next()}))),
    style("null for no rows", "start", Asks::Offset(0), |it| body(json!({
        "data": Some(&it.rows).filter(|rows| !rows.is_empty()), "additional_data": {"took": 3}}))),
    style("null in an inner envelope", "page", Asks::Page(1), |it| body(json!({
        "code": 0, "msg": "ok", "data": {"list": Some(&it.rows).filter(|rows| !rows.is_empty())}}))),
    style("page's number after a prefix", "searchCriteria[currentPage]", Asks::Page(1), |it| body(json!({"items": it.rows}))),
    style("nothing for no rows", "pageToken", Asks::Token, |it| body(match it.rows.len() {
        0 => json!({"incompleteSearch": false}),
        _ => json!({"incompleteSearch": false, "files": it.rows, "nextPageToken": it.next()}),
    })),
];

const COUNTS: [usize; 5] = [0, 1, 10, 20, 25];

#[test]
fn each_dialect_is_walked_from_the_parameters_that_its_tool_declares() {
    for style in SELF_EXPLAINING.iter().chain(DECLARED_ONLY) {
        for count in COUNTS {
            println!("{}, {count} rows", style.name);
            let gateway = Api::new(*style, rows(count)).declared();
            assert_whole(&gateway, json!({}), count as u64);
        }
    }
}

#[test]
fn most_are_walked_by_a_tool_with_free_params() {
    for style in SELF_EXPLAINING {
        for count in COUNTS {
            println!("{}, {count} rows", style.name);
            assert_whole(
                &Api::new(*style, rows(count)).free(),
                json!({}),
                count as u64,
            );
        }
    }
}

#[test]
fn the_rows_are_the_array_that_the_path_names() {
    let beside_a_larger = style("", "page", Asks::Page(1), |it| {
        body(json!({"paging": {"total": it.total}, "issues": it.rows, "components": bulk()}))
    });
    let under_an_id = style("", "page", Asks::Page(1), |it| {
        body(json!({"Id": "6f1c", "ProviderName": "x", "Issues": it.rows}))
    });
    for style in [beside_a_larger, under_an_id] {
        for count in COUNTS {
            let tool = "path = 'issues/search', args.page = 'integer'";
            assert_whole(
                &Api::new(style, rows(count)).behind(tool),
                json!({}),
                count as u64,
            );
        }
    }
}

#[test]
fn a_guess_takes_the_mark_that_the_callers_size_has() {
    let style = style("", "_page", Asks::Page(1), |it| {
        it.bare(200, "X-Total-Count", it.total)
    });
    assert_whole(
        &Api::new(style, rows(25)).free(),
        json!({"params": {"_limit": 10}}),
        25,
    );
}

#[test]
fn a_list_that_is_cut_into_pages_only_on_request_is_whole_without_one() {
    let paged = |count| {
        let api = Api::new(named("bare pages from 1"), rows(count));
        Scenario::with_tool("path = 'rows', args.page = 'integer'").api(move |url| match parameter(
            url, "page",
        ) {
            Some(_) => api.serve(url),
            None => json_reply(json!(rows(count.min(100)))),
        })
    };
    assert_whole(&paged(37), json!({}), 37);
    assert_stuck(&paged(137), json!({}), 100);
}

#[test]
fn a_list_that_ignores_an_offset_without_a_size_is_whole_without_one() {
    let api = Api::new(named("offset that is echoed"), rows(37));
    let tool = "path = 'rows', args = { offset = 'integer', limit = 'integer' }";
    let gateway = Scenario::with_tool(tool).api(move |url| match parameter(url, "limit") {
        Some(_) => api.serve(url),
        None => json_reply(json!(rows(37))),
    });
    assert_whole(&gateway, json!({}), 37);
    assert_stuck(
        &Scenario::with_tool(tool).answering(json!(rows(10))),
        json!({}),
        10,
    );
}

#[test]
fn an_object_with_a_name_is_paged_where_its_tool_takes_a_page_of_a_list() {
    let style = style("", "page", Asks::Page(1), |it| {
        body(json!({"name": "Q1", "lines": it.rows}))
    });
    for count in COUNTS {
        assert_whole(
            &Api::new(style, rows(count)).declared(),
            json!({}),
            count as u64,
        );
    }
    let tool = "path = 'reports/{id}', args.page = 'integer'";
    let gateway = Scenario::with_tool(tool).answering(json!({"name": "Q1", "lines": rows(3)}));
    assert_eq!(gateway.call(json!({"id": "7"})).note, Value::Null);
    assert_eq!(gateway.sent.borrow().len(), 1);
}

#[test]
fn a_short_list_beside_other_fields_is_still_the_table() {
    for (key, count) in [("results", 0), ("results", 1), ("alerts", 0), ("alerts", 1)] {
        let body = json!({"query": "x".repeat(200), key: rows(count)});
        let gateway = Scenario::with_tool("path = 'alerts'").answering(body);
        assert_whole(&gateway, json!({}), count as u64);
    }
}

#[test]
fn the_last_page_raises_no_alarm_where_a_caller_chose_it_and_the_next_is_refused() {
    let gateway = Api::new(named("total in a header"), rows(25)).declared();
    assert_eq!(gateway.call(json!({"at": 3})).note, Value::Null);
    assert!(gateway.call(json!({"at": 2})).note["next_cursor"].is_string());
}

#[test]
fn rarer_signs_of_more_rows_get_a_note() {
    for mut body in [
        json!({"user_count": 25}),
        json!({"num_results": 25}),
        json!({"has_more": "true"}),
        json!({"incomplete_results": true}),
        json!({"metadata": {"remainingItemCount": 15}}),
    ] {
        body["users"] = json!(rows(10));
        assert_stuck(
            &Scenario::with_tool("path = 'rows'").answering(body),
            json!({}),
            10,
        );
    }
}

#[test]
fn results_that_are_not_incomplete_may_still_have_more_pages() {
    let style = style("", "page", Asks::Page(1), |it| {
        body(json!({"items": it.rows, "incomplete_results": false}))
    });
    assert_whole(&Api::new(style, rows(25)).declared(), json!({}), 25);
}

#[test]
fn a_vague_parameter_is_tried_only_where_rows_remain() {
    let tool = "path = 'rows', args.start = 'integer'";
    assert_whole(
        &Api::new(named("rows deep inside"), rows(25)).behind(tool),
        json!({}),
        25,
    );
    let gateway = Scenario::with_tool(tool).answering(json!(rows(10)));
    assert_eq!(gateway.call("{}").note, Value::Null);
    assert_eq!(gateway.sent.borrow().len(), 1);
}

#[test]
fn a_message_ends_a_list_after_a_short_page_but_not_after_a_full_one() {
    let style = style("", "page", Asks::Page(1), |it| match it.rows.len() {
        0 => body(json!({"detail": "Nothing here."})),
        _ => body(json!({"runs": it.rows})),
    });
    assert_whole(&Api::new(style, rows(25)).declared(), json!({}), 25);
    query(&Api::new(style, rows(20)).declared(), &json!({})).fails_with("Nothing here.");
}

#[test]
fn a_page_with_a_token_and_other_fields_but_no_rows_is_passed() {
    let gateway = Scenario::with_tool("path = 'rows', args.page_token = 'string'").api(|url| {
        json_reply(match parameter(url, "page_token").as_deref() {
            None => json!({"region": "eu", "runs": rows(3), "next_page_token": "a"}),
            Some("a") => json!({"region": "eu", "next_page_token": "b"}),
            _ => json!({"region": "eu", "runs": rows(5)[3..]}),
        })
    });
    assert_whole(&gateway, json!({}), 5);
}

#[test]
fn records_under_short_keys_are_paged_to_an_empty_object() {
    let style = style("", "offset", Asks::Offset(0), |it| {
        let keyed = it.rows.iter().map(|row| {
            (
                format!("SKU-{:02}", row["n"].as_u64().unwrap()),
                row.clone(),
            )
        });
        body(json!({"data": serde_json::Map::from_iter(keyed)}))
    });
    assert_whole(&Api::new(style, rows(25)).declared(), json!({}), 25);
}

#[test]
fn an_error_after_a_short_page_proves_nothing() {
    let style = style("", "page", Asks::Page(1), |it| match it.rows.len() {
        0 => body(json!({"ok": false, "error": "ratelimited"})),
        _ => body(json!({"runs": it.rows})),
    });
    query(&Api::new(style, rows(25)).declared(), &json!({})).fails_with("ratelimited");
}

#[test]
fn a_basket_with_its_items_and_their_total_is_one_row() {
    let basket = json!({"n": 7, "currency": "EUR", "total": 99, "items": [{"sku": 1}]});
    let gateway = Scenario::with_tool("path = 'basket'").answering(basket);
    assert_eq!(query(&gateway, &json!({})).json()["rows"], json!([[7]]));
}

#[test]
fn first_is_an_offset_beside_max() {
    let style = style("", "first", Asks::Offset(0), |it| body(json!(it.rows)));
    let tool = "path = 'users', args = { first = 'integer', max = 'integer' }";
    assert_whole(&Api::new(style, rows(25)).behind(tool), json!({}), 25);
}

#[test]
fn a_total_beside_the_count_of_a_page_shows_that_rows_remain() {
    let body = json!({"count": 10, "total": 25, "data": rows(10)});
    let note = assert_stuck(
        &Scenario::with_tool("path = 'rows'").answering(body),
        json!({}),
        10,
    );
    assert_eq!(note["total"], 25);
}

#[test]
fn a_sum_of_money_is_no_total_when_a_cursor_continues_the_lines() {
    let lines = Vec::from_iter((1..=3000).map(|n| json!({"id": n, "n": n})));
    let invoice = json!({"currency": "EUR", "total": 9000, "lines": lines});
    let gateway = Scenario::with_tool("path = 'invoice'").answering(invoice);
    assert!(gateway.call("{}").note["next_cursor"].is_string());
    assert_whole(&gateway, json!({}), 3000);
}

#[test]
fn an_api_that_would_have_pointed_on_may_refuse_an_offset() {
    let by_token = "args = { offset = 'integer', page_token = 'string' }";
    for (args, body) in [
        (
            "args.offset = 'integer'",
            json!({"@odata.context": "x", "value": rows(7)}),
        ),
        (by_token, json!({"users": rows(7)})),
    ] {
        let gateway =
            Scenario::with_tool(&format!("path = 'rows', {args}")).api(move |url| match parameter(
                url, "offset",
            ) {
                Some(_) => reply(400, &[], "not supported"),
                None => json_reply(&body),
            });
        assert_whole(&gateway, json!({}), 7);
    }
}

#[test]
fn a_total_that_leaves_room_on_its_page_takes_no_look_beyond() {
    let body = json!({"issues": rows(5), "total": 5, "startAt": 0, "maxResults": 50});
    let gateway = Scenario::with_tool("path = 'rows', args.offset = 'integer'").answering(body);
    query(&gateway, &json!({})).json();
    assert_eq!(gateway.sent.borrow().len(), 1);
}

#[test]
fn a_count_that_repeats_the_size_is_no_total() {
    let style = style("", "start", Asks::Offset(0), |it| {
        body(json!({"elements": it.rows, "paging": {"start": it.start, "count": it.size}}))
    });
    let tool = "path = 'rows', args = { start = 'integer', count = 'integer' }";
    for count in COUNTS {
        let gateway = Api::new(style, rows(count)).behind(tool);
        assert_whole(&gateway, json!({}), count as u64);
    }
}

#[test]
fn a_vague_parameter_is_a_position_where_its_description_says_so() {
    let tool = "path = 'rows', args.start = { type = 'integer', description = 'Rows to skip.' }";
    let style = style("", "start", Asks::Offset(0), |it| body(json!(it.rows)));
    assert_whole(&Api::new(style, rows(25)).behind(tool), json!({}), 25);
    let counted = Api::new(named("rows deep inside"), rows(25)).behind(tool);
    assert_eq!(counted.call(json!({"start": 20})).note, Value::Null);
}

#[test]
fn records_under_their_own_short_ids_are_rows_under_any_name() {
    let style = style("", "page", Asks::Page(0), |it| {
        let keyed = it.rows.iter().map(|row| {
            let id = format!("p{:02}", row["n"].as_u64().unwrap());
            (id.clone(), json!({"id": id, "n": row["n"]}))
        });
        body(json!({"posts": serde_json::Map::from_iter(keyed)}))
    });
    for count in COUNTS {
        let gateway = Api::new(style, rows(count)).declared();
        assert_whole(&gateway, json!({}), count as u64);
    }
}
