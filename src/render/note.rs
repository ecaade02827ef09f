//! A result's second block, which says what the first one lacks.

use serde::Serialize;

use crate::paging::{Rest, Stuck, Walk};

/// Below this budget, the note's words would take the room of a row.
const TERSE_BELOW: usize = 500;
/// A model may give hundreds of empty arguments, and a few show what became of them all.
const MAX_LEFT_OUT_NAMED: usize = 10;

/// The facts of the second block. [`Note::to_json`] adds the words for them.
#[derive(Default, Serialize)]
pub struct Note {
    /// What continues the list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
    /// The rows in this result.
    pub shown: usize,
    /// The rows in the whole list, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<u64>,
    /// The paths of the values that were cut.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shortened: Vec<String>,
    /// Whether rows may have been lost or repeated since the last result.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub moved: bool,
    /// The first of the optional arguments that were `""`, and so were not sent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// Why rows remain that no cursor reaches.
    #[serde(skip)]
    pub stuck: Option<Stuck>,
    /// Whether the rows that are said to remain may turn out to be none.
    #[serde(skip)]
    is_uncertain: bool,
    /// Whether to leave out the words that only repeat the keys.
    #[serde(skip)]
    is_terse: bool,
}

impl Note {
    /// What to say after `shown` rows of a walk.
    pub(super) fn after(walk: &Walk, shown: usize, budget: usize) -> Self {
        let mut note = Note::about(walk, budget);
        match walk.rest(shown) {
            Rest::Nothing => {}
            Rest::Cursor { cursor, is_certain } => {
                (note.next_cursor, note.is_uncertain) = (Some(cursor), !is_certain);
            }
            Rest::Stuck(stuck) => {
                (note.is_uncertain, note.stuck) = (!stuck.is_certain, Some(stuck))
            }
        }
        (note.shown, note.moved) = (shown, walk.moved);
        if note.is_needed() {
            note.total = walk.total();
        }
        note
    }

    /// What to say of any result of a walk, however many rows it shows.
    pub(super) fn about(walk: &Walk, budget: usize) -> Self {
        let left_out = walk.left_out().iter().take(MAX_LEFT_OUT_NAMED);
        Note {
            left_out: left_out.cloned().collect(),
            is_terse: budget < TERSE_BELOW,
            ..Note::default()
        }
    }

    /// Whether the first block lacks anything.
    pub fn is_needed(&self) -> bool {
        self.next_cursor.is_some()
            || self.stuck.is_some()
            || self.moved
            || !self.left_out.is_empty()
            || !self.shortened.is_empty()
    }

    /// The block as it is sent.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Block<'a> {
            #[serde(flatten)]
            facts: &'a Note,
            #[serde(skip_serializing_if = "String::is_empty")]
            note: String,
        }
        let note = self.sentences().join(" ");
        serde_json::to_string(&Block { facts: self, note }).unwrap_or_default()
    }

    fn sentences(&self) -> Vec<String> {
        let remain = if self.is_uncertain {
            "More rows may remain"
        } else {
            "More rows remain"
        };
        let mut sentences = Vec::new();
        if self.moved {
            let moved = "The data moved since the last call: rows may be missing or repeated.";
            sentences.push(moved.into());
        }
        if !self.left_out.is_empty() {
            sentences.push("Empty arguments were left out, so they filter nothing.".into());
        }
        if !self.shortened.is_empty() {
            sentences.push("Long values were shortened to fit.".into());
        }
        if self.next_cursor.is_some() {
            sentences.push(format!("{remain}: repeat the call with cursor."));
        }
        if self.is_terse {
            sentences.clear();
        }
        if let Some(Stuck { why, advice, .. }) = &self.stuck {
            let advice = if self.is_terse { "" } else { advice };
            sentences.push(format!(
                "{remain}, but a cursor cannot continue: {why}.{advice}"
            ));
        }
        sentences
    }

    /// How much of the budget it takes.
    pub(super) fn chars(&self) -> usize {
        if self.is_needed() {
            self.to_json().chars().count()
        } else {
            0
        }
    }
}
