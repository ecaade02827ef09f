//! The hot path: one pass that checks JSON, masks it, selects from it, lays it out and escapes it
//! for the reply.

use std::ops::Range;

use super::mask::{Mask, REDACTED, Role, Zone};
use super::page::{Member, Outline};
use super::select::{self, Wanted};
use crate::json::{self, Escapes, Fault, Json, Scanner, Stop, plain_run};

/// Stands for the rows in a written envelope. No JSON holds this byte.
pub const HOLE: u8 = 0;

/// With `QUOTED`, the output is the inside of a JSON string.
pub struct Writer<'a, const QUOTED: bool> {
    pub out: Vec<u8>,
    /// Writing stops with [`Stop::Full`] soon after the output passes this length.
    pub stop: usize,
    /// The array to write as a [`HOLE`], and the values whose members to leave out.
    pub hole: Option<Json<'a>>,
    pub omitted: &'a [Json<'a>],
    /// The depth and zone of the items in the hole.
    pub hole_context: (usize, Zone),
    scan: Scanner<'a>,
    mask: &'a Mask<'a>,
    indent: bool,
    suspects: Escapes,
    roles: Roles<'a>,
    /// Names and values in the objects that are open.
    marks: Vec<Mark<'a>>,
    members: Vec<Member<'a>>,
}

/// A member whose value may name a credential, or be the one named.
struct Mark<'a> {
    role: Role,
    value: Json<'a>,
    written: Range<usize>,
}

impl<'a, const QUOTED: bool> Writer<'a, QUOTED> {
    /// A writer for `text` and its parts, which appends to `out`.
    pub fn new(text: &'a str, mask: &'a Mask<'a>, indent: bool, out: Vec<u8>) -> Self {
        Writer {
            out,
            stop: usize::MAX,
            hole: None,
            omitted: &[],
            hole_context: (0, mask.zone),
            scan: Scanner::new(text),
            mask,
            indent,
            suspects: mask.suspects(text),
            roles: Roles::default(),
            marks: Vec::new(),
            members: Vec::new(),
        }
    }

