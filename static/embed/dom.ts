export type Child = Node | string | false | undefined;

/** An element with a class and children. Strings become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** Makes a box that scrolls reachable by keyboard. */
export function scrolling(label: string, content: Node): HTMLElement {
  return Object.assign(element("div", "scroll", content), { tabIndex: 0, role: "group", ariaLabel: label });
}
