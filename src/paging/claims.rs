//! What a reply says of the rest of its list, as `body` and `headers` find it. APIs spell the same
//! few things in many ways.

use porthole_catalog::Paging;
use porthole_conventions::paging::{Field, Total};

/// What one reply says, in its body and its headers. None of it is believed yet.
#[derive(Default)]
pub struct Claims {
    /// The next page's URL.
    pub link: Option<String>,
    /// The values that may ask for the next page, surest first.
    pub tokens: Vec<Token>,
    /// Whether it has a place for a next link, and that is empty.
    pub has_no_link: bool,
    /// The same for a token.
    pub has_no_token: bool,
    /// Whether it follows OData, where a page that is not the last must have a next link.
    pub is_odata: bool,
    /// What a flag says of whether rows remain.
    pub has_more: Option<bool>,
    /// The surest count of all rows.
    pub total: Option<(Total, u64)>,
    /// A bare `total`, for where the `count` beside it turns out to count only this page.
    pub bare_total: Option<u64>,
    /// Whether it has a `count` that is the page's length, and may or may not be the list's.
    pub counts_its_page: bool,
    /// This page's number.
    pub page: Option<Echo>,
    /// How many pages there are.
    pub pages: Option<u64>,
    /// Where this page starts.
    pub offset: Option<Echo>,
    /// The most rows that this page could have had.
    pub size: Option<u64>,
}

/// A value that may ask for the next page.
pub struct Token {
    /// The name under which it came.
    pub field: String,
    pub value: String,
    pub grounds: Grounds,
}

/// Why a value is taken for a token, surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grounds {
    /// The catalog says so.
    Stated,
    /// Its name says that it is the next page's.
    Next,
    /// Its name would also fit the token that was sent.
    Either,
}

/// A number from the query, as the reply repeats it.
pub struct Echo {
    pub field: String,
    pub value: u64,
}

impl Claims {
    /// Takes note of one named value, from the body or a header. Returns whether it points on.
    pub fn note(&mut self, name: &str, field: Field, value: &str) -> bool {
        let number = value.parse::<u64>().ok();
        let echo = || {
            let field = name.into();
            number.map(|value| Echo { field, value })
        };
        match (field, number) {
            (Field::Next, _) if value.is_empty() => self.has_no_link = true,
            (Field::NextToken | Field::Token, _) if value.is_empty() => self.has_no_token = true,
            (Field::Next | Field::NextToken | Field::Token, _) if is_link(value) => {
                self.link.get_or_insert_with(|| value.into());
            }
            (Field::Next | Field::NextToken, _) => self.add_token(name, value, Grounds::Next),
            (Field::Token, _) => self.add_token(name, value, Grounds::Either),
            // An offset that is no number is a token.
            (Field::Offset, None) if is_opaque(name, value) => {
                self.add_token(name, value, Grounds::Either);
                return true;
            }
            (Field::HasMore, Some(number)) => self.note_more(Some(number > 0)),
            (Field::HasMore, None) => self.note_more(flag(value)),
            (Field::Incomplete, _) if number > Some(0) || flag(value) == Some(true) => {
                self.note_more(Some(true));
            }
            (Field::IsLast, _) => self.note_more(flag(value).map(|is_last| !is_last)),
            (Field::Total(rank), Some(total)) => self.note_total(rank, total),
            (Field::Page, _) if self.page.is_none() => self.page = echo(),
            (Field::Offset, _) if self.offset.is_none() => self.offset = echo(),
            (Field::Pages, _) => self.pages = self.pages.or(number),
            (Field::Size, _) => self.size = self.size.or(number),
            _ => {}
        }
        field.may_be_token()
    }

    fn note_total(&mut self, rank: Total, total: u64) {
        if rank == Total::Bare {
            self.bare_total.get_or_insert(total);
        }
        if self.total.is_none_or(|(surest, _)| rank < surest) {
            self.total = Some((rank, total));
        }
    }

    /// Lets `total` take the place of a `count` that is only the number of `rows` in this page.
    pub fn pass_over_count_of(&mut self, rows: usize) {
        if self.total == Some((Total::Count, rows as u64))
            && let Some(total) = self.bare_total.filter(|total| *total > rows as u64)
        {
            self.total = Some((Total::Bare, total));
        }
    }

    /// The same for a `count` that only repeats the page's size, whether or not there is a `total`.
    pub fn pass_over_count(&mut self) {
        if let Some((Total::Count, _)) = self.total {
            self.total = self.bare_total.map(|total| (Total::Bare, total));
        }
    }

    /// Any sign of more rows outweighs one that there are none.
    fn note_more(&mut self, has_more: Option<bool>) {
        self.has_more = self.has_more.max(has_more);
    }

    fn add_token(&mut self, field: &str, value: &str, grounds: Grounds) {
        let place = self
            .tokens
            .partition_point(|token| token.grounds <= grounds);
        let (field, value) = (field.into(), value.into());
        let token = Token {
            field,
            value,
            grounds,
        };
        self.tokens.insert(place, token);
    }

    /// Applies what the catalog states. `find` gives the text at one of its places.
    pub fn note_stated(&mut self, paging: &Paging, find: impl Fn(&str) -> Option<String>) {
        if let Some(place) = paging.token {
            match find(place).filter(|token| !token.is_empty()) {
                Some(token) => self.add_token(place, &token, Grounds::Stated),
                None => self.has_no_token = true,
            }
        }
        if let Some(total) = paging.total.and_then(&find).and_then(|it| it.parse().ok()) {
            self.total = Some((Total::OfRows, total));
        }
        if let Some(more) = paging.more.and_then(&find) {
            self.has_more = Some(flag(&more).unwrap_or(!more.is_empty()));
        }
    }

    /// Whether it says anything of a next page, even that there is none.
    pub fn speak_of_next(&self) -> bool {
        self.point_on() || self.has_no_link || self.has_no_token || self.has_more.is_some()
    }

    /// Whether it gives a way to a next page.
    pub fn point_on(&self) -> bool {
        self.link.is_some() || !self.tokens.is_empty()
    }

    /// Whether it has a token, or a link with a query, as no record has for a `next` of its own.
    pub fn surely_point_on(&self) -> bool {
        let is_sure = |it: &Token| it.grounds != Grounds::Either && it.field != "next";
        self.tokens.iter().any(is_sure) || self.link.as_ref().is_some_and(|it| it.contains('?'))
    }

    /// Whether it states a page's place or size.
    pub fn have_position(&self) -> bool {
        self.page.is_some() || self.offset.is_some() || self.size.is_some()
    }
}

fn is_link(text: &str) -> bool {
    text.contains('?') || text.starts_with("http://") || text.starts_with("https://")
}

/// `start` may be a date, but `offset` is only ever a place.
fn is_opaque(name: &str, value: &str) -> bool {
    name == "offset" && value != "null" && value.contains(char::is_alphabetic)
}

fn flag(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}
