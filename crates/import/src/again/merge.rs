//! Brings what the API changed into the user's catalog, part by part.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use porthole_conventions::matching::is_among;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::changes::Changes;
use super::comments;
use super::earlier::{self, Earlier, Origin};
use super::parts::{self, Part, inner_table, put};
use super::record::Stamps;
use crate::Options;
use crate::draft::{Draft, Fate, Outcome};
use crate::lookups;
use crate::names::API_REQUEST;

/// The keys of a tool that change no request by themselves, or that only the user can know better.
const SAFE_TO_KEEP: &str = "description list paging pinned returns tags";
/// The keys that a catalog without a record cannot have had, and so cannot have lost to an edit.
const NEWER_THAN_RECORDS: &str = "accept list other_paths returns";

/// The earlier catalog with the changes that lead to `fresh`, which is the draft's text.
pub fn merge(
    earlier: &Earlier,
    draft: &Draft,
    fresh: &str,
    given: &Options,
) -> Result<(String, Changes)> {
    let fresh: DocumentMut = fresh.parse()?;
    let mut merge = Merge {
        earlier,
        fresh_tools: earlier::tools(&fresh)
            .map(|tool| (earlier::name(tool), tool))
            .collect(),
        changes: Changes::default(),
        conflicts: Vec::new(),
    };
    let mut document = earlier.document.clone();
    merge.settings(&mut document, &fresh, given);
    merge.tools(&mut document, draft);
    let added = merge.additions(draft);
    merge.lookups(&mut document, &fresh, &added)?;
    ensure!(
        merge.conflicts.is_empty(),
        "your edits cannot be kept safely:\n  {}\nUndo such an edit, or delete the tool's \
         `imported` line to keep the tool as it is from now on",
        merge.conflicts.join("\n  ")
    );
    let record = renew_record(&mut document, &fresh).context("its record cannot be written")?;
    Ok((format!("{document}{record}{added}"), merge.changes))
}

struct Merge<'a> {
    earlier: &'a Earlier,
    fresh_tools: BTreeMap<&'a str, &'a Table>,
    changes: Changes,
    /// What cannot be merged without a risk of wrong requests.
    conflicts: Vec<String>,
}

