//! Which field names stand for a credential. The gateway masks by this, and the importer holds
//! operations back by it.

use crate::in_set;
use crate::openings::Openings;
use crate::words::{Word, words};

/// How strongly a name suggests that its value is a secret. The weaker the name, the more the
/// value itself must look like one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspicion {
    /// It names no credential: `title`, `token_type`, `sort_key`.
    #[default]
    None,
    /// It does if a machine made the value up: `acme_key`, `auth`.
    Slight,
    /// It does if the value looks like a password: `exam_pass`, `password_reset`.
    Fair,
    /// It does unless the value is a date, a count or the like: `token_acme`, `ACME_KEY`.
    Strong,
    /// It does whatever the value: `password`, `api_key_prod`.
    Certain,
}

/// Whether a name such as `dbPassword`, `API-KEY` or `client_secret_2` stands for a credential,
/// and not for something about one, such as `token_type` or `nextPageToken`.
pub fn names_credential(name: &str) -> bool {
    suspicion(name) >= Suspicion::Strong
}

/// How strongly a name suggests a secret. Most names are ruled out before they are split.
pub fn suspicion(name: &str) -> Suspicion {
    if may_name_credential(name) {
        Name::read(name).suspicion
    } else {
        Suspicion::None
    }
}

/// A quick test that passes every text with the name of a credential in it, and few others.
pub fn may_name_credential(text: &str) -> bool {
    find_stem(text.as_bytes()).is_some()
}

/// A place in or just after the first word of a text that passes that test.
pub fn find_stem(text: &[u8]) -> Option<usize> {
    /// Every rule below needs one of these somewhere in the name. A space is the name's end.
    /// The last three are of the flags that mark a value as secret.
    #[rustfmt::skip]
    static STEMS: Openings = Openings::of(&[
        "auth", "bear", "code", "conn", "cook", "cred", "cvc", "cvv", "dsn", "hmac", "jwt", "key", "mmun",
        "mnem", "nnwo", "otp", "pass", "pat ", "pat_", "pepp", "pin ", "psk", "pw", "rase", "salt", "sas ",
        "secr", "seed", "senh", "sess", "toke", "twoo", "b_pa", "bpat", "pswd", "puk ", "paro", "hasl", "nord",
        "sona", "asan", "hesl", "jels", "паро", "Паро", "密码", "密碼", "パス", "비밀", "mask", "secu", "sens",
    ]);
    STEMS.find(text)
}

/// What one pass over a name's words shows.
#[derive(Default)]
pub struct Name {
    /// How strongly it suggests a secret.
    pub suspicion: Suspicion,
    /// Whether its last word is the credential, as in `db_password` and not in `password_hint`.
    pub ends_with_credential: bool,
    /// Whether it could say something about a credential, such as whose it is or when it ends.
    pub is_descriptive: bool,
    /// Whether it likely does, though a secret could stand under it too: `region`, `hint`.
    pub is_attribute: bool,
    /// How many words it has.
    pub word_count: usize,
    /// The first word.
    pub first: Word,
    /// The word before the last, or an empty one.
    pub last_but_one: Word,
    /// The last word.
    pub last: Word,
}

