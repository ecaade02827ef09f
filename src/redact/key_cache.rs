//! Reads an object's keys, and remembers them while one reply is written. Rows repeat their keys,
//! and in the same order, so most keys are the one that followed the last key before.
//!
//! On wasmtime, the benchmark's rows take under a third of the time with this cache that they take
//! when it remembers nothing.

use wide::u8x16;

use super::Mask;
use super::content::{Setting, Spelling, has_anchor};
use super::names::Role;
use crate::json::{Scanner, Stop};

/// A key of up to this many bytes, with its quotes and colon, is recognised at a glance.
const GLANCE_BYTES: usize = 32;
/// Leaves enough slots empty for searches to end soon.
const MAX_KEYS: usize = 160;

/// What the writer must know of a key.
#[derive(Clone, Copy)]
pub struct Key {
    /// Where it starts and ends, quotes included.
    pub start: usize,
    pub end: usize,
    pub role: Role,
    /// Whether it has neither escapes nor a secret in its own text, and so can be copied.
    pub is_plain: bool,
}

/// A hash table with open addressing.
pub struct KeyCache<'a> {
    /// One more than a position in `known`, or 0.
    slots: [u8; 256],
    known: Vec<Known<'a>>,
    turn: Turn,
}

/// Where the reading of an object stands.
#[derive(Clone, Copy)]
pub struct Turn {
    /// The position of its last key, or before its first, of the key that it stands under.
    last: u8,
    is_at_start: bool,
    /// The position of the key that came here the time before.
    expected: u8,
}

struct Known<'a> {
    /// The text from its opening quote on, where it was first seen.
    glance: [u8; GLANCE_BYTES],
    /// A bit for each of those bytes up to its colon. None is set if the colon is not among them.
    significant: u32,
    quoted: &'a [u8],
    role: Role,
    is_plain: bool,
    /// The positions of the key that followed it the last time, and of the first in its object.
    next: u8,
    first_inside: u8,
}

impl Default for KeyCache<'_> {
    fn default() -> Self {
        KeyCache {
            slots: [0; 256],
            known: Vec::new(),
            turn: Turn {
                last: u8::MAX,
                is_at_start: false,
                expected: 0,
            },
        }
    }
}

impl<'a> KeyCache<'a> {
    /// Starts an object, and returns what [`Self::leave`] takes at its end.
    #[inline(always)]
    pub fn enter(&mut self) -> Turn {
        let (outer, owner) = (self.turn, self.known.get(usize::from(self.turn.last)));
        self.turn.is_at_start = true;
        self.turn.expected = owner.map_or(0, |it| it.first_inside);
        outer
    }

    #[inline(always)]
    pub fn leave(&mut self, outer: Turn) {
        self.turn = outer;
    }

    /// Passes the key that comes next, and its colon.
    #[inline(always)]
    pub fn read(&mut self, scan: &mut Scanner<'a>, mask: &Mask) -> Result<Key, Stop> {
        scan.peek();
        let start = scan.at;
        if let Some(known) = self.known.get(usize::from(self.turn.expected))
            && let Some(ahead) = scan.text.as_bytes()[start..].first_chunk()
            && known.starts(ahead)
        {
            self.turn = known.turn(self.turn.expected);
            scan.at += known.quoted.len() + 1;
            return Ok(known.at(start));
        }
        self.read_unexpected(scan, mask)
    }

    #[inline(never)]
    fn read_unexpected(&mut self, scan: &mut Scanner<'a>, mask: &Mask) -> Result<Key, Stop> {
        let (start, end, _) = scan.key()?;
        let quoted = &scan.text.as_bytes()[start..end];
        let mut slot = slot_of(quoted);
        let position = loop {
            let position = self.slots[usize::from(slot)].wrapping_sub(1);
            match self.known.get(usize::from(position)) {
                Some(known) if known.quoted == quoted => break position,
                Some(_) => slot = slot.wrapping_add(1),
                None if self.known.len() == MAX_KEYS => return Ok(judge(scan, start, end, mask)),
                None => {
                    let key = judge(scan, start, end, mask);
                    self.known.push(Known::new(scan.text.as_bytes(), key));
                    self.slots[usize::from(slot)] = self.known.len() as u8;
                }
            }
        };
        match self.known.get_mut(usize::from(self.turn.last)) {
            Some(owner) if self.turn.is_at_start => owner.first_inside = position,
            Some(last) => last.next = position,
            None => {}
        }
        let known = &self.known[usize::from(position)];
        self.turn = known.turn(position);
        Ok(known.at(start))
    }
}

impl<'a> Known<'a> {
    fn new(text: &'a [u8], key: Key) -> Self {
        let quoted = &text[key.start..key.end];
        let glance = text[key.start..].first_chunk::<GLANCE_BYTES>();
        let glance = glance.filter(|glance| glance.get(quoted.len()) == Some(&b':'));
        Known {
            glance: glance.copied().unwrap_or_default(),
            significant: glance.map_or(0, |_| u32::MAX >> (GLANCE_BYTES - 1 - quoted.len())),
            quoted,
            role: key.role,
            is_plain: key.is_plain,
            next: u8::MAX,
            first_inside: u8::MAX,
        }
    }

    /// Whether a text starts with this key and a colon.
    #[inline(always)]
    fn starts(&self, text: &[u8; GLANCE_BYTES]) -> bool {
        let same = same_bytes(&self.glance, text, 0) | same_bytes(&self.glance, text, 1) << 16;
        self.significant != 0 && same & self.significant == self.significant
    }

    /// The turn after this key, which has that position.
    #[inline(always)]
    fn turn(&self, position: u8) -> Turn {
        Turn {
            last: position,
            is_at_start: false,
            expected: self.next,
        }
    }

    #[inline(always)]
    fn at(&self, start: usize) -> Key {
        Key {
            start,
            end: start + self.quoted.len(),
            role: self.role,
            is_plain: self.is_plain,
        }
    }
}

/// A bit for each byte in one half of two texts that is the same in both.
#[inline(always)]
fn same_bytes(one: &[u8; GLANCE_BYTES], other: &[u8; GLANCE_BYTES], half: usize) -> u32 {
    let one = u8x16::from(one.as_chunks().0[half]);
    one.simd_eq(u8x16::from(other.as_chunks().0[half]))
        .to_bitmask()
}

/// A hash of a key's length and both of its ends.
fn slot_of(quoted: &[u8]) -> u8 {
    let ends = match (quoted.first_chunk(), quoted.last_chunk()) {
        (Some(first), Some(last)) => {
            u64::from_le_bytes(*first) ^ u64::from_le_bytes(*last).rotate_left(29)
        }
        _ => quoted
            .iter()
            .fold(0, |all, byte| all << 8 | u64::from(*byte)),
    };
    let mixed = ends.wrapping_add(quoted.len() as u64);
    (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8
}

#[inline(never)]
fn judge(scan: &Scanner, start: usize, end: usize, mask: &Mask) -> Key {
    let inside = &scan.text[start + 1..end - 1];
    let may_hold_secret = has_anchor(scan.text.as_bytes(), start + 1..end - 1);
    let has_secret = || {
        mask.search(Setting::Unknown)
            .secrets(inside, Spelling::Json)
            .next()
            .is_some()
    };
    Key {
        start,
        end,
        role: mask.names().role(&scan.between(start, end).to_text()),
        is_plain: !(inside.contains('\\') || (may_hold_secret && has_secret())),
    }
}
