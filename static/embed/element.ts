// `<rehearsal-playground>`: a scenario that can be read at once, and run and edited on demand.

import { parse } from "smol-toml";
import type { Engine } from "../api/engine.ts";
import type { Fix, Outcome, Scenario } from "../api/types.ts";
import { writeHash } from "../keep/link.ts";
import { Code } from "./code.ts";
import { element } from "./dom.ts";
import { type Actions, stepItem } from "./steps.ts";
import { styles } from "./styles.ts";
import { toToml } from "./toml.ts";

const ROOT = "lib.rs";
const SCRIPT_ROOT = "index.ts";
const MANIFEST = "Cargo.toml";
/** After more steps than this, the last one is out of sight in an iframe. */
const STEPS_IN_SIGHT = 3;
const TYPING_PAUSE_MILLISECONDS = 300;

// Node has no elements, but imports this file with the rest of the package.
const Base = "HTMLElement" in globalThis ? HTMLElement : (Object as unknown as typeof HTMLElement);

function dedent(text: string): string {
  const indents = [...text.matchAll(/^[ \t]*(?=\S)/gm)].map(([indent]) => indent.length);
  return text.replace(new RegExp(`^[ \\t]{0,${String(indents.reduce((a, b) => Math.min(a, b), 99))}}`, "gm"), "");
}

export class Playground extends Base {
  readonly #engine: (scenario: string) => Engine;
  readonly #site?: string;
  readonly #title = element("strong", "");
  readonly #tabs = element("div", "tabs");
  readonly #code = new Code((text) => this.#edit(text));
  readonly #steps = element("ol", "");
  readonly #status = Object.assign(element("p", "status"), { role: "status" });
  readonly #reset = Object.assign(element("button", "", "Reset"), { onclick: () => this.#start() });
  readonly #link = Object.assign(element("a", "link", "Open in Rehearsal"), { target: "_blank", rel: "noopener", hidden: true });

  #toml = "";
  #scenario: Scenario = { title: "", steps: [], modules: {} };
  #shown = { module: "", file: ROOT };
  /** Counts changes, so that an outdated run is never shown. */
  #revision = 0;
  #running = Promise.resolve();

