//! From a page to the one after it: tries each step, and believes none without a check.

use super::evidence::{Asked, Evidence};
use super::overlap::Overlap;
use super::page::Page;
use super::pages::{Next, Pages, first_mark, still_of_list};
use super::position::Way;
use super::steps::{Basis, Step, Steps};
use super::stuck::Stuck;
use crate::failure::Failure;
use crate::form::Form;
use crate::request::{Pair, Query};

const REPEATS: &str = "the API sends the same rows again when it is asked for the next page";
/// The likeliest blind guesses are sent one by one. One GET may then rule out all the others.
const LONE_GUESSES: usize = 3;

/// What came after a page.
pub(super) enum Onward<'a> {
    End,
    Stuck(Stuck),
    Page(Box<Arrival<'a>>),
}

/// A page, and how it relates to the one before.
pub(super) struct Arrival<'a> {
    pub page: Page<'a>,
    /// How many of its first rows were on the page before.
    pub repeated: usize,
    /// Whether other rows were too, so that the order does not hold still.
    pub is_shuffled: bool,
}

impl<'a> Arrival<'a> {
    /// A page that follows no other.
    pub fn first(page: Page<'a>) -> Self {
        Arrival {
            page,
            repeated: 0,
            is_shuffled: false,
        }
    }
}

/// What the steps that led to no page have shown.
#[derive(Default)]
struct Findings {
    /// Whether one of them went past the list's end.
    is_over: bool,
    /// What went wrong with one that should have worked.
    trouble: Option<String>,
}

impl Findings {
    fn note(&mut self, should_have_worked: bool, why: String) {
        if should_have_worked {
            self.trouble = Some(why);
        }
    }
}

/// What one step led to.
enum Trial<'a> {
    Page(Box<Arrival<'a>>),
    /// The API went there, and found nothing.
    Beyond,
    Repeat,
    /// The API would not take the step.
    Refused(u16),
}

