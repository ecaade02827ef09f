//! Tables in text: where their rows and cells are, and which row is the header.
//!
//! A library's reader and writer would not leave the rest of the text as it was written.

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};

use porthole_conventions::credentials::Suspicion;
use porthole_conventions::in_set;
use porthole_conventions::words::{Word, words};

use super::columns::{Columns, is_data, is_usual_name};
use super::content::{Search, Spelling, has_anchor, is_in_name};
use super::look::{Look, is_ticket_key};
use super::names::Role;
use super::zone::{Place, Zone};

/// Exports put titles above the header. Below this many rows, only a change of shape starts a table.
const PREAMBLE_ROWS: usize = 10;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// Commands line their columns up with spaces. As a delimiter, this stands for two or more.
const SPACES: u8 = b' ';

/// Parts of what a header calls the column of values, where another column may name a credential.
const OF_VALUES: [&str; 5] = ["alue", "ata", "old", "Old", "efore"];

/// Is given each secret in order, and may ask for no more.
pub type Hide<'h> = dyn FnMut(Range<usize>) -> ControlFlow<()> + 'h;

/// Reads the tables of one text.
pub struct Tables<'t> {
    text: &'t str,
    search: Search<'t>,
    zone: Zone,
    /// Whether the text is all CSV, and not free text that may have a table in it.
    is_csv: bool,
    /// Whether a table starts the free text, which is then likely to be all one, gaps and all.
    starts_as_table: bool,
    /// What a hidden cell must look like to prove that the header in force is neither code nor prose.
    pub least_look: Look,
    delimiter: u8,
    /// The header in force, if it hides anything.
    columns: Option<Columns>,
    /// How many cells the last row had, or 0 after an empty line.
    last_width: usize,
    /// How many cells of the fullest row so far were not empty.
    fullest: usize,
    rows_read: usize,
    /// Where the next row starts.
    pub at: usize,
}

impl<'t> Tables<'t> {
    pub fn new(text: &'t str, search: Search<'t>, zone: Zone, is_csv: bool) -> Self {
        Tables {
            text,
            search,
            zone,
            is_csv,
            starts_as_table: false,
            least_look: Look::Random,
            delimiter: b',',
            columns: None,
            last_width: 0,
            fullest: 0,
            rows_read: 0,
            at: 0,
        }
    }

    /// Passes one row, and gives its hidden cells to `hide`.
    pub fn row(&mut self, hide: &mut Hide) -> ControlFlow<()> {
        let start = self.at;
        self.rows_read += 1;
        if self.is_csv || self.columns.is_some() {
            let row = Row::read(self.text, start, self.delimiter);
            let is_empty = row.width == 1 && row.text(self.text).trim().is_empty();
            // In free text, a table ends with its delimiters.
            let is_outside = is_empty || (row.width == 1 && self.last_width > 1);
            if self.is_csv || !is_outside {
                self.at = row.next;
                let is_header = !is_empty && self.may_be_header(&row) && self.take_header(start);
                if is_header {
                    return self.cells(Row::read(self.text, start, self.delimiter), None, hide);
                }
                self.last_width = if is_empty { 0 } else { row.width };
                return self.cells(row, self.columns.as_ref(), hide);
            }
            self.columns.take_if(|_| !self.starts_as_table);
        }
        let rest = &self.text.as_bytes()[start..];
        self.at = start + memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        let line = self.text[start..self.at].trim();
        if !(self.may_head_table(line) && self.take_header(start)) {
            self.last_width = usize::from(!line.is_empty());
        }
        ControlFlow::Continue(())
    }

    /// A table has one header, so a row is tried only at the top or where the shape changes.
    fn may_be_header(&self, row: &Row) -> bool {
        let is_at_top = self.columns.is_none() && self.rows_read <= PREAMBLE_ROWS;
        let is_gapped = self
            .columns
            .as_ref()
            .is_some_and(|it| self.fullest < it.width());
        row.width != self.last_width
            || is_at_top
            || (is_gapped && self.rows_read <= PREAMBLE_ROWS)
            || (self.columns.is_none()
                && row.width == 1
                && self.may_head_table(row.text(self.text)))
    }

