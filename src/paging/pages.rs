//! Reads the pages of one list: any page by its position, and what it shows of the next.

use std::rc::Rc;

use super::anchor::Mark;
use super::evidence::{Asked, Evidence};
use super::list::List;
use super::page::{Page, Shape};
use super::position::{Before, Position, Way};
use super::source::Source;
use super::steps::{Step, Steps};
use super::stuck::Stuck;
use super::totals::Shortfall;
use crate::failure::Failure;
use crate::redact::Draft;

/// An API that filters after it has cut a page may send many empty ones, but not without end.
const MAX_EMPTY_PAGES: u16 = 100;

/// The pages of one list. `follow` goes from one to the next.
pub struct Pages<'a> {
    /// What the call asks for.
    pub list: List<'a>,
    /// The paths that the caller wants of each row.
    pub fields: Vec<String>,
    source: Rc<dyn Source + 'a>,
}

/// What comes after a page, before anything more is read.
pub(super) enum Next {
    End,
    Stuck(Stuck),
    /// A step that needs no check.
    Sure(Step),
    /// Steps of which one may lead on, or show the end.
    Unsure(Vec<Step>),
}

impl<'a> Pages<'a> {
    /// Sends nothing yet.
    pub fn new(list: List<'a>, fields: Vec<String>, source: Rc<dyn Source + 'a>) -> Self {
        Pages {
            list,
            fields,
            source,
        }
    }

    /// The position of the page that the caller's own query asks for.
    pub(super) fn start(&self) -> Position {
        Position {
            before: self.list.starts_at_the_top().then(Before::default),
            ..Position::default()
        }
    }

    /// Reads one page. `draft` gets the reply while it is checked.
    pub(super) fn read(
        &self,
        position: Position,
        draft: Option<&mut Draft>,
    ) -> Result<Page<'a>, Failure> {
        self.read_any(position, draft).and_then(still_of_list)
    }

    /// The same, whether or not the reply has rows as earlier pages had.
    pub(super) fn read_any(
        &self,
        position: Position,
        draft: Option<&mut Draft>,
    ) -> Result<Page<'a>, Failure> {
        let body = self.source.get(&self.list.query_at(&position))?;
        Page::read(body, position, &self.list, &self.fields, draft)
    }

    /// What a page shows of the one after it, with no GET.
    pub(super) fn next(&self, page: &Page) -> Next {
        if let Some(stuck) = page.cut_list(&self.list) {
            return Next::Stuck(stuck);
        }
        let claims = &page.claims;
        let may_go_on = page.is_list() || claims.point_on() || claims.has_more == Some(true);
        if !may_go_on || matches!(page.shape, Shape::Refusal) {
            return Next::End;
        }
        let asked = Asked::new(&self.list, page);
        let evidence = asked.evidence();
        if evidence == Evidence::End {
            return Next::End;
        }
        let mut steps = Steps::after(&asked, evidence);
        if page.count == 0 {
            // An empty page ends a list that is paged by numbers, whatever its links say.
            if steps.found.iter().any(Step::is_numbered) || page.position.is_numbered() {
                return self.short_of_total(page).map_or(Next::End, Next::Stuck);
            }
            if page.position.empty_pages >= MAX_EMPTY_PAGES {
                let why = format!("the API sent {MAX_EMPTY_PAGES} empty pages in a row");
                return Next::Stuck(self.list.stuck(false, why));
            }
        }
        match (steps.found.first(), evidence) {
            (Some(step), Evidence::More) if !step.is_guess() => Next::Sure(steps.found.remove(0)),
            (Some(_), _) => Next::Unsure(steps.found),
            (None, _) => {
                let stuck = self.without_way_on(&asked, evidence, steps.obstacle);
                stuck.map_or(Next::End, Next::Stuck)
            }
        }
    }

    /// Why a page with no way on is not the last, unless it is.
    pub(super) fn without_way_on(
        &self,
        asked: &Asked,
        evidence: Evidence,
        obstacle: Option<String>,
    ) -> Option<Stuck> {
        let page = asked.page;
        match (evidence, obstacle) {
            (Evidence::More, Some(_)) if page.count == 0 => self.short_of_total(page),
            (Evidence::More, Some(obstacle)) => Some(self.list.stuck(true, obstacle)),
            (Evidence::More, None) => {
                let why = "the tool has no parameter that is known to ask for the next page";
                let has_run_out = page.position.way != Way::First || page.claims.has_no_link;
                let short = self.short_of_total(page).filter(|_| has_run_out);
                Some(short.unwrap_or_else(|| self.list.stuck(true, why)))
            }
            (Evidence::Full, _) => {
                let why = match page.claims.has_more {
                    Some(_) => "the reply calls this page the last, but counts more".into(),
                    None if page.is_flagged_in_each_row() => {
                        "every row has a flag that says so".into()
                    }
                    None => format!("the reply fills its limit of {} rows", page.count),
                };
                Some(self.list.stuck(false, why))
            }
            (Evidence::Silent, _) if asked.is_short() => None,
            (Evidence::Silent, Some(obstacle)) => Some(self.list.stuck(false, obstacle)),
            // Nobody knows how many rows stand before a page that the query chose.
            (Evidence::Silent, None) if page.position.before.is_none() && page.count > 0 => {
                let (_, total) = page.claims.total?;
                let why = format!("the API counts {total} rows, and this is one page of them");
                Some(self.list.stuck(false, why))
            }
            _ => None,
        }
    }

    /// Why a page after which nothing comes does not make the list whole, if it does not.
    pub(super) fn short_of_total(&self, page: &Page) -> Option<Stuck> {
        let Shortfall { read, total } = page.shortfall()?;
        let why = format!("the API counts {total} rows, and its pages end after {read}");
        Some(self.list.stuck(true, why))
    }

    /// The position to which a step leads from a page.
    pub(super) fn position_after(&self, page: &Page, step: &Step) -> Position {
        let position = &page.position;
        let before = position.before.map(|before| Before {
            rows: before.rows.saturating_add(page.count as u64),
            pages: before.pages.saturating_add(1),
        });
        let is_empty = page.count == 0;
        let opening = position.opening.filter(|_| position.way != Way::First);
        Position {
            steps: step.query.clone(),
            way: step.way,
            before,
            stride: position.stride.max(page.count),
            opening: opening.or_else(|| first_mark(page)),
            empty_pages: position.empty_pages.saturating_add(1) * u16::from(is_empty),
            ..position.clone()
        }
    }
}

/// Fails if the earlier replies were pages, and this reply is something else.
pub(super) fn still_of_list(page: Page) -> Result<Page, Failure> {
    let follows_a_page = page.position.layout.is_some() || page.position.empty_pages > 0;
    if follows_a_page && !page.is_list() {
        return Err(page.as_failure("a page of the list has no rows, but this"));
    }
    Ok(page)
}

/// What a page starts with, if it has rows.
pub(super) fn first_mark(page: &Page) -> Option<Mark> {
    let first = page.anchor(0).filter(|_| page.has_rows());
    first.map(|anchor| anchor.content)
}
