//! How much is hidden in a part of a reply, from the path that it came by and the keys above it.

use percent_encoding::percent_decode_str;
use porthole_conventions::credentials::{Suspicion, suspicion};
use porthole_conventions::in_set;

use super::look::{is_caption, is_date};
use super::names::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Zone {
    Open,
    /// Members here are wordings for a screen, so "New password" under `password` is none.
    Captions,
    /// Objects here are about a code that lets someone in, so a few digits under `code` are hidden.
    Coded,
    /// A credential is named on the way here, perhaps only as the title of a project. `key` and
    /// `value` are hidden if they look like secrets.
    Wary,
    /// A protocol's settings, in which `key` and `community` are hidden.
    Keeping,
    /// Objects here are about credentials, so `key` and `value` are hidden.
    Secretive,
    /// The name above leaves doubt, so strings are hidden if they look like passwords.
    Doubted,
    /// Strings are hidden, but for those that only describe a credential.
    Hidden,
    /// All strings are hidden.
    AllText,
    /// All strings and numbers are hidden.
    Sealed,
}

impl Zone {
    /// The zone of a whole reply from this path.
    pub fn of_path(path: &str) -> Zone {
        let path = percent_decode_str(path).decode_utf8_lossy();
        let mut steps = path.split('/').filter(|step| !step.is_empty()).peekable();
        let (mut zone, mut before) = (Zone::Open, "");
        while let Some(step) = steps.next() {
            let is_last = steps.peek().is_none();
            zone = zone.max(match suspicion(step) {
                Suspicion::None | Suspicion::Slight => Zone::Open,
                _ if steps.peek().is_some_and(|next| is_work_of_project(next)) => Zone::Open,
                Suspicion::Fair if is_named_by_people(before) => Zone::Open,
                Suspicion::Fair if !is_last => Zone::Wary,
                _ if !is_last && is_named_by_people(before) => Zone::Wary,
                _ => Zone::Secretive,
            });
            before = step;
        }
        zone
    }

    /// How suspect a string is here, under a key of this role.
    #[inline(always)]
    pub fn suspicion(self, role: Role) -> Suspicion {
        match (self, role) {
            (Zone::Open, Role::Plain) => Suspicion::None,
            (Zone::Sealed, _) => Suspicion::Certain,
            (_, Role::Allowed) => Suspicion::None,
            (Zone::Hidden | Zone::Doubted, _) if role.only_describes() => Suspicion::None,
            (Zone::Hidden, Role::Attribute | Role::Title) => Suspicion::Fair,
            (Zone::Hidden | Zone::AllText, _) => Suspicion::Certain,
            (Zone::Secretive, Role::Key | Role::Value) => Suspicion::Certain,
            (Zone::Doubted | Zone::Keeping, Role::Key | Role::Community) => Suspicion::Strong,
            (Zone::Doubted | Zone::Wary, Role::Value) => Suspicion::Strong,
            (Zone::Wary, Role::Key) | (Zone::Secretive, Role::Payload) => Suspicion::Fair,
            (Zone::Coded, Role::Label) => Suspicion::Slight,
            (Zone::Doubted, _) => role.suspicion().max(Suspicion::Fair),
            _ => role.suspicion(),
        }
    }

