//! Finds the routes that a route's values could spell, without comparing all with all.

use std::collections::{BTreeSet, HashMap};

use super::{HOLES, MANY_STEPS, ONE_STEP, Readings, Route};

/// Routes, in a tree of their steps.
pub struct Index {
    routes: Vec<Route>,
    /// The first is the root.
    nodes: Vec<Node>,
}

/// The routes that share their first steps, by their positions in [`Index::routes`].
#[derive(Default)]
struct Node {
    all: Vec<usize>,
    /// Those with no further step.
    ending: Vec<usize>,
    /// Those whose next step takes slashes.
    open: Vec<usize>,
    /// The node for each next step. All steps with a hole share the one under [`ANY_STEP`].
    next: HashMap<String, usize>,
}

const ANY_STEP: &str = "/";

impl Index {
    pub fn new(routes: Vec<Route>) -> Self {
        let mut index = Index {
            routes: Vec::new(),
            nodes: vec![Node::default()],
        };
        for (position, route) in routes.iter().enumerate() {
            index.add(position, route);
        }
        Index { routes, ..index }
    }

    fn add(&mut self, position: usize, route: &Route) {
        let mut at = 0;
        for step in route.steps() {
            let unused = self.nodes.len();
            let node = &mut self.nodes[at];
            node.all.push(position);
            if step.contains(MANY_STEPS) {
                return node.open.push(position);
            }
            let key = if step.contains(ONE_STEP) {
                ANY_STEP
            } else {
                step
            };
            at = *node.next.entry(key.into()).or_insert(unused);
            if at == unused {
                self.nodes.push(Node::default());
            }
        }
        self.nodes[at].ending.push(position);
    }

    /// The positions, in order, of the routes that some values of `own` could spell.
    pub fn neighbours(&self, own: &Route) -> Vec<usize> {
        if !own.0.contains(HOLES) {
            return Vec::new();
        }
        let mut found = self.candidates(own);
        tiny_sort::unstable::sort(&mut found);
        found.dedup();
        found.retain(|&position| own.could_spell(&self.routes[position]));
        found
    }

    fn candidates(&self, own: &Route) -> Vec<usize> {
        let (mut found, mut nodes) = (Vec::new(), vec![&self.nodes[0]]);
        for step in own.steps() {
            if step.contains(MANY_STEPS) {
                found.extend(nodes.iter().flat_map(|node| &node.all));
                return found;
            }
            found.extend(nodes.iter().flat_map(|node| &node.open));
            let keys = keys_for(step);
            let next = nodes.iter().flat_map(|node| node.after(keys.as_ref()));
            nodes = next.map(|at| &self.nodes[at]).collect();
        }
        found.extend(nodes.iter().flat_map(|node| &node.ending));
        found
    }
}

/// The keys of [`Node::next`] that a step may lead to. One with a hole may lead to all.
fn keys_for(step: &str) -> Option<BTreeSet<String>> {
    if step.contains(ONE_STEP) {
        return None;
    }
    // `export.csv` may be routed as `export`.
    let readings = Readings::of(step);
    Some(
        readings
            .iter()
            .chain([ANY_STEP])
            .map(String::from)
            .collect(),
    )
}

impl Node {
    /// The nodes under these keys, or under all.
    fn after(&self, keys: Option<&BTreeSet<String>>) -> Vec<usize> {
        match keys {
            Some(keys) => keys
                .iter()
                .filter_map(|key| self.next.get(key))
                .copied()
                .collect(),
            None => self.next.values().copied().collect(),
        }
    }
}

impl Route {
    /// Text that is equal for two templates of one operation, whichever holes take slashes.
    pub fn identity(&self) -> String {
        self.0.replace(HOLES, "{}")
    }

    /// Whether some of this route's paths could be `other`'s, though not all are. Where all are,
    /// as with `users/me/{tab}` and `users/{id}/{tab}`, the server must prefer this route.
    pub(crate) fn could_spell(&self, other: &Route) -> bool {
        let other = other.beside(self);
        self.may_meet(&other) && !other.takes(&Readings::of(&self.identity()))
    }

    /// Never false for routes that share a path, and seldom true for others.
    fn may_meet(&self, other: &Route) -> bool {
        let fits = |short: &Route, long: &Route| {
            short.0.contains(MANY_STEPS) || short.steps().count() >= long.steps().count()
        };
        fits(self, other)
            && fits(other, self)
            && agree(self.steps().zip(other.steps()))
            && agree(self.steps().rev().zip(other.steps().rev()))
    }

    fn steps(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split('/')
    }
}

/// Whether each pair of steps could be one text, as far as they are known to lie side by side.
fn agree<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> bool {
    pairs
        .take_while(|(one, other)| !one.contains(MANY_STEPS) && !other.contains(MANY_STEPS))
        .all(|(one, other)| could_be_equal(one, other))
}

/// What follows a hole of `own` does not count: a value that ends in `;` would cut it off.
fn could_be_equal(own: &str, other: &str) -> bool {
    match (own.split_once(ONE_STEP), other.split_once(ONE_STEP)) {
        (None, _) => own == other || Route(other.into()).takes(&Readings::of(own)),
        (Some((start, _)), None) => other.starts_with(start),
        (Some((one, _)), Some((other, _))) => one.starts_with(other) || other.starts_with(one),
    }
}
