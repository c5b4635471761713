//! Takes out of the tools' module the code that can never run, but that the linker must keep since a table of methods
//! names it. It becomes a trap, so a mistake here could refuse a call, and never pass one.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use walrus::ir::{Instr, InstrLocId, Unreachable, VisitorMut, dfs_pre_order_mut};
use walrus::{FunctionId, Module};

/// Parts of the names of functions.
const UNUSED: [&str; 5] = [
    // The output formats of JSON Schema, with annotations.
    "::evaluate::",
    "::evaluate_units::",
    "::evaluate_with_location::",
    // A panic ends in a trap anyway, and nobody sees its message.
    "core::panicking::",
    " as core::fmt::Debug>::fmt",
];

pub fn prune(module: &mut Module) -> Result<()> {
    let mut unused = Traps(HashSet::new());
    for part in UNUSED {
        let named = module
            .funcs
            .iter()
            .filter(|function| function.name.as_ref().is_some_and(|name| name.contains(part)));
        let before = unused.0.len();
        unused.0.extend(named.map(|function| function.id()));
        ensure!(unused.0.len() > before, "no function has \"{part}\" in its name");
    }
    for (id, function) in module.funcs.iter_local_mut() {
        let body = function.entry_block();
        if unused.0.contains(&id) {
            function.block_mut(body).instrs.clear();
            function.builder_mut().func_body().unreachable();
        }
        dfs_pre_order_mut(&mut unused, function, body);
    }
    Ok(())
}

/// Puts a trap in the place of each call, so that wasm-opt also drops what made its arguments.
struct Traps(HashSet<FunctionId>);

impl VisitorMut for Traps {
    fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
        if matches!(instruction, Instr::Call(call) if self.0.contains(&call.func)) {
            *instruction = Unreachable {}.into();
        }
    }
}
