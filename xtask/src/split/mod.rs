//! Cuts the main module into parts, so that Node compiles only what a call needs.
//!
//! The core keeps the memory and the data. In the place of each function that it gives up it has a stub, which asks the
//! host to load that part. Calls across parts go through one table, in which a part that is loaded replaces its stubs.
//! Imports would do the same, but V8 takes longer to export a function than to read it. For that reason too, each part
//! has only its own exports.

mod plan;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use plan::{CORE, PARTS, Plan};
use walrus::ir::{CallIndirect, Const, Instr, InstrSeq, Value, VisitorMut, dfs_pre_order_mut};
use walrus::{
    ConstExpr, ElementItems, ElementKind, Export, ExportItem, FunctionBuilder, FunctionId, FunctionKind,
    GlobalKind, Module, ModuleConfig, RefType, TableId, TypeId, ValType,
};

/// What a part imports from. `pkg/engine/loaders/parts.ts` gives it the exports of the core under this name.
const FROM: &str = "core";
const ENTRIES: &str = "entries";

/// Each part with its name, from the core on. The functions of `whole` must have their names.
pub fn split(whole: &[u8], keeps_names: bool) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let read = || {
        ModuleConfig::new().generate_producers_section(false).generate_name_section(keeps_names).parse(whole)
    };
    let mut build = DefaultHasher::new();
    whole.hash(&mut build);
    let cut = Cut { plan: Plan::of(&read()?)?, memory: format!("memory-{:x}", build.finish()) };
    let make = |part: usize| {
        let mut module = read()?;
        cut.drop_other_exports(&mut module, part);
        if part == CORE {
            cut.core(&mut module)
        } else {
            cut.part(&mut module, part)
        }
        walrus::passes::gc::run(&mut module);
        Ok((PARTS[part].name, module.emit_wasm()))
    };
    (0..PARTS.len()).map(make).collect()
}

struct Cut {
    plan: Plan,
    /// The name that parts import the memory by. It differs between builds, so that a part of another cannot link.
    memory: String,
}

impl Cut {
    /// Each with its place in the table and its part.
    fn entries(&self, module: &Module) -> Vec<(usize, FunctionId, usize)> {
        let ids: Vec<FunctionId> = module.funcs.iter().map(|function| function.id()).collect();
        self.plan
            .entries
            .iter()
            .enumerate()
            .map(|(place, &at)| (place, ids[at], self.plan.parts[at]))
            .collect()
    }

    fn drop_other_exports(&self, module: &mut Module, part: usize) {
        let owner = |export: &Export| match export.item {
            ExportItem::Function(id) => self.plan.parts[id.index()],
            _ => CORE,
        };
        let others: Vec<_> =
            module.exports.iter().filter(|export| owner(export) != part).map(Export::id).collect();
        others.into_iter().for_each(|id| module.exports.delete(id));
    }

    fn core(&self, module: &mut Module) {
        let Module { exports, memories, tables, globals, .. } = module;
        memories.iter().for_each(|memory| _ = exports.add(&self.memory, memory.id()));
        tables.iter().for_each(|table| _ = exports.add(&format!("t{}", table.id().index()), table.id()));
        globals.iter().for_each(|global| _ = exports.add(&format!("g{}", global.id().index()), global.id()));

        let entries = self.entries(module);
        let table = module.tables.add_local(false, entries.len() as u64, None, RefType::FUNCREF);
        module.exports.add(ENTRIES, table);
        fill(module, table, 0, entries.iter().map(|&(_, id, _)| id).collect());
        let load_type = module.types.add(&[ValType::I32], &[]);
        let (load, _) = module.add_import_func("parts", "load", load_type);
        let is_loaded = PARTS.map(|_| module.globals.add_local(ValType::I32, true, false, number(0)));
        for (place, id, part) in entries.into_iter().filter(|&(.., part)| part != CORE) {
            let signature = module.funcs.get(id).ty();
            let (parameters, results) = module.types.params_results(signature);
            let (parameters, results) = (parameters.to_vec(), results.to_vec());
            let arguments: Vec<_> = parameters.iter().map(|&sort| module.locals.add(sort)).collect();
            let mut stub = FunctionBuilder::new(&mut module.types, &parameters, &results);
            let mut code = stub.func_body();
            code.global_get(is_loaded[part]).if_else(
                None,
                |_| {},
                |code| _ = code.i32_const(part as i32).call(load).i32_const(1).global_set(is_loaded[part]),
            );
            arguments.iter().for_each(|&argument| _ = code.local_get(argument));
            code.i32_const(place as i32).call_indirect(signature, table);
            module.funcs.get_mut(id).kind = FunctionKind::Local(stub.local_func(arguments));
        }
    }

    fn part(&self, module: &mut Module, part: usize) {
        let entries = self.entries(module);
        let Module { imports, memories, tables, globals, data, elements, start, .. } = module;
        *start = None;
        (*data, *elements) = Default::default();
        for memory in memories.iter_mut() {
            memory.data_segments.clear();
            memory.import = Some(imports.add(FROM, &self.memory, memory.id()));
        }
        for table in tables.iter_mut() {
            table.elem_segments.clear();
            table.import = Some(imports.add(FROM, &format!("t{}", table.id().index()), table.id()));
        }
        for id in globals.iter().map(|global| global.id()).collect::<Vec<_>>() {
            globals.get_mut(id).kind = GlobalKind::Import(imports.add(FROM, &format!("g{}", id.index()), id));
        }

        let (table, _) =
            module.add_import_table(FROM, ENTRIES, false, entries.len() as u64, None, RefType::FUNCREF);
        let mut elsewhere = CallsThrough { table, places: HashMap::new() };
        for (place, id, own) in entries {
            if own == part {
                fill(module, table, place, vec![id]);
            } else {
                elsewhere.places.insert(id, (place, module.funcs.get(id).ty()));
            }
        }
        for (_, function) in module.funcs.iter_local_mut() {
            dfs_pre_order_mut(&mut elsewhere, function, function.entry_block());
        }
    }
}

/// Turns the calls of some functions into calls through a table.
struct CallsThrough {
    table: TableId,
    places: HashMap<FunctionId, (usize, TypeId)>,
}

impl VisitorMut for CallsThrough {
    fn end_instr_seq_mut(&mut self, code: &mut InstrSeq) {
        for (instruction, source) in std::mem::take(&mut code.instrs) {
            if let Instr::Call(call) = &instruction
                && let Some(&(place, ty)) = self.places.get(&call.func)
            {
                code.instrs.push((Const { value: Value::I32(place as i32) }.into(), source));
                code.instrs.push((CallIndirect { ty, table: self.table }.into(), source));
            } else {
                code.instrs.push((instruction, source));
            }
        }
    }
}

fn fill(module: &mut Module, table: TableId, from: usize, functions: Vec<FunctionId>) {
    let kind = ElementKind::Active { table, offset: number(from) };
    let element = module.elements.add(kind, ElementItems::Functions(functions));
    module.tables.get_mut(table).elem_segments.insert(element);
}

fn number(value: usize) -> ConstExpr {
    ConstExpr::Value(Value::I32(value as i32))
}
