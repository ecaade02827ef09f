//! Secrets with only a space before them: after a scheme, in a sentence or in a device's
//! settings. Private keys start with such a word too.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use porthole_conventions::credentials::Suspicion;
use porthole_conventions::in_set;

use super::super::look::{
    Look, is_digit_code, is_key_material, is_name_of_variable, is_odd, is_sentence,
};
use super::super::names::Role;
use super::anchors::cue_at_end;
use super::extents::quoted;
use super::pairs::is_in_name;
use super::rules::{CUES, Cue, SETTINGS};
use super::stand_ins::is_placeholder;
use super::{Reader, ends_like, leading, line_end, starts_like, trailing};

/// A word is judged from this much of it.
pub const SAMPLE_BYTES: usize = 128;
/// As in `password is now x` and `password encrypted 7 x`.
const MAX_FILLERS: usize = 4;

/// The next word after a cue or a flag.
pub struct Word {
    pub range: Range<usize>,
    pub is_quoted: bool,
}

impl Reader<'_> {
    pub(super) fn after_cue(&mut self, space: usize, cue: &Cue) {
        if cue.ending == "-----begin" {
            return self.private_key(space - cue.ending.len());
        }
        let line = self.line_before(space);
        let name = &line[line.len() - trailing(line, is_in_name)..];
        if name.starts_with("--") && self.flag_value(space - name.len()) {
            return;
        }
        let rest = self.ahead(space, SAMPLE_BYTES);
        // `htpasswd -b FILE USER PASSWORD`.
        let last_word = rest[..line_end(rest, 0)]
            .rfind(' ')
            .filter(|_| name == "htpasswd");
        let (start, has_cipher) =
            last_word.map_or(self.after_fillers(space + 1), |at| (space + at + 1, true));
        let word = self.word(start);
        let value = &self.text[word.range.clone()];
        if is_placeholder(value) || value.starts_with("${") {
            return;
        }
        let is_setting = is_setting(line, self.ahead(start, SAMPLE_BYTES));
        let is_secret = match cue.ending {
            "basic" => is_basic_login(value) || (line.contains("uthorization") && is_odd(value)),
            "bearer" => {
                !value.contains('=') && Look::of(value) >= cue.look
                    || Look::of(value) == Look::Random
            }
            "identified" => {
                word.is_quoted && self.text[space..start].contains(" BY ") || is_setting
            }
            "admin" | "creds" | "credentials"
                if self.login_in_sentence(start, cue.ending == "admin") =>
            {
                false
            }
            // As in `masterauth x`, `priv aes 128 x` and `key-string x`.
            "auth" | "priv" => {
                (has_cipher || self.is_whole_line(line, name, &word))
                    && Look::of(value) >= Look::Mixed
            }
            "string" => {
                ends_like(name, "key-string")
                    || (ends_like(name, "-SecureString") && word.is_quoted)
            }
            "admin" => false,
            // SQL says so anywhere in a line.
            "password" if name == "PASSWORD" && word.is_quoted => true,
            "code" | "pin" => self.is_named_in_sentence(line, name, value, cue.look),
            _ if is_setting => value.len() > 2 || word.is_quoted,
            _ if has_cipher || (name == "key" && self.is_whole_line(line, name, &word)) => {
                Look::of(value) >= Look::Mixed
            }
            // As in a Dockerfile's `ENV API_TOKEN x`.
            _ if is_name_of_variable(name) => {
                self.is_named_in_sentence(line, name, value, Look::Mixed)
            }
            "key" if name.len() == 3 && is_key_material(value) => true,
            // After "is", a UUID is the credential itself and not its id.
            _ if value.len() >= 32 && self.text[space..start].ends_with(" is ") => {
                self.is_named_in_sentence(line, name, value, Look::Mixed)
            }
            _ => self.is_named_in_sentence(line, name, value, cue.look),
        };
        if is_secret {
            self.hide_word(word);
        } else if let Some(word) =
            (self.after_clause(space + 1)).or_else(|| self.after_clause(start))
            && self.is_named_in_sentence(line, name, &self.text[word.range.clone()], cue.look)
        {
            self.hide_word(word);
        }
    }

    /// Reads a word that starts with a dash as what follows a cue, if it is too odd for a flag.
    pub(super) fn password_like_flag(&mut self, space: usize) {
        if let Some(cue) = cue_at_end(&self.text.as_bytes()[..space])
            && Look::of(bare_word(self.ahead(space + 1, SAMPLE_BYTES))) >= Look::Mixed
        {
            self.after_cue(space, &CUES[cue]);
        }
    }

    /// Whether a line of settings has just this name and this word.
    fn is_whole_line(&self, line: &str, name: &str, word: &Word) -> bool {
        let rest = self.ahead(word.range.end, 4);
        line.trim_start() == name && line_end(rest, 0) <= 1
    }

    /// The word that a clause leads up to, as in "password for the staging box is x", "key 1: x"
    /// and "password (temporary): x".
    fn after_clause(&self, start: usize) -> Option<Word> {
        const MAX_WORDS: usize = 8;
        let sample = self.ahead(start, SAMPLE_BYTES);
        let first = &sample[..leading(sample, |byte| byte > b' ')];
        let is_number = first.len() <= 3 && first.ends_with(':');
        if !(is_number || first.starts_with('(') || in_set!(first, "at for of on to")) {
            return None;
        }
        let mut at = start;
        for word in sample[..line_end(sample, 0)]
            .split_inclusive(' ')
            .take(MAX_WORDS)
        {
            at += word.len();
            if word.ends_with(": ") || ["is ", "= "].contains(&word) {
                return Some(self.word(self.after_fillers(at).0));
            } else if word.ends_with(". ") {
                break;
            }
        }
        None
    }

    /// Hides the password of `ana:x` or `ana / x`, which starts here or, if `has_user`, at the slash.
    fn login_in_sentence(&mut self, start: usize, has_user: bool) -> bool {
        let sample = self.ahead(start, SAMPLE_BYTES);
        let in_user = |byte| !has_user && (is_in_name(byte) || b".@".contains(&byte));
        let user_len = leading(sample, in_user);
        let signs: &[&str] = if has_user { &["/ "] } else { &[" / ", ":"] };
        let Some(sign) = signs
            .iter()
            .find(|sign| sample[user_len..].starts_with(**sign))
        else {
            return false;
        };
        let word = self.word(start + user_len + sign.len());
        let is_login = Role::Password.hides(Suspicion::Fair, &self.text[word.range.clone()])
            && !sample[user_len..].starts_with("://");
        if is_login {
            self.hide_word(word);
        }
        is_login
    }

    /// As in "the password is hunter2" and "use the API key 8f3…".
    fn is_named_in_sentence(&self, line: &str, name: &str, value: &str, least: Look) -> bool {
        let is_pair = value.trim_end_matches('=').contains(['=', '(', '[', '<']);
        let is_year = value.len() == 4 && (value.starts_with("19") || value.starts_with("20"));
        let is_digits = is_digit_code(value) && !is_year;
        if is_pair
            || !(Look::of(value) >= least || is_digits || (least == Look::Mixed && is_odd(value)))
            || (name == "secret" && is_slug(value))
        {
            return false;
        }
        let before = line[..line.len() - name.len()].trim_end();
        let two_words = &line[before.len() - trailing(before, is_in_name)..];
        let role = self.search.names.role_of_label(two_words);
        if is_digits || role == Some(Role::Pin) {
            return matches!(role, Some(Role::Password | Role::Pin))
                && Role::Pin.hides(Suspicion::Fair, value);
        }
        if ends_like(name, "code") && role.is_none_or(|role| role.suspicion() < Suspicion::Certain)
        {
            return false;
        }
        let is_bare_pass = name.eq_ignore_ascii_case("pass");
        let least = if is_bare_pass {
            Suspicion::Certain
        } else {
            Suspicion::Fair
        };
        role.is_some_and(|role| role.suspicion() >= least) && !value.starts_with("0x")
    }

    /// Where the value starts, and whether a cipher was named on the way, as in `secret 5 x`.
    #[rustfmt::skip]
    fn after_fillers(&self, mut start: usize) -> (usize, bool) {
        let mut has_cipher = false;
        // The columns of a table may be far apart.
        start += leading(self.ahead(start, SAMPLE_BYTES), |byte| byte == b' ');
        for _ in 0..MAX_FILLERS {
            let Some((word, _)) = self.ahead(start, 32).split_once(' ') else { break };
            let is_cipher = matches!(word.as_bytes(), [b'0'..=b'9'])
                || in_set!(word,
                    "128 256 aes ascii ascii-text cipher ciphertext des enc encrypted md5 sha sha512");
            if !is_cipher && !word.is_empty() && !in_set!(word,
                "- -> are been by changed generated has is is: ist lautet local now remote reset set to to: was – →") {
                break;
            }
            has_cipher |= is_cipher;
            start += word.len() + 1;
        }
        (start, has_cipher)
    }

    /// The start of the word here, without its quotes or the punctuation after it.
    pub(super) fn word(&self, start: usize) -> Word {
        let sample = self.ahead(start, SAMPLE_BYTES);
        match quoted(sample) {
            Some(inside) => Word {
                range: start + inside.start..start + inside.end,
                is_quoted: true,
            },
            None => Word {
                range: start..start + bare_word(sample).len(),
                is_quoted: false,
            },
        }
    }

    /// Hides a word to its end, which may lie beyond what was judged.
    pub(super) fn hide_word(&mut self, Word { range, is_quoted }: Word) {
        let rest = &self.text[range.start..];
        let length = match self.text[..range.start].strip_suffix(['"', '\'', '`']) {
            Some(before) if is_quoted => {
                quoted(&self.text[before.len()..]).map_or(0, |it| it.len())
            }
            _ if is_quoted => range.len(),
            _ => bare_word(rest).len(),
        };
        self.hide(range.start..range.start + length);
    }

    /// Reads PEM text from its first dash. One that was cut short ends with its base64.
    fn private_key(&mut self, start: usize) {
        const DASHES: &str = "-----";
        /// A shorter body is an example's dots.
        const MIN_BODY_BYTES: usize = 8;
        let opening = self.ahead(start + DASHES.len(), SAMPLE_BYTES);
        let Some((label, _)) = opening.split_once(DASHES) else {
            return;
        };
        if !(label.contains("PRIVATE") || label.contains("Static key")) {
            return;
        }
        let body = start + label.len() + 2 * DASHES.len();
        let rest = &self.text[body..];
        let next_dashes = memchr::memmem::find(rest.as_bytes(), DASHES.as_bytes());
        if let Some(closing) = next_dashes.filter(|at| rest[*at..].starts_with("-----END")) {
            let after = self.ahead(body + closing + DASHES.len(), SAMPLE_BYTES);
            let after = &after[..line_end(after, 0)];
            let closing_len = DASHES.len() + after.find(DASHES).map_or(0, |at| at + DASHES.len());
            if rest[..closing].contains(|char: char| char.is_ascii_alphanumeric()) {
                self.hide(start..body + closing + closing_len);
            }
            return;
        }
        let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
        let is_body = |word: &&str| {
            let word = word.trim();
            word.is_empty()
                || word.ends_with(':')
                || word.contains(',') && word.contains(char::is_numeric)
                || (word.len() >= MIN_BODY_BYTES
                    && leading(word, is_base64) >= MIN_BODY_BYTES
                    && Look::of(word) >= Look::Mixed)
        };
        let words = rest[..next_dashes.unwrap_or(rest.len())].split_inclusive(['\n', ' ']);
        let length: usize = words.take_while(is_body).map(str::len).sum();
        let length = rest[..length].trim_end().len();
        if length >= MIN_BODY_BYTES {
            self.hide(start..body + length);
        }
    }
}

