//! The words of a name, in whatever case style it is written.

/// One spelling for all case styles of a name.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        let mut folded = name.to_ascii_lowercase();
        folded.retain(|c| c.is_ascii_alphanumeric());
        return folded;
    }
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The end of a word in lower case. It needs no allocation, since every key of a reply comes here.
#[derive(Clone, Copy, Default)]
pub struct Word {
    bytes: [u8; 24],
    len: usize,
}

impl Word {
    fn new(letters: &str) -> Self {
        let mut word = Word::default();
        word.len = letters.len().min(word.bytes.len());
        word.bytes[..word.len].copy_from_slice(&letters.as_bytes()[letters.len() - word.len..]);
        word.bytes.make_ascii_lowercase();
        word
    }

    /// Its letters.
    pub fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

/// The words of a name, for a rule to look up. All but ASCII letters only separate them:
/// `APIKey2` is `api`, `key`.
pub fn words(name: &str) -> impl Iterator<Item = Word> {
    name.split(|c: char| !c.is_ascii_alphabetic())
        .flat_map(split_run)
        .map(Word::new)
}

/// The words of a name or a sentence as they are written, with their digits: `listV1APIKeys` is
/// `list`, `V1API`, `Keys`.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    runs(text).flat_map(split_run)
}

/// The unbroken runs of letters and digits. Within one, only case tells the words apart.
pub fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}

fn split_run(mut run: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (word, rest) = run.split_at(first_word_len(run));
        run = rest;
        (!word.is_empty()).then_some(word)
    })
}

/// How many bytes of one of the [`runs`] are its first word.
///
/// A capital starts a word after a small letter, as in `apiKey`, and where it is the last of
/// several, as in `APIKey`.
pub fn first_word_len(run: &str) -> usize {
    let (mut capitals, mut has_small) = (0, false);
    for (at, c) in run.char_indices() {
        if c.is_uppercase() {
            if has_small || capitals > 0 && is_capitalised_word(&run[at..], capitals) {
                return at;
            }
            capitals += 1;
        } else {
            has_small |= c.is_lowercase();
        }
    }
    run.len()
}

/// Whether `rest`, which follows so many capitals, starts with a word such as `Key`. The `Ds` of
/// `IDs` is only the end of a plural, but the `As` of `PDFAsText` is a word.
fn is_capitalised_word(rest: &str, capitals_before: usize) -> bool {
    let mut letters = rest.chars();
    match [letters.next(), letters.next(), letters.next()] {
        [Some('A' | 'I'), Some('s'), Some(next)] if next.is_uppercase() => capitals_before > 2,
        [_, Some('s'), next] => next.is_some_and(char::is_lowercase),
        [_, second, _] => second.is_some_and(char::is_lowercase),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_case_style_gives_its_words() {
        let cases = [
            ("list_api-keys.json", "list api keys json"),
            ("listAPIKeys", "list API Keys"),
            ("XApiKey", "X Api Key"),
            ("userIDs", "user IDs"),
            ("VLANsBySite", "VLANs By Site"),
            ("PDFAsText", "PDF As Text"),
            ("APIsByName", "APIs By Name"),
            ("DBUser", "DB User"),
            ("getV1beta1Pod", "get V1beta1 Pod"),
            ("S3Bucket", "S3 Bucket"),
            ("créerÉlément", "créer Élément"),
            ("--", ""),
        ];
        for (name, expected) in cases {
            assert_eq!(Vec::from_iter(split(name)).join(" "), expected);
        }
    }

    #[test]
    fn a_rule_sees_small_letters_alone_and_the_end_of_a_long_word() {
        fn read(name: &str) -> Vec<u8> {
            Vec::from_iter(words(name).map(|word| word.text().to_vec())).join(&b' ')
        }
        assert_eq!(read("APIKey2é_wifiPSKs"), b"api key wifi psks");
        assert!(read(&format!("{}PASSWORD", "X".repeat(99))).ends_with(b"xpassword"));
    }
}
