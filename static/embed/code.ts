// A small editor: a text area with invisible text, over the same text in colour.

import { type Child, element } from "./dom.ts";

const TOKENS = new RegExp(
  Object.entries({
    comment: /\/\/.*|\/\*[^]*?\*\//,
    string: /"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'|(?<![&<]|[+,:] (?='\w+[ ,>)]))'[^'\n]*'/,
    meta: /#!?\[.*\]/,
    keyword: /\b(?:as|break|const|continue|dyn|else|enum|export|false|fn|for|if|impl|import|in|let|loop|match|mod|move|mut|pub|return|self|static|struct|throw|trait|true|type|use|where|while)\b/,
    type: /\b(?:[A-Z]\w*|[iuf]\d+|[iu]size|bool|str|char)\b/,
    number: /\b\d\w*/,
  })
    .map(([name, pattern]) => `(?<${name}>${pattern.source})`)
    .join("|"),
  "g",
);

function highlight(text: string): Child[] {
  const pieces: Child[] = [];
  let end = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKENS)) {
    const kind = Object.keys(groups).find((name) => groups[name]) ?? "";
    pieces.push(text.slice(end, index), element("span", kind, token));
    end = index + token.length;
  }
  return [...pieces, text.slice(end)];
}

export class Code {
  readonly #numbers = element("pre", "numbers");
  readonly #colours = element("pre", "");
  readonly #input = element("textarea", "");
  readonly box = element("div", "code", this.#numbers, element("div", "layers", this.#colours, this.#input));

  constructor(onEdit: (text: string) => void) {
    Object.assign(this.#input, { spellcheck: false, autocapitalize: "off", wrap: "off" });
    this.#numbers.ariaHidden = this.#colours.ariaHidden = "true";
    this.#input.oninput = () => {
      this.#paint();
      onEdit(this.#input.value);
    };
    // mdBook and its like turn the page on an arrow key.
    this.#input.onkeydown = (event) => event.stopPropagation();
  }

  show(label: string, text: string, isEditable: boolean): void {
    Object.assign(this.#input, { ariaLabel: label, value: text, readOnly: !isEditable });
    this.#paint();
  }

  selectLine(line: number): void {
    const lines = this.#input.value.split("\n");
    const end = lines.slice(0, line).join("\n").length;
    this.#input.setSelectionRange(end - (lines[line - 1]?.trimStart().length ?? 0), end);
    this.#input.focus({ preventScroll: true });
    this.box.scrollTop = ((line - 4) * this.#numbers.scrollHeight) / lines.length;
    this.box.scrollIntoView({ block: "nearest" });
  }

  #paint(): void {
    const text = this.#input.value;
    this.#numbers.textContent = text.split("\n").map((_, line) => line + 1).join("\n");
    // A last line that is empty takes no room without the newline.
    this.#colours.replaceChildren(element("code", "", ...highlight(text), "\n"));
  }
}
