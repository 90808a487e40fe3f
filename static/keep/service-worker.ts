// Serves one deploy, whole, from a cache. The next takes over when no page of this one is left, or when the user asks.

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
  addEventListener(type: "install" | "activate" | "message", listener: (event: ExtendableEvent) => void): void;
  addEventListener(type: "fetch", listener: (event: FetchEvent) => void): void;
};

/** Only a module in TypeScript needs these, so each is kept from its first use. */
const OPTIONAL = ["quickjs.wasm", "sdk.json", "syntax.wasm", "worker_typescript.wasm"];

const { scope } = self.registration;
const family = `rehearsal ${scope} `;
const cacheName = family + DEPLOY;

/** A hash that differs fails the whole install, so a deploy that is half uploaded is never kept. */
async function install(): Promise<void> {
  await keep(Object.keys(FILES).filter((file) => !OPTIONAL.includes(file)));
}

async function keep(files: string[]): Promise<void> {
  await (await caches.open(cacheName)).addAll(files.map((file) => new Request(file, { integrity: FILES[file], cache: "no-cache" })));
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
  if (OPTIONAL.includes(file) && !(await caches.match(file, { cacheName }))) await keep([file]);
  const cached = await caches.match(file, { cacheName });
  // Some hosts redirect `index.html` to its folder, and a navigation refuses a response that remembers that.
  return cached?.redirected ? new Response(cached.body, cached) : (cached ?? fetch(request));
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", (event) => event.waitUntil(self.skipWaiting()));
self.addEventListener("fetch", (event) => {
  const { url, method } = event.request;
  const file = url.slice(scope.length).replace(/[?#].*/, "") || "index.html";
  if (method === "GET" && url.startsWith(scope) && Object.hasOwn(FILES, file)) event.respondWith(respond(event.request, file));
});

export {};
