import { syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";

/** Classes only: the colours are in styles/editor.css, with the rest of the theme. */
export const highlighting: Extension = syntaxHighlighting(
  tagHighlighter([
    { tag: tags.keyword, class: "tok-keyword" },
    { tag: [tags.string, tags.character], class: "tok-string" },
    { tag: [tags.number, tags.bool], class: "tok-number" },
    { tag: tags.comment, class: "tok-comment" },
    { tag: [tags.typeName, tags.namespace], class: "tok-type" },
    { tag: [tags.meta, tags.macroName], class: "tok-meta" },
    {
      tag: [tags.function(tags.variableName), tags.function(tags.definition(tags.variableName))],
      class: "tok-function",
    },
  ]),
);
