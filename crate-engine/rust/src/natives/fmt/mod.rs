//! Formatting, and the log.

mod number;
mod output;

use super::{Instantiation, Native, cost};
use crate::expand::format_spec::Spec;
use crate::vm::{Halt, Machine, Val, VmResult};
use number::{Digits, FloatStyle, Radix};
use output::Output;
use rehearsal_host::program::LogLevel;
use std::cell::RefCell;
use std::rc::Rc;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "new" => |machine, _, _| {
            machine.charge(cost::ALLOCATION)?;
            Ok(Val::Opaque(Rc::new(RefCell::new(Output::default()))))
        },
        "finish" => |_, _, args| Ok(Val::str(args[0].as_opaque::<RefCell<Output>>()?.take().text)),
        "begin" => |machine, _, args| {
            let (before, spec) = (args[1].as_str()?, Spec::from_bits(args[2].as_i64()? as u64));
            write(machine, &args[0], before.len(), |output| {
                output.write(before);
                output.spec = spec;
            })?;
            Ok(Val::Unit)
        },
        "indent" => |machine, _, args| {
            let levels = args[1].as_i64()? as isize;
            write(machine, &args[0], 0, |output| output.indent = output.indent.saturating_add_signed(levels))?;
            Ok(Val::Unit)
        },
        "write_str" => |machine, _, args| {
            let text = args[1].as_str()?;
            write(machine, &args[0], text.len(), |output| output.write(text))
        },
        "pad" => |machine, _, args| pad(machine, &args[0], args[1].as_str()?),
        "pad_integral" => |machine, _, args| {
            let (is_negative, prefix, text) = (!args[1].as_bool()?, args[2].as_str()?, args[3].as_str()?);
            let digits = Digits { is_negative, prefix, text: text.to_owned(), has_sign: true };
            write(machine, &args[0], prefix.len() + text.len(), |output| output.pad_number(&digits))
        },

        "spec" => |_, _, args| Ok(Val::U64(spec(args)?.to_bits())),
        "fill" => |_, _, args| Ok(Val::char(spec(args)?.fill)),
        "align" => |_, _, args| Ok(Val::option(spec(args)?.align.map(|align| Val::Int(align as i64)))),
        "width" => |_, _, args| Ok(Val::option(spec(args)?.width.map(|width| Val::Int(width.into())))),
        "precision" => |_, _, args| Ok(Val::option(spec(args)?.precision.map(|digits| Val::Int(digits.into())))),
        "sign_plus" => |_, _, args| Ok(Val::bool(spec(args)?.plus)),
        "sign_minus" => |_, _, args| Ok(Val::bool(spec(args)?.minus)),
        "alternate" => |_, _, args| Ok(Val::bool(spec(args)?.alternate)),
        "sign_aware_zero_pad" => |_, _, args| Ok(Val::bool(spec(args)?.zero)),
        "with_width" => |_, _, args| with_count(args, |spec| &mut spec.width),
        "with_precision" => |_, _, args| with_count(args, |spec| &mut spec.precision),

        "str_display" => |machine, _, args| pad(machine, &args[1], args[0].as_str()?),
        "char_display" => |machine, _, args| pad(machine, &args[1], args[0].as_char()?.encode_utf8(&mut [0; 4])),
        "str_debug" => |machine, _, args| {
            let text = args[0].as_str()?;
            machine.charge(text.chars().map(cost::of_escaping).sum())?;
            write(machine, &args[1], text.len(), |output| output.write(&format!("{text:?}")))
        },
        "char_debug" => |machine, _, args| {
            let text = format!("{:?}", args[0].as_char()?);
            write(machine, &args[1], text.len(), |output| output.write(&text))
        },

        "integer_display" => |machine, types, args| integer(machine, types, args, |_| Radix::Decimal),
        "integer_debug" => |machine, types, args| integer(machine, types, args, Radix::for_debug),
        "integer_lower_hex" => |machine, types, args| integer(machine, types, args, |_| Radix::LowerHex),
        "integer_upper_hex" => |machine, types, args| integer(machine, types, args, |_| Radix::UpperHex),
        "integer_octal" => |machine, types, args| integer(machine, types, args, |_| Radix::Octal),
        "integer_binary" => |machine, types, args| integer(machine, types, args, |_| Radix::Binary),
        "integer_lower_exp" => |machine, types, args| integer(machine, types, args, |_| Radix::LowerExp),
        "integer_upper_exp" => |machine, types, args| integer(machine, types, args, |_| Radix::UpperExp),
        "float_display" => |machine, _, args| float(machine, args, FloatStyle::Display),
        "float_debug" => |machine, _, args| float(machine, args, FloatStyle::Debug),
        "float_lower_exp" => |machine, _, args| float(machine, args, FloatStyle::LowerExp),
        "float_upper_exp" => |machine, _, args| float(machine, args, FloatStyle::UpperExp),

        "plain" => plain,
        "log" => log,
        _ => return None,
    })
}

