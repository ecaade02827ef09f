//! The upstream credential, in the form that the catalog's `auth` asks for.

use base64::prelude::*;
use porthole_catalog::Auth;

use crate::http::Headers;
use crate::request::Pair;

/// What a request gains from the credential, beside its headers.
#[derive(Default)]
pub struct Presented {
    /// The credential, where it goes in the query.
    pub pair: Option<Pair>,
    /// Other spellings of it, which a reply must not show either.
    pub spellings: Vec<String>,
}

/// Sets the credential's header, if it goes in one.
pub fn present(auth: Auth, token: &str, headers: &mut Headers) -> Presented {
    let mut presented = Presented::default();
    match auth {
        Auth::None => {}
        Auth::Header {
            name,
            before,
            after,
        } => headers.set(name, [before, token, after].concat()),
        Auth::Query { key } => presented.pair = Some(Pair::new(key, token)),
        Auth::Basic => {
            // APIs that take a key as the user name want an empty password.
            let (user, password) = token.split_once(':').unwrap_or((token, ""));
            let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
            headers.set("authorization", format!("Basic {encoded}"));
            // Others want a placeholder such as `x` there, and the key is then the secret too.
            let secret = if password.len() > 1 { password } else { user };
            presented.spellings = vec![encoded, secret.into()];
        }
    }
    presented
}
