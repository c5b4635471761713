//! Licences, as SPDX expressions.

use spdx::error::Reason;
use spdx::flags::IS_DEPRECATED;
use spdx::identifiers::{EXCEPTIONS, LICENSES};
use spdx::{Expression, ParseMode};

use super::codes;
use crate::base::diagnostics::{Finding, Findings, Place};
use crate::base::text::phrase::quote;
use crate::base::text::{same, span_of, spelling};
use crate::syntax::document::Node;

/// Deprecated ids are still valid.
const VALID: ParseMode =
    ParseMode { allow_deprecated: true, allow_postfix_plus_on_gpl: true, ..ParseMode::STRICT };
const LONGEST_EXPRESSION: usize = 4096;
/// These need no parser, which would take a tenth as long as all the other rules of a manifest.
const USUAL: [&str; 8] =
    ["MIT", "Apache-2.0", "MIT OR Apache-2.0", "BSD-3-Clause", "BSD-2-Clause", "ISC", "MPL-2.0", "CC-BY-4.0"];

pub fn check(manifest: Node, out: &mut Findings) {
    let parts = manifest.each("assets").chain(manifest.each("resources"));
    // Only the licence of the whole is defined to be SPDX.
    for (owner, is_part) in [(manifest, false)].into_iter().chain(parts.map(|part| (part, true))) {
        if let Some((node, license)) = owner.text("license")
            && !USUAL.iter().any(|usual| same(usual, license))
            && (license.len() > LONGEST_EXPRESSION || Expression::parse(license).is_err())
            && let Some(finding) = problem(node, license, !out.is_full())
        {
            node.reject();
            out.add(finding.only_warn_if(is_part));
        }
    }
}

#[cold]
#[inline(never)]
fn problem(node: Node, license: &str, is_worth_a_guess: bool) -> Option<Finding> {
    if license.len() > LONGEST_EXPRESSION {
        return Some(invalid(node.into(), "This is too long for an SPDX expression".into()));
    }

    let Err(error) = Expression::parse_mode(license, VALID) else { return deprecated(node, license) };
    let recased = recase(license);
    if Expression::parse_mode(&recased, VALID).is_ok() {
        let finding = codes::LICENSE_SPELLING
            .at(node, format!("SPDX spells {} as {}", quote(license), quote(&recased)));
        return Some(finding.replace_with(&recased, true));
    }
    let whole = || invalid(node.into(), format!("{} is not an SPDX licence expression", quote(license)));
    // "UNLICENSED" is npm's word for all rights reserved, and one letter from the opposite. There are many BSD licences.
    if !is_worth_a_guess || ["unlicensed", "bsd"].iter().any(|vague| license.eq_ignore_ascii_case(vague)) {
        return Some(whole());
    }
    let canonical = Expression::canonicalize(license)
        .ok()
        .flatten()
        .filter(|text| Expression::parse_mode(text, VALID).is_ok());
    let guess = spelling::guess(license, known_ids()).map(|guess| guess.word);
    if let Some(word) = guess.or(canonical.as_deref()) {
        return Some(whole().did_you_mean(Some(spelling::Guess { word, is_sure: false })));
    }
    Some(match (&error.reason, license.get(error.span.clone())) {
        (Reason::UnknownTerm | Reason::UnknownLicense | Reason::UnknownException, Some(term)) => invalid(
            Place::within(node, error.span),
            format!("{} is not on the SPDX licence list", quote(term)),
        )
        .did_you_perhaps_mean(spelling::guess(term, known_ids())),
        _ => whole(),
    })
}

fn invalid(place: Place, message: String) -> Finding {
    codes::INVALID_LICENSE.at(place, message).help(
        "Use ids such as \"MIT\" or \"Apache-2.0\", joined by AND or OR. For terms of your own, write \"LicenseRef-\" and a name.",
    )
}

fn deprecated(node: Node, license: &str) -> Option<Finding> {
    let is_deprecated = |term: &&str| {
        let name = term.trim_end_matches('+');
        LICENSE_IDS.binary_search_by(|(id, _)| id.cmp(&name)).is_ok_and(|at| LICENSE_IDS[at].1)
    };
    let term = terms(license).find(is_deprecated)?;
    let finding = codes::LICENSE_SPELLING
        .at(Place::within(node, span_of(term, license)), format!("SPDX has retired the id {}", quote(term)));
    let successor = term.strip_suffix('+').map_or(format!("{term}-only"), |name| format!("{name}-or-later"));
    Some(match known_ids().find(|id| *id == successor) {
        Some(successor) => finding
            .help("Say whether later versions apply, with \"-only\" or \"-or-later\".")
            .replace_with(successor, false),
        None => finding.help("The SPDX licence list names what replaces it."),
    })
}

/// SPDX matches ids in any letter case, and the parser does not.
fn recase(license: &str) -> String {
    let mut recased = license.to_owned();
    for term in terms(license).map(|term| term.trim_end_matches('+')) {
        if let Some(id) = known_ids().find(|id| id.eq_ignore_ascii_case(term)) {
            recased.replace_range(span_of(term, license), id);
        }
    }
    recased
}

fn terms(license: &str) -> impl Iterator<Item = &str> {
    license.split([' ', '(', ')']).filter(|term| !term.is_empty())
}

// The lists are constants, so to use them at run time, or through the crate's inline functions, would link a second
// copy of every full name.

/// In order, each with whether it is deprecated.
static LICENSE_IDS: [(&str, bool); LICENSES.len()] = {
    let (mut ids, mut at) = ([("", false); _], 0);
    while at < ids.len() {
        ids[at] = (LICENSES[at].name, LICENSES[at].flags & IS_DEPRECATED != 0);
        at += 1;
    }
    ids
};

static EXCEPTION_IDS: [&str; EXCEPTIONS.len()] = {
    let (mut ids, mut at) = ([""; _], 0);
    while at < ids.len() {
        ids[at] = EXCEPTIONS[at].name;
        at += 1;
    }
    ids
};

fn known_ids() -> impl Iterator<Item = &'static str> {
    LICENSE_IDS.iter().map(|(id, _)| *id).chain(EXCEPTION_IDS.iter().copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_licences_are_valid() {
        assert!(USUAL.iter().all(|license| Expression::parse(license).is_ok()));
    }
}
