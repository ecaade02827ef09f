//! The secrets that are known by their own shape, or by the words before them.
//!
//! To teach the mask a new one, add a row here and an example to the labelled sets. The kinds were
//! learnt from gitleaks and from Sentry's data scrubber. Names such as `password` are not here:
//! they are the same in text as in JSON, and come from the conventions.

use super::super::look::Look;
use Alphabet::{Base62, Base64, Capitals, Crypt, Dotted, Hex, UrlSafe};

/// What may follow the prefix of a key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alphabet {
    Hex,
    /// Capital letters and digits.
    Capitals,
    /// Letters and digits.
    Base62,
    /// Letters, digits, `-` and `_`.
    UrlSafe,
    /// Those, and `.`, `=` and `~`.
    Dotted,
    /// Letters, digits, `+`, `/`, `=`, `-` and `_`.
    Base64,
    /// The parts of a password's hash.
    Crypt,
}

/// A secret that is known by how it starts.
pub struct Prefixed {
    pub prefix: &'static str,
    pub shape: Shape,
}

pub enum Shape {
    /// At least so many characters of an alphabet, which do not read as words.
    Key(Alphabet, usize),
    /// A signed or encrypted JSON Web Token.
    WebToken,
    /// A private key's PEM text, in base64 once more.
    EncodedPem,
    /// An address that lets anyone in. So many steps of the path after the prefix may show.
    Address(usize),
    /// A step in a path on any host. What follows lets anyone in, if it ends in a long random step.
    Entrance,
}

const fn key(prefix: &'static str, alphabet: Alphabet, least: usize) -> Prefixed {
    shaped(prefix, Shape::Key(alphabet, least))
}

const fn shaped(prefix: &'static str, shape: Shape) -> Prefixed {
    Prefixed { prefix, shape }
}

