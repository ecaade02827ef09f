//! The steps that need nothing from a reply but its rows: a page's number, an offset, the last id.

use porthole_catalog::{Control, Place, Scalar, Takes};
use porthole_conventions::paging::Parameter;

use super::evidence::Evidence;
use super::overlap::id_name;
use super::page::Page;
use super::position::{Way, ordinal};
use super::steps::{Basis, Steps};
use crate::json::Json;
use crate::request::Pair;

/// What is tried on a tool that takes any query, when its reply says only that rows remain.
const BLIND_GUESSES: [(&str, Takes); 4] = [
    ("page", Takes::Page),
    ("offset", Takes::Offset),
    ("skip", Takes::Offset),
    ("starting_after", Takes::LastId),
];

/// What is tried after those, where a total will show whether the guess gave every row.
const RARER_GUESSES: [(&str, Takes); 6] = [
    ("start", Takes::Offset),
    ("from", Takes::Offset),
    ("$skip", Takes::Offset),
    ("startIndex", Takes::Offset),
    ("page[number]", Takes::Page),
    ("pagination[page]", Takes::Page),
];

impl Steps<'_> {
    /// Goes on in the way that led to this page, or else tries each way that the tool may take.
    pub(super) fn by_counting(&mut self, evidence: Evidence) {
        let (list, page) = (self.asked.list, self.asked.page);
        let takes = match page.position.way {
            Way::First => None,
            Way::Page => Some(Takes::Page),
            Way::Offset => Some(Takes::Offset),
            Way::Id => Some(Takes::LastId),
            Way::Link | Way::Token => return,
        };
        if let (Some(takes), [sent]) = (takes, &page.position.steps.0[..]) {
            return self.count(&control(&sent.key, takes), Basis::Proven);
        }
        // The API would have to choose between the caller's parameter and another.
        let chosen = list.chosen_page().filter(|pair| ordinal(pair).is_some());
        let is_possible = |it: &&Control| chosen.is_none_or(|pair| pair.key == it.key);
        for declared in list.paging().controls.iter().filter(is_possible) {
            let basis = if declared.is_sure {
                Basis::Declared
            } else {
                Basis::Loose
            };
            self.count(declared, basis);
        }
        if evidence == Evidence::Silent {
            self.count_with_size();
        }
        if list.paging().is_free {
            self.count_freely(chosen, evidence);
        } else if evidence == Evidence::More && !list.paging().has_controls() {
            self.count_vaguely();
        }
    }

    /// Some APIs give all rows, and ignore an offset, until they are given a size as well.
    fn count_with_size(&mut self) {
        let (asked, size) = (self.asked, self.asked.list.paging().size.as_ref());
        if let Some(size) = size.filter(|it| it.default.is_none() && !asked.query.has(&it.key))
            && let Some(step) = self.found.iter().find(|step| step.way == Way::Offset)
        {
            let mut step = step.clone();
            step.query
                .0
                .push(Pair::new(&size.key, &asked.page.count.to_string()));
            self.add(step.query, step.way, step.basis);
        }
    }

    /// A number named `start` or `p` may be anything, but is worth a try once rows are known to remain.
    fn count_vaguely(&mut self) {
        let args = self.asked.list.tool.args.iter();
        for arg in args.filter(|arg| arg.place == Place::Query && arg.scalar == Scalar::Integer) {
            let takes = match Parameter::named(arg.wire) {
                Some(Parameter::Offset) => Takes::Offset,
                Some(Parameter::Page) => Takes::Page,
                _ => continue,
            };
            self.count(&control(arg.wire, takes), Basis::Blind);
        }
    }

    fn count_freely(&mut self, chosen: Option<&Pair>, evidence: Evidence) {
        let claims = &self.asked.page.claims;
        let echoed = [&claims.offset, &claims.page].into_iter().flatten();
        let named = match chosen {
            Some(pair) => vec![&pair.key],
            None => echoed.map(|echo| &echo.field).collect(),
        };
        for key in named {
            match Parameter::named(key) {
                Some(Parameter::Offset) => self.count(&control(key, Takes::Offset), Basis::Loose),
                // Most APIs that repeat a page's number as `current_page` take it as `page`.
                Some(Parameter::Page) if key == "current_page" && chosen.is_none() => {
                    self.count(&control("page", Takes::Page), Basis::Loose);
                    self.count(&control(key, Takes::Page), Basis::Loose);
                }
                Some(Parameter::Page) => self.count(&control(key, Takes::Page), Basis::Loose),
                _ => self.count(&control("page", Takes::Page), Basis::Loose),
            }
        }
        let may_go_on = matches!(evidence, Evidence::More | Evidence::Full)
            || (evidence == Evidence::Silent && self.asked.may_count_only_its_page());
        if chosen.is_none() && may_go_on {
            let row = self.asked.page.raw_rows().next();
            let sign = self.sign();
            let is_counted = self.asked.page.shortfall().is_some();
            let rarer = RARER_GUESSES.into_iter().filter(|_| is_counted);
            for (key, takes) in BLIND_GUESSES.into_iter().chain(rarer) {
                // The API may take the name of a row's field as a filter.
                if row.is_none_or(|(_, row)| row.get(key).is_none()) {
                    let sign = if key.starts_with(sign) { "" } else { sign };
                    self.count(&control(&format!("{sign}{key}"), takes), Basis::Blind);
                }
            }
        }
    }

    /// The mark that this API puts before its own parameters, as the caller's `_limit` shows it.
    fn sign(&self) -> &'static str {
        let list = self.asked.list;
        let size = list.own.0.iter().find(|pair| list.is_size(&pair.key));
        let mut signs = ["_", "$"].into_iter();
        let sign = signs.find(|sign| size.is_some_and(|size| size.key.starts_with(sign)));
        sign.unwrap_or_default()
    }

    fn count(&mut self, control: &Control, basis: Basis) {
        let page = self.asked.page;
        let sent = self.asked.query.texts(&control.key).last();
        let sent = sent.and_then(|text| text.parse::<u64>().ok());
        let mut add = |value: &str, way| self.add_pair(&control.key, value, way, basis);
        match control.takes {
            Takes::Page => {
                let echo = page.claims.page.as_ref().map(|echo| echo.value);
                let number = sent.or(control.first).or(echo).unwrap_or(0);
                add(&number.saturating_add(1).to_string(), Way::Page);
                // Where pages are counted from 1, page 1 turns out to be this one again.
                if number == 0 && control.first.is_none() {
                    add("2", Way::Page);
                }
            }
            Takes::Offset => {
                let start = sent.or(control.first).unwrap_or(0);
                add(
                    &start.saturating_add(page.count as u64).to_string(),
                    Way::Offset,
                );
                // Where rows are counted from 1, that offset gives a lone row again.
                if (start, page.count) == (0, 1) && page.keys().are_ids {
                    add("2", Way::Offset);
                }
            }
            Takes::LastId | Takes::LowestId => {
                if let Some(id) = self.last_id(control.takes) {
                    self.add_pair(&control.key, &id, Way::Id, basis);
                } else if basis <= Basis::Declared && control.takes == Takes::LastId {
                    let why = "the next page is asked for by an id that the rows do not show";
                    self.obstacle.get_or_insert(why.into());
                }
            }
            Takes::Token => {}
        }
    }

    /// The id of the last row, unless the order of the ids rules out a parameter that `takes` it.
    fn last_id(&self, takes: Takes) -> Option<String> {
        let page = self.asked.page;
        let path = page
            .id_path()
            .map(String::from)
            .or_else(|| nested_id(page))?;
        let text = |row| {
            let id = Page::shown_id(row, Some(&path))?;
            Some(Json::parse(&id).ok()?.to_text().into_owned())
        };
        let (first, last) = (text(page.rows().next()?)?, text(page.rows().last()?)?);
        let order = (first.parse::<u128>().ok()).zip(last.parse::<u128>().ok());
        let controls = &self.asked.list.paging().controls;
        let has_lower = controls.iter().any(|it| it.takes == Takes::LowestId);
        let fits = match (takes, order) {
            _ if page.position.way == Way::Id => true,
            (Takes::LowestId, order) => order.is_some_and(|(first, last)| first >= last),
            (_, Some((first, last))) => first <= last || !has_lower || self.takes_cursors(),
            (_, None) => true,
        };
        fits.then_some(last)
    }

    /// Whether `after` may mean further down the list, whichever way its ids run.
    fn takes_cursors(&self) -> bool {
        self.asked.page.claims.has_more.is_some()
    }
}

fn control(key: &str, takes: Takes) -> Control<'_> {
    Control {
        key: key.into(),
        takes,
        first: None,
        is_sure: true,
    }
}

/// The path of the id in a row that has it only in one object within it, as a member has `user.id`.
fn nested_id(page: &Page) -> Option<String> {
    let (_, row) = page.raw_rows().next()?;
    let mut paths = (row.members())
        .filter_map(|(key, value)| Some(format!("{}.{}", key.to_text(), id_name(value)?)));
    paths.next().filter(|_| paths.next().is_none())
}
