//! Keeps a path argument from reaching what was left out: `/user/{name}` must not read `/user/logout`.

use std::collections::BTreeMap;

use crate::arguments::Argument;
use crate::description::{holes, segments};
use crate::value::{Value, canonical};

/// The paths that were left out, as a tree of segments in which every argument is `{}`.
#[derive(Default)]
pub struct Closed {
    children: BTreeMap<String, Closed>,
    ends_here: bool,
}

impl Closed {
    pub fn add(&mut self, path: &str) {
        let node = segments(path).fold(self, |node, segment| node.children.entry(shape(segment)).or_default());
        node.ends_here = true;
    }

    /// Refuses the values with which `path` would become a closed one.
    pub fn guard(&self, path: &str, arguments: &mut [Argument]) {
        self.walk(&segments(path).collect::<Vec<_>>(), None, arguments);
        for argument in arguments {
            argument.refused.sort();
            argument.refused.dedup();
        }
    }

    /// `culprit` is the last argument so far that would need a certain value. To refuse that is enough.
    fn walk(&self, path: &[&str], culprit: Option<(usize, &str)>, arguments: &mut [Argument]) {
        let Some((segment, rest)) = path.split_first() else {
            if let Some((position, value)) = culprit.filter(|_| self.ends_here) {
                refuse(&mut arguments[position], value);
            }
            return;
        };
        let own = shape(segment);
        for same in [own.as_str()].into_iter().chain((own != "{}").then_some("{}")) {
            if let Some(child) = self.children.get(same) {
                child.walk(rest, culprit, arguments);
            }
        }
        let hole = holes(segment).next();
        let position = arguments.iter().position(|it| it.place == "path" && Some(it.wire.as_str()) == hole);
        let (Some(position), Some((before, after))) = (position, own.split_once("{}")) else { return };
        for (other, child) in &self.children {
            let value = other.strip_prefix(before).and_then(|other| other.strip_suffix(after));
            if let Some(value) = value.filter(|value| can_take(&arguments[position], value)) {
                child.walk(rest, Some((position, value)), arguments);
            }
        }
    }
}

fn can_take(argument: &Argument, value: &str) -> bool {
    let is_listed = |choices: &[String]| choices.is_empty() || choices.iter().any(|it| it.eq_ignore_ascii_case(value));
    let fits = argument.value.scalar().is_none_or(|it| canonical(value, it.kind).is_some() && is_listed(&it.choices));
    fits && !value.is_empty() && value != "{}"
}

fn refuse(argument: &mut Argument, value: &str) {
    if !value.contains("{}") {
        argument.refused.push(value.into());
    } else if let (true, Value::Single(scalar)) = (value.starts_with("{}:"), &mut argument.value) {
        // `/jobs/{id}` beside `/jobs/{id}:cancel`. No list could name every such value.
        scalar.pattern = Some("^[^:]*$".into());
    }
}

fn shape(segment: &str) -> String {
    let mut pieces = segment.split('{');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |shape, piece| shape + "{}" + piece.split_once('}').map_or(piece, |(_, rest)| rest))
}
