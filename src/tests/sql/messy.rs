//! Values of mixed types and forms give the right rows, or an error that says what to write.

use serde_json::{Value, json};

use super::habits::assert_finds;
use super::{Api, Scenario, column, json_reply, list, parameter};

#[test]
fn a_part_of_json_is_compared_by_value_whichever_side_is_in_quotes() {
    let api = column(&[
        r#"{"fee":"1000.00","id":"5","n":5.0}"#,
        r#"{"fee":"950.00","id":"05x","n":6}"#,
        r#"{"fee":96,"id":"9","n":7}"#,
        r#"{"fee":"N/A"}"#,
    ]);
    let conditions = [
        "x->>'fee' > '950'",
        "x->>'fee' > 950",
        "x->'fee' > 950",
        "'950' < json_extract(x, '$.fee')",
        "x->>'fee' NOT BETWEEN '1' AND '950'",
        "x->>'fee' > (SELECT count(*) * 240 FROM t)",
        "x->>'id' IN (SELECT rowid + 4 FROM t)",
        "rowid + 4 IN (SELECT x->>'id' FROM t)",
        "x->>'id' = x->>'n'",
        "-x->>'n' = -5 AND 'No. ' || x->>'id' = 'No. 5'",
        "x->>'n' IN ('5', '55')",
    ];
    assert_finds(&api, &conditions, json!([[1]]));
    let note = |key| api.answer(&format!("SELECT x->>'{key}' FROM t"))["note"].take();
    assert_eq!(note("$.fe"), "No row has the key `fe`, so it is NULL.");
    assert!(note("n").is_null());
}

