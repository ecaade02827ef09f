//! The simple expressions of a query, and what each is compared with, as far as tokens show it.

use super::edits::Span;
use super::query::{COMPARISONS, Query};
use super::token::Kind;

/// An expression, by the places of its first and last token.
#[derive(Clone, Copy)]
pub struct Operand {
    pub start: usize,
    pub end: usize,
    pub form: Form,
}

/// What an operand is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Its last token is the name, after any table's.
    Name,
    Number,
    Text,
    /// Its first token is the function's name. Any `FILTER` and `OVER` are part of it.
    Call,
    Case,
    /// One value or a subquery, in parentheses.
    Group,
    /// It ends in `->>` and a path.
    JsonPart,
    /// Several operands, which give a number. Only [`Query::expression`] finds this and the next.
    Arithmetic,
    Other,
}

/// The keywords that may stand before a parenthesis or a sign, and are no operands.
pub const KEYWORDS: [&str; 24] = [
    "ALL", "AND", "AS", "BETWEEN", "BY", "CASE", "DISTINCT", "ELSE", "EXISTS", "FILTER", "FROM",
    "HAVING", "IN", "IS", "JOIN", "NOT", "ON", "OR", "OVER", "SELECT", "THEN", "VALUES", "WHEN",
    "WHERE",
];

/// The words that a parenthesis after them belongs to.
pub const OWNERS: [&str; 4] = ["EXISTS", "FILTER", "IN", "OVER"];

/// The operators that bind more tightly than a comparison.
pub const ARITHMETIC: [&str; 5] = ["+", "-", "*", "/", "%"];

/// The comparisons that ask which side is greater.
pub const ORDERINGS: [&str; 5] = ["<", "<=", ">", ">=", "BETWEEN"];

/// The functions whose result is one of their arguments.
const CHOOSERS: [&str; 12] = [
    "coalesce",
    "first_value",
    "if",
    "ifnull",
    "iif",
    "lag",
    "last_value",
    "lead",
    "max",
    "min",
    "nth_value",
    "nullif",
];

/// What ends a list of columns, arguments or terms. The last is the end of the query.
const LIST_ENDS: [&str; 8] = [
    ")",
    "EXCEPT",
    "INTERSECT",
    "LIMIT",
    "ORDER",
    "UNION",
    "WHERE",
    "",
];

impl Operand {
    /// Its first and last token.
    pub fn span(self) -> Span {
        (self.start, self.end)
    }

    /// Whether it is one operand, and not several.
    pub fn is_simple(self) -> bool {
        !matches!(self.form, Form::Arithmetic | Form::Other)
    }
}