impl Name {
    /// Reads a name in any case style.
    pub fn read(text: &str) -> Self {
        let (mut name, is_suspect) = (Name::default(), may_name_credential(text));
        let (mut after_credential, mut ending) = (None, Suspicion::None);
        // Salesforce ends the name of a custom field so.
        for word in words(text.strip_suffix("__c").unwrap_or(text)) {
            if ending == Suspicion::Certain {
                after_credential = Some(word);
            }
            if is_suspect {
                ending = noun(name.last.text(), word.text());
            }
            if name.word_count == 0 {
                name.first = word;
            }
            (name.last_but_one, name.last) = (name.last, word);
            name.word_count += 1;
        }
        let (before, last) = (name.last_but_one.text(), name.last.text());
        name.is_descriptive = is_descriptive(last) || (last == b"last" && text.ends_with('4'));
        name.is_attribute = !name.is_descriptive && is_attribute(last);
        if is_suspect && !text.is_ascii() && PASSWORD_IN_SCRIPTS.iter().any(|it| text.ends_with(it))
        {
            ending = Suspicion::Certain;
        }
        if is_suspect
            && !name.is_flag_or_count()
            && !name.only_sounds_secret()
            && text != "ClientToken"
            && !(text.contains("kubernetes.io/") && last == b"secret")
        {
            ending = ending.max(last_noun(before, last));
            if is_environment_variable(text) && matches!(last, b"key" | b"pass" | b"auth") {
                ending = raised(ending);
            }
            name.ends_with_credential = ending >= Suspicion::Strong;
            let of_tail = after_credential.map(|next| whole_tail(next.text(), last));
            let of_tail = of_tail.unwrap_or_default();
            name.suspicion = ending.max(if is_environment_variable(text) && !name.is_attribute {
                raised(of_tail)
            } else {
                of_tail
            });
            if name.first.text() == b"required" {
                name.suspicion = name.suspicion.min(Suspicion::Fair);
            }
        }
        name
    }

    /// Names from WebDAV, .NET, AWS and Helm that hold an id, a hash or the name of a secret. So does AWS's
    /// `ClientToken`, unlike Vault's `client_token`.
    #[rustfmt::skip]
    fn only_sounds_secret(&self) -> bool {
        matches!((self.first.text(), self.last_but_one.text(), self.last.text()),
            (b"change", b"change", b"token") | (b"creation", b"creation", b"token") | (b"lock", b"lock", b"token")
            | (b"public", b"key", b"token") | (b"client", b"request", b"token") | (_, b"existing", b"secret") | (b"checksum", _, _)
            | (b"existing", _, b"key"))
    }

    /// `has_password` is a flag. `enable_password` is what a router asks for.
    #[rustfmt::skip]
    fn is_flag_or_count(&self) -> bool {
        match self.first.text() {
            b"enable" => !(self.word_count == 2 && in_set!(self.last.text(),
                "pass passwd password secret")
                || matches!(self.last.text(), b"encrypted" | b"hash")),
            first => in_set!(first, "allow automount can has include is max min num require requires"),
        }
    }
}

/// "Password" in scripts that [`words`] does not read.
const PASSWORD_IN_SCRIPTS: [&str; 6] =
    ["пароль", "Пароль", "密码", "密碼", "パスワード", "비밀번호"];

/// Deployments keep their secrets in these, so `ACME_KEY` is more suspect than `acme_key`.
fn is_environment_variable(text: &str) -> bool {
    text.contains('_') && !text.contains(char::is_lowercase)
}

fn raised(suspicion: Suspicion) -> Suspicion {
    match suspicion {
        Suspicion::Slight | Suspicion::Fair => Suspicion::Strong,
        other => other,
    }
}

fn certain_if(is_credential: bool) -> Suspicion {
    if is_credential {
        Suspicion::Certain
    } else {
        Suspicion::None
    }
}

/// What a word means after the word `before`, wherever the two stand in a name.
#[rustfmt::skip]
fn noun(before: &[u8], word: &[u8]) -> Suspicion {
    let singular = word.strip_suffix(b"s").filter(|stem| !stem.ends_with(b"s"));
    let word = singular.unwrap_or(word);
    // Some names have no word breaks, such as `PGPASSWORD`: the qualifier is then the word's own start.
    let qualifier = |noun: &[u8]| word.strip_suffix(noun).map(|start| if start.is_empty() { before } else { start });
    if let Some(kind) = qualifier(b"token") {
        let is_other = in_set!(kind,
            "bos cls concurrency correlation eos idempotency jsonweb mask pad sep stop unk version");
        return certain_if(!(is_other || is_paging_token(kind) || (singular.is_some() && is_token_count(kind))));
    }
    if let Some(kind) = qualifier(b"key") {
        let is_secret = is_secret_key(kind) || (singular.is_some() && in_set!(kind, "function root system"));
        return if is_secret { Suspicion::Certain } else if word == b"key" { other_key(kind) } else { Suspicion::None };
    }
    if let Some(kind) = qualifier(b"pass").or(qualifier(b"pw")) {
        return certain_if(is_login(kind));
    }
    certain_if(match word {
        b"answer" => in_set!(before, "recovery secret security"),
        b"pat" => in_set!(before, "ado azure devops gh github gitlab"),
        b"seed" => in_set!(before, "mfa otp totp wallet"),
        b"code" => matches!(before, b"backup" | b"recovery" | b"scratch"),
        b"community" => in_set!(before, "read ro rw snmp snmpv trap write"),
        b"communitie" => before == b"snmp",
        b"data" | b"material" | b"pem" => before == b"key",
        b"phrase" => matches!(before, b"pass" | b"recovery" | b"seed" | b"auth" | b"priv"),
        b"word" => before == b"pass",
        b"string" => matches!(before, b"community" | b"conn" | b"connection"),
        b"passe" => before == b"de",
        _ if is_always_credential(word) => true,
        _ => word.ends_with(b"password") || word.ends_with(b"passwd") || word.ends_with(b"secret"),
    })
}

