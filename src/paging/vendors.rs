//! What particular APIs mean by fields that mean something else elsewhere.

use porthole_conventions::paging::{Field, Total};

use super::claims::Claims;
use super::holder::Holder;
use super::list::List;
use crate::json::Outline;

/// QuickBooks has its rows under this key, in an array that is named for their kind.
const QUERY_RESPONSE: &str = r#""QueryResponse""#;
/// The rows in its pages where a query does not say how many, and the most that one can ask for.
const QUERY_DEFAULT_ROWS: u64 = 100;
const QUERY_MAX_ROWS: u64 = 1000;

/// Whether a reply is that of QuickBooks to a query that no row matches.
pub fn is_empty_query_response(reply: &Outline) -> bool {
    (reply.members.iter()).any(|it| it.count == 0 && it.key.text() == QUERY_RESPONSE)
}

impl Holder<'_> {
    /// Google's Custom Search repeats the request in arrays under `queries`, even with no `items`.
    pub fn repeats_the_request(&self) -> bool {
        matches!(&self.path[..], [outer, _] if outer.key.text() == r#""queries""#
            && outer.value.get("request").is_some())
    }

    /// Corrects what the objects around it seem to say.
    pub fn amend(&self, claims: &mut Claims, list: &List) {
        match &self.around[..] {
            // Foreman's `total` takes no account of its `search`.
            [reply] if claims.bare_total.is_some() && reply.at("search").is_some() => {
                if let Some(matching) = reply.at("subtotal") {
                    claims.note("", Field::Total(Total::Matching), matching.text());
                }
            }
            // The `maxResults` and `totalCount` of QuickBooks only count the page.
            _ if self.answers_a_query() => {
                let count = self.count as u64;
                *claims = Claims::default();
                claims.size = Some(count);
                if count < limit_in_query(list) {
                    claims.has_more = Some(false);
                }
            }
            _ => {}
        }
    }

    /// Whether it has the rows of a reply from QuickBooks.
    pub fn answers_a_query(&self) -> bool {
        matches!(&self.path[..], [outer, _] if outer.key.text() == QUERY_RESPONSE)
            && self.around[1].at("startPosition").is_some()
    }
}

/// The most rows that a query such as `select * from Bill maxresults 50` can give.
fn limit_in_query(list: &List) -> u64 {
    let text = list.own.texts("query").last().unwrap_or_default();
    let mut words = text.split_ascii_whitespace();
    words.find(|word| word.eq_ignore_ascii_case("maxresults"));
    let asked = words.next().and_then(|number| number.parse().ok());
    asked.unwrap_or(QUERY_DEFAULT_ROWS).min(QUERY_MAX_ROWS)
}
