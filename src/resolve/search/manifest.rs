//! What the search needs to know of one manifest.

use std::collections::BTreeMap;

use super::outcome::{Grant, Resource};
use crate::base::diagnostics::{Category, Diagnostic, Severity, SourcedDiagnostic};
use crate::check::{Options, Run, reference};
use crate::formats::Kind;
use crate::formats::capability::{self, Manifest};
use crate::formats::capability_lock::Permission;
use crate::resolve::fit::{self, Obstacle, UnavailableTool};
use crate::resolve::request::ID;
use crate::resolve::{Request, codes};
use crate::syntax::document::Node;
use crate::syntax::json;

#[derive(Default)]
pub struct Candidate {
    /// Only if it was asked for, since most candidates of a hard search are never chosen.
    pub sha256: Option<String>,
    pub dependencies: BTreeMap<String, String>,
    /// Why it cannot be chosen.
    pub obstacle: Option<Obstacle>,
    /// It stands in for a locked manifest that has changed or is gone, which this describes.
    pub breach: Option<&'static str>,
    pub lists_other_agents: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub grants: Vec<Grant>,
    pub resources: Vec<Resource>,
    pub unavailable_tools: Vec<UnavailableTool>,
}

impl Candidate {
    pub fn read(id: &str, text: &str, request: &Request, is_hashed: bool) -> Self {
        let options = Options::of(Kind::Capability);
        let (report, candidate) = Run::new(&options).read(text.as_bytes(), |root| Self {
            sha256: is_hashed.then(|| capability::sha256(root).unwrap_or_default()),
            ..Self::of(id, &Manifest::of(root), request)
        });
        let (diagnostics, candidate) = (report.without_ranges().diagnostics, candidate.unwrap_or_default());
        let is_fatal = |found: &&Diagnostic| {
            found.severity == Severity::Error && reference::category_of(&found.code) == Some(Category::Format)
        };
        match diagnostics.iter().find(is_fatal) {
            Some(fault) => {
                let obstacle = Some(Obstacle::Invalid(fault.message.clone()));
                Self { sha256: candidate.sha256, obstacle, ..Self::default() }
            }
            None => Self { diagnostics, ..candidate },
        }
    }

    fn of(id: &str, manifest: &Manifest, request: &Request) -> Self {
        let grant = |(permission, reason): &(Permission, &str)| Grant {
            capability: id.into(),
            id: permission.id.clone(),
            scope: permission.scope.clone(),
            reason: (*reason).into(),
            is_new: true,
        };
        let describe = |resource: &capability::Resource| Resource {
            capability: id.into(),
            id: resource.id.into(),
            kind: resource.kind.into(),
            sources: resource.sources.iter().map(|&url| url.into()).collect(),
            sha256: resource.sha256.into(),
            size: resource.size,
            lazy: resource.is_lazy,
        };
        Self {
            dependencies: manifest
                .dependencies
                .iter()
                .map(|&(id, range)| (id.into(), range.into()))
                .collect(),
            obstacle: match manifest.id {
                own if own != id => Some(Obstacle::Invalid(format!("Its id is {own}"))),
                _ => fit::obstacle(manifest, request),
            },
            lists_other_agents: fit::lists_only_other_agents(manifest, &request.host),
            grants: manifest.permissions.iter().map(grant).collect(),
            resources: manifest.resources.iter().map(describe).collect(),
            unavailable_tools: fit::unavailable_tools(manifest, &request.host),
            ..Self::default()
        }
    }
}

/// The permissions of a manifest that no search chose, or why the host or the policy rules it out.
pub fn vet(manifest: &str, request: &Request) -> Result<Vec<Grant>, String> {
    let id = json::peek(manifest.as_bytes(), |root| Some(root.str("id")?.to_owned())).flatten();
    let Candidate { obstacle, grants, .. } =
        Candidate::read(&id.unwrap_or_default(), manifest, request, false);
    match obstacle {
        Some(Obstacle::Invalid(fault)) => Err(format!("Its manifest is invalid: {fault}")),
        Some(Obstacle::Unfit { cause, .. }) => Err(format!("It {cause}")),
        None => Ok(grants),
    }
}

pub fn is_capability_id(id: &str) -> bool {
    (ID.check)(id).is_ok()
}

/// The warning for a manifest that no search can reach, since it has no valid id. `source` says where it is.
pub fn why_without_id(source: &str, manifest: &[u8]) -> SourcedDiagnostic {
    let found = crate::check::validate(manifest, &Options::of(Kind::Capability)).diagnostics;
    let errors = || found.iter().filter(|one| one.severity == Severity::Error);
    let is_about_id =
        |one: &&Diagnostic| one.pointer.eq_ignore_ascii_case("/id") || one.message.contains("\"id\"");
    let fault = errors().find(is_about_id).or_else(|| errors().next());
    let message =
        format!("This manifest was passed over: {}", fault.map_or("It has no id", |one| &one.message));
    let mut warning = SourcedDiagnostic::of(&codes::INVALID_MANIFEST, source.into(), message);
    warning.diagnostic.help = fault.and_then(|fault| fault.help.clone());
    warning
}

/// Where a registry's list has its publishers' own bytes. `registry build` puts each manifest between the commas just
/// as it was, so one that starts after a space was laid out by something else, and has no span.
pub fn manifest_spans(list: &[u8]) -> Vec<Option<[usize; 2]>> {
    let arena = bumpalo::Bump::new();
    let Ok(json) = json::read_whole(list, &arena, &[]) else { return Vec::new() };
    let spans = json.spans();
    let span = |item: Node| {
        let value = spans[item.id().index()].value();
        let space = list[value.end..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        matches!(list[..value.start], [.., b'[' | b',']).then_some([value.start, value.end + space])
    };
    json.root().children().map(span).collect()
}

/// Whether a JSON file in a registry folder is a manifest or a list of them, however faulty, and not something else.
pub fn holds_manifests(name: &str, source: &[u8]) -> bool {
    let is_telling = |member: Node| {
        let is = |key: &str| member.key().is_some_and(|own| own.eq_ignore_ascii_case(key));
        is("adcap") || is("id") && member.as_str().is_some_and(|id| id.contains('/'))
    };
    let is_manifest = |value: Node| value.children().any(is_telling);
    let by_keys =
        json::peek(source, |root| is_manifest(root) || root.is_list() && root.children().any(is_manifest));
    let by_text = || {
        // Letters in UTF-16 lie between zeros.
        let text = crate::base::source::decode(source).0.replace('\0', "");
        let is_cut_before_any_key =
            text.trim_matches(|c: char| c.is_whitespace() || "{[".contains(c)).is_empty();
        text.contains("adcap") || is_cut_before_any_key
    };
    name.ends_with("capability.json") || by_keys.unwrap_or_else(by_text)
}
