//! The rows of one table, with only the fields that the queries use. They wait here as JSON text,
//! because a column's type is not known before its last value.

use std::collections::BTreeSet;

use super::definition::Call;
use super::fields::{Column, Columns, Fields, MAX_COLUMNS, Wanted};
use super::filters::Filter;
use super::insert::Inserter;
use super::problem::out_of_memory;
use super::{Page, memory};
use crate::excerpt::clip;
use crate::json::{self, Json, Kind};
use crate::redact::RowReader;

/// The column of a row that is not an object, as in a list of names.
const ONLY_COLUMN: &str = "value";

/// The column of a row's key, where the rows are the records of an object.
const KEY_COLUMN: &str = "_key";

/// Values are kept in blocks of about this size, so that memory grows and shrinks in small steps.
const BLOCK_BYTES: usize = 64 << 10;

/// What APIs call the list that names the cells of rows which are arrays.
const HEADERS: [&str; 7] = [
    "columns",
    "column_names",
    "columnNames",
    "columnHeaders",
    "cols",
    "fields",
    "headers",
];

/// It follows each value in a block, and each row. Compact JSON never has it.
const END: char = '\n';

/// The character for the first column. Those for the others follow it.
const FIRST_COLUMN: u32 = END as u32 + 1;

/// One table's rows so far.
pub struct Rows<'a> {
    pub fields: Fields,
    pub count: usize,
    /// The paths to read of each row, or `None` for all.
    selection: Option<BTreeSet<String>>,
    store: Store<'a>,
}

struct Store<'a> {
    columns: Columns<'a>,
    full: Vec<Block>,
    last: Block,
}

/// The values of some whole rows. Each comes after one character that stands for its column.
#[derive(Default)]
struct Block(String);

impl<'a> Rows<'a> {
    /// No rows yet. `arguments` are the columns of the table's `each`.
    pub fn new(wanted: &'a Wanted, arguments: Vec<String>) -> Self {
        let columns = Columns {
            wanted,
            arguments,
            list: Vec::new(),
        };
        Rows {
            fields: Fields::default(),
            count: 0,
            selection: None,
            store: Store {
                columns,
                full: Vec::new(),
                last: Block::default(),
            },
        }
    }

    /// The columns that have been seen.
    pub fn columns(&self) -> &[Column] {
        &self.store.columns.list
    }

    /// The columns of the table's `each`.
    pub fn arguments(&self) -> &[String] {
        &self.store.columns.arguments
    }

    /// From here on, the mask passes over the fields that no query names. Until now all were
    /// looked at, so that an error could list them and a name could be matched in any letter case.
    pub fn skip_unused_fields(&mut self, filters: &[Filter]) {
        let wanted = self.store.columns.wanted;
        if wanted.every_field || self.count == 0 {
            return;
        }
        let used = self.fields.list.iter().filter(|field| field.is_used());
        let names = used
            .map(|field| field.name.as_str())
            .chain(wanted.spellings());
        let names = names.chain(self.arguments().iter().map(String::as_str));
        let names = names.chain(filters.iter().filter_map(|it| it.field.as_deref()));
        let mut selection = BTreeSet::new();
        selection.extend(names.map(String::from));
        self.selection = Some(selection);
        self.fields.is_partly_seen = true;
    }

    /// Adds the rows of a page that `call` gave, and shows each to `filters`.
    pub fn add(&mut self, page: Page, call: &Call, filters: &mut [Filter]) -> Result<(), String> {
        let selection = self.selection.clone();
        let paths = selection
            .as_ref()
            .map(|names| Vec::from_iter(names.iter().map(String::as_str)));
        let header = page.beside_rows.as_deref().and_then(header);
        let mut reader = RowReader::new(page.reply);
        for row in page.rows {
            if let Some(key) = row.masked_key() {
                self.add_plain(KEY_COLUMN, &key)?;
            }
            // A path would also select inside the objects of a row that is an array.
            let is_searched = filters.iter().any(|it| it.searches(self.count));
            let paths = paths.as_deref().filter(|_| row.is_object() && !is_searched);
            let row = reader.masked(row, paths);
            let named = header.as_ref().and_then(|keys| to_object(row, keys));
            let row = named
                .as_deref()
                .and_then(|it| Json::parse(it).ok())
                .unwrap_or(row);
            for filter in filters.iter_mut() {
                filter.check_row(row, self.count);
            }
            self.add_row(row, call)?;
        }
        Ok(())
    }

    fn add_row(&mut self, row: Json, call: &Call) -> Result<(), String> {
        for (position, value) in call.values.iter().enumerate() {
            let name = self.store.columns.arguments[position].clone();
            let column = self.store.columns.place(&name, false)?;
            column.inspect(|column| self.store.push(*column, value));
        }
        if row.kind() == Kind::Object {
            self.store.add_object(row, &mut self.fields, call)?;
        } else {
            self.add_plain(ONLY_COLUMN, row.text())?;
        }
        self.fields.objects += 1;
        self.count += 1;
        self.store.end_row()
    }

