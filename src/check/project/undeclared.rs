//! What the files of a capability use, against the permissions that it declares.

use std::collections::BTreeMap;

use super::checked::Checked;
use super::{Need, Project};
use crate::base::paths::{join, parent};
use crate::base::text::lines::lines;
use crate::base::text::phrase::quote;
use crate::base::text::span_of;
use crate::check::uses::{CONNECT, GRANT, READ_ENV, SPAWN, Use, may_have_uses, uses_of};
use crate::check::{Report, Run};
use crate::formats::capability::FILE_NAME;
use crate::formats::capability::codes::UNDECLARED_USE;
use crate::formats::capability_lock::Permission;

/// A walk keeps no script, so that a plain skill costs nothing. Those of a capability are read again.
pub fn ask(project: &Project) {
    for (folder, _, _) in capabilities(project) {
        scripts_in(project, folder).iter().for_each(|path| project.files.ask(path, Need::Content));
    }
}

pub fn reports(project: &Project) -> Vec<(String, Report)> {
    let mut reports = Vec::new();
    for (folder, manifest, declared) in capabilities(project) {
        let (paths, prefix) = (scripts_in(project, folder), join(folder, ""));
        let files =
            paths.iter().filter_map(|path| Some((&path[prefix.len()..], project.files.known_bytes(path)?)));
        let mut by_file: BTreeMap<String, Vec<Use>> = BTreeMap::new();
        for used in
            uses_of(&files.collect::<Vec<_>>()).into_iter().filter(|used| !is_declared(used, declared))
        {
            by_file.entry(join(folder, &used.path)).or_default().push(used);
        }
        for (key, uses) in by_file {
            let text = project.text(&key).unwrap_or_default();
            let lines: Vec<&str> = lines(&text).collect();
            let report = Run::new(&manifest.options).report_in(&text, |out| {
                for used in &uses {
                    let line = lines.get(used.line as usize - 1).map_or(&text[..0], |line| line.trim());
                    let name = used.scope.as_ref().and_then(|scope| line.matches(scope).next());
                    let help = format!(
                        "Add {} to the \"permissions\" in {FILE_NAME}, with a reason.",
                        quote(&used.id)
                    );
                    out.add(
                        UNDECLARED_USE.at(span_of(name.unwrap_or(line), &text), message(used)).help(help),
                    );
                }
            });
            reports.extend((!report.diagnostics.is_empty()).then_some((key, report)));
        }
    }
    reports
}

fn capabilities(project: &Project) -> impl Iterator<Item = (&str, &Checked, &[Permission])> {
    project.checked.iter().filter_map(|(key, file)| Some((parent(key), file, file.permissions.as_deref()?)))
}

fn scripts_in(project: &Project, folder: &str) -> Vec<String> {
    let mut paths = project.files.added_below(folder, |inner| !project.files.has_file(inner, FILE_NAME));
    paths.retain(|path| may_have_uses(path));
    paths
}

/// A manifest has no word for a grant. A use whose scope is unknown may be any that is declared.
fn is_declared(used: &Use, declared: &[Permission]) -> bool {
    let needed = Permission { id: used.id.clone(), scope: used.scope.clone() };
    used.id == GRANT
        || declared.iter().any(|permission| {
            permission.covers(&needed)
                || permission.id == used.id && used.scope.is_none()
                || permission.id == "secrets" && used.id == READ_ENV && permission.scope == used.scope
        })
}

fn message(used: &Use) -> String {
    let (verb, unknown) = match &*used.id {
        SPAWN => ("runs", "a program"),
        CONNECT => ("connects to", "a host"),
        _ => ("reads", "a variable"),
    };
    format!(
        "This {verb} {}, which the capability does not declare",
        used.scope.as_deref().map_or(unknown.into(), quote)
    )
}
