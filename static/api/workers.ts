// Starts the engine that lies beside this file in the npm package.

import { readBeside } from "../worker/beside.ts";
import type { Connect, Reply } from "./engine.ts";

const glue = new URL("./worker.js", import.meta.url);
const wasm = new URL("./worker_bg.wasm", import.meta.url);
/** The files and the parts that the engine asks for. Each is named in full, so that a bundler copies it. */
const beside = {
  "meter.wasm": new URL("./meter.wasm", import.meta.url).href,
  "quickjs.wasm": new URL("./quickjs.wasm", import.meta.url).href,
  "sdk.json": new URL("./sdk.json", import.meta.url).href,
  "syntax.wasm": new URL("./syntax.wasm", import.meta.url).href,
  rest: new URL("./worker_bg.rest.wasm", import.meta.url).href,
  rust: new URL("./worker_bg.rust.wasm", import.meta.url).href,
  typescript: new URL("./worker_bg.typescript.wasm", import.meta.url).href,
};

/** A worker's script must have the page's origin, as a blob does also where the package comes from a CDN. */
const inBrowser: Connect = (hear, lose) => {
  const script = `importScripts(${JSON.stringify(glue)});
    self.readBeside = self.readPart = (name) => (${String(readBeside)})(${JSON.stringify(beside)}[name], "");
    wasm_bindgen({ module_or_path: ${JSON.stringify(wasm)} }).catch(reportError);`;
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  worker.onmessage = ({ data }: MessageEvent<Reply>) => hear(data);
  worker.onerror = (event) => {
    event.preventDefault();
    lose(event.message || "its worker could not start");
  };
  return { post: (request) => worker.postMessage(request), close: () => worker.terminate() };
};

/** Gives a thread the globals of a browser's worker that the engine uses. */
const NODE_SCRIPT = `
  const { parentPort, workerData: [glue, wasm, beside] } = require("node:worker_threads");
  const read = (url) => require("node:fs").readFileSync(new URL(url));
  globalThis.addEventListener = (type, listener) => parentPort.on(type, (data) => listener({ data }));
  globalThis.postMessage = (reply) => parentPort.postMessage(reply);
  globalThis.readBeside = globalThis.readPart = (name) => read(beside[name]);
  new Function(read(glue) + ";return wasm_bindgen")()({ module_or_path: read(wasm) });`;

const inNode: Connect = (hear, lose) => {
  // Unlike an import, this leaves bundlers nothing to resolve.
  const threads = process.getBuiltinModule("node:worker_threads");
  const worker = new threads.Worker(NODE_SCRIPT, { eval: true, execArgv: [], workerData: [glue.href, wasm.href, beside] });
  worker.on("message", hear).on("error", (error: Error) => lose(error.message));
  worker.unref();
  return {
    post: (request) => worker.postMessage(request),
    close: () => void worker.terminate(),
    hold: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
  };
};

export const connect = glue.protocol === "file:" && "process" in globalThis ? inNode : inBrowser;
