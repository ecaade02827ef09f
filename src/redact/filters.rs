//! The guard on filters. A masked value could still be spelt out by asking the API which rows
//! start with `a`, so a query that would do that, or that asks for secrets, is refused.

use porthole_catalog::{Scalar, Tool};
use porthole_conventions::credentials::Suspicion;
use porthole_conventions::matching::is_among;
use porthole_conventions::paging::is_paging_key;
use porthole_conventions::switches::{asks_for_secrets, revealing_value};
use porthole_conventions::words::{fold, split, words};

use super::Mask;
use super::content::{Known, Search, Setting, Spelling};
use super::look::is_date;
use super::names::Role;
use crate::excerpt::clip;
use crate::request::{Pair, Query};

/// Parameters whose value is a list of fields, or an expression over them.
const EXPRESSIONS: &str = "aggregate and apply compute distinct facet facetarray facets fieldselector filter filters groupby o or qs \
    searchfield searchfields select sql where";
/// Parameters that choose which fields the API sends.
const PROJECTIONS: &str = "attributes col columns field fields fl only select";
/// Parameters that name the fields to leave out.
const OMISSIONS: &str = "exclude excludefields excludes nocol omit";
/// A parameter that has one of these words orders the rows.
const ORDERS: &str = "order orderby ordering sort sortby sorts";
/// Operators that match a value from its start, or in a way of the caller's choosing.
const ANCHORED: &str =
    "ilike iregex isw istartswith like matches prefix regex start starts startswith";
const UNANCHORED: &str = "cont contains end ends endswith ic icontains iendswith iew nic";
const COMPARISONS: &str = "ge gt gte le lt lte range";
/// These compare too, but are also words of ordinary names, as in `password_changed_after`.
const BOUNDS: &str = "above after before below between from greater less max min to";
/// The fields of a change in an audit log, and also common states and orders.
const AGES: &str = "new old";

/// Why a query is not sent.
#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It filters or orders by a field that is hidden.
    HiddenField(String),
    /// It compares a field that is hidden in some rows only.
    ComparedValue(String),
    /// The value of this parameter is, or starts, a secret.
    SecretValue(String),
    /// It selects a value without the name that tells whether the value is hidden.
    NamelessValue(String),
    /// This parameter asks for secrets.
    Switch(String),
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Refusal::HiddenField(name) => write!(
                f,
                "`{name}` would filter or order by a hidden field, and so reveal it."
            ),
            Refusal::ComparedValue(name) => write!(
                f,
                "`{name}` is a hidden field in rows that name a credential, so the API may not compare or order by it. \
                 Use run_sql, whose WHERE and ORDER BY work on the masked rows."
            ),
            Refusal::SecretValue(key) => write!(
                f,
                "the value of `{key}` reads as a secret or the start of one, and the rows that matched would reveal it. \
                 Leave that part out, or use run_sql."
            ),
            Refusal::NamelessValue(name) => write!(
                f,
                "`{name}` is a hidden field in rows that name a credential, so select its `name` or `key` too."
            ),
            Refusal::Switch(key) => write!(f, "`{key}` asks the API for secrets. Leave it out."),
        }?;
        f.write_str(" Nothing was sent.")
    }
}

/// Checks all that a caller chose of a query. The catalog's own pairs, and those for paging, pass.
pub fn check_query(query: &Query, tool: &Tool, mask: &Mask) -> Result<(), Refusal> {
    if query.0.is_empty() {
        return Ok(());
    }
    let (guard, fixed) = (
        Guard::new(mask, tool, query),
        Query::parse(tool.fixed_query),
    );
    let is_filter = |pair: &&Pair| {
        !tool.paging.is_control(&pair.key) && !is_paging_key(&pair.key) && !fixed.0.contains(pair)
    };
    query
        .0
        .iter()
        .filter(is_filter)
        .try_for_each(|pair| guard.check(pair))
}

