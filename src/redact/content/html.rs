//! Values in HTML that a label gives away: the one after it, or those in the column below it.

use porthole_conventions::credentials::Suspicion;
use porthole_conventions::in_set;

use super::super::names::Role;
use super::pairs::{NAME_BYTES, Pair};
use super::{Reader, leading};

/// A table's first row is no longer than this. It bounds how often the table is read.
const HEADER_BYTES: usize = 1024;

impl Reader<'_> {
    /// Reads on from an end tag, which may close a label.
    pub(super) fn after_end_tag(&mut self, tag: &Pair) {
        if !in_set!(tag.name, "b dt em label p span strong td th") {
            return;
        }
        let lead = self.behind(tag.start, NAME_BYTES).trim_end_matches("</");
        let text = lead.rsplit('>').next().unwrap_or_default();
        let (label, names) = (text.trim_end_matches([' ', ':']), self.search.names);
        if names.may_be_in(label)
            && let Some(role) = names.role_of_label(label)
            && role.suspicion() >= Suspicion::Strong
        {
            // A paragraph may be a header cell's text, but is no label of the next.
            if tag.name != "p" {
                self.next_text(tag, role);
            }
            self.column_below(tag.sign + 1, role);
        }
    }

    /// As in `<td>Password</td><td>x</td>`.
    fn next_text(&mut self, tag: &Pair, role: Role) {
        let from = tag.sign + 1;
        let sample = self.ahead(from, 2 * NAME_BYTES);
        let mut rest = sample.trim_start_matches([' ', ':', '\n']);
        while rest.starts_with('<') && !rest.starts_with("</tr") {
            rest = rest
                .split_once('>')
                .map_or("", |(_, rest)| rest.trim_start());
        }
        let start = from + sample.len() - rest.len();
        let in_value = |byte| byte > b' ' && byte != b'<';
        let word = &rest[..leading(rest, in_value)];
        let is_whole_cell = in_set!(tag.name, "dt td") && rest[word.len()..].starts_with("</");
        if role.hides(Suspicion::Fair, word) || (is_whole_cell && is_weak_secret(role, word)) {
            self.hide(start..start + leading(&self.text[start..], in_value));
        }
    }

    /// Hides the cells below a label, if it stands in the first row of a table.
    fn column_below(&mut self, from: usize, role: Role) {
        let Some((_, header)) = self.behind(from, HEADER_BYTES).rsplit_once("<table") else {
            return;
        };
        let mut column = 0;
        for piece in header.split('<') {
            match tag_name(piece) {
                "/tr" => return,
                "td" | "th" => column += 1,
                _ => {}
            }
        }
        let (mut cell, mut start) = (column + 1, from);
        for piece in self.text[from..].split('<') {
            match tag_name(piece) {
                "table" | "/table" => return,
                "tr" => cell = 0,
                "td" | "th" => cell += 1,
                _ => {}
            }
            let text = piece.split_once('>').unwrap_or_default().1.trim();
            if cell == column && (role.hides(Suspicion::Fair, text) || is_weak_secret(role, text)) {
                let end = start + piece.trim_end().len();
                self.secrets.push(end - text.len()..end);
            }
            start += piece.len() + 1;
        }
    }
}

/// Whether a cell is a poor password, or what the catalog hides. One with a capital may be a label.
fn is_weak_secret(role: Role, cell: &str) -> bool {
    let suspicion = match role {
        Role::Sealed => Suspicion::Certain,
        Role::Password if !cell.contains(' ') => Suspicion::Strong,
        _ => Suspicion::None,
    };
    !cell.starts_with(char::is_uppercase) && role.hides(suspicion, cell)
}

/// The name of the tag whose `<` came just before this text, with the slash of an end tag.
fn tag_name(text: &str) -> &str {
    &text[..leading(text, |byte| byte.is_ascii_lowercase() || byte == b'/')]
}
