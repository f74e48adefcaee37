// Makes and updates elements. Names come from clients, so they only ever become text nodes.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Spells out control characters, and those that would reorder the text around them.
 * @param {string} text
 */
function printable(text) {
  return text.replace(/[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

/** @type {(children: Child[]) => Node[]} */
const toNodes = (children) =>
  children.flatMap((child) =>
    child ? [typeof child === "string" ? new Text(printable(child)) : child] : [],
  );

/**
 * Replaces an element's children.
 * @type {(parent: Element, children: Child[]) => void}
 */
const fill = (parent, children) => parent.replaceChildren(...toNodes(children));

/** @param {Node} node */
const keyOf = (node) => `${node.nodeName} ${node instanceof HTMLElement ? node.dataset.key : ""}`;

/** @param {Node} old @param {Node} wanted Has the same key. It gives up its children. */
function updateNode(old, wanted) {
  if (old.isEqualNode(wanted)) return;
  if (!(old instanceof HTMLElement && wanted instanceof HTMLElement)) {
    old.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    // The page's policy forbids the style attribute, and `open` belongs to the user.
    if (name === "style") old.style.cssText = wanted.style.cssText;
    else if (value !== null) old.setAttribute(name, value);
    else if (name !== "open") old.removeAttribute(name);
  }
  update(old, [...wanted.childNodes]);
}

/**
 * Like `fill`, but changes only what differs, so that selected text, the focus and open details
 * stay. Children are paired in order, by their tag and their `data-key`.
 * @param {Element} parent
 * @param {Child[]} children
 */
function update(parent, children) {
  const nodes = toNodes(children);
  const keys = new Set(nodes.map(keyOf));
  for (const old of [...parent.childNodes]) if (!keys.has(keyOf(old))) old.remove();
  nodes.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (old !== undefined && keyOf(old) === keyOf(node)) updateNode(old, node);
    else parent.insertBefore(node, old ?? null);
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}

/**
 * @template {Element} E
 * @param {E} made
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function initialize(made, attributes, children) {
  for (const name in attributes) {
    if (attributes[name] !== undefined) made.setAttribute(name, String(attributes[name]));
  }
  if (children.length > 0) fill(made, children);
  return made;
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
const element = (tag, attributes = {}, ...children) =>
  initialize(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
const shape = (tag, attributes, ...children) =>
  initialize(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(tone: string, text: string) => HTMLElement} */
const pill = (tone, text) => element("span", { class: `pill ${tone}` }, text);

/** @type {(...children: Child[]) => HTMLElement} */
const soft = (...children) => element("span", { class: "soft" }, ...children);

/**
 * The names whose values are true.
 * @param {Record<string, unknown>} flags
 */
function classes(flags) {
  return Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
}

/**
 * Returns a function that asks for `draw` to run before the next frame, once however often asked.
 * @param {() => void} draw
 */
function oncePerFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}

/**
 * Scrolls a row to the middle of its box, unless it is visible already.
 * @param {HTMLElement} box
 * @param {number} row
 * @param {number} rowHeight
 */
function revealRow(box, row, rowHeight) {
  const top = row * rowHeight;
  if (top < box.scrollTop || top + rowHeight > box.scrollTop + box.clientHeight) {
    box.scrollTop = (row - Math.floor((box.clientHeight / rowHeight - 1) / 2)) * rowHeight;
  }
}

/** @type {(value: number, min: number, max: number) => number} */
const clamp = (value, min, max) => Math.max(min, Math.min(value, max));
