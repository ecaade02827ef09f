//! How the credential is sent, from the security schemes or from `--auth`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow, ensure};
use porthole_catalog::{Auth, is_reserved_header};
use porthole_conventions::credentials::names_credential;
use porthole_conventions::matching::is_among;
use regex_lite::Regex;

use crate::description::{Description, Operation, Parameter};
use crate::plain_text;
use crate::tree::Node;

/// No API has more. It keeps the choice cheap in a file made to be slow.
const MAX_SCHEMES: usize = 64;

/// How the gateway will send `API_TOKEN`.
pub struct Credential {
    /// The value of `upstream.auth`.
    pub auth: String,
    /// Where that came from, and what the user may have to do about it.
    pub origin: String,
    /// Every header and query key that the API takes a credential in, in lower case.
    keys: BTreeSet<String>,
}

/// A way of sending the credential that a security scheme allows.
struct Candidate {
    rank: Rank,
    auth: String,
    advice: &'static str,
}

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    KnownPrefix,
    OtherHttpScheme,
    AccessToken,
    UnknownPrefix,
    Basic,
    CredentialHeader,
    /// Beside the key there may be headers that only say for whom it acts.
    OtherHeader,
    QueryKey,
}

/// A value for `upstream.auth`, and where it came from.
struct Chosen {
    auth: String,
    origin: String,
}

impl Credential {
    pub fn choose(
        file: Description,
        operations: &[Operation],
        given: Option<&str>,
    ) -> Result<Self> {
        let schemes = schemes(file);
        let usual = usual_parameter(operations);
        let keys = schemes
            .iter()
            .filter_map(|(_, scheme)| scheme.text("name"))
            .chain(usual.map(|(_, name)| name));
        let keys = keys.map(str::to_ascii_lowercase).collect();
        let Chosen { auth, origin } = match given {
            Some(given) => Chosen {
                auth: expand(given)?,
                origin: "from --auth".into(),
            },
            None => from_schemes(file, operations, &schemes)
                .or_else(|| from_parameter(usual?))
                .unwrap_or_else(|| nothing(&schemes)),
        };
        Ok(Credential { auth, origin, keys })
    }

    /// Whether the gateway itself fills this parameter.
    pub fn is_sent_as(&self, parameter: &Parameter) -> bool {
        match (Auth::parse(&self.auth), parameter.place) {
            (Ok(Auth::Header { name, .. }), "header") => name.eq_ignore_ascii_case(parameter.name),
            (Ok(Auth::Query { key }), "query") => key.eq_ignore_ascii_case(parameter.name),
            _ => false,
        }
    }

    /// Whether a caller could present another identity through this parameter.
    pub fn is_alternative(&self, parameter: &Parameter) -> bool {
        self.keys.contains(&parameter.name.to_ascii_lowercase())
    }
}

/// A security scheme, with its name.
type Scheme<'a> = (&'a str, &'a Node<'a>);

