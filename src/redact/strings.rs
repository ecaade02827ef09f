//! The careful way to write one JSON string, for those that may hold a secret.

use porthole_conventions::credentials::{Suspicion, names_credential};
use porthole_conventions::in_set;

use super::content::{Search, Setting, Spelling, scheme_len};
use super::encoded::{masked_base64, masked_table};
use super::look::{Look, is_function_word};
use super::names::{Names, Role};
use super::writer::Writer;
use super::zone::{Place, Zone};
use super::{Mask, REDACTED};
use crate::json::{self, Json, Stop};

/// JSON inside a string is masked as JSON up to this size, which takes several copies of it, and
/// as text beyond it.
const MAX_INNER_JSON_BYTES: usize = 1 << 20;
/// JSON in a string in JSON in a string is masked as JSON, and deeper JSON as text.
const MAX_NESTING: usize = 2;
/// A longer string is judged by its start, and is no argument of a command.
const SAMPLE_BYTES: usize = 1024;

impl<const QUOTED: bool> Writer<'_, QUOTED> {
    /// Writes a string that is suspect by its place.
    #[inline(never)]
    pub(super) fn suspect_string(&mut self, string: Json, place: Place) -> Result<(), Stop> {
        let inside = inside(string);
        let text = sample(inside);
        if !place.hides(&text)
            || (place.role == Role::Token
                && !place.is_sealed()
                && self.is_word_token(string, &text))
        {
            return self.searched_string(string, place);
        }
        let scheme = if place.role == Role::Header {
            scheme_len(inside)
        } else {
            0
        };
        self.hidden_from(inside, scheme)
    }

    /// Whether the string just passed is a `token` of a text, a design or a queue, as a member beside it
    /// shows: `{"token":"quick","start_offset":4}`, `{"token":"space.200","value":"16px"}`.
    fn is_word_token(&self, string: Json, text: &str) -> bool {
        const NEAR_BYTES: usize = 80;
        let (before, after) = self.scan.text.split_at(self.scan.at);
        let before = before[..before.len() - string.text().len()].trim_end_matches([' ', ':']);
        let near = [
            before[before.ceil_char_boundary(before.len().saturating_sub(NEAR_BYTES))..]
                .rsplit('{')
                .next(),
            after[..after.floor_char_boundary(NEAR_BYTES)]
                .split('}')
                .next(),
        ];
        let is_of_words = |key: &str| {
            in_set!(
                key,
                "counter end_offset frequency lemma logprob offset pos position prob start_offset token_str"
            ) || (key == "value" && text.contains('.'))
        };
        before.ends_with(r#""token""#)
            && near
                .into_iter()
                .flatten()
                .any(|it| it.split('"').any(is_of_words))
            && Look::of(text) <= Look::Words
    }

    /// Writes a string without the secrets in its text.
    #[inline(never)]
    pub(super) fn searched_string(&mut self, string: Json, place: Place) -> Result<(), Stop> {
        if string.text().len().min(self.shown_at_most) > self.out.stop {
            return Err(Stop::Full);
        }
        // The text around such JSON is searched as a whole.
        if self.mask.is_of_document {
            return self.out.json(string.text());
        }
        if place.role != Role::Allowed
            && let Some(masked) = self.as_file(string, place)
        {
            return self.out.json(&masked);
        }
        let setting = match place.role {
            Role::Allowed => Setting::Allowed,
            Role::Paging => Setting::Paging,
            Role::Webhook | Role::Doubtful(Suspicion::Fair | Suspicion::Strong) => {
                Setting::Entrance
            }
            _ => Setting::Unknown,
        };
        let search = Search {
            may_echo: self.may_echo,
            ..self.mask.search(setting)
        };
        let (inside, start) = (inside(string), self.out.bytes.len());
        let mut secrets = search.secrets(inside, Spelling::Json);
        let mut copied = 0;
        loop {
            // No more is searched than can be shown.
            let room = self
                .shown_at_most
                .saturating_sub(self.out.bytes.len() - start);
            let limit = end_of_escape(inside, copied, room.saturating_add(SAMPLE_BYTES));
            let Some(secret) = secrets.next_before(limit).filter(|_| room > 0) else {
                return match (copied, limit == inside.len()) {
                    (0, true) => self.out.json(string.text()),
                    _ if room == 0 => self.out.json("\""),
                    _ => self.pieces([opening(copied), &inside[copied..limit], "\""]),
                };
            };
            self.pieces([opening(copied), &inside[copied..secret.start], REDACTED])?;
            copied = secret.end;
        }
    }

    /// The string masked as the JSON, the base64 or the table that it holds, if it holds one.
    fn as_file(&self, string: Json, place: Place) -> Option<String> {
        let search = self.mask.search(Setting::Unknown);
        self.as_json(string, place.zone).or_else(|| {
            let encoded = place.role.is_value().then(|| masked_base64(string, search));
            let masked = encoded.flatten().or_else(|| masked_table(string, search));
            masked.as_deref().map(json::quote)
        })
    }

    /// The string masked as the JSON that it holds, if it holds any.
    fn as_json(&self, string: Json, zone: Zone) -> Option<String> {
        let opening = inside(string).trim_start_matches([' ', '\\', 'n', 'r', 't']);
        let may_be_json = (opening.starts_with(['{', '[', '"']) || opening.starts_with("u00"))
            && string.text().len() <= MAX_INNER_JSON_BYTES;
        let text = (may_be_json && self.nesting < MAX_NESTING).then(|| string.as_str())??;
        let value = Json::parse(&text).ok()?;
        let mut writer = Writer::<false>::new(&text, self.mask, false, Vec::new());
        writer.nesting = self.nesting + 1;
        writer
            .part(value, 0, zone.min(Zone::Secretive).into(), None)
            .ok()?;
        let masked = writer.into_text();
        Some(if masked.contains(REDACTED) {
            json::quote(&json::respaced(&masked, &text, usize::MAX - 1))
        } else {
            string.text().into()
        })
    }

    /// Writes a string that is hidden from one byte of its inside on.
    pub(super) fn hidden_from(&mut self, inside: &str, start: usize) -> Result<(), Stop> {
        self.pieces(["\"", &inside[..start], REDACTED, "\""])
    }

    fn pieces<const N: usize>(&mut self, pieces: [&str; N]) -> Result<(), Stop> {
        pieces
            .into_iter()
            .try_for_each(|piece| self.out.json(piece))
    }
}

