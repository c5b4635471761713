//! One document from bytes to report: decode, read, tell the kind, check, locate.

use std::cell::Cell;

use bumpalo::Bump;

use crate::base::codes::{ENCODING, GUESSED_KIND, OTHER_FORMAT, UNKNOWN_KIND, UNREADABLE};
use crate::base::diagnostics::{Diagnostic, Edit, Finding, Findings, Place, Severity};
use crate::base::limits::{MAX_DIAGNOSTICS, MAX_VALUES};
use crate::base::paths::file_name;
use crate::base::source;
use crate::base::text::phrase::{any_of, count, escape, quote};
use crate::check::{Options, Report, safety};
use crate::formats::detect::markdown::{self as detect_skill, Told};
use crate::formats::detect::{self, Detected};
use crate::formats::programs::{check_home_paths, scripts};
use crate::formats::{CheckFile, Context, Kind, Origin, Surroundings, Syntax, rasa_project, vercel_lock};
use crate::hosts::paths::kind_at;
use crate::merge::{MergeOptions, merge_marked};
use crate::schema::Checker;
use crate::syntax::document::{Document, Node};
use crate::syntax::json::codes::CONFLICT_MARKERS;
use crate::syntax::json::{self, Json};
use crate::syntax::toml;

pub fn validate(source: &[u8], options: &Options) -> Report {
    Run::new(options).report(source)
}

/// Checks a value that was written as JSON. For a skill, the value is its frontmatter.
pub fn validate_value(json: &str, options: &Options) -> Report {
    Run { is_value: true, ..Run::new(options) }.report(json.as_bytes()).without_ranges()
}

/// The errors that keep a JSON text of any kind from having one meaning.
pub fn check_json(source: &[u8]) -> Report {
    Report::new(None, json::ambiguities(source))
}

/// The report on a document that never got as far as being bytes.
pub(crate) fn unreadable(cause: &str) -> Report {
    refused(None, UNREADABLE.at(0..0, escape(cause)), "")
}

/// The report on a document that was not checked, which no setting changes.
pub(crate) fn refused(kind: Option<Kind>, cause: Finding, text: &str) -> Report {
    Report::new(kind, Json::unread(text).locate(Some(cause)))
}

/// How one document is to be checked.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub options: &'a Options,
    pub path: &'a str,
    /// What the user or the place of the file says that it is.
    pub kind: Option<Kind>,
    pub origin: Origin,
    pub surroundings: Surroundings<'a>,
    pub is_value: bool,
    pub most_diagnostics: usize,
    /// Is given the tree once it has been checked.
    pub reader: Option<&'a dyn Fn(Node)>,
}

impl<'a> Run<'a> {
    pub fn new(options: &'a Options) -> Self {
        let path = options.path.as_deref().unwrap_or_default();
        Self {
            options,
            path,
            kind: options.kind,
            origin: Origin::Named,
            surroundings: Surroundings::None,
            is_value: false,
            most_diagnostics: MAX_DIAGNOSTICS,
            reader: None,
        }
    }

    /// A file that was only found, and is not ours, gets no kind and no diagnostics.
    pub fn report(&self, source: &[u8]) -> Report {
        let (text, undecodable) = source::decode(source);
        let of_path = || detect::syntax_of(&text, self.path);
        // In a walk, a kind goes only for the files of its syntax. Rasa's YAML goes by its names alone.
        let kind = self.kind.filter(|kind| {
            self.origin == Origin::Named || !kind.is_yaml() && kind.syntax_at(self.path) == of_path()
        });
        let syntax = kind.map_or_else(of_path, |kind| kind.syntax_at(self.path));
        match syntax {
            Syntax::Yaml => self.yaml(&text, kind, undecodable),
            _ if self.is_value => self.json(Syntax::Json, &text, kind, undecodable),
            Syntax::Markdown => self.markdown(&text, kind, undecodable),
            Syntax::Toml => self.toml(&text, kind.or(kind_at(self.path)), undecodable),
            _ => self.json(syntax, &text, kind, undecodable),
        }
    }

