//! Values that the rest of their object gives away: `{"name":"DB_PASSWORD","value":"…"}`,
//! `{"field":"password","old":"…"}` and `{"value":"…","masked":true}`.

use porthole_conventions::credentials::Suspicion;
use porthole_conventions::in_set;
use porthole_conventions::words::fold;

use super::grids::short_text;
use super::look::{
    has_scheme, is_key_material, is_passphrase, is_quantity, is_secret, is_sentence, is_ticket_key,
};
use super::names::{MAX_NAME_BYTES, Names, Role};
use super::strings::inside;
use super::zone::{Place, Zone};
use crate::json::{Json, Kind};

/// A shorter key is judged only beside what nothing but a credential has, since it is mostly an id.
const LONG_KEY_BYTES: usize = 24;
/// With its quotes. No maker's key is shorter.
const MIN_ISSUED_BYTES: usize = 18;

/// Whether a member may tell what a value beside it is, or be that value. `first` is the first
/// byte of its own value.
#[inline(always)]
pub fn takes_part(role: Role, first: u8) -> bool {
    match role {
        Role::Plain => false,
        Role::Key | Role::Value | Role::Payload => true,
        Role::Name | Role::Label => matches!(first, b'"' | b'{' | b'['),
        Role::Title | Role::SecretId | Role::Paging => first == b'"',
        Role::Aside => matches!(first, b'"' | b'{'),
        Role::Flag | Role::Credential | Role::Token | Role::Pass | Role::Password => {
            matches!(first, b't' | b'"' | b'1')
        }
        _ => false,
    }
}

/// What the members of one object say of its values.
#[derive(Clone, Copy, Default)]
pub struct Verdict {
    /// The strongest credential that a member names.
    named: Option<Role>,
    /// Whether that name is a variable's or a field's, and no phrase.
    is_identifier: bool,
    /// Whether `key` is such a name, and so is not the credential itself.
    is_key_a_name: bool,
    /// Whether a flag or a type says that the value is a secret.
    is_marked: bool,
    /// Whether `key` is one that a machine made, in a record that is a credential's.
    has_issued_key: bool,
    /// Whether a member is a credential, which one such as `encoded` may hold once more.
    has_credential: bool,
    /// Whether it is one of the few records in which the id of a secret is the secret.
    is_id_secret: bool,
}

impl Verdict {
    pub fn hear(&mut self, role: Role, value: Json, names: Names) {
        if matches!(
            role,
            Role::Flag | Role::Credential | Role::Token | Role::Pass | Role::Password
        ) {
            self.is_marked |= short_text(value) == "true";
        }
        self.is_marked |= value.text() == "1" && matches!(role, Role::Flag | Role::Credential);
        self.has_credential |= role == Role::Credential;
        // Escapes can make a name several times as long.
        if !role.is_label() || value.text().len() > 8 * MAX_NAME_BYTES {
            return;
        }
        let Some(label) = name_in(value).and_then(Json::as_str) else {
            return;
        };
        self.is_marked |= role == Role::Name && is_secret_type(&label);
        if let Some(named) = names.role_of_label(&label) {
            self.is_key_a_name |= role == Role::Key;
            if self
                .named
                .is_none_or(|known| named.weight() > known.weight())
            {
                (self.named, self.is_identifier) = (Some(named), !label.contains(' '));
            }
        }
    }

    /// Takes note of what the whole `object` says of one member's value.
    pub fn hear_object(&mut self, role: Role, value: Json, object: Json) {
        match role {
            Role::Key => self.has_issued_key |= is_issued_key(value, object),
            Role::Value => self.is_marked |= is_issued_value(value, object),
            Role::SecretId => {
                let is_telling = |name: &str| {
                    in_set!(name, "credentialsvalue roleid secretidaccessor secretidttl")
                };
                self.is_id_secret = has_member(object, is_telling);
            }
            _ => {}
        }
    }

    pub fn hides_any(self) -> bool {
        self.is_marked
            || self.has_issued_key
            || self.is_id_secret
            || self.has_credential
            || self.named.is_some()
    }

