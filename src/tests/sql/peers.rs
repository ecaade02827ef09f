//! Numbers and the text of numbers meet by value in sort keys, lists, unions and `nullif`.

use serde_json::json;

use super::habits::assert_finds;
use super::{Api, column};

/// The amounts 9975.62, 120 and -3 in each form that an API may give them, and how to ask for it.
fn amounts() -> (Api, [&'static str; 8]) {
    let rows = [
        r#"{"plain":"9975.62","spelt":"9975.62","j":{"text":"9975.62","n":9975.62},"l":[9975.62],"none":null}"#,
        r#"{"plain":"120.00","spelt":"120.00","j":{"text":"120.00","n":120},"l":["120.00"]}"#,
        r#"{"plain":"-3.00","spelt":"-3","j":{"text":"-3.00","n":-3},"l":["-3"]}"#,
    ];
    let forms = [
        "plain",
        "spelt",
        "j->>'text'",
        "j->>'n'",
        "l->>0",
        "(SELECT value FROM json_each(l))",
        "coalesce(j->>'text', 0)",
        "iif(rowid > 1, j->>'text', plain)",
    ];
    (Api::of(&[("t", rows.map(String::from).into())]), forms)
}

/// The first column of an answer, with or without quotes.
#[track_caller]
fn numbers(api: &Api, sql: &str) -> Vec<f64> {
    let rows = api.rows(sql);
    let texts = rows
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row[0].to_string());
    texts
        .map(|it| it.trim_matches('"').parse().unwrap())
        .collect()
}

