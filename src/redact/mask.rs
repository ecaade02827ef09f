//! All that one call's replies are masked by.

use std::borrow::Cow;
use std::cell::Cell;

use porthole_catalog::Results;

use super::content::{Known, Search, Setting};
use super::names::Names;
use super::zone::Zone;

pub const REDACTED: &str = "[redacted]";

pub struct Mask<'a> {
    names: Names<'a>,
    known: Known,
    zone: Cell<Zone>,
    /// Whether it is for JSON that was found in a text.
    pub(super) is_of_document: bool,
}

impl<'a> Mask<'a> {
    /// A mask for the replies from `path`, to a call that sends these credentials.
    pub fn new(rules: &'a Results<'a>, credentials: Vec<String>, path: &str) -> Self {
        Mask {
            names: Names {
                hide: &rules.hide,
                allow: &rules.allow,
            },
            known: Known::new(credentials),
            zone: Cell::new(Zone::of_path(path)),
            is_of_document: false,
        }
    }

    /// A mask for JSON that was found in a text.
    pub(super) fn of_document(names: Names<'a>) -> Self {
        Mask {
            names,
            known: Known::default(),
            zone: Cell::new(Zone::Open),
            is_of_document: true,
        }
    }

    /// Takes note of another path that the reply may come from.
    pub fn visit(&self, path: &str) {
        self.zone.set(self.zone().max(Zone::of_path(path)));
    }

    /// The text without the upstream credential, be it plain or percent-encoded.
    pub fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        replaced(text, self.known.find(text))
    }

    /// The zone of the whole reply.
    pub(super) fn zone(&self) -> Zone {
        self.zone.get()
    }

    pub(super) fn names(&self) -> Names<'a> {
        self.names
    }

    pub(super) fn known(&self) -> &Known {
        &self.known
    }

    pub(super) fn search(&self, setting: Setting) -> Search<'_> {
        Search {
            names: self.names,
            known: &self.known,
            may_echo: true,
            setting,
            is_in_document: self.is_of_document,
        }
    }
}

fn replaced(text: &str, secrets: impl IntoIterator<Item = std::ops::Range<usize>>) -> Cow<'_, str> {
    let (mut masked, mut copied) = (String::new(), 0);
    for secret in secrets {
        masked.extend([&text[copied..secret.start], REDACTED]);
        copied = secret.end;
    }
    match copied {
        0 => text.into(),
        _ => (masked + &text[copied..]).into(),
    }
}
