//! URLs as both `porthole check` and the gateway judge them.

use std::borrow::Cow;
use std::fmt;

use fluent_uri::Uri;
use percent_encoding::percent_decode;
use porthole_conventions::overrides::MAX_LAYERS;

/// An `http` or `https` URL with no user name, password or fragment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Url {
    pub https: bool,
    /// Host and port in lower case, without the scheme's default port.
    pub authority: String,
    pub path: String,
    pub query: String,
}

impl Url {
    /// The error says what is wrong without quoting the text, which may hold a secret.
    pub fn parse(text: &str) -> Result<Url, &'static str> {
        const FORM: &str = "must be a URL such as https://host/path";
        let uri = Uri::parse(text).map_err(|_| FORM)?;
        let (https, default_port) = match uri.scheme().as_str() {
            scheme if scheme.eq_ignore_ascii_case("https") => (true, ":443"),
            scheme if scheme.eq_ignore_ascii_case("http") => (false, ":80"),
            _ => return Err(FORM),
        };
        let authority = uri
            .authority()
            .filter(|it| !it.host().is_empty() && it.port_to_u16().is_ok())
            .ok_or(FORM)?;
        if authority.has_userinfo() || uri.has_fragment() {
            return Err("must be a URL with no user name, password or #fragment");
        }
        let authority = authority.as_str();
        Ok(Url {
            https,
            authority: authority
                .strip_suffix(default_port)
                .unwrap_or(authority)
                .to_ascii_lowercase(),
            path: uri.path().as_str().into(),
            query: uri.query().map_or("", |query| query.as_str()).into(),
        })
    }

    /// A root to which paths are appended: it has no query, and its path has no final slash.
    pub fn parse_base(text: &str) -> Result<Url, &'static str> {
        let mut url = Url::parse(text)?;
        if !url.query.is_empty() {
            return Err("must be a URL with no query");
        }
        url.path.truncate(url.path.trim_end_matches('/').len());
        Ok(url)
    }

    /// Where a `Location` header leads from here. Its query is returned as it came, because
    /// servers leave characters in it that RFC 3986 forbids.
    pub fn resolve(&self, location: &str) -> Option<Url> {
        let location = location.split('#').next()?;
        let (target, query) = location.split_once('?').unwrap_or((location, ""));
        let here = format!("{}{}", self.origin(), self.path);
        let there = fluent_uri::UriRef::parse(target)
            .ok()?
            .resolve_against(&Uri::parse(here.as_str()).ok()?)
            .ok()?;
        Some(Url {
            query: query.into(),
            ..Url::parse(there.as_str()).ok()?
        })
    }

    /// Whether `other` is this base URL or lies under it.
    pub fn contains(&self, other: &Url) -> bool {
        let rest = other
            .path
            .strip_prefix(&self.path)
            .filter(|rest| rest.is_empty() || rest.starts_with('/'));
        (self.https, &self.authority) == (other.https, &other.authority)
            && rest.is_some_and(|rest| rest.split('/').all(is_plain_segment))
    }

    /// The scheme, host and port, with no final slash.
    pub fn origin(&self) -> String {
        [
            if self.https { "https://" } else { "http://" },
            &self.authority,
        ]
        .concat()
    }

    /// What a request line names. An empty path is `/`.
    pub fn path_and_query(&self) -> String {
        let path = if self.path.is_empty() {
            "/"
        } else {
            &self.path
        };
        [
            path,
            if self.query.is_empty() { "" } else { "?" },
            &self.query,
        ]
        .concat()
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.origin(), self.path_and_query())
    }
}

/// Whether every server takes this text for one step down a path. Servers and proxies decode
/// before they route, some more than once, and some drop `;parameters` or trailing spaces first.
pub fn is_plain_segment(segment: &str) -> bool {
    let mut bytes = Cow::from(segment.as_bytes());
    for _ in 0..MAX_LAYERS {
        if let Cow::Owned(decoded) = percent_decode(&bytes).into() {
            bytes = decoded.into();
            continue;
        }
        let name = bytes
            .split(|byte| b";?#".contains(byte))
            .next()
            .unwrap_or_default()
            .trim_ascii();
        let separates = |byte: &u8| matches!(byte, b'/' | b'\\') || byte.is_ascii_control();
        return !matches!(name, b"." | b"..") && !bytes.iter().any(separates);
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_url_loses_its_final_slashes_and_default_port() {
        assert_eq!(
            Url::parse_base("HTTPS://Shop.Example:443/inv//")
                .unwrap()
                .to_string(),
            "https://shop.example/inv"
        );
        assert_eq!(Url::parse_base("http://[::1]:8080/").unwrap().path, "");
    }

    #[test]
    fn a_base_url_with_anything_but_origin_and_path_is_refused() {
        for text in [
            "h/api",
            "ftp://h",
            "http://",
            "http://u:p@h",
            "http://h?a=1",
            "http://h#a",
            "http://h:99999",
        ] {
            assert!(Url::parse_base(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_redirect_is_under_the_base_only_with_its_origin_and_whole_path() {
        let base = Url::parse_base("http://h/api").unwrap();
        let here = Url::parse("http://h/api/a/b").unwrap();
        let followed = |location| {
            here.resolve(location)
                .is_some_and(|url| base.contains(&url))
        };
        for location in ["c/", "/api/c?f[x]=1", "http://H:80/api", "../c"] {
            assert!(followed(location), "{location}");
        }
        for location in [
            "../../c",
            "/api2",
            "//g/api",
            "https://h/api",
            "http://h:81/api",
            "/api/%2e%2e/c",
            "/api/..%2fc",
        ] {
            assert!(!followed(location), "{location}");
        }
    }

    #[test]
    fn segments_that_climb_or_split_are_not_plain() {
        for segment in [
            ".",
            "..",
            "%2e.",
            "%252e%252E",
            "..;x",
            "..%20",
            "a%2Fb",
            "a\\b",
            "a%5cb",
            "a%00",
        ] {
            assert!(!is_plain_segment(segment), "{segment}");
        }
        for segment in ["", "a.b", "...", "5%25", "%C3%A9", "@me", "a;b"] {
            assert!(is_plain_segment(segment), "{segment}");
        }
    }
}