fn schemes(file: Description<'_>) -> Vec<Scheme<'_>> {
    let components = file.child(file.root, "components");
    let defined = components.and_then(|it| file.child(it, "securitySchemes"));
    let defined = defined.or(file.child(file.root, "securityDefinitions"));
    let members = defined.into_iter().flat_map(Node::members);
    let schemes = members.filter_map(|(name, scheme)| Some((name, file.resolve(scheme).ok()?)));
    schemes.take(MAX_SCHEMES).collect()
}

fn nothing(schemes: &[Scheme]) -> Chosen {
    let what = if schemes.is_empty() {
        "no security scheme"
    } else {
        "no scheme that Porthole can use"
    };
    Chosen {
        auth: "none".into(),
        origin: format!("the file has {what}; if the API needs a credential, give --auth"),
    }
}

/// `--auth` takes what `upstream.auth` does, or `bearer` or `token`.
fn expand(given: &str) -> Result<String> {
    let auth = match given.trim().to_ascii_lowercase().as_str() {
        "bearer" => "Authorization: Bearer {token}",
        "token" => "Authorization: Token {token}",
        _ => given.trim(),
    };
    let parsed = Auth::parse(auth).map_err(|message| anyhow!("--{message}"))?;
    ensure!(
        !matches!(parsed, Auth::Header { name, .. } if is_reserved_header(name)),
        "--auth cannot use this header"
    );
    Ok(auth.into())
}

fn from_schemes(file: Description, operations: &[Operation], schemes: &[Scheme]) -> Option<Chosen> {
    let (mut uses, mut in_company) = (BTreeMap::<&str, usize>::new(), BTreeSet::new());
    for operation in operations {
        let requirements = file.inherited(operation.node, "security");
        for requirement in requirements.iter().take(MAX_SCHEMES) {
            for (name, _) in requirement.members().take(MAX_SCHEMES) {
                *uses.entry(name).or_default() += 1;
                in_company.extend(requirement.members().nth(1).map(|_| name));
            }
        }
    }
    let most = uses.values().copied().max().unwrap_or(0);
    let candidates = schemes
        .iter()
        .filter_map(|(name, scheme)| Some((*name, candidate(name, scheme)?)));
    // A scheme that few operations accept, such as the sign-in's own, would open almost nothing.
    let is_rare = |name| uses.get(name).copied().unwrap_or(0) * 2 < most;
    let (name, best) =
        candidates.min_by_key(|(name, candidate)| (is_rare(*name), candidate.rank))?;
    let company = if in_company.contains(name) {
        "; the file asks for a second one too, which is not sent"
    } else {
        ""
    };
    let name = plain_text::line(name);
    Some(Chosen {
        auth: best.auth,
        origin: format!("from the security scheme {name}{}{company}", best.advice),
    })
}

fn candidate(name: &str, scheme: &Node) -> Option<Candidate> {
    let lower = |key| scheme.text(key).unwrap_or_default().to_ascii_lowercase();
    let (rank, auth) = match (&*lower("type"), &*lower("scheme"), &*lower("in")) {
        ("http", "bearer", _) => (Rank::KnownPrefix, prefixed("Bearer")),
        ("http", "token", _) => (Rank::KnownPrefix, prefixed("Token")),
        ("http", "basic", _) | ("basic", ..) => (Rank::Basic, "basic".into()),
        // These need a challenge and a reply, and not a fixed header.
        ("http", "" | "digest" | "hoba" | "mutual" | "negotiate" | "ntlm" | "oauth", _) => {
            return None;
        }
        ("http", ..) => (Rank::OtherHttpScheme, prefixed(scheme.text("scheme")?)),
        ("oauth2" | "openidconnect", ..) => (Rank::AccessToken, prefixed("Bearer")),
        ("apikey", _, "header") => in_header(name, scheme)?,
        ("apikey", _, "query") => (
            Rank::QueryKey,
            format!("?{}={{token}}", scheme.text("name")?),
        ),
        _ => return None,
    };
    let advice = match rank {
        Rank::Basic => "; API_TOKEN is USER:PASSWORD",
        Rank::AccessToken => "; API_TOKEN is an access token",
        Rank::UnknownPrefix => UNKNOWN_PREFIX,
        _ => "",
    };
    Auth::parse(&auth)
        .is_ok()
        .then_some(Candidate { rank, auth, advice })
}

/// How to send an API key that goes in a header.
fn in_header(name: &str, scheme: &Node) -> Option<(Rank, String)> {
    let header = scheme.text("name")?;
    let lower = header.to_ascii_lowercase();
    if lower == "authorization" {
        return Some(match prefix(name, scheme) {
            Some(prefix) => (Rank::KnownPrefix, prefixed(&prefix)),
            None => (Rank::UnknownPrefix, "Authorization: {token}".into()),
        });
    }
    let rank = if names_credential(header) {
        Rank::CredentialHeader
    } else {
        Rank::OtherHeader
    };
    (lower != "cookie" && !is_reserved_header(&lower))
        .then(|| (rank, format!("{header}: {{token}}")))
}

fn prefixed(prefix: &str) -> String {
    let space = if prefix.ends_with('=') { "" } else { " " };
    format!("Authorization: {prefix}{space}{{token}}")
}

const UNKNOWN_PREFIX: &str =
    "; the file names no prefix, so if the API wants one give --auth bearer or --auth token";

/// OpenAPI has no field for the word before the key, so files name it in the description.
fn prefix(name: &str, scheme: &Node) -> Option<String> {
    let description = plain_text::line(scheme.text("description")?).replace("&lt;", "<");
    if Regex::new(r#"(?i)\b(?:no|without(?: an?| any| the)?) (?:\S+ )?prefix"#)
        .ok()?
        .is_match(&description)
    {
        return None;
    }
    let patterns = [
        r"\b(Token token=)",
        r#"(?i)(?:prefix|prepend|preced|the word)[^"'`.]*["'`]([a-z][\w-]*):? ?["'`]"#,
        r#"(?i)["'`]([a-z][\w-]*) ?["'`] prefix"#,
        r#"(?i)(?:^|["'`]|format |: )(bearer|token|[\w-]*key|jwt|bot) +(?:[<{\[$]|\w+["'`]|your)"#,
        r"(?i)(?:prefix|prepend|preced)[^.]* (?:by|with) (bearer|token|jwt)\b",
        r"(?i)authorization: *([a-z][\w-]*) +[<{\[$]",
    ];
    let mut found = patterns
        .iter()
        .filter_map(|it| Regex::new(it).ok()?.captures(&description));
    match found.next() {
        Some(quoted) => Some(quoted[1].to_owned()),
        None => implied_prefix(name, &description).map(String::from),
    }
}

/// The prefix of a scheme that only mentions what kind of token it takes.
fn implied_prefix(name: &str, description: &str) -> Option<&'static str> {
    if plain_text::words(description)
        .iter()
        .any(|word| word == "bearer")
    {
        return Some("Bearer");
    }
    let words = plain_text::words(&format!("{name} {description}"));
    words
        .windows(2)
        .any(|pair| pair == ["bot", "token"])
        .then_some("Bot")
}

/// The place and name of a credential that most operations list as a parameter, with or without a
/// scheme.
fn usual_parameter<'a>(operations: &[Operation<'a>]) -> Option<(&'static str, &'a str)> {
    let mut uses = BTreeMap::<_, usize>::new();
    let parameters = operations.iter().flat_map(Operation::known_parameters);
    for parameter in
        parameters.filter(|it| matches!(it.place, "header" | "query") && names_credential(it.name))
    {
        if plain_text::words(parameter.name)
            .last()
            .is_some_and(|it| is_among("apikey authorization key token", it))
        {
            *uses.entry((parameter.place, parameter.name)).or_default() += 1;
        }
    }
    let (usual, count) = uses.into_iter().max_by_key(|(_, count)| *count)?;
    (count * 2 > operations.len()).then_some(usual)
}

fn from_parameter((place, name): (&str, &str)) -> Option<Chosen> {
    let auth = if place == "header" {
        format!("{name}: {{token}}")
    } else {
        format!("?{name}={{token}}")
    };
    let advice = if name.eq_ignore_ascii_case("authorization") {
        UNKNOWN_PREFIX
    } else {
        ""
    };
    let origin = format!(
        "the file has no usable security scheme, but most operations take {}",
        plain_text::line(name)
    );
    Some(Chosen {
        auth: expand(&auth).ok()?,
        origin: origin + advice,
    })
}
