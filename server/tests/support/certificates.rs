//! An authority of a test's own, and a certificate from it for a server or a client on loopback.

use std::{fs, sync::Arc};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::crypto::{CryptoProvider, ring};
use tempfile::TempDir;

pub struct Certificates {
    pub authority: String,
    pub chain: String,
    pub key: String,
    _dir: TempDir,
}

#[expect(deprecated, reason = "it is the provider that Berth has")]
pub fn provider() -> Arc<CryptoProvider> {
    ring::default_provider().into()
}

impl Certificates {
    /// Each field is the path of a file in PEM.
    pub fn new() -> Self {
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority.distinguished_name.push(DnType::CommonName, "A test's authority");
        let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let own = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &authority).unwrap();
        let dir = tempfile::tempdir().unwrap();
        let write = |name: &str, pem: String| {
            let path = dir.path().join(name);
            fs::write(&path, pem).unwrap();
            path.display().to_string()
        };
        let (authority, chain) = (write("ca.crt", authority.pem()), write("tls.crt", own.pem()));
        Self { authority, chain, key: write("tls.key", key.serialize_pem()), _dir: dir }
    }
}
