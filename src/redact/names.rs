//! What a name means for the value under it or beside it: the conventions of APIs, and what the
//! catalog adds to them or takes away.

use porthole_conventions::credentials::{self, Name, Suspicion, keeps_keys};
use porthole_conventions::in_set;
use porthole_conventions::words::{fold, words};

use super::content::{is_placeholder, scheme_len};
use super::look::{
    is_digit_code, is_everyday_sense, is_harmless, is_key_material, is_kind_of_ticket,
    is_name_of_secret, is_name_of_variable, is_pin, is_quantity, is_secret, is_style, is_symbol,
};

/// No name is longer, and so no longer text is judged as one.
pub const MAX_NAME_BYTES: usize = 128;

/// What a key means for its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// It says something about a credential, like `expires`.
    Descriptive,
    /// It likely does, like `region`.
    Attribute,
    /// `errors`, `labels` and the like: the members of its object are wordings for a screen.
    Captions,
    /// It describes, and its value may name a credential that stands beside it.
    Name,
    /// Its value may name one too, but inside a credential it could be the secret: `param`.
    Label,
    /// `title`: a label that is seldom the secret.
    Title,
    /// `key`: a name, or a token object's secret.
    Key,
    /// `value`: what a name beside it names.
    Value,
    /// `data`, `old`, `new` and the like: a value too, or else a whole record.
    Payload,
    /// `text`, `raw` and the like: a value only if it looks like a password. An object here is
    /// the rest of its record, as JSON:API's `attributes` is.
    Aside,
    /// `masked` and the like: true if the value beside it is a secret.
    Flag,
    /// `tacacs` and the like: a bare `key` inside it is a secret.
    Keeper,
    /// `auth`: a keeper, or else a login in one string.
    Auth,
    /// `community`: a password inside `snmp`.
    Community,
    /// `snmp_community` and the like, which in a record is the `name`.
    SnmpCommunity,
    /// `rows`: its objects may each wrap the cells of a table.
    Rows,
    /// `ticket` and `session_id`: mostly an id, but a credential if a part of it is a long key.
    Ticket,
    /// `secret_id` and `credentialsId`: mostly a reference, but the secret in Vault and ThingsBoard.
    SecretId,
    /// A link to another page, or a token for one.
    Paging,
    /// The address of a webhook, in which a random step lets anyone in.
    Webhook,
    /// A name that leaves the verdict to its value.
    Doubtful(Suspicion),
    /// A whole `Authorization` header, whose scheme may show.
    Header,
    Credential,
    /// Several credentials, like `api_keys`.
    Credentials,
    /// A credential whose name has everyday senses too, like `token` and `credentials`.
    Token,
    /// `pass`: a password, unless it reads as the name of a ticket.
    Pass,
    /// `tokens`, which are also counted.
    Tokens,
    /// `pin`, `door_code` and the like: a secret if it is a few digits, or random.
    Pin,
    /// `pin_code`: the same, unless it could be India's postal code of that name.
    PinCode,
    /// A credential that people may make of digits alone.
    Password,
    /// The catalog hides it.
    Sealed,
    /// The catalog shows it.
    Allowed,
}

impl Role {
    /// How suspect a string is under a key of this role, whatever is around it.
    pub fn suspicion(self) -> Suspicion {
        match self {
            Role::Doubtful(suspicion) => suspicion,
            Role::Auth | Role::Pin | Role::PinCode | Role::Community => Suspicion::Fair,
            Role::Keeper | Role::Ticket => Suspicion::Slight,
            Role::Header
            | Role::Credential
            | Role::Credentials
            | Role::SnmpCommunity
            | Role::Token
            | Role::Pass
            | Role::Tokens
            | Role::Password
            | Role::Sealed => Suspicion::Certain,
            _ => Suspicion::None,
        }
    }

