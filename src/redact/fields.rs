//! The other fields of a record in XML, YAML or JSON Lines, as far as they can be told without a parser.

use super::content::quoted;
use super::look::is_harmless;

/// How much of a record is read on either side of a value.
pub const RECORD_BYTES: usize = 1024;

/// Is given a key, or an element's name, and its value. The key is empty for an item of a list, and
/// for the text of the element that the record starts in.
pub type Test<'t> = dyn FnMut(&str, &str) -> bool + 't;

/// What stands before and after one field, in the same record. It may take in a little more.
pub struct Record<'t> {
    before: &'t str,
    after: &'t str,
    is_xml: bool,
}

impl<'t> Record<'t> {
    /// The record of a word in a value, given the text on either side, and the `line` with which
    /// `before` ends. `None` if the record is too long, or the word is a part of a key after all.
    pub fn around(before: &'t str, line: &'t str, rest: &'t str) -> Option<Self> {
        let before =
            &before[before.ceil_char_boundary(before.len().saturating_sub(RECORD_BYTES))..];
        let near = &rest[..rest.floor_char_boundary(RECORD_BYTES)];
        let (own, after) =
            near.split_at(near.find(['"', '\'', '<', '\n', ',']).unwrap_or(near.len()));
        // As in `Password (prod): x` and `<private.key>`.
        if own.contains([':', '>']) || after.trim_start_matches(['"', '\'']).starts_with(':') {
            return None;
        }
        let tag = line.rfind('<').map(|at| &line[at..]);
        let (before, length) = match tag.map(|tag| (tag, tag.split_once('>'))) {
            Some((tag, Some((opening, _)))) => {
                around_text(&before[..before.len() - tag.len()], opening, after)
            }
            Some((tag, None)) => around_attribute(tag, after),
            None => around_line(before, line, after),
        };
        let length = length.or((near.len() == rest.len()).then_some(after.len()))?;
        Some(Record {
            before,
            after: &after[..length],
            is_xml: tag.is_some(),
        })
    }

    /// Whether it says where a secret is kept, as Kubernetes' `secretKeyRef` does.
    pub fn is_reference(&self) -> bool {
        self.before.contains("Ref") || self.after.contains("Ref")
    }

    pub fn all_fields(&self, passes: &mut Test) -> bool {
        let all = if self.is_xml { all_elements } else { all_lines };
        all(self.before, passes) && all(self.after, passes)
    }
}

/// Elements with the same `opening` stand in other records, unless they are next to this one.
fn around_text<'t>(before: &'t str, opening: &str, after: &str) -> (&'t str, Option<usize>) {
    let last = before
        .rfind(opening)
        .filter(|at| before.len() - at > 4 * opening.len());
    let start = last.map_or(0, |at| {
        at + 1 + before[at + 1..].find('<').unwrap_or_default()
    });
    let mut next = after.match_indices(opening).map(|(at, _)| at);
    (&before[start..], next.find(|at| *at > 2 * opening.len()))
}

/// An attribute's record is its element, whose `tag` has begun.
fn around_attribute<'t>(tag: &'t str, after: &str) -> (&'t str, Option<usize>) {
    let name = tag[1..].split(' ').next().unwrap_or_default();
    let length = match after.split_once('>') {
        Some((rest, _)) if rest.ends_with('/') => Some(rest.len()),
        _ => after.find(&["</", name].concat()),
    };
    (tag.rsplit_once(' ').map_or("", |(start, _)| start), length)
}

/// A line's record is the lines around it that are indented as far, and the one above those.
fn around_line<'t>(before: &'t str, line: &str, after: &str) -> (&'t str, Option<usize>) {
    let indent = line.len() - line.trim_start_matches([' ', '-']).len();
    let is_outside = |other: &str| {
        let content = other.trim_start();
        !content.is_empty() && (other.len() - content.len() < indent || other.starts_with("---"))
    };
    let above = &before[..before.len() - line.len()];
    let inside = above
        .split_inclusive('\n')
        .rev()
        .take_while(|it| !is_outside(it));
    let outside = &above[..above.len() - inside.map(str::len).sum::<usize>()];
    let opens_item = line.trim_start().starts_with("- ");
    let start = if opens_item {
        above.len()
    } else {
        outside.trim_end().rfind('\n').unwrap_or_default()
    };
    let end = before.rfind([',', '\n']).unwrap_or_default();
    // An item with no key may have its value in the next.
    let has_key = line.contains([':', '=']);
    let mut breaks = after.match_indices('\n').map(|(at, _)| at);
    let length =
        breaks.find(|at| has_key && after[at + 1..].lines().next().is_some_and(is_outside));
    (before.get(start..end).unwrap_or_default(), length)
}

fn all_lines(text: &str, passes: &mut Test) -> bool {
    text.split(['\n', ',']).all(|line| {
        let (key, value) = line.split_once([':', '=']).unwrap_or(("", line));
        is_harmless(value.trim().trim_matches('"')) || passes(bare(key), bare(value))
    })
}

/// Whether each attribute and each text in a stretch of XML passes.
pub fn all_elements(text: &str, passes: &mut Test) -> bool {
    text.split('<').enumerate().all(|(number, piece)| {
        let (tag, text) = piece.split_once('>').unwrap_or((piece, ""));
        let (name, mut attributes) = match tag.split_once(' ') {
            _ if number == 0 => ("", tag),
            split => split.unwrap_or((tag, "")),
        };
        while let Some((key, rest)) = attributes.split_once('=') {
            let value = quoted(rest).unwrap_or(0..rest.find(' ').unwrap_or(rest.len()));
            if !passes(bare(key), &rest[value.clone()]) {
                return false;
            }
            attributes = &rest[value.end..];
        }
        // CDATA comes here as if it were a tag.
        !name.starts_with("![") && passes(name.trim_start_matches('/'), text.trim())
    })
}

fn bare(text: &str) -> &str {
    text.trim_matches(|char| " \t\r\"'-[]{}/".contains(char))
}
