//! The changes to a query's tokens, from which the SQL that runs is put together.

use super::operand::Operand;
use super::query::Query;

/// The first and last token of an expression.
pub type Span = (usize, usize);

/// The changes to one query.
pub struct Edits {
    /// Each token, or what stands in its place.
    pub texts: Vec<String>,
    wraps: Vec<Wrap>,
    /// For each token, whether the operand that starts there has been mended.
    is_mended: Vec<bool>,
}

struct Wrap {
    span: Span,
    before: String,
    after: String,
}

impl Edits {
    /// No changes yet.
    pub fn of(query: &Query) -> Self {
        Edits {
            texts: query.tokens.iter().map(|it| it.text.into()).collect(),
            wraps: Vec::new(),
            is_mended: vec![false; query.tokens.len()],
        }
    }

    /// Puts text around an expression, and around all that it has got so far.
    pub fn wrap(&mut self, span: Span, before: &str, after: &str) {
        let (before, after) = (before.into(), after.into());
        self.wraps.push(Wrap {
            span,
            before,
            after,
        });
    }

    /// Makes an expression the first argument of a function. `more` has the others, after a comma.
    pub fn call(&mut self, span: Span, function: &str, more: &str) {
        self.wrap(span, &[" ", function, "("].concat(), &[more, ") "].concat());
    }

    /// Wraps an operand, unless it has been mended: the first reason to change its value wins.
    pub fn mend(&mut self, operand: Operand, before: &str, after: &str) {
        if !std::mem::replace(&mut self.is_mended[operand.start], true) {
            self.wrap(operand.span(), before, after);
        }
    }

    /// Mends an operand with a function of one argument.
    pub fn mend_with(&mut self, operand: Operand, function: &str) {
        self.mend(operand, &[" ", function, "("].concat(), ") ");
    }

    /// The same, and makes text of the result, in the order of `collation`.
    pub fn mend_as_text(&mut self, operand: Operand, function: &str, collation: &str) {
        let after = [") AS TEXT)", &collate(collation)].concat();
        self.mend(operand, &[" CAST(", function, "("].concat(), &after);
    }

    /// The query with all the changes.
    pub fn into_sql(mut self, query: &Query) -> String {
        // The inner of two spans is wrapped first.
        tiny_sort::stable::sort_by_key(&mut self.wraps, |it| it.span.1 - it.span.0);
        for wrap in &self.wraps {
            self.texts[wrap.span.0].insert_str(0, &wrap.before);
            self.texts[wrap.span.1].push_str(&wrap.after);
        }
        let spaces = query.tokens.iter().map(|token| token.space);
        let pieces = spaces.zip(&self.texts);
        pieces.flat_map(|(space, text)| [space, text]).collect()
    }
}

/// The SQL that gives a collation to what is before it.
pub fn collate(collation: &str) -> String {
    [" COLLATE ", collation, " "].concat()
}