    /// Whether a text is a secret under a key of this role, in a place that is this suspect.
    pub fn hides(self, suspicion: Suspicion, text: &str) -> bool {
        /// A count of keys has fewer digits than a PIN.
        const MAX_COUNT_BYTES: usize = 3;
        /// No model counts more tokens than this many digits hold.
        const MAX_TOKEN_DIGITS: usize = 9;
        let amount = text.split(" per ").next().unwrap_or(text);
        let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
        let is_ordinary = match self {
            Role::Pin if suspicion <= Suspicion::Fair => {
                return is_digit_code(text) || is_secret(Suspicion::Slight, text);
            }
            Role::PinCode if suspicion <= Suspicion::Fair => {
                return is_digit_code(text) && (text.len() != 6 || text.starts_with('0'));
            }
            Role::Ticket if suspicion <= Suspicion::Fair => {
                return text.split([':', '!', '.']).any(is_key_material);
            }
            // `code` in the record of a door's code.
            Role::Label if suspicion == Suspicion::Slight => return is_digit_code(text),
            Role::Credentials => {
                is_name_of_variable(text)
                    || is_name_of_secret(text)
                    || (is_quantity(amount) && (!is_digits || text.len() <= MAX_COUNT_BYTES))
            }
            // A forum's name may have digits too.
            Role::Community => {
                suspicion == Suspicion::Fair
                    && !text.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
            }
            Role::Doubtful(_) => is_symbol(text),
            Role::Tokens => is_quantity(amount) || (is_digits && text.len() <= MAX_TOKEN_DIGITS),
            Role::Token => is_everyday_sense(text),
            Role::Pass => {
                is_kind_of_ticket(text)
                    || (is_quantity(text) && (text.len() <= 2 || text.ends_with('%')))
            }
            Role::Value | Role::Plain => is_style(text),
            _ => false,
        };
        is_secret(suspicion, text)
            && !is_ordinary
            && !is_harmless(text)
            && !is_placeholder(&text[scheme_len(text)..])
    }

    /// Whether its value is no secret even inside a credential.
    pub fn only_describes(self) -> bool {
        matches!(self, Role::Descriptive | Role::Name | Role::SecretId)
    }

    /// Whether its value may name the value beside it.
    pub fn is_label(self) -> bool {
        matches!(self, Role::Name | Role::Label | Role::Title | Role::Key)
    }

    /// Whether a label beside it may name its value.
    pub fn is_value(self) -> bool {
        matches!(self, Role::Value | Role::Payload)
    }

    /// Whether the rest of its record may give its value away.
    pub fn depends_on_record(self) -> bool {
        self.is_value() || matches!(self, Role::Key | Role::Aside | Role::SecretId)
    }

    /// Whether some short numbers are hidden, and no others.
    pub fn is_pin(self) -> bool {
        matches!(self, Role::Pin | Role::PinCode)
    }

    /// Orders roles by how much they hide.
    pub fn weight(self) -> (Suspicion, bool) {
        (self.suspicion(), self.hides_digits())
    }

    /// Whether numbers are hidden too.
    pub fn hides_digits(self) -> bool {
        matches!(self, Role::Password | Role::Sealed)
    }
}

/// The names that a catalog hides and allows, folded to one case style.
#[derive(Clone, Copy, Default)]
pub struct Names<'a> {
    pub hide: &'a [&'a str],
    pub allow: &'a [&'a str],
}

