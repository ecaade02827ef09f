//! Checked JSON written again with other white space, or with parts left out.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Json, Output, Scanner, Span, Stop};

/// A value without its white space.
pub fn compact(json: Json) -> String {
    tokens(json.text()).map(|(_, token)| token).collect()
}

/// `compact` with the white space of `model`, which has the same shape. It ends soon after
/// `enough` bytes.
pub fn respaced(compact: &str, model: &str, enough: usize) -> String {
    let spaced = tokens(model)
        .zip(tokens(compact))
        .flat_map(|((space, _), (_, token))| [space, token]);
    let mut text = String::new();
    for piece in spaced.chain([&model[model.trim_end().len()..]]) {
        if text.len() > enough {
            break;
        }
        text += &piece[..piece.ceil_char_boundary(enough + 1)];
    }
    text
}

/// The inside of an empty container in text that was laid out.
#[derive(Clone, Copy)]
pub struct Gap {
    /// How many bytes of the output stand before it.
    pub at: usize,
    /// The depth of what would go in it.
    pub depth: usize,
}

/// Writes `value` as `out` lays JSON out, and says where its container `empty` came to stand.
pub fn lay_out(value: Json, empty: Json, out: &mut Output<true>) -> Result<Gap, Stop> {
    let (mut depth, mut was_open, mut gap) = (0, false, None);
    for (_, token) in tokens(value.text()) {
        let opens = matches!(token, "{" | "[");
        match token {
            "," => out.separate(true, depth)?,
            ":" => out.colon(),
            "}" | "]" => {
                depth -= 1;
                if !was_open {
                    out.line(false, depth);
                }
                out.json(token)?;
            }
            _ => {
                if was_open {
                    out.separate(false, depth)?;
                }
                out.json(token)?;
                depth += usize::from(opens);
            }
        }
        if token.as_ptr() == empty.text().as_ptr() {
            let at = out.bytes.len();
            gap = Some(Gap { at, depth });
        }
        was_open = opens;
    }
    gap.ok_or(Stop::Syntax)
}

/// The JSON `text` with the container `emptied` emptied, and without the values `omitted`.
pub fn hollowed(text: &str, emptied: Span, omitted: &[Span]) -> String {
    let mut hollow = [&text[..=emptied.start], &text[emptied.end - 1..]].concat();
    let shift = text.len() - hollow.len();
    let moved = |span: &Span| span.start - if span.start > emptied.start { shift } else { 0 };
    let outside = omitted.iter().filter(|span| !emptied.holds(span.start));
    let mut starts = BTreeSet::new();
    starts.extend(outside.map(moved));
    // In place and from the end, since what is left may still be most of a large reply.
    for start in starts.into_iter().rev() {
        if let Some(child) = child_at(Json(hollow.trim_ascii()), &hollow, start) {
            hollow.replace_range(with_comma(&hollow, child), "");
        }
    }
    hollow
}

/// The item or the whole member, at any depth in `value`, whose value starts at `start` of `text`.
fn child_at(value: Json, text: &str, start: usize) -> Option<Range<usize>> {
    let mut children = value
        .members()
        .chain(value.items().map(|item| (item, item)));
    let (key, child) = children.find(|(_, child)| child.span_in(text).holds(start))?;
    let span = child.span_in(text);
    if span.start == start {
        Some(key.span_in(text).start..span.end)
    } else {
        child_at(child, text, start)
    }
}

/// An item or a member with the comma after it, or else the one before it if there is one.
fn with_comma(text: &str, child: Range<usize>) -> Range<usize> {
    let after = text[child.end..].trim_ascii_start().strip_prefix(',');
    match (
        after,
        text[..child.start].trim_ascii_end().strip_suffix(','),
    ) {
        (Some(rest), _) => child.start..text.len() - rest.len(),
        (None, Some(before)) => before.len()..child.end,
        (None, None) => child,
    }
}

/// Each token of checked JSON, after the white space before it.
pub fn tokens(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut scanner = Scanner::new(text);
    std::iter::from_fn(move || {
        let (before, first, start) = (scanner.at, scanner.peek(), scanner.at);
        match first {
            b'{' | b'}' | b'[' | b']' | b',' | b':' => scanner.at += 1,
            _ => drop(scanner.skip(0).ok()?),
        }
        Some((&text[before..start], &text[start..scanner.at]))
    })
}
