//! The parts of `Duration` that round.

use super::Native;
use crate::vm::{Halt, Val};
use std::time::Duration;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "from_secs" => |_, _, args| {
            let Val::F64(secs) = args[0] else { return Err(Halt::mismatch("a float")) };
            let duration = Duration::try_from_secs_f64(secs).ok();
            Ok(Val::option(
                duration.map(|it| Val::record([Val::U64(it.as_secs()), Val::Int(it.subsec_nanos().into())])),
            ))
        },
        "describe" => |_, _, args| {
            let [Val::U64(secs), Val::Int(nanos)] = *args[0].fields() else { return Err(Halt::mismatch("a duration")) };
            let duration = Duration::from_secs(secs).saturating_add(Duration::from_nanos(nanos as u64));
            Ok(Val::str(match args[1] {
                Val::Int(precision) => format!("{duration:.*?}", precision.min(u16::MAX.into()) as usize),
                _ => format!("{duration:?}"),
            }))
        },
        _ => return None,
    })
}
