//! The WebAssembly of the browser, or of Node, running a binary that [counts its own fuel](rehearsal_meter).

use super::{Arg, Cause, Ended, Stack, StackFrame, Trap, fuel_between_samples};
use crate::abi::{self, HostFunction, Memory};
use crate::image::PAGE_BYTES;
use crate::link::MEMORY;
use js_sys::{Array, ArrayBuffer, Error, Function, Object, Proxy, Reflect, Uint8Array, WebAssembly};
use rehearsal_meter::{Counting, DEPTH_GLOBAL, FUEL_GLOBAL, MAY_OVERFLOW_GLOBAL, Outline, REFUEL_TABLE};
use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// A host function, as the instance calls it.
type Import = Box<dyn Fn(&Shared, Array) -> Result<JsValue, Cause>>;

pub(crate) const COUNTING: Counting = Counting::Own;

/// A module that exports the one function that it imports. Only such an export can be put into a table.
const REEXPORT: &[u8] = b"\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x02\x05\x01\0\0\0\0\x07\x04\x01\0\0\0";
/// No frame of the server's is smaller than 32 bytes, so this many surely overflow its stack.
const FRAMES_THAT_OVERFLOW: i64 = (512 << 10) / 32;
/// V8 keeps ten frames of an error's stack unless it is told otherwise.
const FRAMES_KEPT: u32 = 100;

pub(crate) struct Compiled {
    module: WebAssembly::Module,
    imports: Vec<&'static HostFunction>,
    globals: Vec<String>,
    stack: Stack,
}

/// What an instance shares with the functions that it calls.
#[derive(Default)]
struct Shared {
    exports: OnceCell<(Buffer, WebAssembly::Global)>,
    budget: Cell<u64>,
    /// The fuel that the instance has not been handed yet.
    reserve: Cell<u64>,
    /// Why a host function has thrown.
    thrown: Cell<Option<Trap>>,
}

type Callback = Closure<dyn Fn(JsValue, JsValue, Array) -> Result<JsValue, JsValue>>;

fn failure(error: JsValue) -> String {
    format!("this browser cannot run the binary: {}", message(&error))
}

fn message(error: &JsValue) -> String {
    property::<JsValue>(error, "message").as_string().unwrap_or_default()
}

fn property<T: JsCast>(object: &JsValue, name: &str) -> T {
    Reflect::get(object, &name.into()).unwrap_or_default().unchecked_into()
}

/// Sets `object[module][name]`.
fn provide(object: &Object, module: &str, name: &str, function: &JsValue) -> Result<bool, JsValue> {
    let functions = Some(property::<Object>(object, module)).filter(|it| it.is_object()).unwrap_or_default();
    Reflect::set(&functions, &name.into(), function)?;
    Reflect::set(object, &module.into(), &functions)
}

impl Compiled {
    pub fn new(
        bytes: &[u8],
        outline: &Outline,
        imports: &[&'static HostFunction],
        stack: Stack,
    ) -> Result<Self, String> {
        _ = Reflect::set(&property(&js_sys::global(), "Error"), &"stackTraceLimit".into(), &FRAMES_KEPT.into());
        let module = WebAssembly::Module::new(&Uint8Array::from(bytes)).map_err(failure)?;
        Ok(Self { module, imports: imports.into(), globals: outline.globals.clone(), stack })
    }

    pub fn instantiate(&self) -> Result<Guest, String> {
        self.try_instantiate().map_err(failure)
    }

    fn try_instantiate(&self) -> Result<Guest, JsValue> {
        let (shared, mut callbacks) = (Rc::new(Shared::default()), Vec::new());
        // A closure takes at most eight arguments, and a proxy's `apply` takes any number as one array.
        let mut function_of = |run: Import| {
            let shared = shared.clone();
            let callback = Callback::new(move |_, _, args| run(&shared, args).map_err(|cause| shared.throw(cause)));
            let (handler, target) = (Object::new(), callback.as_ref());
            let proxy = Reflect::set(&handler, &"apply".into(), target).map(|_| Proxy::new(target, &handler));
            callbacks.push(callback);
            proxy
        };
        let (imports, refuel) = (Object::new(), Object::new());
        for &function in &self.imports {
            let proxy = function_of(Box::new(move |shared, args| shared.call_host(function, &args)))?;
            provide(&imports, &function.module(), function.name, &proxy)?;
        }
        let proxy = function_of(Box::new(|shared, _| shared.refuel()))?;
        provide(&refuel, "", "", &proxy)?;
        let refuel = WebAssembly::Instance::new(&WebAssembly::Module::new(&Uint8Array::from(REEXPORT))?, &refuel)?;

        let exports = WebAssembly::Instance::new(&self.module, &imports)?.exports();
        property::<WebAssembly::Table>(&exports, REFUEL_TABLE).set(0, &property(&refuel.exports(), ""))?;
        let memory = Buffer(property(&exports, MEMORY));
        shared.exports.get_or_init(|| (memory.clone(), property(&exports, FUEL_GLOBAL)));
        let globals = self.globals.iter().map(|name| property(&exports, name)).collect();
        Ok(Guest { stack: self.stack, exports, memory, globals, shared, _callbacks: callbacks })
    }
}

impl Shared {
    fn call_host(&self, function: &HostFunction, given: &Array) -> Result<JsValue, Cause> {
        let mut args = [0; abi::MOST_PARAMETERS];
        for (arg, value) in args.iter_mut().zip(given.iter()) {
            *arg = value.as_f64().map_or_else(|| long(value) as u64, |number| (number as i32 as u32).into());
        }
        let (memory, _) = self.exports.get().ok_or_else(|| Cause::Misuse("a call during instantiation".into()))?;
        let result = function.call(&mut memory.clone(), args)?;
        Ok(if function.results == "i64" { result.into() } else { (result as i32).into() })
    }