struct Guard<'a> {
    mask: &'a Mask<'a>,
    tool: &'a Tool<'a>,
    /// Whether the query picks the rows of a credential, as `name=DB_PASSWORD` does.
    picks_credential: bool,
}

impl<'a> Guard<'a> {
    fn new(mask: &'a Mask<'a>, tool: &'a Tool<'a>, query: &Query) -> Self {
        let names_one = |pair: &Pair| {
            let role = mask.names().role_of_label(&pair.text());
            role.is_some_and(|role| role.suspicion() >= Suspicion::Strong)
        };
        Guard {
            mask,
            tool,
            picks_credential: query.0.iter().any(names_one),
        }
    }

    fn check(&self, pair: &Pair) -> Result<(), Refusal> {
        let (key, text) = (&*pair.key, &*pair.text());
        if self.mask.names().role(key) == Role::Allowed || is_order_by_age(key, text) {
            return Ok(());
        }
        if is_revealing(key, text) {
            return Err(Refusal::Switch(clip(key)));
        }
        let orders = words(key).any(|word| is_among(ORDERS, word.text()));
        let is_projection = words(key)
            .next()
            .is_some_and(|word| is_among(PROJECTIONS, word.text()));
        let is_expression =
            orders || is_among(EXPRESSIONS, fold(key)) || fold(text).starts_with("select");
        let is_partial = orders
            || has_operator(key)
            || key.ends_with(['<', '>', '~', '^', '*'])
            || is_pattern(text);
        for (path, next) in paths(key).zip(paths(key).skip(1).chain([""])) {
            // In `data.created` and `data[created]`, `data` is a record and no value.
            if path != "data" || split(next).all(is_operator) {
                self.check_field(path, is_partial, text)?;
            }
        }
        self.check_protocol_key(key)?;
        if is_expression {
            // Text in single quotes is a literal, as in OData's `name eq 'password'`.
            for path in text.split('\'').step_by(2).flat_map(fields) {
                self.check_field(path, !is_projection, "")?;
            }
            text.split([',', ' '])
                .try_for_each(|path| self.check_protocol_key(path))?;
        }
        for path in operands(text) {
            self.check_field(path, true, "")?;
        }
        if is_projection {
            self.check_projection(text)?;
        }
        if is_among(OMISSIONS, fold(key))
            && paths(text).any(|name| is_among("field key name", fold(name)))
            && !paths(text).any(|name| name == "value")
            && self.may_be_masked("value", Role::Value, "")
        {
            return Err(Refusal::NamelessValue("value".into()));
        }
        if self.spells_secret(key, text) {
            return Err(Refusal::SecretValue(clip(key)));
        }
        Ok(())
    }

    /// `owner__password__gt` and `key_like` end at a hidden field. `token__created` goes through
    /// one to a field that is shown.
    fn check_field(&self, path: &str, is_partial: bool, operand: &str) -> Result<(), Refusal> {
        let names = self.mask.names();
        let is_shown =
            |step: &str| names.role(step).only_describes() && !["in", "length"].contains(&step);
        let next_steps = path.split("__").skip(1).chain([""]);
        let steps = path
            .split("__")
            .zip(next_steps)
            .filter(|(_, next)| !is_shown(next));
        let named = || clip(path.trim_start_matches('-'));
        for (step, next) in steps {
            let stem = without_operators(step);
            for name in [step, stem] {
                let role = names.role(name);
                let suspicion = self.mask.zone().suspicion(role);
                let is_spelt = is_partial && !operand.is_empty() && !is_date(operand);
                let is_doubted =
                    matches!(role, Role::Doubtful(_) | Role::Auth) && !is_number(operand);
                if suspicion >= Suspicion::Strong && role != Role::Value
                    || suspicion == Suspicion::Certain
                    || (is_spelt && (is_doubted || role.is_pin()))
                    || names.holds_sealed(name)
                {
                    return Err(Refusal::HiddenField(named()));
                }
                let is_last =
                    next.is_empty() || has_operator(next) || is_among("exact iexact in", next);
                let is_compared = is_partial || (stem != step && name == stem);
                if is_last
                    && self.may_be_masked(name, role, operand)
                    && (is_compared || self.picks_credential)
                {
                    return Err(Refusal::ComparedValue(named()));
                }
            }
        }
        Ok(())
    }

