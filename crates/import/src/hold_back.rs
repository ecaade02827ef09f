//! The GETs that are not plain reads. An operation is judged by its purpose, as its path, id, summary
//! and reply show it: rows that merely have a password among their fields are the gateway's to mask.

use porthole_catalog::credentials::names_credential;

use crate::description::{Operation, holes, literal};
use crate::prose::{self, TRAILING_VERBS, is_among, words};
use crate::reply::Reply;
use crate::schema::Schema;

/// As a whole segment of a path, each of these is a deed, whatever the summary says.
const DEEDS: &str = "abort accept activate approve attach authenticate authorize callback cancel clear confirm \
    create deactivate decline delete destroy disable disconnect enable exec execute flush halt impersonate invalidate \
    invoke kill login logoff logon logout portforward poweroff proxy purge reboot regenerate reindex reject reload \
    remove renew resend reset restart revoke rotate send shutdown signin signoff signout signup start stop suspend \
    terminate trigger truncate uninstall unlock unsubscribe wipe";
/// These are often nouns too, or name a harmless read, so they count only where nothing says "get".
const MAYBE_DEEDS: &str = "add apply archive assign cleanup close connect deploy edit end import insert install lock \
    mark merge migrate move pause publish rebuild redeem refresh register rename restore resume retry rollback run \
    save set submit subscribe switch sync toggle update upgrade upload verify";
/// These count only as the order of a summary: "Open a dialog", but not `/issues/open`.
const ORDERS: &str = "complete exchange generate issue make notify open post push put share";
/// What is kept about a deed, as against the deed.
const TOPICS: &str = "config configuration count date dates details events history info log logs metrics options \
    policy preview progress reasons result results schedule settings state stats status summary time url";
const READS: &str = "calculate check count describe display fetch find get gets info inspect list lists look lookup \
    preview query read reads retrieve retrieves return returns search show shows view";
const STREAMS: &str = "eventstream firehose sse stream streaming tail watch websocket websockets ws";
const BINARY_ENDINGS: &str = "7z bin docx exe gif gz ico iso jar jpeg jpg mp3 mp4 pdf png tar tgz webp xls xlsx zip";
/// Fields that, under a credential's name, would hold the credential itself.
const CARRIERS: &str = "code codes content contents data hash key keys material payload pem plain plaintext raw \
    result seed sha1 text value values";

/// Why the operation is held back, if it is.
pub fn reason(operation: &Operation) -> Option<&'static str> {
    let signs = Signs::of(operation);
    let rules = [
        (signs.streams(), "streams"),
        (signs.acts(), "acts rather than reads"),
        (signs.returns_secret(), "returns secrets"),
        (holes(operation.path).any(names_credential), "takes a credential in its path, which is logged"),
        (signs.returns_file(), "returns a binary file"),
        (signs.returns_no_data(), "returns a web page or a redirect"),
    ];
    rules.into_iter().find(|(applies, _)| *applies).map(|(_, reason)| reason)
}

/// An operation's texts as lower-case words.
struct Signs<'a> {
    reply: &'a Reply<'a>,
    /// The path's segments, but for those that are only an argument.
    segments: Vec<Vec<String>>,
    ends_in_argument: bool,
    id: Vec<String>,
    summary: Vec<String>,
    description: Vec<String>,
}

impl<'a> Signs<'a> {
    fn of(operation: &'a Operation<'a>) -> Self {
        // `jobs:cancel` and `auth.revoke` are two steps each.
        let steps = |segment| literal(segment).split([':', '.']).map(words).collect::<Vec<_>>();
        let mut segments: Vec<_> = operation.segments().flat_map(steps).filter(|it| !it.is_empty()).collect();
        let is_format = |segment: &str| is_among("action aspx cgi do json php xml", segment);
        segments.pop_if(|last| is_format(&last.concat()));
        let last = operation.segments().rfind(|segment| !is_format(segment));
        let text = |key| words(&prose::written(operation, key).unwrap_or_default());
        let description = text("description");
        Signs {
            reply: &operation.reply,
            segments,
            ends_in_argument: last.is_some_and(|last| last.starts_with('{') && !literal(last).contains(':')),
            id: words(operation.id().unwrap_or_default()),
            summary: Some(text("summary")).filter(|it| !it.is_empty()).unwrap_or_else(|| description.clone()),
            description,
        }
    }

    fn last_segment(&self) -> &[String] {
        self.segments.last().map_or(&[], Vec::as_slice)
    }

    fn is_list(&self) -> bool {
        self.reply.rows.is_some()
    }

