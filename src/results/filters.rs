//! Finds a filter or ordering on a hidden field. The rows that came back would spell its value out.

use porthole_catalog::Tool;
use porthole_catalog::credentials::{Word, fold, words};

use super::mask::{Mask, Role, Zone};
use super::pager::is_paging_key;
use crate::arguments::{Pair, Query};
use crate::audit::clip;

/// Parameters whose value is a list of fields, or an expression over them.
const EXPRESSIONS: &str = "aggregate and apply compute distinct fieldselector filter filters groupby o or qs \
    searchfield searchfields select where";
/// A parameter that has one of these words orders the rows.
const ORDERS: &str = "order orderby ordering sort sortby sorts";

/// The hidden field that `query` names, if any.
pub fn hidden_filter(query: &Query, tool: &Tool, mask: &Mask) -> Option<String> {
    let paging_param = tool.paging.and_then(|paging| paging.param);
    let names_credential = query.0.iter().any(|pair| mask.hides(&pair.text()));
    let mut filters = query.0.iter().filter(|pair| Some(&*pair.key) != paging_param && !is_paging_key(&pair.key));
    filters.find_map(|pair| {
        // Only a row's `name` tells whether its `value` is hidden, so a value may be compared as a
        // number or a date, or as a whole, and no more.
        let is_text = pair.text().contains(|char: char| !char.is_ascii_digit() && !"+-.,:TZ ".contains(char));
        let spells_value = names_credential
            || matches_text(&pair.key)
            || (is_text && words(&pair.key).nth(1).is_some_and(is_comparison));
        let is_hidden = |name: &str| {
            let role = mask.role(name);
            let zone = if spells_value && role == Role::Value { Zone::Secretive } else { mask.zone() };
            zone.enter(role, b'"') >= Zone::Hidden || mask.holds_sealed(name)
        };
        let text = fields_named(pair);
        let mut paths = text.split(|char: char| !char.is_alphanumeric() && !"_-".contains(char));
        paths
            .find(|path| {
                let steps: Vec<_> = path.split("__").collect();
                // `token__created` goes through a token to a field that is shown.
                let is_shown = |next: &&str| {
                    matches!(mask.role(next), Role::Name | Role::Descriptive) && !["in", "length"].contains(next)
                };
                let is_filtered = |(index, step): (usize, &&str)| {
                    let stem = step
                        .rsplit_once('_')
                        .filter(|(_, operator)| matches_text(operator) || words(operator).any(is_comparison));
                    (is_hidden(step) || stem.is_some_and(|(stem, _)| is_hidden(stem)))
                        && !steps.get(index + 1).is_some_and(is_shown)
                };
                steps.iter().enumerate().any(is_filtered)
            })
            .map(|path| clip(path.trim_start_matches('-')))
    })
}

/// The parts of a parameter that may name fields.
fn fields_named(pair: &Pair) -> String {
    let mut text = pair.key.clone();
    if is_among(EXPRESSIONS, fold(&pair.key).as_bytes()) || words(&pair.key).any(|word| is_among(ORDERS, word.text())) {
        // Text in single quotes is a literal, as in OData's `name eq 'password'`.
        pair.text().split('\'').step_by(2).for_each(|part| text.extend([" ", part]));
    }
    text
}

fn matches_text(key: &str) -> bool {
    let operators =
        "cont contains end endswith icontains iendswith iregex istartswith like matches regex start startswith";
    words(key).any(|word| is_among(operators, word.text()))
}

fn is_comparison(word: Word) -> bool {
    is_among("ge gt gte le lt lte range", word.text())
}

fn is_among(words: &str, word: &[u8]) -> bool {
    words.split(' ').any(|known| known.as_bytes() == word)
}