    /// Hands the instance the next part of what is left.
    fn hand_over(&self, left: u64) {
        let part = left.min(fuel_between_samples(self.budget.get()));
        self.reserve.set(left - part);
        self.exports.get().inspect(|(_, count)| count.set_value(&(-(part as i64)).into()));
    }

    fn fuel_left(&self) -> u64 {
        let count = self.exports.get().map_or(0, |(_, count)| long(count.value()));
        self.reserve.get().saturating_sub_signed(count)
    }

    fn refuel(&self) -> Result<JsValue, Cause> {
        let left = Some(self.fuel_left()).filter(|&left| left > 0).ok_or(Cause::OutOfFuel)?;
        self.hand_over(left);
        abi::sample(&stack_beneath_host(), self.budget.get() - left);
        Ok(JsValue::UNDEFINED)
    }

    fn throw(&self, cause: Cause) -> JsValue {
        self.thrown.set(Some(Trap { cause, stack: stack_beneath_host() }));
        JsValue::NULL
    }
}

fn long(value: JsValue) -> i64 {
    value.try_into().unwrap_or_default()
}

pub struct Guest {
    stack: Stack,
    exports: Object,
    memory: Buffer,
    globals: Vec<WebAssembly::Global>,
    shared: Rc<Shared>,
    _callbacks: Vec<Callback>,
}

impl Guest {
    pub fn call(&mut self, export: &str, args: &[Arg], budget: u64) -> Ended {
        let [depth, may_overflow] =
            [DEPTH_GLOBAL, MAY_OVERFLOW_GLOBAL].map(|name| property::<WebAssembly::Global>(&self.exports, name));
        depth.set_value(&0i64.into());
        may_overflow.set_value(&0i64.into());
        self.shared.budget.set(budget);
        self.shared.hand_over(budget);
        let value = |arg: &Arg| match *arg {
            Arg::I32(number) => JsValue::from(number as i32),
            Arg::I64(number) => JsValue::from(number as i64),
        };
        let returned =
            property::<Function>(&self.exports, export).apply(&JsValue::NULL, &args.iter().map(value).collect());
        let frames = long(depth.value()) >> 32;
        let result = match returned {
            Ok(code) => Ok(code.as_f64().unwrap_or_default() as i32),
            Err(error) => Err(self.shared.thrown.take().unwrap_or_else(|| trap(&error))),
        };
        let result = match result {
            result if self.stack == Stack::Roomy => result,
            Err(trap) if frames >= FRAMES_THAT_OVERFLOW => Err(Trap { cause: Cause::STACK_OVERFLOW, ..trap }),
            // The server is killed either way: by this, or by its stack before.
            Err(trap @ Trap { cause: Cause::Wasm("out of bounds memory access"), .. }) => Err(trap),
            _ if long(may_overflow.value()) != 0 => {
                let reason = "it recurses so deeply that the server's stack may overflow: `rehearse` can tell";
                Err(Trap { cause: Cause::Unsupported(reason.into()), stack: Vec::new() })
            }
            result => result,
        };
        Ended { result, fuel_left: self.shared.fuel_left() }
    }

