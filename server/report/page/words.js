// Phrases that several parts of the page use.

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A time since the start.
 * @param {number} ms
 */
const timestamp = (ms) => `${(ms / 1000).toFixed(3)} s`;

/** @param {number} ms */
function duration(ms) {
  if (ms < 1000) return `${ms} ms`;
  const [size, unit] = ms < 120e3 ? [1e3, "s"] : ms < 7200e3 ? [60e3, "min"] : [3600e3, "h"];
  return `${Number((ms / size).toFixed(1))} ${unit}`;
}

/** @type {(items: Child[], separator: string) => Child[]} */
const joined = (items, separator) =>
  items.filter(Boolean).flatMap((item, index) => (index > 0 ? [separator, item] : [item]));

/** @param {string} text */
const withFullStop = (text) => (/[.!?]$/.test(text) ? text : `${text}.`);

/** @param {string} text */
const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * A link that selects a call, given its `seq` or what `referenceTo` returns.
 * @type {(reference: number | string, ...children: Child[]) => HTMLElement}
 */
const callLink = (reference, ...children) =>
  element("a", { href: `#call=${reference}`, "data-call": reference }, ...children);

/** @param {{call: string, object: string, path?: string}} call */
function callText({ call, object, path }) {
  return path || object ? `${call} on ${path || object}` : call;
}

/**
 * What a window waits for, to follow "waiting for".
 * @param {Wait} wait
 */
function waitText(wait) {
  const hint = " That call had already happened. Add past: true to until, so that it counts.";
  return `${wait.for}.${wait.already_happened ? hint : ""}`;
}

/**
 * An unmet expectation, with a link for each number in a phrase such as "(calls 31 and 38)".
 * @param {Expectation} expectation
 */
function expectationText({ description, failures, calls, before_reset }) {
  /** @param {string} phrase */
  const linked = (phrase) =>
    phrase.split(/(calls? \d+|\d+(?!\d* more))/).map((part) => {
      const seq = Number(part.replace(/^calls? /, ""));
      return calls.includes(seq) ? callLink(seq, part) : part;
    });
  const parts = failures
    .join("; ")
    .split(/(\(calls? \d[\d, ]*(?:and \d+(?: more)?)?\))/)
    .flatMap((part, index) => (index % 2 === 1 ? linked(part) : [part]));
  return [description, soft(before_reset ? " \u2013 before a reset, " : " \u2013 ", ...parts)];
}

/** @param {Finding} finding */
function findingText({ id, object, message, section, calls = [], replay }) {
  const links = calls.filter((seq) => seq > 0).map((seq) => callLink(seq, `call ${seq}`));
  const source = [`${id} on ${object}`, section && `section \u201c${section}\u201d`, ...links];
  return [
    `${withFullStop(message)} `,
    soft(...joined(source, " \u00b7 ")),
    replay && element("div", { class: "soft" }, "To see it again: ", element("code", {}, replay)),
  ];
}
