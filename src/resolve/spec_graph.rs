//! The graph of an AgentSpec's `registryDependencies`, in the order in which `drejx add` saves it.
//!
//! The host loads what [`SpecGraph::wanted`] names, until that is nothing.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::diagnostics::{Diagnostic, Finding, Severity, SourcedDiagnostic};
use crate::base::graph::{describe_cycle, post_order};
use crate::base::limits::MAX_SPECS;
use crate::base::paths;
use crate::base::text::BOM;
use crate::base::text::phrase::{escape, quote};
use crate::base::text::unicode::lower_case;
use crate::check::codes::spec_graph as codes;
use crate::check::{Options, Run};
use crate::formats::Kind;
use crate::formats::agent_spec::{self, is_remote};
use crate::syntax::document::Node;
use crate::syntax::json;

#[derive(Serialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SpecGraphResult {
    /// True if no diagnostic is an error.
    pub ok: bool,
    /// Dependencies first, each once. Empty unless `ok`.
    pub specs: Vec<LoadedSpec>,
    /// The variables of the host that the specs read.
    pub host_variables: Vec<String>,
    pub commands: Vec<SetupCommand>,
    pub diagnostics: Vec<SourcedDiagnostic>,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct LoadedSpec {
    pub source: String,
    pub name: String,
    pub text: String,
}

/// A step that runs when the sandbox of a spec is built.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct SetupCommand {
    /// The name of the spec.
    pub spec: String,
    pub name: String,
    pub run: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
}

#[derive(Default)]
pub struct SpecGraph {
    specs: Vec<Spec>,
    positions: BTreeMap<String, usize>,
    asked: usize,
}

#[derive(Default)]
struct Spec {
    source: String,
    text: String,
    /// Each with its place in `registryDependencies`.
    dependencies: Vec<(usize, usize)>,
    diagnostics: Vec<Diagnostic>,
}

impl SpecGraph {
    pub fn new(source: &str) -> Self {
        let mut graph = Self::default();
        graph.reach(source);
        graph
    }

    /// The sources that have not been asked for yet. They can be loaded together.
    pub fn wanted(&mut self) -> Vec<String> {
        let from = std::mem::replace(&mut self.asked, self.specs.len());
        self.specs[from..].iter().map(|spec| spec.source.clone()).collect()
    }

    /// Takes the bytes of a source, or why there are none.
    pub fn supply(&mut self, source: &str, loaded: Result<&[u8], &str>) {
        let Some(&position) = self.positions.get(&identity(source)) else { return };
        let bytes = match loaded {
            Ok(bytes) => bytes,
            Err(cause) => {
                return self.specs[position].diagnostics =
                    crate::check::document::unreadable(cause).diagnostics;
            }
        };
        let options =
            Options { path: Some(source.into()), kind: Some(Kind::AgentSpec), ..Options::default() };
        self.specs[position].text = crate::base::source::decode(bytes).0.into_owned();

        let listed = |spec: Node| {
            spec.get("registryDependencies")
                .filter(|list| list.is_list())
                .map(|list| list.children().map(|item| item.as_str().map(str::to_owned)).collect())
        };
        let (report, listed) = Run::new(&options).read(bytes, listed);
        self.specs[position].diagnostics = report.diagnostics;
        let listed: Vec<Option<String>> = listed.flatten().unwrap_or_default();
        // The others have been reported, and above all a remote spec's must not be opened.
        let may_load = |other: &str| {
            is_remote(other) || !is_remote(source) && !other.contains("://") && !other.trim().is_empty()
        };
        for (index, other) in listed
            .iter()
            .enumerate()
            .filter_map(|(index, other)| Some((index, other.as_deref().filter(|other| may_load(other))?)))
        {
            let Some(reached) = self.reach(other) else {
                let message = format!("The graph has more than {MAX_SPECS} specs, which is the limit");
                return self.specs[position]
                    .report(Some(index), |node| codes::TOO_MANY_SPECS.at(node, message));
            };
            self.specs[position].dependencies.push((index, reached));
        }
    }

