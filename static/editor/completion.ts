import type { Completion, CompletionContext, CompletionResult, CompletionSource } from "@codemirror/autocomplete";
import type { Name } from "../types/Name.ts";

/** Completes tables after `db.`, keys after `env.`, and columns after a table or any other value. */
export function completeNames(declared: () => Name[]): CompletionSource {
  return (context: CompletionContext): CompletionResult | null => {
    const word = context.matchBefore(/(?<!\.)\.\w*/);
    if (!word) return null;
    const receiver = context.state.sliceDoc(Math.max(0, word.from - 200), word.from).trimEnd();
    if (/\b\d+$/.test(receiver)) return null;
    return { from: word.from + 1, options: optionsAfter(receiver, declared()), validFor: /^\w*$/ };
  };
}

function optionsAfter(receiver: string, names: Name[]): Completion[] {
  const calls = (wanted: (name: Name) => boolean): Completion[] =>
    names.filter(wanted).map(({ label, detail }) => ({ label, detail, apply: `${label}()` }));

  if (/\bdb$/.test(receiver)) return calls(({ kind }) => kind === "table");
  if (/\benv$/.test(receiver)) return calls(({ kind }) => kind === "key");
  const table = /\bdb\s*\.(\w+)\(\)$/.exec(receiver)?.[1];
  if (table !== undefined) return calls((name) => name.table === table);
  if (/\bctx$/.test(receiver)) return [{ label: "db" }, { label: "env" }];
  return names.filter(({ kind }) => kind === "column").map(({ label, detail }) => ({ label, detail }));
}
