// The top of the page: how the run ended, and why.

/** Of each sort of remark. The others are behind "N more". */
const MAX_OPEN_REMARKS = 5;
const MAX_REMARKS = 200;

/**
 * For `check-broker`, a breach decides the result even if another check could not finish.
 * @param {Verdict} verdict
 */
const brokerBreach = (verdict) => verdict.checks !== undefined && breachesOf(verdict)[0];

/** @param {Verdict} verdict @returns {[tone: string, text: string]} */
function resultOf(verdict) {
  const { command, error, expected_failure: expected, passed } = verdict;
  if (error && !brokerBreach(verdict)) return ["bad", "Not judged"];
  if (expected)
    return expected.passed ? ["fault", "Failed as expected"] : ["bad", "Did not fail as expected"];
  if (command?.timed_out) return ["bad", "Timed out"];
  if (command?.status) return ["bad", `Failed with status ${command.status}`];
  return passed ? ["good", "Passed"] : ["bad", "Failed"];
}

/** @param {string} tone @param {string} text */
function showResult(tone, text) {
  byId("result").hidden = false;
  byId("result").className = `pill ${tone}`;
  update(byId("result"), [text]);
}

/** @type {(tone: string, label: string, ...text: Child[]) => HTMLElement} */
function remark(tone, label, ...text) {
  const content = element("div", {}, ...text);
  // Without its numbers, so that a live count does not make it another remark.
  const key = `${label} ${content.textContent?.replace(/\d+/g, "")}`;
  return element("li", { "data-key": key }, pill(tone, label), content);
}

/** @type {(reference: number | string, text: string) => HTMLElement} */
function sentenceLink(reference, text) {
  const label = typeof reference === "number" ? `call ${reference}` : "show";
  const link = callLink(reference, `${text} `, element("u", {}, label));
  link.className = "sentence";
  return link;
}

/** @type {(tone: string, label: string, sentences: Sentence[]) => HTMLElement[]} */
const sentenceRemarks = (tone, label, sentences) =>
  sentences.map(({ seq, text }) => remark(tone, label, sentenceLink(seq, `${text}.`)));

/** @param {Run} run */
function heldRemarks({ id, verdict, calls }) {
  const held = id ? calls.filter((call) => call.waiting) : verdict.held;
  return held.flatMap((call) => {
    if (!call.waiting) return [];
    const { rule } = call.waiting;
    const state = id ? `is held by rule ${rule}` : `was still held by rule ${rule} at the end`;
    const text = `${callText(call)} ${state}, waiting for ${waitText(call.waiting)}`;
    return [remark("wait", "held", sentenceLink(referenceTo(call), text))];
  });
}

/** @param {Run} run */
function ruleRemarks({ id, verdict }) {
  return verdict.faults.flatMap(({ name, passed, match = [], closest: [near] = [], waited }) => {
    if (waited) {
      const text = `The limit of rule ${name} ran out while it was waiting for ${waitText(waited)}`;
      return [remark("", "limit", text)];
    }
    if (passed) return [];
    const why = near
      ? ` The closest call, ${callText(near)}, ${near.reason}.`
      : ` No call matched ${match.join(" or ")}.`;
    return id
      ? [remark("", "not yet", `Rule ${name} has not fired.`, soft(why))]
      : [remark("bad", "unmet", `Rule ${name} never fired.`, soft(why))];
  });
}

/** @param {Run} run */
function expectationRemarks({ id, verdict }) {
  // Those of `check-broker` only repeat its findings.
  if (verdict.checks !== undefined) return [];
  return verdict.expectations
    .filter((each) => !each.passed)
    .map((each) =>
      id && each.calls.length === 0
        ? remark("", "not yet", ...expectationText(each))
        : remark("bad", "unmet", ...expectationText(each)),
    );
}

/** @param {Verdict} verdict @param {string} level */
function findingRemarks({ findings, checks }, level) {
  /** @type {Map<string, Finding>} */
  const distinct = new Map();
  for (const each of findings) {
    // Several checks of a broker may show the same mistake of one plan.
    const key = `${each.id} ${checks === undefined ? each.object : each.plan} ${each.message}`;
    if (each.level === level && !distinct.has(key)) distinct.set(key, each);
  }
  const tone = level === "breach" ? "bad" : "fault";
  return [...distinct.values()].map((each) => remark(tone, level, ...findingText(each)));
}

/** @param {Verdict} verdict */
function problemRemarks({ errors = [], not_removed = [], expected_failure: expected }) {
  return [
    ...errors.map((text) => remark("bad", "error", withFullStop(capitalized(text)))),
    ...not_removed.map((text) => remark("bad", "left", `Not removed: ${withFullStop(text)}`)),
    ...(expected?.reason
      ? [remark("bad", "unmet", withFullStop(capitalized(expected.reason)))]
      : []),
  ];
}

