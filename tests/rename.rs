//! The uses of a name in a Rasa project, and renaming it. `«` marks each place of the name under test.

use capsift::assist::{Renaming, find_uses, rename};
use capsift::{Options, Origin, Position, Project, RasaVersion};

const PAY: &str = "skills/pay/skill.md";

/// A digit after `«` tells the names apart: 1 a skill, 2 its field, 3 a field of the project, 4 a response.
const FILES: [(&str, &str); 9] = [
    (
        "agent.yml",
        "agent: {persona: They pay an amount.}\norchestrator:\n  model_group: main\n  preconditions:\n    paid:\n      \
         satisfied_when: >\n        session.«1pay.«2amount > 0\n        and session.project.«3user\n      resolve_with: '«1pay'\n  \
         tool_constraints: {cancel: {requires_confirmation: {utter_for_confirmation: «4utter_ask}}}\n\
         conversation: {before_end: [«1pay]}\n",
    ),
    ("integrations.yml", "model_groups: [{id: main, models: [{provider: a, model: b}]}]\n"),
    ("memory.yml", "\"«3user\": {writable_by: [«1pay]}\n"),
    ("responses.yml", "responses:\r\n  «4utter_ask: [\"🙂 {«3user}\\n{session.«1pay.«2amount}\"]\r\n"),
    (
        PAY,
        "---\nname: Pay\ndescription: a\nutter: [«4utter_ask: {when: session.«1pay.«2amount == 'amount'}]\n---\n\
         :::ordered_block id=main\nsteps:\n  - {id: amount, collect: «2amount, utterance: «4utter_ask}\n  \
         - {id: b, set_memory: {«3user: amount}}\n  - {id: c, call: «1pay__end}\n:::\n:::ordered_block id=end\n:::\n",
    ),
    ("skills/pay/memory.yml", "schema: {public: {«2amount: {description: The amount.}, note: {}}}\n"),
    (
        "skills/pay/responses.yml",
        "responses:\n  «4utter_ask:\n    - text: '{«2amount}'\n      buttons: [{title: a, payload: 'set:session.«1pay.«2amount=1'}]\n",
    ),
    (
        "skills/help/skill.md",
        "---\nname: Help\ndescription: a\nprecondition: paid\n---\nSee @skill.«1pay, @skill.«1pay__end, @memory.«1pay.«2amount and @memory.help.amount.\n\n\
         if: session.project.«3user\nGreet the user.\n",
    ),
    ("skills/help/memory.yml", "schema: {private: {amount: {}}}\n"),
];
const NAMES: [&str; 4] = ["pay", "amount", "user", "utter_ask"];

type Files = Vec<(String, String)>;

fn unmarked(text: &str) -> String {
    (1..=NAMES.len()).fold(text.into(), |text: String, number| text.replace(&format!("«{number}"), ""))
}

fn files() -> Files {
    FILES.iter().map(|(path, text)| (path.to_string(), unmarked(text))).collect()
}

fn options(path: &str) -> Options {
    Options { path: Some(path.into()), rasa_version: Some(RasaVersion::V3_22), ..Options::default() }
}

fn project_of(files: &Files) -> Project {
    let mut project = Project::default();
    for (path, text) in files {
        project.add(path, text.as_bytes(), &Options { path: None, ..options("") }, Origin::Found);
        project.supply_file(path, Some(text.as_bytes()), None);
    }
    project
}

fn position_after(before: &str) -> Position {
    let character = before.rsplit('\n').next().unwrap().encode_utf16().count() as u32;
    Position { line: before.matches('\n').count() as u32, character }
}

fn applied(files: &Files, renaming: &Renaming) -> Files {
    let edit = |(path, text): &(String, String)| {
        let offset = |position| {
            (0..).find(|&at| text.get(..at).is_some_and(|own| position_after(own) == position)).unwrap()
        };
        let mut edits: Vec<_> = renaming.edits.iter().filter(|edit| edit.path == *path).collect();
        edits.sort_by_key(|edit| std::cmp::Reverse(edit.range.start));
        let mut edited = text.clone();
        for edit in edits {
            edited.replace_range(offset(edit.range.start)..offset(edit.range.end), &edit.new_text);
        }
        (renaming.folder.iter().fold(path.clone(), |path, (old, new)| path.replace(old, new)), edited)
    };
    files.iter().map(edit).collect()
}