    pub fn with_memory<T>(&mut self, work: impl FnOnce(&mut dyn Memory) -> T) -> T {
        work(&mut self.memory)
    }

    pub fn pages(&self) -> usize {
        (self.memory.len() / PAGE_BYTES as u64) as usize
    }

    pub fn grow(&mut self, pages: usize) -> Result<(), String> {
        let grow = property::<Function>(&self.memory.0, "grow");
        grow.call1(&self.memory.0, &pages.into()).map(drop).map_err(failure)
    }

    /// JavaScript gives an `i64` as a big integer, and each other kind of number as a float.
    pub fn globals(&mut self) -> Vec<u64> {
        let bits = |value: JsValue| value.as_f64().map_or_else(|| long(value) as u64, f64::to_bits);
        self.globals.iter().map(|global| bits(global.value())).collect()
    }

    pub fn set_globals(&mut self, values: &[u64]) {
        for (global, &bits) in self.globals.iter().zip(values) {
            global.set_value(&if global.value().is_bigint() {
                (bits as i64).into()
            } else {
                f64::from_bits(bits).into()
            });
        }
    }
}

/// Browsers word a trap each in their own way.
fn trap(error: &JsValue) -> Trap {
    let causes = [
        ("unreachable", Cause::UNREACHABLE),
        ("by zero", Cause::DIVISION_BY_ZERO),
        ("signature", Cause::BAD_CALL),
        ("null", Cause::BAD_CALL),
        ("table", Cause::BAD_CALL),
        ("out of bounds", Cause::OUT_OF_BOUNDS),
        ("integer", Cause::OVERFLOW),
        ("unrepresentable", Cause::OVERFLOW),
    ];
    let words = message(error).to_lowercase();
    let known = causes
        .into_iter()
        .find(|(sign, _)| words.contains(sign) && error.is_instance_of::<WebAssembly::RuntimeError>());
    Trap {
        cause: known.map_or_else(|| Cause::Unsupported(failure(error.clone())), |(_, cause)| cause),
        stack: frames(error, 0),
    }
}

/// The instance's stack, from within a function that it has called. Rehearsal's own frames come first.
fn stack_beneath_host() -> Vec<StackFrame> {
    frames(&Error::new(""), 1)
}

/// An error's stack has runs of wasm frames, with JavaScript between them. A frame ends as `wasm-function[12]:0x3f4`.
fn frames(error: &JsValue, runs_to_skip: usize) -> Vec<StackFrame> {
    let frame = |line: &str| {
        let (function, rest) = line.split_once("wasm-function[")?.1.split_once(']')?;
        let offset = rest.strip_prefix(":0x").and_then(|it| u32::from_str_radix(it.trim_end_matches(')'), 16).ok());
        Some((function.parse().ok()?, offset))
    };
    let lines = Vec::from_iter(property::<JsValue>(error, "stack").as_string().unwrap_or_default().lines().map(frame));
    let run = lines.split(Option::is_none).filter(|run| !run.is_empty()).nth(runs_to_skip).unwrap_or_default();
    run.iter().flatten().map(|&(function, offset)| StackFrame { function, offset }).collect()
}

#[derive(Clone)]
struct Buffer(WebAssembly::Memory);

impl Buffer {
    /// Growing the memory detaches every view of it, so none is kept.
    fn view(&self, start: usize, length: usize) -> Option<Uint8Array> {
        let fits = start as u64 + length as u64 <= self.len();
        fits.then(|| Uint8Array::new_with_byte_offset_and_length(&self.0.buffer(), start as u32, length as u32))
    }
}

impl Memory for Buffer {
    fn len(&self) -> u64 {
        // A whole memory has 2^32 bytes, which is one more than `byte_length` can give.
        let buffer: ArrayBuffer = self.0.buffer().unchecked_into();
        match buffer.byte_length() {
            0 => property::<JsValue>(&buffer, "byteLength").as_f64().unwrap_or_default() as u64,
            length => length.into(),
        }
    }

    fn get(&self, start: usize, length: usize) -> Option<Cow<'_, [u8]>> {
        self.view(start, length).map(|view| view.to_vec().into())
    }

    fn set(&mut self, start: usize, bytes: &[u8]) -> Option<()> {
        self.view(start, bytes.len()).map(|view| view.copy_from(bytes))
    }
}