/// The second list is "password" in other languages. The `ñ` of `contraseña` ends a word here.
#[rustfmt::skip]
fn is_always_credential(word: &[u8]) -> bool {
    in_set!(word,
        "cred credential jsessionid keytab mnemonic passcode passhash passphrase passwrd phpsessid psk pswd pwd
         pwhash pword rocommunity rwcommunity sessionid")
        || in_set!(word,
            "contrase contrasena contrasenia haslo heslo jelszo kennwort losenord motdepasse parola passord passwort
             salasana senha wachtwoord")
}

/// What a word means only at the end of a name: `Authorization` is a credential, and neither
/// `authorization_flow` nor `work_authorization` is.
#[rustfmt::skip]
fn last_noun(before: &[u8], word: &[u8]) -> Suspicion {
    match (before, word) {
        (_, b"bearer" | b"cookie" | b"dsn" | b"jwt" | b"otp" | b"totp" | b"cvc" | b"cvv")
        | (b"" | b"header" | b"http" | b"proxy" | b"x", b"authorization")
        | (b"auth" | b"authorization", b"header")
        | (_, b"masterauth")
        | (b"", b"pass") => Suspicion::Certain,
        (b"basic" | b"proxy" | b"redis" | b"registry" | b"x", b"auth")
        | (b"auth" | b"hash" | b"key" | b"nonce" | b"secure", b"salt") => Suspicion::Strong,
        (_, b"pin") if in_set!(before, "account admin atm card door security sim unlock user voicemail")
            => Suspicion::Strong,
        (_, b"pass") if in_set!(before, "annual battle boarding bus day first mountain render season ski")
            => Suspicion::None,
        (_, b"pass" | b"pw" | b"cookies") | (b"", b"auth") | (b"auth" | b"authorization" | b"key", b"string" | b"value")
            => Suspicion::Fair,
        (b"sonar" | b"dsonar", b"login")
        | (_, b"auth" | b"hmac" | b"pepper" | b"salt" | b"sas")
        | (b"" | b"key", b"pat")
        | (b"auth" | b"authorization" | b"device" | b"reset", b"code") => Suspicion::Slight,
        _ => Suspicion::None,
    }
}

/// What all the words after a credential make of it, given the next and the last. They are two in
/// `token_service_test`, which is about a service, and in `password_reset_code`, which is a code.
#[rustfmt::skip]
fn whole_tail(next: &[u8], last: &[u8]) -> Suspicion {
    match (tail(next), last) {
        (_, b"code" | b"hash" | b"key" | b"pin" | b"value") => Suspicion::Certain,
        (Suspicion::Fair, _) => tail(last).min(Suspicion::Fair),
        _ => tail(last),
    }
}

/// What one word makes of a credential before it.
#[rustfmt::skip]
fn tail(word: &[u8]) -> Suspicion {
    match word {
        _ if is_descriptive(word) => Suspicion::None,
        _ if in_set!(word,
            "a again b backup base clear confirm confirmation current data dev digest enc encoded encrypted hash
             hashed hex json key live new old pem plain plaintext previous primary prod production raw repeat
             secondary staging string test text value") => Suspicion::Certain,
        // These can only say whose password it is.
        _ if in_set!(word, "admin db ftp ldap mysql phrase root smtp ssh vpn wifi word") => Suspicion::Certain,
        b"last" | b"santa" => Suspicion::None,
        // These may as well say what it is for.
        _ if in_set!(word, "author org organization project site team tenant vendor website workspace") => Suspicion::Strong,
        _ if is_attribute(word) || in_set!(word,
            "age attempts backend bucket budget complexity consent consumed cost engine env environment error errors
             event exchange exists found header help helper hint holder holders ingredient left level link location
             login management manager menu message minute minutes network number page param parameter placeholder policies
             present prompt protected question reason remaining request requested reset resets result revoked rotated
             rotation rules sale scan scanner scanning score second sent service set sharing spent standard storage
             store supply swap template title total transfer transfers valid validation var variable verified
             versions") => Suspicion::Fair,
        _ => Suspicion::Strong,
    }
}

#[rustfmt::skip]
fn is_paging_token(kind: &[u8]) -> bool {
    kind.ends_with(b"page") || in_set!(kind,
        "after backward before continuation continue cursor delta end forward marker next offset pagination paging
         prev previous resume resumption scroll skip start starting sync watch")
}

/// The tokens that a language model counts, and those of a design system.
#[rustfmt::skip]
fn is_token_count(kind: &[u8]) -> bool {
    in_set!(kind,
        "audio available billed budget cached completion context daily design estimated image input max min monthly
         num output prompt reasoning remaining text thinking total training used")
}

/// What `key` is a secret after.
#[rustfmt::skip]
fn is_secret_key(kind: &[u8]) -> bool {
    kind.ends_with(b"api") || in_set!(kind,
        "access account activation admin aes anthropic app application auth authentication client consumer crypto
         decryption deploy developer encrypt encryption fernet hmac ike ingest instrumentation integration ipsec isakmp jwt licence
         license mailgun master md ntp openai ospf pass preshared priv privacy private radius recovery secret
         security sendgrid service session shared signing ssh ssl stream subscription symmetric tacacs tls unseal
         validation webhook wep wifi wpa write")
}

/// Most other keys find a record, and some of those are made up at random too.
#[rustfmt::skip]
fn other_key(kind: &[u8]) -> Suspicion {
    let finds_record = kind.is_empty() || in_set!(kind,
        "aggregation alert analysis anon article asset attribute blob board branch bucket business by cache campaign
         category change column commit component composite config content conversation correlation customer dataset date
         dedup dedupe deduplication dimension document entity entry epic error evaluated event experiment external
         feature field file flag folder for foreign form from gpg group grouping hash host hot idempotence
         idempotency image incident index issue item job label last layout list locale location lock lookup media
         message meta metric n natural next object of order ordering page parameter parent partition per pgp plan
         product profile project pub public publishable range record reference report request resource row rule run s
         segment series shard site sort source space start step surrogate table tag target task template thread
         ticket topology trace tracking translation unique variant variation verification verify version view websocket with
         workflow");
    if finds_record { Suspicion::None } else { Suspicion::Slight }
}

/// What `pass` and `pw` are a password after.
#[rustfmt::skip]
fn is_login(kind: &[u8]) -> bool {
    kind.ends_with(b"server") || in_set!(kind,
        "admin amqp api app auth become bind bmc crypto database db default elastic email enable fi grafana ftp http imap ipmi key keystore
         ldap login mail master mongo mq mqtt mysql new old pg postgres priv proxy rabbit rabbitmq redis require root
         router sftp smtp sql ssh store su sudo user vault vnc vpn wifi")
}

/// The settings in which a bare `key` or `community` is a secret, as in `{"tacacs": {"key": "…"}}`.
#[rustfmt::skip]
const KEEPERS: &[&str] = &[
    "auth", "authentication", "encryption", "hmac", "hsrp", "ipsec", "isakmp", "keychain", "ntp", "ospf", "radius", "signing",
    "snmp", "snmpv", "ssl", "tacacs", "tacplus", "tls", "tsig", "vpn", "vrrp", "wep", "wifi", "wireless", "wlan", "wpa",
];

/// Whether a bare `key` or `community` is a secret inside an object of this name.
pub fn keeps_keys(word: &[u8]) -> bool {
    KEEPERS.iter().any(|keeper| keeper.as_bytes() == word)
}

/// A place in or just after the first word of a text that may be such a name.
pub fn find_keeper(text: &[u8]) -> Option<usize> {
    static OPENINGS: Openings = Openings::of(KEEPERS);
    OPENINGS.find(text)
}

#[rustfmt::skip]
fn is_descriptive(word: &[u8]) -> bool {
    in_set!(word,
        "aaguid accessor address alg algorithm amount arn at attribute audience available balance by change changed contract
         count created date days decimals description display domain duration email enabled endpoint etag expiration
         expired expires expiry field fields file fingerprint flow format four href id identifier ids in intent ip
         issued issuer kid kind label length lifetime limit logo method methods mode modified name names namespace
         nickname on owner path pk policy prefix price provider ref requests required scheme scope scopes seconds
         size source stage stages state status strength supported symbol threshold thumbprint time timestamp ttl type types
         updated uri url usage used user username uuid validity version")
}

/// What is said of a credential, and is never what one is for: `database` would not do here.
#[rustfmt::skip]
fn is_attribute(word: &[u8]) -> bool {
    in_set!(word,
        "action actions age alias analyzer author bits brand browser category chain class color comment complexity
         country creator currency curve degree encoder encoding environment event events example family frequency
         grant height icon institution interval language lemma level lifespan locale location message org organization
         origin os outcome pattern period permission permissions placeholder plan platform port pos priority product project
         protocol purpose quota rank rate reason region resource resources role roles rotation rule rules schedule
         seats severity site specialty strategy subject summary supply tag tags team tenant tier timeout transports
         unit use vendor visibility volume website window workspace year")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn all_are(expected: Suspicion, names: &str) {
        for name in names.split_whitespace() {
            assert_eq!(suspicion(name), expected, "{name}");
        }
    }

    #[test]
    fn credentials_are_known_in_every_case_style() {
        all_are(
            Suspicion::Certain,
            "password Password2 dbPassword PGPASSWORD pass db_pass pass_word password_hash secrets client-secret \
             SECRET_KEY_BASE aws_secret_access_key token accessToken authtoken page_access_token id_token \
             APIKey apikey X-API-Key api_keys API_KEY_PROD privateKeyPem private.key auth_psk key_data \
             totp_seed github_pat Authorization Set-Cookie credentials recovery_codes connectionString \
             enable_password enable_secret ansible_become_pass REDIS_PASS snmp_community radius_key OPENAI_KEY \
             authorization_header rootpass bind_pw mnemonic sessionid PHPSESSID sentry_dsn bearer jwt otp cvv cvc \
             wallet_seed recovery_phrase conn_string connString keytab Passwort contraseña senha mot_de_passe \
             Kennwort wachtwoord пароль 密码 email_change_token base_token Portal_Password__c",
        );
    }

    #[test]
    fn a_doubtful_name_leaves_the_verdict_to_its_value() {
        all_are(
            Suspicion::Strong,
            "token_acme ACME_KEY ACME_PASS card_pin password_server password_site",
        );
        all_are(
            Suspicion::Fair,
            "exam_pass password_last_set tokens_remaining password-reset TokenServiceTest auth pw",
        );
        all_are(Suspicion::Slight, "acme_key salt pepper hmac sas pat");
    }

    #[test]
    fn counts_flags_references_and_paging_tokens_are_not_credentials() {
        all_are(
            Suspicion::None,
            "key keys public_key topologyKey monkey secretary tokenizer bypass pass_through boarding_pass passed address \
             token_type token_count max_tokens has_password password_change_date secretName secretKeyRef \
             access_key_id token_expires_at authorization_flow cookie_domain nextPageToken next_token \
             $skiptoken NextContinuationToken pagetoken after_token input_tokens token_amount work_authorization \
             secret_santa llm_max_tokens enable_password_login SORT_KEY community",
        );
    }
}
