//! Makes the constant data of a module compress better. Every test of the package runs on the result.

use anyhow::{Context, Result, ensure};
use walrus::ir::{BinaryOp, LoadKind, MemArg, StoreKind, Value};
use walrus::{ConstExpr, DataKind, FunctionBuilder, FunctionId, MemoryId, Module, ValType};

const WORD: usize = 4;
/// In words, as are strides.
const BLOCK: usize = 64;
const LONGEST_STRIDE: usize = 4;

/// Panics must have been pruned.
pub fn pack(module: &mut Module) -> Result<()> {
    ensure!(module.start.is_none(), "the module already has a start function");
    let constants = module.data.iter().max_by_key(|data| data.value.len()).context("there is no data")?;
    let DataKind::Active { memory, offset: ConstExpr::Value(Value::I32(address)) } = constants.kind else {
        anyhow::bail!("the data has no fixed address");
    };
    let bytes = &mut module.data.get_mut(constants.id()).value;
    clear_locations(bytes, address as usize);
    let tables = store_differences(bytes);

    let restore = restoring_function(module, memory);
    let mut start = FunctionBuilder::new(&mut module.types, &[], &[]);
    for Table { start: first, end, stride } in tables {
        let [first, end, stride] = [first, end, stride].map(|words| (words * WORD) as i32);
        start.func_body().i32_const(address + first).i32_const(address + end).i32_const(stride).call(restore);
    }
    module.start = Some(start.finish(Vec::new(), &mut module.funcs));
    Ok(())
}

fn word(bytes: &[u8], position: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[position])
}

/// Clears the file, line and column that each panic would have named, and with them the paths of the builder's disk.
fn clear_locations(bytes: &mut [u8], address: usize) {
    let mut unused = Vec::new();
    for position in 0..bytes.len() / WORD - 3 {
        let [path, length] = [position, position + 1].map(|position| word(bytes, position) as usize);
        let Some(path) = path.checked_sub(address).map(|start| start..start + length + 1) else { continue };
        // No other text of a Rust program is followed by a zero.
        if length < 1024 && bytes.get(path.clone()).is_some_and(|path| path.ends_with(b".rs\0")) {
            unused.extend([path, position * WORD..(position + 4) * WORD]);
        }
    }
    unused.into_iter().for_each(|range| bytes[range].fill(0));
}

/// Words that are stored as their difference from the one that is `stride` before.
struct Table {
    start: usize,
    end: usize,
    stride: usize,
}

/// Tables of code points or of addresses rise steadily, which gzip cannot see.
fn store_differences(bytes: &mut [u8]) -> Vec<Table> {
    let (original, mut tables) = (bytes.to_vec(), Vec::<Table>::new());
    for start in (BLOCK..bytes.len() / WORD - BLOCK).step_by(BLOCK) {
        let stored = |stride: usize| -> Vec<u8> {
            let before = |position| if stride == 0 { 0 } else { word(&original, position - stride) };
            let difference = |position| word(&original, position).wrapping_sub(before(position));
            (start..start + BLOCK).flat_map(|position| difference(position).to_le_bytes()).collect()
        };
        // A difference must be well ahead, since it also hides what repeats from afar.
        let cost = |&stride: &usize| (entropy(&stored(stride)) * if stride == 0 { 1.0 } else { 1.25 }) as u32;
        let Some(stride @ 1..) = (0..=LONGEST_STRIDE).min_by_key(cost) else { continue };
        bytes[start * WORD..][..BLOCK * WORD].copy_from_slice(&stored(stride));
        match tables.last_mut() {
            Some(last) if (last.end, last.stride) == (start, stride) => last.end += BLOCK,
            _ => tables.push(Table { start, end: start + BLOCK, stride }),
        }
    }
    tables
}

/// In bits.
fn entropy(bytes: &[u8]) -> f64 {
    let mut counts = [0.0; 256];
    bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1.0);
    bytes.iter().map(|&byte| (bytes.len() as f64 / counts[usize::from(byte)]).log2()).sum()
}

/// `do { *at += *(at - stride); at += 4 } while (at < end)`, in bytes.
fn restoring_function(module: &mut Module, memory: MemoryId) -> FunctionId {
    let [at, end, stride] = [(); 3].map(|()| module.locals.add(ValType::I32));
    let (load, place) = (LoadKind::I32 { atomic: false }, MemArg { align: 4, offset: 0 });
    let mut function = FunctionBuilder::new(&mut module.types, &[ValType::I32; 3], &[]);
    function.func_body().loop_(None, |code| {
        let again = code.id();
        code.local_get(at).local_get(at).load(memory, load, place);
        code.local_get(at).local_get(stride).binop(BinaryOp::I32Sub).load(memory, load, place);
        code.binop(BinaryOp::I32Add).store(memory, StoreKind::I32 { atomic: false }, place);
        code.local_get(at).i32_const(4).binop(BinaryOp::I32Add).local_tee(at);
        code.local_get(end).binop(BinaryOp::I32LtU).br_if(again);
    });
    function.finish(vec![at, end, stride], &mut module.funcs)
}