/// Whether a list of `tokens` is a text cut into words, as `["The","quick","fox"]` is.
#[inline(never)]
pub fn is_split_text(list: Json) -> bool {
    /// A longer list is not read twice.
    const MAX_ITEMS: usize = 512;
    const MAX_WORD_BYTES: usize = 15;
    let mut has_small_word = false;
    for (count, item) in list.items().enumerate() {
        let word = item
            .as_str()
            .filter(|it| it.len() <= MAX_WORD_BYTES && Look::of(it) <= Look::Words);
        let Some(word) = word.filter(|_| count < MAX_ITEMS) else {
            return false;
        };
        has_small_word |= count > 0 && word.len() == 1 && !word.starts_with(char::is_alphanumeric)
            || word.len() > 1 && is_function_word(word.trim())
            || word.starts_with("##");
    }
    has_small_word
}

/// The quote that opens a string, unless some of the string has been copied.
fn opening(copied: usize) -> &'static str {
    if copied == 0 { "\"" } else { "" }
}

/// A place in a string's inside, about `bytes` after `from`, that splits no character or escape.
fn end_of_escape(inside: &str, from: usize, bytes: usize) -> usize {
    const LONGEST_ESCAPE: usize = r"\u0000".len();
    let end = inside.ceil_char_boundary(from.saturating_add(bytes));
    let near = end.saturating_sub(LONGEST_ESCAPE).max(from);
    match memchr::memrchr(b'\\', &inside.as_bytes()[near..end]).filter(|_| end < inside.len()) {
        Some(offset) => {
            let before = &inside[from..near + offset];
            let backslashes = before.len() - before.trim_end_matches('\\').len();
            near + offset + backslashes % 2
        }
        None => end,
    }
}

