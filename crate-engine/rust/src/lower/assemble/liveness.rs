//! Lets go of each value at its last use.
//!
//! Values are copied on write, so a dead register that still shared a list would make the next `push` copy all of it.

use super::Register;
use super::roles::roles;
use crate::vm::code::{Function, Instruction, Operand, Reg, Released};
use std::mem::take;

/// The control flow between instructions, and which of them touch each register that is tracked.
struct Flow {
    successors: Vec<[Option<usize>; 2]>,
    /// Sorted pairs of an instruction and one that jumps to it.
    jumps: Vec<(usize, usize)>,
    written: Vec<Option<Reg>>,
    /// Sorted: a register, an instruction, and whether that reads it.
    mentions: Vec<(Reg, usize, bool)>,
}

impl Flow {
    fn new(function: &mut Function, is_tracked: impl Fn(Reg) -> bool) -> Flow {
        let count = function.code.len();
        let (mut successors, mut jumps, mut written, mut mentions) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (at, instruction) in function.code.iter_mut().enumerate() {
            let roles = roles(instruction);
            let target = roles.target.map(|target| target.pc as usize);
            successors.push([Some(at + 1).filter(|&next| roles.goes_on && next < count), target]);
            jumps.extend(target.map(|target| (target, at)));
            written.push(roles.writes);
            let operands = roles.operand.as_deref().into_iter().chain(&function.operands[roles.operands.range()]);
            let reads = operands.filter_map(register_of).chain(roles.reads.into_iter().flatten());
            let all = reads.map(|it| (it, at, true)).chain(roles.writes.map(|it| (it, at, false)));
            mentions.extend(all.filter(|&(register, ..)| is_tracked(register)));
        }
        jumps.sort_unstable();
        mentions.sort_unstable();
        Flow { successors, jumps, written, mentions }
    }

    fn predecessors(&self, at: usize) -> impl Iterator<Item = usize> {
        let jumps = self.jumps[self.jumps.partition_point(|jump| jump.0 < at)..].iter();
        let previous = at.checked_sub(1).filter(|&previous| self.successors[previous][0].is_some());
        jumps.take_while(move |jump| jump.0 == at).map(|jump| jump.1).chain(previous)
    }
}

fn register_of(operand: &Operand) -> Option<Reg> {
    match *operand {
        Operand::Copy(register) | Operand::Take(register) => Some(register),
        Operand::Constant(_) => None,
    }
}

pub(super) fn release_dead_values(function: &mut Function, registers: &[Register], parameters: usize) {
    let is_tracked =
        |register: Reg| matches!(registers[usize::from(register)], Register { is_heavy: true, is_pinned: false, .. });
    let flow = Flow::new(function, is_tracked);
    // An instruction, and a register to release before it.
    let mut releases = Vec::new();
    // The register that was last found to be live on entry to each instruction.
    let mut live = vec![None; function.code.len()];
    let mut unread: Vec<Reg> = (0..parameters as Reg).filter(|&parameter| is_tracked(parameter)).collect();
    let (mut pending, mut holders) = (Vec::new(), Vec::new());

    for mentions in flow.mentions.chunk_by(|a, b| a.0 == b.0) {
        let register = mentions[0].0;
        pending.extend(mentions.iter().filter(|mention| mention.2).map(|mention| mention.1));
        holders.extend(mentions.iter().filter(|mention| !mention.2).map(|mention| mention.1));
        while let Some(at) = pending.pop() {
            if live[at].replace(register) != Some(register) {
                holders.push(at);
                pending.extend(flow.predecessors(at).filter(|&before| flow.written[before] != Some(register)));
            }
        }
        unread.retain(|&parameter| parameter != register || live[0] != Some(register));
        for at in holders.drain(..) {
            let is_dead = |next: &usize| live[*next] != Some(register);
            let is_written = flow.written[at] == Some(register);
            let successors = flow.successors[at].into_iter().flatten();
            let is_last_use = is_written || successors.clone().all(|next| is_dead(&next));
            let is_taken = is_last_use && take_operand(function, at, register);
            if is_written || !is_taken {
                releases.extend(successors.filter(is_dead).map(|next| (next, register)));
                releases.extend(matches!(function.code[at], Instruction::Return { .. }).then_some((at, register)));
            }
        }
    }
    releases.extend(unread.into_iter().map(|parameter| (0, parameter)));
    releases.sort_unstable();
    releases.dedup();
    insert(function, registers, &releases);
}

/// Makes the instruction's last operand for the register a move, unless it also reads the register in place.
fn take_operand(function: &mut Function, at: usize, register: Reg) -> bool {
    let roles = roles(&mut function.code[at]);
    let operands = roles.operand.into_iter().chain(&mut function.operands[roles.operands.range()]);
    let last = operands.rev().find(|operand| register_of(operand) == Some(register));
    last.filter(|_| !roles.reads.contains(&Some(register))).map(|last| *last = Operand::Take(register)).is_some()
}

/// Adds the releases, and leaves out the instructions that do nothing.
fn insert(function: &mut Function, registers: &[Register], mut releases: &[(usize, Reg)]) {
    let needs_scope =
        |register: &Reg| matches!(registers[usize::from(*register)], Register { is_heavy: true, is_pinned: true, .. });
    let pinned: Vec<Reg> = (0..function.registers).filter(needs_scope).collect();
    let (code, spans) = (take(&mut function.code), take(&mut function.spans));
    let mut positions = Vec::with_capacity(code.len());
    for (at, (mut instruction, span)) in code.into_iter().zip(spans).enumerate() {
        positions.push(function.code.len() as u32);
        let due;
        (due, releases) = releases.split_at(releases.partition_point(|release| release.0 <= at));
        let due = due.iter().map(|release| release.1);
        if let Instruction::Return { released, .. } = &mut instruction {
            let start = function.released.len();
            function.released.extend(due.chain(pinned.iter().copied()));
            *released = Released { start: start as u32, count: (function.released.len() - start) as u16 };
        } else {
            function.code.extend(due.map(|register| Instruction::Release { register }));
        }
        match instruction {
            Instruction::Release { register } if !needs_scope(&register) => {}
            Instruction::Jump { target } if target.pc as usize == at + 1 => {}
            _ => function.code.push(instruction),
        }
        function.spans.resize(function.code.len(), span);
    }
    for target in function.code.iter_mut().filter_map(|instruction| roles(instruction).target) {
        target.pc = positions[target.pc as usize];
    }
}