/// The options of the `&Formatter` that is the first argument.
fn spec(args: &[Val]) -> VmResult<Spec> {
    Ok(args[0].as_opaque::<RefCell<Output>>()?.borrow().spec)
}

fn with_count(args: &[Val], count: fn(&mut Spec) -> &mut Option<u16>) -> VmResult<Val> {
    let mut spec = Spec::from_bits(args[0].as_i64()? as u64);
    *count(&mut spec) =
        Some(u16::try_from(args[1].as_i64()?).map_err(|_| Halt::panic("Formatting argument out of range"))?);
    Ok(Val::U64(spec.to_bits()))
}

/// Adds about `length` bytes and any padding to a `&mut Formatter`, and returns `Ok(())`.
fn write(machine: &mut Machine<'_>, formatter: &Val, length: usize, add: impl FnOnce(&mut Output)) -> VmResult<Val> {
    let formatter = machine.load(formatter)?;
    let mut output = formatter.as_opaque::<RefCell<Output>>()?.borrow_mut();
    let before = output.text.len();
    machine.reserve((before + length) as u64)?;
    add(&mut output);
    let padding = cost::of(std::mem::take(&mut output.unpaid_padding), cost::PADDING);
    machine.charge(cost::WRITE + padding + cost::COPIED_BYTE * (output.text.len() - before) as u64)?;
    Ok(Val::result(Ok(Val::Unit)))
}

fn pad(machine: &mut Machine<'_>, formatter: &Val, text: &str) -> VmResult<Val> {
    write(machine, formatter, text.len(), |output| output.pad(text))
}

fn integer(machine: &mut Machine<'_>, types: &Instantiation, args: &[Val], radix: fn(&Spec) -> Radix) -> VmResult<Val> {
    let ty = *types.ints.first().ok_or_else(|| Halt::mismatch("an integer type"))?;
    let bits = args[0].as_bits()?;
    machine.charge(cost::INTEGER_DIGITS)?;
    write(machine, &args[1], 0, |output| {
        output.pad_number(&number::integer(bits, ty, radix(&output.spec), &output.spec))
    })
}

fn float(machine: &mut Machine<'_>, args: &[Val], style: FloatStyle) -> VmResult<Val> {
    machine.charge(cost::FLOAT_DIGITS)?;
    let precision = spec(&[machine.load(&args[1])?])?.precision;
    machine.exert(precision.map_or(0, |digits| u64::from(digits) * cost::effort::EXACT_DIGIT))?;
    match args[0] {
        Val::F32(value) => write(machine, &args[1], 0, |out| out.pad_number(&number::float(value, style, &out.spec))),
        Val::F64(value) => write(machine, &args[1], 0, |out| out.pad_number(&number::float(value, style, &out.spec))),
        _ => Err(Halt::mismatch("a float")),
    }
}

/// A whole `format!`: the text before, the options and the value of each placeholder, and then the text after.
fn plain(machine: &mut Machine<'_>, types: &Instantiation, args: &mut [Val]) -> VmResult<Val> {
    /// Most results fit, and so are allocated once.
    const FIRST_BYTES: usize = 24;
    let (mut ints, mut fuel) = (types.ints.iter(), cost::FORMAT);
    let mut output = Output { text: String::with_capacity(FIRST_BYTES), ..Output::default() };
    for part in args.chunks(3) {
        output.write(part[0].as_str()?);
        let [_, spec, value] = part else { break };
        output.spec = Spec::from_bits(spec.as_i64()? as u64);
        fuel += 2 * cost::WRITE;
        if let Val::Str(text) = value {
            machine.reserve((output.text.len() + text.len()) as u64)?;
            output.pad(text);
        } else {
            let ty = *ints.next().ok_or_else(|| Halt::mismatch("an integer type"))?;
            output.decimal(value.as_bits()?, ty);
            fuel += cost::INTEGER_DIGITS;
        }
    }
    fuel += cost::of(output.unpaid_padding, cost::PADDING);
    machine.charge(fuel + cost::of(output.text.len(), cost::COPIED_BYTE))?;
    Ok(Val::str(output.text))
}

fn log(machine: &mut Machine<'_>, _: &Instantiation, args: &mut [Val]) -> VmResult<Val> {
    const LEVELS: [LogLevel; 5] = [LogLevel::Error, LogLevel::Warn, LogLevel::Info, LogLevel::Debug, LogLevel::Trace];
    let level = *LEVELS.get(args[0].as_usize()?).ok_or_else(|| Halt::mismatch("a log level"))?;
    machine.charge(cost::LOG_LINE)?;
    machine.log(level, std::mem::take(args[1].as_string_mut()?))?;
    Ok(Val::Unit)
}
