//! `--include` and `--exclude`.

use anyhow::{Result, ensure};
use porthole_conventions::matching::glob;

use crate::Options;
use crate::again::{Identity, Past};
use crate::description::Operation;

/// An operation that has its name.
pub struct Candidate<'o, 'a> {
    pub operation: &'o Operation<'a>,
    pub name: String,
    /// What a first import would call it. An earlier catalog may call it something else.
    pub own_name: String,
    pub identity: Identity,
    pub past: Past,
}

/// What the user's options and edits say of one operation.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Excluded,
    NotIncluded,
    /// It would be included, but the user removed its tool from the earlier catalog.
    Removed,
    Included,
    /// Included by its exact name, which also takes one that would be held back.
    Named,
}

/// `options` are those `given` now, with those that an earlier catalog recalls.
///
/// A pattern that matches nothing is an error: a misspelt `--exclude` would leave its target open.
pub fn choose(candidates: &[Candidate], options: &Options, given: &Options) -> Result<Vec<Choice>> {
    let exclude = if given.exclude.is_empty() {
        "the catalog's import.exclude"
    } else {
        "--exclude"
    };
    for (source, patterns) in [("--include", &given.include), (exclude, &options.exclude)] {
        for pattern in patterns {
            ensure!(
                candidates.iter().any(|it| it.matches(pattern)),
                "{source} {pattern:?} matches no GET operation; give a tag, a name or a /path of the file"
            );
        }
    }
    Ok(candidates
        .iter()
        .map(|it| it.choice(options, given))
        .collect())
}

impl Candidate<'_, '_> {
    fn choice(&self, options: &Options, given: &Options) -> Choice {
        if options.exclude.iter().any(|it| self.matches(it)) {
            Choice::Excluded
        } else if !options.include.is_empty() && !options.include.iter().any(|it| self.matches(it))
        {
            Choice::NotIncluded
        } else if self.past.is_removed && !self.is_named_in(&given.include) {
            Choice::Removed
        } else if self.is_named_in(&options.include) {
            Choice::Named
        } else {
            Choice::Included
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        [&*self.name, &self.own_name]
            .into_iter()
            .chain(self.operation.id())
    }

    fn is_named_in(&self, patterns: &[String]) -> bool {
        patterns
            .iter()
            .any(|pattern| self.names().any(|name| name == pattern.trim()))
    }

    /// A path also matches all that lies under it.
    fn matches(&self, pattern: &str) -> bool {
        let pattern = pattern.trim().to_lowercase();
        let is_match = |label: &str| glob(&pattern, &label.to_lowercase());
        if self.names().any(is_match) || self.operation.tags().any(is_match) {
            return true;
        }
        let path = format!("/{}/", self.operation.path.trim_matches('/').to_lowercase());
        let root = if pattern.starts_with(['*', '/']) {
            ""
        } else {
            "/"
        };
        let under = format!("{root}{}/*", pattern.trim_end_matches('/'));
        pattern.contains('/') && (glob(&under, &path) || glob(&pattern, &path))
    }
}