    /// Whether this reads one record of a collection, whose name is then a noun whatever it looks like.
    fn is_record(&self) -> bool {
        self.ends_in_argument && self.reply.subject.as_ref().is_some_and(|it| it.properties().len() > 2)
    }

    fn says_read(&self) -> bool {
        starts_with(&self.summary, READS) || (self.summary.is_empty() && starts_with(&self.id, READS))
    }

    fn streams(&self) -> bool {
        let media = &self.reply.media_types;
        let is_stream = |media: &String| {
            ["event-stream", "ndjson", "stream+json", "json-seq", "mixed-replace", "-stream+", "raw-stream"]
                .iter()
                .any(|it| media.contains(it))
        };
        let is_named_so = |segment: &Vec<String>| is_among(STREAMS, &segment.concat());
        let says_so = [&self.summary, &self.description].iter().any(|text| {
            starts_with(text, "stream streams watch watches") || text.windows(2).any(|it| it == ["server", "sent"])
        });
        let is_in_text = says_so || starts_with(&self.id, "stream watch");
        let is_in_path = self.segments.last().is_some_and(is_named_so) && !self.is_record()
            || self.segments.iter().any(is_named_so) && is_in_text;
        // A name that starts with one of these words is often a noun: "Stream settings", `watch_list`.
        let is_noun =
            self.segments.iter().flatten().any(|word| word.starts_with("stream") || word.starts_with("watch"));
        self.reply.statuses.contains(&"101") && (media.is_empty() || self.reply.schema.is_none())
            || media.iter().any(is_stream) && !media.iter().any(|it| it == "application/json")
            || (is_in_path || is_in_text && !is_noun) && !(self.is_list() && self.says_read())
    }

    fn acts(&self) -> bool {
        let is_deed = |word: &String| is_among(DEEDS, word) || is_among(MAYBE_DEEDS, word);
        let last = self.last_segment();
        let is_shapeless = self.reply.subject.as_ref().is_none_or(|it| it.properties().is_empty());
        if is_shapeless && !self.is_list() && self.segments.iter().any(|it| *it == ["proxy"]) && !self.says_read() {
            return true;
        }
        if self.is_list() && (self.says_read() || self.id.last().is_some_and(|it| it == "list")) {
            return false;
        }
        let is_query = self.summary.iter().chain(last).any(|it| is_among("query queries report search", it));
        // An order, as in "Delete the cache", and not a title, as in "Login history".
        let is_order = starts_with(self.summary.get(1..).unwrap_or_default(), "a all an current my out the this");
        let summary_orders = self.summary.first().is_some_and(|first| {
            let mut forms = [first.clone()].into_iter().chain(first.strip_suffix('s').map(String::from));
            is_order && forms.any(|verb| is_deed(&verb) || is_among(ORDERS, &verb))
                || is_deed(first) && self.id.first() == Some(first) && !self.id_ends_in_read()
        });
        let signs_in = self.summary.len() > 1
            && is_among("log logs sign signs", &self.summary[0])
            && is_among("in off out", &self.summary[1]);
        if (summary_orders || signs_in) && !is_query {
            return true;
        }
        // `/run/{id}` names a run, and `/stop/{id}` does where it says so.
        let is_noun = self.ends_in_argument && (self.says_read() || is_among(MAYBE_DEEDS, &last.concat()));
        if (self.is_record() || is_noun)
            && !self.id.first().is_some_and(|it| is_among(DEEDS, it) && !self.id_ends_in_read())
        {
            return false;
        }
        let mut ends = last.first().into_iter().chain(last.last());
        // In `delete_user` the verb is the deed; in `login_history` it only says whose history.
        let is_topic = self.is_list() || last.len() > 1 && last.last().is_some_and(|it| is_among(TOPICS, it));
        let is_named_so = ends.any(is_deed) && !is_topic
            || self.id.first().is_some_and(|it| is_among(DEEDS, it)) && !self.id_ends_in_read() && !is_topic;
        is_among(DEEDS, &last.concat()) || is_named_so && !self.says_read() && !is_query
    }

    fn id_ends_in_read(&self) -> bool {
        self.id.last().is_some_and(|it| [TRAILING_VERBS, READS, TOPICS].iter().any(|words| is_among(words, it)))
    }

