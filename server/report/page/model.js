// Facts about calls, and how to find one.

/** @param {Call} call */
const hasFailed = (call) => !call.waiting && (call.status >= 400 || call.lost === true);

/** @param {Call} call */
const wasTouched = (call) => call.causes !== undefined;

/**
 * By a rule, or by a certificate. The write that a lag hides is touched, but not changed.
 * @param {Call} call
 */
const wasChanged = (call) => call.fault !== undefined || call.causes?.some(({ rule }) => !rule);

/** @param {Call} call */
function statusOf(call) {
  if (call.waiting) return "held";
  return call.lost ? "lost" : String(call.status);
}

/** @param {Call} call */
const outcomeOf = (call) => statusOf(call) + (call.error ? ` ${call.error}` : "");

/** @param {Call} call */
const arrivalOf = (call) => call.arrived_ms ?? call.at_ms;

/** @param {Call} call */
const objectsText = (call) => call.objects?.join(", ") ?? call.path ?? call.object;

/**
 * What a lane does not tell already: "status.update" for k8s.pods/status.update.
 * @param {Call} call
 */
function verbOf({ call, kind }) {
  const known = kind.includes(".") && call.startsWith(kind) ? kind.length : call.indexOf(".");
  return call.slice(known + 1);
}

/**
 * How many of the items come before the first that `isAfter` accepts.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} isAfter
 */
function countBefore(items, isAfter) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (isAfter(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * A call's index among calls that are in order, or -1.
 * @type {(calls: Call[], seq?: number) => number}
 */
function indexOfSeq(calls, seq = 0) {
  const index = countBefore(calls, (call) => call.seq >= seq);
  return calls[index]?.seq === seq ? index : -1;
}

const HELD_PREFIX = "held-";

/**
 * How the address names a call. A held call has no lasting `seq` yet, but its `number` lasts.
 * @param {Call} call
 */
const referenceTo = (call) => (call.waiting ? HELD_PREFIX + call.number : String(call.seq));

/** @type {(calls: Call[], reference: string | number) => Call | undefined} */
function findCall(calls, reference) {
  if (typeof reference === "string" && reference.startsWith(HELD_PREFIX)) {
    const number = Number(reference.slice(HELD_PREFIX.length));
    return calls.find((call) => call.number === number);
  }
  const call = calls[indexOfSeq(calls, Number(reference))];
  return call?.waiting ? undefined : call;
}
