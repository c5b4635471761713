//! Each `pattern` and `format` of the schemas, as code that can say why a string fails it.
//!
//! A schema with a pattern that is not in this table does not compile.

mod grammars;

use std::fmt;

pub use grammars::three_numbers;
use grammars::*;

use crate::base::text::phrase::{character, count};

pub struct Pattern {
    /// The regular expression or the name of the format.
    source: &'static str,
    /// Completes "this is not ...".
    pub name: &'static str,
    pub help: &'static str,
    pub check: fn(&str) -> Result<(), Flaw>,
    /// What the author may have meant. It is offered only if it passes.
    pub mend: fn(&str) -> String,
    pub mending_is_safe: bool,
}

pub enum Flaw {
    Holds(char),
    StartsWith(char),
    Length(usize),
    Other(&'static str),
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Holds(c) if c.is_ascii_uppercase() => {
                write!(formatter, "it has the capital letter \"{c}\"")
            }
            Self::Holds(c) => write!(formatter, "it has {}", character(c)),
            Self::StartsWith(c) => write!(formatter, "it starts with {}", character(c)),
            Self::Length(0) => formatter.write_str("it is empty"),
            Self::Length(length) => write!(formatter, "it has {}", count(length, "character")),
            Self::Other(cause) => formatter.write_str(cause),
        }
    }
}

impl Pattern {
    pub const fn named(source: &str) -> &'static Self {
        let mut index = 0;
        while !same(PATTERNS[index].source.as_bytes(), source.as_bytes()) {
            index += 1;
            assert!(index < PATTERNS.len(), "a schema has a pattern or a format that is not in this table");
        }
        &PATTERNS[index]
    }
}

const fn same(mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (after_x, after_y);
    }
    a.is_empty() && b.is_empty()
}

