//! QuickJS's own functions. A value is a pointer, which its owner frees.

use crate::bridge::{BRIDGE, Bridge, CODE, GIVEN};
use crate::graph::{ENTRY, Graph, quoted};
use rehearsal_wasm::embedding::{Arg, Cause, Guest};
use std::collections::BTreeSet;

/// Those of the language, without what a browser adds.
const INTRINSICS: u32 = !(0b111 << 10);
/// QuickJS is allowed twice this, so that a call which passes it is seen to have, whatever it catches.
const MEMORY_BYTES: u32 = 256 << 20;
const STACK_BYTES: u32 = 256 << 10;
/// Where this build's stack starts. It grows down.
const STACK_TOP: u32 = 1 << 20;
/// The last of the stack's bytes, which stay zero unless a call has come to its limit.
const BRINK_BYTES: usize = 4 << 10;
const TOO_DEEP: &str = "it recurses more than about 1,000 calls deep, and the server's limit is about 10,000";
const TOO_LARGE: &str = "it takes more than 256 MiB of memory, and the server stops a call at 1 GiB";
const AS_MODULE: u32 = 1;
const FULFILLED: u32 = 1;
const REJECTED: u32 = 2;
const SCRIPT: &str = "<start>";

pub(crate) enum Halt {
    /// The bridge has its text and its stack.
    Threw,
    Trapped(Cause),
}

impl Halt {
    fn lack(reason: &str) -> Self {
        Self::Trapped(Cause::Unsupported(reason.into()))
    }
}

type Result<T = u32> = std::result::Result<T, Halt>;

/// What the host keeps of a started engine.
#[derive(Clone, Copy, Default)]
pub(crate) struct Doors {
    /// The exports of runtime/entry.ts.
    entry: u32,
    arena: Option<(usize, usize)>,
}

pub(crate) struct Machine<'a> {
    guest: &'a mut Guest,
    pub doors: Doors,
    /// In instructions of wasm.
    pub fuel_left: u64,
}

impl<'a> Machine<'a> {
    pub fn new(guest: &'a mut Guest, doors: Doors, fuel: u64, now: i64) -> Self {
        BRIDGE.set(Bridge { arena: doors.arena, now, ..Bridge::default() });
        Self { guest, doors, fuel_left: fuel }
    }

    fn call(&mut self, export: &str, args: &[u32]) -> Result {
        let ended = self.guest.call(export, &Vec::from_iter(args.iter().map(|arg| Arg::I32(*arg))), self.fuel_left);
        self.fuel_left = ended.fuel_left;
        ended.result.map(|result| result as u32).map_err(|trap| Halt::Trapped(trap.cause))
    }

    /// A copy of the bytes with a zero after them, as C wants it.
    fn place(&mut self, bytes: &[u8]) -> Result {
        let address = self.call("wasm_malloc", &[bytes.len() as u32 + 1])?;
        let placed = self.guest.with_memory(|memory| memory.set(address as usize, &[bytes, &[0]].concat()));
        placed
            .filter(|()| address != 0)
            .map(|()| address)
            .ok_or_else(|| Halt::lack("the JavaScript engine is out of memory"))
    }

    fn word(&mut self, address: usize) -> Result {
        let bytes = self.guest.with_memory(|memory| memory.get(address, 4)?[..].try_into().ok());
        bytes.map(u32::from_le_bytes).ok_or_else(|| Halt::lack("the JavaScript engine has failed"))
    }

    fn property(&mut self, object: u32, name: &str) -> Result {
        let name = self.place(name.as_bytes())?;
        let value = self.call("qjs_get_prop_string", &[object, name])?;
        self.call("wasm_free", &[name]).and(Ok(value))
    }

    /// Starts the engine, and runs the runtime.
    pub fn start(&mut self, graph: &Graph) -> Result<()> {
        self.call("_initialize", &[])?;
        let settings = [
            ("qjs_init2", INTRINSICS),
            ("qjs_set_memory_limit", 2 * MEMORY_BYTES),
            ("qjs_set_max_stack_size", STACK_BYTES),
            ("qjs_set_interrupt_handler", 1),
            ("qjs_set_module_loader", 1),
        ];
        settings.into_iter().try_for_each(|(export, value)| self.call(export, &[value]).map(drop))?;
        self.import(graph, &[ENTRY], &BTreeSet::new(), "globalThis.entry = $0")?;
        let global = self.call("qjs_get_global", &[])?;
        self.doors.entry = self.property(global, "entry")?;
        let (arena, lengths) = (self.property(self.doors.entry, "arena")?, self.place(&[0; 8])?);
        let start = self.call("qjs_get_bytes", &[arena, lengths, lengths + 4])?;
        self.doors.arena = Some((start as usize, self.word(lengths as usize)? as usize));
        BRIDGE.with_borrow_mut(|bridge| bridge.arena = self.doors.arena);
        self.import(graph, &[], &BTreeSet::new(), "delete globalThis.entry")
    }

