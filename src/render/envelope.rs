//! All of a result but its rows, as it is written around them.

use super::Format;
use super::shorten;
use crate::json::{self, Json, Output};
use crate::paging::Envelope;

/// The text before the rows and after them. A reply that is one row has neither.
#[derive(Clone, Default)]
pub struct Wrapping {
    head: Vec<u8>,
    tail: Vec<u8>,
    /// How much of the budget it takes.
    pub chars: usize,
    /// How deep the rows stand.
    pub depth: usize,
    /// The paths of the values that were cut.
    pub shortened: Vec<String>,
}

impl Wrapping {
    /// An envelope shortened to `room` characters, or else reduced to the keys that lead to its rows.
    pub fn of(envelope: &Envelope, room: usize, format: Format) -> Option<Self> {
        let has_place =
            |text: &str| Json::parse(text).is_ok_and(|it| envelope.place_in(it).is_some());
        let (text, shortened) = match shorten::to(room, Json::parse(&envelope.text).ok()?) {
            Some(shortened) if has_place(&shortened.text) => (shortened.text, shortened.paths),
            _ => rows_alone(envelope),
        };
        let value = Json::parse(&text).ok()?;
        let place = envelope.place_in(value)?;
        let lay_out = |indent| {
            let mut out = Output::new(Vec::new(), indent);
            out.stop = format.most_bytes();
            let gap = json::lay_out(value, place, &mut out).ok()?;
            Some((json::quoted_chars(&out.bytes), out.bytes, gap))
        };
        let as_asked = lay_out(format.indent).filter(|(chars, ..)| *chars <= room);
        let (chars, mut head, gap) = as_asked.or_else(|| lay_out(false))?;
        Some(Wrapping {
            tail: head.split_off(gap.at),
            head,
            chars,
            depth: gap.depth,
            shortened,
        })
    }

    /// Writes it around rows that are written already.
    pub fn write(&self, rows: &[u8], out: &mut Vec<u8>) {
        /// For the note, and the end of the response.
        const SPARE_BYTES: usize = 1024;
        out.reserve(self.head.len() + rows.len() + self.tail.len() + SPARE_BYTES);
        for part in [&self.head, rows, &self.tail] {
            out.extend_from_slice(part);
        }
    }
}

/// The least of an envelope that holds rows, and what to say of the rest.
fn rows_alone(envelope: &Envelope) -> (String, Vec<String>) {
    let wrap = |inner, key: &String| format!("{{{}:{inner}}}", json::quote(key));
    let text = envelope.keys.iter().rfold(envelope.empty.to_owned(), wrap);
    let left_out = (text != envelope.text).then(|| "(all but the rows)".into());
    (text, Vec::from_iter(left_out))
}