    /// `config__tacacs__key` and `snmp.community` are hidden by a step before their last.
    fn check_protocol_key(&self, path: &str) -> Result<(), Refusal> {
        let steps = paths(path).flat_map(|part| part.split("__"));
        let mut inside = steps
            .map(|step| self.mask.names().role(without_operators(step)))
            .skip_while(|role| !matches!(role, Role::Keeper | Role::Auth));
        if inside.any(|role| matches!(role, Role::Key | Role::Community)) {
            return Err(Refusal::HiddenField(clip(path.trim_start_matches('-'))));
        }
        Ok(())
    }

    /// Whether a field is masked in the rows where a name beside it says so.
    fn may_be_masked(&self, name: &str, role: Role, operand: &str) -> bool {
        let is_number = |scalar| matches!(scalar, Scalar::Integer | Scalar::Number);
        let is_declared = self
            .tool
            .args
            .iter()
            .any(|arg| arg.wire == name && is_number(arg.scalar));
        let is_value = role == Role::Value
            || (is_among("data new old", fold(name)) && role == Role::Payload && !is_date(operand));
        is_value && !is_declared && !self.tool.returns_number(name)
    }

    fn check_projection(&self, list: &str) -> Result<(), Refusal> {
        let names = self.mask.names();
        let tells = |name: &str| match names.role(name) {
            Role::Name => !name.eq_ignore_ascii_case("id"),
            role => matches!(role, Role::Key | Role::Label),
        };
        let is_value = |name: &&str| {
            names.role(name) == Role::Value && self.may_be_masked(name, Role::Value, "")
        };
        // In `value(id,name)` and `fields=*`, the names come too.
        match paths(list).find(is_value) {
            Some(value) if !paths(list).any(tells) && !list.contains('*') => {
                Err(Refusal::NamelessValue(clip(value)))
            }
            _ => Ok(()),
        }
    }

    /// Whether the mask would alter the value, as it stands or as the start of a longer one.
    fn spells_secret(&self, key: &str, text: &str) -> bool {
        /// Completes any key, and changes case as often as one.
        const REST_OF_KEY: &str =
            "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8s9T0u1V2w3X4y5Z6a1B2c3D4e5F6";
        let search = Search {
            known: &Known::default(),
            ..self.mask.search(Setting::Unknown)
        };
        let start = text.trim_start_matches('^').trim_end_matches(['*', '%']);
        let is_altered = |rest: &str| {
            let whole = [start, rest].concat();
            let mut secrets = search.secrets(&whole, Spelling::Free);
            secrets.any(|it| {
                let lead = &whole[..it.start];
                let is_in_sentence = lead.ends_with(' ') && !lead.ends_with("earer ");
                it.start < start.len() && (rest.is_empty() || !is_in_sentence)
            })
        };
        let is_anchored = has_word(key, ANCHORED)
            || has_word(key, COMPARISONS)
            || text.ends_with(['*', '%'])
            || (has_operator(key) && text.contains('='));
        let after_colon = start.rsplit(':').next().unwrap_or_default();
        let is_port = is_number(after_colon)
            && (start.starts_with("http") || !(is_anchored || has_operator(key)));
        is_altered("")
            || (start.contains("://") && !is_port && is_altered("@host"))
            || (is_anchored
                && !is_port
                && (is_altered(REST_OF_KEY) || is_altered(&[".eyJ", REST_OF_KEY].concat())))
    }
}

fn is_revealing(key: &str, text: &str) -> bool {
    let is_off = is_among("0 f false n no none off", fold(text));
    let is_on = is_among("1 on t true y yes", fold(text));
    match revealing_value(key) {
        Some(true) => !is_off,
        Some(false) => !is_on,
        None => asks_for_secrets(key, text),
    }
}

