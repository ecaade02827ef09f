//! A name is treated as what it stands for: a column of one table, an alias, or a subquery's result.

use serde_json::{Value, json};

use super::habits::assert_finds;
use super::{Api, column, list};

/// Two tables whose columns have the same names and other types.
fn shop() -> Api {
    let order = |id: usize| {
        json!({"id": id, "paid": id > 1, "at": format!("2026-03-05T0{id}:00:00Z"),
               "tags": ["a"], "zip": format!("{:05}", id * 6000), "total": "10.50"})
    };
    let vendor = |id| json!({"id": id, "paid": "true", "at": 1_767_225_600, "zip": "12000"});
    Api::of(&[("orders", list(3, order)), ("vendors", list(2, vendor))])
}

#[track_caller]
fn assert_answers(api: &Api, cases: &[(&str, Value)]) {
    for (sql, value) in cases {
        let answer = api.answer(sql);
        assert_eq!(answer["rows"], json!([[value]]), "{sql}");
        assert!(answer["note"].is_null(), "{sql}: {answer}");
    }
}

#[test]
fn an_alias_is_not_taken_for_the_column_that_it_hides() {
    let cases = [
        (
            "WITH w AS (SELECT unixepoch(at) AS at FROM orders) SELECT max(at) - min(at) FROM w",
            json!(7200),
        ),
        (
            "SELECT count(*) FROM (SELECT iif(paid, 'true', 'no') paid FROM orders) WHERE paid = 'no'",
            json!(1),
        ),
        (
            "SELECT count(*) FROM (SELECT 1 tags FROM orders) WHERE tags = 1",
            json!(3),
        ),
        (
            "SELECT count(*) FROM (SELECT date(at) at FROM orders) WHERE at <= '2026-03-05'",
            json!(3),
        ),
        (
            "WITH w(at) AS (SELECT strftime('%Y', at) FROM orders) SELECT sum(at = 2026) FROM w",
            json!(3),
        ),
        (
            "SELECT max(zip) FROM (SELECT count(zip) AS zip FROM orders)",
            json!(3),
        ),
    ];
    assert_answers(&shop(), &cases);
}

#[test]
fn a_column_is_known_by_its_table_and_under_any_new_name() {
    let cases = [
        (
            "SELECT sum(o.paid = 'true') FROM orders o JOIN vendors AS v USING (id)",
            json!(1),
        ),
        (
            "SELECT sum(v.paid = 'true') FROM (orders o, vendors v) WHERE o.id = 1",
            json!(2),
        ),
        (
            "SELECT sum(p = 'true') FROM (SELECT * FROM (SELECT o.paid p FROM orders o))",
            json!(2),
        ),
        (
            "SELECT sum((SELECT count(*) FROM vendors WHERE o.paid = 'false')) FROM orders o",
            json!(2),
        ),
        (
            "SELECT max(coalesce(z, 0)) FROM (SELECT zip AS z FROM orders)",
            json!("18000"),
        ),
    ];
    assert_answers(&shop(), &cases);
    let error = shop().error("SELECT 1 FROM orders o, vendors v WHERE v.at > '2026-01-01'");
    assert!(error.contains("'unixepoch'"), "{error}");
}

#[test]
fn having_on_an_alias_that_a_column_hides_is_an_error() {
    let sql = |name| format!("SELECT round(sum(total)) AS {name} FROM orders HAVING {name} > 20");
    assert!(shop().error(&sql("total")).contains("another name"));
    assert_eq!(shop().rows(&sql("revenue")), json!([[32.0]]));
}

