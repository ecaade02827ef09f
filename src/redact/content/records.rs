//! Pairs in a text that the rest of their record gives away, as `value` does below `name: DB_PASSWORD`.

use memchr::memmem;
use porthole_conventions::credentials::{Suspicion, find_keeper, find_stem, keeps_keys};
use porthole_conventions::words::words;

use super::super::look::{is_key_material, is_quantity};
use super::super::names::Role;
use super::extents::quoted;
use super::pairs::Pair;
use super::{MARGIN_BYTES, Reader, ends_like, leading, line_end, line_start};

/// How far from `value` or `key` the rest of its record is sought.
const RECORD_BYTES: usize = 160;
/// The same for the kind of a Kubernetes object, which has its metadata in between.
const MANIFEST_BYTES: usize = 640;

impl Reader<'_> {
    /// The role that the rest of its record gives to `value`, `key`, `community` or `data`.
    pub(super) fn role_in_record(&mut self, pair: &Pair) -> Option<Role> {
        let role = if ends_like(pair.name, "value") {
            self.may_have_label(pair)
                .then(|| self.role_by_label(pair))??
        } else if pair.is("key") || pair.is("community") {
            (self.follows_keeper(pair) || self.has_key_material(pair))
                .then_some(Role::Doubtful(Suspicion::Strong))?
        } else if pair.is("default") {
            // Terraform's `variable "db_password" { default = "x" }`.
            let (_, block) = self
                .behind(pair.start, RECORD_BYTES)
                .rsplit_once("variable \"")?;
            let (name, rest) = block.split_once('"')?;
            self.search
                .names
                .secret_role(name)
                .filter(|_| !rest.contains('}'))?
        } else if pair.is("data") || pair.is("stringData") {
            self.is_data_of_secret(pair).then_some(Role::Sealed)?
        } else {
            return None;
        };
        (!self.is_listed(pair)).then_some(role)
    }

    fn has_key_material(&self, pair: &Pair) -> bool {
        let value = self
            .ahead(pair.sign + 1, RECORD_BYTES)
            .trim_start_matches([' ', '"', '\'']);
        !ends_like(self.behind(pair.start, 8), "public ")
            && is_key_material(
                &value[..leading(value, |byte| byte > b' ' && !b"\"'<,;&".contains(&byte))],
            )
    }

    /// Hides the secrets that stand in a fixed place after this pair: in a part of a form's upload,
    /// in PuTTY's key file, and in a line of `.pgpass`.
    pub(super) fn fixed_form(&mut self, pair: &Pair) {
        let (start, rest) = (pair.sign + 1, self.ahead(pair.sign + 1, RECORD_BYTES));
        let offset = if pair.name == "name" && self.behind(pair.start, 11) == "form-data; " {
            let name = quoted(rest).map_or("", |inside| &rest[inside]);
            let is_credential = self
                .search
                .names
                .secret_role(name)
                .is_some_and(|role| role.suspicion() >= Suspicion::Strong);
            let below = rest
                .get(name.len() + 2..)
                .unwrap_or_default()
                .trim_start_matches(['\r', '\n']);
            (is_credential && !below.starts_with(';') && !below.starts_with("--"))
                .then_some(rest.len() - below.len())
        } else if pair.name == "Private-Lines" && is_quantity(rest[..line_end(rest, 0)].trim()) {
            let rest = self.ahead(start, MARGIN_BYTES);
            let end = memmem::find(rest.as_bytes(), b"\nPrivate-MAC").unwrap_or(rest.len());
            return self.hide(start + (line_end(rest, 0) + 1).min(end)..start + end);
        } else if rest.starts_with("5432:") {
            let line = &rest[..line_end(rest, 0)];
            let password = line.splitn(4, ':').nth(3).filter(|_| !line.contains(' '));
            password.map(|password| line.len() - password.len())
        } else {
            None
        };
        if let Some(offset) = offset {
            self.hide(start + offset..line_end(self.text, start + offset));
        }
    }

    /// Whether a protocol that keeps keys is named shortly before, in the same record.
    fn follows_keeper(&mut self, pair: &Pair) -> bool {
        let from = pair.start.saturating_sub(RECORD_BYTES);
        if self.next_keeper <= from {
            let found = find_keeper(&self.text.as_bytes()[from..]);
            self.next_keeper = found.map_or(usize::MAX, |at| from + at);
        }
        let record = || {
            self.behind(pair.start, RECORD_BYTES)
                .rsplit('}')
                .next()
                .unwrap_or_default()
        };
        self.next_keeper <= pair.sign && words(record()).any(|word| keeps_keys(word.text()))
    }

    /// Whether a pair opens the block of a Kubernetes Secret that holds its values.
    fn is_data_of_secret(&self, pair: &Pair) -> bool {
        const KIND: &str = "kind: Secret";
        let (behind, ahead) = (
            self.behind(pair.start, MANIFEST_BYTES),
            self.ahead(pair.sign + 1, MANIFEST_BYTES),
        );
        let mentions_kind = |text: &&str| memmem::find(text.as_bytes(), KIND.as_bytes()).is_some();
        let has_kind = |document: Option<&str>| {
            document.is_some_and(|it| it.lines().any(|line| line.trim() == KIND))
        };
        ahead.starts_with(['\r', '\n'])
            && [behind, ahead].iter().any(mentions_kind)
            && (has_kind(behind.rsplit("\n---").next()) || has_kind(ahead.split("\n---").next()))
    }

    /// Rules out most records, and reads each part of the text once at most to do so.
    fn may_have_label(&mut self, pair: &Pair) -> bool {
        let from = pair.start.saturating_sub(RECORD_BYTES);
        let mut at = from;
        while self.next_stem <= from {
            let Some(stem) = find_stem(&self.text.as_bytes()[at..]).map(|found| at + found) else {
                self.next_stem = usize::MAX;
                break;
            };
            // In ` key=cpu`, the stem is a name of its own and labels nothing.
            if self.text.as_bytes()[..stem].ends_with(b" key")
                && self.text.as_bytes().get(stem) == Some(&b'=')
            {
                at = stem;
            } else {
                self.next_stem = stem;
                break;
            }
        }
        self.next_stem <= pair.sign + RECORD_BYTES || !self.search.names.hide.is_empty()
    }

    /// As in `name: DB_PASSWORD` on the line above `value: x`, or on either side of it in braces.
    fn role_by_label(&self, pair: &Pair) -> Option<Role> {
        let behind = self.behind(pair.start, RECORD_BYTES);
        let is_element = self.text.as_bytes()[pair.sign] == b'>';
        let line = self.line_before(pair.start);
        let starts_record = |&at: &usize| match behind.as_bytes()[at..] {
            // In a diff, a new value follows the old one.
            [b'a', b'l', b'u', b'e', ..] => {
                !(line.starts_with('+') && behind[line_start(behind, at)..].starts_with("-  "))
            }
            // A diff marks a line so.
            [b'-', b' ', b' ', ..] if behind[..at].ends_with('\n') => false,
            [b'{' | b'<', ..] | [b'-', b' ', ..] | [b'\n', b'\n', ..] => !is_element,
            _ => false,
        };
        let mut record = &behind[(0..behind.len()).rfind(starts_record).unwrap_or_default()..];
        let opens_line = line.bytes().all(|byte| b" \t\"'<+-".contains(&byte));
        if !opens_line {
            record = &record[record.len().saturating_sub(line.len())..];
        }
        let ahead = self.ahead(pair.sign + 1, RECORD_BYTES);
        let after = match record.as_bytes() {
            [b'{', ..] => ahead.split(['{', '}']).next()?,
            [b'<', ..] => ahead.split('>').next()?,
            [b'-', ..] => ahead.split("- ").next()?.split("\n\n").next()?,
            _ => "",
        };
        // What follows starts with the value itself, which names nothing.
        let after = after.trim_start();
        let own_len = quoted(after).map_or(leading(after, |byte| !b",\n".contains(&byte)), |it| {
            it.end + 1
        });
        let after = after.get(own_len..).unwrap_or_default();
        let labels = [record, after].into_iter().flat_map(labels);
        labels
            .filter_map(|label| self.role_of_label(label))
            .max_by_key(|role| role.suspicion())
    }

    fn role_of_label(&self, label: Label) -> Option<Role> {
        match label {
            Label::Flag => Some(Role::Credential),
            Label::Text(text) if !self.search.names.may_be_in(text) => None,
            Label::Text(text) => self.search.names.role_of_label(text).or_else(|| {
                let mut words = text.split(' ');
                words.find_map(|word| {
                    self.search
                        .names
                        .secret_role(word)
                        .filter(|_| word.contains('_'))
                })
            }),
        }
    }
}

/// A part of a record that may say what its value is.
enum Label<'t> {
    Text(&'t str),
    /// `masked: true`, or the like.
    Flag,
}

/// The stretches of a record that are values, or at least are no keys.
fn labels(record: &str) -> impl Iterator<Item = Label<'_>> {
    let pieces = record.split_inclusive([',', ';', '\n', ':', '=', '<', '>']);
    let mut key = "";
    pieces.filter_map(move |piece| {
        let text = piece[..line_end(piece, 0)].trim_matches(|char: char| !char.is_alphanumeric());
        if piece.ends_with([':', '=']) {
            key = text;
            // In `name="password" type=`, a value stands before the next key.
            return text
                .rsplit_once(' ')
                .map(|(value, _)| Label::Text(value.trim_matches(['"', '\''])));
        }
        let is_flag = ["masked", "secret", "sensitive", "secure", "secured"].contains(&key);
        Some(if is_flag && text.eq_ignore_ascii_case("true") {
            Label::Flag
        } else {
            Label::Text(text)
        })
    })
}
