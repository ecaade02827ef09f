//! What to change, for each way in which a request can fail.

/// For a reply of the gateway, or of whatever answered in its place.
pub fn for_status(status: u16, sent_token: bool) -> &'static str {
    match status {
        401 if sent_token => {
            "The token is wrong or expired, or the gateway cannot read its entry; the gateway's \
             log says if so. Send the token itself, not its sha256: entry."
        }
        401 => "The gateway needs a token. Put one in the variable MCP_TOKEN, or pass --token.",
        403 => {
            "The caller is known but not let in. Add them to OAUTH_USERS, or look for a proxy that refuses."
        }
        404 => {
            "Nothing is served at that path. The endpoint is /mcp, unless MCP_PATH names another."
        }
        429 => {
            "This user is over the hourly limit. Wait, or raise RATE_LIMIT_PER_HOUR or the entry's `rate_limit`."
        }
        300..=399 => "The URL redirects. Use the one that it leads to.",
        500 => "Correct the setting that the reply names. If it names none, read the host's log.",
        502..=504 => {
            "A proxy cannot reach the gateway, or the gateway cannot reach RATE_LIMIT_URL or \
             OAUTH_JWKS_URL. Read their logs."
        }
        _ => "Check that the URL is a Porthole endpoint, and the tool's name if you gave one.",
    }
}

/// For the text of a tool error.
pub fn for_tool_error(text: &str) -> &'static str {
    let first_word = text.trim_start_matches("Error: ").split(' ').next();
    match upstream_status(text) {
        Some(401 | 403) if blames_the_credential(text) => {
            "The API refuses the upstream credential. Check API_TOKEN (under your catalog's \
             prefix), and how the catalog sends it."
        }
        Some(403) => {
            "The API refuses the upstream credential for this path. Check API_TOKEN (under your \
             catalog's prefix), that user's permissions, and any firewall rule on the user agent."
        }
        Some(404) => {
            "The API has no such path. Check API_BASE_URL (under your catalog's prefix): the \
             tool's path is appended to it."
        }
        Some(_) => "The gateway works, and the API answered with an error. Read the API's log.",
        None if text.contains("allowed_outbound_hosts") => {
            "The host does not allow requests to the API. On Spin, set the variable api_origin to \
             the base URL's scheme, host and port."
        }
        None if text.contains("is not set") => {
            "That setting is missing. For `porthole serve`, put it in .env and restart. On \
             wasmtime, pass it with --env NAME; on Spin, it is a variable in lower case."
        }
        None if first_word.is_some_and(is_setting_name) => {
            "Correct the setting that the error names."
        }
        None => {
            "Check the base URL, that the gateway's host can reach the API, and the tool's \
             arguments."
        }
    }
}

/// The API's status, if the tool error came from there.
pub fn upstream_status(text: &str) -> Option<u16> {
    text.strip_prefix("HTTP ")?.get(..3)?.parse().ok()
}

/// Whether the API did not take the credential at all. Some say that with a 403, as they do for a
/// missing permission, so then their words decide.
pub fn blames_the_credential(text: &str) -> bool {
    const SIGNS: [&str; 5] = ["invalid", "expired", "authenticat", "credential", "revoked"];
    // The URL comes before the API's words, and could hold any of them.
    let (_, body) = text.split_once(": ").unwrap_or_default();
    let body = body.to_lowercase();
    match upstream_status(text) {
        Some(401) => true,
        Some(403) => SIGNS.iter().any(|sign| body.contains(sign)),
        _ => false,
    }
}

fn is_setting_name(word: &str) -> bool {
    word.contains('_') && !word.contains(char::is_lowercase)
}
