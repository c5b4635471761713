//! Puts functions that look alike next to each other. Gzip sees only the last 32 KB, so this saves about 3%.

use std::collections::{HashMap, VecDeque};

use anyhow::Result;
use wasm_encoder::{NameMap, NameSection, Section};
use wasmparser::{Parser, Payload};

/// Likeness is the share of a function's runs of this many bytes that have just been seen.
const RUN: usize = 5;
const WINDOW: usize = 28 << 10;
/// A run that more functions have is near at hand anywhere.
const MOST_HOLDERS: usize = 40;

/// Gives the functions names that sort into that order, for wasm-opt's `--reorder-functions-by-name`.
pub fn name_by_likeness(wasm: &mut Vec<u8>) -> Result<()> {
    let (mut bodies, mut imported) = (Vec::new(), 0);
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => imported = imports.count(),
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let mut names = NameMap::new();
    for (index, rank) in (imported..).zip(ranks(&bodies)) {
        names.append(index, &format!("{rank:06}"));
    }
    let mut section = NameSection::new();
    section.functions(&names);
    section.append_to(wasm);
    Ok(())
}

fn ranks(bodies: &[&[u8]]) -> Vec<usize> {
    let mut holders: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (function, body) in bodies.iter().enumerate() {
        for run in body.windows(RUN) {
            let holders = holders.entry(run).or_default();
            if holders.last() != Some(&function) {
                holders.push(function);
            }
        }
    }
    let shared: Vec<Vec<usize>> =
        holders.into_values().filter(|all| (2..=MOST_HOLDERS).contains(&all.len())).collect();
    let mut runs_of = vec![Vec::new(); bodies.len()];
    for (run, holders) in shared.iter().enumerate() {
        holders.iter().for_each(|&function| runs_of[function].push(run));
    }

    // How often each run is in the window, and how many runs of each function are.
    let (mut copies, mut seen) = (vec![0; shared.len()], vec![0_i32; bodies.len()]);
    let mut count = |function: usize, change: i32, seen: &mut [i32]| {
        for &run in &runs_of[function] {
            let was_seen = copies[run] > 0;
            copies[run] += change;
            if was_seen != (copies[run] > 0) {
                shared[run].iter().for_each(|&holder| seen[holder] += change);
            }
        }
    };
    let mut left: Vec<usize> = (0..bodies.len()).collect();
    let (mut ranks, mut window, mut window_bytes) = (vec![0; bodies.len()], VecDeque::new(), 0);
    for rank in 0..bodies.len() {
        let likeness =
            |&at: &usize| i64::from(seen[left[at]]) * 100_000 / (runs_of[left[at]].len() as i64 + 150);
        let function = left.remove((0..left.len()).max_by_key(likeness).unwrap_or_default());
        ranks[function] = rank;
        count(function, 1, &mut seen);
        window.push_back(function);
        window_bytes += bodies[function].len();
        while let Some(&oldest) =
            window.front().filter(|&&oldest| window_bytes - bodies[oldest].len() > WINDOW)
        {
            window.pop_front();
            window_bytes -= bodies[oldest].len();
            count(oldest, -1, &mut seen);
        }
    }
    ranks
}
