//! One `SELECT`, and what its tokens say about the rows and fields that it needs.

use super::token::{self, Kind, Token};

/// Ten times the longest query that a model is seen to write, and quick to prepare.
const MAX_BYTES: usize = 30_000;

/// SQLite recurses once for each `SELECT` that reads another, and the stack is small.
pub const MAX_SELECTS: usize = 100;

/// With any of these, a later row can change or displace an earlier row of the answer.
const NEED_EVERY_ROW: [&str; 9] = [
    "GROUP",
    "HAVING",
    "ORDER",
    "OVER",
    "JOIN",
    "UNION",
    "EXCEPT",
    "INTERSECT",
    "WITH",
];

/// One statement that starts as a `SELECT` does. The authorizer makes sure that it is one.
pub struct Query<'a> {
    pub sql: &'a str,
    pub tokens: Vec<Token<'a>>,
    /// For each opening parenthesis, the place of the one that closes it.
    closings: Vec<usize>,
}

impl<'a> Query<'a> {
    /// Refuses what is plainly not one `SELECT`.
    pub fn read(sql: &'a str) -> Result<Self, String> {
        if sql.len() > MAX_BYTES {
            return Err(format!(
                "the SQL is over {MAX_BYTES} bytes. Write a subquery in place of a long list."
            ));
        }
        if sql.contains('\0') {
            return Err("the SQL holds a NUL character. Write char(0) for one.".into());
        }
        let mut tokens = token::split(sql);
        while tokens.pop_if(|token| token.is(";")).is_some() {}
        let query = Query {
            sql,
            closings: closings(&tokens),
            tokens,
        };
        if !query.at(0).is_any(&["SELECT", "WITH", "VALUES"]) {
            return Err(ONLY_SELECT.into());
        }
        if query.count(";") > 0 {
            return Err(
                "only one statement can run. Combine them with UNION ALL or subqueries, \
                 or make two calls."
                    .into(),
            );
        }
        if query.count("SELECT") > MAX_SELECTS {
            return Err(format!(
                "the SQL has over {MAX_SELECTS} SELECTs. Use GROUP BY or VALUES for what repeats."
            ));
        }
        Ok(query)
    }

