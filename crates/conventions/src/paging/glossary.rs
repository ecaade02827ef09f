//! Names and their meanings, in a hash table that the compiler fills.
//!
//! Every key around a reply's rows is looked up, so a search through the lists would be slow. A
//! `match` would be quick, but takes a hundred bytes of code for each name.

/// Over twice the names of any glossary, so that searches end soon.
const SLOTS: usize = 512;

/// Each row has a meaning, and the names for it with one space between them.
pub struct Glossary<T: 'static> {
    rows: &'static [(T, &'static str)],
    slots: [Slot; SLOTS],
}

/// Where a name stands in the rows. A slot with no name has no length.
#[derive(Clone, Copy)]
struct Slot {
    row: u8,
    length: u8,
    start: u16,
}

impl<T: Copy> Glossary<T> {
    /// Fills the table, at compile time where the glossary is a `static`.
    pub const fn new(rows: &'static [(T, &'static str)]) -> Self {
        let empty = Slot {
            row: 0,
            length: 0,
            start: 0,
        };
        let (mut slots, mut row) = ([empty; SLOTS], 0);
        while row < rows.len() {
            let mut start = 0;
            while start < rows[row].1.len() {
                let name = first_name(rows[row].1.as_bytes().split_at(start).1);
                let mut place = home(name);
                while slots[place].length > 0 {
                    place = (place + 1) % SLOTS;
                }
                slots[place] = Slot {
                    row: row as u8,
                    length: name.len() as u8,
                    start: start as u16,
                };
                start += name.len() + 1;
            }
            row += 1;
        }
        Glossary { rows, slots }
    }

    /// The meaning of the row that has this name.
    pub fn meaning(&self, name: &[u8]) -> Option<T> {
        let probed = (home(name)..).map(|place| self.slots[place % SLOTS]);
        probed.take_while(|slot| slot.length > 0).find_map(|slot| {
            let (meaning, names) = self.rows[usize::from(slot.row)];
            let known = &names.as_bytes()[slot.start.into()..][..slot.length.into()];
            (known == name).then_some(meaning)
        })
    }
}

const fn first_name(names: &[u8]) -> &[u8] {
    let mut length = 0;
    while length < names.len() && names[length] != b' ' {
        length += 1;
    }
    names.split_at(length).0
}

/// The slot at which the search for a name starts.
const fn home(mut name: &[u8]) -> usize {
    let mut hash: usize = 0;
    while let [byte, rest @ ..] = name {
        (hash, name) = (hash.wrapping_mul(31).wrapping_add(*byte as usize), rest);
    }
    hash % SLOTS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_whole_also_where_two_share_a_slot() {
        assert_eq!(home(b"Aa"), home(b"BB"));
        let glossary = Glossary::new(&[(1, "page Aa pages"), (2, "BB")]);
        let found = ["page", "pages", "Aa", "BB", "pag", "page Aa", ""];
        let found = found.map(|name| glossary.meaning(name.as_bytes()));
        assert_eq!(
            found,
            [Some(1), Some(1), Some(1), Some(2), None, None, None]
        );
    }
}