#[test]
fn the_result_of_a_call_is_compared_as_a_time() {
    let api = column(&[r#""2026-03-05T06:00:00Z""#, r#""2026-03-05T09:00:00Z""#]);
    let conditions = [
        "datetime(x) > '2026-03-05T03:00:00-05:00'",
        "coalesce(x, '') > datetime('2026-03-05 08:00')",
        "x > (SELECT datetime(min(x), '+1 hour') FROM t)",
        "x = '2026-03-05 09:00'",
        "1 GROUP BY rowid HAVING max(x) > datetime('2026-03-05 08:00')",
    ];
    assert_finds(&api, &conditions, json!([[2]]));
}

#[test]
fn a_part_of_some_json_means_the_same_in_parentheses_and_lists() {
    let api = column(&[
        r#"{"on":true,"n":100,"fee":"7"}"#,
        r#"{"on":false,"n":9,"fee":"10"}"#,
    ]);
    let conditions = [
        "(x->>'on') = 'true'",
        "x->>'on' IN ('true', 'yes')",
        "coalesce(x->>'on', 'false') <> 'false'",
        "CASE x->>'on' WHEN 'false' THEN 0 WHEN 'true' THEN 1 END",
        "(x->>'n') > '50'",
        "(x->>'fee') IN (7, 8)",
    ];
    assert_finds(&api, &conditions, json!([[1]]));
    let sorted = api.rows("SELECT x->>'fee' AS f FROM t ORDER BY f, x COLLATE NOCASE");
    assert_eq!(sorted, json!([["7"], ["10"]]));
    let united = api.rows("SELECT x->>'fee' FROM t UNION SELECT '8' ORDER BY x->>'fee'");
    assert_eq!(united, json!([["7"], ["8"], ["10"]]));
}

#[test]
fn a_key_with_numbers_in_and_out_of_quotes_is_numbers() {
    let api = column(&[
        r#"{"n":300}"#,
        r#"{"n":"40.5"}"#,
        r#"{"n":5}"#,
        r#"{"n":"5"}"#,
    ]);
    let groups = api.rows("SELECT x->>'n', count(*) FROM t GROUP BY 1 ORDER BY 1");
    assert_eq!(groups, json!([[5, 2], [40.5, 1], [300, 1]]));
    assert_answers(
        &api,
        &[("SELECT max(json_extract(x, '$.n')) FROM t", json!(300))],
    );
}

#[test]
fn digits_match_across_a_union_and_keep_their_zeros() {
    let api = shop();
    let only = api.rows("SELECT zip FROM orders EXCEPT SELECT zip FROM vendors");
    assert_eq!(only, json!([["06000"], ["18000"]]));
    let chosen = "SELECT coalesce(x, 0) FROM t UNION ALL SELECT 50 ORDER BY 1";
    let rows = column(&[r#""100.50""#, r#""9.5""#]).rows(chosen);
    assert_eq!(rows, json!([[9.5], [50], [100.5]]));
}

#[test]
fn digits_that_became_numbers_still_equal_their_text_after_a_choice() {
    let conditions = [
        "iif(rowid > 0, x, NULL) = '12000'",
        "CASE WHEN rowid > 0 THEN x END > '9000'",
        "CASE WHEN rowid > 1 THEN x ELSE '0' END = '0'",
        "1 GROUP BY rowid HAVING max(x) = '12000'",
        "1 GROUP BY rowid HAVING coalesce(sum(x), 0) > '9000'",
    ];
    assert_finds(
        &column(&[r#""12000""#, r#""800""#]),
        &conditions,
        json!([[1]]),
    );
}

#[test]
fn a_chosen_amount_is_ranked_among_numbers() {
    let sql = "SELECT max(coalesce(x, 0), 50) + 0.0 FROM t";
    let rows = column(&[r#""100.50""#, r#""9.5""#]).rows(sql);
    assert_eq!(rows, json!([[100.5], [50.0]]));
    let conditions = ["rowid * 100.5 = x", "rowid * 99 < (SELECT max(x) FROM t)"];
    assert_finds(
        &column(&[r#""100.50""#, r#""9.5""#]),
        &conditions,
        json!([[1]]),
    );
}

#[test]
fn a_right_query_gets_no_error_and_no_note() {
    let cases = [
        (
            "WITH lower(a) AS (SELECT 1), trim(a, b) AS (SELECT 1, 2) SELECT a FROM lower",
            json!(1),
        ),
        ("SELECT count(*) FROM orders WHERE tags <> 'null'", json!(3)),
        (
            "SELECT count(*) FROM orders WHERE at <= date('2026-03-05') || 'T23:59:59Z'",
            json!(3),
        ),
        (
            "SELECT json_group_object('k', id)->>'k' FROM orders",
            json!(1),
        ),
        (
            "SELECT count(*) OVER (ORDER BY id RANGE BETWEEN 1.0 / 2 PRECEDING AND 0.5 * 2 FOLLOWING) FROM orders LIMIT 1",
            json!(2),
        ),
        (
            "SELECT max((strftime('%m', at) + 2) / 3) FROM orders",
            json!(1),
        ),
        ("SELECT max(id / 2 * 2) FROM orders", json!(2)),
        (
            "SELECT printf('%d:%d', max(id) / 2, max(id) % 2) FROM orders",
            json!("1:1"),
        ),
        (
            "SELECT max(CAST(id / 5 AS INT) + floor(id / 7)) FROM orders",
            json!(0),
        ),
        (
            "SELECT max(date(at / 1001, 'unixepoch')) FROM vendors",
            json!("1970-01-21"),
        ),
        (
            "SELECT id FROM orders ORDER BY id LIMIT 1 OFFSET (SELECT count(*) / 2 FROM orders)",
            json!(2),
        ),
    ];
    assert_answers(&shop(), &cases);
}

#[test]
fn a_plus_sign_is_kept_and_counts_as_a_number() {
    let api = column(&[r#""+1.50""#, r#""-0.25""#]);
    let rows = api.rows("SELECT max(x), sum(x) FROM t");
    assert_eq!(rows, json!([["+1.50", 1.25]]));
}

#[test]
fn advice_is_about_the_name_that_is_unknown() {
    for (sql, advice) in [
        ("SELECT greatest(1, 2), now()", "max(a, b)"),
        ("SELECT stddev(id) FROM orders", "sqrt(avg("),
        ("SELECT * FROM public.vendors", "nearest is `vendors`"),
    ] {
        let error = shop().error(sql);
        assert!(error.contains(advice), "{sql}: {error}");
    }
}
