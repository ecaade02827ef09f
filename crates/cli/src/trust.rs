//! Whose certificates the command accepts: the system's roots, and those in `SSL_CERT_FILE`.

use std::fs;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::Verifier;
use ureq::tls::{Certificate, RootCerts};

use crate::environment::Environment;
use crate::{files, http};

const SETTING: &str = "SSL_CERT_FILE";

/// The roots in `SSL_CERT_FILE`.
#[derive(Default)]
pub struct Trust(Vec<CertificateDer<'static>>);

impl Trust {
    pub fn read(environment: &Environment) -> Result<Self> {
        let Some(path) = environment.path(SETTING) else {
            return Ok(Trust(Vec::new()));
        };
        let bytes = fs::read(path).with_context(|| format!("{SETTING} cannot be read"))?;
        let text = files::decode_text(&bytes).unwrap_or_default();
        let roots = usable(CertificateDer::pem_slice_iter(text.as_bytes()).flatten());
        ensure!(
            !roots.is_empty(),
            "{SETTING} must name a file of certificates in PEM form"
        );
        Ok(Trust(roots))
    }

    /// For the gateway's client.
    pub fn config(&self) -> Result<ClientConfig, rustls::Error> {
        let verifier = Verifier::new_with_extra_roots(self.extra_roots(), http::cryptography())?;
        Ok(ClientConfig::builder_with_provider(http::cryptography())
            .with_safe_default_protocol_versions()?
            // rustls says this of every verifier but its own. This one is the platform's.
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth())
    }

    /// For ureq, which takes the platform's verifier or a list of roots, but not both.
    pub fn root_certs(&self) -> RootCerts {
        // There the variable keeps the system's roots from being listed, and no folder has them.
        let is_unlisted = cfg!(any(windows, target_os = "macos")) && is_inherited();
        if self.0.is_empty() || is_unlisted {
            return RootCerts::PlatformVerifier;
        }
        let mut roots = self.extra_roots();
        roots.extend(rustls_native_certs::load_native_certs().certs);
        RootCerts::from(roots.iter().map(|it| Certificate::from_der(it).to_owned()))
    }

    /// What must be added to the roots that the platform finds.
    fn extra_roots(&self) -> Vec<CertificateDer<'static>> {
        let mut roots = self.0.clone();
        // Where the system's roots are files, the platform takes the variable in their place.
        if is_inherited() {
            for folder in openssl_probe::candidate_cert_dirs() {
                let found = rustls_native_certs::load_certs_from_paths(None, Some(folder));
                roots.extend(usable(found.certs));
            }
        }
        roots
    }
}

/// Whether the setting is in the process's environment, where libraries see it too.
fn is_inherited() -> bool {
    std::env::var_os(SETTING).is_some()
}

/// Bundles hold old roots that rustls cannot read, and one of them would fail the verifier.
fn usable(
    roots: impl IntoIterator<Item = CertificateDer<'static>>,
) -> Vec<CertificateDer<'static>> {
    let mut store = RootCertStore::empty();
    roots
        .into_iter()
        .filter(|root| store.add(root.clone()).is_ok())
        .collect()
}
