//! The HTTP client, which trusts the system's certificates.

use std::sync::Arc;
use ureq::config::ConfigBuilder;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but it builds for Windows with a C compiler alone"
)]
pub fn client(url: &str) -> ConfigBuilder<AgentScope> {
    let roots = if url.starts_with("https:") { rustls_native_certs::load_native_certs().certs } else { Vec::new() };
    let roots: Vec<_> = roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::new_with_certs(&roots))
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    ureq::Agent::config_builder().http_status_as_error(false).user_agent("lea").tls_config(tls.build())
}
