//! SQLite's complaints, reworded to say what to write instead.

use super::fields::Fields;
use super::problem::Problem;
use super::query::{Query, Reference};
use super::schema::Use;
use super::table::Table;
use super::token::quoted;
use crate::excerpt::clip;
use crate::request::suggestion;

/// An error lists this many of a table's fields, or of the tools.
const MAX_NAMES_SHOWN: usize = 60;

/// A field that no row of this many pages has, when all have the same fields, is taken not to exist.
const PAGES_TO_FIND_A_FIELD: usize = 10;

/// How SQLite says that a query is nested too deeply.
const TOO_DEEP: [&str; 3] = ["tree is too large", "too deep", "Recursion limit"];

/// What other databases have, as SQLite's message names it, and what SQLite has for it.
const OTHER_DIALECTS: [(&[&str], &str); 10] = [
    (
        &[
            "date_trunc",
            "date_format",
            "to_char",
            "date_part",
            "extract",
            "year",
            "month",
            "day",
        ],
        "strftime('%Y-%m', day)",
    ),
    (
        &["now", "getdate", "curdate"],
        "datetime('now') or date('now')",
    ),
    (
        &["datediff", "date_diff", "age"],
        "julianday(later) - julianday(earlier)",
    ),
    (
        &["dateadd", "date_add", "date_sub", "interval"],
        "date(day, '-30 days')",
    ),
    (
        &["array_agg", "listagg", "json_agg"],
        "group_concat(x) or json_group_array(x)",
    ),
    (
        &["unnest", "array_length", "cardinality"],
        "json_each(x) or json_array_length(x)",
    ),
    (
        &["ilike", "regexp", "regexp_like"],
        "LIKE, which ignores letter case, or GLOB",
    ),
    (&["greatest", "least"], "max(a, b) or min(a, b)"),
    (
        &["left", "right", "split_part", "position"],
        "substr and instr",
    ),
    (
        &["stddev", "stddev_pop", "stdev"],
        "sqrt(avg(x * x) - avg(x) * avg(x))",
    ),
];

/// The message for any problem but a missing table.
pub fn explain(problem: Problem, query: &Query, uses: &[Use], tables: &[Table]) -> String {
    match problem {
        Problem::Final(message) => message,
        Problem::NoTable(name) => no_table(&name, &[]),
        Problem::NoColumn(name) => no_column(&query.reference(&name), uses, tables),
        Problem::Ambiguous(name) => format!(
            "more than one table has `{0}`. Put the table's name or alias before it, as in t.{1}.",
            clip(&name),
            as_column(query.reference(&name).column())
        ),
        Problem::Other(message) => {
            let message: String = crate::excerpt::first_chars(&message, 400).into();
            let advice = if is_about_wording(&message) {
                dialect(query, &message)
            } else if TOO_DEEP.iter().any(|it| message.contains(it)) {
                " Write IN in place of many ORs, and use fewer subqueries.".into()
            } else if message.starts_with("LIKE or GLOB pattern") {
                " Use a shorter one.".into()
            } else {
                String::new()
            };
            format!("{message}.{advice}")
        }
    }
}

/// Whether a message of SQLite's is about the words of a query, whatever its tables hold.
pub fn is_about_wording(message: &str) -> bool {
    let starts = [
        "near ",
        "unrecognized token",
        "incomplete input",
        "no such function",
    ];
    starts.iter().any(|start| message.starts_with(start))
}

fn dialect(query: &Query, message: &str) -> String {
    let function = message.strip_prefix("no such function: ");
    let is_used = |word: &&str| {
        if let Some(function) = function {
            return function.eq_ignore_ascii_case(word);
        }
        let is_operator = ["ilike", "regexp", "interval"].contains(word);
        let mut places = (0..query.tokens.len()).filter(|index| query.at(*index).is(word));
        places.any(|index| is_operator || query.at(index + 1).is("("))
    };
    let found = OTHER_DIALECTS.iter().find_map(|(words, instead)| {
        let word = words.iter().copied().find(is_used)?;
        Some(format!("In place of {word}, write {instead}."))
    });
    let advice = found.unwrap_or_else(|| match query.count(":") {
        _ if function.is_some() => "Use its own functions.".into(),
        0 => "Put text in single quotes, and a name that is a keyword or holds a dot or a dash \
              in double quotes."
            .into(),
        _ => "In place of x::type, write CAST(x AS REAL).".into(),
    });
    format!(" This is SQLite. {advice}")
}

/// The message for a table that is none of `known`.
pub fn no_table(name: &str, known: &[&str]) -> String {
    let all = match known.len() {
        1..=MAX_NAMES_SHOWN => format!(" The tables are {}.", known.join(", ")),
        _ => String::new(),
    };
    let nearest = suggestion(name.rsplit('.').next().unwrap_or(name), known.iter());
    format!(
        "there is no table `{}`. A table is a tool's name, or a name in `tables`.{nearest}{all}",
        clip(name)
    )
}

