//! What may stand where a secret would, and is none: a placeholder, a type or an expression.

use porthole_conventions::credentials::{may_name_credential, names_credential};
use porthole_conventions::in_set;

use super::super::look::{self, Look};
use super::extents::first_word;
use super::{leading, starts_like};

/// Whether a value only stands for a secret: `${DB_PASSWORD}`, `<token>`, `****` or `[redacted]`.
pub fn is_placeholder(value: &str) -> bool {
    let value = value.trim_end_matches([',', ';']);
    let is_name = |name: &str| {
        !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphabetic() || b"_-. ".contains(&byte))
    };
    let is_variable = |name: &str| {
        is_name(name)
            && (name.contains('_')
                || is_usual_variable(name)
                || (!name.contains(char::is_lowercase) && may_name_credential(name)))
    };
    let between = |open: &str, close: &str| value.strip_prefix(open)?.strip_suffix(close);
    let is_blanked = value.len() >= 3 && value.chars().all(|char| "*•.…#xX".contains(char));
    value.is_empty()
        || is_blanked
        || look::is_reference(value)
        || ["-", "?", "%s", "{}", "[]", "$1", "$2", "$3", "~"].contains(&value)
        || [
            "[redacted]",
            "[filtered]",
            "[masked]",
            "[hidden]",
            "(sensitive",
            "(known",
            "your_",
            "your-",
        ]
        .iter()
        .any(|start| starts_like(value, start))
        || value.strip_prefix('$').is_some_and(is_variable)
        || between("%(", ")s").is_some_and(is_name)
        || between("%", "%").is_some_and(is_variable)
        || between("**", "**").is_some_and(look::is_state)
        || between("<", ">").is_some_and(|inside| inside.contains(' '))
        || between("[", "]").is_some_and(is_usual_variable)
        || between("<", ">")
            .or(between("{", "}"))
            .or(between("(", ")"))
            .is_some_and(is_name)
}

#[rustfmt::skip]
fn is_usual_variable(name: &str) -> bool {
    in_set!(name, "apikey key pass password secret token")
}

/// As in `token: str`, which declares one.
#[rustfmt::skip]
pub fn is_type(value: &str) -> bool {
    let name = value.split([' ', ',', ';', ')', '[', '<']).next().unwrap_or_default();
    matches!(name,
        "&str" | "Option" | "Optional" | "SecretStr" | "String" | "String!" | "any" | "bool" | "boolean" | "bytes" | "int" | "number"
        | "str" | "string")
}

/// As in `credentials: Credentials;` and `token: Token | None`.
pub fn is_declared_type(value: &str) -> bool {
    let (name, rest) = value.split_at(leading(value, |byte| byte.is_ascii_alphabetic()));
    let ends_declaration = [";\n", " |", ") ", "):"]
        .iter()
        .any(|it| rest.starts_with(it))
        || rest == ";";
    ends_declaration
        && name.starts_with(char::is_uppercase)
        && !name.ends_with("assword")
        && names_credential(name)
}

/// Whether a value is an expression of a program, given the line before its sign.
pub fn is_code(lead: &str, value: &str) -> bool {
    let value = value
        .strip_prefix("await ")
        .or(value.strip_prefix("new "))
        .unwrap_or(value);
    // SQL's `password = :password`.
    if let Some(name) = value.strip_prefix([':', '@'])
        && lead.ends_with(' ')
    {
        let name = &name[..leading(name, |byte| byte > b' ' && !b",;)".contains(&byte))];
        return Look::of(name) < Look::Mixed && may_name_credential(name);
    }
    let is_in_path = |byte: u8| byte.is_ascii_alphanumeric() || b"_.$:".contains(&byte);
    let (path, rest) = value.split_at(leading(value, is_in_path));
    let is_wordy =
        |step: &str| Look::of(step) < Look::Mixed || step.contains("64") || step.contains("256");
    if !path.starts_with(|char: char| char.is_ascii_alphabetic() || "_$".contains(char))
        || !path.split(['.', '_', '$']).all(is_wordy)
    {
        return false;
    }
    let is_call = match rest.as_bytes() {
        [b'(' | b'['] => true,
        [b'(' | b'[', ..] => rest
            .match_indices([')', ']'])
            .any(|(at, _)| !rest[at + 1..].starts_with(char::is_alphanumeric)),
        _ => false,
    };
    // `Summer(2024)` is no call, and a file of variables has none at all.
    let is_bare = !path.contains(['_', '.']) && !rest.contains(['"', '\'']);
    let is_dressed_up = path.starts_with(char::is_uppercase)
        && rest.trim_start_matches('(').starts_with(char::is_numeric);
    let has_digit =
        is_dressed_up || (!lead.ends_with(' ') && first_word(rest).contains(char::is_numeric));
    let is_call = is_call && !(is_bare && (has_digit || lead.ends_with(char::is_uppercase)));
    let owner = path.split_once('.').map_or("", |(owner, _)| owner);
    let is_member = OWNERS.contains(&owner);
    let declares = ["const ", "let ", "var ", "self.", "this.", "final "]
        .iter()
        .any(|word| lead.contains(word));
    // As in `connect(password=password)`.
    let is_passed_on = lead.trim_end().ends_with(path)
        && may_name_credential(path)
        && (lead.contains('(') || rest.starts_with([',', ')']));
    // As in `client.secret` and `User(password=hashed_password)`.
    let is_argument = lead.contains('(') && rest.starts_with([',', ')']);
    let is_assigned = lead.ends_with(' ') && !owner.is_empty();
    let is_variable = (is_argument || is_assigned) && names_credential(path);
    is_call || is_variable || is_member || declares || is_passed_on
}

/// What programs commonly read a credential from.
#[rustfmt::skip]
const OWNERS: &[&str] = &[
    "args", "body", "cfg", "conf", "config", "context", "creds", "ctx", "data", "env", "form", "local", "options", "opts", "os",
    "params", "process", "props", "r", "req", "request", "res", "resp", "response", "result", "secrets", "self", "session",
    "settings", "this", "user", "var",
];