    /// Runs these units, and then `script`, which has them as `$0`, `$1` and so on. Those that are `loaded` have run before.
    pub fn import(&mut self, graph: &Graph, units: &[&str], loaded: &BTreeSet<&str>, script: &str) -> Result<()> {
        let mut links = Vec::from_iter(units.iter().map(|name| (SCRIPT, *name, *name)));
        for name in graph.closure(units.iter().copied()).difference(loaded) {
            let unit = &graph.units[*name];
            let code = (self.place(unit.code().as_bytes())?, unit.code().len() as u32);
            BRIDGE.with_borrow_mut(|bridge| bridge.codes.insert(name.to_string(), code));
            links.extend(unit.links.iter().map(|(specifier, target)| (*name, &**specifier, &**target)));
        }
        for (from, specifier, target) in links {
            let name = self.place(target.as_bytes())?;
            BRIDGE
                .with_borrow_mut(|bridge| bridge.names.entry((from.into(), specifier.into())).or_default().push(name));
        }
        let imports =
            units.iter().enumerate().map(|(number, name)| format!("import * as ${number} from {};", quoted(name)));
        let script = imports.collect::<String>() + script;
        let args = [self.place(script.as_bytes())?, script.len() as u32, self.place(SCRIPT.as_bytes())?, AS_MODULE];
        let promise = self.call("qjs_eval", &args)?;
        self.settle(promise)?;
        match self.call("qjs_promise_state", &[promise])? {
            FULFILLED => Ok(()),
            REJECTED => self.call("qjs_promise_result", &[promise]).and_then(|thrown| self.report(thrown)),
            _ => Err(Halt::lack("the module waits for a promise as it starts")),
        }
    }

    /// Calls one of the entry points that a compiled module has, and gives its code.
    pub fn enter(&mut self, export: &str, args: &[Arg]) -> Result<i32> {
        let (arena, _) = self.doors.arena.unwrap_or_default();
        let bits = |arg: &Arg| match *arg {
            Arg::I32(number) => u64::from(number).to_le_bytes(),
            Arg::I64(number) => number.to_le_bytes(),
        };
        let given = Vec::from_iter(args.iter().flat_map(bits));
        self.guest.with_memory(|memory| memory.set(arena + GIVEN, &given).and(memory.set(arena + CODE, &[0; 4])));
        let function = self.property(self.doors.entry, export)?;
        let result = self.call("qjs_call", &[function, function, 0, 0])?;
        self.settle(result)?;
        self.call("qjs_free_value", &[result]).and(self.call("qjs_free_value", &[function]))?;
        self.word(arena + CODE).map(|code| code as i32)
    }

    /// Code can catch the error for either limit, and would then go on where V8 had thrown nothing.
    fn check_limits(&mut self) -> Result<()> {
        let passed = self.guest.with_memory(|memory| {
            let brink = memory.get((STACK_TOP - STACK_BYTES) as usize, BRINK_BYTES).unwrap_or_default();
            let is_large = memory.len() > MEMORY_BYTES.into();
            brink.iter().any(|byte| *byte != 0).then_some(TOO_DEEP).or(is_large.then_some(TOO_LARGE))
        });
        passed.map_or(Ok(()), |reason| Err(Halt::lack(reason)))
    }

    /// Fails if the result is an exception. Otherwise runs what promises have queued, as V8 does when a call returns.
    fn settle(&mut self, result: u32) -> Result<()> {
        if self.call("qjs_is_exception", &[result])? != 0 {
            return self.call("qjs_get_exception", &[]).and_then(|thrown| self.report(thrown));
        }
        while self.call("qjs_is_job_pending", &[])? != 0 {
            self.call("qjs_execute_pending_job", &[])?;
        }
        self.check_limits()
    }

    fn report(&mut self, thrown: u32) -> Result<()> {
        if self.doors.arena.is_none() {
            return Err(Halt::lack("the JavaScript engine could not start"));
        }
        BRIDGE.with_borrow_mut(|bridge| bridge.is_overdue = false);
        let (report, args) = (self.property(self.doors.entry, "report")?, self.place(&thrown.to_le_bytes())?);
        self.call("qjs_call", &[report, report, 1, args])?;
        self.call("qjs_free_value", &[thrown])?;
        self.check_limits().and(Err(Halt::Threw))
    }
}
