//! What a value looks like. Where a name leaves doubt, this decides.

mod harmless;

use porthole_conventions::credentials::Suspicion;
use porthole_conventions::in_set;
use porthole_conventions::words::split;

pub use self::harmless::{
    is_caption, is_everyday_sense, is_harmless, is_kind_of_ticket, is_message, is_name_of_secret,
    is_name_of_variable, is_public_key, is_reference, is_style, is_symbol,
};

/// A look is judged from this much of a value, so that a long one costs no more.
const SAMPLE_BYTES: usize = 200;
/// People's passwords are rarely shorter, and codes such as `v2` or `Q3` are.
const MIN_PASSWORD_BYTES: usize = 6;
/// No maker's key is shorter.
const MIN_RANDOM_BYTES: usize = 16;

/// How much a value is like a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    /// A date, a count, a sentence, an address or a path.
    Ordinary,
    /// Words or digits, which could be a poor password: `letmein`, `blue horse`, `PROJ-12`.
    Words,
    /// Letters mixed with digits or symbols, as people make passwords: `hunter2`.
    Mixed,
    /// Long and without a pattern, as machines make keys.
    Random,
}

impl Look {
    pub fn of(value: &str) -> Look {
        let value = value[..value.floor_char_boundary(SAMPLE_BYTES)].trim();
        if value.is_empty() || is_quantity(value) || is_date(value) || is_state(value) {
            Look::Ordinary
        } else if value.contains([' ', '\n']) {
            if is_sentence(value) || is_proper_name(value) {
                Look::Ordinary
            } else if value.contains('=') && value.split(['=', ' ']).any(is_random) {
                Look::Mixed
            } else {
                Look::Words
            }
        } else if is_ticket_key(value) {
            Look::Words
        } else if is_address(value) {
            Look::Ordinary
        } else if is_random(value) && !is_uuid(value) && !value.contains(',') {
            Look::Random
        } else if is_mixed(value) {
            Look::Mixed
        } else {
            Look::Words
        }
    }
}

/// Whether a value is a secret, under a name that is this suspect.
pub fn is_secret(suspicion: Suspicion, value: &str) -> bool {
    match suspicion {
        Suspicion::None => false,
        Suspicion::Slight => {
            value.len() >= MIN_RANDOM_BYTES && is_made_up(value) && !is_in_namespace(value)
        }
        Suspicion::Fair => Look::of(value) >= Look::Mixed,
        Suspicion::Strong => {
            Look::of(value) >= Look::Words || is_pin(value) || is_passphrase(value)
        }
        Suspicion::Certain => true,
    }
}

/// Whether a value is random, or has the symbols of a password, which no id has.
fn is_made_up(value: &str) -> bool {
    let look = Look::of(value);
    look == Look::Random || (look == Look::Mixed && value.contains(['!', '*', '^']))
}

/// Whether a word leads a key that finds a record, as in `session:8f3…` and `uploads/8f3…`.
fn is_in_namespace(key: &str) -> bool {
    let rest = key.trim_start_matches(|char: char| char.is_ascii_lowercase());
    key.len() - rest.len() >= 4 && rest.starts_with([':', '/', '#']) && !key.ends_with('=')
}

/// Whether a text is a key by its form alone: 180 bits or more in base64, or in letters of both
/// cases. Hashes and ids are mostly hexadecimal, or shorter.
pub fn is_key_material(text: &str) -> bool {
    const MIN_BYTES: usize = 30;
    let text = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    text.len() >= MIN_BYTES
        && text.as_bytes().iter().all(is_base64)
        && text.contains(char::is_lowercase)
        && text.bytes().filter(u8::is_ascii_uppercase).count() * 6 > text.len()
        && is_secret(Suspicion::Slight, text)
}

/// Four to eight digits.
pub fn is_digit_code(text: &str) -> bool {
    (4..=8).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Such digits that are no round number, as `3600` and `4096` are.
pub fn is_pin(text: &str) -> bool {
    let is_round =
        |number: u32| number > 0 && (number.is_multiple_of(100) || number.is_power_of_two());
    is_digit_code(text) && !text.parse().is_ok_and(is_round)
}

/// A few small words with no punctuation, as in "my dog is cute".
pub fn is_passphrase(text: &str) -> bool {
    text.len() <= SAMPLE_BYTES
        && text
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b' ')
        && text.split(' ').count() >= 3
        && !is_message(text)
}

/// Whether a word is one that no sentence would have.
pub fn is_odd(word: &str) -> bool {
    let has_inner_capital = word
        .as_bytes()
        .windows(2)
        .any(|pair| !pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase());
    let is_jumbled =
        word.len() >= MIN_PASSWORD_BYTES && has_inner_capital && word.contains(char::is_lowercase);
    Look::of(word) >= Look::Mixed || is_jumbled
}

