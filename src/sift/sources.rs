//! Addresses that artifacts may come from, compared by their parts and never as text.

use fluent_uri::Uri;

use crate::base::Misuse;
use crate::base::text::phrase::quote;

pub struct AllowedSource {
    prefix: Uri<String>,
    /// Written with no scheme, which stands for http or https.
    is_any_web: bool,
}

impl AllowedSource {
    pub fn parse(text: &str) -> Result<Self, Misuse> {
        let is_any_web = !text.contains("://");
        let prefix = normalized(&if is_any_web { format!("https://{text}") } else { text.into() });
        let prefix = prefix.filter(|prefix| !place(prefix).0.contains(['*', ',', ';'])).ok_or_else(|| {
            Misuse(format!("{} is no source. Write one host, with a scheme and a path if you like, as in \"github.com/acme\"", quote(text)))
        })?;
        Ok(Self { prefix, is_any_web })
    }

    pub fn admits(&self, url: &Uri<String>) -> bool {
        let has_scheme =
            url.scheme() == self.prefix.scheme() || self.is_any_web && url.scheme().as_str() == "http";
        let below = url.path().as_str().strip_prefix(self.prefix.path().as_str().trim_end_matches('/'));
        has_scheme
            && place(url) == place(&self.prefix)
            && below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// In one letter case, and without dot segments or a default port.
pub fn normalized(url: &str) -> Option<Uri<String>> {
    Some(Uri::parse(url).ok()?.normalize())
}

fn place(url: &Uri<String>) -> (&str, Option<&str>) {
    url.authority()
        .map_or(("", None), |authority| (authority.host(), authority.port().map(|port| port.as_str())))
}
