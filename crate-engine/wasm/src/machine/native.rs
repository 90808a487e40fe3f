//! Wasmtime, set up as the server has it, so that code is compiled alike and overflows its stack at the same depth.
//!
//! A call is polled as a future only to take samples. It yields each time that it has spent some fuel, the poller then
//! advances the epoch, and the epoch's check, which follows the fuel's, calls back with the stack still in place.

use super::{Arg, Cause, Ended, Stack, StackFrame, Trap, fuel_between_samples};
use crate::abi::{self, HostFunction, Memory};
use crate::link::MEMORY;
use rehearsal_meter::{Counting, Outline};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};
use wasmtime::{
    Caller, Config, Engine, FuncType, Global, Instance, InstancePre, Linker, Module, OptLevel, Store, UpdateDeadline,
    Val, ValType, WasmBacktrace,
};

pub(crate) const COUNTING: Counting = Counting::Runtime;

const ROOMY_STACK_BYTES: usize = 8 << 20;

#[derive(Clone)]
pub(crate) struct Compiled {
    linked: InstancePre<Data>,
    globals: Vec<String>,
}

#[derive(Default)]
struct Data {
    memory: Option<wasmtime::Memory>,
    budget: u64,
}

fn failure(error: wasmtime::Error) -> String {
    format!("Wasmtime cannot run the binary here: {error:#}")
}

impl Compiled {
    pub fn new(
        bytes: &[u8],
        outline: &Outline,
        imports: &[&'static HostFunction],
        stack: Stack,
    ) -> Result<Self, String> {
        /// Compiling takes seconds, and each test of a module has a thread of its own.
        static INTERPRETERS: Mutex<BTreeMap<[u8; 32], Result<Compiled, String>>> = Mutex::new(BTreeMap::new());
        let compile = || Self::compile(bytes, outline, imports, stack);
        match (stack == Stack::Roomy).then(|| INTERPRETERS.lock().ok()).flatten() {
            Some(mut kept) => kept.entry(blake3::hash(bytes).into()).or_insert_with(compile).clone(),
            None => compile(),
        }
    }

    fn compile(
        bytes: &[u8],
        outline: &Outline,
        imports: &[&'static HostFunction],
        stack: Stack,
    ) -> Result<Self, String> {
        let mut config = Config::new();
        config.cranelift_opt_level(OptLevel::Speed).consume_fuel(true).epoch_interruption(true).async_support(true);
        // The server's own frames take a few hundred bytes more of its 512 KiB. Stopping just short of it rules out a false pass.
        config.max_wasm_stack((512 - 1) << 10);
        if stack == Stack::Roomy {
            config.max_wasm_stack(ROOMY_STACK_BYTES).async_stack_size(2 * ROOMY_STACK_BYTES);
        }
        let engine = Engine::new(&config).map_err(failure)?;
        let mut linker = Linker::new(&engine);
        linker.allow_shadowing(true);
        imports.iter().try_for_each(|function| define(&mut linker, function)).map_err(failure)?;
        let linked = Module::new(&engine, bytes).and_then(|module| linker.instantiate_pre(&module)).map_err(failure)?;
        Ok(Self { linked, globals: outline.globals.clone() })
    }

    pub fn instantiate(&self) -> Result<Guest, String> {
        let engine = self.linked.module().engine();
        let mut store = Store::new(engine, Data::default());
        store.epoch_deadline_callback(|store| {
            abi::sample(&frames(&WasmBacktrace::capture(&store)), store.data().budget - store.get_fuel()?);
            Ok(UpdateDeadline::Continue(1))
        });
        let instance = drive(engine, self.linked.instantiate_async(&mut store)).map_err(failure)?;
        let memory = instance.get_memory(&mut store, MEMORY).ok_or("the binary exports no memory")?;
        store.data_mut().memory = Some(memory);
        let globals = self.globals.iter().filter_map(|name| instance.get_global(&mut store, name)).collect();
        Ok(Guest { store, instance, memory, globals })
    }
}

fn define(linker: &mut Linker<Data>, function: &'static HostFunction) -> wasmtime::Result<()> {
    let types =
        |list: &'static str| list.split_whitespace().map(|ty| if ty == "i64" { ValType::I64 } else { ValType::I32 });
    let ty = FuncType::new(linker.engine(), types(function.parameters), types(function.results));
    let run = move |mut caller: Caller<'_, Data>, given: &[Val], results: &mut [Val]| {
        let mut args = [0; abi::MOST_PARAMETERS];
        args.iter_mut().zip(given).for_each(|(arg, value)| *arg = bits(value));
        let memory = caller.data().memory;
        let result = function.call(&mut Bytes(memory.map_or(&mut [], |it| it.data_mut(&mut caller))), args)?;
        results.fill(if function.results == "i64" { Val::I64(result) } else { Val::I32(result as i32) });
        Ok(())
    };
    linker.func_new(&function.module(), function.name, ty, run).map(drop)
}

fn drive<T>(engine: &Engine, future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => return output,
            Poll::Pending => engine.increment_epoch(),
        }
    }
}

