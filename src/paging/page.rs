//! One reply, with its rows found and its claims read. Its text does not leave here unmasked.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use porthole_catalog::header_named;
use porthole_conventions::paging::Field;
use porthole_conventions::words::fold;

use super::body::text_of;
use super::claims::Claims;
use super::headers;
use super::holder::Holder;
use super::hunches::Hunch;
use super::list::List;
use super::overlap::Keys;
use super::position::{Position, Way};
use super::rows::{self, Expected, Found};
use crate::failure::{Cause, Failure};
use crate::form::Form;
use crate::json::{self, Json, Kind, Outline, Span};
use crate::redact::{self, Draft, Guarded, Mask, Surroundings, TextPart};
use crate::upstream::Body;

/// One reply of a list, or a reply that is one row or a text.
pub struct Page<'a> {
    /// Whether it is JSON, CSV or other text.
    pub form: Form,
    /// How many rows it has.
    pub count: usize,
    pub(super) shape: Shape,
    pub(super) claims: Claims,
    pub(super) hunches: Vec<Hunch>,
    pub(super) position: Position,
    /// Whether other rows than these may as well be meant.
    pub(super) is_guess: bool,
    /// Where it has a part of a list, if it is a record.
    pub(super) cut_place: Option<String>,
    /// What tells its rows apart, once it has been needed.
    pub(super) keys: OnceCell<Keys>,
    /// Where the catalog says that a row's id is.
    pub(super) stated_id: Option<&'a str>,
    text: String,
    /// Where its JSON is, if it is JSON.
    root: Option<Span>,
    /// Where each of its rows is, or nothing if they must be scanned for.
    items: Vec<Span>,
    /// The values that lead to the next page.
    pointers: Vec<Span>,
    mask: Rc<Mask<'a>>,
    around_reply: Surroundings,
    around_rows: Surroundings,
}

/// What a page holds.
pub(super) enum Shape {
    /// The reply is one row, or text that has none.
    One,
    /// An envelope that has left its empty list out.
    Nothing,
    /// An error that came with a status of success.
    Refusal,
    /// An array of rows, or an object of records, under these keys.
    Rows { span: Span, keys: Vec<String> },
    /// CSV, whose rows are counted but not taken apart.
    Table,
}

/// All of a page but its rows, masked, as compact JSON.
pub struct Envelope<'a> {
    /// The JSON, with no rows in their place.
    pub text: String,
    /// The keys that lead to the rows' place.
    pub keys: &'a [String],
    /// What stands there: `[]`, or `{}` for records.
    pub empty: &'static str,
}

impl Envelope<'_> {
    /// The rows' place in `envelope`, which is this one or a shortened copy.
    pub fn place_in<'t>(&self, envelope: Json<'t>) -> Option<Json<'t>> {
        let place = (self.keys.iter()).try_fold(envelope, |value, key| value.get(key));
        // Where the reply is a pair of the rows and their count, no key leads to them.
        let mut places = place.into_iter().chain(envelope.items());
        places.find(|place| place.text() == self.empty)
    }

    /// Its text before the rows, and after them.
    pub fn halves(&self) -> Option<(String, String)> {
        let place = self.place_in(Json::parse(&self.text).ok()?)?;
        let (head, tail) = self.text.split_at(place.span_in(&self.text).start() + 1);
        Some((head.into(), tail.into()))
    }
}

