//! The few places in a text where a rule could apply, found 16 bytes at a time.
//!
//! Every string of a reply comes through here, and most have no anchor. The usual libraries for
//! this job build an automaton at run time, which each new instance would pay for, and have no
//! SIMD for WebAssembly. Here the compiler derives all that is needed from the rules.

use std::borrow::Cow;
use std::ops::Range;

use wide::u8x16;

use porthole_conventions::openings::Openings;

use super::rules::{CUES, SETTINGS};

/// Every key, hash and webhook holds an unbroken run of this many bytes. It is over 16, so such a
/// run reaches from one block into the next.
const RUN_BYTES: u32 = 18;
/// A block is read with the three bytes before it and the one after.
const BEFORE: usize = 3;
const FRAME: usize = BEFORE + 16 + 1;
/// The bit, above those of a block's bytes, that stands for a run.
const RUN: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// A `:`, `=` or `>`, which may stand between a name and its value.
    Sign(usize),
    /// A space after the cue of this number.
    Cue(usize, usize),
    /// A space before a dash.
    Flag(usize),
    /// The place before a quote that opens a bracket.
    Call(usize),
    /// A bracket that may open JSON.
    Document(usize),
    /// The start of a long run.
    Run(usize),
}

/// Whether a part of a text has an anchor that matters. The bytes around it may be read, and change
/// nothing if they are quotes.
#[inline(always)]
pub fn has_anchor(text: &[u8], part: Range<usize>) -> bool {
    !is_cleared(text, part.clone()) && seek_anchor(text, part)
}

/// Whether a glance shows that no rule finds a secret in a part of a text.
#[inline(always)]
pub fn is_cleared(text: &[u8], part: Range<usize>) -> bool {
    let (rest, length) = (&text[part.start..], part.len());
    match rest.first_chunk::<16>() {
        Some(block) if length <= 16 && is_one_word(block, length) => true,
        _ => is_plain(rest, length),
    }
}

#[inline(never)]
fn seek_anchor(text: &[u8], part: Range<usize>) -> bool {
    Anchors::new(text, part).next().is_some()
}

/// Whether the first bytes of a block have no space, sign or bracket.
#[inline(always)]
fn is_one_word(block: &[u8; 16], length: usize) -> bool {
    let bytes = u8x16::from(*block);
    let is_anchor = is_between(bytes, b':', b'>') | is(bytes | u8x16::splat(b' ' ^ b'('), b'(');
    is_anchor.to_bitmask().trailing_zeros() as usize >= length
}

/// Whether the first bytes of a text are a time or mere words, in which no rule finds a secret.
/// This takes a quarter of the work of seeking cues.
#[inline(never)]
fn is_plain(text: &[u8], length: usize) -> bool {
    static SETTING_STARTS: Openings = Openings::of(SETTINGS);
    let (blocks, _) = text.as_chunks::<16>();
    let (Some(blocks), Some(opening)) = (blocks.get(..length.div_ceil(16)), text.first_chunk())
    else {
        return false;
    };
    let blocks = blocks.iter().map(|block| u8x16::from(*block));
    if opening[0].is_ascii_digit() {
        is_time(blocks, length)
    } else {
        is_mere_words(blocks, length) && SETTING_STARTS.starting(*opening) == 0
    }
}

/// Digits and punctuation, with no letters but `T` and `Z`.
#[inline(always)]
fn is_time(blocks: impl Iterator<Item = u8x16>, mut left: usize) -> bool {
    for bytes in blocks {
        let fits =
            is_between(bytes, b'+', b':') | is(bytes, b'T') | is(bytes, b'Z') | is(bytes, b' ');
        if !fits.to_bitmask() & first_bits(left) != 0 {
            return false;
        }
        left = left.saturating_sub(16);
    }
    true
}

