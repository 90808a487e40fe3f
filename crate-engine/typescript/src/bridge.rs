//! What QuickJS imports, and so the way from JavaScript to the host.
//!
//! A host function cannot call back into the instance, and so cannot read a JavaScript value. So runtime/bridge.ts
//! writes a function's number and its arguments into an arena, whose address is known, and then asks for the time. The
//! clock's import finds them there, and answers in the arena. Every pointer that JavaScript gives counts from its start.

use rehearsal_wasm::embedding::{Cause, FUNCTIONS, HostFunction, MOST_PARAMETERS, Memory};
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Places in the arena.
const RESULT: usize = 40;
pub(crate) const CODE: usize = 48;
pub(crate) const GIVEN: usize = 128;

const NUMBER_OF: u32 = 1;
const LACK: u32 = 2;
const THREW: u32 = 3;
const FIRST_OF_THE_HOST: u32 = 4;
/// WASI's code for a file that is not open.
const BAD_FILE: i64 = 8;

thread_local!(pub(crate) static BRIDGE: RefCell<Bridge> = RefCell::default());

/// What the imports know of the running call.
#[derive(Default)]
pub(crate) struct Bridge {
    /// Its address and its length.
    pub arena: Option<(usize, usize)>,
    /// In microseconds since 1970.
    pub now: i64,
    /// Whether the call has spent its limit.
    pub is_overdue: bool,
    /// For a module and a specifier, copies of the name that it leads to. QuickJS frees each that it is given.
    pub names: BTreeMap<(String, String), Vec<u32>>,
    /// The address and the length of each module's code.
    pub codes: BTreeMap<String, (u32, u32)>,
    /// The text of an exception that nothing caught.
    pub thrown: Option<String>,
    /// The stack of that exception, or of what could not be run.
    pub stack: String,
}

type Args = [u64; MOST_PARAMETERS];
type Answer = Result<i64, Cause>;

const WASI: &str = "wasi_snapshot_preview1";

pub(crate) static IMPORTS: [HostFunction; 12] = [
    HostFunction::foreign(WASI, "clock_time_get", "i32 i64 i32", "i32", clock),
    HostFunction::foreign(WASI, "fd_close", "i32", "i32", |_, _| Ok(BAD_FILE)),
    HostFunction::foreign(WASI, "fd_fdstat_get", "i32 i32", "i32", |_, _| Ok(BAD_FILE)),
    HostFunction::foreign(WASI, "fd_seek", "i32 i64 i32 i32", "i32", |_, _| Ok(BAD_FILE)),
    HostFunction::foreign(WASI, "fd_write", "i32 i32 i32 i32", "i32", |_, _| Ok(BAD_FILE)),
    HostFunction::foreign(WASI, "random_get", "i32 i32", "i32", |_, _| Ok(0)),
    HostFunction::foreign("env", "host_get_timezone_offset", "i32 i32", "i32", |_, _| Ok(0)),
    HostFunction::foreign("env", "host_interrupt", "", "i32", |_, _| Ok(BRIDGE.with_borrow(|it| it.is_overdue).into())),
    HostFunction::foreign("env", "host_promise_rejection", "i32 i32 i32", "", |_, _| Ok(0)),
    HostFunction::foreign("env", "host_call", "i32 i32 i32 i32 i32", "i32", |_, _| Err(broken())),
    HostFunction::foreign("env", "host_module_normalize", "i32 i32", "i32", name_of_module),
    HostFunction::foreign("env", "host_module_load", "i32 i32", "i32", code_of_module),
];

fn broken() -> Cause {
    Cause::Unsupported("the JavaScript engine has failed".into())
}

fn clock(memory: &mut dyn Memory, [_, _, out, ..]: Args) -> Answer {
    let (arena, now) = BRIDGE.with_borrow(|bridge| (bridge.arena, bridge.now));
    memory.set(out as usize, &now.saturating_mul(1_000).to_le_bytes()).ok_or_else(broken)?;
    let Some((start, length)) = arena else { return Ok(0) };
    let arena = &mut Arena { memory, start, length };
    let mut words = [0; 1 + MOST_PARAMETERS];
    let bytes = arena.get(0, RESULT).ok_or_else(broken)?;
    words.iter_mut().zip(bytes.as_chunks().0).for_each(|(word, bytes)| *word = u32::from_le_bytes(*bytes).into());
    let [number, args @ ..] = words;
    if number != 0 {
        let result = answer(arena, number as u32, args)?;
        arena.set(0, &[0; 4]).and(arena.set(RESULT, &result.to_le_bytes())).ok_or_else(broken)?;
    }
    Ok(0)
}

fn answer(arena: &mut Arena, number: u32, args: Args) -> Answer {
    if let Some(position) = number.checked_sub(FIRST_OF_THE_HOST) {
        return FUNCTIONS.get(position as usize).ok_or_else(broken)?.call(arena, args);
    }
    let bytes = arena.get(args[0] as usize, args[1] as usize).ok_or_else(broken)?;
    let text = String::from_utf8_lossy(&bytes);
    if number == NUMBER_OF {
        return Ok(
            i64::from(FIRST_OF_THE_HOST) + FUNCTIONS.iter().position(|it| it.name == text).ok_or_else(broken)? as i64
        );
    }
    let (words, stack) = text.rsplit_once('\0').ok_or_else(broken)?;
    BRIDGE.with_borrow_mut(|bridge| {
        (bridge.thrown, bridge.stack) = ((number == THREW).then(|| words.into()), stack.into())
    });
    if number == LACK { Err(Cause::Unsupported(words.into())) } else { Ok(0) }
}

fn name_of_module(memory: &mut dyn Memory, [from, specifier, ..]: Args) -> Answer {
    let link = (text_at(memory, from)?, text_at(memory, specifier)?);
    let name = BRIDGE.with_borrow_mut(|bridge| bridge.names.get_mut(&link)?.pop());
    name.map(i64::from).ok_or_else(|| Cause::Unsupported(format!("`import('{}')` cannot be run here", link.1)))
}

fn code_of_module(memory: &mut dyn Memory, [name, length_at, ..]: Args) -> Answer {
    let name = text_at(memory, name)?;
    let (code, length) = BRIDGE.with_borrow_mut(|bridge| bridge.codes.remove(&name)).ok_or_else(broken)?;
    memory.set(length_at as usize, &length.to_le_bytes()).map(|()| code.into()).ok_or_else(broken)
}

/// A string of C.
fn text_at(memory: &dyn Memory, address: u64) -> Result<String, Cause> {
    const LONGEST: u64 = 4096;
    let bytes =
        memory.get(address as usize, LONGEST.min(memory.len().saturating_sub(address)) as usize).ok_or_else(broken)?;
    Ok(String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into())
}

struct Arena<'a> {
    memory: &'a mut dyn Memory,
    start: usize,
    length: usize,
}

impl Arena<'_> {
    fn address(&self, start: usize, length: usize) -> Option<usize> {
        (start.checked_add(length)? <= self.length).then(|| self.start + start)
    }
}

impl Memory for Arena<'_> {
    fn len(&self) -> u64 {
        self.length as u64
    }

    fn get(&self, start: usize, length: usize) -> Option<Cow<'_, [u8]>> {
        self.memory.get(self.address(start, length)?, length)
    }

    fn set(&mut self, start: usize, bytes: &[u8]) -> Option<()> {
        self.memory.set(self.address(start, bytes.len())?, bytes)
    }
}
