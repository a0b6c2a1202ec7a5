//! As much of an OpenID provider as Berth and an API server need in order to check its ID tokens.

use std::{io, net::SocketAddr, sync::Arc};

use axum::{Json, Router, routing::get, serve::Listener};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use ring::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair},
};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::{TlsAcceptor, server::TlsStream};

use crate::support::certificates::{Certificates, provider};

pub struct Provider {
    pub issuer: String,
    pub certificates: Certificates,
    key: EcdsaKeyPair,
}

impl Provider {
    pub async fn start() -> Self {
        let (certificates, random) = (Certificates::new(), SystemRandom::new());
        let key = EcdsaKeyPair::generate_pkcs8(&ES256, &random).unwrap();
        let key = EcdsaKeyPair::from_pkcs8(&ES256, key.as_ref(), &random).unwrap();
        let tcp = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let issuer = format!("https://{}", tcp.local_addr().unwrap());
        let metadata = json!({
            "issuer": issuer, "authorization_endpoint": format!("{issuer}/auth"), "jwks_uri": format!("{issuer}/keys"),
            "response_types_supported": ["code"], "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["ES256"],
        });
        let [x, y] = [1..33, 33..65].map(|part| BASE64.encode(&key.public_key().as_ref()[part]));
        let keys = json!({ "keys": [{ "kty": "EC", "crv": "P-256", "alg": "ES256", "use": "sig", "x": x, "y": y }] });
        let routes = Router::new()
            .route("/.well-known/openid-configuration", get(Json(metadata)))
            .route("/keys", get(Json(keys)));
        let chain = vec![CertificateDer::from_pem_file(&certificates.chain).unwrap()];
        let tls = ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions().unwrap();
        let tls = tls.with_no_client_auth();
        let tls = tls.with_single_cert(chain, PrivateKeyDer::from_pem_file(&certificates.key).unwrap()).unwrap();
        tokio::spawn(axum::serve(Tls(tcp, Arc::new(tls).into()), routes).into_future());
        Self { issuer, certificates, key }
    }

    /// For a member of the group `makers`, and of one that Kubernetes knows nothing of.
    pub fn id_token(&self, audience: &str) -> String {
        let now = jiff::Timestamp::now().as_second();
        let claims = json!({
            "iss": self.issuer, "aud": audience, "sub": "7", "email": "grace@id.example", "groups": ["makers", "choir"],
            "iat": now, "exp": now + 3600,
        });
        let signed = [json!({ "alg": "ES256" }), claims].map(|part| BASE64.encode(part.to_string())).join(".");
        format!("{signed}.{}", BASE64.encode(self.key.sign(&SystemRandom::new(), signed.as_bytes()).unwrap()))
    }
}

struct Tls(TcpListener, TlsAcceptor);

impl Listener for Tls {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            let (stream, peer) = Listener::accept(&mut self.0).await;
            if let Ok(stream) = self.1.accept(stream).await {
                return (stream, peer);
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}