static PATTERNS: &[Pattern] = &[
    Pattern {
        source: "^[a-z0-9][a-z0-9-]{0,38}$",
        name: "a valid id",
        help: "An id is up to 39 lower-case letters, digits and hyphens, and does not start with a hyphen.",
        check: |text| slug(text, 39),
        mend: hyphenated,
        mending_is_safe: false,
    },
    Pattern {
        source: "^[a-z0-9][a-z0-9-]{0,31}$",
        name: "a valid keyword",
        help: "A keyword is up to 32 lower-case letters, digits and hyphens, and does not start with a hyphen.",
        check: |text| slug(text, 32),
        mend: hyphenated,
        mending_is_safe: false,
    },
    Pattern {
        source: "^[a-z0-9][a-z0-9-]*$",
        name: "a vendor name",
        help: "Use lower-case letters, digits and hyphens, and do not start with a hyphen.",
        check: |text| slug(text, usize::MAX),
        mend: hyphenated,
        mending_is_safe: false,
    },
    Pattern {
        source: "^[a-z0-9-]+$",
        name: "a valid name",
        help: "Use lower-case letters, digits and hyphens.",
        check: |text| word(text, is_slug_byte, 1..=usize::MAX),
        mend: hyphenated,
        mending_is_safe: false,
    },
    Pattern {
        source: "^[a-z0-9][a-z0-9-]{0,38}/[a-z0-9][a-z0-9-]{0,62}$",
        name: "a capability id",
        help: "Write publisher/name, as in \"acme/pdf-tools\", with lower-case letters, digits and hyphens.",
        check: capability_id,
        mend: |text| hyphenated(text.trim_start_matches('@')),
        mending_is_safe: false,
    },
    Pattern {
        source: "^[a-z0-9-]+:[a-z0-9-]+$",
        name: "a lock key",
        help: "Write hub:skill, with lower-case letters, digits and hyphens.",
        check: lock_key,
        mend: hyphenated,
        mending_is_safe: false,
    },
    Pattern {
        source: "^[a-z][a-z0-9_]{0,62}$",
        name: "a tool name",
        help: "A tool name is up to 63 lower-case letters, digits and underscores, and starts with a letter.",
        check: tool_name,
        mend: |text| hyphenated(text).replace('-', "_"),
        mending_is_safe: false,
    },
    Pattern {
        source: r"^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$",
        name: "a version",
        help: "Write three numbers, as in \"1.4.0\". A label may follow, as in \"1.4.0-beta.1\".",
        check: version,
        mend: crate::base::range::padded,
        mending_is_safe: false,
    },
    Pattern {
        source: r"^\d+\.\d+\.\d+$",
        name: "a version",
        help: "Write three numbers, as in \"1.4.0\".",
        check: three_numbers,
        mend: crate::base::range::padded,
        mending_is_safe: false,
    },
    Pattern {
        source: "^[a-f0-9]{64}$",
        name: "a SHA-256 hash",
        help: "It takes 64 hexadecimal digits in lower case.",
        check: |text| word(text, is_hex_byte, 64..=64),
        mend: |text| text.trim_start_matches("sha256:").to_ascii_lowercase(),
        mending_is_safe: true,
    },
    Pattern {
        source: "^[a-f0-9]{7,40}$",
        name: "a commit hash",
        help: "It takes 7 to 40 hexadecimal digits in lower case.",
        check: |text| word(text, is_hex_byte, 7..=40),
        mend: str::to_ascii_lowercase,
        mending_is_safe: true,
    },
    Pattern {
        source: r"^(?!/)(?!.*(^|/)\.\.?(/|$))[^\\\u0000-\u001f]+$",
        name: "a path inside the capability",
        help: "Write it from the root of the capability, with \"/\" between folders, as in \"tools/run.js\".",
        check: relative_path,
        mend: |text| text.split(['/', '\\']).filter(|part| *part != ".").collect::<Vec<_>>().join("/"),
        mending_is_safe: true,
    },
    Pattern {
        source: "^https://",
        name: "a secure address",
        help: "Resources are downloaded over HTTPS only.",
        check: |text| require(text.starts_with("https://"), "it does not start with \"https://\""),
        mend: with_https,
        mending_is_safe: false,
    },
    Pattern {
        source: "^[^#]*#?$",
        name: "a schema id",
        help: "To name a part of a schema, use \"$anchor\".",
        check: |text| require(!text.strip_suffix('#').unwrap_or(text).contains('#'), "it has a fragment"),
        mend: str::to_owned,
        mending_is_safe: false,
    },
    Pattern {
        source: "^[A-Za-z_][-A-Za-z0-9._]*$",
        name: "an anchor name",
        help: "Start with a letter or \"_\", and go on with those, digits, \"-\" and \".\".",
        check: anchor,
        mend: |text| text.trim_start_matches('#').into(),
        mending_is_safe: false,
    },
    Pattern {
        source: "uri",
        name: "a URL",
        help: "Write the whole address, as in \"https://example.com/page\", with special characters percent-encoded.",
        check: uri,
        mend: |text| if text.contains("://") { text.replace(' ', "%20") } else { with_https(text) },
        mending_is_safe: false,
    },
    Pattern {
        source: "date-time",
        name: "a timestamp",
        help: "Write it as RFC 3339 does: \"2026-03-01T09:30:00Z\", or with an offset such as \"+01:00\".",
        check: date_time,
        mend: |text| text.replacen(' ', "T", 1),
        mending_is_safe: true,
    },
];

/// `PDF Tools`, `pdf_tools` and `pdfTools` all become `pdf-tools`.
fn hyphenated(text: &str) -> String {
    let mut mended = String::new();
    let mut previous = ' ';
    for c in text.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            mended.push('-');
        }
        mended.push(if matches!(c, ' ' | '_' | '.') { '-' } else { c.to_ascii_lowercase() });
        previous = c;
    }
    mended
}

fn with_https(text: &str) -> String {
    match text.trim_start_matches("http://") {
        rest if rest.contains('.') && !rest.contains("://") => format!("https://{rest}"),
        _ => text.into(),
    }
}
