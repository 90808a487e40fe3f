//! A lifecycle reducer may declare parameters, and the server still calls it with no arguments.

use crate::natives::spacetimedb::cost;
use rehearsal_database::schema::FunctionDeclaration;
use rehearsal_database::value::{Member, Type, Value};
use rehearsal_host::program::{Frame, LogLevel, LogLine, Returned, Run, Stop};

/// Decodes a reducer's arguments from no bytes. It fails with the SDK's panic, unless every type is as empty as `()`.
pub(super) fn arguments_from_nothing(reducer: &FunctionDeclaration) -> Result<Vec<Value>, Box<Run<Returned>>> {
    let Some((number, bytes)) = first_read(&reducer.parameters) else {
        return Ok(reducer.parameters.iter().filter_map(|parameter| parameter.ty.zero()).collect());
    };
    let message =
        format!("unable to decode args: BufferLength {{ for_type: {number:?}, expected: {bytes}, given: 0 }}");
    let logs = vec![LogLine { level: LogLevel::Panic, message: message.clone(), at: reducer.at.clone() }];
    let stack = vec![Frame { function: reducer.accessor.to_string(), at: reducer.at.clone() }];
    let (result, fuel) = (Err(Stop::Panic { message, stack }), cost::REDUCER_CALL);
    Err(Run { result, fuel, work: fuel, logs, fuel_by_line: Vec::new() }.into())
}

/// The first number that decoding these reads, and its bytes. For a string that is its length, and for an enum its tag.
fn first_read(members: &[Member]) -> Option<(String, u32)> {
    members.iter().find_map(|member| match &*member.ty.structure() {
        Type::Product(product) => first_read(&product.members),
        Type::Int(int) => Some((Type::Int(*int).rust(), int.bits() / 8)),
        Type::F64 => Some(("u64".into(), 8)),
        Type::F32 | Type::String | Type::Array(_) => Some(("u32".into(), 4)),
        _ => Some(("u8".into(), 1)),
    })
}