/// Short words, with no digits and no punctuation but full stops, commas and quotes. None has the
/// `sw` of "password", after which letters alone can be a secret.
#[inline(always)]
fn is_mere_words(blocks: impl Iterator<Item = u8x16>, mut left: usize) -> bool {
    let (mut word, mut after_s) = (0, 0);
    for bytes in blocks {
        let small = bytes | u8x16::splat(LOWER_CASE);
        after_s = after_s >> 16 | is(small, b's').to_bitmask() << 1;
        let quotes = is(bytes, b'"');
        let is_mild = is(bytes | u8x16::splat(b'.' ^ b','), b'.') | quotes;
        let odd = (is_between(bytes, b'!', b'@') & !is_mild).to_bitmask()
            | (after_s & is(small, b'w').to_bitmask());
        let gaps = (is(bytes, b' ') | quotes).to_bitmask();
        if left <= 16 {
            let last_word = (gaps | 1 << left).trailing_zeros();
            return odd & first_bits(left) == 0 && word + last_word < RUN_BYTES;
        }
        if odd != 0 || word + (gaps | 1 << 16).trailing_zeros() >= RUN_BYTES {
            return false;
        }
        word = if gaps == 0 {
            word + 16
        } else {
            (gaps << 16).leading_zeros()
        };
        left -= 16;
    }
    true
}

/// A run of bytes that a key could be a part of.
pub struct Run {
    pub end: usize,
    pub has_capitals: bool,
}

/// Reads the run that starts here, and calls `visit` wherever a word or a hash starts in it.
#[inline(always)]
pub fn read_run(text: &[u8], start: usize, mut visit: impl FnMut(usize)) -> Run {
    let (mut block, mut has_capitals) = (start, false);
    loop {
        let frame = frame(text, block);
        let (bytes, before) = (shifted(&frame, BEFORE), shifted(&frame, BEFORE - 1));
        let length = in_run(bytes).trailing_ones() as usize;
        let is_start =
            (is_alphanumeric(bytes) & !is_alphanumeric(before)) | is(bytes, b'$') | is(bytes, b'{');
        let mut starts = is_start.to_bitmask() & first_bits(length);
        while starts != 0 {
            visit(block + starts.trailing_zeros() as usize);
            starts &= starts - 1;
        }
        has_capitals |= is_between(bytes, b'A', b'Z').to_bitmask() & first_bits(length) != 0;
        block += length;
        if length < 16 {
            return Run {
                end: block,
                has_capitals,
            };
        }
    }
}

pub struct Anchors<'t> {
    text: &'t [u8],
    /// What is left to read.
    rest: Range<usize>,
    /// Where the last block started, and a bit for each of its candidates that is left.
    block: usize,
    candidates: u32,
    /// How long the run is with which the last block ended.
    run: u32,
    /// Where the last run started that grew long enough.
    run_start: usize,
}

impl<'t> Anchors<'t> {
    #[inline(always)]
    pub fn new(text: &'t [u8], part: Range<usize>) -> Self {
        Anchors {
            text,
            rest: part,
            block: 0,
            candidates: 0,
            run: 0,
            run_start: 0,
        }
    }

    #[inline(always)]
    fn read_block(&mut self) {
        self.block = self.rest.start;
        let inside = first_bits(self.rest.len());
        self.rest.start += 16;
        let frame = &frame(self.text, self.block);
        let bytes = shifted(frame, BEFORE);
        let colons = is(bytes, b':');
        let spaces = is(bytes, b' ');

        let mut candidates = signs(frame, colons);
        if spaces.to_bitmask() != 0 {
            candidates |= spaces & (after_cues(frame) | is(shifted(frame, BEFORE + 1), b'-'));
        }
        self.candidates = candidates.to_bitmask() & inside;

        let in_run = in_run(bytes) & inside;
        let reached = self.run + in_run.trailing_ones();
        if reached >= RUN_BYTES && self.run < RUN_BYTES {
            self.candidates |= RUN;
            self.run_start = self.block - self.run as usize;
        }
        self.run = match in_run {
            0xffff => reached.min(RUN_BYTES),
            _ => (in_run << 16).leading_ones(),
        };
    }
}

