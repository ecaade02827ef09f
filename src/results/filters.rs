//! Finds a filter or ordering on a hidden field. The rows that came back would spell its value out.

use porthole_catalog::Tool;
use porthole_catalog::credentials::fold;

use super::mask::{Mask, Role, Zone};
use super::pager::is_paging_key;
use crate::arguments::{Pair, Query};
use crate::audit::clip;

/// Parameters whose value is a list of fields, or an expression over them.
const EXPRESSIONS: &str = "aggregate and apply compute distinct fieldselector filter filters group groupby o or order \
    orderby ordering searchfield searchfields select sort sortby sortfield sortkey sorts where";
/// What may follow a field's name after one underscore, as in `iban_like`.
const OPERATORS: &str =
    "asc cont contains desc end endswith eq ge gt gte gteq in le like lt lte lteq matches max min ne start startswith";

/// The hidden field that `query` names, if any.
pub fn hidden_filter(query: &Query, tool: &Tool, mask: &Mask) -> Option<String> {
    // Beside `name=DB_PASSWORD`, a filter on `value` is one on the password.
    let names_credential = query.0.iter().any(|pair| mask.hides(&pair.text()));
    let is_hidden = |name: &str| {
        let role = mask.role(name);
        let zone = if names_credential && role == Role::Value { Zone::Secretive } else { mask.zone };
        zone.enter(role, b'"') >= Zone::Hidden
    };
    let is_filtered = |name: &&str| {
        is_hidden(name)
            || name.rsplit_once('_').is_some_and(|(stem, operator)| is_among(OPERATORS, operator) && is_hidden(stem))
    };
    let paging_param = tool.paging.and_then(|paging| paging.param);
    let filters = query.0.iter().filter(|pair| Some(&*pair.key) != paging_param && !is_paging_key(&pair.key));
    filters.map(fields_named).find_map(|text| {
        let names =
            text.split("__").flat_map(|text| text.split(|char: char| !char.is_alphanumeric() && !"_-".contains(char)));
        names.filter(is_filtered).map(|name| clip(name.trim_start_matches('-'))).next()
    })
}

/// The parts of a parameter that may name fields.
fn fields_named(pair: &Pair) -> String {
    let mut text = pair.key.clone();
    if is_among(EXPRESSIONS, &fold(&pair.key)) {
        // Text in single quotes is a literal, as in OData's `name eq 'password'`.
        pair.text().split('\'').step_by(2).for_each(|part| text.extend([" ", part]));
    }
    text
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
