// Every colour is mixed from the host page's text colour, so the embed follows any theme without being told.

const CSS = `
:host { display: block; margin: 1em 0; }
:host([hidden]), [hidden], .status:empty, .tabs:empty { display: none !important; }
* { box-sizing: border-box; margin: 0; }
.frame {
  all: initial; display: block; overflow: hidden; color: inherit; font: 14px/1.5 system-ui, sans-serif;
  --line: color-mix(in srgb, currentcolor 22%, transparent); --shade: color-mix(in srgb, currentcolor 5%, transparent);
  border: 1px solid var(--line); border-radius: 8px;
}
pre, code, samp, textarea, table { font: 13px/20px ui-monospace, Menlo, Consolas, monospace; tab-size: 4; }
.header { display: flex; flex-wrap: wrap; gap: 6px 12px; align-items: center; padding: 8px 12px; }
strong { flex: 1 1 12em; }
button { padding: 4px 12px; border: 1px solid var(--line); border-radius: 6px; background: none; color: inherit; font: inherit; text-align: start; cursor: pointer; }
button:hover { background: var(--shade); }
button.primary { border-color: transparent; background: #5a3fd6; color: #fff; font-weight: 600; }
.link { padding: 0; border: 0; color: inherit; text-decoration: underline; }
.tabs { display: flex; overflow-x: auto; }
.tabs button { border: 0; border-radius: 0; outline-offset: -2px; white-space: nowrap; }
[aria-pressed="true"] { box-shadow: inset 0 -2px #7d66ea; font-weight: 600; }
.code { display: flex; align-items: start; max-height: var(--rehearsal-code-height, 420px); overflow: auto; border-top: 1px solid var(--line); background: var(--shade); }
.code:focus-within { outline: 2px solid #7d66ea; outline-offset: -2px; }
.code pre, textarea { padding: 10px; }
.code .numbers { padding-right: 0; text-align: end; user-select: none; }
.layers { position: relative; flex: 1 0 auto; }
textarea { position: absolute; inset: 0; width: 100%; height: 100%; overflow: hidden; border: 0; outline: 0; background: none; color: inherit; -webkit-text-fill-color: transparent; resize: none; }
::selection { background: #7d66ea55; }
ol { padding: 0; list-style: none; }
li, .status { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; padding: 6px 12px; border-top: 1px solid var(--line); overflow-wrap: anywhere; }
.step { display: flex; flex-wrap: wrap; gap: 0 12px; justify-content: space-between; }
samp, .status { white-space: pre-wrap; }
.diagnosis { display: grid; gap: 6px; padding: 8px 10px; border-left: 3px solid var(--hue); background: var(--shade); }
.scroll { overflow: auto; }
table { border-collapse: collapse; white-space: nowrap; }
th, td { padding: 2px 10px; border: 1px solid var(--line); text-align: start; }
.badge { font-size: 13px; font-weight: 600; }
.good, .string { --hue: #12a150; }
.warn, .meta, .number { --hue: #c77700; }
.bad { --hue: #f0283c; }
.keyword { --hue: #b04df0; }
.type { --hue: #1492cc; }
.comment, .numbers { --hue: #808080; }
.badge, samp, .status.bad, .comment, .numbers, pre span { color: color-mix(in srgb, var(--hue) 55%, currentcolor); }
`;

let sheet: CSSStyleSheet | undefined;

export function styles(): CSSStyleSheet {
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(CSS);
  return sheet;
}
