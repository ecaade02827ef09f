//! Finds the operations that a tool's path arguments could spell, for its `other_paths`.
//!
//! They are all written down, taken or not and of every method. So `/user/{name}` cannot read
//! `/user/logout`, and stays away from a tool that someone removes from the catalog later.

use std::collections::{BTreeMap, BTreeSet};

use porthole_catalog::Slashes;
use porthole_catalog::route::{Index, Route};

use crate::arguments::{Argument, slashes};
use crate::base_url::Server;
use crate::description::{Description, MAX_PATH_BYTES, Operation};

/// Every path of a description.
pub struct Paths {
    /// As `other_paths` spells them.
    templates: Vec<String>,
    index: Index,
}

impl Paths {
    pub fn of(file: Description, operations: &[Operation], server: &Server) -> Self {
        let mut templates = BTreeSet::new();
        for operation in operations {
            // One outside the base URL is out of every tool's reach.
            if let Ok(path) = server.path_of(operation) {
                let slashes = |hole: &str| match operation.path.len() {
                    ..=MAX_PATH_BYTES => slashes::of(file, operation, hole),
                    // To judge a hole by its path takes a pass over all of it.
                    _ => slashes::by_name(hole),
                };
                templates.insert(marked(&path, |hole| slashes(hole) == Slashes::Always));
            }
        }
        let with_get = BTreeSet::from_iter(operations.iter().map(|it| it.path));
        for path in file
            .paths()
            .map(|(path, _)| path.trim())
            .filter(|path| !with_get.contains(path))
        {
            templates.insert(marked(path, |hole| {
                slashes::by_name(hole) == Slashes::Always
            }));
        }
        let routes = templates.into_iter().filter_map(|template| {
            let route = Route::written(&template)?;
            Some((template, route))
        });
        let (templates, routes) = BTreeMap::from_iter(routes).into_iter().unzip();
        Paths {
            templates,
            index: Index::new(routes),
        }
    }

    /// The paths that the arguments of a tool with this path could spell.
    pub fn near(&self, path: &str, arguments: &[Argument]) -> Vec<String> {
        let own = Route::parse(path, |hole| {
            (arguments.iter()).any(|it| it.wire == hole && it.slashes.are_allowed())
        });
        let positions = own.iter().flat_map(|own| self.index.neighbours(own));
        positions.map(|at| self.templates[at].clone()).collect()
    }
}

/// The path without its query, and with a `*` in each hole that takes slashes.
fn marked(path: &str, takes_slashes: impl Fn(&str) -> bool) -> String {
    let mut pieces = path.split(['?', '#']).next().unwrap_or_default().split('{');
    let mut marked = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        marked.push('{');
        match piece.split_once('}') {
            Some((hole, rest)) => {
                let mark = if takes_slashes(hole) { "*" } else { "" };
                marked.extend([hole.trim_end_matches('*'), mark, "}", rest]);
            }
            None => marked += piece,
        }
    }
    marked
}