  /** `site` is where the full page is, unless the attribute of that name says otherwise. */
  constructor(engine: (scenario: string) => Engine, site?: string) {
    super();
    [this.#engine, this.#site] = [engine, site];
  }

  connectedCallback(): void {
    if (this.shadowRoot) return;
    const run = Object.assign(element("button", "primary", "Run"), { onclick: () => this.#run(0) });
    const header = element("div", "header", this.#title, this.#link, this.#reset, run);
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [styles()];
    shadow.append(element("div", "frame", header, this.#tabs, this.#code.box, this.#status, this.#steps));
    this.#load().catch((error: unknown) => this.#complain(error));
  }

  async #load(): Promise<void> {
    // The parser connects an element before it has read what is inside.
    if (document.readyState === "loading") await new Promise((parsed) => addEventListener("DOMContentLoaded", parsed));
    const src = this.getAttribute("src");
    const response = src === null ? undefined : await fetch(src).catch(() => Response.error());
    if (response?.ok === false) throw new Error(`${src ?? ""} could not be loaded.`);
    this.#toml = response ? await response.text() : dedent(this.textContent ?? "");
    this.#start();
  }

  #start(): void {
    this.#revision += 1;
    this.#reset.hidden = true;
    const read = parse(this.#toml) as Partial<Scenario>;
    if (!Array.isArray(read.steps)) throw new Error("This is not a scenario: it has no steps.");
    this.#scenario = { title: "", modules: {}, ...read, steps: read.steps };
    this.#title.textContent = this.#scenario.title;
    this.#showFile(this.#moduleAt(read.steps.length), ROOT);
    this.#showSteps([], "");
    this.#updateLink();
  }

  /** Unedited, it is the author's own text, so that the engine's errors name the author's lines. */
  #text(): string {
    return this.#reset.hidden ? this.#toml : toToml(this.#scenario);
  }

  /** The module that was published last, up to and with this step. */
  #moduleAt(position: number): string {
    return this.#scenario.steps.slice(0, position + 1).findLast((step) => step.publish !== undefined)?.publish ?? "";
  }

  #files(module: string): Record<string, string> {
    const source = this.#scenario.modules[module] ?? "";
    return typeof source === "string" ? { [ROOT]: source } : source;
  }

  #showFile(module: string, file: string): void {
    if (!(file in this.#files(module))) file = SCRIPT_ROOT;
    this.#shown = { module, file };
    const tab = (name: string, path: string): Node => {
      const ariaPressed = String(name === module && path === file);
      const button = element("button", "", path === ROOT || path === SCRIPT_ROOT ? name : `${name}/${path}`);
      const onclick = (): void => {
        const position = [...this.#tabs.children].indexOf(button);
        this.#showFile(name, path);
        (this.#tabs.children[position] as HTMLElement).focus();
      };
      return Object.assign(button, { ariaPressed, onclick });
    };
    // A shared project has a manifest in each version, and nearly always the same one.
    const paths = (name: string): string[] => Object.keys(this.#files(name)).filter((path) => path !== MANIFEST || path === file);
    const tabs = Object.keys(this.#scenario.modules).flatMap((name) => paths(name).map((path) => tab(name, path)));
    this.#tabs.replaceChildren(...(tabs.length > 1 ? tabs : []));
    const binary = paths(module).find((path) => path.endsWith(".wasm"));
    this.#code.show(`${binary ?? file} of ${module}`, binary ? "// A compiled module." : (this.#files(module)[file] ?? ""), !binary);
  }

  #showSteps(outcomes: Outcome[], status: string): void {
    const actions = (position: number): Actions => ({
      showPlace: ({ file, line }) => {
        this.#showFile(this.#moduleAt(position), file);
        this.#code.selectLine(line);
      },
      apply: (fix) => this.#apply(position, fix),
    });
    this.#steps.replaceChildren(...this.#scenario.steps.map((step, position) => stepItem(step, outcomes[position], actions(position))));
    this.#status.textContent = status;
    this.#status.classList.remove("bad");
  }

  #edit(text: string): void {
    const { module, file } = this.#shown;
    this.#scenario.modules[module] = { ...this.#files(module), [file]: text };
    this.#reset.hidden = false;
    this.#run(TYPING_PAUSE_MILLISECONDS);
  }

  #apply(position: number, fix: Fix): void {
    Object.assign(this.#scenario.modules, fix.modules);
    this.#scenario.steps.splice(position, 1, ...fix.steps);
    this.#showFile(this.#moduleAt(position + fix.steps.length - 1), ROOT);
    this.#reset.hidden = false;
    this.#run(0);
  }

  #run(delay: number): void {
    const revision = ++this.#revision;
    const isCurrent = (): boolean => revision === this.#revision;
    const play = async (): Promise<void> => {
      if (!isCurrent()) return;
      const outcomes = await this.#engine(this.#toml).ask<Outcome[]>({ run: this.#text() });
      const last = outcomes.slice(STEPS_IN_SIGHT).at(-1);
      if (isCurrent()) this.#showSteps(outcomes, last ? `Last step: ${last.result}` : "");
    };
    this.#showSteps([], "Running…");
    this.#updateLink();
    const queue = (): unknown => (this.#running = this.#running.then(play).catch((error: unknown) => this.#complain(error)));
    setTimeout(queue, delay);
  }

  /** It waits for neither the engine nor a pause in typing, so the link holds each edit as soon as it is made. */
  #updateLink(): void {
    const [site, revision] = [this.getAttribute("site") ?? this.#site, this.#revision];
    if (site === undefined) return;
    const show = (hash: string): void => {
      const { href, protocol } = new URL(site + hash, document.baseURI);
      if (revision === this.#revision && /^https?:$/.test(protocol)) Object.assign(this.#link, { href, hidden: false });
    };
    writeHash(this.#text()).then(show).catch((error: unknown) => this.#complain(error));
  }

  #complain(error: unknown): void {
    this.#status.textContent = error instanceof Error ? error.message : String(error);
    this.#status.classList.add("bad");
  }
}
