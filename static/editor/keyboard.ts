import { acceptCompletion, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

/** Tab passes through the editor until the user clicks or types in it, and again after Escape. */
const tabNeverTraps = EditorView.domEventObservers({
  keyup(event: KeyboardEvent, view: EditorView): void {
    if (event.key === "Escape") view.setTabFocusMode(true);
  },
  keydown(event: KeyboardEvent, view: EditorView): void {
    if (!["Tab", "Shift", "Escape"].includes(event.key)) view.setTabFocusMode(false);
  },
  focus(_event: FocusEvent, view: EditorView): void {
    view.setTabFocusMode(true);
  },
  click(_event: MouseEvent, view: EditorView): void {
    view.setTabFocusMode(false);
  },
});

/** The browser's own undo, from its menu, knows nothing of the text and would scramble it. */
const noNativeUndo = EditorView.domEventHandlers({
  beforeinput: (event: InputEvent): boolean => event.inputType.startsWith("history"),
});

export const keyboard: Extension = [
  tabNeverTraps,
  noNativeUndo,
  keymap.of([
    ...closeBracketsKeymap,
    // The page publishes on Mod-Enter.
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...searchKeymap,
    ...lintKeymap,
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
  ]),
];
