//! Whether rows remain after a page, as far as the page itself shows.

use porthole_catalog::Takes;
use porthole_conventions::matching::is_among;
use porthole_conventions::paging::Parameter;
use porthole_conventions::words::fold;

use super::claims::{Grounds, Token};
use super::holder::MANY_ROWS;
use super::list::List;
use super::page::Page;
use super::position::{Way, ordinal};
use crate::json::{Json, Kind};
use crate::request::{Pair, Query};

/// The flags that an API which can only send rows, such as a database's function, puts in each.
const ROW_FLAGS: &str = "hasmore hasnext hasnextpage";

/// What a page shows of the rows after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// Something says that rows remain. That outweighs anything else.
    More,
    /// Rows may well remain: the page is as long as a page can be, or its signs are faint or mixed.
    Full,
    /// Nothing says either way.
    Silent,
    /// It seems to be the last, but for something that is worth a look.
    Doubtful,
    /// It is the last.
    End,
}

/// A page, with the list and the query that it answers.
pub struct Asked<'p> {
    pub list: &'p List<'p>,
    pub page: &'p Page<'p>,
    pub query: Query,
}

impl<'p> Asked<'p> {
    /// Works out the query from the position of the page.
    pub fn new(list: &'p List<'p>, page: &'p Page<'p>) -> Self {
        let query = list.query_at(&page.position);
        Asked { list, page, query }
    }

    /// Weighs the page's claims, those for more rows first.
    pub fn evidence(&self) -> Evidence {
        let claims = &self.page.claims;
        let points_on = claims.link.is_some() || self.fresh_tokens().next().is_some();
        let has_pages_left = self.has_pages_left();
        if claims.has_more == Some(true) || self.page.shortfall().is_some() {
            Evidence::More
        } else if claims.has_more == Some(false) && claims.link.is_none() {
            self.flag_as_evidence()
        } else if points_on && (claims.has_more.is_some() || self.page.reaches_total()) {
            Evidence::Doubtful
        } else if points_on || has_pages_left == Some(true) {
            Evidence::More
        } else if claims.has_no_link || has_pages_left == Some(false) || self.has_run_out() {
            Evidence::End
        } else if self.page.reaches_total() {
            self.total_as_evidence()
        } else if self.is_full() || self.page.is_flagged_in_each_row() {
            Evidence::Full
        } else {
            Evidence::Silent
        }
    }

    /// A flag that says that no rows remain is believed, unless the reply's own numbers deny it.
    fn flag_as_evidence(&self) -> Evidence {
        let (page, claims) = (self.page, &self.page.claims);
        let is_unplaced = page.position.before.is_none();
        // A `page_count` may count the page's rows.
        let counts_pages = claims.page.is_some() && claims.pages != Some(page.count as u64);
        let is_undecided = claims.pages.is_some() && is_unplaced && page.position.way == Way::Page;
        let has_pages_left = (self.has_pages_left()).unwrap_or(is_undecided && !self.is_short());
        let is_denied = (counts_pages && has_pages_left) || (is_unplaced && self.stops_short());
        if is_denied && page.count > 0 && !page.reaches_total() {
            Evidence::Full
        } else {
            Evidence::End
        }
    }

    /// Whether the page ends before the total, by the offset or the number in its query.
    fn stops_short(&self) -> bool {
        let count = self.page.count as u64;
        let end = match self.number_sent() {
            Some(number) => self.is_full().then(|| number.saturating_mul(count)),
            None => (self.query.0.iter().find_map(ordinal)).map(|it| it.saturating_add(count)),
        };
        (end.zip(self.page.claims.total)).is_some_and(|(end, (_, total))| end < total)
    }

    /// Whether a `count` that equals a round page's length is worth a blind look beyond. Only ids
    /// would show for certain that the API has ignored such a guess.
    pub fn may_count_only_its_page(&self) -> bool {
        let page = self.page;
        page.claims.counts_its_page
            && page.position.way == Way::First
            && page.count >= MANY_ROWS
            && page.is_round()
            && page.keys().are_ids
    }

    /// Some APIs give the page's length for the total, which a first page of a round size may be.
    fn total_as_evidence(&self) -> Evidence {
        let count = self.page.count;
        let has_room = self
            .page
            .claims
            .size
            .is_some_and(|size| size > count as u64);
        let may_be_full = (self.page.is_round() && !has_room) || self.is_full();
        if self.page.position.way == Way::First && may_be_full {
            Evidence::Doubtful
        } else {
            Evidence::End
        }
    }

