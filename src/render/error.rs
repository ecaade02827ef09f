//! A tool error, within the budget.

use crate::excerpt::{SHORTENED, first_chars};
use crate::failure::Failure;
use crate::json::write_quoted;

/// Writes a failure as a result's text. The message is cut to leave room for the API's `Retry-After`.
pub fn write_error(failure: &Failure, budget: usize, out: &mut Vec<u8>) {
    let ending = failure
        .retry_after()
        .map(|it| format!("\nRetry-After: {it}"));
    let (text, ending) = (failure.to_string(), ending.unwrap_or_default());
    let room = budget.saturating_sub(ending.chars().count());
    let text = if first_chars(&text, room) == text {
        text + &ending
    } else {
        let room = room.saturating_sub(SHORTENED.chars().count());
        [first_chars(&text, room), SHORTENED, &ending].concat()
    };
    write_quoted(first_chars(&text, budget), out);
}
