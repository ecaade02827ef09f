//! XML, YAML and HTML can keep a value far from its name, so a body that has a hidden field is
//! withheld rather than masked. A name is let through only where it plainly has no secret with it.

use memchr::memmem;
use porthole_conventions::credentials::{Name, Suspicion, find_stem, names_credential};
use porthole_conventions::in_set;

use super::content::{Search, Spelling, is_in_name};
use super::fields::{RECORD_BYTES, Record, all_elements};
use super::look::{is_caption, is_function_word, is_harmless, is_secret, is_sentence};
use super::names::{MAX_NAME_BYTES, Role};
use super::zone::Zone;

/// How much of the text after a name is read for its value.
const VALUE_BYTES: usize = 256;
/// Each takes a close look, so a body with more names of credentials than this is withheld.
const MAX_NAMES: usize = 10_000;
/// What only a table has, in which a value may stand any distance below its label.
const OF_TABLES: [&str; 9] = [
    "<td", "<TD", "<row", "<Row", "<tr", "ows:", "ows\"", "- - ", "- [",
];

/// A hidden name in the text that stands as a field or a label, and not in a sentence.
pub fn hidden_field<'t>(text: &'t str, search: Search, zone: Zone) -> Option<&'t str> {
    let bytes = text.as_bytes();
    let mut judge = Judge {
        text,
        search,
        zone,
        has_table: None,
        names_seen: 0,
    };
    let judges_all = search.names.sealed_may_be_in(text) || zone != Zone::Open;
    let (mut last_start, mut end) = (0, 0);
    let mut stem = 0;
    loop {
        // Only the words around a stem can name a credential.
        if !judges_all && last_start > stem {
            stem = last_start + find_stem(&bytes[last_start..])?;
            let near = text.ceil_char_boundary(stem.saturating_sub(MAX_NAME_BYTES));
            let gap = bytes[near..stem].iter().position(|byte| !is_in_name(*byte));
            end = end.max(gap.map_or(0, |gap| near + gap));
        }
        let start = end + bytes[end..].iter().position(|byte| is_in_name(*byte))?;
        let follows_word = start == end + 1 && end > 0 && b" .".contains(&bytes[end]);
        let length = bytes[start..].iter().position(|byte| !is_in_name(*byte));
        end = length.map_or(bytes.len(), |length| start + length);
        let word = Word {
            before: &text[..start],
            text: &text[start..end],
            phrase: &text[if follows_word { last_start } else { start }..end],
            after: &text[end..],
        };
        last_start = start;
        if (3..=MAX_NAME_BYTES).contains(&word.text.len())
            && !word.is_passed_over()
            && (zone != Zone::Open || search.names.may_be_in(word.phrase))
            && let Some(name) = judge.hidden_name(&word)
        {
            return Some(name);
        }
    }
}

struct Judge<'t, 's> {
    text: &'t str,
    search: Search<'s>,
    zone: Zone,
    /// Whether the text has a table, once that has been asked.
    has_table: Option<bool>,
    names_seen: usize,
}

impl<'t> Judge<'t, '_> {
    fn hidden_name(&mut self, word: &Word<'t>) -> Option<&'t str> {
        let names = self.search.names;
        let is_strong = |suspicion| suspicion >= Suspicion::Strong;
        let by_itself = is_strong(self.zone.suspicion(names.role(word.text)));
        let phrase = &word.phrase[word
            .phrase
            .ceil_char_boundary(word.phrase.len().saturating_sub(MAX_NAME_BYTES))..];
        let as_label = names.role_of_label(&phrase.replace('.', " "));
        let in_phrase = as_label.is_some_and(|role| is_strong(role.suspicion()));
        self.names_seen += usize::from(by_itself || in_phrase);
        let is_sealed = names.role(word.text) == Role::Sealed || as_label == Some(Role::Sealed);
        let is_hidden = if !by_itself && !in_phrase {
            false
        } else if self.names_seen > MAX_NAMES {
            true
        } else if word.before.ends_with('<') {
            !word.is_harmless_element() && (is_sealed || !self.only_describes(word))
        } else if let Some(value) = word.value() {
            self.holds_secret(word, value)
        } else if word.before.ends_with(' ') && word.phrase != word.text {
            // "Deploy token" may label a value, and "Invalid token" labels nothing.
            let is_in_sentence = word.phrase.split(' ').any(is_function_word);
            in_phrase && (is_sealed || (!is_in_sentence && self.may_label_value(word)))
        } else {
            !word.is_result()
                && !word.is_in_template()
                && (is_sealed || (!word.starts_description() && self.may_label_value(word)))
        };
        is_hidden.then_some(if by_itself { word.text } else { phrase })
    }

    /// Whether the value of a key is one that the rules for text would hide, or a passphrase.
    fn holds_secret(&self, word: &Word, value: &str) -> bool {
        let lead = word.line_before();
        let start = word.before.len() - lead.len();
        let end = self
            .text
            .floor_char_boundary(word.before.len() + VALUE_BYTES);
        let mut secrets = self.search.secrets(&self.text[start..end], Spelling::Free);
        let line = value.lines().next().unwrap_or_default().trim();
        // A block may go on beyond what was read.
        let is_long_block = line.is_empty() && end < self.text.len() && !word.block_ends_in(value);
        secrets.any(|secret| secret.start >= lead.len())
            || is_long_block
            || (word.text != "PASS"
                && is_sentence(line)
                && !is_harmless(line.trim_matches(['"', '\''])))
    }

    /// Whether all that an element holds is said of a credential, as its id and its owner are.
    fn only_describes(&self, word: &Word) -> bool {
        let near = &word.after[..word.after.floor_char_boundary(RECORD_BYTES)];
        let Some((inside, _)) = near.split_once(&["</", word.text, ">"].concat()) else {
            return false;
        };
        all_elements(
            inside,
            &mut |key, value| match self.search.names.role(key) {
                role if role.only_describes() => true,
                Role::Attribute | Role::Title => !is_secret(Suspicion::Fair, value),
                _ => is_harmless(value),
            },
        )
    }

    /// Whether a word that is no key has anything with it that it could be the label of.
    fn may_label_value(&mut self, word: &Word) -> bool {
        let is_in_text =
            |part: &&str| memmem::find(self.text.as_bytes(), part.as_bytes()).is_some();
        if *self
            .has_table
            .get_or_insert_with(|| OF_TABLES.iter().any(is_in_text))
        {
            return true;
        }
        let Some(record) = Record::around(word.before, word.line_before(), word.after) else {
            return true;
        };
        // In `<field name="password">x</field>`, the element's own text is the value.
        let is_attribute = word
            .line_before()
            .rsplit('>')
            .next()
            .is_some_and(|tag| tag.contains('<'));
        let own_tag = word
            .before
            .rsplit('<')
            .next()
            .and_then(|it| it.split([' ', '>']).next());
        let mut is_innocent = |key: &str, value: &str| {
            let role = self.search.names.role(key);
            let is_slot = role.is_value()
                || role == Role::Aside
                || (role == Role::Key && !record.is_reference())
                || (key.is_empty() && (is_attribute || word.text.starts_with('-')))
                || in_set!(key, "dd input pre string")
                || (Some(key) == own_tag && key != "loc");
            let suspicion = match role {
                _ if is_slot => Suspicion::Certain,
                _ if role.only_describes() => Suspicion::None,
                _ => Suspicion::Fair,
            };
            !Role::Credential.hides(suspicion, value)
                || is_caption(value) && value.ends_with(['.', '?'])
                || (key.is_empty() && names_credential(value) && is_caption(value))
        };
        !record.all_fields(&mut is_innocent)
    }
}

