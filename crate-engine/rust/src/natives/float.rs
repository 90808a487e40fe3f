//! Float functions. A compiled module gets them from `libm` too, so the last bits agree on every platform.

use super::{Native, cmp, cost};
use crate::vm::{Halt, Machine, Val, VmResult};
use libm::*;

pub(super) fn find(name: &str) -> Option<Native> {
    macro_rules! instruction {
        ($narrow:expr, $wide:expr) => {
            |_, _, args| unary(&args[0], $narrow, $wide)
        };
    }
    macro_rules! routine {
        ($narrow:expr, $wide:expr) => {
            |machine, _, args| unary_routine(machine, &args[0], $narrow, $wide)
        };
    }
    Some(match name {
        "floor" => instruction!(f32::floor, f64::floor),
        "ceil" => instruction!(f32::ceil, f64::ceil),
        "round" => instruction!(f32::round, f64::round),
        "round_ties_even" => instruction!(f32::round_ties_even, f64::round_ties_even),
        "trunc" => instruction!(f32::trunc, f64::trunc),
        "abs" => instruction!(f32::abs, f64::abs),
        "sqrt" => instruction!(f32::sqrt, f64::sqrt),
        "next_up" => instruction!(f32::next_up, f64::next_up),
        "next_down" => instruction!(f32::next_down, f64::next_down),
        "cbrt" => routine!(cbrtf, cbrt),
        "exp" => routine!(expf, exp),
        "exp2" => routine!(exp2f, exp2),
        "exp_m1" => routine!(expm1f, expm1),
        "ln" => routine!(logf, log),
        "ln_1p" => routine!(log1pf, log1p),
        "log2" => routine!(log2f, log2),
        "log10" => routine!(log10f, log10),
        "sin" => routine!(sinf, sin),
        "cos" => routine!(cosf, cos),
        "tan" => routine!(tanf, tan),
        "asin" => routine!(asinf, asin),
        "acos" => routine!(acosf, acos),
        "atan" => routine!(atanf, atan),
        "sinh" => routine!(sinhf, sinh),
        "cosh" => routine!(coshf, cosh),
        "tanh" => routine!(tanhf, tanh),
        "powf" => |machine, _, args| binary_routine(machine, args, powf, pow),
        "atan2" => |machine, _, args| binary_routine(machine, args, atan2f, atan2),
        "hypot" => |machine, _, args| binary_routine(machine, args, hypotf, hypot),
        "copysign" => |_, _, args| binary(args, f32::copysign, f64::copysign),
        "mul_add" => |machine, _, args| {
            machine.charge(cost::TRANSCENDENTAL_OF_TWO).and_then(|()| match *args {
                [Val::F32(a), Val::F32(b), Val::F32(c)] => Ok(Val::F32(fmaf(a, b, c))),
                [Val::F64(a), Val::F64(b), Val::F64(c)] => Ok(Val::F64(fma(a, b, c))),
                _ => Err(not_a_float()),
            })
        },
        "total_cmp" => |_, _, args| match args {
            [Val::F32(a), Val::F32(b)] => Ok(cmp::ordering(a.total_cmp(b))),
            [Val::F64(a), Val::F64(b)] => Ok(cmp::ordering(a.total_cmp(b))),
            _ => Err(not_a_float()),
        },
        "to_bits" => |_, _, args| match args[0] {
            Val::F32(value) => Ok(Val::Int(value.to_bits().into())),
            Val::F64(value) => Ok(Val::U64(value.to_bits())),
            _ => Err(not_a_float()),
        },
        "f32_from_bits" => |_, _, args| Ok(Val::F32(f32::from_bits(args[0].as_i64()? as u32))),
        "f64_from_bits" => |_, _, args| Ok(Val::F64(f64::from_bits(args[0].as_i64()? as u64))),
        "parse_f32" => |machine, _, args| parse(machine, &args[0], |text| text.parse().ok().map(Val::F32)),
        "parse_f64" => |machine, _, args| parse(machine, &args[0], |text| text.parse().ok().map(Val::F64)),
        _ => return None,
    })
}

fn not_a_float() -> Box<Halt> {
    Halt::mismatch("a float")
}

fn unary(value: &Val, narrow: fn(f32) -> f32, wide: fn(f64) -> f64) -> VmResult<Val> {
    match *value {
        Val::F32(value) => Ok(Val::F32(narrow(value))),
        Val::F64(value) => Ok(Val::F64(wide(value))),
        _ => Err(not_a_float()),
    }
}

fn binary(args: &[Val], narrow: fn(f32, f32) -> f32, wide: fn(f64, f64) -> f64) -> VmResult<Val> {
    match *args {
        [Val::F32(a), Val::F32(b)] => Ok(Val::F32(narrow(a, b))),
        [Val::F64(a), Val::F64(b)] => Ok(Val::F64(wide(a, b))),
        _ => Err(not_a_float()),
    }
}

fn unary_routine(machine: &mut Machine, value: &Val, narrow: fn(f32) -> f32, wide: fn(f64) -> f64) -> VmResult<Val> {
    machine.charge(cost::TRANSCENDENTAL)?;
    unary(value, narrow, wide)
}

fn binary_routine(
    machine: &mut Machine,
    args: &[Val],
    narrow: fn(f32, f32) -> f32,
    wide: fn(f64, f64) -> f64,
) -> VmResult<Val> {
    machine.charge(cost::TRANSCENDENTAL_OF_TWO)?;
    binary(args, narrow, wide)
}

fn parse(machine: &mut Machine, text: &Val, read: fn(&str) -> Option<Val>) -> VmResult<Val> {
    let text = text.as_str()?;
    machine.charge(cost::TRANSCENDENTAL + cost::of(text.len(), cost::TEXT_BYTE))?;
    Ok(Val::option(read(text)))
}
