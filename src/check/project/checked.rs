//! A file that gets a report.

use super::{placed, rasa};
use crate::base::paths::file_name;
use crate::check::{Options, Report, Run, config};
use crate::formats::capability_lock::Permission;
use crate::formats::{Kind, Origin, Surroundings, capability};
use crate::syntax::document::Node;

pub struct Checked {
    /// As the caller wrote it.
    pub path: String,
    pub options: Options,
    pub origin: Origin,
    /// Its report as a file on its own, unless it must wait for the others.
    pub alone: Option<Report>,
    /// The name of an agent spec.
    pub spec_name: Option<String>,
    /// What a capability refers to, from its folder.
    pub references: Vec<String>,
    /// What a valid capability declares, if its folder is being checked.
    pub permissions: Option<Vec<Permission>>,
}

impl Checked {
    pub fn new(path: &str, options: &Options, origin: Origin) -> Self {
        Self {
            path: path.into(),
            options: options.clone(),
            origin,
            alone: None,
            spec_name: None,
            references: Vec::new(),
            permissions: None,
        }
    }

    /// `None` for a file that is not ours, unless the user or a manifest has named it.
    pub fn read(mut self, key: &str, source: &[u8], is_included: bool) -> Option<Self> {
        if rasa::may_depend_on_project(key) || placed::depends_on_its_place(key) {
            return Some(self);
        }
        if file_name(key) == config::FILE_NAME && self.options.kind.is_none() {
            let mut report = config::read_config(source).report;
            report.withhold_fixes();
            return Some(Self { alone: Some(report), ..self });
        }
        let links = |root: Node| {
            let permissions: Vec<_> = root.each("permissions").map(Permission::of).collect();
            (root.str("name").map(str::to_owned), capability::referenced_paths(root), permissions)
        };
        let (mut report, links) = self.run(key, Surroundings::None).read(source, links);
        let (name, references, permissions) = links.unwrap_or_default();
        match report.kind {
            // A plugin may keep its hooks and its servers under any name.
            None | Some(Kind::Hooks | Kind::McpConfig) if is_included || self.origin == Origin::Named => {
                return Some(self);
            }
            None if report.diagnostics.is_empty() => return None,
            // It may be another tool's, which allows what we would mend.
            None => report.withhold_fixes(),
            _ if self.options.schema_only => {}
            Some(Kind::AgentSpec) => self.spec_name = name,
            // A manifest that is named may have been downloaded without its files.
            Some(Kind::Capability)
                if self.origin == Origin::Found && file_name(key) == capability::FILE_NAME =>
            {
                self.references = references;
                self.permissions = report.valid.then_some(permissions);
            }
            Some(_) => {}
        }
        Some(Self { alone: Some(report), ..self })
    }

    pub fn depends_on_others(&self) -> bool {
        self.alone.is_none() || self.spec_name.is_some() || !self.references.is_empty()
    }

    pub fn run<'a>(&'a self, key: &'a str, surroundings: Surroundings<'a>) -> Run<'a> {
        Run { path: key, origin: self.origin, surroundings, ..Run::new(&self.options) }
    }
}
