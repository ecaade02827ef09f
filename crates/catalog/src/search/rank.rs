//! Scores each document by how much of the question it answers, and how much of it was asked for.

use super::index::{DEPRECATED, Index, READS_ONE};
use super::question::{Question, Word};
use super::terms::{indirect, stem_of};

/// A word matches a longer or shorter one, as `config` does `configuration`, from this length.
const SHORTEST_PREFIX: usize = 4;
/// The most terms that one form of a word is looked up under, which bounds the work.
const MAX_COMPLETIONS: usize = 16;
/// What a match by a prefix, a stem or a phrase counts, where the word itself counts 1.
const PREFIX_WEIGHT: f32 = 0.5;
const STEM_WEIGHT: f32 = 0.8;
const PHRASE_WEIGHT: f32 = 1.3;
/// What is left of the gain and the share of a word that only says where to look.
const CONTEXT_GAIN: f32 = 0.7;
const CONTEXT_SHARE: f32 = 0.4;
/// What is left of a score when the question names nothing of the document's subject.
const OFF_SUBJECT: f32 = 0.4;
/// What is left for a list when one thing was asked for, or the reverse.
const WRONG_NUMBER: f32 = 0.8;
const DEPRECATED_WEIGHT: f32 = 0.8;

#[derive(Clone, Copy, Default)]
struct Match {
    gain: f32,
    share: f32,
    /// The weight of the question's words that were found.
    answered: f32,
}

/// The positions of the documents that match, best first.
pub fn rank(index: &[u8], question: &str) -> Vec<u32> {
    let Some(index) = Index::open(index) else {
        return Vec::new();
    };
    let question = Question::read(question);
    let mut totals = vec![Match::default(); index.flags.len()];
    let mut best = totals.clone();
    for word in &question.words {
        look_up(&index, word, &mut best);
        let (gain, share) = if word.is_context {
            (CONTEXT_GAIN, CONTEXT_SHARE)
        } else {
            (1.0, 1.0)
        };
        for (total, best) in totals.iter_mut().zip(best.iter_mut().map(std::mem::take)) {
            total.gain += best.gain * gain * word.weight;
            total.share += best.share * share * word.weight;
            total.answered += best.answered * word.weight;
        }
    }
    let mut ranked = Vec::new();
    for (position, (total, flags)) in (0u32..).zip(totals.iter().zip(index.flags)) {
        if total.gain > 0.0 {
            let score = score(total, *flags, &question);
            // Positive floats sort as their bits do. Ties keep the catalog's order.
            ranked.push(u64::from(!score.to_bits()) << 32 | u64::from(position));
        }
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|key| key as u32).collect()
}

fn score(total: &Match, flags: u8, question: &Question) -> f32 {
    let subject = OFF_SUBJECT + (1.0 - OFF_SUBJECT) * total.share.min(1.0);
    let mut score = total.gain * total.answered * subject;
    if (flags & READS_ONE != 0) != question.wants_one {
        score *= WRONG_NUMBER;
    }
    if flags & DEPRECATED != 0 {
        score *= DEPRECATED_WEIGHT;
    }
    score
}

/// Keeps each document's best match among the word's forms, so that no word counts twice.
fn look_up(index: &Index, word: &Word, best: &mut [Match]) {
    let mut find = |prefix: &str, weigh: &dyn Fn(&[u8]) -> f32| {
        for (term, postings) in index.starting_with(prefix.as_bytes()).take(MAX_COMPLETIONS) {
            let weight = weigh(term);
            for posting in postings {
                let Some(best) = best.get_mut(posting.document as usize) else {
                    continue;
                };
                best.gain = best.gain.max(f32::from(posting.gain) * weight);
                best.share = best
                    .share
                    .max(f32::from(posting.share) / 255.0 * weight.min(1.0));
                best.answered = best
                    .answered
                    .max(weight.min(f32::from(posting.strength) / 255.0));
            }
        }
    };
    let stem = stem_of(&word.term);
    for whole in [&word.term, &indirect(&word.term)] {
        find(&whole[..=stem_of(whole).len()], &|term| {
            if term == whole.as_bytes() {
                1.0
            } else {
                STEM_WEIGHT
            }
        });
    }
    if stem.len() >= SHORTEST_PREFIX {
        find(stem, &|_| PREFIX_WEIGHT);
    }
    for (length, _) in stem.char_indices().skip(SHORTEST_PREFIX) {
        find(&[&stem[..length], " "].concat(), &|_| PREFIX_WEIGHT);
    }
    for phrase in &word.phrases {
        find(phrase, &|_| PHRASE_WEIGHT);
    }
}
