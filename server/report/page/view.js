// The filter, and the lanes of the calls that pass it.

/** @type {Map<string, (call: Call) => boolean>} */
const CATEGORIES = new Map([
  ["faults", wasTouched],
  ["errors", hasFailed],
  ["writes", (call) => call.effect !== undefined],
]);

/**
 * Puts each value between line breaks, so that a search can ask for a whole value. The name
 * "demo/db" is also listed as "db".
 * @param {string[]} names
 * @param {(string | undefined)[]} others
 */
function searchText(names, others = []) {
  const shortNames = names.map((name) => name.slice(name.indexOf("/") + 1));
  return `\n${[...names, ...shortNames, ...others].join("\n")}\n`.toLowerCase();
}

/** @type {WeakMap<Call, string>} */
const searchTexts = new WeakMap();

/** @param {Call} call */
function searchTextOf(call) {
  let text = searchTexts.get(call);
  if (text === undefined) {
    const rules = call.causes?.map((cause) => cause.rule) ?? [];
    const { kind, path, caller, error, origin } = call;
    const others = [call.call, kind, path, caller, statusOf(call), error, origin, ...rules];
    searchTexts.set(call, (text = searchText(call.objects ?? [call.object], others)));
  }
  return text;
}

/**
 * A word that is some call's whole value matches only whole values, so web-12 does not find
 * web-120. Any other word, and one with a "*", matches parts of values too.
 * @param {string} search
 * @param {Call[]} calls
 * @returns {{excludes: boolean, isIn: (text: string) => boolean}[]}
 */
function parseSearch(search, calls) {
  return (search.toLowerCase().match(/\S*[^\s-]\S*/g) ?? []).map((typed) => {
    const excludes = typed.startsWith("-");
    const word = typed.slice(excludes ? 1 : 0);
    const whole = `\n${word}\n`;
    const isWhole = calls.some((call) => searchTextOf(call).includes(whole));
    const parts = isWhole ? [whole] : word.split("*");
    return { excludes, isIn: (text) => parts.every((part) => text.includes(part)) };
  });
}

/** @type {(kind: string, name: string) => string} */
const laneKey = (kind, name) => `${kind} ${name}`;

/** The calls that pass a filter, in a lane for each object. */
class View {
  /** @param {Call[]} calls @param {Address} address */
  constructor(calls, { filter, only, lane }) {
    /** @type {Call[]} */
    this.calls = [];
    /** @type {Lane[]} By the index of a call, the lane of its first object. */
    this.firstLanes = [];
    /** @type {Map<string, Lane>} */
    this.lanesByKey = new Map();
    this.onlyLane = lane;
    this.words = parseSearch(filter, calls);
    const isInCategory = CATEGORIES.get(only) ?? (() => true);
    for (const call of calls) {
      if (!isInCategory(call)) continue;
      if (this.words.every((word) => word.isIn(searchTextOf(call)) !== word.excludes))
        this.add(call);
    }
    // What rules touched comes first, and what no client called comes last.
    /** @param {Lane} lane */
    const rank = ({ touched, marks }) =>
      touched ? 0 : this.calls[marks[marks.length - 1]].origin ? 2 : 1;
    this.lanes = [...this.lanesByKey.values()].sort((one, other) => rank(one) - rank(other));
    this.lanes.forEach((each, row) => (each.row = row));
  }

  /**
   * Of a call with several objects, the filter keeps only those that it names.
   * @param {Call} call
   */
  objectsOf(call) {
    let objects = (call.objects ?? [call.object]).map((name, index) => {
      const kind = call.kinds?.[index] ?? call.kind;
      return { key: laneKey(kind, name), kind, name };
    });
    if (this.onlyLane) return objects.filter(({ key }) => key === this.onlyLane);
    for (const word of objects.length > 1 ? this.words : []) {
      const named = objects.filter(({ name }) => word.isIn(searchText([name])));
      if (named.length > 0) objects = named;
    }
    return objects;
  }

  /** @param {Call} call */
  add(call) {
    const index = this.calls.length;
    for (const { key, kind, name } of this.objectsOf(call)) {
      let lane = this.lanesByKey.get(key);
      if (lane === undefined) {
        lane = { key, row: 0, kind, name, marks: [], bands: [], touched: false };
        this.lanesByKey.set(key, lane);
      }
      this.calls[index] = call;
      this.firstLanes[index] ??= lane;
      lane.marks.push(index);
      lane.touched ||= wasTouched(call);
      for (const action of call.actions ?? []) {
        if (action.from_ms !== undefined && (action.object ?? name) === name)
          lane.bands.push({ index, action });
      }
    }
  }
}
