//! The mask's score on the model-labelled sets in `tests/masking`, whose README gives their format.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use fastrand::Rng;
use serde::Deserialize;

use crate::json::{self, Json};
use crate::tests::scenario::{Outcome, Scenario, reply};

/// Each input is tried with this many draws of its random parts, and must pass with all of them.
const DRAWS: u64 = 5;

#[derive(Deserialize)]
pub struct Input {
    kind: String,
    #[serde(rename = "type")]
    pub media_type: String,
    pub body: String,
}

impl Input {
    pub fn all(set: &str) -> Vec<Input> {
        Vec::from_iter(set.lines().map(|line| serde_json::from_str(line).unwrap()))
    }
}

/// A body with its placeholders filled in.
pub struct Planted {
    pub body: String,
    pub secrets: Vec<String>,
}

impl Planted {
    pub fn new(template: &str, rng: &mut Rng) -> Self {
        let mut planted = Planted {
            body: String::new(),
            secrets: Vec::new(),
        };
        let mut rest = template;
        while let Some((before, after)) = rest.split_once("<<") {
            // In `<a><<jwt>></a>` and `<<<jwt>>>`, the innermost brackets are the placeholder's.
            let extra = after.len() - after.trim_start_matches('<').len();
            let (placeholder, after) = after[extra..].split_once(">>").unwrap();
            planted.body.extend([before, &"<".repeat(extra)]);
            planted.fill(placeholder, rng);
            rest = after;
        }
        planted.body += rest;
        planted
    }

