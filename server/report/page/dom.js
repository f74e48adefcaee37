"use strict";
// Making elements. Names come from clients, so they only ever become text nodes, never markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {Node | string | false | undefined} Child */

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

/**
 * Replaces an element's children.
 * @param {Element} parent
 * @param {Child[]} children
 */
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) {
    if (child) parent.append(typeof child === "string" ? printable(child) : child);
  }
}

/**
 * @template {Element} E
 * @param {E} made
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(made, attributes, children) {
  for (const name in attributes) {
    if (attributes[name] !== undefined) made.setAttribute(name, String(attributes[name]));
  }
  if (children.length > 0) fill(made, children);
  return made;
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
const element = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
const shape = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * A link that selects a call.
 * @type {(seq: number, ...children: Child[]) => HTMLElement}
 */
const callLink = (seq, ...children) => element("a", { href: `#call=${seq}` }, ...children);

/** @type {(tone: string, text: string) => HTMLElement} */
const pill = (tone, text) => element("span", { class: `pill ${tone}` }, text);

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
 * Scrolls a row to the middle of its box, unless it is in sight already.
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

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A time since the start.
 * @param {number} ms
 */
const moment = (ms) => `${(ms / 1000).toFixed(3)} s`;

/** @param {number} ms */
const duration = (ms) => (ms < 1000 ? `${ms} ms` : `${Number((ms / 1000).toFixed(1))} s`);
