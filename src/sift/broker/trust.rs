//! How far the findings in a bundle lower the trust in it.

use std::collections::BTreeSet;

use crate::base::diagnostics::{Category, Diagnostic, Severity};
use crate::check::reference::category_of;
use crate::sift::protocol::Trust;

/// A line of `concerns` starts with this if it holds wherever the file lies, and not only if it is loaded as a skill.
const OF_SAFETY: char = '!';

fn points(category: Category, severity: Severity) -> usize {
    match (category, severity) {
        (Category::Safety, Severity::Error) => 100,
        (Category::Safety, Severity::Warning) => 40,
        (Category::Safety, Severity::Info) => 5,
        (Category::Style, _) | (_, Severity::Info) => 1,
        (_, Severity::Error) => 15,
        (_, Severity::Warning) => 10,
    }
}

/// A line for each rule that is broken, with what it costs.
pub fn concerns(diagnostics: &[Diagnostic]) -> String {
    let (mut seen, mut lines) = (BTreeSet::new(), String::new());
    for Diagnostic { code, severity, .. } in diagnostics {
        let category = category_of(code).unwrap_or(Category::Format);
        let sign = if category == Category::Safety { OF_SAFETY } else { '-' };
        let line = format!("{sign}{} {code}\n", points(category, *severity));
        if seen.insert(line.clone()) {
            lines += &line;
        }
    }
    lines
}

/// A rule counts once, at its gravest, however often and in however many files it is broken.
#[derive(Default)]
pub struct Tally(Vec<(usize, String)>);

impl Tally {
    pub fn add(&mut self, concerns: &str, is_only_safety: bool) {
        for line in concerns.lines().filter(|line| !is_only_safety || line.starts_with(OF_SAFETY)) {
            let Some((points, code)) = line.get(1..).and_then(|line| line.split_once(' ')) else { continue };
            let points = points.parse().unwrap_or(0);
            match self.0.iter_mut().find(|(_, known)| known == code) {
                Some((most, _)) => *most = points.max(*most),
                None => self.0.push((points, code.into())),
            }
        }
    }

    pub fn trust(self) -> Trust {
        let lost: usize = self.0.iter().map(|(points, _)| points).sum();
        let findings = self.0.into_iter().map(|(_, code)| code).collect();
        Trust { score: 100_usize.saturating_sub(lost), findings, ..Trust::default() }
    }
}
