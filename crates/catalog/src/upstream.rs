//! The API that a catalog describes, and how its credential is sent.

use serde::{Deserialize, Serialize};

/// The `[upstream]` table, with its defaults filled in.
#[derive(Debug, Serialize, Deserialize)]
pub struct Upstream<'a> {
    /// Start of the settings' names: `API` in `API_TOKEN`.
    pub prefix: &'a str,
    pub base_url: Option<&'a str>,
    pub user_agent: &'a str,
    pub auth: Auth<'a>,
    pub headers: Vec<(&'a str, &'a str)>,
}

/// Where in a request the credential goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Auth<'a> {
    None,
    /// The credential is `user:password`.
    Basic,
    /// The credential goes between two fixed texts in a header.
    Header {
        name: &'a str,
        before: &'a str,
        after: &'a str,
    },
    Query {
        key: &'a str,
    },
}

impl<'a> Auth<'a> {
    /// Reads the value of `upstream.auth`.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("none") {
            return Ok(Auth::None);
        }
        if text.eq_ignore_ascii_case("basic") {
            return Ok(Auth::Basic);
        }
        let key = text
            .strip_prefix('?')
            .and_then(|rest| rest.strip_suffix("={token}"));
        if let Some(key) = key.filter(|key| !key.is_empty()) {
            return Ok(Auth::Query { key });
        }
        if let Some((name, value)) = text.split_once(':')
            && let Some((before, after)) = value.trim_start().split_once("{token}")
            && is_header(name.trim_end(), value)
        {
            return Ok(Auth::Header {
                name: name.trim_end(),
                before,
                after,
            });
        }
        // The text is not quoted: someone may have pasted the credential itself.
        Err(concat!(
            r#"auth must look like "Authorization: Bearer {token}", "X-Api-Key: {token}", "#,
            r#""?api_key={token}", "basic" or "none""#
        )
        .into())
    }
}

/// Whether HTTP can carry this header.
pub(crate) fn is_header(name: &str, value: &str) -> bool {
    let in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    !name.is_empty() && name.bytes().all(in_name) && !value.contains(char::is_control)
}
