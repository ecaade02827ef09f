//! The common case in one pass: a reply that may fit is masked and written while it is checked.

use super::mask::Mask;
use super::writer::Writer;
use crate::json::{Fault, Outline, Stop};

/// A whole reply, written at the end of the response before anyone knows that it can stay there.
pub struct Draft<'o> {
    out: &'o mut Vec<u8>,
    start: usize,
    most_bytes: usize,
    indent: bool,
}

impl<'o> Draft<'o> {
    /// A draft that gives up soon after `most_bytes`.
    pub fn new(out: &'o mut Vec<u8>, most_bytes: usize, indent: bool) -> Self {
        Draft {
            start: out.len(),
            out,
            most_bytes,
            indent,
        }
    }

    /// Checks and outlines `text`, and writes it too unless it is too long.
    // Inlined, the writer would stay on the stack while the rows are sought, and cost a page fault.
    #[inline(never)]
    pub fn outline<'a>(&mut self, text: &'a str, mask: &'a Mask) -> Result<Outline<'a>, Fault> {
        if text.len() > self.most_bytes {
            return Outline::of(text);
        }
        let growth = text.len() / if self.indent { 1 } else { 3 };
        self.out.reserve(text.len() + growth + 256);
        let mut writer = Writer::<true>::new(text, mask, self.indent, std::mem::take(self.out));
        writer.out.stop = self.most_bytes.saturating_add(self.start);
        let outcome = writer.document();
        *self.out = writer.out.bytes;
        match outcome {
            Err(fault) if fault.stop == Stop::Full => {
                self.discard();
                Outline::of(text)
            }
            outcome => outcome,
        }
    }

    /// The reply as it was written, if it was.
    pub fn written(&self) -> Option<&[u8]> {
        Some(&self.out[self.start..]).filter(|written| !written.is_empty())
    }

    /// Takes it out of the response again.
    pub fn discard(&mut self) {
        self.out.truncate(self.start);
    }
}
