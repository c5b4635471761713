crate::base::diagnostics::rules! {
    SYNTAX "yaml/syntax" Error Format
    "The text is not YAML."
    "Its keys cannot be checked. Hosts skip such a skill, or load it with no name and no description."
    bad: r#"---
name: tidy-receipts
description: Sorts receipts by month.
  license: MIT
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
license: MIT
---
"#

    UNQUOTED_VALUE "yaml/unquoted-value" Error Format
    "A value needs quotes."
    "Without them YAML reads a colon and a space as the end of a key, and gives a meaning to marks such as `[`, `*` and `@` at the start. The rest is checked as if the quotes were there. In a list such as `[**/*.ts]` it is the items that need them, and the list is not checked until they have them."
    bad: r#"---
name: tidy-receipts
description: Sorts receipts. Use for: invoices and bills.
---
"#
    good: r#"---
name: tidy-receipts
description: "Sorts receipts. Use for: invoices and bills."
---
"#

    CUT_BY_COMMENT "yaml/cut-by-comment" Warning Format
    "A `#` cuts short a description, the instructions of a step or the text of a response."
    "After a space it starts a comment, and the model never sees the rest."
    bad: r#"---
name: tidy-receipts
description: Posts totals to the #finance channel.
---
"#
    good: r#"---
name: tidy-receipts
description: "Posts totals to the #finance channel."
---
"#

    DUPLICATE_KEY "yaml/duplicate-key" Error Format
    "A mapping has the same key twice."
    "Most readers refuse the file. In a skill, a memory.yml or a responses.yml, Rasa keeps the last value, so there this only warns."
    bad: r#"---
name: tidy-receipts
description: Sorts receipts by month.
description: Files receipts.
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
"#

    TAB "yaml/tab" Error Format
    "A Rasa file has a tab outside quotes, block text and comments."
    "YAML allows a tab after a colon or a value, but PyYAML, which Rasa reads with, does not."
    path: "skills/check_balance/skill.md"
    bad: r#"---
name: Check balance
description: Tells the balance of an account.
disabled:	false
---
Look up the balance.
"#
    good: r#"---
name: Check balance
description: Tells the balance of an account.
disabled: false
---
Look up the balance.
"#

    TOO_MANY_ALIASES "limit/aliases" Error Format
    "Aliases copy more than 100,000 values or 32 MiB."
    "A few lines of aliases can stand for more than memory holds."
    bad: r#"---
name: tidy-receipts
description: Sorts receipts by month.
metadata:
  a: &a [«400 × x, »x]
  b: [«400 × *a, »*a]
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
metadata:
  a: &a Acme
  b: *a
---
"#
}
