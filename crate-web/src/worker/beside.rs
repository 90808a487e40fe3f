//! The languages, whose larger parts are files beside the worker. Each is fetched when it is first needed.

use js_sys::{Function, Object, Reflect, Uint8Array, WebAssembly};
use rehearsal_engine::program::Languages;
use rehearsal_engine::typescript::{Parts, TypeScript, syntax};
use rehearsal_engine::wasm::{Outline, Prepared, Refusal, Wasm};
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Whoever starts the worker defines this. It waits for the file, since the engine is synchronous.
    #[wasm_bindgen(catch, js_name = readBeside)]
    fn read_beside(name: &str) -> Result<JsValue, JsValue>;
}

thread_local! {
    static MODULES: RefCell<BTreeMap<&'static str, WebAssembly::Module>> = const { RefCell::new(BTreeMap::new()) };
    /// The SDK for TypeScript and the packages that it needs, by their paths under `node_modules/`.
    static PACKAGES: RefCell<Option<BTreeMap<String, Rc<str>>>> = const { RefCell::new(None) };
}

pub(super) fn languages() -> Languages {
    if !cfg!(target_arch = "wasm32") {
        return rehearsal_engine::languages();
    }
    let parts = Parts { parse, quickjs: || bytes("quickjs.wasm"), prepare, installed, serves_projects: true };
    rehearsal_engine::languages_with(Wasm::prepared_by(prepare), Some(TypeScript::new(parts)))
}

fn unloaded(name: &str) -> String {
    format!("needs {name}, which could not be loaded: check the connection")
}

fn bytes(name: &str) -> Result<Vec<u8>, String> {
    read_beside(name)
        .map(|buffer| Uint8Array::new(&buffer).to_vec())
        .map_err(|_| format!("the module {}", unloaded(name)))
}

fn installed(path: &str) -> Option<Rc<str>> {
    PACKAGES.with_borrow_mut(|packages| {
        *packages = packages.take().or_else(|| serde_json::from_slice(&bytes("sdk.json").ok()?).ok());
        packages.as_ref()?.get(path).cloned()
    })
}

fn prepare(binary: &[u8]) -> Result<Prepared, Refusal> {
    let (outline, bytes) = ask::<Result<Outline, Refusal>>("meter.wasm", binary).map_err(Refusal::Unsupported)?;
    Ok(Prepared { outline: outline?, bytes })
}

fn parse(request: &syntax::Request) -> Result<syntax::Read, syntax::Refusal> {
    let refuse = |cause| syntax::Refusal::Unsupported(format!("{} nests too deeply, or {cause}", request.path));
    ask("syntax.wasm", &serde_json::to_vec(request).unwrap_or_default()).map_err(refuse)?.0
}

/// crate-web/meter/src/parts.rs is the other side.
fn ask<Answer: DeserializeOwned>(name: &'static str, bytes: &[u8]) -> Result<(Answer, Vec<u8>), String> {
    let answered = run(name, bytes).ok().and_then(|[json, bytes]| Some((serde_json::from_slice(&json).ok()?, bytes)));
    answered.ok_or_else(|| unloaded(name))
}

/// Each question gets an instance of its own, so that the memory which it took is given back.
fn run(name: &'static str, bytes: &[u8]) -> Result<[Vec<u8>; 2], JsValue> {
    let kept = MODULES.with_borrow_mut(|modules| modules.remove(name));
    let module = kept.map_or_else(|| WebAssembly::Module::new(&read_beside(name)?), Ok)?;
    let exports = WebAssembly::Instance::new(&module, &Object::new())?.exports();
    MODULES.with_borrow_mut(|modules| modules.insert(name, module));
    let memory: WebAssembly::Memory = Reflect::get(&exports, &"memory".into())?.unchecked_into();
    let call = |name: &str, argument: usize| -> Result<u32, JsValue> {
        let function: Function = Reflect::get(&exports, &name.into())?.unchecked_into();
        Ok(function.call1(&JsValue::NULL, &argument.into())?.as_f64().unwrap_or_default() as i32 as u32)
    };
    let view = |address, length| Uint8Array::new_with_byte_offset_and_length(&memory.buffer(), address, length);
    view(call("reserve", bytes.len())?, bytes.len() as u32).copy_from(bytes);
    call("answer", 0)?;
    let part = |number| Ok::<_, JsValue>(view(call("address", number)?, call("length", number)?).to_vec());
    Ok([part(0)?, part(1)?])
}
