// The top of the page: how the run ended, and why.

const MOST_FINDINGS = 20;

/** @param {Verdict} verdict @returns {[tone: string, text: string]} */
function resultOf({ command, expected_failure: expected, passed }) {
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
  fill(byId("result"), [text]);
}

/** @param {Verdict} verdict @param {boolean} live Then what is unmet may yet be met. */
function remarksOn(verdict, live) {
  const unmet = () => (live ? pill("", "not yet") : pill("bad", "unmet"));
  const findings = verdict.findings.filter((finding) => finding.level !== "note");
  const dropped = verdict.journal_dropped;
  /** @type {(label: HTMLElement, ...text: Child[]) => HTMLElement} */
  const remark = (label, ...text) => element("li", {}, label, element("span", {}, ...text));
  return [
    ...verdict.story
      .slice(1)
      .map(({ seq, text }) => remark(pill("fault", "then"), callLink(seq, `${text}.`))),
    ...verdict.faults
      .filter((fault) => !fault.passed)
      .map((fault) => remark(unmet(), `Rule ${fault.name} has not fired.`)),
    ...verdict.expectations
      .filter((each) => !each.passed)
      .map(({ description, failures }) =>
        remark(
          unmet(),
          description,
          element("span", { class: "soft" }, ` \u2013 ${failures.join("; ")}`),
        ),
      ),
    ...findings
      .slice(0, MOST_FINDINGS)
      .map(({ level, id, object, message }) =>
        remark(pill(level === "breach" ? "bad" : "", level), `${id} on ${object}: ${message}`),
      ),
    findings.length > MOST_FINDINGS &&
      remark(pill("", "more"), `The verdict has ${findings.length - MOST_FINDINGS} more findings.`),
    dropped > 0 &&
      remark(
        pill("", "dropped"),
        `The journal no longer has the first ${counted(dropped, "call")}.`,
      ),
  ];
}

/** @param {Verdict} verdict @param {boolean} live */
function showSummary(verdict, live) {
  const [first] = verdict.story;
  const quiet = verdict.calls > 0 ? "No fault changed any call" : "No call has reached Raceway";
  if (!live) showResult(...resultOf(verdict));
  fill(byId("cause"), [first ? callLink(first.seq, first.text) : quiet]);
  const { finding, description } = verdict;
  fill(byId("description"), [
    finding && `This is the finding ${finding.name}. `,
    finding && element("a", { href: finding.index }, "Back to all findings."),
    finding && element("br", {}),
    description !== null && `Scenario: ${description}`,
  ]);
  fill(byId("story"), remarksOn(verdict, live));
  fill(byId("facts"), [
    `${counted(verdict.calls, "call")} \u00b7 seed ${verdict.seed} \u00b7 fingerprint ${verdict.fingerprint}`,
  ]);
}
