//! APIs of names such as `workflows.stepCompleted`, which take a GET for their writes too.
//!
//! No list of verbs could know all that such an API does. So here it is the read that must show
//! itself, by its name, its summary or its reply.

use porthole_conventions::matching::is_among;
use porthole_conventions::words::fold;

use super::signs::Signs;
use super::verbs::{READS, TOPICS, is_order};
use crate::plain_text::{ends_with, starts_with};

/// Beside reads and topics, the ends of a name that are harmless.
const HARMLESS: &str = "health identity me metadata ping profile test version whoami";
/// An ending of no more letters than this is a file's, unless it is a verb such as `add`.
const MAX_ENDING_LETTERS: usize = 3;
/// The endings of files that are longer.
const LONG_ENDINGS: &str = "atom diff geojson html ical jsonl jsonld jsonp ndjson patch proto text \
    toml webmanifest yaml";

/// Whether it is a remote procedure of which nothing shows that it only reads.
pub fn may_act(signs: &Signs) -> bool {
    is_procedure(signs)
        && !is_named_read(signs.last_segment())
        && !signs.says_read()
        && !signs.is_list()
}

fn is_procedure(signs: &Signs) -> bool {
    let Some((group, name)) = signs.last_text.rsplit_once('.') else {
        return false;
    };
    let is_file =
        name.len() <= MAX_ENDING_LETTERS && !is_order(name) || is_among(LONG_ENDINGS, name);
    // A known format such as `.json` is not among the segments.
    let is_last_segment = signs.last_segment().concat() == fold(name);
    let is_word = name.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    !signs.ends_in_argument && !group.is_empty() && !is_file && is_last_segment && is_word
}

/// `getPresence`, `members` and `billableInfo` read. `clearHistory` does not.
fn is_named_read(name: &[String]) -> bool {
    let is_plural = matches!(name, [noun] if noun.ends_with('s') && !noun.ends_with("ss"));
    let ends_harmlessly = [READS, TOPICS, HARMLESS]
        .iter()
        .any(|it| ends_with(name, it));
    let has_verb = name.iter().any(|word| is_order(word));
    starts_with(name, READS) || !has_verb && (is_plural || ends_harmlessly)
}