impl<'a> Page<'a> {
    /// `draft` gets the reply while it is checked.
    pub(super) fn read(
        body: Body,
        position: Position,
        list: &List<'a>,
        fields: &[String],
        draft: Option<&mut Draft>,
    ) -> Result<Self, Failure> {
        let (mask, paging) = (&list.mask, list.paging());
        let mut page = Page {
            form: body.form,
            count: 1,
            shape: Shape::One,
            claims: Claims::default(),
            hunches: Vec::new(),
            position,
            is_guess: false,
            cut_place: None,
            keys: OnceCell::new(),
            stated_id: paging.id,
            text: String::new(),
            root: None,
            items: Vec::new(),
            pointers: Vec::new(),
            mask: mask.clone(),
            around_reply: Surroundings::of_reply(mask),
            around_rows: Surroundings::of_reply(mask),
        };
        headers::read(&body.headers, &mut page.claims);
        let outline = match (body.form, draft) {
            (Form::Json, Some(draft)) => Some(draft.outline(&body.text, mask)?),
            (Form::Json, None) => Some(Outline::with_items(&body.text, &mut page.items)?),
            _ => None,
        };
        match &outline {
            Some(outline) => page.find_rows(outline, &body, list, fields),
            None => page.count_lines(&body.text, list),
        }
        let in_body = |place: &str| outline.as_ref()?.at(place);
        if let Some(token) = paging.token.and_then(in_body) {
            page.pointers.push(token.span_in(&body.text));
        }
        page.claims
            .note_stated(paging, |place| match header_named(place) {
                Some(name) => body.headers.get(name).map(String::from),
                None => in_body(place).map(text_of),
            });
        page.keep_only_rows_as_items();
        page.judge_total(list);
        page.text = body.text;
        page.check_named_rows(list)?;
        Ok(page)
    }

    fn find_rows(&mut self, outline: &Outline, body: &Body, list: &List, fields: &[String]) {
        let expected = Expected {
            list,
            place: list.rows.as_deref().or(list.paging().rows),
            is_later: self.position.way != Way::First,
            had_rows: self.position.stride > 0,
            fields,
            layout: self.position.layout,
            headers: &self.claims,
        };
        let (found, reader) = rows::find(outline, &expected);
        if let Found::Around(holder) = &found {
            self.cut_place = Some(holder.place());
        }
        self.is_guess = matches!(
            found,
            Found::Undecided | Found::Rows(Holder { is_guess: true, .. })
        );
        // The header's link goes before the body's, and the body's other claims before the headers'.
        self.claims = reader.claims;
        headers::read(&body.headers, &mut self.claims);
        let span = |value: Json| value.span_in(&body.text);
        self.root = Some(span(outline.root));
        self.pointers = reader.pointers.into_iter().map(span).collect();
        (self.shape, self.count) = match found {
            Found::One | Found::Undecided | Found::Around(_) => (Shape::One, 1),
            Found::Refusal => (Shape::Refusal, 1),
            Found::Nothing => (Shape::Nothing, 0),
            Found::Rows(holder) => {
                let keys = holder.keys();
                self.around_rows =
                    Surroundings::of_rows(&list.mask, holder.rows, &holder.path, &holder.around);
                self.position.layout = Some(holder.layout(list));
                let keys = keys.iter().map(|key| key.to_text().into()).collect();
                let span = span(holder.rows);
                (Shape::Rows { span, keys }, holder.count)
            }
        };
        if self.is_list() && !self.claims.point_on() {
            for stranger in &reader.strangers {
                if self.note_stranger(stranger, list) {
                    self.pointers.push(span(stranger.value));
                }
            }
            self.find_token_in_offset();
        }
    }

    /// An `offset` that is not 0 or 1 at the top of a list is the next page's, and may be an id.
    fn find_token_in_offset(&mut self) {
        let is_onward = match (self.position.way, &self.claims.offset) {
            (Way::First, Some(echo)) => self.position.before.is_some() && echo.value > 1,
            (Way::Token, Some(echo)) => {
                let sent = self.position.steps.0.first();
                sent.is_some_and(|it| fold(&it.key) == fold(&echo.field))
            }
            _ => false,
        };
        let has_more = self.claims.has_more == Some(true);
        if let Some(echo) = self.claims.offset.take_if(|_| is_onward && has_more) {
            (self.claims).note(&echo.field, Field::NextToken, &echo.value.to_string());
        }
    }

    /// The noted items may be of other arrays too, or be too few.
    fn keep_only_rows_as_items(&mut self) {
        match &self.shape {
            Shape::Rows { span, keys } if keys.len() <= 1 => {
                // In a pair of rows and their count, the array of rows is itself a noted item.
                self.items
                    .retain(|item| span.holds(item.start()) && item.start() > span.start());
            }
            _ => self.items.clear(),
        }
        if self.items.len() != self.count {
            self.items.clear();
        }
    }

    /// The rows of CSV matter only where it may be a page of them.
    fn count_lines(&mut self, text: &str, list: &List) {
        if self.form == Form::Csv && (list.takes_page() || self.claims.total.is_some()) {
            let lines = redact::csv_rows(text, b',').filter(|row| !row.trim().is_empty());
            (self.shape, self.count) = (Shape::Table, lines.count().saturating_sub(1));
        }
    }

