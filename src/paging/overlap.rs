//! Which rows of a page were on the page before it.

use porthole_catalog::hash;
use porthole_conventions::ids;

use super::page::{Page, Shape};
use crate::json::{Json, Kind};

/// A hash for each row of a page. They stay within one request, so they are of the unmasked text.
pub struct Keys {
    pub in_order: Vec<u64>,
    sorted: Vec<u64>,
    /// Whether they are of ids that tell the rows apart, and not of whole rows, which may be alike.
    pub are_ids: bool,
}

/// How a page relates to the one before.
pub enum Overlap {
    /// It has only rows of that page, or so many of them that it is that page again.
    Repeat,
    /// It has only that page's last rows: the API went where it was told, and nothing follows.
    Tail,
    /// It has new rows.
    Fresh {
        /// How many rows come before the first of them.
        repeated: usize,
        /// Whether rows recur in a way that a shift of the whole list does not explain.
        is_shuffled: bool,
    },
}

impl Keys {
    fn new(in_order: Vec<u64>, may_be_ids: bool) -> Self {
        // Only ids are ever looked up, and rows with none may be many and tiny.
        let mut sorted = if may_be_ids {
            in_order.clone()
        } else {
            Vec::new()
        };
        sorted.sort_unstable();
        sorted.dedup();
        Keys {
            are_ids: may_be_ids && sorted.len() == in_order.len(),
            in_order,
            sorted,
        }
    }

    fn has(&self, key: &u64) -> bool {
        self.sorted.binary_search(key).is_ok()
    }
}

impl Page<'_> {
    /// Where its rows have their id.
    pub(super) fn id_path(&self) -> Option<&str> {
        self.stated_id
            .or_else(|| id_name(self.raw_rows().next()?.1))
    }

    /// What tells its rows apart: their ids if all have one of their own, or else their text.
    pub(super) fn keys(&self) -> &Keys {
        self.keys.get_or_init(|| {
            if matches!(self.shape, Shape::Table) {
                return Keys::new(vec![hash(self.raw_text().as_bytes())], false);
            }
            let path = self.id_path();
            let id = |(key, row): (Option<Json>, Json)| {
                let id = key.or_else(|| row.at(path?))?;
                (id.kind() != Kind::Null).then(|| hash(id.text().as_bytes()))
            };
            let ids = self.raw_rows().map(id).collect::<Option<_>>();
            let by_id = ids.map(|ids| Keys::new(ids, true));
            by_id.filter(|keys| keys.are_ids).unwrap_or_else(|| {
                let whole = self.raw_rows().map(|(_, row)| hash(row.text().as_bytes()));
                Keys::new(whole.collect(), false)
            })
        })
    }

    /// Compares it with the page before. Rows with no id may be alike by chance, so of those only
    /// a whole page counts as repeated.
    pub(super) fn overlap(&self, before: &Page, is_guess: bool) -> Overlap {
        let (own, earlier) = (self.keys(), before.keys());
        let rows = &own.in_order;
        if !(own.are_ids && earlier.are_ids) {
            if *rows == earlier.in_order {
                return Overlap::Repeat;
            }
            return Overlap::Fresh {
                repeated: 0,
                is_shuffled: false,
            };
        }
        let known = rows.iter().filter(|key| earlier.has(key)).count();
        let repeated = rows.iter().take_while(|key| earlier.has(key)).count();
        let is_shift = earlier.in_order.ends_with(&rows[..repeated]) && known == repeated;
        if repeated == rows.len() {
            let is_tail = is_shift && repeated < earlier.in_order.len();
            return if is_tail {
                Overlap::Tail
            } else {
                Overlap::Repeat
            };
        }
        // A row that arrives between two requests must not make an ignored guess look right.
        if is_guess && known * 2 > rows.len() {
            return Overlap::Repeat;
        }
        Overlap::Fresh {
            repeated,
            is_shuffled: !is_shift,
        }
    }
}

/// The name of a row's id.
pub fn id_name(row: Json) -> Option<&'static str> {
    let mut best = None;
    for (key, value) in row.members() {
        let rank = ids::rank(&key.to_text()).filter(|_| value.kind() != Kind::Null);
        best = [best, rank].into_iter().flatten().min();
        if best == Some(0) {
            break;
        }
    }
    best.map(|rank| ids::NAMES[rank])
}