struct Word<'t> {
    before: &'t str,
    text: &'t str,
    /// With the word before it, as in `API key`.
    phrase: &'t str,
    after: &'t str,
}

impl Word<'_> {
    /// An end tag repeats a name, and a word that a sentence goes on from is none.
    fn is_passed_over(&self) -> bool {
        let goes_on = matches!(self.after.as_bytes(), [b' ', b'a'..=b'z' | b'A'..=b'Z', ..]);
        self.before.ends_with("</") || (goes_on && !self.before.ends_with('<'))
    }

    /// As `password` does in `password.min.length`.
    fn starts_description(&self) -> bool {
        let path = self
            .near()
            .split(['"', '=', ':', '<', '>', ' ', '\n'])
            .next();
        !self.text.ends_with('s')
            && path.is_some_and(|it| it.starts_with('.') && Name::read(it).is_descriptive)
    }

    fn line_before(&self) -> &str {
        let from = self.before.len().saturating_sub(MAX_NAME_BYTES);
        let near = &self.before[self.before.ceil_char_boundary(from)..];
        near.rsplit('\n').next().unwrap_or_default()
    }

    fn near(&self) -> &str {
        &self.after[..self
            .after
            .floor_char_boundary(VALUE_BYTES - self.text.len())]
    }

    /// What follows its sign, if it is a key.
    fn value(&self) -> Option<&str> {
        self.near()
            .trim_start_matches([' ', '"', '\''])
            .strip_prefix([':', '='])
    }

    /// Whether one of these lines is indented no further than the word.
    fn block_ends_in(&self, lines: &str) -> bool {
        let is_outside = |line: &str| {
            let content = line.trim_start();
            !content.is_empty()
                && !content.starts_with(['-', '#'])
                && line.len() - content.len() <= self.line_before().len()
        };
        lines.lines().skip(1).any(is_outside)
    }

    /// As in `<password/>` and `<token>${TOKEN}</token>`.
    fn is_harmless_element(&self) -> bool {
        let content = self
            .near()
            .strip_prefix('>')
            .and_then(|rest| rest.split_once("</"));
        self.near().trim_start().starts_with("/>")
            || content.is_some_and(|(text, _)| is_harmless(text.trim()))
    }

    /// `pass` is a test's result, unless something calls it a name.
    fn is_result(&self) -> bool {
        let lead = self
            .line_before()
            .trim_end_matches(|char: char| !char.is_alphabetic());
        // A header and the first cell of a row are names.
        let is_first_cell = self
            .before
            .strip_suffix("<td>")
            .is_some_and(|it| !it.trim_end().ends_with("</td>"));
        let is_name = is_first_cell || ["ame", "ey", "<th"].iter().any(|end| lead.ends_with(end));
        self.text.eq_ignore_ascii_case("pass") && !is_name
    }

    /// Whether the word is inside `${…}` or `{{…}}`, which only refer to a secret.
    fn is_in_template(&self) -> bool {
        let open = self.line_before().rsplit('}').next().unwrap_or_default();
        open.contains("${") || open.contains("{{")
    }
}
