//! Summaries and ids that give an order, or own up to a side effect.
//!
//! No list holds every verb. So a word also counts as one where its place shows it: before "a" or
//! "the", or before the record that the path picks. Such a verb must be known to be harmless.

use porthole_conventions::matching::is_among;

use super::signs::Signs;
use super::verbs::{COMPUTES, ORDERS, READS, TOPICS, is_deed, is_order};
use crate::plain_text::{ends_with, has, starts_with, without_s};

/// Any word before one of these is likely a verb.
const ARTICLES: &str = "a all an the this";
/// The words with which the object of a known verb starts.
const OBJECTS: &str = "a all an as current my off on out that the this";
/// They stand before an article, and are no verbs.
const NOT_VERBS: &str = "about all by for from in of on only to with";
/// "Resolve a name" reads, and "Resolve an alert" at `/alerts/{id}/resolve` does not.
const ACT_ON_RECORDS: &str = "ping resolve test";
/// What a read may do on the side.
const EFFECTS: &str = "acknowledge clear consume decrement delete increment invalidate mark purge \
    remove reset revoke";
/// The modes in which a read takes away what it returns, beside those of the last list.
const TAKINGS: &str = "ack dequeue destructive drain pop";
/// Before "a", these write down whatever follows.
const RECORDS: &str = "capture emit ingest log record";
/// "Track a parcel" reads, but to do one of these to one of the next list is to write it down.
const MAY_RECORD: &str = "collect report track";
const HAPPENINGS: &str =
    "action click conversion error event hit impression open pageview view visit";
/// These end the object of a verb, as `NOT_VERBS` do.
const JOINS: &str = "and at or that";
/// The words before the verb in "This call resets..." and "It will also mark...".
const DOERS: &str = "also call endpoint it operation this will";

/// "Delete the cache" is an order, and "Login history" is not.
pub fn has_known_verb(signs: &Signs) -> bool {
    let Some((first, rest)) = signs.summary.split_first() else {
        return false;
    };
    let is_verb = is_order(first) || is_order(without_s(first));
    let also_returns = starts_with(rest, "and") && starts_with(&rest[1..], "return returns");
    let id_agrees = is_deed(first) && signs.id.first() == Some(first) && !signs.id_ends_in_read();
    is_verb && (starts_with(rest, OBJECTS) || also_returns)
        || id_agrees
        || reports_back(signs)
        || first == "request" && is_worth_requesting(rest)
        || is_among("log sign", without_s(first)) && is_in_or_out(rest)
}

/// "Vacuum the database", where the path has that verb too, or the id does and no reply is described.
pub fn has_other_verb(signs: &Signs) -> bool {
    let Some((first, rest)) = signs.summary.split_first() else {
        return false;
    };
    let opens = |text: &[String]| text.first().is_some_and(|it| is_same_word(it, first));
    let is_named = opens(signs.last_segment()) || opens(&signs.id) && signs.is_shapeless();
    let is_english = first.len() > 2 && first.bytes().all(|byte| byte.is_ascii_lowercase());
    is_english
        && starts_with(rest, ARTICLES)
        && rest.len() > 1
        && is_named
        && !signs.is_list()
        && !is_order(without_s(first))
        && !is_harmless(first)
        && !is_among(ACT_ON_RECORDS, without_s(first))
}

/// "Refund order" at `/orders/{id}/refund` is a deed, where "Refund details" would not be.
pub fn is_done_to_record(signs: &Signs) -> bool {
    let [verb] = signs.last_segment() else {
        return false;
    };
    let orders_it = |text: &[String]| match text {
        [first, owner] => first == verb && signs.has_in_path(owner),
        [first, article, ..] => is_same_word(first, verb) && is_among(ARTICLES, article),
        _ => false,
    };
    // With no summary and no reply, nothing speaks for the noun in `/rooms/{id}/leave`.
    let is_bare_order = is_among(ORDERS, verb)
        && signs.is_shapeless()
        && signs.summary.len() < 2
        && !signs.says_read();
    // `profileUser` may be "Profile of a user".
    let id_counts = is_order(verb) || !signs.summary.iter().any(|it| is_among("for of", it));
    let may_be_verb = !is_harmless(verb) && !is_among(TOPICS, verb) && without_s(verb) == verb;
    signs.follows_argument
        && !signs.ends_in_argument
        && may_be_verb
        && (orders_it(&signs.summary) || id_counts && orders_it(&signs.id) || is_bare_order)
}

/// "Log a message", "Track an event" or `trackClick`.
pub fn records_something(signs: &Signs) -> bool {
    let texts = [&signs.summary, &signs.id, signs.last_segment()];
    let records = |text: &[String]| {
        let Some((verb, object)) = text.split_first() else {
            return false;
        };
        let (verb, has_article) = (without_s(verb), starts_with(object, "a an"));
        // With no article, "Log event" may be the name of what it returns.
        let is_verb = has_article || !signs.is_record() && !signs.is_list();
        let is_recording = is_among(RECORDS, verb);
        is_recording && has_article
            || (is_recording || is_among(MAY_RECORD, verb)) && is_verb && is_happening(object)
    };
    texts.into_iter().any(records) && !signs.says_read()
}

/// "a page view of a user" is one, and "an event's status" is not.
fn is_happening(object: &[String]) -> bool {
    let mut phrases = object.split(|word| is_among(NOT_VERBS, word) || is_among(JOINS, word));
    phrases
        .next()
        .is_some_and(|phrase| ends_with(phrase, HAPPENINGS))
}

/// "Get a message and mark it as read", "Calling this resets the counters", or `?mode=consume`.
pub fn has_side_effect(signs: &Signs) -> bool {
    let texts = [&signs.summary, &signs.description];
    texts.iter().any(|text| text.windows(3).any(is_side_effect))
        || signs.modes.iter().any(|mode| is_taking(mode))
}

/// `consume` and `receiveAndDelete` are, and `no_ack` is not.
fn is_taking(mode: &[String]) -> bool {
    let mut steps = mode.split(|word| word == "and");
    steps.any(|step| starts_with(step, EFFECTS) || starts_with(step, TAKINGS))
}

fn is_side_effect(phrase: &[String]) -> bool {
    let [before, verb, object] = phrase else {
        return false;
    };
    let has_object = is_among(ARTICLES, object) || is_among("it them", object);
    // Django describes all of a path's methods at once: "Get, update and delete a user".
    let may_be_another_method = is_among("delete remove", verb) && !is_among("it them", object);
    let is_done = before == "and" && !may_be_another_method
        || is_among(DOERS, before) && (verb.ends_with('s') || before == "will");
    is_among(EFFECTS, without_s(verb)) && has_object && is_done
}

/// "Report that a step has ended" tells the API something, and is no report.
pub fn reports_back(signs: &Signs) -> bool {
    matches!(&signs.summary[..], [verb, that, ..] if without_s(verb) == "report" && that == "that")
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

fn is_harmless(word: &str) -> bool {
    let mut known = [READS, COMPUTES, NOT_VERBS]
        .into_iter()
        .flat_map(str::split_whitespace);
    known.any(|verb| is_same_word(word, verb))
}

/// Whether the two are equal, or one is the other's third person: "drains", "pushes", "queries".
fn is_same_word(one: &str, other: &str) -> bool {
    let is_form = |word: &str, verb: &str| {
        matches!(word.strip_prefix(verb), Some("" | "s" | "es"))
            || verb
                .strip_suffix('y')
                .is_some_and(|stem| word.strip_prefix(stem) == Some("ies"))
    };
    is_form(one, other) || is_form(other, one)
}