    /// Also takes a model from the same tree, as it is written. There is none unless the text could be read to its end.
    pub fn read<T>(&self, source: &[u8], model: impl Fn(Node) -> T) -> (Report, Option<T>) {
        let taken = Cell::new(None);
        let report = Run { reader: Some(&|root| taken.set(Some(model(root)))), ..*self }.report(source);
        (report, taken.into_inner())
    }

    fn hand_over<'d>(&self, document: &'d Document<'d>) {
        if let Some((reader, root)) = self.reader.zip(document.root()) {
            document.forget_findings();
            reader(root);
        }
    }

    /// A report of one finding about no text, under the caller's settings.
    pub fn report_only(&self, finding: Finding) -> Report {
        self.report_in("", |out| out.add(finding))
    }

    /// A report of findings about parts of a text that has no tree.
    pub fn report_in(&self, text: &str, check: impl FnOnce(&mut Findings)) -> Report {
        let mut out = self.findings();
        check(&mut out);
        Report::new(None, Json::unread(text).diagnostics(out))
    }

    fn yaml(&self, text: &str, kind: Option<Kind>, undecodable: Option<Finding>) -> Report {
        let is_in_project = matches!(self.surroundings, Surroundings::Rasa(_));
        // Other tools have files of these names too.
        let is_rasas = is_in_project || matches!(self.surroundings, Surroundings::BesideRasaFiles);
        let named = || detect::by_name(file_name(self.path)).filter(|kind| kind.is_yaml());
        let kind = kind
            .or(kind_at(self.path))
            .or_else(|| named().filter(|_| is_rasas || self.origin == Origin::Named));
        let check: Option<CheckFile> = match kind {
            Some(_) if self.is_value => return self.json(Syntax::Json, text, kind, undecodable),
            Some(kind) => kind.format().check_file,
            None => is_in_project.then_some(rasa_project::files::check_file),
        };
        match (check, undecodable) {
            (None, _) => self.unknown(text),
            (_, Some(cause)) => refused(kind, cause, text),
            _ if kind.is_none() && self.options.schema_only => Report::new(None, Vec::new()),
            (Some(check), None) => self.with_yaml(kind, text, check, self.findings()),
        }
    }

    fn toml(&self, text: &str, kind: Option<Kind>, undecodable: Option<Finding>) -> Report {
        if let Some(cause) = undecodable {
            return refused(kind, cause, text);
        }
        let (arena, mut out) = (Bump::new(), self.findings());
        let (toml, fault) = toml::read(text, &arena);
        let is_whole = fault.is_none();
        match (fault, kind.zip(toml.document.root())) {
            (Some(fault), _) => out.insist(fault),
            (None, Some((kind, root))) => self.check_tree(kind, root, &mut out),
            (None, None) => {}
        }
        if !self.options.schema_only {
            safety::check_text(text, &toml.escaped_strings(), &mut out);
        }
        let mut diagnostics = toml.diagnostics(out);
        safety::drop_echoes(&mut diagnostics);
        if is_whole {
            self.hand_over(&toml.document);
        }
        Report::new(kind, diagnostics)
    }

    fn check_tree(&self, kind: Kind, root: Node, out: &mut Findings) {
        match self.options.schema_only {
            true => Checker::verdict_only(out).check(root, kind.schema_at(self.path)),
            false => (kind.format().check)(root, self.context(), out),
        }
    }

    fn markdown(&self, text: &str, kind: Option<Kind>, undecodable: Option<Finding>) -> Report {
        let has_rasa_neighbours =
            matches!(self.surroundings, Surroundings::Rasa(_) | Surroundings::BesideRasaFiles);
        let mut out = self.findings();
        let told =
            kind.map(Told::Surely).or_else(|| detect_skill::detect(text, self.path, has_rasa_neighbours));
        let kind = match told {
            // Rasa is none of the hosts.
            Some(Told::ByGuess(Kind::RasaSkill | Kind::AgentSkill))
                if !self.options.hosts.is_empty() && !detect_skill::is_only_prose(text, self.path) =>
            {
                Kind::AgentSkill
            }
            Some(Told::Surely(kind)) => kind,
            Some(Told::ByGuess(_))
                if self.origin == Origin::Found
                    && undecodable.is_none()
                    && detect_skill::is_only_prose(text, self.path) =>
            {
                return self.unknown(text);
            }
            Some(Told::ByGuess(kind)) => {
                if !self.options.schema_only {
                    out.add(guessed(kind));
                }
                kind
            }
            None => {
                return undecodable.map_or_else(|| self.unknown(text), |cause| self.not_ours(cause, text));
            }
        };
        if let Some(cause) = undecodable {
            return refused(Some(kind), cause, text);
        }
        let Some(check) = kind.format().check_file else { return self.unknown(text) };
        let mut report = self.with_yaml(Some(kind), text, check, out);
        if self.origin == Origin::Found && told == Some(Told::ByGuess(kind)) {
            report.withhold_fixes();
        }
        report
    }

    fn with_yaml(&self, kind: Option<Kind>, text: &str, check: CheckFile, mut out: Findings) -> Report {
        let arena = Bump::new();
        let yaml = check(text, &arena, self.context(), &mut out);
        if !self.options.schema_only {
            safety::check_text(text, &yaml.escaped_scalars(), &mut out);
        }
        let mut diagnostics = yaml.diagnostics(out);
        safety::drop_echoes(&mut diagnostics);
        self.hand_over(&yaml.document);
        Report::new(kind, diagnostics)
    }

    /// A file of a bundle that is of no format, and gets little but the safety pass.
    pub fn companion(&self, source: &[u8]) -> Report {
        let mut out = self.findings();
        let text = safety::check_companion(self.path, source, &mut out);
        if scripts::is_script(self.path) && !file_name(self.path).contains("test") {
            check_home_paths(&text, &Place::from, &mut out);
        }
        let mut report = Report::new(None, Json::unread(&text).diagnostics(out));
        report.withhold_fixes();
        report
    }

    fn json(&self, syntax: Syntax, text: &str, kind: Option<Kind>, undecodable: Option<Finding>) -> Report {
        let arena = Bump::new();
        let mut out = self.findings();
        let (json, fault) = json::read_as(syntax, text, &arena, &mut out);
        let root = json.document.root();
        let undecodable =
            undecodable.or_else(|| (json.document.node_count() > MAX_VALUES).then(source::too_many_values));
        let detected = self.detect(kind, root, fault.is_some().then_some(text));
        let kind = match detected {
            Detected::Kind(kind) | Detected::Guess(kind) => Some(kind),
            Detected::Foreign(what) => {
                return self
                    .not_ours(OTHER_FORMAT.at(0..0, format!("This is {what}, so it was not checked")), text);
            }
            Detected::Unknown => None,
        };
        let is_utf16 = fault.as_ref().is_some_and(|fault| fault.rule.is(&ENCODING));
        let is_whole = fault.is_none();
        let is_weak = self.origin == Origin::Found && matches!(detected, Detected::Guess(_));
        match (undecodable, fault, kind.zip(root)) {
            (Some(cause), ..) if kind.is_none() || is_weak => return self.not_ours(cause, text),
            (Some(cause), ..) => return refused(kind, cause, text),
            _ if kind.is_none() && self.origin == Origin::Found => return self.unknown(text),
            (None, Some(fault), _) if fault.rule.is(&CONFLICT_MARKERS) && kind.is_some_and(Kind::is_lock) => {
                out.insist(offer_merge(fault, text))
            }
            (None, Some(fault), _) => out.insist(fault),
            (None, None, Some((kind, root))) if self.options.schema_only => {
                self.check_tree(kind, root, &mut out)
            }
            (None, None, Some((kind, root))) => {
                if let Some(bom) = json.bom() {
                    out.add(if kind == Kind::VercelLock { vercel_lock::reword_bom(bom) } else { bom });
                }
                json.check_repeated_keys(&mut out);
                self.check_tree(kind, root, &mut out);
            }
            (None, None, None) => {
                json.check_pitfalls(&mut out);
                root.into_iter().for_each(|root| out.insist(unknown_kind(root.into())));
            }
        }
        if !self.options.schema_only && !is_utf16 {
            safety::check_json(text, kind, &mut out);
        }
        let mut diagnostics = json.diagnostics(out);
        safety::drop_echoes(&mut diagnostics);
        if is_whole {
            self.hand_over(&json.document);
        }
        match kind.filter(|_| is_weak && !diagnostics.is_empty()) {
            Some(kind) => Report { kind: Some(kind), ..self.report_only(only_a_guess(kind, &diagnostics)) },
            None => Report::new(kind, diagnostics),
        }
    }

    /// `broken` is the text, if it could not be read to its end.
    fn detect(&self, kind: Option<Kind>, root: Option<Node>, broken: Option<&str>) -> Detected {
        let Some(kind) = kind else {
            let detected = detect::detect(root, self.path, broken, self.origin);
            let as_frontmatter = || {
                root.filter(|_| self.is_value && detected == Detected::Unknown)
                    .and_then(detect_skill::of_value)
            };
            return as_frontmatter().map_or(detected, Detected::Kind);
        };
        let other = root
            .filter(|_| broken.is_none() && !self.options.schema_only)
            .and_then(|root| detect::other_lock(root, kind));
        other.map_or(Detected::Kind(kind), Detected::Foreign)
    }

    fn unknown(&self, text: &str) -> Report {
        match self.origin {
            Origin::Named => refused(None, unknown_kind((0..0).into()), text),
            Origin::Found => Report::new(None, Vec::new()),
        }
    }

    /// A file that was asked for fails. One that a walk came across gets a note, which can be turned off.
    fn not_ours(&self, mut cause: Finding, text: &str) -> Report {
        if self.origin == Origin::Named {
            return refused(self.kind, cause, text);
        }
        cause.severity = Severity::Info;
        let mut out = self.findings();
        out.add(cause);
        Report::new(None, Json::unread(text).diagnostics(out))
    }

    fn findings(&self) -> Findings<'a> {
        Findings::new(self.options.severities(), self.most_diagnostics)
    }

    fn context(&self) -> Context<'a> {
        Context {
            path: self.path,
            rasa_version: self.options.rasa_version,
            is_schema_only: self.options.schema_only,
            named_hosts: &self.options.hosts,
            allowed_keys: &self.options.allow_keys,
            surroundings: self.surroundings,
        }
    }
}

