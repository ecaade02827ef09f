//! The SQL that runs in place of a query. Each step adds to the same [`Edits`], around what the
//! steps before it added. The answer's columns keep the names that the query gave them.

use super::edits::Edits;
use super::functions::SHORT;
use super::peers::Peers;
use super::query::Query;
use super::schema::Schema;
use super::scope::Scope;
use super::spelt::Spelt;
use super::{blanks, comparisons, habits, terms};

/// The functions that take as long as their first argument's length times their second's, in one
/// step that no deadline can stop.
const SEARCHERS: [&str; 6] = ["instr", "ltrim", "replace", "rtrim", "trim", "unhex"];

/// The SQL to run in place of `query`, which SQLite has accepted.
pub fn rewrite(query: &Query, schema: &Schema, sums_are_text: bool) -> String {
    let scope = Scope::of(query, schema);
    let spelt = Spelt::find(&scope, sums_are_text);
    let peers = Peers::find(&scope, &spelt);
    let mut edits = Edits::of(query);
    terms::replace_operators(&scope, &mut edits);
    blanks::mend(&scope, &mut edits);
    comparisons::mend(&scope, &spelt, &peers, &mut edits);
    habits::mend(&scope, &mut edits);
    comparisons::mend_orders(&scope, &peers, &mut edits);
    spelt.mend(&scope, &mut edits);
    peers.mend(&mut edits);
    limit_searches(query, &mut edits);
    edits.into_sql(query)
}

fn limit_searches(query: &Query, edits: &mut Edits) {
    for (index, token) in query.tokens.iter().enumerate() {
        if query.at(index + 1).is("(")
            && SEARCHERS.iter().any(|name| token.names(name))
            && query.end_of_call(index).is_some()
            && let Some(needle) = query.items(index + 2).get(1)
        {
            edits.call(*needle, SHORT, "");
        }
    }
}