/// The names in a text, each with its steps and operators, as in `owner__name__gt`.
fn paths(text: &str) -> impl Iterator<Item = &str> {
    text.split(|char: char| !is_in_path(char))
        .filter(|path| !path.is_empty())
}

/// The names in an expression that may be fields. In `state eq new`, `new` is none.
fn fields(expression: &str) -> impl Iterator<Item = &str> {
    paths(expression).filter(move |path| {
        let start = path.as_ptr() as usize - expression.as_ptr() as usize;
        let before = expression[..start].trim_end_matches([' ', '"']);
        let follows_equals = [" eq", " ne", ":", "="]
            .iter()
            .any(|sign| before.ends_with(sign))
            && !before.trim_end_matches('=').ends_with(['<', '>']);
        let is_record = expression[start..].starts_with("data.");
        !(is_record || follows_equals && is_among(AGES, fold(path)))
    })
}

/// Forums ask for the latest posts with `sort=new`.
fn is_order_by_age(key: &str, text: &str) -> bool {
    matches!(key, "sort" | "order") && is_among(AGES, text)
}

fn is_in_path(char: char) -> bool {
    char.is_alphanumeric() || "_-".contains(char)
}

/// The names that an operator follows in a search, as in `password:a*` and `{'password':'a'}`.
fn operands(text: &str) -> impl Iterator<Item = &str> {
    const IN_WORDS: [&str; 4] = [" like '", " ilike '", "LIKE", "STARTSWITH"];
    let is_operator_at = move |at: &usize| {
        let rest = &text.as_bytes()[*at..];
        b":=~<>".contains(&rest[0])
            || IN_WORDS
                .iter()
                .any(|word| rest.starts_with(word.as_bytes()))
    };
    (0..text.len()).filter(is_operator_at).filter_map(|at| {
        let before = text[..at].trim_end_matches([' ', '"', '\'', '!', '\\']);
        let name = &before[before.trim_end_matches(is_in_path).len()..];
        // A link's own parameters and the parts of an ARN are data, which the mask itself judges.
        let is_data = before[..before.len() - name.len()].ends_with(['?', '&', '/', ':']);
        (!name.is_empty() && !is_data).then_some(name)
    })
}

/// `key` from `key_like`, and `value` from `min_value` and `valueAfter`.
fn without_operators(step: &str) -> &str {
    let mut parts = split(step).filter(|word| !is_operator(word));
    let Some(first) = parts.next() else {
        return step;
    };
    let last = parts.last().unwrap_or(first);
    let offset = |word: &str| word.as_ptr() as usize - step.as_ptr() as usize;
    let stem = &step[offset(first)..offset(last) + last.len()];
    // `max_tokens` is a count, and no bound on `tokens`.
    if offset(first) > 1 && !stem.eq_ignore_ascii_case("value") {
        step
    } else {
        stem
    }
}

fn is_operator(word: &str) -> bool {
    has_operator(word) || is_among(BOUNDS, fold(word)) || is_among("asc desc than with", fold(word))
}

fn has_operator(key: &str) -> bool {
    [ANCHORED, UNANCHORED, COMPARISONS]
        .iter()
        .any(|operators| has_word(key, operators))
}

fn has_word(key: &str, known: &str) -> bool {
    words(key).any(|word| is_among(known, word.text()))
}

/// Whether a value carries its own operator, as in `a*`, `>5` and PostgREST's `gte.5`.
fn is_pattern(text: &str) -> bool {
    let operator = text.trim_start_matches("not.").split_once(['.', ':']);
    text.contains('*')
        || text.starts_with(['<', '>', '~', '^', '%', '{'])
        || (text.ends_with('%') && !is_number(text.trim_end_matches('%')))
        || text.contains("..")
        || operator.is_some_and(|(operator, _)| {
            has_operator(operator) || is_among("imatch match", operator)
        })
}

fn is_number(text: &str) -> bool {
    !text.is_empty()
        && text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'.')
}