/// Whether a text is a small number or an amount, perhaps with its unit: `12`, `120.00`, `90d`.
pub fn is_quantity(text: &str) -> bool {
    const MAX_DIGITS: usize = 4;
    let number = text.trim_end_matches(|char: char| char.is_ascii_alphabetic() || char == '%');
    let unit = &text[number.len()..];
    let number = number.trim_end().trim_start_matches(['-', '$', '€', '£']);
    let is_number = number.starts_with(|char: char| char.is_ascii_digit())
        && number
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','));
    let is_short = number.len() <= MAX_DIGITS || number.contains(['.', ',']);
    let is_unit = unit.len() <= 1 || text.contains(' ') || ["ms", "min"].contains(&unit);
    is_number && is_unit && (is_short || number.ends_with("000"))
}

/// `2026-03-01…`, `01/03/2026`, or the seconds or milliseconds since 1970.
pub fn is_date(text: &str) -> bool {
    let starts_like = |pattern: &[u8]| {
        let fits = |(byte, wanted): (u8, &u8)| match wanted {
            b'0' => byte.is_ascii_digit(),
            _ => b"-/.".contains(&byte),
        };
        text.len() >= pattern.len() && text.bytes().zip(pattern).all(fits)
    };
    let is_instant = matches!(text.len(), 10 | 13)
        && text.starts_with('1')
        && text.bytes().all(|byte| byte.is_ascii_digit());
    starts_like(b"0000-00-00") || starts_like(b"00-00-0000") || is_instant
}

