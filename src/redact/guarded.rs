//! Parts of a reply that can be read only through the mask.

use super::Mask;
use super::names::Role;
use super::surroundings::Surroundings;
use super::writer::Writer;
use super::zone::Zone;
use crate::excerpt::SHORTENED;
use crate::json::{self, Json, Output, Scanner, Stop, Wanted};

/// Enough for most values once they are abridged, and for what is shown of any to grow in.
const ROOM_BYTES: usize = 8 << 20;

/// A value as the API sent it. Nothing outside this folder can see its text unmasked.
#[derive(Clone, Copy)]
pub struct Guarded<'a> {
    /// Its key, where the rows are the records of an object.
    key: Option<Json<'a>>,
    value: Json<'a>,
    mask: &'a Mask<'a>,
    surroundings: &'a Surroundings,
}

impl<'a> Guarded<'a> {
    pub fn new(
        key: Option<Json<'a>>,
        value: Json<'a>,
        mask: &'a Mask<'a>,
        surroundings: &'a Surroundings,
    ) -> Self {
        Guarded {
            key,
            value,
            mask,
            surroundings,
        }
    }

    /// The wanted parts of it, masked, as compact JSON.
    pub fn masked(&self, wanted: Wanted) -> String {
        let mut writer = self.writer(wanted.map_or(self.value.text().len(), |_| 0));
        // Checked text that has no limit cannot stop the writer.
        let _ = self.write(&mut writer, 0, wanted);
        writer.into_text()
    }

    /// The same, for a reader who shows no more than `most_bytes` of any array or string. Masking
    /// can make a value six times as long, and this is never much longer than the value was.
    pub fn abridged(&self, wanted: Wanted, most_bytes: usize) -> String {
        let length = self.value.text().len();
        if length <= most_bytes {
            return self.masked(wanted);
        }
        self.abridged_within(ROOM_BYTES.min(2 * length), wanted, most_bytes)
            .or_else(|| self.abridged_within(length + ROOM_BYTES, wanted, most_bytes))
            .unwrap_or_else(|| json::quote(SHORTENED))
    }

    /// The same for an envelope, which a result can do without. One that is still huge is only a mark.
    pub fn abridged_if_small(&self, most_bytes: usize) -> String {
        let length = self.value.text().len();
        if length <= most_bytes.max(ROOM_BYTES / 2) {
            return self.abridged(None, most_bytes);
        }
        self.abridged_within(ROOM_BYTES + most_bytes, None, most_bytes)
            .unwrap_or_else(|| json::quote(SHORTENED))
    }

    /// Takes all its memory at once, since a buffer that grows is copied.
    fn abridged_within(&self, stop: usize, wanted: Wanted, most_bytes: usize) -> Option<String> {
        let mut writer = self.writer(stop);
        (writer.shown_at_most, writer.out.stop) = (most_bytes, stop);
        self.write(&mut writer, 0, wanted).ok()?;
        Some(writer.into_text())
    }

    /// Whether it is an object.
    pub fn is_object(&self) -> bool {
        self.value.kind() == json::Kind::Object
    }

    /// Its key as a JSON string, if it is one of an object's records.
    pub fn masked_key(&self) -> Option<String> {
        let key = self.key?;
        let mut writer = Writer::<false>::new(key.text(), self.mask, false, Vec::new());
        writer.part(key, 0, Zone::Open.into(), None).ok()?;
        Some(writer.into_text())
    }

    fn writer(&self, bytes: usize) -> Writer<'a, false> {
        /// The writer copies whole blocks, and so needs a little room beyond its text.
        const SPARE_BYTES: usize = 128;
        let out = Vec::with_capacity(bytes + SPARE_BYTES);
        Writer::new(self.value.text(), self.mask, false, out)
    }

    /// Writes it as it would be written in its place in the reply.
    fn write<const QUOTED: bool>(
        &self,
        writer: &mut Writer<'a, QUOTED>,
        depth: usize,
        wanted: Wanted,
    ) -> Result<(), Stop> {
        let role = self
            .key
            .map_or(Role::Plain, |key| self.mask.names().role(&key.to_text()));
        writer.row = self.surroundings.columns_of(self.value);
        writer.part(
            self.value,
            depth,
            self.surroundings.place_of(self.value, role),
            wanted,
        )
    }
}

/// Masks the rows of one page for a reader, and remembers their keys from one to the next.
pub struct RowReader<'a>(Writer<'a, false>);

impl<'a> RowReader<'a> {
    /// A reader for the parts of `reply`.
    pub fn new(reply: Guarded<'a>) -> Self {
        RowReader(reply.writer(0))
    }

    /// The same as [`Guarded::masked`].
    pub fn masked(&mut self, row: Guarded<'a>, wanted: Wanted) -> Json<'_> {
        let writer = &mut self.0;
        writer.out.bytes.clear();
        // Checked text that has no limit cannot stop the writer.
        let _ = row.write(writer, 0, wanted);
        let text = str::from_utf8(&writer.out.bytes).unwrap_or_default();
        Scanner::new(text).between(0, text.len())
    }
}

/// Writes rows of one reply, as the inside of a JSON string.
pub struct RowWriter<'a>(Writer<'a, true>);

impl<'a> RowWriter<'a> {
    /// A writer for the parts of `reply`.
    pub fn new(reply: Guarded<'a>, indent: bool) -> Self {
        RowWriter(Writer::new(
            reply.value.text(),
            reply.mask,
            indent,
            Vec::new(),
        ))
    }

    /// What has been written, and where more goes.
    pub fn out(&mut self) -> &mut Output<true> {
        &mut self.0.out
    }

    /// Writes the wanted parts of a row that stands at `depth`, after its key if it has one.
    pub fn write(&mut self, row: Guarded<'a>, depth: usize, wanted: Wanted) -> Result<(), Stop> {
        if let Some(key) = row.masked_key() {
            self.0.out.json(&key)?;
            self.0.out.colon();
        }
        row.write(&mut self.0, depth, wanted)
    }
}