    /// Gives the row a value that is no member of it.
    fn add_plain(&mut self, name: &str, json: &str) -> Result<(), String> {
        let position = self.fields.find(name, 0, &mut self.store.columns)?;
        if let Some(column) = position.and_then(|it| self.fields.list[it].column) {
            self.store.push(column, json);
        }
        self.fields.members += 1;
        Ok(())
    }

    /// Whether `text` is in the JSON of any value, at a place where what follows passes `test`.
    pub fn mention(&self, text: &str, test: fn(&str) -> bool) -> bool {
        let mut blocks = self.store.full.iter().chain([&self.store.last]);
        blocks.any(|Block(values)| {
            let mut places = values.match_indices(text);
            places.any(|(place, _)| test(&values[place + text.len()..]))
        })
    }

    /// Gives every row to SQLite.
    pub fn insert(&self, inserter: &mut Inserter) -> rusqlite::Result<()> {
        let mut blocks = self.store.full.iter().chain([&self.store.last]);
        blocks.try_for_each(|block| block.insert(inserter))
    }

    /// Like [`Self::insert`], but frees the rows as SQLite takes them.
    pub fn move_into(&mut self, inserter: &mut Inserter) -> rusqlite::Result<()> {
        for block in self.store.full.drain(..) {
            memory::give_back(block.0.len());
            block.insert(inserter)?;
        }
        std::mem::take(&mut self.store.last).insert(inserter)
    }
}

/// The names that an object gives to the cells of its rows, as keys of JSON. A name that comes
/// again gets its column's number.
fn header(object: &str) -> Option<Vec<String>> {
    let object = Json::parse(object).ok()?;
    let list = HEADERS.iter().find_map(|key| object.get(key))?;
    let mut keys = Vec::new();
    for column in list.items().take(MAX_COLUMNS) {
        let name = column.get("name").unwrap_or(column).as_str()?;
        let key = json::quote(&name);
        keys.push(match keys.contains(&key) {
            true => json::quote(&format!("{name}:{}", keys.len() + 1)),
            false => key,
        });
    }
    Some(keys)
}

/// A row as an object, if it is an array with one cell for each key.
fn to_object(row: Json, keys: &[String]) -> Option<String> {
    let (mut cells, mut object) = (row.items(), String::new());
    for key in keys {
        object.extend([",", key, ":", cells.next()?.text()]);
    }
    let members = object.get(1..).filter(|_| cells.next().is_none())?;
    Some(["{", members, "}"].concat())
}

impl Store<'_> {
    fn add_object(&mut self, object: Json, fields: &mut Fields, call: &Call) -> Result<(), String> {
        let mut guess = 0;
        for (name, value) in object.members() {
            let name = name.to_text();
            fields.members += 1;
            let Some(position) = fields.find(&name, guess, &mut self.columns)? else {
                continue;
            };
            guess = position + 1;
            let field = &mut fields.list[position];
            if let Some(argument) = field.argument {
                check_same(&name, value.text(), &call.values[argument])?;
            } else if let Some(column) = field.column {
                self.push(column, value.text());
            }
            if let Some(inner) = &mut field.inner {
                match value.kind() {
                    Kind::Object => {
                        inner.objects += 1;
                        self.add_object(value, inner, call)?;
                    }
                    Kind::Null => {}
                    _ => inner.others += 1,
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, column: usize, json: &str) {
        self.columns.list[column].census.count(json);
        let text = &mut self.last.0;
        text.push(char::from_u32(FIRST_COLUMN + column as u32).unwrap_or_default());
        text.push_str(json);
        text.push(END);
    }

    fn end_row(&mut self) -> Result<(), String> {
        let text = &mut self.last.0;
        text.push(END);
        if text.len() >= BLOCK_BYTES {
            if !memory::take(text.len()) {
                return Err(out_of_memory());
            }
            // The copy has no room to spare, and the next rows find theirs ready.
            self.full.push(Block(text.clone()));
            text.clear();
        }
        Ok(())
    }
}

/// A field may have the name of an argument only where it repeats it, as a record's `id` does.
fn check_same(name: &str, field: &str, argument: &str) -> Result<(), String> {
    let as_text = |json| Json::parse(json).ok().map(Json::to_text);
    if as_text(field) == as_text(argument) {
        return Ok(());
    }
    Err(format!(
        "the column `{}` of `each` clashes with a field of the rows, which holds another value. \
         Use another of the tool's arguments, or read the whole table and JOIN it.",
        clip(name)
    ))
}

impl Block {
    fn insert(&self, inserter: &mut Inserter) -> rusqlite::Result<()> {
        let mut start = 0;
        for end in memchr::memchr_iter(END as u8, self.0.as_bytes()) {
            let mut cell = self.0[start..end].chars();
            match cell.next() {
                Some(column) => {
                    inserter.value((u32::from(column) - FIRST_COLUMN) as usize, cell.as_str())?
                }
                None => inserter.end_row()?,
            }
            start = end + 1;
        }
        Ok(())
    }
}
