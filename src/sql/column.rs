//! A column's type, which follows from all of its values, and each value as SQLite gets it.

use rusqlite::Statement;
use rusqlite::types::Null;

use super::decimal::Decimal;
use super::forms::{self, DAY, has_shape, starts_with_time};
use super::{BY_SPELLING, REDACTED};
use crate::json::Json;

/// The declared type of a column of JSON numbers that only text can hold.
pub const LONG_NUMBERS: &str = "NUMBER TEXT";

/// That of a column of booleans.
pub const BOOLEANS: &str = "BOOLEAN INTEGER";

/// What SQLite is told of a column. Without a type it would compare `"9975.62"` as text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Type {
    /// 1 and 0.
    Boolean,
    Integer,
    Real,
    /// Fractions beside integers that a double cannot hold.
    Numeric,
    /// Numbers that are kept as text, because a conversion would lose a digit or a spelling.
    Spelt,
    /// The same, where the API sent every one as a number.
    LongNumbers,
    Text,
    /// Numbers beside text, or nothing but NULL.
    #[default]
    Any,
}

impl Type {
    /// What follows the column's name in `CREATE TABLE`.
    pub fn declaration(self) -> String {
        match self {
            Type::Boolean => BOOLEANS.into(),
            Type::Integer => "INTEGER".into(),
            Type::Real => "REAL".into(),
            Type::Numeric => "NUMERIC".into(),
            Type::Spelt => format!("TEXT COLLATE {BY_SPELLING}"),
            Type::LongNumbers => format!("{LONG_NUMBERS} COLLATE {BY_SPELLING}"),
            Type::Text => "TEXT".into(),
            Type::Any => String::new(),
        }
    }

    /// Whether it holds SQLite's own numbers.
    pub fn is_number(self) -> bool {
        matches!(self, Type::Integer | Type::Real | Type::Numeric)
    }

    /// Whether it holds numbers as text.
    pub fn is_spelt(self) -> bool {
        matches!(self, Type::Spelt | Type::LongNumbers)
    }

    /// Gives one value of the column, as JSON, to parameter `index`.
    pub fn bind(self, json: &str, insert: &mut Statement, index: usize) -> rusqlite::Result<()> {
        let string = json.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        let text = string.unwrap_or(json);
        let is_number = match self {
            Type::Boolean | Type::Integer | Type::Real | Type::Numeric => true,
            Type::Any => string.is_none(),
            Type::Spelt | Type::LongNumbers | Type::Text => false,
        };
        match json {
            "null" => return insert.raw_bind_parameter(index, Null),
            "true" | "false" => return insert.raw_bind_parameter(index, json == "true"),
            _ => {}
        }
        if is_number
            && self != Type::Real
            && let Ok(integer) = text.parse::<i64>()
        {
            insert.raw_bind_parameter(index, integer)
        } else if is_number && let Ok(double) = text.parse::<f64>() {
            insert.raw_bind_parameter(index, double)
        } else if string.is_some() && text.contains('\\') {
            // Half a surrogate pair is no text, and keeps its escapes.
            let unescaped = serde_json::from_str::<String>(json);
            insert.raw_bind_parameter(index, unescaped.as_deref().unwrap_or(text))
        } else {
            insert.raw_bind_parameter(index, text)
        }
    }
}

/// Whether text stands for no value.
pub fn is_blank(text: &str) -> bool {
    matches!(text, "" | "-" | "N/A" | "n/a" | REDACTED)
}

fn is_redacted(text: &str) -> bool {
    text.len() >= REDACTED.len() && text.contains(REDACTED)
}

/// What a column's values have been so far.
#[derive(Default)]
pub struct Census {
    booleans: usize,
    /// JSON numbers.
    numbers: usize,
    /// Strings that are written as numbers.
    decimals: usize,
    /// Other strings, arrays and objects.
    texts: usize,
    /// Strings that stand for no value, such as `""`. They do not make amounts into words.
    pub blanks: usize,
    /// Those of `texts` that are a day, and those that are a day and a time.
    days: usize,
    times: usize,
    /// Those that are arrays or objects, and those that [`forms::is_formatted`] finds.
    containers: usize,
    formatted: usize,
    /// The length and the zone of the first of `times`.
    time_form: Option<(usize, String)>,
    /// Whether another had others, so that the order of their text may not be theirs.
    pub has_mixed_zones: bool,
    pub has_fraction: bool,
    /// Whether some integer is too long for a double.
    has_long_integer: bool,
    /// Whether converting some value would lose a digit, or a zero in front.
    is_lossy: bool,
    /// The digits after the point in the first of `decimals`.
    scale: Option<usize>,
    has_mixed_scales: bool,
    has_zero_at_end: bool,
    /// Whether the mask replaced some value, or part of one.
    pub has_redaction: bool,
}

