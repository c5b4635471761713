//! The ways in which people write where a skill is.

use fluent_uri::pct_enc::{EStr, encoder};
use serde::Serialize;

use super::{check_reference, folder_in_repository};
use crate::base::paths::has_drive;
use crate::base::secrets::without_credentials;
use crate::base::text::invisible::is_unprintable;
use crate::base::text::phrase::quote;

/// Git would run a program for any other.
const SCHEMES: [&str; 5] = ["https", "http", "ssh", "git", "file"];
/// What stands between a repository and a ref in the address of a page: on GitLab, on Gitea, and on GitHub.
const PAGE_MARKS: [&str; 7] =
    ["/-/tree/", "/-/blob/", "/src/branch/", "/src/tag/", "/src/commit/", "/tree/", "/blob/"];

#[derive(Serialize, Default, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GitSource {
    /// What git is given.
    pub address: String,
    /// What is saved and shown, which has no credentials.
    pub git: String,
    pub is_local: bool,
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
}

impl GitSource {
    /// Whether the text cannot be a capability's `ID` or `ID@RANGE`.
    pub fn is_unmistakable(text: &str) -> bool {
        is_local(text)
            || text.contains(':')
            || text.split_once('/').is_some_and(|(host, _)| host.contains('.'))
    }

    /// `reference` goes before one in the text.
    pub fn parse(text: &str, reference: Option<&str>) -> Result<Self, String> {
        let text = text.trim();
        let mut source = Self::default();
        source.read(text).map_err(|fault| format!("{} {fault}", quote(text)))?;
        if let Some(reference) = reference {
            // In the address of a page, nothing shows where a ref with a slash ends.
            let rest = source.reference.as_ref().and_then(|own| reference.strip_prefix(&format!("{own}/")));
            source.path =
                source.path.map(|path| path.strip_prefix(rest.unwrap_or_default()).unwrap_or(&path).into());
            source.reference = Some(reference.into());
        }
        source.reference.as_deref().map(check_reference).transpose()?;
        source.path = source.path.as_deref().map(folder_in_repository).transpose()?;
        source.git = without_credentials(&source.address);
        Ok(source)
    }

    /// For a text that may name nothing more.
    pub fn of_repository(text: &str) -> Result<Self, String> {
        match Self::parse(text, None)? {
            source @ Self { reference: None, path: None, skill: None, .. } => Ok(source),
            source => Err(format!(
                "Write only the repository here, {}, and the rest as \"ref\" and \"path\"",
                quote(&source.git)
            )),
        }
    }

    fn read(&mut self, text: &str) -> Result<(), &'static str> {
        const NOT_ONE: &str =
            "is not a git repository. Give a URL, github:OWNER/REPO, or a path that starts with ./";
        if text.starts_with('-') || text.contains(is_unprintable) {
            return Err(NOT_ONE);
        }
        if is_local(text) {
            (self.address, self.is_local) = (text.into(), true);
            return Ok(());
        }
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        let (reference, skill) = fragment.split_once('@').unwrap_or((fragment, ""));
        [self.reference, self.skill] =
            [reference, skill].map(|part| (!part.is_empty()).then(|| decoded(part)));
        match text.strip_prefix("git+").unwrap_or(text).split_once(':') {
            Some(("github", rest)) => self.read_github(rest),
            Some(("gitlab", rest)) => self.read_url("https", &format!("gitlab.com/{rest}")),
            Some((scheme, rest)) if rest.starts_with("//") => {
                self.read_url(&scheme.to_ascii_lowercase(), &rest[2..])
            }
            Some((_, rest)) if rest.starts_with(':') => {
                return Err("asks git to run a program, and is refused");
            }
            Some((host, path)) => {
                self.address = text.into();
                is_plain(host, path).then_some(())
            }
            None if Self::is_unmistakable(text) => self.read_url("https", text),
            None => self.read_github(text),
        }
        .ok_or(NOT_ONE)
    }

    /// `OWNER/REPO`, and then `/PATH` or `@SKILL`.
    fn read_github(&mut self, text: &str) -> Option<()> {
        let (text, skill) = text.split_once('@').map_or((text, None), |(text, skill)| (text, Some(skill)));
        self.skill = self.skill.take().or(skill.map(String::from));
        self.read_url("https", &format!("github.com/{text}"))
    }

    fn read_url(&mut self, scheme: &str, rest: &str) -> Option<()> {
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (host, path) = rest.split_at(rest.find('/')?);
        let host = if host.eq_ignore_ascii_case("www.github.com") { "github.com" } else { host };
        let mut path = path.trim_end_matches('/');
        // The first two names may be an owner's and a repository's, whatever they are.
        let start =
            path.find(".git/").or(path.match_indices('/').nth(2).map(|(at, _)| at)).unwrap_or(path.len());
        let marks =
            PAGE_MARKS.iter().filter_map(|mark| Some((start + path[start..].find(mark)?, mark.len())));
        if let Some((at, length)) = marks.min().filter(|_| !path.ends_with(".git")) {
            let (reference, inside) =
                path[at + length..].split_once('/').unwrap_or((&path[at + length..], ""));
            (self.reference, self.path) =
                (Some(decoded(reference)), Some(decoded(inside)).filter(|path| !path.is_empty()));
            path = &path[..at];
        }
        let site = host.rsplit('@').next()?;
        if site == "github.com"
            && let Some((at, _)) = path.match_indices('/').nth(2)
        {
            (path, self.path) = (&path[..at], Some(decoded(&path[at + 1..])));
        }
        // Azure DevOps.
        for (name, value) in query.split('&').filter_map(|pair| pair.split_once('=')) {
            match name {
                "path" => self.path = Some(decoded(value)),
                "version" => self.reference = value.get(2..).map(decoded),
                _ => {}
            }
        }
        let is_hosted = matches!(site, "github.com" | "gitlab.com");
        let end = if is_hosted && !path.ends_with(".git") { ".git" } else { "" };
        self.address = format!("{scheme}://{host}{path}{end}");
        let is_whole = path.matches('/').count() > usize::from(is_hosted);
        (SCHEMES.contains(&scheme) && is_whole && is_plain(host, path)).then_some(())
    }
}

fn is_local(text: &str) -> bool {
    matches!(text.split(['/', '\\']).next(), Some("" | "." | "..")) && !text.is_empty() || has_drive(text)
}

/// `ssh` would take a dash for an option, and `..` would get past a policy that names an owner.
fn is_plain(host: &str, path: &str) -> bool {
    let is_option = |text: &str| text.starts_with('-') || text.contains("@-");
    !is_option(host)
        && !is_option(path)
        && !path.is_empty()
        && !decoded(path).split(['/', '\\']).any(|name| name == "..")
}

fn decoded(text: &str) -> String {
    EStr::<encoder::Fragment>::new(text).map_or(text.into(), |text| text.decode().to_string_lossy().into())
}

/// What is the same in every spelling of one repository, as in `github.com/acme/skills`.
pub fn identity(git: &str) -> String {
    let git = git.strip_prefix("file://").unwrap_or(git).trim_end_matches('/');
    let git = git.strip_suffix(".git").unwrap_or(git);
    if is_local(git) {
        return git.replace('\\', "/");
    }
    let (host, path) = match git.split_once("://") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        None => git.split_once(':').unwrap_or((git, "")),
    };
    format!("{}/{}", host.rsplit('@').next().unwrap_or(host), path.trim_start_matches('/'))
        .to_ascii_lowercase()
}