    /// The place that a member has by this verdict, if that hides more than `own`, its own place.
    pub fn place_of(self, own: Place, value: Json) -> Option<Place> {
        let named = self.named.unwrap_or(Role::Plain);
        let is_container = matches!(value.kind(), Kind::Array | Kind::Object);
        let role = match own.role {
            Role::Key if self.is_key_a_name || is_ticket_key(value.text().trim_matches('"')) => {
                return None;
            }
            Role::Key if self.has_issued_key => Role::Credential,
            Role::Key => named,
            Role::SecretId if self.is_id_secret => Role::Credential,
            // In the record of a change, `previous` is the old value and no link.
            Role::Paging if self.is_identifier && !has_scheme(value.text()) => named,
            Role::Aside if is_container => {
                let is_named = self.is_identifier && named.suspicion() == Suspicion::Certain;
                return is_named.then(|| own.zone.max(Zone::Wary).into());
            }
            Role::Aside if self.is_marked || named.suspicion() == Suspicion::Certain => {
                Role::Doubtful(Suspicion::Fair)
            }
            Role::Aside if self.has_credential => Role::Doubtful(Suspicion::Slight),
            Role::Value
                if (!self.is_identifier || named == Role::Token)
                    && !self.is_marked
                    && named != Role::Sealed
                    && is_amount(value) =>
            {
                return None;
            }
            // A marked value may be a passcode, which the API sends as a number.
            Role::Value if self.is_marked && !is_container && !named.hides_digits() => {
                Role::Password
            }
            // A post may be marked as sensitive too.
            Role::Payload if self.is_marked && self.named.is_none() && is_prose(value) => {
                return None;
            }
            Role::Value | Role::Payload if self.is_marked && !named.hides_digits() => {
                Role::Credential
            }
            Role::Value => named,
            // `data` is as often the whole record of an event or a file that the label names.
            Role::Payload
                if self.is_identifier
                    && !is_container
                    && named.suspicion() == Suspicion::Strong =>
            {
                named
            }
            Role::Payload if named.suspicion() < Suspicion::Certain => return None,
            Role::Payload if is_container && !named.hides_digits() => return None,
            Role::Payload if !self.is_identifier && named != Role::Sealed => {
                Role::Doubtful(Suspicion::Strong)
            }
            Role::Payload => named,
            _ => return None,
        };
        let zone = match role.suspicion() {
            Suspicion::None => return None,
            _ if !is_container => own.zone,
            Suspicion::Slight | Suspicion::Fair => return None,
            _ if role.hides_digits() => Zone::Sealed,
            _ => Zone::AllText,
        };
        Some(if is_container {
            zone.into()
        } else {
            Place { zone, role }
        })
        .filter(|place| is_container || place.suspicion() >= own.suspicion())
    }
}

/// Whether a machine made `key` for a credential, as in `{"key":"8f3…","scopes":[]}`.
fn is_issued_key(key: Json, object: Json) -> bool {
    if !(MIN_ISSUED_BYTES..8 * MAX_NAME_BYTES).contains(&key.text().len())
        || key.kind() != Kind::String
    {
        return false;
    }
    let text = &*key.to_text();
    let is_unbroken = || {
        text.split(['-', '_', '/', '.', ':', ' '])
            .any(|run| run.len() * 3 > text.len() * 2)
    };
    let is_telling: fn(&str) -> bool = if !is_unbroken() {
        |name| name == "kty"
    } else if text.len() < LONG_KEY_BYTES {
        |name| in_set!(name, "allowedips revoked revokedat scopes")
    } else {
        is_of_credentials
    };
    (is_key_material(text) && !is_public_key_of_github(text, object))
        || (is_secret(Suspicion::Slight, text) && has_member(object, is_telling))
}

/// GitHub gives 32 bytes in base64 with nothing but a number, as in `{"key_id":"5682…","key":"…="}`.
fn is_public_key_of_github(key: &str, object: Json) -> bool {
    let is_number = |id: Json| id.to_text().bytes().all(|byte| byte.is_ascii_digit());
    key.len() == 44
        && object.members().nth(2).is_none()
        && object.get("key_id").is_some_and(is_number)
}

/// Whether a machine made `value` for a credential, as in `{"tokenid":"backup","value":"8f3…"}`.
fn is_issued_value(value: Json, object: Json) -> bool {
    (MIN_ISSUED_BYTES..8 * MAX_NAME_BYTES).contains(&value.text().len())
        && value.kind() == Kind::String
        && !inside(value).starts_with("0x")
        && is_secret(Suspicion::Fair, inside(value))
        && has_member(object, |name| in_set!(name, "fulltokenid scopes tokenid"))
}

/// Whether the name of a member, in one case style, fits.
fn has_member(object: Json, fits: fn(&str) -> bool) -> bool {
    /// A credential's record has no more members.
    const MAX_MEMBERS: usize = 32;
    let mut members = object.members().take(MAX_MEMBERS);
    members.any(|(name, _)| fits(&fold(&name.to_text())))
}

/// A label may be a record of its own, as in `"field":{"name":"Password"}`, or the path to a field.
fn name_in(label: Json<'_>) -> Option<Json<'_>> {
    match label.kind() {
        Kind::Object => label.get("name"),
        Kind::Array => label.items().last(),
        _ => Some(label),
    }
}

/// A price, as stands beside "Chocolate chip cookie".
fn is_amount(value: Json) -> bool {
    let text = value.text().trim_matches('"');
    let fraction = text.split_once('.').map_or(0, |(_, digits)| digits.len());
    is_quantity(text) && (1..=2).contains(&fraction)
}

fn is_prose(value: Json) -> bool {
    value.kind() == Kind::String && is_sentence(inside(value)) && !is_passphrase(inside(value))
}

/// Whether a member, in one case style, is one that the records of credentials have.
#[rustfmt::skip]
fn is_of_credentials(name: &str) -> bool {
    in_set!(name,
        "acl acls allowedips expiration expires expiresat expiry key2 kty lastused lastusedat opc permissions ratelimit
         revoked revokedat role scope scopes secret writeenabled")
}

/// What stores of settings call the type of a secret one.
#[rustfmt::skip]
fn is_secret_type(label: &str) -> bool {
    let of_kubernetes = label.strip_prefix("kubernetes.io/");
    matches!(of_kubernetes, Some("basic-auth" | "dockercfg" | "dockerconfigjson" | "service-account-token" | "ssh-auth" | "tls"))
        || in_set!(label, "concealed encrypted masked opaque secret secret_text securestring sensitive")
}
