//! The habits of APIs, each written down once.
//!
//! The importer judges a description by them and the gateway judges a reply by them, so the two
//! cannot disagree about what a name means.
#![deny(missing_docs)]

pub mod credentials;
pub mod expiry;
pub mod ids;
pub mod matching;
pub mod openings;
pub mod overrides;
pub mod paging;
pub mod switches;
pub mod word_set;
pub mod words;
