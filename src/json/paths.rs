//! Dotted paths, such as `client.name`.

use super::Json;

/// The paths wanted inside a value, or `None` for all of it.
pub type Wanted<'a> = Option<&'a [&'a str]>;

/// Whether any of `paths` wants a member. `inside` gets the paths within it, or none if all of it
/// is wanted. A key may itself hold dots, as `@odata.id` does.
pub fn narrow<'a>(paths: &[&'a str], key: &str, inside: &mut Vec<&'a str>) -> bool {
    inside.clear();
    for path in paths {
        // One byte rules most paths out, and this runs for every member of every row.
        match path.as_bytes().get(key.len()) {
            None if *path == key => {
                inside.clear();
                return true;
            }
            Some(b'.') if path.starts_with(key) => inside.push(&path[key.len() + 1..]),
            _ => {}
        }
    }
    !inside.is_empty()
}

/// The first bytes of some paths, which rule most keys out at a glance.
#[derive(Clone, Copy)]
pub struct Initials(u64);

impl Initials {
    #[inline(always)]
    pub fn of(paths: &[&str]) -> Self {
        Initials(paths.iter().fold(0, |bits, path| match path.as_bytes() {
            // Such a path wants the empty key, which has no first byte.
            [] | [b'.', ..] => u64::MAX,
            [first, ..] => bits | 1 << (first % 64),
        }))
    }

    /// Whether no path wants a key that starts with this byte.
    #[inline(always)]
    pub fn rule_out(self, first: u8) -> bool {
        self.0 & 1 << (first % 64) == 0
    }
}

impl<'a> Json<'a> {
    /// The first value at a path through objects. It reads no further than it must.
    pub fn at(self, path: &str) -> Option<Json<'a>> {
        self.members()
            .find_map(|(key, value)| match path.strip_prefix(&*key.to_text())? {
                "" => Some(value),
                rest => value.at(rest.strip_prefix('.')?),
            })
    }
}
