//! What the server's runtime accepts, which is less than a browser does, and what Rehearsal can copy.

use crate::Refusal;
use wasmparser::types::Types;
use wasmparser::{FunctionBody, Operator, Parser, ValType, ValidPayload, Validator, WasmFeatures};

/// Those of Wasmtime 39, built without garbage collection and threads.
const FEATURES: WasmFeatures = WasmFeatures::WASM2
    .union(WasmFeatures::MULTI_MEMORY)
    .union(WasmFeatures::RELAXED_SIMD)
    .union(WasmFeatures::TAIL_CALL)
    .union(WasmFeatures::EXTENDED_CONST)
    .union(WasmFeatures::MEMORY64)
    .difference(WasmFeatures::GC_TYPES);

pub(crate) fn validate(binary: &[u8]) -> Result<Types, Refusal> {
    let (mut validator, mut functions, mut found) = (Validator::new_with_features(FEATURES), Vec::new(), None);
    for payload in Parser::new(0).parse_all(binary) {
        match validator.payload(&payload?)? {
            ValidPayload::Func(function, body) => functions.push((function, body)),
            ValidPayload::End(types) => found = Some(types),
            ValidPayload::Ok | ValidPayload::Parser(_) => {}
        }
    }
    let (mut allocations, mut changes_tables) = (Default::default(), false);
    for (function, body) in functions {
        let index = function.index;
        let mut function = function.into_validator(allocations);
        function.validate(&body).map_err(|error| {
            let cause = format!("Invalid input WebAssembly code at offset {}: {}", error.offset(), error.message());
            Refusal::Invalid(format!(
                "failed to compile: wasm[0]::function[{index}]: WebAssembly translation error: {cause}"
            ))
        })?;
        allocations = function.into_allocations();
        changes_tables |= changes_table_or_segment(&body)?;
    }
    let types = found.ok_or_else(|| Refusal::Unsupported("has no end".into()))?;
    match uncopied_state(&types).or(changes_tables.then_some("changes its tables or segments as it runs")) {
        Some(what) => Err(Refusal::Unsupported(what.into())),
        None => Ok(types),
    }
}

/// A copy of an instance holds one memory and its numeric globals.
fn uncopied_state(types: &Types) -> Option<&'static str> {
    let types = types.as_ref();
    let is_number = |ty| matches!(ty, ValType::I32 | ValType::I64 | ValType::F32 | ValType::F64);
    let mut globals = (0..types.global_count()).map(|index| types.global_at(index));
    if types.memory_count() > 1 || (0..types.memory_count()).any(|index| types.memory_at(index).memory64) {
        return Some("has several memories, or one of 64 bits");
    }
    globals.any(|it| it.mutable && !is_number(it.content_type)).then_some("has a mutable global that is no number")
}

fn changes_table_or_segment(body: &FunctionBody<'_>) -> Result<bool, Refusal> {
    use Operator::{DataDrop, ElemDrop, TableCopy, TableFill, TableGrow, TableInit, TableSet};
    for operator in body.get_operators_reader()? {
        if let TableSet { .. }
        | TableGrow { .. }
        | TableFill { .. }
        | TableCopy { .. }
        | TableInit { .. }
        | ElemDrop { .. }
        | DataDrop { .. } = operator?
        {
            return Ok(true);
        }
    }
    Ok(false)
}
