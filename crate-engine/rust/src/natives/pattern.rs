//! Searching a string for a literal pattern: a `char` or another string.

use super::{Native, cost, list, text};
use crate::vm::{Machine, Val, VmResult};

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "match_from" => |machine, _, args| {
            search(machine, args, |needle, (_, rest), at| {
                rest.starts_with(needle).then(|| Val::usize(at + needle.len()))
            })
        },
        "match_until" => |machine, _, args| {
            search(machine, args, |needle, (head, _), at| head.ends_with(needle).then(|| Val::usize(at - needle.len())))
        },
        "first_after" => |machine, _, args| {
            let found = search(machine, args, |needle, (_, rest), at| Some(span(at + find_in(rest, needle)?, needle)))?;
            let end = found.fields().last().map_or(Ok(args[1].as_str()?.len()), Val::as_usize)?;
            machine.charge(cost::SEARCH + cost::of(end - args[2].as_usize()?, cost::TEXT_BYTE)).map(|()| found)
        },
        "last_before" => |machine, _, args| {
            let found = search(machine, args, |needle, (head, _), _| Some(span(head.rfind(needle)?, needle)))?;
            let start = found.fields().first().map_or(Ok(0), Val::as_usize)?;
            machine.charge(cost::SEARCH + cost::of(args[2].as_usize()? - start, cost::TEXT_BYTE)).map(|()| found)
        },
        "around" => |machine, _, args| {
            let (whole, mut pieces, mut from) = (args[0].as_str()?, Vec::new(), 0);
            for found in args[1].as_slice()? {
                let found = list::range(found.fields())?;
                pieces.push(text::part(machine, &args[0], text::slice(whole, from..found.start)?)?);
                from = found.end;
            }
            pieces.push(text::part(machine, &args[0], text::slice(whole, from..whole.len())?)?);
            Ok(Val::list(pieces))
        },
        _ => return None,
    })
}

/// Is given the needle, the text on each side of an offset, and that offset.
type Search = fn(&str, (&str, &str), usize) -> Option<Val>;

fn search(machine: &mut Machine, args: &[Val], search: Search) -> VmResult<Val> {
    let (pattern, whole, at) = (machine.load(&args[0])?, args[1].as_str()?, args[2].as_usize()?);
    let mut buffer = [0; 4];
    let needle =
        if let Val::Str(needle) = &pattern { needle.as_str() } else { pattern.as_char()?.encode_utf8(&mut buffer) };
    machine.charge(cost::of(needle.len(), cost::TEXT_BYTE))?;
    Ok(Val::option(whole.split_at_checked(at).and_then(|sides| search(needle, sides, at))))
}

/// Preparing to search for a string costs more than finding a nearby char.
fn find_in(text: &str, needle: &str) -> Option<usize> {
    if let [byte] = needle.as_bytes() { text.find(char::from(*byte)) } else { text.find(needle) }
}

fn span(start: usize, needle: &str) -> Val {
    Val::record([Val::usize(start), Val::usize(start + needle.len())])
}