    fn returns_secret(&self) -> bool {
        let last = self.last_segment();
        let mentions = |words: &str| last.iter().chain(&self.id).chain(&self.summary).any(|it| is_among(words, it));
        let reveals = "decrypt decrypted kubeconfig reveal unmask unmasked unseal";
        if last.iter().any(|it| is_among(reveals, it)) || starts_with(&self.id, reveals) {
            return true;
        }
        let fields = self.reply.subject.as_ref().map(Schema::properties).unwrap_or_default();
        let may_hold_text = |schema: &Schema| !["boolean", "integer", "number"].iter().any(|it| schema.is(it));
        let holds = |(name, schema): &(&str, Schema)| {
            may_hold_text(schema)
                && (names_credential(name) || words(name).last().is_some_and(|it| is_among(CARRIERS, it)))
        };
        let is_grant = |(name, _): &(&str, Schema)| {
            names_credential(name)
                || words(name).iter().any(|it| is_among("expiration expires expiry scope ttl type", it))
        };
        if fields.iter().any(|field| names_credential(field.0) && holds(field)) && fields.iter().all(is_grant) {
            return true;
        }

        let ends_in_key = |text: &[String]| text.last().is_some_and(|it| is_among("key keys", it));
        let is_only_a_key = matches!(&fields[..], [(name, schema)] if ends_in_key(&words(name)) && schema.is("string"));
        let is_key = (is_only_a_key || ends_in_key(last) && (last.len() == 1 || starts_with(last, READS)))
            && !mentions("gpg jwk jwks label labels pgp public publishable ssh tag tags");
        let schema_name = words(self.reply.subject.as_ref().and_then(|it| it.name).unwrap_or_default());
        let is_store = |segment: &Vec<String>| is_among("credential credentials secret secrets", &segment.concat());
        let opens_credential = last.last().is_some_and(|it| is_among(CARRIERS, it) || it == "access")
            && self.segments.iter().any(|segment| ends_in_credential(segment));
        let is_about_credential = is_key
            || opens_credential
            || self.segments.iter().any(is_store)
            || ends_in_credential(last)
            || [&self.id, &self.summary, &schema_name].iter().any(|text| ends_in_credential(object(text)));
        // A password policy, or a list of tokens' names and dates, is about credentials but shows none.
        let is_telling = fields.len() > 2 || fields.iter().any(|(_, it)| it.is("integer") || it.is("number"));
        let shows_none = is_telling && !fields.iter().any(holds);
        self.segments.last().is_some_and(is_store) || is_about_credential && !shows_none
    }

    fn returns_file(&self) -> bool {
        let is_text = |media: &String| {
            let kinds = ["json", "+xml", "/xml", "yaml", "csv", "openapi", "javascript", "urlencoded", "toml"];
            media.starts_with("text/") || !media.starts_with("image/") && kinds.iter().any(|it| media.contains(it))
        };
        let media = &self.reply.media_types;
        let is_known = !media.is_empty() && !media.iter().any(|it| it.ends_with("/*") && !it.starts_with("image"));
        let schema = self.reply.schema.as_ref();
        let is_bytes = schema.is_some_and(|it| it.is("file") || it.text("format") == Some("binary"));
        let is_shapeless = !self.is_list() && schema.is_none_or(|it| !it.is("object"));
        let ending = self.last_segment().last().map_or("", String::as_str);
        let is_named_so = is_among(BINARY_ENDINGS, ending) || is_among("download tarball zipball", ending);
        let is_only_text = is_known && media.iter().all(|it| it.starts_with("text/"));
        is_known && !media.iter().any(is_text) || (is_bytes || is_named_so && is_shapeless) && !is_only_text
    }

    fn returns_no_data(&self) -> bool {
        let Reply { statuses, media_types, .. } = self.reply;
        let redirects = statuses.iter().any(|it| is_among("301 302 303 307 308", it));
        !media_types.is_empty() && media_types.iter().all(|it| it == "text/html")
            || redirects && !statuses.iter().any(|it| it.starts_with('2'))
    }
}

fn starts_with(text: &[String], words: &str) -> bool {
    text.first().is_some_and(|first| is_among(words, first))
}

/// What a phrase is about: "get the API key of a user" and `api_key_retrieve` both end in "key".
fn object(text: &[String]) -> &[String] {
    let joins = |word: &String| is_among("and as by for from in of on that to using via with without", word);
    let start = if text.get(1..4).is_some_and(|it| it == ["a", "list", "of"]) { 4 } else { 0 };
    match text[start..].split(joins).next().unwrap_or_default() {
        [rest @ .., last] if is_among(TRAILING_VERBS, last) || is_among("dto model response view", last) => rest,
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
            names_credential(&format!("{before}_{last}")) && (names_credential(last) || !names_credential(before))
        }
    }
}
