//! Cuts one value down at its largest parts, and marks each cut.

use crate::excerpt::{SHORTENED, clip, fields_in, items_in, more_fields, more_items};
use crate::json::{Json, Kind};

/// The room that any value can be cut to: the mark in quotes.
const MIN_ROOM: usize = 14;
/// The room for a mark such as `,"…":"[1000000 more fields]"`, and brackets.
const COUNT_ROOM: usize = 32;
/// Each level reads its part of the text again, so a deeper container that is too large is only marked.
const MAX_LEVELS: usize = 8;
/// The note names this many paths.
const MAX_PATHS: usize = 12;

#[derive(Default)]
pub struct Shortened {
    pub text: String,
    pub paths: Vec<String>,
    level: usize,
}

/// Compact JSON in at most `room` characters, or `None` if that is too little for any.
pub fn to(room: usize, value: Json) -> Option<Shortened> {
    let mut shortened = Shortened::default();
    (room >= MIN_ROOM || size(value) <= room).then(|| shortened.add(value, room, ""))?;
    Some(shortened)
}

fn size(value: Json) -> usize {
    value.text().chars().count()
}

impl Shortened {
    fn add(&mut self, value: Json, room: usize, path: &str) {
        let opens = room >= COUNT_ROOM + MIN_ROOM && self.level < MAX_LEVELS;
        self.level += 1;
        match value.kind() {
            _ if size(value) <= room => self.text += value.text(),
            Kind::Array if opens => self.array(value, room - COUNT_ROOM, path),
            Kind::Object if opens => self.object(value, room, path),
            kind => {
                let start = if kind == Kind::String {
                    prefix(&value.text()[1..], room - MIN_ROOM)
                } else {
                    ""
                };
                self.text.extend(["\"", start, SHORTENED, "\""]);
                self.cut(path);
            }
        }
        self.level -= 1;
    }

    /// Keeps the first items whole, or else the first one cut.
    fn array(&mut self, array: Json, mut room: usize, path: &str) {
        self.text.push('[');
        let (mut items, mut left_out) = (array.items().enumerate(), 0);
        for (index, item) in items.by_ref() {
            let needed = size(item) + usize::from(index > 0);
            if needed > room && index > 0 {
                left_out = items_in(item.text());
                break;
            }
            self.text += if index > 0 { "," } else { "" };
            self.add(item, room, path);
            room = room.saturating_sub(needed);
        }
        if left_out > 0 {
            // The mask may have cut a very long array already.
            let rest = items.map(|(_, item)| items_in(item.text()));
            self.text
                .extend([",", &more_items(rest.fold(left_out, usize::saturating_add))]);
            self.cut(path);
        }
        self.text.push(']');
    }

    /// Gives every member the same most room, so that small values stay whole.
    fn object(&mut self, object: Json, room: usize, path: &str) {
        let (mut all, mut kept, mut left_out) = (object.members(), Vec::new(), 0);
        // The room left once each kept member has its least.
        let mut spare = room - 2;
        let least = |key, size_of_value: usize| size(key) + 2 + size_of_value.min(MIN_ROOM);
        for (key, value) in all.by_ref() {
            let size = size(value);
            let Some(rest) = spare.checked_sub(least(key, size)) else {
                left_out = fields_in(key.text(), value.text());
                break;
            };
            spare = rest;
            kept.push((key, value, size));
        }
        // The mask may have cut a very wide object already.
        let rest = all.map(|(key, value)| fields_in(key.text(), value.text()));
        left_out = rest.fold(left_out, usize::saturating_add);
        while left_out > 0
            && spare < COUNT_ROOM - 2
            && let Some((key, _, size)) = kept.pop()
        {
            (spare, left_out) = (spare + least(key, size), left_out + 1);
        }
        let share = share(
            kept.iter()
                .map(|(_, _, size)| size.saturating_sub(MIN_ROOM))
                .collect(),
            spare.saturating_sub(if left_out > 0 { COUNT_ROOM - 2 } else { 0 }),
        );

        self.text.push('{');
        for (key, value, _) in kept {
            self.text.extend([key.text(), ":"]);
            self.add(
                value,
                MIN_ROOM.saturating_add(share),
                &clip(&[path, if path.is_empty() { "" } else { "." }, &key.to_text()].concat()),
            );
            self.text.push(',');
        }
        if left_out > 0 {
            self.text.extend([&more_fields(left_out), ","]);
            self.cut(path);
        }
        self.text.pop();
        self.text.push('}');
    }

    fn cut(&mut self, path: &str) {
        let path = match path {
            _ if self.paths.len() >= MAX_PATHS => "…",
            "" => "(the row)",
            path => path,
        };
        if !self.paths.iter().any(|known| known == path) {
            self.paths.push(path.into());
        }
    }
}

/// The largest share such that `sizes`, each cut to it, fit in `room` together.
fn share(mut sizes: Vec<usize>, mut room: usize) -> usize {
    tiny_sort::unstable::sort(&mut sizes);
    for (index, size) in sizes.iter().enumerate() {
        let even = room / (sizes.len() - index);
        if *size > even {
            return even;
        }
        room -= size;
    }
    usize::MAX
}

/// The start of a JSON string's inside, in at most `room` characters and with no escape split.
fn prefix(inside: &str, mut room: usize) -> &str {
    let mut end = 0;
    while let Some(char) = inside[end..].chars().next() {
        let length = match inside.as_bytes()[end..] {
            // The two halves of a surrogate pair stay together.
            [
                b'\\',
                b'u',
                b'd' | b'D',
                b'8' | b'9' | b'a' | b'b' | b'A' | b'B',
                _,
                _,
                b'\\',
                b'u',
                ..,
            ] => 12,
            [b'\\', b'u', ..] => 6,
            [b'\\', ..] => 2,
            _ => 1,
        };
        let Some(rest) = room.checked_sub(length) else {
            break;
        };
        (room, end) = (rest, end + length.max(char.len_utf8()));
    }
    &inside[..end]
}
