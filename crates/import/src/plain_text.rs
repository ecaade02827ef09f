//! Words and short plain lines, from text that was written for a documentation page.

use std::sync::LazyLock;

use porthole_conventions::matching::is_among;
use porthole_conventions::words::split;
use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

/// One sentence, since a tool may have a hundred arguments.
pub const MAX_ARGUMENT_CHARS: usize = 140;
/// Only the start of a text is looked at, so one long shared text costs little each time.
const READ_CHARS: usize = 600;
/// The same for a name, or a sentence that is read for its first words.
const NAME_CHARS: usize = 200;

/// The lower-case words at the start of a name or a sentence.
pub fn words(text: &str) -> Vec<String> {
    split(start(text, NAME_CHARS))
        .map(str::to_lowercase)
        .collect()
}

/// Whether the first word of `text` is one of `words`.
pub fn starts_with(text: &[String], words: &str) -> bool {
    text.first().is_some_and(|first| is_among(words, first))
}

/// Whether its last word is.
pub fn ends_with(text: &[String], words: &str) -> bool {
    text.last().is_some_and(|last| is_among(words, last))
}

/// Whether any of its words is.
pub fn has(text: &[String], words: &str) -> bool {
    text.iter().any(|word| is_among(words, word))
}

/// Whether its words together are one of `words`: `sign-out` is `signout`.
pub fn spells(segment: &[String], words: &str) -> bool {
    is_among(words, segment.concat())
}

/// The singular of most nouns, and the plain form of most verbs.
pub fn without_s(word: &str) -> &str {
    word.strip_suffix('s')
        .filter(|stem| !stem.ends_with('s'))
        .unwrap_or(word)
}

/// At most so many characters.
pub fn start(text: &str, chars: usize) -> &str {
    text.char_indices()
        .nth(chars)
        .map_or(text, |(end, _)| &text[..end])
}

/// Text from the file as one harmless line, for a comment or the terminal.
pub fn line(text: &str) -> String {
    let pieces = start(text, READ_CHARS).split(|c: char| c.is_whitespace() || c.is_control());
    pieces
        .filter(|piece| !piece.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
        .nfc()
        .collect()
}

/// The whole sentences of the first real paragraph that fit, without markup.
pub fn shorten(text: &str, max_chars: usize) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let tags = r"</?(?:a|b|br|code|div|em|h\d|i|li|p|span|strong|ul)(?:\s[^>]*)?/?>";
        Regex::new(&format!(r"\[([^\]]*)\]\([^)]*\)|{tags}|\*\*")).expect("the pattern is valid")
    });
    let lines: Vec<_> = start(text, READ_CHARS).lines().map(str::trim).collect();
    let mut paragraphs = lines
        .split(|it| it.is_empty() || it.starts_with('#'))
        .map(|lines| line(&lines.join(" ")));
    let mut text = paragraphs
        .find(|it| !it.is_empty() && !is_aside(it))
        .unwrap_or_default();
    if text.contains(['[', '<', '*']) {
        text = line(&MARKUP.replace_all(&text, " $1 "))
            .replace(" .", ".")
            .replace(" ,", ",");
    }
    let fitting = start(&text, max_chars);
    if fitting.len() == text.len() {
        return text;
    }
    let ends_sentence =
        |end: &usize| !fitting[..*end].ends_with("e.g") && !fitting[..*end].ends_with("i.e");
    match fitting
        .rmatch_indices(". ")
        .map(|(end, _)| end)
        .find(ends_sentence)
    {
        Some(end) => fitting[..=end].into(),
        None => format!(
            "{}…",
            fitting
                .rsplit_once(' ')
                .map_or(fitting, |(whole_words, _)| whole_words)
        ),
    }
}

/// A quoted notice, or the line about scopes with which some files open every description.
fn is_aside(paragraph: &str) -> bool {
    let label = start(paragraph, 40)
        .split_once(':')
        .map(|(label, _)| label.to_lowercase())
        .unwrap_or_default();
    paragraph.starts_with('>')
        || label.contains("require") && (label.contains("scope") || label.contains("permission"))
}