    pub fn finish(mut self) -> SpecGraphResult {
        let others = |position: usize| {
            self.specs[position]
                .dependencies
                .iter()
                .map(|&(_, other)| other)
                .filter(|&other| other != position)
                .collect()
        };
        let order = post_order(0, self.specs.len(), &others);
        for cycle in &order.cycles {
            let path = describe_cycle(cycle, &|position| escape(&self.specs[position].source));
            let last = &mut self.specs[cycle[cycle.len() - 1]];
            let index =
                last.dependencies.iter().find(|&&(_, other)| other == cycle[0]).map(|&(index, _)| index);
            last.report(index, |node| {
                agent_spec::codes::DEPENDENCY_CYCLE
                    .at(node, format!("This closes a cycle: {path}"))
                    .help("Remove one of these dependencies.")
            });
        }

        let mut result = SpecGraphResult::default();
        let mut variables = BTreeSet::new();
        let mut first_with_name: BTreeMap<String, (String, String)> = BTreeMap::new();
        let mut spellings: BTreeMap<String, String> = BTreeMap::new();
        for position in order.nodes {
            let mut spec = std::mem::take(&mut self.specs[position]);
            let read = |root: Node| {
                Some((
                    root.str("name")?.to_owned(),
                    root.fingerprint(),
                    commands_of(root),
                    agent_spec::host_variables(root),
                ))
            };
            if let Some((name, content, commands, reads)) = json::peek(spec.text.as_bytes(), read).flatten() {
                let clash = |other: &str| {
                    format!(
                        "{} would be saved in the same file as the different spec {}",
                        quote(&name),
                        escape(other)
                    )
                };
                match first_with_name.get(&name) {
                    Some((_, first)) if *first == content => {}
                    Some((other, _)) => spec.report(None, |node| {
                        codes::NAME_CLASH.at(node, clash(other)).help("Give one of them another name.")
                    }),
                    None => {
                        if let Some(other) = spellings.insert(lower_case(&name), spec.source.clone()) {
                            spec.report(None, |node| {
                                codes::NAME_CLASH
                                    .at(node, clash(&other) + " on Windows and macOS")
                                    .only_warn_if(true)
                            });
                        }
                        variables.extend(reads);
                        result.commands.extend(commands);
                        first_with_name.insert(name.clone(), (spec.source.clone(), content));
                        result.specs.push(LoadedSpec {
                            source: spec.source.clone(),
                            name,
                            text: spec.text.trim_start_matches(BOM).into(),
                        });
                    }
                }
            }
            result.diagnostics.extend(
                spec.diagnostics
                    .into_iter()
                    .map(|diagnostic| SourcedDiagnostic { source: spec.source.clone(), diagnostic }),
            );
        }
        result.host_variables = variables.into_iter().collect();
        result.ok = result.diagnostics.iter().all(|found| found.diagnostic.severity != Severity::Error);
        result.specs.retain(|_| result.ok);
        result
    }

    /// `None` if the graph is full.
    fn reach(&mut self, source: &str) -> Option<usize> {
        let key = identity(source);
        if !self.positions.contains_key(&key) && self.specs.len() < MAX_SPECS {
            self.positions.insert(key.clone(), self.specs.len());
            self.specs.push(Spec { source: source.into(), ..Spec::default() });
        }
        self.positions.get(&key).copied()
    }
}

impl Spec {
    /// Adds a finding about one of the dependencies, or else about the name.
    fn report(&mut self, dependency: Option<usize>, describe: impl FnOnce(Node) -> Finding) {
        let found = json::remark(&self.text, |root| {
            let node = dependency
                .map_or(root.get("name"), |index| root.get("registryDependencies")?.children().nth(index));
            describe(node.unwrap_or(root))
        });
        self.diagnostics.extend(found);
    }
}

fn identity(source: &str) -> String {
    if is_remote(source) { source.into() } else { paths::tidy(source).into() }
}

fn commands_of(spec: Node) -> Vec<SetupCommand> {
    let command = |step: Node| {
        let text = |owner: Node, key| owner.str(key).map(str::to_owned);
        Some(SetupCommand {
            spec: text(spec, "name")?,
            name: text(step, "name")?,
            run: text(step, "run")?,
            cwd: text(step, "cwd"),
        })
    };
    spec.each("setup").filter_map(command).collect()
}
