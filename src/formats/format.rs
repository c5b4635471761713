//! All that capsift knows about one format.

use bumpalo::Bump;

use super::Context;
use crate::base::diagnostics::{Findings, Rule};
use crate::schema::Schema;
use crate::syntax::Syntax;
use crate::syntax::document::Node;
use crate::syntax::yaml::Yaml;

pub struct Format {
    /// The kind as users write it. Its schema is `schemas/NAME.schema.json`.
    pub name: &'static str,
    pub title: &'static str,
    pub syntax: Syntax,
    /// Reads and checks a whole file of Markdown or YAML, since hosts differ in how they read those.
    pub check_file: Option<CheckFile>,
    pub signs: Signs,
    /// It alone decides under `schemaOnly`.
    pub schema: &'static Schema,
    /// Applies that schema, or the one for the document's dialect, and then the rules. Of Markdown it takes only the
    /// frontmatter.
    pub check: fn(Node, Context, &mut Findings),
    pub rules: &'static [&'static Rule],
    /// The smallest valid file, and its path. In JSON each member has a line, so that examples can be laid over it.
    pub smallest: (&'static str, &'static str),
}

pub type CheckFile = for<'a> fn(&'a str, &'a Bump, Context, &mut Findings) -> Yaml<'a>;

/// How a file shows that it is of a format, from the strongest sign to the weakest. Its place in the table of hosts
/// comes before them all.
pub struct Signs {
    /// The ends of its published `$schema` addresses. Our own schema file counts too.
    pub addresses: &'static [&'static str],
    /// What the keys of an object at this path say.
    pub keys: fn(Node, &str) -> Option<Evidence>,
    /// What a text says that is too broken to have them all, given as much of its tree as there is.
    pub broken: fn(&str, Option<Node>, &str) -> Option<Evidence>,
    /// They may have a prefix that ends in a dot.
    pub file_names: &'static [&'static str],
    /// Whether a file with one of those names may be a faulty one of ours, and not another tool's.
    pub could_be: fn(Node) -> bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// Enough only for a file that the user has named.
    Hint,
    /// Words that other tools use too.
    Common,
    /// Words that were coined for the format.
    Coined,
}

impl Signs {
    pub const NONE: Self = Self {
        addresses: &[],
        keys: |_, _| None,
        broken: |_, _, _| None,
        file_names: &[],
        could_be: |_| true,
    };
}

impl Evidence {
    /// The strongest that holds.
    pub fn of(is_coined: bool, is_common: bool, is_hinted: bool) -> Option<Self> {
        (is_coined.then_some(Self::Coined))
            .or(is_common.then_some(Self::Common))
            .or(is_hinted.then_some(Self::Hint))
    }

    /// This, if a text has each of the parts.
    pub fn if_all_in(self, text: &str, parts: &[&str]) -> Option<Self> {
        parts.iter().all(|part| text.contains(part)).then_some(self)
    }
}
