//! Numbers as text: what a double or an integer holds of one, and the order of any two.

use std::cmp::Ordering;

/// Any decimal of this many digits comes back from a double as it went in.
pub const DOUBLE_DIGITS: usize = 15;

/// Text that is written as a number: a sign, digits, a fraction and an exponent.
#[derive(Clone, Copy)]
pub struct Decimal<'a> {
    text: &'a str,
    is_negative: bool,
    whole: &'a str,
    /// The digits after the point.
    pub fraction: &'a str,
    exponent: Option<i16>,
}

impl<'a> Decimal<'a> {
    /// Returns `None` for text that is not one number.
    pub fn read(text: &'a str) -> Option<Self> {
        let (whole, rest) = leading_digits(text.strip_prefix(['-', '+']).unwrap_or(text))?;
        let (fraction, rest) = match rest.strip_prefix('.') {
            Some(rest) => leading_digits(rest)?,
            None => ("", rest),
        };
        let exponent = match rest {
            "" => None,
            _ => Some(rest.strip_prefix(['e', 'E'])?.parse().ok()?),
        };
        Some(Decimal {
            text,
            is_negative: text.starts_with('-'),
            whole,
            fraction,
            exponent,
        })
    }

    /// Whether it has no exponent. Text such as `12e3` is more often a code than a number.
    pub fn is_positional(&self) -> bool {
        self.exponent.is_none()
    }

    /// Whether it has neither a fraction nor an exponent.
    pub fn is_integer(&self) -> bool {
        self.fraction.is_empty() && self.is_positional()
    }

    /// Whether it has a zero or a plus in front, as `007` has, or is a zero with a minus.
    pub fn is_padded(&self) -> bool {
        (self.whole.len() > 1 && self.whole.starts_with('0'))
            || self.text.starts_with('+')
            || (self.is_negative && self.digits().next().is_none())
    }

    /// How many digits it has, without the zeros at either end.
    pub fn precision(&self) -> usize {
        let zeros_at_end = self.whole.bytes().chain(self.fraction.bytes()).rev();
        let zeros_at_end = zeros_at_end.take_while(|digit| *digit == b'0').count();
        self.digits().count().saturating_sub(zeros_at_end)
    }

    /// Whether a double keeps every digit of it.
    pub fn fits_double(&self) -> bool {
        if self.is_positional() && self.whole.len() + self.fraction.len() <= DOUBLE_DIGITS {
            return true;
        }
        self.is_written_as(|double| format!("{double:e}"))
    }

    /// Whether it is a double that was printed with more digits than it needs, as C prints 0.1.
    pub fn is_long_double(&self) -> bool {
        let places = self.precision().saturating_sub(1);
        self.is_written_as(|double| format!("{double:.places$e}"))
    }

    fn is_written_as(&self, write: impl Fn(f64) -> String) -> bool {
        let written = self.text.parse().map(write).unwrap_or_default();
        Decimal::read(&written).is_some_and(|written| self.compare(&written).is_eq())
    }

    /// The digits from the first that is not zero.
    fn digits(&self) -> impl Iterator<Item = u8> {
        let digits = self.whole.bytes().chain(self.fraction.bytes());
        digits.skip_while(|digit| *digit == b'0')
    }

    /// -1, 0 or 1.
    fn sign(&self) -> i8 {
        match self.digits().next() {
            None => 0,
            Some(_) if self.is_negative => -1,
            Some(_) => 1,
        }
    }

    /// The place of the first digit that is not zero.
    fn magnitude(&self) -> i64 {
        self.digits().count() as i64 - self.scale()
    }

    /// How many places after the point its last digit stands.
    pub fn scale(&self) -> i64 {
        self.fraction.len() as i64 - i64::from(self.exponent.unwrap_or(0))
    }

    fn compare(&self, other: &Decimal) -> Ordering {
        if self.sign() != other.sign() || self.sign() == 0 {
            return self.sign().cmp(&other.sign());
        }
        let by_size = self.magnitude().cmp(&other.magnitude()).then_with(|| {
            let own = self.digits().take(self.precision());
            own.cmp(other.digits().take(other.precision()))
        });
        match self.is_negative {
            true => by_size.reverse(),
            false => by_size,
        }
    }
}

/// Splits after the digits that `text` starts with, of which there must be one.
fn leading_digits(text: &str) -> Option<(&str, &str)> {
    let count = text.bytes().take_while(u8::is_ascii_digit).count();
    (count > 0).then(|| text.split_at(count))
}

/// A sum of decimals of any length.
#[derive(Clone, Default)]
pub struct Total {
    /// The sum of the digits in each place, from the last. Nothing is carried until the end.
    places: Vec<i64>,
    /// How many of them are after the point.
    scale: usize,
}

