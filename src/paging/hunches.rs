//! Tokens under names that no glossary has, such as `resume`.

use porthole_catalog::{Place, Takes};
use porthole_conventions::paging::{Field, Likeness, likeness_to_token};
use porthole_conventions::words::fold;

use super::body::text_of;
use super::list::List;
use super::page::Page;
use super::position::Way;
use super::steps::{Basis, Steps};
use crate::json::{Kind, Member};

/// A field of a first page that may hold the next page's token.
pub struct Hunch {
    field: String,
    value: String,
    likeness: Likeness,
}

/// Whether a field is named for a parameter, as `resume` and `next_resume` are for `resume`.
fn is_named_for(field: &str, parameter: &str) -> bool {
    let (field, parameter) = (fold(field), fold(parameter));
    field == parameter || field.strip_prefix("next") == Some(&parameter)
}

impl Page<'_> {
    /// A field of unknown meaning holds a token if it is named for a parameter that takes one, or
    /// that has led to this page. Returns whether it does. Any other is a hunch at most.
    pub(super) fn note_stranger(&mut self, member: &Member, list: &List) -> bool {
        let (field, value) = (member.key.to_text(), text_of(member.value));
        let (way, mut sent) = (self.position.way, self.position.steps.0.iter());
        let mut declared = list
            .paging()
            .controls
            .iter()
            .filter(|it| it.takes == Takes::Token);
        let is_text = member.value.kind() == Kind::String;
        if (way == Way::Token && sent.any(|it| is_named_for(&field, &it.key)))
            || (is_text && declared.any(|it| is_named_for(&field, &it.key)))
        {
            return self.claims.note(&field, Field::Token, &value);
        }
        if way == Way::First
            && let Some(likeness) = likeness_to_token(&field, &value)
        {
            let field = field.into();
            self.hunches.push(Hunch {
                field,
                value,
                likeness,
            });
        }
        false
    }

    /// Whether a value is still in its envelope once that is masked.
    fn shows_beside_rows(&self, value: &str) -> bool {
        let envelope = self.envelope(false, usize::MAX);
        envelope.is_some_and(|it| it.text.replace("\\/", "/").contains(value))
    }
}

impl Steps<'_> {
    /// Sends a hunch to the parameter of its name. One that is masked goes nowhere.
    pub(super) fn by_hunch(&mut self, hunch: &Hunch) {
        let (list, page) = (self.asked.list, self.asked.page);
        let Likeness { by_name, by_value } = hunch.likeness;
        if self.asked.query.0.iter().any(|it| it.text() == hunch.value) {
            return;
        }
        let mut args = list.tool.args.iter();
        let declared =
            args.find(|it| it.place == Place::Query && is_named_for(&hunch.field, it.wire));
        // Only ids would show for certain that the API has ignored such a wild guess.
        let is_worth_a_get =
            || by_name || (page.count > 0 && page.is_round() && page.keys().are_ids);
        let free = (list.paging().is_free && is_worth_a_get())
            .then(|| hunch.field.strip_prefix("next_").unwrap_or(&hunch.field));
        let known_steps = self.found.len();
        if let Some(key) = declared.map(|arg| arg.wire).or(free)
            && page.shows_beside_rows(&hunch.value)
        {
            self.add_pair(key, &hunch.value, Way::Token, Basis::Hunch);
        }
        let is_refused = declared.is_some() && self.found.len() == known_steps;
        if (by_name && by_value) || is_refused {
            let field = list.quotable(&hunch.field);
            let why = format!("`{field}` may be the next page's token, and no parameter takes it");
            self.obstacle.get_or_insert(why);
        }
    }
}