impl Query<'_> {
    /// Every operand. One that is inside another comes before it.
    pub fn operands(&self) -> Vec<Operand> {
        let starts = (0..self.tokens.len()).rev();
        starts.filter_map(|it| self.operand_at(it)).collect()
    }

    /// The operand whose first token is at `start`.
    pub fn operand_at(&self, start: usize) -> Option<Operand> {
        let (token, before) = (self.at(start), self.before(start, 1));
        let (mut end, mut form) = match token.kind {
            _ if before.is_any(&[".", "->", "->>", "AS", "COLLATE", "OVER"]) => return None,
            Kind::Number => (start, Form::Number),
            Kind::Text => (start, Form::Text),
            _ if token.is("-") && self.at(start + 1).kind == Kind::Number => {
                (start + 1, Form::Number)
            }
            _ if self.starts_group(start) => (self.closing(start), Form::Group),
            Kind::Symbol => return None,
            _ if token.is("CASE") => (*self.words_of_case(start).last()?, Form::Case),
            _ if token.is_any(&KEYWORDS) || self.ends_case(start) => return None,
            _ if self.at(start + 1).is("(") => (self.end_of_call(start)?, Form::Call),
            _ if self.at(start + 1).is(".") => (start + 2, Form::Name),
            _ => (start, Form::Name),
        };
        while self.at(end + 1).is_any(&["->", "->>"])
            && matches!(self.at(end + 2).kind, Kind::Text | Kind::Number)
        {
            (end, form) = (end + 2, Form::JsonPart);
        }
        Some(Operand { start, end, form })
    }

    /// Some tokens as one operand, even where they are several.
    pub fn expression(&self, (start, end): Span) -> Operand {
        let form = match self.operand_at(start) {
            Some(first) if first.end == end => first.form,
            Some(first) if self.gives_number(self.operator_after(first)) => Form::Arithmetic,
            _ if self.at(start).is("-") => Form::Arithmetic,
            _ => Form::Other,
        };
        Operand { start, end, form }
    }

    fn gives_number(&self, operator: usize) -> bool {
        let operators = [&ARITHMETIC[..], &COMPARISONS, &["BETWEEN", "IN", "IS"]];
        operators.iter().any(|it| self.at(operator).is_any(it))
    }

    /// Whether a value must come here, and no operator or alias can.
    pub fn expects_value(&self, index: usize) -> bool {
        let before = self.before(index, 1);
        before.is_any(&KEYWORDS) || (before.kind == Kind::Symbol && !before.is(")"))
    }

    fn starts_group(&self, index: usize) -> bool {
        self.starts_values(index) && self.items(index + 1).len() == 1
    }

    /// Whether it is the parenthesis of one value, or of a row of them.
    fn starts_values(&self, index: usize) -> bool {
        self.at(index).is("(")
            && self.expects_value(index)
            && !self.before(index, 1).is_any(&OWNERS)
    }

    /// The place after the token at `index`, or after all that it opens.
    pub fn after_group(&self, index: usize) -> usize {
        match self.at(index).is("(") {
            true => self.closing(index) + 1,
            false => index + 1,
        }
    }

    /// The last token of the call of the name at `name`, after any `FILTER` and `OVER`. Neither
    /// `WITH name(a) AS (...)` nor `x LIKE (...)` is a call.
    pub fn end_of_call(&self, name: usize) -> Option<usize> {
        let mut end = self.closing(name + 1);
        let is_table =
            self.at(end + 1).is("AS") && self.at(end + 2).is_any(&["(", "MATERIALIZED", "NOT"]);
        while self.at(end + 1).is_any(&["FILTER", "OVER"]) && end + 2 < self.tokens.len() {
            end = self.after_group(end + 2) - 1;
        }
        (!is_table && !self.at(name).is_any(&["GLOB", "LIKE"])).then_some(end)
    }

    /// The places of each `WHEN`, `THEN` and `ELSE` of the `CASE` at `start`, and last of its `END`.
    pub fn words_of_case(&self, start: usize) -> Vec<usize> {
        let (mut words, mut depth) = (Vec::new(), 0);
        for index in start..self.tokens.len() {
            let (token, is_end) = (self.at(index), self.ends_case(index));
            if depth == 1 && (is_end || token.is_any(&["WHEN", "THEN", "ELSE"])) {
                words.push(index);
            }
            depth += i32::from(token.is("CASE")) - i32::from(is_end);
            if depth == 0 {
                return words;
            }
        }
        Vec::new()
    }

    /// A column may be named `end`, too.
    fn ends_case(&self, index: usize) -> bool {
        self.at(index).is("END") && !self.expects_value(index)
    }

    /// The items of the list that starts at `start`.
    pub fn items(&self, start: usize) -> Vec<Span> {
        let (mut items, mut first, mut index) = (Vec::new(), start, start);
        loop {
            let token = self.at(index);
            let is_end = token.is_any(&LIST_ENDS)
                || (token.is("FROM") && !self.before(index, 1).is("DISTINCT"));
            if (is_end || token.is(",")) && index > first {
                items.push((first, index - 1));
                first = index + 1;
            }
            if is_end {
                return items;
            }
            index = self.after_group(index);
        }
    }

    /// The columns that the outermost `GROUP BY` and `ORDER BY` name by number, counted from 0.
    pub fn positions(&self) -> Vec<usize> {
        let (mut positions, mut index, mut is_in_by) = (Vec::new(), 0, false);
        while index < self.tokens.len() {
            let token = self.at(index);
            is_in_by = token.is("BY") || (is_in_by && !token.is_any(&["LIMIT", "SELECT"]));
            if is_in_by && token.is_any(&["BY", ","]) {
                let number = self.at(index + 1).text.parse::<usize>().ok();
                positions.extend(number.and_then(|it| it.checked_sub(1)));
            }
            index = self.after_group(index);
        }
        positions
    }

    /// The operands that `ORDER BY`, `max` or `min` puts in order.
    pub fn sorted_operands(&self) -> Vec<Operand> {
        let mut sorted = Vec::new();
        for (index, token) in self.tokens.iter().enumerate() {
            if token.is("ORDER") || (token.is_any(&["max", "min"]) && self.at(index + 1).is("(")) {
                for (start, _) in self.items(index + 2) {
                    sorted.extend(self.operand_at(start).filter(|it| self.stands_alone(*it)));
                }
            }
        }
        sorted
    }

    /// The operands whose values are put in order or told apart: those, and the terms of any other
    /// `BY` and of `DISTINCT`.
    pub fn keys(&self) -> Vec<Operand> {
        let mut keys = self.sorted_operands();
        for (index, token) in self.tokens.iter().enumerate() {
            if token.is_any(&["BY", "DISTINCT"]) && !self.at(index + 1).is("FROM") {
                for (start, _) in self.items(index + 1) {
                    keys.extend(self.operand_at(start));
                }
            }
        }
        keys.retain(|key| {
            let operator = self.operator_after(*key);
            !self.gives_number(operator) && !self.at(operator).is_any(&["||", "GLOB", "LIKE"])
        });
        keys
    }

    /// Where the first column of the `SELECT` at `select` starts.
    pub fn first_column(&self, select: usize) -> usize {
        select + 1 + usize::from(self.at(select + 1).is_any(&["ALL", "DISTINCT"]))
    }

    /// The place of the operator after an operand, past any `NOT`.
    pub fn operator_after(&self, left: Operand) -> usize {
        left.end + 1 + usize::from(self.at(left.end + 1).is("NOT"))
    }

    /// Whether it is the left side of one of [`ORDERINGS`].
    pub fn is_ranked(&self, left: Operand) -> bool {
        self.at(self.operator_after(left)).is_any(&ORDERINGS)
    }

    /// Whether it is a call of one of these functions.
    pub fn calls(&self, operand: Operand, functions: &[&str]) -> bool {
        operand.form == Form::Call && self.at(operand.start).is_any(functions)
    }

    /// Its arguments if it is a call of one of these functions, and else none.
    pub fn arguments(&self, operand: Operand, functions: &[&str]) -> Vec<Span> {
        match self.calls(operand, functions) {
            true => self.items(operand.start + 2),
            false => Vec::new(),
        }
    }

    /// The arguments or branches of which it gives one.
    pub fn choices(&self, operand: Operand) -> Vec<Span> {
        let mut choices = self.arguments(operand, &CHOOSERS);
        if self.calls(operand, &["if", "iif"]) && !choices.is_empty() {
            choices.remove(0);
        } else if self.calls(operand, &["lag", "lead", "nth_value", "nullif"]) && choices.len() > 1
        {
            choices.remove(1);
        } else if operand.form == Form::Case {
            for words in self.words_of_case(operand.start).windows(2) {
                if !self.at(words[0]).is("WHEN") {
                    choices.push((words[0] + 1, words[1] - 1));
                }
            }
        }
        choices
    }

    /// The place of the type's first word, if it is a `CAST`.
    pub fn cast_type(&self, operand: Operand) -> Option<usize> {
        let inside = self
            .calls(operand, &["CAST"])
            .then_some(operand.start..operand.end);
        Some(inside?.rfind(|it| self.at(*it).is("AS"))? + 1)
    }

    /// A string's text without its quotes, or nothing for any other operand.
    pub fn literal(&self, operand: Operand) -> &str {
        match operand.form {
            Form::Text => self.at(operand.start).text.trim_matches('\''),
            _ => "",
        }
    }

    /// The last key of the path with which it takes a value out of some JSON, if that is a word.
    pub fn json_key(&self, operand: Operand) -> Option<&str> {
        let path = match operand.form {
            Form::JsonPart => self.at(operand.end),
            _ if self.calls(operand, &["json_extract"]) => self.at(operand.end - 1),
            _ => return None,
        };
        let key = path.text.trim_matches('\'').rsplit('.').next()?;
        let is_word = key
            .bytes()
            .all(|it| it.is_ascii_alphanumeric() || it == b'_');
        (path.kind == Kind::Text && is_word).then_some(key)
    }

    /// Whether one of these operators is just before or after it.
    pub fn is_beside(&self, operand: Operand, operators: &[&str]) -> bool {
        self.before(operand.start, 1).is_any(operators)
            || self.at(operand.end + 1).is_any(operators)
    }

    /// Whether no operator takes it before a comparison does.
    pub fn stands_alone(&self, operand: Operand) -> bool {
        !self.is_beside(operand, &ARITHMETIC) && !self.is_beside(operand, &["||"])
    }

    /// Each comparison, as its left operand and the first operand of a right side. `IN`,
    /// `BETWEEN` and `CASE x WHEN` have several. After `IN`, a subquery stands for its column.
    pub fn comparisons(&self) -> Vec<(Operand, Operand)> {
        let mut pairs = Vec::new();
        for left in self.operands() {
            pairs.extend(
                self.right_sides(left)
                    .into_iter()
                    .map(|right| (left, right)),
            );
        }
        pairs
    }

    /// For each place of a row such as `(a, b)` that is compared, its value there and then that of
    /// each row on the right side, and whether the query asks which is greater.
    pub fn row_comparisons(&self) -> Vec<(Vec<Operand>, bool)> {
        let mut places = Vec::new();
        for open in 0..self.tokens.len() {
            if !self.starts_values(open) {
                continue;
            }
            let left = self.expression((open, self.closing(open)));
            let operator = self.operator_after(left);
            let is_in = self.at(operator).is("IN");
            let is_compared = is_in || self.at(operator).is_any(&COMPARISONS);
            if left.is_simple() || !is_compared || !self.at(operator + 1).is("(") {
                continue;
            }
            let mut rows = vec![open + 1];
            let first = operator + 2 + usize::from(self.at(operator + 2).is("VALUES"));
            if self.at(first).is("SELECT") {
                rows.push(self.first_column(first));
            } else if is_in {
                rows.extend(self.items(first).iter().map(|row| row.0 + 1));
            } else {
                rows.push(first);
            }
            let earlier = places.len();
            for row in rows {
                for (item, place) in self.items(row).into_iter().zip(earlier..) {
                    if place == places.len() {
                        places.push((Vec::new(), self.is_ranked(left)));
                    }
                    places[place].0.extend(self.operand_at(item.0));
                }
            }
        }
        places.retain(|it| !it.0.is_empty());
        places
    }

    /// The right sides of the comparison that `left` starts.
    pub fn right_sides(&self, left: Operand) -> Vec<Operand> {
        let place = self.operator_after(left);
        let (operator, next) = (self.at(place), place + 1);
        let mut starts = Vec::new();
        if operator.is("IN") && self.at(next + 1).is("SELECT") {
            starts.push(self.first_column(next + 1));
        } else if operator.is("IN") && self.at(next).is("(") {
            let first = next + 1 + usize::from(self.at(next + 1).is("VALUES"));
            starts.extend(self.items(first).iter().map(|item| item.0));
        } else if operator.is("BETWEEN") {
            let lower = self.operand_at(next);
            let lower = lower.filter(|it| self.at(it.end + 1).is("AND"));
            starts.push(next);
            starts.extend(lower.map(|it| it.end + 2));
        } else if operator.is("IS") {
            let is_right = |it: &usize| !self.at(*it).is_any(&["NOT", "DISTINCT", "FROM"]);
            starts.extend((next..).find(is_right));
        } else if operator.is_any(&COMPARISONS) {
            starts.push(next);
        } else if operator.is("WHEN") && self.before(left.start, 1).is("CASE") {
            for word in self.words_of_case(left.start - 1) {
                starts.extend(self.at(word).is("WHEN").then_some(word + 1));
            }
        }
        starts
            .iter()
            .filter_map(|it| self.operand_at(*it))
            .collect()
    }
}
