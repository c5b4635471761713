//! Credentials in addresses. These are read as people type them, since a URL that is malformed leaks all the same.

use super::settings::{is_reference, is_secret_parameter};
use super::tokens::looks_like_a_token;
use crate::base::text::{Span, is_numeric, span_of};

/// The part of a URL that holds a credential, and what that part is called.
pub fn credential_in_url(url: &str) -> Option<(Span, &'static str)> {
    memchr::memchr2(b'@', b'=', url.as_bytes())?;
    if let Some(user) = user_info(url) {
        return Some((span_of(user, url), "user name or password"));
    }
    let query = url.split_once("://")?.1.split('#').next()?.split_once('?')?.1;
    query.split('&').find_map(|parameter| {
        let (name, value) = parameter.split_once('=').filter(|(_, value)| !value.is_empty())?;
        let is_secret = is_secret_parameter(name) || looks_like_a_token(value);
        is_secret.then(|| (span_of(parameter, url), "key or token"))
    })
}

/// The URL with no user, password or secret parameter.
pub fn without_credentials(url: &str) -> String {
    let mut url = url.to_owned();
    while let Some((span, _)) = credential_in_url(&url) {
        let has_follower = url[span.end..].starts_with(['@', '&']);
        url.replace_range(if has_follower { span.start..span.end + 1 } else { span.start - 1..span.end }, "");
    }
    url
}

/// The user and password of each address in a text.
pub(super) fn user_infos(text: &str) -> Vec<Span> {
    let is_boundary = |c: char| c.is_whitespace() || matches!(c, '"' | '`');
    let (mut found, mut from, mut searched) = (Vec::new(), 0, 0);
    while let Some(at) = memchr::memchr(b'@', &text.as_bytes()[from..]).map(|at| from + at) {
        let start = from + text[from..at].trim_end_matches(|c| !is_boundary(c)).len();
        from = text[at..].find(is_boundary).map_or(text.len(), |length| at + length);
        // A password that nobody has encoded may have a space or a quote.
        let user = memchr::memrchr(b'/', &text.as_bytes()[searched..at]).map(|slash| searched + slash + 1);
        let user = user
            .filter(|&user| user < start && text[..user].ends_with("://") && is_typed_user(&text[user..at]));
        searched = from;
        if let Some(user) = user {
            found.push(user..start + text[start..from].rfind('@').unwrap_or_default());
            continue;
        }
        // One word may be a list of addresses, or one address inside another.
        let mut rest = &text[start..from];
        while !rest.is_empty() {
            let mut schemes = rest.match_indices("://").skip(1);
            let next = schemes.next().map(|(at, _)| rest[..at].trim_end_matches(char::is_alphabetic).len());
            let (address, others) = rest.split_at(next.unwrap_or(rest.len()));
            found.extend(user_info(address).map(|user| span_of(user, text)));
            rest = others;
        }
    }
    found
}

/// As opposed to a host and its port, and then other words of the same line.
fn is_typed_user(text: &str) -> bool {
    let starts_well = |(name, rest): (&str, &str)| {
        let first = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        !name.contains(|c: char| c.is_whitespace() || c == '"')
            && !is_numeric(first)
            && !rest.starts_with(['$', '{', '<', ' '])
    };
    text.len() < 200 && !text.contains('\n') && text.split_once(':').is_some_and(starts_well)
}

fn user_info(address: &str) -> Option<&str> {
    // Some writers of JSON escape each slash.
    let (scheme, rest) = ["://", ":\\/\\/"].iter().find_map(|mark| address.split_once(mark)).unzip();
    let rest = rest.unwrap_or(address);
    let authority = rest.split(['/', '?', '#']).next()?;
    let is_host = |text: &str| {
        let port = text.rsplit_once(':').map(|(_, port)| port.trim_end_matches('\\'));
        text.starts_with('[') || port.is_none_or(|port| is_numeric(port) || port.starts_with(['$', '{', '<']))
    };
    // A password may have one of the signs that end an authority, where nobody has encoded it.
    let has_a_password = authority.rsplit_once('@').is_some_and(|(user, _)| user.contains(':'));
    let is_cut_short = scheme.is_some()
        && (!is_host(authority.rsplit('@').next()?) || has_a_password && !rest.contains("/@"));
    let (user, host) = if is_cut_short { rest } else { authority }.rsplit_once('@')?;
    let is_credential = match scheme {
        // In "ssh://git@host" the user is no secret.
        Some(scheme) => user.contains(':') || !user.is_empty() && !scheme.ends_with("ssh"),
        // As opposed to "mailto:a@example.com" and "npm:a@1.0".
        None => {
            let has_port =
                host.rsplit_once(':').is_some_and(|(name, port)| is_numeric(port) && name != "sha256");
            let is_domain = host.starts_with(char::is_alphabetic)
                && host.rsplit_once('.').is_some_and(|(_, top)| top.starts_with(char::is_alphabetic));
            user.split_once(':').is_some_and(|(name, _)| !name.ends_with("mailto")) && (has_port || is_domain)
        }
    };
    (is_credential && !is_reference(user.rsplit(':').next()?)).then_some(user)
}