#[test]
fn items_with_and_without_quotes_are_sorted_and_grouped_as_numbers() {
    let api = column(&[r#"[5,"40",300]"#, r#"["5"]"#]);
    for (sql, rows) in [
        (
            "value FROM t, json_each(x) ORDER BY value",
            json!([[5], [5], [40], [300]]),
        ),
        (
            "e.value FROM t, json_each(x) e GROUP BY e.value",
            json!([[5], [40], [300]]),
        ),
        (
            "value, count(*) FROM t, json_each(x) GROUP BY 1 LIMIT 1",
            json!([[5, 2]]),
        ),
        (
            "max(value), count(DISTINCT value) FROM t, json_each(x)",
            json!([[300, 3]]),
        ),
        (
            r#"value FROM json_each('[10,"007",""]') ORDER BY value"#,
            json!([[""], ["007"], ["10"]]),
        ),
    ] {
        let sql = format!("SELECT {sql}");
        assert_eq!(api.rows(&sql), rows, "{sql}");
    }
}

#[test]
fn values_that_are_only_listed_keep_their_spelling() {
    let api = column(&[r#"{"n":5,"v":"1.10"}"#]);
    for sql in [
        "SELECT key, value FROM t, json_each(x) ORDER BY key",
        "SELECT 'v', x->>'v' FROM t UNION ALL SELECT 'n', 5 ORDER BY 1",
    ] {
        assert_eq!(api.rows(sql), json!([["n", 5], ["v", "1.10"]]), "{sql}");
    }
    let versions = column(&[r#""1.1""#, r#""1.10""#]);
    assert_finds(
        &versions,
        &["x IN ('1.1', '2')", "nullif(x, '1.1') IS NULL"],
        json!([[1]]),
    );
}

#[test]
fn a_part_of_a_date_is_found_with_or_without_quotes_and_zeros() {
    let api = column(&[r#""2026-01-31""#, r#""2026-03-05""#, r#""2026-11-01""#]);
    let conditions = [
        "strftime('%m', x) IN ('01', 3)",
        "strftime('%m', x) IN ('1', '3')",
        "strftime('%m', x) BETWEEN '01' AND 3",
        "strftime('%m', x) < '4'",
        "CASE substr(x, 6, 2) WHEN '01' THEN 1 WHEN 3 THEN 1 END",
        "(strftime('%Y', x), strftime('%m', x)) < (2026, 4)",
        "strftime('%Y', x) || strftime('%m', x) IN ('202601', '202603')",
        "strftime('%s', x) < unixepoch('2026-04-01')",
    ];
    assert_finds(&api, &conditions, json!([[1], [2]]));
}

#[test]
fn an_amount_in_any_form_is_found_in_a_list_and_by_nullif() {
    let (api, forms) = amounts();
    for form in forms {
        for condition in [
            "@ IN ('7', 120)",
            "@ NOT IN (9975.62, '-3')",
            "@ IN ('120', '7')",
            "120 IN (@, 5)",
            "@ IN (VALUES (120))",
            "@ IN (SELECT value FROM json_each('[120, 7]'))",
            "@ IN (SELECT 120 UNION SELECT '[\"\"]'->>0)",
            "@ IN (SELECT '7' UNION SELECT 120)",
            "@ IN (SELECT 7 UNION SELECT * FROM (SELECT 120))",
            "120 IN (SELECT 7 UNION SELECT @ AS v ORDER BY v)",
            "120 IN (SELECT @ UNION SELECT 7 ORDER BY 1)",
            "@ IN (SELECT 120 UNION SELECT NULL)",
            "@ IN (SELECT iif(count(*) OVER (PARTITION BY 1) = (1), 120, 0))",
            "(rowid, @) IN (SELECT 2, 120)",
            "@ IS NOT DISTINCT FROM 120",
            "nullif(@, 120) IS NULL",
            "nullif(@, '120') IS NULL",
            "nullif(120, @) IS NULL",
        ] {
            assert_finds(&api, &[&condition.replace('@', form)], json!([[2]]));
        }
    }
    let one_scale = column(&[r#""12.50""#, r#""""#]);
    assert_finds(&one_scale, &["x IN ('12.5', '7')"], json!([[1]]));
}

#[test]
fn an_amount_in_any_form_keeps_its_order_in_a_union_with_any_arm() {
    let (api, forms) = amounts();
    for form in forms {
        for arm in ["500", "'500'", "'[500]'->>0", "'[\"500\"]'->>0"] {
            let sql = format!("SELECT {arm} UNION SELECT {form} FROM t ORDER BY 1");
            assert_eq!(numbers(&api, &sql), [-3.0, 120.0, 500.0, 9975.62], "{sql}");
        }
        let union = format!("(SELECT none AS v FROM t UNION ALL SELECT {form} FROM t)");
        let sql = format!("SELECT v FROM {union} WHERE v < 1000 ORDER BY v");
        assert_eq!(numbers(&api, &sql), [-3.0, 120.0], "{sql}");
        let sql = format!("SELECT {form} FROM t EXCEPT SELECT j->>'n' FROM t");
        assert_eq!(api.rows(&sql), json!([]), "{sql}");
    }
}

#[test]
fn a_union_of_tables_is_in_order_where_one_keeps_its_amounts_as_text() {
    let rows = |totals: [&str; 2]| totals.map(|it| json!({"total": it}).to_string()).into();
    let api = Api::of(&[
        ("a", rows(["20.00", "900.00"])),
        ("b", rows(["100.50", ""])),
    ]);
    for columns in ["*", "total"] {
        let union = format!("SELECT {columns} FROM a UNION ALL SELECT {columns} FROM b");
        let sql = format!("{union} ORDER BY total DESC LIMIT 3");
        assert_eq!(numbers(&api, &sql), [900.0, 100.5, 20.0], "{sql}");
        assert_eq!(
            numbers(&api, &format!("SELECT min(total) FROM ({union})")),
            [20.0]
        );
    }
}

#[test]
fn a_printed_amount_is_in_the_order_of_its_number_or_refused() {
    let (api, _) = amounts();
    let sql =
        |format| format!("SELECT printf('{format}', plain * 10 + 8000) AS s FROM t ORDER BY s");
    assert_eq!(numbers(&api, &sql("%.2f")), [7970.0, 9200.0, 107_756.2]);
    for format in ["$%.2f", "%,.2f", "%.1f%%"] {
        assert!(api.error(&sql(format)).contains("the number itself"));
    }
    let error = api.error("SELECT 1 FROM t WHERE spelt > '1,000'");
    assert!(error.contains("holds numbers"), "{error}");
}
