//! Keeps secrets out of results.
//!
//! A [`Mask`] holds the rules for one call. Whatever an API sent leaves `paging` only as a
//! [`Guarded`] value or a [`Draft`], and both can be read only through the mask. A secret is known
//! in one of three ways:
//!
//! - **By name.** `names` gives each key a role, and `zone` carries what the keys above it mean.
//!   Where a name leaves doubt, the `look` of the value decides.
//! - **By place.** `records` reads the members beside a value, and `columns` the header above it,
//!   in JSON (`grids`) or in text (`csv`). `surroundings` takes all this along with rows that are
//!   seen one at a time.
//! - **By content.** `content` finds secrets inside any string or text, and `encoded` inside base64.
//!
//! `writer` applies them to JSON in one pass, with `strings` for the few that need care, and `text`
//! to any other body. `markup` withholds XML and YAML that it cannot mask, by the `fields` near a
//! name. `filters` refuses a query whose rows would spell a hidden value out.

mod columns;
mod content;
mod csv;
mod draft;
mod encoded;
mod fields;
mod filters;
mod grids;
mod guarded;
mod key_cache;
mod look;
mod markup;
mod mask;
mod names;
mod pieces;
mod records;
mod strings;
mod surroundings;
mod text;
mod writer;
mod zone;

pub use self::csv::rows as csv_rows;
pub use self::draft::Draft;
pub use self::filters::check_query;
pub use self::guarded::{Guarded, RowReader, RowWriter};
pub use self::mask::{Mask, REDACTED};
pub use self::surroundings::Surroundings;
pub use self::text::{TextPart, masked_error, masked_text};
