// Chooses the sentences and the call that the page opens on.

/** @param {Verdict} verdict */
const breachesOf = (verdict) => verdict.findings.filter((finding) => finding.level === "breach");

/**
 * The calls that show the first failure, in order: those of an unmet expectation, or of a breach.
 * @param {Verdict} verdict
 */
function failedSeqs(verdict) {
  const unmet = verdict.checks === undefined ? verdict.expectations.filter((e) => !e.passed) : [];
  const lists = [...unmet, ...breachesOf(verdict)].map(({ calls = [] }) => calls.filter(Boolean));
  return (lists.find((seqs) => seqs.length > 0) ?? []).sort((one, other) => one - other);
}

/**
 * A scenario's first faults may only prepare the race, and a passing run meets them too. So if
 * rules acted on the calls that show the failure, or between those calls, the story starts there.
 * @param {Run} run
 * @returns {{earlier: Sentence[], main: Sentence[], firstSeq?: number, openingSeq?: number}}
 */
function storyOf({ verdict, calls }) {
  const failed = failedSeqs(verdict);
  const [firstSeq, lastSeq] = [failed[0], failed[failed.length - 1]];
  const near = verdict.story.filter(({ seq }) => seq >= firstSeq && seq <= lastSeq);
  // The verdict has only the first call of each rule, and the failure may be at a later one.
  for (const seq of failed) {
    for (const cause of findCall(calls, seq)?.causes ?? []) {
      if (!near.some(({ rule }) => rule === cause.rule)) near.push({ ...cause, seq });
    }
  }
  if (near.length === 0) {
    const openingSeq = verdict.story[0]?.seq;
    if (openingSeq !== undefined) return { earlier: [], main: verdict.story, openingSeq };
    return { earlier: [], main: [], firstSeq, openingSeq: lastSeq };
  }
  near.sort((one, other) => one.seq - other.seq);
  return {
    earlier: verdict.story.filter(({ seq }) => seq < firstSeq),
    main: [...near, ...verdict.story.filter(({ seq }) => seq > lastSeq)],
    firstSeq,
    openingSeq: near[near.length - 1].seq,
  };
}

/**
 * The call that is selected until the user chooses one.
 * @param {Run} run
 */
function openingCall(run) {
  const { calls } = run;
  const told = findCall(calls, storyOf(run).openingSeq ?? 0);
  if (run.id) return calls.find((call) => call.waiting) ?? told;
  return told ?? calls.find(wasTouched) ?? calls.find(hasFailed) ?? calls[0];
}
