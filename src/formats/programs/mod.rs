//! The programs that hooks, servers and skills start, and the paths and variables in their commands.

mod existing;
mod home_paths;
pub mod scripts;

pub use existing::existing;
pub use home_paths::check_home_paths;

use super::codes::plugin as codes;
use crate::base::diagnostics::{Findings, Place};
use crate::base::paths::{below_home, file_name, follow, parent};
use crate::base::text::phrase::quote;
use crate::formats::codes::instructions::NOT_REPLACED;
use crate::formats::{Context, FileKind};
use crate::syntax::document::Node;

pub const PLUGIN_ROOT: [&str; 2] = ["${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT"];
const PROJECT_ROOT: [&str; 2] = ["${CLAUDE_PROJECT_DIR}", "$CLAUDE_PROJECT_DIR"];

/// A word of a command, without its quotes.
pub struct Word {
    pub place: Place,
    pub text: String,
}

/// The `command` of an object, and its `args`.
pub fn words_of(object: Node) -> Vec<Word> {
    let words = object
        .text("command")
        .into_iter()
        .flat_map(|command| [command].into_iter().chain(object.each_text("args")));
    words.map(|(node, text)| Word { place: node.into(), text: text.into() }).collect()
}

/// Looks for the program, or for the script that an interpreter is given. Other arguments may be made later.
pub fn check(words: &[Word], context: Context, out: &mut Findings) {
    let words = if words.first().is_some_and(|word| word.text == "npx") { &words[1..] } else { words };
    let (Some(bundle), Some(program)) = (context.bundle(), words.first()) else { return };
    let is_direct = !scripts::is_interpreter(&program.text);
    let script = words.iter().skip(1).find(|word| !word.text.starts_with('-') && word.text != "run");
    let Some(Word { place, text }) = (if is_direct { Some(program) } else { script }) else { return };
    let (root, variables) = match bundle.plugin {
        Some(plugin) => (plugin.root.as_str(), PLUGIN_ROOT),
        None => match project_of(context.path) {
            Some(root) => (root, PROJECT_ROOT),
            None => return,
        },
    };
    if bundle.plugin.is_none() && PLUGIN_ROOT.iter().any(|variable| text.starts_with(variable)) {
        let finding = NOT_REPLACED
            .at(place.clone(), "Only a plugin has \"CLAUDE_PLUGIN_ROOT\"")
            .help(format!("Start from \"{}\".", PROJECT_ROOT[0]));
        return out.add(finding);
    }
    let is_a_script = (text.starts_with("./") || !is_direct && text.contains('/'))
        && file_name(text).contains('.')
        && scripts::is_script(text);
    let rooted = variables.iter().find_map(|variable| text.strip_prefix(variable)?.strip_prefix('/'));
    let in_project = || {
        Some(text.as_str()).filter(|text| {
            bundle.plugin.is_none() && (is_a_script || text.trim_start_matches("./").starts_with(".claude/"))
        })
    };
    let is_in_the_plugin =
        || follow(root, text).is_some_and(|file| bundle.files.file_kind(&file) == Some(FileKind::File));
    match rooted.or_else(in_project) {
        Some(path) if path.contains(['$', '*', '`', '\\', ' ']) => {}
        // Node adds the extension.
        Some(path)
            if !is_direct
                && follow(root, path)
                    .is_some_and(|file| !bundle.has("", &file) && bundle.has("", &(file + ".js"))) => {}
        Some(path) => {
            let Some(file) = existing(bundle, root, path, place.clone(), out) else { return };
            if bundle.files.file_kind(&file) == Some(FileKind::File) {
                bundle.files.include(&file);
                if is_direct {
                    scripts::check_direct_run(bundle, &file, place.clone(), out);
                }
            }
        }
        None if bundle.plugin.is_some()
            && (is_a_script && text.starts_with("./")
                || (text.contains('/') || !is_direct) && is_in_the_plugin()) =>
        {
            let message =
                format!("{} is looked for in the user's project, and not in the plugin", quote(text));
            out.add(
                codes::RELATIVE_PATH
                    .at(place.clone(), message)
                    .help(format!("Start it with \"{}/\".", PLUGIN_ROOT[0])),
            );
        }
        None => {}
    }
}

/// The user's own settings hold in every project.
fn project_of(path: &str) -> Option<&str> {
    let folder = parent(path);
    let root = if file_name(folder) == ".claude" {
        parent(folder)
    } else {
        Some(folder).filter(|_| file_name(path) == ".mcp.json")?
    };
    (below_home(root) != Some("")).then_some(root)
}

/// Checks each string of a hook or a server.
pub fn check_strings(object: Node, context: Context, out: &mut Findings) {
    const SETTING: &str = "${user_config.";
    let is_shared = !context.path.ends_with(".local.json")
        && (context.plugin().is_some() || project_of(context.path).is_some());
    let settings = context.plugin().and_then(|plugin| plugin.settings.as_ref());
    for (node, text) in object.descendants().filter_map(Node::with_text) {
        if is_shared {
            check_home_paths(text, &|span| Place::within(node, span), out);
        }
        for (at, _) in text.match_indices(SETTING) {
            let rest = &text[at + SETTING.len()..];
            let key =
                &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())];
            if settings.is_some_and(|settings| !settings.contains(key)) {
                let place = Place::within(node, crate::base::text::span_of(key, text));
                let finding =
                    codes::UNDECLARED_SETTING.at(place, format!("The plugin has no setting {}", quote(key)));
                out.add(finding.help("Declare it under \"userConfig\" in plugin.json."));
            }
        }
    }
}
