//! The password in `scheme://user:password@host`, and in the same without a scheme, and the
//! step of a path that stands in for one.

use super::super::look::{Look, is_random};
use super::stand_ins::is_placeholder;
use super::{Reader, Setting, ends_like, leading, trailing};

/// More than a user's name and a password take.
const MAX_LOGIN_BYTES: usize = 512;
/// A shorter step of a path is too easily guessed to be a secret.
const MIN_STEP_BYTES: usize = 16;
/// Without a scheme, most colons are no login's, so less is read.
const MAX_BARE_BYTES: usize = 80;

fn is_in_url(byte: u8) -> bool {
    byte > b' ' && !b"\"<>`".contains(&byte)
}

impl Reader<'_> {
    /// Reads the authority of a URL, which starts here.
    pub(super) fn login_in_url(&mut self, start: usize) {
        let sample = self.ahead(start, MAX_LOGIN_BYTES);
        let Some(first_at) = memchr::memchr(b'@', sample.as_bytes()) else {
            return;
        };
        let is_in_authority = |byte| is_in_url(byte) && !b"/?#".contains(&byte);
        let user_len = leading(&sample[..first_at], |byte| {
            byte != b':' && is_in_authority(byte)
        });
        let colon = match sample.as_bytes()[user_len] {
            b':' => user_len,
            // A user's name may be an email address.
            b'@' => match sample[..leading(sample, is_in_authority)].rsplit_once('@') {
                Some((login, _)) if login.contains(':') => login.find(':').unwrap_or_default(),
                _ => return self.key_as_user(start, user_len),
            },
            _ => return,
        };
        // People leave `@`, `/` and `#` in a password as they are, so a host's end proves nothing.
        let rest = &sample[colon + 1..];
        let (port, after_port) = rest.split_at(leading(rest, |byte| byte.is_ascii_digit()));
        let is_port = (port.len() > 2 || ["21", "22", "80"].contains(&port))
            && after_port.starts_with(['/', '?', ',']);
        let before_at = leading(rest, |byte| {
            byte != b'@' && (is_in_url(byte) || b"<>".contains(&byte))
        });
        let is_markup = rest[..before_at].contains("</");
        if is_port || is_markup || sample.starts_with('[') || !rest[before_at..].starts_with('@') {
            return;
        }
        // A list of addresses or of settings may follow the host.
        let run = &rest[before_at..][..leading(&rest[before_at..], is_in_authority)];
        let first_host = run.split([',', ';', '\'']).next().unwrap_or_default();
        let goes_on = !first_host.contains(['.', ':']) && !run.contains('=');
        let authority = &rest[..before_at + if goes_on { run.len() } else { first_host.len() }];
        let password = &authority[..authority.rfind('@').unwrap_or_default()];
        if ["", "x", "X", "x-oauth-basic"].contains(&password) {
            self.key_as_user(start, colon);
        }
        if !is_placeholder(password) && password != "x-oauth-basic" {
            self.hide(start + colon + 1..start + colon + 1 + password.len());
        }
    }

    /// Hides the last step of a URL's path, if it is random and the URL is known as an entrance.
    /// `colon` ends the URL's scheme.
    pub(super) fn entrance(&mut self, colon: usize) {
        let scheme_len = trailing(self.behind(colon, 8), |byte| byte.is_ascii_lowercase());
        let lead = self.behind(colon - scheme_len, 16);
        let name = &lead[..lead.len()
            - trailing(lead, |byte| {
                matches!(byte, b' ' | b'=' | b':' | b'"' | b'\'')
            })];
        let is_named = ["hook", "hook_url", "hookurl"]
            .iter()
            .any(|end| ends_like(name, end))
            && lead[name.len()..].contains(['=', ':']);
        // The last step of a stream's address is its key.
        let is_stream = self.text[colon - scheme_len..].starts_with("rtmp");
        if self.search.setting != Setting::Entrance && !is_named && !is_stream {
            return;
        }
        let sample = self.ahead(colon + 3, MAX_LOGIN_BYTES);
        let path = sample[..leading(sample, |byte| {
            is_in_url(byte) && !b"?#',;\\".contains(&byte)
        })]
            .trim_end_matches('/');
        if let Some((start, step)) = path.rsplit_once('/')
            && Look::of(step) >= Look::Mixed
            && step.len() >= MIN_STEP_BYTES
        {
            let start = colon + 3 + start.len() + 1;
            self.hide(start..start + step.len());
        }
    }

    /// Some services take a key in place of the user's name.
    fn key_as_user(&mut self, start: usize, length: usize) {
        if is_random(&self.text[start..start + length]) {
            self.hide(start..start + length);
        }
    }

    /// Reads `user:password@tcp(host)`, `user:password@host:5432` and Oracle's
    /// `thin:user/password@host` at a sign.
    pub(super) fn bare_login(&mut self, sign: usize) {
        let bytes = self.text.as_bytes();
        if bytes[sign] != b':' || !bytes.get(sign + 1).copied().is_some_and(is_in_url) {
            return;
        }
        let sample = self.ahead(sign + 1, MAX_BARE_BYTES);
        if memchr::memchr(b'@', sample.as_bytes()).is_none() {
            return;
        }
        let word = &sample[..leading(sample, is_in_url)];
        let Some((password, host)) = word.rsplit_once('@') else {
            return;
        };
        let behind = self.behind(sign, MAX_BARE_BYTES);
        let user = &behind[behind.len() - trailing(behind, super::pairs::is_in_name)..];
        if ["thin", "oci"].contains(&user) {
            let user_len = password.find('/').map_or(password.len(), |slash| slash + 1);
            return self.hide(sign + 1 + user_len..sign + 1 + password.len());
        }
        let is_scheme = [
            "mailto", "sip", "sips", "xmpp", "acct", "npm", "pkg", "jdbc", "oracle",
        ]
        .contains(&user);
        let is_socket = host.starts_with("tcp(") || host.starts_with("unix(");
        let has_port = host.split_once(':').is_some_and(|(name, port)| {
            let digits = leading(port, |byte| byte.is_ascii_digit());
            !name.starts_with("sha") && (2..=5).contains(&digits)
        });
        let is_login = is_socket
            || (has_port
                && !password.contains([':', '/', ','])
                && Look::of(password) >= Look::Mixed);
        if is_login && !user.is_empty() && !is_scheme && !is_placeholder(password) {
            self.hide(sign + 1..sign + 1 + password.len());
        }
    }
}
