//! GETs that change something.

use porthole_conventions::matching::is_among;

use super::orders;
use super::signs::Signs;
use super::verbs::{CONTROLS, DEEDS, MAYBE_DEEDS, TOPICS, is_change, is_deed, is_order};
use crate::plain_text::{ends_with, has, spells, starts_with, without_s};

/// A verb that follows one of these is a noun.
const ADJECTIVES: &str = "bus current daily final first last latest monthly nearest next previous \
    recent upcoming weekly";
/// Verbs that are nouns before one of the next list.
const MODIFIERS: &str = "checkout deploy end launch login merge pay run signup start stop";
const MODIFIED: &str = "attempts calendar calendars cycles day days grade grades period periods \
    rate rates runs scale scales slip slips stub stubs times types windows";
/// Verbs that are nouns before one of the next list. `set-limits` and `sync-limits` give orders.
const ACTIVITIES: &str = "archive checkout deploy import login merge pay publish retry run signup \
    upload withdraw";
const BOUNDS: &str = "allowance capabilities capacity constraints formats limit limits quota \
    quotas requirements restrictions size sizes";
/// Under one of the next list, these press a button. Elsewhere `/next` names a thing.
const MOVES: &str = "back forward next prev previous repeat skip";
const PLAYERS: &str = "playback player";
/// `import_errors` names faults, and orders nothing.
const FAULTS: &str = "conflicts errors failures warnings";
/// The deeds that name no thing, wherever in a path they stand.
const NEVER_NOUNS: &str = "clear delete destroy flush kill logout purge reboot remove restart \
    revoke shutdown terminate wipe";
/// To do one of the next list to one of these, as in "run a search", is to read.
const QUERIES: &str = "query queries report search";
const RUNS: &str = "execute run start submit";
/// A list whose name ends in one of these is no order, whatever it starts with: `restore-points`.
const KINDS: &str = "channels jobs limits ons points policies profiles requests rules sources targets \
    tasks templates types";

/// Whether a call would change something.
pub fn acts(signs: &Signs) -> bool {
    if is_only_a_thing(signs) || is_plain_list(signs) {
        return false;
    }
    is_said_to_act(signs) && !only_repeats_nouns(signs)
        || takes_order(signs)
        || is_under_deed(signs)
}

fn is_said_to_act(signs: &Signs) -> bool {
    let is_ordered =
        orders::has_known_verb(signs) || orders::is_done_to_record(signs) || changes_records(signs);
    is_ordered && !is_query(signs)
        || orders::has_other_verb(signs)
        || orders::records_something(signs)
        || is_named_as_deed(signs)
        || is_control(signs)
}

/// `/player/play` or `/players/{id}/next`, with nothing to show that it reads.
fn is_control(signs: &Signs) -> bool {
    let last = signs.last_segment();
    let is_move = spells(last, MOVES)
        && PLAYERS.split(' ').any(|it| signs.has_in_path(it))
        && signs.is_shapeless();
    (spells(last, CONTROLS) || is_move) && !signs.is_record() && !may_report_on_deed(signs)
}

/// `/clear-history`, `resetSettings` or "Delete user", unless the summary or id says that it reads.
fn changes_records(signs: &Signs) -> bool {
    let is_named_so = is_change(signs.last_segment()) && !signs.is_list() && !signs.is_record();
    (is_named_so || is_change(&signs.id) || is_change(&signs.summary)) && !signs.says_read()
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

/// "Run steps" at `/runs/{id}/steps` and "Import job" at `/import-jobs/{id}` start like orders, but
/// the path has those words as nouns.
fn only_repeats_nouns(signs: &Signs) -> bool {
    let Some((last, owners)) = signs.segments.split_last() else {
        return false;
    };
    let mut said = signs.summary.iter().chain(&signs.id);
    let is_owned = !last.iter().any(|word| is_order(word))
        && owners
            .iter()
            .any(|owner| is_plural(owner) && opens_texts(signs, owner))
        && is_plural(last);
    let is_compound = last.len() > 1
        && is_plural(last)
        && opens_texts(signs, last)
        && !has(last, NEVER_NOUNS)
        && (signs.is_list() && (ends_with(last, KINDS) || signs.has_records)
            || signs.is_record() && !has(last, DEEDS));
    said.all(|word| signs.has_in_path(word)) && (is_owned || is_compound)
}

fn is_plural(segment: &[String]) -> bool {
    segment.last().is_some_and(|word| without_s(word) != word)
}

/// Whether the summary and the id, where there are any, start as the segment does.
fn opens_texts(signs: &Signs, segment: &[String]) -> bool {
    let mut firsts = [&signs.summary, &signs.id]
        .into_iter()
        .filter_map(|text| text.first());
    firsts.all(|first| without_s(first) == without_s(&segment[0]))
}

/// `next-stop` and `pay-slips` name things, where `force-stop` and `pay-invoices` give orders.
fn names_thing(segment: &[String]) -> bool {
    segment.len() > 1
        && (starts_with(segment, ADJECTIVES)
            || starts_with(segment, MODIFIERS) && ends_with(segment, MODIFIED)
            || starts_with(segment, ACTIVITIES) && ends_with(segment, BOUNDS)
            || starts_with(segment, MAYBE_DEEDS) && ends_with(segment, FAULTS)
            || spells(segment, "addon enduser endusers"))
}

fn is_plain_list(signs: &Signs) -> bool {
    let last = signs.last_segment();
    // drf-yasg calls any GET with no argument a list, `/logout` too.
    let may_be_listed = signs.has_records || spells(last, "proxy") || !spells(last, DEEDS);
    signs.is_list() && (signs.says_read() || ends_with(&signs.id, "list") && may_be_listed)
}

/// "Run a search" and "Refund report" read. "Send the report" does more.
fn is_query(signs: &Signs) -> bool {
    let last = signs.last_segment();
    let does_more = [last, &signs.id, &signs.summary].iter().any(|text| {
        let verb = text.first().map_or("", |word| without_s(word));
        is_deed(verb) && !is_among(RUNS, verb) && !is_among(MODIFIERS, verb)
    });
    let is_about_one =
        has(last, QUERIES) || has(&signs.summary, QUERIES) && !orders::reports_back(signs);
    spells(last, "query search") || is_about_one && !does_more
}

/// Whether the path or the id is a verb, with nothing to show that it is meant as a noun.
fn is_named_as_deed(signs: &Signs) -> bool {
    let last = signs.last_segment();
    let id_orders = starts_with(&signs.id, DEEDS) && !signs.id_ends_in_read();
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
