use std::io::Write;
use std::time::Duration;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
use serde_json::json;

use super::scenario::{Outcome, Scenario, json_reply, reply};
use crate::host::Broken;

fn read(status: u16, headers: &'static [(&str, &str)], body: impl Into<Vec<u8>>) -> Outcome {
    let body = body.into();
    Scenario::new()
        .api(move |_| reply(status, headers, body.clone()))
        .read()
}

fn packed<W: Write>(
    new: fn(Vec<u8>, Compression) -> W,
    finish: fn(W) -> std::io::Result<Vec<u8>>,
    bytes: &[u8],
) -> Vec<u8> {
    let mut encoder = new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    finish(encoder).unwrap()
}

#[test]
fn compressed_bodies_are_inflated_and_must_be_whole() {
    let text = b"a line of text, and another line of text";
    let (gzip, deflate): (&[_], &[_]) = (
        &[("content-encoding", "gzip")],
        &[("content-encoding", "deflate")],
    );
    for (headers, body) in [
        (gzip, packed(GzEncoder::new, GzEncoder::finish, text)),
        (deflate, packed(ZlibEncoder::new, ZlibEncoder::finish, text)),
        (
            deflate,
            packed(DeflateEncoder::new, DeflateEncoder::finish, text),
        ),
    ] {
        assert_eq!(read(200, headers, &*body).text.as_bytes(), text);
        read(200, headers, &body[..body.len() - 6]).fails_with("could not be inflated");
    }
    read(200, &[("content-encoding", "br")], "a").fails_with("`br`");
}

#[test]
fn a_body_is_inflated_three_times_and_no_more() {
    let gzip = |bytes: &[u8]| packed(GzEncoder::new, GzEncoder::finish, bytes);
    let thrice = gzip(&gzip(&gzip(b"a line")));
    let three = &[("content-encoding", "gzip, gzip, gzip")];
    assert_eq!(read(200, three, &*thrice).text, "a line");
    let four = &[("content-encoding", "gzip, gzip, gzip, gzip")];
    read(200, four, gzip(&thrice)).fails_with("limit of 3 codings");
}

#[test]
fn a_body_is_decoded_in_its_declared_charset_or_refused() {
    assert_eq!(
        read(
            200,
            &[("content-type", "application/json; Charset=\"ISO-8859-1\"")],
            b"\"\xe9\""
        )
        .text,
        "\"é\""
    );
    assert_eq!(
        read(200, &[("content-type", "application/json")], "\u{feff}[1]").text,
        "[1]"
    );
    assert_eq!(
        read(
            200,
            &[("content-type", "text/csv; charset=latin-1")],
            vec![0xe9; 40_000]
        )
        .text,
        "é".repeat(40_000)
    );
    assert_eq!(
        read(200, &[("content-type", "text/csv; charset=utf8mb4")], "é").text,
        "é"
    );
    read(200, &[("content-type", "text/csv; charset=cp850")], b"\x82")
        .fails_with("`cp850` is unknown");
    read(200, &[("content-type", "application/json")], b"\"\xe9\"").fails_with("not valid UTF-8");
}

#[test]
fn empty_is_null_and_binary_is_described() {
    assert_eq!(
        read(204, &[("content-type", "application/json")], "").text,
        "null"
    );
    assert_eq!(
        read(200, &[("content-type", "image/png")], b"\x89PNG").text,
        "The reply is binary (image/png, 4 bytes), and is not shown."
    );
}

#[test]
fn a_login_page_or_broken_json_is_an_error() {
    read(200, &[("content-type", "text/html")], "<form>").fails_with("HTML page");
    read(
        200,
        &[("content-type", "application/json")],
        "<!DOCTYPE html>",
    )
    .fails_with("HTML page");
    read(
        200,
        &[("content-type", "application/json")],
        r#"[{"id":1},"#,
    )
    .fails_with("ends early");
    read(200, &[("content-type", "application/json")], "[NaN]").fails_with("invalid at byte 1");
}

#[test]
fn a_long_error_is_cut_and_keeps_its_retry_after() {
    let outcome = read(429, &[("retry-after", "30")], "é".repeat(90_000));
    assert!(
        outcome.is_error
            && outcome.chars == 40_000
            && outcome.text.ends_with("…[shortened]\nRetry-After: 30")
    );
}

#[test]
fn redirects_are_followed_under_the_base_url_only_and_three_times() {
    let to = |location: &'static str| {
        Scenario::new().api(move |url| {
            if url.path.ends_with("end") {
                json_reply(1)
            } else {
                reply(302, &[("location", location)], "")
            }
        })
    };
    assert_eq!(to("../end").read().text, "1");
    for (location, requests) in [
        ("http://other.test/base/end", 1),
        ("/end", 1),
        ("/base/..%2Fend", 1),
        ("again", 4),
    ] {
        let gateway = to(location);
        gateway.read().fails_with("HTTP 302 error");
        assert_eq!(gateway.sent.borrow().len(), requests);
    }
}

#[test]
fn a_query_credential_is_sent_on_every_hop_and_shown_nowhere() {
    let catalog = "upstream.auth = '?k={token}'\ntool = [{name='read', description='d', path='a'}]";
    let gateway = Scenario::with_catalog(catalog)
        .set("API_TOKEN", "query-credential")
        .api(|url| match &*url.path_and_query() {
            "/base/a?k=query-credential" => reply(301, &[("location", "b?k=query-credential")], ""),
            "/base/b?k=query-credential" => {
                json_reply(json!({"next": "/?k=query-credential&cursor=2", "results": [1]}))
            }
            "/base/a?cursor=2&k=query-credential" => reply(500, &[], url.to_string()),
            other => panic!("{other}"),
        });
    let outcomes = gateway.walk(json!({}));
    outcomes[1].fails_with("HTTP 500 error for http://api.test/base/a?cursor=2:");
    assert!(
        ![&outcomes[0].text, &outcomes[1].text, &*gateway.log.borrow()]
            .iter()
            .any(|text| text.contains("query-credential"))
    );
}

#[test]
fn nothing_is_sent_without_the_settings_that_a_call_needs() {
    let settings = [
        ("API_TOKEN", ""),
        ("API_TOKEN", "a\nb"),
        ("API_BASE_URL", "h/a"),
        ("API_TIMEOUT_SECONDS", "NaN"),
        ("MAX_RESULT_CHARS", "0"),
    ];
    for (name, value) in settings {
        let gateway = Scenario::new().set(name, value);
        gateway.read().fails_with(name);
        assert!(gateway.sent.borrow().is_empty() && gateway.log.borrow().starts_with(name));
    }
}

#[test]
fn a_timeout_names_its_length() {
    let gateway = Scenario::new()
        .set("API_TIMEOUT_SECONDS", "0.5")
        .faulty_api(|_| Err(Broken::TimedOut));
    gateway.clock.set(Duration::from_secs(7));
    gateway
        .read()
        .fails_with("Error: the request to http://api.test/base/rows/ timed out after 0.5 seconds");
}
