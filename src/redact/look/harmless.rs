//! Values that are no secrets, though they stand under the name of one.

use porthole_conventions::credentials::names_credential;
use porthole_conventions::in_set;

use super::super::content::scheme_len;
use super::super::names::is_title_word;
use super::{
    MIN_RANDOM_BYTES, SAMPLE_BYTES, has_scheme, is_mixed, is_path, is_quantity, is_random,
    is_sentence, is_state,
};

/// Whether a value is no secret even under the name of one: `""`, `true`, `1.7.1`, `<pad>`, a
/// public key, a reference, a form's complaint, or a connection string with no login in it.
pub fn is_harmless(text: &str) -> bool {
    let is_version = || {
        let number = text.trim_start_matches(['^', '~']);
        number.len() <= 8 && number.split('.').count() == 3 && is_quantity(number)
    };
    let is_tag = || {
        let inside = text
            .strip_prefix('<')
            .and_then(|rest| rest.strip_suffix('>'));
        inside.is_some_and(|it| {
            it.bytes()
                .all(|byte| byte.is_ascii_lowercase() || b"/|_- ".contains(&byte))
        })
    };
    text.is_empty()
        || is_state(text)
        || is_mode(text)
        || is_prompt(text)
        || is_version()
        || is_location(text)
        || is_abbreviated(text)
        || is_tag()
        || is_public_key(text)
        || is_reference(text)
        || is_message(text)
        || is_open_connection(text)
}