    /// The tokens in the reply that are not the one that was sent.
    pub fn fresh_tokens(&self) -> impl Iterator<Item = &'p Token> {
        let claims = &self.page.claims;
        // Where the reply has a better way to say what comes next, a vague token says nothing.
        let names_next = self.page.position.way == Way::Link
            || claims.has_no_link
            || claims.has_no_token
            || claims.tokens.iter().any(|it| it.grounds != Grounds::Either);
        claims.tokens.iter().filter(move |token| {
            !(self.was_sent(token) || (names_next && token.grounds == Grounds::Either))
        })
    }

    /// Whether the reply's way on is the way by which it was reached.
    pub fn points_to_itself(&self) -> bool {
        let mut tokens = self.page.claims.tokens.iter();
        tokens.any(|token| self.was_sent(token)) && self.fresh_tokens().next().is_none()
    }

    fn was_sent(&self, token: &Token) -> bool {
        let steps = &self.page.position.steps;
        self.query.0.iter().any(|pair| {
            let key = &pair.key;
            let is_position = steps.has(key) || self.list.is_control(key) || *key == token.field;
            is_position && !self.list.is_size(key) && pair.text() == token.value
        })
    }

    /// Whether the links or tokens that lead through this list have come to an end. On a first
    /// page, a missing token says nothing if the API can also count rows or pages.
    fn has_run_out(&self) -> bool {
        let paging = self.list.paging();
        let mut others = paging
            .controls
            .iter()
            .filter(|it| Some(&*it.key) != paging.param);
        match self.page.position.way {
            Way::Link | Way::Token => true,
            Way::Page | Way::Offset | Way::Id => false,
            Way::First => {
                let can_count = others.any(|it| it.is_sure && it.takes != Takes::Token);
                self.page.claims.has_no_token && !can_count
            }
        }
    }

    /// Pages are counted from 0 or from 1, so the last but one cannot always be told from the last.
    fn has_pages_left(&self) -> Option<bool> {
        let pages = self.page.claims.pages?;
        let echo = self.page.claims.page.as_ref().map(|echo| echo.value);
        let number = echo.or_else(|| self.number_sent());
        let before = self.page.position.before.map(|before| before.pages);
        if before.or(number)?.saturating_add(1) < pages {
            return Some(true);
        }
        let number = number.or(before.map(|before| before.saturating_add(1)))?;
        (number >= pages).then_some(false)
    }

    /// The page's number in its query.
    fn number_sent(&self) -> Option<u64> {
        let mut pairs = self.query.0.iter();
        ordinal(pairs.find(|pair| Parameter::named(&pair.key) == Some(Parameter::Page))?)
    }

    /// Whether a page that the caller chose can be the last, by its number, length and total: the
    /// other rows then fill the pages before it evenly.
    pub fn fits_as_last(&self) -> bool {
        let (Some(number @ 2..), Some((_, total))) = (self.number_sent(), self.page.claims.total)
        else {
            return false;
        };
        let (count, pages_before) = (self.page.count as u64, number - 1);
        let others = total.saturating_sub(count);
        others.is_multiple_of(pages_before) && others / pages_before >= count
    }

    fn is_full(&self) -> bool {
        let limit = self.page.claims.size.or(self.list.size_limit(&self.query));
        let count = self.page.count as u64;
        self.page.is_list()
            && count > 0
            && limit.map_or_else(|| self.fills_vague_size(), |it| it == count)
    }

    /// A free parameter such as `count` or `size` is a limit once the page is just that long, unless
    /// the rows have such a field to filter by.
    fn fills_vague_size(&self) -> bool {
        let is_limit = |pair: &Pair| {
            Parameter::named(&pair.key) == Some(Parameter::Size)
                && pair.text().parse() == Ok(self.page.count as u64)
                && (self.page.raw_rows().next())
                    .is_some_and(|(_, row)| row.get(&pair.key).is_none())
        };
        self.list.paging().is_free && self.query.0.iter().any(is_limit)
    }

    /// Whether the API would have given a token or a link if rows remained. It may then well refuse
    /// or ignore a parameter that counts, although its tool declares one.
    pub fn would_point_on(&self) -> bool {
        let mut controls = self.list.paging().controls.iter();
        let takes_token = controls.any(|it| it.is_sure && it.takes == Takes::Token);
        self.page.position.way == Way::First && (takes_token || self.page.claims.is_odata)
    }

    /// Whether it has fewer rows than the API is known to give. That is no proof of the end, since
    /// rows may have been filtered out, but it explains why the next page cannot be had.
    pub fn is_short(&self) -> bool {
        let size = self.list.paging().size.as_ref();
        let default = size.and_then(|size| size.default);
        let granted = default.zip(self.list.size_limit(&self.query));
        let known = self.page.claims.size.or(granted.map(|it| it.0.min(it.1)));
        let stride = self.page.position.stride as u64;
        (self.page.count as u64) < known.unwrap_or(0).max(stride)
    }
}

impl Page<'_> {
    /// Whether it has as many rows as an API might choose for the size of its pages.
    pub(super) fn is_round(&self) -> bool {
        self.count.is_multiple_of(5)
    }

    /// Whether each of a page's worth of rows has a flag such as `has_more` that is true, and no
    /// array or object of which that could speak.
    pub(super) fn is_flagged_in_each_row(&self) -> bool {
        let is_flagged = |row: Json| {
            let mut has_flag = false;
            for (key, value) in row.members() {
                if matches!(value.kind(), Kind::Array | Kind::Object) {
                    return false;
                }
                has_flag |= value.text() == "true" && is_among(ROW_FLAGS, fold(key.text()));
            }
            has_flag
        };
        self.count >= MANY_ROWS
            && self.has_rows()
            && self.raw_rows().all(|(_, row)| is_flagged(row))
    }

    /// Whether it is the whole list, as `part` shows, which was asked for by its number and has
    /// only some of the same rows. Some APIs cut a list into pages only when they are asked to.
    pub(super) fn is_unpaged_beside(&self, part: &Page) -> bool {
        let is_counted = part
            .claims
            .total
            .is_some_and(|(_, total)| total == self.count as u64);
        self.position.way == Way::First
            && part.position.way == Way::Page
            && part.count < self.count
            && (is_counted || !self.is_round())
    }
}