#[test]
fn from_each_of_its_places_a_name_is_found_and_renamed_in_all_of_them_and_no_other() {
    let (files, project) = (files(), project_of(&files()));
    for (number, name) in (1..).zip(NAMES) {
        let (mark, new) = (format!("«{number}"), format!("{name}_too"));
        let folder = if number == 1 { "/pay_too/" } else { "/pay/" };
        let renamed = |(path, text): &(&str, &str)| {
            (path.replace("/pay/", folder), unmarked(&text.replace(&format!("{mark}{name}"), &new)))
        };
        let expected: Files = FILES.iter().map(renamed).collect();
        assert!(project_of(&expected).check().reports.iter().all(|file| file.report.diagnostics.is_empty()));
        let places = FILES
            .iter()
            .flat_map(|(path, text)| text.match_indices(&mark).map(move |(at, _)| (path, text, at)));
        for (path, text, at) in places.clone() {
            let (source, position) = (unmarked(text), position_after(&unmarked(&text[..at])));
            let found = find_uses(source.as_bytes(), position, &options(path), &project).unwrap();
            // A skill is declared by its folder.
            assert_eq!(
                found.definitions.len() + found.uses.len(),
                places.clone().count() + usize::from(number == 1)
            );
            let first = [PAY, "skills/pay/memory.yml", "memory.yml", "responses.yml"][number - 1];
            assert_eq!((found.name.as_str(), found.definitions[0].path.as_str()), (name, first));
            let renaming = rename(source.as_bytes(), position, &new, &options(path), &project);
            assert_eq!(applied(&files, &renaming), expected, "{renaming:#?}");
        }
    }
}

#[test]
fn the_start_of_a_token_stands_for_the_name_that_ends_it() {
    let (files, path) = (files(), "skills/help/skill.md");
    let (project, text) = (project_of(&files), &files.iter().find(|(own, _)| own == path).unwrap().1);
    for (before, name) in
        [("See @sk", Some("pay")), ("and @m", Some("amount")), ("n.pro", Some("user")), ("Gre", None)]
    {
        let position = position_after(&text[..text.find(before).unwrap() + before.len()]);
        let found = find_uses(text.as_bytes(), position, &options(path), &project);
        assert_eq!(found.map(|found| found.name).as_deref(), name, "{before}");
    }
}

/// Renames what follows `before` in the skill, with one more file or another text for one.
fn rename_with(change: (&str, &str), before: &str, new: &str) -> Renaming {
    let mut files = files();
    files.retain(|(path, _)| path != change.0);
    files.push((change.0.into(), change.1.into()));
    let text = &files.iter().find(|(path, _)| path == PAY).unwrap().1;
    let position = position_after(&text[..text.find(before).unwrap() + before.len()]);
    rename(text.as_bytes(), position, new, &options(PAY), &project_of(&files))
}

#[test]
fn a_rename_that_would_break_something_is_refused_with_its_cause() {
    let none = ("notes.txt", "");
    let bundled = "---\ndescription: a\n---\n@skill.default_completed @skill.nobody";
    for (change, before, new, cause) in [
        (none, "collect: ", "note", "is taken"),
        (none, "collect: ", "user", "is taken"),
        (none, "collect: ", "a-b", "a name is"),
        (none, "collect: ", "", "a name is"),
        (none, "collect: ", "off", "YAML does not read"),
        (none, "collect: ", "class", "keyword of Python"),
        (none, "set_memory: {", "note", "the field of its own skill"),
        (none, "utterance: ", "ask", "starts with \"utter_\""),
        (none, "utterance: ", "utter_inform_hangup", "for its own"),
        (none, "call: ", "help", "is taken"),
        (none, "call: ", "project", "reserves"),
        (none, "call: ", "end", "a block of that name"),
        (none, "descr", "a", "no name"),
        (("skills/old/notes.txt", ""), "call: ", "old", "already a skills/old"),
        (
            ("skills/help/responses.yml", "responses: [{session.pay.amount}"),
            "collect: ",
            "sum",
            "may hide a use",
        ),
        (("memory.yml", "user: {writable_by: [&a pay], initial_value: *a}"), "call: ", "buy", "alias"),
        ((PAY, bundled), "@skill.", "done", "Rasa knows it"),
        ((PAY, bundled), " @skill.", "somebody", "does not declare"),
    ] {
        let renaming = rename_with(change, before, new);
        assert!(
            renaming.refusal.as_ref().is_some_and(|refusal| refusal.contains(cause)),
            "{cause}: {renaming:#?}"
        );
        assert!(renaming.edits.is_empty() && renaming.folder.is_none());
    }
}

#[test]
fn what_a_rename_cannot_follow_is_listed() {
    for (path, text, is_listed) in [
        ("skills/pay/tools.py", "def run_after_setting_amount(): pass", true),
        ("lib/sums.py", "amounts = []", false),
        ("responses.yml", "responses: {utter_b: ['{amount}']}", true),
    ] {
        let renaming = rename_with((path, text), "collect: ", "sum");
        assert_eq!(
            (renaming.refusal, renaming.review),
            (None, Vec::from_iter(is_listed.then(|| path.to_owned())))
        );
    }
}
