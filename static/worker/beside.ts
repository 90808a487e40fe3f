/** A file from the folder of `base`. A worker may wait for a download, and crate-web/src/worker/beside.rs has to. */
export function readBeside(base: string, name: string): ArrayBuffer {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(name, base), false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status >= 400) throw new Error(`${name} could not be loaded`);
  return request.response as ArrayBuffer;
}
