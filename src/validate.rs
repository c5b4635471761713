//! One document from bytes to report: decode, read, tell the kind, check, locate.

use bumpalo::Bump;

use crate::codes::{OTHER_FORMAT, UNKNOWN_KIND, UNREADABLE};
use crate::diagnostics::{Finding, Findings, Report, Severities, Severity};
use crate::document::Node;
use crate::formats::detect::{self, Detected};
use crate::formats::{Context, Kind};
use crate::json::{self, Json};
use crate::limits::MAX_DIAGNOSTICS;
use crate::options::Options;
use crate::schema::Checker;
use crate::text::phrase::escape;
use crate::{Origin, source};

pub fn validate(source: &[u8], options: &Options) -> Report {
    Run::new(options).report(source)
}

/// The report on a document that never got as far as being bytes.
pub(crate) fn unreadable(cause: &str) -> Report {
    refused(UNREADABLE.at(0..0, escape(cause)))
}

pub(crate) fn refused(cause: Finding) -> Report {
    Report::new(None, only(cause, ""))
}

/// How one document is to be checked.
pub(crate) struct Run<'a> {
    pub options: &'a Options,
    pub path: &'a str,
    pub origin: Origin,
    pub most_diagnostics: usize,
}

impl<'a> Run<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            path: options.path.as_deref().unwrap_or_default(),
            origin: Origin::Named,
            most_diagnostics: MAX_DIAGNOSTICS,
        }
    }

    /// A file that was only found, and is not ours, gets no kind and no diagnostics.
    pub fn report(&self, source: &[u8]) -> Report {
        let (text, undecodable) = source::decode(source);
        let arena = Bump::new();
        let mut out = Findings::new(self.options.severities(), self.most_diagnostics);
        let (json, fault) = json::read(&text, &arena, &mut out);
        let root = json.document.root();
        let detected = self.detect(root, fault.is_none());
        let kind = match detected {
            Detected::Kind(kind) => Some(kind),
            Detected::Foreign(what) => return self.not_ours(other_format(what), &text),
            Detected::Unknown => None,
        };
        match (undecodable, fault, kind.zip(root)) {
            (Some(cause), ..) if kind.is_none() => return self.not_ours(cause, &text),
            (Some(cause), ..) => return Report::new(kind, only(cause, &text)),
            _ if kind.is_none() && self.origin == Origin::Found => return Report::new(None, Vec::new()),
            (None, Some(fault), _) => out.insist(fault),
            (None, None, Some((kind, root))) if self.options.schema_only => {
                Checker::verdict_only(&mut out).check(root, kind.format().schema)
            }
            (None, None, Some((kind, root))) => {
                json.check_pitfalls(&mut out);
                (kind.format().check)(root, Context { path: self.path }, &mut out);
            }
            (None, None, None) => {
                json.check_pitfalls(&mut out);
                root.into_iter().for_each(|root| out.insist(unknown_kind(root)));
            }
        }
        Report::new(kind, json.diagnostics(out))
    }

    fn detect(&self, root: Option<Node>, is_whole: bool) -> Detected {
        let Some(kind) = self.options.kind else { return detect::detect(root, self.path, is_whole) };
        let other = root
            .filter(|_| is_whole && !self.options.schema_only)
            .and_then(|root| detect::other_lock(root, kind));
        other.map_or(Detected::Kind(kind), Detected::Foreign)
    }

    /// A file that was asked for fails. One that a walk came across gets a note, which can be turned off.
    fn not_ours(&self, mut cause: Finding, text: &str) -> Report {
        if self.origin == Origin::Named {
            return Report::new(self.options.kind, only(cause, text));
        }
        cause.severity = Severity::Info;
        let mut out = Findings::new(self.options.severities(), 1);
        out.add(cause);
        Report::new(None, Json::unread(text).diagnostics(out))
    }
}

fn only(finding: Finding, text: &str) -> Vec<crate::Diagnostic> {
    let mut out = Findings::new(Severities::DEFAULT, 1);
    out.insist(finding);
    Json::unread(text).diagnostics(out)
}

fn other_format(what: &str) -> Finding {
    OTHER_FORMAT.at(0..0, format!("This is {what}, so it was not checked"))
}

fn unknown_kind(root: Node) -> Finding {
    let kinds = crate::text::phrase::join(Kind::names(), "or");
    UNKNOWN_KIND
        .at(root, "This is no kind of document that capsift knows")
        .help(format!("If it is meant as one, name its kind: {kinds}."))
}