    /// Rules out most lines of a log at a glance.
    fn may_head_table(&self, line: &str) -> bool {
        let has_sign = memchr::memchr2(b':', b'=', line.as_bytes()).is_some();
        if has_sign && self.rows_read > 1 {
            return false;
        }
        let has_delimiter =
            memchr::memchr3(b',', b';', b'|', line.as_bytes()).is_some() || line.contains('\t');
        (has_delimiter || !line.contains(' ') || line.contains("  "))
            && (self.search.names.may_be_in(line) || OF_VALUES.iter().any(|it| line.contains(it)))
    }

    /// Makes the row that starts here the header, if it is one under which something is hidden.
    fn take_header(&mut self, start: usize) -> bool {
        let line = &self.text[start..self.at];
        let delimiters = DELIMITERS.iter().filter(|it| line.as_bytes().contains(it));
        let mut rows = Vec::from_iter(delimiters.map(|it| Row::read(self.text, start, *it)));
        if rows.is_empty() && !self.is_csv && line.trim().contains("  ") {
            rows.push(Row::read(self.text, start, SPACES));
        } else if rows.is_empty() {
            rows.push(Row::read(self.text, start, self.delimiter));
        }
        // The right delimiter cuts no quoted cell, fits the row below, and finds the most columns.
        let mut ranked = Vec::from_iter(rows.into_iter().map(|row| {
            let below = Row::read(self.text, row.next, row.delimiter);
            let fits_below = row.width > 1 && below.width == row.width;
            (
                Reverse((row.has_whole_quotes(self.text), fits_below, row.width)),
                row,
            )
        }));
        tiny_sort::stable::sort_by_key(&mut ranked, |(rank, _)| *rank);
        let rows = Vec::from_iter(ranked.into_iter().map(|(_, row)| row));
        let header = rows.iter().find_map(|row| Some((row, self.header(row)?)));
        let row = header.as_ref().map_or(&rows[0], |(row, _)| row);
        let filled = row.names(self.text).filter(|name| !name.is_empty()).count();
        if header.is_some() || (self.columns.is_none() && filled > self.fullest) {
            self.delimiter = row.delimiter;
        }
        self.fullest = self.fullest.max(filled);
        let Some((row, columns)) = header else {
            return false;
        };
        self.starts_as_table |= self.opens_text(row);
        self.least_look = self.least_look_below(row);
        (self.at, self.last_width, self.columns) = (row.next, row.width, Some(columns));
        true
    }

    fn header(&self, row: &Row) -> Option<Columns> {
        let names = || row.names(self.text);
        let has_usual_name = names().any(is_usual_name);
        if !has_usual_name && names().any(is_ticket_key) {
            return None;
        }
        let is_first = if self.is_csv {
            let filled = names().filter(|name| !name.is_empty()).count();
            self.columns.is_none() && (self.last_width == 0 || filled > self.fullest)
        } else {
            self.last_width == 0
        };
        if !is_first && (names().any(is_data) || self.is_pair(row)) {
            return None;
        }
        if row.delimiter == SPACES && row.width > 1 && !(self.is_plain(row) && has_usual_name) {
            return None;
        }
        // A statement of a program ends with a semicolon.
        if !self.is_csv && row.delimiter == b';' && row.width == 2 && names().any(str::is_empty) {
            return None;
        }
        let is_wider_than_below =
            || Row::read(self.text, row.next, row.delimiter).width < row.width;
        if !self.is_csv && !self.opens_text(row) && is_wider_than_below() {
            return None;
        }
        if is_first
            && self.is_csv
            && (row.width > 1 || !row.text(self.text).trim().contains([' ', ':']))
        {
            return Columns::of(names(), self.search.names, self.zone)
                .filter(|_| !self.is_pair(row));
        }
        if row.width == 1 && names().any(|name| name.contains(' ')) && !(is_first && self.is_csv) {
            return None;
        }
        let columns = Columns::of_likely(names(), has_usual_name, self.search.names, self.zone)?;
        // In free text, a table may well start below a line of prose.
        let starts_table = !self.is_csv && row.width > 1;
        if is_first || has_usual_name || starts_table || self.follows_title(row) {
            Some(columns)
        } else {
            self.columns.is_none().then(|| columns.doubted())
        }
    }

