//! What a catalog remembers of its import, as digests: which operation each tool came from, and
//! what each part of it was. With them a part that the user changed is told from one that the API
//! did.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use porthole_catalog::hash;
use toml_edit::TableLike;

use super::parts::{self, Part};

/// Which operation a tool came from. Either half may change while the operation stays the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    /// Of the path without its arguments' names.
    pub path: [u8; 4],
    /// Of the name that a first import would give it.
    pub name: [u8; 4],
}

impl Identity {
    pub fn new(path: &str, name: &str) -> Self {
        let path = path.split('#').next().unwrap_or_default().trim();
        let path = crate::description::literal(&path.replace('{', "*{"));
        Identity {
            path: digest(path.trim_start_matches('/')),
            name: digest(name),
        }
    }

    fn from_bytes([path, name]: [[u8; 4]; 2]) -> Self {
        Identity { path, name }
    }

    fn to_bytes(self) -> Vec<u8> {
        [self.path, self.name].concat()
    }
}

/// The value of `import.operations`.
pub fn write_identities(all: &BTreeSet<Identity>) -> String {
    BASE64.encode(Vec::from_iter(all.iter().flat_map(|it| it.to_bytes())))
}

/// Undoes [`write_identities`].
pub fn read_identities(text: &str) -> Option<BTreeSet<Identity>> {
    let pairs = pairs(&BASE64.decode(text).ok()?)?;
    Some(pairs.into_iter().map(Identity::from_bytes).collect())
}

/// For each part of a table as it was imported, a digest of its name and one of its value.
#[derive(Clone, PartialEq)]
pub struct Stamps(BTreeSet<[[u8; 3]; 2]>);

impl Stamps {
    pub fn of(table: &dyn TableLike, parts: &[Part]) -> Self {
        let stamps = parts
            .iter()
            .filter_map(|part| Some([digest(&part.to_string()), digest(&part.read(table)?)]));
        Stamps(stamps.collect())
    }

    /// Those of every part of a `[[tool]]`.
    pub fn of_tool(tool: &dyn TableLike) -> Self {
        Self::of(tool, &parts::of_tool(tool))
    }

    /// Whether the part was imported with this value, or for `None`, was not there.
    pub fn had(&self, part: &Part, value: Option<&str>) -> bool {
        let name = digest(&part.to_string());
        match value {
            Some(value) => self.0.contains(&[name, digest(value)]),
            None => self
                .0
                .range([name, [0; 3]]..=[name, [u8::MAX; 3]])
                .next()
                .is_none(),
        }
    }

    pub fn write(&self) -> String {
        BASE64.encode(self.to_bytes())
    }

    pub fn read(text: &str) -> Option<Self> {
        Self::from_bytes(&BASE64.decode(text).ok()?)
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flatten().flatten().copied().collect()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Some(Stamps(pairs(bytes)?.into_iter().collect()))
    }
}

/// The value of a tool's `imported` key.
pub fn write_tool(identity: Identity, stamps: &Stamps) -> String {
    BASE64.encode([identity.to_bytes(), stamps.to_bytes()].concat())
}

/// Undoes [`write_tool`].
pub fn read_tool(text: &str) -> Option<(Identity, Stamps)> {
    let bytes = BASE64.decode(text).ok()?;
    let (identity, stamps) = bytes.split_at_checked(size_of::<Identity>())?;
    let identity = Identity::from_bytes(*pairs(identity)?.first()?);
    Some((identity, Stamps::from_bytes(stamps)?))
}

/// `None` unless the bytes are whole pairs.
fn pairs<const N: usize>(bytes: &[u8]) -> Option<Vec<[[u8; N]; 2]>> {
    let pairs = bytes.as_chunks::<N>().0.as_chunks::<2>().0;
    (bytes.len() == pairs.len() * N * 2).then(|| pairs.to_vec())
}

/// Three bytes take a changed value for the old one once in 16 million changes.
fn digest<const N: usize>(text: &str) -> [u8; N] {
    let bytes = hash(text.as_bytes()).to_le_bytes();
    std::array::from_fn(|at| bytes[at])
}
