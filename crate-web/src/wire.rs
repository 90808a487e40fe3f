//! How a Rust value becomes a JavaScript one, and back.
//!
//! The form is serde's usual one, with two differences that keep every value exact. A 64-bit integer is a `BigInt`,
//! since a budget can be above 2^53. A map is a `Map`, since assigning to the key `__proto__` of an object does nothing.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::{JsCast, JsValue};

const EXACT: Serializer =
    Serializer::new().serialize_large_number_types_as_bigints(true).serialize_missing_as_null(true);

/// # Panics
///
/// If the value's own `Serialize` fails. The form itself can hold any value.
pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&EXACT).expect("a message is plain data")
}

/// Reads what [`to_js`] gives, and also a plain number or object in place of a `BigInt` or a `Map`.
///
/// # Errors
///
/// If the value has another shape. A key that a struct does not have is passed over, even with `deny_unknown_fields`,
/// so what a user wrote is read as a [`Given`](crate::script::Given) instead.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|cause| JsValue::from(cause).unchecked_into::<js_sys::Error>().message().into())
}
