//! drej's AgentSpec and its alineo dialects: what fails, or fails to apply, when an agent is loaded.

pub mod codes;
mod dependencies;
mod dialect;
mod env;
mod install;
mod resources;
mod setup;
mod signs;

pub use dependencies::is_remote;
use dialect::Dialect;
pub use dialect::{has_alineo_key, suits};
pub use env::host_variables;

use super::{Context, Surroundings};
use crate::base::diagnostics::{Edit, Findings, Place};
use crate::base::paths::{self, Hazard};
use crate::base::text::invisible::is_unprintable;
use crate::base::text::phrase::{character, quote};
use crate::formats::{Format, Signs, Syntax};
use crate::schema::compiled;
use crate::syntax::document::Node;

pub static FORMAT: Format = Format {
    name: "agent-spec",
    title: "Agent spec",
    syntax: Syntax::Json,
    check_file: None,
    signs: Signs {
        addresses: &[
            "registry.drej.dev/schema/agent-item.json",
            "registry.drej.dev/spec/agent.json",
            "registry.alineo.tech/spec/agent.json",
            "alineo-spec.schema.json",
        ],
        keys: signs::by_keys,
        broken: signs::by_text,
        ..Signs::NONE
    },
    schema: &compiled::AGENT_SPEC,
    check,
    rules: codes::ALL,
    smallest: (
        "agents/helper.json",
        r#"{
  "name": "helper",
  "cli": "pi",
  "cliVersion": "1.2.0"
}
"#,
    ),
};

pub fn check(spec: Node, context: Context, out: &mut Findings) {
    let dialect = Dialect::of(spec);
    dialect.check(spec, out);
    name(spec, out);
    if let (Surroundings::Namesake(other), Some((node, name))) = (context.surroundings, spec.text("name")) {
        let finding = codes::SHARED_NAME
            .at(node, format!("The spec in {} is called {} too", quote(other), quote(name)));
        out.add(finding.help(
            "Give each its own name. They would be saved as one file, and evict each other's snapshot.",
        ));
    }
    unused_keys(spec, out);
    dependencies::check(spec, context.path, out);
    env::check(spec, context.path, out);
    install::check(spec, dialect, out);
    resources::check(spec, out);
    setup::check(spec, out);
}

fn name(spec: Node, out: &mut Findings) {
    let Some((node, name)) = spec.text("name") else { return };
    if let Some(c) = name.chars().find(|&c| c == '/' || c == '\\' || is_unprintable(c)) {
        let finding =
            codes::UNSAFE_NAME.at(node, format!("The name has {}, and is used as a file name", character(c)));
        out.add(finding.help(
            "With a separator in it, the spec is saved outside its folder. Use letters, digits and hyphens.",
        ));
        node.reject();
    } else if let Some(Hazard::Absolute | Hazard::ReservedCharacter(_) | Hazard::DeviceName(_)) =
        paths::hazard(name)
    {
        let finding =
            codes::UNSAFE_NAME.at(node, format!("Windows cannot save a spec under the name {}", quote(name)));
        out.add(finding.help("Use letters, digits and hyphens.").only_warn_if(true));
    }
}

fn unused_keys(spec: Node, out: &mut Findings) {
    for (key, help) in [
        ("image", "The sandbox is always built on node:22. Add to it with \"packages\" and \"setup\"."),
        ("ports", "A spec cannot open ports."),
    ] {
        if let Some(member) = spec.get(key) {
            let finding =
                codes::NO_EFFECT.at(Place::key(member), format!("{} has no effect", quote(key))).help(help);
            out.add(finding.suggest(format!("Remove {}", quote(key)), Edit::Remove(member.id())));
        }
    }
}
