//! A call's arguments, before any tool has judged them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::suggest::{unknown, with_shared};
use super::value::object_in;
use crate::excerpt::clip;
use crate::json::{self, Json, Kind};

/// Arguments by name, in the caller's order. Null means left out.
#[derive(Default)]
pub struct Arguments<'a>(Vec<(Cow<'a, str>, Cow<'a, str>)>);

impl<'a> Arguments<'a> {
    /// Reads the members of a JSON object. A name that is given twice is an error.
    pub fn read(object: Option<Json<'a>>) -> Result<Self, String> {
        let (mut arguments, mut seen) = (Vec::new(), BTreeSet::new());
        for (name, value) in object.into_iter().flat_map(Json::members) {
            let name = name.to_text();
            if !seen.insert(name.clone()) {
                return Err(format!("`{}` is given twice.", clip(&name)));
            }
            if value.kind() != Kind::Null {
                arguments.push((name, value.text().into()));
            }
        }
        Ok(Arguments(arguments))
    }

    /// Whether this argument was given.
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(given, _)| given == name)
    }

    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Json<'_>)> {
        self.0
            .iter()
            .filter_map(|(name, value)| Some((&**name, Json::parse(value).ok()?)))
    }

    /// Removes the named arguments and returns them.
    pub fn take_all(&mut self, names: &[&str]) -> Self {
        Arguments(
            self.0
                .extract_if(.., |(name, _)| names.contains(&&**name))
                .collect(),
        )
    }

    /// Removes an argument and reads it.
    pub fn take<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(Json) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        self.take_all(&[name])
            .iter()
            .next()
            .map(|(_, value)| read(value))
            .transpose()
    }

    /// Removes a required string.
    pub fn take_text(&mut self, name: &str) -> Result<String, String> {
        let text = self.take(name, |value| {
            value
                .as_str()
                .map(Cow::into_owned)
                .ok_or(format!("`{name}` must be a string."))
        })?;
        text.ok_or_else(|| format!("`{name}` is required."))
    }

    /// Removes an optional object, which some clients send as a string of JSON.
    pub fn take_object(&mut self, name: &str) -> Result<Self, String> {
        let read = self.take(name, |value| match value.to_text() {
            text if text.is_empty() => Ok(Arguments::default()),
            text => Ok(Arguments::read(Some(object_in(&text, name)?))?.into_owned()),
        });
        Ok(read?.unwrap_or_default())
    }

    fn into_owned(self) -> Arguments<'static> {
        let all = self.0.into_iter();
        let owned = all.map(|(name, value)| (name.into_owned().into(), value.into_owned().into()));
        Arguments(owned.collect())
    }

    /// Adds arguments, in place of any of the same names. `""` replaces nothing: it means left out.
    pub fn replace(&mut self, mut newer: Self) {
        if !self.0.is_empty() {
            let older = self.names();
            (newer.0).retain(|(name, value)| value != r#""""# || !older.contains(&**name));
            let names = newer.names();
            self.0.retain(|(name, _)| !names.contains(&**name));
        }
        self.0.extend(newer.0);
    }

    fn names(&self) -> BTreeSet<String> {
        // Collecting would bring the standard sort into the component.
        let mut names = BTreeSet::new();
        names.extend(self.0.iter().map(|(name, _)| name.to_string()));
        names
    }

    /// Fails if an argument is left that nobody took.
    pub fn refuse_rest(&self, known: &[&str]) -> Result<(), String> {
        let Some((name, _)) = self.0.first() else {
            return Ok(());
        };
        let known = known.iter().map(|it| it.to_string()).collect();
        Err(unknown("argument", name, with_shared(name, known)))
    }

    /// The arguments but for `fields` and `cursor`, as a JSON object.
    pub fn to_json(&self) -> String {
        let own = self
            .0
            .iter()
            .filter(|(name, _)| name != "fields" && name != "cursor");
        format!(
            "{{{}}}",
            own.map(|(name, value)| [&json::quote(name), ":", value].concat())
                .collect::<Vec<_>>()
                .join(",")
        )
    }
}
