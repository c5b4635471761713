//! The host in a URL that a script may only partly spell out.

use super::is_among;
use super::seen::Seen;

pub enum Address<'a> {
    /// It has been noted, or it leads nowhere.
    Read,
    /// This part, from `$` or `{` on, is filled in with the host.
    Filled(&'a str),
    None,
}

pub fn read<'a>(url: &'a str, seen: &mut Seen) -> Address<'a> {
    let Some((scheme, rest)) = url.split_once("://") else { return Address::None };
    if !is_among("http https ws wss ftp ssh git git+https git+ssh", scheme) {
        return if scheme == "file" { Address::Read } else { Address::None };
    }
    let authority = rest.split(['/', '?', '#', ' ']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    if host.starts_with(['$', '{']) {
        // In `{team}.example.com` the domain is known.
        let domain =
            host.rsplit_once('}').map(|(_, domain)| domain).filter(|domain| domain.matches('.').count() > 1);
        let domain = domain.and_then(|domain| domain[domain.find('.')?..].split([':', '"', '\'']).next());
        let is_read = domain.is_some_and(|domain| seen.host(&format!("*{domain}"), url));
        // With credentials before it, the first thing to be filled in is not the host.
        let filled = if host == authority { Address::Filled(host) } else { Address::None };
        return if is_read { Address::Read } else { filled };
    }
    let (name, port) = match host.strip_prefix('[') {
        Some(bracketed) => bracketed.split_once(']').unwrap_or_default(),
        None => host.split_at(host.find([':', '$', '{', '"', '\'', '\\']).unwrap_or(host.len())),
    };
    // A password with a slash in it makes the user look like a host, and itself like a port.
    let is_user = port.strip_prefix(':').is_some_and(|port| port.starts_with(|c: char| c.is_alphabetic()));
    let is_cut = name.ends_with(['.', '-']) && host.len() + usize::from(authority == rest) > name.len();
    if !is_user && !is_cut && seen.host(name, url) { Address::Read } else { Address::None }
}
