//! The schemas of a guard, each compiled no sooner than is worth it, since an agent calls few of the tools that it has.

use std::cell::{Cell, OnceCell};

use super::compile::{Checked, Compiled, Faults};
use super::{Written, only, steps};
use crate::base::text::phrase::escape;
use crate::check::codes::tool::FAULTY_SCHEMA;

/// For each schema that has been asked for, this many more are compiled with the next.
const COMPANIONS_EACH: usize = 8;
const MOST_COMPANIONS: usize = 32;
const LONGEST_COMPANION: usize = 20_000;

pub struct Schemas {
    all: Vec<Schema>,
    asserts_formats: bool,
    /// `None` if each is compiled alone.
    companions: Cell<Option<usize>>,
}

struct Schema {
    text: Written<String>,
    compiled: OnceCell<Result<Compiled, Faults>>,
}

impl Schemas {
    pub fn new(asserts_formats: bool, compiles_ahead: bool) -> Self {
        Self { all: Vec::new(), asserts_formats, companions: Cell::new(compiles_ahead.then_some(0)) }
    }

    /// Returns its position.
    pub fn add(&mut self, text: Written<String>) -> usize {
        self.all.push(Schema { text, compiled: OnceCell::new() });
        self.all.len() - 1
    }

    pub fn text(&self, position: usize) -> Option<&str> {
        self.all[position].text.as_deref().ok()
    }

    pub fn compiled(&self, position: usize) -> &Result<Compiled, Faults> {
        self.all[position].compiled.get_or_init(|| self.compile(position))
    }

    fn compile(&self, position: usize) -> Result<Compiled, Faults> {
        steps::allow_compiling();
        let text = self.all[position].text.as_ref();
        let mut batch =
            vec![Checked::of(text.map_err(|cause| only(FAULTY_SCHEMA.at(0..0, escape(cause))))?)?];
        let mut companions = Vec::new();
        let count = self.companions.get().unwrap_or(0);
        self.companions.update(|count| Some(MOST_COMPANIONS.min(count? + COMPANIONS_EACH)));
        for schema in self.all[position + 1..].iter().take(count) {
            if let (None, Ok(text)) = (schema.compiled.get(), &schema.text)
                && text.len() <= LONGEST_COMPANION
                && let Some(checked) =
                    Checked::of(text).ok().filter(|checked| checked.can_share_with(&batch[0]))
            {
                batch.push(checked);
                companions.push(schema);
            }
        }
        let mut compiled = Checked::compile(batch, self.asserts_formats);
        for (schema, compiled) in companions.into_iter().zip(compiled.split_off(1)) {
            schema.compiled.get_or_init(|| compiled);
        }
        compiled.remove(0)
    }
}