impl Names<'_> {
    pub fn role(&self, key: &str) -> Role {
        self.listed(key).unwrap_or_else(|| conventional_role(key))
    }

    /// A quick test that passes every text with a hidden name in it, and few others.
    pub fn may_be_in(&self, text: &str) -> bool {
        credentials::may_name_credential(text) || self.sealed_may_be_in(text)
    }

    /// The same for the names that the catalog hides.
    pub fn sealed_may_be_in(&self, text: &str) -> bool {
        let is_in_text = |hidden: &&str| {
            let (first, text) = (hidden.bytes().next().unwrap_or_default(), text.as_bytes());
            let mut starts = memchr::memchr2_iter(first, first.to_ascii_uppercase(), text);
            let is_ruled_out = |at: usize| match (text.get(at + 1), hidden.as_bytes().get(1)) {
                (Some(next), Some(second)) => {
                    next.is_ascii_alphanumeric() && !next.eq_ignore_ascii_case(second)
                }
                _ => false,
            };
            let is_at = |at: usize| letters(&text[at..]).take(hidden.len()).eq(hidden.bytes());
            !hidden.is_ascii() || starts.any(|at| !is_ruled_out(at) && is_at(at))
        };
        self.hide.iter().any(is_in_text)
    }

    /// The role of a name that may stand for a credential. Most others are ruled out at a glance,
    /// so this suits the words of a text, which are too many to remember.
    pub fn secret_role(&self, name: &str) -> Option<Role> {
        let conventional =
            || credentials::may_name_credential(name).then(|| conventional_role(name));
        self.listed(name)
            .or_else(conventional)
            .filter(|role| role.suspicion() > Suspicion::None)
    }

    /// The role of a name that is itself data, such as `DB_PASSWORD` or `Admin password`.
    ///
    /// Only the end of a phrase counts: "Password reset emails" names no credential. And "Reset
    /// password" is more likely a title than a name.
    pub fn role_of_label(&self, label: &str) -> Option<Role> {
        let label = label.split('(').next().unwrap_or_default().trim();
        let label = &label[label.ceil_char_boundary(label.len().saturating_sub(MAX_NAME_BYTES))..];
        // As in "Password / PIN".
        if let Some((first, second)) = label.rsplit_once(" / ") {
            let role = self.role_of_label(second)?;
            let first = self.role_of_label(first);
            return first
                .filter(|it| it.weight() > role.weight())
                .or(Some(role));
        }
        let Some((start, last)) = label.rsplit_once(' ') else {
            // The address of a secret in a cloud's store.
            if label.contains("/secrets/")
                && (label.contains("://") || label.contains("/versions/"))
            {
                return Some(Role::Password);
            }
            let stem = label.trim_end_matches(|char: char| char.is_ascii_digit());
            let is_numbered_key = stem.len() < label.len() && stem.eq_ignore_ascii_case("key");
            let is_event = label
                .split_once(['_', '-'])
                .is_some_and(|(verb, noun)| is_title_word(verb) && noun == "password");
            return self
                .secret_role(label)
                .map(|role| {
                    if is_event && role != Role::Sealed {
                        Role::Doubtful(Suspicion::Fair)
                    } else {
                        role
                    }
                })
                .or(is_numbered_key.then_some(Role::Doubtful(Suspicion::Slight)));
        };
        if let Some(listed) = self.listed(label).or_else(|| self.listed(last)) {
            return (listed == Role::Sealed).then_some(listed);
        }
        if let Some((name, _)) = label.split_once(" for ").or(label.split_once(" - ")) {
            return self
                .role_of_label(name)
                .map(|role| Role::Doubtful(role.suspicion().min(Suspicion::Fair)));
        }
        // A first word such as "Admin" changes nothing, and one such as "Include" must not.
        let last_two = start.rfind(' ').map_or(label, |space| &label[space + 1..]);
        let alone = self
            .secret_role(last)
            .filter(|_| !last.eq_ignore_ascii_case("pass"));
        let role = alone.or_else(|| self.secret_role(last_two))?;
        let ends_phrase = alone.is_some() || Name::read(last_two).ends_with_credential;
        let is_event = start.eq_ignore_ascii_case("failed") || start.ends_with(" with");
        let is_title = is_event || start.split(' ').any(is_title_word);
        if (role.suspicion() == Suspicion::Certain || role == Role::Pin) && !is_title {
            Some(role)
        } else if ends_phrase && !is_title {
            Some(Role::Doubtful(role.suspicion()))
        } else {
            Some(Role::Doubtful(role.suspicion().min(Suspicion::Fair)))
        }
    }

    /// Whether two values side by side are a credential's name and the credential, as in
    /// `["X-Api-Key", "…"]`. They could be two names, so the second must look the part.
    pub fn is_pair(&self, name: &str, value: &str) -> bool {
        let names_one = |role: Role| role.suspicion() >= Suspicion::Strong;
        name.len() <= MAX_NAME_BYTES
            && !name.contains('=')
            && self.may_be_in(name)
            && self.role_of_label(name).is_some_and(names_one)
            && (is_secret(Suspicion::Fair, value) || (value.len() > 4 && is_pin(value)))
            && !(value.len() < name.len() + 4 && value.starts_with(name))
    }

    /// Whether some run of a name's words, as in `min_iban`, is one that the catalog hides.
    pub fn holds_sealed(&self, name: &str) -> bool {
        /// More words than a field and its operator have.
        const MAX_WORDS: usize = 16;
        if self.hide.is_empty() {
            return false;
        }
        let words: Vec<_> = words(name)
            .take(MAX_WORDS)
            .map(|word| word.text().to_vec())
            .collect();
        let mut runs = (1..=words.len())
            .flat_map(|length| words.windows(length))
            .map(<[_]>::concat);
        runs.any(|run| self.hide.iter().any(|hidden| hidden.as_bytes() == run))
    }

    fn listed(&self, name: &str) -> Option<Role> {
        if self.hide.is_empty() && self.allow.is_empty() {
            return None;
        }
        let is_name = |listed: &&str| {
            if name.is_ascii() {
                letters(name.as_bytes()).eq(listed.bytes())
            } else {
                fold(name) == *listed
            }
        };
        if self.hide.iter().any(is_name) {
            Some(Role::Sealed)
        } else {
            self.allow.iter().any(is_name).then_some(Role::Allowed)
        }
    }
}

