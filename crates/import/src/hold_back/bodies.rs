//! Replies that cannot become a tool's result: they do not end, or are not text, or are not data.

use porthole_conventions::matching::is_among;

use super::signs::Signs;
use super::verbs::READS;
use crate::arguments::slashes;
use crate::plain_text::{ends_with, has, spells, starts_with};

const STREAMS: &str =
    "eventstream firehose follow longpoll sse stream streaming tail watch websocket websockets ws";
const SOCKETS: &str = "socketio sockjs sse websocket websockets ws wss";
/// Parts of media types.
const STREAM_TYPES: [&str; 5] = [
    "event-stream",
    "json-seq",
    "mixed-replace",
    "ndjson",
    "stream+json",
];
const TEXT_TYPES: [&str; 9] = [
    "+xml",
    "/xml",
    "csv",
    "javascript",
    "json",
    "openapi",
    "toml",
    "urlencoded",
    "yaml",
];
const FILE_ENDINGS: &str = "7z bin docx download exe gif gz heapdump ico iso jar jpeg jpg mp3 mp4 \
    pdf png tar tarball tgz webp xls xlsx zip zipball";
const ABOUT_DOWNLOADS: &str = "count counts csv history json link list statistics stats status \
    url";

/// What a download is called when it is text.
const TEXTS: &str = "console diff log logs output patch raw readme stderr stdout text trace";
/// The media types that say nothing of what a file holds.
const VAGUE_TYPES: &str = "*/* application/* application/octet-stream";

/// Whether the reply comes only when something has happened, which may be never.
pub fn waits(signs: &Signs) -> bool {
    let last = signs.last_segment();
    let says_so = signs.summary.windows(2).take(3).any(|pair| {
        starts_with(pair, "block blocks wait waits") && ends_with(pair, "until")
            || starts_with(pair, "wait waits") && ends_with(pair, "for")
    });
    let is_named_so = spells(last, "await wait") && !signs.is_record()
        || starts_with(last, "wait")
            && has(
                last,
                "complete completion done finish finished for ready until",
            );
    is_named_so || says_so && !signs.says_read()
}

/// Whether the reply goes on without end.
pub fn is_stream(signs: &Signs) -> bool {
    let media = &signs.reply.media_types;
    let has_stream_type = media
        .iter()
        .any(|media| STREAM_TYPES.iter().any(|it| media.contains(it)));
    let upgrades = signs.reply.statuses.contains(&"101") && signs.reply.schema.is_none();
    if upgrades
        || is_under_socket(signs)
        || is_under_stream(signs)
        || has_stream_type && !media.iter().any(|it| it == "application/json")
    {
        return true;
    }
    let is_in_path = spells(signs.last_segment(), STREAMS) && !signs.is_record();
    let texts = [&signs.summary, &signs.description, &signs.id];
    let is_in_text = texts.iter().any(|text| says_stream(text))
        && !signs.segments.iter().any(|it| is_noun_like_stream(it));
    (is_in_path || is_in_text) && !(signs.is_list() && signs.says_read())
}

fn says_stream(text: &[String]) -> bool {
    let mut pairs = text.windows(2);
    starts_with(text, "stream streams watch watches")
        || starts_with(text, "listen listens subscribe subscribes")
            && has(text, "changes events updates")
        || starts_with(text, "live") && ends_with(text, "stream tail") && text.len() > 2
        || pairs.any(|it| it == ["server", "sent"] || it == ["long", "poll"])
}

/// Under `/streams` or `/watchlist`, a text that starts with that word starts with a noun.
fn is_noun_like_stream(segment: &[String]) -> bool {
    let mut words = segment.iter();
    !spells(segment, STREAMS) && words.any(|it| it.starts_with("stream") || it.starts_with("watch"))
}

