//! Lists of words that the compiler turns into sorted hashes.
//!
//! A `match` on strings takes about 50 bytes of WebAssembly for each word, and
//! [`is_among`](crate::matching::is_among) reads its whole list. This takes 8 bytes and one search.

/// No word of a list is longer.
const MAX_WORD_BYTES: usize = 24;

/// Whether a word, in either case, is in a list of words with white space between them.
#[macro_export]
macro_rules! in_set {
    ($word:expr, $list:expr $(,)?) => {{
        use $crate::word_set::{contains, count, hashes};
        static SET: [u64; count($list)] = hashes($list);
        contains(&SET, AsRef::<[u8]>::as_ref(&$word))
    }};
}

/// Whether a word is among some [`hashes`].
#[inline(never)]
pub fn contains(set: &[u64], word: &[u8]) -> bool {
    word.len() <= MAX_WORD_BYTES && set.binary_search(&hash(word)).is_ok()
}

/// How many words a list has.
pub const fn count(list: &str) -> usize {
    let (mut rest, mut count) = (list.as_bytes().trim_ascii_start(), 0);
    while !rest.is_empty() {
        (rest, count) = (first_word(rest).1, count + 1);
    }
    count
}

/// The hashes of a list's words, in order.
pub const fn hashes<const COUNT: usize>(list: &str) -> [u64; COUNT] {
    let (mut set, mut rest, mut filled) = ([0; COUNT], list.as_bytes().trim_ascii_start(), 0);
    while filled < COUNT {
        let (word, after) = first_word(rest);
        let (hash, mut at) = (hash(word), filled);
        while at > 0 && set[at - 1] > hash {
            set[at] = set[at - 1];
            at -= 1;
        }
        set[at] = hash;
        (rest, filled) = (after, filled + 1);
    }
    set
}

/// The word with which a list starts, and the list from its next word on.
const fn first_word(list: &[u8]) -> (&[u8], &[u8]) {
    let mut length = 0;
    while length < list.len() && !list[length].is_ascii_whitespace() {
        length += 1;
    }
    assert!(length <= MAX_WORD_BYTES, "a word of a set is too long");
    let (word, rest) = list.split_at(length);
    (word, rest.trim_ascii_start())
}

/// 64-bit FNV-1a of the word in lower case.
const fn hash(mut word: &[u8]) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325;
    while let [byte, rest @ ..] = word {
        hash = (hash ^ byte.to_ascii_lowercase() as u64).wrapping_mul(0x100_0000_01b3);
        word = rest;
    }
    hash
}

#[cfg(test)]
mod tests {
    #[test]
    fn whole_words_are_found_in_either_case() {
        let is_listed = |word: &str| in_set!(word, " pear apple\n   fig n/a ");
        for word in ["pear", "APPLE", "Fig", "n/a"] {
            assert!(is_listed(word), "{word}");
        }
        for word in ["", "pea", "pears", "pear apple", &"fig".repeat(20)] {
            assert!(!is_listed(word), "{word}");
        }
    }
}
