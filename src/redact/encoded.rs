//! A text file inside a JSON string: in base64, as the APIs of code hosts and clouds send one, or
//! as it is, with a table in it.

use std::ops::ControlFlow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use memchr::memmem;

use super::content::Search;
use super::csv::Tables;
use super::look::Look;
use super::pieces::{self, Layout};
use super::zone::Zone;
use crate::json::Json;

/// A larger string is not decoded, since that takes several copies of it. Code hosts send no file
/// of more than 1 MB in this way.
const MAX_BYTES: usize = 2 << 20;
/// So much of a string's start must decode to text before the rest is tried.
const OPENING_BYTES: usize = 16;

/// The base64 of the masked text, if a JSON string is the base64 of a text that has a secret.
pub fn masked_base64(string: Json, search: Search) -> Option<String> {
    let opening = STANDARD
        .decode(string.text().get(1..=OPENING_BYTES)?)
        .ok()?;
    let is_text = |byte: &u8| *byte >= b' ' || byte.is_ascii_whitespace();
    if string.text().len() > MAX_BYTES || !opening.iter().all(is_text) {
        return None;
    }
    let encoded = string.as_str()?.replace(['\r', '\n'], "");
    let text = String::from_utf8(STANDARD.decode(encoded).ok()?).ok()?;
    let masked = masked_file(&text, search);
    (masked != text).then(|| STANDARD.encode(masked))
}

/// The masked text of a JSON string, if it has a table with a password in it. Code and prose can
/// pass for tables, so its header or a cell must look the part.
pub fn masked_table(string: Json, search: Search) -> Option<String> {
    let written = string.text();
    let has = |escape: &[u8]| memmem::find(written.as_bytes(), escape).is_some();
    let may_have_table = written.len() <= MAX_BYTES
        && memchr::memchr(b'\\', written.as_bytes()).is_some()
        && (has(br"\u00") || (has(br"\n") && search.names.may_be_in(written)));
    let text = may_have_table.then(|| string.as_str())??;
    let mut tables = Tables::new(&text, search, Zone::Open, false);
    while tables.at < text.len() {
        let mut most = None;
        let _ = tables.row(&mut |cell| {
            most = most.max(Some(Look::of(text[cell].trim_matches(['"', '`']))));
            ControlFlow::Continue(())
        });
        if most.is_some_and(|look| look >= tables.least_look) {
            return Some(masked_file(&text, search));
        }
    }
    None
}

fn masked_file(text: &str, search: Search) -> String {
    let mut masked = String::with_capacity(text.len());
    let _ = pieces::mask(text, Layout::Free, search, Zone::Open, &mut |piece| {
        masked += piece;
        ControlFlow::Continue(())
    });
    masked
}