impl Merge<'_> {
    fn settings(&mut self, mine: &mut DocumentMut, fresh: &DocumentMut, given: &Options) {
        let (mine, fresh) = (mine.as_table_mut(), fresh.as_table());
        let parts = [parts::of_settings(mine), parts::of_settings(fresh)].concat();
        let imported = match &self.earlier.settings {
            Some(stamps) => stamps.clone(),
            None if self.earlier.is_edited => Stamps::of(fresh, &parts),
            None => Stamps::of(mine, &parts),
        };
        self.changes.had_no_record = self.earlier.settings.is_none() && self.earlier.is_edited;
        // An option on the command line outranks an edit.
        for (key, option) in [("auth", &given.auth), ("base_url", &given.base_url)] {
            let part = Part::Setting("upstream".into(), key.into());
            if option.is_some() && part.read(mine) != part.read(fresh) {
                part.copy(fresh, mine);
                self.changes.updated.push(format!("settings: {part}"));
            }
        }
        self.parts("settings", parts, mine, fresh, &imported);
    }

    /// Updates, keeps or removes each tool that came from an operation.
    fn tools(&mut self, document: &mut DocumentMut, draft: &Draft) {
        let Some(tools) = document
            .get_mut("tool")
            .and_then(Item::as_array_of_tables_mut)
        else {
            return;
        };
        let outcomes = draft
            .outcomes
            .iter()
            .filter_map(|it| Some((it.past.identity?, it)));
        let outcomes = BTreeMap::from_iter(outcomes);
        let mut stays = Vec::new();
        for (tool, origin) in tools.iter_mut().zip(&self.earlier.origins) {
            stays.push(match origin {
                Some(origin) => self.tool(tool, origin, outcomes.get(&origin.identity).copied()),
                None => true,
            });
        }
        let mut stays = stays.into_iter();
        tools.retain(|_| stays.next() == Some(true));
    }

    /// Returns whether the tool stays.
    fn tool(&mut self, mine: &mut Table, origin: &Origin, today: Option<&Outcome>) -> bool {
        let name = earlier::name(mine).to_owned();
        if let Some(fresh) = today.and_then(|it| self.fresh_tools.get(it.name.as_str()).copied()) {
            let parts = [parts::of_tool(mine), parts::of_tool(fresh)].concat();
            let imported = origin
                .stamps
                .clone()
                .unwrap_or_else(|| presumed_stamps(fresh));
            self.parts(&name, parts, mine, fresh, &imported);
            for part in outdated_renames(mine, fresh, &imported) {
                self.conflict(&name, &part);
            }
            put(mine, "imported", fresh.get("imported").cloned());
            return true;
        }
        let fate = today.map(|it| &it.fate);
        let why = match fate {
            Some(Fate::HeldBack(reason)) => format!("its operation is held back: {reason}"),
            Some(Fate::Unusable(reason)) => format!("its operation cannot be used: {reason}"),
            Some(_) => "--include and --exclude leave it out".into(),
            None => "the description has no such operation".into(),
        };
        // A fault in the description says nothing against a tool that works.
        let is_faulty = matches!(fate, Some(Fate::Unusable(_)));
        let stays = self.earlier.is_edited && (is_faulty || is_edited(mine, origin));
        let lines = match fate {
            _ if !stays => &mut self.changes.removed,
            Some(Fate::NotChosen) => &mut self.conflicts,
            _ => &mut self.changes.kept,
        };
        lines.push(format!("{name}: {why}"));
        stays
    }

    /// Takes from `fresh` each part that the user left alone.
    fn parts(
        &mut self,
        owner: &str,
        parts: Vec<Part>,
        mine: &mut dyn TableLike,
        fresh: &dyn TableLike,
        imported: &Stamps,
    ) {
        let (mut updated, mut kept) = (Vec::new(), Vec::new());
        for part in BTreeSet::from_iter(parts) {
            let (old, new) = (part.read(mine), part.read(fresh));
            if old == new || imported.had(&part, new.as_deref()) || is_orphan(&part, mine) {
                continue;
            }
            let is_untouched = imported.had(&part, old.as_deref());
            if is_untouched && part.copy(fresh, mine).is_some() {
                updated.push(match (old, new) {
                    (None, _) => format!("+{part}"),
                    (_, None) => format!("-{part}"),
                    _ => part.to_string(),
                });
            } else if !is_untouched && is_safe_to_keep(&part, mine, fresh) {
                kept.push(part.to_string());
            } else {
                self.conflict(owner, &part);
            }
        }
        if !updated.is_empty() {
            self.changes
                .updated
                .push(format!("{owner}: {}", updated.join(", ")));
        }
        if !kept.is_empty() {
            let line = format!("{owner}: {}, which the API changed too", kept.join(", "));
            self.changes.kept.push(line);
        }
    }

    fn conflict(&mut self, owner: &str, part: &Part) {
        self.conflicts
            .push(format!("{owner}: you and the API both changed {part}"));
    }

    /// The text of the tools that the catalog does not have yet.
    fn additions(&mut self, draft: &Draft) -> String {
        let mut text = String::new();
        for outcome in &draft.outcomes {
            let line = format!("{}: GET {}", outcome.name, outcome.path);
            match &outcome.fate {
                Fate::Taken(tool) if outcome.past.name.is_none() => {
                    text += tool;
                    self.changes.added.push(line);
                }
                Fate::Removed => self.changes.left_out.push(line),
                _ => {}
            }
        }
        if draft.options.api_request && self.earlier.names().all(|name| name != API_REQUEST) {
            text += &crate::writer::api_request();
            self.changes.added.push(format!("{API_REQUEST}: any path"));
        }
        text
    }

    /// Adds the sets of suffixes that tools now use, and removes the imported ones that none does.
    fn lookups(&mut self, mine: &mut DocumentMut, fresh: &DocumentMut, added: &str) -> Result<()> {
        let used_before = used_sets(&self.earlier.document);
        let mut used = used_sets(mine);
        used.extend(used_sets(&added.parse()?));
        if used == used_before {
            return Ok(());
        }
        let sets = inner_table(mine.as_table_mut(), "lookups").context("[lookups] is no table")?;
        for name in &used {
            if !sets.contains_key(name) {
                put(
                    sets,
                    name,
                    fresh.get("lookups").and_then(|it| it.get(name)).cloned(),
                );
            }
        }
        // A tool that leaves a set must not leave the user's edit to that set behind.
        for name in used_before.difference(&used) {
            if self.earlier.is_edited && sets.get(name).is_some_and(|set| is_edited_set(name, set))
            {
                self.conflicts
                    .push(format!("you and the API both changed lookups.{name}"));
            }
            sets.remove(name);
        }
        Ok(())
    }
}