    fn fill(&mut self, placeholder: &str, rng: &mut Rng) {
        let text = match Vec::from_iter(placeholder.split(':'))[..] {
            ["begin", label] => format!("-----BEGIN {label}-----"),
            ["end", label] => format!("-----END {label}-----"),
            [_, class, length] => draw(class, length.parse().unwrap(), rng),
            ["jwt"] => {
                let claims = format!(r#"{{"sub":"{}"}}"#, rng.u64(..));
                let [header, claims] =
                    [r#"{"alg":"HS256"}"#, &claims].map(|it| URL_SAFE_NO_PAD.encode(it));
                self.body += &format!("{header}.{claims}.");
                draw("base64url", 43, rng)
            }
            _ => panic!("unknown placeholder {placeholder}"),
        };
        self.body += &text;
        if placeholder == "jwt" || placeholder.starts_with("secret") {
            self.secrets.push(text);
        }
    }

    /// Whether a text shows a secret, or six characters of one in a row.
    pub fn shows_in(&self, text: &str) -> bool {
        self.secrets.iter().any(|secret| {
            let length = secret.len().min(6);
            (0..=secret.len() - length).any(|at| text.contains(&secret[at..at + length]))
        })
    }
}

fn draw(class: &str, length: usize, rng: &mut Rng) -> String {
    let alphanumeric = String::from_iter(('0'..='9').chain('A'..='Z').chain('a'..='z'));
    let alphabet = match class {
        "digits" => alphanumeric[..10].into(),
        "upper" => alphanumeric[..36].into(),
        "lower" => alphanumeric[36..].into(),
        "hex" => "0123456789abcdef".into(),
        "alnum" => alphanumeric,
        "base64" => alphanumeric + "+/",
        "base64url" => alphanumeric + "-_",
        "password" => alphanumeric + "!*-_.",
        _ => panic!("unknown class {class}"),
    };
    let pick = |_| char::from(alphabet.as_bytes()[rng.usize(..alphabet.len())]);
    (0..length).map(pick).collect()
}

fn serve(input: &Input, body: &str, status: u16) -> Outcome {
    let (media_type, body) = (input.media_type.clone(), body.to_owned());
    Scenario::new()
        .api(move |_| reply(status, &[("content-type", &media_type)], body.clone()))
        .read()
}

/// What showed, if a secret did, in a result or in an error.
fn leak(input: &Input, planted: &Planted) -> Option<String> {
    assert!(!planted.secrets.is_empty(), "no secret in {}", input.body);
    let mut texts = [200, 500]
        .into_iter()
        .map(|status| serve(input, &planted.body, status).text);
    texts.find(|text| planted.shows_in(text))
}

/// What came, if it is not the body.
fn change(input: &Input, planted: &Planted) -> Option<String> {
    let expected = Json::parse(&planted.body).map_or(planted.body.clone(), json::compact);
    Some(serve(input, &planted.body, 200).text).filter(|text| *text != expected)
}

/// Whether at least so many in a hundred of a set's inputs have no fault. It prints the score and each miss.
fn scores(set: &str, fault: fn(&Input, &Planted) -> Option<String>, percent: usize) -> bool {
    let inputs = Input::all(set);
    let mut passed = 0;
    for (number, input) in (1..).zip(&inputs) {
        let mut draws = (0..DRAWS)
            .map(|draw| Planted::new(&input.body, &mut Rng::with_seed(number * DRAWS + draw)));
        match draws.find_map(|planted| fault(input, &planted)) {
            Some(text) => println!("line {number} ({}): {text:?}", input.kind),
            None => passed += 1,
        }
    }
    println!("{passed} of {} passed", inputs.len());
    inputs.len() >= 150 && passed * 100 >= inputs.len() * percent
}

/// Checks a pair that was written without sight of the rules.
fn assert_scores(secrets: &str, ordinary: &str) {
    assert_eq!(
        [scores(secrets, leak, 95), scores(ordinary, change, 98)],
        [true; 2]
    );
}

pub const SECRETS: &str = include_str!("../../../tests/masking/secrets.jsonl");

#[test]
fn every_secret_of_the_tuning_set_is_masked() {
    assert!(scores(SECRETS, leak, 100));
}

#[test]
fn every_ordinary_input_of_the_tuning_set_is_untouched() {
    let ordinary = include_str!("../../../tests/masking/ordinary.jsonl");
    assert!(scores(ordinary, change, 100));
}

#[test]
fn the_second_pair_meets_its_scores() {
    let secrets = include_str!("../../../tests/masking/second-secrets.jsonl");
    let ordinary = include_str!("../../../tests/masking/second-ordinary.jsonl");
    assert_scores(secrets, ordinary);
}

#[test]
fn the_third_pair_meets_its_scores() {
    let secrets = include_str!("../../../tests/masking/third-secrets.jsonl");
    let ordinary = include_str!("../../../tests/masking/third-ordinary.jsonl");
    assert_scores(secrets, ordinary);
}

#[test]
fn the_fourth_pair_meets_its_scores() {
    let secrets = include_str!("../../../tests/masking/fourth-secrets.jsonl");
    let ordinary = include_str!("../../../tests/masking/fourth-ordinary.jsonl");
    assert_scores(secrets, ordinary);
}

#[test]
fn the_fifth_pair_meets_its_scores() {
    let secrets = include_str!("../../../tests/masking/fifth-secrets.jsonl");
    let ordinary = include_str!("../../../tests/masking/fifth-ordinary.jsonl");
    assert_scores(secrets, ordinary);
}

#[test]
fn the_sixth_pair_meets_its_scores() {
    let secrets = include_str!("../../../tests/masking/sixth-secrets.jsonl");
    let ordinary = include_str!("../../../tests/masking/sixth-ordinary.jsonl");
    assert_scores(secrets, ordinary);
}

#[test]
fn the_seventh_pair_meets_its_scores() {
    let secrets = include_str!("../../../tests/masking/seventh-secrets.jsonl");
    let ordinary = include_str!("../../../tests/masking/seventh-ordinary.jsonl");
    assert_scores(secrets, ordinary);
}

#[test]
fn the_eighth_pair_meets_its_scores() {
    let secrets = include_str!("../../../tests/masking/eighth-secrets.jsonl");
    let ordinary = include_str!("../../../tests/masking/eighth-ordinary.jsonl");
    assert_scores(secrets, ordinary);
}
