//! From TOML to the compiled catalog.
//!
//! `source` reads the TOML as it is written. `upstream` and `tool` turn it into what the gateway
//! runs, and report to `problem` what it could not run safely; each part of a tool is checked in
//! the file named for it. `schema` describes each tool for `tools/list` and `details` for
//! `describe_operation`, both with the fields from `returns`. `layout` lays out the bytes.

mod argument;
mod details;
mod headers;
mod layout;
mod limits;
mod neighbours;
mod paging;
mod pattern;
mod problem;
mod returns;
mod schema;
mod source;
mod template;
mod tool;
mod upstream;

pub use headers::is_reserved_header;
pub use limits::is_usable_pattern;
pub use paging::Survey;
pub use problem::{Problem, Problems};

use porthole_conventions::words::fold;

use self::problem::Report;
use crate::compiled::Sections;
use crate::{Catalog, Results};

/// Some clients refuse more tools than this, and models choose worse among more.
const MAX_LISTED_TOOLS: usize = 40;

/// A catalog that passed every check.
#[derive(Debug)]
pub struct Compiled {
    /// What [`Catalog::open`] reads.
    pub bytes: Vec<u8>,
    /// Which of its lists can be read to their end.
    pub paging: Survey,
}

/// Checks a catalog and compiles it, or says everything that is wrong with it.
pub fn compile(toml: &str) -> Result<Compiled, Problems> {
    // A string of several lines would otherwise keep the line ends that the file was saved with.
    let toml = &toml.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut report = Report::new(toml);
    let Some(source) = source::read(toml, &mut report) else {
        return Err(report.into_problems());
    };
    let upstream = upstream::check(&source.upstream, &mut report);
    let tools = tool::check_all(&source, upstream.auth, &mut report);
    if !report.is_clean() {
        return Err(report.into_problems());
    }

    let searchable = source
        .server
        .search
        .unwrap_or(tools.len() > MAX_LISTED_TOOLS);
    let sections = layout::sections(&source, &tools, searchable);
    let [hide, allow] = [&source.results.hide, &source.results.allow]
        .map(|names| names.iter().map(|name| fold(name)).collect::<Vec<_>>());
    let catalog = Catalog {
        name: source.server.name.as_deref().unwrap_or("porthole"),
        instructions: source.server.instructions.as_deref().map(str::trim),
        searchable,
        has_sql: source.has_sql(),
        upstream,
        results: Results {
            indent: source.results.indent,
            hide: borrowed(&hide),
            allow: borrowed(&allow),
        },
        sizes: sections.each_ref().map(Vec::len),
        sections: Sections::default(),
    };
    Ok(Compiled {
        bytes: [encode(&catalog), sections.concat()].concat(),
        paging: Survey::of(&source, &tools),
    })
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain structs always serialise")
}
