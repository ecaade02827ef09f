//! Fills a path template, and proves that the result is the path of this tool and no other.

use porthole_catalog::route::{Neighbour, Readings, Route};
use porthole_catalog::url::is_plain_segment;
use porthole_catalog::{Arg, Shape, Slashes, Style, Tool};
use porthole_conventions::overrides::decode_fully;

use super::query::{Query, encode_rest};
use super::style;
use super::value::Value;

/// What RFC 3986 lets a path hold beside unreserved characters.
const KEPT: &str = "/!$&'()*+,;=:@";
/// Stands in for a value, to learn whether a fault lies with that value. No template spells it.
const HARMLESS: &str = "{}";

/// An encoded path with no leading slash, each segment of which is one step down.
#[derive(Debug)]
pub struct Path(String);

/// The value of a path argument.
#[derive(Clone)]
pub struct Piece<'a> {
    arg: &'a Arg<'a>,
    encoded: String,
}

impl Path {
    /// `may_use` says whether the caller may use the tool of that name.
    pub fn fill(
        tool: &Tool,
        pieces: &[Piece],
        may_use: &dyn Fn(&str) -> bool,
    ) -> Result<Path, String> {
        let template = tool.path;
        if leaves_its_place(template, pieces) {
            let at_fault = at_fault(pieces, |pieces| leaves_its_place(template, pieces));
            return Err(not_plain(&at_fault));
        }
        if !tool.neighbours.is_empty() {
            for neighbour in reached(&tool.neighbours, template, pieces) {
                check_visit(neighbour, template, pieces, may_use)?;
            }
        }
        Ok(Path(join(template, pieces, Piece::as_sent)))
    }

    /// The text that follows the base URL.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<'a> Piece<'a> {
    /// A query inside a whole path moves to `query`.
    pub fn new(arg: &'a Arg<'a>, value: Value, query: &mut Query) -> Result<Self, String> {
        let encoded = match value {
            Value::Single(text) if arg.shape == Shape::Subpath => subpath(arg, &text, query)?,
            Value::Single(text) if text.trim().is_empty() => return Err(empty(arg)),
            value => style::path(arg, value),
        };
        if arg.shape != Shape::Subpath && arg.style != Style::Matrix && vanishes(&encoded) {
            return Err(empty(arg));
        }
        Ok(Piece { arg, encoded })
    }

    fn as_sent(&self) -> String {
        self.encoded.clone()
    }

    /// Where encoded slashes are allowed, the steps between them are judged one by one.
    fn as_judged(&self) -> String {
        let is_allowed = match self.arg.slashes {
            Slashes::Never => false,
            Slashes::InUrl => self.is_url(),
            Slashes::Always => true,
        };
        if is_allowed {
            self.encoded.replace("%2F", "/")
        } else {
            self.as_sent()
        }
    }

    /// Both `https://host/a` and `git@host:a/b` have a colon before any slash.
    fn is_url(&self) -> bool {
        let first_step = self.encoded.split("%2F").next();
        first_step.is_some_and(|step| step.contains("%3A"))
    }

    fn has_slash(&self) -> bool {
        self.encoded.contains("%2F")
    }
}

fn subpath(arg: &Arg, text: &str, query: &mut Query) -> Result<String, String> {
    let (path, rest) = text.trim().split_once('?').unwrap_or((text.trim(), ""));
    if path.contains("://") || text.contains('#') {
        return Err(format!(
            "`{}` must be a path under the API's base URL, with no host or #fragment.",
            arg.name
        ));
    }
    query.0.extend(Query::parse(rest).0);
    Ok(encode_rest(path.trim_start_matches('/'), KEPT))
}

/// Servers merge slashes and drop `;parameters`, so `users/;a` would be read as the list `users/`.
fn vanishes(encoded: &str) -> bool {
    decode_fully(encoded)
        .split('/')
        .all(|step| step.trim().is_empty() || step.trim_start().starts_with(';'))
}

fn empty(arg: &Arg) -> String {
    format!(
        "`{}` cannot be empty, be only slashes or start with `;`.",
        arg.name
    )
}

fn join<'a>(template: &str, pieces: &[Piece<'a>], spelling: fn(&Piece<'a>) -> String) -> String {
    let parts = template.split(['{', '}']).enumerate();
    parts
        .map(|(position, part)| {
            let is_hole = position % 2 == 1;
            match pieces.iter().find(|it| is_hole && it.arg.wire == part) {
                Some(piece) => spelling(piece),
                None => encode_rest(part, KEPT),
            }
        })
        .collect()
}

fn leaves_its_place(template: &str, pieces: &[Piece]) -> bool {
    !join(template, pieces, Piece::as_judged)
        .split('/')
        .all(is_plain_segment)
}

fn not_plain(at_fault: &[&Piece]) -> String {
    let slash = match at_fault.first().map(|piece| piece.arg) {
        Some(arg) if arg.shape == Shape::Subpath => "an encoded slash",
        Some(arg) if arg.slashes == Slashes::Always => "a slash that is encoded already",
        Some(arg) if arg.slashes == Slashes::InUrl => "a slash, but for a plain one in a URL",
        _ => "a slash, however it is encoded",
    };
    format!(
        "{} cannot hold `.` or `..` as a step, a backslash, a control character or {slash}. \
         Nothing was sent.",
        names(at_fault)
    )
}

/// The neighbours to which some server would give the path.
fn reached<'n>(
    neighbours: &'n [Neighbour],
    template: &str,
    pieces: &[Piece],
) -> Vec<&'n Neighbour<'n>> {
    let readings = Readings::of(&join(template, pieces, Piece::as_sent));
    let own = Route::parse(template, |hole| {
        pieces
            .iter()
            .any(|it| it.arg.wire == hole && it.has_slash())
    });
    let all = neighbours.iter();
    all.filter(|it| {
        own.as_ref()
            .is_none_or(|own| it.route.beside(own).takes(&readings))
    })
    .collect()
}

/// `users/{name}` may read `users/me` for a caller who has that tool too. A value with a slash is
/// always refused: it was meant as one name, and the other operation's reply would be no answer.
fn check_visit(
    neighbour: &Neighbour,
    template: &str,
    pieces: &[Piece],
    may_use: &dyn Fn(&str) -> bool,
) -> Result<(), String> {
    let at_fault = at_fault(pieces, |pieces| {
        !reached(std::slice::from_ref(neighbour), template, pieces).is_empty()
    });
    if neighbour.tool.is_some_and(may_use) && !at_fault.iter().any(|piece| piece.has_slash()) {
        return Ok(());
    }
    Err(format!(
        "this tool does not take that value of {}: the path would be another operation's. \
         Nothing was sent.",
        names(&at_fault)
    ))
}

/// The pieces that a fault needs. It remains when all the others are made harmless.
fn at_fault<'p, 'a>(
    pieces: &'p [Piece<'a>],
    has_fault: impl Fn(&[Piece]) -> bool,
) -> Vec<&'p Piece<'a>> {
    let (mut trial, mut needed) = (pieces.to_vec(), Vec::new());
    for (position, piece) in pieces.iter().enumerate() {
        trial[position].encoded = HARMLESS.into();
        if !has_fault(&trial) {
            trial[position] = piece.clone();
            needed.push(piece);
        }
    }
    needed
}

fn names(pieces: &[&Piece]) -> String {
    Vec::from_iter(pieces.iter().map(|piece| format!("`{}`", piece.arg.name))).join(" and ")
}
