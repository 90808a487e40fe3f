//! Every recorded case, on the target that the page runs on: `wasm-pack test --node tests-wasm`.

#![cfg(target_arch = "wasm32")]

#[path = "../../crate-engine/tests/conformance/agreement.rs"]
mod agreement;

macro_rules! case {
    ($name:ident, $scenario:literal, $recording:literal) => {
        #[wasm_bindgen_test::wasm_bindgen_test]
        fn $name() -> Result<(), String> {
            agreement::check(include_str!($scenario), include_str!($recording))
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));