    /// Writes all of the text, which nothing has checked yet.
    pub fn document(&mut self) -> Result<Outline<'a>, Fault> {
        self.scan.peek();
        let start = self.scan.at;
        let count = self.value(0, self.mask.zone, None).map_err(|stop| self.scan.fault(stop))?;
        let root = self.scan.between(start, self.scan.at);
        self.scan.end().map_err(|stop| self.scan.fault(stop))?;
        Ok(Outline { root, count, members: std::mem::take(&mut self.members) })
    }

    /// Writes one part of the text, as it stands at `depth` in `zone`.
    pub fn part(&mut self, part: Json<'a>, (depth, zone): (usize, Zone), wanted: Wanted) -> Result<(), Stop> {
        let (outer, marks) = (std::mem::replace(&mut self.scan, Scanner::new(part.text())), self.marks.len());
        let outcome = self.value(depth, zone, wanted);
        self.scan = outer;
        self.marks.truncate(marks);
        outcome.map(drop)
    }

    /// Returns how many items or members the value has.
    #[inline(always)]
    fn value(&mut self, depth: usize, zone: Zone, wanted: Wanted) -> Result<usize, Stop> {
        let first = self.scan.peek();
        let start = self.scan.at;
        match first {
            b'{' => return self.object(depth, zone, wanted),
            b'[' => return self.array(depth, zone, wanted),
            b'"' => {
                let escapes = self.scan.string()?;
                if zone >= Zone::Hidden { self.redact() } else { self.string(start, self.scan.at, escapes)? }
            }
            _ => {
                self.scan.bare()?;
                let may_hide = (zone == Zone::Sealed || self.suspects == Escapes::None) && first <= b'9';
                if may_hide && self.hides_number(start, zone) { self.redact() } else { self.copy(start, self.scan.at)? }
            }
        }
        Ok(0)
    }

    fn array(&mut self, depth: usize, zone: Zone, wanted: Wanted) -> Result<usize, Stop> {
        if self.hole.is_some_and(|hole| self.is_at(hole)) {
            self.hole_context = (depth + 1, zone);
            self.out.extend_from_slice(&[b'[', HOLE, b']']);
            return self.scan.skip(depth);
        }
        let mut count = 0;
        let mut more = self.scan.open(b']', depth)?;
        self.out.push(b'[');
        while more {
            self.separate(count > 0, depth + 1)?;
            self.value(depth + 1, zone, wanted)?;
            count += 1;
            more = self.scan.more(b']')?;
        }
        self.close(b']', count > 0, depth);
        Ok(count)
    }

    fn object(&mut self, depth: usize, zone: Zone, wanted: Wanted) -> Result<usize, Stop> {
        let (first_mark, mut has_value) = (self.marks.len(), false);
        let (mut count, mut any_written) = (0, false);
        let mut more = self.scan.open(b'}', depth)?;
        self.out.push(b'{');
        while more {
            let (key_start, key_end, escapes) = self.scan.key()?;
            let role = self.roles.of(&self.scan, key_start, key_end, self.mask);
            let first = self.scan.peek();
            let start = self.scan.at;
            let narrowed = wanted.map(|paths| select::narrow(paths, &self.scan.between(key_start, key_end).to_text()));
            let is_unwanted = narrowed.as_ref().is_some_and(|paths| paths.as_ref().is_some_and(Vec::is_empty));
            let mut written = 0..0;
            let size = if is_unwanted || self.omitted.iter().any(|value| self.is_at(*value)) {
                self.scan.skip(depth + 1)?
            } else {
                self.separate(std::mem::replace(&mut any_written, true), depth + 1)?;
                self.string(key_start, key_end, escapes)?;
                self.put(b": ", 1 + usize::from(self.indent));
                written.start = self.out.len();
                let size =
                    self.value(depth + 1, zone.enter(role, first), narrowed.as_ref().and_then(Option::as_deref))?;
                written.end = self.out.len();
                size
            };
            if matches!(role, Role::Name | Role::Key | Role::Value) && zone <= Zone::Hidden {
                has_value |= role != Role::Name && zone.enter(role, first) < Zone::Hidden;
                self.marks.push(Mark { role, value: self.scan.between(start, self.scan.at), written });
            }
            if depth == 0 && self.members.len() <= Outline::MAX_MEMBERS {
                let [key, value] =
                    [(key_start, key_end), (start, self.scan.at)].map(|(from, to)| self.scan.between(from, to));
                self.members.push(Member { key, value, count: size });
            }
            count += 1;
            more = self.scan.more(b'}')?;
        }
        if has_value {
            self.hide_named_values(first_mark, depth + 1)?;
        }
        self.marks.truncate(first_mark);
        self.close(b'}', any_written, depth);
        Ok(count)
    }

    /// Masks `value` in `{"name":"DB_PASSWORD","value":"x"}`. The name may come second, so this
    /// writes the value again once the object has ended.
    #[inline(never)]
    fn hide_named_values(&mut self, first_mark: usize, depth: usize) -> Result<(), Stop> {
        let names_hidden =
            |mark: &Mark| mark.role != Role::Value && mark.value.as_str().is_some_and(|name| self.mask.hides(&name));
        let names: Vec<_> =
            self.marks[first_mark..].iter().filter(|mark| names_hidden(mark)).map(|mark| mark.role).collect();
        if names.is_empty() {
            return Ok(());
        }
        // A `key` that names the credential is not itself the credential.
        let is_secret =
            |mark: &Mark| mark.role == Role::Value || (mark.role == Role::Key && !names.contains(&Role::Key));
        let secrets: Vec<_> =
            self.marks.drain(first_mark..).filter(|mark| is_secret(mark) && !mark.written.is_empty()).collect();
        let Some(start) = secrets.first().map(|mark| mark.written.start) else { return Ok(()) };
        let (old, mut copied) = (self.out.split_off(start), start);
        for mark in secrets {
            self.out.extend_from_slice(&old[copied - start..mark.written.start - start]);
            self.part(mark.value, (depth, Zone::AllText), None)?;
            copied = mark.written.end;
        }
        self.out.extend_from_slice(&old[copied - start..]);
        Ok(())
    }

    #[inline(never)]
    fn hides_number(&self, start: usize, zone: Zone) -> bool {
        let number = &self.scan.text[start..self.scan.at];
        zone == Zone::Sealed || self.mask.scrub(number) != number
    }

    /// Writes the string token between `start` and `end`.
    #[inline(always)]
    fn string(&mut self, start: usize, end: usize, escapes: Escapes) -> Result<(), Stop> {
        if escapes != Escapes::None || self.suspects == Escapes::None {
            return self.careful_string(self.scan.between(start, end), escapes);
        }
        if !QUOTED {
            return self.copy(start, end);
        }
        self.out.push(b'\\');
        self.copy(start, end - 1)?;
        self.out.extend_from_slice(b"\\\"");
        Ok(())
    }

    #[inline(never)]
    fn careful_string(&mut self, token: Json, escapes: Escapes) -> Result<(), Stop> {
        if self.out.len().saturating_add(token.text().len()) > self.stop {
            return Err(Stop::Full);
        }
        if escapes >= self.suspects {
            let text = token.as_str().unwrap_or_else(|| token.text().into());
            if let std::borrow::Cow::Owned(cleaned) = self.mask.scrub(&text) {
                self.json(&json::quote(&cleaned));
                return Ok(());
            }
        }
        self.json(token.text());
        Ok(())
    }

    fn redact(&mut self) {
        let quote: &[u8] = if QUOTED { b"\\\"" } else { b"\"" };
        [quote, REDACTED.as_bytes(), quote].iter().for_each(|piece| self.out.extend_from_slice(piece));
    }

    /// Writes compact JSON as it is.
    pub fn json(&mut self, json: &str) {
        if !QUOTED {
            return self.out.extend_from_slice(json.as_bytes());
        }
        let (bytes, mut from, mut at) = (json.as_bytes(), 0, 0);
        while at < bytes.len() {
            at = plain_run(bytes, at);
            append(&mut self.out, bytes, from, at);
            if at < bytes.len() {
                self.out.push(b'\\');
            }
            (from, at) = (at, at + 1);
        }
        append(&mut self.out, bytes, from, bytes.len());
    }

    #[inline(always)]
    fn copy(&mut self, start: usize, end: usize) -> Result<(), Stop> {
        if end - start > BLOCK && self.out.len().saturating_add(end - start) > self.stop {
            return Err(Stop::Full);
        }
        append(&mut self.out, self.scan.text.as_bytes(), start, end);
        Ok(())
    }

    /// Starts an item or member at `depth`.
    #[inline(always)]
    pub fn separate(&mut self, after_another: bool, depth: usize) -> Result<(), Stop> {
        self.put(b",", usize::from(after_another));
        self.new_line(depth);
        if self.out.len() > self.stop { Err(Stop::Full) } else { Ok(()) }
    }

    #[inline(always)]
    fn close(&mut self, bracket: u8, after_any: bool, depth: usize) {
        if after_any {
            self.new_line(depth);
        }
        self.out.push(bracket);
    }

    #[inline(always)]
    pub fn new_line(&mut self, depth: usize) {
        if self.indent {
            let (line, start) = if QUOTED { (b"\\n              ", 2) } else { (b"\n               ", 1) };
            let end = self.out.len() + start + 2 * depth;
            self.out.extend_from_slice(line);
            self.out.resize(end, b' ');
        }
    }

    /// Writes the first `count` of `bytes` without a branch.
    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: &[u8; N], count: usize) {
        let end = self.out.len() + count;
        self.out.extend_from_slice(bytes);
        self.out.truncate(end);
    }

    fn is_at(&self, value: Json) -> bool {
        std::ptr::eq(value.text().as_ptr(), self.scan.text.as_ptr().wrapping_add(self.scan.at))
    }
}

