//! GETs that change something.

use porthole_conventions::matching::is_among;

use super::signs::Signs;
use super::verbs::{DEEDS, MAYBE_DEEDS, ORDERS, READS, TOPICS, is_deed, is_order};
use crate::plain_text::{ends_with, has, spells, starts_with};
use crate::summary::TRAILING_VERBS;

/// A verb that follows one of these is a noun.
const ADJECTIVES: &str = "bus current daily final first last latest monthly nearest next previous \
    recent upcoming weekly";
/// Verbs that are nouns before one of the next list.
const MODIFIERS: &str = "checkout deploy end launch login merge pay run signup start stop";
const MODIFIED: &str = "attempts calendar calendars cycles day days grade grades period periods \
    rate rates runs scale scales slip slips stub stubs times types windows";
/// `import_errors` names faults, and orders nothing.
const FAULTS: &str = "conflicts errors failures warnings";
/// The deeds that name no thing, wherever in a path they stand.
const NEVER_NOUNS: &str = "clear delete destroy flush kill logout purge reboot remove restart \
    revoke shutdown terminate wipe";
/// To "run a search" is to read.
const QUERIES: &str = "query queries report search";
/// The words with which the object of an order starts.
const OBJECTS: &str = "a all an as current my off on out that the this";

/// Whether a call would change something.
pub fn acts(signs: &Signs) -> bool {
    if is_only_a_thing(signs) || is_plain_list(signs) {
        return false;
    }
    let is_said_to = !is_query(signs) && (is_ordered(signs) || is_done_to_record(signs));
    is_said_to || is_named_as_deed(signs) || takes_order(signs) || is_under_deed(signs)
}

/// `?action=delete` gives an order, unless the reply is a list or a read that it could filter.
fn takes_order(signs: &Signs) -> bool {
    let is_order = signs.commands.iter().any(|it| starts_with(it, DEEDS));
    is_order && !may_report_on_deed(signs)
}

/// The verb is not last in `/cache/clear/all` or `/delete/user/{id}`.
fn is_under_deed(signs: &Signs) -> bool {
    let has_verb = signs.segments.iter().any(|it| spells(it, NEVER_NOUNS));
    has_verb && !signs.is_record() && !may_report_on_deed(signs)
}

fn may_report_on_deed(signs: &Signs) -> bool {
    signs.is_list() || signs.says_read() || ends_with(signs.last_segment(), TOPICS)
}

/// The path names a thing, and neither the summary nor the id says anything else.
fn is_only_a_thing(signs: &Signs) -> bool {
    let last = signs.last_segment();
    let texts = [&signs.summary, &signs.id];
    names_thing(last) && texts.iter().all(|it| it.is_empty() || it.starts_with(last))
}

/// `next-stop` and `pay-slips` name things, where `force-stop` and `pay-invoices` give orders.
fn names_thing(segment: &[String]) -> bool {
    segment.len() > 1
        && (starts_with(segment, ADJECTIVES)
            || starts_with(segment, MODIFIERS) && ends_with(segment, MODIFIED)
            || starts_with(segment, MAYBE_DEEDS) && ends_with(segment, FAULTS))
}

fn is_plain_list(signs: &Signs) -> bool {
    let last = signs.last_segment();
    // drf-yasg calls any GET with no argument a list, `/logout` too.
    let may_be_listed = signs.has_records || spells(last, "proxy") || !spells(last, DEEDS);
    signs.is_list() && (signs.says_read() || ends_with(&signs.id, "list") && may_be_listed)
}

fn is_query(signs: &Signs) -> bool {
    !reports_back(signs) && has(&signs.summary, QUERIES) || has(signs.last_segment(), QUERIES)
}

/// "Report that a step has ended" tells the API something, and is no report.
fn reports_back(signs: &Signs) -> bool {
    matches!(&signs.summary[..], [verb, that, ..] if is_among("report reports", verb) && that == "that")
}

/// Whether the summary is an order, as "Delete the cache" is and "Login history" is not.
fn is_ordered(signs: &Signs) -> bool {
    let Some((first, rest)) = signs.summary.split_first() else {
        return false;
    };
    let is_verb = is_order(first) || first.strip_suffix('s').is_some_and(is_order);
    let id_agrees = is_deed(first) && signs.id.first() == Some(first) && !id_ends_in_read(signs);
    is_verb && starts_with(rest, OBJECTS)
        || id_agrees
        || reports_back(signs)
        || first == "request" && is_worth_requesting(rest)
        || is_among("log logs sign signs", first) && is_in_or_out(rest)
}

/// "Request more scopes" acts, and "Request a list of orders" reads.
fn is_worth_requesting(object: &[String]) -> bool {
    let is_object =
        starts_with(object, OBJECTS) || starts_with(object, "access additional more new");
    is_object && !has(object, READS) && !has(object, TOPICS)
}

/// What follows "log" in "Log out" and "Log the user out".
fn is_in_or_out(rest: &[String]) -> bool {
    starts_with(rest, "in off out") || starts_with(rest, OBJECTS) && ends_with(rest, "off out")
}

/// "Refund order" at `/orders/{id}/refund` is a deed, where "Refund details" would not be.
fn is_done_to_record(signs: &Signs) -> bool {
    let [verb] = signs.last_segment() else {
        return false;
    };
    let orders_it = [&signs.summary, &signs.id].iter().any(
        |text| matches!(&text[..], [first, owner] if first == verb && is_in_path(owner, signs)),
    );
    signs.follows_argument && is_among(ORDERS, verb) && orders_it
}

fn is_in_path(singular: &str, signs: &Signs) -> bool {
    let mut words = signs.segments.iter().flatten();
    words.any(|word| word.strip_suffix('s').unwrap_or(word) == singular)
}

/// Whether the path or the id is a verb, with nothing to show that it is meant as a noun.
fn is_named_as_deed(signs: &Signs) -> bool {
    let last = signs.last_segment();
    let id_orders = starts_with(&signs.id, DEEDS) && !id_ends_in_read(signs);
    // `/run/{id}` names a run, and `/stop/{id}` names a stop where it says "get".
    let is_noun = signs.is_record()
        || signs.ends_in_argument && (signs.says_read() || spells(last, MAYBE_DEEDS));
    if is_noun && !id_orders {
        return false;
    }
    // In `delete_user` the verb is the deed; in `login_history` it only says whose history.
    let is_collection = signs.is_collection() && !id_orders && !has(last, DEEDS);
    let is_topic = signs.is_list() || is_collection || last.len() > 1 && ends_with(last, TOPICS);
    let mut ends = [last.first(), last.last()].into_iter().flatten();
    let has_verb = id_orders || !names_thing(last) && ends.any(|word| is_deed(word));
    spells(last, DEEDS) || has_verb && !is_topic && !is_query(signs) && !signs.says_read()
}

/// Many ids start with their group's name and end with the verb: `exec_inspect`.
fn id_ends_in_read(signs: &Signs) -> bool {
    [TRAILING_VERBS, READS, TOPICS]
        .iter()
        .any(|words| ends_with(&signs.id, words))
}
