//! Secrets that are known by their own shape, under any name: makers' keys, web tokens, hashes of
//! passwords and the addresses of webhooks.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use porthole_conventions::openings::Openings;

use super::super::look::is_random;
use super::super::names::Role;
use super::anchors::read_run;
use super::rules::{Alphabet, PATTERNED, PREFIXED, Patterned, Shape};
use super::{Reader, Setting, leading, trailing};

/// A shape is judged from this much text. What passes is then read to its end.
const SAMPLE_BYTES: usize = 192;
/// A key that starts this near the end of a sample has not been judged with it.
const LONGEST_PREFIX_BYTES: usize = 48;
/// The shortest of the secrets that have a pattern and no prefix.
const MIN_PATTERNED_BYTES: usize = 35;

/// The path of a webhook is no shorter.
const MIN_PATH_BYTES: usize = 6;

static OPENINGS: Openings = {
    let (mut openings, mut rule) = (Openings::NONE, 0);
    while rule < PREFIXED.len() {
        openings = openings.with(rule, PREFIXED[rule].prefix);
        rule += 1;
    }
    openings
};

impl Reader<'_> {
    /// Tries the start of each word in the run that starts here.
    pub(super) fn keys_in_run(&mut self, start: usize) {
        let bytes = self.text.as_bytes();
        let (mut last_word, mut longest_word) = (start, 0);
        let run = read_run(bytes, start, |at| {
            (last_word, longest_word) = (at, longest_word.max(at - last_word));
            let candidates = bytes[at..]
                .first_chunk()
                .map_or(0, |it| OPENINGS.starting(*it));
            if candidates != 0
                && at >= self.cleared
                && let Some(secret) = self.prefixed(at, candidates)
            {
                self.cleared = secret.end;
                self.secrets.push(secret);
            }
        });
        // This rules out UUIDs and most URLs.
        let may_be_patterned = run.has_capitals || longest_word > 32 || run.end - last_word > 32;
        if may_be_patterned && run.end - start >= MIN_PATTERNED_BYTES {
            self.patterned(start..run.end);
        }
    }

    #[inline(never)]
    fn prefixed(&mut self, at: usize, mut candidates: u64) -> Option<Range<usize>> {
        let rest = &self.text[at..];
        while candidates != 0 {
            let first = candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;
            for rule in PREFIXED[first..].iter().step_by(Openings::BITS) {
                if rest.starts_with(rule.prefix)
                    && let Some(secret) = self.shaped(at, at + rule.prefix.len(), &rule.shape)
                {
                    return Some(secret);
                }
            }
        }
        None
    }

    /// The secret whose prefix lies between `start` and `body`, if the rest has its shape.
    fn shaped(&mut self, start: usize, body: usize, shape: &Shape) -> Option<Range<usize>> {
        let rest = &self.text[body..];
        let to_end = |alphabet: Alphabet| {
            let word = alphabet.word(rest);
            start..body + word.trim_end_matches(['.', ',', ':']).len()
        };
        match *shape {
            Shape::Key(alphabet, least) => {
                let word = alphabet.word(self.ahead(body, SAMPLE_BYTES));
                let goes_on = self.text[body + word.len()..]
                    .starts_with(|char: char| char.is_ascii_alphanumeric());
                // In a long stretch of base64, any short prefix comes after a slash in the end.
                let is_in_base64 =
                    self.behind(start, 1).ends_with(['+', '/']) && self.is_deep_in_base64(start);
                let fits = word.len() >= least && (!goes_on || word.len() == SAMPLE_BYTES);
                if fits && reads_as_words(word) {
                    self.cleared = body + word.len().saturating_sub(LONGEST_PREFIX_BYTES);
                    return None;
                }
                (fits && !is_in_base64).then(|| to_end(alphabet))
            }
            Shape::WebToken => (start >= self.no_token_before && self.is_web_token(start))
                .then(|| to_end(Alphabet::Dotted)),
            Shape::EncodedPem => {
                let opening = STANDARD.decode(self.text.get(start..start + 48)?).ok()?;
                memchr::memmem::find(&opening, b"PRIVATE").map(|_| to_end(Alphabet::Base64))
            }
            Shape::Address(shown) => self
                .address(body, shown)
                .filter(|it| it.len() >= MIN_PATH_BYTES),
            Shape::Entrance => self
                .address(body, 0)
                .filter(|path| self.is_entrance(start, path)),
        }
    }

    fn is_deep_in_base64(&self, at: usize) -> bool {
        const STRETCH: usize = 40;
        let behind = self.behind(at, STRETCH);
        let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
        trailing(behind, is_base64) == STRETCH && is_random(behind)
    }

    /// A header, then a dot and more. A cursor in base64 starts alike, and has no dots.
    fn is_web_token(&mut self, start: usize) -> bool {
        /// A header that holds certificates is long, but rarely this long.
        const MAX_HEADER_BYTES: usize = 4096;
        const MIN_BYTES: usize = 30;
        let token = Alphabet::Dotted.word(self.ahead(start, MAX_HEADER_BYTES));
        let dots = token.trim_end_matches('.').matches('.').count();
        let fits = token.len() >= MIN_BYTES && (dots >= 2 || token.contains(".eyJ"));
        let is_secret = fits && !self.is_paging_value(start);
        if !is_secret {
            self.no_token_before = start + token.len();
        }
        is_secret
    }

    /// Whether a value is a whole paging token, or one in a link.
    fn is_paging_value(&self, start: usize) -> bool {
        let Some(before) = self.behind(start, 32).strip_suffix('=') else {
            return start == 0 && self.search.setting == Setting::Paging;
        };
        let name = &before[before.len() - trailing(before, super::pairs::is_in_name)..];
        self.search.names.role(name) == Role::Paging
    }

    /// The path of a webhook, after the steps that may show.
    fn address(&self, body: usize, shown: usize) -> Option<Range<usize>> {
        let is_in_path = |byte: u8| byte.is_ascii_alphanumeric() || b"/-_.:@%".contains(&byte);
        let sample = self.ahead(body, SAMPLE_BYTES);
        let path = sample[..leading(sample, is_in_path)].trim_end_matches(['.', ':']);
        let secret = path.splitn(shown + 1, '/').nth(shown)?;
        Some(body + path.len() - secret.len()..body + path.len())
    }

    /// Whether a path after the step at `start` ends in one long random step. A webhook's starts
    /// right after its host, and an API's own record of one does not.
    fn is_entrance(&self, start: usize, path: &Range<usize>) -> bool {
        const MIN_STEP_BYTES: usize = 17;
        let lead = self.behind(start, 9);
        let follows_host = lead.strip_suffix('/').is_some_and(|it| !it.contains('/'));
        let last = self.text[path.clone()]
            .trim_end_matches('/')
            .rsplit('/')
            .next()
            .unwrap_or_default();
        let is_hook = self.text[start..].starts_with("hooks/");
        let fits = if is_hook {
            follows_host
                && path.len() >= 24
                && last.bytes().all(|byte| byte.is_ascii_alphanumeric())
        } else if self.text[start..].starts_with("webhooks/") {
            // The id comes first, and then a token that is longer than any id.
            last.len() < path.len() && last.len() > 40 && is_random(last)
        } else {
            lead.ends_with(['/', '-', '_']) && is_random(last)
        };
        fits && last.len() >= MIN_STEP_BYTES && !reads_as_words(last)
    }

    fn patterned(&mut self, run: Range<usize>) {
        let mut at = run.start;
        while at + MIN_PATTERNED_BYTES <= run.end {
            let rest = &self.text[at..run.end];
            let length = leading(rest, |byte| byte != b'=' && Alphabet::Dotted.has(byte));
            let word = rest[..length].trim_end_matches('.');
            if (MIN_PATTERNED_BYTES..SAMPLE_BYTES).contains(&word.len())
                && (PATTERNED.iter().any(|rule| rule.fits(word)) || self.is_telegram_key(at, word))
                && is_random(word)
            {
                self.secrets.push(at..at + word.len());
            }
            at += length + 1;
        }
    }

    /// A bot's number, a colon, and its key.
    fn is_telegram_key(&self, at: usize, word: &str) -> bool {
        let number = self.behind(at, 9).strip_suffix(':');
        word.len() < 40
            && word.starts_with("AA")
            && number.is_some_and(|number| leading(number, |byte| byte.is_ascii_digit()) == 8)
    }
}

