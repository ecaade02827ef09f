//! JSON read in place. A value is a slice of its text, so keys keep their order, numbers keep
//! their digits, and no tree is built.

mod outline;
mod output;
mod paths;
mod quoting;
mod rewrite;
mod scan;

use std::borrow::Cow;

pub use outline::{Member, Outline};
pub use output::{MAX_CHAR_BYTES, Output, quoted_chars};
pub use paths::{Initials, Wanted, narrow};
pub use quoting::{quote, quoted_len, write_quoted};
pub use rewrite::{compact, hollowed, lay_out, respaced, tokens};
pub use scan::{Escapes, Fault, Scanner, Stop, plain_run};

/// The text of one value, already checked, with no space around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Json<'a>(&'a str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

/// Where a value stands in its text. Unlike the value, it can be kept beside the text.
#[derive(Clone, Copy)]
pub struct Span {
    start: usize,
    end: usize,
}

impl Span {
    /// The value, given the text that it was found in.
    pub fn of(self, text: &str) -> Json<'_> {
        Json(&text[self.start..self.end])
    }

    pub fn start(self) -> usize {
        self.start
    }

    /// Whether the byte at this place is part of it.
    pub fn holds(self, at: usize) -> bool {
        (self.start..self.end).contains(&at)
    }
}

impl<'a> Json<'a> {
    /// Where it stands in `text`, of which it is a part.
    pub fn span_in(self, text: &str) -> Span {
        let start = self.0.as_ptr().addr() - text.as_ptr().addr();
        let end = start + self.0.len();
        Span { start, end }
    }

    pub fn parse(text: &'a str) -> Result<Self, Fault> {
        let mut scanner = Scanner::new(text);
        let value = scanner
            .value(0)
            .and_then(|(value, _)| scanner.end().map(|()| value));
        value.map_err(|stop| scanner.fault(stop))
    }

    pub fn text(self) -> &'a str {
        self.0
    }

    pub fn kind(self) -> Kind {
        match self.0.as_bytes().first() {
            Some(b'{') => Kind::Object,
            Some(b'[') => Kind::Array,
            Some(b'"') => Kind::String,
            Some(b't' | b'f') => Kind::Boolean,
            Some(b'n') | None => Kind::Null,
            Some(_) => Kind::Number,
        }
    }

    /// The text of a string. Half a surrogate pair is no text.
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if inner.contains('\\') {
            serde_json::from_str(self.0).ok().map(Cow::Owned)
        } else {
            Some(inner.into())
        }
    }

    /// The text of a string, or else the JSON itself.
    pub fn to_text(self) -> Cow<'a, str> {
        self.as_str().unwrap_or(self.0.into())
    }

    /// An array's items. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = Json<'a>> {
        self.children(Kind::Array, b']', |scanner| Ok(scanner.value(0)?.0))
    }

    /// An object's keys and values. Any other value has none.
    pub fn members(self) -> impl Iterator<Item = (Json<'a>, Json<'a>)> {
        self.children(Kind::Object, b'}', |scanner| {
            let (start, end, _) = scanner.key()?;
            Ok((scanner.between(start, end), scanner.value(0)?.0))
        })
    }

    fn children<T>(
        self,
        kind: Kind,
        close: u8,
        child: impl Fn(&mut Scanner<'a>) -> Result<T, Stop>,
    ) -> impl Iterator<Item = T> {
        let mut scanner = Scanner::new(self.0);
        let mut more = self.kind() == kind && scanner.open(close, 0) == Ok(true);
        std::iter::from_fn(move || {
            let child = more.then(|| child(&mut scanner))?.ok()?;
            more = scanner.more(close) == Ok(true);
            Some(child)
        })
    }

    pub fn get(self, name: &str) -> Option<Json<'a>> {
        let [value] = self.pick([name]);
        value
    }

    /// The values of several keys, in one pass.
    pub fn pick<const N: usize>(self, names: [&str; N]) -> [Option<Json<'a>>; N] {
        let mut values = [None; N];
        for (key, value) in self.members() {
            let key = key.to_text();
            if let Some(position) = names.iter().position(|name| *name == key) {
                values[position] = Some(value);
            }
        }
        values
    }
}

impl<'a> Scanner<'a> {
    /// Passes one value inside `depth` containers, and returns it with the count of its items or members.
    pub fn value(&mut self, depth: usize) -> Result<(Json<'a>, usize), Stop> {
        self.peek();
        let start = self.at;
        let count = self.skip(depth)?;
        Ok((self.between(start, self.at), count))
    }

    /// A value or key that this scanner has passed.
    #[inline(always)]
    pub fn between(&self, start: usize, end: usize) -> Json<'a> {
        Json(&self.text[start..end])
    }
}

/// A whole number's plain digits, whether it is written `12`, `12.0`, `012` or `1.2e1`.
pub fn integer(number: &str) -> Option<String> {
    match number.as_bytes() {
        [b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit) => Some(number.into()),
        _ => respelt_integer(number),
    }
}

#[inline(never)]
fn respelt_integer(number: &str) -> Option<String> {
    /// Keeps `1e999999999` from becoming a gigabyte of zeros.
    const MAX_EXPONENT: u32 = 400;
    let (sign, number) = number
        .strip_prefix('-')
        .map_or(("", number), |rest| ("-", rest));
    let (decimal, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let exponent = exponent
        .parse::<i32>()
        .ok()
        .filter(|exponent| exponent.unsigned_abs() <= MAX_EXPONENT)?;
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let digits = [whole, fraction].concat();
    if whole.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Some("0".into());
    }
    let trailing = digits.len() - digits.trim_end_matches('0').len();
    let zeros =
        usize::try_from(i64::from(exponent) + trailing as i64 - fraction.len() as i64).ok()?;
    Some([sign, significant, &"0".repeat(zeros)].concat())
}
