//! The policies in agent.yml by which stored conversations are anonymised and deleted.

use crate::formats::codes::rasa_project::INVALID_AGENT;
use crate::formats::rasa_scope::Scope;
use crate::schema::as_number;
use crate::syntax::document::Node;

pub fn check(file: &mut Scope, settings: Node) {
    // An empty policy is none.
    let policy = |key| settings.get(key).filter(|own| own.children().next().is_some());
    let (first, second) = (policy("anonymization"), policy("deletion"));
    for policy in [first, second].into_iter().flatten() {
        match policy.text("cron") {
            Some((node, cron)) if cron.split_whitespace().count() != 5 => {
                let finding = INVALID_AGENT.at(node, "A schedule has five fields");
                file.out.add(
                    finding.help("They are minute, hour, day, month and weekday, as in \"30 0 * * *\"."),
                );
                node.reject();
            }
            None if !policy.has("cron") => {
                file.out.add(INVALID_AGENT.at(policy, "This policy has no \"cron\""))
            }
            _ => {}
        }
    }
    let Some((first, second)) = first.zip(second) else { return };
    const DELAY: &str = "min_after_session_end";
    let delay = |policy: Node| policy.member(DELAY).map_or(Some(1.0), as_number);
    if delay(first).zip(delay(second)).is_some_and(|(first, second)| second <= first) {
        let finding = INVALID_AGENT
            .at(second.member(DELAY).unwrap_or(second), "Deletion must come later than anonymization");
        file.out.add(finding.help("Give it the greater \"min_after_session_end\"."));
    }
    if let Some((node, _)) = second.text("cron").filter(|(_, cron)| first.str("cron") == Some(cron)) {
        file.out.add(INVALID_AGENT.at(node, "The two policies cannot have the same schedule"));
    }
}
