//! Secrets inside a text, found by what they look like and by the words before them.
//!
//! `anchors` finds the few places where a rule could apply. From each, one of these reads on:
//!
//! - `pairs` judges the name in `NAME=value`, with `records` for what stands around it. `values`
//!   and `blocks` judge the value, with `extents` for its end and `stand_ins` for what is no secret.
//! - `logins` reads `user:password@host`, `cues` reads `Bearer x`, and `commands` `--password x`.
//! - `documents` reads JSON, `html` what follows a label, and `keys` knows makers' prefixes and the like.
//!
//! `rules` has the tables to extend. A line with escapes is read once more without them
//! (`escapes`), and `known` finds the gateway's own credential.
//!
//! All that comes out is ranges to replace, so the rest of the text stays as it was written.

mod anchors;
mod blocks;
mod commands;
mod cues;
mod documents;
mod escapes;
mod extents;
mod html;
mod keys;
mod known;
mod logins;
mod pairs;
mod records;
mod rules;
mod stand_ins;
mod values;

use std::collections::VecDeque;
use std::iter::Peekable;
use std::ops::Range;
use std::vec;

use self::anchors::{Anchor, Anchors};
pub use self::anchors::{has_anchor, is_cleared};
pub use self::escapes::Spelling;
pub use self::extents::{quoted, scheme_len};
pub use self::known::Known;
pub use self::pairs::is_in_name;
pub use self::stand_ins::is_placeholder;
use super::names::Names;
use crate::json::Json;

/// A long text is read in windows of this size, so that memory does not grow with it and a reader
/// can stop early.
const WINDOW_BYTES: usize = 256 << 10;
/// Each window is read with this much of the text on either side: more than any private key takes.
const MARGIN_BYTES: usize = 16 << 10;
/// How many layers of escapes are taken off, as in JSON in a log line in JSON.
const MAX_LAYERS: usize = 4;

/// What to look for.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub names: Names<'a>,
    pub known: &'a Known,
    /// False if those are known not to be in the text, unless behind escapes.
    pub may_echo: bool,
    pub setting: Setting,
    /// Whether the text is a string of JSON that was itself found in a text.
    pub is_in_document: bool,
}

/// What is known of a text from where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Unknown,
    /// It is about credentials, so `key` and `value` name them.
    Secretive,
    /// It is an address that lets in whoever knows it, such as a webhook's or a reset link.
    Entrance,
    /// It leads to another page, so a bare `token` or `key` in it is what continues the list.
    Paging,
    /// The catalog shows it, so nothing is sought but the gateway's own credential.
    Allowed,
}