/// `/stream/applications` streams them. `/stream/{id}` is one stream's record, and deeper in a path
/// the word may name a product, whose lists say that they are lists.
fn is_under_stream(signs: &Signs) -> bool {
    let is_root = |segment: &&Vec<String>| {
        spells(segment, "api rest") || segment.concat().contains(|c: char| c.is_ascii_digit())
    };
    let steps = Vec::from_iter(signs.segments.iter().skip_while(is_root));
    match steps
        .iter()
        .position(|step| spells(step, "sse stream streaming watch"))
    {
        Some(at) if at + 1 < steps.len() => {
            let is_about_streams = spells(signs.last_segment(), "config health settings status");
            !is_about_streams && (at == 0 || !signs.says_read())
        }
        _ => false,
    }
}

/// `/ws` also stands for "web service", but then the reply is described, or the summary says "get".
fn is_under_socket(signs: &Signs) -> bool {
    signs
        .segments
        .iter()
        .any(|segment| spells(segment, SOCKETS))
        && signs.is_shapeless()
        && (!starts_with(&signs.summary, READS) || has(&signs.summary, "socket websocket"))
}

/// Whether the reply is bytes that a model cannot read.
pub fn is_file(signs: &Signs) -> bool {
    let (media, schema) = (&signs.reply.media_types, signs.reply.schema.as_ref());
    let is_stated =
        !media.is_empty() && !media.iter().any(|it| it == "*/*" || it == "application/*");
    if is_stated && media.iter().all(|it| it.starts_with("text/")) || is_text_file(signs) {
        return false;
    }
    let is_bytes = schema.is_some_and(|it| it.is("file") || it.text("format") == Some("binary"));
    let is_shapeless =
        signs.has_borrowed_schema || !signs.is_list() && schema.is_none_or(|it| !it.is("object"));
    is_stated && !media.iter().any(|it| is_text(it))
        || is_bytes
        || is_shapeless && is_named_file(signs)
}

fn is_text(media_type: &str) -> bool {
    media_type.starts_with("text/")
        || !media_type.starts_with("image/") && TEXT_TYPES.iter().any(|it| media_type.contains(it))
}

/// A job's log, or a file that is asked for by its path, is declared as bytes and is mostly text.
/// The gateway describes one that is not.
fn is_text_file(signs: &Signs) -> bool {
    let (last, media) = (signs.last_segment(), &signs.reply.media_types);
    let last_hole = signs.holes.last().filter(|_| signs.ends_in_argument);
    let is_by_path = last_hole.is_some_and(|hole| slashes::by_name(hole.name).are_allowed())
        && spells(last, "blob content contents file files media source src");
    let may_be_text = media.is_empty()
        || media
            .iter()
            .any(|it| is_among(VAGUE_TYPES, it) || is_text(it));
    let is_packed = has(&signs.summary, "archive binary gzip tarball zip");
    let subject = signs.segments.iter().rfind(|it| !spells(it, "download"));
    (subject.is_some_and(|it| ends_with(it, TEXTS)) || is_by_path) && may_be_text && !is_packed
}

fn is_named_file(signs: &Signs) -> bool {
    let last = signs.last_segment();
    // In `/stores/by-zip` and `/countries/iso/{code}` the word names a key.
    let is_key = has(last, "by") || signs.ends_in_argument && spells(last, "bin iso zip");
    let says_download =
        |text: &[String]| starts_with(text, "download") && !has(text, ABOUT_DOWNLOADS);
    let is_archive = signs
        .holes
        .last()
        .is_some_and(|hole| hole.name == "archive");
    ends_with(last, FILE_ENDINGS) && !is_key
        || is_archive && spells(last, "archive")
        || says_download(&signs.summary)
        || says_download(&signs.id)
}

/// Whether the reply is only a web page or a redirect.
pub fn is_for_browsers(signs: &Signs) -> bool {
    let (media, statuses) = (&signs.reply.media_types, &signs.reply.statuses);
    let redirects = statuses
        .iter()
        .any(|it| is_among("301 302 303 307 308", it));
    !media.is_empty() && media.iter().all(|it| it == "text/html")
        || redirects && !statuses.iter().any(|it| it.starts_with('2'))
}
