//! Files, links, storage and connections, as `static/keep` provides them.

use js_sys::{Array, Error, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[wasm_bindgen(js_namespace = RehearsalPage)]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Files;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Files) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn paths(this: &Files) -> Vec<String>;
    #[wasm_bindgen(method)]
    fn texts(this: &Files, paths: Vec<String>) -> Promise;
    #[wasm_bindgen(method)]
    fn bytes(this: &Files, paths: Vec<String>) -> Promise;

    #[wasm_bindgen(js_name = pickedFiles)]
    fn picked_files(input: &HtmlInputElement) -> Promise;
    #[wasm_bindgen(js_name = onDrop)]
    pub fn on_drop(receive: JsValue);
    pub fn download(name: &str, text: &str);
    #[wasm_bindgen(js_name = downloadZip)]
    pub fn download_zip(name: &str, texts: JsValue);
    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: &str) -> Promise;

    /// Gives a file of the site, in Base64.
    #[wasm_bindgen(js_name = fetchBinary)]
    pub fn fetch_binary(name: &str) -> Promise;

    #[wasm_bindgen(js_name = askServer)]
    pub fn ask_server(method: &str, url: &str, token: &str) -> Promise;
    pub type Socket;
    #[wasm_bindgen(constructor, catch)]
    pub fn new(url: &str, protocol: &str) -> Result<Socket, JsValue>;
    #[wasm_bindgen(method)]
    pub fn send(this: &Socket, bytes: &[u8]);
    #[wasm_bindgen(method)]
    pub fn receive(this: &Socket) -> Promise;
    #[wasm_bindgen(method)]
    pub fn close(this: &Socket);

    pub type Linked;
    #[wasm_bindgen(method, getter)]
    pub fn toml(this: &Linked) -> String;
    #[wasm_bindgen(method, getter, js_name = endsInDraft)]
    pub fn ends_in_draft(this: &Linked) -> bool;
    #[wasm_bindgen(js_name = readHash)]
    pub fn read_hash(hash: &str) -> Promise;
    #[wasm_bindgen(js_name = writeHash)]
    pub fn write_hash(toml: &str, ends_in_draft: bool) -> Promise;

    pub type Label;
    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Label) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn title(this: &Label) -> String;
    #[wasm_bindgen(method, getter, js_name = savedAt)]
    pub fn saved_at(this: &Label) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn untouched(this: &Label) -> bool;

    pub type Shelved;
    #[wasm_bindgen(method, getter)]
    pub fn label(this: &Shelved) -> Label;
    #[wasm_bindgen(method, getter)]
    pub fn head(this: &Shelved) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn parts(this: &Shelved) -> Vec<String>;
    #[wasm_bindgen(method, getter)]
    pub fn timeline(this: &Shelved) -> Option<String>;

    #[wasm_bindgen(js_name = listWork)]
    pub fn list_work() -> Promise;
    #[wasm_bindgen(js_name = presentWork)]
    pub fn present_work() -> Option<String>;
    #[wasm_bindgen(js_name = lastWork)]
    pub fn last_work() -> Promise;
    #[wasm_bindgen(js_name = readWork)]
    pub fn read_work(id: &str) -> Promise;
    #[wasm_bindgen(js_name = workOn)]
    pub fn work_on(id: Option<&str>) -> bool;
    #[wasm_bindgen(js_name = saveWork)]
    pub fn save_work(
        title: &str,
        untouched: bool,
        is_news: bool,
        head: &str,
        numbers: Vec<u32>,
        parts: Vec<String>,
    ) -> Promise;
    #[wasm_bindgen(js_name = deleteWork)]
    pub fn delete_work(id: &str) -> Promise;

    #[wasm_bindgen(js_name = keepOffline)]
    pub fn keep_offline(on_update: JsValue) -> Promise;
}

/// What a promise gives, or the message of its error.
pub async fn settled(promise: Promise) -> Result<JsValue, String> {
    JsFuture::from(promise).await.map_err(|error| error.unchecked_into::<Error>().message().into())
}

impl Files {
    pub async fn read(&self, paths: Vec<String>) -> Result<Vec<Option<String>>, String> {
        Ok(Array::from(&settled(self.texts(paths)).await?).iter().map(|text| text.as_string()).collect())
    }

    /// Each path must be one of theirs.
    pub async fn read_bytes(&self, paths: Vec<String>) -> Result<Vec<Vec<u8>>, String> {
        Ok(Array::from(&settled(self.bytes(paths)).await?).iter().map(|it| Uint8Array::new(&it).to_vec()).collect())
    }

    /// The text of the first file.
    pub async fn text(&self) -> Result<String, String> {
        Ok(self.read(self.paths().into_iter().take(1).collect()).await?.pop().flatten().unwrap_or_default())
    }
}

/// Files that have been chosen, and are being listed.
#[derive(Clone)]
pub struct Picked(pub Promise);

impl Picked {
    pub async fn files(self) -> Result<Files, String> {
        settled(self.0).await.map(JsCast::unchecked_into)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    File,
    Folder,
}

pub fn picker(label: &str, pick: Pick, on_pick: Callback<Picked>) -> Html {
    let onchange = on_pick.reform(|event: Event| Picked(picked_files(&event.target_unchecked_into())));
    html! {
        <label class="button picker">
            {label}<input class="unseen" type="file" webkitdirectory={pick == Pick::Folder} {onchange} />
        </label>
    }
}
