//! The catalog that an import is about to replace, and which of today's operations it knew.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, Item, Table};

use super::record::{self, Identity, Stamps};
use super::seal;
use crate::Options;

/// A catalog that an import wrote, and that its user may have edited since.
pub struct Earlier {
    pub document: DocumentMut,
    pub is_edited: bool,
    /// `None` for a catalog that was written without a record.
    pub settings: Option<Stamps>,
    /// For each of the document's tools, where it came from, unless it is the user's own.
    pub origins: Vec<Option<Origin>>,
    /// The operations that it was given. Those without a tool were removed by the user.
    pub known: BTreeSet<Identity>,
}

/// What is known of a tool's import.
pub struct Origin {
    pub identity: Identity,
    /// `None` where nothing shows what was imported and what was edited.
    pub stamps: Option<Stamps>,
}

/// What the earlier catalog says of one of today's operations.
#[derive(Clone, Default)]
pub struct Past {
    /// Who it was then, if it was known.
    pub identity: Option<Identity>,
    /// The name of its tool, which tokens and prompts rely on.
    pub name: Option<String>,
    /// Whether the user removed its tool, or may have.
    pub is_removed: bool,
}

impl Earlier {
    pub fn read(text: &str) -> Result<Self> {
        let is_edited = !seal::is_unedited(text);
        let mut document: DocumentMut =
            (crate::writer::without_omissions(text).parse()).context("it is not valid TOML")?;
        let record = document.get("import");
        ensure!(
            record.is_some() || seal::is_in(text),
            "it was not written by an import"
        );
        let (settings, mut known) = match record {
            Some(record) => read_record(record).context("its [import] table is damaged")?,
            None => (None, BTreeSet::new()),
        };
        if let Some(tools) = document.get_mut("tool") {
            let tables = std::mem::take(tools).into_array_of_tables().ok();
            *tools = Item::ArrayOfTables(tables.context("its `tool` is not a list of tables")?);
        }
        let origins = tools(&document).map(|tool| origin(tool, settings.is_some(), is_edited));
        let origins: Vec<_> = origins.collect::<Result<_>>()?;
        known.extend(origins.iter().flatten().map(|origin| origin.identity));
        Ok(Earlier {
            document,
            is_edited,
            settings,
            origins,
            known,
        })
    }

    /// The options to import with. Those of an edited catalog stand until others are given.
    pub fn options(&self, given: &Options) -> Options {
        let mut options = given.clone();
        if self.is_edited {
            for (key, patterns) in [
                ("include", &mut options.include),
                ("exclude", &mut options.exclude),
            ] {
                if patterns.is_empty() {
                    *patterns = self.patterns(key);
                }
            }
            options.auth = options.auth.or(self.upstream("auth"));
            options.base_url = options.base_url.or(self.upstream("base_url"));
        }
        options
    }

    /// The operations whose tools the user removed. They stay so even if they vanish for a while.
    pub fn removed(&self) -> BTreeSet<Identity> {
        let present = BTreeSet::from_iter(self.origins.iter().flatten().map(|it| it.identity));
        &self.known - &present
    }

    /// The names that its tools have.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        tools(&self.document).map(name)
    }

    /// The past of each of today's operations.
    pub fn recognise(&self, today: &[Identity]) -> Vec<Past> {
        let mut names = BTreeMap::new();
        for (origin, name) in self.origins.iter().zip(self.names()) {
            if let Some(origin) = origin {
                names.entry(origin.identity).or_insert(name);
            }
        }
        let has_no_record = self.settings.is_none();
        let pasts = pair_up(today, &self.known).into_iter().map(|identity| {
            let name = identity
                .and_then(|it| names.get(&it))
                .map(|it| it.to_string());
            let is_removed =
                self.is_edited && name.is_none() && (identity.is_some() || has_no_record);
            Past {
                identity,
                name,
                is_removed,
            }
        });
        pasts.collect()
    }

    fn patterns(&self, key: &str) -> Vec<String> {
        let listed = self
            .document
            .get("import")
            .and_then(|it| it.get(key)?.as_array());
        let texts = listed.into_iter().flatten().filter_map(|it| it.as_str());
        texts.map(String::from).collect()
    }

    fn upstream(&self, key: &str) -> Option<String> {
        Some(self.document.get("upstream")?.get(key)?.as_str()?.into())
    }
}

/// Each `[[tool]]` of a catalog.
pub fn tools(document: &DocumentMut) -> impl Iterator<Item = &Table> {
    document
        .get("tool")
        .and_then(Item::as_array_of_tables)
        .into_iter()
        .flatten()
}

/// A tool's name, which is empty if it has none.
pub fn name(tool: &Table) -> &str {
    tool.get("name").and_then(Item::as_str).unwrap_or_default()
}

fn read_record(record: &Item) -> Option<(Option<Stamps>, BTreeSet<Identity>)> {
    let settings = Stamps::read(record.get("settings")?.as_str()?)?;
    let known = record::read_identities(record.get("operations")?.as_str()?)?;
    Some((Some(settings), known))
}

fn origin(tool: &Table, has_record: bool, is_edited: bool) -> Result<Option<Origin>> {
    if let Some(imported) = tool.get("imported") {
        let damaged = || format!("the `imported` line of {} is damaged", name(tool));
        let read = imported.as_str().and_then(record::read_tool);
        let (identity, stamps) = read.with_context(damaged)?;
        return Ok(Some(Origin {
            identity,
            stamps: Some(stamps),
        }));
    }
    let path = tool.get("path").and_then(Item::as_str).unwrap_or_default();
    let is_from_operation = !has_record && name(tool) != crate::names::API_REQUEST;
    Ok(is_from_operation.then(|| Origin {
        identity: Identity::new(path, name(tool)),
        stamps: (!is_edited).then(|| Stamps::of_tool(tool)),
    }))
}

/// Finds each of today's operations among the known ones: by path and name, else by path, else by
/// name. A pair counts only where neither has a rival.
fn pair_up(today: &[Identity], known: &BTreeSet<Identity>) -> Vec<Option<Identity>> {
    let mut pairs = Vec::from_iter(today.iter().map(|it| known.get(it).copied()));
    let halves: [fn(&Identity) -> [u8; 4]; 2] = [|it| it.path, |it| it.name];
    for half in halves {
        let paired = BTreeSet::from_iter(pairs.iter().flatten().copied());
        let mut alike = BTreeMap::<_, (Vec<usize>, Vec<Identity>)>::new();
        for (position, identity) in today.iter().enumerate() {
            if pairs[position].is_none() {
                alike.entry(half(identity)).or_default().0.push(position);
            }
        }
        for identity in known.difference(&paired) {
            alike.entry(half(identity)).or_default().1.push(*identity);
        }
        for (positions, identities) in alike.values() {
            if let ([position], [identity]) = (&positions[..], &identities[..]) {
                pairs[*position] = Some(*identity);
            }
        }
    }
    pairs
}