impl Total {
    /// Adds a number if `sign` is 1, and takes it away if it is -1.
    pub fn add(&mut self, number: Decimal, sign: i8) {
        let sign = i64::from(if number.is_negative { -sign } else { sign });
        let last = self.scale as i64 - number.scale();
        let missing = usize::try_from(-last).unwrap_or(0);
        if missing > 0 {
            self.places = [&vec![0; missing][..], &self.places].concat();
            self.scale += missing;
        }
        let digits = number.whole.bytes().chain(number.fraction.bytes()).rev();
        for (digit, place) in digits.zip(last.max(0) as usize..) {
            self.places.resize(self.places.len().max(place + 1), 0);
            self.places[place] += sign * i64::from(digit - b'0');
        }
    }

    /// Its digits, with no exponent and no needless zero.
    pub fn to_text(&self) -> String {
        let (sign, digits) = match self.carried(1) {
            Some(digits) => ("", digits),
            None => ("-", self.carried(-1).unwrap_or_default()),
        };
        let (whole, fraction) = digits.split_at(digits.len() - self.scale);
        let whole = Some(whole.trim_start_matches('0')).filter(|it| !it.is_empty());
        let text = [sign, whole.unwrap_or("0"), ".", fraction].concat();
        text.trim_end_matches('0').trim_end_matches('.').into()
    }

    /// The digits of the sum times `sign`, unless that is below zero.
    fn carried(&self, sign: i64) -> Option<String> {
        let (mut carry, mut digits) = (0, String::new());
        for place in &self.places {
            carry += sign * place;
            digits.push(char::from(b'0' + carry.rem_euclid(10) as u8));
            carry = carry.div_euclid(10);
        }
        let mut text = u64::try_from(carry).ok()?.to_string();
        text.extend(digits.chars().rev());
        Some(text)
    }
}

/// The number that gives text its place, and the rest of the text. A date stands after its year.
pub fn rank(text: &str) -> Option<(Decimal<'_>, &str)> {
    let (year, rest) = match text.as_bytes() {
        [_, _, _, b'0'..=b'9', b'-', ..] => text.split_at("9999".len()),
        _ => (text, ""),
    };
    Some((Decimal::read(year)?, rest))
}

/// Orders numbers by their value, so that `1.1` equals `1.10`. Other text comes before them.
pub fn by_value(left: &str, right: &str) -> Ordering {
    match (rank(left), rank(right)) {
        (Some(left), Some(right)) => left.0.compare(&right.0).then(left.1.cmp(right.1)),
        (Some(_), None) => Ordering::Greater,
        (None, Some(_)) => Ordering::Less,
        (None, None) => left.cmp(right),
    }
}

/// Orders as [`by_value`] does, but only the same spelling is equal.
pub fn by_value_and_spelling(left: &str, right: &str) -> Ordering {
    by_value(left, right).then_with(|| left.cmp(right))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_two_spellings_are_in_the_order_of_their_values() {
        let mut random = fastrand::Rng::with_seed(13);
        let mut spell = || {
            let value = f64::from(random.i32(-300..300)) / 8.0;
            let text = match random.u8(..4) {
                0 => format!("{value}"),
                1 => format!("{value:.5}"),
                2 => format!("{value:09.3}"),
                _ => format!("{value:e}"),
            };
            (value, text)
        };
        for _ in 0..20_000 {
            let ((left, left_text), (right, right_text)) = (spell(), spell());
            let order = by_value(&left_text, &right_text);
            assert_eq!(order, left.total_cmp(&right), "{left_text} {right_text}");
        }
    }

    #[test]
    fn a_total_is_that_of_the_same_numbers_as_integers() {
        let mut random = fastrand::Rng::with_seed(13);
        for _ in 0..5000 {
            let (mut total, mut billionths) = (Total::default(), 0);
            for _ in 0..random.usize(..6) {
                let (digits, power) = (random.i128(-99_999..99_999), random.u32(..20));
                let sign = if random.bool() { 1 } else { -1 };
                let text = format!("{digits}e{}", i64::from(power) - 9);
                total.add(Decimal::read(&text).unwrap(), sign);
                billionths += i128::from(sign) * digits * 10_i128.pow(power);
            }
            let (sign, size) = (if billionths < 0 { "-" } else { "" }, billionths.abs());
            let text = format!("{sign}{}.{:09}", size / 1_000_000_000, size % 1_000_000_000);
            let expected = text.trim_end_matches('0').trim_end_matches('.');
            assert_eq!(total.to_text(), expected);
        }
    }

    #[test]
    fn a_double_holds_only_what_it_gives_back() {
        let fits = |text| Decimal::read(text).unwrap().fits_double();
        assert!(fits("9975.62") && fits("0.30000000000000004") && fits("1.500000000000000000"));
        assert!(!fits("9007199254740993") && !fits("99999999999999.99") && !fits("1e999"));
    }
}