    /// Whether a row is the text's first, and has several cells that are names and no prose.
    fn opens_text(&self, row: &Row) -> bool {
        let is_name = |cell: &str| !cell.is_empty() && !cell.contains([' ', ':', '=', '(']);
        let names = || row.names(self.text);
        row.start == 0 && row.width > 1 && (names().any(is_usual_name) || names().all(is_name))
    }

    #[rustfmt::skip]
    fn least_look_below(&self, header: &Row) -> Look {
        let first_word = header.text(self.text).split(' ').next().unwrap_or_default();
        if self.is_plain(header) {
            Look::Ordinary
        } else if in_set!(first_word, "export from global import return") {
            Look::Random
        } else {
            Look::Mixed
        }
    }

    /// Whether a row has only short names, among them a usual one or one that the catalog hides.
    fn is_plain(&self, row: &Row) -> bool {
        let is_name = |cell: &str| {
            cell.split(' ').count() <= 2 && cell.bytes().all(|it| it == b' ' || is_in_name(it))
        };
        let is_telling =
            |cell: &str| is_usual_name(cell) || self.search.names.role(cell) == Role::Sealed;
        let names = || row.names(self.text);
        names().filter(|name| !name.is_empty()).count() > 1
            && names().all(is_name)
            && names().any(is_telling)
    }

    /// Whether all above a row is the title of an export, as in `Report,Users`.
    #[rustfmt::skip]
    fn follows_title(&self, row: &Row) -> bool {
        let is_of_titles = |word: Word| in_set!(word.text(), "export exported generated report");
        self.columns.is_none() && self.rows_read == 2 && words(&self.text[..row.start]).next().is_some_and(is_of_titles)
    }

    /// Whether a row is a credential's name and its value, as in `password,hunter2`.
    fn is_pair(&self, row: &Row) -> bool {
        let mut cells = row.names(self.text);
        row.width == 2
            && cells
                .next()
                .zip(cells.next())
                .is_some_and(|(name, value)| self.search.names.is_pair(name, value))
    }

