//! Finds the parameters of paging among a tool's arguments, by their names, types and descriptions.

use std::borrow::Cow;

use porthole_conventions::matching::is_among;
use porthole_conventions::paging::{Parameter, is_vague};
use porthole_conventions::words::words;

use crate::compile::source;
use crate::paging::{Control, Paging, Size, Takes};
use crate::{Arg, Place, Scalar, Shape, Style};

/// Words that show a parameter such as `after` or `start` to take a time.
const TIME_WORDS: &str = "date datetime epoch iso milliseconds rfc seconds time timestamp unix";

/// Words that show a number such as `start` or `p` to be a place in a list.
const PLACE_WORDS: &str = "offset page pagination paging skip";

/// A query parameter that takes one value, and has a name of paging.
struct Candidate<'a, 't> {
    key: Cow<'a, str>,
    meaning: Parameter,
    arg: &'t Arg<'a>,
    written: &'t source::Arg,
}

/// The paging that a tool's arguments show. `written` has what compiling leaves out of `args`.
pub fn from_arguments<'a>(written: &source::Args, args: &[Arg<'a>]) -> Paging<'a> {
    let mut candidates = Vec::new();
    collect(written, args, None, &mut candidates);
    candidates.retain(Candidate::may_page);
    // `first` is a size in the style of GraphQL, but beside `max` it is the first row's place.
    if candidates.iter().any(|it| it.key == "max") {
        for first in candidates.iter_mut().filter(|it| it.key == "first") {
            first.meaning = Parameter::Offset;
        }
    }

    let has_size = candidates.iter().any(|it| it.meaning == Parameter::Size);
    let has_range = args.iter().any(|arg| is_among("end to until", arg.wire));
    let mut controls = Vec::new();
    for candidate in &candidates {
        candidate.add_controls(has_size && !has_range, &mut controls);
    }
    controls.sort_by_key(|control| (!control.is_sure, control.takes));

    let sizes = candidates.iter().filter_map(Candidate::size);
    let sizes = sizes.filter(|size| size.is_sure || !controls.is_empty());
    let is_order = |arg: &&Arg| Parameter::named(arg.wire) == Some(Parameter::Order);
    let orders = args.iter().filter(|arg| arg.place == Place::Query);
    Paging {
        size: sizes.min_by_key(|size| !size.is_sure),
        controls,
        // `order` alone is often only the direction, beside a `sort` that names the fields.
        order: (orders.filter(is_order).map(|arg| arg.wire)).min_by_key(|key| *key == "order"),
        is_free: args.iter().any(|arg| is_spread(arg) && arg.keys.is_empty()),
        ..Paging::default()
    }
}

/// Whether each key of an object argument is a query parameter of its own.
fn is_spread(arg: &Arg) -> bool {
    let is_object = arg.place == Place::Query && arg.shape == Shape::Object;
    is_object && arg.explode && arg.style == Style::Form
}

/// `parent` is the argument whose keys these are, where they are sent as `page[size]`.
fn collect<'a, 't>(
    written: &'t source::Args,
    args: &'t [Arg<'a>],
    parent: Option<&str>,
    found: &mut Vec<Candidate<'a, 't>>,
) {
    for arg in args.iter().filter(|arg| arg.place == Place::Query) {
        let mut all = written.0.iter();
        let Some((_, written)) = all.find(|(name, _)| name.get_ref() == arg.name) else {
            continue;
        };
        if is_spread(arg) {
            collect(&written.keys, &arg.keys, None, found);
        } else if arg.style == Style::DeepObject {
            collect(&written.keys, &arg.keys, Some(arg.wire), found);
        } else if arg.shape == Shape::Single {
            let key = match parent {
                Some(parent) => format!("{parent}[{}]", arg.wire).into(),
                None => Cow::Borrowed(arg.wire),
            };
            found.extend(Parameter::named(&key).map(|meaning| Candidate {
                key,
                meaning,
                arg,
                written,
            }));
        }
    }
}

impl<'a> Candidate<'a, '_> {
    fn may_page(&self) -> bool {
        let is_time = self.written.format.iter().any(|it| has_any(it, TIME_WORDS))
            || (is_vague(&self.key) && self.is_described_by(TIME_WORDS));
        let is_choice = self.meaning != Parameter::Size && !self.written.choices.is_empty();
        !is_time && !is_choice && self.arg.scalar != Scalar::Boolean
    }

    fn is_described_by(&self, known: &str) -> bool {
        let description = self.written.description.as_deref();
        description.is_some_and(|text| has_any(text, known))
    }

    /// `is_sized` says that the tool takes a page's size, and no end of a range.
    fn add_controls(&self, is_sized: bool, controls: &mut Vec<Control<'a>>) {
        let is_text = self.arg.scalar == Scalar::String;
        let is_vague = is_vague(&self.key);
        let is_of_ids = !is_vague || self.is_described_by("id");
        let may_be_of_ids = is_of_ids || (is_sized && self.key != "since");
        let is_of_places = !is_vague || is_sized || self.is_described_by(PLACE_WORDS);
        let mut add = |takes, is_sure| {
            controls.push(Control {
                key: self.key.clone(),
                takes,
                first: self.first(takes),
                is_sure,
            });
        };
        match self.meaning {
            Parameter::Page | Parameter::Offset if is_of_places => {
                let is_page = self.meaning == Parameter::Page;
                let takes = if is_page { Takes::Page } else { Takes::Offset };
                let is_counted = !is_text || self.default().is_some();
                add(takes, is_counted);
                if !is_counted {
                    add(Takes::Token, false);
                }
            }
            Parameter::After if may_be_of_ids => {
                add(Takes::LastId, is_of_ids);
                add(Takes::Token, false);
            }
            Parameter::Below if may_be_of_ids => add(Takes::LowestId, is_of_ids),
            Parameter::Token if self.key == "position" && !(is_sized && is_text) => {}
            Parameter::Token => add(Takes::Token, !is_vague),
            _ => {}
        }
    }

    /// A page's number may start at 1 although 0 is allowed, so only a 1 is believed.
    fn first(&self, takes: Takes) -> Option<u64> {
        let least = self.default().or(number(self.written.minimum.as_ref()));
        least.filter(|least| *least == 1 && matches!(takes, Takes::Page | Takes::Offset))
    }

    fn default(&self) -> Option<u64> {
        let default = self.written.default.as_ref()?;
        default.as_u64().or_else(|| default.as_str()?.parse().ok())
    }

    fn size(&self) -> Option<Size<'a>> {
        let choices = self.written.choices.iter();
        let largest_choice = choices.filter_map(|choice| number(Some(choice))).max();
        let below = number(self.written.exclusive_maximum.as_ref());
        let max = number(self.written.maximum.as_ref())
            .or(below.map(|bound| bound.saturating_sub(1)))
            .or(largest_choice);
        let takes_numbers = self.written.choices.is_empty() || largest_choice.is_some();
        (self.meaning == Parameter::Size && takes_numbers).then(|| Size {
            key: self.key.clone(),
            default: self.default().filter(|size| *size > 0),
            max: max.filter(|size| *size > 0),
            is_sure: !is_vague(&self.key),
        })
    }
}

fn has_any(text: &str, known: &str) -> bool {
    words(text).any(|word| is_among(known, word.text()))
}

/// Descriptions write a whole bound as `100` or as `100.0`.
fn number(literal: Option<&source::Literal>) -> Option<u64> {
    let text = literal?.text();
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}
