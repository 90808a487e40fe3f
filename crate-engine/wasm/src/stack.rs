//! What a trap and a profile say, from the indexes of functions.

use crate::machine::{Cause, StackFrame, Trap};
use rehearsal_host::program::{Backtrace, Frame, LogLevel, LogLine, Stop, Unsupported};
use rehearsal_meter::Outline;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::fmt::Write;

/// Enough to find the way into a recursion.
const FRAMES_SHOWN: usize = 24;
/// How the names of functions begin that a module's author did not write.
const RUNTIME_PREFIXES: [&str; 14] = [
    "__",
    "alloc::",
    "compiler_builtins::",
    "core::",
    "dlmalloc::",
    "hashbrown::",
    "log::",
    "memcmp",
    "memcpy",
    "memmove",
    "memset",
    "rust_",
    "spacetimedb",
    "std::",
];

pub(crate) fn stop(outline: &Outline, trap: &Trap, logs: &[LogLine]) -> Stop {
    let names = Vec::from_iter(trap.stack.iter().map(|frame| plain_name(outline, frame.function)));
    // The frames above the author's innermost one only carry out the panic. Inlining may leave none of the author's.
    let is_panicking =
        |name: &String| ["panic", "abort", "unwind", "_fail", "backtrace"].iter().any(|it| name.contains(it));
    let innermost = names.iter().position(|name| !is_runtime(name) || !is_panicking(name)).unwrap_or_default();
    let frames = names.into_iter().skip(innermost).take(FRAMES_SHOWN);
    let mut stack = Vec::from_iter(frames.map(|function| Frame { function, at: None }));
    match (&trap.cause, logs.last().filter(|line| line.level == LogLevel::Panic)) {
        (Cause::Unsupported(reason), _) => Stop::Unsupported(Unsupported { reason: reason.clone(), at: None }),
        (Cause::OutOfFuel, _) => Stop::BudgetExceeded { stack },
        (_, Some(panic)) => {
            if stack.is_empty() {
                stack.push(Frame { function: String::new(), at: None });
            }
            stack[0].at.clone_from(&panic.at);
            Stop::Panic { message: panic.message.clone(), stack }
        }
        (Cause::Wasm(reason), None) => Stop::Trap { reason: (*reason).into(), stack },
        (Cause::Misuse(reason), None) => Stop::Trap { reason: reason.clone(), stack },
    }
}

pub(crate) fn backtrace(outline: &Outline, trap: &Trap) -> Backtrace {
    let original = |frame: &StackFrame| (frame.function, frame.offset.map(|offset| outline.original_offset(offset)));
    Backtrace { frames: in_servers_words(outline, trap.stack.iter().map(original)), cause: trap.cause.to_string() }
}

/// Each frame is a function's index, and an offset in the original binary.
pub(crate) fn in_servers_words(outline: &Outline, frames: impl IntoIterator<Item = (u32, Option<u32>)>) -> String {
    let (mut text, module) = ("error while executing at wasm backtrace:".to_owned(), outline.name.as_deref());
    for (depth, (function, offset)) in frames.into_iter().enumerate() {
        let offset = offset.map(|offset| format!("{offset:#8x} - ")).unwrap_or_default();
        _ = write!(text, "\n  {depth:>3}: {offset}{}!{}", module.unwrap_or("<unknown>"), full_name(outline, function));
    }
    text
}

fn full_name(outline: &Outline, function: u32) -> String {
    outline.function_names.get(&function).cloned().unwrap_or_else(|| format!("<wasm function {function}>"))
}

/// Without the hashes that tell apart the builds of a crate, as in `core[2c5ad5f686fcca5c]::fmt::write::h35b69efa360d40d4`.
fn plain_name(outline: &Outline, function: u32) -> String {
    let is_hash = |text: &str| (12..=16).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let name = full_name(outline, function);
    let name = name.rsplit_once("::h").filter(|(_, ending)| is_hash(ending)).map_or(&*name, |(path, _)| path);
    let mut parts = name.split('[');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(']').filter(|(inside, _)| is_hash(inside)) {
            Some((_, rest)) => plain += rest,
            None => plain.extend(["[", part]),
        }
    }
    plain
}

fn is_runtime(name: &str) -> bool {
    RUNTIME_PREFIXES.iter().any(|prefix| name.trim_start_matches(['<', '&']).starts_with(prefix))
}

/// Where a call's fuel went, from samples of its stack.
#[derive(Default)]
pub(crate) struct Profile {
    by_function: FxHashMap<u32, u64>,
    spent: u64,
}

impl Profile {
    /// Charges the fuel since the last sample to the innermost function of the author's, or else to the innermost.
    pub fn sample(&mut self, outline: &Outline, stack: &[StackFrame], spent: u64) {
        let own = stack.iter().find(|frame| !is_runtime(&plain_name(outline, frame.function)));
        if let Some(frame) = own.or(stack.first()) {
            *self.by_function.entry(frame.function).or_default() += spent.saturating_sub(self.spent);
        }
        self.spent = spent;
    }

    /// The costliest first.
    pub fn into_names(self, outline: &Outline) -> Vec<(String, u64)> {
        let mut by_name: FxHashMap<String, u64> = FxHashMap::default();
        for (function, fuel) in self.by_function.into_iter().filter(|(_, fuel)| *fuel > 0) {
            *by_name.entry(plain_name(outline, function)).or_default() += fuel;
        }
        let mut costs = Vec::from_iter(by_name);
        costs.sort_by(|(a, a_fuel), (b, b_fuel)| (Reverse(a_fuel), a).cmp(&(Reverse(b_fuel), b)));
        costs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_name_has_no_hashes() {
        let mut outline = Outline::default();
        let names = ["game::rank::h35b69efa360d40d4", "core[2c5ad5f686fcca5c]::slice::<impl [u8]>::sort", "a::help"];
        outline.function_names.extend((0..).zip(names.map(String::from)));
        let plain = [0, 1, 2, 3].map(|function| plain_name(&outline, function));
        assert_eq!(plain, ["game::rank", "core::slice::<impl [u8]>::sort", "a::help", "<wasm function 3>"]);
    }
}
