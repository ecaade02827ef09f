//! SQL as tokens. SQLite does the parsing. The tokens tell which fields to load before SQLite has
//! seen a table, and where to put what [`super::rewrite`] adds.

use std::borrow::Cow;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or a bare name.
    Word,
    /// A name in double quotes, backticks or square brackets.
    Quoted,
    /// A string in single quotes.
    Text,
    Number,
    /// An operator or punctuation.
    Symbol,
}

/// One token, as it was written.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The white space and comments before it.
    pub space: &'a str,
}

/// The operators of more than one character, longest first.
const OPERATORS: [&str; 10] = ["->>", "->", "<=", ">=", "<>", "!=", "==", "||", "<<", ">>"];

impl<'a> Token<'a> {
    /// Stands for what is before the first token or after the last.
    pub const EDGE: Self = Token {
        kind: Kind::Symbol,
        text: "",
        space: "",
    };

    /// Whether it is this keyword or symbol.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    /// Whether it is one of these keywords or symbols.
    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    /// Whether it spells this name, with or without quotes and in any letter case.
    pub fn names(&self, name: &str) -> bool {
        self.name().is_some_and(|it| it.eq_ignore_ascii_case(name))
    }

    /// The name that it spells, if it can be one.
    pub fn name(&self) -> Option<Cow<'a, str>> {
        match self.kind {
            Kind::Word => Some(self.text.into()),
            Kind::Quoted => {
                let (quote, inner) = (&self.text[..1], self.text.get(1..self.text.len() - 1)?);
                Some(match quote {
                    "[" => inner.into(),
                    _ => inner.replace(&quote.repeat(2), quote).into(),
                })
            }
            _ => None,
        }
    }
}

/// A name in double quotes.
pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Splits any text into tokens. What is not SQL is left for SQLite to refuse.
pub fn split(sql: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = sql;
    loop {
        let (space, code) = rest.split_at(rest.len() - without_space(rest).len());
        if code.is_empty() {
            return tokens;
        }
        let (kind, length) = first_token(code);
        let (text, after) = code.split_at(length);
        tokens.push(Token { kind, text, space });
        rest = after;
    }
}

/// `text` from its first token on.
fn without_space(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|it: char| it.is_ascii_whitespace() || it == '\u{feff}');
        let (comment, end) = match (text.strip_prefix("--"), text.strip_prefix("/*")) {
            (Some(comment), _) => (comment, "\n"),
            (_, Some(comment)) => (comment, "*/"),
            _ => return text,
        };
        text = comment.split_once(end).map_or("", |(_, after)| after);
    }
}

/// The kind and length of the token that `code` starts with.
fn first_token(code: &str) -> (Kind, usize) {
    let bytes = code.as_bytes();
    match bytes {
        [b'\'', ..] => (Kind::Text, quoted_length(bytes)),
        [b'"' | b'`', ..] => (Kind::Quoted, quoted_length(bytes)),
        [b'[', ..] => (Kind::Quoted, code.find(']').map_or(code.len(), |at| at + 1)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(bytes)),
        [first, ..] if is_in_word(*first) => {
            let length = bytes.iter().take_while(|byte| is_in_word(**byte)).count();
            (Kind::Word, length)
        }
        _ => {
            let operator = OPERATORS.iter().find(|it| code.starts_with(*it));
            (Kind::Symbol, operator.map_or(1, |it| it.len()))
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

/// A quote that is written twice stands for itself.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() {
        if bytes[at] == bytes[0] {
            at += 1;
            if bytes.get(at) != Some(&bytes[0]) {
                break;
            }
        }
        at += 1;
    }
    at
}

fn number_length(bytes: &[u8]) -> usize {
    let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let continues = |pair: &&[u8]| match **pair {
        [b'e' | b'E', b'+' | b'-'] => !is_hexadecimal,
        _ => is_in_word(pair[1]) || pair[1] == b'.',
    };
    1 + bytes.windows(2).take_while(continues).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(sql: &str) -> Vec<&str> {
        split(sql).iter().map(|token| token.text).collect()
    }

    #[test]
    fn strings_names_and_comments_hide_what_is_inside() {
        let sql = "SELECT 'it''s; --', \"a\"\"b\" /* ; */ [c d]-- ;\n->>1.5e-3+0xE-1";
        let expected = [
            "SELECT",
            "'it''s; --'",
            ",",
            "\"a\"\"b\"",
            "[c d]",
            "->>",
            "1.5e-3",
            "+",
            "0xE",
            "-",
            "1",
        ];
        assert_eq!(texts(sql), expected);
        assert_eq!(split(sql)[3].name().unwrap(), "a\"b");
    }

    #[test]
    fn any_text_splits_and_only_its_last_space_is_lost() {
        let pieces: Vec<char> = "'\"`[]-/*\n .1e+añ€;(x".chars().collect();
        let mut random = fastrand::Rng::with_seed(13);
        for _ in 0..5000 {
            let sql: String = (0..random.usize(..12))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            let tokens = split(&sql);
            let joined: String = tokens.iter().flat_map(|it| [it.space, it.text]).collect();
            assert_eq!(without_space(sql.strip_prefix(&joined).unwrap()), "");
            tokens.iter().for_each(|token| drop(token.name()));
        }
    }
}
