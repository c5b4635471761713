//! Bounds the work of each call into a module, as a wasm runtime with fuel would. JavaScript's runtimes have none.
//!
//! A stranger's schema can make a validator slow in too many ways to guard each one, and nothing can interrupt a call.
//! So each turn of a loop, each dynamic call and each 64 bytes copied is a step, and the module traps after too many.

use anyhow::{Context, Result};
use walrus::ir::{BinaryOp, Instr, InstrSeqId, Value};
use walrus::{
    ConstExpr, ExportItem, FunctionBuilder, GlobalId, InstrSeqBuilder, LocalFunction, Module, ValType,
};

/// Until the module sets another number.
const STEPS_ON_ENTRY: i32 = 60_000_000;
const SETTER: &str = "capsift::guard::steps::swap_steps_left";
const MOST_MEMORY: u64 = 1 << 30;
const PAGE: u64 = 64 << 10;

#[derive(Clone, Copy)]
struct Meter {
    steps_left: GlobalId,
    /// Holds the length of a copy while it is counted.
    length: GlobalId,
}

pub fn meter(module: &mut Module) -> Result<()> {
    let mut global = || module.globals.add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(0)));
    let meter = Meter { steps_left: global(), length: global() };
    for (_, function) in module.funcs.iter_local_mut() {
        meter.count_in(function, function.entry_block(), false);
    }
    meter.refill_on_entry(module);
    module.memories.iter_mut().for_each(|memory| memory.maximum = Some(MOST_MEMORY / PAGE));
    meter.fill_in_setter(module)
}

impl Meter {
    fn count_in(self, function: &mut LocalFunction, block: InstrSeqId, is_loop: bool) {
        let instructions = std::mem::take(&mut function.block_mut(block).instrs);
        if is_loop {
            self.step(&mut function.builder_mut().instr_seq(block));
        }
        let mut follows_a_constant = false;
        for (instruction, _) in instructions {
            match &instruction {
                Instr::Block(inner) => self.count_in(function, inner.seq, false),
                Instr::Loop(inner) => self.count_in(function, inner.seq, true),
                Instr::IfElse(inner) => {
                    self.count_in(function, inner.consequent, false);
                    self.count_in(function, inner.alternative, false);
                }
                Instr::CallIndirect(_) => self.step(&mut function.builder_mut().instr_seq(block)),
                Instr::MemoryCopy(_) | Instr::MemoryFill(_) if !follows_a_constant => {
                    self.count_length(&mut function.builder_mut().instr_seq(block));
                }
                _ => {}
            }
            follows_a_constant = matches!(instruction, Instr::Const(_));
            function.builder_mut().instr_seq(block).instr(instruction);
        }
    }

    fn step(self, code: &mut InstrSeqBuilder) {
        code.global_get(self.steps_left).i32_const(1).binop(BinaryOp::I32Sub).global_set(self.steps_left);
        code.global_get(self.steps_left).i32_const(0).binop(BinaryOp::I32LtS);
        code.if_else(None, |spent| _ = spent.unreachable(), |_| {});
    }

    /// The next step notices if this has spent the rest.
    fn count_length(self, code: &mut InstrSeqBuilder) {
        code.global_set(self.length).global_get(self.steps_left);
        code.global_get(self.length).i32_const(6).binop(BinaryOp::I32ShrU).binop(BinaryOp::I32Sub);
        code.global_set(self.steps_left).global_get(self.length);
    }

    fn fill_in_setter(self, module: &mut Module) -> Result<()> {
        let is_setter = |name: &String| name.starts_with(SETTER);
        let setter = module.funcs.iter_mut().find(|function| function.name.as_ref().is_some_and(is_setter));
        let setter = setter.context("nothing sets the steps")?.kind.unwrap_local_mut();
        let (body, steps) =
            (setter.entry_block(), *setter.args.first().context("the setter takes no steps")?);
        setter.block_mut(body).instrs.clear();
        setter
            .builder_mut()
            .func_body()
            .global_get(self.steps_left)
            .local_get(steps)
            .global_set(self.steps_left);
        Ok(())
    }

    /// Through a wrapper, since the module may also call what it exports.
    fn refill_on_entry(self, module: &mut Module) {
        for export in module.exports.iter_mut() {
            let ExportItem::Function(inner) = export.item else { continue };
            let signature = module.types.get(module.funcs.get(inner).ty()).clone();
            let arguments: Vec<_> = signature.params().iter().map(|&kind| module.locals.add(kind)).collect();
            let mut wrapper =
                FunctionBuilder::new(&mut module.types, signature.params(), signature.results());
            let mut code = wrapper.func_body();
            code.i32_const(STEPS_ON_ENTRY).global_set(self.steps_left);
            arguments.iter().for_each(|&argument| _ = code.local_get(argument));
            code.call(inner);
            export.item = ExportItem::Function(wrapper.finish(arguments, &mut module.funcs));
        }
    }
}
