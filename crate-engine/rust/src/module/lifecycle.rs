//! `init` may declare parameters, and the server still calls it with no arguments.

use crate::natives::spacetimedb::cost;
use rehearsal_database::schema::FunctionDeclaration;
use rehearsal_database::value::Value;
use rehearsal_host::program::{Frame, LogLevel, LogLine, Returned, Run, Stop};

/// Decodes a reducer's arguments from no bytes. It fails with the SDK's panic, unless every type is as empty as `()`.
pub(super) fn arguments_from_nothing(reducer: &FunctionDeclaration) -> Result<Vec<Value>, Box<Run<Returned>>> {
    if reducer.parameters.iter().all(|parameter| parameter.ty.is_empty()) {
        return Ok(reducer.parameters.iter().filter_map(|parameter| parameter.ty.zero()).collect());
    }
    let message = String::from("unable to decode args");
    let logs = vec![LogLine { level: LogLevel::Panic, message: message.clone(), at: reducer.at.clone() }];
    let stack = vec![Frame { function: reducer.accessor.to_string(), at: reducer.at.clone() }];
    let (result, fuel) = (Err(Stop::Panic { message, stack }), cost::REDUCER_CALL);
    Err(Run { fuel, work: fuel, logs, ..Run::of(result) }.into())
}
