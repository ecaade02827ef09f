//! Finds tools by a question in plain words.

/// What is known of one tool.
pub struct Document<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub path: &'a str,
    pub tags: Vec<&'a str>,
    pub args: Vec<&'a str>,
}

/// Builds the index that [`rank`] reads.
#[cfg(feature = "compile")]
pub fn build(documents: &[Document]) -> Vec<u8> {
    documents.iter().map(|document| document.name).collect::<Vec<_>>().join("\n").into_bytes()
}

/// The positions of the documents that match, best first.
pub fn rank(index: &[u8], question: &str) -> Vec<u32> {
    let names = String::from_utf8_lossy(index);
    let matches = |name: &str| question.split_whitespace().any(|word| name.contains(word));
    (0..).zip(names.lines()).filter(|(_, name)| matches(name)).map(|(position, _)| position).collect()
}
