//! Importing over an earlier catalog, without losing what its user did to it.
//!
//! Every import leaves a `record` of digests in the catalog. The next one reads the `earlier`
//! catalog, drafts a fresh one under the same names, and compares the record and those two
//! in `parts`. What only the API changed is taken, and what only the user changed stays. Where both
//! changed one part, `merge` keeps the user's if that is safe, and otherwise fails. `changes` says
//! what was done, and the `seal` shows a catalog that nobody edited, which is simply replaced.

mod changes;
mod comments;
mod earlier;
mod merge;
mod parts;
mod record;
mod seal;

use anyhow::{Context, Result};
use toml_edit::DocumentMut;

pub use self::changes::Changes;
pub use self::earlier::{Earlier, Past};
pub use self::record::Identity;
use self::record::Stamps;
pub use self::seal::{is_unedited, sealed};
use crate::draft::{Draft, Fate};
use crate::{Import, Options, writer};

/// The draft's `import`, with the user's edits to the earlier catalog.
pub fn carry_over(
    earlier: &Earlier,
    draft: &Draft,
    mut import: Import,
    given: &Options,
) -> Result<Import> {
    let (merged, changes) = merge::merge(earlier, draft, &import.catalog, given)?;
    if earlier.is_edited {
        import.catalog = if changes.had_no_record {
            seal::renewed(&merged, &import.catalog)
        } else {
            merged
        };
        let measured = import.report.measure(&import.catalog);
        measured.context("with your edits it would not compile")?;
    }
    import.report.changes = Some(changes);
    Ok(import)
}

/// The `imported` line for a tool of this text.
pub fn tool_record(identity: Identity, text: &str) -> Result<String> {
    let document: DocumentMut = text.parse()?;
    let tool = earlier::tools(&document)
        .next()
        .context("no tool was written")?;
    let stamps = Stamps::of_tool(tool);
    Ok(writer::tool_record(&record::write_tool(identity, &stamps)))
}

/// The `[import]` table for a draft with these settings.
pub fn catalog_record(draft: &Draft, settings: &str) -> Result<String> {
    let settings: DocumentMut = settings.parse()?;
    let stamps = Stamps::of(
        settings.as_table(),
        &parts::of_settings(settings.as_table()),
    );
    let mut known = draft.removed_before.clone();
    for outcome in &draft.outcomes {
        if matches!(outcome.fate, Fate::Taken(_) | Fate::Removed) {
            if let Some(before) = &outcome.past.identity {
                known.remove(before);
            }
            known.insert(outcome.identity);
        }
    }
    Ok(writer::catalog_record(
        &draft.options,
        &record::write_identities(&known),
        &stamps.write(),
    ))
}
