//! From a description to a fresh catalog: decides each operation's fate, and joins the pieces.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use porthole_catalog::listing::MAX_TOOLS_LIST_BYTES;
use typed_arena::Arena;

use crate::again::{self, Earlier, Identity, Past};
use crate::auth::Credential;
use crate::base_url::Server;
use crate::description::{Description, MAX_PATH_BYTES, Operation};
use crate::other_paths::Paths;
use crate::references::References;
use crate::selection::{self, Candidate, Choice};
use crate::tool::ToolMaker;
use crate::tree::{Budget, Node};
use crate::{Import, MAX_BYTES, Omitted, Options, Report, hold_back, names, plain_text, writer};

/// Reading TOML takes some 300 bytes for each value. NetBox's catalog has 25,000.
const MAX_CATALOG_VALUES: usize = 1_000_000;
/// Clients give a server's instructions to the model with every conversation.
const MAX_INSTRUCTIONS_CHARS: usize = 300;

/// A catalog in pieces. It borrows nothing, so the description's tree is gone before it is
/// compiled.
pub struct Draft {
    /// One for each GET, in the order of their paths.
    pub outcomes: Vec<Outcome>,
    /// Those that it was written with, which an earlier catalog may have supplied.
    pub options: Options,
    /// The operations whose tools the user had removed from an earlier catalog.
    pub removed_before: BTreeSet<Identity>,
    head: writer::Head,
    lookups: String,
    report: Report,
}

/// What became of one operation.
pub struct Outcome {
    pub name: String,
    /// As one harmless line.
    pub path: String,
    pub identity: Identity,
    pub past: Past,
    pub fate: Fate,
}

/// Whether an operation gets a tool, or why not.
pub enum Fate {
    /// With its tool's text.
    Taken(String),
    HeldBack(&'static str),
    Unusable(String),
    /// By `--include` and `--exclude`.
    NotChosen,
    /// By the user, from an earlier catalog.
    Removed,
}

impl Draft {
    /// Reads a description, and makes a tool of each operation that is taken.
    pub fn write(text: &str, given: &Options, earlier: Option<&Earlier>) -> Result<Self> {
        ensure!(
            text.len() <= MAX_BYTES,
            "it is larger than the limit of {} MiB",
            MAX_BYTES >> 20
        );
        ensure!(
            !text.trim_start().starts_with('<'),
            "it is a web page or XML, not an OpenAPI description in JSON or YAML"
        );
        let (texts, mut budget) = (Arena::new(), Budget::default());
        let root = Node::parse(text, &mut budget);
        let root = if budget.is_exceeded() {
            root?
        } else {
            root.context("it is not an OpenAPI description")?
        };
        let references =
            References::follow(&root, given.neighbours.as_deref(), &texts, &mut budget)?;
        Self::of(Description::new(&root, &references)?, given, earlier)
    }

    fn of(file: Description, given: &Options, earlier: Option<&Earlier>) -> Result<Self> {
        let options = earlier.map_or(given.clone(), |it| it.options(given));
        let operations = file.operations()?;
        let credential = Credential::choose(file, &operations, options.auth.as_deref())?;
        let server = Server::choose(file, &operations, &options)?;
        let mut draft = Draft {
            outcomes: Vec::new(),
            removed_before: earlier.map(Earlier::removed).unwrap_or_default(),
            head: head(file),
            lookups: String::new(),
            report: Report::new(file, &credential, &server),
            options,
        };
        draft.report.credit_earlier_catalog(given, &draft.options);

        let candidates = candidates(&operations, &server, earlier);
        let choices = selection::choose(&candidates, &draft.options, given)?;
        let records = hold_back::Records::of(&operations);
        let verdicts = candidates.iter().zip(choices);
        let verdicts =
            Vec::from_iter(verdicts.map(|(it, choice)| verdict(file, it, choice, &records)));
        let mut maker = ToolMaker {
            file,
            operations: operations.len(),
            credential: &credential,
            server: &server,
            paths: Paths::of(file, &operations, &server),
            lookups: Default::default(),
        };
        let mut size = Size::default();
        for (candidate, verdict) in candidates.into_iter().zip(verdicts) {
            let fate = match verdict {
                Some(fate) => fate,
                None => take(&candidate, &mut maker, &mut size)?,
            };
            draft.add(candidate, fate);
        }
        draft.lookups = writer::lookups(maker.lookups.sets.iter());
        Ok(draft)
    }

    fn add(&mut self, candidate: Candidate, fate: Fate) {
        let Candidate {
            operation,
            name,
            identity,
            past,
            ..
        } = candidate;
        let (report, path) = (&mut self.report, plain_text::line(operation.path));
        match &fate {
            Fate::Taken(_) => {
                self.head.accepts_any |= !operation.reply.may_be_plain_json();
                let tag = plain_text::line(operation.tags().next().unwrap_or("none"));
                *report.taken_by_tag.entry(tag).or_default() += 1;
                report.taken.push((name.clone(), path.clone()));
            }
            Fate::HeldBack(reason) => report.held_back.push(Omitted::new(&name, &path, reason)),
            Fate::Unusable(reason) => report.unusable.push(Omitted::new(&name, &path, reason)),
            Fate::NotChosen => report.not_chosen += 1,
            Fate::Removed => {}
        }
        self.outcomes.push(Outcome {
            name,
            path,
            identity,
            past,
            fate,
        });
    }

