//! Every recorded case and every limit, on the target that the page runs on: `wasm-pack test --node tests-wasm`.

#![cfg(target_arch = "wasm32")]

#[path = "../../crate-engine/tests/conformance/agreement.rs"]
mod agreement;
#[path = "../../crate-engine/tests/conformance/limits.rs"]
mod limits;

use wasm_bindgen_test::{console_log, wasm_bindgen_test};

macro_rules! case {
    ($name:ident, $folder:literal, $scenario:literal, $recording:literal) => {
        #[wasm_bindgen_test]
        fn $name() -> Result<(), String> {
            agreement::check($folder, include_str!($scenario), include_str!($recording)).map(drop)
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

#[wasm_bindgen_test]
fn every_limit_is_reached_before_the_stack_ends() {
    for case in limits::CASES {
        // An overflow has no message, so this names its case.
        console_log!("{}", case.name);
        assert_eq!(case.check(), Ok(()));
    }
}
