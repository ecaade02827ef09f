//! Masks the columns of CSV by the rules for JSON's keys.

use csv::{ReaderBuilder, Terminator, WriterBuilder};

use super::mask::{Mask, REDACTED, Role, Zone};

/// Exports may put a title above the header, so each of the first rows is read as one.
const HEADER_ROWS: usize = 3;
const SAMPLE_BYTES: usize = 4096;

/// The table with its hidden cells masked, or `None` if it has none.
pub fn masked(text: &str, mask: &Mask) -> Option<String> {
    let sample = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
    // A header holds no prose, so the first line that has a delimiter tells which one.
    let lines = || sample.split(|byte| *byte == b'\n').take(HEADER_ROWS);
    let count =
        |delimiter: &u8| lines().map(|line| line.iter().filter(|byte| *byte == delimiter).count()).sum::<usize>();
    let delimiter = (*b"|\t;,").into_iter().max_by_key(count)?;
    let terminator = if lines().next()?.ends_with(b"\r") { Terminator::CRLF } else { Terminator::Any(b'\n') };
    let mut reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut writer =
        WriterBuilder::new().delimiter(delimiter).terminator(terminator).flexible(true).from_writer(Vec::new());

    let (mut columns, mut any_masked) = (Vec::<(Role, Zone)>::new(), false);
    let mut record = csv::StringRecord::new();
    for row in 0.. {
        if !reader.read_record(&mut record).ok()? {
            break;
        }
        if row < HEADER_ROWS
            && record.iter().filter(|cell| !cell.is_empty()).count() > columns.len().min(1)
            && columns.len() <= 1
        {
            columns = record.iter().map(|name| column(name, mask)).collect();
            writer.write_record(&record).ok()?;
            continue;
        }
        let cells = || record.iter().zip(columns.iter().chain(std::iter::repeat(&(Role::Plain, Zone::Open))));
        let has_values = columns.iter().any(|(role, _)| *role == Role::Value);
        let is_named =
            has_values && cells().any(|(cell, (role, _))| matches!(role, Role::Name | Role::Key) && mask.hides(cell));
        let shown = cells().map(|(cell, (role, zone))| {
            let is_hidden = *zone >= Zone::Hidden || (is_named && *role == Role::Value);
            any_masked |= is_hidden;
            if is_hidden { REDACTED } else { cell }
        });
        writer.write_record(shown).ok()?;
    }
    String::from_utf8(writer.into_inner().ok()?).ok().filter(|_| any_masked)
}

/// A column's name may be a path, as in `owner.password` or `secrets.0`.
fn column(name: &str, mask: &Mask) -> (Role, Zone) {
    let keys = name.trim().split('.').filter(|key| key.parse::<u32>().is_err()).map(|key| mask.role(key));
    let (role, zone) = keys.fold((Role::Plain, mask.zone), |(_, zone), role| (role, zone.enter(role, b'"')));
    (role, zone.max(Zone::Open.enter(mask.role(name), b'"')))
}
