//! Tells a token from a user's name, to catch an entry of `EDGE_TOKENS` that is written backwards.
//! Such an entry would let in whoever guesses the name, and put the token in every audit line.

use porthole_conventions::matching::is_among;
use porthole_conventions::words::{split, words};

/// How `porthole token` starts a token.
const OWN_PREFIX: &str = "porthole_";
/// A shorter text cannot be told from a name without the other half of its entry.
const MIN_TOKEN_CHARS: usize = 16;
/// A shorter text cannot be told from a name at all.
const MIN_WEAK_TOKEN_CHARS: usize = 8;
/// What people put in a token that they make up.
const TOKEN_WORDS: &str =
    "apikey bearer changeme letmein passphrase passwd password secret tok token";
/// No word of a name is as long as this.
const MIN_UNBROKEN_CHARS: usize = 32;
/// Random hex or Base64 changes its kind of character at about every second one. A name does so
/// only between words, which gives well under one change in this many characters.
const CHARS_PER_CHANGE: usize = 5;

/// How much a text is like a token.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    /// Words, perhaps with a number, or an email address.
    Name,
    /// A short random text, or words such as `my-secret-token`. A few names look like this.
    WeakToken,
    /// A long random text. So is the id that names some users.
    Token,
}

impl Shape {
    fn of(text: &str) -> Shape {
        let text = text.trim_ascii();
        if is_likely(text) {
            Shape::Token
        } else if is_weak_token(text) {
            Shape::WeakToken
        } else {
            Shape::Name
        }
    }
}

/// Whether `key` and `user` have changed places.
pub fn is_backwards(key: &str, user: &str) -> bool {
    // A user may have a random id for a name, so it counts only beside a key that is less like a token.
    is_certain(user) || Shape::of(user) > Shape::of(key) || has_address_for_key(key, user)
}

/// Whether the key is an email address and the user is not. Nobody makes a token of an address.
fn has_address_for_key(key: &str, user: &str) -> bool {
    let is_address = |text: &str| {
        text.split_once('@').is_some_and(|(name, host)| {
            let suffix = host.rsplit_once('.').map_or("", |(_, suffix)| suffix);
            !name.is_empty()
                && suffix.len() >= 2
                && suffix.bytes().all(|byte| byte.is_ascii_lowercase())
        })
    };
    is_address(key) && !is_address(user)
}

/// Whether the text could be a token, or a token's digest.
pub fn is_likely(text: &str) -> bool {
    let text = text.trim_ascii();
    let could_be_one = text.len() >= MIN_TOKEN_CHARS && !text.contains(['@', ' ']);
    let has_digits = text.contains(|c: char| c.is_ascii_digit());
    let is_shaped = has_digits && (is_unbroken(text) || text.starts_with(OWN_PREFIX));
    is_certain(text) || (could_be_one && (is_shaped || is_hex(text) || is_random(text)))
}

fn is_weak_token(text: &str) -> bool {
    let is_own = text
        .strip_prefix(OWN_PREFIX)
        .is_some_and(|rest| !rest.contains(['_', '-']));
    text.len() >= MIN_WEAK_TOKEN_CHARS
        && !text.contains(['@', ' '])
        && (is_own
            || is_hex(text)
            || text.contains(['!', '#', '$', '%', '&', '*', '=', '?', '^', '~'])
            || words(text).any(|word| is_among(TOKEN_WORDS, word.text()))
            || is_jumbled(text)
            || split(text).any(is_unspeakable))
}

