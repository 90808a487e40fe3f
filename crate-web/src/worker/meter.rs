//! Prepares binaries with `meter.wasm`, which is fetched when the first one is published. crate-web/meter is its source.

use js_sys::{Function, Object, Reflect, Uint8Array, WebAssembly};
use rehearsal_engine::wasm::{Outline, Prepared, Refusal, Wasm};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Whoever starts the worker defines this. It waits for the file, since the engine is synchronous.
    #[wasm_bindgen(catch, js_name = readBeside)]
    fn read_beside(name: &str) -> Result<JsValue, JsValue>;
}

thread_local!(static METER: RefCell<Option<WebAssembly::Module>> = const { RefCell::new(None) });

pub(super) fn binaries() -> Wasm {
    if cfg!(target_arch = "wasm32") { Wasm::prepared_by(prepare) } else { Wasm::default() }
}

fn prepare(binary: &[u8]) -> Result<Prepared, Refusal> {
    let failed = || Refusal::Unsupported("needs meter.wasm, which could not be loaded: check the connection".into());
    let [json, bytes] = run_meter(binary).map_err(|_| failed())?;
    let outline: Result<Outline, Refusal> = serde_json::from_slice(&json).map_err(|_| failed())?;
    Ok(Prepared { outline: outline?, bytes })
}

/// Each binary gets an instance of its own, so that the memory which it took is given back.
fn run_meter(binary: &[u8]) -> Result<[Vec<u8>; 2], JsValue> {
    let module = METER.take().map_or_else(|| WebAssembly::Module::new(&read_beside("meter.wasm")?), Ok)?;
    let exports = WebAssembly::Instance::new(&module, &Object::new())?.exports();
    METER.set(Some(module));
    let memory: WebAssembly::Memory = Reflect::get(&exports, &"memory".into())?.unchecked_into();
    let call = |name: &str, argument: usize| -> Result<u32, JsValue> {
        let function: Function = Reflect::get(&exports, &name.into())?.unchecked_into();
        Ok(function.call1(&JsValue::NULL, &argument.into())?.as_f64().unwrap_or_default() as i32 as u32)
    };
    let view = |address, length| Uint8Array::new_with_byte_offset_and_length(&memory.buffer(), address, length);
    view(call("reserve", binary.len())?, binary.len() as u32).copy_from(binary);
    call("prepare", 0)?;
    let part = |number| Ok::<_, JsValue>(view(call("address", number)?, call("length", number)?).to_vec());
    Ok([part(0)?, part(1)?])
}