impl Iterator for Anchors<'_> {
    type Item = Anchor;

    #[inline(always)]
    fn next(&mut self) -> Option<Anchor> {
        loop {
            while self.candidates == 0 {
                if self.rest.is_empty() {
                    return None;
                }
                self.read_block();
            }
            if self.candidates & RUN != 0 {
                self.candidates ^= RUN;
                return Some(Anchor::Run(self.run_start));
            }
            let at = self.block + self.candidates.trailing_zeros() as usize;
            self.candidates &= self.candidates - 1;
            if let Some(anchor) = confirm(self.text, at) {
                return Some(anchor);
            }
        }
    }
}

#[inline(never)]
fn confirm(text: &[u8], at: usize) -> Option<Anchor> {
    let (before, rest) = text.split_at(at);
    match rest {
        [b' ', b'-', b'-', b'a'..=b'z', ..] | [b' ', b'-', b'a'..=b'z' | b'A'..=b'Z', ..] => {
            Some(Anchor::Flag(at))
        }
        [b' ', ..] => cue_at_end(before).map(|cue| Anchor::Cue(at, cue)),
        [b'(', b'"' | b'\'' | b'\\', ..] => Some(Anchor::Call(at)),
        [b'(', b' ', b'"' | b'\'' | b'\\', ..] => Some(Anchor::Call(at + 1)),
        [b'(', ..] => None,
        [b'[' | b'{', inside @ ..] => {
            /// More than the white space and the brackets before the first string.
            const MAX_LEAD_BYTES: usize = 64;
            let mut lead = inside.iter().take(MAX_LEAD_BYTES);
            let first = lead.find(|byte| !byte.is_ascii_whitespace() && **byte != b'[');
            matches!(first, Some(b'"' | b'\\')).then_some(Anchor::Document(at))
        }
        // No name stands before these.
        [b':', b':', ..] if before.ends_with(b":") => None,
        _ => Some(Anchor::Sign(at)),
    }
}

/// The number of the cue with which a text ends.
pub fn cue_at_end(text: &[u8]) -> Option<usize> {
    let last = text.last().map(|byte| byte | LOWER_CASE);
    (CUES.iter())
        .position(|cue| last == cue.ending.bytes().last() && super::ends_like(text, cue.ending))
}

/// The signs and brackets, but for a colon with two digits before it and one after, as in a time of day.
#[inline(always)]
fn signs(frame: &[u8; FRAME], colons: u8x16) -> u8x16 {
    let digit = |offset| shifted(frame, offset) - u8x16::splat(b'0');
    let highest = digit(BEFORE - 2)
        .max(digit(BEFORE - 1))
        .max(digit(BEFORE + 1));
    let in_time = highest.min(u8x16::splat(9)).simd_eq(highest);
    let bytes = shifted(frame, BEFORE);
    (colons & !in_time)
        | is(bytes, b'=')
        | is(bytes, b'>')
        | is(bytes, b'(')
        | is(bytes | u8x16::splat(b'[' ^ b'{'), b'{')
}

/// The places whose three bytes before have the same checksum as the end of a cue.
#[inline(always)]
fn after_cues(frame: &[u8; FRAME]) -> u8x16 {
    let letter = |offset| shifted(frame, offset) | u8x16::splat(LOWER_CASE);
    let sum = letter(0) + letter(0) + letter(1);
    let sum = (sum + sum + sum) + letter(2);
    let mut found = u8x16::splat(0);
    for checksum in CHECKSUMS {
        found |= is(sum, checksum);
    }
    found
}

const LOWER_CASE: u8 = 0x20;

const CHECKSUMS: [u8; CUES.len()] = {
    let (mut checksums, mut cue) = ([0; CUES.len()], 0);
    while cue < CUES.len() {
        let &[.., first, second, third] = CUES[cue].ending.as_bytes() else {
            panic!("a cue needs three letters");
        };
        checksums[cue] = (6 * first as u32 + 3 * second as u32 + third as u32) as u8;
        cue += 1;
    }
    checksums
};

