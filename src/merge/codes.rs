crate::base::diagnostics::rules! {
    NOT_A_LOCK "merge/not-a-lock" Error Format
    "An input is JSON, but not a lock that capsift can merge."
    "It is never taken for an empty lock, and nothing is merged."
    bad: r#"$ capsift lock merge base.json base.json theirs.json
==> base.json <==
"skills": {}
==> theirs.json <==
"skills": []"#
    good: r#""skills": {}"#

    UNKNOWN_VERSION "merge/unknown-version" Error Format
    "A lock is in a version of its format that capsift does not know."
    "Its entries may mean something else, so nothing is merged."
    bad: r#"$ capsift lock merge base.json base.json theirs.json
==> base.json <==
"skills": {}
==> theirs.json <==
"version": "2.0""#
    good: r#""version": "1.0""#

    MIXED_FORMATS "merge/mixed-formats" Error Format
    "The inputs are in different formats, or different versions of one."
    "No lock could hold the entries of both, so nothing is merged."
    bad: r#"$ capsift lock merge base.json base.json theirs.json
==> base.json <==
"skills": {}
==> theirs.json <==
"version": 1"#
    good: r#""version": "1.0""#

    BROKEN_MARKERS "merge/broken-markers" Error Format
    "The conflict markers of a lock do not pair up."
    "Some were probably deleted by hand. `git checkout --merge FILE` brings them back, and discards the edits."
    bad: r#"$ capsift lock merge skills.lock.json
==> skills.lock.json <==
{ "version": "1.0",
<<<<<<< ours
"skills": {} }"#
    good: r#""skills": {}"#

    SKILL_NOT_AS_ASKED "merge/skill-not-as-asked" Warning Runtime
    "capabilities.json may not ask for a skill as the merged lock has it."
    "Git merges the two files apart, so a choice in one does not reach the other. `capsift install` would then change the lock, and with `--frozen` it stops."
    bad: r#"$ capsift lock merge capabilities.lock.json
==> capabilities.lock.json <==
{ "lockVersion": 1, "capabilities": {} }
==> capabilities.json <==
{ "dependencies": {}, "skills": { "pdf": { "git": "github:acme/skills", "path": "pdf" } } }"#
    good: r#"{ "dependencies": {}, "skills": {} }"#

    FROM_MARKERS "merge/from-markers" Warning Runtime
    "A lock was merged from its conflict markers, and not from three whole files."
    "Git merged the other lines as text, which can join one side's version to the other's commit. Only what the markers prove is settled, and the rest is left as conflicts. The style diff3 proves the most, since it shows the base."
    bad: r#"$ capsift lock merge skills.lock.json
==> skills.lock.json <==
{ "version": "1.0",
<<<<<<< ours
"skills": {} }
=======
"skills": { } }
>>>>>>> theirs"#
    good: r#""skills": {}"#
}
