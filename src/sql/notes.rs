//! Remarks on an answer that is right for its query, where the query may not ask what was meant.

use std::collections::BTreeSet;

use super::Source;
use super::forms::{DAY, has_shape};
use super::scope::Scope;
use super::table::Table;
use crate::excerpt::clip;

/// The remark that only a run of the query can call for.
pub const LOST_FRACTION: &str =
    "An integer divided by an integer lost its fraction. To keep it, write 1.0 * x / y.";

/// The remarks on one call.
pub fn of(scope: &Scope, tables: &[Table], source: &dyn Source) -> Vec<String> {
    let mut notes = BTreeSet::new();
    for table in tables {
        if !table.is_whole {
            notes.insert(format!(
                "LIMIT ended the read: {} may have more rows.",
                table.name
            ));
        }
        table.remark_on_filters(&mut notes);
        let (tool, each) = (&table.definition.tool, table.rows.arguments());
        for (argument, widest) in source.widest_choices(tool) {
            if !table.definition.gives(&argument) && !each.contains(&argument) {
                notes.insert(format!(
                    "The API may leave rows out of {} by default. For all, give it the argument \
                     \"{argument}\": \"{widest}\" in tables.",
                    table.name
                ));
            }
        }
    }
    notes.extend(null_in_not_in(scope));
    notes.extend(last_day_left_out(scope));
    notes.extend(unknown_key(scope, tables));
    notes.into_iter().collect()
}

/// A key of some JSON that is in no value, so that it may be misspelt.
fn unknown_key(scope: &Scope, tables: &[Table]) -> Option<String> {
    let query = scope.query;
    let makes_keys = query.count("json_object") + query.count("json_group_object") > 0;
    if makes_keys || tables.iter().all(|table| table.rows.count == 0) {
        return None;
    }
    let mut keys = scope.operands.iter().filter_map(|it| query.json_key(*it));
    let key = keys.find(|key| {
        // In JSON that a string holds, a backslash comes before the closing quote.
        let is_key = |after: &str| after.starts_with(['"', '\\']);
        let start = ["\"", key].concat();
        !query.sql.contains(&[&start, "\":"].concat())
            && !tables.iter().any(|it| it.rows.mention(&start, is_key))
    })?;
    Some(format!(
        "No row has the key `{}`, so it is NULL.",
        clip(key)
    ))
}

fn null_in_not_in(scope: &Scope) -> Option<String> {
    let query = scope.query;
    (0..query.tokens.len()).find_map(|index| {
        let mut words = ["NOT", "IN", "(", "SELECT"].iter().zip(index..);
        if !words.all(|(word, place)| query.at(place).is(word)) {
            return None;
        }
        let column = query.operand_at(query.first_column(index + 3))?;
        let name = query.at(column.end).name()?;
        // A subquery that names the column again is taken to leave its NULLs out.
        let mut rest = column.end + 1..query.closing(index + 2);
        let is_filtered = rest.any(|it| query.at(it).names(&name));
        // One that reads a subquery may have them left out there.
        let is_direct = scope.source(column).is_none();
        (is_direct && !is_filtered && scope.holds(column, |it| it.has_nulls)).then(|| {
            format!(
                "`{}` has NULLs, and one NULL makes NOT IN match no row. Write NOT EXISTS.",
                clip(&name)
            )
        })
    })
}

fn last_day_left_out(scope: &Scope) -> Option<String> {
    let query = scope.query;
    query.comparisons().into_iter().find_map(|(left, right)| {
        let is_day = has_shape(query.literal(right), DAY) || query.calls(right, &["date"]);
        let includes_day = query.before(right.start, 1).is_any(&["<=", "=", "AND"]);
        let column = scope.column(left).filter(|it| it.has_times)?;
        (is_day && includes_day && query.stands_alone(right)).then(|| {
            let name = clip(&column.name);
            format!("`{name}` has times, so it is after its own day. Compare date({name}) instead.")
        })
    })
}
