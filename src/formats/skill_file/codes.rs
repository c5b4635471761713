crate::base::diagnostics::rules! {
    MISSING "frontmatter/missing" Error Format
    "The skill has no frontmatter."
    "Its name and description go between two `---` lines at the top. Rasa: `skill.markdown.invalid_frontmatter_delimiter`."
    bad: r#"# Tidy receipts
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
# Tidy receipts
"#

    MISPLACED "frontmatter/misplaced" Error Format
    "Something stands above the frontmatter."
    "Hosts look for it on the first line. Rasa allows blank lines above it, and nothing else."
    bad: r#"# Tidy receipts
---
name: tidy-receipts
description: Sorts receipts by month.
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
# Tidy receipts
"#

    UNCLOSED "frontmatter/unclosed" Error Format
    "The frontmatter has no closing `---`."
    "Nothing tells it from the body. Rasa: `skill.markdown.invalid_frontmatter_delimiter`."
    bad: r#"---
name: tidy-receipts
description: Sorts receipts by month.
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
"#

    NOT_A_MAPPING "frontmatter/not-a-mapping" Error Format
    "The frontmatter is text or a list, not keys and values."
    "A colon needs a space after it. Rasa: `skill.markdown.invalid_frontmatter`."
    bad: r#"---
name:tidy-receipts
---
"#
    good: r#"---
name: tidy-receipts
description: Sorts receipts by month.
---
"#

    BOM "frontmatter/bom" Error Format
    "The file starts with a byte order mark."
    "It is invisible, and starts the bad example. Rasa fails on it (`skill.markdown.invalid_frontmatter_delimiter`). In an Agent Skill it only warns, since some hosts read past it."
    path: "skills/check_balance/skill.md"
    bad: "\u{feff}---\nname: Check balance\ndescription: Tells the balance of an account.\n---\nLook up the balance.\n"
    good: r#"---
name: Check balance
description: Tells the balance of an account.
---
Look up the balance.
"#

    DELIMITER "frontmatter/delimiter" Warning Runtime
    "Some readers find the frontmatter elsewhere than was meant."
    "One installer skips a skill with a space after its opening `---`, and the reference validator stops at any `---`. Rasa stops at an indented one."
    bad: r#"---
name: tidy-receipts
description: Turns --- into page breaks.
---
"#
    good: r#"---
name: tidy-receipts
description: Turns rules into page breaks.
---
"#
}