/// ASCII text as `fold` spells it, with no allocation.
fn letters(text: &[u8]) -> impl Iterator<Item = u8> {
    let kept = text.iter().filter(|byte| byte.is_ascii_alphanumeric());
    kept.map(u8::to_ascii_lowercase)
}

/// Whether a word before a credential makes a title or a message of it, as in "Forgot password"
/// and "Top secret".
#[rustfmt::skip]
pub fn is_title_word(word: &str) -> bool {
    in_set!(word,
        "add bad can't cannot change changed check create delete expired fix forgot forgotten generate hide how
         implement improve incorrect invalid leaked lost missing recover remove renew reset revoke rotate show top trade unable
         unexpected update validate weak wrong")
}

#[rustfmt::skip]
fn conventional_role(key: &str) -> Role {
    let name = Name::read(key);
    let (before, last) = (name.last_but_one.text(), name.last.text());
    match (name.suspicion, last) {
        (Suspicion::None, b"pin" | b"puk") if name.word_count <= 2 && !in_set!(before, "has is map") => Role::Pin,
        (Suspicion::None, b"pincode") => Role::PinCode,
        (Suspicion::None, b"code") if before == b"pin" => Role::PinCode,
        (Suspicion::None, b"code" | b"codes") if is_code_of_entry(before) => Role::Pin,
        (Suspicion::None, _) => harmless_role(&name, key),
        (Suspicion::Certain, _) if in_set!(last, "password passcode passwd pwd otp cvc cvv") => Role::Password,
        (Suspicion::Strong, b"pin") => Role::Password,
        (Suspicion::Certain, b"keys" | b"passwords" | b"secrets") => Role::Credentials,
        (Suspicion::Certain, b"communities" | b"community") => Role::SnmpCommunity,
        (Suspicion::Certain, b"tokens") => Role::Tokens,
        (Suspicion::Certain, b"token") if in_set!(before, "access api auth bot private refresh reset secret session") => Role::Credential,
        (Suspicion::Certain, _) if in_set!(last, "authorization cookie credential credentials token") => Role::Token,
        (Suspicion::Certain, b"pass") if name.word_count == 1 => Role::Pass,
        (Suspicion::Certain, b"a" | b"b") if before == b"token" => Role::Token,
        (Suspicion::Certain, b"header") => Role::Header,
        (Suspicion::Certain, _) => Role::Credential,
        (_, b"key") if name.word_count == 2 && is_setting(before) => Role::Name,
        (_, b"auth") if name.word_count == 1 => Role::Auth,
        (suspicion, _) => Role::Doubtful(suspicion),
    }
}

/// What `code` lets somebody in after.
#[rustfmt::skip]
fn is_code_of_entry(word: &[u8]) -> bool {
    in_set!(word,
        "access activation alarm door enrollment entry fa gate invitation invite keypad lock lockbox login mfa otp
         pairing security sms time totp unlock verification")
}

#[rustfmt::skip]
fn harmless_role(name: &Name, key: &str) -> Role {
    let (before, last) = (name.last_but_one.text(), name.last.text());
    let is_bare = name.word_count == 1;
    let is_of_setting = is_bare || (name.word_count <= 3 && is_setting(before));
    match last {
        b"key" | b"k" if is_bare => Role::Key,
        b"name" | b"key" if is_of_setting => Role::Name,
        // Some names have no word breaks, such as ServiceNow's `fieldname` and `oldvalue`.
        _ if is_bare && last.strip_suffix(b"name").is_some_and(is_setting) => Role::Name,
        _ if is_bare && last.strip_suffix(b"value").is_some_and(|it| is_setting(it) || is_version(it)) => Role::Value,
        _ if is_bare && in_set!(last, "attribute field header id kind label path setting slug type variable")
            => Role::Name,
        _ if is_bare && in_set!(last, "code column item loc macro var option param parameter property") => Role::Label,
        b"question" | b"title" if is_bare => Role::Title,
        b"name" if name.word_count == 2 && (is_version(before) || before == b"key") => Role::Name,
        // LoRaWAN's session keys, and Windows' hashes of passwords.
        b"key" if key.ends_with("SKey") || key.ends_with("_s_key") => Role::Keeper,
        b"hash" if in_set!(before, "lm nt ntlm") => Role::Doubtful(Suspicion::Slight),
        _ if matches!(before, b"key" | b"keys") && in_set!(last, "b base hex") => Role::Doubtful(Suspicion::Slight),
        // Consul and Nomad call a credential so. Other spellings mostly refer to one.
        b"id" if key == "SecretID" => Role::Doubtful(Suspicion::Fair),
        b"id" if before == b"secret" && in_set!(name.first.text(), "approle vault") && !key.contains(char::is_lowercase)
            => Role::Doubtful(Suspicion::Fair),
        b"id" if in_set!(before, "credentials secret") && name.word_count == 2 => Role::SecretId,
        b"id" if before == b"session" && name.word_count == 2 => Role::Ticket,
        b"ticket" if is_bare => Role::Ticket,
        // Kafka's name for a login.
        b"info" if before == b"user" && key.contains("basic") => Role::Credential,
        b"rows" if is_bare => Role::Rows,
        b"response" if before == b"saml" => Role::Doubtful(Suspicion::Slight),
        b"pc" if key == "OPc" => Role::Doubtful(Suspicion::Slight),
        b"assertion" | b"verifier" => Role::Doubtful(Suspicion::Slight),
        // The shortest are the private parts of a JSON Web Key, and a SIM's keys.
        _ if is_bare && in_set!(last,
            "access csrf d dp dq keys ki kubeconfig ntlm opc p private q qi refresh seed session sk wif xprv xsrf")
            => Role::Doubtful(Suspicion::Slight),
        b"webhook" => Role::Webhook,
        b"uri" | b"url" if in_set!(before, "activation hook ingest invitation invite magic reset webhook")
            => Role::Webhook,
        b"link" if in_set!(before, "activation invitation invite login magic reset") => Role::Webhook,
        b"value" | b"values" | b"val" if is_of_setting || (name.word_count == 2 && is_version(before)) => Role::Value,
        _ if is_bare && in_set!(last, "after before content current data default from input new old payload to v")
            => Role::Payload,
        _ if is_bare && in_set!(last, "answer attributes computed contents encoded plaintext raw text") => Role::Aside,
        b"value" => Role::Aside,
        b"data" | b"string" if in_set!(before, "from string to user") => Role::Payload,
        _ if (is_bare || before == b"is") && in_set!(last,
            "concealed confidential encrypted masked secret secure secured sensitive") => Role::Flag,
        b"community" | b"communities" if is_bare => Role::Community,
        _ if is_paging(name) => Role::Paging,
        _ if name.is_descriptive || (before, last) == (b"public", b"key") => Role::Descriptive,
        _ if keeps_keys(last) || (keeps_keys(before) && is_collection(last)) => Role::Keeper,
        _ if name.is_attribute => Role::Attribute,
        _ if key == "i18n" || in_set!(last,
            "captions de descriptions en errors es fr help hints ja labels messages nl placeholders pt strings texts
             translation translations") => Role::Captions,
        _ => Role::Plain,
    }
}

/// What `name`, `key` and `value` may follow in a setting, as in `ParameterKey`.
#[rustfmt::skip]
fn is_setting(word: &[u8]) -> bool {
    in_set!(word,
        "attribute column config env field header meta option output param parameter property setting var variable")
}

/// What tells the values of one setting apart, as in `old_value`.
#[rustfmt::skip]
fn is_version(word: &[u8]) -> bool {
    in_set!(word, "after attempted before current default display from new old previous raw rejected string text to")
}

/// What may follow a protocol in the name of its settings, as in `tacacs_servers`.
#[rustfmt::skip]
fn is_collection(word: &[u8]) -> bool {
    in_set!(word, "ap config host hosts keys plus server servers settings sta")
}

/// Of the names that are no credential's, those of a link to another page or of a token for one.
#[rustfmt::skip]
fn is_paging(name: &Name) -> bool {
    let leads_on = |word: &[u8]| matches!(word, b"next" | b"prev" | b"previous");
    let (before, last) = (name.last_but_one.text(), name.last.text());
    match last {
        b"href" | b"link" | b"page" | b"uri" | b"url" => leads_on(before) || before == b"page",
        b"continuation" | b"cursor" | b"next" | b"pagetoken" | b"prev" | b"previous" | b"skiptoken" => true,
        b"token" => in_set!(before, "continuation next page pagination"),
        _ => false,
    }
}
