//! `packages` and the version of the agent program. Both go unquoted into a shell command.

use nodejs_semver::Range;

use super::codes;
use super::dialect::Dialect;
use crate::base::diagnostics::{Edit, Findings};
use crate::base::range;
use crate::base::text::phrase::{character, quote};
use crate::formats::common::check_redundant;
use crate::syntax::document::Node;
use crate::syntax::shell::is_operator;

/// The first Pi that knows `--approve`, which drej always passes.
const OLDEST_PI: &str = "0.79.0";

pub fn check(spec: Node, dialect: Dialect, out: &mut Findings) {
    packages(spec, out);
    let (program, version) = match (dialect, spec.get("harness")) {
        (Dialect::AlineoHarness(_), Some(harness)) if harness.is_object() => {
            (harness.text("id"), harness.member("version"))
        }
        (Dialect::AlineoHarness(_), _) => {
            (spec.text("harness"), spec.member("harnessVersion").or_else(|| spec.member("cliVersion")))
        }
        _ => (spec.text("cli"), spec.member("cliVersion").or_else(|| spec.member("harnessVersion"))),
    };
    match (version, program) {
        (Some(version), _) => check_version(version, program.is_some_and(|(_, name)| name == "pi"), out),
        (None, Some((node, name))) => {
            let key = match node.key() {
                Some("harness") => "harnessVersion",
                Some("id") => "version",
                _ => "cliVersion",
            };
            let finding = codes::UNPINNED_VERSION.at(
                node,
                format!(
                    "No version of {} is set, so each machine keeps the one that it first got",
                    quote(name)
                ),
            );
            out.add(finding.help(format!("Set {} for the same agent everywhere.", quote(key))));
        }
        (None, None) => {}
    }
}

fn packages(spec: Node, out: &mut Findings) {
    let is_built_in = |name: &str| matches!(name, "nodejs" | "nodejs_22");
    for (node, name) in spec.each_text("packages") {
        let quoted = quote(name);
        if let Some(c) = name.chars().find(|&c| is_operator(c) || c == '#') {
            let finding = codes::UNSAFE_PACKAGE
                .at(node, format!("{quoted} has {}, which the shell acts on", character(c)));
            out.add(finding.help(
                "Name one Debian package, as in \"git\" or \"git=1:2.39.5-0\". Commands belong in \"setup\".",
            ));
            node.reject();
        } else if name.starts_with('-') {
            out.add(
                codes::ODD_PACKAGE
                    .at(node, format!("{quoted} is an option of apt-get, not a package"))
                    .help("Remove it."),
            );
        } else if name.trim().contains([' ', '\t']) {
            out.add(
                codes::ODD_PACKAGE
                    .at(node, format!("{quoted} is read as several packages"))
                    .help("Give each an item of its own."),
            );
        } else if is_built_in(name) {
            let finding = codes::REDUNDANT_ITEM
                .at(node, format!("{quoted} is skipped, since the sandbox already has Node"));
            out.add(finding.suggest("Remove it", Edit::Remove(node.id())));
        }
    }
    check_redundant(
        spec.each_text("packages").filter(|(_, name)| !is_built_in(name)),
        &codes::REDUNDANT_ITEM,
        out,
    );
}

fn check_version(node: Node, is_pi: bool, out: &mut Findings) {
    let Some(version) = node.as_str().map(str::trim) else { return };
    let quoted = quote(version);
    if let Some(c) = version.chars().find(|&c| is_operator(c) || c == ' ' || c == '\t') {
        let effect = if c == '>' { "takes as a redirection, so the constraint is lost" } else { "acts on" };
        let finding = codes::UNSAFE_VERSION
            .at(node, format!("{quoted} has {}, which the shell {effect}", character(c)))
            .help("Use an exact version, or a range with \"^\", \"~\" or \"x\".");
        out.add(finding);
        node.reject();
    } else if version.is_empty() || range::first_bad_word(version).is_some() {
        let tag = if version.is_empty() { "latest" } else { version };
        let finding = codes::UNPINNED_VERSION.at(
            node,
            format!("{} is a tag, so each machine keeps the version that it first got", quote(tag)),
        );
        out.add(finding.help("Give a version for the same agent everywhere."));
    } else if is_pi
        && let (Some(range), Ok(usable)) = (range::parse(version), Range::parse(format!(">={OLDEST_PI}")))
        && !range.allows_any(&usable)
    {
        let finding = codes::OLD_PI
            .at(node, format!("{quoted} allows only a Pi that exits at once when drej starts it"));
        out.add(finding.help(format!("Use {OLDEST_PI} or later, which has the option \"--approve\".")));
    }
}