    /// The zone inside an object or an array under a key of this role.
    #[inline(always)]
    pub fn enter(self, role: Role, is_object: bool) -> Zone {
        match (self, role) {
            (_, Role::Plain) | (Zone::Open, Role::Attribute) => self,
            (Zone::Sealed, _) | (_, Role::Sealed) => Zone::Sealed,
            (_, Role::Allowed) => Zone::Open,
            (Zone::Open, Role::Captions) if is_object => Zone::Captions,
            (_, Role::Credentials | Role::Tokens) if is_object => Zone::AllText,
            (_, Role::SnmpCommunity) | (Zone::Keeping, Role::Community) => Zone::AllText,
            (Zone::Hidden, Role::Attribute) if !is_object => Zone::Doubted,
            (Zone::Hidden, _) if role.only_describes() => Zone::Secretive,
            (Zone::Doubted | Zone::Keeping, Role::Descriptive) => Zone::Wary,
            (Zone::Secretive, Role::Key) => Zone::Hidden,
            // An array under `value` is OData's rows.
            (Zone::Secretive, Role::Value) if is_object => Zone::Hidden,
            (Zone::Wary, Role::Value) if is_object => Zone::Doubted,
            (_, Role::Pin) => self.max(Zone::Coded),
            (_, Role::PinCode | Role::Community) => self,
            (_, Role::Keeper | Role::Auth) => self.max(Zone::Keeping),
            _ if role.suspicion() >= Suspicion::Strong => self.max(Zone::Hidden),
            _ if role.suspicion() == Suspicion::Fair => self.max(Zone::Doubted),
            _ => self,
        }
    }
}

/// Where a value stands: in a zone, under a key or in a column. An array's items have a plain role.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub zone: Zone,
    pub role: Role,
}

impl Place {
    /// How suspect a string is here.
    #[inline(always)]
    pub fn suspicion(self) -> Suspicion {
        self.zone.suspicion(self.role)
    }

    /// Whether nothing here makes a string suspect. The commonest roles are told without a call.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        let is_common = matches!(self.role, Role::Plain | Role::Descriptive | Role::Name);
        self.zone == Zone::Open && (is_common || self.role.suspicion() == Suspicion::None)
    }

    /// Whether a number is hidden here.
    #[inline(always)]
    pub fn hides_digits(self) -> bool {
        self.zone == Zone::Sealed || self.role.hides_digits()
    }

    /// Whether some numbers may be.
    #[inline(always)]
    pub fn may_hide_digits(self) -> bool {
        self.hides_digits() || self.role.is_pin()
    }

    /// Where the strings of an array stand, which is here and has the zone `inside`. They keep its
    /// name where that can speak for them, as in `"credentials":["MD"]`.
    #[inline(always)]
    pub fn of_items(self, inside: Zone) -> Place {
        match (self.zone, self.role) {
            (Zone::Captions, _)
            | (_, Role::Allowed)
            | (
                Zone::Open,
                Role::Token
                | Role::Pass
                | Role::Pin
                | Role::Credentials
                | Role::Auth
                | Role::Doubtful(Suspicion::Slight),
            ) => self,
            _ => inside.into(),
        }
    }

    /// The same place in a part of the reply that may hide more.
    pub fn within(self, zone: Zone) -> Place {
        let zone = self.zone.max(zone);
        Place { zone, ..self }
    }

    /// Whether the catalog hides what is here, whatever it looks like.
    pub fn is_sealed(self) -> bool {
        self.zone == Zone::Sealed || self.role == Role::Sealed
    }

    /// Whether all of a string is hidden here. One that is not may still have secrets inside.
    pub fn hides(self, text: &str) -> bool {
        let is_inner = self.zone >= Zone::Hidden && self.role == Role::Plain;
        let is_day = is_inner
            && text.starts_with("20")
            && is_date(text)
            && matches!(text.as_bytes().get(10), None | Some(b'T'));
        let is_shown = is_day || (self.zone == Zone::Captions && is_caption(text));
        self.is_sealed() || (!is_shown && self.role.hides(self.suspicion(), text))
    }
}

impl From<Zone> for Place {
    fn from(zone: Zone) -> Self {
        let role = Role::Plain;
        Place { zone, role }
    }
}

/// Whether the step after this one in a path is a name that somebody chose, as for a project.
#[rustfmt::skip]
fn is_named_by_people(step: &str) -> bool {
    in_set!(step, "boards channels groups labels orgs project projects repos spaces tags teams")
}

/// Whether the step before this one names a project, as in `repos/acme/secrets/issues`.
fn is_work_of_project(step: &str) -> bool {
    in_set!(step, "issues pages pulls tasks")
}
