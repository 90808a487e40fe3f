// embed.html: the element alone, for sites that allow an iframe and no script. Its hash is that of a shared link.

import { readHash } from "../keep/link.ts";
import { element } from "./dom.ts";

async function show(): Promise<void> {
  const linked = await readHash(location.hash);
  if (!linked) throw new Error("This frame's address holds no scenario. Copy it from Share, in Rehearsal.");
  const playground = document.createElement("rehearsal-playground");
  playground.textContent = linked.toml;
  document.body.replaceChildren(playground);
}

document.documentElement.style.colorScheme = new URLSearchParams(location.search).get("theme") ?? "";
addEventListener("hashchange", () => location.reload());
show().catch((error: unknown) => document.body.replaceChildren(element("p", "", (error as Error).message)));
