//! Takes out of a module the code that can never run, but that the linker must keep, as when a table of methods names
//! it. It becomes a trap, so a mistake here could fail a call, and never give a wrong result.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use walrus::ir::{Instr, InstrLocId, Unreachable, VisitorMut, dfs_pre_order_mut};
use walrus::{FunctionId, Module};

/// A panic ends in a trap anyway, and only its message is lost.
pub const PANICS: &[&str] =
    &["core::panicking::", "::unwrap_failed", "::expect_failed", "::slice_index_fail", "::slice_error_fail"];
/// The output formats of JSON Schema, with annotations, and what is written for debugging.
pub const EVALUATION: &[&str] =
    &["::evaluate::", "::evaluate_units::", "::evaluate_with_location::", " as core::fmt::Debug>::fmt"];

/// `parts` are of the names of functions.
pub fn prune(module: &mut Module, parts: &[&str]) -> Result<()> {
    let mut unused = Traps(HashSet::new());
    for part in parts {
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