impl Patterned {
    fn fits(&self, word: &str) -> bool {
        const SLACK_BYTES: usize = 12;
        let mut literals = self.pattern.split('*');
        let Some(mut rest) = word.strip_prefix(literals.next().unwrap_or_default()) else {
            return false;
        };
        for (literal, &least) in literals.zip(self.least) {
            let split = match literal {
                "" => Some((rest, "")),
                _ => rest.split_once(literal),
            };
            match split {
                Some((part, after)) if (least..=least + SLACK_BYTES).contains(&part.len()) => {
                    rest = after
                }
                _ => return false,
            }
        }
        true
    }
}

impl Alphabet {
    fn has(self, byte: u8) -> bool {
        let symbols: &[u8] = match self {
            Alphabet::Hex => return byte.is_ascii_hexdigit(),
            Alphabet::Capitals => return byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Alphabet::Base62 => b"",
            Alphabet::UrlSafe => b"-_",
            Alphabet::Dotted => b"-_.=~",
            Alphabet::Base64 => b"-_+/=",
            Alphabet::Crypt => b"-_+/=.$,:",
        };
        byte.is_ascii_alphanumeric() || symbols.contains(&byte)
    }

    /// The start of a text that is in this alphabet.
    fn word(self, text: &str) -> &str {
        &text[..leading(text, |byte| self.has(byte))]
    }
}

/// Whether what follows a prefix is a name, as in `sk-learn-for-beginners-2024`.
fn reads_as_words(body: &str) -> bool {
    /// Few words are this long.
    const LONG_BYTES: usize = 16;
    let mut parts = body.split(|char: char| !char.is_ascii_alphanumeric());
    let capitals = body.bytes().filter(u8::is_ascii_uppercase).count();
    let is_jumbled = capitals * 5 > body.len() && body.contains(char::is_lowercase);
    !is_random(body) && !is_jumbled && parts.all(|part| part.len() < LONG_BYTES)
}
