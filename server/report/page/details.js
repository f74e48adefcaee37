// All that is known of one call.

const MAX_LINKS = 5;
/** The details count as visible if this many pixels of their top are. */
const MIN_VISIBLE_HEIGHT = 200;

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
  const { write, fields = [] } = read;
  const bothPresent = read.saw === "present" && read.truth === "present";
  const withheld = fields.filter((field) => field.withheld).map((field) => field.name);
  const rows = fields
    .filter((field) => !field.withheld)
    .map((field) => comparedRow(field.name, valueLines(field.saw), valueLines(field.truth)));
  const writer = `${write.call} at ${timestamp(write.at_ms)}`;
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
        ...[sawTitle, "What was true"].map((title) => element("th", { scope: "col" }, title)),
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

/** @param {Call[]} calls */
function linksTo(calls) {
  const links = calls
    .slice(0, MAX_LINKS)
    .map((call) =>
      callLink(referenceTo(call), `${call.call} (${call.waiting ? "held" : call.seq})`),
    );
  return joined([...links, calls.length > MAX_LINKS && `${calls.length - MAX_LINKS} more`], ", ");
}

/**
 * Whether watchers had not yet been told of `write` when `call` arrived.
 * @param {Call} write
 * @param {Call} call
 */
function wasDelayedAt(write, call) {
  const lastSeq = call.arrived_seq ?? call.seq - 1;
  return (
    write.seq <= lastSeq &&
    write.actions?.some(
      ({ watchers, until_seq = Infinity, until_ms = Infinity }) =>
        watchers && until_seq >= lastSeq && until_ms >= arrivalOf(call),
    )
  );
}

/** @param {Call} call @param {Call[]} calls */
function callFacts(call, calls) {
  const waited = call.at_ms - arrivalOf(call);
  /** @param {(other: Call) => unknown} isRelated */
  const related = (isRelated) => linksTo(calls.filter(isRelated));
  /** @type {[string, ...Child[]][]} */
  const facts = [
    ["Waiting for", call.waiting && waitText(call.waiting)],
    ["Repeats", ...related((other) => other.seq === call.duplicate_of)],
    ["Repeated by", ...related((other) => other.duplicate_of === call.seq)],
    ["Missed by", ...related((other) => other.stale?.some((read) => read.write.seq === call.seq))],
    ["Delayed event", ...related((other) => wasDelayedAt(other, call))],
    [call.path ? "Path" : "Object", objectsText(call)],
    ["Kind", call.kind],
    ["Caller", call.caller],
    ["Arrived", call.arrived_ms !== undefined && timestamp(call.arrived_ms)],
    ["Held for", call.waiting && duration(waited)],
    [
      call.lost ? "Ended" : "Answered",
      !call.waiting && timestamp(call.at_ms),
      waited > 0 && `, after ${duration(waited)}`,
    ],
    ["Lost answer", call.lost && call.status > 0 && String(call.status)],
  ];
  for (const [name, value] of Object.entries(call.detail ?? {}))
    facts.push([name, valueText(value)]);
  const terms = facts.flatMap(([name, ...value]) => {
    const key = { "data-key": name };
    return value[0] ? [element("dt", key, name), element("dd", key, ...value)] : [];
  });
  return element("dl", {}, ...terms);
}

/**
 * The unmet expectations and the findings that name a call.
 * @param {Call} call
 * @param {Verdict} verdict
 */
function failuresOf(call, { expectations, findings, checks }) {
  /** @type {(tone: string, label: string, text: Child[]) => HTMLElement} */
  const box = (tone, label, text) =>
    element("div", { class: `failure ${tone}` }, element("b", {}, `${label}: `), ...text);
  return [
    ...expectations
      .filter((each) => checks === undefined && !each.passed && each.calls.includes(call.seq))
      .map((each) => box("bad", "Unmet", expectationText(each))),
    ...findings
      .filter((each) => each.calls?.includes(call.seq))
      .map((each) =>
        box(each.level === "breach" ? "bad" : "", capitalized(each.level), findingText(each)),
      ),
  ].slice(0, MAX_LINKS);
}

/** @param {Call} call */
function journalLine(call) {
  const line = { ...call, causes: undefined, number: undefined };
  const rows = JSON.stringify(line, null, 2).split("\n");
  return element(
    "details",
    {},
    element("summary", {}, `Journal line ${call.seq}`),
    element("pre", {}, ...rows.map((row) => element("div", {}, row))),
  );
}

/** @param {Call} call @param {Run} run @param {boolean} isHidden By the filter. */
function showDetails(call, { calls, verdict }, isHidden) {
  const reveal = callLink(referenceTo(call), "Clear the filter");
  // A duplicate that the API itself refused has its sentence only in the story.
  const causes = call.causes ?? verdict.story.filter(({ seq }) => seq === call.seq);
  byId("details").hidden = false;
  update(byId("details"), [
    isHidden &&
      element("p", { class: "soft", "data-key": "hidden" }, "The filter hides this call. ", reveal),
    element(
      "header",
      {},
      element("h2", {}, ...breakable(call.call)),
      pill(call.waiting ? "wait" : hasFailed(call) ? "bad" : "good", outcomeOf(call)),
      call.duplicate && pill("fault", "duplicate"),
      call.origin && pill("", call.origin),
    ),
    ...causes.map((cause) => element("p", { class: "cause" }, `${cause.text}.`)),
    ...(call.stale ?? []).map((read) => staleTable(read, "What it saw")),
    ...(call.actions ?? []).map(
      ({ watchers }) => watchers?.fields && staleTable(watchers, "Watchers saw"),
    ),
    ...failuresOf(call, verdict),
    callFacts(call, calls),
    !call.waiting && journalLine(call),
  ]);
}

/** @param {string} reference What the address asks for, if anything. */
function showNoDetails(reference) {
  byId("details").hidden = !reference;
  update(byId("details"), [reference && soft(`The journal has no call ${reference}.`)]);
}

/** On a narrow screen, the details are far from most of what selects a call. */
function revealDetails() {
  const details = byId("details");
  const { top } = details.getBoundingClientRect();
  if (top < 0 || top > innerHeight - MIN_VISIBLE_HEIGHT)
    details.scrollIntoView({ block: "nearest" });
}