/** @param {Verdict} verdict */
function noteRemarks({ notes, hosts_refused, journal_dropped: dropped, fast_forward: times }) {
  const notSkipped = duration(times?.not_skipped_ms ?? 0);
  return [
    ...notes.map(({ message, count }) => (count > 1 ? `${message} (${count} times)` : message)),
    ...hosts_refused.map(
      (host) => `Raceway refused a connection to ${host}. To allow it, pass --allow-host ${host}`,
    ),
    dropped > 0 && `The journal no longer has the first ${counted(dropped, "call")}`,
    times?.reason && `Fast-forwarding could not skip ${notSkipped}, because ${times.reason}`,
  ].flatMap((text) => (text ? [remark("", "note", withFullStop(text))] : []));
}

/**
 * Keeps a long list of remarks from pushing the chart off the screen.
 * @param {HTMLElement[]} remarks
 * @param {number} sort Tells this list from the others.
 */
function folded(remarks, sort) {
  const rest = remarks.slice(MAX_OPEN_REMARKS, MAX_REMARKS);
  if (rest.length < 2) return remarks;
  const omitted = remarks.length - MAX_REMARKS;
  const more = element(
    "details",
    {},
    element("summary", {}, `${remarks.length - MAX_OPEN_REMARKS} more`),
    element("ul", {}, ...rest),
    omitted > 0 && soft(`The verdict has the last ${omitted}.`),
  );
  return [
    ...remarks.slice(0, MAX_OPEN_REMARKS),
    element("li", { class: "more", "data-key": sort }, more),
  ];
}

/**
 * The headline, if something matters more than the story.
 * @param {Run} run
 * @returns {Child}
 */
function urgentHeadline({ verdict, calls }) {
  const breach = brokerBreach(verdict);
  if (breach) return `The broker breaks the specification: ${breach.message}`;
  if (verdict.error) return `Raceway cannot judge this run: ${verdict.error}`;
  if (verdict.checks !== undefined) return "The checks found no breach of a MUST";
  const held = calls.find((call) => call.waiting);
  const cause = held?.causes?.find(({ rule }) => rule === held.waiting?.rule);
  return held && callLink(referenceTo(held), cause?.text ?? `${callText(held)} is being held`);
}

/** @param {Run} run */
function runFacts({ verdict, upstreams }) {
  const { checks, fast_forward: times, parked } = verdict;
  const facts = [
    checks !== undefined && counted(checks, "check"),
    counted(verdict.calls, "call"),
    parked > 0 && `${parked.toLocaleString("en")} held`,
    ...(checks === undefined ? upstreams : []).map((name) => `${name} through an upstream`),
    times &&
      times.client_ms - times.wall_ms >= MIN_PAUSE_MS &&
      `${duration(times.client_ms)} fast-forwarded in ${duration(times.wall_ms)}`,
    checks === undefined && `seed ${verdict.seed}`,
    verdict.faults.some(({ fired }) => fired > 0) && `fingerprint ${verdict.fingerprint}`,
  ];
  return joined(
    facts.map((fact) => fact && element("span", {}, fact)),
    " \u00b7 ",
  );
}

/** @param {Run} run */
function showSummary(run) {
  const { verdict } = run;
  const { finding, description, checks } = verdict;
  const { earlier, main } = storyOf(run);
  const urgent = urgentHeadline(run);
  const quiet = verdict.calls > 0 ? "No fault changed any call" : "No call has reached Raceway";
  const [first, ...then] = urgent ? [] : main;
  update(byId("cause"), [urgent ?? (first ? callLink(first.seq, first.text) : quiet)]);
  if (!run.id) {
    showResult(...resultOf(verdict));
    document.title = finding?.name ?? byId("cause").textContent ?? "";
  }
  update(byId("facts"), runFacts(run));
  update(byId("finding"), [
    finding && element("a", { href: finding.index }, "All findings"),
    finding && ` / ${finding.name}`,
  ]);
  update(byId("description"), [
    description !== null && checks === undefined && `Scenario: ${description}`,
  ]);
  const remarks = [
    sentenceRemarks("fault", "then", then),
    problemRemarks(verdict),
    heldRemarks(run),
    expectationRemarks(run),
    findingRemarks(verdict, "breach"),
    ruleRemarks(run),
    sentenceRemarks("", "earlier", urgent ? [...earlier, ...main] : earlier),
    findingRemarks(verdict, "warning"),
    noteRemarks(verdict),
  ];
  update(byId("story"), remarks.flatMap(folded));
}
