//! Keeps a tree within a few times the size of its text. `[1,1,1]` would take 28 times as much.

use std::borrow::Cow;

use anyhow::{Context, Error, Result, anyhow};

use super::Node;

/// Real descriptions take one to three times their text, even without any white space.
const BYTES_PER_BYTE: usize = 5;
/// So much is always allowed, which lets a small file be as dense as it likes.
const FREE_BYTES: usize = 32 << 20;
/// What the allocator and a reference count add to a string, a list or a map.
const ALLOCATION_BYTES: usize = 32;
/// No list that the importer uses is nearly so long, so further items are read and dropped.
pub const MAX_ITEMS: usize = 4096;
/// Far more paths than any API has. A map is copied and sorted when it ends, so one must not be
/// all.
const MAX_MEMBERS: usize = 500_000;

/// The memory that the trees of one description's files may still take.
#[derive(Clone)]
pub struct Budget {
    /// `None` once it has been exceeded.
    left: Option<usize>,
}

impl Default for Budget {
    fn default() -> Self {
        Budget {
            left: Some(FREE_BYTES),
        }
    }
}

impl Budget {
    pub(super) fn allow_for(&mut self, text: &str) {
        self.left = self.left.map(|left| left + text.len() * BYTES_PER_BYTE);
    }

    /// Pays for a node, but not for its children.
    pub(super) fn spend(&mut self, node: &Node) -> Result<()> {
        let own = match node {
            Node::Null | Node::Scalar(Cow::Borrowed(_)) => 0,
            Node::Scalar(Cow::Owned(text)) => ALLOCATION_BYTES + text.capacity(),
            Node::List(_) | Node::Map(_) => ALLOCATION_BYTES,
        };
        self.left = self
            .left
            .and_then(|left| left.checked_sub(size_of::<Node>() + own));
        self.check()
    }

    /// Lets a map that has so many members take another.
    pub(super) fn admit_member(&mut self, members: usize) -> Result<()> {
        self.left = self.left.filter(|_| members < MAX_MEMBERS);
        self.check()
    }

    /// Fails at once for a text whose numbers alone are too many. YAML is slow to read that far.
    pub(super) fn admit_numbers(&mut self, text: &str) -> Result<()> {
        let ends_number = |pair: &&[u8]| pair[0].is_ascii_digit() && b",]} \r\n".contains(&pair[1]);
        let numbers = text.as_bytes().windows(2).filter(ends_number).count();
        self.left = self
            .left
            .filter(|left| numbers * size_of::<Node>() <= *left);
        self.check()
    }

    fn check(&self) -> Result<()> {
        self.left.map(drop).context("over the budget")
    }

    pub fn is_exceeded(&self) -> bool {
        self.left.is_none()
    }

    /// The error for a text in this format that could not be read.
    pub(super) fn explain(&self, format: &str, error: Error) -> Error {
        if self.is_exceeded() {
            anyhow!(
                "its values, with what aliases multiply, would take over {BYTES_PER_BYTE} times \
                 its size in memory, or one object has over {MAX_MEMBERS} keys; \
                 remove its large examples or tables of data"
            )
        } else {
            anyhow!("broken {format}: {error}")
        }
    }
}
