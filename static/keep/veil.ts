// Masks secrets in the document itself, so that no view can forget to. It happens before anything is painted.

type Mask = (text: string) => string;

/** What the user writes is theirs to see. */
const EXEMPT = ".cm-content, .cm-gutters, textarea";

const masked = new WeakMap<Node, { original: string; shown: string }>();
let mask: Mask | undefined;

const observer = new MutationObserver((changes) => {
  for (const { type, target, addedNodes } of changes) {
    for (const node of type === "childList" ? addedNodes : [target]) cover(node);
  }
  observer.takeRecords();
});

function rewrite(node: Text | Attr): void {
  const [present, last] = [node.nodeValue ?? "", masked.get(node)];
  const original = last?.shown === present ? last.original : present;
  const shown = mask?.(original) ?? original;
  masked.set(node, { original, shown });
  if (shown !== present) node.nodeValue = shown;
}

function cover(node: Node): void {
  if ((node instanceof Element ? node : node.parentElement)?.closest(EXEMPT)) return;
  if (node instanceof Text) rewrite(node);
  if (!(node instanceof Element)) return;
  for (const attribute of node.attributes) {
    if (attribute.name === "title" || attribute.name === "placeholder") rewrite(attribute);
  }
  node.childNodes.forEach(cover);
}

/** From now on, all text on the page is shown through this mask. Without one, it is shown as it is. */
export function veil(next: Mask | undefined): void {
  observer.disconnect();
  if (!mask && !next) return;
  mask = next;
  cover(document.body);
  if (mask) observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["title", "placeholder"] });
}