/// The merge of a lock's two sides is a fix if it leaves nothing to choose, and is valid.
fn offer_merge(markers: Finding, text: &str) -> Finding {
    let finding =
        markers.help("Run \"capsift lock merge\". Until then, tools may take this for an empty lock.");
    let outcome = merge_marked(text.as_bytes(), &MergeOptions::default());
    let options = Options { kind: outcome.kind, ..Options::default() };
    match outcome.text.filter(|merged| outcome.ok && validate(merged.as_bytes(), &options).valid) {
        Some(merged) => finding.suggest("Merge the two sides", Edit::Source(0..text.len(), merged)),
        None => finding,
    }
}

fn unknown_kind(place: Place) -> Finding {
    let finding = UNKNOWN_KIND.at(place, "This is no kind of document that capsift knows");
    finding.help(format!(
        "If it is meant as one, name its kind: {}.",
        any_of(Kind::all().map(|(_, format)| format.name))
    ))
}

fn guessed(kind: Kind) -> Finding {
    let (this, other) = match kind {
        Kind::RasaSkill => ("a Rasa skill", "agent-skill"),
        Kind::Subagent => ("a subagent", "agent-skill"),
        _ => ("an Agent Skill", "rasa-skill"),
    };
    GUESSED_KIND
        .at(0..0, format!("Checked as {this}, which is a guess"))
        .help(format!("If that is wrong, give the kind \"{other}\"."))
}

fn only_a_guess(kind: Kind, diagnostics: &[Diagnostic]) -> Finding {
    let name = quote(kind.format().name);
    let message = format!(
        "Only common words suggest the kind {name}. As that it would have {}, starting with: {}",
        count(diagnostics.len(), "problem"),
        diagnostics[0].message
    );
    let help = "If it is of that kind, name the file to check it, or give it a \"$schema\". If it is another tool's, ignore it.";
    GUESSED_KIND.at(0..0, message).help(help)
}
