//! One input of a merge, read as a lock or refused with the cause.

use bumpalo::Bump;

use super::codes;
use super::markers::{Hunk, SideText};
use crate::base::diagnostics::{
    Diagnostic, Finding, Findings, Place, Severities, Severity, SourcedDiagnostic,
};
use crate::base::limits::MAX_DIAGNOSTICS;
use crate::base::text::phrase::quote;
use crate::formats::Kind;
use crate::formats::detect::lock_by_entries;
use crate::formats::signs::wholly_fits;
use crate::syntax::document::{Node, Spans, Value};
use crate::syntax::json::codes::{DUPLICATE_KEY, MISSING_COMMA, TRAILING_COMMA};
use crate::syntax::json::{self, Json};

pub struct Lock<'a> {
    name: &'static str,
    json: Json<'a>,
    spans: Vec<Spans>,
    pub kind: Kind,
    /// Whether its values can be copied as they are written.
    pub is_tidy: bool,
    /// What lay between markers, if this is one side of a marked text.
    hunks: &'a [Hunk],
}

/// A value with the lock that it is in.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub lock: &'a Lock<'a>,
    pub node: Node<'a>,
}

impl<'a> Lock<'a> {
    /// Adds to `out` why there is none, or what reading it drops.
    pub fn read(
        name: &'static str,
        text: &'a [u8],
        arena: &'a Bump,
        out: &mut Vec<SourcedDiagnostic>,
    ) -> Option<Self> {
        Self::of(name, json::read_whole(text, arena, &[]), out)
    }

    /// One side of a marked text. Git knows nothing of commas, so those are forgiven.
    pub fn read_side(
        name: &'static str,
        side: &'a SideText,
        arena: &'a Bump,
        out: &mut Vec<SourcedDiagnostic>,
    ) -> Option<Self> {
        let json = json::read_whole(side.text.as_bytes(), arena, &[&MISSING_COMMA, &TRAILING_COMMA]);
        Some(Self { is_tidy: false, hunks: &side.hunks, ..Self::of(name, json, out)? })
    }

    fn of(
        name: &'static str,
        json: Result<Json<'a>, Vec<Diagnostic>>,
        out: &mut Vec<SourcedDiagnostic>,
    ) -> Option<Self> {
        let mut report = |diagnostics| out.extend(SourcedDiagnostic::all(name, diagnostics));
        let json = json.map_err(&mut report).ok()?;
        let kind = if is_requirements(json.root()) { Ok(Kind::Requirements) } else { kind_of(json.root()) };
        let kind = kind.map_err(|cause| report(json.locate(Some(cause)))).ok()?;
        let repeats = repeated_keys(&json);
        let (is_tidy, is_ambiguous) =
            (repeats.is_empty(), repeats.iter().any(|repeat| repeat.severity == Severity::Error));
        report(repeats);
        (!is_ambiguous).then(|| Self {
            name,
            spans: json.spans().into_owned(),
            json,
            kind,
            is_tidy,
            hunks: &[],
        })
    }

    pub fn text(&self) -> &'a str {
        self.json.source
    }

    pub fn root(&'a self) -> Held<'a> {
        Held { lock: self, node: self.json.root() }
    }

    pub fn entries_key(&self) -> &'static str {
        if self.kind == Kind::Requirements { "dependencies" } else { keys_of(self.kind).1 }
    }

    pub fn mismatch_with(&self, ours: &Self) -> Option<SourcedDiagnostic> {
        let (own, other) = (self.format_name(), ours.format_name());
        let message = format!("This is {own}, and our side is {other}");
        (own != other).then(|| SourcedDiagnostic::of(&codes::MIXED_FORMATS, self.name.into(), message))
    }

    fn format_name(&self) -> &'static str {
        match (self.kind, self.json.root().get("version").and_then(Node::as_number)) {
            (Kind::SkillsLock, _) => "a lock of hub skills",
            (Kind::VercelLock, Some(1.0)) => "a project lock of the \"skills\" CLI (version 1)",
            (Kind::VercelLock, _) => "a user lock of the \"skills\" CLI (version 3)",
            (Kind::Requirements, _) => "a capabilities.json",
            _ => "a lock of capabilities",
        }
    }
}

