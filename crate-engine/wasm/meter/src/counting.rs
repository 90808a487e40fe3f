//! Makes code count its own fuel, to the unit as Wasmtime 39 does.
//!
//! Entering a function costs 1, and so does each instruction but `nop`, `drop`, `block`, `loop`, `unreachable`,
//! `return`, `else` and `end`. The count is a negative number that rises, and it lives in three places:
//!
//! - the cost of a straight run of instructions is known here, and is added where the run ends;
//! - a function keeps the count in a local;
//! - it saves that to a global before a call, a return or `unreachable`, and loads it again after a call.
//!
//! So a load that traps leaves the count of the last save, which is too low, and is what the server reports too. At the
//! start of a function or a loop, a count that has reached zero calls the function in [`REFUEL_TABLE`].
//!
//! The server's stack holds 512 KiB of native frames, whose sizes only its compiler knows. So the code also adds up a
//! generous size for each frame, and sets [`MAY_OVERFLOW_GLOBAL`] if they pass that.

use crate::Refusal;
use crate::rewrite::Additions;
use std::collections::BTreeMap;
use wasm_encoder::{
    BlockType, ConstExpr, Encode, ExportKind, GlobalType, InstructionSink, RefType, SectionId, TableType, ValType,
};
use wasmparser::types::TypesRef;
use wasmparser::{BinaryReader, CodeSectionReader, FuncType, FunctionBody, Operator};

pub const FUEL_GLOBAL: &str = "rehearsal:fuel";
/// Its one entry is a function without parameters or results, which lowers the count or else traps.
pub const REFUEL_TABLE: &str = "rehearsal:refuel";
/// The frames that are on the stack, in its upper 32 bits, and the most bytes that they may take, in its lower.
pub const DEPTH_GLOBAL: &str = "rehearsal:depth";
pub const MAY_OVERFLOW_GLOBAL: &str = "rehearsal:may-overflow";

const SERVER_STACK_BYTES: i32 = 512 << 10;
/// A frame has a return address and saved registers, and at most a slot for each local.
const FRAME_BYTES: i64 = 128;
const SLOT_BYTES: i64 = 16;
const FUNCTION_TYPE: u8 = 0x60;

/// The indexes of what has been added to the module.
pub(crate) struct Counter<'a> {
    types: TypesRef<'a>,
    fuel: u32,
    depth: u32,
    may_overflow: u32,
    table: u32,
    /// Types without parameters, by their results.
    returning: BTreeMap<Vec<u8>, u32>,
}

/// The entries of a code section, with the [origins](crate::Outline::original_offset) of their parts.
#[derive(Default)]
pub(crate) struct Code {
    pub bytes: Vec<u8>,
    pub origins: Vec<(u32, u32)>,
}

impl<'a> Counter<'a> {
    pub fn new(types: TypesRef<'a>, additions: &mut Additions) -> Self {
        let [fuel, depth, may_overflow] = [FUEL_GLOBAL, DEPTH_GLOBAL, MAY_OVERFLOW_GLOBAL].map(|name| {
            let index = types.global_count()
                + additions.add(SectionId::Global, |bytes| {
                    GlobalType { val_type: ValType::I64, mutable: true, shared: false }.encode(bytes);
                    ConstExpr::i64_const(0).encode(bytes);
                });
            additions.export(name, ExportKind::Global, index);
            index
        });
        let one_function =
            TableType { element_type: RefType::FUNCREF, table64: false, minimum: 1, maximum: Some(1), shared: false };
        let table = types.table_count() + additions.add(SectionId::Table, |bytes| one_function.encode(bytes));
        additions.export(REFUEL_TABLE, ExportKind::Table, table);

        let mut returning = BTreeMap::new();
        let results = (0..types.function_count()).map(|index| encode_types(signature(&types, index).results()));
        for results in results.chain([encode_types(&[])]) {
            returning.entry(results).or_insert_with_key(|results| {
                let write = |bytes: &mut Vec<u8>| bytes.extend([FUNCTION_TYPE, 0].iter().chain(results));
                types.core_type_count_in_module() + additions.add(SectionId::Type, write)
            });
        }
        Self { types, fuel, depth, may_overflow, table, returning }
    }

    pub fn code(&self, binary: &[u8], section: BinaryReader<'_>) -> Result<Code, Refusal> {
        let (bodies, mut code) = (CodeSectionReader::new(section)?, Code::default());
        for (index, body) in (self.types.function_count() - bodies.count()..).zip(bodies) {
            let function = self.function(binary, signature(&self.types, index), &body?)?;
            function.bytes[..].encode(&mut code.bytes);
            let start = (code.bytes.len() - function.bytes.len()) as u32;
            code.origins.extend(function.origins.into_iter().map(|(new, old)| (start + new, old)));
        }
        Ok(code)
    }