#[rustfmt::skip]
pub const PREFIXED: &[Prefixed] = &[
    shaped("eyJ", Shape::WebToken), shaped("eyAi", Shape::WebToken),
    shaped("LS0tLS1CRUdJTi", Shape::EncodedPem),
    key("xprv", Base62, 100), key("SWMTKN-", UrlSafe, 40),                                          // Wallets, Docker Swarm
    key("porthole_", UrlSafe, 20),

    // Hashes of passwords
    key("$1$", Crypt, 20), key("$5$", Crypt, 20), key("$6$", Crypt, 20), key("$y$", Crypt, 20),     // crypt
    key("$8$", Crypt, 20), key("$9$", Crypt, 16),                                                   // Cisco, Juniper
    key("$2a$", Crypt, 20), key("$2b$", Crypt, 20), key("$2y$", Crypt, 20),                         // bcrypt
    key("$argon2", Crypt, 20), key("$scrypt$", Crypt, 20), key("$pbkdf2", Crypt, 20),
    key("$apr1$", Crypt, 20), key("$P$", Crypt, 20), key("{SSHA}", Base64, 20),                     // Apache, WordPress, LDAP
    key("{SHA}", Base64, 20), key("{CRYPT}", Crypt, 13),
    key("pbkdf2_sha256$", Crypt, 20), key("SCRAM-SHA-256$", Crypt, 20),                             // Django, PostgreSQL

    // Clouds and hosting
    key("AKIA", Capitals, 16), key("ASIA", Capitals, 16), key("ABSK", Base64, 60),                  // AWS
    key("IQoJb3JpZ2lu", Base64, 60), key("FwoGZXIvYXdz", Base64, 60),                               // AWS sessions
    key("AIza", UrlSafe, 30), key("ya29.", Dotted, 20), key("GOCSPX-", UrlSafe, 20),                // Google
    key("1//0", UrlSafe, 30),
    key("LTAI", Base62, 16),                                                                        // Alibaba
    key("dop_v1_", Base62, 30), key("doo_v1_", Base62, 30), key("dor_v1_", Base62, 30),             // DigitalOcean
    key("HRKU-", UrlSafe, 30),                                                                      // Heroku
    key("fo1_", UrlSafe, 30), key("fm2_", Base64, 40),                                              // Fly.io
    key("nfp_", Base62, 30), key("rnd_", Base62, 24), key("vcp_", Base62, 24),                      // Netlify, Render, Vercel
    key("sha256~", UrlSafe, 40),                                                                    // OpenShift
    key("tskey-", UrlSafe, 20),                                                                     // Tailscale
    key("pul-", Hex, 40), key("atlasv1.", Dotted, 40),                                              // Pulumi, Terraform

    // Code and packages
    key("ghp_", Base62, 20), key("gho_", Base62, 20), key("ghu_", Base62, 20),                      // GitHub
    key("ghs_", Base62, 20), key("ghr_", Base62, 20), key("github_pat_", UrlSafe, 20),
    key("glpat-", Dotted, 20), key("gldt-", Dotted, 20), key("glrt-", Dotted, 20),                  // GitLab
    key("glptt-", Dotted, 20), key("glcbt-", Dotted, 20), key("gloas-", Dotted, 20),
    key("glagent-", Dotted, 20), key("glft-", Dotted, 20), key("GR1348941", UrlSafe, 20),
    key("ATATT", Base64, 30), key("ATCTT", Base64, 30), key("ATBB", Base62, 24),                    // Atlassian
    key("npm_", Base62, 30), key("pypi-", UrlSafe, 40), key("rubygems_", Hex, 40),
    key("dckr_pat_", UrlSafe, 20), key("dckr_oat_", UrlSafe, 20),                                   // Docker
    key("AKCp", Base62, 60), key("cmVmdGtu", Base62, 40),                                           // Artifactory
    key("CCIPAT_", UrlSafe, 30), key("bkua_", Base62, 30),                                          // CircleCI, Buildkite
    key("sqp_", Hex, 40), key("squ_", Hex, 40), key("sqa_", Hex, 40), key("sgp_", UrlSafe, 40),     // SonarQube, Sourcegraph
    key("PMAK-", UrlSafe, 40),                                                                      // Postman

    // Stores of secrets
    key("hvs.", UrlSafe, 20), key("hvb.", UrlSafe, 20), key("hvr.", UrlSafe, 20),                   // Vault
    key("dp.pt.", Dotted, 30), key("dp.st.", Dotted, 30), key("dp.sa.", Dotted, 30),                // Doppler
    key("ops_eyJ", Base64, 40), key("AGE-SECRET-KEY-1", Capitals, 40),                              // 1Password, age

    // Data and monitoring
    key("dapi", Hex, 32), key("pscale_", Dotted, 30), key("AVNS_", UrlSafe, 16),                    // Databricks, PlanetScale, Aiven
    key("sbp_", Base62, 30), key("sb_secret_", UrlSafe, 20), key("pnu_", Base62, 30),               // Supabase, Prefect
    key("glsa_", UrlSafe, 30), key("glc_", Base64, 30), key("eyJrIjoi", Base64, 30),                // Grafana
    key("sntrys_", Base64, 30), key("sntryu_", Base62, 30), key("dt0c01.", Dotted, 40),             // Sentry, Dynatrace
    key("NRAK-", Base62, 20), key("NRII-", UrlSafe, 20), key("phx_", Base62, 30),                   // New Relic, PostHog

    // Models
    key("sk-", UrlSafe, 20), key("hf_", Base62, 30), key("gsk_", Base62, 30),                       // OpenAI, Anthropic, Hugging Face, Groq
    key("r8_", Base62, 30), key("pplx-", Base62, 30), key("xai-", Base62, 40),                      // Replicate, Perplexity, xAI
    key("pcsk_", UrlSafe, 30), key("lsv2_", UrlSafe, 30), key("nvapi-", UrlSafe, 40),               // Pinecone, LangSmith, NVIDIA

    // Payments and shops
    key("sk_live_", Base62, 16), key("sk_test_", Base62, 16), key("sk_", UrlSafe, 24),              // Stripe, and its imitators
    key("rk_live_", Base62, 16), key("rk_test_", Base62, 16), key("whsec_", Base64, 20),
    key("sq0atp-", UrlSafe, 20), key("sq0csp-", UrlSafe, 20), key("EAA", UrlSafe, 56),              // Square, Meta
    key("access_token$", Crypt, 40), key("FLWSECK", UrlSafe, 20),                                   // Braintree, Flutterwave
    key("shpat_", Base62, 30), key("shpca_", Base62, 30), key("shppa_", Base62, 30),                // Shopify
    key("shpss_", Base62, 30),
    key("shippo_", UrlSafe, 40), key("EZAK", Base62, 50),                                           // Shippo, EasyPost

    // Messages and work
    key("xoxb-", UrlSafe, 20), key("xoxp-", UrlSafe, 20), key("xoxa-", UrlSafe, 20),                // Slack
    key("xoxr-", UrlSafe, 20), key("xoxs-", UrlSafe, 20), key("xoxc-", UrlSafe, 20),
    key("xoxe", Dotted, 20), key("xapp-", UrlSafe, 20),
    key("SG.", Dotted, 40), key("key-", Hex, 32), key("xkeysib-", UrlSafe, 40),                     // SendGrid, Mailgun, Brevo
    key("SK", Hex, 32),                                                                             // Twilio
    key("lin_api_", Base62, 30), key("ntn_", Base62, 30), key("secret_", Base62, 40),               // Linear, Notion
    key("figd_", UrlSafe, 30), key("pat-na1-", UrlSafe, 30), key("pat-eu1-", UrlSafe, 30),          // Figma, HubSpot
    key("CFPAT-", UrlSafe, 30), key("sl.", Dotted, 100), key("sk.eyJ", Dotted, 40),                 // Contentful, Dropbox, Mapbox

    // Webhooks and pings
    shaped("hooks.slack.com/", Shape::Address(1)),
    shaped("discord.com/api/webhooks/", Shape::Address(1)),
    shaped("discordapp.com/api/webhooks/", Shape::Address(1)),
    shaped("api/v9/webhooks/", Shape::Address(1)), shaped("api/v10/webhooks/", Shape::Address(1)),
    shaped("webhook.office.com/", Shape::Address(1)),
    shaped("outlook.office.com/webhook/", Shape::Address(0)),
    shaped("api.telegram.org/bot", Shape::Address(0)),
    shaped("hooks.zapier.com/hooks/", Shape::Address(2)),
    shaped("maker.ifttt.com/trigger/", Shape::Address(3)),
    shaped("events.pagerduty.com/integration/", Shape::Address(0)),
    shaped("open-apis/bot/v2/hook/", Shape::Address(0)),                                            // Feishu, Lark
    shaped("hc-ping.com/", Shape::Address(0)),
    shaped("infura.io/v3/", Shape::Address(0)), shaped("alchemy.com/v2/", Shape::Address(0)),

    // Addresses on any host
    shaped("hooks/", Shape::Entrance), shaped("services/T", Shape::Entrance),                       // Mattermost, Slack's imitators
    shaped("reset/", Shape::Entrance), shaped("reset-password/", Shape::Entrance), shaped("reset_password/", Shape::Entrance),
    shaped("magic/", Shape::Entrance), shaped("magic-link/", Shape::Entrance), shaped("invite/", Shape::Entrance),
    shaped("activate/", Shape::Entrance), shaped("webhooks/", Shape::Entrance),                     // Discord's imitators
];

