//! The filters of a table that no catalog has checked: the keys of free `params`. Many APIs ignore
//! one that they do not know, and give every row.
//!
//! The rows can only raise a doubt, since `date` may mean "since" and `region` may take in those
//! below it. The API settles it: a filter is ignored if the list is the same without it.
//! Where the rows can say nothing of a key, the same list proves less, since the key may be no
//! filter at all, or every row may pass it. That earns a note.

use super::advice::is_near;
use super::decimal::{Decimal, by_value};
use super::{Pace, Source};
use crate::excerpt::clip;
use crate::failure::Failure;
use crate::json::{Json, Kind};

/// One key of such an argument, until it has been judged.
pub struct Filter {
    pub argument: String,
    pub key: String,
    /// In lower case.
    value: String,
    /// The field of the rows that it seems to be about.
    pub field: Option<String>,
    /// Whether some row does not match it.
    pub is_doubted: bool,
}

impl Filter {
    /// A filter that no row has been held against.
    pub fn new(argument: &str, key: &str, value: Json) -> Self {
        Filter {
            argument: argument.into(),
            key: key.into(),
            value: value.to_text().to_lowercase(),
            field: None,
            is_doubted: false,
        }
    }

    /// Its key's two parts, as in `total__gte`.
    fn name_and_suffix(&self) -> (&str, &str) {
        self.key.split_once("__").unwrap_or((&self.key, ""))
    }

    /// Whether it must see every field of the row at this place in the table.
    pub fn searches(&self, position: usize) -> bool {
        /// A value that none of so many rows has is not looked for in the rest.
        const MAX_ROWS_SEARCHED: usize = 1000;
        self.field.is_none() && position < MAX_ROWS_SEARCHED
    }

    /// Holds the row at this place against it.
    pub fn check_row(&mut self, row: Json, position: usize) {
        if self.searches(position) {
            self.field = self.find_field(row, position == 0);
            // The rows before this one had another value.
            self.is_doubted = self.field.is_some() && position > 0;
        }
        let value = self.field.as_ref().and_then(|field| row.get(field));
        self.is_doubted |= value.is_some_and(|value| !self.matches(value));
    }

    /// The field of its name, or of nearly that name, or else one that holds its word.
    fn find_field(&self, row: Json, is_first: bool) -> Option<String> {
        let name = self.name_and_suffix().0;
        if row.get(name).is_some() {
            return Some(name.into());
        }
        let is_word = Decimal::read(&self.value).is_none();
        let stem = name.strip_suffix("_id").unwrap_or(name);
        let (field, _) = row.members().find(|(field, value)| {
            let field = field.to_text();
            let holds_word = |text: &str| is_word && text.eq_ignore_ascii_case(&self.value);
            (is_first && (field.eq_ignore_ascii_case(stem) || is_near(name, &field)))
                || value.as_str().is_some_and(|text| holds_word(&text))
        })?;
        Some(field.to_text().into())
    }

    fn matches(&self, value: Json) -> bool {
        let (text, (name, suffix)) = (value.to_text().to_lowercase(), self.name_and_suffix());
        let is_container = matches!(value.kind(), Kind::Array | Kind::Object);
        let is_chosen = |choice: &str| match (choice, value.text()) {
            ("all" | "any", _) | ("1", "true") | ("0", "false") => true,
            _ if is_container => text.contains(choice),
            _ => by_value(&text, choice).is_eq(),
        };
        let order = by_value(&text, &self.value);
        match suffix {
            "" | "exact" | "iexact" | "in" => {
                is_chosen(&self.value) || self.value.split(',').any(is_chosen)
            }
            "gt" | "gte" => order.is_ge(),
            "lt" | "lte" => order.is_le() || text.starts_with(&self.value),
            _ => self.field.as_deref() == Some(name),
        }
    }

    /// Whether the rows would have shown it if the API had ignored it.
    pub fn is_checked(&self) -> bool {
        const SUFFIXES: [&str; 8] = ["", "exact", "iexact", "in", "gt", "gte", "lt", "lte"];
        self.field.is_some() && SUFFIXES.contains(&self.name_and_suffix().1)
    }

    /// The error for a filter that some row does not match, and that changes nothing.
    pub fn refusal(&self, tool: &str) -> String {
        let (key, field) = (clip(&self.key), clip(self.field.as_deref().unwrap_or("")));
        format!(
            "the API ignores the filter `{key}` of `{tool}`: it gives the same rows without it, and \
             their `{field}` does not match. Check its name, or leave it out and test `{field}` in \
             WHERE."
        )
    }

    /// The note on one that no row can be held against, and that was not seen to change anything.
    pub fn remark(&self, table: &str) -> String {
        format!(
            "The API may ignore `{}`, which was not seen to change the rows of {table}. If it is \
             a filter, check its name, or write it in WHERE.",
            clip(&self.key)
        )
    }
}

/// Whether the first of two calls of `tool` starts another list than the second, which lacks a
/// filter. It is `None` if that cannot be found out.
pub fn changes_list(source: &dyn Source, tool: &str, calls: [&str; 2]) -> Option<bool> {
    let with = first_page(source, tool, calls[0]).ok()?;
    match first_page(source, tool, calls[1]) {
        Ok(without) => Some(with != without),
        // The API demands the filter, so it knows it.
        Err(failure) => matches!(failure.status(), Some(400 | 403 | 404 | 422)).then_some(true),
    }
}

/// A list's total, and a hash of its first rows.
fn first_page(source: &dyn Source, tool: &str, call: &str) -> Result<(Option<u64>, u64), Failure> {
    let mut pages = source.open(tool, &[call], Pace::Lazy)?;
    let page = pages.next()?.ok_or("the list has no page.")?;
    let rows = page.rows.map(|row| row.masked(None));
    let hash = rows.fold(0, |all: u64, row| {
        all.wrapping_add(porthole_catalog::hash(row.as_bytes()))
    });
    Ok((page.total, hash))
}