/// Hexadecimal digits, or a UUID.
fn is_hex(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Whether a text falls into pieces that are too short to be words, as `xK3pQz9a` does.
fn is_jumbled(text: &str) -> bool {
    /// One change is a name and its number. `JohnSmith2` has two, but in ten characters.
    const MIN_CHANGES: usize = 2;
    const MOST_CHARS_PER_CHANGE: usize = 4;
    let is_jumble = |part: &str| {
        let changes = changes_in(part);
        let capitals = part.bytes().filter(u8::is_ascii_uppercase).count();
        // Random letters are capitals half of the time, and a name has one for each word.
        let is_evenly_cased = part.contains(char::is_lowercase) && capitals * 3 > part.len();
        (changes >= MIN_CHANGES && changes * MOST_CHARS_PER_CHANGE >= part.len())
            || (changes > 0 && is_evenly_cased)
    };
    let long_parts = text
        .split(['_', '-', '.'])
        .filter(|part| part.len() >= MIN_WEAK_TOKEN_CHARS);
    long_parts.chain([text]).any(is_jumble)
}

/// Whether a word is too long, or has too many consonants in a row, to be in a name.
fn is_unspeakable(word: &str) -> bool {
    const MAX_LETTERS: usize = 19;
    /// As in `schwartzman`.
    const MAX_CONSONANTS: usize = 5;
    let mut runs = word.split(|c: char| !c.is_ascii_alphabetic() || "aeiouAEIOU".contains(c));
    word.chars().count() > MAX_LETTERS || runs.any(|run| run.len() > MAX_CONSONANTS)
}

/// What follows the prefix of a key such as `sha256:9f86...`.
pub fn digest_digits(text: &str) -> Option<&str> {
    const PREFIX: &str = "sha256:";
    let (prefix, digits) = text.trim_ascii().split_at_checked(PREFIX.len())?;
    prefix.eq_ignore_ascii_case(PREFIX).then_some(digits)
}

/// Whether the text has a form that `porthole token` prints.
fn is_certain(text: &str) -> bool {
    let own = text.trim_ascii().strip_prefix(OWN_PREFIX);
    own.is_some_and(is_unbroken) || digest_digits(text).is_some()
}

fn is_unbroken(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .any(|run| run.len() >= MIN_UNBROKEN_CHARS)
}

fn is_random(text: &str) -> bool {
    // A maker's prefix, as in `sk_live_`, is no part of the random text.
    let text = text.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
    changes_in(text) * CHARS_PER_CHANGE > text.len().max(MIN_TOKEN_CHARS)
}

fn changes_in(text: &str) -> usize {
    let pairs = text.as_bytes().windows(2);
    pairs.filter(|pair| changes_kind(pair[0], pair[1])).count()
}

/// A capital before a small letter does not count, since words start that way.
fn changes_kind(before: u8, after: u8) -> bool {
    (before.is_ascii_digit() && after.is_ascii_alphabetic())
        || (before.is_ascii_alphabetic() && after.is_ascii_digit())
        || (before.is_ascii_lowercase() && after.is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use base64::prelude::*;

    use super::*;

    #[test]
    fn names_are_not_taken_for_tokens() {
        for name in [
            "alice",
            "porthole_reporting_service",
            "service-account-2024-reporting",
            "ReportingServiceAccount2024",
            "maria.fernandez-de-cordoba",
            "j2smith4x7@a1b2c3.example",
            "ci-runner-eu-west-1-k8s",
            "JohnSmith2",
            "jsmith2024",
            "schwartzman",
            "christopheranderson",
        ] {
            assert!(!is_backwards("t", name), "{name}");
        }
    }

    #[test]
    fn random_tokens_in_the_place_of_a_name_are_caught() {
        let mut random = fastrand::Rng::with_seed(12);
        for _ in 0..200 {
            let bytes = [0; 32].map(|_: u8| random.u8(..));
            let hex = const_hex::encode(bytes);
            for token in [
                format!("porthole_{hex}"),
                format!("sha256:{hex}"),
                hex[..32].into(),
                hex[..16].into(),
                hex[..8].into(),
                [0..8, 8..12, 12..16, 16..20, 20..32]
                    .map(|part| &hex[part])
                    .join("-"),
                random.u64(1 << 32..).to_string(),
                (0..20).map(|_| random.lowercase()).collect(),
                BASE64_STANDARD.encode(bytes),
                BASE64_URL_SAFE_NO_PAD.encode(bytes),
            ] {
                assert!(is_backwards("alice", &token), "{token}");
                assert!(!is_backwards(&token, "alice"), "{token}");
            }
        }
    }

    #[test]
    fn short_and_made_up_tokens_are_caught_beside_a_name() {
        for token in [
            "xK3pQz9a",
            "tok_9fj2k1x7",
            "my-secret-token",
            "porthole_qwerty",
            "Winter2024!",
            "some-plain-token",
            "changeme",
        ] {
            for name in ["alice", "ci-bot-2024", "ana@shop.example"] {
                assert!(is_backwards(name, token), "{name} {token}");
                assert!(!is_backwards(token, name), "{name} {token}");
            }
            assert!(!is_backwards(token, "token-service"), "{token}");
        }
    }

    #[test]
    fn any_token_is_caught_beside_an_email_address() {
        assert!(is_backwards("ana@shop.example", "blue-horse"));
        assert!(!is_backwards("blue-horse", "ana@shop.example"));
        assert!(!is_backwards("p@ss.w0rd", "ana"));
    }

    #[test]
    fn nearly_all_random_tokens_of_twelve_characters_are_caught() {
        let mut random = fastrand::Rng::with_seed(12);
        let mut token = || (0..12).map(|_| random.alphanumeric()).collect::<String>();
        let missed = (0..1000)
            .filter(|_| !is_backwards("alice", &token()))
            .count();
        assert!(missed < 30, "{missed}");
    }

    #[test]
    fn a_random_id_may_name_the_user_of_a_real_token() {
        let id = "3f2b8c1e-9a4d-4e7f-b6c5-1d0a2e9f8b7c";
        assert!(is_backwards("alice", id));
        assert!(!is_backwards(&format!("sha256:{}", "0".repeat(64)), id));
    }
}
