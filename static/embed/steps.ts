// A scenario's steps and, once they have been played, their outcomes.

import type { Diagnosis, Fix, Outcome, Place, Step, Verdict } from "../api/types.ts";
import { type Child, element, scrolling } from "./dom.ts";

const MAX_LINES = 20;
const MAX_CHARACTERS = 120;
const TONES: Partial<Record<Verdict, string>> = {
  Created: "good",
  NoUpdateNeeded: "good",
  UpdatePerformed: "good",
  Committed: "good",
  Ok: "good",
  UpdatePerformedWithClientDisconnect: "warn",
  Unsupported: "warn",
};

/** What the reader can do from a diagnosis of one step. */
export interface Actions {
  showPlace(place: Place): void;
  apply(fix: Fix): void;
}

export function stepItem(step: Step, outcome: Outcome | undefined, actions: Actions): HTMLElement {
  const [[verb, subject] = [], ...options] = Object.entries(step).filter(([key]) => key !== "expect");
  const words = [subject, ...options.map(([key, value]) => `${key}=${JSON.stringify(value)}`)].join(" ");
  const brief = words.length > MAX_CHARACTERS ? `${words.slice(0, MAX_CHARACTERS)}…` : words;
  const verdict = outcome && element("span", `badge ${TONES[outcome.result] ?? "bad"}`, outcome.result);
  const heading = element("div", "step", element("code", "", element("b", "", verb), ` ${brief}`), verdict);
  return element("li", "", heading, ...(outcome ? details(outcome, actions) : []));
}

function details({ errors, logs, columns, rows = [], diagnoses = [] }: Outcome, actions: Actions): Child[] {
  const row = (tag: "th" | "td", cells: string[]): Node => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const shown = rows.slice(0, MAX_LINES).map((cells) => row("td", cells));
  return [
    errors && element("samp", "bad", errors.join("\n")),
    logs && element("samp", "comment", logs.slice(-MAX_LINES).join("\n")),
    columns && scrolling("Rows", element("table", "", row("th", columns), ...shown)),
    rows.length > MAX_LINES && element("p", "comment", `${String(MAX_LINES)} of ${String(rows.length)} rows`),
    ...diagnoses.map((diagnosis) => explanation(diagnosis, actions)),
  ];
}

function explanation({ severity, message, at, place, fixes }: Diagnosis, actions: Actions): Node {
  const prose = (text: string): Child[] => text.split("`").map((piece, position) => (position % 2 ? element("code", "", piece) : piece));
  const link = place ? Object.assign(element("button", "link", at ?? ""), { onclick: () => actions.showPlace(place) }) : undefined;
  const offer = (fix: Fix): Node => {
    const button = Object.assign(element("button", "", "Try: ", ...prose(fix.title)), { onclick: () => actions.apply(fix) });
    return element("p", "", button, " ", element("span", "comment", ...prose(fix.costs.join(" "))));
  };
  const tone = severity === "error" ? "bad" : "warn";
  return element("div", `diagnosis ${tone}`, element("p", "", ...prose(message), " ", link), ...fixes.map(offer));
}
