//! What APIs call the parts of paging: in a query, in a reply's body, and in its headers.

mod fields;
mod glossary;
pub mod headers;
mod parameters;
mod resemblance;

pub use fields::{Field, Total, counts, is_id_of_one, parameters_for};
pub use parameters::{Parameter, is_paging_key, is_vague};
pub use resemblance::{Likeness, is_list_name, is_plural, likeness_to_token};

/// A name in one spelling for all case styles, made without allocating.
struct Folded {
    letters: [u8; 28],
    length: usize,
}

impl Folded {
    /// A name that is too long is cut, and then equals none of those that are known.
    fn of(name: &str) -> Self {
        let (mut letters, mut length) = ([0; 28], 0);
        let kept = name
            .bytes()
            .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        for (slot, byte) in letters.iter_mut().zip(kept) {
            (*slot, length) = (byte.to_ascii_lowercase(), length + 1);
        }
        Folded { letters, length }
    }

    fn text(&self) -> &[u8] {
        &self.letters[..self.length]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_is_known_in_every_case_style() {
        let cases = [
            (Some(Parameter::Page), "page page[number] PageNo pageIndex"),
            (Some(Parameter::Offset), "offset $skip startAt page[offset]"),
            (
                Some(Parameter::Size),
                "limit per_page maxResults $top _size",
            ),
            (Some(Parameter::Token), "cursor pageToken $skiptoken _next"),
            (Some(Parameter::After), "starting_after since_id id_after"),
            (Some(Parameter::Order), "ordering sort $orderby"),
            (None, "status page_id start_date created_after access_token"),
        ];
        for (meaning, names) in cases {
            for name in names.split(' ') {
                assert_eq!(Parameter::named(name), meaning, "{name}");
            }
        }
    }

    #[test]
    fn a_token_field_suggests_the_parameter_that_takes_it() {
        let cases = [
            ("next_page_token", "page_token"),
            ("nextPageToken", "pageToken"),
            ("next_cursor", "cursor"),
            ("endCursor", "cursor"),
            ("next_page", "page"),
            ("NextToken", "NextToken"),
            ("continue", "continue"),
        ];
        for (field, parameter) in cases {
            assert_eq!(parameters_for(field)[0], parameter);
        }
    }

    #[test]
    fn a_field_about_something_else_that_comes_next_is_no_token() {
        for name in ["next_run", "next_billing_date", "nextStep", "prev_cursor"] {
            assert!(!Field::named(name).may_be_token(), "{name}");
        }
    }
}
