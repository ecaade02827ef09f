//! Values that are lists, maps or blocks of text, in brackets or on the lines below their name.

use porthole_conventions::credentials::Suspicion;

use super::super::look::{self, is_secret, is_state};
use super::super::names::Role;
use super::extents::{Extent, quoted};
use super::pairs::{Pair, is_in_name};
use super::stand_ins::is_placeholder;
use super::{Reader, leading, line_end};

/// What may open a block of a program.
const KEYWORDS: &[&str] = &["case", "class", "elif", "except", "if", "while", "with"];

impl Reader<'_> {
    /// A list or an object: its strings are secrets, but for its keys and what only describes.
    pub(super) fn bracketed(&mut self, pair: &Pair, start: usize) {
        if pair.role.suspicion() < Suspicion::Strong || pair.sign < self.block_end {
            return;
        }
        let (mut at, mut depth, mut key, mut has_strings) = (start, 0, "", false);
        while let Some(&byte) = self.text.as_bytes().get(at) {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth -= 1,
                b'\\' => return,
                b'\n' if !has_strings && at > start + 2 => break,
                b'"' | b'\'' => {
                    let inside = quoted(&self.text[at..]).unwrap_or_default();
                    let (text, end) = (at + inside.start..at + inside.end, at + inside.end);
                    let after = self
                        .text
                        .get(end + 1..)
                        .unwrap_or_default()
                        .trim_start_matches(' ');
                    if after.starts_with(':') || after.starts_with("=>") {
                        key = &self.text[text];
                    } else if !self.describes(pair, key)
                        && !is_placeholder(&self.text[text.clone()])
                    {
                        self.hide_in_block(text);
                    }
                    (at, has_strings) = (end, true);
                }
                _ => {}
            }
            at += 1;
            if depth == 0 {
                break;
            }
        }
        let end = self.text.floor_char_boundary(at);
        if !has_strings && end > start + 2 {
            // A password may start with a bracket too.
            let word_end = end + Extent::Word.length(&self.text[end..]);
            let is_in_word =
                self.text[end..].starts_with(|char: char| char.is_ascii_alphanumeric());
            self.hide(start..if is_in_word { word_end } else { end });
        }
        self.block_end = end;
    }

    fn describes(&self, pair: &Pair, key: &str) -> bool {
        pair.role != Role::Sealed && !key.is_empty() && self.search.names.role(key).only_describes()
    }

    /// As in `region: eu`, and not in `region: hunter2`.
    fn qualifies(&self, pair: &Pair, key: &str, value: &str) -> bool {
        pair.role != Role::Sealed
            && matches!(self.search.names.role(key), Role::Attribute | Role::Title)
            && !is_secret(Suspicion::Fair, value)
    }

    /// YAML's lists, maps and blocks of text, and a password on a line of its own.
    pub(super) fn lines_below(&mut self, pair: &Pair, start: usize) {
        if pair.sign < self.block_end {
            return;
        }
        let lead = self.line_before(pair.start);
        let indent = leading(lead, |byte| b" \t-".contains(&byte));
        // A name may have two words, as `API key` has. In `if token:`, the first is no part of it.
        let first_word = lead[indent..].trim_matches([' ', '.', '"', '\'']);
        let is_key = first_word.bytes().all(is_in_name) && !KEYWORDS.contains(&first_word);
        let is_text = self.text[start..].starts_with(['|', '>']);
        let (mut at, mut is_listing) = (line_end(self.text, start), false);
        for (number, line) in self.text[at..].split_inclusive('\n').enumerate() {
            let (content, line_start) = (line.trim(), at);
            at += line.len();
            if content.is_empty() && (number < 2 || is_text) {
                continue;
            }
            let depth = line.len() - line.trim_start().len();
            let is_inside = is_key
                && (depth > indent || (depth == indent && content.starts_with("- ") && !is_text));
            let content_start = line_start + depth;
            if !is_inside {
                // One password may stand on a line of its own, and so may each of several codes.
                let is_alone = (number <= 2 || is_listing)
                    && self.block_end < start
                    && !content.contains([' ', ':'])
                    && !content.trim_end_matches('=').contains('=');
                let is_code =
                    pair.role.suspicion() == Suspicion::Certain && look::is_digit_code(content);
                is_listing = is_alone
                    && (is_code || is_secret(pair.role.suspicion().min(Suspicion::Fair), content));
                if is_listing {
                    self.hide(content_start..content_start + content.len());
                    continue;
                }
                return;
            }
            if pair.role.suspicion() < Suspicion::Strong || look::is_public_key(content) {
                return;
            }
            let item = if is_text {
                content
            } else {
                self.value_in_line(pair, content)
            };
            let end = content_start + content.len();
            let is_harmless =
                pair.role != Role::Sealed && !is_text && !pair.role.hides(Suspicion::Certain, item);
            if !is_placeholder(item) && !is_state(item) && !is_harmless {
                // The lines of one text are one secret.
                let joined = self
                    .secrets
                    .last()
                    .filter(|last| is_text && last.start > start);
                self.hide_in_block(joined.map_or(end - item.len(), |last| last.end)..end);
            }
            if !item.is_empty() {
                self.block_end = end;
            }
        }
    }

    /// What to hide at the end of one line of a YAML list or map.
    fn value_in_line<'l>(&self, pair: &Pair, content: &'l str) -> &'l str {
        let item = content.strip_prefix("- ").unwrap_or(content);
        let key = &item[..leading(item, |byte| is_in_name(byte) || byte == b'.')];
        match item[key.len()..].strip_prefix(':') {
            Some(value) if value.is_empty() || value.starts_with(' ') => {
                let value = value.trim_start();
                if self.describes(pair, key)
                    || (look::is_quantity(value) && !look::is_pin(value))
                    || self.qualifies(pair, key, value)
                {
                    ""
                } else {
                    value
                }
            }
            _ if item.starts_with('#') => "",
            _ => item,
        }
    }
}
