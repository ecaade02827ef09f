//! Masks text of no known structure, such as a log or an error page.

use std::borrow::Cow;

use super::mask::{Mask, REDACTED, Zone};
use crate::audit::clip;

/// A longer run of letters is data, not a name.
const MAX_NAME_BYTES: usize = 128;

fn is_in_name(char: char) -> bool {
    char.is_alphanumeric() || "_-".contains(char)
}

fn is_hidden(name: &str, mask: &Mask) -> bool {
    name.len() <= MAX_NAME_BYTES && mask.zone.enter(mask.role(name), b'"') >= Zone::Hidden
}

/// A word of the text that names something hidden, other than as part of a sentence.
pub fn hidden_name(text: &str, mask: &Mask) -> Option<String> {
    let mut at = 0;
    let mut words = text.split_inclusive(|char| !is_in_name(char)).map(|piece| {
        at += piece.len();
        (at - piece.len(), piece.trim_end_matches(|char| !is_in_name(char)))
    });
    let is_prose = |start: usize, end: usize| {
        let (before, after) = (&text[..start], &text[end..]);
        let joins = |rest: Option<char>| rest.is_some_and(char::is_alphabetic);
        let is_key = before.ends_with('<') || after.trim_start_matches(' ').starts_with([':', '=']);
        let follows_word = joins(before.strip_suffix(' ').and_then(|before| before.chars().next_back()));
        !is_key && (follows_word || joins(after.strip_prefix(' ').and_then(|after| after.chars().next())))
    };
    let found =
        words.find(|(start, name)| name.len() > 2 && is_hidden(name, mask) && !is_prose(*start, start + name.len()));
    found.map(|(_, name)| clip(name))
}

/// Masks the value in `password: x`, `password=x`, `"password": "x"` and `<password>x</password>`,
/// and a `value` soon after such a name.
pub fn masked<'a>(text: &'a str, mask: &Mask) -> Cow<'a, str> {
    let (mut cleaned, mut copied) = (String::new(), 0);
    for at in memchr::memchr3_iter(b':', b'=', b'>', text.as_bytes()) {
        let from = copied.max(text.ceil_char_boundary(at.saturating_sub(MAX_NAME_BYTES)));
        let Some(before) = text.get(from..at) else { continue };
        let before = before.trim_end_matches("&quot;").trim_end_matches([' ', '"', '\'', '\\']);
        let (lead, name) = before.split_at(before.trim_end_matches(is_in_name).len());
        let sign = text.as_bytes()[at];
        if name.is_empty() || (sign == b'>' && !lead.ends_with('<')) {
            continue;
        }
        if !(is_hidden(name, mask) || (name.eq_ignore_ascii_case("value") && hidden_name(lead, mask).is_some())) {
            continue;
        }
        let rest = text[at + 1..].trim_start_matches([' ', '\t']);
        let (skipped, length) = extent(rest, sign, name);
        let start = text.len() - rest.len() + skipped;
        if length > 0 {
            cleaned.extend([&text[copied..start], REDACTED]);
            copied = start + length;
        }
    }
    if copied == 0 { text.into() } else { (cleaned + &text[copied..]).into() }
}

/// Where the value at the start of `rest` begins, and its length.
fn extent(rest: &str, sign: u8, name: &str) -> (usize, usize) {
    let until = |found: Option<usize>| (0, found.unwrap_or(rest.len()));
    match (sign, rest.chars().next()) {
        (b'>', _) => until(rest.find(&format!("</{name}"))),
        (_, Some(quote @ ('"' | '\''))) => {
            let mut is_escaped = false;
            let ends = |char: char| !std::mem::replace(&mut is_escaped, char == '\\') && char == quote;
            (1, rest[1..].find(ends).unwrap_or(rest.len() - 1))
        }
        (b'=', _) => until(rest.find(|char: char| char.is_whitespace() || char == '&')),
        // As in YAML, the value is on the lines below, each indented or a list's item.
        (_, Some('\r' | '\n' | '|' | '>')) => {
            let ends = |(at, _): &(usize, &str)| !rest[at + 1..].starts_with([' ', '\t', '-']);
            until(rest.match_indices('\n').find(ends).map(|(at, _)| at))
        }
        _ => until(rest.find(['\r', '\n'])),
    }
}
