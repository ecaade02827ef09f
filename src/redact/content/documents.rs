//! JSON with other text around it, as in an error's message, a log or a diff. It goes through the
//! writer, so that every rule by place holds there too.

use std::ops::Range;

use super::super::writer::Writer;
use super::super::{Mask, REDACTED};
use super::Reader;
use crate::json::{self, Json, Scanner};

/// JSON that is cut short may have whole objects inside, so those are tried, until the text has been
/// scanned in vain so many times over.
const MAX_PASSES: usize = 4;

impl Reader<'_> {
    /// Reads the object or the array that may start here.
    pub(super) fn document(&mut self, start: usize) {
        if start < self.document_end || self.search.is_in_document {
            return;
        }
        let mut scanner = Scanner {
            text: self.text,
            at: start,
        };
        let Ok((document, _)) = scanner.value(0) else {
            self.scanned_in_vain += scanner.at - start;
            if self.scanned_in_vain > MAX_PASSES * self.text.len() {
                self.document_end = scanner.at;
            }
            return;
        };
        self.document_end = scanner.at;
        if self.search.names.may_be_in(document.text()) || document.text().contains("\"-") {
            self.hide_values(document);
        }
    }

    fn hide_values(&mut self, document: Json) {
        let mask = Mask::of_document(self.search.names);
        let mut writer = Writer::<false>::new(document.text(), &mask, false, Vec::new());
        // Checked text that has no limit cannot stop the writer.
        let _ = writer.part(document, 0, mask.zone().into(), None);
        let masked = writer.into_text();
        if !masked.contains(REDACTED) {
            return;
        }
        for ((_, token), (_, shown)) in json::tokens(document.text()).zip(json::tokens(&masked)) {
            let start = token.as_ptr().addr() - self.text.as_ptr().addr();
            if let Some(part) = hidden_end(token, shown) {
                self.secrets.push(start + part.start..start + part.end);
            }
        }
    }
}

/// The part of a token that is hidden, if that runs to its end. Any other is found by its content.
fn hidden_end(token: &str, shown: &str) -> Option<Range<usize>> {
    let kept = shown.strip_suffix('"')?.strip_suffix(REDACTED)?;
    if token.starts_with('"') {
        (token != shown && token.starts_with(kept)).then(|| kept.len()..token.len() - 1)
    } else {
        Some(0..token.len())
    }
}
