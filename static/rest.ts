// The part of the page's program that a first visit does not run. scripts/split cuts it off.

import { fileOf } from "./worker/parts.ts";

const address = fileOf(document.querySelector<HTMLLinkElement>('link[type="application/wasm"]')?.href ?? "", "rest");
let fetching: Promise<void> | undefined;
let fetched: ArrayBuffer | undefined;

/** Starts the download, once. After a failure, the part's first use tries again. */
export function fetchRest(): Promise<void> {
  const download = async (): Promise<void> => {
    const response = await fetch(address);
    if (response.ok) fetched = await response.arrayBuffer();
  };
  return (fetching ??= download().catch(() => undefined));
}

/** A page may wait for text alone, so each byte comes as a character. */
function waitForRest(): BufferSource | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.overrideMimeType("text/plain; charset=x-user-defined");
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? Uint8Array.from(request.responseText, (character) => character.charCodeAt(0)) : undefined;
}

/** The program is in the middle of a call, which an error would leave half done. So the user is asked to try again. */
function readPart(): BufferSource {
  for (;;) {
    const bytes = fetched ?? waitForRest();
    if (bytes) return bytes;
    if (confirm("A part of Rehearsal could not be loaded. Check your connection, and choose OK to try again.")) continue;
    location.reload();
    throw new Error("a part of the page could not be loaded");
  }
}

Object.assign(globalThis, { readPart });
addEventListener("pointerdown", () => void fetchRest(), { once: true, capture: true });
// A request that the page waits for goes past the service worker, and so would fail offline.
if ("serviceWorker" in navigator && navigator.serviceWorker.controller) void fetchRest();