    fn cells(&self, row: Row, columns: Option<&Columns>, hide: &mut Hide) -> ControlFlow<()> {
        if columns.is_none()
            && row.width != 2
            && !has_anchor(self.text.as_bytes(), row.start..row.next)
        {
            return ControlFlow::Continue(());
        }
        let named = columns.and_then(|it| it.named_by(row.names(self.text), self.search.names));
        // A row with too many cells has a stray delimiter, which moves hidden cells to the right.
        let extra = columns.map_or(0, |it| row.width.saturating_sub(it.width()));
        let is_pair = self.is_pair(&row);
        let mut moved: Option<usize> = None;
        for (index, cell) in row.cells(self.text).enumerate() {
            let mut place = columns.map_or(Zone::Open.into(), |it| it.at(index, named));
            if place.suspicion() == Suspicion::Certain {
                moved = Some(index + extra);
            } else if moved.is_some_and(|last| index <= last) || (is_pair && index == 1) {
                place.role = Role::Credential;
            }
            if place.suspicion() > Suspicion::None && is_hidden(&self.text[cell.clone()], place) {
                let written = &self.text[cell.clone()];
                let start = cell.end - written.trim_start().len();
                hide(start..start + written.trim().len())?;
            } else if self.is_csv
                && place.role != Role::Allowed
                && has_anchor(self.text.as_bytes(), cell.clone())
            {
                self.inside(cell, hide)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Hides the secrets in the text of one cell.
    fn inside(&self, cell: Range<usize>, hide: &mut Hide) -> ControlFlow<()> {
        let written = &self.text[cell.clone()];
        let (text, start) = match written.trim_start().strip_prefix('"') {
            Some(rest) => (
                rest.strip_suffix('"').unwrap_or(rest),
                cell.end - rest.len(),
            ),
            None => (written, cell.start),
        };
        let mut secrets = self.search.secrets(text, Spelling::Csv);
        secrets.try_for_each(|secret| hide(start + secret.start..start + secret.end))
    }
}

fn is_hidden(cell: &str, place: Place) -> bool {
    let text = unquoted(cell);
    // Markdown draws a line under its header.
    let is_rule = text.len() >= 3 && text.bytes().all(|byte| b"-:".contains(&byte));
    !cell.trim().is_empty() && !is_rule && place.hides(text)
}

/// The length of the line with which a text starts, if it is a rule such as `----+----`. The
/// clients of databases draw one below a header, and it counts as a part of that row.
fn rule_len(text: &[u8]) -> usize {
    let drawn = text.iter().take_while(|it| b"-+\r".contains(it)).count();
    let is_rule =
        text.get(drawn) == Some(&b'\n') && text[..drawn].windows(3).any(|it| it == b"-+-");
    if is_rule { drawn + 1 } else { 0 }
}

fn unquoted(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

/// One row, as one delimiter divides it. A line break inside quotes does not end it.
struct Row {
    start: usize,
    /// Where the row after it starts.
    next: usize,
    width: usize,
    delimiter: u8,
}

impl Row {
    fn read(text: &str, start: usize, delimiter: u8) -> Row {
        let mut row = Row {
            start,
            next: start,
            width: 0,
            delimiter,
        };
        let rest = &text.as_bytes()[start..];
        let stop = memchr::memchr3(b'"', b'\r', b'\n', rest).unwrap_or(rest.len());
        let (width, end) = if rest.get(stop) == Some(&b'"') || delimiter == SPACES {
            row.cells(text)
                .fold((0, start), |(width, _), cell| (width + 1, cell.end))
        } else {
            (
                1 + memchr::memchr_iter(delimiter, &rest[..stop]).count(),
                start + stop,
            )
        };
        let break_len = if text[end..].starts_with("\r\n") {
            2
        } else {
            1
        };
        (row.width, row.next) = (width, text.len().min(end + break_len));
        row.next += rule_len(&text.as_bytes()[row.next..]);
        row
    }

    fn text<'t>(&self, text: &'t str) -> &'t str {
        &text[self.start..self.next]
    }

    fn cells<'t>(&self, text: &'t str) -> impl Iterator<Item = Range<usize>> + use<'t> {
        let (bytes, delimiter, mut next) = (text.as_bytes(), self.delimiter, Some(self.start));
        std::iter::from_fn(move || {
            let start = next?;
            let mut at = start
                + bytes[start..]
                    .iter()
                    .take_while(|byte| **byte == b' ')
                    .count();
            // A quote inside a quoted cell is doubled, which reads as one quoted run after another.
            while bytes.get(at) == Some(&b'"') {
                at = memchr::memchr(b'"', &bytes[at + 1..])
                    .map_or(bytes.len(), |length| at + length + 2);
            }
            let mut stops =
                memchr::memchr3_iter(delimiter, b'\r', b'\n', &bytes[at..]).map(|it| at + it);
            let is_lone_space =
                |stop: usize| bytes[stop] == b' ' && bytes.get(stop + 1) != Some(&b' ');
            let end = stops.find(|it| !is_lone_space(*it)).unwrap_or(bytes.len());
            next = (bytes.get(end) == Some(&delimiter)).then_some(end + 1);
            Some(start..end)
        })
    }

    /// Whether each cell that has a quote is enclosed in quotes.
    fn has_whole_quotes(&self, text: &str) -> bool {
        let mut cells = self.cells(text).map(|cell| text[cell].trim());
        cells.all(|cell| !cell.contains('"') || (cell.starts_with('"') && cell.ends_with('"')))
    }

    /// The cells without their quotes and spaces.
    fn names<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> + use<'t> {
        self.cells(text).map(|cell| unquoted(&text[cell]))
    }
}

/// Each row of some CSV, with its line break.
pub fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let row = (at < text.len()).then(|| Row::read(text, at, delimiter))?;
        at = row.next;
        Some(row.text(text))
    })
}
