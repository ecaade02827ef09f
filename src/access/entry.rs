//! One entry of `EDGE_TOKENS` or `OAUTH_USERS`, and the caller that it makes.

use std::borrow::Cow;
use std::time::Duration;

use porthole_conventions::expiry;

use super::caller::{Caller, Rate};
use super::token_shape;
use crate::host::Host;
use crate::json::{self, Json, Kind};
use crate::settings::{BadSetting, Secret, Settings};

/// An entry as it is written, and where.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub setting: &'static str,
    pub key: Json<'a>,
    value: Json<'a>,
}

/// What an entry gives, and until when.
struct Grant<'a> {
    caller: Caller<'a>,
    /// Seconds since 1970.
    expires: Option<i64>,
}

/// The entries of a setting. One that is unset has none.
pub fn all<'a>(
    setting: &'static str,
    settings: &'a Settings,
) -> Result<Vec<Entry<'a>>, BadSetting> {
    let fault = match settings.get(setting).map(Json::parse) {
        None => return Ok(Vec::new()),
        Some(Ok(object)) if object.kind() == Kind::Object => {
            let entries = object.members().map(|(key, value)| Entry {
                setting,
                key,
                value,
            });
            return Ok(entries.collect());
        }
        Some(Ok(_)) => "must be a JSON object, so it grants nothing".into(),
        Some(Err(fault)) => format!("must be a JSON object, but {fault}, so it grants nothing"),
    };
    Err(BadSetting::new(setting, &fault))
}

impl<'a> Entry<'a> {
    /// The caller that the entry grants at `now`, or else the log says why there is none.
    /// `person` names them if the entry does not.
    pub fn caller(&self, person: &str, now: Duration, host: &dyn Host) -> Option<Caller<'a>> {
        let fault = match self.read(person) {
            Ok(grant) if grant.has_expired(now) => "it has expired",
            Ok(grant) => return Some(grant.caller),
            Err(fault) => fault,
        };
        self.fault(person, fault).report(host);
        None
    }

    /// What is wrong with the way that the entry is written.
    pub fn check(&self, person: &str) -> Option<BadSetting> {
        let fault = self.read(person).err()?;
        Some(self.fault(person, fault))
    }

    /// The user that the entry names.
    pub fn user(&self) -> Option<Cow<'a, str>> {
        text(self.value.get("user").unwrap_or(self.value))
    }

    /// Says whose entry grants nothing. It quotes the user's name alone, since any other part may
    /// be a secret, and not even that if it could be a token in the wrong place.
    pub fn fault(&self, person: &str, fault: &str) -> BadSetting {
        let may_be_token = |user: &str| {
            // The key of a person's entry is rightly a name or an address.
            let is_of_token = person.is_empty();
            token_shape::is_likely(user)
                || (is_of_token && token_shape::is_backwards(&self.key.to_text(), user))
        };
        let whose = match self.user() {
            Some(user) if may_be_token(&user) => String::new(),
            Some(user) => format!(" for {}", json::quote(&user)),
            None if person.is_empty() => " for an unnamed user".into(),
            None => format!(" for {}", json::quote(person)),
        };
        let fault = format!("has an entry{whose} that grants nothing: {fault}");
        let mut bad = BadSetting::new(self.setting, &fault);
        bad.is_one_entry = true;
        bad
    }

    /// An entry that is not understood in full grants nothing: a misspelt key may be its only limit.
    fn read(&self, person: &str) -> Result<Grant<'a>, &'static str> {
        let user = match text(self.value) {
            Some(user) => user,
            None if self.value.kind() == Kind::Object => person.to_owned().into(),
            None => return Err("it must be a user name or an object"),
        };
        let mut grant = Grant {
            caller: Caller::unrestricted(user),
            expires: None,
        };
        let mut seen = Vec::new();
        for (key, value) in self.value.members() {
            let key = key.to_text();
            if seen.contains(&key) {
                return Err("it has a key twice");
            }
            grant.set(&key, value)?;
            seen.push(key);
        }
        if grant.caller.user.is_empty() {
            return Err("it names no `user`");
        }
        Ok(grant)
    }
}

impl<'a> Grant<'a> {
    fn set(&mut self, key: &str, value: Json<'a>) -> Result<(), &'static str> {
        match key {
            "expires" | "rate_limit" if value.kind() == Kind::Null => {}
            "user" => self.caller.user = text(value).ok_or("`user` must be a name")?,
            "expires" => self.expires = Some(read_expiry(value)?),
            "tools" => self.caller.tools = Some(read_tools(value)?),
            "upstream_token" => self.caller.upstream_token = Some(read_credential(value)?),
            "rate_limit" => self.caller.rate = read_rate(value)?,
            _ => {
                return Err(
                    "it has a key other than user, expires, tools, upstream_token and rate_limit",
                );
            }
        }
        Ok(())
    }

    fn has_expired(&self, now: Duration) -> bool {
        self.expires.is_some_and(|end| end <= now.as_secs() as i64)
    }
}

/// A string that is not blank.
fn text(value: Json<'_>) -> Option<Cow<'_, str>> {
    value.as_str().filter(|text| !text.trim().is_empty())
}

fn read_expiry(value: Json) -> Result<i64, &'static str> {
    let end = text(value).and_then(|text| expiry::parse(&text));
    end.map(|end| end.timestamp())
        .ok_or("`expires` must be an RFC 3339 date or time")
}

fn read_tools(value: Json<'_>) -> Result<Vec<Cow<'_, str>>, &'static str> {
    let names: Option<_> = value.items().map(text).collect();
    names
        .filter(|_| value.kind() == Kind::Array)
        .ok_or("`tools` must be a list of names")
}

fn read_credential(value: Json<'_>) -> Result<Secret<'_>, &'static str> {
    text(value)
        .filter(|token| !token.contains(char::is_control))
        .map(Secret::new)
        .ok_or("`upstream_token` must be one line of text")
}

fn read_rate(value: Json) -> Result<Rate, &'static str> {
    let per_hour = value.text().parse().map(Rate::Own);
    per_hour.or(Err("`rate_limit` must be a whole number"))
}
