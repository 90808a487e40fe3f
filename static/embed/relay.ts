// Runs the engine for the page that frames relay.html. It passes messages on, and touches no saved work.

import { spawnWorker } from "../worker/spawn.ts";

addEventListener("message", ({ source, data: work, ports: [port] }) => {
  if (source !== parent || !port) return;
  const worker = spawnWorker(String(work));
  worker.onmessage = ({ data }: MessageEvent<unknown>) => port.postMessage({ reply: data });
  worker.onerror = (event) => {
    event.preventDefault();
    port.postMessage({ loss: event.message || "its download failed" });
  };
  port.onmessage = ({ data }: MessageEvent<unknown>) => worker.postMessage(data);
  port.postMessage({});
});
