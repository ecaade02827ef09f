//! The steps that send a reply's token back, and which parameter may take it.

use porthole_catalog::{Place, Takes};
use porthole_conventions::paging::{Field, parameters_for};
use porthole_conventions::words::fold;

use super::claims::{Grounds, Token};
use super::position::Way;
use super::steps::{Basis, Steps};

/// What is tried last on a tool that takes any query, for a token whose own name leads nowhere.
const BLIND_KEYS: [&str; 3] = ["start_cursor", "pagination_token", "next_token"];

impl Steps<'_> {
    /// Sends a token where the catalog says, or where the last one went. Only a first page guesses.
    pub(super) fn by_token(&mut self, token: &Token) {
        let (paging, position) = (self.asked.list.paging(), &self.asked.page.position);
        if let (Grounds::Stated, Some(param)) = (token.grounds, paging.param) {
            self.send(token, param, Basis::Stated);
        } else if let (Way::Token, [sent]) = (position.way, &position.steps.0[..]) {
            self.send(token, &sent.key, Basis::Proven);
        } else if position.way == Way::First {
            let names = parameters_for(&token.field);
            self.try_declared(token, &names);
            if paging.is_free {
                self.try_freely(token, &names);
            }
        }
    }

    fn send(&mut self, token: &Token, key: &str, basis: Basis) {
        self.add_pair(key, &token.value, Way::Token, basis);
    }

    /// `names` are those that the token's field suggests for its parameter.
    fn try_declared(&mut self, token: &Token, names: &[String]) {
        let paging = self.asked.list.paging();
        let is_named = |key: &str| names.iter().any(|name| fold(name) == fold(key));
        // What is surely a token fits what surely takes one, unless another's name fits better.
        let fits_any = Field::named(&token.field) == Field::NextToken
            && !paging.controls.iter().any(|it| is_named(&it.key));
        for control in &paging.controls {
            if is_named(&control.key)
                || (fits_any && control.is_sure && control.takes == Takes::Token)
                || self.counted_by(token) == Some(control.takes)
            {
                self.send(token, &control.key, Basis::Declared);
            }
        }
        // `next_page_id` goes to `page_id`, although that name alone would not show it.
        let field = fold(&token.field);
        let bare = field.strip_prefix("next").unwrap_or(&field);
        let args = self.asked.list.tool.args.iter();
        for arg in args.filter(|arg| arg.place == Place::Query && fold(arg.wire) == bare) {
            self.send(token, arg.wire, Basis::Declared);
        }
        let others = paging.controls.iter().filter(|it| it.takes == Takes::Token);
        for key in paging.param.into_iter().chain(others.map(|it| &*it.key)) {
            self.send(token, key, Basis::Loose);
        }
        // A catalog may lack a parameter named `token`, which looks like a credential.
        if !paging.has_controls() && fold(&token.field) == "continuationtoken" {
            self.send(token, "token", Basis::Blind);
        }
    }

    fn try_freely(&mut self, token: &Token, names: &[String]) {
        // Such a token stays on the last page, so an empty page after it is the end.
        if token.grounds == Grounds::Either
            && self.asked.page.claims.has_more.is_none()
            && names.contains(&token.field)
        {
            self.send(token, &token.field, Basis::Declared);
        }
        match self.counted_by(token) {
            Some(Takes::Page) => self.send(token, "page", Basis::Blind),
            Some(_) => self.send(token, "offset", Basis::Blind),
            None => {}
        }
        for key in names.iter().map(String::as_str).chain(BLIND_KEYS) {
            self.send(token, key, Basis::Blind);
        }
    }

    /// What a bare `next` counts, if it is a number.
    fn counted_by(&self, token: &Token) -> Option<Takes> {
        /// The second page has this number at most.
        const SECOND_PAGE: usize = 2;
        let number = token.value.parse::<usize>().ok()?;
        let is_offset = number > SECOND_PAGE && number >= self.asked.page.count;
        let takes = if is_offset {
            Takes::Offset
        } else {
            Takes::Page
        };
        (fold(&token.field) == "next").then_some(takes)
    }
}
