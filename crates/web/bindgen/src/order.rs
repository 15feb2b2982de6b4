//! Puts similar functions next to each other, because gzip finds a repeat only within 32 KiB. The
//! code stays the same, and the download is about a twentieth smaller.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use walrus::ModuleConfig;
use wasmparser::{Parser, Payload};

/// Two functions are similar if they share many runs of this many bytes.
const RUN_LENGTH: usize = 6;
/// How much less a function counts with each step back. Both were chosen by measuring the module.
const FADE: f64 = 0.8;

/// The same module with its functions in another order.
pub fn group_similar(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut bodies = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        if let Payload::CodeSectionEntry(body) = payload? {
            bodies.push(body.as_bytes());
        }
    }
    let ranks = ranks(&bodies);
    let mut config = ModuleConfig::new();
    config.generate_producers_section(false);
    config.function_order(move |module, functions| {
        let ids = module.funcs.iter_local().map(|(id, _)| id);
        let rank_of: HashMap<_, _> = ids.zip(&ranks).collect();
        functions.sort_by_key(|function| rank_of[&function.id()]);
    });
    Ok(config.parse(wasm)?.emit_wasm())
}

/// The new position of each function. The next is always the one most like those just before it.
fn ranks(bodies: &[&[u8]]) -> Vec<usize> {
    let runs: Vec<HashSet<&[u8]>> = bodies
        .iter()
        .map(|body| body.windows(RUN_LENGTH).collect())
        .collect();
    let mut users: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (function, runs) in runs.iter().enumerate() {
        for run in runs {
            users.entry(run).or_default().push(function);
        }
    }

    let mut ranks = vec![0; bodies.len()];
    let mut left: Vec<usize> = (1..bodies.len()).collect();
    let mut likeness = vec![0.0; bodies.len()];
    let mut last = 0;
    for rank in 1..bodies.len() {
        // A run that many functions have is near wherever they go, so it counts for less.
        let mut shared = vec![0.0; bodies.len()];
        for functions in runs[last].iter().map(|run| &users[run]) {
            let weight = 1000 / functions.len().isqrt();
            for &function in functions {
                shared[function] += weight as f64;
            }
        }
        for &function in &left {
            let size = 1 + runs[function].len() + runs[last].len();
            likeness[function] = likeness[function] * FADE + shared[function] / size as f64;
        }
        let best = (0..left.len()).max_by(|&a, &b| likeness[left[a]].total_cmp(&likeness[left[b]]));
        last = left.remove(best.unwrap_or_default());
        ranks[last] = rank;
    }
    ranks
}
