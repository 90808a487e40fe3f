//! `str`, `String` and `char`. Offsets are in bytes.

use super::{Native, bytes, cost, list};
use crate::vm::{Halt, Machine, Val, VmResult};
use std::ops::Range;

pub(super) fn find_for_char(name: &str) -> Option<Native> {
    macro_rules! class {
        ($test:ident) => {
            |_, _, args| Ok(Val::bool(args[0].as_char()?.$test()))
        };
    }
    Some(match name {
        "is_alphabetic" => class!(is_alphabetic),
        "is_alphanumeric" => class!(is_alphanumeric),
        "is_numeric" => class!(is_numeric),
        "is_lowercase" => class!(is_lowercase),
        "is_uppercase" => class!(is_uppercase),
        "is_whitespace" => class!(is_whitespace),
        "is_control" => class!(is_control),
        "len_utf8" => |_, _, args| Ok(Val::usize(args[0].as_char()?.len_utf8())),
        "to_string" => |_, _, args| Ok(Val::str(args[0].as_char()?)),
        "escape_default" => |_, _, args| Ok(Val::str(args[0].as_char()?.escape_default().to_string())),
        _ => return None,
    })
}

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "len" => |_, _, args| Ok(Val::usize(args[0].as_str()?.len())),
        "is_empty" => |_, _, args| Ok(Val::bool(args[0].as_str()?.is_empty())),
        "check_room" => |machine, _, args| machine.reserve(args[0].as_usize()? as u64).map(|()| Val::Unit),
        "is_char_boundary" => |_, _, args| Ok(Val::bool(args[0].as_str()?.is_char_boundary(args[1].as_usize()?))),
        "slice" => |machine, _, args| part(machine, &args[0], slice(args[0].as_str()?, list::range(&args[1..])?)?),
        "trim" => |machine, _, args| trim(machine, &args[0], str::trim),
        "trim_start" => |machine, _, args| trim(machine, &args[0], str::trim_start),
        "trim_end" => |machine, _, args| trim(machine, &args[0], str::trim_end),
        "char_at" => |_, _, args| {
            let rest = args[0].as_str()?.get(args[1].as_usize()?..);
            rest.and_then(|rest| rest.chars().next()).map(Val::char).ok_or_else(|| Halt::mismatch("a char"))
        },
        "char_before" => |_, _, args| {
            let head = args[0].as_str()?.get(..args[1].as_usize()?);
            head.and_then(|head| head.chars().next_back()).map(Val::char).ok_or_else(|| Halt::mismatch("a char"))
        },
        "char_count" => |machine, _, args| Ok(Val::usize(scan(machine, &args[0])?.chars().count())),
        "is_ascii" => |machine, _, args| Ok(Val::bool(scan(machine, &args[0])?.is_ascii())),
        "eq_ignore_ascii_case" => {
            |machine, _, args| Ok(Val::bool(scan(machine, &args[0])?.eq_ignore_ascii_case(args[1].as_str()?)))
        }
        "bytes" => |machine, _, args| {
            let text = args[0].as_str()?;
            machine.reserve(cost::of(text.len(), size_of::<Val>() as u64))?;
            machine.charge(cost::of(text.len(), cost::COPIED_BYTE))?;
            Ok(bytes::list(text.as_bytes()))
        },
        "chars" => |machine, _, args| Ok(Val::list(itemize(machine, &args[0])?.chars().map(Val::char))),
        "lines" => |machine, _, args| Ok(Val::list(itemize(machine, &args[0])?.lines().map(Val::str))),
        "words" => |machine, _, args| Ok(Val::list(itemize(machine, &args[0])?.split_whitespace().map(Val::str))),
        "utf16" => |machine, _, args| {
            Ok(Val::list(itemize(machine, &args[0])?.encode_utf16().map(|unit| Val::Int(unit.into()))))
        },
        "to_lowercase" => |machine, _, args| recase(machine, &args[0], str::to_lowercase),
        "to_uppercase" => |machine, _, args| recase(machine, &args[0], str::to_uppercase),
        "to_ascii_lowercase" => |machine, _, args| convert(machine, &args[0], str::to_ascii_lowercase),
        "to_ascii_uppercase" => |machine, _, args| convert(machine, &args[0], str::to_ascii_uppercase),
        "escape_debug" => |machine, _, args| convert(machine, &args[0], |text| text.escape_debug().to_string()),
        "repeat" => |machine, _, args| {
            let (text, times) = (args[0].as_str()?, args[1].as_usize()?);
            allocate(machine, text.len().saturating_mul(times))?;
            Ok(Val::str(text.repeat(times)))
        },
        "join" => |machine, _, args| {
            let parts = args[0].as_slice()?.iter().map(Val::as_str).collect::<VmResult<Vec<_>>>()?;
            let separator = args[1].as_str()?;
            machine.charge(cost::of(parts.len(), cost::COMPARISON))?;
            allocate(machine, parts.iter().fold(0, |len, part| len.saturating_add(part.len() + separator.len())))?;
            Ok(Val::str(parts.join(separator)))
        },
        "push" => |machine, _, args| append(machine, &args[0], args[1].as_char()?.encode_utf8(&mut [0; 4])),
        "push_str" => |machine, _, args| append(machine, &args[0], args[1].as_str()?),
        "splice" => |machine, _, args| {
            let (replaced, added) = (list::range(&args[1..])?, args[3].as_str()?);
            let len = machine.with_mut(&args[0], |text| {
                let text = text.as_string_mut()?;
                slice(text, replaced.clone())?;
                text.replace_range(replaced.clone(), added);
                Ok(text.len())
            })?;
            machine.charge(cost::of(len - replaced.start, cost::COPIED_BYTE))?;
            machine.reserve(len as u64).map(|()| Val::Unit)
        },
        "from_utf8" => |machine, _, args| {
            let text = String::from_utf8(decode(machine, &args[0])?).map_err(|error| {
                let error = error.utf8_error();
                Val::record([Val::usize(error.valid_up_to()), Val::option(error.error_len().map(Val::usize))])
            });
            Ok(Val::result(text.map(Val::str)))
        },
        "from_utf8_lossy" => |machine, _, args| Ok(Val::str(String::from_utf8_lossy(&decode(machine, &args[0])?))),
        "from_utf16_lossy" => |machine, _, args| {
            let units =
                args[0].as_slice()?.iter().map(|unit| Ok(unit.as_i64()? as u16)).collect::<VmResult<Vec<_>>>()?;
            machine.charge(cost::of(units.len(), cost::TEXT_BYTE))?;
            Ok(Val::str(String::from_utf16_lossy(&units)))
        },
        _ => return None,
    })
}