    /// Whether it is a list of rows, and not one row or a text.
    pub fn is_list(&self) -> bool {
        !matches!(self.shape, Shape::One | Shape::Refusal)
    }

    /// Whether it has rows that a result can be cut between.
    pub fn has_rows(&self) -> bool {
        matches!(self.shape, Shape::Rows { .. })
    }

    /// How long its rows are as the API sent them.
    pub fn rows_bytes(&self) -> usize {
        match &self.shape {
            Shape::Rows { span, .. } => span.of(&self.text).text().len(),
            _ => 0,
        }
    }

    /// Whether the reply itself is a row, as opposed to an error or an empty envelope.
    pub fn is_one_row(&self) -> bool {
        matches!(self.shape, Shape::One)
    }

    /// The whole reply, if it is JSON.
    pub fn reply(&self) -> Option<Guarded<'_>> {
        let root = self.root?.of(&self.text);
        Some(Guarded::new(None, root, &self.mask, &self.around_reply))
    }

    /// Its rows. A reply that is no list is one.
    pub fn rows(&self) -> impl Iterator<Item = Guarded<'_>> {
        let guarded = |(key, row)| Guarded::new(key, row, &self.mask, &self.around_rows);
        self.raw_rows().map(guarded)
    }

    /// Each row, with its key if it is a record.
    pub(super) fn raw_rows(&self) -> impl Iterator<Item = (Option<Json<'_>>, Json<'_>)> {
        let (holder, single) = match &self.shape {
            Shape::Rows { span, .. } => (Some(span.of(&self.text)), None),
            Shape::One | Shape::Refusal => (None, self.root.map(|root| root.of(&self.text))),
            Shape::Nothing | Shape::Table => (None, None),
        };
        let holder = holder.filter(|_| self.items.is_empty());
        let noted = self.items.iter().map(|item| item.of(&self.text));
        let items = noted
            .chain(holder.into_iter().flat_map(Json::items))
            .chain(single);
        let records = holder.into_iter().flat_map(Json::members);
        let records = records.map(|(key, record)| (Some(key), record));
        items.map(|item| (None, item)).chain(records)
    }

    /// The reply as the API sent it, which is for comparing and never for showing.
    pub(super) fn raw_text(&self) -> &str {
        &self.text
    }

    /// Its envelope, if it has rows. The links of one that `is_cut` are left out, since they would
    /// skip rows. No more than `most_bytes` of it can be shown.
    pub fn envelope(&self, is_cut: bool, most_bytes: usize) -> Option<Envelope<'_>> {
        let Shape::Rows { span, keys } = &self.shape else {
            return None;
        };
        let omitted = if is_cut { &self.pointers[..] } else { &[] };
        let hollow = json::hollowed(&self.text, *span, omitted);
        let hollow = Json::parse(&hollow).ok()?;
        let is_array = span.of(&self.text).kind() == Kind::Array;
        Some(Envelope {
            text: Guarded::new(None, hollow, &self.mask, &self.around_reply)
                .abridged_if_small(most_bytes),
            keys,
            empty: if is_array { "[]" } else { "{}" },
        })
    }

    /// Gives up the text of a reply that is not JSON, for these bytes of it as it is once masked.
    pub fn take_text(&mut self, wanted: Range<usize>) -> Result<TextPart, Failure> {
        let text = std::mem::take(&mut self.text);
        redact::masked_text(&text, self.form, wanted, &self.mask)
            .map_err(|fault| Failure::new(Cause::Reply, fault))
    }

    /// A failure that shows the reply, for where it should have been a page of rows and is not.
    pub(super) fn as_failure(&self, what: &str) -> Failure {
        /// Enough for any error's message.
        const SHOWN_CHARS: usize = 600;
        let reply = self
            .reply()
            .map(|reply| reply.abridged(None, SHOWN_CHARS * json::MAX_CHAR_BYTES));
        let shown = crate::excerpt::first_chars(reply.as_deref().unwrap_or("(text)"), SHOWN_CHARS);
        Failure::new(Cause::Reply, format!("{what}: {shown}"))
    }
}