#[inline(always)]
fn is(bytes: u8x16, wanted: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(wanted))
}

#[inline(always)]
fn shifted(frame: &[u8; FRAME], offset: usize) -> u8x16 {
    u8x16::from(*frame[offset..].first_chunk().unwrap_or(&[0; 16]))
}

#[inline(always)]
fn is_between(bytes: u8x16, least: u8, most: u8) -> u8x16 {
    let above = bytes - u8x16::splat(least);
    above.min(u8x16::splat(most - least)).simd_eq(above)
}

#[inline(always)]
fn is_alphanumeric(bytes: u8x16) -> u8x16 {
    is_between(bytes | u8x16::splat(LOWER_CASE), b'a', b'z') | is_between(bytes, b'0', b'9')
}

/// A bit for each byte that can be part of a run.
#[inline(always)]
fn in_run(bytes: u8x16) -> u32 {
    (is_between(bytes, b'#', b'~') & !(is(bytes, b':') | is(bytes, b','))).to_bitmask()
}

/// A bit for each of the first `count` bytes of a block.
#[inline(always)]
fn first_bits(count: usize) -> u32 {
    (1 << count.min(16)) - 1
}

/// A block with the bytes around it. Beyond the ends of the text, they are zeros.
#[inline(always)]
fn frame(text: &[u8], block: usize) -> Cow<'_, [u8; FRAME]> {
    match text
        .get(block.wrapping_sub(BEFORE)..)
        .and_then(<[u8]>::first_chunk)
    {
        Some(frame) => Cow::Borrowed(frame),
        None => Cow::Owned(padded(text, block)),
    }
}

#[inline(never)]
fn padded(text: &[u8], block: usize) -> [u8; FRAME] {
    let (mut frame, missing) = ([0; FRAME], BEFORE.saturating_sub(block));
    let rest = &text[block + missing - BEFORE..];
    let length = rest.len().min(FRAME - missing);
    frame[missing..missing + length].copy_from_slice(&rest[..length]);
    frame
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same anchors, sought one byte at a time.
    fn expected(text: &[u8]) -> (Vec<Anchor>, usize) {
        let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
        let is_candidate = |&at: &usize| match text[at] {
            b':' => ![at.wrapping_sub(2), at.wrapping_sub(1), at + 1]
                .into_iter()
                .all(is_digit),
            byte => b" =>([{".contains(&byte),
        };
        let anchors = (0..text.len())
            .filter(is_candidate)
            .filter_map(|at| confirm(text, at));
        let runs = text.split(|byte| !(b'#'..=b'~').contains(byte) || b":,".contains(byte));
        (
            anchors.collect(),
            runs.filter(|run| run.len() >= RUN_BYTES as usize).count(),
        )
    }

    #[test]
    fn a_row_of_colons_is_not_read_at_each() {
        let text = format!("token{}", ":".repeat(100));
        assert_eq!(Anchors::new(text.as_bytes(), 0..text.len()).count(), 2);
    }

    #[test]
    fn every_anchor_is_found_wherever_the_blocks_fall() {
        let pieces = [
            " ",
            "12",
            ":",
            "=",
            "-p",
            "(",
            "[",
            "{",
            "é",
            "Token",
            "PASSWORD",
            "abcdefghi",
            "\"",
        ];
        for seed in 0..2000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let text: String = (0..rng.usize(..30))
                .map(|_| pieces[rng.usize(..pieces.len())])
                .collect();
            let (runs, others): (Vec<_>, Vec<_>) = Anchors::new(text.as_bytes(), 0..text.len())
                .partition(|anchor| matches!(anchor, Anchor::Run(_)));
            assert_eq!((others, runs.len()), expected(text.as_bytes()), "{text}");
        }
    }
}
