//! Times and amounts as APIs write them, where the order of the text is not that of the values.

use std::cmp::Ordering;

use chrono::{Datelike, NaiveDate};

/// The shape of a day, for [`has_shape`].
pub const DAY: &str = "9999-99-99";

/// A time without its seconds and its zone.
const TO_THE_MINUTE: &str = "9999-99-99T99:99";

const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

/// What follows the clock in text that starts with a time.
pub fn zone(time: &str) -> &str {
    let seconds = time.get(TO_THE_MINUTE.len()..).unwrap_or_default();
    seconds.trim_start_matches(|it: char| it.is_ascii_digit() || it == ':' || it == '.')
}

struct Time {
    /// On its own clock, since the year 1.
    minutes: i64,
    seconds: f64,
    /// The minutes by which that clock is ahead of UTC.
    offset: Option<i64>,
}

impl Time {
    fn read(text: &str) -> Option<Time> {
        let part = |start: usize, end: usize| text.get(start..end)?.parse::<u32>().ok();
        let year = part(0, 4).filter(|_| starts_with_time(text))?;
        let day = NaiveDate::from_ymd_opt(year as i32, part(5, 7)?, part(8, 10)?)?;
        let (zone, end) = (zone(text).trim(), text.len() - zone(text).len());
        let seconds = text[TO_THE_MINUTE.len()..end].trim_start_matches(':');
        let digits = zone.replace(':', "");
        let offset = match digits.parse::<i16>().map(i64::from) {
            Ok(hours) if digits.len() <= "+99".len() => hours * 60,
            Ok(both) => both / 100 * 60 + both % 100,
            Err(_) => 0,
        };
        Some(Time {
            minutes: i64::from(day.num_days_from_ce()) * 24 * 60
                + i64::from(part(11, 13)? * 60 + part(14, 16)?),
            seconds: seconds.parse().unwrap_or(0.0),
            offset: (!zone.is_empty()).then_some(offset),
        })
    }
}

/// Orders times by their instant. One with no zone is taken to be in the other's.
pub fn by_time(left: &str, right: &str) -> Ordering {
    let Some((left, right)) = Time::read(left).zip(Time::read(right)) else {
        return left.cmp(right);
    };
    let ahead = left.offset.zip(right.offset).map_or(0, |it| it.0 - it.1);
    let by_minute = (left.minutes - ahead).cmp(&right.minutes);
    by_minute.then(left.seconds.total_cmp(&right.seconds))
}

/// Whether text is an amount such as `$1,200.50`, or a date such as `31/01/2026` or `5 Jan 2026`.
pub fn is_formatted(text: &str) -> bool {
    /// The length of `Wednesday, 30 September 2026 09:30:00 +0000`.
    const MAX_BYTES: usize = 43;
    text.len() <= MAX_BYTES && (is_amount(text) || is_date(text))
}

fn is_amount(text: &str) -> bool {
    const UNITS: [char; 6] = ['$', '€', '£', '¥', '₹', '%'];
    let is_code = |word: &str| word.len() == 3 && word.bytes().all(|it| it.is_ascii_uppercase());
    let has_code = text.split(' ').any(is_code) && text.contains('.');
    let is_mark = |it: char| {
        UNITS.contains(&it) || " -()".contains(it) || (has_code && it.is_ascii_uppercase())
    };
    let digits = text.trim_matches(is_mark);
    digits.starts_with(|it: char| it.is_ascii_digit())
        && digits.bytes().all(|it| b"0123456789,. ".contains(&it))
        && (has_code || digits.contains(',') || text.chars().any(|it| UNITS.contains(&it)))
}

fn is_date(text: &str) -> bool {
    let numbers = text.split(|it: char| !it.is_ascii_digit());
    let lengths: Vec<_> = numbers.map(str::len).collect();
    let names_month = MONTHS.iter().any(|month| text.contains(month));
    matches!(lengths[..], [1 | 2, 1 | 2, 4, ..])
        || (names_month && lengths.contains(&4) && lengths.iter().any(|it| matches!(it, 1 | 2)))
}

/// Whether text is a day with a time of day after it.
pub fn starts_with_time(text: &str) -> bool {
    starts_with_shape(text, "9999-99-99T99:99") || starts_with_shape(text, "9999-99-99 99:99")
}

/// Whether text is `shape`, in which a 9 stands for any digit.
pub fn has_shape(text: &str, shape: &str) -> bool {
    text.len() == shape.len() && starts_with_shape(text, shape)
}

/// Whether text starts with `shape`.
pub fn starts_with_shape(text: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        _ => byte == wanted,
    };
    text.len() >= shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}
