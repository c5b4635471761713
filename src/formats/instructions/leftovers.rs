//! What was left in a text by its author's machine.

use super::codes;
use crate::base::diagnostics::Findings;
use crate::formats::programs::check_home_paths;
use crate::syntax::markdown::Body;

pub fn check(body: &Body, out: &mut Findings) {
    check_home_paths(body.text, &|span| body.span_of(&body.text[span]).into(), out);
    let markers = |marker: &str| {
        let starts_a_line = |rest: &&str| body.before(rest).is_empty() && body.code_around(rest).is_none();
        body.find(marker).into_iter().filter(starts_a_line)
    };
    if let Some(first) = markers("<<<<<<< ").next().filter(|_| markers(">>>>>>> ").next().is_some()) {
        let line = first.lines().next().unwrap_or_default();
        let finding = codes::CONFLICT_MARKERS
            .at(body.span_of(line), "The file holds a merge conflict that was never resolved");
        out.add(finding.help("Keep the lines that you want from each side, and delete the marker lines."));
    }
}
