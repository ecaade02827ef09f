//! How a list continues. Nothing else in the gateway knows.
//!
//! [`Pages`] reads one page of a [`List`], and follows a page to the next:
//!
//! | Question | Files |
//! |---|---|
//! | What is asked for, and of whom? | `list`, `position`, `source` |
//! | Where are a reply's rows? | `page`, `rows`, `holder`, `signs`, `strays`, `rowless`, `doubt` |
//! | What does it say of the others? | `claims`, `body`, `headers`, `vendors` |
//! | Do rows remain? | `evidence`, `totals` |
//! | Which queries might ask for them? | `steps`, `tokens`, `hunches`, `counting` |
//! | Does one lead to new rows? | `follow`, `overlap`, `ties`, `stuck` |
//!
//! A list ends in one of three ways: on evidence that its last row was read, with a position to go
//! on from, or [`Stuck`], with the reason and what to try. Two readers build on that. Both hand rows
//! out only as `Guarded` values.
//!
//! | Reader | Gives | Files |
//! |---|---|---|
//! | [`Walk`] | One result's worth, and a [`Cursor`] for the rest | `walk`, `cursor`, `anchor` |
//! | [`Scan`] | Every row, or a failure | `scan`, `largest`, `tally`, `metered`, `allowance` |

mod allowance;
mod anchor;
mod body;
mod claims;
mod counting;
mod cursor;
mod doubt;
mod evidence;
mod follow;
mod headers;
mod holder;
mod hunches;
mod largest;
mod list;
mod metered;
mod overlap;
mod page;
mod pages;
mod position;
mod rowless;
mod rows;
mod scan;
mod signs;
mod source;
mod steps;
mod strays;
mod stuck;
mod tally;
mod ties;
mod tokens;
mod totals;
mod vendors;
mod walk;

pub use self::allowance::Allowance;
pub use self::anchor::{Anchor, Mark};
pub use self::cursor::Cursor;
pub use self::doubt::ROWS_ARGUMENT;
pub use self::list::List;
pub use self::page::{Envelope, Page};
pub use self::pages::Pages;
pub use self::scan::{Pace, Scan};
pub use self::source::{Direct, Fixed};
pub use self::stuck::Stuck;
pub use self::walk::{Rest, Walk};
