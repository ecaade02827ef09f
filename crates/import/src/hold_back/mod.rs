//! The GETs that are not plain reads.
//!
//! An operation is judged by its purpose, as its path, id, summary and reply show it: rows that
//! merely have a password among their fields are the gateway's to mask. `signs` gathers that
//! evidence, with what `records` shows of its neighbours. Each other file holds one kind of rule.

mod bodies;
mod deeds;
mod orders;
mod procedures;
mod records;
mod relays;
mod secrets;
mod signs;
mod verbs;

pub use self::records::Records;
use self::signs::Signs;
use crate::description::{Description, Operation};

type Rule = fn(&Signs) -> bool;

const ACTS: &str = "acts rather than reads";

/// Each rule with the reason that it gives. The first that applies counts.
const RULES: [(Rule, &str); 10] = [
    (bodies::is_stream, "streams"),
    (bodies::waits, "waits for something to happen"),
    (relays::passes_on, ACTS),
    (procedures::may_act, ACTS),
    (deeds::acts, ACTS),
    (orders::has_side_effect, "changes something as it reads"),
    (secrets::returns_secret, "returns secrets"),
    (
        secrets::takes_credential,
        "takes a credential in its path, which is logged",
    ),
    (bodies::is_file, "returns a binary file"),
    (bodies::is_for_browsers, "returns a web page or a redirect"),
];

/// Why the operation is held back, if it is.
pub fn reason(file: Description, operation: &Operation, records: &Records) -> Option<&'static str> {
    let signs = Signs::of(file, operation, records);
    let rule = RULES.iter().find(|(applies, _)| applies(&signs));
    rule.map(|(_, reason)| *reason)
}
