//! What counts as a secret, and how it is kept out of all that capsift shows.
//!
//! Rules report only what is surely or probably a secret. Masking covers all of that and more, since a star too many
//! costs little.

mod mask;
mod settings;
mod tokens;
mod urls;

pub use mask::{Secrets, mask, mask_document, mask_setting};
pub use settings::{is_placeholder, is_secret_name};
pub use tokens::{looks_like_a_token, tokens};
pub use urls::{credential_in_url, without_credentials};