/// Whether a word says how a credential stands, or what may be done with it, and is not one.
#[rustfmt::skip]
pub fn is_state(word: &str) -> bool {
    in_set!(word,
        "absent accepted active allowed always approved authorized available changed configured create created
         declined degraded delete denied disabled empty enabled enrolled error expired fail failed false get granted
         healthy hidden inactive incorrect inherit invalid issued list locked masked missing n n/a never nil no none
         null off ok on on_create operational optional passed pending present read redacted refreshed rejected
         required revoked rotated set skipped success suspended true unavailable unchanged undefined unknown unset
         updated valid verified write y yes")
}

/// Whether a text has several words, and among its first ones a word that only sentences have.
pub fn is_sentence(text: &str) -> bool {
    const WORDS_READ: usize = 8;
    let text = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let mut words = text.split_ascii_whitespace().take(WORDS_READ);
    let is_telling = |word: &str| {
        let word = word.trim_matches(['.', ',', ':', ';', '!', '?', '(', ')']);
        is_function_word(word) || is_state(word)
    };
    text.trim().contains(' ') && words.any(is_telling)
}

#[rustfmt::skip]
pub fn is_function_word(word: &str) -> bool {
    in_set!(word,
        "a after an and are as ask at be been but by can can't cannot could did does doesn't every for from has have
         how if in is it must needs not of or our please see should that the then this to too use via was we were
         what when why will with you your")
}

/// `Ana Ruiz`, or `Animal fries`.
fn is_proper_name(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && text
            .chars()
            .all(|char| char.is_alphabetic() || " .,'-".contains(char))
}

/// `PROJ-12`.
pub fn is_ticket_key(text: &str) -> bool {
    const MAX_PROJECT_BYTES: usize = 10;
    const MAX_DIGITS: usize = 6;
    text.split_once('-').is_some_and(|(project, number)| {
        (1..=MAX_PROJECT_BYTES).contains(&project.len())
            && project.starts_with(|char: char| char.is_ascii_uppercase())
            && project
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
            && (1..=MAX_DIGITS).contains(&number.len())
            && number.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// A URL, a path, a file's name or an email address. Secrets inside one have their own rules.
fn is_address(text: &str) -> bool {
    let has_suffix = text.rsplit_once('.').is_some_and(|(_, suffix)| {
        (2..=7).contains(&suffix.len()) && suffix.bytes().all(|byte| byte.is_ascii_lowercase())
    });
    let changes = || {
        text.as_bytes()
            .windows(2)
            .filter(|pair| is_change(pair))
            .count()
    };
    let is_jumbled = || text.contains(char::is_uppercase) && changes() >= 3;
    let is_tame = |byte: u8| byte.is_ascii_alphanumeric() || b"@/._-+".contains(&byte);
    has_scheme(text)
        || text.starts_with("arn:")
        || is_path(text)
        || (has_suffix
            && text.bytes().all(is_tame)
            && (text.contains(['@', '/']) || !(is_random(text) || is_jumbled())))
}

/// Whether a text has `://`. For so short a text, `contains` takes longer to prepare than to search.
pub fn has_scheme(text: &str) -> bool {
    text.as_bytes().windows(3).any(|it| matches!(it, b"://"))
}

/// Whether a text is a path from a root that is a word. Base64 can start with a slash too.
pub fn is_path(text: &str) -> bool {
    let is_word = |root: &str| root.len() >= 3 && root.bytes().all(|it| it.is_ascii_lowercase());
    match text.strip_prefix('/') {
        Some(rest) => {
            (rest.split_once('/')).is_some_and(|(root, _)| root == "Users" || is_word(root))
        }
        None => ["./", "../", "~/"].iter().any(|it| text.starts_with(it)),
    }
}

fn is_uuid(text: &str) -> bool {
    let fits = |(at, byte): (usize, u8)| match at {
        8 | 13 | 18 | 23 => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    text.len() == 36 && text.bytes().enumerate().all(fits)
}

/// Random text keeps changing between digits, small letters and capitals, and words seldom do.
pub fn is_random(text: &str) -> bool {
    /// Hexadecimal and base64 change at nearly every second byte, and `getUserById` at every fourth.
    const MOST_BYTES_PER_CHANGE: usize = 5;
    let sample = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
    let changes = sample.windows(2).filter(|pair| is_change(pair)).count();
    // Capitals and digits alone change less often, and so may hexadecimal digits.
    let is_code = sample
        .iter()
        .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        || sample.iter().all(u8::is_ascii_hexdigit);
    let changes_often = changes * (1 + usize::from(is_code)) * MOST_BYTES_PER_CHANGE
        >= sample.len()
        && (sample.iter().any(u8::is_ascii_digit) || changes * 4 > sample.len());
    sample.len() >= MIN_RANDOM_BYTES
        && (changes_often
            || is_jumble_of_letters(sample)
            || (sample.iter().all(is_base64) && is_evenly_cased(sample)))
}

fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=".contains(byte)
}

fn is_change(pair: &[u8]) -> bool {
    matches!(
        pair,
        [b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z']
            | [b'a'..=b'z', b'0'..=b'9' | b'A'..=b'Z']
            | [b'A'..=b'Z', b'0'..=b'9']
    )
}

fn is_sign_of_password(byte: &u8) -> bool {
    matches!(
        byte,
        b'!' | b'#'..=b'&' | b'*' | b'+' | b'=' | b'?' | b'@' | b'^' | b'~'
    )
}

fn is_mixed(text: &str) -> bool {
    let bytes = text.trim_end_matches(['!', '?']).as_bytes();
    let has_symbol = bytes.iter().any(is_sign_of_password);
    let has_digit = bytes.iter().any(u8::is_ascii_digit);
    let changes = bytes.windows(2).filter(|pair| is_change(pair)).count();
    let is_jumbled = has_symbol
        || (has_digit && changes > 0)
        || changes * 4 > bytes.len()
        || is_evenly_cased(bytes)
        || (changes > 0 && has_unspeakable_word(text))
        || is_jumble_of_letters(bytes);
    // In `Summer-2024`, nothing but a dash touches the digits.
    let is_dressed_up = has_digit
        && bytes.iter().any(u8::is_ascii_uppercase)
        && bytes.iter().any(u8::is_ascii_lowercase);
    text.len() >= MIN_PASSWORD_BYTES
        && bytes.iter().any(u8::is_ascii_alphabetic)
        && (is_jumbled || is_dressed_up)
        && !is_technical_term(text)
}

/// Random letters are capitals half of the time, and those of `getUserById` much less often.
fn is_evenly_cased(letters: &[u8]) -> bool {
    let capitals = letters
        .iter()
        .filter(|byte| byte.is_ascii_uppercase())
        .count();
    let changes = letters.windows(2).filter(|pair| is_change(pair)).count();
    changes >= 2 && capitals * 3 > letters.len()
}

/// Whether two words of a text have small letters and no vowel, as in `KbkQzx`.
fn has_unspeakable_word(text: &str) -> bool {
    let is_unspeakable = |word: &&str| {
        word.contains(char::is_lowercase)
            && !word.contains(['a', 'e', 'i', 'o', 'u', 'y', 'A', 'E', 'I', 'O', 'U'])
    };
    split(text).filter(is_unspeakable).count() >= 2
}

/// Whether small letters were drawn at random, as in `qzkxjwptvb`. Words seldom have one of the rarest
/// letters together with more of them, or with a long run of consonants.
fn is_jumble_of_letters(letters: &[u8]) -> bool {
    const MIN_LETTERS: usize = 8;
    const LONG_RUN: usize = 5;
    if letters.len() < MIN_LETTERS || !letters.iter().all(u8::is_ascii_lowercase) {
        return false;
    }
    let rare = letters.iter().filter(|it| b"jqxz".contains(it)).count();
    let consonants = letters.split(|it| b"aeiou".contains(it));
    let long_runs = consonants.filter(|run| run.len() >= LONG_RUN).count();
    rare >= 4 || long_runs >= 3 || (rare > 0 && long_runs > 0)
}

/// Names of algorithms and standards mix letters with digits too.
#[rustfmt::skip]
fn is_technical_term(text: &str) -> bool {
    let first_part = text.split(['-', '_', '/', '.']).next().unwrap_or_default();
    in_set!(first_part,
        "2fa aes128 aes256 argon2 argon2id auth0 base32 base64 base64url ed25519 erc20 erc721 fido2 md5 oauth2
         office365 pbkdf2 pkcs12 rsa2048 rsa4096 sha1 sha256 sha512 v1 v2 v3 wpa2 wpa3 x25519 x509")
}
