//! Recognises secrets, so that a message can point at one without repeating it.

use fluent_uri::Uri;

use crate::base::text::{Span, span_of};

const TOKEN_PREFIXES: [&str; 12] = [
    "sk-",
    "sk_live_",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "nvapi-",
    "AIza",
    "AKIA",
];

/// Whether a variable or a query parameter is named as one that holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('-', "_");
    let last_word = name.rsplit('_').next().unwrap_or_default();
    let is_public = name.contains("public") || name.contains("publishable");
    let is_key = ["api_key", "access_key", "secret_key", "private_key", "subscription_key"]
        .iter()
        .any(|end| name.ends_with(end));
    !is_public
        && (is_key
            || ["apikey", "token", "secret", "password", "passwd"].iter().any(|end| last_word.ends_with(end)))
}

/// Whether text starts as the keys of well-known services do.
pub fn looks_like_a_token(text: &str) -> bool {
    let text = text.strip_prefix("Bearer ").unwrap_or(text);
    text.len() >= 20 && !text.contains(' ') && TOKEN_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
}

/// The part of a URL that holds a credential, and what that part is called.
pub fn credential_in_url(url: &str) -> Option<(Span, &'static str)> {
    memchr::memchr2(b'@', b'=', url.as_bytes())?;
    let parsed = Uri::parse(url).ok()?;
    if let Some(user) = parsed.authority().and_then(|authority| authority.userinfo()) {
        // In "ssh://git@host" the user is no secret.
        let is_account_only = !user.as_str().contains(':') && parsed.scheme().as_str().ends_with("ssh");
        if !is_account_only && !user.is_empty() {
            return Some((span_of(user.as_str(), url), "user name or password"));
        }
    }
    parsed.query()?.as_str().split('&').find_map(|parameter| {
        let (name, value) = parameter.split_once('=').filter(|(_, value)| !value.is_empty())?;
        let is_secret =
            is_secret_name(name) || looks_like_a_token(value) || matches!(name, "key" | "auth" | "sig");
        is_secret.then(|| (span_of(parameter, url), "key or token"))
    })
}