/// A string's text as it is written, without its quotes.
pub fn inside(string: Json<'_>) -> &str {
    &string.text()[1..string.text().len() - 1]
}

/// The strings of an array so far, which may make a secret of the next: as a command's words do
/// in `["mysql","-p…"]`, and a header's name in `["X-Api-Key","…"]` or in a longer list of names
/// and values in turn.
#[derive(Default)]
pub struct Neighbours<'a> {
    first: &'a str,
    last: &'a str,
    count: usize,
}

impl<'a> Neighbours<'a> {
    /// Takes the inside of the next string, and says where in it a secret starts.
    #[inline(always)]
    pub fn secret_in(
        &mut self,
        item: &'a str,
        is_last: impl Fn() -> bool,
        mask: &Mask,
    ) -> Option<usize> {
        let before = std::mem::replace(&mut self.last, item);
        self.count += 1;
        if self.count == 1 {
            self.first = item;
            None
        } else {
            let may_be_value = (self.count == 2 && is_last())
                || (self.count.is_multiple_of(2) && is_header(before) && !is_header(item));
            if may_be_value || may_be_flag(before) || may_be_flag(item) {
                self.search(before, item, may_be_value, mask)
            } else {
                None
            }
        }
    }

    #[inline(never)]
    fn search(&self, before: &str, item: &str, may_be_value: bool, mask: &Mask) -> Option<usize> {
        let is_command = may_be_flag(before) || may_be_flag(item);
        let in_command = is_command.then(|| in_command([self.first, before, item], mask));
        let in_pair = || may_be_value.then(|| in_pair(before, item, mask.names()))?;
        in_command.flatten().or_else(in_pair)
    }
}

#[inline(always)]
fn may_be_flag(item: &str) -> bool {
    matches!(
        item.as_bytes(),
        [b'-', ..] | [b'\\', b'u', b'0', b'0', b'2', ..]
    )
}

/// Whether an item is the name of a header that could carry a credential, or of such a setting of
/// Redis. Other names do not count in a longer list, which is more often one of fields or scopes.
#[inline(always)]
fn is_header(item: &str) -> bool {
    const STANDARD: [&str; 7] = [
        "authorization",
        "proxy-authorization",
        "cookie",
        "set-cookie",
        "api-key",
        "masterauth",
        "requirepass",
    ];
    matches!(item.as_bytes(), [b'x' | b'X', b'-', ..])
        || STANDARD.iter().any(|name| item.eq_ignore_ascii_case(name))
}

fn in_command(words: [&str; 3], mask: &Mask) -> Option<usize> {
    let words = words.map(|word| &word[..word.floor_char_boundary(SAMPLE_BYTES)]);
    let (line, item) = (words.join(" "), words[2]);
    let offset = line.len() - item.len();
    let search = mask.search(Setting::Unknown);
    let secret = search
        .secrets(&line, Spelling::Json)
        .find(|it| it.start >= offset)?;
    // What the item gives away by itself is left to the usual search, which knows where it ends.
    let is_its_own = search
        .secrets(item, Spelling::Json)
        .any(|own| own.start == secret.start - offset);
    (!is_its_own).then_some(secret.start - offset)
}

fn in_pair(name: &str, value: &str, names: Names) -> Option<usize> {
    if name.len() > SAMPLE_BYTES || (!name.contains('\\') && names.secret_role(name).is_none()) {
        return None;
    }
    let (name, text) = (sample(name), sample(value));
    let has_scheme = scheme_len(&text) > 0 && names_credential(&name);
    (has_scheme || names.is_pair(&name, &text)).then(|| scheme_len(value))
}

/// The start of a string's inside, without its escapes.
fn sample(inside: &str) -> String {
    Spelling::Json.decode(&inside[..inside.floor_char_boundary(SAMPLE_BYTES)])
}
