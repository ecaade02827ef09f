//! A planted secret appears in no result, note, cursor or log, however it is escaped or cut.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use fastrand::Rng;
use serde_json::{Value, json};

use super::labelled::{Input, Planted, SECRETS};
use crate::tests::random::{self, for_seeds};
use crate::tests::scenario::{Scenario, reply};

/// The same JSON, with some characters of its keys and strings written as escapes.
fn escaped(json: &str, rng: &mut Rng) -> String {
    let (mut text, mut chars, mut in_string) = (String::new(), json.chars(), false);
    while let Some(char) = chars.next() {
        in_string ^= char == '"';
        match char {
            '\\' => {
                let next = chars.next().unwrap();
                text.extend([char, next]);
                text.extend(chars.by_ref().take(if next == 'u' { 4 } else { 0 }));
            }
            _ if in_string && char != '"' && char.is_ascii() && rng.u8(..8) == 0 => {
                text += &format!("\\u{:04x}", u32::from(char));
            }
            _ => text.push(char),
        }
    }
    text
}

/// A reply with the planted body somewhere in it: its media type and its text.
fn reply_with(input: &Input, body: &str, rng: &mut Rng) -> (String, String) {
    if input.media_type == "application/xml" || input.media_type == "application/yaml" {
        return (input.media_type.clone(), body.into());
    }
    let is_json = input.media_type == "application/json";
    if !is_json && (rng.bool() || input.media_type == "text/csv" || body.starts_with('|')) {
        let after = "\n".to_owned() + &"some,more,words\n".repeat(rng.usize(..80));
        return (input.media_type.clone(), [body, &after].concat());
    }
    let mut planted = if is_json {
        body.into()
    } else {
        Value::from(body).to_string()
    };
    if rng.u8(..4) == 0 {
        planted = Value::from(planted).to_string();
    }
    let (count, planted_at) = (rng.usize(1..12), rng.usize(..12));
    let rows = (0..count).map(|id| {
        let filler = json!(random::text(rng, 200));
        let data = if id == planted_at % count {
            &planted
        } else {
            "null"
        };
        format!(r#"{{"id":{id},"before":{filler},"x":{data},"after":{filler}}}"#)
    });
    let rows = Vec::from_iter(rows).join(",");
    let json = match rng.u8(..4) {
        0 => planted,
        1 => format!(r#"{{"results":[{rows}],"included":{planted}}}"#),
        _ => format!("[{rows}]"),
    };
    (
        "application/json".into(),
        if rng.bool() {
            escaped(&json, rng)
        } else {
            json
        },
    )
}

/// A text as it came, and without its escapes or its base64.
fn readings(text: &str) -> [String; 3] {
    let parsed = serde_json::from_str::<Value>(text).unwrap_or_default();
    let cursor = parsed["next_cursor"]
        .as_str()
        .map(|it| URL_SAFE_NO_PAD.decode(it).unwrap());
    let cursor = String::from_utf8_lossy(&cursor.unwrap_or_default()).into_owned();
    [text.into(), parsed.to_string(), cursor]
}

#[test]
fn a_planted_secret_shows_nowhere() {
    let inputs = Input::all(SECRETS);
    for_seeds(inputs.len() as u64, |rng| {
        let input = &inputs[rng.usize(..inputs.len())];
        let planted = Planted::new(&input.body, rng);
        let (media_type, body) = reply_with(input, &planted.body, rng);
        let status = if rng.u8(..5) == 0 { 400 } else { 200 };
        let sent = body.clone();
        let gateway = Scenario::new()
            .set("MAX_RESULT_CHARS", rng.usize(300..3000))
            .api(move |_| reply(status, &[("content-type", &media_type)], sent.clone()));
        let mut outcomes = gateway.walk(json!({"path": "rows/"}));
        for field in ["x", "x.value", "value", "rows", "absent"] {
            outcomes.push(gateway.call(json!({"path": "rows/", "fields": [field]})));
        }
        outcomes.push(gateway.call_tool("run_sql", json!({"sql": "SELECT * FROM t", "tables": {"t": {"name": "read", "arguments": {"path": "rows/"}}}})));
        let blocks = outcomes
            .iter()
            .flat_map(|it| [it.text.clone(), it.note.to_string()]);
        for text in blocks
            .chain([gateway.log.take()])
            .flat_map(|text| readings(&text))
        {
            assert!(!planted.shows_in(&text), "{} shows in {text}", input.body);
        }
    });
}

#[test]
fn a_secret_in_a_next_link_stays_out_of_the_cursor() {
    for link in [
        "?page=2&api_key=letmein",
        "?page=2&source=redis://:letmein@cache",
    ] {
        let gateway = Scenario::new().answering(json!({"next": link, "results": [{"id": 1}]}));
        let outcome = gateway.read();
        assert!(outcome.note["note"].is_string(), "{}", outcome.note);
        for text in [outcome.text, outcome.note.to_string(), gateway.log.take()] {
            assert!(
                readings(&text).iter().all(|it| !it.contains("letmein")),
                "{text}"
            );
        }
    }
}

/// The rules slice text at many places, and a slice inside a character would trap.
#[test]
fn no_jumble_of_signs_traps_or_breaks_the_json() {
    #[rustfmt::skip]
    let pieces = [
        "password", "token", " key", "value", "secrets", "Cookie", "Bearer ", "name", "data", "=", ":", ": ", "://", "@", "/", "\"", "'",
        "\\", "\\u00e9", "\\ud83d", "%3D", "&quot;", "&", ";", ",", "|", "\n", "\r", "\t", " ", "  - ", " -p", " --", " -u ", "mysql", "{",
        "}", "[", "]", "<", ">", "</", "(", "é", "😀", "a1B2c3D4e5F6g7H8i9J0", "eyJ", ".", "sk-", "-----BEGIN PRIVATE KEY", "-----", "END",
    ];
    for_seeds(600, |rng| {
        let text = random::pieces(rng, &pieces, 40);
        let outcome = Scenario::new()
            .answering(json!({"id": 1, "a": [text, text], &text: 1}))
            .read();
        assert_eq!(outcome.json()["id"], 1);
        Scenario::new().call(json!({"path": "a", "params": {"q": text, &text: 1}}));
        for media_type in ["text/plain", "text/csv", "application/xml"] {
            let text = text.clone();
            Scenario::new()
                .api(move |_| reply(200, &[("content-type", media_type)], text.clone()))
                .read();
        }
    });
}
