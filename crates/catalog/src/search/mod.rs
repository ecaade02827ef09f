//! Finds tools by a question in plain words.
//!
//! `build` does all that does not depend on the question: it weighs each word by its field and its
//! rarity, and adds synonyms. `rank` only looks words up in the index, in place, and adds.

#[cfg(feature = "compile")]
mod build;
mod index;
mod question;
mod rank;
#[cfg(feature = "compile")]
mod synonyms;
mod words;

#[cfg(feature = "compile")]
pub use build::build;
pub use rank::rank;

/// What is known of one tool.
pub struct Document<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub path: &'a str,
    pub tags: Vec<&'a str>,
    pub args: Vec<&'a str>,
}