pub struct Guest {
    store: Store<Data>,
    instance: Instance,
    memory: wasmtime::Memory,
    globals: Vec<Global>,
}

impl Guest {
    pub fn call(&mut self, export: &str, args: &[Arg], budget: u64) -> Ended {
        let result = self.try_call(export, args, budget).map_err(trap);
        Ended { result, fuel_left: self.store.get_fuel().unwrap_or_default() }
    }

    fn try_call(&mut self, export: &str, args: &[Arg], budget: u64) -> wasmtime::Result<i32> {
        let store = &mut self.store;
        store.data_mut().budget = budget;
        store.set_fuel(budget)?;
        store.fuel_async_yield_interval(Some(fuel_between_samples(budget)))?;
        store.set_epoch_deadline(1);
        let missing = || Cause::Unsupported(format!("the binary does not export `{export}`"));
        let function = self.instance.get_func(&mut *store, export).ok_or_else(missing)?;
        let value = |arg: &Arg| match *arg {
            Arg::I32(number) => Val::I32(number as i32),
            Arg::I64(number) => Val::I64(number as i64),
        };
        let (args, mut results) =
            (Vec::from_iter(args.iter().map(value)), vec![Val::I32(0); function.ty(&*store).results().len()]);
        drive(&store.engine().clone(), function.call_async(store, &args, &mut results))?;
        Ok(results.first().and_then(Val::i32).unwrap_or_default())
    }

    pub fn with_memory<T>(&mut self, work: impl FnOnce(&mut dyn Memory) -> T) -> T {
        work(&mut Bytes(self.memory.data_mut(&mut self.store)))
    }

    pub fn pages(&self) -> usize {
        self.memory.size(&self.store) as usize
    }

    pub fn grow(&mut self, pages: usize) -> Result<(), String> {
        self.memory.grow(&mut self.store, pages as u64).map(drop).map_err(failure)
    }

    pub fn globals(&mut self) -> Vec<u64> {
        self.globals.iter().map(|global| bits(&global.get(&mut self.store))).collect()
    }

    pub fn set_globals(&mut self, values: &[u64]) {
        for (global, &bits) in self.globals.iter().zip(values) {
            let value = match global.get(&mut self.store) {
                Val::I32(_) => Val::I32(bits as i32),
                Val::F32(_) => Val::F32(bits as u32),
                Val::F64(_) => Val::F64(bits),
                _ => Val::I64(bits as i64),
            };
            global.set(&mut self.store, value).expect("it is mutable, and a number of this type");
        }
    }
}

fn bits(value: &Val) -> u64 {
    match *value {
        Val::I32(number) => (number as u32).into(),
        Val::I64(number) => number as u64,
        Val::F32(bits) => bits.into(),
        Val::F64(bits) => bits,
        _ => 0,
    }
}

fn frames(backtrace: &WasmBacktrace) -> Vec<StackFrame> {
    let frame = |it: &wasmtime::FrameInfo| StackFrame {
        function: it.func_index(),
        offset: it.module_offset().map(|at| at as u32),
    };
    backtrace.frames().iter().map(frame).collect()
}

fn trap(error: wasmtime::Error) -> Trap {
    let stack = error.downcast_ref().map(frames).unwrap_or_default();
    let cause = match error.downcast_ref() {
        Some(wasmtime::Trap::OutOfFuel) => Cause::OutOfFuel,
        Some(wasmtime::Trap::UnreachableCodeReached) => Cause::UNREACHABLE,
        Some(wasmtime::Trap::StackOverflow) => Cause::STACK_OVERFLOW,
        Some(wasmtime::Trap::MemoryOutOfBounds) => Cause::OUT_OF_BOUNDS,
        Some(wasmtime::Trap::IntegerDivisionByZero) => Cause::DIVISION_BY_ZERO,
        Some(wasmtime::Trap::IntegerOverflow) => Cause::OVERFLOW,
        Some(wasmtime::Trap::BadConversionToInteger) => Cause::Wasm("invalid conversion to integer"),
        Some(wasmtime::Trap::IndirectCallToNull) => Cause::Wasm("uninitialized element"),
        Some(wasmtime::Trap::TableOutOfBounds) => Cause::Wasm("undefined element: out of bounds table access"),
        Some(wasmtime::Trap::BadSignature) => Cause::BAD_CALL,
        _ => error.downcast().unwrap_or_else(|error| Cause::Unsupported(failure(error))),
    };
    Trap { cause, stack }
}

struct Bytes<'a>(&'a mut [u8]);

impl Memory for Bytes<'_> {
    fn len(&self) -> u64 {
        self.0.len() as u64
    }

    fn get(&self, start: usize, length: usize) -> Option<Cow<'_, [u8]>> {
        self.0.get(start..)?.get(..length).map(Cow::Borrowed)
    }

    fn set(&mut self, start: usize, bytes: &[u8]) -> Option<()> {
        self.0.get_mut(start..)?.get_mut(..bytes.len()).map(|place| place.copy_from_slice(bytes))
    }
}