const BLOCK: usize = 32;

/// Most tokens are short. Copying a fixed block and dropping the excess is two vector moves,
/// where an exact copy is a call into the host.
#[inline(always)]
fn append(out: &mut Vec<u8>, bytes: &[u8], start: usize, end: usize) {
    match bytes[start..].first_chunk::<BLOCK>() {
        Some(block) if end - start <= BLOCK => {
            let length = out.len() + (end - start);
            out.extend_from_slice(block);
            out.truncate(length);
        }
        _ => out.extend_from_slice(&bytes[start..end]),
    }
}

/// Remembers the roles of keys, since rows repeat them: a hash table with open addressing.
struct Roles<'a> {
    /// One more than a position in `known`, or 0.
    slots: [u8; 256],
    known: Vec<(u128, &'a [u8], Role)>,
}

impl Default for Roles<'_> {
    fn default() -> Self {
        Roles { slots: [0; 256], known: Vec::new() }
    }
}

impl<'a> Roles<'a> {
    /// Leaves enough slots empty for searches to end soon.
    const MAX_KEYS: usize = 160;

    #[inline(always)]
    fn of(&mut self, scan: &Scanner<'a>, start: usize, end: usize, mask: &Mask) -> Role {
        let rest = &scan.text.as_bytes()[start + 1..];
        let key = &rest[..end - start - 2];
        let Some(block) = rest.first_chunk::<16>() else { return mask.role(&scan.between(start, end).to_text()) };
        let head = u128::from_le_bytes(*block) & HEADS[key.len().min(16)];
        let mixed = (head as u64 ^ ((head >> 64) as u64).rotate_left(29)).wrapping_add(key.len() as u64);
        let mut slot = (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8;
        while let Some((known_head, known, role)) =
            self.known.get(usize::from(self.slots[usize::from(slot)]).wrapping_sub(1))
        {
            if *known_head == head && (key.len() < 16 || *known == key) {
                return *role;
            }
            slot = slot.wrapping_add(1);
        }
        let role = mask.role(&scan.between(start, end).to_text());
        if self.known.len() < Self::MAX_KEYS {
            self.known.push((head, key, role));
            self.slots[usize::from(slot)] = self.known.len() as u8;
        }
        role
    }
}

/// For each length, the bits of a block that lie within a key of that length.
static HEADS: [u128; 17] = {
    let (mut heads, mut length) = ([u128::MAX; 17], 0);
    while length < 16 {
        heads[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    heads
};

/// The characters that quoted output stands for: each escape is two bytes for one.
pub fn chars(quoted: &[u8]) -> usize {
    let starts = quoted.iter().filter(|byte| **byte != b'\\' && !matches!(byte, 0x80..0xc0)).count();
    starts + memchr::memmem::find_iter(quoted, br"\\").count()
}

/// One value masked and selected, as compact JSON.
pub fn cleaned(value: Json, mask: &Mask, zone: Zone, wanted: Wanted) -> String {
    let mut writer = Writer::<false>::new(value.text(), mask, false, Vec::with_capacity(value.text().len() + 1024));
    // Checked text that has no limit cannot stop the writer.
    let _ = writer.part(value, (0, zone), wanted);
    String::from_utf8(writer.out).unwrap_or_default()
}