impl Census {
    /// Takes note of one value, given as JSON.
    pub fn count(&mut self, json: &str) {
        match json.as_bytes().first() {
            Some(b'n') | None => {}
            Some(b't' | b'f') => self.booleans += 1,
            Some(b'"') => self.count_string(json),
            Some(b'[' | b'{') => {
                self.has_redaction = self.has_redaction || is_redacted(json);
                self.texts += 1;
                self.containers += 1;
            }
            Some(_) => self.count_number(json),
        }
    }

    fn count_number(&mut self, json: &str) {
        self.numbers += 1;
        match Decimal::read(json) {
            Some(number) if number.is_integer() => self.count_integer(json, number),
            Some(number) => {
                self.has_fraction = true;
                self.is_lossy |= !number.fits_double() && !number.is_long_double();
            }
            None => self.is_lossy = true,
        }
    }

    fn count_integer(&mut self, digits: &str, integer: Decimal) {
        self.has_long_integer = self.has_long_integer || !integer.fits_double();
        self.is_lossy |= digits.parse::<i64>().is_err();
    }

    fn count_string(&mut self, json: &str) {
        let text = &json[1..json.len() - 1];
        let Some(decimal) = Decimal::read(text).filter(Decimal::is_positional) else {
            return self.count_text(text, json);
        };
        self.decimals += 1;
        self.is_lossy |= decimal.is_padded();
        if decimal.is_integer() {
            self.count_integer(text, decimal);
        } else {
            self.has_fraction = true;
            self.is_lossy |= !decimal.fits_double();
        }
        let scale = decimal.fraction.len();
        self.has_mixed_scales |= *self.scale.get_or_insert(scale) != scale;
        self.has_zero_at_end |= decimal.fraction.ends_with('0');
    }

    fn count_text(&mut self, text: &str, json: &str) {
        self.has_redaction = self.has_redaction || is_redacted(text);
        if is_blank(text) {
            self.blanks += 1;
            return;
        }
        // After one word, nothing makes it a column of dates or amounts.
        if !self.has_words() {
            if has_shape(text, DAY) {
                self.days += 1;
            } else if starts_with_time(text) {
                self.count_time(text);
            } else if Json::parse(json).is_ok_and(|it| forms::is_formatted(&it.to_text())) {
                self.formatted += 1;
            }
        }
        self.texts += 1;
    }

    fn count_time(&mut self, time: &str) {
        self.times += 1;
        let zone = forms::zone(time);
        let first = (self.time_form).get_or_insert_with(|| (time.len(), zone.into()));
        self.has_mixed_zones |= first.0 != time.len() || first.1 != zone;
    }

    fn has_words(&self) -> bool {
        self.texts > self.days + self.times + self.formatted
    }

    /// Whether the values are amounts or dates, and some are in a form that cannot be put in order.
    pub fn is_formatted(&self) -> bool {
        self.formatted > 0 && !self.has_words()
    }

    /// Whether the values are all arrays or objects.
    pub fn has_containers(&self) -> bool {
        self.containers > 0 && self.containers == self.values()
    }

    /// How many values were not null.
    pub fn values(&self) -> usize {
        self.booleans + self.numbers + self.decimals + self.texts + self.blanks
    }

    /// Whether the values are all days.
    pub fn has_days(&self) -> bool {
        self.days > 0 && self.days + self.blanks == self.values()
    }

    /// Whether the values are all dates, and some have a time of day.
    pub fn has_times(&self) -> bool {
        self.times > 0 && self.times + self.days + self.blanks == self.values()
    }

    /// The digits after the point, if some text ends in a zero that a number would not show, as
    /// `"1.10"` does.
    pub fn padded_scale(&self) -> Option<usize> {
        self.scale.filter(|_| self.has_zero_at_end)
    }

    /// Whether the values can all be numbers with no two becoming one.
    pub fn has_one_spelling(&self) -> bool {
        !(self.is_lossy || (self.has_mixed_scales && self.has_zero_at_end))
    }

    /// The type that holds every value so far, and loses nothing.
    pub fn to_type(&self) -> Type {
        let numeric = self.numbers + self.decimals;
        let has_text = self.texts + self.blanks > 0;
        if numeric == 0 {
            return match (self.booleans > 0, has_text) {
                (true, false) => Type::Boolean,
                (false, true) => Type::Text,
                _ => Type::Any,
            };
        }
        if !has_text && self.has_one_spelling() {
            return match (self.has_fraction, self.has_long_integer) {
                (false, _) => Type::Integer,
                (true, false) => Type::Real,
                (true, true) => Type::Numeric,
            };
        }
        if !has_text && self.decimals == 0 {
            Type::LongNumbers
        } else if numeric > self.texts || (self.numbers > 0 && self.decimals > 0) {
            Type::Spelt
        } else if self.numbers + self.booleans == 0 || self.is_lossy {
            Type::Text
        } else {
            Type::Any
        }
    }
}
