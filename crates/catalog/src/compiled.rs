//! The compiled catalog. It is read in place, and a call decodes only its own tool, so the cost
//! of a request does not depend on the catalog's size.

use std::hash::Hasher;

use serde::{Deserialize, Serialize};

use crate::{Tool, Upstream, search};

/// A catalog's settings, and its tools as bytes.
#[derive(Serialize, Deserialize)]
pub struct Catalog<'a> {
    pub name: &'a str,
    pub instructions: Option<&'a str>,
    /// Whether the three search tools stand in for the tools that are not pinned.
    pub searchable: bool,
    /// Whether it has the tool `run_sql`.
    pub has_sql: bool,
    pub upstream: Upstream<'a>,
    pub results: Results<'a>,
    pub(crate) sizes: Sizes,
    #[serde(skip)]
    pub(crate) sections: Sections<'a>,
}

/// The `[results]` table.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Results<'a> {
    pub indent: bool,
    /// Field names to mask, and not to, as [`porthole_conventions::words::fold`] spells them.
    #[serde(borrow)]
    pub hide: Vec<&'a str>,
    pub allow: Vec<&'a str>,
}

/// The sections' lengths stand in the header, so that opening touches no page but the first.
pub(crate) type Sizes = [usize; 5];

#[derive(Default)]
pub(crate) struct Sections<'a> {
    /// The definitions of the listed tools, joined by commas.
    pub listed: &'a [u8],
    /// For each tool, the hash of its name and its record's offset, sorted by hash.
    pub by_name: &'a [u8],
    /// Each record's offset, in the catalog's order.
    pub in_order: &'a [u8],
    pub records: &'a [u8],
    pub search: &'a [u8],
}

/// A tool before its arguments are decoded.
#[derive(Serialize, Deserialize)]
pub struct Entry<'a> {
    pub name: &'a str,
    /// Whether `tools/list` shows it.
    pub listed: bool,
    /// Whether it has a `path` argument, and so reaches more than its name says.
    pub reaches_any_path: bool,
    /// Whether its reply may be a list of rows, as against one record.
    pub is_list: bool,
    pub path: &'a str,
    pub description: &'a str,
    pub(crate) tool: &'a [u8],
    /// The JSON object that describes it in `tools/list`, if it is listed.
    pub definition: &'a [u8],
    /// The JSON object that `describe_operation` gives for it, if the catalog has that tool.
    pub details: &'a [u8],
}

impl<'a> Catalog<'a> {
    /// Returns `None` for bytes that `compile` did not make.
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let (mut catalog, mut rest) = postcard::take_from_bytes::<Catalog>(bytes).ok()?;
        let [listed, by_name, in_order, records, search] =
            catalog.sizes.map(|size| rest.split_off(..size));
        catalog.sections = Sections {
            listed: listed?,
            by_name: by_name?,
            in_order: in_order?,
            records: records?,
            search: search?,
        };
        Some(catalog)
    }

    /// The definitions of the listed tools and of `run_sql`, joined by commas, without the search tools.
    pub fn listed(&self) -> &'a [u8] {
        self.sections.listed
    }

    /// The tool of this name, listed or not.
    pub fn find(&self, name: &str) -> Option<Entry<'a>> {
        let wanted = hash(name.as_bytes()) as u32;
        let slots = self.sections.by_name.as_chunks::<4>().0.as_chunks::<2>().0;
        let first = slots.partition_point(|[hash, _]| u32::from_le_bytes(*hash) < wanted);
        let alike = slots[first..]
            .iter()
            .take_while(|[hash, _]| u32::from_le_bytes(*hash) == wanted);
        alike
            .filter_map(|[_, offset]| self.entry(offset))
            .find(|entry| entry.name == name)
    }

    /// Every tool, in the catalog's order.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        self.sections
            .in_order
            .as_chunks()
            .0
            .iter()
            .filter_map(|offset| self.entry(offset))
    }

    /// The tools that match a question in plain words, best first.
    pub fn search(&self, question: &str) -> impl Iterator<Item = Entry<'a>> {
        let offsets = self.sections.in_order.as_chunks().0;
        let ranked = search::rank(self.sections.search, question);
        ranked
            .into_iter()
            .filter_map(|position| self.entry(offsets.get(position as usize)?))
    }

    fn entry(&self, offset: &[u8; 4]) -> Option<Entry<'a>> {
        postcard::from_bytes(
            self.sections
                .records
                .get(u32::from_le_bytes(*offset) as usize..)?,
        )
        .ok()
    }
}

impl<'a> Entry<'a> {
    /// Decodes the tool's path and arguments.
    pub fn tool(&self) -> Option<Tool<'a>> {
        postcard::from_bytes(self.tool).ok()
    }
}

/// A hash that is the same on every machine and in every release. It guards against accidents only.
pub fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    // FNV mixes upwards, so the high half is folded into the low half that callers may keep.
    hasher.finish() ^ (hasher.finish() >> 32)
}
