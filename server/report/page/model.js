// The page's data, and what a filter makes of it. docs/reference/control-api.md describes the fields.

/**
 * @typedef {{rule: string, action: string, from_ms?: number, from_seq?: number,
 *   until_ms?: number, until_seq?: number, watchers?: StaleRead}} Action
 * @typedef {{name: string, saw?: unknown, truth?: unknown, withheld?: boolean}} Field
 * @typedef {{rule: string, kind: string, object: string, change: string, saw: string,
 *   truth: string, fields: Field[], write: {seq?: number, call: string, at_ms: number}}} StaleRead
 * @typedef {{rule?: string, text: string}} Cause
 *
 * @typedef {object} Call A journal line. One that is still `waiting` has a made-up `seq`.
 * @property {number} seq
 * @property {number} at_ms
 * @property {number} [arrived_ms]
 * @property {string} call
 * @property {string} kind
 * @property {string} object
 * @property {string[]} [kinds]
 * @property {string[]} [objects]
 * @property {string} caller
 * @property {number} status
 * @property {string} [error]
 * @property {string} [effect]
 * @property {string} [origin]
 * @property {string} [fault]
 * @property {boolean} [duplicate]
 * @property {boolean} [lost]
 * @property {boolean} [waiting]
 * @property {Record<string, unknown>} [detail]
 * @property {Action[]} [actions]
 * @property {StaleRead[]} [stale]
 * @property {Cause[]} [causes]
 *
 * @typedef {object} Verdict
 * @property {boolean} passed
 * @property {string | null} description
 * @property {number} seed
 * @property {string} fingerprint
 * @property {number} calls
 * @property {number} journal_dropped
 * @property {(Cause & {seq: number})[]} story
 * @property {{name: string, passed: boolean}[]} faults
 * @property {{description: string, passed: boolean, failures: string[]}[]} expectations
 * @property {{id: string, level: string, object: string, message: string}[]} findings
 * @property {{status: number, timed_out: boolean}} [command]
 * @property {{text: string, passed: boolean}} [expected_failure]
 * @property {{name: string, index: string}} [finding]
 *
 * @typedef {{verdict: Verdict, lines: Call[], held?: Call[], run?: string}} Data
 *
 * @typedef {object} Lane One object. Calls are given by their places in the view.
 * @property {number} row
 * @property {string} kind
 * @property {string} name
 * @property {number[]} marks
 * @property {{place: number, action: Action}[]} bands
 * @property {boolean} touched
 */

/** @param {Call} call */
const hasFailed = (call) => !call.waiting && (call.status >= 400 || call.lost === true);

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

/**
 * What a lane does not tell already: "status.update" for k8s.pods/status.update.
 * @param {Call} call
 */
function verbOf({ call, kind }) {
  const known = kind.includes(".") && call.startsWith(kind) ? kind.length : call.indexOf(".");
  return call.slice(known + 1);
}

/** @type {Record<string, (call: Call) => boolean>} */
const SORTS = {
  all: () => true,
  faults: (call) => call.causes !== undefined,
  errors: hasFailed,
  writes: (call) => call.effect !== undefined,
};

/** @type {WeakMap<Call, string>} */
const searchTexts = new WeakMap();

/** @param {Call} call */
function searchTextOf(call) {
  let text = searchTexts.get(call);
  if (text === undefined) {
    const rules = call.causes?.map((cause) => cause.rule) ?? "";
    const parts = [call.call, call.kind, call.objects ?? call.object, call.caller, rules];
    text = `${parts.join(" ")} ${outcomeOf(call)} ${call.origin ?? ""}`.toLowerCase();
    searchTexts.set(call, text);
  }
  return text;
}

/**
 * How many of the items come before the first that is `past`.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} past
 */
function countBefore(items, past) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (past(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * A call's place among calls in order, or -1.
 * @type {(calls: Call[], seq?: number) => number}
 */
function placeOf(calls, seq = 0) {
  const place = countBefore(calls, (call) => call.seq >= seq);
  return calls[place]?.seq === seq ? place : -1;
}

/** The calls that pass a filter, in a lane for each object. */
class View {
  /**
   * @param {Call[]} calls
   * @param {string} sort A key of SORTS.
   * @param {string} search Words that must all occur, or must not if they start with "-".
   */
  constructor(calls, sort, search) {
    const words = search
      .toLowerCase()
      .split(/\s+/)
      .filter((word) => word !== "" && word !== "-");
    /** @type {(call: Call, word: string) => boolean} */
    const fits = (call, word) =>
      word[0] === "-"
        ? !searchTextOf(call).includes(word.slice(1))
        : searchTextOf(call).includes(word);
    this.calls = calls.filter(
      (call) => SORTS[sort](call) && words.every((word) => fits(call, word)),
    );
    /** @type {Lane[]} */
    this.lanes = [];
    /** @type {Map<string, Lane>} */
    this.lanesByKey = new Map();
    this.calls.forEach((call, place) => this.add(call, place));
    // What rules touched comes first, and what no client called comes last.
    /** @param {Lane} lane */
    const rank = ({ touched, marks }) =>
      touched ? 0 : this.calls[marks[marks.length - 1]].origin ? 2 : 1;
    this.lanes.sort((one, other) => rank(one) - rank(other));
    this.lanes.forEach((lane, row) => (lane.row = row));
  }

  /** @type {(kind: string, name: string) => Lane} */
  lane(kind, name) {
    const key = `${kind} ${name}`;
    let lane = this.lanesByKey.get(key);
    if (lane === undefined) {
      lane = { row: 0, kind, name, marks: [], bands: [], touched: false };
      this.lanes.push(lane);
      this.lanesByKey.set(key, lane);
    }
    return lane;
  }

  /** @type {(call: Call, place: number) => void} */
  add(call, place) {
    (call.objects ?? [call.object]).forEach((name, index) => {
      const lane = this.lane(call.kinds?.[index] ?? call.kind, name);
      lane.marks.push(place);
      lane.touched ||= call.causes !== undefined;
      for (const action of call.actions ?? []) {
        if (action.from_ms !== undefined) lane.bands.push({ place, action });
      }
    });
  }

  /**
   * The lane of a call's main object.
   * @param {number} place
   */
  laneOf(place) {
    return this.lane(this.calls[place].kind, this.calls[place].object);
  }
}