/// Whether `path` is one or two keystrokes from a field, among objects that all have the same.
pub fn is_slip(fields: &Fields, path: &str) -> bool {
    let (parent, rest) = fields.nearest(path);
    let name = rest.split('.').next().unwrap_or(rest);
    parent.is_regular() && parent.names().any(|known| is_near(name, known))
}

/// Whether a name is one or two keystrokes from another.
pub fn is_near(name: &str, known: &str) -> bool {
    /// Shorter names that differ in two letters are different words.
    const LONG_NAME: usize = 7;
    let name = clip(name).to_lowercase();
    let slips = 1..=if name.len() < LONG_NAME { 1 } else { 2 };
    slips.contains(&strsim::osa_distance(&name, &clip(known).to_lowercase()))
}

/// Whether a missing column is a mistake, rather than a field that a later page may bring.
pub fn is_hopeless(reference: &Reference, uses: &[Use], tables: &[Table]) -> bool {
    let column = reference.column();
    let mut used = uses.iter().map(|it| &tables[it.table]);
    let may_come = |table: &Table| {
        let (parent, _) = table.rows.fields.nearest(column);
        let is_unknown = !parent.is_regular() || table.pages < PAGES_TO_FIND_A_FIELD;
        !table.is_whole && (table.rows.count == 0 || (parent.objects > 0 && is_unknown))
    };
    !used.clone().any(may_come)
        || used.any(|table| is_slip(&table.rows.fields, column))
        || wrong_quotes(reference, uses, tables).is_some()
}

fn no_column(reference: &Reference, uses: &[Use], tables: &[Table]) -> String {
    let column = reference.column();
    let start = format!("there is no column `{}`.", clip(&reference.parts.join(".")));
    let mut message = [
        start,
        wrong_quotes(reference, uses, tables).unwrap_or_default(),
    ]
    .concat();
    let mut paths = Vec::new();
    let mut lists = String::new();
    for used in uses {
        let rows = &tables[used.table].rows;
        let (parent, _) = rows.fields.nearest(column);
        let names = rows.arguments().iter().map(String::as_str);
        let names = names
            .filter(|_| parent.prefix.is_empty())
            .chain(parent.names());
        let own: Vec<_> = names.map(|name| [&parent.prefix, name].concat()).collect();
        if let (0, Some(name)) = (parent.objects, parent.prefix.strip_suffix('.')) {
            lists += &format!(
                " In {}, `{name}` is not an object. If it is an id, JOIN the table that it points \
                 to; if an array, read it with json_each({}).",
                used.name,
                as_column(name)
            );
        } else if !own.is_empty() {
            lists += &format!(" {} has {}.", used.name, listed(&own));
        }
        paths.extend(own);
    }
    if wrong_quotes(reference, uses, tables).is_none() {
        message += &match paths.iter().any(|path| path.eq_ignore_ascii_case(column)) {
            true => {
                " Check the table's name or alias before it, and what a subquery selects.".into()
            }
            false => suggestion(column, paths.iter()),
        };
    }
    message + &lists
}

/// The right form, if the only fault is where the quotes are.
fn wrong_quotes(reference: &Reference, uses: &[Use], tables: &[Table]) -> Option<String> {
    let is_field = |name: &str| {
        let first = name.split('.').next().unwrap_or(name);
        uses.iter()
            .any(|it| tables[it.table].rows.fields.has(first))
    };
    let nested = |path: &[String]| quoted(&clip(&path.join(".")));
    let advice = match reference.parts.as_slice() {
        path @ [parent, _, ..] if is_field(parent) => {
            format!(
                "A nested field is one name in double quotes: write {}.",
                nested(path)
            )
        }
        [table, path @ ..] if path.len() > 1 && is_field(&path[0]) => {
            let (table, path) = (clip(table), nested(path));
            format!("A nested field is one name in double quotes: write {table}.{path}.")
        }
        [text] if reference.looks_like_text && !is_field(text) => {
            format!(
                "Text goes in single quotes: write '{}'.",
                clip(text).replace('\'', "''")
            )
        }
        [whole] if !is_field(whole) => {
            let (table, path) = whole.split_once('.').filter(|(_, path)| is_field(path))?;
            let (table, path) = (clip(table), as_column(path));
            format!("If `{table}` is a table's alias, it goes outside the quotes: {table}.{path}.")
        }
        _ => return None,
    };
    Some(format!(" {advice}"))
}

/// A column's name as SQL.
fn as_column(name: &str) -> String {
    match name.chars().all(|it| it.is_alphanumeric() || it == '_') {
        true => clip(name),
        false => quoted(&clip(name)),
    }
}

fn listed(names: &[String]) -> String {
    let shown = names
        .iter()
        .take(MAX_NAMES_SHOWN)
        .map(|name| as_column(name));
    let more = (names.len() > MAX_NAMES_SHOWN).then(|| "and more".to_owned());
    shown.chain(more).collect::<Vec<_>>().join(", ")
}