/// A secret that has no prefix, as a pattern for a whole word. Each `*` stands for at least so
/// many characters, and for no more than a dozen beyond that.
pub struct Patterned {
    pub pattern: &'static str,
    pub least: &'static [usize],
}

#[rustfmt::skip]
pub const PATTERNED: &[Patterned] = &[
    Patterned { pattern: "*Q~*", least: &[4, 30] },             // Microsoft Entra
    Patterned { pattern: "*-us*", least: &[32, 1] },            // Mailchimp
    Patterned { pattern: "pat*.*", least: &[14, 64] },          // Airtable
    Patterned { pattern: "M*.*.*", least: &[22, 6, 27] },       // Discord
    Patterned { pattern: "N*.*.*", least: &[22, 6, 27] },
    Patterned { pattern: "O*.*.*", least: &[22, 6, 27] },
];

/// A word that a secret follows after a space, in a header, a sentence or a device's settings.
pub struct Cue {
    /// How the word ends, in lower case.
    pub ending: &'static str,
    /// The least that the next word must look like in a sentence.
    pub look: Look,
}

#[rustfmt::skip]
pub const CUES: &[Cue] = &[
    Cue { ending: "password", look: Look::Mixed },
    Cue { ending: "passwd", look: Look::Mixed },
    Cue { ending: "pass", look: Look::Mixed },
    Cue { ending: "passwort", look: Look::Mixed },
    Cue { ending: "rootpw", look: Look::Mixed },
    Cue { ending: "pwd", look: Look::Mixed },
    Cue { ending: "phrase", look: Look::Mixed },
    Cue { ending: "psk", look: Look::Mixed },
    Cue { ending: "code", look: Look::Mixed },
    Cue { ending: "pin", look: Look::Mixed },
    Cue { ending: "credentials", look: Look::Random },
    Cue { ending: "creds", look: Look::Random },
    Cue { ending: "admin", look: Look::Random },
    Cue { ending: "auth", look: Look::Random },
    Cue { ending: "priv", look: Look::Random },
    Cue { ending: "string", look: Look::Random },
    Cue { ending: "secret", look: Look::Mixed },
    Cue { ending: "community", look: Look::Random },
    Cue { ending: "token", look: Look::Random },
    Cue { ending: "key", look: Look::Random },
    Cue { ending: "bearer", look: Look::Mixed },
    Cue { ending: "basic", look: Look::Mixed },
    Cue { ending: "identified", look: Look::Mixed },
    Cue { ending: "-----begin", look: Look::Words },
];

