// Serves one deploy, whole, from a cache. The next takes over when no page of this one is left, or when the user asks.

import { BESIDES } from "../worker/engines.ts";

/** Each file of the site, with its hash. scripts/offline.ts defines both. */
declare const FILES: Record<string, string>;
declare const DEPLOY: string;

interface ExtendableEvent extends Event {
  waitUntil(work: Promise<unknown>): void;
}

interface FetchEvent extends ExtendableEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

// TypeScript's library for workers cannot be loaded beside the one for pages.
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void>; matchAll(): Promise<unknown[]> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate", listener: (event: ExtendableEvent) => void): void;
  addEventListener(type: "message", listener: (event: ExtendableEvent & { data: "take over" | { keep: string[] } }) => void): void;
  addEventListener(type: "fetch", listener: (event: FetchEvent) => void): void;
};

/** Only one of the languages needs such a file, so it is kept from its first use. */
const isOptional = (file: string): boolean => /^worker_.*\.wasm$/.test(file) || Object.values(BESIDES).flat().includes(file);

const { scope } = self.registration;
const family = `rehearsal ${scope} `;
const cacheName = family + DEPLOY;

/** It keeps what an earlier deploy had kept, too. A hash that differs fails the whole install, so a deploy that is half uploaded is never kept. */
async function install(): Promise<void> {
  const isWanted = async (file: string): Promise<boolean> => !isOptional(file) || (await caches.match(file)) !== undefined;
  const wanted = await Promise.all(Object.keys(FILES).map(isWanted));
  await keep(Object.keys(FILES).filter((_, position) => wanted[position]));
}

async function keep(files: string[]): Promise<void> {
  await (await caches.open(cacheName)).addAll(files.map((file) => new Request(file, { integrity: FILES[file], cache: "no-cache" })));
}

async function keepIfMissing(file: string): Promise<void> {
  if (Object.hasOwn(FILES, file) && !(await caches.match(file, { cacheName }))) await keep([file]);
}

async function activate(): Promise<void> {
  const stale = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function respond(request: Request, file: string): Promise<Response> {
  // A reload never leaves a moment without a page, in which the next deploy would take over by itself.
  const { waiting } = self.registration;
  if (waiting && request.destination === "document" && (await self.clients.matchAll()).length <= 1) {
    waiting.postMessage("take over");
    return new Response("<script>setTimeout(() => location.reload(), 100)</script>", { headers: { "content-type": "text/html" } });
  }
  if (isOptional(file)) await keepIfMissing(file);
  const cached = await caches.match(file, { cacheName });
  // Some hosts redirect `index.html` to its folder, and a navigation refuses a response that remembers that.
  return cached?.redirected ? new Response(cached.body, cached) : (cached ?? fetch(request));
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", (event) => {
  event.waitUntil(event.data === "take over" ? self.skipWaiting() : Promise.allSettled(event.data.keep.map(keepIfMissing)));
});
self.addEventListener("fetch", (event) => {
  const { url, method } = event.request;
  const file = url.slice(scope.length).replace(/[?#].*/, "") || "index.html";
  if (method === "GET" && url.startsWith(scope) && Object.hasOwn(FILES, file)) event.respondWith(respond(event.request, file));
});
