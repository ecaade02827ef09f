//! Where a value ends in a text.

use std::ops::Range;

use porthole_conventions::in_set;
use porthole_conventions::words::split;

use super::pairs::is_in_name;
use super::rules::SCHEMES;
use super::{leading, line_end, starts_like};

/// How far a value with no quotes goes.
#[derive(Clone, Copy)]
pub enum Extent {
    /// To the next parameter of a URL.
    Parameter,
    /// To the next part of a connection string.
    Part,
    /// To a space, or to the next pair.
    Word,
    /// To the end of the line, or to the next pair.
    Line,
    /// To the end of the line.
    Whole,
}

impl Extent {
    pub fn length(self, text: &str) -> usize {
        let bytes = text.as_bytes();
        let leads_on = |at: usize| starts_pair(text[at + 1..].trim_start_matches(' '));
        let ends = |&at: &usize| match (self, bytes[at]) {
            (_, b'\r' | b'\n') => true,
            (Extent::Whole, _) => false,
            (Extent::Parameter, b'&' | b'#' | b'"' | b'\'' | b'<' | b'>' | b'\\')
            | (Extent::Part, b';') => true,
            (Extent::Parameter | Extent::Word, b' ' | b'\t') => true,
            (Extent::Word | Extent::Line, b'<') => {
                text[at..].starts_with("</") || text[at..].starts_with("<br")
            }
            (Extent::Word | Extent::Line, b'&' | b';' | b',' | b'|') => leads_on(at),
            (Extent::Line, b' ') => bytes.get(at + 1) != Some(&b' ') && leads_on(at),
            _ => false,
        };
        let value = &text[..(0..bytes.len()).find(ends).unwrap_or(bytes.len())];
        match self {
            Extent::Word | Extent::Parameter => without_closers(value).len(),
            _ => value.trim_end().len(),
        }
    }
}

/// A word without the punctuation of the sentence or the brackets around it.
fn without_closers(word: &str) -> &str {
    let word = word.trim_end_matches([',', ';']);
    if word.contains(['(', '[', '{']) {
        word
    } else {
        // A function's last parameter ends so in Python.
        let word = word.strip_suffix("):").unwrap_or(word);
        word.trim_end_matches([')', ']', '}'])
    }
}

/// Whether a text starts with `name=`, `name: ` or `"name":`.
pub fn starts_pair(text: &str) -> bool {
    const MAX_NAME_BYTES: usize = 32;
    let text = text.strip_prefix(['"', '\'']).unwrap_or(text);
    let text = &text[..text.floor_char_boundary(MAX_NAME_BYTES)];
    let rest = &text[leading(text, |byte| is_in_name(byte) || byte == b'.')..];
    let has_sign = ["=", ": ", "\":", "':", " Id=", " ID="]
        .iter()
        .any(|sign| rest.starts_with(sign));
    has_sign && !rest.starts_with("==") && reads_as_name(&text[..text.len() - rest.len()])
}

/// Whether somebody chose a name, as `sslMode` and `DB_HOST`. The `mU` in `a7&mU=b9` is a part of a password.
fn reads_as_name(name: &str) -> bool {
    let is_word = |word: &str| {
        let letters = word.trim_end_matches(|char: char| char.is_ascii_digit());
        let has_vowel = letters
            .bytes()
            .any(|it| b"aeiouy".contains(&it.to_ascii_lowercase()));
        !letters.contains(char::is_numeric)
            && ((letters.len() > 2 && (has_vowel || !letters.contains(char::is_uppercase)))
                || in_set!(word, "at by db id ip is ms no os pw s3 to ts tz v1 v2 x")
                || (!name.contains(char::is_lowercase) && letters.len() > 2))
    };
    name.len() > 1 && name.starts_with(char::is_alphabetic) && split(name).all(is_word)
}

/// The rest of a line, or of the string that it is in.
pub fn up_to_quote(text: &str, quote: Option<u8>) -> &str {
    let line = &text[..line_end(text, 0)];
    let Some(quote) = quote else { return line };
    let ends = |&at: &usize| match line.as_bytes()[at..] {
        [b'\\', b'n' | b'r', ..] => quote == b'"',
        [b'\\', next, ..] => next == quote,
        [byte, next, ..] => byte == quote && !next.is_ascii_alphanumeric(),
        _ => line.as_bytes()[at] == quote,
    };
    let mut stops = memchr::memchr2_iter(quote, b'\\', line.as_bytes());
    &line[..stops.find(ends).unwrap_or(line.len())]
}

/// The first word, or a placeholder with spaces in it.
pub fn first_word(text: &str) -> &str {
    let length = match text.as_bytes() {
        [b'{', b'{', ..] | [b'$', b'{', b'{', ..] => text.find("}}").map(|end| end + 2),
        [b'$', b'(', ..] => text.find(')').map(|end| end + 1),
        [b'<', ..] => text.find('>').map(|end| end + 1),
        _ => None,
    };
    &text[..length.unwrap_or(leading(text, |byte| byte > b' '))]
}

/// The length of the tag with which a text starts, if it only sets a value off, as `<b>` does.
pub fn emphasis_len(text: &str) -> usize {
    let tag = text
        .strip_prefix('<')
        .and_then(|rest| rest.split_once('>'))
        .map_or("", |(tag, _)| tag);
    let name = tag.split(' ').next().unwrap_or_default();
    if in_set!(name, "b code em i kbd pre span strong tt u") {
        tag.len() + 2
    } else {
        0
    }
}

/// The inside of the string with which a text starts. One that is not closed runs to the end.
pub fn quoted(text: &str) -> Option<Range<usize>> {
    let quote = text.bytes().next().filter(|byte| b"\"'`".contains(byte))?;
    let mut at = 1;
    while let Some(offset) = text
        .as_bytes()
        .get(at..)
        .and_then(|rest| memchr::memchr2(quote, b'\\', rest))
    {
        if text.as_bytes()[at + offset] == quote {
            return Some(1..at + offset);
        }
        at += offset + 2;
    }
    Some(1..text.len())
}

/// The length of a scheme such as `Bearer` and its space at the start of a text, or 0.
pub fn scheme_len(text: &str) -> usize {
    let opens = |scheme: &&&str| starts_like(text, scheme) && text[scheme.len()..].starts_with(' ');
    SCHEMES
        .iter()
        .find(opens)
        .map_or(0, |scheme| scheme.len() + 1)
}