/// In a line that starts with one of these, whatever follows a cue is a secret.
#[rustfmt::skip]
pub const SETTINGS: &[&str] = &[
    "alter role ", "alter user ", "create role ", "create user ", "crypto isakmp ", "enable password", "enable secret", "grant ",
    "ip ftp ", "ip ospf ", "machine ", "neighbor ", "ppp ", "pre-shared-key", "radius-server ", "requirepass",
    "rocommunity", "rootpw", "rwcommunity", "server-private ", "set snmp ", "set system ", "snmp-server ", "tacacs-server ", "username ",
];

/// Commands that take a password after a flag of one letter.
#[rustfmt::skip]
pub const FLAGS: &[(&str, &str)] = &[
    ("mysql", "-p"), ("mariadb", "-p"), ("mongo", "-p"), ("sshpass", "-p"), (" login", "-p"), ("redis-cli", "-a"),
    ("ldap", "-w"), ("sqlcmd", "-P"), ("ipmitool", "-P"), ("mosquitto", "-P"), ("snmp", "-c"), ("snmp", "-A"), ("snmp", "-X"),
    ("7z ", "-p"), ("zip ", "-P"), ("bcp ", "-P"), ("isql", "-P"), ("cqlsh", "-p"), ("cypher-shell", "-p"), ("useradd", "-p"),
];

/// The schemes of an `Authorization` header, which show while their credentials do not.
#[rustfmt::skip]
pub const SCHEMES: &[&str] = &[
    "apikey", "api-key", "aws4-hmac-sha256", "basic", "bearer", "bot", "digest", "geniekey", "key", "negotiate", "ntlm", "oauth",
    "sharedkey", "splunk", "ssws", "token",
];

/// Parameters of a URL that hold a secret if their value is random, besides the names of credentials.
#[rustfmt::skip]
pub const PARAMETERS: &[&str] = &[
    "appid", "code", "hmac", "jwt", "key", "oobcode", "session", "sid", "sig", "signature", "ticket", "x-amz-signature", "x-goog-signature",
];