#[test]
fn a_column_of_numbers_and_words_is_compared_by_value() {
    let both_forms = column(&["50", r#""7""#, r#""none""#, r#""other""#]);
    assert_eq!(both_forms.rows("SELECT max(x) + 0 FROM t"), json!([[50]]));
    let api = column(&["50", "7", r#""none""#, r#""other""#]);
    for api in [&api, &both_forms] {
        assert_finds(api, &["x = '50'", "x > 10", "x > '10'"], json!([[1]]));
        assert_finds(api, &["x = 7", "x < 10"], json!([[2]]));
    }
    let any_case = "x = json_object('a', 'NONE')->>'a' COLLATE NOCASE";
    assert_finds(&api, &[any_case], json!([[3]]));
}

#[test]
fn numbers_keep_the_zeros_that_the_api_wrote() {
    let api = column(&[r#""1.10""#, r#""1.20""#, "null"]);
    let text = api.text("SELECT x, 'v' || x, CAST(x AS TEXT), x * 2 FROM t");
    assert!(text.contains(r#"[[1.10,"v1.10","1.10",2.2],"#), "{text}");
    assert!(text.contains("[null,null,null,null]"), "{text}");
    assert_eq!(
        api.rows("SELECT group_concat(x > 1.15) FROM t"),
        json!([["0,1"]])
    );
    assert_finds(&api, &["x LIKE '%.10'", "x = 1.1"], json!([[1]]));
}

#[test]
fn amounts_and_dates_with_marks_are_never_in_the_order_of_their_text() {
    for values in [
        [r#""1,200.50""#, r#""950.00""#],
        [r#""\u20ac1200""#, r#""\u20ac950""#],
        [r#""1200.50 USD""#, r#""""#],
        [r#""01/02/2026""#, r#""2025-12-31""#],
        [r#""Feb 1, 2026""#, r#""Dec 31, 2025""#],
    ] {
        let api = column(&values);
        for rest in [
            "max(x) FROM t",
            "x FROM t ORDER BY 1",
            "x y FROM t ORDER BY y",
            "1 FROM t WHERE x > '1'",
        ] {
            let error = api.error(&format!("SELECT {rest}"));
            assert!(error.contains("the order of text"), "{values:?}: {error}");
        }
        assert_eq!(
            api.rows("SELECT count(x) FROM t ORDER BY x || ''"),
            json!([[2]])
        );
    }
    let api = column(&[r#""1,200.50""#, r#""950.00""#]);
    let cleaned = api.rows("SELECT replace(x, ',', '') AS x FROM t ORDER BY x");
    assert_eq!(cleaned, json!([["950.00"], ["1200.50"]]));
    assert_finds(&api, &["replace(x, ',', '') > '1000'"], json!([[1]]));
    let names = column(&[r#""$5""#, r#""Acme""#]);
    assert_eq!(names.rows("SELECT max(x) FROM t"), json!([["Acme"]]));
}

#[test]
fn times_of_different_zones_are_in_the_order_of_their_instants() {
    let api = column(&[
        r#""2026-01-31T23:30:00-0500""#,
        r#""2026-02-01T01:00:00.5Z""#,
        r#""2026-02-01T06:30:00+05:30""#,
    ]);
    assert_eq!(
        api.rows("SELECT rowid FROM t ORDER BY x"),
        json!([[3], [2], [1]])
    );
    let by_choice = api.rows("SELECT rowid FROM t ORDER BY coalesce(x, '')");
    assert_eq!(by_choice, json!([[3], [2], [1]]));
    let conditions = ["x > '2026-02-01T02:00:00Z'", "x = (SELECT max(x) FROM t)"];
    assert_finds(&api, &conditions, json!([[1]]));
    assert_finds(&api, &["x = '2026-02-01T01:00:00Z'"], json!([[3]]));
}

#[test]
fn a_month_before_the_last_of_march_is_in_february() {
    let sql = "SELECT date(x, '-1 month'), strftime('%m', x, '+1 months', 'start of month'), \
               date(x, '-1 month', 'ceiling') FROM t";
    let rows = column(&[r#""2026-03-31""#]).rows(sql);
    assert_eq!(rows, json!([["2026-02-28", "04", "2026-03-03"]]));
}

#[test]
fn a_comparison_that_no_value_could_pass_is_an_error() {
    let (day, status) = (r#""2026-01-31""#, r#"{"value":"active"}"#);
    for (value, condition, advice) in [
        (status, "x = 'active'", "Compare a field"),
        (status, "x IN (SELECT 7)", "Compare a field"),
        ("5", "x > '$1,000'", "holds numbers"),
        ("true", "x = 'yes'", "true or false"),
        (day, "x >= '01/02/2026'", "YYYY-MM-DD"),
        (day, "x >= '2026-1-5'", "YYYY-MM-DD"),
        (day, "x BETWEEN '2025-12' AND '2026-01'", "substr"),
        (day, "x = 2026", "substr"),
    ] {
        let error = column(&[value]).error(&format!("SELECT 1 FROM t WHERE {condition}"));
        assert!(error.contains(advice), "{condition}: {error}");
    }
    assert_finds(
        &column(&[day]),
        &["x >= '2026-01' AND x < '2027'", "x <> ''"],
        json!([[1]]),
    );
    for sql in [
        r#"SELECT 1 FROM (SELECT "x.value" AS x FROM t) WHERE x = 'active' AND x <> '{}'"#,
        "WITH w(x, y) AS (SELECT x->>'value', 1 FROM t) SELECT 1 FROM w WHERE x = 'active'",
    ] {
        assert_eq!(column(&[status]).rows(sql), json!([[1]]));
    }
}

fn answering(reply: Value) -> Api {
    let catalog = "[[tool]]\nname = 't'\ndescription = 'd'\npath = 't'\n";
    Api(Scenario::with_catalog(catalog).api(move |_| json_reply(reply.to_string())))
}

#[test]
fn rows_that_are_arrays_take_the_names_beside_them_and_are_masked() {
    let rows = json!([[1, "hunter2", "2.50", 3], [2, "swordfish", "0.25", 4]]);
    let names = ["id", "password_hash", "fee", "id"];
    for reply in [
        json!({"columns": names, "rows": rows}),
        json!({"data": rows, "fields": names.map(|name| json!({"name": name}))}),
    ] {
        let api = answering(reply);
        let answer = api.answer("SELECT * FROM t WHERE fee > 1");
        assert_eq!(
            answer["columns"],
            json!(["id", "password_hash", "fee", "id:4"])
        );
        assert_eq!(answer["rows"], json!([[1, "[redacted]", 2.5, 3]]));
        assert_eq!(answer["masked"], json!(["password_hash"]));
        assert_finds(&api, &["password_hash LIKE 'h%'"], json!([]));
    }
    let uneven = answering(json!({"columns": ["a"], "rows": [[1, 2], [3, 4]]}));
    assert_eq!(
        uneven.rows("SELECT value FROM t"),
        json!([["[1,2]"], ["[3,4]"]])
    );
}

#[test]
fn each_sends_a_boolean_as_one() {
    let catalog = "[[tool]]\nname = 't'\ndescription = 'd'\npath = 't'\n\
                   args = { on = 'boolean', flag = 'string' }\n";
    let api = Api(Scenario::with_catalog(catalog).api(|url| {
        let sent = parameter(url, "on").or(parameter(url, "flag"));
        json_reply(json!([{"is_set": true, "sent": sent}]).to_string())
    }));
    for each in ["SELECT 2 > 1 AS \"on\"", "SELECT is_set AS flag FROM t"] {
        let text = api
            .call(
                "SELECT sent FROM u",
                json!({"u": {"name": "t", "each": each}}),
            )
            .text;
        assert!(text.contains(r#"[["true"]]"#), "{text}");
    }
}

#[test]
fn every_row_keeps_its_own_values_however_many_there_are() {
    for count in [1, 49, 50, 51, 123] {
        let row = |id| match id % 3 {
            0 => json!({"id": id}),
            _ => json!({"b": "line\nbreak", "id": id}),
        };
        let api = Api::of(&[("t", list(count, row))]);
        let sql = "SELECT count(*), sum(id = rowid AND (b IS NULL) = (id % 3 = 0)) FROM t";
        assert_eq!(api.rows(sql), json!([[count, count]]));
        assert_eq!(api.rows("SELECT count(*) FROM t"), json!([[count]]));
    }
}
