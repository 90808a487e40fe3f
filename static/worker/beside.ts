/** A file from the folder of `base`. A worker may wait for a download, and crate-web/src/worker/meter.rs has to. */
export function readBeside(base: string, name: string): ArrayBuffer {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(name, base), false);
  request.responseType = "arraybuffer";
  request.send();
  return request.response as ArrayBuffer;
}
