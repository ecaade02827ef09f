//! GETs whose purpose is to return a credential.

use porthole_conventions::credentials::names_credential;
use porthole_conventions::matching::is_among;

use super::signs::{Hole, Signs};
use super::verbs::READS;
use crate::plain_text::{ends_with, has, spells, starts_with, words};
use crate::schema::Schema;
use crate::summary::TRAILING_VERBS;

const REVEALS: &str = "decrypt decrypted kubeconfig reveal unmask unmasked unseal";
const STORES: &str = "credential credentials secret secrets";
/// Fields that, under a credential's name, would hold the credential itself.
const CARRIERS: &str = "code codes content contents data hash key keys material payload pem plain \
    plaintext raw result seed sha1 text value values";
const ENVIRONMENTS: &str = "configprops dotenv env environ environmentvariables envvars phpinfo";
const HARMLESS_KEYS: &str = "gpg jwk jwks label labels pgp public publishable ssh tag tags";

/// Whoever has the key or token of one of these can use it, so there it is no mere id.
const GRANTS: &str = "access activation api auth confirmation device download hook invitation \
    invite licence license link login master password private recovery refresh registration reset \
    secret session share signing ssh verification webhook";

/// Whether a credential would be in the path, and so in the audit line.
pub fn takes_credential(signs: &Signs) -> bool {
    (signs.holes.iter()).any(|hole| names_credential(hole.name) && !names_record(hole))
}

/// `/services/{serviceKey}` and `/authorizations/{authorization}` pick one record of a collection.
fn names_record(hole: &Hole) -> bool {
    let name = words(hole.name);
    let owner = match &name[..] {
        [only] if only == "authorization" => only,
        [.., owner, _] if ends_with(&name, "key token") && !is_among(GRANTS, owner) => owner,
        _ => return false,
    };
    hole.collection.iter().any(|it| have_one_stem(it, owner))
}

/// As `policies` and `policy` do, or `apps` and `application`.
fn have_one_stem(plural: &str, singular: &str) -> bool {
    let stem = plural.strip_suffix('s').filter(|stem| !stem.is_empty());
    plural.starts_with(singular.trim_end_matches('y'))
        || stem.is_some_and(|it| singular.starts_with(it))
}

/// Whether the purpose of the operation is to show a credential.
pub fn returns_secret(signs: &Signs) -> bool {
    let last = signs.last_segment();
    has(last, REVEALS)
        || starts_with(&signs.id, REVEALS)
        || spells(last, STORES)
        || has(&signs.summary, "decrypted unmasked")
        || is_grant(signs) && !lists_public_keys(signs)
        || dumps_settings(signs)
        || is_about_credential(signs) && !shows_none(signs) && !lists_public_keys(signs)
}

/// A process's environment holds its credentials, under names that masking cannot all know.
fn dumps_settings(signs: &Signs) -> bool {
    let last = signs.last_segment();
    let is_diagnostic = signs
        .segments
        .iter()
        .any(|segment| spells(segment, "actuator debug manage management"));
    spells(last, ENVIRONMENTS) && (is_diagnostic || !shows_none(signs))
        || is_diagnostic && spells(last, "httpexchanges httptrace")
}

/// An account's SSH or GPG keys are the public halves, unless something says otherwise.
fn lists_public_keys(signs: &Signs) -> bool {
    let fields = Vec::from_iter(signs.fields.iter().map(|(name, _)| words(name)));
    let mut texts = (signs.segments.iter()).chain(&fields).chain([
        &signs.id,
        &signs.summary,
        &signs.description,
    ]);
    let mentions_secret =
        texts.any(|text| has(text, "passphrase pem private privatekey") || has(text, STORES));
    (names_public_keys(signs, &fields) || says_public_keys(signs)) && !mentions_secret
}

/// "List SSH keys" at `/ssh`, where nothing else names a credential.
fn says_public_keys(signs: &Signs) -> bool {
    let ends_so = |text: &[String]| match object(text) {
        [.., kind, keys] => keys == "keys" && is_among("gpg pgp ssh", kind),
        _ => false,
    };
    let is_other_credential = |name: &str| name != "key" && names_credential(name);
    [&signs.summary, &signs.id].iter().any(|text| ends_so(text))
        && !signs.segments.iter().any(|it| ends_in_credential(it))
        && !signs
            .fields
            .iter()
            .any(|(name, _)| is_other_credential(name))
}

