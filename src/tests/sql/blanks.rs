//! Text that stands for a missing amount or date does not pass for one.

use serde_json::json;

use super::column;
use super::habits::assert_finds;

#[test]
fn a_missing_date_is_neither_early_nor_late() {
    let api = column(&[r#""2026-01-31""#, r#""""#, r#""N/A""#, r#""2026-03-05""#]);
    let early = [
        "x < '2026-02-01'",
        "date('2026-02-01') >= x",
        "x NOT BETWEEN '2026-03-01' AND '2026-04-01'",
    ];
    assert_finds(&api, &early, json!([[1]]));
    assert_finds(&api, &["x > '2026-02-01'"], json!([[4]]));
    assert_finds(&api, &["x >= 2026"], json!([[1], [4]]));
    assert_finds(&api, &["x = ''", "x <= ''"], json!([[2]]));
    assert_finds(&api, &["coalesce(x, 'none') = 'none'"], json!([[2], [3]]));
    let range = api.rows("SELECT min(x), max(x) FROM t");
    assert_eq!(range, json!([["2026-01-31", "2026-03-05"]]));
}

#[test]
fn a_missing_amount_takes_the_number_that_stands_in_for_it() {
    let api = column(&[r#""5.50""#, r#""""#, "null"]);
    let sql = "SELECT sum(100 - coalesce(x, 0)), sum(ifnull(x, 0) < 1), count(max(x, 1)) FROM t";
    assert_eq!(api.rows(sql), json!([[294.5, 2, 1]]));
    let api = column(&[r#"{"fee":"5.50"}"#, r#"{"fee":""}"#]);
    let sql = "SELECT sum(100 - coalesce(x->>'fee', 0)), min(x->>'fee') FROM t";
    assert_eq!(api.rows(sql), json!([[194.5, "5.50"]]));
}
