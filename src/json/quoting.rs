//! Text as a JSON string. A result may be megabytes of text, so what needs no escape is copied in runs.

use super::plain_run;

/// Text as a JSON string.
pub fn quote(text: &str) -> String {
    let mut quoted = Vec::with_capacity(text.len() + 2);
    quoted.push(b'"');
    write_quoted(text, &mut quoted);
    quoted.push(b'"');
    String::from_utf8(quoted).unwrap_or_default()
}

/// Writes text as the inside of a JSON string.
pub fn write_quoted(text: &str, out: &mut Vec<u8>) {
    let (bytes, mut copied) = (text.as_bytes(), 0);
    for at in escaped_places(bytes) {
        out.extend_from_slice(&bytes[copied..at]);
        out.push(b'\\');
        match short_escape(bytes[at]) {
            Some(letter) => out.push(letter),
            None => out.extend_from_slice(format!("u{:04x}", bytes[at]).as_bytes()),
        }
        copied = at + 1;
    }
    out.extend_from_slice(&bytes[copied..]);
}

/// How many bytes [`write_quoted`] writes for a text.
pub fn quoted_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let growth = |at: usize| short_escape(bytes[at]).map_or("u0000".len(), |_| 1);
    bytes.len() + escaped_places(bytes).map(growth).sum::<usize>()
}

fn escaped_places(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let at = Some(plain_run(bytes, from)).filter(|at| *at < bytes.len())?;
        from = at + 1;
        Some(at)
    })
}

/// What follows the backslash, where that is one letter.
fn short_escape(byte: u8) -> Option<u8> {
    match byte {
        b'"' | b'\\' => Some(byte),
        b'\x08' => Some(b'b'),
        b'\t' => Some(b't'),
        b'\n' => Some(b'n'),
        b'\x0c' => Some(b'f'),
        b'\r' => Some(b'r'),
        _ => None,
    }
}
