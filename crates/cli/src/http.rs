//! The HTTP client of `import` and `doctor`. Unlike the gateway's, it follows the user's proxy settings.

use std::{sync::Arc, time::Duration};

use rustls::crypto::{CryptoProvider, ring};
use ureq::{Agent, tls::TlsConfig};

use crate::trust::Trust;

/// Twice the gateway's default upstream deadline, so that its own timeout is the one reported.
const TIMEOUT: Duration = Duration::from_secs(60);

/// As many connections to one host as a browser keeps.
pub const CONNECTIONS: usize = 6;

/// Returns every status as a reply. It follows no redirect, because a request may carry a
/// credential that only its first origin should see.
pub fn client(trust: &Trust) -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(trust.root_certs())
        .unversioned_rustls_crypto_provider(cryptography())
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .http_status_as_error(false)
        .max_redirects(0)
        .max_idle_connections_per_host(CONNECTIONS)
        .timeout_global(Some(TIMEOUT))
        .user_agent(concat!("porthole/", env!("CARGO_PKG_VERSION")))
        .build()
        .into()
}

/// What TLS is done with, in every command.
#[allow(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but aws-lc adds minutes of C to `cargo install`"
)]
pub fn cryptography() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}
