//! JSON with other text around it, as in an error's message, a log or a diff. It goes through the
//! writer, so that every rule by place holds there too.

use std::ops::Range;

use super::super::writer::Writer;
use super::super::{Mask, REDACTED};
use super::{Reader, scheme_len};
use crate::json::{self, Scanner};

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
        let has_flag = || document.text().as_bytes().windows(2).any(|it| it == b"\"-");
        if self.search.names.may_be_in(document.text()) || has_flag() {
            self.documents.push(document);
        }
    }

    /// Hides the values of all that were found. One writer serves them all, since it remembers keys.
    pub(super) fn hide_in_documents(&mut self) {
        let mask = Mask::of_document(self.search.names);
        let mut writer = Writer::<false>::new(self.text, &mask, false, Vec::new());
        for document in &self.documents {
            writer.out.bytes.clear();
            // Checked text that has no limit cannot stop the writer.
            let _ = writer.part(*document, 0, mask.zone().into(), None);
            let masked = str::from_utf8(&writer.out.bytes).unwrap_or_default();
            if memchr::memmem::find(masked.as_bytes(), REDACTED.as_bytes()).is_none() {
                continue;
            }
            for ((_, token), (_, shown)) in json::tokens(document.text()).zip(json::tokens(masked))
            {
                let start = token.as_ptr().addr() - self.text.as_ptr().addr();
                let part = hidden_end(token, shown).map(|it| start + it.start..start + it.end);
                self.secrets.extend(part);
            }
        }
    }
}

/// The part of a token that is hidden, which runs to its end. A scheme such as `Bearer` stays.
fn hidden_end(token: &str, shown: &str) -> Option<Range<usize>> {
    let kept = shown.strip_suffix('"')?.strip_suffix(REDACTED)?;
    if let Some(inside) = token.strip_prefix('"') {
        let start = kept.len().max(1 + scheme_len(inside));
        (token != shown && token.starts_with(kept)).then(|| start..token.len() - 1)
    } else {
        Some(0..token.len())
    }
}
