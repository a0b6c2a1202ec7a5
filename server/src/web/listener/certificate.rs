//! A certificate that follows its files.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Context;
use rustls::{
    RootCertStore, ServerConfig,
    crypto::ring,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::WebPkiClientVerifier,
};
use tokio_rustls::TlsAcceptor;

pub struct Certificate {
    files: Files,
    /// What the files held when they were last read.
    seen: Pem,
    acceptor: TlsAcceptor,
}

struct Files {
    chain: PathBuf,
    key: PathBuf,
    client_authority: Option<PathBuf>,
}

#[derive(PartialEq)]
struct Pem {
    chain: Vec<u8>,
    key: Vec<u8>,
    client_authority: Option<Vec<u8>>,
}

impl Certificate {
    /// With a `client_authority`, a client needs a certificate that it has signed.
    pub async fn load(chain: PathBuf, key: PathBuf, client_authority: Option<PathBuf>) -> anyhow::Result<Self> {
        let files = Files { chain, key, client_authority };
        let seen = files.read().await?;
        Ok(Self { acceptor: files.acceptor(&seen)?, files, seen })
    }

    /// For a new connection. While the files are unusable, as between the writes of a renewal, the last pair serves.
    pub(super) async fn acceptor(&mut self) -> TlsAcceptor {
        if let Err(error) = self.reload().await {
            tracing::warn!("the webhook keeps its last certificate: {error:#}");
        }
        self.acceptor.clone()
    }

    async fn reload(&mut self) -> anyhow::Result<()> {
        let pem = self.files.read().await?;
        if pem != self.seen {
            self.seen = pem;
            self.acceptor = self.files.acceptor(&self.seen)?;
            tracing::info!("the webhook has a new certificate");
        }
        Ok(())
    }
}

impl Files {
    async fn read(&self) -> anyhow::Result<Pem> {
        let read = async |path: &PathBuf| {
            tokio::fs::read(path).await.with_context(|| format!("cannot read {}", path.display()))
        };
        let client_authority = match &self.client_authority {
            Some(file) => Some(read(file).await?),
            None => None,
        };
        Ok(Pem { chain: read(&self.chain).await?, key: read(&self.key).await?, client_authority })
    }

    fn acceptor(&self, pem: &Pem) -> anyhow::Result<TlsAcceptor> {
        let (chain_file, key_file) = (self.chain.display(), self.key.display());
        let chain = certificates(&self.chain, &pem.chain)?;
        let key = PrivateKeyDer::from_pem_slice(&pem.key).ok();
        let key = key.with_context(|| format!("{key_file} holds no private key in PEM"))?;
        #[expect(deprecated, reason = "it lacks post-quantum key exchange, but it is the provider that kube brings")]
        let provider = Arc::new(ring::default_provider());
        let clients = match self.client_authority.as_ref().zip(pem.client_authority.as_ref()) {
            Some((file, pem)) => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(certificates(file, pem)?);
                let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), Arc::clone(&provider)).build();
                verifier.with_context(|| format!("cannot use the authority in {}", file.display()))?
            }
            None => WebPkiClientVerifier::no_client_auth(),
        };
        let config = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let config = config.with_client_cert_verifier(clients).with_single_cert(chain, key);
        Ok(Arc::new(config.with_context(|| format!("cannot use the key {key_file} for {chain_file}"))?).into())
    }
}

fn certificates(file: &Path, pem: &[u8]) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let certificates = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>().ok();
    certificates
        .filter(|all| !all.is_empty())
        .with_context(|| format!("{} holds no certificate in PEM", file.display()))
}
