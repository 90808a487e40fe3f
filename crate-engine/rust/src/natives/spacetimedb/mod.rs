//! The natives of the `spacetimedb` and `rand` crates.

mod call;
mod codec;
pub(crate) mod cost;
mod key;
mod procedure;
mod random;
mod tables;
mod wide;

pub(crate) use call::{Call, IndexLayout, Layout, TableLayout};
pub(crate) use codec::{Codec, Shape, ShapeId};
pub(crate) use procedure::{request_to_machine, response_to_host};

use super::{Native, bytes};
use crate::vm::{Halt, Machine, Val, VmResult};
use chrono::DateTime;
use rehearsal_database::value::U256;
use rehearsal_database::value::identity_from_claims;
use rehearsal_host::program::EnvError;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "environment_value" => |machine, _, args| environment_value(machine, args[0].as_str()?),
        "database_identity" => |machine, _, _| Ok(identity(Call::of(machine)?.context.caller.database_identity)),
        "token" => |machine, _, _| Ok(Val::option(Call::of(machine)?.context.caller.token.as_deref().map(Val::str))),
        "claim" => |machine, _, args| {
            machine.charge(cost::TOKEN_CLAIM)?;
            claim(args[0].as_str()?, args[1].as_str()?)
        },
        "identity_from_claims" => |machine, _, args| {
            machine.charge(cost::IDENTITY_FROM_CLAIMS)?;
            Ok(identity(identity_from_claims(args[0].as_str()?, args[1].as_str()?)))
        },
        "columns" => |_, _, args| Ok(query_columns(args[0].as_str()?, args[1].as_str()?)),
        "pay_for_comparison" => |machine, _, _| machine.charge(cost::QUERY_COMPARISON).map(|()| Val::Unit),
        "format_timestamp" => |machine, _, args| {
            machine.charge(cost::TIMESTAMP_TEXT)?;
            let time = DateTime::from_timestamp_micros(args[0].as_i64()?);
            Ok(Val::option(time.map(|time| Val::str(time.to_rfc3339()))))
        },
        "parse_timestamp" => |machine, _, args| {
            machine.charge(cost::TIMESTAMP_TEXT)?;
            let time = DateTime::parse_from_rfc3339(args[0].as_str()?).ok();
            Ok(Val::option(time.map(|time| Val::Int(time.timestamp_micros()))))
        },
        "count_uuid" => |machine, _, _| Ok(Val::Int(Call::of(machine)?.count_uuid().into())),
        "random_word" => |machine, _, _| {
            machine.charge(cost::RANDOM_WORD)?;
            Ok(Val::Int(Call::of(machine)?.random_word().into()))
        },
        "stream_word" => |machine, _, args| {
            machine.charge(cost::RANDOM_WORD)?;
            Ok(Val::Int(random::stream_word(&byte_array(&args[0])?, args[1].as_i64()? as u64).into()))
        },
        "stretch_seed" => |_, _, args| Ok(bytes::list(&random::stretch_seed(args[0].as_i64()? as u64))),
        "wide_operator" => |machine, _, args| {
            machine.charge(cost::WIDE_OPERATOR)?;
            wide::operate(&args[0], args[1].as_char()?, &args[2])
        },
        "wide_digits" => |machine, _, args| {
            machine.charge(cost::WIDE_DIGITS)?;
            wide::digits(&args[0], args[1].as_i64()?)
        },
        "wide_to_be_bytes" => |_, _, args| Ok(bytes::list(&wide::bits_of(&args[0])?.to_be_bytes())),
        "wide_from_be_bytes" => |_, _, args| Ok(wide::from_bits(U256::from_be_bytes(byte_array(&args[0])?), false)),
        _ => return tables::find(name).or_else(|| procedure::find(name)),
    })
}

pub(crate) fn identity(bits: U256) -> Val {
    wide::from_bits(bits, false)
}

fn environment_value(machine: &mut Machine, key: &str) -> VmResult<Val> {
    machine.charge(cost::ENVIRONMENT_VALUE)?;
    let at = machine.user_location();
    match Call::of(machine)?.context.env(key, at) {
        Ok(value) => Ok(Val::option(value.map(Val::str))),
        Err(EnvError::InvalidKey) => {
            Err(Halt::panic("Error reading environment: ABI called by host returned an error (error 1)"))
        }
        Err(EnvError::Undeclared) => Err(Box::new(Halt::Trap(format!("the environment key `{key}` is not declared")))),
    }
}

fn claim(payload: &str, name: &str) -> VmResult<Val> {
    let claims: serde_json::Value = serde_json::from_str(payload)
        .map_err(|error| Halt::panic(format!("Failed to parse JWT payload: {error:?}")))?;
    let claim = &claims[name];
    let entries = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
    Ok(Val::list(entries.iter().filter_map(|entry| entry.as_str()).map(Val::str)))
}

/// A struct whose fields each wrap one column's quoted name.
fn query_columns(table: &str, names: &str) -> Val {
    let column = |name| Val::record([Val::str(format!("\"{table}\".\"{name}\""))]);
    let columns: Vec<Val> = names.split_whitespace().map(column).collect();
    if columns.is_empty() { Val::Unit } else { Val::record(columns) }
}

fn byte_array(list: &Val) -> VmResult<[u8; 32]> {
    bytes::of(list)?.try_into().map_err(|_| Halt::mismatch("32 bytes"))
}
