//! The index as bytes: a header, a byte for each document, the terms' table, their text, their
//! postings.

/// A document in which a term occurs.
#[derive(Clone, Copy)]
pub struct Posting {
    pub document: u32,
    /// What a match adds to the document's score.
    pub gain: u16,
    /// How much of the document's subject the term is, out of 255.
    pub share: u8,
    /// How surely a match answers that word of the question, out of 255.
    pub strength: u8,
}

/// The path ends in an argument, so the tool reads one thing.
pub const READS_ONE: u8 = 1;
/// The tool's name or description starts with that word.
pub const DEPRECATED: u8 = 2;

/// The bytes of an index, read in place.
pub struct Index<'a> {
    /// For each document, [`READS_ONE`] and [`DEPRECATED`].
    pub flags: &'a [u8],
    /// For each term, in the order of their text: where its text starts and ends, and its postings.
    terms: &'a [[[u8; 4]; 4]],
    text: &'a [u8],
    postings: &'a [[u8; 8]],
}

#[cfg(feature = "compile")]
pub fn write(flags: &[u8], terms: &std::collections::BTreeMap<&str, Vec<Posting>>) -> Vec<u8> {
    let (mut table, mut text, mut postings) = (Vec::new(), Vec::new(), Vec::<[u8; 8]>::new());
    for (term, found) in terms {
        table.extend([
            text.len(),
            text.len() + term.len(),
            postings.len(),
            postings.len() + found.len(),
        ]);
        text.extend(term.bytes());
        postings.extend(found.iter().map(|posting| {
            let ([a, b, c, d], [e, f]) =
                (posting.document.to_le_bytes(), posting.gain.to_le_bytes());
            [a, b, c, d, e, f, posting.share, posting.strength]
        }));
    }
    let bytes = |numbers: &[usize]| {
        numbers
            .iter()
            .flat_map(|it| (*it as u32).to_le_bytes())
            .collect::<Vec<_>>()
    };
    [
        &bytes(&[flags.len(), table.len() * 4, text.len()]),
        flags,
        &bytes(&table),
        &text,
        postings.as_flattened(),
    ]
    .concat()
}

fn number(bytes: [u8; 4]) -> usize {
    u32::from_le_bytes(bytes) as usize
}

impl<'a> Index<'a> {
    pub fn open(mut bytes: &'a [u8]) -> Option<Self> {
        let sizes = bytes.split_off(..12)?.as_chunks().0.first_chunk::<3>()?;
        let [flags, terms, text] = sizes.map(|size| bytes.split_off(..number(size)));
        Some(Index {
            flags: flags?,
            terms: terms?.as_chunks().0.as_chunks().0,
            text: text?,
            postings: bytes.as_chunks().0,
        })
    }

    /// The terms that start with `prefix`, each with its postings.
    pub fn starting_with(
        &self,
        prefix: &[u8],
    ) -> impl Iterator<Item = (&[u8], impl Iterator<Item = Posting>)> {
        let text = |[start, end, ..]: &[[u8; 4]; 4]| {
            self.text
                .get(number(*start)..number(*end))
                .unwrap_or_default()
        };
        let first = self.terms.partition_point(|term| text(term) < prefix);
        self.terms[first..]
            .iter()
            .take_while(move |term| text(term).starts_with(prefix))
            .map(move |term| {
                let postings = self
                    .postings
                    .get(number(term[2])..number(term[3]))
                    .unwrap_or_default();
                let read = |&[a, b, c, d, e, f, share, strength]: &[u8; 8]| Posting {
                    document: u32::from_le_bytes([a, b, c, d]),
                    gain: u16::from_le_bytes([e, f]),
                    share,
                    strength,
                };
                (text(term), postings.iter().map(read))
            })
    }
}