/// `&text[range]`, with its panics.
pub(super) fn slice(text: &str, range: Range<usize>) -> VmResult<&str> {
    text.get(range.clone()).ok_or_else(|| Halt::panic(slicing_fault(text, range)))
}

fn slicing_fault(text: &str, Range { start, end }: Range<usize>) -> String {
    let (len, edges) = (text.len(), [("start", start), ("end", end)]);
    if let Some((edge, index)) = edges.into_iter().find(|(_, index)| *index > len) {
        return format!("{edge} byte index {index} is out of bounds for string of length {len}");
    }
    if start > end {
        return format!("byte range starts at {start} but ends at {end}");
    }
    let (edge, index) = edges[usize::from(text.is_char_boundary(start))];
    let (from, c) = text.char_indices().take_while(|(from, _)| *from < index).last().unwrap_or_default();
    let to = from + c.len_utf8();
    format!("{edge} byte index {index} is not a char boundary; it is inside {c:?} (bytes {from}..{to} of string)")
}

fn trim(machine: &mut Machine, whole: &Val, trim: fn(&str) -> &str) -> VmResult<Val> {
    let text = whole.as_str()?;
    let rest = trim(text);
    machine.charge(cost::of(text.len() - rest.len(), cost::TEXT_BYTE))?;
    part(machine, whole, rest)
}

/// A part of `whole` as a value: a copy, unless it is all of it.
pub(super) fn part(machine: &mut Machine, whole: &Val, part: &str) -> VmResult<Val> {
    if part.len() == whole.as_str()?.len() {
        return Ok(whole.clone());
    }
    machine.charge(part.len() as u64 / cost::BORROWED_BYTES_PER_FUEL)?;
    Ok(Val::str(part))
}

/// std has a quick path for ASCII, and looks every other character up in Unicode's tables.
fn recase(machine: &mut Machine, text: &Val, change: fn(&str) -> String) -> VmResult<Val> {
    let all = text.as_str()?;
    if let wide @ 1.. = bytes::beyond_ascii(all) {
        machine.charge(cost::of(all.len(), cost::RECASED_BYTE) + cost::of(wide, cost::RECASED_WIDE_BYTE))?;
    }
    convert(machine, text, change)
}

/// Pays for looking at every byte of a text.
fn scan<'a>(machine: &mut Machine, text: &'a Val) -> VmResult<&'a str> {
    let text = text.as_str()?;
    machine.charge(cost::of(text.len(), cost::TEXT_BYTE))?;
    Ok(text)
}

/// As [`scan`], for making a list with up to one item for each byte.
fn itemize<'a>(machine: &mut Machine, text: &'a Val) -> VmResult<&'a str> {
    machine.reserve(cost::of(text.as_str()?.len(), size_of::<Val>() as u64))?;
    scan(machine, text)
}

fn decode(machine: &mut Machine, list: &Val) -> VmResult<Vec<u8>> {
    machine.charge(cost::of(list.as_slice()?.len(), cost::TEXT_BYTE))?;
    bytes::of(list)
}

fn convert(machine: &mut Machine, text: &Val, convert: fn(&str) -> String) -> VmResult<Val> {
    let converted = convert(scan(machine, text)?);
    allocate(machine, converted.len())?;
    Ok(Val::str(converted))
}

fn allocate(machine: &mut Machine, len: usize) -> VmResult<()> {
    machine.reserve(len as u64)?;
    machine.charge(cost::ALLOCATION + cost::of(len, cost::COPIED_BYTE))
}

fn append(machine: &mut Machine, place: &Val, added: &str) -> VmResult<Val> {
    let len = machine.with_mut(place, |text| {
        let text = text.as_string_mut()?;
        text.push_str(added);
        Ok(text.len())
    })?;
    let has_doubled = (len - added.len()).div_ceil(8).checked_ilog2() != len.div_ceil(8).checked_ilog2();
    machine.charge(cost::of(added.len(), cost::COPIED_BYTE) + if has_doubled { cost::ALLOCATION } else { 0 })?;
    machine.reserve(len as u64).map(|()| Val::Unit)
}