fn names_public_keys(signs: &Signs, fields: &[Vec<String>]) -> bool {
    let last = signs.last_segment().concat();
    let Some(kind) = last.strip_suffix("keys") else {
        // A file such as `signing-key.gpg`.
        return is_among("asc gpg pgp pub", &last) && signs.last_text.contains('.');
    };
    // Of plain keys and deploy keys, the reply or the summary must show what they are.
    let has_field = |names| fields.iter().any(|it| spells(it, names));
    let is_shown = fields.iter().any(|it| has(it, "fingerprint"))
        || has_field("canpush publickey")
        || has_field("readonly") && has(&signs.summary, "deploy")
        || has(&signs.summary, "public ssh");
    ["gpg", "pgp", "public", "ssh"]
        .iter()
        .any(|it| kind.ends_with(it))
        || is_shown && (kind.is_empty() || is_among("deploy signing", kind))
}

/// A reply of nothing but a credential and its terms, such as `access_token` and `expires_in`.
fn is_grant(signs: &Signs) -> bool {
    let is_term = |name| has(&words(name), "expiration expires expiry scope ttl type");
    signs
        .fields
        .iter()
        .any(|(name, schema)| names_credential(name) && may_be_text(schema))
        && signs
            .fields
            .iter()
            .all(|(name, _)| names_credential(name) || is_term(name))
}

fn is_about_credential(signs: &Signs) -> bool {
    let last = signs.last_segment();
    let subject = signs.reply.subject.as_ref();
    let schema_name = words(subject.and_then(|it| it.name).unwrap_or_default());
    let opens = ends_with(last, CARRIERS) || ends_with(last, "access setup");
    is_about_key(signs)
        || ends_in_credential(last)
        || signs
            .segments
            .iter()
            .any(|segment| spells(segment, STORES) || opens && ends_in_credential(segment))
        || [&signs.id, &signs.summary, &schema_name]
            .iter()
            .any(|text| ends_in_credential(object(without_record_name(text, signs))))
}

/// An id that is made from the path ends in the name of the path's last argument.
fn without_record_name<'t>(text: &'t [String], signs: &Signs) -> &'t [String] {
    let hole = signs.holes.last().filter(|hole| names_record(hole));
    hole.and_then(|hole| text.strip_suffix(words(hole.name).as_slice()))
        .unwrap_or(text)
}

/// A key of no stated kind: `/keys` and `/view_key`, but not `/sort_keys`.
fn is_about_key(signs: &Signs) -> bool {
    let last = signs.last_segment();
    let is_path = ends_with(last, "key keys")
        && (last.len() == 1 || last.len() == 2 && starts_with(last, READS));
    let is_reply = match &signs.fields[..] {
        [(name, schema)] => ends_with(&words(name), "key") && schema.is("string"),
        _ => false,
    };
    (is_path || is_reply)
        && ![last, &signs.id, &signs.summary]
            .iter()
            .any(|text| has(text, HARMLESS_KEYS))
}

/// A password policy, or a list of tokens' names and dates, is about credentials but shows none.
fn shows_none(signs: &Signs) -> bool {
    let is_telling = signs.fields.len() > 2
        || signs
            .fields
            .iter()
            .any(|(_, it)| it.is("integer") || it.is("number"));
    let carries = |name| names_credential(name) || ends_with(&words(name), CARRIERS);
    is_telling
        && !signs.has_borrowed_schema
        && !signs
            .fields
            .iter()
            .any(|(name, schema)| may_be_text(schema) && carries(name))
}

fn may_be_text(schema: &Schema) -> bool {
    !["boolean", "integer", "number"]
        .iter()
        .any(|kind| schema.is(kind))
}

/// What a phrase is about: "get the API key of a user" and `api_key_retrieve` both end in "key".
fn object(text: &[String]) -> &[String] {
    let joins = |word: &String| {
        is_among(
            "and as by for from in of on that to using via with without",
            word,
        )
    };
    let start = if text.get(1..4).is_some_and(|it| it == ["a", "list", "of"]) {
        4
    } else {
        0
    };
    match text[start..].split(joins).next().unwrap_or_default() {
        [rest @ .., last]
            if is_among(TRAILING_VERBS, last) || is_among("dto model response view", last) =>
        {
            rest
        }
        whole => whole,
    }
}

/// `client_secret` and `private_key` do. `password_reset` and `token_usage` do not.
fn ends_in_credential(words: &[String]) -> bool {
    match words {
        [] => false,
        // These also name a standard or a process, and a field of that name is masked anyway.
        [.., last] if is_among("authorization bearer cookie", last) => false,
        [only] => names_credential(only),
        [.., before, last] => {
            names_credential(&format!("{before}_{last}"))
                && (names_credential(last) || !names_credential(before))
        }
    }
}
