import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { unifiedMergeView } from "@codemirror/merge";
import { Annotation, Compartment, EditorState, type Extension, type Line, type Text } from "@codemirror/state";
import { EditorView, drawSelection, highlightActiveLine, lineNumbers } from "@codemirror/view";
import type { LineFuel } from "../types/LineFuel.ts";
import type { Mark } from "../types/Mark.ts";
import type { Name } from "../types/Name.ts";
import { completeNames } from "./completion.ts";
import { changesBetween } from "./diff.ts";
import { fuelGutter, setFuel } from "./fuel-gutter.ts";
import { highlighting } from "./highlighting.ts";
import { keyboard } from "./keyboard.ts";
import { rust } from "./rust.ts";
import { typescript } from "./typescript.ts";

/** Set on changes that came from the page, which need not be told of them. */
const fromPage = Annotation.define<true>();
const comparison = new Compartment();

/** One CodeMirror view over many files, each with its own selection. Undo is the page's, which outlasts a reload. */
export class Editor {
  private readonly view: EditorView;
  private readonly onChange: (file: string, text: string) => void;
  private readonly hidden = new Map<string, EditorState>();
  private file: string | undefined;
  private names: Name[] = [];

  constructor(parent: Element, onChange: (file: string, text: string) => void) {
    this.view = new EditorView({ parent });
    this.onChange = onChange;
  }

  /** Shows `file`, and brings it up to `text`. While the user is typing, as after Ctrl+Z, the cursor goes to the change. */
  open(file: string, text: string): void {
    if (file !== this.file) {
      if (this.file !== undefined) this.hidden.set(this.file, this.view.state);
      this.file = file;
      this.view.setState(this.hidden.get(file) ?? EditorState.create({ doc: text, extensions: this.extensions(file) }));
    }
    const { state, hasFocus } = this.view;
    const changes = state.changes(changesBetween(state.doc, state.toText(text)));
    if (changes.empty) return;
    let anchor = 0;
    changes.iterChangedRanges((_fromA, _toA, _fromB, toB) => (anchor = toB));
    this.view.dispatch({ changes, annotations: fromPage.of(true), ...(hasFocus && { selection: { anchor }, scrollIntoView: true }) });
  }

  /** Shows the differences from `original` in place, or none. */
  compareWith(original: string | undefined): void {
    // The merge view keeps its first original for as long as it is configured.
    this.view.dispatch({ effects: comparison.reconfigure([]) });
    if (original === undefined) return;
    this.view.dispatch({ effects: comparison.reconfigure(unifiedMergeView({ original, mergeControls: false })) });
  }

  annotate(marks: Mark[], fuel: LineFuel[]): void {
    const { state } = this.view;
    const diagnostics = marks.map(({ line, severity, message }): Diagnostic => {
      const { from, to, text } = lineAt(state.doc, line);
      return { from: from + indentOf(text), to, severity, message };
    });
    this.view.dispatch(setDiagnostics(state, diagnostics), { effects: setFuel.of(fuel) });
  }

  complete(names: Name[]): void {
    this.names = names;
  }

  reveal(line: number, focus: boolean): void {
    const { from, text } = lineAt(this.view.state.doc, line);
    const anchor = from + indentOf(text);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    if (focus) this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }

  private extensions(file: string): Extension {
    return [
      file.endsWith(".rs") ? [rust(), autocompletion({ override: [completeNames(() => this.names)], icons: false })] : [],
      /\.[jt]s$/.test(file) ? [typescript, indentUnit.of("  ")] : [],
      lineNumbers(),
      fuelGutter,
      drawSelection(),
      highlightActiveLine(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      highlighting,
      keyboard,
      comparison.of([]),
      EditorView.contentAttributes.of({ "aria-label": `Source of ${file}`, tabindex: "0" }),
      EditorView.updateListener.of(({ transactions, state }): void => {
        if (transactions.some((change) => change.docChanged && !change.annotation(fromPage))) {
          this.onChange(file, state.doc.toString());
        }
      }),
    ];
  }
}

function lineAt(doc: Text, line: number): Line {
  return doc.line(Math.min(Math.max(line, 1), doc.lines));
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}
