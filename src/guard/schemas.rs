//! The schemas of a guard, each compiled when it is first needed, since an agent calls few of the tools that it has.

use std::cell::OnceCell;

use super::compile::{Compiled, Faults};
use super::{Written, only};
use crate::base::text::phrase::escape;
use crate::check::codes::tool::FAULTY_SCHEMA;

pub struct Schemas {
    all: Vec<Schema>,
    asserts_formats: bool,
}

struct Schema {
    text: Written<String>,
    compiled: OnceCell<Result<Box<Compiled>, Faults>>,
}

impl Schemas {
    pub fn new(asserts_formats: bool) -> Self {
        Self { all: Vec::new(), asserts_formats }
    }

    /// Returns its position.
    pub fn add(&mut self, text: Written<String>) -> usize {
        self.all.push(Schema { text, compiled: OnceCell::new() });
        self.all.len() - 1
    }

    pub fn text(&self, position: usize) -> Option<&str> {
        self.all[position].text.as_deref().ok()
    }

    pub fn compiled(&self, position: usize) -> Result<&Compiled, &Faults> {
        let Schema { text, compiled } = &self.all[position];
        let compile = || match text {
            Ok(text) => Compiled::of(text, self.asserts_formats).map(Box::new),
            Err(cause) => Err(only(FAULTY_SCHEMA.at(0..0, escape(cause)))),
        };
        compiled.get_or_init(compile).as_deref()
    }
}
