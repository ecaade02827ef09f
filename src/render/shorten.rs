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

/// A value that has been cut down.
#[derive(Default)]
pub struct Shortened {
    /// Its compact JSON.
    pub text: String,
    /// The paths of the parts that were cut.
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
                self.note_cut(path);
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
            self.note_cut(path);
        }
        self.text.push(']');
    }

    /// Gives every member the same most room, so that small values stay whole.
    fn object(&mut self, object: Json, room: usize, path: &str) {
        let Kept {
            members,
            left_out,
            spare,
        } = Kept::of(object, room);
        let wants = members.iter().map(|it| it.size.saturating_sub(MIN_ROOM));
        let room_each = MIN_ROOM.saturating_add(share(wants.collect(), spare));
        let dot = if path.is_empty() { "" } else { "." };
        self.text.push('{');
        for Member { key, value, .. } in members {
            self.text.extend([key.text(), ":"]);
            let inner_path = clip(&[path, dot, &key.to_text()].concat());
            self.add(value, room_each, &inner_path);
            self.text.push(',');
        }
        if left_out > 0 {
            self.text.extend([&more_fields(left_out), ","]);
            self.note_cut(path);
        }
        self.text.pop();
        self.text.push('}');
    }

    fn note_cut(&mut self, path: &str) {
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

/// The first members of an object, as many as fit when each is cut to its least.
struct Kept<'a> {
    members: Vec<Member<'a>>,
    /// How many members come after them.
    left_out: usize,
    /// The room that they and the mark for the others leave.
    spare: usize,
}

struct Member<'a> {
    key: Json<'a>,
    value: Json<'a>,
    /// The characters in its whole value.
    size: usize,
}

impl Member<'_> {
    /// The room that it can be cut to, with its colon and comma.
    fn least(&self) -> usize {
        size(self.key) + 2 + self.size.min(MIN_ROOM)
    }
}

impl<'a> Kept<'a> {
    fn of(object: Json<'a>, room: usize) -> Self {
        const BRACES: usize = 2;
        let (mut all, mut members, mut left_out) = (object.members(), Vec::new(), 0);
        let mut spare = room - BRACES;
        for (key, value) in all.by_ref() {
            let size = size(value);
            let member = Member { key, value, size };
            let Some(rest) = spare.checked_sub(member.least()) else {
                left_out = fields_in(key.text(), value.text());
                break;
            };
            spare = rest;
            members.push(member);
        }
        // The mask may have cut a very wide object already.
        let rest = all.map(|(key, value)| fields_in(key.text(), value.text()));
        left_out = rest.fold(left_out, usize::saturating_add);
        let mark_room = if left_out > 0 { COUNT_ROOM - BRACES } else { 0 };
        while spare < mark_room
            && let Some(member) = members.pop()
        {
            (spare, left_out) = (spare + member.least(), left_out + 1);
        }
        Kept {
            members,
            left_out,
            spare: spare.saturating_sub(mark_room),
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
