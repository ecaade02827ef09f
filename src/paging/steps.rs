//! The queries that might ask for the page after this one, likeliest first.

use porthole_conventions::paging::{Parameter, is_paging_key};

use super::claims::Grounds;
use super::evidence::{Asked, Evidence};
use super::list::MAX_STEPS;
use super::position::{self, Way, ordinal};
use crate::request::{Pair, Query};

/// Each guess may cost a GET.
const MAX_GUESSES: usize = 12;

/// What to add to the caller's query for another page.
#[derive(Clone)]
pub struct Step {
    pub query: Query,
    pub way: Way,
    pub basis: Basis,
}

/// Why a step may be right, surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// The API's next link or the catalog says so.
    Stated,
    /// The same kind of step led to this page.
    Proven,
    /// The tool declares the parameter, or the caller or the reply named it.
    Declared,
    /// The tool declares a parameter that may be meant for this.
    Loose,
    /// A field of the reply resembles a token, and may be named as its parameter is.
    Hunch,
    /// Other APIs have such a parameter.
    Blind,
}

impl Step {
    /// Whether the page that it leads to must be checked before it is believed.
    pub fn is_guess(&self) -> bool {
        self.basis > Basis::Proven
    }

    /// Whether it names a page by its place in the list.
    pub fn is_numbered(&self) -> bool {
        position::is_numbered(&self.query, self.way)
    }

    /// The step after this one, if one number is all that changes from page to page.
    pub fn counted_on(&self, rows_in_page: usize) -> Option<Step> {
        let is_counted = matches!(self.way, Way::Page | Way::Offset);
        let mut next = self.clone();
        let pairs = next.query.0.iter_mut();
        let mut numbered = pairs.filter(|pair| is_counted || ordinal(pair).is_some());
        let pair = numbered.next().filter(|_| numbered.next().is_none())?;
        let is_page = self.way == Way::Page || Parameter::named(&pair.key) == Some(Parameter::Page);
        let stride = if is_page { 1 } else { rows_in_page as u64 };
        let number = pair.text().parse::<u64>().ok()?.checked_add(stride)?;
        *pair = Pair::new(&pair.key, &number.to_string());
        Some(next)
    }
}

/// The steps after one page. `tokens` and `counting` add those that no link spells out.
pub struct Steps<'p> {
    /// The page that they lead on from.
    pub asked: &'p Asked<'p>,
    /// The steps, the surest first.
    pub found: Vec<Step>,
    /// Why a way on that the reply or the tool has cannot be taken, if one cannot.
    pub obstacle: Option<String>,
}

impl<'p> Steps<'p> {
    /// One step that is sure, or else the guesses.
    pub fn after(asked: &'p Asked<'p>, evidence: Evidence) -> Self {
        let mut steps = Steps {
            asked,
            found: Vec::new(),
            obstacle: None,
        };
        let (stated, named): (Vec<_>, Vec<_>) =
            (asked.fresh_tokens()).partition(|token| token.grounds == Grounds::Stated);
        stated.into_iter().for_each(|it| steps.by_token(it));
        if let Some(link) = &asked.page.claims.link {
            steps.by_link(link);
        }
        named.into_iter().for_each(|it| steps.by_token(it));
        if asked.page.is_list() && asked.page.count > 0 {
            steps.by_counting(evidence);
        }
        if evidence != Evidence::Doubtful {
            asked.page.hunches.iter().for_each(|it| steps.by_hunch(it));
        }
        tiny_sort::stable::sort_by_key(&mut steps.found, |step| step.basis);
        let most = match steps.found.first() {
            Some(first) if !first.is_guess() => 1,
            _ => MAX_GUESSES,
        };
        steps.found.truncate(most);
        steps
    }

    /// Adds a step, if the tool allows it.
    pub fn add(&mut self, query: Query, way: Way, basis: Basis) {
        let (list, position) = (self.asked.list, &self.asked.page.position);
        let is_known = self.found.iter().any(|step| step.query == query);
        if is_known || list.query(&position.terms, &query) == self.asked.query {
            return;
        }
        if list.allows_all(&query) {
            self.found.push(Step { query, way, basis });
        } else if basis <= Basis::Declared {
            let why = "the tool does not take the value that would ask for the next page";
            self.obstacle.get_or_insert(why.into());
        }
    }

    /// Adds a step of one parameter, if the tool allows it.
    pub fn add_pair(&mut self, key: &str, value: &str, way: Way, basis: Basis) {
        self.add(Query(vec![Pair::new(key, value)]), way, basis);
    }

    /// Takes only the query from a link: behind a proxy, the rest names the wrong scheme or host.
    fn by_link(&mut self, link: &str) {
        let (list, position) = (self.asked.list, &self.asked.page.position);
        let address = link.split('#').next().unwrap_or_default();
        let linked = Query::parse(address.split_once('?').map_or("", |(_, query)| query));
        if linked.0.len() > MAX_STEPS {
            self.obstacle = Some(format!("the next link has over {MAX_STEPS} parameters"));
            return;
        }
        let base = list.query(&position.terms, &Query::default());
        let is_step = |pair: &&Pair| {
            let is_same = linked.texts(&pair.key).eq(base.texts(&pair.key));
            !list.is_fixed(&pair.key) && (ordinal(pair).is_some() || !is_same)
        };
        let (taken, refused): (Vec<_>, Vec<_>) =
            (linked.0.iter().filter(is_step).cloned()).partition(|pair| list.allows(pair));
        self.obstacle = Some(match refused.first() {
            Some(pair) => {
                let key = list.quotable(&pair.key);
                format!("the next page needs `{key}`, which this tool does not take")
            }
            None => "the next link's query asks for the same rows".into(),
        });
        // Links often repeat the path's ids and the API's defaults. What is left may be enough.
        let basis = match position.way {
            _ if refused.is_empty() => Basis::Stated,
            _ if refused.iter().any(|pair| is_paging_key(&pair.key)) => return,
            Way::Link => Basis::Proven,
            _ => Basis::Loose,
        };
        if taken.iter().any(|pair| !list.is_size(&pair.key)) {
            self.add(Query(taken), Way::Link, basis);
        }
    }
}