    /// The token at `index`, or [`Token::EDGE`].
    pub fn at(&self, index: usize) -> Token<'a> {
        self.tokens.get(index).copied().unwrap_or(Token::EDGE)
    }

    /// The token `distance` before the one at `index`, or [`Token::EDGE`].
    pub fn before(&self, index: usize, distance: usize) -> Token<'a> {
        self.at(index.wrapping_sub(distance))
    }

    /// The parenthesis that closes the one at `open`, or the last token.
    pub fn closing(&self, open: usize) -> usize {
        self.closings[open]
    }

    /// How often a keyword or symbol occurs.
    pub fn count(&self, text: &str) -> usize {
        self.tokens.iter().filter(|token| token.is(text)).count()
    }

    /// Whether a later arm of a union starts with `*` or `t.*`.
    pub fn has_star_arm(&self) -> bool {
        (0..self.tokens.len()).any(|index| {
            let first = self.first_column(index + 1);
            let star = first + 2 * usize::from(self.at(first + 1).is("."));
            self.at(index)
                .is_any(&["ALL", "EXCEPT", "INTERSECT", "UNION"])
                && self.at(index + 1).is("SELECT")
                && self.at(star).is("*")
        })
    }

    /// Everything that may be a column's name, as it is spelt.
    pub fn names(&self) -> Vec<String> {
        // Each name is held against every key of every row, so the usual others are left out.
        const RESERVED: [&str; 12] = [
            "AND", "AS", "FROM", "GROUP", "IN", "JOIN", "LIMIT", "NOT", "ON", "ORDER", "SELECT",
            "WHERE",
        ];
        let is_other = |index: usize| {
            self.at(index + 1).is("(")
                || self.at(index).is_any(&RESERVED)
                || (self
                    .before(index, 1)
                    .is_any(&["FROM", "GROUP", "JOIN", "ORDER"])
                    && !self.before(index, 2).is("DISTINCT"))
        };
        (0..self.tokens.len())
            .filter(|index| !is_other(*index))
            .filter_map(|index| Some(self.at(index).name()?.into_owned()))
            .collect()
    }

    /// Whether it uses fields without naming them.
    pub fn takes_every_field(&self) -> bool {
        let is_star = |index: usize| {
            let starts_column = ["SELECT", "DISTINCT", "ALL", ",", "."];
            self.at(index).is("*")
                && self.before(index, 1).is_any(&starts_column)
                && !self.before(index, 3).is("EXISTS")
        };
        self.count("NATURAL") > 0 || (0..self.tokens.len()).any(is_star)
    }

    /// The number after `LIMIT`, if the first rows of `table` that pass are a right answer. An
    /// aggregate is not seen here: it shows by giving a row when the table has none.
    pub fn limit_of_plain_scan(&self, table: &str) -> Option<usize> {
        let names_table = |it: &usize| self.at(*it).names(table) && !self.at(it + 1).is(".");
        let is_plain = self.count("SELECT") == 1
            && NEED_EVERY_ROW.iter().all(|word| self.count(word) == 0)
            && (0..self.tokens.len()).filter(names_table).count() == 1;
        let limit = self.tokens.iter().position(|token| token.is("LIMIT"))?;
        let count = match &self.tokens[limit + 1..] {
            [count] => count,
            [count, word, _] if word.is("OFFSET") => count,
            [_, comma, count] if comma.is(",") => count,
            _ => return None,
        };
        count.text.parse().ok().filter(|_| is_plain)
    }

    /// Finds where a column is named, given its parts joined by dots as SQLite reports them.
    pub fn reference(&self, dotted: &str) -> Reference {
        let starts = (0..self.tokens.len()).filter(|index| !self.before(*index, 1).is("."));
        let found = starts
            .map(|start| self.reference_at(start))
            .find(|reference| reference.parts.join(".") == dotted);
        found.unwrap_or_else(|| Reference {
            parts: vec![dotted.into()],
            looks_like_text: false,
        })
    }

    fn reference_at(&self, start: usize) -> Reference {
        let mut parts = Vec::new();
        let mut index = start;
        while let Some(name) = self.at(index).name() {
            parts.push(name.into_owned());
            if !self.at(index + 1).is(".") {
                break;
            }
            index += 2;
        }
        let before = self.before(start, 1);
        let is_compared = before.is_any(&COMPARISONS)
            || before.is_any(&["LIKE", "GLOB", "->", "->>"])
            || (before.is("(") && self.before(start, 2).is_any(&["IN", "strftime"]));
        Reference {
            looks_like_text: is_compared && parts.len() == 1 && self.at(start).kind == Kind::Quoted,
            parts,
        }
    }
}

fn closings(tokens: &[Token]) -> Vec<usize> {
    let mut closings = vec![tokens.len().saturating_sub(1); tokens.len()];
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.is("(") {
            open.push(index);
        } else if let Some(start) = open.pop_if(|_| token.is(")")) {
            closings[start] = index;
        }
    }
    closings
}

/// The error for any other statement.
pub const ONLY_SELECT: &str = "only a SELECT can run, with a tool's name as its table. \
                               To see a table's fields: SELECT * FROM TOOL LIMIT 1";

/// SQL's operators that compare two values.
pub const COMPARISONS: [&str; 8] = ["=", "==", "!=", "<>", "<", "<=", ">", ">="];

/// A column as a query names it.
pub struct Reference {
    /// Its name, after any table's name.
    pub parts: Vec<String>,
    /// Whether it is in double quotes where a string would be expected.
    pub looks_like_text: bool,
}

impl Reference {
    /// The name without any table's name.
    pub fn column(&self) -> &str {
        self.parts.last().map_or("", String::as_str)
    }
}
