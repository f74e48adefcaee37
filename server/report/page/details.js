// All that is known of one call.

/** @param {object} value */
const isTag = (value) => Object.keys(value).join() === "Key,Value";

/**
 * Much as YAML would have it, and a tag as KEY = VALUE.
 * @param {any} value
 * @returns {string}
 */
function valueText(value) {
  if (value === undefined) return "\u2013";
  if (value === null || typeof value !== "object") return String(value);
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  if (isTag(value)) return `${value.Key} = ${value.Value}`;
  return Object.entries(value)
    .map(([key, member]) => `${key}: ${valueText(member)}`)
    .join(", ");
}

/**
 * Lets a long name break after its dots and slashes.
 * @param {string} name
 */
const breakable = (name) =>
  (name.match(/[^./]*[./]?/g) ?? []).flatMap((part) => [part, element("wbr")]);

/**
 * A block for each item of a list, and a line for each member of an item.
 * @param {any} value
 * @returns {Child[]}
 */
function valueLines(value) {
  if (Array.isArray(value)) {
    if (value.length === 0) return [valueText(undefined)];
    return value.map((item) => element("p", {}, ...valueLines(item)));
  }
  if (value === null || typeof value !== "object" || isTag(value)) return [valueText(value)];
  return Object.keys(value).map((key) => element("div", {}, `${key}: ${valueText(value[key])}`));
}

/** @type {(name: string, saw: Child[], truth: Child[]) => HTMLElement} */
const comparedRow = (name, saw, truth) =>
  element(
    "tr",
    {},
    element("th", { scope: "row" }, ...breakable(name)),
    element("td", { class: "saw" }, ...saw),
    element("td", { class: "truth" }, ...truth),
  );

/**
 * What a call saw of one object, beside what was true.
 * @param {StaleRead} read
 * @param {string} sawTitle
 */
function staleTable(read, sawTitle) {
  const { write } = read;
  const bothPresent = read.saw === "present" && read.truth === "present";
  const withheld = read.fields.filter((field) => field.withheld).map((field) => field.name);
  const rows = read.fields
    .filter((field) => !field.withheld)
    .map((field) => comparedRow(field.name, valueLines(field.saw), valueLines(field.truth)));
  const writer = `${write.call} at ${moment(write.at_ms)}`;
  return element(
    "table",
    {},
    element(
      "caption",
      {},
      `It was ${read.change} by `,
      write.seq ? callLink(write.seq, writer) : writer,
      ".",
      withheld.length > 0 && ` Also different, but kept out of reports: ${withheld.join(", ")}.`,
    ),
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        ...["", sawTitle, "What was true"].map((title) => element("th", { scope: "col" }, title)),
      ),
    ),
    element(
      "tbody",
      {},
      bothPresent
        ? comparedRow(read.object, ["an old version"], ["a newer one"])
        : comparedRow(read.object, [read.saw], [read.truth]),
      ...rows,
    ),
  );
}

/**
 * Links to the first calls that could not see a write.
 * @param {Call} write
 * @param {Call[]} calls
 */
function missedBy(write, calls) {
  const readers = calls.filter((call) => call.stale?.some((read) => read.write.seq === write.seq));
  const links = readers
    .slice(0, 5)
    .flatMap((call, index) => [
      index > 0 && ", ",
      callLink(call.seq, `${call.call} (${call.seq})`),
    ]);
  return readers.length > 5 ? [...links, ` and ${readers.length - 5} more`] : links;
}

/** @param {Call} call @param {Call[]} calls */
function factsOf(call, calls) {
  const waited = call.at_ms - (call.arrived_ms ?? call.at_ms);
  /** @type {[string, ...Child[]][]} */
  const facts = [
    ["Object", call.objects?.join(", ") ?? call.object],
    ["Kind", call.kind],
    ["Caller", call.caller],
    ["Arrived", call.arrived_ms !== undefined && moment(call.arrived_ms)],
    ["Answered", !call.waiting && moment(call.at_ms), waited > 0 && `, after ${duration(waited)}`],
    ["Lost answer", call.lost && call.status > 0 && String(call.status)],
    ["Missed by", ...(call.actions ? missedBy(call, calls).filter(Boolean) : [])],
  ];
  for (const [name, value] of Object.entries(call.detail ?? {}))
    facts.push([name, valueText(value)]);
  return element(
    "dl",
    {},
    ...facts.flatMap(([name, ...value]) =>
      value[0] ? [element("dt", {}, name), element("dd", {}, ...value)] : [],
    ),
  );
}

/** @param {Call} call */
function journalLine(call) {
  const lines = JSON.stringify({ ...call, causes: undefined }, null, 2).split("\n");
  return element(
    "details",
    {},
    element("summary", {}, `Journal line ${call.seq}`),
    element("pre", {}, ...lines.map((line) => element("div", {}, line))),
  );
}

/** @param {Call | undefined} call @param {Call[]} calls All of them. */
function showDetails(call, calls) {
  byId("details").hidden = call === undefined;
  if (call === undefined) return;
  fill(byId("details"), [
    element(
      "header",
      {},
      element("h2", {}, call.call),
      pill(call.waiting ? "wait" : hasFailed(call) ? "bad" : "good", outcomeOf(call)),
      call.duplicate && pill("fault", "duplicate"),
      call.origin && pill("", call.origin),
    ),
    ...(call.causes ?? []).map((cause) => element("p", { class: "told" }, `${cause.text}.`)),
    ...(call.stale ?? []).map((read) => staleTable(read, "What it saw")),
    ...(call.actions ?? []).map(
      ({ watchers }) => watchers?.fields && staleTable(watchers, "Watchers saw"),
    ),
    factsOf(call, calls),
    !call.waiting && journalLine(call),
  ]);
}