/// Whether a value says what type or kind a credential is, or how long: `varchar(64)`, `sms`, `16 bytes`.
#[rustfmt::skip]
fn is_mode(text: &str) -> bool {
    let (word, rest) = text.split_once(['(', ' ']).unwrap_or((text, ""));
    let is_size = rest.is_empty() || rest.strip_suffix(')').is_some_and(is_quantity);
    (is_size && in_set!(word,
        "ascending basic bearer bool boolean bytea char descending email es256 hs256 include integer jwt keyword medium nvarchar oauth
         oauth2 omit rs256 same-origin sms str string strong text totp uuid varchar weak"))
        || (is_quantity(word) && in_set!(rest, "bits bytes characters days hours minutes"))
        || (in_set!(word, "no not") && (is_state(rest) || in_set!(rest,
            "applicable available found found. provided")))
}

/// A button or a prompt, such as "Change password".
fn is_prompt(text: &str) -> bool {
    let (first, last) = text.split_once(' ').unwrap_or_default();
    first.starts_with(char::is_uppercase)
        && (is_title_word(first)
            || in_set!(first, "confirm current enter new old repeat retype your"))
        && is_caption(text)
        && names_credential(last)
}

/// Whether a value says where a secret is kept: in a file, at a plain address or in a store.
fn is_location(text: &str) -> bool {
    const STORES: &str = "env: file: projects/ ref+ secret/ secretsmanager: ssm: vault:";
    let is_route =
        text.rfind('/') > Some(0) && text.starts_with('/') && !text.contains(char::is_uppercase);
    let is_place = is_path(text)
        || is_route
        || has_scheme(text)
        || STORES.split(' ').any(|start| text.starts_with(start));
    let is_word = |run: &str| run.len() < MIN_RANDOM_BYTES && !is_mixed(run);
    let is_plain = || {
        !text.contains(['@', '=', '?', ' ', '!', '*', '+'])
            && !is_random(text)
            && text.split(['/', '.', ':', '-', '_', '#']).all(is_word)
    };
    text.len() <= SAMPLE_BYTES
        && ((is_place && is_plain())
            || is_bare_host(text)
            || text.starts_with("arn:aws")
            || text.starts_with("@Microsoft.KeyVault(")
            || text
                .split_once(' ')
                .is_some_and(|(tag, _)| in_set!(tag, "!getatt !ref !secret")))
}

/// A URL with neither a login nor a path, such as `mongodb+srv://cluster0.example.com`.
fn is_bare_host(text: &str) -> bool {
    let is_in_host = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-');
    (text.split_once("://"))
        .is_some_and(|(_, host)| host.contains('.') && host.bytes().all(is_in_host))
}

/// Whether the API has left only the ends of a secret, as in `sk_live_****4242`.
fn is_abbreviated(text: &str) -> bool {
    const MAX_START_BYTES: usize = 12;
    const MAX_END_BYTES: usize = 4;
    let leaves_ends = |gap: &str| {
        text.split_once(gap).is_some_and(|(start, rest)| {
            let end = rest.trim_start_matches(|char| gap.contains(char));
            // People put dots in passwords too.
            let is_gap = gap != "..." || start.contains(['_', '-']);
            is_gap && start.len() <= MAX_START_BYTES && end.len() <= MAX_END_BYTES
        })
    };
    text.len() <= SAMPLE_BYTES && ["****", "•••", "…", "..."].into_iter().any(leaves_ends)
}

/// As in "must be at least 12 characters". Other sentences may be passphrases.
#[rustfmt::skip]
pub fn is_message(text: &str) -> bool {
    let is_of_forms = |word: &str| in_set!(word.trim_matches(['.', ',', '?', '!']),
        "ago already blank cannot changed characters common confirm contain digits empty enter entirely expired field
         forgot incorrect invalid least match missing must numeric provided rejected required reset short should
         similar updated valid");
    text.len() <= SAMPLE_BYTES && is_sentence(text) && text.split(' ').any(is_of_forms)
        && text.split(' ').all(|word| !is_mixed(word))
}

#[rustfmt::skip]
fn is_open_connection(text: &str) -> bool {
    let is_open = |part: &str| part.split_once('=').is_some_and(|(name, value)| {
        let first_word = name.trim().split([' ', '_']).next().unwrap_or_default();
        !value.contains(['@', '=']) && in_set!(first_word,
            "data database driver encrypt host initial integrated port provider server trusted")
    });
    text.len() <= SAMPLE_BYTES && text.contains(';') && text.split_terminator(';').all(is_open)
}

/// Whether a text is a public key or a certificate, which `ssh_key` and the like often hold.
pub fn is_public_key(text: &str) -> bool {
    const STARTS: [&str; 7] = [
        "ssh-rsa AAAA",
        "ssh-ed25519 AAAA",
        "ecdsa-sha2-nistp",
        "-----BEGIN CERTIFICATE",
        "-----BEGIN PUBLIC KEY",
        "-----BEGIN RSA PUBLIC KEY",
        "-----BEGIN PGP PUBLIC KEY",
    ];
    STARTS.iter().any(|start| text.starts_with(start))
}

/// Whether a whole text refers to a secret that is kept elsewhere, as `${DB_PASSWORD}` and
/// `{{ vault_password }}` do, or is one that the API has blanked out. `${A:-b}` has a default.
pub fn is_reference(text: &str) -> bool {
    const BRACKETS: [(&str, &str); 5] = [
        ("${", "}"),
        ("{{", "}}"),
        ("$(", ")"),
        ("#{", "}"),
        ("<%=", "%>"),
    ];
    // Only the name of a store, or a demand, may stand with a colon.
    let has_no_default = (text.starts_with('$') && text.contains(":?"))
        || ["${env:", "${ssm:", "${vault:", "{{resolve:"]
            .iter()
            .any(|it| text.starts_with(it));
    let is_in_name = |byte: u8| {
        byte.is_ascii_alphanumeric()
            || b" _.-/|{}".contains(&byte)
            || (has_no_default && b":?".contains(&byte))
    };
    let is_enclosed = |(open, close): &(&str, &str)| {
        let inside = text
            .strip_prefix(open)
            .and_then(|rest| rest.strip_suffix(close));
        inside.is_some_and(|inside| inside.bytes().all(is_in_name))
    };
    let is_blanked = text.len() >= 3 && text.chars().all(|char| "*•".contains(char));
    text.len() <= SAMPLE_BYTES && (is_blanked || BRACKETS.iter().any(is_enclosed))
}

/// What a `token` or `credentials` are to those who do not sign in with them: a coin's symbol or
/// address, a parser's `}`, the letters after a name, or a phrase such as "Board certified".
pub fn is_everyday_sense(text: &str) -> bool {
    let is_contract = text.len() == 42 && text.starts_with("0x");
    let is_phrase = text.starts_with(char::is_uppercase)
        && text.contains(' ')
        && is_caption(text)
        && scheme_len(text) == 0;
    let is_operator = text.len() <= 3 && text.bytes().all(|byte| byte.is_ascii_punctuation());
    is_contract || is_phrase || is_operator || text.split(", ").all(is_symbol)
}

/// What a `pass` is at a gate: "Season adult", "Monthly Zone 1-3". Other phrases may be passwords.
#[rustfmt::skip]
pub fn is_kind_of_ticket(text: &str) -> bool {
    let is_of_tickets = |word| in_set!(word,
        "access admission adult annual child conference daily day family guest member monthly parking pass season
         senior staff student unlimited vip visitor week weekend weekly youth zone");
    is_everyday_sense(text) && text.split([' ', '-']).any(is_of_tickets)
}

/// A few letters, mostly capitals: `USDC`, `Ph.D.`.
pub fn is_symbol(text: &str) -> bool {
    (2..=5).contains(&text.len())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || b"-.".contains(&byte))
        && text.bytes().filter(u8::is_ascii_lowercase).count() <= text.len() / 3
}

/// `DATABASE_URL`, as a list of secrets has where it only names them.
pub fn is_name_of_variable(text: &str) -> bool {
    text.contains('_')
        && text
            .split('_')
            .all(|word| word.bytes().all(|byte| byte.is_ascii_uppercase()) || word.len() <= 2)
}

/// `db_password`, as the list of a service's secrets has.
pub fn is_name_of_secret(text: &str) -> bool {
    let (owner, _) = text.split_once('_').unwrap_or_default();
    in_set!(owner, "api app db jwt mysql postgres redis smtp")
        && !text.ends_with("pass")
        && text
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        && names_credential(text)
}

/// Whether a text reads as a screen would show it: "New password", "Passwort", "is too common".
pub fn is_caption(text: &str) -> bool {
    let is_capitalised =
        text.starts_with(|char: char| char.is_alphabetic() && !char.is_lowercase());
    let is_wording = !text.is_ascii()
        || (text.contains(char::is_lowercase) && (text.contains(' ') || names_credential(text)));
    text.len() <= SAMPLE_BYTES
        && ((is_capitalised && is_wording) || is_sentence(text))
        && !text
            .split(' ')
            .any(|word| is_mixed(word) || is_disguised(word) || word.contains('_'))
}

/// Whether a sign or a digit stands for a letter, as in `P@ss` and `w0rd`.
fn is_disguised(word: &str) -> bool {
    let mut triples = word.as_bytes().windows(3);
    triples.any(|it| {
        matches!(
            it,
            [
                b'A'..=b'Z' | b'a'..=b'z',
                b'0'..=b'9' | b'@' | b'$',
                b'a'..=b'z',
            ]
        )
    })
}

/// A colour or a length, as the tokens of a design have: `#0a84ff`, `16px`.
pub fn is_style(text: &str) -> bool {
    let is_colour = |digits: &str| {
        matches!(digits.len(), 3 | 6 | 8) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    text.strip_prefix('#').is_some_and(is_colour)
        || text.starts_with("rgba(")
        || ["px", "rem", "em"]
            .iter()
            .any(|unit| text.strip_suffix(unit).is_some_and(is_quantity))
}
