//! What an admission webhook on this machine needs from the sandbox.

use std::{fs, path::PathBuf};

use k8s_openapi::api::admissionregistration::v1::MutatingWebhookConfiguration;
use kube::{
    Api,
    api::{Patch, PatchParams},
};
use serde_json::Value;

use crate::{
    Error, Result, Sandbox,
    control_plane::{CERTIFICATE, KEY},
};

/// The certificate for 127.0.0.1 that the API server makes at every start, and that all the programs serve.
pub struct ServingCertificate {
    pub chain: PathBuf,
    pub key: PathBuf,
    /// What a client has to trust, in PEM.
    pub authority: Vec<u8>,
}

impl Sandbox {
    pub fn serving_certificate(&self) -> Result<ServingCertificate> {
        let [chain, key] = [CERTIFICATE, KEY].map(|file| self.dir.control_plane().join(file));
        Ok(ServingCertificate { authority: fs::read(&chain).map_err(Error::file("read", &chain))?, chain, key })
    }

    /// Applies a MutatingWebhookConfiguration over that of an earlier start.
    pub async fn install_webhook(&self, configuration: &Value) -> Result<()> {
        let name = configuration["metadata"]["name"].as_str().unwrap_or_default();
        let api = Api::<MutatingWebhookConfiguration>::all(self.client());
        api.patch(name, &PatchParams::apply("berth-sandbox").force(), &Patch::Apply(configuration)).await?;
        Ok(())
    }
}