impl<'a> Held<'a> {
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.node.children().map(move |node| Self { node, ..self })
    }

    pub fn key(self) -> &'a str {
        self.node.key().unwrap_or_default()
    }

    pub fn spans(self) -> &'a Spans {
        &self.lock.spans[self.node.id().index()]
    }

    pub fn written(self) -> &'a str {
        &self.lock.text()[self.spans().value()]
    }

    /// The markers that its key lay between.
    pub fn hunk(self) -> Option<&'a Hunk> {
        let (hunks, at) = (self.lock.hunks, self.spans().whole().start);
        hunks.get(hunks.partition_point(|hunk| hunk.span.end <= at)).filter(|hunk| hunk.span.contains(&at))
    }

    /// Whether some of it lay outside the markers, where git merged line by line.
    pub fn is_cut(self) -> bool {
        self.hunk().is_none_or(|hunk| hunk.span.end < self.spans().whole().end)
    }

    /// Whether all of it but its closing brackets lay between one pair of markers.
    pub fn is_enclosed(self) -> bool {
        let last = Self { node: self.node.descendants().last().unwrap_or(self.node), ..self };
        self.hunk().is_some_and(|hunk| hunk.span.contains(&last.spans().value().start))
    }
}

/// Two branches that each add a capability change capabilities.json too. Its entries are the ranges.
pub fn is_requirements(root: Node) -> bool {
    root.get("dependencies").is_some_and(Node::is_object)
        && wholly_fits(root, Kind::Requirements.format().schema)
}

/// The keys of the format's version, and of its entries.
fn keys_of(kind: Kind) -> (&'static str, &'static str) {
    if kind == Kind::CapabilityLock { ("lockVersion", "capabilities") } else { ("version", "skills") }
}

/// The kind of a lock in a version that we know. Its entries may still break the schema.
pub fn kind_of(root: Node) -> Result<Kind, Finding> {
    let not_a_lock = |node: Node, cause: String| {
        codes::NOT_A_LOCK.at(node, format!("This is not a lock that capsift knows: {cause}"))
    };
    let by_version = match root.get("version").map(Node::value) {
        _ if root.has("lockVersion") => Kind::CapabilityLock,
        Some(Value::Number(_)) => Kind::VercelLock,
        _ => Kind::SkillsLock,
    };
    let by_entries = lock_by_entries(root);
    let kind = by_entries.filter(|_| by_version != Kind::CapabilityLock).unwrap_or(by_version);
    let (version_key, entries_key) = keys_of(kind);
    let version =
        root.get(version_key).ok_or_else(|| not_a_lock(root, format!("it has no \"{version_key}\"")))?;
    let entries = root.get(entries_key).filter(|entries| entries.is_object());
    let is_foreign = |entries: &Node| {
        kind != Kind::CapabilityLock && by_entries.is_none() && entries.children().next().is_some()
    };
    if let Some(entries) = entries.filter(is_foreign) {
        return Err(not_a_lock(entries, "its entries are those of another tool".into()));
    }
    let known = match (kind, version.value()) {
        (Kind::SkillsLock, Value::Text("1.0"))
        | (Kind::VercelLock, Value::Number(1.0 | 3.0))
        | (Kind::CapabilityLock, Value::Number(1.0 | 2.0)) => {
            return entries
                .map(|_| kind)
                .ok_or_else(|| not_a_lock(root, format!("it has no object under \"{entries_key}\"")));
        }
        (Kind::SkillsLock, _) => "version \"1.0\"",
        (Kind::VercelLock, _) => "versions 1 and 3",
        _ => "versions 1 and 2",
    };
    let finding =
        codes::UNKNOWN_VERSION.at(version, format!("capsift knows only {known} of this lock's format"));
    Err(finding.help("Upgrade capsift if the lock is newer, or else have its own tool write it again."))
}

/// An exact repeat loses nothing, so it is only a warning.
fn repeated_keys(json: &Json) -> Vec<Diagnostic> {
    let mut out = Findings::new(Severities::DEFAULT, MAX_DIAGNOSTICS);
    for (earlier, later) in json.document.repeated_keys() {
        let key = quote(later.key().unwrap_or_default());
        let is_exact = earlier.fingerprint() == later.fingerprint();
        let finding = DUPLICATE_KEY.at(Place::key(later), format!("The key {key} is repeated"));
        out.add(finding.related(Place::key(earlier), "first used here").only_warn_if(is_exact).help(
            if is_exact {
                "The two values are equal, so one was kept."
            } else {
                "The two values differ, and a merge would lose one. Keep one of them, then merge again."
            },
        ));
    }
    json.diagnostics(out)
}