impl<'a> Search<'a> {
    /// The secrets in a text, in order and apart from one another.
    pub fn secrets(self, text: &'a str, spelling: Spelling) -> Secrets<'a> {
        Secrets {
            search: self,
            text,
            spelling,
            found: Vec::new().into_iter().peekable(),
            searched: 0,
            given: 0,
        }
    }

    /// The secrets that start in one window.
    fn in_window(self, text: &str, window: Range<usize>, spelling: Spelling) -> Vec<Range<usize>> {
        let from = text.floor_char_boundary(window.start.saturating_sub(MARGIN_BYTES));
        let to = text.ceil_char_boundary(window.end + MARGIN_BYTES);
        let part = &text[from..to];
        let mut secrets = if spelling == Spelling::Free || spelling.next_escape(part, 0).is_none() {
            self.in_layers(part, MAX_LAYERS)
        } else {
            self.in_decoded(part, spelling, MAX_LAYERS)
        };
        for secret in &mut secrets {
            // Nobody can tell where a secret ends that outruns the margin.
            let outruns = from + secret.end == to;
            *secret = from + secret.start..if outruns {
                text.len()
            } else {
                from + secret.end
            };
        }
        secrets.retain(|secret| window.contains(&secret.start));
        secrets
    }

    fn in_decoded(self, text: &str, spelling: Spelling, layers: usize) -> Vec<Range<usize>> {
        let may_echo = true;
        let mut secrets = Search { may_echo, ..self }.in_layers(&spelling.decode(text), layers);
        if !secrets.is_empty() {
            spelling.locate(text, &mut secrets);
        }
        secrets
    }

    /// The secrets in a text as it stands, and in each of its lines without its escapes.
    fn in_layers(self, text: &str, layers: usize) -> Vec<Range<usize>> {
        let mut secrets = Reader::new(text, self).read();
        let mut from = 0;
        while layers > 0
            && let Some(escape) = Spelling::Free.next_escape(text, from)
        {
            from = escape.written.end;
            // Spaces are the commonest escape in URLs, and hide no sign.
            if escape.char == ' ' {
                continue;
            }
            let start = line_start(text, escape.written.start);
            from = line_end(text, escape.written.start);
            let found = self.in_decoded(&text[start..from], Spelling::Free, layers - 1);
            secrets.extend(found.iter().map(|it| start + it.start..start + it.end));
        }
        merge(&mut secrets);
        secrets
    }
}

/// The secrets in a text. No more of it is searched than has been asked for.
pub struct Secrets<'a> {
    search: Search<'a>,
    text: &'a str,
    spelling: Spelling,
    /// What is left of the last window.
    found: Peekable<vec::IntoIter<Range<usize>>>,
    /// Where the next window starts, and where the last secret ended.
    searched: usize,
    given: usize,
}

impl Secrets<'_> {
    /// The next secret, if it starts before `limit`.
    pub fn next_before(&mut self, limit: usize) -> Option<Range<usize>> {
        loop {
            if let Some(secret) = self.found.next_if(|secret| secret.start < limit) {
                if secret.end > self.given {
                    let start = secret.start.max(self.given);
                    self.given = secret.end;
                    return Some(start..secret.end);
                }
            } else if self.searched >= limit || self.given == self.text.len() {
                return None;
            } else {
                let window =
                    self.searched..self.text.ceil_char_boundary(self.searched + WINDOW_BYTES);
                self.searched = window.end;
                let found = self.search.in_window(self.text, window, self.spelling);
                self.found = found.into_iter().peekable();
            }
        }
    }
}

impl Iterator for Secrets<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        self.next_before(self.text.len())
    }
}

/// Orders ranges, and joins those that overlap.
fn merge(ranges: &mut Vec<Range<usize>>) {
    tiny_sort::unstable::sort_by_key(ranges, |range| range.start);
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.start <= earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
}

/// One pass over one text. Each kind of rule adds its methods in its own file.
///
/// A rule reads only a bounded stretch before it decides. Only once it has found a secret may it
/// read on to the end of it, and no anchor inside is visited. A *block*, such as an object or a line
/// of cookies, is read as one only once. So a pass takes linear time.
struct Reader<'t> {
    text: &'t str,
    search: Search<'t>,
    secrets: Vec<Range<usize>>,
    /// The hidden values that have not been reached, the nearest first, and where the last one ends that has.
    to_pass: VecDeque<Range<usize>>,
    done: usize,
    /// Where the last block ends.
    block_end: usize,
    /// The JSON that may have a secret, where the last of any ends, and how many bytes were taken
    /// for some that was none.
    documents: Vec<Json<'t>>,
    document_end: usize,
    scanned_in_vain: usize,
    /// No key starts before this place, and no web token before that one.
    cleared: usize,
    no_token_before: usize,
    /// The next word that may name a credential, as far as any has been sought.
    next_stem: usize,
    /// The same for the name of a protocol that keeps keys.
    next_keeper: usize,
}

impl<'t> Reader<'t> {
    fn new(text: &'t str, mut search: Search<'t>) -> Self {
        // One search of the text spares each of its names a look at the catalog's.
        if !search.names.sealed_may_be_in(text) {
            search.names.hide = &[];
        }
        Reader {
            text,
            search,
            secrets: if search.may_echo {
                search.known.find(text)
            } else {
                Vec::new()
            },
            done: 0,
            block_end: 0,
            documents: Vec::new(),
            document_end: 0,
            scanned_in_vain: 0,
            to_pass: VecDeque::new(),
            cleared: 0,
            no_token_before: 0,
            next_stem: 0,
            next_keeper: 0,
        }
    }

