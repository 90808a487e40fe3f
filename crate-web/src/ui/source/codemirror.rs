//! The binding to `static/editor`.

use crate::wire;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = RehearsalPage)]
extern "C" {
    #[wasm_bindgen(js_name = Editor)]
    pub type CodeMirror;

    #[wasm_bindgen(constructor, js_class = Editor)]
    pub fn new(parent: &web_sys::Element, on_change: &Closure<dyn Fn(String, String)>) -> CodeMirror;

    #[wasm_bindgen(js_name = diffLines)]
    fn diff_lines_in_js(before: &str, after: &str) -> JsValue;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method)]
    pub fn open(this: &CodeMirror, file: &str, text: &str);

    #[wasm_bindgen(method, js_name = compareWith)]
    pub fn compare_with(this: &CodeMirror, original: Option<&str>);

    #[wasm_bindgen(method)]
    pub fn annotate(this: &CodeMirror, marks: JsValue, fuel: JsValue);

    #[wasm_bindgen(method)]
    pub fn complete(this: &CodeMirror, names: JsValue);

    #[wasm_bindgen(method)]
    pub fn reveal(this: &CodeMirror, line: u32, focus: bool);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &CodeMirror);
}

/// A line of a diff. A removed line has its number in the old text, any other in the new.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export))]
pub struct DiffLine {
    pub kind: LineKind,
    pub number: u32,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum LineKind {
    Kept,
    Removed,
    Added,
}

/// The runs of changed lines, with a little context.
pub fn diff_lines(before: &str, after: &str) -> Vec<Vec<DiffLine>> {
    wire::from_js(diff_lines_in_js(before, after)).expect("diff.ts gives lines")
}
