//! The start of a text, for where all of it would be too much.

/// Stands where a text was cut.
pub const SHORTENED: &str = "…[shortened]";

/// A method or tool name from a caller is cut here, so that no caller can flood the log.
const MAX_NAME_CHARS: usize = 128;

/// A caller's text, short enough for a log line or an error message.
pub fn clip(name: &str) -> String {
    first_chars(name, MAX_NAME_CHARS).into()
}

/// At most `count` characters from the start of `text`.
pub fn first_chars(text: &str, count: usize) -> &str {
    if text.len() <= count {
        text
    } else {
        &text[..text
            .char_indices()
            .nth(count)
            .map_or(text.len(), |(end, _)| end)]
    }
}

/// The JSON string that stands for the items that were cut from the end of an array.
pub fn more_items(count: usize) -> String {
    format!(r#""…[{count} more items]""#)
}

/// How many items one stands for: itself, unless it is such a mark.
pub fn items_in(item: &str) -> usize {
    let rest = item.strip_prefix("\"…[");
    let count = rest.and_then(|rest| rest.strip_suffix(" more items]\"")?.parse::<u32>().ok());
    count.map_or(1, |count| count as usize)
}

/// The JSON member that stands for the members that were cut from the end of an object.
pub fn more_fields(count: usize) -> String {
    format!(r#""…":"[{count} more fields]""#)
}

/// How many members the one with this key and value stands for: itself, unless it is such a mark.
pub fn fields_in(key: &str, value: &str) -> usize {
    let rest = value.strip_prefix("\"[").filter(|_| key == r#""…""#);
    let count = rest.and_then(|rest| rest.strip_suffix(" more fields]\"")?.parse::<u32>().ok());
    count.map_or(1, |count| count as usize)
}
