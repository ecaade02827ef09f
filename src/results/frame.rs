//! A page's envelope: all of the reply but its rows.

use super::Reading;
use super::mask::Zone;
use super::output::{MAX_CHAR_BYTES, chars};
use super::page::Page;
use super::shorten::{self, Shortened};
use super::write::{HOLE, Writer};
use crate::json::Json;
use crate::tools::Failure;

/// An envelope as it is written, around the place of its rows.
#[derive(Clone)]
pub struct Frame {
    head: Vec<u8>,
    tail: Vec<u8>,
    pub chars: usize,
    /// The depth and zone of the rows.
    pub context: (usize, Zone),
    pub shortened: Vec<String>,
}

impl Reading<'_> {
    /// The page's envelope without the `omitted` values. It is shortened if it would crowd out the rows.
    pub(super) fn frame(&self, page: &Page, omitted: &[Json]) -> Result<Frame, Failure> {
        let Some((list, keys)) = &page.list else {
            return Ok(Frame { head: vec![], tail: vec![], chars: 0, context: (0, self.mask.zone), shortened: vec![] });
        };
        // First as plain text with no rows, which can be shortened; then as it goes in the result.
        let out = Vec::with_capacity(page.root.text().len() - list.text().len() + 1024);
        let mut writer = Writer::<false>::new(page.root.text(), self.mask, false, out);
        (writer.hole, writer.omitted) = (Some(*list), omitted);
        let _ = writer.part(page.root, (0, self.mask.zone), None);
        let context = writer.hole_context;
        writer.out.bytes.retain(|byte| *byte != HOLE);
        let envelope = String::from_utf8(writer.out.bytes).unwrap_or_default();
        let envelope = Json::parse(&envelope)?;

        let room = self.budget.saturating_sub(list.text().len()).max(self.budget / 2);
        let Shortened { text, paths } = shorten::to(room, envelope).ok_or_else(|| self.too_small())?;
        let envelope = Json::parse(&text)?;
        let hole = keys.iter().try_fold(envelope, |value, key| value.get(&key.to_text()));
        let render = |indent: bool| {
            let mut writer = Writer::<true>::new(&text, self.mask, indent, Vec::new());
            (writer.hole, writer.out.stop) = (hole, self.budget.saturating_mul(MAX_CHAR_BYTES));
            writer.part(envelope, (0, self.mask.zone), None).ok().map(|()| writer.out.bytes)
        };
        let written = render(self.indent).filter(|written| chars(written) <= room).or_else(|| render(false));
        let written = written.unwrap_or_default();
        let (head, tail) = written.split_at(memchr::memchr(HOLE, &written).ok_or_else(|| self.too_small())?);
        Ok(Frame { head: head.into(), tail: tail[1..].into(), chars: chars(&written) - 1, context, shortened: paths })
    }
}

impl Frame {
    pub fn write(&self, rows: &[u8], out: &mut Vec<u8>) {
        out.reserve(self.head.len() + rows.len() + self.tail.len() + 1024);
        [&self.head, rows, &self.tail].iter().for_each(|part| out.extend_from_slice(part));
    }
}
