//! A certificate that follows its files.

use std::{path::PathBuf, sync::Arc};

use anyhow::Context;
use rustls::{
    ServerConfig,
    crypto::ring,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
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
}

#[derive(PartialEq)]
struct Pem {
    chain: Vec<u8>,
    key: Vec<u8>,
}

impl Certificate {
    pub async fn load(chain: PathBuf, key: PathBuf) -> anyhow::Result<Self> {
        let files = Files { chain, key };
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
        Ok(Pem { chain: read(&self.chain).await?, key: read(&self.key).await? })
    }

    fn acceptor(&self, pem: &Pem) -> anyhow::Result<TlsAcceptor> {
        let (chain_file, key_file) = (self.chain.display(), self.key.display());
        let chain = CertificateDer::pem_slice_iter(&pem.chain).collect::<Result<Vec<_>, _>>().ok();
        let chain = chain.filter(|chain| !chain.is_empty());
        let chain = chain.with_context(|| format!("{chain_file} holds no certificate in PEM"))?;
        let key = PrivateKeyDer::from_pem_slice(&pem.key).ok();
        let key = key.with_context(|| format!("{key_file} holds no private key in PEM"))?;
        #[expect(deprecated, reason = "it lacks post-quantum key exchange, but it is the provider that kube brings")]
        let config = ServerConfig::builder_with_provider(ring::default_provider().into());
        let config = config.with_safe_default_protocol_versions()?.with_no_client_auth().with_single_cert(chain, key);
        Ok(Arc::new(config.with_context(|| format!("cannot use the key {key_file} for {chain_file}"))?).into())
    }
}