    fn function(&self, binary: &[u8], signature: &FuncType, body: &FunctionBody<'_>) -> Result<Code, Refusal> {
        let mut declared = body.get_locals_reader()?;
        let (groups, first_group) = (declared.get_count(), declared.original_position());
        let mut locals = signature.params().len() as u32;
        for _ in 0..groups {
            locals += declared.read()?.0;
        }
        let mut code = Code::default();
        (groups + 1).encode(&mut code.bytes);
        code.bytes.extend_from_slice(&binary[first_group..declared.original_position()]);
        2u32.encode(&mut code.bytes);
        ValType::I64.encode(&mut code.bytes);

        let refuel = self.returning[&encode_types(&[])];
        let mut writer = Writer { counter: self, code, refuel, fuel: locals, depth: locals + 1, unpaid: 1, next: 0 };
        writer.enter(FRAME_BYTES + SLOT_BYTES * i64::from(locals), body.range().start);
        // A branch out of the function now leaves this block, and so passes the save that follows it.
        writer.emit().block(BlockType::FunctionType(self.returning[&encode_types(signature.results())]));
        let mut operators = body.get_operators_reader()?;
        while !operators.eof() {
            let (operator, offset) = operators.read_with_offset()?;
            writer.instruction(&operator, &binary[offset..operators.original_position()], offset);
        }
        writer.save().end();
        Ok(writer.code)
    }
}

struct Writer<'a> {
    counter: &'a Counter<'a>,
    code: Code,
    refuel: u32,
    /// The two new locals.
    fuel: u32,
    depth: u32,
    /// What the instructions since the last branch have cost.
    unpaid: i64,
    /// The offset in the old binary that the last origin gives to the next byte. Zero once something has been added.
    next: usize,
}

impl Writer<'_> {
    fn emit(&mut self) -> InstructionSink<'_> {
        self.next = 0;
        InstructionSink::new(&mut self.code.bytes)
    }

    fn instruction(&mut self, operator: &Operator<'_>, bytes: &[u8], offset: usize) {
        use Operator::*;
        let is_free = matches!(operator, Nop | Drop | Block { .. } | Loop { .. } | Unreachable | Return | Else | End);
        self.unpaid += i64::from(!is_free);
        let (fuel, depth, globals) = (self.fuel, self.depth, self.counter);
        match operator {
            Call { .. } | CallIndirect { .. } | ReturnCall { .. } | ReturnCallIndirect { .. } => {
                self.save().local_get(depth).global_set(globals.depth);
            }
            Return | Unreachable => _ = self.save(),
            Loop { .. } | If { .. } | Br { .. } | BrIf { .. } | BrTable { .. } | Else | End => self.pay(),
            _ => {}
        }
        self.trace(offset);
        self.code.bytes.extend_from_slice(bytes);
        self.next = offset + bytes.len();
        match operator {
            Call { .. } | CallIndirect { .. } => _ = self.emit().global_get(globals.fuel).local_set(fuel),
            Loop { .. } => self.check(offset),
            _ => {}
        }
    }

    /// Notes that the next byte stands for this one of the old binary.
    fn trace(&mut self, offset: usize) {
        if self.next != offset {
            self.code.origins.push((self.code.bytes.len() as u32, offset as u32));
        }
    }

    fn enter(&mut self, frame_bytes: i64, offset: usize) {
        let (fuel, depth, globals) = (self.fuel, self.depth, self.counter);
        self.emit()
            .global_get(globals.depth)
            .i64_const((1 << 32) + frame_bytes)
            .i64_add()
            .local_tee(depth)
            .i32_wrap_i64()
            .i32_const(SERVER_STACK_BYTES)
            .i32_gt_u()
            .if_(BlockType::Empty)
            .i64_const(1)
            .global_set(globals.may_overflow)
            .end()
            .global_get(globals.fuel)
            .local_set(fuel);
        self.check(offset);
    }

    fn pay(&mut self) {
        let (fuel, cost) = (self.fuel, std::mem::take(&mut self.unpaid));
        if cost > 0 {
            self.emit().local_get(fuel).i64_const(cost).i64_add().local_set(fuel);
        }
    }

    fn save(&mut self) -> InstructionSink<'_> {
        self.pay();
        let (fuel, global) = (self.fuel, self.counter.fuel);
        let mut sink = self.emit();
        sink.local_get(fuel).global_set(global);
        sink
    }

    fn check(&mut self, offset: usize) {
        self.pay();
        let (fuel, refuel, globals) = (self.fuel, self.refuel, self.counter);
        self.emit().local_get(fuel).i64_const(0).i64_ge_s().if_(BlockType::Empty);
        self.save().i32_const(0);
        self.trace(offset);
        self.emit().call_indirect(globals.table, refuel).global_get(globals.fuel).local_set(fuel).end();
    }
}

fn signature<'a>(types: &'a TypesRef<'_>, function: u32) -> &'a FuncType {
    types[types.core_function_at(function)].unwrap_func()
}

fn encode_types(types: &[wasmparser::ValType]) -> Vec<u8> {
    let convert = |ty: &wasmparser::ValType| match ty {
        wasmparser::ValType::I32 => ValType::I32,
        wasmparser::ValType::I64 => ValType::I64,
        wasmparser::ValType::F32 => ValType::F32,
        wasmparser::ValType::F64 => ValType::F64,
        wasmparser::ValType::V128 => ValType::V128,
        // Validation has let no other reference through.
        wasmparser::ValType::Ref(_) => ValType::FUNCREF,
    };
    let mut bytes = Vec::new();
    Vec::from_iter(types.iter().map(convert))[..].encode(&mut bytes);
    bytes
}
