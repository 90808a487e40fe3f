// embed.js: the one script tag that a page of docs needs.

import { type Connect, type Reply, shared } from "../api/engine.ts";
import { Playground } from "./element.ts";

const NAME = "rehearsal-playground";
const GREETING_MILLISECONDS = 10_000;
const site = new URL(".", (document.currentScript as HTMLScriptElement).src);

/** The worker lives in a hidden frame on Rehearsal's own origin, so the server needs no CORS headers. See relay.ts. */
const throughFrame: Connect = (hear, lose, scenario) => {
  const { port1, port2 } = new MessageChannel();
  const frame = Object.assign(document.createElement("iframe"), { src: new URL("relay.html", site).href, title: "Rehearsal's engine" });
  frame.style.setProperty("display", "none", "important");
  // A frame that could not be fetched loads too, and then says nothing.
  let silence: number | undefined;
  frame.onload = () => {
    silence = window.setTimeout(() => lose("its download failed"), GREETING_MILLISECONDS);
    frame.contentWindow?.postMessage(scenario, site.origin, [port2]);
  };
  port1.onmessage = ({ data }: MessageEvent<{ reply?: Reply; loss?: string }>) => {
    clearTimeout(silence);
    if (data.reply) hear(data.reply);
    if (data.loss) lose(data.loss);
  };
  document.documentElement.append(frame);
  return { post: (request) => port1.postMessage(request), close: () => frame.remove() };
};

const engine = shared(throughFrame);

class HostedPlayground extends Playground {
  constructor() {
    super(engine, site.href);
  }
}

if (!customElements.get(NAME)) customElements.define(NAME, HostedPlayground);
