//! Where a page stands in its list, and what the pages before it showed.

use porthole_conventions::paging::Parameter;
use serde::{Deserialize, Serialize};

use super::anchor::Mark;
use crate::request::{Pair, Query};

/// All that is carried from one page to the next. A cursor holds one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Position {
    /// What every page's query has in place of the caller's: a larger size, a firmer order.
    #[serde(with = "encoded")]
    pub terms: Query,
    /// What this page's query has beyond that, such as `offset=50`.
    #[serde(with = "encoded")]
    pub steps: Query,
    /// What kind of steps those are.
    pub way: Way,
    /// What came before. It is not known where the caller chose a page.
    pub before: Option<Before>,
    /// The totals that this page and earlier ones have stated.
    pub totals: Option<Totals>,
    /// The most rows that an earlier page had.
    pub stride: usize,
    /// Where the earlier pages had their rows.
    pub layout: Option<Layout>,
    /// The first row of the list, to which some APIs return when it is over.
    pub opening: Option<Mark>,
    /// How many pages right before this one were empty.
    pub empty_pages: u16,
}

/// How a page was asked for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Way {
    /// By the caller's query alone.
    #[default]
    First,
    /// By the query of a next link.
    Link,
    /// By a value that the page before gave.
    Token,
    /// By its number.
    Page,
    /// By the place of its first row.
    Offset,
    /// By the id of the row before it.
    Id,
}

/// Where a page has its rows, in few enough bytes for a cursor.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Layout {
    /// A hash of the keys that lead to them.
    pub holder: u8,
    /// Whether they were told from other arrays, or have a name that no other array would have.
    pub is_settled: bool,
    /// A hash of the names of the other data beside them, if there is any.
    pub beside: Option<u16>,
}

/// How much of a list stands before a page.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Before {
    pub rows: u64,
    pub pages: u64,
}

/// The range of the totals that the API has stated. They differ where rows come and go.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Totals {
    pub least: u64,
    pub greatest: u64,
}

impl Totals {
    /// The range once `total` has been seen too.
    pub fn with(seen: Option<Totals>, total: u64) -> Totals {
        Totals {
            least: seen.map_or(total, |seen| seen.least.min(total)),
            greatest: seen.map_or(total, |seen| seen.greatest.max(total)),
        }
    }
}

impl Position {
    /// Takes note that the page's first rows were on the page before it too.
    pub fn note_overlap(&mut self, rows: usize) {
        if let Some(before) = &mut self.before {
            before.rows = before.rows.saturating_sub(rows as u64);
        }
    }

    /// Whether the page was asked for by its place in the list.
    pub fn is_numbered(&self) -> bool {
        is_numbered(&self.steps, self.way)
    }
}

/// Whether steps name a page by its place in the list, which shifts when rows come and go.
pub fn is_numbered(steps: &Query, way: Way) -> bool {
    matches!(way, Way::Page | Way::Offset) || steps.0.iter().any(|pair| ordinal(pair).is_some())
}

/// The number of the page or row in a pair such as `page=2` or `offset=50`.
pub fn ordinal(pair: &Pair) -> Option<u64> {
    match Parameter::named(&pair.key)? {
        Parameter::Page | Parameter::Offset => pair.text().parse().ok(),
        _ => None,
    }
}

/// A query is stored as its text.
mod encoded {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::request::Query;

    pub fn serialize<S: Serializer>(query: &Query, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&query.encode())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Query, D::Error> {
        Ok(Query::parse(&String::deserialize(deserializer)?))
    }
}
