//! A filter in free `params` that the API ignores is an error or a note, and one that it honours
//! is neither.

use serde_json::{Value, json};

use super::{Api, Outcome, Scenario, page, parameter};

/// 30 rows, of which the first 15 are paid. The API knows `status`, `newest`, and `day` as "from
/// that day on".
fn invoices() -> Api {
    let catalog = "[[tool]]\nname = 'invoices'\ndescription = 'd'\npath = 'invoices'\n\
                   args = { params = 'object' }\n";
    Api(Scenario::with_catalog(catalog).api(|url| {
        let row = |id: usize| {
            let status = if id <= 15 { "paid" } else { "unpaid" };
            json!({"id": id, "status": status, "day": format!("2026-01-{id:02}"), "client": id % 2, "late": id > 25})
        };
        let is_kept = |row: &Value| {
            parameter(url, "status").is_none_or(|it| it == "all" || row["status"] == *it)
                && parameter(url, "day").is_none_or(|it| row["day"].as_str().unwrap() >= &*it)
        };
        let newest = parameter(url, "newest").map_or(30, |it| it.parse().unwrap());
let rows: Vec<_> = (31 - newest..=30).map(row).filter(is_kept).collect();
        page(url, rows.len(), |index| rows[index].to_string())
    }))
}

fn count(api: &Api, params: &Value) -> Outcome {
    let tables = json!({"t": {"name": "invoices", "arguments": {"params": params}}});
    api.call("SELECT count(*) FROM t", tables)
}

#[test]
fn a_filter_that_the_api_ignores_is_an_error_that_names_the_field() {
    let api = invoices();
    for (params, key, field) in [
        (json!({"staus": "paid"}), "staus", "status"),
        (json!({"state": "unpaid"}), "state", "status"),
        (json!({"status__in": "paid,void"}), "status__in", "status"),
        (json!({"late": false}), "late", "late"),
        (
            json!({"status": "paid", "client_id": 1}),
            "client_id",
            "client",
        ),
        (json!(r#"{"day__lte": "2026-01-20"}"#), "day__lte", "day"),
    ] {
        let Outcome { is_error, text, .. } = count(&api, &params);
        assert!(is_error, "{params}: {text}");
        assert!(
            text.contains(&format!("ignores the filter `{key}`")),
            "{text}"
        );
        assert!(text.contains(&format!("test `{field}` in WHERE")), "{text}");
    }
}

#[test]
fn an_honest_filter_is_kept_and_costs_more_only_where_the_rows_differ_from_it() {
    let api = invoices();
    for (params, rows, gets) in [
        (json!({"status": "paid"}), 15, 2),
        (json!({"status": "all"}), 30, 3),
        (json!({"day__gte": "2025-01-01", "id__lt": 99}), 30, 3),
        (json!({"day": "2026-01-11"}), 20, 2 + 2),
    ] {
        let text = count(&api, &params).text;
        assert!(text.contains(&format!("[[{rows}]]")), "{params}: {text}");
        assert!(!text.contains("note"), "{params}: {text}");
        assert_eq!(api.gets(), gets, "{params}");
    }
}

#[test]
fn a_filter_that_no_field_can_check_is_remarked_on_unless_it_changes_the_list() {
    let api = invoices();
    for (params, rows, doubted) in [
        (json!({"region": "north"}), 30, Some("region")),
        (json!({"status__ne": "paid"}), 30, Some("status__ne")),
        (json!({"status": "paid", "depth": 1}), 15, Some("depth")),
        (json!({"newest": 12}), 12, None),
        (json!({"status": "void", "region": "north"}), 0, None),
    ] {
        let answer: Value = serde_json::from_str(&count(&api, &params).text).unwrap();
        assert_eq!(answer["rows"], json!([[rows]]), "{params}");
        let key = answer["note"].as_str().and_then(|it| it.split('`').nth(1));
        assert_eq!(key, doubted, "{answer}");
    }
}
