//! What the body and the host keys of a skill say, against its folder and its host.

use capsift::{Options, SkillHost, fix, validate};

use crate::support::{at, check_folder, findings};

const IN_CLAUDE: &str = ".claude/skills/tidy/SKILL.md";

fn skill(keys: &str, body: &str) -> String {
    format!("---\nname: tidy\ndescription: Sorts receipts.\n{keys}---\n{body}\n")
}

/// Each case holds with either line end.
#[track_caller]
fn expect_in(folder: &str, cases: &[(&str, &[&str])]) {
    let others = [
        ("references/Forms.md", ""),
        ("references/a b.md", ""),
        ("scripts/count.sh", "#!/bin/sh\n"),
        ("scripts/plain.sh", "#!/bin/sh\n"),
        ("scripts/windows.sh", "#!/bin/sh\r\n"),
        ("../plan/references/meals.md", ""),
        ("../plan/SKILL.md", "---\nname: plan\ndescription: Plans.\n---\n"),
    ];
    for ((body, expected), end) in cases.iter().flat_map(|case| [(case, "\n"), (case, "\r\n")]) {
        let text = skill("", body).replace('\n', end);
        let place = |path: &str| {
            path.strip_prefix("../")
                .map_or(format!("{folder}/tidy/{path}"), |path| format!("{folder}/{path}"))
        };
        let owned: Vec<_> = others
            .into_iter()
            .chain([("SKILL.md", &*text)])
            .map(|(path, text)| (place(path), text))
            .collect();
        let files: Vec<_> = owned.iter().map(|(path, text)| (path.as_str(), *text)).collect();
        let found: Vec<String> = check_folder(&files, &Options::default())
            .reports
            .iter()
            .flat_map(|file| findings(&file.report))
            .collect();
        assert_eq!(found, *expected, "{body}");
    }
}

#[test]
fn a_file_that_is_named_must_be_there() {
    let dead: &[&str] = &["dead-reference?"];
    expect_in(
        "skills",
        &[
            (
                "[a](references/Forms.md#top) [b](references/a%20b.md) [c](<references/a b.md>) [d](scripts/)",
                &[],
            ),
            (
                "[a](https://example.com/a.md) [b](#top) [c](mailto:a@example.com) [d](url) [e](/docs/a.md) [f]({name}.md)",
                &[],
            ),
            ("[a](gone.md) and again [a](./gone.md)", dead),
            ("![a](assets/gone.png)", dead),
            ("[a]: gone.md", dead),
            (r"[a](references\Forms.md)", dead),
            ("<!-- [a](gone.md) -->", &[]),
            ("`python ~/.claude/skills/tidy/gone.py`", dead),
            ("[a](${CLAUDE_SKILL_DIR}/gone.md)", dead),
            ("[a](references/forms.md)", dead),
            ("```md\n[a](gone.md)\n```\n`[b](gone.md)`", &[]),
            ("Read `references/gone.md`.", dead),
            ("Run `python3 scripts/gone.py --all`.", dead),
            ("```sh\nuv run scripts/gone.py\n```", dead),
            ("Edit `src/gone.ts`, `gone.md` and `references/<topic>.md`.", &[]),
            ("Save it as `references/gone.md`.\nFor example `scripts/gone.py`.", &[]),
            ("The plan skill has `references/meals.md`.", &[]),
            ("Read `references/meals.md`.", dead),
            ("[a](../plan/SKILL.md)", &["leaves-skill?"]),
        ],
    );
    expect_in(".claude/skills", &[("[a](../plan/SKILL.md)", &[]), ("[a](../gone/SKILL.md)", dead)]);
}

#[test]
fn a_script_that_is_run_directly_must_be_able_to_run() {
    expect_in(
        "skills",
        &[
            ("`./scripts/count.sh inbox`, `sh scripts/plain.sh inbox`, and see `scripts/plain.sh`", &[]),
            ("```bash\n./scripts/plain.sh\n```", &["cannot-run?"]),
            ("`\"${CLAUDE_SKILL_DIR}/scripts/plain.sh\" inbox`", &["cannot-run?"]),
            ("Run `./scripts/plain.sh`.", &["cannot-run?"]),
            ("Run `scripts/plain.sh --all`.", &["cannot-run?"]),
            ("Now: !`${CLAUDE_SKILL_DIR}/scripts/plain.sh`", &["cannot-run?"]),
            ("```sh\ncat a | A=1 ./scripts/plain.sh\n```", &["cannot-run?"]),
            ("`scripts/windows.sh inbox`", &["cannot-run?"]),
        ],
    );
}

