//! What a question asks for.

use super::words::{is_among, is_filler, split, stem};

/// A longer question is read only this far, which bounds the work.
const MAX_BYTES: usize = 1024;
const MAX_TERMS: usize = 24;

/// Words that are more often the way of asking than the thing asked for.
const WEAK: &str = "all configured current currently data defined detail details every find id info information installed \
    latest me name new now recent recently right running still use";
const WEAK_WEIGHT: f32 = 0.35;
/// "Who" asks for users or members, unless the rest of the question names something better.
const WHO_WEIGHT: f32 = 0.7;
const PREPOSITIONS: &str = "across at by for from in inside of on to under with within";

const AUXILIARIES: &str = "did do does has have is";

pub struct Term {
    pub stem: String,
    /// The stem of this word and the next as one: "config maps" also looks for `configmap`.
    pub joined: Option<String>,
    pub weight: f32,
    /// In "pods in a namespace" the namespace is only where to look.
    pub is_context: bool,
}

pub struct Question {
    pub terms: Vec<Term>,
    pub wants_one: bool,
}

impl Question {
    pub fn read(text: &str) -> Self {
        let words: Vec<_> = split(&text[..text.floor_char_boundary(MAX_BYTES)]).collect();
        let mut terms = Vec::<Term>::new();
        let (mut has_subject, mut is_context, mut wants_many) = (false, false, false);
        for (position, word) in words.iter().enumerate() {
            let asks_who = words[0] == "who";
            is_context |= has_subject && (is_among(PREPOSITIONS, word) || !asks_who && is_among(AUXILIARIES, word));
            let is_plural = word.ends_with('s') && !["ss", "us", "is"].iter().any(|it| word.ends_with(it));
            wants_many |= is_among("all every list many which who", word);
            if is_filler(word) || asks_who && is_among("people person", word) || terms.len() == MAX_TERMS {
                continue;
            }
            let (stem, is_weak) = (stem(word), is_among(WEAK, word));
            has_subject |= !is_weak;
            wants_many |= is_plural && !is_weak && !is_context;
            if terms.iter().all(|known| known.stem != stem) {
                let joined = words.get(position + 1).map(|next| self::stem(&[word.as_str(), next].concat()));
                let weight = if is_weak {
                    WEAK_WEIGHT
                } else if word == "who" {
                    WHO_WEIGHT
                } else {
                    1.0
                };
                terms.push(Term { stem, joined, weight, is_context });
            }
        }
        let says_one = words.iter().any(|word| is_among("a an describe details id one read single this", word));
        Question { terms, wants_one: says_one && !wants_many }
    }
}
