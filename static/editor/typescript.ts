// Colours for TypeScript. A full grammar would be in the download of those who write only Rust.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const KEYWORDS =
  "as|async|await|break|case|catch|class|const|continue|default|do|else|enum|export|extends|finally|for|from|function|if|import|in|" +
  "instanceof|interface|let|new|of|return|satisfies|switch|this|throw|try|type|typeof|using|var|while|yield";

const TOKENS: [RegExp, string | null][] = [
  [/^\/\/.*/, "comment"],
  [/^"(?:\\.|[^"\\])*"?|^'(?:\\.|[^'\\])*'?/, "string"],
  [/^\d[\w.]*|^(?:true|false|null|undefined)\b/, "number"],
  [new RegExp(`^(?:${KEYWORDS})\\b(?!:)`), "keyword"],
  [/^[A-Z][\w$]*/, "typeName"],
  [/^\.?[\w$]+(?=\()/, "variableName.function"],
  [/^\.?[\w$]+/, null],
];

/** What may go on over several lines: how it opens, the rest of it up to its end, and its colour. */
const SPANS = [
  { opening: "/*", rest: /^.*?\*\//, style: "comment" },
  { opening: "`", rest: /^(?:\\.|[^`\\])*`/, style: "string" },
];

interface State {
  open?: (typeof SPANS)[number];
}

function token(stream: StringStream, state: State): string | null {
  const span = (state.open ??= SPANS.find(({ opening }) => stream.match(opening)));
  if (span) {
    if (stream.match(span.rest)) state.open = undefined;
    else stream.skipToEnd();
    return span.style;
  }
  const found = TOKENS.find(([pattern]) => stream.match(pattern));
  if (!found) stream.next();
  return found?.[1] ?? null;
}

export const typescript = StreamLanguage.define<State>({ startState: () => ({}), token, languageData: { commentTokens: { line: "//" } } });
