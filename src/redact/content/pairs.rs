//! A name, a sign and a value: `NAME=value`, `Name: value`, `"name": "value"` and `<name>value`.
//! This file judges the name, and `values` the value.

use porthole_conventions::credentials::Suspicion;
use porthole_conventions::in_set;

use super::super::names::{Role, is_title_word};
use super::extents::Extent;
use super::rules::PARAMETERS;
use super::{Reader, Setting, ends_like, trailing};

/// How far back from a sign a name is sought.
pub const NAME_BYTES: usize = 96;

/// A name before a sign.
pub struct Pair<'t> {
    pub name: &'t str,
    /// Where the name starts.
    pub start: usize,
    /// Where the sign is.
    pub sign: usize,
    pub role: Role,
    /// The byte before the name, or a line break at the start of the text.
    pub before: u8,
}

impl Pair<'_> {
    pub fn is_in_query(&self) -> bool {
        b"?&#".contains(&self.before)
    }

    pub fn is_quoted(&self) -> bool {
        b"\"'".contains(&self.before)
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

pub fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-' || !byte.is_ascii()
}

impl<'t> Reader<'t> {
    pub(super) fn pair(&mut self, sign: usize) {
        let Some(mut pair) = self.name_before(sign) else {
            return;
        };
        if pair.before == b'/' && self.text.as_bytes()[sign] == b'>' {
            return self.after_end_tag(&pair);
        }
        if let Some(role) = self.role_of(&pair) {
            pair.role = role;
            self.value_of(&pair);
        } else {
            self.fixed_form(&pair);
        }
    }

    fn name_before(&self, sign: usize) -> Option<Pair<'t>> {
        let behind = self.behind(sign, NAME_BYTES);
        let is_tag = self.text.as_bytes()[sign] == b'>';
        let gap = if is_tag {
            0
        } else {
            trailing(behind, |byte| b" \t\"']*`".contains(&byte))
        };
        let behind = &behind[..behind.len() - gap];
        let (lead, name) = behind.split_at(behind.len() - trailing(behind, is_in_name));
        let is_escaped_query = lead.ends_with("&amp;");
        let before = if is_escaped_query {
            b'&'
        } else {
            lead.bytes().last().unwrap_or(b'\n')
        };
        let opens_element = before == b'<'
            || (before == b':'
                && !lead
                    .trim_end_matches(|char| char != '<' && char != '/')
                    .ends_with('/'));
        let closes_element = is_tag && lead.ends_with("</");
        (closes_element || (name.len() > 1 && (!is_tag || opens_element))).then_some(Pair {
            name,
            start: sign - gap - name.len(),
            sign,
            role: Role::Plain,
            before,
        })
    }

    fn role_of(&mut self, pair: &Pair) -> Option<Role> {
        if pair.is_in_query() {
            let is_doubtful = PARAMETERS.iter().any(|name| pair.is(name)) && !self.is_listed(pair);
            if self.search.setting == Setting::Paging
                && (pair.is("key") || pair.is("token"))
                && !self.is_sealed(pair)
            {
                return None;
            }
            if is_doubtful {
                let is_signature = ends_like(pair.name, "sig") || ends_like(pair.name, "signature");
                let suspicion = if is_signature || pair.is("jwt") {
                    Suspicion::Strong
                } else if pair.is("key") || self.has_small_letters(pair) {
                    Suspicion::Fair
                } else {
                    Suspicion::Slight
                };
                return Some(if self.is_secretive(pair) {
                    Role::Credential
                } else {
                    Role::Doubtful(suspicion)
                });
            }
        }
        if self.is_secretive(pair) {
            return Some(Role::Credential);
        }
        match self.named_role(pair) {
            weak @ (None | Some(Role::Community)) => self.role_in_record(pair).or(weak),
            named => named,
        }
    }

    /// The codes of products, errors and offers have none.
    fn has_small_letters(&self, pair: &Pair) -> bool {
        let sample = self.ahead(pair.sign + 1, NAME_BYTES);
        sample[..Extent::Parameter.length(sample)].contains(char::is_lowercase)
    }

    fn is_sealed(&self, pair: &Pair) -> bool {
        self.search.names.role(pair.name) == Role::Sealed
    }

    pub(super) fn is_listed(&self, pair: &Pair) -> bool {
        matches!(
            self.search.names.role(pair.name),
            Role::Allowed | Role::Sealed
        )
    }

    fn is_secretive(&self, pair: &Pair) -> bool {
        self.search.setting == Setting::Secretive
            && matches!(self.search.names.role(pair.name), Role::Key | Role::Value)
    }

    /// The role of a name by itself, or with the word before it, as in `API key` and `api.key`.
    fn named_role(&self, pair: &Pair) -> Option<Role> {
        let names = self.search.names;
        // This spares a log with `key=` on each line the reading of that name.
        let is_bare_key = pair.name == "key" && names.hide.is_empty();
        let alone = if is_bare_key {
            None
        } else {
            names.secret_role(pair.name)
        };
        if alone.is_none()
            && !may_end_phrase(pair.name)
            && !names.hide.iter().any(|hidden| ends_like(hidden, pair.name))
        {
            return None;
        }
        if alone.is_some() && self.behind(pair.start, NAME_BYTES).ends_with("checksum/") {
            return None;
        }
        if !b" .".contains(&pair.before) {
            return alone;
        }
        let lead = self.behind(pair.start - 1, NAME_BYTES);
        let word_before = &lead[lead.len() - trailing(lead, is_in_name)..];
        // In `status=ok key=cpu`, the word before is a value.
        if alone.is_none() && lead[..lead.len() - word_before.len()].ends_with('=') {
            return None;
        }
        let both = &self.text[pair.start - 1 - word_before.len()..pair.start + pair.name.len()];
        let is_message = self.text.as_bytes()[pair.sign] == b':' && pair.before == b' ';
        // As in "Victoria's Secret: new this week".
        let is_brand = pair.name == "Secret" && lead.ends_with("'s");
        match alone {
            Some(Role::Sealed) => alone,
            Some(_) if is_everyday_phrase(word_before, pair.name) => None,
            // A log may well give the password that was wrong.
            Some(Role::Password) if in_set!(word_before, "bad incorrect invalid wrong") => alone,
            Some(role) if is_message && (is_title_word(word_before) || is_brand) => {
                Some(Role::Doubtful(role.suspicion().min(Suspicion::Fair)))
            }
            // "Next token" is for paging, and "Season pass" for a park.
            Some(_)
                if is_message && !pair.is("authorization") && names.secret_role(both).is_none() =>
            {
                Some(Role::Doubtful(Suspicion::Fair))
            }
            Some(role) => Some(role),
            // In `refreshed token user=ana`, the second word is a name of its own.
            None => names.secret_role(both).filter(|role| {
                let is_own = names.secret_role(word_before).is_some() && !is_message;
                role.suspicion() != Suspicion::Strong
                    && (!is_own || pair.before == b'.' || pair.is("key") || pair.is("value"))
            }),
        }
    }
}

/// Whether two words name a paper that people carry, and no credential.
#[rustfmt::skip]
fn is_everyday_phrase(first: &str, second: &str) -> bool {
    in_set!(second, "authorization pass")
        && in_set!(first, "boarding bus day employment parking prior purchase return season travel work")
}

/// Whether a word can make the name of a credential with the word before it.
#[rustfmt::skip]
fn may_end_phrase(word: &str) -> bool {
    in_set!(word,
        "code codes community data hash header key keys login material passe pat pem phrase pin seed string value word")
}
