//! SHA-256 in chunks, for hosts that have no streaming hash of their own.

use sha2::{Digest as _, Sha256};

#[derive(Default, Clone)]
pub struct Digest(Sha256);

impl Digest {
    /// Of bytes that are all at hand.
    pub fn of(bytes: &[u8]) -> String {
        Self(Sha256::new_with_prefix(bytes)).hex()
    }

    pub fn update(&mut self, chunk: &[u8]) {
        self.0.update(chunk);
    }

    /// Of all chunks so far, in lower-case hex.
    pub fn hex(&self) -> String {
        self.0.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
