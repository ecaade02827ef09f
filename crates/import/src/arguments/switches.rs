//! Parameters that turn a plain read into something else: a stream, a deed or a look at secrets.

use porthole_conventions::matching::is_among;
use porthole_conventions::switches::{asks_for_secrets, revealing_value};

use super::{Argument, description};
use crate::description::Parameter;
use crate::plain_text::{has, line, starts_with, words};
use crate::schema::Schema;
use crate::tree::boolean;
use crate::value::Value;

const STREAM_SWITCHES: &str = "follow longpoll sse stream streaming tail wait watch";
/// As a switch, each of these does something beside the read.
const DEEDS: &str = "ack acknowledge autoack clear consume create delete dequeue destroy execute \
    flush force increment invalidate mark nocache notify persist purge rebuild recalc recalculate \
    recompute refresh regenerate reindex reload remove renew repair rescan reset restart resync \
    revoke rotate save send sync trigger";
/// These give an order whatever their type, as `refresh=hard` does.
const ORDERS: &str = "force purge rebuild recalculate recompute refresh regenerate reindex reload \
    rescan resync";
/// What may stand beside a deed in its name. With any other word, as in `sync_enabled`, the name
/// is a field's.
const MANNERS: &str = "after all and as auto cache data do email fetch first hard if index mail \
    missing mode notification notifications now on read seen should status update viewed with";
/// A description that starts with one of these says that the parameter acts.
const SAYS_DEED: &str = "clears creates deletes force forces increments invalidates marks purges \
    rebuilds refreshes regenerates removes repairs resets restarts saves trigger triggers";
/// The words before the verb in "If set to true, forces..." and "Whether to force...".
const LEAD_IN: &str = "also if is it set this to true when whether will";

/// A parameter that is never offered.
pub struct Switch {
    pub reason: &'static str,
    /// The value that turns it on.
    on: bool,
}

impl Switch {
    pub fn of(parameter: &Parameter, schema: &Schema) -> Option<Self> {
        if !is_among("query header", parameter.place) {
            return None;
        }
        let (reason, on) = match revealing_value(parameter.name) {
            Some(on) => ("reveals secrets", on),
            None if starts_stream(parameter, schema) => ("starts a stream", true),
            None if acts(parameter, schema) => ("acts rather than reads", true),
            None => return None,
        };
        Some(Switch { reason, on })
    }

    /// What every call must send to keep it off, where leaving it out would not do.
    pub fn value_to_fix(
        &self,
        parameter: &Parameter,
        schema: &Schema,
    ) -> Result<Option<bool>, String> {
        let is_on = schema.text("default").and_then(boolean) == Some(self.on);
        if !is_on && !parameter.is_required() {
            return Ok(None);
        }
        let has_other_values = !is_flag(schema) && !schema.list("enum").is_empty();
        if parameter.place != "query" || has_other_values {
            let (name, reason) = (line(parameter.name), self.reason);
            return Err(format!(
                "the parameter {name} cannot be turned off ({reason})"
            ));
        }
        Ok(Some(!self.on))
    }
}

fn is_flag(schema: &Schema) -> bool {
    let mut choices = schema.list("enum").iter();
    schema.is("boolean") || choices.any(|it| it.scalar().and_then(boolean).is_some())
}

fn starts_stream(parameter: &Parameter, schema: &Schema) -> bool {
    let name = words(parameter.name);
    // `tail=100` counts lines and `stream=stderr` picks one, but these mean nothing else.
    let is_plain_order = is_among("follow wait watch", name.concat())
        && schema.list("enum").is_empty()
        && !schema.is("array");
    let is_named_so = is_among(STREAM_SWITCHES, name.concat()) || starts_with(&name, "wait");
    is_plain_order || is_named_so && is_flag(schema)
}

fn acts(parameter: &Parameter, schema: &Schema) -> bool {
    let mut name = words(parameter.name);
    name.retain(|word| word != "x");
    let is_only_deed = name
        .iter()
        .all(|word| is_among(DEEDS, word) || is_among(MANNERS, word));
    if is_flag(schema) {
        let mut said = words(description(parameter, schema));
        said.drain(..said.iter().take_while(|it| is_among(LEAD_IN, it)).count());
        is_only_deed && has(&name, DEEDS)
            || is_among(DEEDS, name.concat())
            || starts_with(&name, "force") && !has(&name, "enabled required")
            || name.starts_with(&["mark".into(), "as".into()])
            || starts_with(&said, SAYS_DEED)
    } else {
        is_only_deed && has(&name, ORDERS) && !has(&name, "mode status")
    }
}

/// Takes values such as `credentials` out of what `expand` or `include` allows.
pub fn without_revealing_choices(mut argument: Argument) -> Result<Argument, &'static str> {
    if let Value::Single(scalar) | Value::Array { items: scalar, .. } = &mut argument.value
        && !scalar.choices.is_empty()
    {
        (scalar.choices).retain(|choice| !asks_for_secrets(&argument.wire, choice));
        if scalar.choices.is_empty() {
            return Err("reveals secrets");
        }
        (argument.default).take_if(|default| !scalar.choices.contains(default));
    }
    Ok(argument)
}
