use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::codes::TOO_MANY_DIAGNOSTICS;
use super::{Category, Finding, Place, Rule, Severity};
use crate::base::limits::{MAX_COUNTED, MAX_DIAGNOSTICS};
use crate::base::text::phrase::count;

/// What a caller makes of a rule.
#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Info,
    Off,
}

/// A caller's changes to the default severities.
#[derive(Clone, Copy)]
pub struct Severities<'a> {
    pub strict: bool,
    /// Every fix counts as safe.
    pub trusts_fixes: bool,
    pub rules: &'a BTreeMap<String, Level>,
}

impl Severities<'_> {
    pub const DEFAULT: Severities<'static> =
        Severities { strict: false, trusts_fixes: false, rules: &BTreeMap::new() };

    fn of(self, rule: &Rule, usual: Severity) -> Option<Severity> {
        let severity = match self.rules.get(rule.code) {
            None => usual,
            Some(Level::Error) => Severity::Error,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Info) => Severity::Info,
            Some(Level::Off) => return None,
        };
        Some(if self.strict && severity == Severity::Warning { Severity::Error } else { severity })
    }
}

/// Collects the findings of one document, up to a limit.
pub struct Findings<'a> {
    severities: Severities<'a>,
    limit: usize,
    tolerated: &'static [&'static Rule],
    /// Errors of format, errors of safety, other errors, warnings and notes. No flood of one kind can push out a graver
    /// one, so what a job decides from a report does not depend on the limit.
    kept: [Vec<Finding>; 5],
    counts: [usize; 5],
    /// If asked for: each place that takes part in an error, with its message, beyond the limit too.
    faults: Option<Vec<(Place, String)>>,
}

impl<'a> Findings<'a> {
    pub fn new(severities: Severities<'a>, limit: usize) -> Self {
        Self { severities, limit, tolerated: &[], kept: Default::default(), counts: [0; 5], faults: None }
    }

    /// For a caller that uses the sound parts of a document, and so must know every part that is not.
    pub fn tracking_faults() -> Self {
        Self { faults: Some(Vec::new()), ..Self::new(Severities::DEFAULT, MAX_DIAGNOSTICS) }
    }

    pub fn take_faults(&mut self) -> Vec<(Place, String)> {
        self.faults.take().unwrap_or_default()
    }

    /// For reading a document that is reported on elsewhere.
    pub fn unheard() -> Self {
        Self::new(Severities::DEFAULT, 0)
    }

    /// Makes warnings of the errors of these rules, since the host of the document gets past them.
    pub fn tolerate(&mut self, rules: &'static [&'static Rule]) {
        self.tolerated = rules;
    }

    fn severity_of(&self, rule: &Rule, usual: Severity) -> Option<Severity> {
        let is_tolerated = self.tolerated.iter().any(|tolerated| tolerated.is(rule));
        self.severities.of(rule, if is_tolerated { usual.max(Severity::Warning) } else { usual })
    }

    #[cold]
    #[inline(never)]
    pub fn add(&mut self, mut finding: Finding) {
        if let Some(severity) = self.severity_of(finding.rule, finding.severity) {
            finding.severity = severity;
            self.insist(finding);
        }
    }

    /// Adds a finding that no setting changes, since it says why a file was not checked.
    pub fn insist(&mut self, mut finding: Finding) {
        if let Some(repair) = &mut finding.repair {
            repair.is_safe |= self.severities.trusts_fixes;
        }
        let rank = rank(finding.severity, finding.rule);
        self.counts[rank] += 1;
        if let Some(faults) = self.faults.as_mut().filter(|_| finding.severity == Severity::Error) {
            let places = [&finding.place].into_iter().chain(finding.related.iter().map(|(place, _)| place));
            faults.extend(places.map(|place| (place.clone(), finding.message.clone())));
        }
        if self.kept[rank].len() < self.limit {
            self.kept[rank].push(finding);
        }
    }

    /// Whether so much has been found that more is not worth the search for a suggestion.
    pub fn is_full(&self) -> bool {
        self.counts.iter().sum::<usize>() >= self.limit.min(MAX_DIAGNOSTICS)
    }

    /// Whether one more finding of this rule, at its usual severity, would change nothing: it is off, or past counting.
    /// A file can make some mistakes millions of times.
    #[inline(never)]
    pub fn has_no_use_for(&self, rule: &Rule) -> bool {
        let is_plenty = |severity| self.counts[rank(severity, rule)] > MAX_COUNTED && self.faults.is_none();
        self.severity_of(rule, rule.severity).is_none_or(is_plenty)
    }

    /// Whether errors of format fill the report and are past counting, so that no other finding would be seen.
    #[inline]
    pub fn is_flooded(&self) -> bool {
        self.counts[0] > MAX_COUNTED && self.faults.is_none()
    }

    #[cfg(feature = "tools")]
    pub fn has_errors(&self) -> bool {
        self.counts[..3] != [0; 3]
    }

    pub fn is_empty(&self) -> bool {
        self.counts.iter().all(|&count| count == 0)
    }

    /// The findings within the limit, gravest first, and one that counts the others.
    pub fn finish(self) -> (Vec<Finding>, Option<Finding>) {
        let kept: Vec<Finding> = self.kept.into_iter().flatten().take(self.limit).collect();
        let [of_format, of_safety, other_errors, warnings, notes] = self.counts;
        let errors = of_format + of_safety + other_errors;
        let omitted = errors + warnings + notes - kept.len();
        let summary = (omitted > 0).then(|| {
            let (at_least, omitted) = if omitted + kept.len() > MAX_COUNTED {
                ("Over ", MAX_COUNTED - kept.len())
            } else {
                ("", omitted)
            };
            let omitted = count(omitted, "more diagnostic");
            let message = format!("{at_least}{omitted} not shown: the limit is {} a file", self.limit);
            let mut summary = TOO_MANY_DIAGNOSTICS.at(0..0, message).help("Mend these, then check again.");
            if errors > self.limit {
                summary.severity = Severity::Error;
            } else if errors + warnings > self.limit {
                summary.severity = Severity::Warning;
            }
            summary
        });
        (kept, summary)
    }
}

fn rank(severity: Severity, rule: &Rule) -> usize {
    match (severity, rule.category) {
        (Severity::Error, Category::Format) => 0,
        (Severity::Error, Category::Safety) => 1,
        (severity, _) => 2 + severity as usize,
    }
}