/// Whether a word is the name of a thing in a cluster, as `default-token-x7k2p` is.
fn is_slug(word: &str) -> bool {
    let (start, _) = word.split_once('-').unwrap_or_default();
    start.len() > 1
        && start.bytes().all(|byte| byte.is_ascii_lowercase())
        && !word.contains(char::is_uppercase)
        && word.split('-').all(|part| part.len() <= 12)
}

fn bare_word(text: &str) -> &str {
    let length = leading(text, |byte| byte > b' ' && !b"\"'`\\<".contains(&byte));
    text[..length].trim_end_matches(['.', ',', ';', ':', ')', ']', '}'])
}

/// Whether a line is one of a device's or a database's settings, and no sentence that starts alike.
fn is_setting(line: &str, rest: &str) -> bool {
    // It may be the text of a string.
    let line = line.rsplit('"').next().unwrap_or_default().trim_start();
    // These are known after a log's own prefix too.
    let server = line.rfind("-server ").and_then(|at| line[..at].rfind(' '));
    let line = &line[server.map_or(0, |space| space + 1)..];
    let rest = &rest[..line_end(rest, 0)];
    let is_sql = rest.starts_with('\'');
    SETTINGS.iter().any(|start| starts_like(line, start))
        && (is_sql
            || (line.starts_with(char::is_lowercase) && !is_sentence(line) && !is_sentence(rest)))
}

fn is_basic_login(word: &str) -> bool {
    let padded = [word, &"==="[..word.len().wrapping_neg() % 4]].concat();
    let is_login = |login: Vec<u8>| login.contains(&b':') && login.iter().all(u8::is_ascii_graphic);
    word.len() >= 8 && STANDARD.decode(padded).is_ok_and(is_login) || Look::of(word) == Look::Random
}
