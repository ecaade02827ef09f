//! Secrets among the arguments of a command or of a call: `--password x`, `login("ana", "x")`.

use porthole_conventions::credentials::Suspicion;

use super::super::look::{Look, is_path, is_secret, is_sentence};
use super::super::names::Role;
use super::cues::{SAMPLE_BYTES, Word};
use super::pairs::is_in_name;
use super::rules::FLAGS;
use super::stand_ins::is_placeholder;
use super::{Reader, leading, starts_like, trailing};

impl Reader<'_> {
    /// Reads a flag, which starts here.
    pub(super) fn after_flag(&mut self, start: usize) {
        let rest = self.ahead(start, SAMPLE_BYTES);
        if starts_like(rest, "-u ") || rest.starts_with("--user ") || rest.starts_with("--auth ") {
            return self.user_and_password(start + leading(rest, |byte| byte != b' ') + 1);
        }
        // `echo x | docker login --password-stdin`.
        if rest.starts_with("--password-stdin")
            && let Some((_, piped)) = self.line_before(start).rsplit_once("echo ")
        {
            let word = self.word(start - piped.len());
            if Role::Password.hides(Suspicion::Fair, &self.text[word.range.clone()]) {
                self.hide_word(word);
            }
        } else if rest.starts_with("--") {
            self.flag_value(start);
        }
        if !FLAGS.iter().any(|(_, flag)| rest.starts_with(flag)) {
            return;
        }
        let line = last_command(self.line_before(start));
        let takes_password =
            |(command, flag): &(&str, &str)| rest.starts_with(flag) && mentions(line, command);
        let Some((command, flag)) = FLAGS.iter().find(|rule| takes_password(rule)) else {
            return;
        };
        // MySQL asks for the password if a space follows, and the next word is the database.
        let is_apart = rest[flag.len()..].starts_with(' ');
        if !(is_apart && ["mysql", "mariadb"].contains(command)) {
            let word = self.word(start + flag.len() + usize::from(is_apart));
            let value = &self.text[word.range.clone()];
            let is_ports = value.contains(':') && Look::of(value) < Look::Mixed;
            if !is_placeholder(value) && !is_ports {
                self.hide_word(word);
            }
        }
    }

    /// Reads `--password x`, and says whether the flag names a credential.
    pub(super) fn flag_value(&mut self, start: usize) -> bool {
        let rest = self.ahead(start, SAMPLE_BYTES);
        let name = &rest[..leading(rest, is_in_name)];
        let role = self.search.names.secret_role(name);
        let Some((role, gap)) = role.zip(gap_after_flag(&rest[name.len()..])) else {
            return false;
        };
        let word = self.word(start + name.len() + gap);
        let value = &self.text[word.range.clone()];
        let suspicion = match role.suspicion() {
            // As in "the --password flag is gone" and `--password-stdin registry`.
            _ if name.ends_with("stdin")
                || name.starts_with("--no-")
                || name.starts_with("--ask") =>
            {
                Suspicion::None
            }
            _ if !word.is_quoted && is_sentence(self.ahead(word.range.start, 24)) => {
                role.suspicion().min(Suspicion::Fair)
            }
            suspicion => suspicion,
        };
        let is_flag = value.starts_with("--") || (value.starts_with('-') && value.len() <= 3);
        // Docker's `--secret id=npm,src=.npmrc` only names one.
        if !is_flag && !value.starts_with("id=") && !is_path(value) && role.hides(suspicion, value)
        {
            self.hide_word(word);
        }
        true
    }

    /// Reads the arguments of a call such as `define('DB_PASSWORD', 'x')`, which start here.
    pub(super) fn arguments(&mut self, start: usize) {
        self.passwords_in_call(start);
        let first = self.word(start);
        let name = &self.text[first.range.clone()];
        let Some(role) = self
            .search
            .names
            .secret_role(name)
            .filter(|_| first.is_quoted)
        else {
            return;
        };
        let after = self.ahead(first.range.end, 8);
        let Some(gap) = after.get(1..).and_then(|rest| rest.strip_prefix(',')) else {
            return;
        };
        let second = self.word(first.range.end + 2 + leading(gap, |byte| byte == b' '));
        let value = &self.text[second.range.clone()];
        let is_constant = !name.contains(char::is_lowercase) && is_secret(role.suspicion(), value);
        if second.is_quoted
            && !is_placeholder(value)
            && (is_constant || self.search.names.is_pair(name, value))
        {
            self.hide_word(second);
        }
    }

    /// Hides what looks like a password in `setPassword("x")`, `login("ana", "x")`, `auth=("ana", "x")`,
    /// and the `VALUES` of a statement that has a column for one.
    fn passwords_in_call(&mut self, start: usize) {
        const MAX_ARGUMENTS: usize = 16;
        let line = self.line_before(start).trim_end_matches([' ', '=', '(']);
        let (lead, callee) = line.split_at(line.len() - trailing(line, is_in_name));
        let role = |name| self.search.names.secret_role(name);
        let takes_password = if callee.eq_ignore_ascii_case("values") {
            lead.split([' ', ',', '(', ')', '`', '"'])
                .any(|name| role(name).is_some_and(|it| it.suspicion() == Suspicion::Certain))
        } else {
            let only_reads = ["get", "read", "fetch", "load", "find"]
                .iter()
                .any(|verb| starts_like(callee, verb));
            callee == "login" || (!only_reads && role(callee).is_some())
        };
        let mut at = start;
        for number in (0..MAX_ARGUMENTS).take_while(|_| takes_password) {
            let word = self.word(at);
            let Some(rest) = self
                .text
                .get(word.range.end + usize::from(word.is_quoted)..)
            else {
                return;
            };
            let gap = leading(rest, |byte| b", ".contains(&byte));
            // The first of several arguments is a user or a name.
            let is_user = number == 0 && gap > 0;
            let suspicion = if callee == "login" && number == 1 {
                Suspicion::Strong
            } else {
                Suspicion::Fair
            };
            if word.is_quoted
                && !is_user
                && Role::Password.hides(suspicion, &self.text[word.range.clone()])
            {
                self.hide_word(word);
            }
            if !rest.starts_with(',') {
                return;
            }
            at = self.text.len() - rest.len() + gap;
        }
    }

    /// `curl -u user:password`, `smbclient -U user%password`, or a key in place of the user.
    fn user_and_password(&mut self, start: usize) {
        let word = self.word(start);
        let Some((user, password)) = self.text[word.range.clone()].split_once([':', '%']) else {
            return;
        };
        let is_owner = password.bytes().all(|byte| byte.is_ascii_digit()) || user == password;
        if password.len() <= 1 && Look::of(user) == Look::Random {
            self.hide(word.range.start..word.range.start + user.len());
        } else if !is_placeholder(password)
            && !user.starts_with('+')
            && !password.starts_with("//")
            && (!is_owner || self.line_before(start).contains("curl"))
        {
            let range = word.range.end - password.len()..word.range.end;
            self.hide_word(Word { range, ..word });
        }
    }
}

/// How much stands between a flag and its value, which in YAML is the next item of a list.
fn gap_after_flag(rest: &str) -> Option<usize> {
    let value = if rest.starts_with(['\r', '\n']) {
        let item = rest.trim_start_matches(['\r', '\n', '+', ' ']);
        item.strip_prefix("- ")?
    } else {
        rest.strip_prefix(" <<< ").or(rest.strip_prefix(' '))?
    };
    Some(rest.len() - value.len())
}

/// The last command of a line, unless its own `-p` is known to mean something else.
fn last_command(line: &str) -> &str {
    let start = memchr::memrchr3(b'|', b';', b'&', line.as_bytes()).unwrap_or_default();
    let is_other = mentions(&line[start..], "docker run") || mentions(&line[start..], "mkdir");
    if is_other { "" } else { &line[start..] }
}

fn mentions(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}
