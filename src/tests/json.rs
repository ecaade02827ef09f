use serde::de::IgnoredAny;
use serde_json::json;

use super::random::{self, for_seeds};
use super::scenario::Scenario;
use crate::json::{self, Json};

#[test]
fn the_scanner_accepts_what_serde_json_accepts() {
    let tokens = [
        "{", "}", "[", "]", ",", ":", " ", "\n", "\"", "\\", "\\u00e9", "\\u12", "0", "1", "-",
        ".", "e", "+", "true", "nul", "é", "\0", "\"k\":",
    ];
    for_seeds(5000, |rng| {
        let mut text = random::value(rng, 3).to_string();
        let at = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(at + rng.usize(..2));
        text.replace_range(at..end, &random::pieces(rng, &tokens, 2));
        assert_eq!(
            Json::parse(&text).is_ok(),
            serde_json::from_str::<IgnoredAny>(&text).is_ok(),
            "{text}"
        );
    });
}

#[test]
fn a_reply_that_fits_is_unchanged_but_for_white_space() {
    let catalog = |indent| {
        format!("results.indent = {indent}\ntool = [{{name='read', description='d', path='a'}}]")
    };
    for_seeds(300, |rng| {
        let value = random::value(rng, 4);
        let (compact, indented) = (value.to_string(), format!("{value:#}"));
        assert_eq!(
            Scenario::with_catalog(&catalog(false))
                .answering(&indented)
                .call("{}")
                .text,
            compact
        );
        assert_eq!(
            Scenario::with_catalog(&catalog(true))
                .answering(&compact)
                .call("{}")
                .text,
            indented
        );
    });
}

#[test]
fn keys_keep_their_order_and_numbers_their_digits() {
    let row = r#"{"z":18446744073709551617,"fee":0.10000000000000000001,"a":1E+2}"#;
    let gateway = Scenario::new().answering(row);
    assert_eq!(gateway.read().text, row);
    assert_eq!(
        gateway
            .call(json!({"path": "a", "fields": ["a", "fee", "z"]}))
            .text,
        row
    );
}

#[test]
fn nesting_stops_at_128() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(
        Scenario::new().answering(nested(128)).read().text,
        nested(128)
    );
    Scenario::new()
        .answering(nested(129))
        .read()
        .fails_with("depth limit of 128");
    let (status, reply) = Scenario::new().rpc("edge", "ping", nested(100_000));
    assert_eq!((status, &reply["error"]["code"]), (400, &json!(-32700)));
}

#[test]
fn any_request_body_gets_a_reply() {
    let call = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","arguments":{"path":"a?b=1","params":{"c":2},"fields":["d"],"cursor":""}}}"#;
    for_seeds(2000, |rng| {
        let mut body = call.as_bytes().to_vec();
        let at = rng.usize(..body.len());
        body[at] = if rng.bool() {
            rng.u8(..)
        } else {
            body[rng.usize(..body.len())]
        };
        let response = Scenario::new().post("edge", &body);
        assert!(
            response.status == 202
                || serde_json::from_slice::<serde_json::Value>(&response.body).is_ok()
        );
    });
}

#[test]
fn whole_numbers_are_read_in_any_spelling() {
    let spellings = [
        ("12", "12"),
        ("12.0", "12"),
        ("012", "12"),
        ("1.2e1", "12"),
        ("-0.0", "0"),
        ("-1200e-2", "-12"),
        ("1e3", "1000"),
    ];
    for (text, digits) in spellings {
        assert_eq!(json::integer(text).as_deref(), Some(digits));
    }
    for text in [
        "",
        "-",
        "1.5",
        "1e-1",
        "five",
        "0x1",
        "1e999999999",
        ".0",
        "1_000",
        "١",
    ] {
        assert_eq!(json::integer(text), None, "{text}");
    }
}

#[test]
fn text_is_quoted_as_serde_json_quotes_it() {
    let pieces = [
        "\"",
        "\\",
        "\n",
        "\r",
        "\t",
        "\x08",
        "\x0c",
        "\0",
        "\x1f",
        "\x7f",
        "é",
        "a word of some length",
    ];
    for_seeds(1000, |rng| {
        let text = random::pieces(rng, &pieces, 12);
        let expected = serde_json::to_string(&text).unwrap();
        assert_eq!(json::quote(&text), expected);
        assert_eq!(json::quoted_len(&text) + 2, expected.len());
    });
}