/// Without a record, the tool is taken to have been imported as it would be today.
fn presumed_stamps(fresh: &Table) -> Stamps {
    let mut parts = parts::of_tool(fresh);
    parts.retain(|part| !matches!(part, Part::Key(key) if is_among(NEWER_THAN_RECORDS, key)));
    Stamps::of(fresh, &parts)
}

/// A comment counts as an edit, since it would go with the tool.
fn is_edited(tool: &Table, origin: &Origin) -> bool {
    comments::are_in(tool) || origin.stamps != Some(Stamps::of_tool(tool))
}

/// The imported arguments that the user renamed, with `wire`, and that the API changed or dropped.
fn outdated_renames(mine: &Table, fresh: &Table, imported: &Stamps) -> Vec<Part> {
    let wires = arguments(mine).filter_map(|argument| argument.get("wire")?.as_str());
    let mut parts = Vec::from_iter(wires.map(|wire| Part::Argument(wire.into())));
    parts.retain(|part| {
        let is_renamed = part.item(mine).is_none() && !imported.had(part, None);
        is_renamed && !imported.had(part, part.read(fresh).as_deref())
    });
    parts
}

fn arguments(tool: &Table) -> impl Iterator<Item = &Item> {
    let args = tool.get("args").and_then(Item::as_table_like);
    args.into_iter()
        .flat_map(TableLike::iter)
        .map(|(_, argument)| argument)
}

/// Whether this is the description of an argument that the tool does not have.
fn is_orphan(part: &Part, tool: &dyn TableLike) -> bool {
    matches!(part, Part::ArgumentDescription(name) if Part::Argument(name.clone()).item(tool).is_none())
}

/// Whether the user's side of a part that both changed can stand. An edited path or argument
/// cannot: the API may ignore it, or have something new in reach of it.
fn is_safe_to_keep(part: &Part, mine: &dyn TableLike, fresh: &dyn TableLike) -> bool {
    match part {
        Part::Key(key) => is_among(SAFE_TO_KEEP, key),
        Part::Setting(..) | Part::ArgumentDescription(_) => true,
        Part::Argument(name) => {
            let path = fresh.get("path").and_then(Item::as_str).unwrap_or_default();
            let is_required = part
                .item(fresh)
                .is_some_and(|it| it.get("required").is_some());
            part.item(mine).is_none() && !is_required && !path.contains(&format!("{{{name}}}"))
        }
    }
}

fn used_sets(document: &DocumentMut) -> BTreeSet<String> {
    let all = earlier::tools(document).flat_map(arguments);
    let names = all.filter_map(|argument| argument.get("lookups")?.as_str());
    names.map(String::from).collect()
}

/// An imported set is named after its suffixes, so an edit shows.
fn is_edited_set(name: &str, set: &Item) -> bool {
    let suffixes = set.as_table_like().into_iter().flat_map(TableLike::iter);
    let suffixes = suffixes.map(|(suffix, takes)| (suffix, takes.as_str().unwrap_or_default()));
    lookups::set_name(BTreeMap::from_iter(suffixes).into_iter()) != name
}

/// Replaces the `[import]` table and the omissions above it. Where there is none, returns it as
/// text.
fn renew_record(mine: &mut DocumentMut, fresh: &DocumentMut) -> Option<String> {
    let record = fresh.get("import")?.as_table()?;
    let omissions = record.decor().prefix()?.as_str()?.strip_suffix('\n')?;
    let Some(old) = mine.get_mut("import") else {
        return Some(format!("{omissions}\n[import]\n{record}"));
    };
    for key in ["include", "exclude", "operations", "settings"] {
        put(old.as_table_like_mut()?, key, record.get(key).cloned());
    }
    if let Some(old) = old.as_table_mut() {
        let comments = old
            .decor()
            .prefix()
            .and_then(|it| it.as_str())
            .unwrap_or("\n");
        let above = format!("{omissions}{comments}");
        old.decor_mut().set_prefix(above);
    }
    Some(String::new())
}