    fn read(mut self) -> Vec<Range<usize>> {
        if self.search.setting == Setting::Allowed {
            return self.secrets;
        }
        for anchor in Anchors::new(self.text.as_bytes(), 0..self.text.len()) {
            match anchor {
                Anchor::Run(at) => self.keys_in_run(at),
                Anchor::Document(at) => self.document(at),
                // A hidden value may end inside a URL, before its password.
                Anchor::Sign(at) if self.text[at..].starts_with("://") => {
                    self.login_in_url(at + 3);
                    self.entrance(at);
                }
                Anchor::Sign(at) | Anchor::Cue(at, _) | Anchor::Flag(at) | Anchor::Call(at)
                    if self.passes_over(at) => {}
                Anchor::Call(at) => self.arguments(at + 1),
                Anchor::Sign(at) => {
                    self.pair(at);
                    self.bare_login(at);
                }
                Anchor::Cue(at, cue) => self.after_cue(at, &rules::CUES[cue]),
                Anchor::Flag(at) => {
                    self.after_flag(at + 1);
                    self.password_like_flag(at);
                }
            }
        }
        if !self.documents.is_empty() {
            self.hide_in_documents();
        }
        self.secrets
    }

    /// Hides a value, and passes over what is inside it. What stands before it is still searched.
    fn hide(&mut self, secret: Range<usize>) {
        if !secret.is_empty() {
            self.to_pass.push_front(secret.clone());
            self.secrets.push(secret);
        }
    }

    /// The same for the next of a block's values, which may lie far ahead.
    fn hide_in_block(&mut self, secret: Range<usize>) {
        if !secret.is_empty() {
            self.to_pass.push_back(secret.clone());
            self.secrets.push(secret);
        }
    }

    /// Whether an anchor is inside a hidden value. Anchors must come in order.
    fn passes_over(&mut self, anchor: usize) -> bool {
        while let Some(secret) = self.to_pass.pop_front_if(|it| it.start <= anchor) {
            self.done = self.done.max(secret.end);
        }
        anchor < self.done
    }

    /// Up to `bytes` of the text before a place.
    fn behind(&self, at: usize, bytes: usize) -> &'t str {
        &self.text[self.text.ceil_char_boundary(at.saturating_sub(bytes))..at]
    }

    /// Up to `bytes` of the text from a place on.
    fn ahead(&self, at: usize, bytes: usize) -> &'t str {
        &self.text[at..self.text.floor_char_boundary(at + bytes)]
    }

    /// The line up to a place, or the end of it if it is long.
    fn line_before(&self, at: usize) -> &'t str {
        /// More than a command or a setting takes before its password.
        const MAX_BYTES: usize = 200;
        let behind = self.behind(at, MAX_BYTES);
        &behind[line_start(behind, behind.len())..]
    }
}

fn line_start(text: &str, at: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |end| end + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

/// How many bytes at the start of a text pass a test.
fn leading(text: &str, passes: impl Fn(u8) -> bool) -> usize {
    text.bytes()
        .position(|byte| !passes(byte))
        .unwrap_or(text.len())
}

/// How many bytes at the end of a text pass a test.
fn trailing(text: &str, passes: impl Fn(u8) -> bool) -> usize {
    text.bytes()
        .rev()
        .position(|byte| !passes(byte))
        .unwrap_or(text.len())
}

fn starts_like(text: &str, start: &str) -> bool {
    let opening = text.as_bytes().get(..start.len());
    opening.is_some_and(|opening| opening.eq_ignore_ascii_case(start.as_bytes()))
}

fn ends_like(text: impl AsRef<[u8]>, end: &str) -> bool {
    let text = text.as_ref();
    text.len() >= end.len() && text[text.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes())
}
