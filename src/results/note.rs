//! A result's second block, which says what the first one lacks.

use serde::Serialize;

use super::output::chars;

#[derive(Default, Serialize)]
pub struct Note {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
    /// The rows in this result.
    pub shown: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<u64>,
    /// The paths of the values that were cut.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shortened: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub moved: bool,
    /// Why rows remain that no cursor reaches.
    #[serde(skip)]
    pub stuck: Option<String>,
}

impl Note {
    pub fn if_needed(self) -> Option<Self> {
        self.is_needed().then_some(self)
    }

    fn is_needed(&self) -> bool {
        self.next_cursor.is_some() || self.stuck.is_some() || self.moved || !self.shortened.is_empty()
    }

    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Block<'a> {
            #[serde(flatten)]
            facts: &'a Note,
            note: String,
        }
        let stuck = self.stuck.as_ref().map(|why| format!("More rows remain, but a cursor cannot continue: {why}."));
        let sentences = [
            self.moved.then_some("The data moved since the last call: rows may be missing or repeated."),
            (!self.shortened.is_empty()).then_some("Long values were shortened to fit."),
            self.next_cursor.is_some().then_some("More rows remain: repeat the call with cursor."),
            stuck.as_deref(),
        ];
        let note = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
        serde_json::to_string(&Block { facts: self, note }).unwrap_or_default()
    }

    pub fn chars(&self) -> usize {
        if self.is_needed() { self.to_json().chars().count() } else { 0 }
    }

    /// Whether this and the quoted first block are within the budget. No character is shorter
    /// than a byte, so most results need no count.
    pub fn fits(&self, first: &[u8], budget: usize) -> bool {
        budget.checked_sub(self.chars()).is_some_and(|room| first.len() <= room || chars(first) <= room)
    }
}