#[test]
fn what_only_the_author_has_is_found() {
    let conflict = format!("{} HEAD\na\n{}\nb\n{} main", "<".repeat(7), "=".repeat(7), ">".repeat(7));
    expect_in(
        "skills",
        &[
            ("/home/tk42/a and /Users/tk42/b", &["home-path?"]),
            (r"C:\Users\tk42\a", &["home-path?"]),
            ("/home/user/a /Users/yourname/b https://example.com/home/tk42/c ~/d", &[]),
            (&conflict, &["conflict-markers?"]),
            (&format!("```\n{conflict}\n```"), &[]),
        ],
    );
}

#[test]
fn claude_code_rewrites_a_body_and_other_hosts_do_not() {
    let (number, run): (&[&str], &[&str]) = (&["not-an-argument?"], &["run-example?"]);
    let cases: &[(&str, &[&str])] = &[
        ("`awk '{ sum += $1 }'` and `f() { echo \"$2\"; }`", number),
        ("```sql\nSELECT $1\n```", number),
        ("It costs $5/month.", number),
        ("Fix issue $0. `\\$1` `${1}` $1.50 $1,000 $1k `awk '{print $1}'`", &[]),
        ("```md\nNow: !`date`\n```", run),
        ("Write `` !`date` `` for that.", run),
        ("Now: !`date`, `#REF!` and `a`.\n```diff\n!`git diff`\n```\n```\nx!`a` (!`b`)\n```", &[]),
        ("$CLAUDE_SKILL_DIR/a", &["not-replaced?"]),
        ("${CLAUDE_PLUGIN_ROOT}/a", &["not-replaced?"]),
        ("{baseDir}/a", &["not-replaced."]),
    ];
    expect_in(".claude/skills", cases);
    expect_in(".agents/skills", &cases.iter().map(|(body, _)| (*body, &[][..])).collect::<Vec<_>>());
}

#[test]
fn keys_are_judged_for_the_hosts_that_read_them() {
    use SkillHost::*;
    let cases: &[(&str, &[SkillHost], &[&str])] = &[
        ("allowed-tools: Read, Bash(npm run test:unit:*) Bash(node:*) mcp__notes__find", &[], &[]),
        ("allowed-tools: [Read, Bash(git *)]\nargument-hint: [month]\nmodel: opus", &[], &[]),
        ("allowed-tools: bash(node *)", &[Generic], &["tool-rule?"]),
        ("allowed-tools: Bash (git *)", &[], &["tool-rule?"]),
        ("allowed-tools: Read Bash(git *", &[], &["tool-rule?"]),
        ("allowed-tools: bash", &[], &["tool-rule?"]),
        ("allowed-tools: bash", &[Copilot], &[]),
        ("user-invocable: sometimes", &[], &["ignored-value?"]),
        ("agent: Explore", &[], &["no-effect?"]),
        ("hooks: { Stop: [{ hooks: [{ type: command }] }] }", &[], &["missing-key"]),
        ("color: brand\nicon: star\npaths: [a]", &[Cursor], &[]),
        ("color: gold", &[Cursor], &["ignored-value?"]),
        ("model: opus", &[ClaudeCode, Codex], &["host-key."]),
    ];
    for (keys, hosts, expected) in cases {
        let options = Options { hosts: hosts.to_vec(), ..at(IN_CLAUDE) };
        assert_eq!(
            findings(&validate(skill(&format!("{keys}\n"), "").as_bytes(), &options)),
            *expected,
            "{keys}"
        );
    }
}

#[test]
fn a_fault_that_the_only_host_gets_past_is_a_warning() {
    let text = skill("version: 2\n", "");
    let options = Options { allow_keys: vec!["version".into()], ..at(".claude/skills/sort/SKILL.md") };
    assert_eq!(findings(&validate(text.as_bytes(), &options)), ["name-mismatch?"]);
    let options = Options { hosts: vec![SkillHost::ClaudeCode, SkillHost::Cursor], ..options };
    assert_eq!(findings(&validate(text.as_bytes(), &options)), ["name-mismatch"]);
}

#[test]
fn suggestions_are_applied_only_when_asked_for() {
    let text = skill("allowed-tools: Bash(git:mv:*)\n", "`awk '{ a += $1 * $2 }'`");
    assert_eq!(fix(text.as_bytes(), &at(IN_CLAUDE)).text, text);
    let fixed = fix(text.as_bytes(), &Options { unsafe_fixes: true, ..at(IN_CLAUDE) });
    assert_eq!(fixed.text, skill("allowed-tools: Bash(git mv:*)\n", "`awk '{ a += \\$1 * \\$2 }'`"));
}