impl<'a> Pages<'a> {
    /// Reads the page after this one. A failure that proves nothing, such as a 429, is passed on.
    pub(super) fn follow(&self, page: &Page) -> Result<Onward<'a>, Failure> {
        let steps = match self.next(page) {
            Next::End => return Ok(Onward::End),
            Next::Stuck(stuck) => return Ok(Onward::Stuck(stuck)),
            Next::Sure(step) => vec![step],
            Next::Unsure(steps) => steps,
        };
        let asked = Asked::new(&self.list, page);
        let evidence = asked.evidence();
        let mut findings = Findings::default();
        let blind = steps.partition_point(|step| step.basis < Basis::Blind);
        for (index, step) in steps.iter().enumerate() {
            if index == blind + LONE_GUESSES && self.ignores_all(&asked, &steps[index..], evidence)
            {
                break;
            }
            // One id does not show which way the list runs.
            let is_lone_id = step.way == Way::Id && page.count == 1;
            match self.try_step(&asked, step, evidence)? {
                Trial::Page(arrival) => return Ok(Onward::Page(arrival)),
                // The parameter may have been a filter that no row matches.
                Trial::Beyond if step.basis == Basis::Hunch => {
                    findings.is_over |= evidence == Evidence::Silent && findings.trouble.is_none();
                }
                Trial::Beyond if evidence != Evidence::More && !is_lone_id => {
                    return Ok(Onward::End);
                }
                Trial::Beyond => {
                    findings.is_over |= evidence != Evidence::More || step.basis <= Basis::Declared;
                }
                Trial::Repeat => {
                    findings.is_over |= repeat_means_end(step, is_lone_id, evidence);
                    findings.note(step.basis <= Basis::Loose, REPEATS.into());
                }
                Trial::Refused(status) => {
                    findings.is_over |= evidence != Evidence::More && asked.fits_as_last();
                    let why = format!("the API answers {status} for the next page");
                    findings.note(step.basis < Basis::Loose, why);
                }
            }
        }
        let stuck = self.conclude(&asked, evidence, findings);
        Ok(stuck.map_or(Onward::End, Onward::Stuck))
    }

    /// Whether the API sends the same rows when it gets all these guesses in one query.
    fn ignores_all(&self, asked: &Asked, guesses: &[Step], evidence: Evidence) -> bool {
        let mut all = guesses[0].clone();
        for pair in guesses.iter().flat_map(|step| &step.query.0) {
            all.query.0.retain(|it| it.key != pair.key);
            all.query.0.push(pair.clone());
        }
        guesses.len() > 1 && matches!(self.try_step(asked, &all, evidence), Ok(Trial::Repeat))
    }

    /// Why a page from which no step led on is not the last, unless it is.
    fn conclude(&self, asked: &Asked, evidence: Evidence, findings: Findings) -> Option<Stuck> {
        let is_later = asked.page.position.way != Way::First;
        match (evidence, findings.trouble) {
            _ if findings.is_over => self.short_of_total(asked.page),
            (Evidence::Doubtful, _) => None,
            (Evidence::Silent, _) if asked.is_short() || asked.would_point_on() => None,
            (Evidence::More, Some(_)) if is_later && asked.is_short() => {
                self.short_of_total(asked.page)
            }
            (_, Some(why)) => Some(self.list.stuck(evidence == Evidence::More, why)),
            (_, None) => {
                let obstacle = Steps::after(asked, evidence).obstacle;
                self.without_way_on(asked, evidence, obstacle)
            }
        }
    }

    fn try_step(
        &self,
        asked: &Asked,
        step: &Step,
        evidence: Evidence,
    ) -> Result<Trial<'a>, Failure> {
        let reply = self.read_any(self.position_after(asked.page, step), None);
        // Past a short last page, some APIs send a message in place of an empty list. An error is none.
        let is_message = |reply: &Page| reply.is_one_row() && reply.form == Form::Json;
        let is_past_short_page = evidence == Evidence::Silent && asked.is_short();
        if is_past_short_page && asked.page.has_rows() && reply.as_ref().is_ok_and(is_message) {
            return Ok(Trial::Beyond);
        }
        let next = match reply.and_then(still_of_list) {
            Ok(next) => next,
            Err(failure) => return meaning_of(&failure, asked, step, evidence).ok_or(failure),
        };
        let is_empty_end =
            next.count == 0 && matches!(self.next(&next), Next::End | Next::Stuck(_));
        // The empty page that a token surely leads to may still say why it is the last.
        if is_empty_end && (step.is_guess() || step.is_numbered()) {
            return Ok(Trial::Beyond);
        }
        self.compare(asked, next, step, evidence)
    }

    /// Holds a page that a step led to against the one before it.
    fn compare(
        &self,
        asked: &Asked,
        mut next: Page<'a>,
        step: &Step,
        evidence: Evidence,
    ) -> Result<Trial<'a>, Failure> {
        let page = asked.page;
        let (mut repeated, mut is_shuffled) = (0, false);
        if next.count > 0 && (page.is_list() || step.is_guess()) {
            let is_vouched_for = !step.is_guess() && evidence == Evidence::More;
            match next.overlap(page, step.is_guess()) {
                Overlap::Tail if step.way != Way::Page => return Ok(Trial::Beyond),
                Overlap::Tail | Overlap::Repeat
                    if evidence != Evidence::More && page.is_unpaged_beside(&next) =>
                {
                    return Ok(Trial::Beyond);
                }
                Overlap::Repeat if is_vouched_for && !self.has_surely_repeated(&next) => {}
                Overlap::Tail | Overlap::Repeat => return Ok(Trial::Repeat),
                Overlap::Fresh { .. } if !is_vouched_for && self.has_restarted(&next) => {
                    return Ok(Trial::Repeat);
                }
                Overlap::Fresh {
                    repeated: rows,
                    is_shuffled: shuffled,
                } => (repeated, is_shuffled) = (rows, shuffled),
            }
        }
        if step.way == Way::Offset && step.is_guess() && self.counts_from_one(page, &next)? {
            if next.count == 1 {
                return Ok(Trial::Beyond);
            }
            repeated = 1;
        }
        next.position.note_overlap(repeated);
        Ok(Trial::Page(Box::new(Arrival {
            page: next,
            repeated,
            is_shuffled,
        })))
    }

    /// Rows with no id may be alike by chance, but not on a page that also leads to itself.
    pub(super) fn has_surely_repeated(&self, page: &Page) -> bool {
        page.keys().are_ids || Asked::new(&self.list, page).points_to_itself()
    }

    /// Whether a later page starts with the list's first row.
    pub(super) fn has_restarted(&self, page: &Page) -> bool {
        let opening = page
            .position
            .opening
            .filter(|_| page.position.way != Way::First);
        opening.is_some() && opening == first_mark(page) && self.has_surely_repeated(page)
    }

    /// Whether a row with no id stands at the end of the first page and at the start of the next
    /// because offsets start at 1, and not because two rows are alike.
    fn counts_from_one(&self, first: &Page, next: &Page) -> Result<bool, Failure> {
        let (before, after) = (first.keys(), next.keys());
        let is_suspect = !after.are_ids && before.in_order.last() == after.in_order.first();
        let ([sent], true) = (&next.position.steps.0[..], is_suspect) else {
            return Ok(false);
        };
        let mut position = next.position.clone();
        position.steps = Query(vec![Pair::new(&sent.key, "1")]);
        let is_from_top = sent.text() == first.count.to_string();
        Ok(is_from_top && self.read(position, None)?.keys().in_order == before.in_order)
    }

    /// What to say of a page that turns out to be an earlier one again.
    pub(super) fn repeats(&self) -> Stuck {
        self.list.stuck(false, REPEATS)
    }
}

/// Many APIs answer a page past the end with their last one, and some count a row as coming after
/// its own id.
fn repeat_means_end(step: &Step, is_lone_id: bool, evidence: Evidence) -> bool {
    match (step.way, step.basis) {
        (Way::Page, Basis::Proven) => evidence != Evidence::More,
        _ => is_lone_id && evidence == Evidence::Silent,
    }
}

/// What a step's failure shows of the list. Most, such as a 429, show nothing.
fn meaning_of<'a>(
    failure: &Failure,
    asked: &Asked,
    step: &Step,
    evidence: Evidence,
) -> Option<Trial<'a>> {
    let is_promised = !step.is_guess() && evidence == Evidence::More;
    // A total that has been reached is not undone by a failed look beyond it.
    let was_only_a_look = evidence == Evidence::Doubtful && !asked.page.claims.point_on();
    match failure.status() {
        _ if is_promised && !asked.is_short() => None,
        Some(404 | 416) if step.is_numbered() => Some(Trial::Beyond),
        Some(status @ (400 | 404 | 410 | 416 | 422)) if !is_promised => {
            Some(Trial::Refused(status))
        }
        Some(500) if step.basis > Basis::Loose => Some(Trial::Refused(500)),
        _ => was_only_a_look.then_some(Trial::Beyond),
    }
}
