//! What a reply's headers say of the rest of its list.

use porthole_conventions::paging::{Field, Total, headers};

use super::body::text_of;
use super::claims::Claims;
use crate::http::{Headers, MediaType};
use crate::json::Json;

/// Adds what the headers say to `claims`.
pub fn read(all: &Headers, claims: &mut Claims) {
    for (header, value) in &all.0 {
        let (name, field) = headers::named(header);
        let Ok(value) = str::from_utf8(value.trim_ascii()) else {
            continue;
        };
        if header.eq_ignore_ascii_case("link") {
            read_links(value, claims);
        } else if header.eq_ignore_ascii_case("content-range") {
            read_range(value, claims);
        } else if field == Field::Details {
            read_object(value, claims);
        } else if field.is_wrapping() {
            claims.note(&name.to_ascii_lowercase().replace('-', "_"), field, value);
        }
    }
}

/// Reads `X-Pagination: {"TotalCount":25,"HasNext":true}`.
fn read_object(header: &str, claims: &mut Claims) {
    for (key, value) in Json::parse(header).into_iter().flat_map(Json::members) {
        let name = key.to_text();
        let (name, field) = headers::named(&name);
        claims.note(name, field, &text_of(value));
    }
}

/// Reads RFC 8288's `<url>; rel="next", <url>; rel="last"`.
fn read_links(header: &str, claims: &mut Claims) {
    for (url, parameters) in header.split('<').filter_map(|link| link.split_once('>')) {
        let parameters = MediaType(parameters.trim_end_matches([',', ' ']));
        let relations = parameters.parameter("rel").unwrap_or_default();
        for relation in relations.to_ascii_lowercase().split(' ') {
            match relation {
                // Sentry links on from every page, and says so where that one would be empty.
                "next" if parameters.parameter("results") == Some("false") => {
                    claims.has_no_link = true;
                }
                "next" => claims.link = Some(url.into()),
                "first" | "prev" | "previous" | "last" => claims.has_no_link = true,
                _ => {}
            }
        }
    }
}

/// Reads `0-9/25` or `items 0-9/*`, which count rows. A range of bytes says nothing of them.
fn read_range(header: &str, claims: &mut Claims) {
    let (unit, range) = header.split_once([' ', '=']).unwrap_or(("", header));
    let Some((rows, total)) = range.split_once('/').filter(|_| unit != "bytes") else {
        return;
    };
    let first = rows.split('-').next().unwrap_or_default();
    if first.parse::<u64>().is_ok() {
        claims.note("offset", Field::Offset, first);
    }
    claims.note("total", Field::Total(Total::OfRows), total);
}
