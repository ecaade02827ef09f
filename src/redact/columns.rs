//! What a table's header means for the cells below it, in CSV and in JSON's rows of arrays alike.

use porthole_conventions::credentials::Suspicion;
use porthole_conventions::in_set;

use super::look::{self, Look, is_sentence};
use super::names::{MAX_NAME_BYTES, Names, Role};
use super::zone::{Place, Zone};

/// As many as a spreadsheet has. Cells under a header that goes on beyond them are all hidden.
const MAX_COLUMNS: usize = 16_384;

/// A column's name may be a path, as in `owner.password` or `secrets.0`.
fn column(name: &str, names: Names, zone: Zone) -> Place {
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_BYTES))..];
    let role = names.role(name);
    let whole = Place { zone, role };
    if !name.contains('.') {
        return whole;
    }
    let keys = name.split('.').filter(|key| key.parse::<u32>().is_err());
    let by_path = keys.fold(Place::from(zone), |outer, key| Place {
        zone: outer.zone.enter(outer.role, false),
        role: names.role(key),
    });
    std::cmp::max_by_key(whole, by_path, |place| place.suspicion())
}

/// The columns of a table in which something may be hidden.
pub struct Columns {
    columns: Vec<Place>,
    /// The column of a cell that has no name above it.
    beyond: Place,
    /// Whether some cells may name the value in others, as under `name,value`.
    has_pairs: bool,
}

impl Columns {
    /// `None` if the header neither hides nor allows anything.
    pub fn of(
        mut header: impl Iterator<Item = impl AsRef<str>>,
        names: Names,
        zone: Zone,
    ) -> Option<Columns> {
        let (mut columns, mut pass, mut has_results) = (Vec::new(), None, false);
        for name in header.by_ref().take(MAX_COLUMNS) {
            let name = name.as_ref();
            if name.eq_ignore_ascii_case("pass") {
                pass = Some(columns.len());
            }
            has_results |= in_set!(
                name,
                "exam fail failed grade score skip skipped suite test tests"
            );
            columns.push(column(name, names, zone));
        }
        if let Some(pass) = pass.filter(|at| has_results && columns[*at].role == Role::Pass) {
            columns[pass].role = Role::Doubtful(Suspicion::Fair);
        }
        let beyond = Place {
            zone,
            role: header.next().map_or(Role::Plain, |_| Role::Sealed),
        };
        let has_pairs = columns.iter().any(|it| it.role.is_label())
            && columns.iter().any(|it| it.role.is_value());
        let is_special =
            |column: &Place| column.suspicion() > Suspicion::None || column.role == Role::Allowed;
        (has_pairs || is_special(&beyond) || columns.iter().any(is_special)).then_some(Columns {
            columns,
            beyond,
            has_pairs,
        })
    }

    /// The same for a row that nothing declares to be a header, so that a cell may as well be a
    /// title, a sentence or the result of a test.
    pub fn of_likely<Cell: AsRef<str>>(
        header: impl Iterator<Item = Cell>,
        has_usual_name: bool,
        names: Names,
        zone: Zone,
    ) -> Option<Columns> {
        let is_name = |cell: &str| {
            let is_credential = |role: Role| role.suspicion() == Suspicion::Certain;
            cell.len() <= MAX_NAME_BYTES
                && !cell.contains([':', '=', '"', '{', '<'])
                && (!cell.contains([' ', '('])
                    || (!is_sentence(cell)
                        && cell.contains(' ')
                        && names.role_of_label(cell).is_some_and(is_credential)))
        };
        let header = header.map(|cell| match cell.as_ref() {
            // This could be a test's result, so it counts as the more doubtful `pw`.
            cell if !has_usual_name && cell.eq_ignore_ascii_case("pass") => "pw".to_owned(),
            cell if is_name(cell) => cell.to_owned(),
            _ => String::new(),
        });
        Columns::of(header, names, zone)
    }

    /// The same for a row that may be no header: only cells that look like passwords are hidden.
    pub fn doubted(mut self) -> Columns {
        for column in &mut self.columns {
            if column.suspicion() > Suspicion::Fair && column.role != Role::Sealed {
                column.zone = Zone::Open;
                column.role = Role::Doubtful(Suspicion::Fair);
            }
        }
        self
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The credential that the cells of one row name or mark, if its table has values for it.
    pub fn named_by(
        &self,
        row: impl Iterator<Item = impl AsRef<str>>,
        names: Names,
    ) -> Option<Role> {
        if !self.has_pairs {
            return None;
        }
        let roles = row.zip(&self.columns).filter_map(|(cell, column)| {
            if column.role.is_label() {
                names.role_of_label(cell.as_ref())
            } else {
                let is_set = in_set!(cell.as_ref(), "true yes 1");
                (is_set && matches!(column.role, Role::Flag | Role::Credential))
                    .then_some(Role::Credential)
            }
        });
        roles.max_by_key(|role| role.weight())
    }

    /// How to treat one cell of a row that names this credential.
    pub fn at(&self, index: usize, named: Option<Role>) -> Place {
        let column = self.columns.get(index).copied().unwrap_or(self.beyond);
        match named {
            Some(role) if column.role.is_value() && role.suspicion() >= column.suspicion() => {
                Place { role, ..column }
            }
            _ => column,
        }
    }
}

/// Whether a cell is more likely a row's data than a column's name.
pub fn is_data(cell: &str) -> bool {
    cell.contains('@')
        || look::is_ticket_key(cell)
        || cell.starts_with(|char: char| char.is_ascii_digit()) && !is_year(cell)
        || (cell.len() > 8 && Look::of(cell) == Look::Random)
}

fn is_year(cell: &str) -> bool {
    cell.len() == 4 && cell.starts_with("20")
}

/// Whether a cell is what tables of accounts and settings commonly call a column.
#[rustfmt::skip]
pub fn is_usual_name(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("user name") || in_set!(cell,
        "account application database db device domain email host hostname id ip key login name server service site
         ssid system url user user_id username website")
}
