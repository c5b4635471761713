use serde::Serialize;

use crate::base::{Digest, Misuse};

/// Checks a download against the `sha256` and `size` of its resource as it arrives.
pub struct Download {
    sha256: String,
    size: u64,
    received: u64,
    digest: Digest,
}

#[derive(Serialize, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct DownloadVerdict {
    pub ok: bool,
    /// What differs, if anything does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Download {
    pub fn new(sha256: &str, size: u64) -> Result<Self, Misuse> {
        if sha256.len() != 64 || !sha256.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Misuse("The sha256 of a resource must be 64 hexadecimal digits".into()));
        }
        Ok(Self { sha256: sha256.to_ascii_lowercase(), size, received: 0, digest: Digest::default() })
    }

    /// False once more has come than was promised, so that the host can stop.
    pub fn update(&mut self, chunk: &[u8]) -> bool {
        self.received += chunk.len() as u64;
        if self.received <= self.size {
            self.digest.update(chunk);
        }
        self.received <= self.size
    }

    pub fn verdict(&self) -> DownloadVerdict {
        let (size, sha256) = (self.size, self.digest.hex());
        let reason = match self.received {
            received if received > size => Some(format!("It is longer than its size of {size} bytes")),
            received if received < size => Some(format!("It ends after {received} of {size} bytes")),
            _ => (sha256 != self.sha256).then(|| format!("Its SHA-256 is {sha256}, not {}", self.sha256)),
        };
        DownloadVerdict { ok: reason.is_none(), reason }
    }
}