    /// The whole catalog. Its tools go behind search if their list would be too long.
    pub fn finish(&self) -> Result<Import> {
        ensure!(
            !self.report.taken.is_empty() || self.options.api_request,
            "no GET operation is left to take\n{}",
            self.report.omissions().trim_end()
        );
        let listed = self.join(false)?;
        if listed.report.searchable || listed.report.tools_list_bytes <= MAX_TOOLS_LIST_BYTES {
            Ok(listed)
        } else {
            self.join(true)
        }
    }

    fn join(&self, search: bool) -> Result<Import> {
        let mut body = writer::head(&self.head, search, &self.report);
        let record = again::catalog_record(self, &body)?;
        body.extend([&writer::omissions(&self.report), &record, &self.lookups].map(String::as_str));
        for outcome in &self.outcomes {
            if let Fate::Taken(text) = &outcome.fate {
                body += text;
            }
        }
        if self.options.api_request {
            body += &writer::api_request();
        }
        let (catalog, mut report) = (again::sealed(&body), self.report.clone());
        report
            .measure(&catalog)
            .context("its catalog does not compile")?;
        Ok(Import { catalog, report })
    }
}

fn head(file: Description) -> writer::Head {
    let title = plain_text::line(file.info("title").unwrap_or_default());
    let about = file.info("description").unwrap_or_default();
    let mut instructions = plain_text::shorten(about, MAX_INSTRUCTIONS_CHARS);
    if !title.is_empty() {
        instructions = format!("Read-only access to {title}. {instructions}");
    }
    writer::Head {
        name: names::server(&title),
        instructions: instructions.trim().into(),
        accepts_any: false,
    }
}

/// Names every operation. One that the earlier catalog has keeps the name that it has there.
fn candidates<'o, 'a>(
    operations: &'o [Operation<'a>],
    server: &Server,
    earlier: Option<&Earlier>,
) -> Vec<Candidate<'o, 'a>> {
    let mut candidates = Vec::new();
    for (operation, name) in operations.iter().zip(names::tools(operations)) {
        let path = server.path_of(operation).unwrap_or(operation.path.into());
        candidates.push(Candidate {
            operation,
            identity: Identity::new(&path, &name),
            own_name: name.clone(),
            name,
            past: Past::default(),
        });
    }
    let Some(earlier) = earlier else {
        return candidates;
    };
    let pasts = earlier.recognise(&Vec::from_iter(candidates.iter().map(|it| it.identity)));
    let mut used = earlier.names().map(String::from).collect();
    for (candidate, past) in candidates.iter_mut().zip(pasts) {
        candidate.name = match &past.name {
            Some(name) => name.clone(),
            None => names::distinct(&candidate.own_name, candidate.operation, &mut used),
        };
        candidate.past = past;
    }
    candidates
}

/// The fate of an operation that gets no tool. One with none is tried.
fn verdict(
    file: Description,
    candidate: &Candidate,
    choice: Choice,
    records: &hold_back::Records,
) -> Option<Fate> {
    if candidate.operation.path.len() > MAX_PATH_BYTES {
        return Some(Fate::Unusable(format!(
            "its path is over {MAX_PATH_BYTES} bytes"
        )));
    }
    match choice {
        Choice::Excluded | Choice::NotIncluded => Some(Fate::NotChosen),
        Choice::Named => None,
        Choice::Included | Choice::Removed => {
            let held_back =
                hold_back::reason(file, candidate.operation, records).map(Fate::HeldBack);
            held_back.or((choice == Choice::Removed).then_some(Fate::Removed))
        }
    }
}

fn take(candidate: &Candidate, maker: &mut ToolMaker, size: &mut Size) -> Result<Fate> {
    let text = match maker.write(candidate.operation, &candidate.name) {
        Ok(text) => text,
        Err(reason) => return Ok(Fate::Unusable(reason)),
    };
    size.add(&text)?;
    let record = again::tool_record(candidate.identity, &text)?;
    Ok(Fate::Taken(text + &record))
}

/// How large the catalog has grown. One shared schema can be repeated in every tool.
#[derive(Default)]
struct Size {
    bytes: usize,
    values: usize,
}

impl Size {
    fn add(&mut self, tool: &str) -> Result<()> {
        self.bytes += tool.len();
        self.values += tool.matches([',', '\n']).count();
        ensure!(
            self.bytes <= MAX_BYTES && self.values <= MAX_CATALOG_VALUES,
            "its catalog would have over {} MiB or {MAX_CATALOG_VALUES} values; choose less with --include",
            MAX_BYTES >> 20
        );
        Ok(())
    }
}
