//! The value after a suspect name: whether it is a secret, and how far it goes.

use std::ops::Range;

use porthole_conventions::credentials::Suspicion;
use porthole_conventions::in_set;

use super::super::look::{self, Look, is_sentence, is_state};
use super::super::names::{Role, is_title_word};
use super::extents::{
    Extent, emphasis_len, first_word, quoted, scheme_len, starts_pair, up_to_quote,
};
use super::pairs::Pair;
use super::stand_ins::{is_code, is_declared_type, is_placeholder, is_type};
use super::{Reader, ends_like, leading, starts_like};

/// A value is judged from this much of it.
const SAMPLE_BYTES: usize = 128;

impl Reader<'_> {
    pub(super) fn value_of(&mut self, pair: &Pair) {
        let after_sign = &self.text[pair.sign..];
        if after_sign.starts_with('>') {
            return self.element_text(pair);
        }
        // `::` joins a path, and `==` compares.
        let sign_len = match after_sign.as_bytes() {
            // LDIF's sign for base64.
            [b':', b':', b' ', ..] if pair.before == b'\n' => 2,
            [b':', b':', ..] => return,
            [b'=', b'=', b'=', b' ', ..] => 3,
            [b'=', b'>', ..] | [b':', b'=', b' ', ..] | [b'=', b'=', b' ', ..] => 2,
            [b':', b'*', b'*', b' ', ..] => 3,
            _ => 1,
        };
        let gap = leading(self.ahead(pair.sign + sign_len, SAMPLE_BYTES), |byte| {
            b" \t".contains(&byte)
        });
        let start = pair.sign + sign_len + gap;
        // The value of `key: string = "x"` follows its type.
        let typed = ["string = ", "String = ", "str = ", "&str = "]
            .into_iter()
            .find(|it| self.text[start..].starts_with(it));
        let start = start + typed.map_or(0, str::len);
        let start = start + emphasis_len(self.ahead(start, SAMPLE_BYTES));
        let sample = self.ahead(start, SAMPLE_BYTES);
        // In `password= user=ana`, the password is empty.
        let is_tight = pair.start + pair.name.len() == pair.sign && after_sign.starts_with('=');
        if is_tight && gap > 0 && starts_pair(sample) {
            return;
        }
        match sample.as_bytes() {
            // Escaped quotes are read once the escapes are off.
            [] | [b'\\', b'"' | b'\'' | b'n' | b'u' | b'\\', ..] => {}
            [b'\r' | b'\n', ..]
            | [b'|' | b'>', b'\r' | b'\n', ..]
            | [b'|' | b'>', b'-' | b'+', b'\r' | b'\n', ..] => {
                self.lines_below(pair, start);
            }
            [b'"' | b'\'' | b'`', ..] if self.opens_quote(pair, start) => {
                self.quoted_value(pair, start)
            }
            [b'b' | b'f' | b'r' | b'u', b'"' | b'\'', ..] => self.quoted_value(pair, start + 1),
            [b'[' | b'{', ..] if !is_placeholder(first_word(sample)) => self.bracketed(pair, start),
            _ if typed.is_some()
                || after_sign.starts_with("== ")
                || after_sign.starts_with("===") => {}
            _ => self.bare_value(pair, start),
        }
    }

    /// In `input("Password: ")`, the quote after the sign closes a string.
    fn opens_quote(&self, pair: &Pair, at: usize) -> bool {
        let quote = self.text.as_bytes()[at];
        let is_closed = self.text.as_bytes()[pair.start + pair.name.len()] == quote;
        let ends_string = self
            .ahead(at + 1, 2)
            .starts_with([')', ',', ' ', '\n', ';']);
        is_closed || !(ends_string && self.enclosing_quote(pair) == Some(quote))
    }

    /// The quote that opened a string which the pair stands in, as in `-H 'X-Token: x'`.
    fn enclosing_quote(&self, pair: &Pair) -> Option<u8> {
        let line = self.line_before(pair.sign);
        let is_open = |quote: &u8| memchr::memchr_iter(*quote, line.as_bytes()).count() % 2 == 1;
        let is_apostrophe = |quote: &u8| {
            let before = line.rfind(char::from(*quote)).map_or("", |at| &line[..at]);
            *quote == b'\'' && before.ends_with(char::is_alphabetic)
        };
        b"'\"`"
            .iter()
            .copied()
            .filter(is_open)
            .find(|quote| !is_apostrophe(quote))
    }

    fn is_hidden(&self, pair: &Pair, value: &str) -> bool {
        let is_count = pair.is("pass") && value.len() <= 3 && look::is_quantity(value);
        let is_folder =
            value.starts_with('/') && ends_like(pair.name, "pwd") && look::is_path(value)
                || (pair.name == "PWD" && value.starts_with('/'));
        pair.role == Role::Sealed
            || (!is_count && !is_folder && pair.role.hides(pair.role.suspicion(), value))
    }

    fn quoted_value(&mut self, pair: &Pair, quote: usize) {
        let sample = self.ahead(quote, SAMPLE_BYTES);
        let inside = quoted(sample).unwrap_or_default();
        let value = &sample[inside];
        let scheme = scheme_len(value);
        if self.is_hidden(pair, &value[scheme..]) {
            let inside = quoted(&self.text[quote..]).unwrap_or_default();
            self.hide(quote + inside.start + scheme..quote + inside.end);
            // A change gives the new value after the old.
            let end = quote + inside.end + 1;
            let rest = self.text.get(end..).unwrap_or_default();
            if let Some(arrow) = [" -> ", " => "].iter().find(|it| rest.starts_with(**it))
                && let Some(new) = quoted(&rest[arrow.len()..])
            {
                self.hide_in_block(end + arrow.len() + new.start..end + arrow.len() + new.end);
            }
        }
    }

    fn element_text(&mut self, pair: &Pair) {
        const CDATA: &str = "<![CDATA[";
        let is_cdata = self.text[pair.sign + 1..].starts_with(CDATA);
        let start = pair.sign + 1 + if is_cdata { CDATA.len() } else { 0 };
        let closing = if is_cdata { "]]>" } else { "<" };
        let rest = &self.text[start..];
        // Without its end tag, `<password>` only stands for one in a usage line.
        let Some(length) = self.ahead(start, 32 * SAMPLE_BYTES).find(closing) else {
            return;
        };
        let value = rest[..length].trim();
        if (is_cdata || rest[length..].starts_with("</"))
            && !is_state(value)
            && self.is_hidden(pair, value)
        {
            let start = start + length - rest[..length].trim_start().len();
            self.hide(start..start + value.len());
        }
    }

    /// A value with no quotes, on the line of its name.
    fn bare_value(&mut self, pair: &Pair, start: usize) {
        let quote = self.enclosing_quote(pair);
        let line = |text| up_to_quote(text, quote);
        let sample = line(self.ahead(start, SAMPLE_BYTES));
        if ends_like(pair.name, "cookie") && first_word(sample).contains('=') {
            if pair.sign >= self.block_end {
                self.cookies(pair, start..start + line(&self.text[start..]).len());
            }
            return;
        }
        if sample.starts_with("-----BEGIN") {
            let rest = &self.text[start..];
            let is_public = look::is_public_key(sample);
            if !is_public && !sample.contains("PRIVATE") {
                self.hide(start..start + rest.find("\n-----END").unwrap_or(rest.len()));
            }
            return;
        }
        // What follows an end tag is read from there.
        if sample.starts_with("</") || (pair.role != Role::Sealed && is_declared_type(sample)) {
            return;
        }
        let scheme = scheme_len(sample);
        let (start, sample) = (start + scheme, &sample[scheme..]);
        let extent = self.extent(pair, sample, scheme > 0);
        let value = &sample[..extent.length(sample)];
        let is_harmless = is_state(value.trim_end_matches(['.', '!', ')']))
            || look::is_public_key(sample)
            || is_placeholder(first_word(sample))
            || is_code(self.line_before(pair.sign), sample)
            || self.is_prose(pair, value, sample);
        if (pair.role == Role::Sealed || !is_harmless) && self.is_hidden(pair, value) {
            let length = extent.length(&self.text[start..]);
            // A word's end is found first, so that a long line is not read for each of its words.
            self.hide(start..start + line(&self.text[start..start + length]).len());
        }
    }

    fn extent(&self, pair: &Pair, sample: &str, has_scheme: bool) -> Extent {
        let lead = self.line_before(pair.start);
        let opens_line =
            lead.bytes().all(|byte| b" \t-*>#".contains(&byte)) || lead.trim() == "export";
        let first = first_word(sample);
        let rest = &sample[first.len()..];
        // Small letters alone may be the first word of a passphrase.
        let is_odd = look::is_odd(first) && !first.bytes().all(|byte| byte.is_ascii_lowercase());
        if self.text.as_bytes()[pair.sign] == b'=' {
            let follows_part = pair.before == b';' && lead.contains('=');
            let next_part = first.split_once(';').map(|(_, next)| next);
            let goes_on_in_words = rest
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b' ');
            return if pair.is_in_query() {
                Extent::Parameter
            } else if follows_part
                || next_part.is_some_and(|next| next.is_empty() || starts_pair(next))
            {
                Extent::Part
            } else if opens_line && !is_odd && !first.ends_with(',') && goes_on_in_words {
                Extent::Line
            } else {
                Extent::Word
            };
        }
        let is_tight = !self.text[pair.sign + 1..].starts_with([' ', '\t']);
        let is_member =
            pair.is_quoted() && self.text.as_bytes()[pair.start + pair.name.len()] == pair.before;
        let is_followed = rest.trim_start().starts_with(['#', '('])
            || is_sentence(rest)
            || first.ends_with([',', '.', ';']);
        if has_scheme && first.trim_end_matches('=').contains('=') {
            Extent::Whole
        } else if has_scheme
            || is_member
            || (!opens_line && (is_tight || is_odd))
            || (is_odd && is_followed)
        {
            Extent::Word
        } else {
            Extent::Line
        }
    }

    /// Whether a colon is a sentence's, as in "Password: must be longer", or a part of a longer
    /// name, as in `arn:aws:secretsmanager:…:secret:db`.
    fn is_prose(&self, pair: &Pair, value: &str, sample: &str) -> bool {
        if self.text.as_bytes()[pair.sign] != b':' {
            return false;
        }
        let is_tight = !self.text[pair.sign + 1..].starts_with([' ', '\t']);
        let is_password = pair.role == Role::Password;
        if is_tight && b":/".contains(&pair.before) && !is_password {
            return pair.before == b':' && self.line_before(pair.start).contains("arn:")
                || Look::of(value) < Look::Mixed;
        }
        let is_odd = look::is_odd(first_word(sample));
        let is_phrase = ends_like(pair.name, "phrase") || ends_like(pair.name, "mnemonic");
        let is_weak = pair.role.suspicion() < Suspicion::Certain
            && !pair.name.contains('_')
            && !self.line_before(pair.start).trim().is_empty();
        // Under a setting's name, a sentence may be a passphrase.
        let opens_line = self
            .line_before(pair.start)
            .bytes()
            .all(|byte| b" \t-".contains(&byte));
        let is_label = is_password && pair.before == b'\n';
        let is_setting =
            opens_line && !is_tight && (is_label || !pair.name.starts_with(char::is_uppercase));
        let is_text = if is_setting {
            look::is_message(value)
        } else {
            is_sentence(value)
        };
        // A heading, as in "API tokens: best practices".
        let is_plural = matches!(pair.role, Role::Credentials | Role::Tokens);
        let lead = self.line_before(pair.start);
        let is_heading = (lead.starts_with(char::is_uppercase)
            && (!lead.trim_end().contains(' ') || is_sentence(lead)))
            || pair.name.starts_with(char::is_uppercase)
            || is_sentence(value)
            || is_title_word(first_word(value));
        if is_plural
            && is_heading
            && pair.name.ends_with('s')
            && !pair.name.contains('_')
            && value.contains(' ')
            && !value.split([' ', ',']).any(look::is_odd)
        {
            return true;
        }
        if self.is_cause_of_error(pair, value) {
            return true;
        }
        if !is_weak && self.is_passphrase(pair, value) {
            return false;
        }
        let is_said = !is_odd && !is_phrase && (is_weak || is_text || is_type(value));
        is_said || self.is_verdict(pair, sample)
    }

    /// As in "failed to get token: context deadline exceeded".
    fn is_cause_of_error(&self, pair: &Pair, value: &str) -> bool {
        let mut lead = self.line_before(pair.start).rsplit([' ', '"', '=']).take(5);
        lead.any(|word| in_set!(word, "cannot couldn't error failed unable"))
            && pair.role != Role::Password
            && value.contains(' ')
            && !value.split(' ').any(look::is_odd)
    }

    /// As in a test's `PASS: all done` and Go's `--- PASS: TestParseV2`.
    fn is_verdict(&self, pair: &Pair, sample: &str) -> bool {
        let is_of_test =
            self.line_before(pair.start).ends_with("--- ") || starts_like(sample, "test_");
        pair.name == "PASS" && (is_of_test || Look::of(first_word(sample)) < Look::Mixed)
    }

    /// Whether some small words after a colon are a passphrase. In "Reset your password: it is
    /// quick" and in a list of changes they are not.
    fn is_passphrase(&self, pair: &Pair, value: &str) -> bool {
        let lead = self.line_before(pair.start).trim_end();
        let is_spelt_as_key = pair.before == b'.'
            || pair
                .name
                .bytes()
                .skip(1)
                .any(|byte| !byte.is_ascii_lowercase());
        let word_before = lead.rsplit(' ').next().unwrap_or_default();
        let is_in_prose = lead.starts_with(['-', '*'])
            || pair.name.ends_with('s')
            || [word_before, first_word(value)]
                .into_iter()
                .any(look::is_function_word);
        (is_spelt_as_key || !is_in_prose) && look::is_passphrase(value)
    }

    /// Each cookie's value in a `Cookie` header, and the first in `Set-Cookie`.
    fn cookies(&mut self, pair: &Pair, line: Range<usize>) {
        let most = if ends_like(pair.name, "set-cookie") {
            1
        } else {
            usize::MAX
        };
        let mut at = line.start;
        for cookie in self.text[line.clone()].split(';').take(most) {
            let name_len = cookie.find('=').map_or(0, |sign| sign + 1);
            if !is_placeholder(&cookie[name_len..]) {
                self.hide_in_block(at + name_len..at + cookie.len());
            }
            at += cookie.len() + 1;
        }
        self.block_end = line.end;
    }
}
